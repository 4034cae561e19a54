"""Take a part's marks along when the part moves, or gives way to another reading."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, norm, ranges, transformed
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
    points, counts = _subdivided(*joined(marks), STEP * float(norm(np.ptp(part.vertices, axis=0))))
    return replace(part, marks=parted(Surface.of(part).nearest(points), counts))


def _subdivided(points: Floats, counts: Floats, step: float) -> tuple[Floats, Floats]:
    """Joined polylines with points added, so that none is further than `step` from the next."""
    onward = np.diff(points, axis=0, append=points[-1:])
    onward[counts.cumsum() - 1] = 0
    pieces = np.minimum(norm(onward) / step, 1 / STEP).astype(int) + 1
    numbers, owners = ranges(np.zeros_like(pieces), pieces)
    added = points[owners] + onward[owners] * (numbers / pieces[owners])[:, None]
    return added, np.add.reduceat(pieces, counts.cumsum() - counts)
