"""The candidates that a search can draw on, with a cheap guess at what each would gain."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...core.arrays import Bools, Floats, dot
from ...core.fit import Candidates
from ...core.lines import Samples
from ..energy import prices
from ..energy.figure import Figure, break_costs
from ..energy.page import GRID, Page
from ..energy.relief import NOTHING
from .settle import lines_of, settled, totals

THROUGH = 1.5  # a cutter's open end is taken this far: a hole goes through unless its floor shows
SAME_SIZE, FORESHORTENED = 0.15, 0.2  # sizes within this share of each other, and more for a unit of convergence
ALIKE = 0.75  # of their ink
# The share of its price that an undrawn edge is expected to pay: where the model so far may hide it, the same in a
# wireframe, where only a part still to come may, and on the blank paper outside the drawing.
BEHIND_MODEL, BEHIND_WIRES, IN_THE_OPEN, OUTSIDE = 0.1, 0.3, 0.75, 2.0
ALL_BUT_DRAWN = 3  # times as much of a candidate's lines is on ink as is not


class Pool:
    """Entry 2 i is candidate i as a solid, and entry 2 i + 1 is the same as a cutter."""

    def __init__(self, batches: list[Candidates], page: Page) -> None:
        self.page, self.members = page, [(batch, i) for batch in batches for i in range(len(batch))]
        self._figures: dict[int, Figure] = {}
        self._entries: dict[Figure, int] = {}
        self._shadows: dict[Figure, Bools] = {}
        samples = Samples.joined([lines_of(batch, page) for batch in batches])
        self._ink, quality = page.ink.match(samples, page.tolerance)
        drawn_edges, inked = page.ink.edges[self._ink], samples.lengths * quality
        # No line counts for more than its length.
        available = np.bincount(page.ink.edges, page.ink.weights)[drawn_edges]
        self._inked = inked * np.minimum(available / (totals(drawn_edges, inked) + 1e-9), 1)
        self._undrawn = (samples.lengths - inked) * np.where(
            page.ink.in_sight(samples.points), 1, prices.UNDRAWN_COVERED
        )
        breaks = break_costs(samples, drawn_edges, quality) / 2
        self._breaks = np.c_[dot(samples.facing | page.see_through, breaks), breaks.sum(1)].ravel()
        self._facing, self._cells = samples.facing, page.cells(samples.points)
        self._sizes = np.log(np.concatenate([np.ptp(batch.vertices, axis=1) for batch in batches])).T.copy()
        self.prices = np.concatenate([prices.prices(batch) for batch in batches]).ravel()
        # Solids of a template, as against cutters and free forms, which can be made to fit more than they should.
        self.plain = np.array([(batch.shape.template != "extrusion", False) for batch, _ in self.members]).ravel()
        # Entries of a template whose edges each lie on one drawn line. Any other may span several parts.
        self.unbroken = self.plain[::2].repeat(2) & (self._breaks == 0)

    @classmethod
    def of(cls, proposed: Iterable[Candidates], page: Page) -> Pool | None:
        batches = [batch for candidates in proposed if len(batch := settled(candidates, page))]
        return cls(batches, page) if batches else None

    def figure(self, entry: int) -> Figure:
        if entry not in self._figures:
            batch, i = self.members[entry // 2]
            figure = Figure(replace(batch.body(i), cutter=bool(entry % 2)), self.page)
            if figure.body.cutter and (ends := figure.open_faces & figure.turned_away).any():
                longer = figure.body.pushed(THROUGH * ends)
                figure = Figure(longer, self.page) if longer.valid else figure
            self._figures[entry], self._entries[figure] = figure, entry
        return self._figures[entry]

    def is_plain(self, figure: Figure) -> bool:
        return bool(self.plain[self._entries[figure]])

    def others(self, figure: Figure) -> Bools:
        """Every entry but a figure's own."""
        return np.arange(len(self.prices)) != self._entries[figure]

    def alike(self, *figures: Figure) -> Bools:
        """The entries that lie on much the same ink as some figures do together."""
        claimed = np.zeros(len(self.page.ink.weights))
        for ink, _, quality in (figure.claims for figure in figures):
            claimed[ink] = np.maximum(claimed[ink], quality.max(0))
        shared, own = (self._inked * claimed[self._ink]).sum(1), self._inked.sum(1)
        most = max(own[self._entries[figure] // 2] for figure in figures)
        return np.repeat(shared > ALIKE * np.maximum(own, most), 2)

    def repeats(self, figures: Iterable[Figure]) -> Bools:
        """The entries that have the section of one of the figures: people draw the same part many times."""
        repeats = np.zeros((len(self.members), 2), bool)
        for figure in figures:
            differences = np.abs(self._sizes - np.log(figure.body.size)[:, None])
            same = differences < SAME_SIZE + FORESHORTENED * self.page.view.convergence
            repeats[:, int(figure.body.cutter)] |= same.sum(0) > 1
        return repeats.ravel()

    def far_edges_drawn(self) -> float:
        """The most ink on the far edges of any candidate that is all but wholly drawn, near side and far."""
        sides = np.array([self._facing, ~self._facing])
        inked, undrawn = (self._inked * sides).sum(2), (self._undrawn * sides).sum(2)
        return float((inked[1] * (inked > ALL_BUT_DRAWN * undrawn).all(0)).max())

    def estimates(self, figures: Iterable[Figure], explained: Floats) -> tuple[Floats, Floats]:
        """What each entry might gain if it joined these figures and they hid what it does not show, and its doubts."""
        covered = np.any([np.zeros(GRID * GRID, bool), *map(self._shadow, figures)], axis=0)
        behind = BEHIND_WIRES if self.page.see_through else BEHIND_MODEL
        shares = np.where(self.page.outside, OUTSIDE, np.where(covered, behind, IN_THE_OPEN)).take(self._cells)
        new = self._inked * self.page.thickness(1 - explained).take(self._ink)
        showing = self._facing | self.page.see_through
        gains, doubts = np.zeros((2, len(new), 2))
        gains[:, 0], gains[:, 1] = dot(showing, new), np.where(covered.take(self._cells), new, -self._inked).sum(1)
        doubts[:, 0], doubts[:, 1] = dot(showing * self._undrawn, shares), behind * self._undrawn.sum(1)
        gains, doubts = gains.ravel(), prices.UNDRAWN * doubts.ravel() + self._breaks + self.prices
        return gains - doubts, doubts

    def _shadow(self, figure: Figure) -> Bools:
        """The cells that a solid covers, and their neighbours."""
        if figure not in self._shadows:
            cells = np.zeros((GRID, GRID), bool)
            if not figure.body.cutter:
                cells = (figure.relief.hits(self.page.grid)[0] > NOTHING).reshape(GRID, GRID)
            for axis in (0, 1):
                cells = cells | np.roll(cells, 1, axis) | np.roll(cells, -1, axis)
            self._shadows[figure] = cells.ravel()
        return self._shadows[figure]
