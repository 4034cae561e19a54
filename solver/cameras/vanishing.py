"""Fit many cameras at once to the directions of a drawing's straight lines.

A camera here is six numbers: azimuth, elevation, roll, convergence, and the x and y of the drift at the page's middle.
The drift is the shear of an oblique view, and in perspective it says where the lens's centre is.
"""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, dot
from ..core.clues import Segments
from ..core.view import Loose, View, rotation_of

# How far each number may be from where a fit starts, before any line is seen.
SPREADS = np.array([0.5, 0.5, np.radians(1), 0.4, 0.4, 0.4])
BLURS = np.radians([5, 3, 1.5, 0.5, 0])  # a fit's steps: at first a line is drawn to an axis that is this far off
NUDGE = 1e-5


def agreement(segments: Segments, cameras: Floats, blur: float = 0.0) -> Floats:
    """(b,): the share of the lines that run along an axis of each camera (b, 6)."""
    off = np.square(sines_of(segments, cameras.astype(np.float32))).min(1)
    return _fit(off, segments.spreads**2 + blur**2) ** 1.5 @ segments.lengths / segments.lengths.sum()


def fitted(segments: Segments, cameras: Floats, free: Floats) -> Floats:
    """The cameras (b, 6) with their `free` numbers (b, 6) moved to where the lines along their axes agree best."""
    start, nudges = cameras, NUDGE * np.eye(7, 6, -1)[:, None]
    worth = np.minimum(segments.lengths / segments.lengths.mean(), 3)
    for blur in BLURS:
        sines = sines_of(segments, cameras + nudges)
        sines = np.take_along_axis(sines, np.abs(sines[:1]).argmin(2)[:, :, None], 2)[:, :, 0]
        errors, jacobian = sines[0], (sines[1:] - sines[0]).swapaxes(0, 1) / NUDGE * free[..., None]
        room = segments.spreads**2 + blur**2
        weighted = jacobian * (worth * _fit(errors**2, room) ** 2.5 / segments.spreads**2)[:, None]
        pull = dot(weighted, errors[:, None]) + (cameras - start) / SPREADS**2
        normal_matrix = weighted @ jacobian.swapaxes(1, 2) + np.diag(SPREADS**-2)
        cameras = cameras - np.linalg.solve(normal_matrix, pull[..., None])[..., 0]
    return cameras


def view_of(numbers: Floats, loose: Loose) -> View:
    rotation, convergence, drift = rotation_of(numbers), float(numbers[3]), numbers[4:]
    if convergence:
        return View(rotation, convergence, centre=-drift / convergence, loose=loose)
    return View(rotation, shear=drift, loose=loose)


def sines_of(segments: Segments, cameras: Floats) -> Floats:
    """(..., 3, n): the sine of the angle between each line and each axis, as the cameras (..., 6) draw it there."""
    x, y, z = np.moveaxis(rotation_of(cameras), -2, 0)[..., None]
    convergence, drift_x, drift_y = np.moveaxis(cameras[..., 3:], -1, 0)[..., None, None]
    (middle_x, middle_y), (way_x, way_y) = (a.T.astype(cameras.dtype) for a in (segments.middles, segments.tangents))
    x, y = x + z * drift_x + z * convergence * middle_x, y + z * drift_y + z * convergence * middle_y
    return (x * way_y - y * way_x) / np.sqrt(x * x + y * y + 1e-12)


def _fit(squares: Floats, room: Floats) -> Floats:
    return 2 * room / (2 * room + squares)
