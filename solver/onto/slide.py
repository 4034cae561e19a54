"""Where a part would touch something, were it slid along the rays of the camera that it was drawn through."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, box_of, middle_and_diagonal, overlap, transformed
from ..core.rays import depth_of
from ..edits.moves import along_rays
from ..model import Camera
from .scenery import SKY, Scenery

SNAP = 0.25  # in diagonals of the part: it goes to a stop that is this near
SIDE_BY_SIDE = 1e-4  # and boxes that share less than this along an axis do not overlap there


def stops(vertices: Floats, camera: Camera, scenery: Scenery) -> Floats:
    """The depths of the middle of a solid (n, 3) at which it stands on the ground or touches one of the scenery's."""
    middle, size = middle_and_diagonal(vertices)
    depth = float(depth_of(camera, middle))
    box = box_of(vertices)
    rate = box_of(transformed(along_rays(camera, middle, depth + size), vertices)) - box  # for each `size` of depth
    steps = [(scenery.ground - box[0, 2]) / rate[0, 2]] if abs(rate[0, 2]) > 1e-9 * size else []
    found = []
    for solid in scenery.solids:
        other = box_of(solid.mesh.vertices)
        for side, axis in zip(*np.nonzero(np.abs(rate) > 1e-9 * size), strict=True):
            step = (other[1 - side, axis] - box[side, axis]) / rate[side, axis]
            steps += [step] * bool((np.delete(overlap(box + step * rate, other), axis) > SIDE_BY_SIDE * size).all())
        hits = Scenery([solid], -np.inf).cast(camera, camera.project(vertices))  # for a slope, which no box shows
        if (met := hits.which != SKY).any():
            own = depth_of(camera, vertices[met])
            found.append(
                depth * (hits.depths[met] / own).min() if camera.focal else depth + (hits.depths[met] - own).min()
            )
    depths = np.array([*found, *(depth + size * step for step in steps)])
    return depths[depths > 0] if camera.focal else depths


def slid(vertices: Floats, camera: Camera, distance: float, depths: Floats) -> Floats:
    """(4, 4): the move that takes a solid this much further from the camera, or to one of the `stops` near there."""
    middle, size = middle_and_diagonal(vertices)
    start = float(depth_of(camera, middle))
    depth = max(start + distance, start / 100) if camera.focal else start + distance
    if len(depths) and np.abs(depths - depth).min() < SNAP * size * (depth / start if camera.focal else 1):
        depth = float(depths[np.abs(depths - depth).argmin()])
    return along_rays(camera, middle, depth)
