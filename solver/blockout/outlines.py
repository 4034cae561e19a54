"""Polygons from regions of a grid."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Bools, Floats, norm
from ..trace.paths import Line, Paths


def outline_of(filled: Bools) -> Floats:
    """(n, 2): anticlockwise round the largest region of a grid, through the middles of the cells' outer sides."""
    from scipy.ndimage import binary_fill_holes, label

    regions, count = label(filled)
    if not count:
        return np.zeros((0, 2))
    grid = np.pad(binary_fill_holes(regions == np.bincount(regions.ravel())[1:].argmax() + 1, np.ones((3, 3))), 1)

    def is_filled(corner: complex, way: complex) -> bool:
        middle = corner + way / 2
        return grid[int(middle.real), int(middle.imag)]

    start = corner = complex(*np.argwhere(grid)[0])
    way, points = 1 + 0j, list[complex]()
    while corner != start or not points:
        points.append(corner + way / 2)
        corner += way
        turn = 1j if not is_filled(corner, way * (1 + 1j)) else -1j if is_filled(corner, way * (1 - 1j)) else 1
        points += [corner] * (turn != 1 and len(points) > 2 and points[-1] - points[-3] == 2 * way)
        way *= turn
    return np.array(points).view(float).reshape(-1, 2) - 1


def simplified(points: Floats, tolerance: float, closed: bool = False) -> Floats:
    """The few points of a polyline (n, d) that keep it within a tolerance."""
    if closed:
        points = np.roll(points, -int(norm(points - points.mean(0)).argmax()), 0)
        points = np.r_[points, points[:1]]
    kept = points[Paths([Line(points, ())]).skeleton(np.array([tolerance]))]
    return kept[:-1] if closed else kept
