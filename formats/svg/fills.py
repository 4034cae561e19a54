"""What filled shapes mean in a line drawing: a thin one is a stroke of the pen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...libraries import require
from ...solver.core.arrays import arc_length, norm
from ...solver.sketch import Stroke
from .. import raster
from .geometry import bounds
from .marks import Mark

MEASURING_ROWS = 200  # across a shape, which gives its area to about a hundredth
RIBBON_PIXELS = 5.0  # the width at which a thin shape is traced
LARGEST_CANVAS = 3000  # pixels on the longer side, which bounds the time to trace a hairline
HAIRLINE = 2  # pixels: a thinner shape may fall between them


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
    require("skimage", "an SVG whose lines are filled shapes")
    from ..picture.ink import Ink
    from ..picture.strokes import strokes_of

    low, high = bounds([line for mark in marks for line in mark.lines])
    scale = min(RIBBON_PIXELS / width, LARGEST_CANVAS / (high - low).max())
    low, high = low - RIBBON_PIXELS / scale, high + RIBBON_PIXELS / scale
    mask = np.zeros(np.ceil((high - low) * scale).astype(int)[::-1], bool)
    for mark in marks:
        loops = [(line - low) * scale for line in mark.lines]
        raster.paint(mask, loops, mark.even_odd, True)
        if width * scale < HAIRLINE:
            columns, rows = np.concatenate([raster.every_pixel(loop)[0] for loop in loops]).astype(int).T
            mask[rows, columns] = True
    strokes = strokes_of(Ink(mask, mask.astype(np.float32)))
    return [replace(stroke, points=stroke.points / scale + low) for stroke in strokes]
