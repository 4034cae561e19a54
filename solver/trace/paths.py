"""All of a sketch's strokes in one array, so that each step handles them at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, arc_length, cross2, dot, norm, ranges, unit
from ..errors import E3DError
from ..sketch import Stroke
from .near import neighbours

NO_LINES = "the sketch has no lines: draw the edges of a solid"
SPECK = 1e-7  # a stroke smaller than this share of the largest is a dot
MEANT_TO_MEET, EXACT = 0.015, 0.0005  # in spans
STROKES_AN_OBJECT = 60  # more are thinned out before their misses are measured, or the nearest would be a repeat
DENSE_STEP, DENSE_SHARE = 0.03, 0.3  # jitter shows in steps below this share of the span, if this share of ink has them
LOPSIDED_LEVELS = 10  # past this depth, simplifying cuts near the middle, which bounds its time on zigzags
STROKES_ACROSS = 3  # an object is no more than this many of its middling strokes across


def weighted_median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(weights[order].cumsum(), weights.sum() / 2)]])


@dataclass(frozen=True, eq=False)
class Line:
    """A polyline with what is known of the strokes that it came from."""

    points: Floats
    sources: tuple[int, ...]
    hidden: bool = False
    strength: float = 1.0
    slack: tuple[float, float] = (0.0, 0.0)  # how far from its junction each end may be: dashes, or a rounded corner


class Paths:
    """Polylines end to end, in an order and directions that do not depend on how they were drawn."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.points = np.concatenate([line.points for line in lines])
        counts = np.array([len(line.points) for line in lines])
        self.last = counts.cumsum() - 1
        self.first = self.last - counts + 1
        self.owner = np.repeat(np.arange(len(lines)), counts)
        self.sizes = norm(np.maximum.reduceat(self.points, self.first) - np.minimum.reduceat(self.points, self.first))
        self.along = arc_length(self.points)
        self._complex = self.points[:, 0] + 1j * self.points[:, 1]

    @classmethod
    def of(cls, strokes: Sequence[Stroke]) -> Paths:
        lines = []
        for number, stroke in enumerate(strokes):
            if stroke.role in ("guide", "link"):
                continue
            points = stroke.points
            points = np.concatenate([points[:1], points[1:][(points[1:] != points[:-1]).any(1)]])
            if len(points) > 1:
                backward = points[:-3:-1].tolist() < points[:2].tolist()
                lines.append(
                    Line(points[::-1] if backward else points, (number,), stroke.role == "hidden", stroke.strength)
                )
        if not lines:
            raise E3DError(NO_LINES)
        paths = cls(sorted(lines, key=lambda line: (line.points[[0, -1, 1]].tolist(), len(line.points))))
        seen = paths.sizes > SPECK * paths.sizes.max()
        return paths if seen.all() else cls([line for line, kept in zip(paths.lines, seen, strict=True) if kept])

    def sample(self, start: Floats, end: Floats, count: int) -> Floats:
        """(n, count, 2): even points on stretches, which are given as distances along."""
        at = start[:, None] + (end - start)[:, None] * np.linspace(0, 1, count)
        return np.interp(at, self.along, self._complex).view(float).reshape(-1, count, 2)

    @cached_property
    def span(self) -> float:
        """The size of one object: the page's diagonal, unless the strokes are much smaller than that."""
        return min(float(norm(np.ptp(self.points, axis=0))), STROKES_ACROSS * weighted_median(self.sizes, self.sizes))

    @cached_property
    def tremor(self) -> float:
        """The point-to-point jitter of the pen. Curves and corners are not jitter, and sparse points have none."""
        steps = np.diff(self.points, axis=0)
        lengths = norm(steps)
        if len(steps) < 4:
            return 0.0
        turns = cross2(unit(steps[:-1]), unit(steps[1:]))
        jitter = np.abs(np.diff(turns, 2)) * np.minimum(lengths[1:-2], lengths[2:-1])
        within = self.owner[:-4] == self.owner[4:]
        dense = within & (lengths[1:-2] + lengths[2:-1] < 2 * DENSE_STEP * self.span)
        if lengths[1:-2][dense].sum() < DENSE_SHARE * self.sizes.sum():
            return 0.0
        return float(np.median(jitter[dense][:: len(jitter) // 10_000 + 1])) / 5.6  # the median at unit noise

    @cached_property
    def miss(self) -> float:
        """The usual distance between the ends of strokes that are meant to meet. Zero if many do so exactly."""
        tips = self.points[np.c_[self.first, self.last]]
        objects = (float(norm(np.ptp(tips, axis=(0, 1)))) / self.span) ** 2
        tips = tips[:: int(len(tips) / (STROKES_AN_OBJECT * max(objects, 1))) + 1].reshape(-1, 2)
        a, b = neighbours(tips, tips, 6)
        gaps = norm(tips[a] - tips[b])[a // 2 != b // 2]
        gaps = gaps[gaps < MEANT_TO_MEET * self.span]
        mostly_miss = len(gaps) > len(tips) / 2 and np.quantile(gaps, 0.2) > EXACT * self.span
        return float(np.median(gaps)) if mostly_miss else 0.0

    def skeleton(self, tolerances: Floats) -> Ints:
        """The points that Douglas and Peucker's simplification keeps, with one tolerance for each path."""
        kept = [self.first, self.last]
        start, end = self.first, self.last
        while (wide := end - start > 1).any():
            start, end = start[wide], end[wide]
            counts = end - start - 1
            inner, which = ranges(start + 1, counts)
            chord = (self.points[end] - self.points[start])[which]
            offset = self.points[inner] - self.points[start][which]
            share = np.clip(dot(offset, chord) / np.maximum(dot(chord, chord), 1e-300), 0, 1)
            stray = norm(offset - share[:, None] * chord)
            offsets = counts.cumsum() - counts
            cut = np.maximum.reduceat(stray, offsets) > tolerances[self.owner[start]]
            if len(kept) > LOPSIDED_LEVELS:
                stray[np.abs(inner - (start + end)[which] / 2) > counts[which] / 4 + 0.5] = -1
            farthest = np.flatnonzero(stray == np.maximum.reduceat(stray, offsets)[which])
            middle = inner[farthest[np.searchsorted(farthest, offsets)]][cut]
            kept.append(middle)
            start, end = np.concatenate([start[cut], middle]), np.concatenate([middle, end[cut]])
        return np.sort(np.concatenate(kept))
