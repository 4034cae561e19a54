"""Operators that say what strokes are. Each reconstructs at once, in the same undo step."""

from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...solver.errors import E3DError
from ..library.groups import built_in
from ..reading.sources import active_sources
from .active import active_record, selected_parts
from .part import known_templates, template_items
from .pick import SketchAction, chosen_strokes, pick
from .solve import Solving

MEANINGS = (
    ("part", "One Part", "These strokes are the edges of one solid"),
    ("cutter", "Cutter", "These strokes are the edges of a hole or a hollow"),
    ("mark", "Mark", "These strokes are only lines on a surface"),
    ("nothing", "Nothing", "These strokes are to be left out"),
    ("unsaid", "Forget Hint", "Take back what was said of these strokes"),
)


class Saying(Solving):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a sketch or one of its parts")
        return bool(active_sources(context))

    def note(self, context: bpy.types.Context, hinting: Any) -> None:
        raise NotImplementedError

    def say(self, context: bpy.types.Context) -> None:
        from .. import hinting

        self.note(context, hinting)
        self.is_said = True
        pick(())


class E3D_OT_say(Saying):
    """Say what the picked strokes are, or those of the selected parts. The rest is read around them"""

    bl_idname, bl_label = "e3d.say", "Say What Strokes Are"

    meaning: EnumProperty(name="Meaning", description="What the strokes are", items=MEANINGS)
    template: StringProperty(
        name="Template",
        description="The id of the part's or the cutter's template, if you know it",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(text for meaning, _, text in MEANINGS if meaning == properties.meaning)

    def note(self, context: bpy.types.Context, hinting: Any) -> None:
        if self.template and self.template not in built_in() | known_templates(context):
            raise E3DError(f"there is no template named {self.template}")
        template = self.template if self.template and self.meaning in ("part", "cutter") else None
        meaning = None if self.meaning == "unsaid" else self.meaning
        hinting.say(active_sources(context)[0], chosen_strokes(context), meaning, template)


class E3D_OT_say_template(SketchAction):
    """Say that the strokes are one part, of a template that you find by name"""

    bl_idname, bl_label, bl_property = "e3d.say_template", "Template...", "template"

    template: EnumProperty(name="Template", description="The shape that the strokes draw", items=template_items)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        known_templates(context)
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def act(self, context: bpy.types.Context) -> None:
        try:
            bpy.ops.e3d.say("INVOKE_DEFAULT", True, meaning="part", template=self.template)
        except RuntimeError as fault:  # it is how an operator's message comes back
            raise E3DError(str(fault).removeprefix("Error: ").strip()) from fault


class E3D_OT_merge(Saying):
    """Read the strokes of the selected parts as one part"""

    bl_idname, bl_label = "e3d.merge", "Merge"

    def note(self, context: bpy.types.Context, hinting: Any) -> None:
        hinting.merge(active_record(context), selected_parts(context))


class E3D_OT_split(Saying):
    """Make the picked strokes a part of their own, and the rest of their part another"""

    bl_idname, bl_label = "e3d.split", "Split Off"

    def note(self, context: bpy.types.Context, hinting: Any) -> None:
        hinting.split(active_record(context), chosen_strokes(context))


CLASSES = (E3D_OT_say, E3D_OT_say_template, E3D_OT_merge, E3D_OT_split)
