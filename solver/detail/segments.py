"""Points against polylines and polygons."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Bools, Floats, Ints, cross2, dot, norm


def joined(lines: Sequence[Floats]) -> tuple[Floats, Ints]:
    """All points of some polylines in one array, and how many each has. `parted` is the reverse."""
    return np.concatenate(lines), np.array([len(line) for line in lines])


def parted(points: Floats, counts: Ints) -> tuple[Floats, ...]:
    return tuple(np.split(points, counts.cumsum()[:-1]))


def evenly(lines: Sequence[Floats], count: int) -> Floats:
    """(lines, count, d): evenly spaced points on each polyline, both ends included."""
    points, counts = joined(lines)
    along = np.concatenate([[0.0], norm(points[1:] - points[:-1]).cumsum()])
    first, last = along[counts.cumsum() - counts], along[counts.cumsum() - 1]
    at = first[:, None] + (last - first)[:, None] * np.linspace(0, 1, count)
    return np.stack([np.interp(at, along, column) for column in points.T], axis=-1)


def sides_of(polygon: Floats) -> Floats:
    """(n, 2, d): the segments round a polygon (n, d)."""
    return np.stack([polygon, np.roll(polygon, -1, axis=0)], axis=1)


def area_of(polygon: Floats) -> float:
    """The area of a polygon (n, 2): negative if it runs clockwise."""
    return float(cross2(polygon, np.roll(polygon, -1, axis=0)).sum() / 2)


def nearest(points: Floats, segments: Floats) -> tuple[Floats, Ints]:
    """For each point (n, d): the nearest place (n, d) on any of the segments (m, 2, d), and that segment's number."""
    starts, steps = segments[:, 0], segments[:, 1] - segments[:, 0]
    offsets = points[:, None] - starts
    shares = (dot(offsets, steps) / np.maximum(dot(steps, steps), 1e-300)).clip(0, 1)
    misses = offsets - shares[..., None] * steps
    which = dot(misses, misses).argmin(1)
    return points - misses[np.arange(len(points)), which], which


def distances(points: Floats, segments: Floats) -> Floats:
    """(n,): from each point (n, d) to the nearest of the segments (m, 2, d)."""
    return norm(nearest(points, segments)[0] - points)


def crossed(points: Floats, segments: Floats) -> Bools:
    """Whether the ray toward +x from each point (..., 2) crosses its segment (..., 2, 2)."""
    start, end = segments[..., 0, :] - points, segments[..., 1, :] - points
    return ((start[..., 1] > 0) != (end[..., 1] > 0)) & ((cross2(start, end) > 0) == (end[..., 1] > 0))


def inside(points: Floats, border: Floats) -> Bools:
    """(n,): whether each point (n, 2) lies within a closed border of segments (m, 2, 2)."""
    return crossed(points[:, None], border).sum(1) % 2 == 1
