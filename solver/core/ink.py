"""A drawing as samples of ink, with a table that finds the nearest sample that runs the same way."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .arrays import Bools, Floats, Ints, across, cross2, dot, norm, pairs_within, resample_all, unit
from .drawing import OUTLINE, Drawing
from .lines import Samples
from .reading import Correspondences

SAMPLES_ACROSS = 120  # samples along the diagonal of the ink
CELLS_ACROSS = 140  # cells of the table along that diagonal
MARGIN = 12  # cells around the ink
DIRECTIONS = 12  # the table has a layer for each
SLACK = np.radians(10)  # how far a good hand's lines turn from the direction that it means
END_SHAKES = 1.5  # a short line turns further, as its ends miss by this many shakes
HALF_ASKEW = 1.7  # in slacks: the angle at which a line half agrees with ink
# Two edges cross where samples this far from their ends are within so many spacings, at more than this sine.
CLEAR_OF_ENDS, CROSSING_GAP, LEAST_CROSSING = 3, 0.8, 0.3
BESIDE, PARALLEL = 3, 0.2  # an edge runs beside another within so many spacings, at less than this sine


@dataclass(frozen=True, eq=False)
class Ink:
    points: Floats  # (n, 2)
    tangents: Floats  # (n, 2), unit
    weights: Floats  # (n,): the length that each stands for
    slack: Floats  # (n,): the angle by which a line may differ and still be this ink
    edges: Ints  # (n,): the drawing's edge that each lies on
    hidden: Bools  # (n,)
    spacing: float
    covers: Floats  # as the drawing's

    @classmethod
    def of(
        cls, drawing: Drawing, edges: Iterable[int] | None = None, slack: float = SLACK, spacing: float = 0.0
    ) -> Ink:
        """The ink of some of a drawing's edges, or of all."""
        numbers = np.arange(len(drawing.edges)) if edges is None else np.array(sorted(edges))
        chosen = [drawing.edges[i] for i in numbers]
        size = float(norm(np.ptp(np.concatenate([e.points for e in chosen]), axis=0)))
        spacing = spacing or max(size, 1e-9) / SAMPLES_ACROSS
        starts, stops, owners = resample_all([edge.points for edge in chosen], spacing)
        weights = norm(stops - starts)
        return cls(
            (starts + stops) / 2,
            unit(stops - starts),
            weights,
            slack + np.arctan2(END_SHAKES * drawing.shake, np.bincount(owners, weights))[owners],
            numbers[owners],
            np.array([edge.hidden for edge in chosen])[owners],
            spacing,
            drawing.covers,
        )

    def only(self, kept: Bools) -> Ink:
        names = "points", "tangents", "weights", "slack", "edges", "hidden"
        return replace(self, **{name: getattr(self, name)[kept] for name in names})

    def in_sight(self, points: Floats) -> Bools | bool:
        """Which places (..., 2) on the page are not covered by another object."""
        return not len(self.covers) or ((points @ OUTLINE.T)[..., None, :] > self.covers).any(-1).all(-1)

    @cached_property
    def _table(self) -> tuple[Floats, float, Ints]:
        """The table's corner, its cell size, and the nearest sample to each cell of each direction's layer."""
        from scipy.ndimage import distance_transform_edt

        cell = self.spacing * SAMPLES_ACROSS / CELLS_ACROSS
        corner = self.points.min(0) - MARGIN * cell
        cells = ((self.points - corner) / cell).astype(int)
        table = np.zeros((DIRECTIONS, *(cells.max(0) + MARGIN)), np.int32)
        angles = np.arctan2(self.tangents[:, 1], self.tangents[:, 0])
        for i, layer in enumerate(table):
            off = np.abs((angles - (i + 0.5) * np.pi / DIRECTIONS + np.pi / 2) % np.pi - np.pi / 2)
            near = np.flatnonzero(off < self.slack + np.pi / DIRECTIONS / 2)
            if len(near):
                layer -= 1
                layer[tuple(cells[near].T)] = near
                rows, columns = distance_transform_edt(layer < 0, return_distances=False, return_indices=True)
                layer[:] = layer[rows, columns]
        return corner, cell, table

    @cached_property
    def crossings(self) -> int:
        """How many pairs of edges pass through each other, well away from their ends."""
        from scipy.spatial import KDTree

        inner = np.flatnonzero(np.all([np.roll(self.edges, way * CLEAR_OF_ENDS) == self.edges for way in (1, -1)], 0))
        i, j = inner[KDTree(self.points[inner]).query_pairs(CROSSING_GAP * self.spacing, output_type="ndarray").T]
        crossing = (self.edges[i] != self.edges[j]) & (
            np.abs(cross2(self.tangents[i], self.tangents[j])) > LEAST_CROSSING
        )
        return len(set(zip(self.edges[i[crossing]].tolist(), self.edges[j[crossing]].tolist(), strict=True)))

    @cached_property
    def doubled(self) -> float:
        """The share of the ink that runs close beside another edge, as along a bevel or a thin board."""
        i, j = pairs_within(self.points, self.points, BESIDE * self.spacing)
        beside = (self.edges[i] != self.edges[j]) & (np.abs(cross2(self.tangents[i], self.tangents[j])) < PARALLEL)
        return len(np.unique(i[beside])) / len(self.points)

    def around(self, points: Floats, radii: Floats) -> tuple[Ints, Ints]:
        """Pairs of one of the points (n, 2) and a sample of ink within its radius."""
        terms = np.array([*points.T, radii**2 - dot(points, points), -np.ones(len(points))]).T
        return np.divmod(np.nonzero((terms @ self._terms > 0).ravel())[0], len(self.points))

    @cached_property
    def _terms(self) -> Floats:
        """With those in `around`, the two factors of a squared radius less a squared distance."""
        return np.array([*(2 * self.points.T), np.ones(len(self.points)), dot(self.points, self.points)])

    def nearest(self, points: Floats, tangents: Floats) -> Ints:
        """For line samples (..., 2), the nearest ink that runs their way. Where none does, any ink."""
        corner, cell, table = self._table
        _, width, height = table.shape
        layer = (np.arctan2(tangents[..., 1], tangents[..., 0]) * (DIRECTIONS / np.pi) + DIRECTIONS).astype(int)
        x = np.clip((points[..., 0] - corner[0]) / cell, 0, width - 1).astype(int)
        y = np.clip((points[..., 1] - corner[1]) / cell, 0, height - 1).astype(int)
        return table.ravel()[((layer % DIRECTIONS) * width + x) * height + y]

    def agreement(
        self, which: Ints, points: Floats, tangents: Floats, tolerance: float, reach: Floats | float = 0.0
    ) -> Floats:
        """From 1 down to 0: how well line samples lie on the ink samples `which`. It is a half at `tolerance`.

        A line sample stands for its line as far as `reach` to each side.
        """
        own, offset = self.tangents.take(which, 0), points - self.points.take(which, 0)
        along = own[..., 0] * offset[..., 0] + own[..., 1] * offset[..., 1]
        beyond = np.maximum(np.abs(along) - np.maximum(self.spacing, reach), 0)
        apart = (cross2(own, offset) ** 2 + beyond**2) / tolerance**2
        askew = (cross2(own, tangents) / (HALF_ASKEW * self.slack[which])) ** 2
        return 1 / (1 + (apart + askew**2) ** 2)

    def match(self, samples: Samples, tolerance: float) -> tuple[Ints, Floats]:
        """The ink that each sample lies on, and how well."""
        which = self.nearest(samples.points, samples.tangents)
        return which, self.agreement(which, samples.points, samples.tangents, tolerance)

    def correspondences(self, samples: Samples, which: Ints, trust: Floats) -> Correspondences:
        """Correspondences that pull each sample across its line onto its ink, as hard as its length and `trust` say."""
        weights = np.sqrt(samples.lengths * trust)
        return Correspondences(samples.ends, samples.along, self.points[which], across(samples.tangents), weights)
