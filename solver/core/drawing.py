"""A sketch after tracing: a graph of straight and curved edges, centred, with a diagonal of one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .arrays import WAYS, Floats, Ints, arc_length, components, middle_and_diagonal, norm

OUTLINE = WAYS[::2]  # an outline is the reach of some ink along each of these
RULED_TOLERANCE = 0.008  # round shapes are drawn as polygons, and lines have width
PAGE_BEND, MOST_BEND = 3, 0.003  # in shakes, and in all: how far a hand distorts the whole
PER_SHAKE = 1.2


@dataclass(frozen=True, eq=False)
class Edge:
    """A line from one corner to the next. Crossings and T-junctions do not split it."""

    ends: tuple[int, int]  # vertex numbers; the same twice for a loop
    points: Floats  # (n, 2) from the first end to the second, where the ink lies; two points if it is straight
    sources: tuple[int, ...]  # the sketch's strokes or edges that it came from
    hidden: bool = False  # drawn as a hidden line: dashed, or with that role

    @property
    def straight(self) -> bool:
        return len(self.points) == 2


@dataclass(frozen=True, eq=False)
class Drawing:
    vertices: Floats  # (n, 2): where the ends of edges meet, or one stops
    edges: tuple[Edge, ...]
    links: Floats = field(default_factory=lambda: np.zeros((0, 2, 2)))  # the two ends of each link line
    trusted: bool = False  # the junctions were given, not guessed
    shake: float = 0.0  # how far the hand strays from the line that it means; zero for ruled lines
    origin: tuple[float, float] = (0.0, 0.0)  # a point p here is `origin + size * p` on the sketch's page
    size: float = 1.0
    covers: Floats = field(default_factory=lambda: np.zeros((0, len(OUTLINE))))  # outlines of what stands in front

    @property
    def tolerance(self) -> float:
        """How far ink may lie from a true solid's edge. Any hand bends the page, however steady its single lines."""
        return RULED_TOLERANCE + min(PAGE_BEND * self.shake, MOST_BEND) + PER_SHAKE * self.shake

    @cached_property
    def ends(self) -> Ints:
        """(edges, 2): vertex numbers."""
        return np.array([edge.ends for edge in self.edges])

    @cached_property
    def degrees(self) -> Ints:
        """(edges, 2): how many edges end at each end."""
        return np.bincount(self.ends.ravel())[self.ends]

    @cached_property
    def lengths(self) -> Floats:
        return np.array([arc_length(edge.points)[-1] for edge in self.edges])

    @cached_property
    def webs(self) -> Ints:
        """(edges,): a number that edges share if corners join them."""
        return np.unique(components(len(self.vertices), self.ends)[self.ends[:, 0]], return_inverse=True)[1]

    def strokes_of(self, numbers: Iterable[int] | None = None) -> set[int]:
        """The sketch's strokes that some of the edges came from, or that any did."""
        edges = self.edges if numbers is None else (self.edges[i] for i in numbers)
        return {source for edge in edges for source in edge.sources}

    def part(self, numbers: Sequence[int]) -> Drawing:
        """Some of the edges, and the links among them, as a drawing of their own."""
        edges = [self.edges[i] for i in numbers]
        used, ends = np.unique([edge.ends for edge in edges], return_inverse=True)
        middle, size = middle_and_diagonal(np.concatenate([edge.points for edge in edges]))
        size = max(size, 1e-12)
        nearest = norm(self.links[:, 0, None] - self.vertices).argmin(1)
        x, y = self.origin + self.size * middle
        return Drawing(
            (self.vertices[used] - middle) / size,
            tuple(
                replace(edge, ends=(a, b), points=(edge.points - middle) / size)
                for edge, (a, b) in zip(edges, ends.reshape(-1, 2).tolist(), strict=True)
            ),
            (self.links[np.isin(nearest, used)] - middle) / size,
            self.trusted,
            self.shake / size,
            (float(x), float(y)),
            self.size * size,
            (self.covers - OUTLINE @ middle) / size,
        )


def outlines_of(inks: Sequence[Floats]) -> Floats:
    """(len(inks), len(OUTLINE)): how far each of some sets of points (n, 2) reaches along each way."""
    return np.reshape([(points @ OUTLINE.T).max(0) for points in inks], (-1, len(OUTLINE)))
