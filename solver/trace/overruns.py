"""Lines that run past their corners."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints, cross2, dot
from .near import neighbours
from .sheet import Sheet

LONGEST_OVERRUN = 0.45  # as a share of the line
LEAST_CROSSING = 0.3  # the sine of the least angle at which two lines cross at a corner
CROSSED_OVERRUN = 0.3  # the most that each runs past that corner, as a share of its length


def trimmed(sheet: Sheet) -> Sheet:
    """A straight line that ends at no corner is cut back to a corner that it has run past."""
    tips = sheet.tips
    loose = ~sheet.corners & sheet.straight.repeat(2) & (tips.lengths > 4 * sheet.reach)
    # Either end may stop on a line by chance, but a line that stops on others at both is an edge that they hide.
    loose &= sheet.open | (sheet.open & loose)[np.arange(len(loose)) ^ 1]
    if not loose.any():
        return sheet
    corners = np.concatenate([tips.points[sheet.corners], _crossings(sheet, np.flatnonzero(loose))])
    if not len(corners):
        return sheet
    numbers = np.flatnonzero(loose)
    tip, corner = neighbours((tips.points - 0.2 * tips.lengths[:, None] * tips.outward)[numbers], corners, 32)
    tip = numbers[tip]
    offset = tips.points[tip] - corners[corner]
    back = dot(offset, tips.outward[tip])
    on_the_line = np.abs(cross2(offset, tips.outward[tip])) < sheet.reach
    passed = on_the_line & (back > 0) & (back < LONGEST_OVERRUN * tips.lengths[tip])
    cuts = np.full(len(loose), np.inf)
    np.minimum.at(cuts, tip[passed], back[passed])
    ends = (tips.points - np.nan_to_num(cuts, posinf=0)[:, None] * tips.outward).reshape(-1, 2, 2)
    cut = np.isfinite(cuts).reshape(-1, 2).any(1)
    return replace(sheet, pieces=[replace(p, points=ends[i]) if cut[i] else p for i, p in enumerate(sheet.pieces)])


def _crossings(sheet: Sheet, loose: Ints) -> Floats:
    """Where two lines cross shortly before both end: a corner that both ran past."""
    tips = sheet.tips
    a, b = (loose[numbers] for numbers in neighbours(tips.points[loose], tips.points[loose], 6))
    sine = cross2(tips.outward[a], tips.outward[b])
    a, b, sine = (values[sine > LEAST_CROSSING] for values in (a, b, sine))
    backs = cross2(tips.points[a] - tips.points[b], tips.outward[[b, a]]) / sine
    short = ((backs > 0) & (backs < CROSSED_OVERRUN * tips.lengths[[a, b]])).all(0)
    return (tips.points[a] - backs[0][:, None] * tips.outward[a])[short]
