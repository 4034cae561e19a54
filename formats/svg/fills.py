"""What filled shapes mean in a line drawing: a thin one is a stroke of the pen, and an opaque one hides lines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...solver.arrays import Floats, Ints, arc_length, norm
from ...solver.sketch import Stroke
from ...solver.trace.paths import ranges
from .. import raster
from .document import Mark

MEASURING_ROWS = 200
RIBBON_PIXELS = 5.0  # the width at which a thin shape is traced
LARGEST_CANVAS = 3000
COVER_PIXELS = 1500  # the size of the canvas that tells which shape is on top
COVER_MARGIN = 2  # pixels: a line along a shape's own edge is not under it


def bounds(lines: Sequence[Floats]) -> tuple[Floats, Floats]:
    points = np.concatenate(lines)
    return points.min(axis=0), points.max(axis=0)


def width_of(mark: Mark) -> float:
    """Twice the area over the length of the outline: the pen's width, if the shape is a stroke."""
    low, high = bounds(mark.lines)
    if (high == low).any():
        return 0.0
    scale = np.array([1, MEASURING_ROWS / (high - low)[1]])
    _, enters, leaves = raster.spans([(line - low) * scale for line in mark.lines], MEASURING_ROWS, mark.even_odd)
    outline = sum(arc_length(line)[-1] + norm(line[0] - line[-1]) for line in mark.lines)
    return float(2 * (leaves - enters).sum() / scale[1] / outline)


def centre_lines(marks: Sequence[Mark], width: float) -> list[Stroke]:
    """Paint thin shapes, and trace them as a picture. That also serves where a program has merged many into one."""
    from ..picture.ink import Ink
    from ..picture.strokes import strokes_of

    low, high = bounds([line for mark in marks for line in mark.lines])
    scale = min(RIBBON_PIXELS / width, LARGEST_CANVAS / (high - low).max())
    low, high = low - RIBBON_PIXELS / scale, high + RIBBON_PIXELS / scale
    mask = np.zeros(np.ceil((high - low) * scale).astype(int)[::-1], bool)
    for mark in marks:
        loops = [(line - low) * scale for line in mark.lines]
        raster.paint(mask, loops, mark.even_odd, True)
        if width * scale < 2:  # a hairline would fall between the pixels
            columns, rows = np.concatenate([_every_pixel(loop)[0] for loop in loops]).astype(int).T
            mask[rows, columns] = True
    strokes = strokes_of(Ink(mask, mask.astype(np.float32)))
    return [replace(stroke, points=stroke.points / scale + low) for stroke in strokes]


def uncovered(layers: Sequence[Sequence[Stroke]], covers: dict[int, Mark]) -> list[Stroke]:
    """The strokes of each layer, less what lies under the opaque shape of a later one. `covers` is by layer."""
    strokes = [(number, stroke) for number, layer in enumerate(layers) for stroke in layer]
    if not strokes or strokes[0][0] >= max(covers, default=0):
        return [stroke for _, stroke in strokes]
    from scipy import ndimage

    low, high = bounds([stroke.points for _, stroke in strokes])
    scale = COVER_PIXELS / (high - low).max()
    low = low - 2 * COVER_MARGIN / scale
    top = np.zeros((COVER_PIXELS + 4 * COVER_MARGIN,) * 2, np.int32)
    for number, mark in covers.items():
        raster.paint(top, [(line - low) * scale for line in mark.lines], mark.even_odd, number)
    top = ndimage.minimum_filter(top, 2 * COVER_MARGIN + 1)
    shown = []
    for number, stroke in strokes:
        places, steps = _every_pixel((stroke.points - low) * scale)
        seen = top[places[:, 1].astype(int), places[:, 0].astype(int)] <= number
        if seen.all():
            shown.append(stroke)
            continue
        for first, after in np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2):
            if after - first > 4 * COVER_MARGIN:
                kept = [first, *(first + 1 + np.flatnonzero(steps[first + 1 : after - 1] == 0)), after - 1]
                shown.append(replace(stroke, points=places[kept] / scale + low))
    return shown


def _every_pixel(points: Floats) -> tuple[Floats, Ints]:
    """Places on a polyline at most a pixel apart, and how many steps each is past one of its own points."""
    onward = np.diff(points, axis=0, append=points[-1:])
    counts = norm(onward).astype(int) + 1
    step, i = ranges(np.zeros_like(counts), counts)
    return points[i] + onward[i] * (step / counts[i])[:, None], step
