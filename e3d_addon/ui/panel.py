"""The E3D tab in the 3D view's sidebar."""

import textwrap
import time
from contextlib import suppress
from typing import Any

import bpy

from ...solver.errors import E3DError
from ..layers import has_views, keyframes
from ..reading.sources import active_sources, why_no_sketch
from ..scene.tags import has_shots
from .active import active_collection, active_part, active_record, selected_parts
from .base import sentence
from .files import E3D_OT_trace_image
from .helper import status
from .model import E3D_OT_join
from .part import OPENING_KINDS
from .pick import picked
from .shots import E3D_OT_make_shots
from .sketch import LAYER_TIPS, E3D_OT_draw

LETTER_WIDTH, MARGINS = 6.0, 62  # in pixels at the usual interface scale, for wrapping text
FEWEST_LETTERS = 12  # in a line, so that a narrow sidebar does not break words
USUAL_SOLVE = 1.5  # seconds: the solver cannot say how far it is, so the bar is half full after this long
SHOW_PROGRESS_AFTER = 0.3  # seconds: a quicker solve would only make the panel flicker


class Sidebar:
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "E3D"


class E3D_PT_sketch(Sidebar, bpy.types.Panel):
    bl_label = "Sketch"

    def draw(self, context: bpy.types.Context) -> None:
        layout, sources, settings = self.layout, active_sources(context), context.window_manager.e3d
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("e3d.new_sketch", icon="ADD")
        if context.mode == "OBJECT" and E3D_OT_draw.poll(context):
            row.operator("e3d.draw", icon="GREASEPENCIL")
        row.operator("e3d.sketch_view", text="", icon="VIEW_CAMERA")
        if context.mode == "OBJECT" and len(sources) == 1 and isinstance(sources[0], bpy.types.Object):
            row.prop(sources[0], "hide_viewport", text="")
        if E3D_OT_trace_image.poll(context):
            column.operator("e3d.trace_image", icon="IMAGE_DATA")
        if context.mode == "PAINT_GREASE_PENCIL":
            _draw_layers(layout, context.object.data.layers)
        _draw_reconstruct(layout.row(), bool(sources))
        if E3D_OT_make_shots.poll(context) and (not has_views(sources[0]) or len(keyframes(sources[0])) > 1):
            text = "Update Shots" if has_shots(context.scene, sources[0]) else "Make Shots"
            layout.operator("e3d.make_shots", text=text, icon="SEQUENCE")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.prop(settings, "live", toggle=True, icon="PLAY")
        row.prop(settings, "overlay", toggle=True, icon="OVERLAY")
        if any(map(has_views, sources)):
            row = column.row(align=True)
            for axis in "XY":
                row.prop(settings, f"mirror_{axis.lower()}", text=f"Mirror {axis}", toggle=True, icon="MOD_MIRROR")
        if sources:
            _draw_picking(layout.column(align=True))
        if E3D_OT_join.poll(context):
            layout.operator("e3d.join", icon="LINKED")
        _paragraph(layout, context, _status(context, sources))
        if active_collection(context):
            with suppress(E3DError):  # the status says why the record cannot be read
                _draw_next_action(layout, active_record(context))


class E3D_PT_part(Sidebar, bpy.types.Panel):
    bl_label = "Part"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_part(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        from ...solver.model import SURE
        from ..library import draw_dimensions
        from ..scene.parts import label
        from ..scene.work import is_kept

        if (found := active_part(context)) is None:
            return
        record, index = found
        layout, obj, part = self.layout, context.view_layer.objects.active, record.state.model.parts[index]
        row, kept = layout.row(align=True), is_kept(obj)
        row.operator("e3d.use_template", text=label(part), icon="VIEWZOOM")
        row.operator("e3d.lock", text="", icon="LOCKED" if kept else "UNLOCKED", depress=kept)
        draw_dimensions(layout.column(align=True), obj)
        row = layout.row(align=True)
        for name, is_so in (("Solid", not part.cuts), ("Cutter", bool(part.cuts))):
            row.operator("e3d.set_role", text=name, depress=is_so).cutter = name == "Cutter"
        row = layout.row(align=True)
        row.operator("e3d.pick_strokes", text="Strokes")
        row.operator("e3d.slide")
        if len(selected_parts(context)) > 1:
            row.operator("e3d.merge")
        if part.confidence < SURE:
            layout.label(text=f"Doubtful: {part.confidence:.0%} sure", icon="QUESTION")
        _draw_readings(layout, part)


class E3D_PT_openings(Sidebar, bpy.types.Panel):
    bl_label = "Openings"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if (found := active_part(context)) is None:
            return False
        from ..openings import series_at

        return bool(series_at(*found))

    def draw(self, context: bpy.types.Context) -> None:
        from ..openings import label, series_at

        if (found := active_part(context)) is None:
            return
        for which, members in enumerate(series_at(*found)):
            series, column = [found[0].state.model.parts[i] for i in members], self.layout.column(align=True)
            column.label(text=label(series))
            now = series[0].opening and series[0].opening.kind
            for pair in (OPENING_KINDS[:2], OPENING_KINDS[2:]):  # four in a row would not fit the sidebar
                row = column.row(align=True)
                for kind, name, _ in pair:
                    button = row.operator("e3d.set_opening", text=name, depress=kind == now)
                    button.kind, button.series = kind, which


class E3D_PT_model(Sidebar, bpy.types.Panel):
    bl_label = "Model"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_collection(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        from ..scene.marks import are_shown, marks_of

        column = self.layout.column(align=True)
        with suppress(E3DError):  # the Sketch panel says why the record cannot be read
            if marks_of(record := active_record(context)):
                column.operator("e3d.show_marks", icon="GREASEPENCIL", depress=are_shown(record))
            if cutters := record.cutters:
                column.operator("e3d.show_cutters", icon="MOD_BOOLEAN", depress=any(c.visible_get() for c in cutters))
        column.operator("e3d.reconstruct", text="Read Afresh", icon="FILE_REFRESH").afresh = True
        column.operator("e3d.flip", icon="MOD_MIRROR")
        column.operator("e3d.real_size", icon="DRIVER_DISTANCE")
        column.operator("e3d.make_mesh", icon="MESH_DATA")


def _draw_readings(layout: bpy.types.UILayout, part: Any) -> None:
    from ..readings import forms_of
    from ..scene.parts import label

    if forms := forms_of(part):
        row = layout.row(align=True)
        for name, i in forms.items():
            row.operator("e3d.use_form", text=name, depress=i is None).form = name
    if others := [(i, other) for i, other in enumerate(part.alternatives) if i not in forms.values()]:
        column = layout.column(align=True)
        column.label(text="Could also be")
        for i, other in others:
            column.operator("e3d.use_reading", text=label(other) + " (Cutter)" * bool(other.cuts)).index = i


def _draw_layers(layout: bpy.types.UILayout, layers: Any) -> None:
    row = layout.row(align=True)
    for name in LAYER_TIPS:
        if name in layers:  # each later view has layers of its own, such as "Lines 2"
            is_active = layers.active is not None and layers.active.name.rstrip(" 0123456789") == name
            row.operator("e3d.use_layer", text=name, depress=is_active).name = name


def _draw_picking(column: bpy.types.UILayout) -> None:
    row = column.row(align=True)
    row.operator("e3d.lasso", icon="SELECT_SET")
    if picked:
        row.operator("e3d.unpick", text="", icon="X")
    column.menu("E3D_MT_say")


def _draw_next_action(layout: bpy.types.UILayout, record: Any) -> None:
    from ..advice import count, doubtful

    if red := record.state.model.unexplained:
        layout.operator("e3d.pick_unexplained", text=f"Select {count(len(red), 'red stroke')}", icon="ERROR")
    elif found := doubtful(record):
        layout.operator("e3d.check_part", text=f"Check {count(len(found), 'doubtful part')}", icon="QUESTION")


def _draw_reconstruct(row: bpy.types.UILayout, enabled: bool) -> None:
    row.scale_y, row.enabled = 1.5, enabled
    seconds = 0.0 if status.started is None else time.monotonic() - status.started
    if status.panels:
        done, total = status.panels
        row.progress(text=f"Shot {done + 1} of {total} (Esc cancels)", factor=(done + 0.5) / total)
    elif seconds > SHOW_PROGRESS_AFTER:
        row.progress(text=f"Solving, {seconds:.0f} s (Esc cancels)", factor=seconds / (seconds + USUAL_SOLVE))
    else:
        row.operator("e3d.reconstruct", icon="MESH_CUBE")


def _status(context: bpy.types.Context, sources: list[Any]) -> str:
    if not sources:
        return sentence(why_no_sketch(context)) + "."
    if status.failure[0] == sources[0].session_uid and status.failure[1]:
        return status.failure[1]
    if active_collection(context) is None:
        return "Draw a solid from a corner."
    from ..advice import summary

    try:
        return summary(active_record(context))
    except E3DError as fault:
        return sentence(fault)


def _paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, text: str) -> None:
    letters = (context.region.width / (context.preferences.system.ui_scale or 1) - MARGINS) / LETTER_WIDTH
    column = layout.column(align=True)
    column.scale_y = 0.75
    for line in textwrap.wrap(text, max(int(letters), FEWEST_LETTERS)):
        column.label(text=line, translate=False)


CLASSES = (E3D_PT_sketch, E3D_PT_part, E3D_PT_openings, E3D_PT_model)
