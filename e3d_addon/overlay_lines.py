"""What the overlay shows, as coloured line segments in the world."""

from __future__ import annotations

import colorsys
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from ..solver.core.arrays import Floats, arc_length, norm, transformed
from ..solver.core.rays import depth_of, lifted, magnification
from ..solver.edits.numbering import stood_for
from ..solver.edits.outline import outline
from .advice import doubtful
from .scene.record import Record
from .scene.state import State
from .scene.tags import collection_of
from .sheets import Sheet

Colour = tuple[float, float, float, float]
Lines = tuple[Floats, Colour, bool]  # segments (n, 2, 3), their colour, and whether they are drawn bold

RED: Colour = (1.0, 0.1, 0.1, 1.0)
AMBER: Colour = (1.0, 0.6, 0.05, 1.0)
WHITE: Colour = (1.0, 1.0, 1.0, 1.0)
FAINT = 0.12  # the opacity of the strokes of another view
BOX = np.array([(i + j, i + (j + 1) % 4) for i in (0, 4) for j in range(4)] + [(j, j + 4) for j in range(4)])
STEP = 0.01  # as a share of the drawing's size: much shorter segments give ragged lines
RING = 0.015  # the radius of the mark on an open end, as a share of the drawing's size
CIRCLE = np.stack([np.cos(turn := np.linspace(0, 2 * np.pi, 17)), np.sin(turn)], axis=1)


def colour_of(key: str) -> Colour:
    """A part's colour. It lasts as long as the part's object, and is never near red."""
    return (*colorsys.hsv_to_rgb(0.13 + 0.68 * (int(key) * 0.618034 % 1), 0.7, 1.0), 1.0)


def overlay_lines(record: Record, shown: Sequence[tuple[Sheet, bool]]) -> Iterator[Lines]:
    """For the sheets that are `in_sight`. Strokes that are new since the model was made have no lines."""
    state = record.state
    if collection_of(record.scene, record.sources[0]) != record.collection:  # another drawing shows
        return
    colours = dict.fromkeys((state.strokes[i] for i in state.model.unexplained), RED)
    for key, part in zip(state.keys, state.model.parts[: state.drawn_count], strict=False):
        if key in record.objects:
            colours = dict.fromkeys((state.strokes[i] for i in part.strokes), colour_of(key)) | colours
    for sheet, is_faced in shown:
        if sheet.is_first and sheet.lines and is_faced:
            yield from _on_page(state, np.concatenate(list(sheet.lines.values())))
        for segments, colour in _coloured(sheet, colours):
            yield segments, (*colour[:3], 1.0 if is_faced else FAINT), is_faced
    for obj, _ in doubtful(record):
        corners = transformed(np.array(obj.matrix_world), np.array(obj.bound_box))
        yield corners[BOX], AMBER, False


def picked_lines(shown: Sequence[tuple[Sheet, bool]], keys: Collection[int]) -> Iterator[Lines]:
    for sheet, _ in shown:
        for segments, colour in _coloured(sheet, dict.fromkeys(keys, WHITE)):
            yield segments, colour, True


def _coloured(sheet: Sheet, colours: Mapping[int, Colour]) -> Iterator[tuple[Floats, Colour]]:
    step = STEP * _size(np.concatenate(list(sheet.lines.values()))) if sheet.lines else 0
    return ((_segments(_thinned(line, step)), colours[key]) for key, line in sheet.lines.items() if key in colours)


def _on_page(state: State, points: Floats) -> Iterator[Lines]:
    """The rings on open ends, and the edges of parts that stand elsewhere. `points` are the first drawing's."""
    camera = state.viewpoint.camera
    depth = float(depth_of(camera, points).mean())
    for key, part in zip(state.keys, () if state.behind_strokes else state.in_sketch.parts, strict=False):
        if not stood_for(part):
            yield lifted(camera, outline(part, state.model.camera), depth), colour_of(key), False
    radius = RING * _size(points) * magnification(camera, depth)
    for end in state.model.open_ends:
        yield _segments(lifted(camera, end + radius * CIRCLE, depth)), RED, True


def _size(points: Floats) -> float:
    return float(norm(np.ptp(points, axis=0))) or 1.0


def _thinned(points: Floats, step: float) -> Floats:
    return points[np.union1d(np.unique(arc_length(points) // step, return_index=True)[1], len(points) - 1)]


def _segments(points: Floats) -> Floats:
    return np.stack([points[:-1], points[1:]], axis=1)
