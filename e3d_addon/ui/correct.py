"""Operators on the active part."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from ...solver.errors import E3DError
from ..scene.tags import collection_of, tag_of
from .base import Action, leave_edit_mode
from .settings import own_templates

_items: dict[str, list[tuple[str, str, str]]] = {}  # Blender needs the strings of a menu kept alive


def active_part(context: bpy.types.Context) -> tuple[Any, int] | None:
    """The active object's record and its number there, if it is a part."""
    obj = context.view_layer.objects.active
    if not tag_of(obj) or obj.type != "MESH" or not (collection := collection_of(context.scene, obj)):
        return None
    from ..scene.record import Record

    record = Record(context.scene, collection)
    return None if (index := record.index_of(obj)) is None else (record, index)


def title(name: str) -> str:
    return name.replace("_", " ").title()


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
            self.correct(corrections, *part)


class E3D_OT_use_reading(PartAction):
    """Switch the part to this other reading of the same lines"""

    bl_idname, bl_label = "e3d.use_reading", "Use Reading"

    index: IntProperty(name="Reading", description="Which of the next-best readings, from 0", min=0)

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.use_reading(record, index, self.index)


def _templates(context: bpy.types.Context) -> dict[str, Any]:
    from ...solver.catalogue import CATALOGUE

    try:
        return CATALOGUE | {template.id: template for template in own_templates(context)[0]}
    except E3DError:  # Reconstruct says what is wrong with the user's file
        return CATALOGUE


def _template_items(self: Any, context: bpy.types.Context) -> list[tuple[str, str, str]]:
    _items["templates"] = [(id, title(id), t.description) for id, t in _templates(bpy.context).items()]
    return _items["templates"]


class E3D_OT_use_template(PartAction):
    """Switch the part to any template, found by name"""

    bl_idname, bl_label, bl_property = "e3d.use_template", "Change Template", "template"

    template: EnumProperty(name="Template", description="The shape that the part takes", items=_template_items)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        _templates(context)  # the user's file is probed here, since a menu may not change data
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.use_template(record, index, _templates(bpy.context)[self.template])


class E3D_OT_set_role(PartAction):
    """A cutter is subtracted from the solids that it reaches into, and does not show in renders"""

    bl_idname, bl_label = "e3d.set_role", "Solid or Cutter"

    cutter: BoolProperty(name="Cutter", description="Make the part a cutter, and not a solid", default=True)

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.set_role(record, index, self.cutter)


class E3D_OT_lock(PartAction):
    """Reconstruct leaves a locked part as it is. Moving, resizing or switching a part locks it too"""

    bl_idname, bl_label = "e3d.lock", "Lock"

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.toggle_lock(record, index)


def _measures(context: bpy.types.Context) -> dict[str, float]:
    from ..corrections import measures

    part = active_part(context)
    return measures(*part) if part else {}


def _measure_items(self: Any, context: bpy.types.Context) -> list[tuple[str, str, str]]:
    whose = {True: "Of the whole object that this part belongs to", False: "Of this part"}
    _items["measures"] = [(name, title(name), whose[name.startswith("overall")]) for name in _measures(bpy.context)]
    return _items["measures"]


def _measure_chosen(self: Any, context: bpy.types.Context) -> None:
    self.length = _measures(context).get(self.measure, self.length)


class E3D_OT_real_size(PartAction):
    """Scale the whole model so that one dimension has the length that you know"""

    bl_idname, bl_label = "e3d.real_size", "Set Real Size"

    measure: EnumProperty(
        name="Dimension", description="What you know the length of", items=_measure_items, update=_measure_chosen
    )
    length: FloatProperty(name="Length", description="Its real length", unit="LENGTH", min=0, default=1, precision=3)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.measure = "overall_height"
        return context.window_manager.invoke_props_dialog(self)

    def correct(self, corrections: Any, record: Any, index: int) -> None:
        corrections.set_real_size(record, index, self.measure, self.length)


CLASSES = (E3D_OT_use_reading, E3D_OT_use_template, E3D_OT_set_role, E3D_OT_lock, E3D_OT_real_size)
