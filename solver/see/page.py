"""The square of the page that the network looks at. It runs from -0.5 to 0.5, and row 0 of its pictures is lowest."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, Ints, box_of, norm, ranges

INK_PIXELS = 256  # across the picture that goes in
PIXELS = 128  # across the maps that come out
FILLED = 0.9  # the share of the square that the ink spans
STEP = 0.6  # in pixels, between the dabs that make a line


def framing(points: Floats) -> tuple[Floats, float]:
    """The middle (2,) and the side of the square that frames points (n, 2)."""
    low, high = box_of(points)
    return (low + high) / 2, max(float((high - low).max()) / FILLED, 1e-30)


def inked(starts: Floats, stops: Floats, strengths: Floats) -> Floats:
    """The picture (INK_PIXELS, INK_PIXELS), from 0 to 1, of segments from `starts` (n, 2) to `stops` (n, 2)."""
    lengths = norm(stops - starts) * INK_PIXELS
    counts = np.ceil(lengths / STEP).astype(int)
    numbers, owners = ranges(np.zeros_like(counts), counts)
    dabs = starts[owners] + ((numbers + 0.5) / counts[owners])[:, None] * (stops - starts)[owners]
    side = INK_PIXELS + 4  # what is off the page falls on a margin
    at = np.clip((dabs + 0.5) * INK_PIXELS + 1.5, 0, side - 2)
    (x, y), (right, up) = at.astype(int).T, (at % 1).T
    shares = np.array([(1 - right) * (1 - up), right * (1 - up), (1 - right) * up, right * up])
    cells = y * side + x + np.array([[0], [1], [side], [side + 1]])
    ink = np.bincount(cells.ravel(), (shares * (strengths * lengths)[owners] / counts[owners]).ravel(), side * side)
    return np.minimum(ink.reshape(side, side)[2:-2, 2:-2], 1).astype(np.float32)


def pixel_of(points: Floats) -> Ints:
    """The numbers (...) of the maps' pixels that are nearest to points (..., 2)."""
    column, row = (((points[..., i] + 0.5) * PIXELS).clip(0, PIXELS - 1).astype(int) for i in range(2))
    return row * PIXELS + column


def point_of(pixels: Ints) -> Floats:
    """The middles (..., 2) of the maps' pixels (...)."""
    return (np.stack([pixels % PIXELS, pixels // PIXELS], axis=-1) + 0.5) / PIXELS - 0.5
