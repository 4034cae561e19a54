"""Join branches into strokes: straight on through junctions, round lone corners, and across gaps and dashes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from ...solver.core.arrays import Bools, Floats, Ints, across, arc_length, cross2, dot, norm, ranges, unit
from ...solver.sketch import Stroke
from ...solver.trace.paths import Line, Paths
from .ink import Ink
from .skeleton import Branches, branches_of

# Lengths are in widths of the line, unless they say otherwise.
BLOT = 1.2  # so near to a junction, the skeleton is bent by the other lines
AIM = 5.0  # the stretch that tells where an end is heading
GAP = 4.0  # the longest gap in a faint line
DASH = 16.0  # the longest dash, and the longest gap between two: a dash that crosses a line may be lost
SPECK = 3.0  # a shorter stroke is dust
STRAIGHT_ON = np.radians(32)  # the most that a stroke turns in a junction
ACROSS_GAP = np.radians(24)
STUB = 0.02  # a stroke that sticks out of a junction by less than this share of the drawing is an overshoot
LONGEST = 0.06  # no aim or gap is more than this share of the drawing, however broad the pen
TRUST = 0.03  # the weight of the skeleton's own junction against that of a line: it settles near-parallel lines
ON_INK = 0.7  # a place with this share of a line's darkness is on it
DASHED = 0.2  # a stroke of three dashes or more is a hidden line if this share of it is gaps
DARK_SHARE = 0.7  # a stroke counts as dark as the point that is darker than this share of it
FIRM = 0.75  # a line with this share of the usual darkness has full strength: a fine line only looks paler
SMOOTHING = np.array([1, 4, 6, 4, 1]) / 16
FAITHFUL = 0.35  # pixels by which a stroke may stray from the middle of the ink


@dataclass(frozen=True, eq=False)
class Ends:
    """Branch i has the ends 2 i and 2 i + 1."""

    tips: Floats  # (n, 2): the last point clear of the junction
    headings: Floats  # (n, 2): outwards
    hubs: Floats  # (n, 2): the middle of the junction
    free: Bools  # no other branch meets it
    on_dash: Bools  # its branch is short, and has a free end
    junctions: list[list[int]]


def strokes_of(ink: Ink) -> list[Stroke]:
    """In the picture's pixels, from its top left."""
    branches = branches_of(ink.mask, ink.width)
    if not branches.counts.size:
        return []
    lines, ends = _trimmed(branches, ink)
    partner = _partners(ends, ink.width)
    found = []
    for run in _runs(partner):
        points, dashed = _drawn(run, lines, ends, partner, ink.width)
        is_stub = ends.free[run[0]] != ends.free[run[-1] ^ 1]
        if arc_length(points)[-1] > max(SPECK * ink.width, is_stub * STUB * max(ink.mask.shape)):
            darkness = np.sort(ink.darkness_at(points))
            found.append(Line(points, (), dashed, float(darkness[int(DARK_SHARE * len(darkness))])))
    return _simplified(Paths(found)) if found else []


def _simplified(paths: Paths) -> list[Stroke]:
    """With only the points that are needed, and each darkness made a share of that of a firm line."""
    firm = FIRM * np.median(np.array([line.strength for line in paths.lines])[paths.owner])
    kept = paths.skeleton(np.full(len(paths.lines), FAITHFUL))
    simple = np.split(paths.points[kept], np.searchsorted(kept, paths.first[1:]))
    return [
        Stroke(points, "hidden" if line.hidden else "line", float(np.clip(line.strength / max(firm, 1e-6), 0, 1)))
        for points, line in zip(simple, paths.lines, strict=True)
    ]


def _trimmed(branches: Branches, ink: Ink) -> tuple[list[Floats], Ends]:
    """Each branch's points, centred on the ink and cut back from its junctions."""
    _, junctions, sizes = np.unique(branches.junctions.ravel(), return_inverse=True, return_counts=True)
    free = sizes[junctions] == 1
    firsts = branches.counts.cumsum() - branches.counts
    guesses = branches.points[np.c_[firsts, firsts + branches.counts - 1].ravel()]
    cuts = np.minimum(round(BLOT * ink.width), (branches.counts - 2) // 3)[:, None] * ~free.reshape(-1, 2)
    counts = branches.counts - cuts.sum(axis=1)
    points = _centred(branches.points[ranges(firsts + cuts[:, 0], counts)[0]], counts, ink)
    aim = round(min(AIM * ink.width, max(ink.width, LONGEST * max(ink.mask.shape))))
    tips = points[np.c_[counts.cumsum() - counts, counts.cumsum() - 1].ravel()]
    headings = _headings(points, counts, aim)
    hubs = np.where(free[:, None], guesses, _hubs(junctions, tips, headings, guesses, ink)[junctions])
    dashes = (counts < DASH * ink.width) & free.reshape(-1, 2).any(axis=1)
    members = [ends.tolist() for ends in np.split(np.argsort(junctions, kind="stable"), sizes.cumsum()[:-1])]
    return np.split(points, counts.cumsum()[:-1]), Ends(tips, headings, hubs, free, dashes.repeat(2), members)


def _hubs(junctions: Ints, tips: Floats, headings: Floats, guesses: Floats, ink: Ink) -> Floats:
    """Where each junction's ends would meet if carried straight on, if that is on the ink. Thinning cuts corners."""

    def summed(values: Floats) -> Floats:
        sums = np.zeros((junctions.max() + 1, *values.shape[1:]))
        np.add.at(sums, junctions, values)
        return sums

    sizes, normals = np.bincount(junctions), across(headings)
    guess = summed(guesses) / sizes[:, None]
    pulls = summed(normals[:, :, None] * normals[:, None]) + TRUST * np.eye(2)
    misses = summed(normals * dot(normals, tips - guess[junctions])[:, None])
    hubs = guess + np.linalg.solve(pulls, misses[..., None])[..., 0]
    is_on_ink = ink.darkness_at(hubs) > ON_INK * summed(ink.darkness_at(tips)) / sizes
    return np.where(is_on_ink[:, None], hubs, guess)


def _centred(points: Floats, counts: Ints, ink: Ink) -> Floats:
    """Smooth away the steps of the pixels, and move each point sideways to the middle of the ink."""
    after = counts.cumsum().repeat(counts)
    near = np.clip(np.arange(len(points)) + np.arange(-2, 3)[:, None], after - counts.repeat(counts), after - 1)
    points = np.tensordot(SMOOTHING, points[near], 1)
    sideways = across(unit(points[near[3]] - points[near[1]]))
    offsets = np.linspace(-0.7, 0.7, 7) * ink.width
    weights = np.maximum(ink.darkness_at(points[:, None] + offsets[:, None] * sideways[:, None]), 1e-3) ** 2
    points = points + sideways * (weights @ offsets / weights.sum(axis=1))[:, None]
    return np.tensordot(SMOOTHING, points[near], 1)


def _headings(points: Floats, counts: Ints, aim: int) -> Floats:
    """The direction in which each end leaves its branch: from the inner half of a stretch to the outer."""
    sums = np.concatenate([np.zeros((1, 2)), points.cumsum(axis=0)])
    outer, inwards = np.c_[counts.cumsum() - counts, counts.cumsum()].ravel(), np.tile([1, -1], len(counts))
    stretch = np.minimum(counts, aim).repeat(2)
    inner, half = outer + inwards * stretch, inwards * (stretch // 2)
    return unit(inwards[:, None] * (sums[outer + half] - sums[outer] - sums[inner] + sums[inner - half]))


def _partners(ends: Ends, width: float) -> Ints:
    """The end that each end runs on into, or -1. The straightest joins are made first."""
    partner = np.full(len(ends.tips), -1)

    def join(pairs: Ints, most: float) -> None:
        turns = _turns(ends, pairs, width)
        lengths = norm(ends.tips[pairs[:, 0]] - ends.tips[pairs[:, 1]])
        order = np.argsort(turns + lengths / (DASH * width), kind="stable")
        for a, b in pairs[order][turns[order] < most].tolist():
            if partner[a] < 0 and partner[b] < 0:
                partner[a], partner[b] = b, a

    for a, b in (members for members in ends.junctions if len(members) == 2):
        partner[a], partner[b] = b, a
    join(np.array([pair for ids in ends.junctions for pair in combinations(ids, 2)], int).reshape(-1, 2), STRAIGHT_ON)
    loose = np.flatnonzero(partner < 0)
    reach = min(DASH * width, LONGEST * norm(np.ptp(ends.tips, axis=0)))
    pairs = loose[KDTree(ends.tips[loose]).query_pairs(reach, output_type="ndarray")]
    pairs = pairs[np.lexsort(pairs.T)]
    near = norm(ends.tips[pairs[:, 0]] - ends.tips[pairs[:, 1]]) < GAP * width
    afloat = ends.free[pairs] & ends.free[pairs ^ 1]  # two overshoots that face each other are no dashes
    dashed = ends.on_dash[pairs].all(axis=1) & afloat.any(axis=1)
    join(pairs[(near | dashed) & ends.free[pairs].any(axis=1)], ACROSS_GAP)
    return partner


def _turns(ends: Ends, pairs: Ints, width: float) -> Floats:
    """The angle through which a stroke would turn to go from one end into the other, sidestep included."""
    out, back = ends.headings[pairs.T]
    step = ends.tips[pairs[:, 1]] - ends.tips[pairs[:, 0]]
    way = unit(out - back)
    sidestep = np.arctan2(np.abs(cross2(way, step)), dot(way, step) + 2 * width)
    return np.hypot(np.arccos(np.clip(-dot(out, back), -1, 1)), sidestep)


def _runs(partner: Ints) -> Iterator[list[int]]:
    """For each stroke, the ends by which it enters its branches. Open strokes come first, then rings."""
    seen = set()
    for end in np.argsort(partner >= 0, kind="stable").tolist():
        run = []
        while end >= 0 and end // 2 not in seen:
            seen.add(end // 2)
            run.append(end)
            end = int(partner[end ^ 1])
        if run:
            yield run


def _drawn(run: list[int], lines: list[Floats], ends: Ends, partner: Ints, width: float) -> tuple[Floats, bool]:
    """A stroke's points, and whether it is dashed."""
    is_ring = partner[run[0]] >= 0
    pieces = [] if is_ring else [_last_point(ends, run[0], width)]
    gaps = []
    for entry in run:
        leaving, onward = entry ^ 1, partner[entry ^ 1]
        pieces.append(lines[entry // 2][:: -1 if entry % 2 else 1])
        if onward < 0:
            pieces.append(_last_point(ends, leaving, width))
        elif -dot(ends.headings[leaving], ends.headings[onward]) < np.cos(STRAIGHT_ON):
            pieces.append(ends.hubs[[leaving]])
        if onward >= 0 and (ends.free[leaving] or ends.free[onward]):
            gaps.append(norm(ends.tips[leaving] - ends.tips[onward]))
    points = np.concatenate([*pieces, pieces[0][:1]] if is_ring else pieces)
    return points, len(gaps) >= 2 and sum(gaps) > DASHED * arc_length(points)[-1]


def _last_point(ends: Ends, end: int, width: float) -> Floats:
    """(1, 2): an end carried straight on to where the ink stops, or to its junction."""
    tip, heading = ends.tips[[end]], ends.headings[end]
    if ends.free[end]:
        return tip + heading * width / 2
    onward = ends.hubs[end] - tip[0]
    misses = abs(cross2(onward, heading)) > width / 2 or onward @ heading < 0
    return ends.hubs[[end]] if misses else tip + heading * (onward @ heading)
