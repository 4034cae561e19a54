"""Operators on the active part."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty

from ...solver.errors import E3DError
from ..library.groups import title
from .active import active_part
from .base import Action, leave_edit_mode
from .settings import own_templates

FORMS = (
    ("Turned", "Turned", "The outline turned about its axis, as on a lathe"),
    ("Extruded", "Extruded", "The outline given a thickness, as if cut from a board"),
    ("Rounded", "Rounded", "A soft form that fills the outline"),
)
OPENING_KINDS = (
    ("mark", "Mark", "Only a line on the surface"),
    ("recess", "Recess", "A shallow hollow in the face"),
    ("through", "Through", "A hole that goes right through the part"),
    ("raised", "Raised", "A panel that stands out from the face"),
)
_items: list[tuple[str, str, str]] = []  # Blender needs the strings of a menu kept alive


class PartAction(Action):
    def correct(self, corrections: Any, record: Any, index: int) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part")
        return active_part(context) is not None

    def act(self, context: bpy.types.Context) -> None:
        from .. import corrections

        leave_edit_mode(context)
        context.view_layer.update()
        if part := active_part(context):
            before = _set_aside()
            self.correct(corrections, *part)
            for block in _set_aside() - before:
                self.report({"WARNING"}, f'Your edits to the old shape stay in this file as "{block.name}"')


def _set_aside() -> set[Any]:
    return {block for block in (*bpy.data.meshes, *bpy.data.curves, *bpy.data.node_groups) if block.use_fake_user}


class E3D_OT_use_reading(PartAction):
    """Switch the part to this other reading of the same lines"""

    bl_idname, bl_label = "e3d.use_reading", "Use Reading"

    index: IntProperty(name="Reading", description="Which of the next-best readings, from 0", min=0)

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.use_reading(record, index, self.index)


class E3D_OT_use_form(PartAction):
    """Give the part's outline its depth another way"""

    bl_idname, bl_label = "e3d.use_form", "Use Form"

    form: EnumProperty(name="Form", description="How the outline becomes a solid", items=FORMS)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(text for form, _, text in FORMS if form == properties.form)

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.use_form(record, index, self.form)


def known_templates(context: bpy.types.Context) -> dict[str, Any]:
    from ...solver.catalogue import CATALOGUE

    try:
        return CATALOGUE | {template.id: template for template in own_templates(context)[0]}
    except E3DError:  # Reconstruct says what is wrong with the user's file
        return CATALOGUE


def template_items(self: Any, context: bpy.types.Context) -> list[tuple[str, str, str]]:
    _items[:] = [(id, title(id), t.description) for id, t in known_templates(bpy.context).items()]
    return _items


class E3D_OT_use_template(PartAction):
    """Switch the part to any template, found by name"""

    bl_idname, bl_label, bl_property = "e3d.use_template", "Change Template", "template"

    template: EnumProperty(name="Template", description="The shape that the part takes", items=template_items)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        known_templates(context)  # the user's file is probed here, since a menu may not change data
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.use_template(record, index, known_templates(bpy.context)[self.template])


class E3D_OT_set_role(PartAction):
    """A cutter is subtracted from the solids that it reaches into, and does not show in renders"""

    bl_idname, bl_label = "e3d.set_role", "Solid or Cutter"

    cutter: BoolProperty(name="Cutter", description="Make the part a cutter, and not a solid", default=True)

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.set_role(record, index, self.cutter)


class E3D_OT_set_opening(PartAction):
    """Switch an opening, and all that repeat it"""

    bl_idname, bl_label = "e3d.set_opening", "Switch Opening"

    kind: EnumProperty(name="Kind", description="What the outline stands for", items=OPENING_KINDS, default="recess")
    series: IntProperty(
        name="Series", description="Which of the part's series of openings, from 0", min=0, options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(text for kind, _, text in OPENING_KINDS if kind == properties.kind)

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        from ..openings import set_kind

        set_kind(record, index, self.series, self.kind)


class E3D_OT_lock(PartAction):
    """Reconstruct leaves a locked part as it is. Moving, resizing or switching a part locks it too"""

    bl_idname, bl_label = "e3d.lock", "Lock"

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.toggle_lock(record, index)


CLASSES = (E3D_OT_use_reading, E3D_OT_use_form, E3D_OT_use_template, E3D_OT_set_role, E3D_OT_set_opening, E3D_OT_lock)
