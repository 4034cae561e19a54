"""Array types, and the few vector operations that numpy has no short name for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Rows:
    """A base for sets of arrays that share their first axis."""

    def __getitem__(self, which: Ints | int | slice | None) -> Self:
        return type(self)(*(getattr(self, name)[which] for name in self.__dataclass_fields__))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__dataclass_fields__))


def dot(a: Floats, b: Floats) -> Floats:
    """Dot products along the last axis."""
    return np.einsum("...i,...i->...", a, b)


def norm(vectors: Floats) -> Floats:
    """Lengths along the last axis."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Vectors scaled to length one. Zero stays zero."""
    return vectors / np.maximum(norm(vectors), 1e-30)[..., None]


def cross(a: Floats, b: Floats) -> Floats:
    """Cross products along the last axis. On a few vectors, `np.cross` takes ten times as long."""
    return a.take(_NEXT, -1) * b.take(_PREVIOUS, -1) - a.take(_PREVIOUS, -1) * b.take(_NEXT, -1)


def cross2(a: Floats, b: Floats) -> Floats:
    """The signed area that plane vectors span: positive when `b` is anticlockwise of `a`."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def across(vectors: Floats) -> Floats:
    """Plane vectors turned a quarter anticlockwise."""
    return vectors[..., ::-1] * (-1, 1)


def arc_length(points: Floats) -> Floats:
    """The distance along a polyline to each of its points."""
    return np.concatenate([[0.0], norm(points[1:] - points[:-1]).cumsum()])


def resample(points: Floats, count: int) -> Floats:
    """`count` evenly spaced points on a polyline, both ends included."""
    along = arc_length(points)
    at = np.arange(count) / max(count - 1, 1) * along[-1]
    return np.array([np.interp(at, along, column) for column in points.T]).T.copy()


def resample_all(lines: Sequence[Floats], spacing: float) -> tuple[Floats, Floats, Ints]:
    """Polylines cut into even steps of at most `spacing`, two at least: the starts, the stops and each one's line."""
    points, last = np.concatenate(lines), np.cumsum([len(line) for line in lines]) - 1
    steps = norm(points[1:] - points[:-1])
    steps[last[:-1]] = spacing  # keeps one line's end apart from the next one's start
    along = np.concatenate([[0.0], steps.cumsum()])
    starts = along[np.concatenate([[0], last[:-1] + 1])]
    counts = np.ceil((along[last] - starts) / spacing - 1e-9).astype(int) + 1
    numbers, owners = ranges(np.zeros_like(counts), counts)
    at = starts[owners] + (numbers + np.array([[0], [1]])) * ((along[last] - starts) / counts)[owners]
    knots = np.stack([np.interp(at, along, column) for column in points.T], axis=2)
    return knots[0], knots[1], owners


def bezier_points(controls: Floats, steps: int) -> Floats:
    """Points along a chain of n cubics with 3 n + 1 control points: `steps` on each, and the last end."""
    t = np.linspace(0, 1, steps, endpoint=False)[:, None]
    blend = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    points = blend @ controls[3 * np.arange(len(controls) // 3)[:, None] + np.arange(4)]
    return np.concatenate([points.reshape(-1, controls.shape[1]), controls[-1:]])


def rotation_by(vectors: Floats) -> Floats:
    """Rotation matrices (..., 3, 3) from rotation vectors (..., 3)."""
    angle = norm(vectors)[..., None, None]
    skew = np.einsum("ijk,...j->...ik", LEVI_CIVITA, unit(vectors))
    return np.eye(3) + np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew


def transformed(matrix: Floats, points: Floats) -> Floats:
    """Points (..., 3) under an affine map (4, 4)."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The numbers of several ranges end to end, and which range each is from."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(owner)) + (starts - counts.cumsum() + counts)[owner], owner


def largest(values: Floats, groups: Ints, count: int) -> Floats:
    """(count, ...): the largest of the values (n, ...) in each of `count` groups, or zero."""
    width = math.prod(values.shape[1:])
    found = np.zeros(count * width, values.dtype)
    np.maximum.at(found, (groups[:, None] * width + np.arange(width)).ravel(), values.ravel())
    return found.reshape(count, *values.shape[1:])


def are_among(points: Floats, others: Floats, within: float) -> bool:
    """Whether each of the points (n, d) is one of the others (m, d). They are taken a few at a time, to save memory."""
    return all(
        norm(some[:, None] - others).min(1).max() < within for some in np.array_split(points, len(points) // 64 + 1)
    )


def pairs_within(points: Floats, others: Floats, distance: float) -> tuple[Ints, Ints]:
    """The numbers of each point (n, d) and each other (m, d) that are within a distance, in rising order."""
    from scipy.spatial import cKDTree

    pairs = cKDTree(points).sparse_distance_matrix(cKDTree(others), distance, output_type="ndarray")
    return np.divmod(np.sort(pairs["i"] * len(others) + pairs["j"]), len(others))


def box_of(points: Floats) -> Floats:
    """(2, d): the low and the high corner of the box round points (n, d)."""
    return np.array([points.min(0), points.max(0)])


def middle_and_diagonal(points: Floats) -> tuple[Floats, float]:
    """Of the box round points (n, d)."""
    low, high = box_of(points)
    return (low + high) / 2, float(norm(high - low))


def overlap(first: Floats, second: Floats) -> Floats:
    """How far boxes (..., 2, d) overlap on each axis. A gap is negative."""
    return np.minimum(first[..., 1, :], second[..., 1, :]) - np.maximum(first[..., 0, :], second[..., 0, :])


def boxes_by_label(points: Floats, labels: Ints) -> Floats:
    """(labels, 2, d): the low and the high corner of the box round the sets of points (n, m, d) with each label."""
    boxes = np.tile([[points.max()], [points.min()]], (labels.max() + 1, 1, points.shape[2]))
    np.minimum.at(boxes[:, 0], labels, points.min(1))
    np.maximum.at(boxes[:, 1], labels, points.max(1))
    return boxes


def components(count: int, pairs: Ints) -> Ints:
    """The number of the connected group that each of `count` things is in, given pairs (n, 2) that are joined.

    Groups are numbered in the order of their first members. Most graphs here are so small that this is done before
    scipy would have checked its arguments.
    """
    roots = np.arange(count)
    while ((ends := roots[pairs.T])[0] != ends[1]).any():
        np.minimum.at(roots, ends.max(0), ends.min(0))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
    return (np.cumsum(roots == np.arange(count)) - 1)[roots]


_NEXT, _PREVIOUS = np.array([[1, 2, 0], [2, 0, 1]])
LEVI_CIVITA = np.cross(np.eye(3)[:, None], np.eye(3)[None])
WAYS = np.exp(2j * np.pi * np.arange(96) / 96).view(float).reshape(-1, 2)  # a convex outline is measured along these
# The 24 rotations that keep the axes on the axes. The identity is first.
_SIGNED = np.array([np.eye(3)[list(order)] * s for order in permutations(range(3)) for s in product((1, -1), repeat=3)])
QUARTER_TURNS = _SIGNED[np.linalg.det(_SIGNED) > 0]
