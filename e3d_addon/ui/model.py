"""Operators on all the parts of a sketch."""

from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty

from ..library.groups import title
from ..scene.tags import recorded_collections
from .active import active_collection, active_part, active_record, joinable
from .base import Action, leave_edit_mode, view_area

_items: list[tuple[str, str, str]] = []  # Blender needs the strings of a menu kept alive


class ModelAction(Action):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a sketch that has been reconstructed, or one of its parts")
        return active_collection(context) is not None


class E3D_OT_flip(ModelAction):
    """Read the lines the other way, with near and far exchanged: the mirror image, seen from the other side"""

    bl_idname, bl_label = "e3d.flip", "Flip Depth"

    def act(self, context: bpy.types.Context) -> None:
        from ..corrections import flip

        leave_edit_mode(context)
        flip(active_record(context))


def _measured(context: bpy.types.Context) -> tuple[Any, int | None]:
    return active_part(context) or (active_record(context), None)


def _measures(context: bpy.types.Context) -> dict[str, float]:
    from ..corrections import measures

    return measures(*_measured(context)) if active_collection(context) else {}


def _measure_items(self: Any, context: bpy.types.Context) -> list[tuple[str, str, str]]:
    whose = {True: "Of the object that the selected part belongs to, or else of the model", False: "Of this part"}
    _items[:] = [(name, title(name), whose[name.startswith("overall")]) for name in _measures(bpy.context)]
    return _items


def _measure_chosen(self: Any, context: bpy.types.Context) -> None:
    self.length = _measures(context).get(self.measure, self.length)


class E3D_OT_real_size(ModelAction):
    """Scale the whole model so that one dimension has the length that you know"""

    bl_idname, bl_label = "e3d.real_size", "Set Real Size"

    measure: EnumProperty(
        name="Dimension", description="What you know the length of", items=_measure_items, update=_measure_chosen
    )
    length: FloatProperty(name="Length", description="Its real length", unit="LENGTH", min=0, default=1, precision=3)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if "overall_height" not in _measures(context):
            return self.execute(context)
        self.measure = "overall_height"
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: bpy.types.Context) -> None:
        from ..corrections import set_real_size

        leave_edit_mode(context)
        context.view_layer.update()
        set_real_size(*_measured(context), self.measure, self.length)


class E3D_OT_make_mesh(ModelAction):
    """Add one closed mesh for each object, with the cutters applied, beside the editable parts"""

    bl_idname, bl_label = "e3d.make_mesh", "Make Mesh"

    def act(self, context: bpy.types.Context) -> None:
        from ..meshing import make_meshes
        from ..navigation import bring_into_view
        from ..sketching import activate

        leave_edit_mode(context)
        record = active_record(context)
        activate(context, *make_meshes(record))
        bring_into_view(view_area(context), record.collection.objects)


class E3D_OT_show_cutters(ModelAction):
    """Show or hide the parts that make the holes. While they show, some of Blender's exporters write them too"""

    bl_idname, bl_label = "e3d.show_cutters", "Show Cutters"

    def act(self, context: bpy.types.Context) -> None:
        from ..scene.parts import show_cutters

        leave_edit_mode(context)
        cutters = active_record(context).cutters
        show_cutters(context.scene, cutters, not any(obj.visible_get() for obj in cutters))


class E3D_OT_show_marks(ModelAction):
    """Show or hide the lines that are drawn on the parts, in viewports and in renders"""

    bl_idname, bl_label = "e3d.show_marks", "Show Marks"

    def act(self, context: bpy.types.Context) -> None:
        from ..scene.marks import are_shown, show_marks

        leave_edit_mode(context)
        record = active_record(context)
        show_marks(record, not are_shown(record))


class E3D_OT_check_part(ModelAction):
    """Select the part that E3D is least sure of. Correct it, say what its strokes are, or lock it to accept it"""

    bl_idname, bl_label = "e3d.check_part", "Check Doubtful Part"

    def act(self, context: bpy.types.Context) -> None:
        from ..advice import doubtful
        from ..scene.parts import show_cutters
        from ..sketching import activate

        for obj, part in doubtful(active_record(context))[:1]:
            show_cutters(context.scene, [obj] * bool(part.cuts), True)
            activate(context, obj)


class E3D_OT_join(Action):
    """Make the selected templates and duplicates parts of a model: of one that is selected too, or else the nearest"""

    bl_idname, bl_label = "e3d.join", "Join Model"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a template or a duplicate of a part, in a scene that has a model")
        return bool(recorded_collections(context.scene) and joinable(context))

    def act(self, context: bpy.types.Context) -> None:
        from ..joining import join, nearest_record

        leave_edit_mode(context)
        objects = joinable(context)
        others = [obj for obj in context.view_layer.objects.selected if obj not in objects]
        join(nearest_record(context.scene, objects[0], [*others, *objects]), objects)


CLASSES = (
    E3D_OT_check_part,
    E3D_OT_join,
    E3D_OT_show_marks,
    E3D_OT_show_cutters,
    E3D_OT_flip,
    E3D_OT_real_size,
    E3D_OT_make_mesh,
)
