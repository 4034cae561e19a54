"""Scanning polygons into pixels, with the winding rules that Pillow lacks."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..solver.core.arrays import Bools, Floats, Ints, norm, ranges


def whole_numbers(low: Floats, high: Floats, size: int) -> tuple[Ints, Ints]:
    """The rows or columns from each `low` up to its `high`, of `size` in all, and which pair each came from."""
    first, last = _first_whole(low, size), _first_whole(high, size)
    return ranges(first, last - first)


def _first_whole(values: Floats, size: int) -> Ints:
    return np.ceil(np.clip(values, 0, size)).astype(int)


def spans(loops: Sequence[Floats], rows: int, even_odd: bool) -> tuple[Ints, Floats, Floats]:
    """Where the middle of each row of pixels is inside a shape: the row, and the x at which it enters and leaves."""
    start = np.concatenate(loops) - (0, 0.5)
    end = np.concatenate([np.roll(loop, -1, axis=0) for loop in loops]) - (0, 0.5)
    row, edge = whole_numbers(np.minimum(start[:, 1], end[:, 1]), np.maximum(start[:, 1], end[:, 1]), rows)
    step = (end - start)[edge]
    x = start[edge, 0] + (row - start[edge, 1]) * step[:, 0] / step[:, 1]
    order = np.lexsort((x, row))
    winding = np.cumsum(np.sign(step[order, 1]))  # back at zero by the end of each row
    inside = np.flatnonzero(winding % 2 if even_odd else winding)
    return row[order[inside]], x[order[inside]], x[order[inside + 1]]


def paint(canvas: Ints | Bools, loops: Sequence[Floats], even_odd: bool, value: int) -> None:
    row, enters, leaves = spans(loops, canvas.shape[0], even_odd)
    first, after = (_first_whole(x - 0.5, canvas.shape[1]).tolist() for x in (enters, leaves))
    for y, start, stop in zip(row.tolist(), first, after, strict=True):
        canvas[y, start:stop] = value


def every_pixel(points: Floats, breaks: Ints | int = -1) -> tuple[Floats, Ints]:
    """Places on a polyline at most a pixel apart, and how many steps each is past one of its own points.

    Coordinates after x and y are carried along. The pen is lifted after the points whose numbers are in `breaks`.
    """
    onward = np.diff(points, axis=0, append=points[-1:])
    onward[breaks] = 0
    counts = norm(onward[:, :2]).astype(int) + 1
    step, i = ranges(np.zeros_like(counts), counts)
    return points[i] + onward[i] * (step / counts[i])[:, None], step
