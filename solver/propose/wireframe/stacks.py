"""Turned components: a stack of rims, joined by pairs of outlines, that may end in a point or a dome."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats, across, arc_length, cross2, norm, resample, unit
from ...core.view import rotation_of
from .belief import Belief
from .graph import ARC, Component, Line
from .labels import direction_costs, headings

# A hand misplaces a rim's two arcs together, so the distance between them is this many times surer than their place.
STEADY = 3.5
AXIS_COSTS = np.array([1.0, 1.0, 0.0])  # nats, for lying along X or Y, and for standing
LYING_POINT = 2.5  # more for a cone or a dome that lies
TILTED = 7.0
# A line that should be straight, or half an ellipse, may stray by this share of its size, plus the noise.
STRAY = 0.025
STRAY_NOISE = 15  # a rim keeps its shape far better than its place: the noise is this many times its stray
RIM_POINTS = 160
UNROUND = 4.0  # a rim that strays from an ellipse, as where two round parts meet, is doubted this many times as far


@dataclass(frozen=True, eq=False)
class Rim:
    points: Floats  # (n, 2) all the way round
    vertices: frozenset[int]
    feet: Floats  # (2, 2): where two outlines meet it
    span: float

    def ellipse(self, way: Floats) -> tuple[Floats, Floats, Floats]:
        """Its centre and its half axes across and along `way`. The first is sheared to follow the rim's own tilt."""
        side = -across(way)
        x, y = ((self.points - self.points.mean(0)) @ np.array([side, way]).T).T
        shear = (x @ y) / (x @ x)
        y = y - shear * x
        major = side + shear * way
        centre = self.points.mean(0) + (x.max() + x.min()) / 2 * major + (y.max() + y.min()) / 2 * way
        return centre, np.ptp(x) / 2 * major, np.ptp(y) / 2 * way

    def doubt(self, way: Floats, noise: float) -> float:
        """Its span, or more if it is further from an ellipse than the noise explains."""
        return max(self.span, UNROUND * self.stray(way) / noise)

    def stray(self, way: Floats) -> float:
        """How far it is from an ellipse."""
        centre, major, minor = self.ellipse(way)
        local = cross2((self.points - centre)[:, None], np.array([minor, major])) / (cross2(major, minor) + 1e-12)
        return float(np.std(norm(local)) * norm(minor))


@dataclass(frozen=True, eq=False)
class Stack:
    """A component as rims along one axis."""

    part: Component
    rims: tuple[Rim, ...]
    outlines: tuple[tuple[Line, Line], ...]  # from each rim to the next, or to the tip
    tip: Floats | None = None  # (2,): a point after the last rim
    dome: Line | None = None  # one outline from the last rim back to it

    @cached_property
    def middles(self) -> Floats:
        """The middle of each rim, then of the tip or the dome."""
        beyond = [self.tip] if self.dome is None else [self.dome.points.mean(0)]
        return np.array([rim.points.mean(0) for rim in self.rims] + [end for end in beyond if end is not None])

    @cached_property
    def way(self) -> tuple[Floats, float]:
        """The axis on the page, from first rim to last, and the spread of its angle at a noise of one."""
        steps = [(self.middles[-1] - self.middles[0]) / self.part.spans.mean()]
        for rim in self.rims:
            square = across(rim.feet[1] - rim.feet[0]) / (np.sqrt(2) * rim.span)
            steps.append(square * np.sign(square @ steps[0]))
        total = norm(np.array(steps)) @ np.array(steps)
        return unit(total), float(norm(total) ** -0.5)

    @property
    def skews(self) -> Floats:
        """How far each rim is from square to the axis, as the noise that would do that."""
        step = self.middles[-1] - self.middles[0]
        chords = np.array([(rim.feet[1] - rim.feet[0]) / rim.span for rim in self.rims])
        return np.abs(chords @ step) / np.hypot(np.sqrt(2) * norm(step), self.part.spans.mean() * norm(chords))

    @property
    def roughness(self) -> float:
        """The noise that its rims show by being askew and by being no ellipses."""
        strays = [STRAY_NOISE * rim.stray(self.way[0]) / rim.span for rim in self.rims]
        return float(np.sqrt(np.mean(np.r_[self.skews, strays] ** 2)))

    def _bows(self, noise: float) -> Floats:
        """(pairs, 2): how far the outlines curve to the left, over how far a straight one might."""
        room = STRAY * np.array([norm(a.points[-1] - a.points[0]) for a, _ in self.outlines])
        room += noise * self.part.spans.mean()
        return np.reshape([[bulge(line) for line in pair] for pair in self.outlines], (-1, 2)) / room[:, None]

    def bent(self, noise: float) -> bool:
        """Whether it is a bar whose outlines both curve one way."""
        bows = self._bows(noise)
        return len(bows) == 1 and len(self.rims) == 2 and bool(bows.prod() > 0 and abs(bows.mean()) > 1)

    def plain(self, noise: float) -> bool:
        """Whether its sides are straight, and its dome, if it has one, is half an ellipse."""
        if self.dome:
            points = resample(self.dome.points, 25)
            ends = np.linspace(points[0], points[-1], len(points))
            side = unit(points[-1] - points[0])
            x, y = (points - ends.mean(0)) @ side, cross2(side, points - ends)
            if np.abs(np.hypot(x / (x[-1] + 1e-9), y / (np.abs(y).max() + 1e-9)) - 1).max() > 2 * STRAY + 2 * noise:
                return False
        return not self.bulging(noise).any() and not self.bent(noise)

    def bulging(self, noise: float) -> Bools:
        """Which pairs of outlines curve apart or together."""
        return np.abs(np.diff(self._bows(noise)))[:, 0] > 2

    def opening(self, noise: float) -> tuple[float, float]:
        """The rims' short axis over their long one, and the spread of that."""
        way, _ = self.way
        majors, minors = norm(np.array([rim.ellipse(way)[1:] for rim in self.rims])).T
        weights = (majors / [rim.doubt(way, noise) for rim in self.rims]) ** 2
        ratio = min(weights @ (minors / majors) / weights.sum(), 0.999)
        return ratio, noise * np.hypot(1 / STEADY, ratio) / np.sqrt(2 * weights.sum())

    def costs(self, belief: Belief, angles: Floats, slack: float) -> Floats:
        """(views, 4): in nats, for its axis being X, Y, Z or none of them."""
        way, spread = self.way
        ways = headings(belief.lens, angles, self.middles[:1])
        costs = direction_costs(ways, way[None], np.array([belief.noise * spread]), slack)[:, 0] + AXIS_COSTS
        ratio, spread = self.opening(belief.noise)
        eye = unit(replace(belief.lens, rotation=np.eye(3)).rays(self.middles[0])[1])
        spread = np.hypot(spread, slack)
        costs += ((np.abs(eye @ rotation_of(angles)) - ratio) / spread) ** 2 / 2 - np.log1p(0.4 / spread)
        costs[:, :2] += LYING_POINT * (self.tip is not None or self.dome is not None)
        return np.c_[costs, np.full(len(costs), TILTED)]


def stack_of(part: Component) -> Stack | None:
    """The component as a stack, walked from an end rim of two arcs, or None."""
    between = defaultdict(list)
    for line in part.lines:
        between[frozenset(line.ends)].append(line)
    if len(part.lines) == 3 and len(between) == 1:
        return _domed(part)
    for ends, lines in between.items():
        if len(ends) == len(lines) == 2 and (stack := _walked(part, [lines[0], lines[1].leaving(lines[0].ends[1])])):
            return stack
    return _barred(part)


def _barred(part: Component) -> Stack | None:
    """Two long outlines between two tangles of short curves, as where a bar runs into a curved surface."""
    if len(part.lines) < 4:
        return None
    *short, first, second = sorted(part.lines, key=lambda line: line.span)
    straight, crossed = (norm(first.points[[0, -1]] - second.points[ends]).sum() for ends in ([0, -1], [-1, 0]))
    second = second.leaving(second.ends[int(crossed < straight)])
    feet = np.array([first.ends, second.ends]).T
    # Each short line has both its ends at one end of the bar.
    nearer = norm(part.points[:, None] - part.points[feet].mean(1)).argmin(1)
    tangles = [[line for line in short if (nearer[list(line.ends)] == end).all()] for end in (0, 1)]
    if np.isin(*feet).any() or not all(tangles) or sum(map(len, tangles)) < len(short):
        return None
    if max(line.bow for line in short) <= ARC:
        return None
    return Stack(
        part, tuple(_rim(part, *end) for end in zip(tangles, map(tuple, feet), strict=True)), ((first, second),)
    )


def _domed(part: Component) -> Stack:
    """Of three arcs between two points, the two that bulge most alike to either side are the rim."""
    lines = sorted((line.leaving(0) for line in part.lines), key=bulge)
    if abs(bulge(lines[0]) + bulge(lines[1])) > abs(bulge(lines[1]) + bulge(lines[2])):
        lines.reverse()
    return Stack(part, (_rim(part, [lines[0], lines[1].leaving(1)], (0, 1)),), (), dome=lines[2])


def bulge(line: Line) -> float:
    """How far a line strays from its chord: positive to the left."""
    offsets = cross2(unit(line.points[-1] - line.points[0]), line.points - line.points[0])
    return float(offsets.max() + offsets.min())


def _walked(part: Component, arcs: list[Line]) -> Stack | None:
    unused, feet = list(part.lines), arcs[0].ends
    rims: list[Rim] = []
    outlines: list[tuple[Line, Line]] = []
    while True:
        rims.append(_rim(part, arcs, feet))
        unused = _without(unused, arcs)
        leaving = [line.leaving(v) for line in unused for v in line.ends if v in rims[-1].vertices]
        if len(leaving) != 2:
            return Stack(part, tuple(rims), tuple(outlines)) if not unused and outlines else None
        if leaving[0].ends[1] in rims[-1].vertices:
            return Stack(part, tuple(rims), tuple(outlines), dome=leaving[0]) if len(unused) == 1 else None
        outlines.append((leaving[0], leaving[1]))
        unused, feet = _without(unused, leaving), (leaving[0].ends[1], leaving[1].ends[1])
        if feet[0] == feet[1]:
            return None if unused else Stack(part, tuple(rims), tuple(outlines), tip=part.points[feet[0]])
        there = _path(unused, *feet)
        back = _path(_without(unused, there), *feet[::-1])
        if not there or not back:
            return None
        arcs = there + back


def _without(lines: list[Line], taken: list[Line]) -> list[Line]:
    gone = {line.reverse or line for line in taken}
    return [line for line in lines if line not in gone]


def _path(lines: list[Line], start: int, stop: int) -> list[Line]:
    """The fewest lines that lead from one vertex to another."""
    paths: dict[int, list[Line]] = {start: []}
    for vertex in (queue := [start]):
        for line in (line.leaving(vertex) for line in lines if vertex in line.ends):
            if line.ends[1] not in paths:
                paths[line.ends[1]] = [*paths[vertex], line]
                queue.append(line.ends[1])
    return paths.get(stop, [])


def _rim(part: Component, arcs: list[Line], feet: tuple[int, int]) -> Rim:
    lengths = np.array([arc_length(arc.points)[-1] for arc in arcs])
    counts = np.ceil(RIM_POINTS * lengths / lengths.sum()).astype(int)
    points = np.concatenate([resample(arc.points, 2 * n + 1)[1::2] for arc, n in zip(arcs, counts, strict=True)])
    vertices = frozenset(end for arc in arcs for end in arc.ends)
    return Rim(points, vertices, part.points[list(feet)], float(part.spans[list(feet)].mean()))
