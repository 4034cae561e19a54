"""How well bodies hold together: which cut which, which rest on which, and which are loose or hang in the air.

The last axis of every array here is over d sets of depths, where numpy runs quickest.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats, Ints, largest
from ...core.reading import is_housed
from . import prices
from .figure import FLUSH
from .frame import Frame

TIP_HOLD, RIDGE_HOLD = 0.75, 0.3  # how firmly the tip of a round body holds, and a sharp edge or corner
# The hold of a body sunk in a round or sloping one, and what is added for each of two axes that it is centred on.
SUNK_IN, BLENDED = 0.25, (0.25, 0.35)
BLENDED_OVERLAP = 0.4  # the share of its price that such a body pays for overlapping
GROUND_HOLD = 0.7  # of two bodies that both stand on the ground
REACH = 0.5  # an open end's hold on a face falls off by this for each unit that it has to grow
# In tolerances, how far a hand misses: a common middle, the ground, and the face that a hidden end stops at.
OFF_CENTRE, OFF_GROUND, OVERSHOT = 1.2, 1.3, 4.0
FACING = 0.3  # the share of the smaller of two faces that has to be over the other, for them to be constrained
TOUCHES, LOCKED = 0.2, 0.5  # the holds at which two bodies touch, and at which neither can slide alone


class Structure:
    """A frame's figures at d sets of depths: `slides` is (d, figures)."""

    def __init__(self, frame: Frame, slides: Floats) -> None:
        self.frame, sides = frame, frame.sides
        self.bounds = frame.slide(frame.bounds, slides.T)
        self.boxes = frame.slide(sides.boxes, slides.T[frame.owners])
        self.levels = self.boxes[np.arange(len(sides.axes)), 0, sides.axes]
        low, high = self.bounds[:, 0], self.bounds[:, 1]
        self.sizes, self.middles = high - low, (low + high) / 2
        self.shared = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)  # (figures, figures, 3, d)
        self.overlap = self.shared.min(2)  # negative across a gap
        self.ground = low[frame.solids, 2].min(0, initial=np.inf)
        self.standing = self.same(low[:, 2] - self.ground, OFF_GROUND)
        fixed = frame.fixed[:, None] & frame.fixed
        self.centred = self.same(self.middles[:, None] - self.middles, OFF_CENTRE) * fixed[..., None]
        self.level, self.rests, self._facing = self._pairs()

    def same(self, difference: Floats, tolerances: float = 1.0) -> Floats:
        """From 1 down to 0: how nearly a difference is none."""
        off = difference * difference * np.float32(0.8 / (tolerances * self.frame.tolerance) ** 2)
        return 1 / (1 + off * off)

    def _pairs(self) -> tuple[Floats, Floats, Floats]:
        """(pairs, d): how nearly two sides are in one plane, how firmly one rests on the other, and how far it can."""
        frame, sides = self.frame, self.frame.sides
        f, g, cutting = frame.later, frame.earlier, frame.cutters[frame.owners]
        gap = (self.levels[g] - self.levels[f]) * sides.signs[f, None].astype(np.float32)
        alike, is_open = cutting[f] == cutting[g], sides.open[f] | sides.open[g]
        level = self.same(gap / np.where(alike, np.float32(1), FLUSH)[:, None]) * ~is_open[:, None]
        meet = np.nonzero((sides.signs[f] != sides.signs[g]) == alike)[0]
        f, g, gap = f[meet], g[meet], gap[meet]
        a, b = self.boxes[f], self.boxes[g]
        shared = np.minimum(a[:, 1], b[:, 1]) - np.maximum(a[:, 0], b[:, 0]) + np.float32(frame.tolerance / 2)
        share = np.minimum(np.maximum(shared, 0) / (np.minimum(a[:, 1] - a[:, 0], b[:, 1] - b[:, 0]) + 1e-9), 1)
        share[np.arange(len(meet)), sides.axes[f]] = 1
        grows = is_open[meet] & ~(cutting[f] | cutting[g])
        reach = grows[:, None] * np.where(gap > 0, 1 - REACH * gap, self.same(gap, OVERSHOT))
        hold = np.where(sides.faces < 0, np.where(frame.curved[frame.owners], TIP_HOLD, RIDGE_HOLD), 1)
        facing, rests = np.zeros((2, *level.shape), np.float32)
        facing[meet] = share = share.prod(1)
        rests[meet] = share * (hold[f] * hold[g])[:, None] * np.maximum(level[meet], reach)
        return level, rests, facing

    @cached_property
    def cuts(self) -> Bools:
        """(figures, figures, d): which cuts which. Unlike `Body.cuts`, it allows for bodies not yet fitted."""
        frame, cuts = self.frame, np.zeros(self.overlap.shape, bool)
        if frame.cutters.any() and frame.solids.any():
            solids, cutters = self.bounds[frame.solids], self.bounds[frame.cutters]
            rooms = np.minimum(cutters[:, 1], solids[:, 1].max(0)) - np.maximum(cutters[:, 0], solids[:, 0].min(0))
            housed = is_housed(self.sizes, self.shared[frame.cutters], rooms[:, None], axis=2)
            cuts[frame.cutters] = frame.solids[:, None] & (self.overlap[frame.cutters] > frame.tolerance / 2) & ~housed
        return cuts

    def contacts(self, leeway: float) -> Ints:
        """(n, 2): the pairs of real faces that rest on each other within `leeway` tolerances, at the first depths."""
        frame, sides = self.frame, self.frame.sides
        pairs = np.stack([frame.later, frame.earlier], axis=1)
        gaps = np.abs(np.diff(self.levels[pairs, 0])[:, 0])
        return pairs[
            (self._facing[:, 0] > FACING) & (gaps < leeway * frame.tolerance) & (sides.faces[pairs] >= 0).all(1)
        ]

    @cached_property
    def links(self) -> Floats:
        """(figures, figures, d): how firmly each rests on each."""
        return np.maximum(self._between_figures(self.rests), self._blends)

    @cached_property
    def _blends(self) -> Floats:
        """(figures, figures, d): how firmly each is held by being sunk in a round or sloping one."""
        best, worst = self.centred.max(2), self.centred.min(2)
        hold = SUNK_IN + BLENDED[0] * (self.centred.sum(2) - best - worst) + BLENDED[1] * best
        return hold * ((self.overlap > 0) & self.frame.blending[..., None])

    @cached_property
    def locks(self) -> Bools:
        """(figures, figures, d): which rest on each other by drawn faces, so that neither can slide alone."""
        return self._between_figures(np.minimum(self.level, self.rests)) > LOCKED

    def _between_figures(self, values: Floats) -> Floats:
        frame, count = self.frame, len(self.frame.figures)
        links = largest(values, frame.owners[frame.later] * count + frame.owners[frame.earlier], count**2)
        links = links.reshape(count, count, -1)
        return np.maximum(links, links.swapaxes(0, 1))

    @cached_property
    def touches(self) -> Bools:
        return (self.overlap > -self.frame.tolerance) | (self.links > TOUCHES)

    @cached_property
    def flaws(self) -> Floats:
        """(d,): the price of what is loose, overlaps, cuts nothing or would fall over."""
        frame, volumes = self.frame, self.sizes.prod(1) + 1e-9
        inside = np.maximum(self.shared - np.float32(frame.tolerance), 0).prod(2)
        inside *= (1 - self.links) / np.minimum(volumes[:, None], volumes)
        rates = np.where(frame.blending, BLENDED_OVERLAP, 1) * (frame.after & frame.solids[:, None] & frame.solids)
        grounded = self.standing * frame.footed[:, None]
        grounded = grounded[:, None] * grounded
        holds = np.array([np.maximum(self.links, GROUND_HOLD * grounded), np.maximum(self.touches, grounded)])
        loose, floating = _gaps(holds, frame.after)
        idle = frame.cutters.sum() - self.cuts.any(1).sum(0)
        overlap = rates.ravel() @ inside.reshape(rates.size, -1)
        apart = prices.LOOSE * loose + prices.FLOATING * floating
        return apart + prices.IDLE * idle + prices.OVERLAP * overlap + prices.TOPPLING * self.toppling

    @cached_property
    def toppling(self) -> Floats:
        """(d,): from 1 down to 0, whether nothing but an edge or a corner is on the ground."""
        firm = [not (figure.body.cutter or figure.tips_over) for figure in self.frame.figures]
        return 1 - self.standing[firm].max(0, initial=0)

    @cached_property
    def hanging(self) -> Floats:
        """(figures, d): from 1 down to 0, whether each is a solid that stands neither on the ground nor on another."""
        frame, sides = self.frame, self.frame.sides
        level = np.nonzero(sides.axes[frame.later] == 2)[0]
        under = np.where(sides.signs[frame.later] < 0, frame.later, frame.earlier)[level]
        resting = largest(self.rests[level], frame.owners[under], len(frame.figures))
        held = np.minimum(self._blends.max(1) / (SUNK_IN + BLENDED[1]), 1)
        return (1 - np.maximum(np.maximum(resting, self.standing), held)) * frame.solids[:, None]


def _gaps(links: Floats, after: Bools) -> Floats:
    """(b, d): what the best spanning tree of links (b, n, n, d) lacks of having every link firm."""
    paths = links
    for k in range(len(after)):
        paths = np.maximum(paths, np.minimum(paths[:, :, k, None], paths[:, None, k]))
    return len(after) - 1 - (paths * after[..., None]).max(2).sum(1)
