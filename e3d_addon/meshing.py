"""Make Mesh: the parts of an object as one closed mesh, with the cutters applied."""

from __future__ import annotations

from collections.abc import Sequence

import bpy
import numpy as np
from mathutils import Matrix

from ..solver.core.arrays import Floats, transformed
from ..solver.errors import E3DError
from .library.groups import stem
from .scene.hosts import is_hosted
from .scene.record import Record
from .scene.tags import GROUP_NAME, PARTS_NAME, members
from .tidying import WELD, drop_uv_maps, set_materials, tidy
from .unwrapping import unwrap

SWELL = 5 * WELD
MADE_AT = "e3d_mesh"  # a custom property of a mesh that was made here: its x before it was put beside the parts
GAP = 0.15  # between the parts and their mesh, as a share of their width


def make_meshes(record: Record) -> list[bpy.types.Object]:
    """One new mesh object for each object, beside the parts. They are the artist's: E3D never touches them again."""
    groups = solids_by_group(record)
    if not groups:
        raise E3DError("there are no parts to make a mesh of: press Reconstruct first")
    graph = bpy.context.evaluated_depsgraph_get()
    for obj in (obj for solids in groups.values() for obj in solids):
        if obj.hide_viewport or not obj.evaluated_get(graph).is_evaluated:  # it would come without its cuts and changes
            raise E3DError(f'"{obj.name}" or its collection is switched off: show it, or switch it off in renders too')
    sketch, unions = stem(record.collection.name).removesuffix(PARTS_NAME), united(groups)
    for name, obj in unions.items():
        obj.name = f"{object_name(groups[name], sketch, len(groups) == 1)} Mesh"
        obj.data.name = obj.name
        if not any(solid.data.uv_layers for solid in groups[name]):  # the artist's own maps stay, before the new one
            drop_uv_maps(obj.data)
        unwrap([(obj.data, Matrix())])
    made = list(unions.values())
    spans = [[(obj.matrix_basis @ vertex.co).x for vertex in obj.data.vertices] for obj in made]
    low, high = min(min(span, default=0) for span in spans), max(max(span, default=0) for span in spans)
    earlier = (obj.location.x - obj[MADE_AT] for obj in record.collection.objects if MADE_AT in obj)
    shift = max(earlier, default=0.0) + (1 + GAP) * (high - low)
    for obj in made:
        obj[MADE_AT] = obj.location.x  # where it came from, so that the next one goes beyond it
        obj.location.x += shift
        record.collection.objects.link(obj)
    return made


def solids_by_group(record: Record) -> dict[str, list[bpy.types.Object]]:
    """The parts that a render shows, under the name of each parent. Copies that the artist made of parts count."""
    return by_head(
        [obj for obj in members(record.scene, record.collection) if obj.type == "MESH" and not obj.hide_render]
    )


def by_head(solids: list[bpy.types.Object]) -> dict[str, list[bpy.types.Object]]:
    """Parts under the name of their `head_of`."""
    groups: dict[str, list[bpy.types.Object]] = {}
    for obj in solids:
        groups.setdefault(head_of(obj).name, []).append(obj)
    return groups


def object_name(solids: list[bpy.types.Object], sketch: str, is_only: bool) -> str:
    """What the artist called the parts' parent. Otherwise the sketch's name, with its largest part's in a scene."""
    if stem(name := head_of(solids[0]).name) != GROUP_NAME:
        return name
    return sketch if is_only else f"{sketch} {stem(_largest(solids).name)}"


def _largest(solids: list[bpy.types.Object]) -> bpy.types.Object:
    return max(solids, key=lambda obj: np.prod(obj.dimensions))


def head_of(obj: bpy.types.Object) -> bpy.types.Object:
    """What stands for the object that a part belongs to. A raised opening goes with its host."""
    return head_of(obj.parent) if is_hosted(obj) else obj.parent or obj


def united(groups: dict[str, list[bpy.types.Object]], swell: float = 0.0) -> dict[str, bpy.types.Object]:
    """For each name, an object that is not yet in any scene, whose mesh is the union of the evaluated solids.

    Solids that touch only along a line have no closed union. They are united again, swollen so that they overlap.
    """
    frames, pieces, tolerances = zip(*(_pieces(solids, swell) for solids in groups.values()), strict=True)
    made, pinched = {}, {}
    for (name, solids), frame, mesh, tolerance in zip(groups.items(), frames, _unions(pieces), tolerances, strict=True):
        if not tidy(mesh, tolerance) and not swell:
            pinched[name] = solids
            bpy.data.meshes.remove(mesh)
            continue
        origin = head_of(solids[0]).matrix_world.translation
        mesh.transform(Matrix.Translation(-origin) @ frame)
        made[name] = bpy.data.objects.new(f"{name} Mesh", mesh)
        made[name].location = origin
    return made | (united(pinched, SWELL) if pinched else {})


def _pieces(solids: list[bpy.types.Object], swell: float) -> tuple[Matrix, list[bpy.types.Mesh], float]:
    """A frame, the solids' meshes in it, and the distance within which their coordinates were made equal.

    In the frame of the largest part, most faces that touch lie across an axis, so that this makes them coincide.
    """
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [bpy.data.meshes.new_from_object(obj.evaluated_get(graph)) for obj in solids]
    _share_materials(meshes)
    largest = _largest(solids).matrix_world
    frame = Matrix.LocRotScale(largest.translation, largest.to_quaternion(), None)
    points = [_points(mesh, frame.inverted() @ obj.matrix_world) for mesh, obj in zip(meshes, solids, strict=True)]
    size = float(np.ptp(np.concatenate([*points, np.zeros((1, 3))]), axis=0).max())
    everything, tolerance = np.concatenate([_swollen(own, swell * size) for own in points]), WELD * size
    snapped = np.stack([_snapped(column, tolerance) for column in everything.T], axis=1)
    for mesh, own in zip(meshes, np.split(snapped, np.cumsum([len(p) for p in points])[:-1]), strict=True):
        mesh.vertices.foreach_set("co", own.astype(np.float32).ravel())
        mesh.update()
    return frame, meshes, tolerance


def _share_materials(meshes: list[bpy.types.Mesh]) -> None:
    """Give them all one list of materials. Left to merge the lists, Blender 5.2 paints the faces that have none."""
    shared = list(dict.fromkeys(material for mesh in meshes for material in list(mesh.materials) or [None]))
    for mesh in meshes:
        set_materials(mesh, shared)


def _points(mesh: bpy.types.Mesh, matrix: Matrix) -> Floats:
    if matrix.is_negative:
        mesh.flip_normals()
    points = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", points.ravel())
    return transformed(np.array(matrix), points)


def _swollen(points: Floats, margin: float) -> Floats:
    """Stretched until the box around them is larger by a margin on each side."""
    if not margin or not len(points):
        return points
    low, high = points.min(0), points.max(0)
    return points + margin * (2 * points - low - high) / np.maximum(high - low, margin)


def _snapped(values: Floats, tolerance: float) -> Floats:
    """Values that lie within the tolerance of the next made equal."""
    distinct, which = np.unique(values, return_inverse=True)
    starts = np.diff(distinct, prepend=-np.inf) > tolerance
    return distinct[starts][starts.cumsum() - 1][which]


def _unions(groups: Sequence[list[bpy.types.Mesh]]) -> list[bpy.types.Mesh]:
    """The meshes are used up. A scene of its own keeps the Booleans from evaluating the artist's."""
    scene, firsts = bpy.data.scenes.new("E3D"), []
    scrap = [scene]
    try:
        for meshes in groups:
            first, *rest = objects = [bpy.data.objects.new("E3D", mesh) for mesh in meshes]
            union = first.modifiers.new("Union", "BOOLEAN")
            union.operation, union.operand_type, union.show_viewport = "UNION", "COLLECTION", bool(rest)
            union.solver, union.collection = "EXACT", bpy.data.collections.new("E3D")
            scrap += [union.collection, *objects, *meshes]
            for obj in rest:
                union.collection.objects.link(obj)
            scene.collection.objects.link(first)
            firsts.append(first)
        scene.view_layers[0].update()
        return [bpy.data.meshes.new_from_object(obj.evaluated_get(scene.view_layers[0].depsgraph)) for obj in firsts]
    finally:
        bpy.data.batch_remove(scrap)
