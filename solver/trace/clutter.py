"""Ink that is no edge of a solid: faint construction, hatching, writing, guides and strays."""

from __future__ import annotations

import numpy as np

from ..core.arrays import WAYS, Bools, Floats, Ints, boxes_by_label, components, cross2, dot, norm, unit
from .near import near_lines, neighbours
from .overruns import trimmed
from .pieces import Piece
from .primitives import Hand
from .sheet import PARALLEL, Sheet

FAINT = 0.5  # a line with less than this share of the strength of the firm lines is construction
FIRM = 0.3  # the share of the ink that is taken to be firm
LEAST_HATCHES = 5
HATCH_SPACING, WIDEST_HATCHING = 0.45, 0.045  # in the lengths of its lines, and in spans
HATCH_CORNERS = 0.3  # hatching has corners at less than this share of its ends; steps, slats and legs have more
WORD_GAP, LARGEST_WORD, LARGEST_SCRIBBLE = 0.035, 0.4, 0.3  # in spans
OPEN_CORNER = 0.08  # two ends that are nearer than this many spans may be a corner that was left open
LEAST_CURLS, CURLY = 4, 0.6  # joined-up writing has so many curved pieces, which hold this share of its ink
FLAT_HATCH = 0.95  # a hatch's ends are at least this share of its length apart
MOSTLY_HATCHES = 0.75  # with this share of a stroke in a row of hatches, the rest is the pen's way back
BOX_CORNERS = 6  # ends at which three straight lines meet: two such corners make a figure a solid
RIM = 0.6  # and so does a closed curve that spans this share of it
GUIDE_COVERED, GUIDE_OVERRUN = 0.3, 1.5  # an edge covers this share of its guide, which runs on by so many reaches
LEAST_ROW_WIDTH = 0.6  # in reaches
LIKE_LENGTH, ABREAST = 2, 0.6  # the next hatch is at most so many times as long, and within this share of its length


def without_clutter(pieces: list[Piece], hand: Hand) -> list[Piece]:
    sheet = Sheet(pieces, hand)
    for find in (_faint, _hatching, _scribbles, _writing, _guides):
        sheet = sheet.without(find(sheet))
    sheet = trimmed(sheet)
    return sheet.without(_stray(sheet)).pieces


def _faint(sheet: Sheet) -> Bools:
    """Faint lines, but for those that run from one firm line's end to another's: a light hand drew those edges."""
    strengths, lengths = np.array([piece.strength for piece in sheet.pieces]), sheet.tips.lengths[::2]
    order = np.argsort(-strengths)
    faint = strengths < FAINT * strengths[order[np.searchsorted(lengths[order].cumsum(), FIRM * lengths.sum())]]
    if not faint.any():
        return faint
    a, b = sheet.meetings
    held = np.bincount(a, ~faint[b // 2], 2 * len(faint)).reshape(-1, 2) > 0
    return faint & ~held.all(1)


def _hatching(sheet: Sheet) -> Bools:
    """Rows of lines whose ends make few corners, with the rest of the strokes that drew them."""
    ends = sheet.tips.points.reshape(-1, 2, 2)
    middles, ways = ends.mean(1), unit(ends[:, 1] - ends[:, 0])
    row = _rows(sheet, middles, ways)
    counts = np.bincount(row)
    if counts.max() < LEAST_HATCHES:
        return np.zeros(len(ends), bool)

    def row_mean(values: Floats) -> Floats:
        return (np.bincount(row, values) / counts)[row]

    # A line that was drawn over and over is a row too, but no wider than the hand's stray.
    aside = cross2(ways[np.unique(row, return_index=True)[1]][row], middles)
    wide = np.sqrt(row_mean((aside - row_mean(aside)) ** 2)) > LEAST_ROW_WIDTH * sheet.reach
    a, b = sheet.meetings
    turns = (row[a // 2] != row[b // 2]) & (np.abs(dot(sheet.tips.outward[a], sheet.tips.outward[b])) < PARALLEL)
    corners = (np.bincount(a, turns, 2 * len(ends)) > 0).reshape(-1, 2)
    hatches = (counts[row] >= LEAST_HATCHES) & wide & (row_mean(corners.mean(1)) < HATCH_CORNERS) & ~corners.all(1)
    return hatches | sheet.in_strokes_with(hatches, MOSTLY_HATCHES)


def _rows(sheet: Sheet, middles: Floats, ways: Floats) -> Ints:
    """The row of each piece: close, parallel lines of like length that lie side by side share one."""
    lengths = sheet.tips.lengths[::2]
    flat = norm(sheet.tips.points[1::2] - sheet.tips.points[::2]) > FLAT_HATCH * lengths
    a, b = neighbours(middles, middles, 6)
    shorter, step = np.minimum(lengths[a], lengths[b]), middles[b] - middles[a]
    parallel = flat[a] & flat[b] & (np.abs(dot(ways[a], ways[b])) > PARALLEL)
    abreast = (lengths[a] + lengths[b] < (1 + LIKE_LENGTH) * shorter) & (norm(step) < ABREAST * shorter)
    close = np.abs(cross2(ways[a], step)) < np.minimum(HATCH_SPACING * shorter, WIDEST_HATCHING * sheet.hand.span)
    return components(len(middles), np.c_[a, b][parallel & abreast & close])


def _scribbles(sheet: Sheet) -> Bools:
    """Small strokes that curl again and again, as joined-up writing does."""
    many_curls = np.bincount(sheet.strokes, ~sheet.straight) >= LEAST_CURLS
    small = norm(np.ptp(boxes_by_label(sheet.even, sheet.strokes), axis=1)) < LARGEST_SCRIBBLE * sheet.hand.span
    return (many_curls & small)[sheet.strokes] & sheet.in_strokes_with(~sheet.straight, CURLY)


def _writing(sheet: Sheet) -> Bools:
    """Small figures, apart from any large one, that have loose ends and no corner of a box or rim of a round."""
    ink = sheet.even[:, ::8]
    figure = _figures(ink, WORD_GAP * sheet.hand.span)
    if not figure.any():
        return np.zeros(len(ink), bool)
    boxes = boxes_by_label(ink, figure)
    sizes = norm(np.ptp(boxes, axis=1))
    a, b = sheet.meetings
    box = np.bincount(a, sheet.straight[a // 2] & sheet.straight[b // 2] & sheet.corners[a], 2 * len(ink)) > 1
    rim = ~sheet.straight & (norm(ink[:, 0] - ink[:, -1]) == 0) & (norm(np.ptp(ink, axis=1)) > RIM * sizes[figure])
    solid = np.bincount(figure, box.reshape(-1, 2).sum(1) / BOX_CORNERS + rim) >= 1
    small = sizes < LARGEST_WORD * min(sheet.hand.span, sizes.max())
    words = np.flatnonzero(small & ~solid & (np.bincount(figure.repeat(2), sheet.open) > 0))
    for large in np.flatnonzero(~small):
        words = words[~_inside(boxes[words].mean(1), ink[figure == large].reshape(-1, 2))]
    return np.isin(figure, words)


def _figures(ink: Floats, gap: float) -> Ints:
    """The figure of each polyline: those with points in neighbouring cells of a grid share one."""
    cells, column = np.floor((ink - ink.min((0, 1))) / gap).astype(np.int64), 2**24
    keys = cells[..., None, 0] * column + cells[..., None, 1] + np.array([0, 1, column, column + 1])
    lines, cell = np.arange(len(ink)).repeat(keys[0].size), np.unique(keys, return_inverse=True)[1].ravel()
    return components(len(ink) + cell.max() + 1, np.c_[lines, len(ink) + cell])[: len(ink)]


def _inside(points: Floats, ink: Floats, margin: float = 0.0) -> Bools:
    """Which points are within the ink's convex outline."""
    return (points @ WAYS.T <= (ink @ WAYS.T).max(0) + margin).all(1)


def _guides(sheet: Sheet) -> Bools:
    """Straight lines that run on past both ends of an edge that was drawn along them and ends more surely."""
    ends, lengths = sheet.tips.points.reshape(-1, 2, 2), sheet.tips.lengths[::2]
    sure = (2 * sheet.corners + (~sheet.corners & ~sheet.open)).reshape(-1, 2).sum(1)
    edge, line = near_lines(ends.mean(1), np.arange(len(ends)), sheet.even, 16)
    offsets, way = ends[edge] - ends[line, :1], sheet.tips.outward[2 * line + 1, None]
    along = dot(offsets, way)
    over = (np.abs(cross2(offsets, way)).mean(1) < sheet.reach) & (
        np.ptp(along, axis=1) > GUIDE_COVERED * lengths[line]
    )
    over &= np.minimum(along.min(1), lengths[line] - along.max(1)) > GUIDE_OVERRUN * sheet.reach
    over &= sheet.straight[edge] & sheet.straight[line] & (sure[line] <= 2) & (sure[edge] > sure[line])
    return np.isin(np.arange(len(ends)), line[over])


def _stray(sheet: Sheet) -> Bools:
    """Straight lines that meet nothing and stick out of the rest at both ends, as centre lines and horizons do."""
    stray = sheet.open.reshape(-1, 2).all(1) & sheet.straight
    if stray.any() and not stray.all():
        inside = _inside(sheet.tips.points, sheet.even[~stray, ::4].reshape(-1, 2), sheet.reach)
        a, b = neighbours(sheet.tips.points, sheet.tips.points, 3)
        gaps = (a // 2 != b // 2) & (norm(sheet.tips.points[a] - sheet.tips.points[b]) < OPEN_CORNER * sheet.hand.span)
        stray &= ~inside.reshape(-1, 2).any(1) & ~(np.bincount(a, gaps) > 0).reshape(-1, 2).all(1)
    return stray
