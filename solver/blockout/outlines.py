"""Polygons from regions of a grid."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Bools, Floats, dot, norm


def outline_of(filled: Bools) -> Floats:
    """(n, 2): anticlockwise round the largest region of a grid, through the middles of the cells' outer sides."""
    from scipy.ndimage import label

    regions, count = label(filled)
    if not count:
        return np.zeros((0, 2))
    grid = np.zeros(np.add(filled.shape, 2), bool)
    grid[1:-1, 1:-1] = regions == np.bincount(regions.ravel())[1:].argmax() + 1
    cells = grid.tolist()

    def is_filled(corner: complex, way: complex) -> bool:
        middle = corner + way / 2
        return cells[int(middle.real)][int(middle.imag)]

    start = corner = complex(*divmod(int(grid.argmax()), grid.shape[1]))
    way, points = 1 + 0j, list[complex]()
    while corner != start or not points:
        points.append(corner + way / 2)
        corner += way
        turn = 1j if not is_filled(corner, way * (1 + 1j)) else -1j if is_filled(corner, way * (1 - 1j)) else 1
        points += [corner] * (turn != 1 and len(points) > 2 and points[-1] - points[-3] == 2 * way)
        way *= turn
    return np.array(points).view(float).reshape(-1, 2) - 1


def simplified(points: Floats, tolerance: float, closed: bool = False) -> Floats:
    """The few points of a polyline (n, d) that keep it within a tolerance, after Douglas and Peucker."""
    if closed:
        points = np.roll(points, -int(norm(points - points.mean(0)).argmax()), 0)
        points = np.r_[points, points[:1]]
    kept, stretches = {0, len(points) - 1}, [(0, len(points) - 1)]
    while stretches:
        start, end = stretches.pop()
        chord, offsets = points[end] - points[start], points[start:end] - points[start]
        strays = offsets - np.minimum(np.maximum(offsets @ chord / (chord @ chord + 1e-300), 0), 1)[:, None] * chord
        squares = dot(strays, strays)
        if len(squares) and squares[farthest := int(squares.argmax())] > tolerance**2:
            kept.add(middle := start + farthest)
            stretches += [(a, b) for a, b in ((start, middle), (middle, end)) if b - a > 1]
    return points[sorted(kept)[: -1 if closed else None]]
