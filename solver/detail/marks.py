"""Take a part's marks along when the part moves, or gives way to another reading."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints, box_of, norm, ranges, transformed
from ..model import Part
from .segments import joined, parted
from .surface import Surface

STEP = 1 / 32  # of the part's diagonal: the longest straight piece of a mark that may have to bend


def moved_detail(part: Part, move: Floats) -> Part:
    """The part with its marks and its opening put through a similarity or a mirror (4, 4). Its solid stays."""
    opening, scale = part.opening, float(norm(move[:3, 0]))
    if opening:
        inside = moved_lines(opening.inside, move)
        opening = replace(opening, depth=scale * opening.depth, wall=scale * opening.wall, inside=inside)
    return replace(part, marks=moved_lines(part.marks, move), opening=opening)


def moved_lines(lines: Sequence[Floats], move: Floats) -> tuple[Floats, ...]:
    return tuple(transformed(move, line) for line in lines)


def laid_on(part: Part, marks: Sequence[Floats]) -> Part:
    """The part with these marks, each point at the nearest place on its surface."""
    if not marks:
        return replace(part, marks=())
    points, counts = subdivided(marks, part)
    return replace(part, marks=parted(Surface.of(part).nearest(points), counts))


def stretches(before: Floats, part: Part, points: Floats) -> Floats:
    """(n, 4, 4): for each point (n, 3) on a solid whose vertices were `before`, a map that takes it onto the part.

    It stretches the one box to the other, and then shifts the point to the nearest place on the surface.
    """
    (low, high), (new_low, new_high) = box_of(before), box_of(part.vertices)
    scales = (new_high - new_low) / np.maximum(high - low, 1e-30)
    maps = np.tile(np.diag([*scales, 1]), (len(points), 1, 1))
    maps[:, :3, 3] = Surface.of(part).nearest(new_low + (points - low) * scales) - points * scales
    return maps


def subdivided(marks: Sequence[Floats], part: Part) -> tuple[Floats, Ints]:
    """The marks as `joined` gives them, with enough points added that they can bend with a part's surface."""
    (points, counts), step = joined(marks), STEP * norm(np.ptp(part.vertices, axis=0))
    onward = np.diff(points, axis=0, append=points[-1:])
    onward[counts.cumsum() - 1] = 0
    pieces = np.minimum(norm(onward) / step, 1 / STEP).astype(int) + 1
    numbers, owners = ranges(np.zeros_like(pieces), pieces)
    added = points[owners] + onward[owners] * (numbers / pieces[owners])[:, None]
    return added, np.add.reduceat(pieces, counts.cumsum() - counts)
