"""Find the closed outlines among the strokes on a face."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, Ints, components, dot, norm, resample, unit
from .segments import distances, nearest, sides_of

POINTS = 64  # on each stroke, and round an outline
END = POINTS // 3  # of those, how many may run on past a corner
# In diagonals of a stroke, or of two: between theirs, and nearer to the smaller.
GAP = 0.15  # a stroke is closed if it comes this near to its start, and ends on the border if this near to that
REACH = 0.25  # ends this far apart may be one corner
TOUCHING = 0.04
SIDE_BY_SIDE = 0.85  # the cosine between ends that point the same way, as in hatching: they have to touch
NEIGHBOURS = 4  # ends that each may be joined to
MOST_STROKES = 40  # more than this, joined end to end, are a pattern
MOST_INNER = 2  # and so are more than this from corner to corner inside a figure
COVERED = 0.9  # the share of an outline that has to be drawn, and of a ring's ink that has to be on its outline


@dataclass(frozen=True, eq=False)
class Figure:
    """Strokes that close up, end to end."""

    strokes: Ints  # their numbers
    lines: Floats  # (n, POINTS, 2): their points, and then any piece of the face's border that closes them
    corners: Ints  # (n, 2): a number for the corner at each line's start and end

    def outline(self) -> tuple[Floats, Ints] | None:
        """The loop (POINTS, 2) round the figure, and the numbers of the strokes that draw it. None for a pattern."""
        points, near = self.lines.reshape(-1, 2), TOUCHING * float(norm(np.ptp(self.lines, axis=(0, 1))))
        if np.unique(self.corners, return_counts=True)[1].max() == 2:
            loop = _closed(_trimmed(list(self._in_order())))
            return (loop, self.strokes) if _share_near(points, loop, 2 * near) >= COVERED else None
        loop = _closed(_hull(points))
        strays = distances(self.lines[: len(self.strokes), POINTS // 2], sides_of(loop))
        is_outer = strays < min(2 * near, np.ptp(loop, axis=0).min() / 4)
        is_one = _share_near(loop, points, 1.5 * near) >= COVERED and (~is_outer).sum() <= MOST_INNER
        return (loop, self.strokes[is_outer]) if is_one else None

    def _in_order(self) -> Iterator[Floats]:
        """The lines of a plain ring, each starting where the last ended."""
        left, corner = self.corners.copy(), self.corners[0, 0]
        for _ in self.lines:
            line, end = np.argwhere(left == corner)[0]
            yield self.lines[line, :: 1 - 2 * end]
            corner, left[line] = self.corners[line, 1 - end], -1


def figures(strokes: Floats, border: Floats) -> list[Figure]:
    """Among strokes (n, POINTS, 2), on a face with a border of segments (m, 2, 2)."""
    sizes = norm(np.ptp(strokes, axis=1))
    returns = np.minimum(norm(strokes[:, -END:] - strokes[:, :1]), norm(strokes[:, :END] - strokes[:, -1:])).min(1)
    closed = returns < GAP * sizes
    found = [Figure(i, strokes[i], np.zeros((1, 2), int)) for i in np.flatnonzero(closed)[:, None]]
    numbers = np.flatnonzero(~closed & (sizes > 0))
    if not len(numbers):
        return found
    corners = _corners(strokes[numbers], sizes[numbers])
    sills, sill_corners = _sills(strokes[numbers], sizes[numbers], corners, border)
    lines, corners = np.concatenate([strokes[numbers], sills]), np.concatenate([corners, sill_corners])
    kept = np.flatnonzero(_on_rings(corners))
    labels = components(2 * len(lines), corners[kept])[corners[kept, 0]]
    order = labels.argsort(kind="stable")
    for own in np.split(kept[order], np.flatnonzero(np.diff(labels[order])) + 1):
        if 0 < len(own) <= MOST_STROKES:
            found.append(Figure(numbers[own[own < len(numbers)]], lines[own], corners[own]))
    return found


def _corners(strokes: Floats, sizes: Floats) -> Ints:
    """(n, 2): a number for each stroke's start and end, which ends that meet share."""
    from scipy.spatial import cKDTree

    ends = strokes[:, [0, -1]].reshape(-1, 2)
    ways = unit(ends - strokes[:, [END // 2, -1 - END // 2]].reshape(-1, 2))
    gaps, others = cKDTree(ends).query(ends, min(NEIGHBOURS + 1, len(ends)))
    own = np.arange(len(ends))[:, None]
    pair = np.sort(np.broadcast_arrays(sizes[own // 2], sizes[others // 2]), axis=0)
    size = np.minimum(np.sqrt(pair.prod(0)), 1.5 * pair[0])
    reach = np.where(dot(ways[:, None], ways[others]) > SIDE_BY_SIDE, TOUCHING / 2, REACH) * size
    gaps[(gaps > reach) | (own // 2 == others // 2)] = np.inf
    least = gaps.min(1)  # an end that has a much nearer partner takes no other
    end, other = np.nonzero(gaps < 2 * np.minimum(least[own], least[others]) + 2 * TOUCHING * size)
    return components(len(ends), np.stack([end, others[end, other]], axis=1)).reshape(-1, 2)


def _sills(strokes: Floats, sizes: Floats, corners: Ints, border: Floats) -> tuple[Floats, Ints]:
    """Lines along the border, and their corners: each closes a chain that leaves one edge and comes back to it."""
    ends, numbers = strokes[:, [0, -1]].reshape(-1, 2), corners.ravel()
    feet, edges = nearest(ends, border)
    loose = np.flatnonzero((np.bincount(numbers)[numbers] == 1) & (norm(feet - ends) < GAP * sizes.repeat(2)))
    keys = components(len(ends), corners)[numbers[loose]] * len(border) + edges[loose]
    order = keys.argsort()
    _, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    pairs = loose[order][first[counts == 2, None] + np.arange(2)]
    return np.linspace(feet[pairs[:, 0]], feet[pairs[:, 1]], POINTS, axis=1), numbers[pairs]


def _on_rings(corners: Ints) -> Bools:
    """(n,): the lines that are left when those with a loose end are taken away, again and again."""
    kept = corners[:, 0] != corners[:, 1]
    for _ in range(MOST_STROKES):
        loose = kept & (np.bincount(corners[kept].ravel(), minlength=corners.max() + 1)[corners] == 1).any(1)
        if not loose.any():
            break
        kept &= ~loose
    return kept


def _trimmed(lines: list[Floats]) -> Floats:
    """The lines of a ring as one, each cut where it comes nearest to the next."""
    ring = np.array(lines)
    gaps = norm(ring[:, -END:, None] - np.roll(ring, -1, axis=0)[:, None, :END])
    stops, starts = np.divmod(gaps.reshape(len(ring), -1).argmin(1), END)
    cuts = zip(lines, np.roll(starts, 1), POINTS - END + stops + 1, strict=True)
    return np.concatenate([line[start:stop] for line, start, stop in cuts])


def _share_near(points: Floats, others: Floats, near: float) -> float:
    return float((norm(points[:, None] - others).min(1) < near).mean())


def _closed(points: Floats) -> Floats:
    return resample(np.concatenate([points, points[:1]]), POINTS + 1)[:-1]


def _hull(points: Floats) -> Floats:
    """The corners of the convex hull, near enough: the furthest point in each of many directions."""
    angles = np.linspace(0, 2 * np.pi, POINTS, endpoint=False)
    return points[(points @ np.stack([np.cos(angles), np.sin(angles)])).argmax(0)]
