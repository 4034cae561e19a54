"""The floors and tables that a scene already has."""

from __future__ import annotations

import math
from collections.abc import Collection

import bpy
from mathutils import Vector

from ...solver.arrays import Floats
from ...solver.edits.moves import lifted
from ...solver.edits.supports import Heights, seated
from ...solver.model import Camera, Model
from .tags import tag_of

LEVEL = 0.95  # the least upward part of the normal of a surface that things stand on
MOST_HITS = 24  # surfaces looked at along one ray
DIGITS = 5  # that a hit's place is good to: the rest is noise, which would shift the parts a little on every run
BEHIND = 1000.0  # a parallel view sees what is behind its eye too: its rays start this far back


def on_surfaces(model: Model, scene: bpy.types.Scene, record_id: str, strokes: Collection[int] | None) -> Model:
    """The model standing on what the scene has under it, its own earlier parts apart. `strokes` are as for `seated`."""
    if not any(obj.type == "MESH" and _is_scenery(obj, record_id) for obj in scene.objects):
        return model
    return seated(model, _heights(model.camera, scene, record_id), strokes)


def _is_scenery(obj: bpy.types.Object, record_id: str) -> bool:
    return (tag_of(obj) or {}).get("record") != record_id and obj.display_type not in ("WIRE", "BOUNDS")


def _heights(camera: Camera, scene: bpy.types.Scene, record_id: str) -> Heights:
    graph = bpy.context.evaluated_depsgraph_get()

    def heights(page: Floats) -> list[float]:
        start = Vector(lifted(camera, page, 1e-3 if camera.focal else -BEHIND))
        ray = (Vector(lifted(camera, page, BEHIND)) - start).normalized()
        found = []
        for _ in range(MOST_HITS if ray.z < 0 else 0):
            hit, place, normal, _, obj, _ = scene.ray_cast(graph, start, ray)
            if not hit:
                break
            if abs(normal.z) > LEVEL and _is_scenery(obj, record_id):
                near = scene.ray_cast(graph, place - 1e-2 * ray, ray)  # a long ray loses digits
                digits = DIGITS - math.ceil(math.log10(max(place.length, 1e-2)))
                found.append(round((near[1] if near[0] else place).z, digits))
            start = place + ray * 1e-4 * max(place.length, 1)
        return found

    return heights
