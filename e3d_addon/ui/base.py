"""What the operators share."""

from __future__ import annotations

from typing import Any

import bpy

from ...solver.errors import E3DError

PEN_OPERATORS = ("GREASE_PENCIL_OT", "GPENCIL_OT", "TRANSFORM_OT", "CURVE_OT", "GIZMOGROUP_OT", "E3D_OT_slide")


class Action(bpy.types.Operator):
    """An operator that calls `act`, can be undone, and shows an E3DError as a message."""

    bl_options = {"UNDO"}

    def act(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            self.act(context)
        except E3DError as fault:
            self.report({"ERROR"}, sentence(fault))
            return {"CANCELLED"}
        redraw()
        return {"FINISHED"}


def sentence(fault: Exception | str) -> str:
    text = str(fault)
    return text[:1].upper() + text[1:]


def leave_edit_mode(context: bpy.types.Context) -> None:
    """An undo step taken in Edit mode holds only the data being edited, and would miss the parts."""
    if context.mode.startswith("EDIT"):
        bpy.ops.object.mode_set(mode="OBJECT")


def view_areas() -> list[tuple[bpy.types.Window, bpy.types.Area]]:
    """Each 3D view, the largest first. A file's screens are there in the background too, but show nothing."""
    windows = () if bpy.app.background else bpy.context.window_manager.windows
    areas = [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]
    return sorted(areas, key=lambda pair: -pair[1].width * pair[1].height)


def view_area(context: bpy.types.Context) -> bpy.types.Area | None:
    """The 3D view in use, or None without a window."""
    areas = [area for _, area in view_areas()]
    return context.area if context.area in areas else next(iter(areas), None)


def view_of(context: bpy.types.Context) -> Any:
    """That view's region data."""
    return (area := view_area(context)) and area.spaces.active.region_3d


def redraw() -> None:
    for _, area in view_areas():
        area.tag_redraw()


def redraw_sidebar(context: bpy.types.Context) -> None:
    for region in context.area.regions if context.area else ():
        if region.type == "UI":
            region.tag_redraw()


def pen_is_down() -> bool:
    """A stroke or a drag is under way."""
    windows = bpy.context.window_manager.windows
    return any(op and op.bl_idname.startswith(PEN_OPERATORS) for window in windows for op in window.modal_operators)
