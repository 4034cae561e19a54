"""Where a straight line runs smoothly into an arc, tracing may leave one curve. Proposers need its pieces too."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.arrays import Floats, arc_length, cross2, norm, resample, unit
from ...core.clues import Arcs
from ...core.drawing import Drawing, Edge

POINTS = 32
NO_ELLIPSE, STRAIGHT = 0.2, 0.3  # in tolerances: how far a curve strays from any ellipse, and a piece from its chord
SHORTEST = 0.05


def with_pieces(drawing: Drawing) -> Drawing:
    """The drawing and, for each curve that is no ellipse, its straight ends and the bend between them."""
    arcs = Arcs.of(drawing)
    mixed = arcs.edges[arcs.errors(arcs.own_forms) > NO_ELLIPSE * drawing.tolerance]
    vertices, edges = list(drawing.vertices), list(drawing.edges)
    for edge in (drawing.edges[i] for i in mixed if drawing.edges[i].ends[0] != drawing.edges[i].ends[1]):
        points = resample(edge.points, POINTS)
        first, last = (_straight_run(run, STRAIGHT * drawing.tolerance) for run in (points, points[::-1]))
        last = POINTS - 1 - last
        if (first, last) == (0, POINTS - 1) or last < first - 2:
            continue
        start, stop = (
            (len(vertices) if first else edge.ends[0]),
            (len(vertices) + 1 if last < POINTS - 1 else edge.ends[1]),
        )
        vertices += [points[first], points[last]]
        pieces = (
            ((edge.ends[0], start), points[[0, first]]),
            ((start, stop), points[max(first - 1, 0) : last + 2]),
            ((stop, edge.ends[1]), points[[last, -1]]),
        )
        edges += [Edge(ends, run, edge.sources) for ends, run in pieces if arc_length(run)[-1] > SHORTEST]
    return replace(drawing, vertices=np.array(vertices), edges=tuple(edges))


def _straight_run(points: Floats, stray: float) -> int:
    """The last point up to which a polyline keeps to its chord, or zero if that is not far."""
    offsets = points - points[0]
    strays = np.tril(np.abs(cross2(unit(offsets)[:, None], offsets))).max(1)
    last = int(np.argmax(np.append(strays, np.inf) > stray)) - 1
    return last if norm(offsets[last]) > SHORTEST else 0
