"""A graph that was given as one: with its Béziers sampled and its junctions left alone."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, bezier_points, cross2, norm
from ..core.drawing import Drawing, Edge
from ..sketch import Sketch

CURVE_POINTS = 24  # at least this many along a curve
FLAT = 0.002  # a Bézier that strays from its chord by less than this share of it is a straight line


def given_graph(sketch: Sketch) -> Drawing:
    """The sketch's graph in the page's units, less its guides and the vertices that no line reaches."""
    vertices = np.asarray(sketch.vertices)
    lines, links = [], []
    for number, edge in enumerate(sketch.edges):
        points = vertices[list(edge.ends)]
        if edge.role == "link":
            links.append(points)
        elif edge.role != "guide":
            if edge.bezier is not None:
                points = _curve(points, edge.bezier)
            if edge.ends[0] != edge.ends[1] or len(points) > 2:
                lines.append((number, edge, points))
    used = sorted({end for _, edge, _ in lines for end in edge.ends})
    new = {old: new for new, old in enumerate(used)}
    edges = tuple(
        Edge((new[edge.ends[0]], new[edge.ends[1]]), points, (number,), edge.role == "hidden")
        for number, edge, points in lines
    )
    return Drawing(vertices[used], edges, np.reshape(links, (-1, 2, 2)), trusted=True)


def _curve(ends: Floats, inner: Floats) -> Floats:
    """Points along a chain of cubics, or just its ends if it is straight."""
    controls = np.concatenate([ends[:1], inner, ends[1:]])
    points = bezier_points(controls, max(CURVE_POINTS // (len(controls) // 3), 6))
    chord = ends[1] - ends[0]
    flat = np.abs(cross2(points - ends[0], chord)).max() <= FLAT * chord @ chord
    return ends if flat and norm(points - ends[0]).max() <= 1.01 * norm(chord) else points
