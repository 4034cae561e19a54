"""Operators on a sketch as a whole."""

import bpy
from bpy.props import StringProperty

from ..layers import has_views
from ..reading.sources import active_sources
from .base import Action, view_of
from .helper import start_helper

LAYER_TIPS = {
    "Lines": "Draw edges. The ones that you can see are enough",
    "Hidden": "Draw edges that are behind something, to say how far a part goes",
    "Links": "Draw a pair of lines between two faces, to say that they touch or lie in one plane",
    "Guides": "Draw construction lines and notes, which E3D ignores",
}


class E3D_OT_new_sketch(Action):
    """Start a sketch that faces the view, and draw on it"""

    bl_idname, bl_label = "e3d.new_sketch", "New Sketch"

    def act(self, context: bpy.types.Context) -> None:
        from ..sketching import new_sketch

        new_sketch(context, view_of(context))
        start_helper()


class E3D_OT_sketch_view(Action):
    """Return to the view that the sketch was begun in, and go on drawing"""

    bl_idname, bl_label = "e3d.sketch_view", "Back to Sketch View"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a sketch or one of its parts")
        return view_of(context) is not None and bool(active_sources(context))

    def act(self, context: bpy.types.Context) -> None:
        from ..navigation import turn_to_sketch
        from ..sketching import resume

        turn_to_sketch(context.scene, source := active_sources(context)[0], view_of(context))
        resume(context, source)


class E3D_OT_draw(Action):
    """Take up the pen, and go on drawing the sketch from where you are"""

    bl_idname, bl_label = "e3d.draw", "Draw"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a sketch that E3D made, or one of its parts")
        return any(map(has_views, active_sources(context)))

    def act(self, context: bpy.types.Context) -> None:
        from ..sketching import resume

        resume(context, active_sources(context)[0])
        start_helper()


class E3D_OT_use_layer(Action):
    """Draw on this layer"""

    bl_idname, bl_label, bl_options = "e3d.use_layer", "Use Layer", {"UNDO", "INTERNAL"}

    name: StringProperty(name="Layer", description="The name of the layer to draw on")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return LAYER_TIPS.get(properties.name, "")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "PAINT_GREASE_PENCIL"

    def act(self, context: bpy.types.Context) -> None:
        layers = context.object.data.layers
        layers.active = layers.get(self.name, layers.active)


CLASSES = (E3D_OT_new_sketch, E3D_OT_sketch_view, E3D_OT_draw, E3D_OT_use_layer)
