"""One line from many strokes: a row of dashes, or short strokes that each overlap the last."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, arc_length, cross2, dot, norm, unit
from .near import feet, neighbours
from .paths import Line, Paths

SAMPLES = 17
ONWARD = np.cos(np.radians(32))  # the most that a line turns from one stroke to the next
PLAIN = 0.88  # a stroke whose ends are nearer than this share of its length is a figure of its own
LONGEST_DASH = 0.09  # as a share of the page's diagonal
GAPS = 0.1, 2.2  # between dashes, in their lengths
LEAST_STROKES = 3  # two are more likely edges that overshoot one corner...
PLAIN_OVERLAP = 0.06  # ...unless they overlap by this share of the page's diagonal
OVERLAPS = 0.15, 0.75  # as shares of a stroke
ASIDE, MOST_ASIDE = 0.09, 0.011  # how far apart overlapping strokes lie: in their lengths, and in the page's diagonal
FACING, DASHES_FACING = 0.5, 0.6  # the least cosine between two ends that may be linked, and between two dashes
DASH_ASIDE = 0.15  # how far a dash lies off the line of the last, as a share of the step from one to the next
DASHES_ALIKE = 4  # one dash is at most this many times as long as the next
CORNER_GAP = 0.15  # two ends nearer than this share of the shorter stroke are at one corner

Links = dict[int, tuple[int, float]]  # from an end, 2i or 2i + 1 of stroke i, to the next end and the gap between them


def chained(paths: Paths) -> Paths:
    even = paths.sample(paths.along[paths.first], paths.along[paths.last], SAMPLES)
    page = float(norm(np.ptp(paths.points, axis=0)))
    links, lines, seen = _links(even, page), [], set()
    if not links:
        return paths
    for tip in sorted(range(2 * len(even)), key=lambda tip: tip in links):
        entries, gaps = [], []
        while tip // 2 not in seen:
            seen.add(tip // 2)
            entries.append(tip)
            tip, gap = links.get(tip ^ 1, (tip, 0.0))
            gaps.append(gap)
        members = [paths.lines[entry // 2] for entry in entries]
        if len(entries) >= LEAST_STROKES or len(entries) == 2 and gaps[0] < -PLAIN_OVERLAP * page:
            lines.append(_blended(members, [1 - 2 * (entry % 2) for entry in entries], np.array(gaps)))
        else:
            lines += members
    return Paths(lines)


def _links(even: Floats, page: float) -> Links:
    tips = even[:, [0, -1]].reshape(-1, 2)
    outward = unit(tips - even[:, [3, -4]].reshape(-1, 2))
    lengths = norm(np.diff(even, axis=1)).sum(1).repeat(2)
    a, b = neighbours(tips, tips, 7)
    step, shorter, longer = tips[b] - tips[a], np.minimum(lengths[a], lengths[b]), np.maximum(lengths[a], lengths[b])
    apart, facing = norm(step), -dot(outward[a], outward[b])
    aside = np.minimum(ASIDE * shorter, MOST_ASIDE * page)
    # An end at which another line turns off is a corner, and its stroke is a whole edge.
    corner = np.bincount(a, (np.abs(facing) < ONWARD) & (apart < np.minimum(CORNER_GAP * shorter, 3 * aside))) > 0
    corner |= norm(even[:, 0] - even[:, -1]).repeat(2) < PLAIN * lengths
    possible = (a < b) & (a // 2 != b // 2) & (facing > FACING) & ~corner[a] & ~corner[b]
    a, b, step, shorter, longer, apart, facing, aside = (
        values[possible] for values in (a, b, step, shorter, longer, apart, facing, aside)
    )
    way = unit(outward[a] - outward[b])
    dashes = (longer < LONGEST_DASH * page) & (longer < DASHES_ALIKE * shorter)
    dashes &= (facing > DASHES_FACING) & (np.abs(cross2(way, step)) < DASH_ASIDE * (apart + shorter))
    dashes &= (dot(way, step) > GAPS[0] * longer) & (apart < GAPS[1] * longer)
    overlaps = dot(way, step) < 0
    for tip, other in ((a, b), (b, a)):
        offset, direction, share = (values[:, 0] for values in feet(tips[tip, None], even[other // 2]))
        share = np.where(other % 2, 1 - share, share)
        overlaps &= (norm(offset) < aside) & (np.abs(dot(direction, outward[tip])) > ONWARD) & (share < OVERLAPS[1])
    overlaps &= apart > OVERLAPS[0] * shorter
    links: Links = {}
    found = np.flatnonzero(dashes | overlaps)
    for i in found[np.argsort((apart + longer * dashes)[found], kind="stable")]:
        if a[i] not in links and b[i] not in links:
            gap = float(apart[i] if dashes[i] else -apart[i])
            links[int(a[i])], links[int(b[i])] = (int(b[i]), gap), (int(a[i]), gap)
    return links


def _blended(members: list[Line], ways: list[int], gaps: Floats) -> Line:
    """Where strokes overlap, each fades out as the next fades in. `gaps` has the gap after each."""
    strokes = [line.points[::way] for line, way in zip(members, ways, strict=True)]
    alongs = [arc_length(points) for points in strokes]
    lengths = np.array([along[-1] for along in alongs])
    starts = np.cumsum(lengths + gaps) - lengths - gaps
    at = np.unique(starts[:, None] + lengths[:, None] * np.linspace(0, 1, 9))
    total = np.zeros((len(at), 3))
    for points, along, start in zip(strokes, alongs, starts, strict=True):
        rows = slice(np.searchsorted(at, start), np.searchsorted(at, start + along[-1], "right"))
        here = at[rows] - start
        weights = np.minimum(here, along[-1] - here) + 1e-6 * along[-1]
        x, y = (np.interp(here, along, column) for column in points.T)
        total[rows] += weights[:, None] * np.c_[x, y, np.ones_like(x)]
    dashed = np.median(gaps[:-1]) > 0
    return Line(
        total[:, :2] / total[:, 2:],
        tuple(sorted(source for line in members for source in line.sources)),
        bool(dashed) or all(line.hidden for line in members),
        max(line.strength for line in members),
        (float(gaps.max()),) * 2 if dashed else (0.0, 0.0),
    )
