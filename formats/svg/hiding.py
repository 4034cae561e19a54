"""The parts of lines that an SVG does not show: those under an opaque shape, and those outside a clip path."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...solver.core.arrays import Floats
from ...solver.sketch import Stroke
from .. import limits, raster
from .document import Clip, Mark
from .fills import box_share
from .geometry import bounds

COVER_PIXELS = 1500  # the size of the canvas that tells which shape is on top
CLIP_PIXELS = 700  # and of that for a clip path, of which there may be many
MARGIN = 2  # pixels: a line along a shape's own edge is neither under it nor outside it
SHORTEST = 4 * MARGIN  # pixels: less than this of a line shows only because of the margin


class _Canvas:
    """A whole number for each pixel of the box round some strokes."""

    def __init__(self, strokes: Sequence[Stroke], size: int) -> None:
        low, high = bounds([stroke.points for stroke in strokes])
        self.scale = size / (high - low).max()
        self.corner = low - 2 * MARGIN / self.scale
        self.values = np.zeros((size + 4 * MARGIN,) * 2, np.int32)

    def paint(self, loops: Sequence[Floats], even_odd: bool, value: int) -> None:
        raster.paint(self.values, [(loop - self.corner) * self.scale for loop in loops], even_odd, value)

    def shrink(self) -> None:
        """Lower values spread over higher ones by the margin."""
        from scipy import ndimage

        self.values = ndimage.minimum_filter(self.values, 2 * MARGIN + 1)

    def shown(self, stroke: Stroke, level: int) -> list[Stroke]:
        """The runs of a stroke over pixels that are no higher than a level."""
        places, steps = raster.every_pixel((stroke.points - self.corner) * self.scale)
        seen = self.values[places[:, 1].astype(int), places[:, 0].astype(int)] <= level
        if seen.all():
            return [stroke]
        runs = []
        for first, after in np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2):
            if after - first > SHORTEST:
                kept = [first, *(first + 1 + np.flatnonzero(steps[first + 1 : after - 1] == 0)), after - 1]
                runs.append(replace(stroke, points=places[kept] / self.scale + self.corner))
        return runs


def uncovered(layers: Sequence[Sequence[Stroke]], covers: dict[int, Mark]) -> list[Stroke]:
    """The strokes of each layer, less what lies under the opaque shape of a later one. `covers` is by layer."""
    strokes = [stroke for layer in layers for stroke in layer]
    if not any(layers[: max(covers, default=0)]):
        return strokes
    canvas = _Canvas(strokes, COVER_PIXELS)
    for number, mark in covers.items():
        canvas.paint(mark.lines, mark.even_odd, number)
    canvas.shrink()
    return [run for number, layer in enumerate(layers) for stroke in layer for run in canvas.shown(stroke, number)]


def cutting_clips(mark: Mark) -> list[Clip]:
    """Most clip paths are a frame round the page or round the shape, and cut nothing."""
    return [clip for clip in mark.clips if not any(_frames(loops, mark) for loops, _ in clip.shapes)]


def clipped(layers: Sequence[list[Stroke]], clips: Sequence[list[Clip]]) -> list[list[Stroke]]:
    """The strokes of each layer, less what lies outside any of its clip paths."""
    layers = list(layers)
    users: dict[Clip, list[int]] = {}
    for number, own in enumerate(clips):
        for clip in own:
            users.setdefault(clip, []).append(number)
    limits.SVG_CLIPS.check(len(users))
    for clip, numbers in users.items():
        if strokes := [stroke for number in numbers for stroke in layers[number]]:
            canvas = _Canvas(strokes, CLIP_PIXELS)
            for loops, even_odd in clip.shapes:
                canvas.paint(loops, even_odd, -1)
            canvas.shrink()
            for number in numbers:
                layers[number] = [run for stroke in layers[number] for run in canvas.shown(stroke, -1)]
    return layers


def _frames(loops: list[Floats], mark: Mark) -> bool:
    """Whether the loops are one upright rectangle that holds the mark."""
    (low, high), (start, end) = bounds(loops), bounds(mark.lines)
    return bool(len(loops) == 1 and box_share(loops[0]) > 1 - 1e-6 and (low <= start).all() and (end <= high).all())
