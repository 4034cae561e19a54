"""Take a round part off the part that it is fused with, where the lines of the one cross those of the other."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Floats
from .graph import BENT, Component, Line, connected
from .stacks import stack_of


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
            lines = [line for line in lines if line not in doubled]  # a line of tangency, drawn there and back
        elif len(meeting) == 4 and len(curves) == 2:
            for line in curves:
                ends = [len(points) if end == vertex else end for end in line.ends]
                lines[lines.index(line)] = Line((ends[0], ends[1]), line.points, line.edges)
            points.append(points[vertex])
            touches.append(points[vertex])
    if lines == list(part.lines):
        return [part], []
    pieces = connected(np.array(points), lines, part.trusted)
    apart = not touches or (len(pieces) > 1 and all(map(stack_of, pieces[1:])))
    return (pieces, touches) if apart else ([part], [])
