"""Strokes just as they were drawn, for the network, which tells clutter from edges by itself."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from ..core.drawing import Drawing, Edge
from ..see.page import framing
from ..sketch import Stroke


def as_drawn(strokes: Sequence[Stroke], numbers: Iterable[int], traced: Drawing) -> Drawing:
    """Some strokes as the edges of a drawing on the network's page, with the hand that tracing measured."""
    lines = {i: strokes[i] for i in numbers if strokes[i].role in ("line", "hidden") and len(strokes[i].points) > 1}
    middle, side = framing(np.concatenate([stroke.points for stroke in lines.values()]))
    edges = tuple(
        Edge((2 * n, 2 * n + 1), (stroke.points - middle) / side, (i,), stroke.role == "hidden")
        for n, (i, stroke) in enumerate(lines.items())
    )
    vertices = np.concatenate([edge.points[[0, -1]] for edge in edges])
    return Drawing(vertices, edges, shake=traced.shake * traced.size / side, origin=(middle[0], middle[1]), size=side)
