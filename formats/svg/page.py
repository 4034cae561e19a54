"""What in an SVG is not the drawing: the paper, a border round it, and scraps that were left beside it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...solver.core.arrays import Bools, Floats
from .colours import BLACK, WHITE, Colour, Paint, contrast
from .geometry import bounds, box_share
from .marks import Mark, Page, length_of

MOST_FRAMES = 4  # a page, a card on it, and a border for each
RECTANGULAR = 0.96  # a shape that fills this share of its box is a rectangle, though its corners be round
FULL_PAGE = 0.85  # a rectangle round all else that spans this share of the page is its border
OVERSHOOT = 0.01  # as a share of the page: a drawing that is cropped to fit passes its edge by less
TINTS_PAPER = 0.5  # a backdrop that is more opaque than this is nearer to its own colour than to what is under it
DARK_INK = 0.3  # what is this near to black was not drawn for a dark page
MOSTLY_WHITE = 2  # white lines this many times as long as the rest are the drawing. A halo is as long as its line.


def drawing_on(page: Page, marks: list[Mark]) -> tuple[list[Mark], Colour | None]:
    """The marks of the drawing itself, and the colour of the paper: None if it cannot be told."""
    backdrops = [page.background]
    for _ in range(MOST_FRAMES):
        if (frame := _frame(marks, page.size)) is None:
            break
        under, over = marks[: (place := marks.index(frame))], marks[place + 1 :]
        marks = over if over and frame.is_opaque(frame.fill) and not frame.veils else under + over  # a fresh page
        backdrops.append(frame.fill)
    marks = _without_scraps(marks, page.size)
    papers = [paint.colour for paint in backdrops if paint and paint.opacity > TINTS_PAPER]
    if not papers:
        return marks, None if _is_for_a_dark_page(marks) else WHITE
    return marks, papers[-1] if any(_inks(mark, papers[-1]) for mark in marks) else None


def _inks(mark: Mark, paper: Colour | None) -> list[Paint]:
    """The paints of a mark that show on a paper."""
    return [paint for paint in (mark.stroke, mark.fill) if paint and contrast(paint, paper)]


def _is_for_a_dark_page(marks: list[Mark]) -> bool:
    if any(contrast(ink, BLACK) < DARK_INK for mark in marks for ink in _inks(mark, WHITE)):
        return False
    white = length_of(mark for mark in marks if not _inks(mark, WHITE))
    return white > 0 and white > MOSTLY_WHITE * length_of(mark for mark in marks if _inks(mark, WHITE))


def _frame(marks: list[Mark], size: Floats) -> Mark | None:
    """An upright rectangle, perhaps with round corners, that holds the other marks and is none of the drawing."""
    if len(marks) < 2:
        return None
    boxes = np.array([bounds(mark.lines) for mark in marks])
    largest = int((np.prod(boxes[:, 1] - boxes[:, 0], axis=1) * _on_page(boxes, size)).argmax())
    (low, high), others, mark = boxes[largest], np.delete(boxes, largest, axis=0), marks[largest]
    if len(mark.lines) > 1 or box_share(mark.lines[0]) < RECTANGULAR:
        return None
    held = ((others[:, 0] > low) & (others[:, 1] < high)).all(axis=1)
    off_page = size.all() & (np.abs(others - size / 2) > (0.5 + OVERSHOOT) * size).any(axis=(1, 2))
    holds_all = (held | off_page).all() and held.sum() >= (~held & _on_page(others, size)).sum() and held.any()
    fills_page = size.all() and (high - low >= FULL_PAGE * size).all()
    return mark if (holds_all and fills_page if mark.stroke else holds_all or fills_page) else None


def _on_page(boxes: Floats, size: Floats) -> Bools:
    """Which boxes touch the page. All count if it has no size, or if the whole drawing lies beside it."""
    touches = ((boxes[:, 1] >= 0) & (boxes[:, 0] <= size)).all(axis=1)
    return touches if size.all() and touches.any() else np.ones_like(touches)


def _without_scraps(marks: list[Mark], size: Floats) -> list[Mark]:
    """A drawing that runs over the edge of the page stays whole. What lies off the page and apart from it goes."""
    boxes = np.array([bounds([line]) for mark in marks for line in mark.lines]).reshape(-1, 2, 2)
    on_page = _on_page(boxes, size)
    if on_page.all():
        return marks
    kept = iter(_joined(boxes[..., 0], on_page) & _joined(boxes[..., 1], on_page))
    marks = [replace(mark, lines=[line for line in mark.lines if next(kept)]) for mark in marks]
    return [mark for mark in marks if mark.lines]


def _joined(intervals: Floats, chosen: Bools) -> Bools:
    """Which intervals a chain of overlaps joins to a chosen one."""
    low, high = intervals[intervals[:, 0].argsort()].T
    gaps = low[1:][low[1:] > np.maximum.accumulate(high)[:-1]]
    runs = np.searchsorted(gaps, intervals[:, 0], side="right")
    return np.isin(runs, runs[chosen])
