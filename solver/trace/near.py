"""What lies near what, for many polylines at once."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, Ints, dot, unit


def neighbours(points: Floats, among: Floats, count: int) -> tuple[Ints, Ints]:
    """Pairs of numbers: each of the points with each of the `count` nearest to it `among` others."""
    from scipy.spatial import cKDTree

    count = min(count, len(among))
    return np.arange(len(points)).repeat(count), cKDTree(among).query(points, count)[1].ravel()


def near_lines(points: Floats, owners: Ints, lines: Floats, count: int = 10) -> tuple[Ints, Ints]:
    """Pairs of numbers: a point, and one of the even polylines (n, k, 2) that passes near it and is not its owner."""
    ink = lines[:, :: max(lines.shape[1] // 16, 1)]
    point, line = neighbours(points, ink.reshape(-1, 2), count)
    line //= ink.shape[1]
    return np.divmod(np.unique((point * len(lines) + line)[line != owners[point]]), len(lines))


def feet(points: Floats, lines: Floats) -> tuple[Floats, Floats, Floats]:
    """From points (n, m, 2) to even polylines (n, k, 2): the offsets, and the lines' directions and shares there."""
    middles = (lines[:, 1:] + lines[:, :-1]) / 2 - lines[:, :1]
    step = (dot(middles, middles)[:, None] - 2 * (points - lines[:, :1]) @ middles.transpose(0, 2, 1)).argmin(2)
    row = np.arange(len(lines))[:, None]
    start, chord = lines[row, step], lines[row, step + 1] - lines[row, step]
    share = np.clip(dot(points - start, chord) / np.maximum(dot(chord, chord), 1e-300), 0, 1)
    return start + share[..., None] * chord - points, unit(chord), (step + share) / (lines.shape[1] - 1)
