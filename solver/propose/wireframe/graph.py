"""A drawing cut at its links into connected pieces."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats, Ints, components, cross2, dot, norm, unit
from ...core.drawing import Drawing
from ...core.reading import Correspondences

SMOOTH = np.cos(np.radians(10))  # two lines that meet this straight, with no third, are one
CUSP = np.cos(np.radians(120))  # two that turn back this far are not
BENT = 0.03  # an edge that strays from its chord by this share of it is a curve...
ARC = 0.13  # ...and by this share, not even the worst drawn straight line
USUAL_SPAN = 0.3  # of an edge, in diagonals


@dataclass(frozen=True, eq=False)
class Line:
    ends: tuple[int, int]
    points: Floats  # (n, 2)
    edges: frozenset[int]  # the drawing's
    reverse: Line | None = None  # the line that this one runs back along

    def leaving(self, vertex: int) -> Line:
        """The same line, starting at one of its ends."""
        if self.ends[0] == vertex:
            return self
        return self.reverse or Line(self.ends[::-1], self.points[::-1], self.edges, self)

    @cached_property
    def span(self) -> float:
        """The diagonal of the box around it."""
        return float(norm(np.ptp(self.points, axis=0)))

    @cached_property
    def bow(self) -> float:
        """How far it strays from its chord, as a share of the chord."""
        chord = self.points[-1] - self.points[0]
        if self.ends[0] == self.ends[1]:
            return np.inf
        return float(np.abs(cross2(self.points - self.points[0], chord)).max() / max(chord @ chord, 1e-12))


@dataclass(frozen=True, eq=False)
class Component:
    """A connected graph, with its own vertex numbers."""

    points: Floats  # (n, 2)
    lines: tuple[Line, ...]
    trusted: bool

    @cached_property
    def ends(self) -> Ints:
        return np.array([line.ends for line in self.lines])

    @cached_property
    def degrees(self) -> Ints:
        """(n,): how many lines end at each vertex."""
        return np.bincount(self.ends.ravel())

    @cached_property
    def edges(self) -> frozenset[int]:
        return frozenset().union(*(line.edges for line in self.lines))

    @cached_property
    def ink(self) -> Floats:
        return np.concatenate([line.points for line in self.lines])

    @cached_property
    def curves(self) -> Bools:
        return np.array(
            [line.bow > (0 if self.trusted and len(line.edges) == 1 else BENT) + 1e-9 for line in self.lines]
        )

    @cached_property
    def spans(self) -> Floats:
        """(n,): the size of things at each vertex. A vertex is expected to be off by a share of this."""
        return self.spans_of(np.array([line.span for line in self.lines]))

    def spans_of(self, lengths: Floats) -> Floats:
        """The geometric mean of the lines' lengths at each vertex. A hand's errors follow it only halfway."""
        ends = self.ends.ravel()
        spans = np.exp(np.bincount(ends, np.log(lengths + 1e-4).repeat(2)) / np.bincount(ends))
        return spans if self.trusted else np.sqrt(USUAL_SPAN * spans)

    @cached_property
    def correspondences(self) -> Correspondences:
        """The x and the y of each vertex."""
        rows = np.arange(len(self.points)).repeat(2)
        normals = np.tile(np.eye(2), (len(self.points), 1))
        return Correspondences(np.c_[rows, rows], np.zeros(len(rows)), self.points[rows], normals, 1 / self.spans[rows])


def lines_of(drawing: Drawing) -> list[Line]:
    """The drawing's edges."""
    return [Line(edge.ends, edge.points, frozenset([i])) for i, edge in enumerate(drawing.edges)]


def connected(vertices: Floats, lines: list[Line], trusted: bool) -> list[Component]:
    """Lines between vertices as connected pieces, the largest first."""
    lines = _joined(lines)
    label = groups(len(vertices), (line.ends for line in lines))
    members = defaultdict(list)
    for line in lines:
        members[label[line.ends[0]]].append(line)
    found = [_component(vertices, part, trusted) for part in members.values()]
    return sorted(found, key=lambda part: -norm(np.ptp(part.ink, axis=0)) * len(part.lines) ** 0.25)


def groups(count: int, pairs: Iterable[tuple[int, int]]) -> Ints:
    """Number things so that those joined by pairs share a number."""
    return components(count, np.array(list(pairs), int).reshape(-1, 2))


def to_segments(points: Floats, segments: Floats) -> Floats:
    """(..., n, 2): the way from each of the points (..., 2) to the nearest place on each segment (n, 2, 2)."""
    starts, steps = segments[:, 0] - points[..., None, :], segments[:, 1] - segments[:, 0]
    return starts + np.clip(-dot(starts, steps) / (dot(steps, steps) + 1e-30), 0, 1)[..., None] * steps


def _component(vertices: Floats, lines: list[Line], trusted: bool) -> Component:
    used = sorted({end for line in lines for end in line.ends})
    new = {old: number for number, old in enumerate(used)}
    renumbered = tuple(Line((new[line.ends[0]], new[line.ends[1]]), line.points, line.edges) for line in lines)
    return Component(vertices[used], renumbered, trusted)


def _runs_on(first: Line, second: Line) -> bool:
    """Whether two lines that leave a vertex are one. A kink in a rim is no corner, but the tip of a cone is."""
    onward = dot(unit(first.points[0] - first.points[1]), unit(second.points[1] - second.points[0]))
    if not CUSP < onward <= SMOOTH:
        return bool(onward > SMOOTH)
    short, long = sorted((first.span, second.span))
    curved = len(first.points) > 2 or len(second.points) > 2
    return curved and (max(first.bow, second.bow) > ARC or short < long / 3)


def _joined(lines: list[Line]) -> list[Line]:
    """Lines with no vertex left where one merely runs on into the next."""
    at = defaultdict(list)
    for line in lines:
        for end in line.ends:
            at[end].append(line)
    for vertex, meeting in at.items():
        if len(meeting) != 2 or meeting[0] is meeting[1]:
            continue
        first, second = (line.leaving(vertex) for line in meeting)
        if _runs_on(first, second):
            points = np.concatenate([first.points[::-1], second.points[1:]])
            whole = Line((first.ends[1], second.ends[1]), points, first.edges | second.edges)
            for end in whole.ends:
                at[end] = [whole if line in meeting else line for line in at[end]]
            at[vertex] = []
    return list(dict.fromkeys(line for meeting in at.values() for line in meeting))
