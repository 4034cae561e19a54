"""Start a sketch that faces the view, and get back to that view."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..solver.errors import E3DError
from ..solver.view import orbit
from .reading.strokes import world_matrix
from .reading.viewpoint import STORED_VIEW, Viewpoint, of_camera, of_window, store, stored
from .rebuild import record_of
from .scene.pencil import new_pencil

ZOOM, MOST_ZOOMS = 1.1, 100
DISTANCE = 10.0  # from the eye to the page, where no view says
THREE_QUARTER = np.radians(35), np.radians(25)  # round and up: the view of a sketch made with no window or camera


def new_sketch(context: bpy.types.Context, view: Any) -> bpy.types.Object:
    """A blank sketch that faces the view, or else the scene camera. It becomes the active object, in draw mode."""
    viewpoint = of_window(view) or of_camera(context.scene.camera) or _three_quarter()
    eye = np.linalg.inv(viewpoint.view_from_world)
    distance = DISTANCE
    if view is not None:
        pivot_depth = -(view.view_matrix @ view.view_location).z
        distance = pivot_depth if pivot_depth > 1e-3 * view.view_distance else view.view_distance
    page = eye @ np.array(Matrix.Translation((0, 0, -distance)))
    pencil = new_pencil("Sketch", _home_collection(context), page)
    store(pencil, viewpoint, distance=view.view_distance if view and not viewpoint.perspective else distance)
    activate(context, pencil)
    settings = context.scene.tool_settings
    settings.gpencil_stroke_placement_view3d, settings.gpencil_sculpt.lock_axis = "ORIGIN", "AXIS_Y"
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
    return pencil


def activate(context: bpy.types.Context, *objects: bpy.types.Object) -> None:
    """Select only these, in Object mode."""
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    context.view_layer.update()
    for other in list(context.view_layer.objects.selected):
        other.select_set(False)
    shown = [obj for obj in objects if obj.name in context.view_layer.objects]
    for obj in shown:
        obj.select_set(True)
    context.view_layer.objects.active = next(iter(shown), None)


def resume(context: bpy.types.Context, source: Any, view: Any) -> None:
    """Look at a sketch as it was drawn, and take up the pen again if it is Grease Pencil."""
    turn_to_sketch(context.scene, source, view)
    if getattr(source, "type", None) != "GREASEPENCIL" or source.name not in context.view_layer.objects:
        return
    source.hide_viewport = False
    source.hide_set(False)
    if source.visible_get():
        activate(context, source)
        bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")


def turn_to_sketch(scene: bpy.types.Scene, source: Any, view: Any) -> None:
    """Put a 3D view where the sketch was drawn from."""
    record = record_of(scene, source)
    if STORED_VIEW not in source and record is None:
        raise E3DError("this sketch has no view of its own until it is reconstructed")
    viewpoint = record.state.viewpoint if record and STORED_VIEW not in source else stored(source)
    through_camera = of_camera(scene.camera)
    if through_camera and through_camera.same_as(viewpoint):
        view.view_perspective = "CAMERA"
    else:
        _turn(view, viewpoint, source)


def bring_into_view(area: bpy.types.Area | None, objects: Iterable[bpy.types.Object]) -> None:
    """If any of the meshes or sketches cannot be seen, pan and zoom out until all can. A camera view is left alone."""
    if area is None or (view := area.spaces.active.region_3d).view_perspective == "CAMERA":
        return
    bpy.context.view_layer.update()
    shown = [obj for obj in objects if obj.type in ("MESH", "GREASEPENCIL", "CURVE") and not obj.hide_select]
    corners = np.array([obj.matrix_world @ Vector(corner) for obj in shown for corner in obj.bound_box])
    covered = {region.type: region.width for region in area.regions}
    free = 1 - 2 * covered["UI"] / area.width  # the sidebar lies over the view
    for step in range(MOST_ZOOMS if shown else 0):
        clip = np.insert(corners, 3, 1, axis=1) @ np.array(view.perspective_matrix).T
        if (np.abs(clip[:, :2]) < clip[:, 3:] * (max(free, 0.3), 0.85)).all():
            return
        view.view_location = (corners.min(0) + corners.max(0)) / 2
        view.view_distance *= ZOOM if step else 1
        view.update()


def _turn(view: Any, viewpoint: Viewpoint, source: Any) -> None:
    eye = Matrix(viewpoint.view_from_world).inverted()
    middle = view.view_location
    if isinstance(source, bpy.types.Object):
        middle = world_matrix(source) @ (sum(map(Vector, source.bound_box), Vector()) / 8)
    if STORED_VIEW in source:
        middle, view.view_distance = world_matrix(source).translation, source[STORED_VIEW]["distance"]
    if viewpoint.perspective:  # the eye has to be just where it was
        view.view_distance = abs((eye.inverted() @ middle).z)
        middle = eye @ Vector((0, 0, -view.view_distance))
    view.view_perspective = "PERSP" if viewpoint.perspective else "ORTHO"
    view.view_rotation, view.view_location = eye.to_quaternion(), middle
    view.is_orthographic_side_view = False
    view.is_orthographic_side_view = not viewpoint.perspective  # Blender takes it up only for a view along an axis


def _home_collection(context: bpy.types.Context) -> bpy.types.Collection:
    """The active collection, unless a new object would not show in it."""
    usable = context.view_layer.active_layer_collection.is_visible and context.collection.is_editable
    return context.collection if usable else context.scene.collection


def _three_quarter() -> Viewpoint:
    view = np.eye(4)
    view[:3, :3], view[2, 3] = orbit(*THREE_QUARTER), -DISTANCE
    return Viewpoint(view)
