"""Closed meshes stretched over a stack of rings. Prisms, lofts, turned shapes and tubes are all made this way."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from ..core.arrays import Bools, Floats, Ints, cross, dot

Faces: TypeAlias = tuple[tuple[int, ...], ...]


class Mesh(NamedTuple):
    """The first three fields of a `Shape`."""

    basis: Floats
    faces: Faces
    patches: Ints


def circle(segments: int) -> Floats:
    """(segments, 2) points on the unit circle, anticlockwise from +x."""
    angles = np.arange(segments) * (2 * np.pi / segments)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def ellipses(frames: Floats, segments: int) -> Floats:
    """Rings (n, segments, 3, k) from frames (n, 9, k): each a centre and two half axes."""
    weights = np.column_stack([np.ones(segments), circle(segments)])
    return (weights @ frames.reshape(len(frames), 3, -1)).reshape(len(frames), segments, 3, -1)


def skin(rings: Floats, sharp_rings: Bools, sharp_columns: Bools, closed: bool = False) -> Mesh:
    """Join rings (rows, columns, 3, k) that run anticlockwise about the way in which they advance.

    An end ring is capped, or becomes an apex if it has no size. In a closed stack the last ring joins the first.
    """
    rows, columns = rings.shape[:2]
    first_apex, last_apex = (not closed and not (ring - ring[0]).any() for ring in (rings[0], rings[-1]))
    basis = rings.reshape(rows * columns, 3, -1)
    basis = basis[first_apex * (columns - 1) : len(basis) - last_apex * (columns - 1)]

    bands = _runs(sharp_rings, closed)[: rows if closed else rows - 1]
    strips = _runs(sharp_columns, True)
    sides = (bands[:, None] * (strips.max() + 1) + strips).ravel()
    faces = _faces(rows, columns, closed, first_apex, last_apex)
    caps = sides.max() + 1 + np.arange(len(faces) - len(sides))
    return Mesh(basis, faces, np.concatenate([sides, caps]))


def _runs(sharp: Bools, closed: bool) -> Ints:
    """Number the step after each point, so that steps with no sharp point between them share a number."""
    count = np.cumsum(sharp)
    return count % max(count[-1], 1) if closed else count - count[0]


@lru_cache(maxsize=256)
def _faces(rows: int, columns: int, closed: bool, first_apex: bool, last_apex: bool) -> Faces:
    """The sides, band by band, and then the caps."""
    grid = np.arange(rows * columns).reshape(rows, columns) - first_apex * (columns - 1)
    if first_apex:
        grid[0] = 0
    if last_apex:
        grid[-1] = grid[-1, 0]
    beside = np.roll(grid, -1, axis=1)
    quads = np.stack([grid, beside, np.roll(beside, -1, axis=0), np.roll(grid, -1, axis=0)], axis=2)
    if closed:
        return tuple(map(tuple, quads.reshape(-1, 4).tolist()))
    return without_repeats([*quads[:-1].reshape(-1, 4).tolist(), grid[0, ::-1].tolist(), grid[-1].tolist()])


def without_repeats(faces: list[list[int]]) -> Faces:
    """Faces with each vertex once, less those that this leaves with no area."""
    return tuple(kept for face in faces if len(kept := tuple(dict.fromkeys(face))) > 2)


def volume(vertices: Floats, faces: Faces) -> float:
    """The volume inside a closed mesh: negative if the mesh is inside out."""
    fans = vertices[[(face[0], b, c) for face in faces for b, c in zip(face[1:], face[2:], strict=False)]]
    return float(dot(fans[:, 0], cross(fans[:, 1], fans[:, 2])).sum() / 6)


def inside_out(mesh: Mesh) -> Mesh:
    return mesh._replace(faces=tuple(face[::-1] for face in mesh.faces))
