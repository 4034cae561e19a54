"""Pick strokes, in any mode: with a lasso, by their part, or as those that no part explains."""

from __future__ import annotations

from typing import Any

import bpy

from ...solver.errors import E3DError
from ..reading.sources import active_sources
from .active import active_collection, active_record, selected_parts
from .base import Action, redraw, sentence, view_area
from .viewing import easing

NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "NUMPAD", "TIMER")  # events that a waiting lasso lets by
picked: set[int] = set()  # the strokes' keys. Like a tool's state, they are neither saved nor undone.
lasso: list[tuple[float, float]] = []  # in pixels, while one is being drawn


def chosen_strokes(context: bpy.types.Context) -> set[int]:
    """Those that are selected in Edit mode, or else those that are picked, or else those of the selected parts."""
    from ..hinting import strokes_of
    from ..reading.strokes import read_strokes

    strokes = read_strokes(active_sources(context))
    if context.mode == "EDIT_GREASE_PENCIL" and (selected := {stroke.key for stroke in strokes if stroke.selected}):
        return selected
    if own := picked.intersection(stroke.key for stroke in strokes):
        return own
    return strokes_of(active_record(context), selected_parts(context)) if active_collection(context) else set()


def pick(keys: Any) -> None:
    picked.clear()
    picked.update(keys)
    redraw()


def sheets(context: bpy.types.Context) -> list[Any]:
    from ..sheets import sheets_of

    return sheets_of(active_sources(context), active_record(context).state if active_collection(context) else None)


class SketchAction(Action):
    bl_options: set[str] = set()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a sketch or one of its parts")
        return bool(active_sources(context))


class E3D_OT_lasso(SketchAction):
    """Draw round strokes, or click one, and then say what they are. Hold Shift to go on adding"""

    bl_idname, bl_label = "e3d.lasso", "Lasso Strokes"

    def act(self, context: bpy.types.Context) -> None:
        raise E3DError("the lasso needs a 3D view to be drawn in")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if (area := view_area(context)) is None:
            return self.execute(context)
        self._region = next(region for region in area.regions if region.type == "WINDOW")
        pick(())
        context.window.cursor_modal_set("CROSSHAIR")
        context.workspace.status_text_set("Draw round strokes. Shift adds more, and Esc cancels")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            pick(())
            return {"CANCELLED"}
        is_pen = event.type == "LEFTMOUSE"
        if not lasso and not (is_pen and event.value == "PRESS"):
            return {"PASS_THROUGH"} if event.type.startswith(NAVIGATION) else {"RUNNING_MODAL"}
        lasso.append((event.mouse_x - self._region.x, event.mouse_y - self._region.y))
        self._region.tag_redraw()
        if not (is_pen and event.value == "RELEASE"):
            return {"RUNNING_MODAL"}
        try:
            pick(picked | self._held(context))
        except E3DError as fault:
            self.report({"ERROR"}, sentence(fault))
        lasso.clear()
        if event.shift:
            return {"RUNNING_MODAL"}
        self.cancel(context)
        if picked:
            bpy.ops.wm.call_menu("INVOKE_DEFAULT", name="E3D_MT_say")
        return {"FINISHED"}

    def cancel(self, context: bpy.types.Context) -> None:
        lasso.clear()
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)

    def _held(self, context: bpy.types.Context) -> set[int]:
        import numpy as np

        from ..reading.viewpoint import of_window
        from ..sheets import in_sight, lassoed

        view, half = self._region.data, np.array([self._region.width, self._region.height]) / 2
        to_pixels = np.diag([*half, 1, 1])
        to_pixels[:2, 3] = half
        shown = in_sight(sheets(context), of_window(view))
        return lassoed(shown, to_pixels @ np.array(view.perspective_matrix), np.array(lasso, float))


class E3D_OT_pick_strokes(SketchAction):
    """Pick the strokes of the selected parts, and turn to the view that they were drawn in"""

    bl_idname, bl_label = "e3d.pick_strokes", "Select Strokes"

    def act(self, context: bpy.types.Context) -> None:
        from ..hinting import strokes_of

        if not (keys := strokes_of(active_record(context), selected_parts(context))):
            raise E3DError("select a part that has strokes of its own")
        _show(context, keys)


class E3D_OT_pick_unexplained(SketchAction):
    """No part explains these. Draw the rest of their solid, so that two or three sides show, or say what they are"""

    bl_idname, bl_label = "e3d.pick_unexplained", "Select Red Strokes"

    def act(self, context: bpy.types.Context) -> None:
        state = active_record(context).state
        _show(context, {state.strokes[i] for i in state.model.unexplained})


class E3D_OT_unpick(SketchAction):
    """Let go of the picked strokes"""

    bl_idname, bl_label = "e3d.unpick", "Deselect Strokes"

    def act(self, context: bpy.types.Context) -> None:
        pick(())


def _show(context: bpy.types.Context, keys: set[int]) -> None:
    """Pick strokes, and face the sheet that has most of them."""
    from mathutils import Vector

    from ..navigation import turn
    from ..reading.viewpoint import of_window

    pick(keys)
    sheet, area = max(sheets(context), key=lambda sheet: len(keys.intersection(sheet.lines))), view_area(context)
    lines = [line for key, line in sheet.lines.items() if key in keys]
    if area and lines and not sheet.is_faced(of_window(view := area.spaces.active.region_3d)):
        with easing(area):
            turn(view, sheet.viewpoint, Vector(lines[0].mean(0)))


CLASSES = (E3D_OT_lasso, E3D_OT_pick_strokes, E3D_OT_pick_unexplained, E3D_OT_unpick)
