"""Strokes on the page of one view, and which of them belong together."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, arc_length, box_of, components, middle_and_diagonal, norm, overlap, unit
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
OPEN = 0.3  # strokes are no outline if one ends this share of their size from the rest
ONE_POINT = 0.08  # ends are at one point within this share of the smaller stroke's size
APART = 0.8  # and go different ways if the cosine between them is less
STRAIGHT = 0.9  # the least ratio of a line's chord to its length


def is_straight(line: Floats) -> bool:
    """For the points (SAMPLES, d) of a stroke."""
    return bool(norm(line[-1] - line[0]) > STRAIGHT * arc_length(line[::8])[-1])


@dataclass(frozen=True, eq=False)
class Ink:
    camera: Camera
    strokes: dict[int, Stroke]  # by their numbers in the sketch, in the order in which they were drawn
    _subsets: dict[tuple[int, ...], Ink] = field(default_factory=dict, repr=False)  # so that each is traced only once

    def __len__(self) -> int:
        return len(self.strokes)

    def only(self, numbers: Iterable[int]) -> Ink:
        wanted = set(numbers)
        strokes = {i: stroke for i, stroke in self.strokes.items() if i in wanted}
        return self._subsets.setdefault(tuple(strokes), Ink(self.camera, strokes, self._subsets))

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
    def plainly_forks(self) -> bool:
        """Three strokes leave one point, each its own way. This is much quicker than `forks`, and misses some."""
        ends, inner = self.lines[:, [0, -1]].reshape(-1, 2), self.lines[:, [SAMPLES // 4, -SAMPLES // 4]].reshape(-1, 2)
        sizes, ways = norm(np.ptp(self.lines, axis=1)).repeat(2), unit(inner - ends)
        parts = (norm(ends[:, None] - ends) < ONE_POINT * np.minimum(sizes[:, None], sizes)) & (ways @ ways.T < APART)
        return bool((parts @ parts & parts).any())

    @cached_property
    def may_be_outline(self) -> bool:
        """No end is far from both the other strokes and its own start. This too saves reading most that are none."""
        gaps, own = norm(self.lines[:, [0, -1], None, None] - self.lines), np.arange(len(self))
        gaps[own, 0, own, : -SAMPLES // 3] = gaps[own, 1, own, SAMPLES // 3 :] = np.inf
        return bool(gaps.min((2, 3)).max() < OPEN * self.size) and not self.plainly_forks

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

    def hanging_on(self, cluster: Ink, most: int) -> Ink:
        """The whole of one of the `clusters`, given a piece of it. The search stops beyond `most` strokes."""
        boxes = np.stack([self.lines.min(1), self.lines.max(1)], axis=1)
        while len(cluster) <= most:
            near = (overlap(box_of(cluster.points), boxes) >= -MOST_REACH * cluster.size).all(1)
            around = self.only(np.array(self.numbers)[near].tolist())
            wider = next(one for one in around.clusters(around.numbers) if cluster.numbers[0] in one.strokes)
            if len(wider) == len(cluster):
                break
            cluster = wider
        return cluster

    def at_corners(self, other: Ink) -> list[int]:
        """The other strokes that end where one of these does."""
        ends = self.lines[:, [0, -1]].reshape(-1, 1, 2)
        lines = zip(other.numbers, other.lines, strict=True) if len(other) else ()
        return [i for i, line in lines if norm(ends - line[[0, -1]]).min() < CORNER * self.size]

    def beside(self, numbers: Iterable[int]) -> set[int]:
        """The strokes that meet any of these."""
        return set(self.meetings[np.isin(self.meetings, list(numbers)).any(1)].ravel().tolist())
