"""SVG as drawing programs save it. The page is its CSS pixels with y negated, and each visible subpath is a stroke.

`document` finds the marks, with the help of `style` and `geometry`. This file decides which of them are the drawing.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...solver.arrays import Floats, arc_length, norm
from ...solver.errors import E3DError
from ...solver.sketch import Role, Sketch, Stroke
from .document import Mark, read_marks
from .fills import bounds, box_share, centre_lines, width_of
from .hiding import clipped, cutting_clips, uncovered
from .style import Colour, Paint

WHITE = (1.0, 1.0, 1.0)
NO_CONTRAST = 0.04  # a colour this near to the paper's does not show
OPAQUE = 0.95
RECTANGULAR = 0.96  # a shape that fills this share of its box is a rectangle, though its corners be round
FULL_PAGE = 0.85  # a rectangle round all else that spans this share of the page is its border
# The widest that a filled shape is and still a stroke, as a share of the drawing's diagonal.
PEN = 0.012  # where a wider one may be a narrow face or a shadow
BRUSH = 0.03  # where no line is stroked, and its outline has too many points for a face
ICON_PEN = 0.09  # where all is filled with one paint
FACE_CORNERS = 12
SEPARATELY = 300  # up to this many thin shapes are traced one by one, which keeps overlapping strokes apart
LINE_WORK = 0.3  # with less line than this share of their borders, wide fills are the drawing and not its shading


def read(data: bytes) -> Sketch:
    marks, page = read_marks(data)
    marks, paper = _without_background(marks, page)
    if not marks:
        raise E3DError("there are no visible lines in the file (text and pictures in an SVG are not read)")
    ribbons = _ribbons(marks, paper)
    clips = [cutting_clips(mark) for mark in marks]
    covers = {i: mark for i, mark in enumerate(marks) if mark not in ribbons and _is_opaque(mark) and not clips[i]}
    strokes = uncovered(clipped(_layers(marks, ribbons, paper), clips), covers)
    return Sketch(tuple(replace(stroke, points=stroke.points * (1, -1)) for stroke in strokes))


def _without_background(marks: list[Mark], page: Floats) -> tuple[list[Mark], Colour | None]:
    """The marks less the page's border and backdrop, and the colour of the paper: None if it cannot be told."""
    paper: Colour | None = WHITE
    for _ in range(4):  # a page, a card on it, and a border for each
        frame = _frame(marks, page)
        if frame is None:
            break
        marks = [mark for mark in marks if mark is not frame]
        if frame.fill and frame.fill.opacity > 0.5:
            paper = frame.fill.colour
    if not any(_contrast(paint, paper) for mark in marks for paint in (mark.stroke, mark.fill)):
        paper = None  # white lines, meant for a dark page
    return marks, paper


def _frame(marks: list[Mark], page: Floats) -> Mark | None:
    """An upright rectangle, perhaps with round corners, that holds all the other marks and is none of the drawing."""
    if len(marks) < 2:
        return None
    boxes = np.array([bounds(mark.lines) for mark in marks])
    largest = int(np.prod(boxes[:, 1] - boxes[:, 0], axis=1).argmax())
    (low, high), others, mark = boxes[largest], np.delete(boxes, largest, axis=0), marks[largest]
    if len(mark.lines) > 1 or box_share(mark.lines[0]) < RECTANGULAR:
        return None
    holds_all = (others[:, 0] > low).all() and (others[:, 1] < high).all()
    fills_page = page.all() and (high - low >= FULL_PAGE * page).all()
    return mark if (holds_all and fills_page if mark.stroke else holds_all or fills_page) else None


def _contrast(paint: Paint | None, paper: Colour | None) -> float:
    if paint is None or paint.colour is None or paper is None:
        return float(paint is not None)
    contrast = max(abs(ours - its) for ours, its in zip(paint.colour, paper, strict=True))
    return contrast if contrast > NO_CONTRAST else 0.0


def _is_opaque(mark: Mark) -> bool:
    return mark.fill is not None and mark.fill.opacity > OPAQUE


def _is_solid_ink(mark: Mark, paper: Colour | None) -> bool:
    """Whether a mark is an area of one colour. Some programs give the outline of a stroke a stroke as well."""
    if mark.fill is None or not _contrast(mark.fill, paper):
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


def _layers(marks: list[Mark], ribbons: dict[Mark, float], paper: Colour | None) -> list[list[Stroke]]:
    """The strokes of each mark."""
    pens = {mark: pen for mark in marks if (pen := mark.fill if mark in ribbons else mark.stroke)}
    lines = {mark: pen for mark, pen in pens.items() if _contrast(pen, paper)}
    areas = [mark for mark in marks if mark not in pens]
    layers = _traced(ribbons)
    if _length(lines) < LINE_WORK * _length(mark for mark in areas if _contrast(mark.fill, paper)):
        layers |= {mark: [_closed(line, mark.role) for line in mark.lines] for mark in areas}
    darkest = max((_contrast(pen, paper) for pen in lines.values()), default=1.0)
    for mark, pen in lines.items():
        strokes = layers.get(mark, []) if mark in ribbons else [Stroke(line, _role(mark, line)) for line in mark.lines]
        # Hidden lines are grey by custom, and no less sure for that.
        strength = pen.opacity * _contrast(pen, paper) / darkest
        layers[mark] = [replace(one, strength=pen.opacity if one.role == "hidden" else strength) for one in strokes]
    return [layers.get(mark, []) for mark in marks]


def _traced(ribbons: dict[Mark, float]) -> dict[Mark, list[Stroke]]:
    """Centre lines. Those of shapes that are traced together are given to the last of them."""
    groups: dict[object, list[Mark]] = {}
    for mark in ribbons:
        is_faint = mark.fill is not None and mark.fill.opacity < 0.5
        group = mark if len(ribbons) <= SEPARATELY else (mark.role, is_faint, *cutting_clips(mark))
        groups.setdefault(group, []).append(mark)
    return {
        group[-1]: [
            stroke if group[0].role == "line" else replace(stroke, role=group[0].role)
            for stroke in centre_lines(group, float(np.median([ribbons[mark] for mark in group])))
        ]
        for group in groups.values()
    }


def _length(marks: Iterable[Mark]) -> float:
    return sum(arc_length(line)[-1] for mark in marks for line in mark.lines)


def _closed(line: Floats, role: Role) -> Stroke:
    return Stroke(line if (line[0] == line[-1]).all() else np.concatenate([line, line[:1]]), role)


def _role(mark: Mark, line: Floats) -> Role:
    """Dashes are a hidden line, and dashes with dots are a centre line."""
    pattern = mark.dashes * 2
    dashes, gaps = pattern[::2], pattern[1::2]
    if mark.role != "line" or not any(gaps) or dashes[0] >= arc_length(line)[-1]:
        return mark.role
    return "guide" if len(mark.dashes) % 2 == 0 and max(dashes) > 3 * min(dashes) else "hidden"
