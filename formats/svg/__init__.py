"""SVG: each visible subpath is a stroke."""

from __future__ import annotations

import io

import numpy as np
import svgelements as se

from ...solver.errors import E3DError
from ...solver.sketch import Sketch, Stroke


def read(data: bytes) -> Sketch:
    try:
        document = se.SVG.parse(io.BytesIO(data))
    except SyntaxError as fault:
        raise E3DError(f"not valid SVG: {fault}") from fault
    strokes = []
    for shape in document.elements():
        if not isinstance(shape, se.Shape) or shape.stroke is None or shape.stroke.value is None:
            continue
        dashed = shape.values.get("stroke-dasharray", "none") != "none"
        for subpath in abs(se.Path(shape)).as_subpaths():
            points = [[[subpath[0].end.x, subpath[0].end.y]]]
            for segment in list(subpath)[1:]:
                points.append(segment.npoint(np.linspace(0, 1, 2 if isinstance(segment, se.Linear) else 49)[1:]))
            strokes.append(Stroke(np.concatenate(points) * (1, -1), "hidden" if dashed else "line"))
    return Sketch(tuple(strokes))
