"""Between the page and the world, along the rays of a model's camera."""

from __future__ import annotations

import numpy as np

from ..model import Camera
from .arrays import Floats, transformed


def depth_of(camera: Camera, points: Floats) -> Floats:
    """How far ahead of the camera points are."""
    return -transformed(camera.view_from_world, points)[..., 2]


def magnification(camera: Camera, depth: float) -> float:
    """Page units per world unit, at a depth."""
    return camera.scale * camera.focal / depth if camera.focal else camera.scale


def world_from_page(camera: Camera, depth: float) -> Floats:
    """The move that stands the page (x, y, 0) in the world at a depth, where the camera sees it as the page."""
    size = 1 / magnification(camera, depth)
    view_from_page = np.diag([size, size, size, 1])
    view_from_page[:3, 3] = *(depth * np.array(camera.shear) - size * np.array(camera.centre)), -depth
    return np.linalg.inv(camera.view_from_world) @ view_from_page


def lifted(camera: Camera, page: Floats, depth: float) -> Floats:
    """Page points (..., 2) in the world, at a depth."""
    matrix = world_from_page(camera, depth)
    return page @ matrix[:3, :2].T + matrix[:3, 3]
