"""The lines that a person would draw of a shape, its creases and outlines, as samples on the page."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints, cross2, norm
from .shape import Shape


@dataclass(frozen=True, eq=False)
class Samples:
    """n samples on each of b drawn shapes."""

    edges: Ints  # (b, n): the shape's edge that each lies on
    ends: Ints  # (b, n, 2): that edge's vertices
    along: Floats  # (b, n): the share of the way between them
    points: Floats  # (b, n, 2)
    tangents: Floats  # (b, n, 2), unit
    lengths: Floats  # (b, n): how much line each stands for
    facing: Bools  # (b, n): a face beside it is turned to the eye, so on a convex solid it shows

    def __getitem__(self, which: Ints | int) -> Samples:
        """Those of some of the shapes."""
        return Samples(*(array[which] for array in vars(self).values()))


def facing_faces(shape: Shape, flat: Floats) -> Bools:
    """(b, faces): which faces are turned to the eye, given the vertices on the page (b, vertices, 2)."""
    corners, following, starts = shape.loops
    return np.add.reduceat(cross2(flat[:, corners], flat[:, following]), starts, axis=1) > 0


def sample_lines(shape: Shape, flat: Floats, count: int, see_through: bool) -> Samples:
    """Spread `count` samples over the lines of each drawn shape (b, vertices, 2).

    Without `see_through`, edges between two faces that are turned away get none.
    """
    front = facing_faces(shape, flat)[:, shape.sides]
    facing = front[..., 0] | front[..., 1]
    drawn = (shape.creases & (facing | see_through)) | (front[..., 0] != front[..., 1])
    steps = flat[:, shape.edges[:, 1]] - flat[:, shape.edges[:, 0]]
    lengths = norm(steps)
    # A short edge fixes a dimension as a long one does, or is part of a tight bend, so it gets more than its share.
    shares = drawn * lengths**0.65 + 1e-12
    shares /= shares.sum(1, keepdims=True)
    reached = shares.cumsum()
    at = np.arange(len(flat))[:, None] + (np.arange(count) + 0.5) / count
    found = np.searchsorted(reached, at)
    share, length = shares.ravel()[found], lengths.ravel()[found]
    along = 1 - (reached[found] - at) / share
    edges = found % len(shape.edges)
    ends, step = shape.edges[edges], steps.reshape(-1, 2)[found]
    points = flat[np.arange(len(flat))[:, None], ends[..., 0]] + along[..., None] * step
    tangents = step / np.maximum(length, 1e-12)[..., None]
    return Samples(edges, ends, along, points, tangents, length / (share * count), facing.ravel()[found])
