"""From a sketch to a drawing: strokes are chained, split into pieces, rid of clutter, merged and joined."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats, norm
from ..drawing import Drawing
from ..errors import E3DError
from ..sketch import Sketch
from .chains import chained
from .clutter import without_clutter
from .graph import given_graph
from .merge import merge
from .paths import Paths
from .split import split


def trace(sketch: Sketch) -> Drawing:
    """The sketch as a graph of straight and curved edges, centred, with a diagonal of one."""
    return _normalised(given_graph(sketch) if sketch.edges else _traced(sketch))


def _traced(sketch: Sketch) -> Drawing:
    pieces, hand = split(chained(Paths.of(sketch.strokes)))
    vertices, edges = merge(without_clutter(pieces, hand), hand)
    links = [stroke.points[[0, -1]] for stroke in sketch.strokes if stroke.role == "link" and len(stroke.points)]
    return Drawing(vertices, edges, np.reshape(links, (-1, 2, 2)), shake=hand.shake)


def _normalised(drawing: Drawing) -> Drawing:
    ink = np.concatenate([edge.points for edge in drawing.edges] or [np.zeros((1, 2))])
    origin, size = (ink.min(0) + ink.max(0)) / 2, float(norm(np.ptp(ink, axis=0)))
    if not size:
        raise E3DError("The sketch has no lines: draw the edges of a solid.")

    def moved(points: Floats) -> Floats:
        return (points - origin) / size

    edges = tuple(replace(edge, points=moved(edge.points)) for edge in drawing.edges)
    place = (float(origin[0]), float(origin[1]))
    return Drawing(
        moved(drawing.vertices), edges, moved(drawing.links), drawing.trusted, drawing.shake / size, place, size
    )
