"""Make a mesh that came out of modifiers fit to hand on."""

from __future__ import annotations

from collections.abc import Sequence

import bmesh
import bpy
import numpy as np

from ..solver.core.arrays import Ints
from .unwrapping import unwrap

WELD = 2e-5  # as a share of the object's size: well above single precision, and far below any detail
FLAT = np.radians(0.5)  # faces that meet at less than this become one
CREASE = np.radians(40)  # faces that meet at more than this are not shaded as one


def tidy(mesh: bpy.types.Mesh, tolerance: float) -> bool:
    """Weld slivers and join the faces that lie in one plane, unless that would open the mesh. Says if it is closed."""
    _prune_materials(mesh)
    work = bmesh.new()
    work.from_mesh(mesh)
    bmesh.ops.dissolve_degenerate(work, dist=tolerance, edges=work.edges)
    bmesh.ops.dissolve_limit(work, angle_limit=FLAT, verts=work.verts, edges=work.edges, delimit={"MATERIAL"})
    if closed := all(edge.is_manifold for edge in work.edges):
        for edge in work.edges:  # where two round parts meet
            edge.smooth &= bool(edge.calc_face_angle(0) < CREASE)
        work.to_mesh(mesh)
    work.free()
    return closed


def drop_uv_maps(mesh: bpy.types.Mesh) -> None:
    while mesh.uv_layers:
        mesh.uv_layers.remove(mesh.uv_layers[0])


def bake(solids: Sequence[bpy.types.Object]) -> None:
    """Replace the modifiers of one object's parts by tidy meshes, which share a UV square and have no concave face.

    Many programs split a face as a fan, which is wrong for a concave one.
    """
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [bpy.data.meshes.new_from_object(obj.evaluated_get(graph)) for obj in solids]
    for obj, mesh in zip(solids, meshes, strict=True):
        tidy(mesh, WELD * float(np.ptp(obj.bound_box, axis=0).max()))
        drop_uv_maps(mesh)
        work = bmesh.new()
        work.from_mesh(mesh)
        bmesh.ops.connect_verts_concave(work, faces=work.faces)
        work.to_mesh(mesh)
        work.free()
        obj.modifiers.clear()
        if obj.data.users == 1:
            obj.data.name = "Unbaked"  # which frees its name
        obj.data, mesh.name = mesh, obj.name
        for slot in obj.material_slots:
            slot.link = "DATA"
    unwrap([(obj.data, obj.matrix_world) for obj in solids])


def _prune_materials(mesh: bpy.types.Mesh) -> None:
    """Leave one slot for each material that a face has, and none if no face has any."""
    slots, numbers = _slots(mesh)
    set_materials(mesh, list(dict.fromkeys(slots[number] for number in np.unique(numbers))))


def set_materials(mesh: bpy.types.Mesh, materials: list[bpy.types.Material | None]) -> None:
    """Give the mesh these slots, among which is each face's material. With no material, it needs none."""
    slots, numbers = _slots(mesh)
    renumbered = np.array([materials.index(one) if one in materials else 0 for one in slots], np.int32)
    mesh.materials.clear()
    for material in materials if any(materials) else ():
        mesh.materials.append(material)
    mesh.polygons.foreach_set("material_index", renumbered[numbers])


def _slots(mesh: bpy.types.Mesh) -> tuple[list[bpy.types.Material | None], Ints]:
    """Its materials, and the number of each face's."""
    slots, numbers = list(mesh.materials) or [None], np.zeros(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("material_index", numbers)
    return slots, numbers.clip(0, len(slots) - 1)
