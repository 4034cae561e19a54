"""A part's lines, as they would be drawn on the page."""

from __future__ import annotations

import numpy as np

from ..catalogue.free import SMOOTH_TURN
from ..core.arrays import Floats, dot
from ..core.lines import facing_faces
from ..detail.surface import shape_of
from ..model import Camera, Part


def outline(part: Part, camera: Camera) -> Floats:
    """(n, 2, 2): the creases and the silhouette on the side that faces the camera. Other parts hide nothing."""
    shape = shape_of(part)
    flat, normals = camera.project(part.vertices), shape.normals(part.vertices)[shape.sides]
    front = facing_faces(shape, flat[None])[0, shape.sides]
    crease = dot(normals[:, 0], normals[:, 1]) < np.cos(SMOOTH_TURN)
    return flat[shape.edges[(front[:, 0] != front[:, 1]) | (crease & front[:, 0])]]
