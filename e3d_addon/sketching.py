"""Start a sketch that faces the view, and take it up again."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..solver.core.view import orbit
from .navigation import turn_to_sketch
from .reading.viewpoint import Viewpoint, of_camera, of_window, store
from .scene.pencil import new_pencil

AT_THE_EYE = 1e-3  # as a share of the view's distance: a pivot this near leaves no room for a page
DISTANCE = 10.0  # from the eye to the page, where no view says
THREE_QUARTER = np.radians(35), np.radians(25)  # round and up: the view of a sketch made with no window or camera


def new_sketch(context: bpy.types.Context, view: Any) -> bpy.types.Object:
    """A blank sketch that faces the view, or else the scene camera. It becomes the active object, in draw mode."""
    viewpoint = of_window(view) or of_camera(context.scene.camera) or _three_quarter()
    eye = np.linalg.inv(viewpoint.view_from_world)
    distance = DISTANCE
    if view is not None:
        pivot_depth = -(view.view_matrix @ view.view_location).z
        distance = pivot_depth if pivot_depth > AT_THE_EYE * view.view_distance else view.view_distance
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


def _home_collection(context: bpy.types.Context) -> bpy.types.Collection:
    """The active collection, unless a new object would not show in it."""
    usable = context.view_layer.active_layer_collection.is_visible and context.collection.is_editable
    return context.collection if usable else context.scene.collection


def _three_quarter() -> Viewpoint:
    view = np.eye(4)
    view[:3, :3], view[2, 3] = orbit(*THREE_QUARTER), -DISTANCE
    return Viewpoint(view)
