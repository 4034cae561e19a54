"""The floors and tables that a scene already has."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...solver.core.arrays import Floats, norm, transformed, unit
from ...solver.core.rays import lifted
from ...solver.edits.supports import seated
from ...solver.model import Model
from .tags import tag_of

LEVEL = 0.95  # the least upward part of the normal of a surface that things stand on
MOST_HITS = 16  # surfaces of one object that are looked at along one ray
PAST = 1e-5  # as a share of the object's size: how far beyond a hit the ray goes on


def on_surfaces(model: Model, own: Collection[str], strokes: Collection[int] | None) -> Model:
    """The model standing on what the scene has under it, but not on parts of the records in `own`.

    `strokes` are as for `seated`.
    """
    scenery = list(solid_meshes(lambda obj: (tag_of(obj) or {}).get("record") in own))
    if not scenery:
        return model
    boxes = np.array([transformed(np.array(matrix), np.array(obj.bound_box)) for obj, matrix in scenery])
    middles = boxes.mean(1)
    radii = 1.01 * norm(boxes - middles[:, None]).max(1)

    def heights(page: Floats) -> list[float]:
        eye = lifted(model.camera, page, 1e-9)
        ray = unit(lifted(model.camera, page, 1.0) - eye)
        along = (middles - eye) @ ray
        near = (norm(eye + along[:, None] * ray - middles) < radii) & (ray[2] < 0)
        starts = np.maximum(along - radii, 0 if model.camera.focal else -np.inf)  # a parallel view has no eye
        crossings = (_levels(scenery[i], eye + starts[i] * ray, ray, radii[i]) for i in np.flatnonzero(near))
        return [height for found in crossings for height in found]

    return seated(model, heights, strokes)


def solid_meshes(is_own: Callable[[bpy.types.Object], bool]) -> Iterator[tuple[bpy.types.Object, Matrix]]:
    """Each solid mesh object that shows, instances too, with its place in the world, but for a model's own."""
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object.original
        is_generated = instance.is_instance and instance.parent.original == obj
        is_solid = obj.type == "MESH" and obj.mode != "EDIT" and obj.display_type not in ("WIRE", "BOUNDS")
        if is_solid and not is_generated and not is_own(obj) and len(instance.object.data.polygons):
            yield obj, instance.matrix_world.copy()


def _levels(placed: tuple[bpy.types.Object, Matrix], start: Floats, ray: Floats, size: float) -> Iterator[float]:
    """The heights at which a ray passes through level faces of an object."""
    obj, matrix = placed
    inverse = matrix.inverted_safe()
    place, way = inverse @ Vector(start), inverse.to_3x3() @ Vector(ray)
    for count in range(MOST_HITS):
        hit, place, normal, _ = obj.ray_cast(place, way.normalized())
        if not hit:
            return
        upward = (normal @ inverse.to_3x3()).normalized().z
        if upward > LEVEL or (upward < -LEVEL and not count):  # a floor may be upside down, but no underside counts
            yield (matrix @ place).z
        place += way * PAST * size
