"""Where the rays of a shot's camera go."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, norm
from ..core.rays import lifted
from ..model import Camera

FARTHEST = 40  # eye heights: what is drawn on or above the horizon is so far off


def rays_of(camera: Camera, page: Floats) -> tuple[Floats, Floats]:
    """For page points (..., 2): where each one's ray starts, and its step for a unit of depth. Both are (..., 3)."""
    near, far = lifted(camera, page, 1), lifted(camera, page, 2)
    return 2 * near - far, far - near


def depths_at(camera: Camera, page: Floats, axis: int, level: float) -> Floats:
    """(...): the depths at which the rays of page points (..., 2) pass a level on an axis."""
    starts, ways = rays_of(camera, page)
    return (level - starts[..., axis]) / (ways[..., axis] + 1e-12)


def at_depths(camera: Camera, page: Floats, depths: Floats | float) -> Floats:
    """(..., 3): page points (..., 2) in the world, each at its own depth (...)."""
    starts, ways = rays_of(camera, page)
    return starts + np.asarray(depths)[..., None] * ways


def ground_depths(camera: Camera, page: Floats) -> Floats:
    """(...): the depths at which the rays of page points (..., 2) meet the ground, which are never past `FARTHEST`."""
    starts, ways = rays_of(camera, page)
    fall = np.maximum(-ways[..., 2], norm(ways) / FARTHEST)
    return (np.abs(starts[..., 2]) if camera.focal else starts[..., 2]) / fall


def on_ground(camera: Camera, page: Floats) -> Floats:
    """(..., 3)"""
    return at_depths(camera, page, ground_depths(camera, page)) * (1, 1, 0)
