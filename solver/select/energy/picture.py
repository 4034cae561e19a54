"""The price of the difference between figures, drawn with hidden lines removed, and the sketch."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats
from . import prices
from .figure import Figure
from .sight import Sight

ALL_BUT_WHOLLY = 0.82  # a solid starts to count as sunk when this share of its lines is on or in other solids
MOSTLY_HIDDEN = 0.4, 0.65  # the shares of its near lines at which a solid starts to count as hidden, and does fully


class Picture:
    """Figures at d sets of depths. Samples are those of all the figures, one figure after another."""

    def __init__(self, figures: Sequence[Figure], slides: Floats, cuts: Bools) -> None:
        self.figures, self.page, self.sight = figures, figures[0].page, Sight(figures, slides, cuts)
        sight, self._starts = self.sight, self.sight.starts
        # In a wireframe with no dashes, nothing tells which edges are in front: all are taken for hidden.
        self.undashed = self.page.see_through and not self.page.ink.hidden.any()
        nowhere = np.zeros((len(slides), sight.count), bool)
        self.shows = nowhere if self.undashed else sight.shows
        self.seams = nowhere if self.undashed else sight.seams
        self.covered = ~nowhere if self.undashed else sight.covered
        in_material = sight.among_others[0] & cuts.any(2).take(sight.owners, 1)
        self.hidden = ~self.shows & self.covered & (in_material | ~sight.of_cutter)

    @cached_property
    def cost(self) -> Floats:
        """(d,)"""
        spill = 0 if self.undashed else np.tanh(prices.SPILL * self.sight.spill / prices.MOST_SPILL)
        return (1 - self.explained) @ self.page.ink.weights + self.faults.sum(1) + prices.MOST_SPILL * spill

    @cached_property
    def seen(self) -> Bools:
        """(d, samples): what the artist would have drawn."""
        return self.shows | (self.hidden & self.page.see_through)

    def seen_of_each(self) -> list[Bools]:
        """That at the first depths, for each figure."""
        return np.split(self.seen[0], self._starts[1:])

    @cached_property
    def credits(self) -> list[Floats]:
        """For each figure, (d, claimed ink): from 0 to 1, how far it accounts for the ink that it lies on."""
        sight, dashed = self.sight, self.page.ink.hidden
        as_visible = self.shows * np.where(self.seams, np.float32(prices.SEAM_CREDIT), np.float32(1))
        buried = sight.among_others[1] & ~sight.of_cutter
        as_hidden = self.hidden * np.where(buried, np.float32(prices.BURIED_CREDIT), np.float32(1))
        overdrawn = sight.facing & (not self.page.see_through)
        in_full_line = np.where(overdrawn, prices.OVERDRAWN_CREDIT, prices.UNSEEN_CREDIT).astype(np.float32)
        worth = np.maximum(as_visible, as_hidden if self.undashed else as_hidden * in_full_line)
        if dashed.any():
            worth = np.concatenate([worth, np.maximum(2 * prices.UNSEEN_CREDIT * as_visible, as_hidden)], axis=1)
        return [
            (worth.take(start + samples + sight.count * dashed[ink], 1) * quality).max(1)
            for start, (ink, samples, quality) in zip(self._starts, (f.claims for f in self.figures), strict=True)
        ]

    @cached_property
    def explained(self) -> Floats:
        """(d, ink): from 0 to 1."""
        explained = np.zeros((len(self.page.ink.points), len(self.shows)), np.float32)
        explained += 0 if self.undashed else np.float32(prices.JOIN_CREDIT) * self.sight.joins.T
        for figure, credit in zip(self.figures, self.credits, strict=True):
            explained[figure.claims[0]] = np.maximum(explained.take(figure.claims[0], 0), credit.T)
        return explained.T

    @cached_property
    def faults(self) -> Floats:
        """(d, figures): the price of each one's edges that were not drawn, or lie on the ink only by chance."""
        of_cutter, (touching, buried, nibbled) = self.sight.of_cutter, self.sight.among_others
        gaps, inked, lengths, facing = np.concatenate([figure.ledger for figure in self.figures], axis=1)
        owed = prices.UNDRAWN * gaps * (self.shows & ~self.seams & ~self.covered)
        owed += prices.COINCIDENCE * inked * (self.shows & self.covered & ~of_cutter)
        if self.page.see_through:
            owed += prices.PIERCING * (gaps + inked) * (buried & ~of_cutter & ~nibbled)
            sure = np.where(of_cutter, buried, ~touching & ~nibbled)
            share = np.where(sure, 1, np.where(of_cutter, *prices.UNDRAWN_TOUCHING))
            owed += prices.UNDRAWN_HIDDEN * gaps * self.hidden * share
        seen, in_others = lengths * self.seen, touching & ~nibbled & ~of_cutter
        sums = np.add.reduceat(np.array([owed, seen, seen * in_others, facing * ~self.seen]), self._starts, axis=2)
        sunk, unseen = sums[2] / (sums[1] + 1e-6), sums[3] / (np.add.reduceat(facing, self._starts) + 1e-6)
        # A solid that is all but wholly inside others adds nothing, however well its edges lie on their surfaces.
        needless = _ramp(sunk, ALL_BUT_WHOLLY, 1) * [prices.SUNK * f.inked @ f.samples.lengths for f in self.figures]
        return sums[0] + needless + _ramp(unseen, *MOSTLY_HIDDEN) * [prices.unseen(f.body) for f in self.figures]


def _ramp(values: Floats, start: float, end: float) -> Floats:
    return np.minimum(np.maximum((values - start) / (end - start), 0), 1)
