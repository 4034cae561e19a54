"""Cut paths into straight and curved pieces.

Sharp corners are cut first. Each run between them is then given its cheapest description as lines and elliptic
arcs, which finds rounded corners and tangent joins.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints, cross2, dot, norm
from ..errors import E3DError
from .paths import Paths, weighted_median
from .pieces import Piece, pieces_of
from .primitives import Hand, ellipse_errors, fit_lines

LINE, ARC = range(2)
LINE_PRICE, ARC_PRICE = 1.0, 2.1
MISFIT_PRICE = 0.12  # for a piece that strays as far as the hand usually does; it grows with the square
ARC_MISFIT_PRICE = 0.5  # an ellipse can bend to follow the hand, so it ought to fit better
FLATTEST = 4.2  # the largest radius of curvature on an ellipse, in its sizes: a flatter stretch is a straight side
FLAT_PRICE = 1.0  # for each size beyond that
SMOOTH_CUT_PRICE = 0.4  # for a cut where the path hardly turns
CORNER = np.radians(28)  # the least turn of a sharp corner
SHARP = 22  # and the least turn times the shorter arm, in tolerances; a smooth curve reaches about 8
REVERSAL = np.radians(138)  # a turn that is a corner however short its arms
WELL_FITTED = 0.3  # a run that one piece fits for less than this is not cut
MOST_CUTS = 14  # places tried in one run, which bounds the time
SAMPLES = 20  # points that stand for a stretch
RULED = 0.0003  # lines that wobble less than this were not drawn freehand
WOBBLE_SEEN = 2.8  # a whole line wobbles this many times as much as its middle does about its own best fit
STEADIEST, ROUGHEST = 0.0025, 0.02  # the range of freehand wobble
USUAL_ENOUGH = 0.6, 1.3  # a hand within these times the assumed one would be cut no differently
NEAR_CORNER = 0.12  # the share of a piece at each end that is left out when wobble is measured
MOST_KNOTS = 200_000  # a page of a hundred objects has about 10,000
MOST_CORNERS = 30_000  # inside strokes. Each makes a piece, and this many take seconds to join.
CHUNK = 20_000  # stretches fitted at once, which bounds the memory
JITTER = 4  # in tremors: what the pen's jitter can add to a stray, or to a length
KNOT_WOBBLE = 0.35  # knots follow a path to this share of the wobble...
FINEST_KNOTS = 0.001  # ...but no closer than this share of its reach
FREE_DETOUR = 0.02  # a straight line may be this share longer than its chord
ARC_HIDES, ARC_SAY = 1.5, 0.1  # an ellipse bends to the wobble, so it shows less of it, and counts for less
MISS_IN_WOBBLES = 1.5  # how far a hand's ends miss
OUTLIER = 3  # times the typical wobble: a piece that wobbles more counts as this


def split(paths: Paths) -> tuple[list[Piece], Hand]:
    """The pieces, and the hand that drew them: they are found again if it is far from the usual one."""
    hand = Hand(paths.span, paths.tremor)
    stretches = _describe(paths, hand)
    assumed, hand = hand, replace(hand, wobble=_wobble(paths, stretches, hand))
    if not USUAL_ENOUGH[0] < hand.allowance / assumed.allowance < USUAL_ENOUGH[1]:
        stretches = _describe(paths, hand)
    return pieces_of(paths, stretches[:, :2], stretches[:, 2] == ARC), hand


def _tolerance(paths: Paths, hand: Hand) -> Floats:
    """How closely the knots follow each path."""
    return np.maximum(JITTER * hand.tremor, max(KNOT_WOBBLE * hand.allowance, FINEST_KNOTS) * hand.reach(paths.sizes))


def _describe(paths: Paths, hand: Hand) -> Ints:
    """(n, 3): the first point, last point and kind of each stretch, in order."""
    tolerances = _tolerance(paths, hand)
    knots = paths.skeleton(tolerances)
    if len(knots) > MOST_KNOTS:
        raise E3DError(f"the sketch's lines bend more than {MOST_KNOTS:,} times: remove its scribbles, or split it up")
    owner = paths.owner[knots]
    steps = np.diff(paths.points[knots], axis=0)
    turns = np.pad(np.abs(np.arctan2(cross2(steps[:-1], steps[1:]), dot(steps[:-1], steps[1:]))), 1)
    arms = np.pad(np.minimum(norm(steps[:-1]), norm(steps[1:])), 1)
    # On a smooth curve, a chord sags by an eighth of its length times the turn, and no more than the tolerance.
    sharp = (turns > CORNER) & (turns * arms > SHARP * tolerances[owner]) | (turns > REVERSAL)
    stops = np.flatnonzero(sharp | (knots == paths.first[owner]) | (knots == paths.last[owner]))
    if len(stops) - 2 * len(paths.lines) > MOST_CORNERS:
        raise E3DError(f"the sketch's strokes have over {MOST_CORNERS:,} corners: remove its scribbles, or split it up")
    runs = np.stack([stops[:-1], stops[1:]], axis=1)[owner[stops[:-1]] == owner[stops[1:]]]
    prices, kinds = _prices(paths, knots, runs, hand)
    plain = (runs[:, 1] - runs[:, 0] == 1) | (prices < np.where(kinds == ARC, ARC_PRICE, LINE_PRICE) + WELL_FITTED)
    cut_prices = SMOOTH_CUT_PRICE * np.clip(1.5 - turns / CORNER, 0, 1)
    found = [np.c_[runs[plain], kinds[plain]], _cheapest(paths, knots, runs[~plain], turns, cut_prices, hand)]
    stretches = np.concatenate(found)
    stretches[:, :2] = knots[stretches[:, :2]]
    return stretches[np.argsort(stretches[:, 0])]


def _prices(paths: Paths, knots: Ints, pairs: Ints, hand: Hand) -> tuple[Floats, Ints]:
    """The price and kind of the best single piece between each pair of knots."""
    if len(pairs) > CHUNK:
        prices, kinds = zip(*(_prices(paths, knots, part, hand) for part in np.array_split(pairs, 8)), strict=True)
        return np.concatenate(prices), np.concatenate(kinds)
    points = paths.sample(paths.along[knots[pairs[:, 0]]], paths.along[knots[pairs[:, 1]]], SAMPLES)
    steps = np.diff(points, axis=1)
    lengths = norm(steps).sum(1) + 1e-300
    stray = hand.stray(lengths)
    # A short side at the end of a long line hardly moves the best fit, but the path is longer than its chord.
    detour = np.maximum(lengths - norm(points[:, -1] - points[:, 0]) - FREE_DETOUR * lengths - JITTER * hand.tremor, 0)
    line = LINE_PRICE + MISFIT_PRICE * ((fit_lines(points)[1] / stray) ** 2 + (detour / stray) ** 2 / 4)
    arc = np.full(len(pairs), np.inf)
    bent = (line > ARC_PRICE) & (pairs[:, 1] - pairs[:, 0] > 1)
    size = norm(np.ptp(points[bent], axis=1))
    chords = norm(np.diff(paths.points[knots], axis=0, append=0))
    longest = np.maximum.reduceat(chords, pairs[bent].ravel())[::2]
    radius = longest**2 / (8 * _tolerance(paths, hand)[paths.owner[knots[pairs[bent, 0]]]])
    arc[bent] = ARC_PRICE + FLAT_PRICE * np.maximum(radius / size - FLATTEST, 0)
    arc[bent] += ARC_MISFIT_PRICE * (ellipse_errors(points[bent]) / hand.stray(size)) ** 2
    return np.minimum(line, arc), np.where(arc < line, ARC, LINE)


def _cheapest(paths: Paths, knots: Ints, runs: Ints, turns: Floats, cut_prices: Floats, hand: Hand) -> Ints:
    """(n, 3): the first knot, last knot and kind of the stretches on the cheapest way along each run."""
    places = [_places(turns, start, end) for start, end in runs.tolist()]
    pairs = np.array([(a, b) for run in places for i, b in enumerate(run) for a in run[:i]], int).reshape(-1, 2)
    prices, kinds = _prices(paths, knots, pairs, hand)
    offers = zip((prices + cut_prices[pairs[:, 1]]).tolist(), kinds.tolist(), strict=True)
    stretches = []
    for run in places:
        best = {run[0]: (0.0, 0, 0)}
        for i, b in enumerate(run[1:], 1):
            best[b] = min((best[a][0] + price, a, kind) for a, (price, kind) in zip(run[:i], offers, strict=False))
        end = run[-1]
        while end != run[0]:
            _, start, kind = best[end]
            stretches.append((start, end, kind))
            end = start
    return np.array(stretches, int).reshape(-1, 3)


def _places(turns: Floats, start: int, end: int) -> list[int]:
    """The knots of a run at which to try a cut: the sharpest of each few, if there are many."""
    if end - start <= 2 * MOST_CUTS:
        return list(range(start, end + 1))
    groups = np.array_split(np.arange(start + 1, end), MOST_CUTS)
    return [start, *(int(group[turns[group].argmax()]) for group in groups), end]


def _wobble(paths: Paths, stretches: Ints, hand: Hand) -> float:
    """Measured on the middles of the pieces, clear of their corners."""
    start, end = paths.along[stretches[:, :2].T]
    lengths, kinds = end - start, stretches[:, 2]
    points = paths.sample(start + NEAR_CORNER * lengths, end - NEAR_CORNER * lengths, SAMPLES)
    errors = fit_lines(points)[1]
    errors[kinds == ARC] = ARC_HIDES * ellipse_errors(points[kinds == ARC])
    errors = np.sqrt(np.maximum(errors**2 - hand.tremor**2 / 2, 0))
    wobbles, weights = errors / hand.reach(lengths), np.where(kinds == ARC, ARC_SAY, 1) * lengths**2
    typical = weighted_median(wobbles, weights)
    if typical < RULED and hand.tremor < RULED / 2 * hand.span:
        # Straightened or stabilised strokes do not wobble, but their ends miss as a hand's do.
        return max(STEADIEST, paths.miss / hand.span / MISS_IN_WOBBLES) if paths.miss else 0.0
    mean = np.average(np.minimum(wobbles, OUTLIER * typical), weights=weights)
    return float(min(np.hypot(WOBBLE_SEEN * mean, STEADIEST), ROUGHEST))
