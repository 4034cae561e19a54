"""Solids of any mix of kinds, each with a camera of its own, in arrays that are fitted as one batch."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats, Ints, Rows, cross, dot, rotation_by
from ...core.lines import Samples, sample_lines
from ...core.shape import Shape
from ...core.view import View, rotation_of
from .kinds import Kind

# How a solid can rest: upright, on its side in two ways, and upside down.
POSES = np.round(rotation_by(np.pi / 2 * np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [2, 0, 0]])))
DEPTH_MARGIN = 0.004  # a face hides a line that is this share of the solid's size behind it


@dataclass(frozen=True, eq=False)
class Guesses(Rows):
    kinds: Ints  # (b,): numbers in a list of kinds
    poses: Ints  # (b,)
    see_through: Bools  # (b,)
    level: Bools  # (b,): the camera's elevation and roll are known
    parameters: Floats  # (b, k), padded with zeros
    positions: Floats  # (b, 3), in the view's frame
    cameras: Floats  # (b, 5): azimuth, elevation, roll, and the shear of an oblique view

    def __len__(self) -> int:
        return len(self.kinds)

    @property
    def oblique(self) -> Bools:
        return self.cameras[:, 3:].any(1)

    @cached_property
    def views(self) -> Floats:
        """(b, 3, 3): the cameras' rotations."""
        return rotation_of(self.cameras)

    @cached_property
    def maps(self) -> Floats:
        """(b, 3, 3): from each shape's own frame to the view's, shear included."""
        maps = self.views @ POSES[self.poses]
        maps[:, :2] += self.cameras[:, 3:, None] * maps[:, 2:]
        return maps

    def placed(self, basis: Floats) -> Floats:
        """Points (b, n, 3, k) of the shapes in the view's frame."""
        count, n, _, k = basis.shape
        local = (basis.reshape(count, 3 * n, k) @ self.parameters[:, :k, None]).reshape(count, n, 3)
        return local @ self.maps.swapaxes(1, 2) + self.positions[:, None]


@dataclass(frozen=True, eq=False)
class Traces(Rows):
    """Samples on the lines that each guess draws. They stay where they are on the solid while it is fitted."""

    ends: Ints  # (b, n, 2): vertices of the guess's shape
    along: Floats  # (b, n): the share of the way between them
    shares: Floats  # (b, n): the share of that edge that each stands for; zero where it is hidden


def traces_of(kind: Kind, shape: Shape, guesses: Guesses, lens: View, count: int) -> tuple[Traces, Samples]:
    """Samples on guesses that are all of one kind, and all see-through or all not."""
    local = (guesses.parameters[:, : shape.size] @ shape.basis.reshape(-1, shape.size).T).reshape(len(guesses), -1, 3)
    placed = lens.place(local @ guesses.maps.swapaxes(1, 2) + guesses.positions[:, None])
    see_through = bool(guesses.see_through[0])
    samples = sample_lines(shape, placed[..., :2], count, see_through)
    rows = samples.ends.transpose(2, 0, 1) + placed.shape[1] * np.arange(len(placed))[:, None]
    start, end = placed.astype(np.float32).reshape(-1, 3).take(rows, 0)
    steps, along = end - start, samples.along.astype(np.float32)
    if not see_through and not kind.convex:
        shown = ~_covered(shape, placed, start + along[..., None] * steps)
        samples = replace(samples, lengths=samples.lengths * shown)
    shares = samples.lengths / np.maximum(np.sqrt(steps[..., 0] ** 2 + steps[..., 1] ** 2), 1e-9)
    return Traces(samples.ends.astype(np.int16), along, shares.astype(np.float32)), samples


def _covered(shape: Shape, placed: Floats, points: Floats) -> Bools:
    """(b, n): which points (b, n, 3) lie behind a face, given the vertices. Both are page x, page y and nearness.

    A `Relief` casts many rays at one solid. Here a few are cast at each of many.
    """
    (corners, following, starts), placed = shape.loops, placed.astype(np.float32)
    margin = DEPTH_MARGIN * np.ptp(placed, axis=1).max(1)
    rays = np.stack([*points.transpose(2, 0, 1), np.ones_like(points[..., 0])], axis=1)
    rays[:, 2] += margin[:, None]
    a, b = placed.take(corners, 1), placed.take(following, 1)
    areas = cross(a, b)
    borders = np.stack([a[..., 1] - b[..., 1], b[..., 0] - a[..., 0], areas[..., 2]], axis=2)
    is_left, above = borders @ rays[:, [0, 1, 3]] > 0, placed[..., 1:2] > rays[:, 1:2]
    rises = above.take(following, 1)
    crosses = (rises != above.take(corners, 1)) & (rises == is_left)
    normals = np.add.reduceat(areas, starts, axis=1)
    planes = np.concatenate([normals, -dot(normals, a[:, starts])[..., None]], axis=2) * (normals[..., 2:] > 0)
    return (np.logical_xor.reduceat(crosses, starts, axis=1) & (planes @ rays < 0)).any(1)
