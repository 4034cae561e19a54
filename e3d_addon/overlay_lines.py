"""What the overlay shows, as coloured line segments in the world."""

from __future__ import annotations

import colorsys
from collections.abc import Iterator

import numpy as np

from ..solver.core.arrays import Floats, arc_length, norm
from ..solver.core.rays import lifted, magnification
from ..solver.edits.outline import outline
from .reading.page import Page
from .reading.strokes import read_strokes
from .scene.record import Record
from .scene.sync import stroke_numbers
from .scene.tags import collection_of

Colour = tuple[float, float, float, float]

RED: Colour = (1.0, 0.1, 0.1, 1.0)
STEP = 0.01  # as a share of the drawing's size: much shorter segments give ragged lines
RING = 0.015  # the radius of the mark on an open end, as a share of the drawing's size
CIRCLE = np.stack([np.cos(turn := np.linspace(0, 2 * np.pi, 17)), np.sin(turn)], axis=1)


def colour_of(key: str) -> Colour:
    """A part's colour. It lasts as long as the part's object, and is never near red."""
    return (*colorsys.hsv_to_rgb(0.13 + 0.68 * (int(key) * 0.618034 % 1), 0.7, 1.0), 1.0)


def overlay_lines(record: Record) -> Iterator[tuple[Floats, Colour, bool]]:
    """Segments (n, 2, 3), their colour, and whether they are drawn bold. Strokes that are new since have none."""
    state = record.state
    page = Page(read_strokes(record.sources, in_redraw=True), state.viewpoint)
    if not page.strokes or collection_of(record.scene, record.sources[0]) != record.collection:  # another drawing shows
        return
    now, camera = stroke_numbers(state.strokes, page.keys), state.viewpoint.camera
    size = float(norm(np.ptp(page.points, axis=0))) or 1.0
    colours = dict.fromkeys(state.model.unexplained, RED)
    for key, part in zip(state.keys, state.model.parts[: state.drawn_count], strict=False):
        colours = dict.fromkeys(part.strokes, colour_of(key)) | colours
        if not state.behind_strokes:
            yield lifted(camera, outline(part, state.model.camera), page.depth), colour_of(key), False
    for number in colours.keys() & now.keys():
        yield _segments(_thinned(page.strokes[now[number]].points, STEP * size)), colours[number], True
    radius = RING * size * magnification(camera, page.depth)
    for end in state.model.open_ends:
        yield _segments(lifted(camera, end + radius * CIRCLE, page.depth)), RED, True


def _thinned(points: Floats, step: float) -> Floats:
    return points[np.union1d(np.unique(arc_length(points) // step, return_index=True)[1], len(points) - 1)]


def _segments(points: Floats) -> Floats:
    return np.stack([points[:-1], points[1:]], axis=1)
