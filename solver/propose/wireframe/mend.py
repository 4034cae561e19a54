"""Make a wireframe into the graph that a drawing program should have saved.

Tracing leaves a line whole where another stops on it, and keeps one line where two parts share an edge.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from ...core.arrays import Floats, arc_length, cross2, dot, norm, resample, unit
from ...core.drawing import Drawing
from .faces import face_sets, short_cycles
from .graph import ARC, Component, Line, connected, lines_of, to_segments

ON_A_CURVE, ON_A_LINE = 2.6, 0.7  # tolerances: how near an end has to be to what it stops on
ASTRAY = 0.05  # in diagonals: the tolerance for a loose end in a given graph, whose noise is not known yet
TANGENT = 0.45  # the sine of the angle at which a loose end counts as much as one a tolerance away
STRAIGHT_ON = np.cos(np.radians(14))
MOST_LINES = 400  # a cluster with more is left as traced
MOST_PEELS, MOST_LACKING = 12, 8
SAMPLES = 96  # along a line, to find where another stops on it
FEWEST_TO_MEND, FEWEST_TO_PEEL = 7, 19  # lines: a wedge that lacks two, and more than two wedges have


def mended(drawing: Drawing) -> list[Component]:
    """The components, with outlines joined to their rims and, if they were traced, touching parts taken apart."""
    points, lines = list(drawing.vertices), lines_of(drawing)
    if len(lines) > MOST_LINES:
        return connected(drawing.vertices, lines, drawing.trusted)
    if drawing.trusted:
        lines = _onto_curves(points, lines, loose=ASTRAY, others=0)
        return connected(np.array(points), lines, trusted=True)
    for i, line in enumerate(lines):
        if line.ends[0] == line.ends[1]:  # where the pen began a loop means nothing
            lines[i] = Line((len(points), len(points)), line.points, line.edges)
            points.append(line.points[0])
    lines = _onto_curves(points, lines, loose=drawing.tolerance, others=drawing.tolerance / 2)
    parts = connected(np.array(points), lines, trusted=False)
    straight = np.reshape([line.points[[0, -1]] for line in lines if line.bow < ARC], (-1, 2, 2))
    return [piece for part in parts for piece in _closed(part, straight, drawing.tolerance)]


def _onto_curves(points: list[Floats], lines: list[Line], loose: float, others: float) -> list[Line]:
    """Join each end that is at no corner of three lines to the curve that it stops on at a tangent.

    `loose` is the tolerance for an end that meets nothing, and `others` for the rest.
    """
    curves = [i for i, line in enumerate(lines) if line.bow > ARC]
    degrees = np.bincount([end for line in lines for end in line.ends])
    shares = np.where(degrees == 1, 1, others / loose) * (degrees != 3) * (degrees > 0)
    if not curves or not shares.any():
        return lines
    samples = np.array([resample(lines[i].points, SAMPLES) for i in curves])
    tangents = unit(np.gradient(samples, axis=1))
    ends, cuts = [list(line.ends) for line in lines], defaultdict(list)
    for i, line in enumerate(lines):
        for side in (0, -1) if line.ends[0] != line.ends[1] else ():
            vertex, way = line.ends[side], unit(line.points[side] - line.points[1 + 3 * side])
            costs = norm(samples - line.points[side]) / loose + (cross2(tangents, way) / TANGENT) ** 2
            costs[[vertex in lines[k].ends for k in curves]] = np.inf
            k, at = np.unravel_index(costs.argmin(), costs.shape)
            if costs[k, at] < ON_A_CURVE * shares[vertex]:
                ends[i][side] = len(points)
                cuts[curves[k]].append((at / (SAMPLES - 1), len(points)))
                points.append(samples[k, at])
    moved = [Line((a, b), line.points, line.edges) for (a, b), line in zip(ends, lines, strict=True)]
    return [piece for i, line in enumerate(moved) for piece in _cut(line, cuts[i])]


def _cut(line: Line, cuts: list[tuple[float, int]]) -> Iterator[Line]:
    """A line in pieces, given the share of its length at which each new vertex is."""
    along = arc_length(line.points)
    for (start, a), (stop, b) in pairwise([(0.0, line.ends[0]), *sorted(cuts), (1.0, line.ends[1])]):
        low, high = start * along[-1], stop * along[-1] + 1e-9
        at = np.r_[low, along[(along > low + 1e-9) & (along < high - 2e-9)], high]
        points = np.stack([np.interp(at, along, column) for column in line.points.T], axis=1)
        yield Line((a, b), points, line.edges) if cuts else line


def _closed(part: Component, ink: Floats, tolerance: float) -> list[Component]:
    """A component as closed ones, by the first repair that works, or else as it is."""
    degrees = part.degrees
    if len(part.lines) < FEWEST_TO_MEND or (degrees == 3).all():
        return [part]
    pieces = _taken_apart(part, tolerance) if degrees.max() > 3 and len(part.lines) >= FEWEST_TO_PEEL else []
    pieces = pieces if len(pieces) > 1 else [part]
    completed = (Component(piece.points, tuple(_completed(piece, ink, tolerance)), trusted=False) for piece in pieces)
    return [whole if face_sets(whole) else piece for piece, whole in zip(pieces, completed, strict=True)]


def _completed(part: Component, ink: Floats, tolerance: float) -> list[Line]:
    """The lines, with the edges that corners lack because they were drawn along other straight ink (n, 2, 2)."""
    points, lines, degrees = part.points, list(part.lines), part.degrees.copy()
    lacking = np.flatnonzero(degrees < 3).tolist()[:MOST_LACKING]
    options = [(a, b, -1) for a, b in combinations(lacking, 2)]
    # An edge may also have been ended at a corner that it only passes.
    options += [(a, b, i) for a in lacking for i, line in enumerate(lines) for b in line.ends if degrees[b] > 3]
    for a, b, i in sorted(options, key=lambda option: float(norm(points[option[0]] - points[option[1]]))):
        start = b if i < 0 else sum(lines[i].ends) - b
        needed = degrees[a] < 3 and (degrees[b] < 3 if i < 0 else degrees[b] > 3 and b in lines[i].ends)
        new = start != a and all(set(line.ends) != {a, start} for line in lines)
        if needed and new and _off_ink(np.linspace(points[start], points[a], 7), ink) < ON_A_LINE * tolerance:
            if i < 0:
                lines.append(Line((start, a), points[[start, a]], frozenset()))
            else:
                lines[i] = Line((start, a), points[[start, a]], lines[i].edges)
            degrees[[a, b]] += (1, 1 if i < 0 else -1)
    return lines


def _off_ink(points: Floats, ink: Floats) -> float:
    """How far the farthest of the points is from straight ink (n, 2, 2)."""
    return float(norm(to_segments(points, ink)).min(1, initial=np.inf).max())


def _taken_apart(part: Component, tolerance: float) -> list[Component]:
    """The parts of a component, if it is several that were each drawn whole."""
    closed: list[Component] = []
    waiting = connected(part.points, _with_junctions(part, tolerance), trusted=False)
    while waiting:
        piece = waiting.pop()
        simple = (piece.degrees == 3).all()
        if not simple and len(closed) < MOST_PEELS and (peeled := _peeled(piece)):
            closed.append(peeled[0])
            waiting += peeled[1:]
        else:
            closed.append(piece)
    return closed


def _with_junctions(part: Component, tolerance: float) -> list[Line]:
    """The lines, each straight one cut where a corner of only one or two others lies on it."""
    starts, stops = part.points[part.ends.T]
    steps, cuts = stops - starts, defaultdict(list)
    for vertex in np.flatnonzero(part.degrees < 3).tolist():
        shares = dot(part.points[vertex] - starts, steps) / (dot(steps, steps) + 1e-12)
        off = np.abs(cross2(unit(steps), part.points[vertex] - starts))
        off[(shares <= 0) | (shares >= 1) | part.curves | (part.ends == vertex).any(1)] = np.inf
        if off.min() < ON_A_LINE * tolerance:
            cuts[int(off.argmin())].append((shares[off.argmin()], vertex))
    return [piece for i, line in enumerate(part.lines) for piece in _cut(line, cuts[i])]


def _peeled(part: Component) -> list[Component]:
    """A box or wedge that has one face free, and then what is left of the component. Nothing if there is none."""
    at: list[dict[int, Line]] = [{} for _ in part.points]
    for line in part.lines:
        at[line.ends[0]][line.ends[1]] = at[line.ends[1]][line.ends[0]] = line
    for cap in short_cycles([set(near) for near in at]):
        if any(len(at[vertex]) != 3 for vertex in cap):
            continue
        far = [next(v for v in at[vertex] if v not in cap) for vertex in cap]
        paths = [_straight_path(part, at, far[i - 1], stop) for i, stop in enumerate(far) if far[i - 1] != stop]
        if len(set(far)) not in (len(cap), len(cap) / 2) or not all(paths):
            continue
        own = list(dict.fromkeys(line for vertex in cap for line in at[vertex].values()))
        seams = {frozenset(path[:: len(path) - 1]): [at[a][b] for a, b in pairwise(path)] for path in paths}
        across = [
            Line((min(k), max(k)), part.points[sorted(k)], frozenset().union(*(s.edges for s in seams[k])))
            for k in seams
        ]
        rest = _needed([line for line in part.lines if line not in own], sum(seams.values(), []))
        if rest:
            return connected(part.points, own + across, trusted=False)[:1] + connected(part.points, rest, trusted=False)
    return []


def _straight_path(part: Component, at: list[dict[int, Line]], start: int, stop: int) -> list[int]:
    """The vertices on a straight run of lines between two, or none."""
    path, way = [start], unit(part.points[stop] - part.points[start])
    while stop not in at[path[-1]]:
        onward = [v for v, line in at[path[-1]].items() if v not in path and _way(line, path[-1]) @ way > STRAIGHT_ON]
        if not onward:
            return []
        path.append(onward[0])
    return [*path, stop]


def _way(line: Line, vertex: int) -> Floats:
    points = line.leaving(vertex).points
    return unit(points[-1] - points[0])


def _needed(lines: list[Line], seams: list[Line]) -> list[Line]:
    """The lines less those seams that only the peeled part needed: they dangle, or cross from one edge to another."""
    while True:
        ways: dict[int, dict[Line, Floats]] = defaultdict(dict)
        for line in lines:
            for end in line.ends:
                ways[end][line] = _way(line, end)

        def stub(line: Line, vertex: int, ways: dict[int, dict[Line, Floats]] = ways) -> bool:
            own, others = ways[vertex][line], [way for other, way in ways[vertex].items() if other is not line]
            if any(own @ way < -STRAIGHT_ON for way in others):
                return False
            return len(others) < 2 or (len(others) == 2 and others[0] @ others[1] < -STRAIGHT_ON)

        spare = [line for line in lines if line in seams and any(stub(line, end) for end in line.ends)]
        if not spare:
            return lines
        lines = [line for line in lines if line is not spare[0]]
