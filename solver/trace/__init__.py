"""From a sketch to a drawing: strokes are chained, split into pieces, rid of clutter, merged and joined."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, middle_and_diagonal
from ..core.drawing import Drawing
from ..errors import E3DError
from ..sketch import Sketch
from .chains import chained
from .clutter import without_clutter
from .graph import given_graph
from .merge import merge
from .paths import NO_LINES, Paths
from .split import split
from .tangles import refuse_black_page, refuse_scribbled_page


def trace(sketch: Sketch) -> Drawing:
    """A checked sketch as a graph of straight and curved edges, centred, with a diagonal of one."""
    return _normalised(given_graph(sketch) if sketch.edges else _traced(sketch))


def _traced(sketch: Sketch) -> Drawing:
    pieces, hand = split(chained(Paths.of(sketch.strokes)))
    refuse_black_page(pieces)
    pieces = without_clutter(pieces, hand)
    refuse_scribbled_page(pieces)
    vertices, edges = merge(pieces, hand)
    links = [stroke.points[[0, -1]] for stroke in sketch.strokes if stroke.role == "link" and len(stroke.points)]
    return Drawing(vertices, edges, np.reshape(links, (-1, 2, 2)), shake=hand.shake)


def _normalised(drawing: Drawing) -> Drawing:
    ink = np.concatenate([edge.points for edge in drawing.edges] or [np.zeros((1, 2))])
    origin, size = middle_and_diagonal(ink)
    if not size:
        raise E3DError(NO_LINES)

    def moved(points: Floats) -> Floats:
        return (points - origin) / size

    edges = tuple(replace(edge, points=moved(edge.points)) for edge in drawing.edges)
    place = (float(origin[0]), float(origin[1]))
    return Drawing(
        moved(drawing.vertices), edges, moved(drawing.links), drawing.trusted, drawing.shake / size, place, size
    )
