"""What the artist has done to an object that E3D made, and so whether E3D may change it or delete it."""

from __future__ import annotations

import re
import zlib
from collections.abc import Collection, Iterator
from typing import Any

import bpy
import numpy as np

from ...solver.core.arrays import Floats
from ..library import curve_object, dimensions, template_modifier
from ..library.groups import TEMPLATE, is_edited_group, stem, title
from ..library.modifiers import CURVE_WORDS, OWN_CURVE, has_settings, own_curve
from ..library.surface_nodes import surface_modifier
from .cuts import cut_modifiers
from .hosts import is_hosted
from .pencil import INK, drawn_lines
from .spans import is_animated
from .tags import COPY, COPY_NAME, GROUP_NAME, MARKS_NAME, OWN_CAMERA_NAME, PLAIN_MESH, TAG, is_marks, tag_of

USUAL_ATTRIBUTES = ("position", "sharp_face", "material_index")  # Blender adds and drops these by itself
NO_DELTAS = [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1]  # location, Euler angles, quaternion and scale
CYCLES = "cycles"  # a property that Blender gives to cameras as it opens a file
RAYS = ("camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow")
# An object's settings that change a render, as they are in a new one.
AS_NEW = {"pass_index": 0, "is_holdout": False, "is_shadow_catcher": False, "instance_type": "NONE"} | {
    f"visible_{ray}": True for ray in RAYS
}
CAMERA_SETTINGS = ("type", "sensor_fit", "sensor_width", "sensor_height", "clip_start", "clip_end")
SAME = 1e-6  # as a share of a part's size: ten times what single precision rounds away


def stamp(obj: bpy.types.Object) -> None:
    """Note how the object is now, so that a change by hand can be told."""
    tag_of(obj)["stamp"] = _fingerprint(obj)


def is_edited(obj: bpy.types.Object) -> bool:
    """The artist has moved it, or changed its dimensions, curve, mesh, lens or drawing, or is doing so now."""
    shaping = (obj, curve_object(obj)) if obj.type == "MESH" else (obj,)
    if any(one and getattr(one.data, "is_editmode", one.mode == "EDIT") for one in shaping):
        return True
    noted = tag_of(obj).get("stamp")
    return not (noted and _fingerprint(obj).startswith(noted)) or _has_own_drawing(obj)


def is_kept(obj: bpy.types.Object) -> bool:
    """Reconstruct leaves it as it is."""
    return bool(tag_of(obj).get("locked") or tag_of(obj).get("joined")) or is_edited(obj)


def has_additions(obj: bpy.types.Object) -> bool:
    """The artist has given it something that would be lost with it."""
    data = None if _is_copy(obj) else obj.data  # a copy's data is the sketch's
    return bool(
        (data and any(slot.material and stem(slot.material.name) != INK for slot in obj.material_slots))
        or _added_modifiers(obj)
        or has_settings(obj)
        or obj.constraints
        or any(is_animated(block) or block.asset_data for block in (obj, data) if block)
        or set(obj.keys()) - {TAG, OWN_CURVE}
        or (data and set(data.keys()) - {CYCLES})
        or any(getattr(obj, name, usual) != usual for name, usual in AS_NEW.items())
        or min(obj.color) < 1
        or (obj.parent and not tag_of(obj.parent) and "outer" not in (tag_of(obj) or ()))
        or (obj.type == "CAMERA" and (obj.data.dof.use_dof or obj.data.background_images))
        or (OWN_CURVE in obj and obj.type == "CURVE" and (obj.data.bevel_depth or obj.data.extrude))
    )


def has_mesh_work(obj: bpy.types.Object, built: Floats) -> bool:
    """Building the mesh again would lose something. `built` are the vertices that E3D gave it."""
    vertices, materials, (_, *layers) = _mesh_facts(obj)
    return any(layers) or bool(materials.any()) or not _same_points(vertices, built)


def has_curve_work(curve: bpy.types.Object, built: Floats) -> bool:
    """The same, for a free form's curve."""
    return not _same_points(np.array([point.co[:3] for point in _curve_points(curve)]), built)


def disposable(objects: Collection[bpy.types.Object], own: Collection[bpy.types.Object]) -> list[bpy.types.Object]:
    """Those that E3D may delete: they hold no work, and nothing of the artist's depends on them.

    A free form is judged together with its curve, and a part with its marks. `own` are the objects that E3D made for
    the same sketch.
    """
    marks = {obj.parent: obj for obj in own if is_marks(obj)}
    families = {obj: [obj, *filter(None, [own_curve(obj), marks.get(obj)])] for obj in objects}
    plain = {obj: family for obj, family in families.items() if not any(map(_holds_work, family))}
    judged = [one for family in plain.values() for one in family]
    users, ours = bpy.data.user_map(subset=judged) if judged else {}, {*own, *judged}
    return [obj for obj, family in plain.items() if not any(_is_needed(one, users[one], ours) for one in family)]


def _holds_work(obj: bpy.types.Object) -> bool:
    """A curve has no stamp of its own: its points are in its part's."""
    modifier = template_modifier(obj)
    return (
        (OWN_CURVE not in obj and is_kept(obj))
        or has_additions(obj)
        or _is_renamed(obj)
        or bool(modifier and is_edited_group(modifier.node_group))
    )


def _is_renamed(obj: bpy.types.Object) -> bool:
    name = stem(obj.name)
    if OWN_CURVE in obj:
        owner, _, word = name.rpartition(" ")
        return word not in CURVE_WORDS or stem(owner) not in (stem(obj.parent.name), _part_name(obj.parent))
    if _is_copy(obj):
        return not name.endswith(COPY_NAME)
    if obj.type == "CAMERA":
        return not re.fullmatch(OWN_CAMERA_NAME, name)
    return name != {"EMPTY": GROUP_NAME, "GREASEPENCIL": MARKS_NAME}.get(obj.type, _part_name(obj))


def _part_name(obj: bpy.types.Object) -> str:
    modifier = template_modifier(obj)
    return title(modifier.node_group[TEMPLATE] if modifier else PLAIN_MESH)


def _is_needed(obj: bpy.types.Object, users: set[Any], ours: set[bpy.types.Object]) -> bool:
    """It is in a collection or a scene of the artist's, or something of theirs points at it."""
    if not all(map(tag_of, obj.users_collection)):
        return True
    for user in users - set(obj.users_collection):
        if isinstance(user, bpy.types.Scene):
            if _films_with(user, obj):
                return True
        elif user not in ours or _was_pointed_at(user, obj):
            return True
    return False


def _films_with(scene: bpy.types.Scene, obj: bpy.types.Object) -> bool:
    """E3D gives its camera to its own scene if that has none. Anywhere else, it is the artist's choice."""
    cameras = [other for other in scene.objects if other.type == "CAMERA"]
    chosen = scene.camera == obj and (obj not in cameras or not all(map(tag_of, cameras)))
    return chosen or any(marker.camera == obj for marker in scene.timeline_markers)


def _was_pointed_at(user: bpy.types.Object, obj: bpy.types.Object) -> bool:
    """The artist has made one of E3D's objects depend on another."""
    is_own_child = user == own_curve(obj) or is_hosted(user) or is_marks(user)
    if user.parent == obj and obj.type != "EMPTY" and not is_own_child:
        return True
    drivers = user.animation_data.drivers if user.animation_data else ()
    targets = (target for curve in drivers for variable in curve.driver.variables for target in variable.targets)
    added = _added_modifiers(user)
    return any(modifier.type == "NODES" for modifier in added) or any(  # any input of such a modifier may hold it
        getattr(holder, setting.identifier) == obj
        for holder in (*user.constraints, *added, *targets)
        for setting in holder.bl_rna.properties
        if setting.type == "POINTER"
    )


def _added_modifiers(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    own = [template_modifier(obj), surface_modifier(obj), *cut_modifiers(obj).values()]
    return [modifier for modifier in obj.modifiers if modifier not in own]


def _is_copy(obj: bpy.types.Object) -> bool:
    return bool(tag_of(obj) and tag_of(obj)["key"].startswith(COPY))


def _has_own_drawing(obj: bpy.types.Object) -> bool:
    """A copy of the sketch that the artist has made single-user."""
    return _is_copy(obj) and obj.data.users == 1 and obj.data.name != tag_of(obj).get("drawing")


def _fingerprint(obj: bpy.types.Object) -> str:
    """Files hold these, so a new fact must leave an untouched object's as it is, or go in a digest added at the end."""
    runs: list[Any] = [obj.location, obj.rotation_euler, obj.rotation_quaternion, obj.scale]
    added = ""
    if obj.type == "CAMERA":
        runs.append([obj.data.lens, obj.data.ortho_scale, obj.data.shift_x, obj.data.shift_y])
        added = f"{zlib.crc32(repr([getattr(obj.data, name) for name in CAMERA_SETTINGS]).encode()):08x}"
    if obj.type == "MESH":
        runs += [list(dimensions(obj).values()), *_mesh_facts(obj)]
        if curve := curve_object(obj):
            runs.append([OWN_CURVE in curve, *(value for point in _curve_points(curve) for value in point.co)])
    if obj.type == "GREASEPENCIL" and is_marks(obj):
        runs += [[len(layer.frames) for layer in obj.data.layers], *drawn_lines(obj.data)]
    deltas = [*obj.delta_location, *obj.delta_rotation_euler, *obj.delta_rotation_quaternion, *obj.delta_scale]
    digest = 0
    for run in (*runs, [] if deltas == NO_DELTAS else deltas):
        digest = zlib.crc32(np.ascontiguousarray(run, np.float32).data, digest)
    return f"{digest:08x}{added}"


def _mesh_facts(obj: bpy.types.Object) -> tuple[Floats, Floats, list[int]]:
    """Its vertices, each face's material, and counts: of edges, UV maps and colours, weights, and shape keys."""
    mesh = obj.data
    vertices, materials = np.empty(3 * len(mesh.vertices), np.float32), np.zeros(len(mesh.polygons), np.int32)
    for name, field, values in (("position", "vector", vertices), ("material_index", "value", materials)):
        if name in mesh.attributes:
            mesh.attributes[name].data.foreach_get(field, values)
    layers = [layer for layer in mesh.attributes if not layer.is_internal and layer.name not in USUAL_ATTRIBUTES]
    return vertices, materials, [len(mesh.edges), len(layers), len(obj.vertex_groups), bool(mesh.shape_keys)]


def _curve_points(curve: bpy.types.Object) -> Iterator[Any]:
    splines = getattr(curve.data, "splines", ())  # the artist may have made it another kind of object
    return (point for spline in splines for point in (*spline.points, *spline.bezier_points))


def _same_points(found: Floats, built: Floats) -> bool:
    """To the precision at which Blender and the record hold them."""
    return found.size == built.size and np.allclose(found.ravel(), built.ravel(), atol=SAME * np.abs(built).max())
