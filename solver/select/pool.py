"""Candidates fitted to the ink, without the poor and the repeated ones, and a cheap guess at what each would gain."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..fit import Candidates, fit
from ..lines import Samples, sample_lines
from ..reading import Body
from . import prices
from .figure import Figure, bridges
from .page import GRID, Page

SAMPLES = 48
PULLS = ((1.6, 0.025), (1.0, 0.012))  # the fit's rounds: ink attracts from so many tolerances, and at least so far
DAMPING = 3e-3  # keeps a side that no ink holds where the proposer put it
UNSEEN_TRUST = 0.25  # in a drawing without hidden edges, ink on a far edge is a hollow's or mere chance
LEAST_INKED = 0.2  # of a candidate's lines
THINNEST = 1.0  # in tolerances
HIDDEN_IN_CURVES = 4
THROUGH = 1.5  # a cutter's open end is taken this far
SAME_SIZE = 0.15  # sizes within this share of each other
ALIKE = 0.75  # of their ink
MOST_OF_A_SHAPE = 2500  # a tangle of lines suggests more, and gets a sample of them


class Pool:
    """Entry 2 i is candidate i as a solid, and entry 2 i + 1 is the same as a cutter."""

    def __init__(self, proposed: Iterable[Candidates], page: Page) -> None:
        self.page = page
        batches = [batch for batch in (_settled(candidates, page) for candidates in proposed) if len(batch)]
        self.members = [(batch, i) for batch in batches for i in range(len(batch))]
        self._figures: dict[int, Figure] = {}
        self._shadows: dict[Figure, Floats] = {}
        if not batches:
            return
        drawn = [vars(_lines(batch, page)).values() for batch in batches]
        samples = Samples(*map(np.concatenate, zip(*drawn, strict=True)))
        self.ink, quality = page.ink.match(samples, page.tolerance)
        self.inked, self.undrawn = samples.lengths * quality, samples.lengths * (1 - quality)
        drawn_edges = page.ink.edges[self.ink]
        claims = drawn_edges + (page.ink.edges[-1] + 1) * np.arange(len(drawn_edges))[:, None]
        claimed = np.bincount(claims.ravel(), self.inked.ravel())[claims]  # no line counts for more than its length
        self.inked *= np.minimum(np.bincount(page.ink.edges, page.ink.weights)[drawn_edges] / (claimed + 1e-9), 1)
        self.bridges = bridges(samples, drawn_edges, quality)
        self.facing, self.showing = samples.facing, samples.facing | page.see_through
        self.prices = np.array(
            [[price(replace(batch.body(0), cutter=cutter)) for cutter in (False, True)] for batch in batches]
        ).repeat([len(batch) for batch in batches], axis=0)
        plain = np.array([batch.shape.template != "extrusion" for batch, _ in self.members])
        self.plain = np.stack([plain, np.zeros_like(plain)], axis=1).ravel()
        self.sizes = np.log(np.concatenate([np.ptp(batch.vertices, axis=1) for batch in batches]))
        self.cells = page.cells(samples.points)

    def __len__(self) -> int:
        return 2 * len(self.members)

    def figure(self, entry: int) -> Figure:
        if entry not in self._figures:
            batch, i = self.members[entry // 2]
            figure = Figure(replace(batch.body(i), cutter=bool(entry % 2)), self.page)
            if figure.body.cutter and figure.open_faces.any():
                figure = Figure(_through(figure), self.page)
            self._figures[entry] = figure
        return self._figures[entry]

    def entries_of(self, figure: Figure) -> Bools:
        return np.arange(len(self)) == next(entry for entry, other in self._figures.items() if other is figure)

    def alike(self, figure: Figure) -> Bools:
        """The entries that lie on much the same ink as a figure."""
        claimed = np.zeros(len(self.page.ink.weights))
        ink, _, quality = figure.claims
        claimed[ink] = quality.max(0)
        shared, own = (self.inked * claimed[self.ink]).sum(1), self.inked.sum(1)
        return np.repeat(
            shared > ALIKE * np.maximum(own, own[self.entries_of(figure)[::2] | self.entries_of(figure)[1::2]]), 2
        )

    def repeats(self, figures: Iterable[Figure]) -> Bools:
        """The entries that have the section of one of the figures: people draw the same part many times."""
        repeats = np.zeros((len(self.members), 2), bool)
        for figure in figures:
            differences = np.sort(np.abs(self.sizes - np.log(np.ptp(figure.body.bounds, axis=0))), axis=1)
            repeats[:, int(figure.body.cutter)] |= differences[:, 1] < SAME_SIZE + 0.2 * abs(self.page.view.convergence)
        return repeats.ravel()

    def far_edges_drawn(self) -> float:
        """The most ink on the far edges of any candidate that is all but wholly drawn, near side and far."""
        if not self.members:
            return 0.0
        sides = np.array([self.facing, ~self.facing])
        inked, undrawn = (self.inked * sides).sum(2), (self.undrawn * sides).sum(2)
        return float((inked[1] * (inked > 3 * undrawn).all(0)).max())

    def hopes(self, figures: Iterable[Figure], explained: Floats) -> tuple[Floats, Floats]:
        """What each entry might gain if it joined these figures and they hid what it does not show, and its doubts."""
        covered = np.zeros(GRID * GRID, bool)
        for figure in figures:
            covered |= self._shadow(figure)
        covered, new = covered[self.cells], self.inked * (1 - explained[self.ink])
        excuse = 0.3 if self.page.see_through else 0.1
        solid, cutter = (
            prices.UNDRAWN * share * self.undrawn + self.bridges / 2
            for share in (np.where(self.page.outside[self.cells], 2.0, np.where(covered, excuse, 0.75)), excuse)
        )
        gains = [(self.showing * new).sum(1), np.where(covered, new, -self.inked).sum(1)]
        doubts = np.stack([(self.showing * solid).sum(1), cutter.sum(1)], axis=1) + self.prices
        return (np.stack(gains, axis=1) - doubts).ravel(), doubts.ravel()

    def _shadow(self, figure: Figure) -> Floats:
        """The cells that a solid covers, and their neighbours."""
        if figure not in self._shadows:
            cells = (figure.hits(self.page.grid)[0] > -100).reshape(GRID, GRID) & (not figure.body.cutter)
            for axis in (0, 1):
                cells = cells | np.roll(cells, 1, axis) | np.roll(cells, -1, axis)
            self._shadows[figure] = cells.ravel()
        return self._shadows[figure]


def price(body: Body) -> float:
    shape = body.shape
    numbers = shape.size + 3
    if shape.template == "extrusion":  # some of a profile's numbers only place it, and its curves hide some
        numbers += HIDDEN_IN_CURVES * shape.curved - 1
    rarity = prices.RARITY.get(shape.template, prices.USUAL_RARITY)
    # Most of a cutter is out of sight, so little can speak against an odd one.
    return prices.PART + prices.NUMBER * numbers + rarity + body.cutter * (prices.CUTTER + rarity)


def _lines(candidates: Candidates, page: Page) -> Samples:
    return sample_lines(candidates.shape, page.view.project(candidates.vertices), SAMPLES, see_through=True)


def _settled(candidates: Candidates, page: Page) -> Candidates:
    """The distinct candidates that lie on enough ink, moved onto it."""
    candidates = candidates[_distinct(candidates, page, np.zeros(len(candidates)), 0.5)]
    for pull, least in PULLS:
        samples = _lines(candidates, page)
        which, quality = page.ink.match(samples, max(pull * page.tolerance, least))
        lines = candidates.shape.lines[samples.edges]
        lines = lines + (lines.max() + 1) * np.arange(len(lines))[:, None]
        whole = (np.bincount(lines.ravel(), quality.ravel()) / np.maximum(np.bincount(lines.ravel()), 1))[lines]
        trust = quality * whole**2 * np.where(samples.facing | page.see_through, 1, UNSEEN_TRUST)
        inked = (quality * samples.lengths).sum(1)
        good = inked > LEAST_INKED * samples.lengths.sum(1)
        candidates = fit(page.view, candidates[good], page.ink.marks(samples, which, trust)[good], damping=DAMPING)
        sound = candidates.valid & (np.ptp(candidates.vertices, axis=1).min(1, initial=1) > THINNEST * page.tolerance)
        candidates, merit = candidates[sound], (2 * inked - samples.lengths.sum(1))[good][sound]
        if not len(candidates):
            return candidates
    return candidates[_distinct(candidates, page, merit, 0.8)]


def _distinct(candidates: Candidates, page: Page, merit: Floats, apart: float) -> Ints:
    """The candidates that have no better one drawn within `apart` tolerances of them."""
    from scipy.spatial import KDTree

    if len(candidates) < 2:
        return np.arange(len(candidates))
    vertices = candidates.vertices
    low, high = vertices.min(1), vertices.max(1)
    project = page.view.project
    signature = np.c_[
        project(low),
        project(high),
        (high - low) / page.view.shrinkage(low)[:, None],
        4 * project(vertices.mean(1)) - 4 * project((low + high) / 2),
    ]
    order = np.argsort(-merit, kind="stable")
    order = order[
        np.sort(np.unique(np.round(signature[order] / (apart * page.tolerance)), axis=0, return_index=True)[1])
    ]
    order = order[:: 1 + len(order) // MOST_OF_A_SHAPE]
    kept = np.ones(len(order), bool)
    for better, worse in sorted(KDTree(signature[order]).query_pairs(apart * page.tolerance, p=np.inf)):
        kept[worse] &= not kept[better]
    return order[kept]


def _through(cutter: Figure) -> Body:
    """A hole goes through unless its floor shows: each open end that is away from the eye is taken far off."""
    longer = cutter.body.pushed(THROUGH * (cutter.open_faces & cutter.turned_away))
    return longer if longer.valid else cutter.body
