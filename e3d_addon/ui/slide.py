"""Slide the active part along its line of sight, with the mouse or by a number."""

from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty
from mathutils import Vector

from ...solver.errors import E3DError
from .active import active_part
from .base import Action, leave_edit_mode, sentence, view_area

END_ON = 0.2  # a line of sight that shows shorter than this share of its length cannot be followed with the mouse


class E3D_OT_slide(Action):
    """Move the part along its line of sight, so that it stays on its strokes. It snaps where it touches"""

    bl_idname, bl_label = "e3d.slide", "Slide"

    distance: FloatProperty(
        name="Distance", description="How much further from the eye", unit="LENGTH", options={"SKIP_SAVE"}
    )
    snap: BoolProperty(
        name="Snap", description="Stop where the part touches something", default=True, options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part")
        return active_part(context) is not None

    def act(self, context: bpy.types.Context) -> None:
        _begun(context).go(self.distance, self.snap)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if (area := view_area(context)) is None:
            return self.execute(context)
        try:
            self._slide = _begun(context)
        except E3DError as fault:
            self.report({"ERROR"}, sentence(fault))
            return {"CANCELLED"}
        region = next(region for region in area.regions if region.type == "WINDOW")
        self._start, self._way = (
            Vector((event.mouse_x, event.mouse_y)),
            _per_pixel(region, *map(Vector, self._slide.line)),
        )
        context.workspace.status_text_set(
            "Slide along the line of sight. Ctrl: no snapping. Click confirms, Esc cancels"
        )
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type in ("LEFTMOUSE", "RET", "NUMPAD_ENTER") and event.value == "PRESS":
            context.workspace.status_text_set(None)
            return {"FINISHED"}
        if event.type == "MOUSEMOVE":
            self.distance, self.snap = (
                (Vector((event.mouse_x, event.mouse_y)) - self._start).dot(self._way),
                not event.ctrl,
            )
            self._slide.go(self.distance, self.snap)
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._slide.put_back()
        context.workspace.status_text_set(None)


def _begun(context: bpy.types.Context) -> Any:
    from ..sliding import Slide

    leave_edit_mode(context)
    context.view_layer.update()
    if (part := active_part(context)) is None:
        raise E3DError("select a part")
    return Slide.of(*part)


def _per_pixel(region: bpy.types.Region, middle: Vector, step: Vector) -> Vector:
    """The distance for a pixel of the mouse's way in x and in y: along the line as it shows, or else up the screen."""
    from bpy_extras.view3d_utils import location_3d_to_region_2d

    view, small = region.data, region.data.view_distance / 1000
    ways = Vector(), step, view.view_rotation @ Vector((1, 0, 0))
    start, along, aside = (
        location_3d_to_region_2d(region, view, middle + small * way, default=Vector((0, 0))) for way in ways
    )
    scale, drawn = max((aside - start).length, 1e-9), along - start
    return drawn * small / drawn.length_squared if drawn.length > END_ON * scale else Vector((0, small / scale))


CLASSES = (E3D_OT_slide,)
