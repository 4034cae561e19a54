"""How much of each line shows. resvg paints each mark's lines in a colour of their own, and what hides them in black.

It never sees the file, only a picture that is written here from numbers, so it has no link to follow.
"""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

import numpy as np

from ...solver.core.arrays import Floats, Ints
from ...solver.sketch import Stroke
from .. import limits, raster
from .colours import Colour, Paint, contrast
from .geometry import bounds
from .marks import COVER, Mark, Veil

# Sizes are in pixels of the picture.
SIZE, LEAST_SIZE = 1500, 300
MOST_VEILED = 15e6  # each veil costs a layer as large as what is behind it: the picture shrinks to keep to this
LINE = 3  # so wide that a line along a shape's own edge is neither under it nor outside it
ERASER = 3 * LINE  # the least width that wipes out such a line
SHORTEST = 8  # less than this of a line shows only because of its width
CAPS = ("round", "square")
NEIGHBOURS = np.mgrid[-1:2, -1:2].reshape(2, -1, 1)


def covers(marks: Sequence[Mark], paper: Colour | None) -> dict[Mark, Mark]:
    """Of each mark that hides what is under it, the part that does: an opaque fill, or a stroke in the paper's colour.

    An eraser that is finer than the usual line leaves both sides of the line to be seen.
    """
    usual = np.median([mark.width for mark in marks if contrast(mark.stroke, paper)] or [0])

    def cover(mark: Mark) -> Mark:
        erases = mark.is_opaque(mark.stroke) and not contrast(mark.stroke, paper) and not mark.dashes
        stroke = COVER if erases and mark.width >= usual else None
        return replace(mark, stroke=stroke, fill=COVER if mark.is_opaque(mark.fill) else None)

    return {mark: part for mark in marks if (mark.fill or mark.stroke) and ((part := cover(mark)).fill or part.stroke)}


def shown(layers: dict[Mark, list[Stroke]], hiders: dict[Mark, Mark]) -> list[Stroke]:
    """What is left of the strokes of each mark, when later marks and its own veils have hidden their share."""
    strokes = [stroke for layer in layers.values() for stroke in layer]
    if not strokes:
        return []
    picture = _Picture(strokes, [mark for mark, layer in layers.items() if layer or mark in hiders])
    painted: list[Mark] = []
    for number, (mark, layer) in enumerate(layers.items(), 1):
        if painted and mark in hiders:
            painted.append(replace(hiders[mark], width=max(mark.width, ERASER / picture.scale)))
        if layer:
            red, green, blue = (channel / 255 for channel in number.to_bytes(3, "little"))
            lines, pen = [stroke.points for stroke in layer], Paint((red, green, blue), 1.0)
            painted.append(Mark(lines, pen, width=LINE / picture.scale, cap="round", veils=mark.veils))
    if not any(COVER in (mark.stroke, mark.fill) or mark.veils for mark in painted):
        return strokes
    tops = picture.numbers(painted)
    numbered = ((number, stroke) for number, layer in enumerate(layers.values(), 1) for stroke in layer)
    return [run for number, stroke in numbered for run in picture.runs(stroke, number, tops)]


def _by_veil(marks: list[Mark], depth: int) -> list[tuple[tuple[Veil, ...], list[Mark]]]:
    """The runs of marks that have the same veil at a depth, or none."""
    return [(veils, list(run)) for veils, run in groupby(marks, lambda mark: mark.veils[depth : depth + 1])]


def _veiled_boxes(marks: list[Mark], depth: int) -> Iterator[tuple[Floats, Floats]]:
    for run in (run for veils, run in _by_veil(marks, depth) if veils):
        yield bounds([line for mark in run for line in mark.lines])
        yield from _veiled_boxes(run, depth + 1)


class _Picture:
    """Of the box round some lines."""

    def __init__(self, strokes: list[Stroke], marks: list[Mark]) -> None:
        low, high = bounds([stroke.points for stroke in strokes])
        boxes = list(islice(_veiled_boxes(marks, 0), limits.SVG_CLIPS.most + 1))
        limits.SVG_CLIPS.check(len(boxes))
        side = float((high - low).max())
        veiled = sum(np.prod(np.minimum(end - start, side) / side) for start, end in boxes)
        self.scale = max(min(SIZE, (MOST_VEILED / max(veiled, 1)) ** 0.5), LEAST_SIZE) / side
        self._corner = low - LINE / self.scale
        self._size = np.ceil((high - low) * self.scale).astype(int) + 2 * LINE
        self._masks: dict[Veil, int] = {}

    def numbers(self, marks: list[Mark]) -> Ints:
        """The colour that the marks leave in each pixel, as one number."""
        from PIL import Image
        from resvg_py import svg_to_bytes

        body = "".join(self._groups(marks, 0))
        size = 'width="{}" height="{}"'.format(*self._size)
        masks = "".join(
            f'<mask id="m{number}" maskUnits="userSpaceOnUse" x="0" y="0" {size}>'
            f"{''.join(map(self._path, veil.marks))}</mask>"
            for veil, number in self._masks.items()
        )
        style = 'stroke-linejoin="round" shape-rendering="crispEdges"'
        text = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>{masks}{body}</svg>'
        png = svg_to_bytes(text, background="black", skip_system_fonts=True)
        return np.asarray(Image.open(io.BytesIO(png))).view("<u4")[..., 0] & 0xFFFFFF

    def runs(self, stroke: Stroke, number: int, tops: Ints) -> list[Stroke]:
        """The parts of a stroke that are on ink, and on its own somewhere: other lines may run over it."""
        places, steps = raster.every_pixel((stroke.points - self._corner) * self.scale)
        columns, rows = places.astype(int).T[:, None] + NEIGHBOURS
        seen, own = tops[rows, columns].any(axis=0), (tops[rows, columns] == number).any(axis=0)
        if seen.all():
            return [stroke]
        runs = []
        for first, after in np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2):
            if after - first > SHORTEST and own[first:after].any():
                kept = [first, *(first + 1 + np.flatnonzero(steps[first + 1 : after - 1] == 0)), after - 1]
                runs.append(replace(stroke, points=places[kept] / self.scale + self._corner))
        return runs

    def _groups(self, marks: list[Mark], depth: int) -> Iterator[str]:
        for veils, run in _by_veil(marks, depth):
            if veils:
                yield f'<g mask="url(#m{self._masks.setdefault(veils[0], len(self._masks))})">'
                yield from self._groups(run, depth + 1)
                yield "</g>"
            else:
                yield from map(self._path, run)

    def _path(self, mark: Mark) -> str:
        lines = (((line - self._corner) * self.scale).round(1).ravel().tolist() for line in mark.lines)
        data = "".join("M" + " ".join(map(str, line)) for line in lines)
        return (
            f'<path d="{data}" {_paint("fill", mark.fill)} fill-rule="{"evenodd" if mark.even_odd else "nonzero"}" '
            f'{_paint("stroke", mark.stroke)} stroke-width="{mark.width * self.scale:f}" '
            f'stroke-linecap="{mark.cap if mark.cap in CAPS else "butt"}"/>'
        )


def _paint(kind: str, paint: Paint | None) -> str:
    if paint is None or paint.colour is None:
        return f'{kind}="none"'
    return f'{kind}="#{bytes(round(255 * channel) for channel in paint.colour).hex()}"'
