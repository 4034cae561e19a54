"""Ink that is no edge of a solid: faint construction, hatching, writing, and lines that run past their corners."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from ..arrays import WAYS, Bools, Floats, Ints, components, cross2, dot, norm, unit
from .near import feet, near_lines, neighbours
from .pieces import Piece, Tips, even_points
from .primitives import Hand

FAINT = 0.5  # a line with less than this share of the strength of the firm lines is construction
FIRM = 0.3  # the share of the ink that is taken to be firm
PARALLEL = np.cos(np.radians(20))
LEAST_HATCHES = 5
HATCH_SPACING, WIDEST_HATCHING = 0.45, 0.045  # in the lengths of its lines, and in spans
HATCH_CORNERS = 0.3  # hatching has corners at less than this share of its ends; steps, slats and legs have more
MEETS, RULED_MEETS = 4.5, 0.004  # ink this near other ink meets it: in shakes, and in spans
LONGEST_OVERRUN = 0.45  # as a share of the line
WORD_GAP, LARGEST_WORD, LARGEST_SCRIBBLE = 0.035, 0.4, 0.3  # in spans
OPEN_CORNER = 0.08  # two ends that are nearer than this many spans may be a corner that was left open
LEAST_CURLS = 4


def without_clutter(pieces: list[Piece], hand: Hand) -> list[Piece]:
    page = _Page(pieces, hand)
    for find in (_faint, _hatching, _scribbles, _writing, _guides):
        page = page.without(find(page))
    page = _trimmed(page)
    return page.without(_stray(page)).pieces


@dataclass(frozen=True, eq=False)
class _Page:
    pieces: list[Piece]
    hand: Hand

    def without(self, clutter: Bools) -> _Page:
        return replace(self, pieces=list(compress(self.pieces, ~clutter))) if 0 < clutter.sum() < len(clutter) else self

    @property
    def reach(self) -> float:
        return max(MEETS * min(self.hand.shake, 0.01 * self.hand.span), RULED_MEETS * self.hand.span)

    @cached_property
    def tips(self) -> Tips:
        return Tips.of(self.pieces)

    @cached_property
    def even(self) -> Floats:
        return even_points(self.pieces)

    @cached_property
    def straight(self) -> Bools:
        return np.array([piece.straight for piece in self.pieces])

    @cached_property
    def meetings(self) -> tuple[Ints, Ints]:
        """Pairs of ends that are together."""
        a, b = neighbours(self.tips.points, self.tips.points, 8)
        slack = np.ravel([piece.slack for piece in self.pieces])
        together = norm(self.tips.points[a] - self.tips.points[b]) < self.reach + 1.5 * np.maximum(slack[a], slack[b])
        together &= (a != b) & ((a // 2 != b // 2) | ~self.straight[a // 2])
        return a[together], b[together]

    @cached_property
    def corners(self) -> Bools:
        """(2n,): the ends at which another piece turns off, or a curve begins."""
        a, b = self.meetings
        turns = (np.abs(dot(self.tips.outward[a], self.tips.outward[b])) < PARALLEL) | ~self.straight[b // 2]
        return np.bincount(a, turns, len(self.tips.points)) > 0

    @cached_property
    def open(self) -> Bools:
        """(2n,): the ends that are at no corner and on no line that crosses their way."""
        loose = np.flatnonzero(~self.corners)
        tip, line = near_lines(self.tips.points[loose], loose // 2, self.even, 16)
        tip = loose[tip]
        offset, direction, _ = (values[:, 0] for values in feet(self.tips.points[tip, None], self.even[line]))
        crossing = (np.abs(dot(direction, self.tips.outward[tip])) < 0.995) | ~self.straight[line]
        return ~self.corners & ~np.isin(np.arange(len(self.corners)), tip[(norm(offset) < self.reach) & crossing])


def _faint(page: _Page) -> Bools:
    """Faint lines, but for those that run from one firm line's end to another's: a light hand drew those edges."""
    strengths, lengths = np.array([piece.strength for piece in page.pieces]), page.tips.lengths[::2]
    order = np.argsort(-strengths)
    faint = strengths < FAINT * strengths[order[np.searchsorted(lengths[order].cumsum(), FIRM * lengths.sum())]]
    if not faint.any():
        return faint
    a, b = page.meetings
    held = np.bincount(a, ~faint[b // 2], 2 * len(faint)).reshape(-1, 2) > 0
    return faint & ~held.all(1)


def _hatching(page: _Page) -> Bools:
    """Rows of close, like, parallel lines whose ends make few corners, with the rest of the strokes that drew them."""
    ends, lengths = page.tips.points.reshape(-1, 2, 2), page.tips.lengths[::2]
    middles, ways = ends.mean(1), unit(ends[:, 1] - ends[:, 0])
    flat = norm(ends[:, 1] - ends[:, 0]) > 0.95 * lengths
    a, b = neighbours(middles, middles, 6)
    shorter, step = np.minimum(lengths[a], lengths[b]), middles[b] - middles[a]
    spacing = np.abs(cross2(ways[a], step))
    beside = flat[a] & flat[b] & (np.abs(dot(ways[a], ways[b])) > PARALLEL) & (lengths[a] + lengths[b] < 3 * shorter)
    beside &= (spacing < np.minimum(HATCH_SPACING * shorter, WIDEST_HATCHING * page.hand.span)) & (
        norm(step) < 0.6 * shorter
    )
    row = components(len(ends), np.c_[a, b][beside])
    counts = np.bincount(row)
    if counts.max() < LEAST_HATCHES:
        return np.zeros(len(ends), bool)
    # A line that was drawn over and over is a row too, but no wider than the hand's stray.
    way = ways[np.unique(row, return_index=True)[1]][row]
    aside = cross2(way, middles)
    width = np.sqrt(np.bincount(row, (aside - (np.bincount(row, aside) / counts)[row]) ** 2) / counts)
    a, b = page.meetings
    edge = (row[a // 2] != row[b // 2]) & (np.abs(dot(page.tips.outward[a], page.tips.outward[b])) < PARALLEL)
    corners = (np.bincount(a, edge, 2 * len(ends)) > 0).reshape(-1, 2)
    cornered = np.bincount(row, corners.mean(1)) / counts
    hatching = ((counts >= LEAST_HATCHES) & (cornered < HATCH_CORNERS) & (width > 0.6 * page.reach))[
        row
    ] & ~corners.all(1)
    stroke = np.array([piece.sources[0] for piece in page.pieces])
    return hatching | (np.bincount(stroke, lengths * (hatching - 0.75)) > 0)[stroke]


def _scribbles(page: _Page) -> Bools:
    """Small strokes that curl again and again, as joined-up writing does."""
    stroke = np.array([piece.sources[0] for piece in page.pieces])
    lengths = page.tips.lengths[::2]
    curly = (np.bincount(stroke, ~page.straight) >= LEAST_CURLS) & (
        np.bincount(stroke, lengths * (0.4 - page.straight)) > 0
    )
    return (curly & (norm(np.subtract(*_boxes(page.even, stroke))) < LARGEST_SCRIBBLE * page.hand.span))[stroke]


def _boxes(ink: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """The low and the high corner of the box around the polylines with each label."""
    low, high = np.full((labels.max() + 1, 2), ink.max()), np.full((labels.max() + 1, 2), ink.min())
    np.minimum.at(low, labels, ink.min(1))
    np.maximum.at(high, labels, ink.max(1))
    return low, high


def _writing(page: _Page) -> Bools:
    """Small figures, apart from any large one, that have loose ends and no corner of a box or rim of a round."""
    ink = page.even[:, ::8]
    cells = np.floor((ink - ink.min((0, 1))) / (WORD_GAP * page.hand.span)).astype(np.int64)
    keys = cells[..., None, 0] * 2**24 + cells[..., None, 1] + np.array([0, 1, 2**24, 2**24 + 1])
    cell = np.unique(keys, return_inverse=True)[1].ravel()
    figure = components(len(ink) + cell.max() + 1, np.c_[np.arange(len(ink)).repeat(keys[0].size), len(ink) + cell])[
        : len(ink)
    ]
    writing = np.zeros(len(ink), bool)
    if not figure.any():
        return writing
    low, high = _boxes(ink, figure)
    sizes = norm(high - low)
    a, b = page.meetings
    box = np.bincount(a, page.straight[a // 2] & page.straight[b // 2] & page.corners[a], 2 * len(ink)) > 1
    rim = ~page.straight & (norm(ink[:, 0] - ink[:, -1]) == 0) & (norm(np.ptp(ink, axis=1)) > 0.6 * sizes[figure])
    solid = np.bincount(figure, box.reshape(-1, 2).sum(1) / 6 + rim) >= 1
    small = sizes < LARGEST_WORD * min(page.hand.span, sizes.max())
    words = np.flatnonzero(small & ~solid & (np.bincount(figure.repeat(2), page.open) > 0))
    for large in np.flatnonzero(~small):
        words = words[~_inside((low[words] + high[words]) / 2, ink[figure == large].reshape(-1, 2))]
    return np.isin(figure, words)


def _inside(points: Floats, ink: Floats, margin: float = 0.0) -> Bools:
    """Which points are within the ink's convex outline."""
    return (points @ WAYS.T <= (ink @ WAYS.T).max(0) + margin).all(1)


def _guides(page: _Page) -> Bools:
    """Straight lines that run on past both ends of an edge that was drawn along them and ends more surely."""
    ends, lengths = page.tips.points.reshape(-1, 2, 2), page.tips.lengths[::2]
    sure = (2 * page.corners + (~page.corners & ~page.open)).reshape(-1, 2).sum(1)
    edge, line = near_lines(ends.mean(1), np.arange(len(ends)), page.even, 16)
    offsets, way = ends[edge] - ends[line, :1], page.tips.outward[2 * line + 1, None]
    along = dot(offsets, way)
    over = (np.abs(cross2(offsets, way)).mean(1) < page.reach) & (np.ptp(along, axis=1) > 0.3 * lengths[line])
    over &= (along.min(1) > 1.5 * page.reach) & (along.max(1) < lengths[line] - 1.5 * page.reach)
    over &= page.straight[edge] & page.straight[line] & (sure[line] <= 2) & (sure[edge] > sure[line])
    return np.isin(np.arange(len(ends)), line[over])


def _trimmed(page: _Page) -> _Page:
    """A straight line that ends at no corner is cut back to a corner that it has run past."""
    tips = page.tips
    loose = ~page.corners & page.straight.repeat(2) & (tips.lengths > 4 * page.reach)
    # Either end may stop on a line by chance, but a line that stops on others at both is an edge that they hide.
    loose &= page.open | (page.open & loose)[np.arange(len(loose)) ^ 1]
    if not loose.any():
        return page
    corners = np.concatenate([tips.points[page.corners], _crossings(page, np.flatnonzero(loose))])
    if not len(corners):
        return page
    numbers = np.flatnonzero(loose)
    tip, corner = neighbours((tips.points - 0.2 * tips.lengths[:, None] * tips.outward)[numbers], corners, 32)
    tip = numbers[tip]
    offset = tips.points[tip] - corners[corner]
    back = dot(offset, tips.outward[tip])
    passed = (
        (np.abs(cross2(offset, tips.outward[tip])) < page.reach)
        & (back > 0)
        & (back < LONGEST_OVERRUN * tips.lengths[tip])
    )
    cuts = np.full(len(loose), np.inf)
    np.minimum.at(cuts, tip[passed], back[passed])
    ends = (tips.points - np.nan_to_num(cuts, posinf=0)[:, None] * tips.outward).reshape(-1, 2, 2)
    cut = np.isfinite(cuts).reshape(-1, 2).any(1)
    return replace(page, pieces=[replace(p, points=ends[i]) if cut[i] else p for i, p in enumerate(page.pieces)])


def _crossings(page: _Page, loose: Ints) -> Floats:
    """Where two lines cross shortly before both end: a corner that both ran past."""
    tips = page.tips
    a, b = (loose[numbers] for numbers in neighbours(tips.points[loose], tips.points[loose], 6))
    sine = cross2(tips.outward[a], tips.outward[b])
    a, b, sine = a[sine > 0.3], b[sine > 0.3], sine[sine > 0.3]
    backs = cross2(tips.points[a] - tips.points[b], tips.outward[[b, a]]) / sine
    short = ((backs > 0) & (backs < 0.3 * tips.lengths[[a, b]])).all(0)
    return (tips.points[a] - backs[0][:, None] * tips.outward[a])[short]


def _stray(page: _Page) -> Bools:
    """Straight lines that meet nothing and stick out of the rest at both ends, as centre lines and horizons do."""
    stray = page.open.reshape(-1, 2).all(1) & page.straight
    if stray.any() and not stray.all():
        inside = _inside(page.tips.points, page.even[~stray, ::4].reshape(-1, 2), page.reach)
        a, b = neighbours(page.tips.points, page.tips.points, 3)
        gaps = (a // 2 != b // 2) & (norm(page.tips.points[a] - page.tips.points[b]) < OPEN_CORNER * page.hand.span)
        stray &= ~inside.reshape(-1, 2).any(1) & ~(np.bincount(a, gaps) > 0).reshape(-1, 2).all(1)
    return stray
