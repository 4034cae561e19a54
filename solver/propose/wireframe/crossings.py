"""Take a round part off the part that it is fused with, where the lines of the one cross those of the other."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from ...core.arrays import Floats, norm
from .graph import ARC, BENT, Component, Line, connected
from .stacks import stack_of

BRANCHED = range(9, 30)  # lines in a stack with a branch
IN_LINE = 1.03  # two lines and the gap between them are no longer than this many times the straight way


def uncrossed(part: Component) -> tuple[list[Component], list[Floats]]:
    """A component in pieces, and the places on the page at which a rim of one lies on an edge of another."""
    if not part.curves.any() and len(part.lines) == len({frozenset(line.ends) for line in part.lines}):
        return [part], []
    points, lines, touches = list(part.points), list(part.lines), []
    degrees = part.degrees
    tips = set(np.flatnonzero(degrees == 2))
    for vertex in np.flatnonzero(degrees == 4).tolist():
        meeting = [line for line in lines if vertex in line.ends]
        curves = [line for line in meeting if line.bow > BENT]
        others = [sum(line.ends) - vertex for line in meeting]
        doubled = [line for line, end in zip(meeting, others, strict=True) if others.count(end) == 2 and end in tips]
        if doubled and not curves:
            lines = [line for line in lines if line not in doubled]  # where a roller lies on a face, there and back
        elif len(meeting) == 4 and len(curves) == 2:
            for line in curves:
                ends = [len(points) if end == vertex else end for end in line.ends]
                lines[lines.index(line)] = Line((ends[0], ends[1]), line.points, line.edges)
            points.append(points[vertex])
            touches.append(points[vertex])
    if lines == list(part.lines):
        return _unbranched(part), []
    pieces = connected(np.array(points), lines, part.trusted)
    apart = not touches or (len(pieces) > 1 and all(map(stack_of, pieces[1:])))
    return (pieces, touches) if apart else (_unbranched(part), [])


def _unbranched(part: Component) -> list[Component]:
    """A branch that crosses its host's outline breaks it and hangs on it. This mends the one and frees the other."""
    straight = [line for line in part.lines if line.bow < ARC]
    if len(part.lines) not in BRANCHED or len(straight) > len(part.lines) / 2 or stack_of(part):
        return [part]
    ends = [line.leaving(end) for line in straight for end in line.ends]
    for first, second in combinations(ends, 2):
        whole = Line(
            (first.ends[1], second.ends[1]), np.array([first.points[-1], second.points[-1]]), first.edges | second.edges
        )
        length, gap = norm(whole.points[1] - whole.points[0]), norm(second.points[0] - first.points[0])
        path = gap + sum(norm(line.points[-1] - line.points[0]) for line in (first, second))
        if path < IN_LINE * length and first.edges != second.edges:
            rest = [line for line in part.lines if line not in (first, first.reverse, second, second.reverse)]
            pieces = connected(part.points, [*rest, whole], part.trusted)
            if len(pieces) > 1 and all(map(stack_of, pieces)):
                return pieces
    return [part]
