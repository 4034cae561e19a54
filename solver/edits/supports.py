"""Stand the objects of a model on things that were there before it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

import numpy as np

from ..core.arrays import Floats, norm
from ..model import Camera, Model, Part
from .moves import bounds, moved_objects, objects_with, slide, touch

# For a page point, the heights of the level surfaces on its ray.
Heights = Callable[[Floats], list[float]]

PROBES = 8  # points of a base that look for a surface
CARRIED = 0.7  # the share of them that a surface must lie under: the rest may overhang, or be drawn loosely
THERE = 1e-4  # a surface this near, as a share of the object's size, differs only by the noise of finding it
LEVEL = 0.05  # heights that differ by less than this share of the object's size are one surface


def seated(model: Model, heights: Heights, strokes: Collection[int] | None = None) -> Model:
    """Each object slid along the view rays onto the nearest surface under its base, with what stands on it.

    Given `strokes`, only the objects that are drawn with any of them are moved.
    """
    objects = objects_with(model, strokes)
    boxes = {group: bounds(parts) for group, parts in objects.items()}
    moves: dict[int, Floats] = {}
    for group in sorted(boxes, key=lambda group: boxes[group][0, 2]):
        under = [other for other in moves if _stands_on(boxes[group], boxes[other])]
        moves[group] = moves[under[-1]] if under else _seat(objects[group], model.camera, heights)
    return moved_objects(model, moves)


def _stands_on(upper: Floats, lower: Floats) -> bool:
    return bool(upper[0, 2] - lower[0, 2] > 1e-3 * (upper[1, 2] - upper[0, 2])) and touch(upper, lower)


def _seat(parts: Sequence[Part], camera: Camera, heights: Heights) -> Floats:
    low, high = bounds(parts)
    size = float(norm(high - low))
    vertices = np.concatenate([part.vertices for part in parts if not part.cuts] or [low[None]])
    base = vertices[vertices[:, 2] < low[2] + 1e-3 * size]
    probes = base[np.linspace(0, len(base) - 1, min(PROBES, len(base))).astype(int)]
    found = [np.array(heights(point)) for point in camera.project(probes)]
    for height in sorted(np.concatenate(found), reverse=True):
        if np.mean([(np.abs(others - height) < LEVEL * size).any() for others in found]) >= CARRIED:
            is_there = abs(height - low[2]) < THERE * size
            return np.eye(4) if is_there else slide(camera, base.mean(0), height)
    return np.eye(4)
