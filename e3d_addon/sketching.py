"""Start a sketch that faces the view, and take it up again."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..solver.core.view import orbit
from .layers import has_views
from .reading.viewpoint import FRONT, Viewpoint, of_camera, of_window, store
from .scene.pencil import new_pencil

AT_THE_EYE = 1e-3  # as a share of the view's distance: a pivot this near leaves no room for a page
DISTANCE = 10.0  # from the eye to the page, where no view says
THREE_QUARTER = np.radians(35), np.radians(25)  # round and up: the view of a sketch made with no window or camera


def new_sketch(context: bpy.types.Context, view: Any) -> bpy.types.Object:
    """A blank sketch that faces the view, or else the scene camera. It becomes the active object, in draw mode."""
    viewpoint = of_window(view) or of_camera(context.scene.camera, context.scene) or _three_quarter()
    pencil = new_pencil("Sketch", _home_collection(context), np.eye(4))
    face(pencil, viewpoint, view)
    activate(context, pencil)
    _take_pen(context)
    return pencil


def face(pencil: bpy.types.Object, viewpoint: Viewpoint, view: Any) -> None:
    """Make a viewpoint the first view of a blank sketch. `view` is the 3D view that shows it, if one does."""
    distance = page_distance(view) if view else DISTANCE
    pencil.matrix_basis = page_of(viewpoint, distance)
    store(pencil, viewpoint, distance=view.view_distance if view and not viewpoint.perspective else distance)


def page_distance(view: Any) -> float:
    """From a 3D view's eye to the plane through its pivot."""
    pivot_depth = -(view.view_matrix @ view.view_location).z
    return pivot_depth if pivot_depth > AT_THE_EYE * view.view_distance else view.view_distance


def page_of(viewpoint: Viewpoint, distance: float) -> Matrix:
    """The frame whose XZ plane faces a viewpoint from a distance."""
    return Matrix(np.linalg.inv(viewpoint.view_from_world)) @ Matrix.Translation((0, 0, -distance)) @ Matrix(FRONT)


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


def resume(context: bpy.types.Context, source: Any) -> None:
    """Take up the pen again, if the sketch is Grease Pencil."""
    if getattr(source, "type", None) != "GREASEPENCIL" or source.name not in context.view_layer.objects:
        return
    source.hide_viewport = False
    source.hide_set(False)
    if source.visible_get():
        activate(context, source)
        _take_pen(context)


def _take_pen(context: bpy.types.Context) -> None:
    if has_views(context.view_layer.objects.active):  # strokes go on the page of the active layer
        settings = context.scene.tool_settings
        settings.gpencil_stroke_placement_view3d, settings.gpencil_sculpt.lock_axis = "ORIGIN", "AXIS_Y"
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")


def _home_collection(context: bpy.types.Context) -> bpy.types.Collection:
    """The active collection, unless a new object would not show in it."""
    usable = context.view_layer.active_layer_collection.is_visible and context.collection.is_editable
    return context.collection if usable else context.scene.collection


def _three_quarter() -> Viewpoint:
    view = np.eye(4)
    view[:3, :3], view[2, 3] = orbit(*THREE_QUARTER), -DISTANCE
    return Viewpoint(view)
