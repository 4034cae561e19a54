"""The price of the difference between figures, drawn with hidden lines removed, and the sketch."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats
from . import prices
from .figure import Figure
from .sight import Sight

ALL_BUT_WHOLLY = 0.82  # a solid starts to count as sunk when this share of its lines is on or in other solids


class Picture:
    """Figures at d sets of depths. Samples are those of all the figures, one figure after another."""

    def __init__(self, figures: Sequence[Figure], slides: Floats, cuts: Bools) -> None:
        self.figures, self.page, self.sight = figures, figures[0].page, Sight(figures, slides, cuts)
        sight, self._starts = self.sight, np.cumsum([0, *self.sight.counts[:-1]])
        # In a wireframe with no dashes, nothing tells which edges are in front: all are taken for hidden.
        self.undashed = self.page.see_through and not self.page.ink.hidden.any()
        nowhere = np.zeros((len(slides), sight.count), bool)
        self.shows = nowhere if self.undashed else sight.shows
        self.seams = nowhere if self.undashed else sight.seams
        self.covered = ~nowhere if self.undashed else sight.covered
        in_material = sight.among_others[0] & cuts.any(2)[:, sight.owners]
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
        as_visible = self.shows * np.where(self.seams, prices.SEAM_CREDIT, 1).astype(np.float32)
        as_hidden = self.hidden * np.where(sight.among_others[1] & ~sight.of_cutter, prices.BURIED_CREDIT, 1).astype(
            np.float32
        )
        in_full_line = np.where(
            sight.facing & (not self.page.see_through), prices.OVERDRAWN_CREDIT, prices.UNSEEN_CREDIT
        )
        worth = np.maximum(as_visible, as_hidden if self.undashed else as_hidden * in_full_line.astype(np.float32))
        if dashed.any():
            worth = np.concatenate([worth, np.maximum(2 * prices.UNSEEN_CREDIT * as_visible, as_hidden)], axis=1)
        return [
            (worth[:, start + samples + sight.count * dashed[ink]] * quality).max(1)
            for start, (ink, samples, quality) in zip(self._starts, (f.claims for f in self.figures), strict=True)
        ]

    @cached_property
    def explained(self) -> Floats:
        """(d, ink): from 0 to 1."""
        explained = np.zeros((len(self.shows), len(self.page.ink.points)), np.float32)
        explained += 0 if self.undashed else prices.JOIN_CREDIT * self.sight.joins
        for figure, credit in zip(self.figures, self.credits, strict=True):
            explained[:, figure.claims[0]] = np.maximum(explained[:, figure.claims[0]], credit)
        return explained

    @cached_property
    def faults(self) -> Floats:
        """(d, figures): the price of each one's edges that were not drawn, or lie on the ink only by chance."""
        of_cutter, (touching, buried, nibbled) = self.sight.of_cutter, self.sight.among_others
        gaps, inked = np.concatenate([figure.stakes for figure in self.figures], axis=1)
        owed = prices.UNDRAWN * gaps * (self.shows & ~self.seams & ~self.covered)
        owed += prices.COINCIDENCE * inked * (self.shows & self.covered & ~of_cutter)
        if self.page.see_through:
            owed += prices.PIERCING * (gaps + inked) * (buried & ~of_cutter & ~nibbled)
            sure = np.where(of_cutter, buried, ~touching & ~nibbled)
            owed += (
                prices.UNDRAWN_HIDDEN
                * gaps
                * self.hidden
                * np.where(sure, 1, np.where(of_cutter, *prices.UNDRAWN_TOUCHING))
            )
        return (
            np.add.reduceat(owed, self._starts, axis=1) + self._sunk(touching & ~nibbled & ~of_cutter) + self._unseen()
        )

    def _sunk(self, in_others: Bools) -> Floats:
        """A solid that is all but wholly inside others adds nothing, however well its edges lie on their surfaces."""
        lengths = self.seen * np.concatenate([figure.samples.lengths for figure in self.figures])
        sunk, total = (np.add.reduceat(part, self._starts, axis=1) for part in (lengths * in_others, lengths))
        share = np.clip((sunk / (total + 1e-6) - ALL_BUT_WHOLLY) / (1 - ALL_BUT_WHOLLY), 0, 1)
        return share * [prices.SUNK * figure.inked @ figure.samples.lengths for figure in self.figures]

    def _unseen(self) -> Floats:
        """A sliver that shows is poor evidence for a bulk that does not."""
        lengths = self.sight.facing * np.concatenate([figure.samples.lengths for figure in self.figures])
        hidden, total = (np.add.reduceat(part, self._starts, axis=-1) for part in (lengths * ~self.seen, lengths))
        bulks = [
            min(prices.UNSEEN_BULK * np.ptp(f.body.bounds, axis=0).prod(), prices.MOST_UNSEEN) for f in self.figures
        ]
        return np.clip(4 * hidden / (total + 1e-6) - 1.6, 0, 1) * bulks
