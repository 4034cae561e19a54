"""A drawing's straight edges and its curved edges, each as one set of arrays."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Bools, Floats, Ints, arc_length, cross2, dot, norm, resample, unit
from .drawing import Drawing
from .view import View

ARC_POINTS = 16
DRIFT = 2  # radians for each unit of tolerance, by which even a long line is off
# An end misses by this share of the tolerance above the second. A line turns by that over a power of its length.
END_MISS, NO_MISS, LENGTH_POWER = 0.3, 0.005, 0.8
AXIS_SLACK, AXIS_SPREADS = 0.03, 2.5  # a line may run along an axis within this sine, plus so many of its spreads


@dataclass(frozen=True, eq=False)
class Segments:
    ends: Floats  # (n, 2, 2)
    shake: float
    tolerance: float

    @classmethod
    def of(cls, drawing: Drawing) -> Segments:
        edges = [edge for edge in drawing.edges if edge.straight]
        ends = np.array([edge.points for edge in edges]).reshape(-1, 2, 2)
        return cls(ends, drawing.shake, drawing.tolerance)

    def longest(self, count: int) -> Segments:
        """The longest first."""
        kept = np.argsort(-self.lengths, kind="stable")[:count]
        return Segments(self.ends[kept], self.shake, self.tolerance)

    @cached_property
    def lengths(self) -> Floats:
        return norm(self.ends[:, 1] - self.ends[:, 0])

    @cached_property
    def tangents(self) -> Floats:
        return unit(self.ends[:, 1] - self.ends[:, 0])

    @cached_property
    def middles(self) -> Floats:
        return self.ends.mean(1)

    @cached_property
    def spreads(self) -> Floats:
        """The expected error of each direction, in radians: the page's own drift, and the misses at two ends."""
        miss = END_MISS * (self.tolerance - NO_MISS)
        return np.hypot(DRIFT * self.tolerance, miss / np.maximum(self.lengths, 1e-6) ** LENGTH_POWER)

    def runs(self, view: View, directions: Floats) -> Bools:
        """(n, directions): whether each segment could be the image of a line in each world direction."""
        headings = unit(view.heading(self.middles[:, None], directions))
        return np.abs(cross2(self.tangents[:, None], headings)) < AXIS_SLACK + AXIS_SPREADS * self.spreads[:, None]


@dataclass(frozen=True, eq=False)
class Arcs:
    """Curved edges, ready to be fitted by ellipses of any known shape.

    An ellipse's shape is its `form` (a, b, c): it is a level line of a x² + b x y + c y², shifted.
    """

    points: Floats  # (n, ARC_POINTS, 2)
    weights: Floats  # (n,)
    edges: Ints  # (n,): the drawing's edges

    @classmethod
    def of(cls, drawing: Drawing) -> Arcs:
        curved = {i: edge for i, edge in enumerate(drawing.edges) if not edge.straight}
        points = np.array([resample(edge.points, ARC_POINTS) for edge in curved.values()]).reshape(-1, ARC_POINTS, 2)
        weights = np.array([arc_length(edge.points)[-1] for edge in curved.values()])
        return cls(points, weights, np.array(list(curved), int))

    @cached_property
    def middles(self) -> Floats:
        return self.points.mean(1)

    @cached_property
    def _moments(self) -> tuple[Floats, Floats, Floats]:
        """Three 3 x 3 matrices on a form, for each arc: its best other terms, their squared error, and their slope."""
        x, y = (self.points - self.middles[:, None]).transpose(2, 0, 1)
        squares, lower = np.stack([x * x, x * y, y * y], axis=2), np.stack([x, y, np.ones_like(x)], axis=2)
        terms = np.linalg.pinv(lower) @ squares
        left = squares - lower @ terms
        by_x = np.stack([2 * x, y, 0 * x], axis=2) - terms[:, None, 0]
        by_y = np.stack([0 * x, x, 2 * y], axis=2) - terms[:, None, 1]
        return terms, left.swapaxes(1, 2) @ left, by_x.swapaxes(1, 2) @ by_x + by_y.swapaxes(1, 2) @ by_y

    def errors(self, forms: Floats) -> Floats:
        """(..., n): how far each arc strays from the best ellipse of its form (..., n, 3)."""
        error, slope = (dot(np.einsum("nij,...nj->...ni", matrix, forms), forms) for matrix in self._moments[1:])
        return np.sqrt(np.abs(error) / (slope + 1e-30))

    def ellipses(self, forms: Floats) -> tuple[Floats, Floats]:
        """The centres (..., n, 2) of those best ellipses, and the levels (..., n) of their forms."""
        d, e, f = np.moveaxis(np.einsum("nij,...nj->...ni", self._moments[0], forms), -1, 0)
        a, b, c = np.moveaxis(forms, -1, 0)
        x, y = np.array([2 * c * d - b * e, 2 * a * e - b * d]) / np.maximum(4 * a * c - b * b, 1e-12)
        return self.middles + np.stack([x, y], axis=-1), f + (d * x + e * y) / 2

    @cached_property
    def own_forms(self) -> Floats:
        """(n, 3): the form that fits each arc best. It may be no ellipse's."""
        _, error, slope = self._moments
        values, vectors = np.linalg.eig(np.linalg.solve(slope + 1e-15 * np.eye(3), error))
        forms = vectors.real[np.arange(len(values)), :, values.real.argmin(1)] if len(values) else np.zeros((0, 3))
        return forms * np.sign(forms[:, :1] + forms[:, 2:])


def circle_forms(drift: Floats, normals: Floats) -> Floats:
    """The forms (..., 3) of circles whose normals (..., 3) are given in the view's frame.

    `drift` (..., 2) is how far the image moves there for a step toward the eye.
    """
    dx, dy = drift[..., 0], drift[..., 1]
    x, y = normals[..., 0] + dx * normals[..., 2], normals[..., 1] + dy * normals[..., 2]
    return np.stack([1 + dy * dy - y * y, 2 * (x * y - dx * dy), 1 + dx * dx - x * x], axis=-1)
