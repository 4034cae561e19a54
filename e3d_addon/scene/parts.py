"""One part as a Blender object: building it, and telling what the artist has done to it since."""

from __future__ import annotations

import re
import zlib

import bpy
import numpy as np
from mathutils import Matrix

from ...solver.model import Part
from ..library import apply_template, curve_object, dimensions, template_modifier
from ..library.groups import is_edited_group, title
from ..library.modifiers import OWN_CURVE
from .tags import tag_of

CUT = "Cut"  # the start of the name of each Boolean modifier that E3D adds
USUAL_ATTRIBUTES = ("position", "sharp_face", "material_index")  # Blender adds and drops these by itself


def label(part: Part) -> str:
    return title(part.template or "mesh")


def build(obj: bpy.types.Object, part: Part, before: Part | None = None) -> None:
    """Make the object show the part. `before` is what it shows now."""
    if tag_of(obj).pop("stale", False) or before is None or not _same_solid(part, before):
        apply_template(obj, part)
        obj.matrix_basis = Matrix(part.matrix)
        stamp(obj)
    if bool(part.cuts) != bool(before and before.cuts):
        obj.display_type, obj.hide_render = ("WIRE", True) if part.cuts else ("TEXTURED", False)


def rename(obj: bpy.types.Object, part: Part, before: Part) -> None:
    """A name that E3D gave follows the template."""
    if label(part) != label(before) and not is_renamed(obj, before):
        obj.name = obj.data.name = label(part)


def is_renamed(obj: bpy.types.Object, part: Part) -> bool:
    return re.sub(r"\.\d+$", "", obj.name) != label(part)


def stamp(obj: bpy.types.Object) -> None:
    """Note how the object is now, so that a change by hand can be told."""
    tag_of(obj)["stamp"] = _fingerprint(obj)


def is_edited(obj: bpy.types.Object) -> bool:
    """The artist has moved it, or changed its dimensions, its curve or its mesh, or is doing so now."""
    curve = curve_object(obj) if obj.type == "MESH" else None
    in_edit_mode = obj.mode == "EDIT" or bool(curve and curve.mode == "EDIT")
    return in_edit_mode or tag_of(obj).get("stamp") != _fingerprint(obj)


def is_locked(obj: bpy.types.Object) -> bool:
    return bool(tag_of(obj).get("locked"))


def is_kept(obj: bpy.types.Object) -> bool:
    """Reconstruct leaves it as it is."""
    return is_locked(obj) or is_edited(obj)


def has_additions(obj: bpy.types.Object) -> bool:
    """The artist has given it something that would be lost with it."""
    own = [template_modifier(obj), *cut_modifiers(obj)] if obj.type == "MESH" else []
    return bool(
        any(slot.material for slot in obj.material_slots)
        or any(modifier not in own for modifier in obj.modifiers)
        or obj.animation_data
        or obj.constraints
        or obj.asset_data
        or len(obj.keys()) > 1
        or (obj.parent and not tag_of(obj.parent))
    )


def has_edited_nodes(obj: bpy.types.Object) -> bool:
    modifier = template_modifier(obj)
    return bool(modifier) and is_edited_group(modifier.node_group)


def cut_modifiers(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    return [modifier for modifier in obj.modifiers if modifier.type == "BOOLEAN" and modifier.name.startswith(CUT)]


def add_cut(solid: bpy.types.Object, cutter: bpy.types.Object) -> None:
    """The cut comes before the artist's own modifiers, so that a bevel rounds the hole's rim too."""
    if any(modifier.object == cutter for modifier in cut_modifiers(solid)):
        return
    place = bool(template_modifier(solid)) + len(cut_modifiers(solid))
    active = solid.modifiers.active
    modifier = solid.modifiers.new(CUT, "BOOLEAN")
    modifier.object, modifier.solver, modifier.show_expanded = cutter, "EXACT", False
    solid.modifiers.move(len(solid.modifiers) - 1, min(place, len(solid.modifiers) - 1))
    solid.modifiers.active = active  # the template's gizmos show while its modifier is the active one


def remove_cut(solid: bpy.types.Object, cutter: bpy.types.Object | None) -> None:
    for modifier in cut_modifiers(solid):
        if modifier.object == cutter:
            solid.modifiers.remove(modifier)


def _same_solid(part: Part, other: Part) -> bool:
    if part.template != other.template or part.vertices.shape != other.vertices.shape:
        return False
    tolerance = 1e-6 * np.ptp(part.vertices, axis=0).max()
    return bool(np.abs(part.vertices - other.vertices).max() < tolerance)


def _fingerprint(obj: bpy.types.Object) -> str:
    numbers = [*obj.location, *obj.rotation_euler, *obj.rotation_quaternion, *obj.scale]
    if obj.type == "CAMERA":
        numbers += [obj.data.lens, obj.data.ortho_scale, obj.data.shift_x, obj.data.shift_y]
    if obj.type == "MESH":
        numbers += [*dimensions(obj).values(), *_mesh_facts(obj)]
        if curve := curve_object(obj):
            points = (point for spline in curve.data.splines for point in (*spline.points, *spline.bezier_points))
            numbers += [OWN_CURVE in curve, *(value for point in points for value in point.co)]
    return f"{zlib.crc32(np.array(numbers, np.float32).tobytes()):08x}"


def _mesh_facts(obj: bpy.types.Object) -> list[float]:
    """What building the mesh again would lose: its shape, UV maps, colours, weights, shape keys and painted faces."""
    mesh = obj.data
    vertices, materials = np.empty(3 * len(mesh.vertices), np.float32), np.empty(len(mesh.polygons), np.int32)
    mesh.vertices.foreach_get("co", vertices)
    mesh.polygons.foreach_get("material_index", materials)
    layers = [layer for layer in mesh.attributes if not layer.is_internal and layer.name not in USUAL_ATTRIBUTES]
    return [*vertices, *materials, len(mesh.edges), len(layers), len(obj.vertex_groups), bool(mesh.shape_keys)]
