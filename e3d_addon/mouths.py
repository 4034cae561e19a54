"""Keep a hole open when its cutter is switched: another reading of the same lines may stop just under the surface."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from mathutils import geometry
from mathutils.bvhtree import BVHTree

from ..solver.core.arrays import Floats
from ..solver.edits.moves import moved_part, similarity
from ..solver.edits.refit import PROUD
from ..solver.model import Part


def opened(part: Part, parts: Sequence[Part], index: int) -> Part:
    """What is to replace `parts[index]`, slid out through the mouth of that hole if it would be sealed in a solid."""
    was = parts[index]
    hollows = [other for other in parts if other.cuts and other is not was]
    for solid in (parts[i] for i in part.cuts):
        if _meets(part, [solid, *hollows]):
            continue
        skin, middle = _skin(solid), part.vertices.mean(0)
        if was.cuts:
            ways = [_normal(solid, face) for face in {face for face, _ in skin.overlap(_skin(was))}]
        else:
            ways = [*part.matrix[:3, :3].T, *-part.matrix[:3, :3].T]
        slides = []
        for way in ways:
            _, normal, _, distance = skin.ray_cast(middle, way)
            if normal is not None and way @ normal > 0:  # the ray leaves the solid
                along = (part.vertices - middle) @ way
                slides.append((distance - along.max() + PROUD * np.ptp(along), way))
        if slides:
            distance, way = min(slides, key=lambda slide: slide[0])
            return moved_part(part, similarity(np.zeros(3), distance * way))
    return part


def _meets(part: Part, others: Sequence[Part]) -> bool:
    skin = _skin(part)
    return any(skin.overlap(_skin(other)) for other in others)


def _skin(part: Part) -> BVHTree:
    return BVHTree.FromPolygons(part.vertices.tolist(), [list(map(int, face)) for face in part.faces])


def _normal(part: Part, face: int) -> Floats:
    return np.array(geometry.normal(part.vertices[list(part.faces[face])].tolist()))
