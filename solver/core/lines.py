"""The lines that a person would draw of a shape, its creases and outlines, as samples on the page."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints, Rows, cross2, norm
from .shape import Shape

# A short edge fixes a dimension as a long one does, or is part of a tight bend, so an edge's share of the samples
# grows only with this power of its length.
SHORT_FAVOUR = 0.65


@dataclass(frozen=True, eq=False)
class Samples(Rows):
    """n samples on each of b drawn shapes."""

    edges: Ints  # (b, n): the shape's edge that each lies on
    ends: Ints  # (b, n, 2): that edge's vertices
    along: Floats  # (b, n): the share of the way between them
    points: Floats  # (b, n, 2)
    tangents: Floats  # (b, n, 2), unit
    lengths: Floats  # (b, n): how much line each stands for
    facing: Bools  # (b, n): a face beside it is turned to the eye, so on a convex solid it shows


def facing_faces(shape: Shape, flat: Floats) -> Bools:
    """(b, faces): which faces are turned to the eye, given the vertices on the page (b, vertices, 2)."""
    corners, following, starts = shape.loops
    return np.add.reduceat(cross2(flat.take(corners, 1), flat.take(following, 1)), starts, axis=1) > 0


def sample_lines(shape: Shape, flat: Floats, count: int, see_through: bool) -> Samples:
    """Spread `count` samples over the lines of each drawn shape (b, vertices, 2).

    Without `see_through`, edges between two faces that are turned away get none.
    """
    front = facing_faces(shape, flat)
    left, right = front.take(shape.sides[:, 0], 1), front.take(shape.sides[:, 1], 1)
    facing = left | right
    drawn = (shape.creases & (facing | see_through)) | (left != right)
    drawn[:, 0] |= ~drawn.any(1)  # a shape that has collapsed
    owners, edges = np.nonzero(drawn)
    ends = shape.edges.take(edges, 0)
    starts, stops = flat.reshape(-1, 2).take(ends.T + owners * flat.shape[1], 0)
    steps = stops - starts
    lengths = norm(steps)
    shares = lengths**SHORT_FAVOUR + 1e-12
    shares /= np.bincount(owners, shares)[owners]
    reached = shares.cumsum()
    at = np.arange(len(flat))[:, None] + (np.arange(count) + 0.5) / count
    found = reached.searchsorted(at)
    along = 1 - (reached.take(found) - at) / shares.take(found)
    return Samples(
        edges.take(found),
        ends.take(found, 0),
        along,
        starts.take(found, 0) + along[..., None] * steps.take(found, 0),
        (steps / np.maximum(lengths, 1e-12)[:, None]).take(found, 0),
        (lengths / (shares * count)).take(found),
        facing[owners, edges].take(found),
    )
