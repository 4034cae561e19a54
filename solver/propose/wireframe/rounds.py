"""Turned components: a stack of rims, joined by pairs of outlines, that may end in a point or a dome."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats, across, cross2, dot, norm, resample, unit
from ...catalogue import CATALOGUE, revolution
from ...fit import Candidates, fit, misfit
from ...reading import Body, Marks
from ...view import View
from .belief import Belief, Piece, camera
from .graph import Component, Line
from .labels import direction_costs, headings

SEGMENTS = 32
# A hand misplaces a rim's two arcs together, so the distance between them is this many times surer than their place.
STEADY = 3.5
AXIS_COSTS = np.array([1.0, 1.0, 0.0])  # nats, for lying along X or Y, and for standing
TILTED = 4.0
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
        centre, major, minor = self.ellipse(way)
        local = (self.points - centre) @ np.linalg.pinv(np.array([major, minor]))
        return max(self.span, UNROUND * float(np.std(norm(local)) * norm(minor)) / noise)


@dataclass(frozen=True, eq=False)
class Stack:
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
        costs += ((np.abs(eye @ camera(angles)) - ratio) / spread) ** 2 / 2 - np.log1p(0.4 / spread)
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
    return None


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
        if leaving[0].edges == leaving[1].edges:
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
    edges = {line.edges for line in taken}
    return [line for line in lines if line.edges not in edges]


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
    points = resample(np.concatenate([arc.points for arc in arcs]), 129)[:-1]
    vertices = frozenset(end for arc in arcs for end in arc.ends)
    return Rim(points, vertices, part.points[list(feet)], float(part.spans[list(feet)].mean()))


def turned_piece(stack: Stack, belief: Belief) -> Piece:
    """The stack about the axis that suits it best."""
    costs = stack.costs(belief, belief.angles[None], belief.slack)[0]
    kind = int(costs.argmin())
    axis = np.eye(3)[kind] if kind < 3 else max(own_axes(stack, belief), key=lambda axis: abs(axis[2]))
    piece = about(stack, axis, belief)
    return replace(piece, cost=piece.cost + np.r_[AXIS_COSTS, 3 * TILTED][kind], loose=kind == 3)


def own_axes(stack: Stack, belief: Belief) -> Floats:
    """(2, 3): the axis that the rims themselves show, leaning toward the eye and away."""
    ratio, _ = stack.opening(belief.noise)
    return np.array([(*stack.way[0] * np.sqrt(1 - ratio**2), z) for z in (ratio, -ratio)]) @ belief.view.rotation


def about(stack: Stack, axis: Floats, belief: Belief) -> Piece:
    """The stack as a solid of revolution about an axis."""
    view, part = belief.view, stack.part
    heading = view.heading(stack.middles[0], axis)
    if heading @ stack.way[0] < 0:
        axis, heading = -axis, -heading
    way = unit(heading)
    ellipses = np.array([rim.ellipse(way) for rim in stack.rims])
    centres = np.array([*ellipses[:, 0], *([] if stack.tip is None else [stack.tip])])
    rises = np.maximum(np.diff(centres @ way) / norm(heading), 0.01 * part.spans.mean())
    body = _body(stack, norm(ellipses[:, 1]), rises, way, float(norm(heading)))
    body = replace(body, position=view.rays(centres[0])[0], rotation=frame_of(axis), edges=part.edges)
    rows = []
    for ring, (rim, ellipse) in enumerate(zip(stack.rims, ellipses, strict=True)):
        stretch = STEADY if part.trusted and not view.convergence else 1
        rows += rim_marks(body, view, ring, ellipse, way, rim.doubt(way, belief.noise), stretch)
    if stack.tip is not None:
        tip = len(body.vertices) - 1
        span = part.spans[stack.outlines[-1][0].ends[1]]
        rows += [((tip, tip), 0.0, stack.tip, normal, 1 / span) for normal in np.eye(2)]
    if stack.dome:
        top = int((view.project(body.vertices) @ way).argmax())
        point = stack.dome.points[(stack.dome.points @ way).argmax()]
        rows.append(((top, top), 0.0, point, way, 1.5 / part.spans.mean()))
    corners = tuple(
        tuple(SEGMENTS * ring for ring, rim in enumerate(stack.rims) if v in rim.vertices)
        for v in range(len(part.points))
    )
    return settled(part, replace(body, marks=Marks(*map(np.array, zip(*rows, strict=True)))), corners, belief)


def settled(part: Component, body: Body, corners: tuple[tuple[int, ...], ...], belief: Belief) -> Piece:
    """A body fitted to its marks, unless that breaks it, and priced."""
    fitted = fit(belief.view, Candidates.of([body]), body.marks[None])
    errors = misfit(belief.view, fitted, body.marks[None])
    (cost,), _ = belief.weigh(dot(errors, errors), errors.shape[1], np.array([body.shape.size]))
    noise = norm(errors[0]) / np.sqrt(max(errors.shape[1] - body.shape.size - 2, 1))
    if fitted.valid[0]:
        body = replace(body, parameters=fitted.parameters[0], position=fitted.positions[0])
    return Piece(part, body, corners, float(cost), float(noise), belief.angles)


def _body(stack: Stack, radii: Floats, rises: Floats, way: Floats, foreshortening: float) -> Body:
    """A body at the origin. Its parameters are the radii, then the rises from each rim to the next."""
    values = np.r_[radii, rises]
    if stack.dome:
        reach = (stack.dome.points @ way).max() - stack.rims[-1].ellipse(way)[0] @ way
        rim = radii[-1] ** 2 * max(1 - foreshortening**2, 0)
        values = np.r_[values, np.sqrt(max(reach**2 - rim, 0.01 * radii[-1] ** 2)) / foreshortening]
        if len(radii) == 1:
            return Body(CATALOGUE["dome"].shape(SEGMENTS), values, np.zeros(3))
    rows = np.eye(len(values))
    heights = np.cumsum([0 * rows[0], *rows[len(radii) :]], axis=0)
    profile = [(radius, height) for radius, height in zip(rows[: len(radii)], heights, strict=False)]
    if stack.dome:
        angles = np.linspace(0, np.pi / 2, SEGMENTS // 4 + 1)[1:-1]
        profile += [(np.cos(angle) * profile[-1][0], heights[-2] + np.sin(angle) * rows[-1]) for angle in angles]
    if stack.dome or stack.tip is not None:
        profile.append((0 * rows[0], heights[-1]))
    shape = revolution(np.array(profile), values, SEGMENTS)
    return Body(replace(shape, limits=rows), values, np.zeros(3))


def frame_of(axis: Floats) -> Floats:
    """A rotation that takes Z to the axis, and Y as near to up as it can."""
    x = unit(np.cross((0, 0, 1) if abs(axis[2]) < 0.99 else (0, 1, 0), axis))
    return np.stack([x, np.cross(axis, x), axis], axis=1).round(12)


def rim_marks(
    body: Body, view: View, ring: int, ellipse: Floats, way: Floats, span: float, stretch: float
) -> list[tuple[tuple[int, int], float, Floats, Floats, float]]:
    """Rows of marks for a rim's width, its height and its tilt, each on a line through the centre of a ring.

    A point `stretch` radii out along such a line says `stretch` times more of the radius than of the centre.
    """
    first = SEGMENTS * ring
    drawn = view.project(body.vertices[first : first + SEGMENTS])
    phases = (drawn - drawn.mean(0)) @ np.array([-across(way), way]).T
    phases /= np.sqrt(2 * np.mean(phases**2, axis=0)) + 1e-12
    centre, axes, rows = ellipse[0], ellipse[1:], []
    for extreme, normal, out, weight in ((0, across(way), 1, 1), (1, way, stretch, 1), (0, way, stretch, 1 / stretch)):
        vertex = int(phases[:, extreme].argmax())
        ends = first + (vertex + SEGMENTS // 2) % SEGMENTS, first + vertex
        rows += [(ends, (1 + r) / 2, centre + r * phases[vertex] @ axes, normal, weight / span) for r in (out, -out)]
    return rows
