"""SVG as drawing programs save it. The page is its CSS pixels with y negated, and each visible subpath is a stroke.

`document` finds the `marks`, with the help of `style`, `colours` and `geometry`, and `page` sets aside those that are
not the drawing. This file decides which lines the others stand for, and `hiding` has a renderer tell how much of each
shows. resvg cannot do the rest: it gives only pixels, and knows no CSS variables, level 4 colours or `pathLength`.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...solver.core.arrays import Floats, arc_length, norm
from ...solver.errors import E3DError
from ...solver.sketch import Role, Sketch, Stroke
from .colours import Colour, contrast
from .document import read_marks
from .fills import centre_lines, width_of
from .geometry import bounds
from .hiding import covers, shown
from .marks import Mark, length_of
from .page import drawing_on

FAINT = 0.5  # thin shapes that are less opaque are construction, and are not traced together with the others
UNBROKEN = 0.99  # a line whose first dash is this share of it is solid
DOTTED = 3  # a pattern whose longest dash is this many times its shortest has dots between the dashes
# The widest that a filled shape is and still a stroke, as a share of the drawing's diagonal.
PEN = 0.012  # where a wider one may be a narrow face or a shadow
BRUSH = 0.03  # where no line is stroked, and its outline has too many points for a face
ICON_PEN = 0.09  # where all is filled with one paint
FACE_CORNERS = 12  # a flat face has few corners, and the outline of a brush stroke has dozens
SEPARATELY = 300  # up to this many thin shapes are traced one by one, which keeps overlapping strokes apart
LINE_WORK = 0.3  # with less line than this share of their borders, wide fills are the drawing and not its shading


def read(data: bytes) -> Sketch:
    marks, page = read_marks(data)
    marks, paper = drawing_on(page, marks)
    if not marks:
        raise E3DError("there are no visible lines in the file (text and pictures in an SVG are not read)")
    ribbons = _ribbons(marks, paper)
    strokes = shown(_layers(marks, ribbons, paper), covers([mark for mark in marks if mark not in ribbons], paper))
    return Sketch(tuple(replace(stroke, points=stroke.points * (1, -1)) for stroke in strokes))


def _is_solid_ink(mark: Mark, paper: Colour | None) -> bool:
    """Whether a mark is an area of one colour. Some programs give the outline of a stroke a stroke as well."""
    if mark.fill is None or not contrast(mark.fill, paper):
        return False
    if mark.stroke is None:
        return True
    closed = all((line[0] == line[-1]).all() for line in mark.lines)
    return closed and mark.stroke.colour == mark.fill.colour


def _ribbons(marks: list[Mark], paper: Colour | None) -> dict[Mark, float]:
    """The filled shapes that are strokes of a pen, with their widths."""
    inked = [mark for mark in marks if _is_solid_ink(mark, paper)]
    if not inked:
        return {}
    low, high = bounds([line for mark in marks for line in mark.lines])
    among_lines = any(mark.stroke for mark in set(marks) - set(inked))
    one_paint = len({mark.fill for mark in inked}) == 1

    def widest(mark: Mark) -> float:
        if among_lines:
            return PEN
        return ICON_PEN if one_paint else BRUSH if sum(map(len, mark.lines)) > FACE_CORNERS else PEN

    return {mark: width for mark in inked if 0 < (width := width_of(mark)) < widest(mark) * norm(high - low)}


def _layers(marks: list[Mark], ribbons: dict[Mark, float], paper: Colour | None) -> dict[Mark, list[Stroke]]:
    """The strokes of each mark."""
    pens = {mark: pen for mark in marks if (pen := mark.fill if mark in ribbons else mark.stroke)}
    lines = {mark: pen for mark, pen in pens.items() if contrast(pen, paper)}
    areas = [mark for mark in marks if mark not in pens]
    layers = _traced(ribbons)
    if length_of(lines) < LINE_WORK * length_of(mark for mark in areas if contrast(mark.fill, paper)):
        layers |= {mark: [_closed(line, mark.role) for line in mark.lines] for mark in areas}
    darkest = max((contrast(pen, paper) for pen in lines.values()), default=1.0)
    for mark, pen in lines.items():
        strokes = layers.get(mark, []) if mark in ribbons else [Stroke(line, _role(mark, line)) for line in mark.lines]
        # Hidden lines are grey by custom, and no less sure for that.
        strength = pen.opacity * contrast(pen, paper) / darkest
        layers[mark] = [replace(one, strength=pen.opacity if one.role == "hidden" else strength) for one in strokes]
    return {mark: layers.get(mark, []) for mark in marks}


def _traced(ribbons: dict[Mark, float]) -> dict[Mark, list[Stroke]]:
    """Centre lines. Those of shapes that are traced together are given to the last of them."""
    groups: dict[object, list[Mark]] = {}
    for mark in ribbons:
        is_faint = mark.fill is not None and mark.fill.opacity < FAINT
        group = mark if len(ribbons) <= SEPARATELY else (mark.role, is_faint, *mark.veils)
        groups.setdefault(group, []).append(mark)
    return {
        group[-1]: [
            stroke if group[0].role == "line" else replace(stroke, role=group[0].role)
            for stroke in centre_lines(group, float(np.median([ribbons[mark] for mark in group])))
        ]
        for group in groups.values()
    }


def _closed(line: Floats, role: Role) -> Stroke:
    return Stroke(line if (line[0] == line[-1]).all() else np.concatenate([line, line[:1]]), role)


def _role(mark: Mark, line: Floats) -> Role:
    """Dashes are a hidden line, and dashes with dots are a centre line."""
    pattern = mark.dashes * 2
    dashes, gaps = pattern[::2], pattern[1::2]
    if mark.role != "line" or not any(gaps) or dashes[0] >= UNBROKEN * arc_length(line)[-1]:
        return mark.role
    return "guide" if len(mark.dashes) % 2 == 0 and max(dashes) > DOTTED * min(dashes) else "hidden"
