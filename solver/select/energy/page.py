"""What all the figures of one search are measured against: the ink, and the blank paper around it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats, Ints, across
from ...core.ink import Ink
from ...core.view import View

INK_STEP = 3  # one in so many samples of ink is probed
GRID = 64  # cells across the page
SEALED = 2.2  # the outside does not reach through a gap in the ink that is less than twice this many tolerances wide
MOST_VOIDS = 60
PROBE_ASIDE = 0.8  # in tolerances: wider than a figure's, since the ink strays from the solid


@dataclass(frozen=True, eq=False)
class Page:
    ink: Ink
    view: View
    tolerance: float
    see_through: bool

    @cached_property
    def _frame(self) -> tuple[Floats, Floats]:
        low, high = self.ink.points.min(0) - 4 * self.tolerance, self.ink.points.max(0) + 4 * self.tolerance
        return low, (high - low) / GRID

    @cached_property
    def grid(self) -> Floats:
        """(cells, 2): the middle of each."""
        low, cell = self._frame
        return (low + (np.mgrid[:GRID, :GRID].reshape(2, -1).T + 0.5) * cell).astype(np.float32)

    def cells(self, points: Floats) -> Ints:
        low, cell = self._frame
        return np.clip((points - low) / cell, 0, GRID - 1).astype(int) @ [GRID, 1]

    @cached_property
    def outside(self) -> Bools:
        """(cells,): the paper that can be reached from the margin without passing near ink. No solid is there."""
        from scipy.ndimage import distance_transform_edt, label

        blank = np.ones(GRID * GRID, bool)
        blank[self.cells(self.ink.points)] = False
        regions = label(distance_transform_edt(blank.reshape(GRID, GRID), self._frame[1]) > SEALED * self.tolerance)[0]
        return (regions == regions[0, 0]).ravel()

    @cached_property
    def voids(self) -> tuple[Floats, float]:
        """Points (n, 2) of the outside that have ink on both sides, as between legs, and the area of each."""
        inside = ~self.outside.reshape(GRID, GRID)
        sweeps = [np.maximum.accumulate(np.flip(inside, axis), axis) for axis in (0, 1)]
        between = [np.maximum.accumulate(inside, axis) & np.flip(sweep, axis) for axis, sweep in enumerate(sweeps)]
        cells = np.flatnonzero((between[0] | between[1]) & ~inside)
        step = 1 + len(cells) // MOST_VOIDS
        return self.grid[cells[::step]], float(step * self._frame[1].prod())

    def thickness(self, shares: Floats) -> Floats:
        """At each sample, how many lines' worth there is of these shares of the ink. One edge lies on all of them."""
        own, others, weights = self._neighbours
        return np.bincount(own, weights * shares[others], len(shares))

    @cached_property
    def _neighbours(self) -> tuple[Ints, Ints, Floats]:
        ink = self.ink
        own, others = ink.around(ink.points, np.full(len(ink.points), self.tolerance + ink.spacing))
        weights = ink.weights[others] * ink.agreement(others, ink.points[own], ink.tangents[own], self.tolerance)
        alone = np.bincount(own, weights * (ink.edges[own] == ink.edges[others]))
        return own, others, weights / (alone[own] + 1e-12)

    @property
    def ink_probes(self) -> int:
        return len(self.ink.points[::INK_STEP])

    @cached_property
    def probes(self) -> Floats:
        """(2, n, 2): a point to each side of the samples of ink that are probed, then the voids in two rows."""
        points, aside = (
            self.ink.points[::INK_STEP],
            PROBE_ASIDE * self.tolerance * across(self.ink.tangents[::INK_STEP]),
        )
        voids = self.voids[0][len(self.voids[0]) % 2 :].reshape(2, -1, 2)
        return np.concatenate([[points + aside, points - aside], voids], axis=1, dtype=np.float32)
