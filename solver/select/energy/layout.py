"""Figures at their depths, and the moves that change only the depths or take figures away."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats
from .figure import Figure
from .frame import Frame
from .picture import Picture
from .prices import HANGING, RELATION
from .savings import savings
from .seats import seats, steps
from .structure import Structure

SEATS_DRAWN = 8  # of the depths offered, those at which the figures hold together best
WHOLE = 0.012  # a figure whose faults and undrawn seams come to less than this has none
SHARED = 4  # samples of ink: two figures that each account for more of one line share it
MOST_GROUPS = 8  # that are slid at one time: the latest. Only a scribble falls into more.
FIRM = 0.025  # a layout holds together if what is loose or hangs in it costs less
PROGRESS = 2e-3  # a smaller gain is none


class Layout:
    """Some figures, at whichever of the sets of slides (d, figures) on offer costs least."""

    def __init__(self, frame: Frame, offered: Floats) -> None:
        self.frame, self.figures, self.structure = frame, tuple(frame.figures), Structure(frame, offered)
        build = self.structure.flaws + HANGING * self.structure.hanging.sum(0) - RELATION * savings(self.structure)
        drawn = build.argsort(kind="stable")[:SEATS_DRAWN]
        self.picture = Picture(self.figures, offered[drawn], self.structure.cuts.transpose(2, 0, 1)[drawn])
        self._prices = np.array([figure.price for figure in self.figures])
        costs = self.picture.cost + build[drawn] + self._prices.sum()
        self._best = int(costs.argmin())
        self._seat = drawn[self._best]
        self.slides, self.cost = offered[self._seat], float(costs[self._best])
        self.explained, self.misfit = self.picture.explained[self._best], float(self.picture.cost[self._best])
        self.flaws = self.misfit + float(self.structure.flaws[self._seat])  # what a right reading would not have
        self.doubts = self._prices + self.picture.faults[self._best]  # what speaks against each figure

    @classmethod
    def of(cls, figures: Sequence[Figure]) -> Layout:
        """The figures where their bodies are."""
        return cls(Frame(figures), np.zeros((1, len(figures))))

    @cached_property
    def key(self) -> Hashable:
        """Equal for layouts that differ only in the order of their figures, or by a slide of them all."""
        depths = (self.slides - self.slides.min()) / self.frame.tolerance
        return frozenset(zip(self.figures, depths.round().tolist(), strict=True))

    @cached_property
    def settled(self) -> Layout:
        """The layout steadied and pruned, as is due after a figure has been added."""
        return self.steadied().pruned()

    @cached_property
    def needs(self) -> Floats:
        """(figures,): the ink that only each accounts for."""
        ink = self.figures[0].page.ink
        credits = np.zeros((len(self.figures) + 1, len(ink.weights)))
        for row, figure, credit in zip(credits, self.figures, self.picture.credits, strict=False):
            row[figure.claims[0]] = credit[self._best]
        return np.maximum(credits[:-1] - np.sort(credits, axis=0)[-2], 0) @ ink.weights

    def is_drawn_whole(self, index: int) -> bool:
        """Whether all that could show of a figure is drawn. One with seams may be a piece of a larger one."""
        own, gaps = self.picture.sight.owners == index, self.figures[index].ledger[0]
        return bool(self.doubts[index] - self._prices[index] + gaps @ self.picture.seams[self._best, own] < WHOLE)

    def partner(self, index: int) -> int | None:
        """The solid that shares most drawn lines with a solid, if any does. The two may be one."""
        ink = self.figures[0].page.ink
        claims = zip(self.figures, self.picture.credits, strict=True)
        lines = np.array(
            [np.bincount(ink.edges[f.claims[0]], credit[self._best], ink.edges[-1] + 1) for f, credit in claims]
        )
        shared = (np.minimum(lines, lines[index]) > SHARED).sum(1) * (~self.frame.cutters & ~self.only(index))
        return int(shared.argmax()) if shared.max() > 1 and not self.frame.cutters[index] else None

    @property
    def topples(self) -> bool:
        return bool(self.structure.toppling[self._seat] > 0.5)

    @property
    def touches(self) -> Bools:
        return self.structure.touches[..., self._seat]

    def or_better(self, other: Layout | None) -> Layout:
        return other if other and other.cost < self.cost - PROGRESS else self

    def only(self, index: int) -> Bools:
        return np.arange(len(self.figures)) == index

    def plus(self, figure: Figure) -> Layout:
        frame, slides = Frame((*self.figures, figure)), np.append(self.slides, 0)
        return Layout(frame, seats(frame, slides, np.arange(len(slides)) == len(self.figures)))

    def without(self, gone: Bools) -> Layout | None:
        """None if no solid is left."""
        figures = [figure for figure, is_gone in zip(self.figures, gone, strict=True) if not is_gone]
        return None if all(f.body.cutter for f in figures) else Layout(Frame(figures), self.slides[None, ~gone])

    def pruned(self) -> Layout:
        """Without the figures that later ones have made needless."""
        layout = self
        for i in np.flatnonzero(self.needs < self.doubts):
            layout = layout.or_better(layout.without(np.array([f is self.figures[i] for f in layout.figures])))
        return layout

    def steadied(self) -> Layout:
        """Regrouped, unless it holds together already."""
        loose = self.flaws - self.misfit + HANGING * self.structure.hanging[..., self._seat].sum()
        return self if loose < FIRM else self.regrouped()

    def regrouped(self) -> Layout:
        """With each group of figures that are locked together slid to its best seat. One group can stay."""
        joined = self.structure.locks[..., self._seat] | np.eye(len(self.figures), dtype=bool)
        for _ in range(len(self.figures).bit_length()):
            joined = joined @ joined
        return self._reseated(np.unique(joined, axis=0)[:0:-1][-MOST_GROUPS:])

    def reseated(self) -> Layout:
        """With each figure in turn slid to its best seat."""
        return self._reseated(np.eye(len(self.figures), dtype=bool) if len(self.figures) > 1 else ())

    def _reseated(self, groups: Iterable[Bools]) -> Layout:
        layout = self
        for group in groups:
            layout = layout.or_better(Layout(self.frame, seats(self.frame, layout.slides, group)))
        return layout

    def on_its_feet(self) -> Layout:
        """With all that end out of sight above, as legs do, stood on one ground, and the rest seated on them as one."""
        frame, view = self.frame, self.frame.view
        legs = (frame.openings[:, 1, 2] > 0) & ~frame.cutters
        if legs.sum() < 2 or legs.all():
            return self
        feet = frame.bounds[:, 0, 2]
        rates = view.eye[2] - view.convergence * feet
        ground = (feet + self.slides * rates)[legs].min()
        slides = np.where(legs & (rates > 0.1), (ground - feet) / np.maximum(rates, 0.1), self.slides)
        return self.or_better(Layout(frame, seats(frame, slides, ~legs)))

    def sunk_in(self) -> Layout:
        """A figure that passes into a round or sloping one has no seat there: only the picture tells its depth."""
        layout = self
        for i in np.flatnonzero(self.frame.blending.any(1) & ~self.structure.locks[..., self._seat].any(1))[1:]:
            layout = layout.or_better(Layout(self.frame, steps(self.frame, layout.slides, self.only(i))))
        return layout
