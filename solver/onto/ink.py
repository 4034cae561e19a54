"""Strokes on the page of one view, and which of them belong together."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, arc_length, components, middle_and_diagonal, norm
from ..core.drawing import Drawing
from ..detail.segments import evenly
from ..errors import E3DError
from ..model import Camera
from ..sketch import Sketch, Stroke

SAMPLES = 49  # on each stroke
PROBES = slice(2, None, 4)  # those of them whose rays are followed
REACH = 0.12  # two strokes meet within this share of the geometric mean of their sizes...
MOST_REACH = 0.35  # ...and this share of the smaller's
CORNER = 0.1  # and end at one corner within this share of the size of the new ones
STRAIGHT = 0.9  # the least ratio of a line's chord to its length


def is_straight(line: Floats) -> bool:
    """For the points (SAMPLES, d) of a stroke."""
    return bool(norm(line[-1] - line[0]) > STRAIGHT * arc_length(line[::8])[-1])


@dataclass(frozen=True, eq=False)
class Ink:
    camera: Camera
    strokes: dict[int, Stroke]  # by their numbers in the sketch, in the order in which they were drawn

    def __len__(self) -> int:
        return len(self.strokes)

    def only(self, numbers: Iterable[int]) -> Ink:
        wanted = set(numbers)
        return replace(self, strokes={i: stroke for i, stroke in self.strokes.items() if i in wanted})

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(self.strokes)

    @cached_property
    def lines(self) -> Floats:
        """(strokes, SAMPLES, 2)"""
        return evenly([stroke.points for stroke in self.strokes.values()], SAMPLES)

    @property
    def points(self) -> Floats:
        return self.lines.reshape(-1, 2)

    @property
    def probes(self) -> Floats:
        """(n, 2): as many on each stroke, stroke by stroke."""
        return self.lines[:, PROBES].reshape(-1, 2)

    @cached_property
    def size(self) -> float:
        return middle_and_diagonal(self.points)[1]

    @cached_property
    def drawing(self) -> Drawing | None:
        """Its corners and edges, unless it is a dot or a scribble."""
        from ..trace import trace

        try:
            return trace(Sketch(tuple(self.strokes.values())))
        except E3DError:
            return None

    @property
    def forks(self) -> bool:
        """Three edges meet at a corner, as they do on a solid and never on an outline."""
        return self.drawing is not None and bool(self.drawing.degrees.max() > 2)

    @cached_property
    def meetings(self) -> Ints:
        """(n, 2): the numbers of strokes of which the first comes near to the second."""
        from scipy.spatial import cKDTree

        sizes, starts = norm(np.ptp(self.lines, axis=1)), self.lines[:, :: SAMPLES // 4]
        own = np.arange(len(self)).repeat(starts.shape[1])
        found = cKDTree(self.points).query_ball_point(starts.reshape(-1, 2), MOST_REACH * sizes[own])
        which, near = np.arange(len(own)).repeat([len(one) for one in found]), np.concatenate(found).astype(int)
        pairs = np.stack([own[which], near // SAMPLES], axis=1)
        reach = np.minimum(REACH * np.sqrt(sizes[pairs].prod(1)), MOST_REACH * sizes[pairs].min(1))
        meets = norm(starts.reshape(-1, 2)[which] - self.points[near]) <= reach
        return np.array(self.numbers)[np.unique(pairs[meets], axis=0)]

    def clusters(self, among: Iterable[int]) -> list[Ink]:
        """Some of the strokes, in sets that hang together, in the order in which each was begun."""
        numbers = self.only(among).numbers
        if not numbers:
            return []
        labels = components(max(numbers) + 1, self.meetings[np.isin(self.meetings, numbers).all(1)])[list(numbers)]
        return [self.only(np.array(numbers)[labels == label].tolist()) for label in dict.fromkeys(labels.tolist())]

    def at_corners(self, other: Ink) -> list[int]:
        """The other strokes that end where one of these does."""
        ends = self.lines[:, [0, -1]].reshape(-1, 1, 2)
        lines = zip(other.numbers, other.lines, strict=True) if len(other) else ()
        return [i for i, line in lines if norm(ends - line[[0, -1]]).min() < CORNER * self.size]

    def beside(self, numbers: Iterable[int]) -> set[int]:
        """The strokes that meet any of these."""
        return set(self.meetings[np.isin(self.meetings, list(numbers)).any(1)].ravel().tolist())
