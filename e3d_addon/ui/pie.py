"""The menus that bring the common actions to the pen: a pie on a key, and the list that follows a lasso."""

import bpy

from ..reading.sources import active_sources
from .hints import MEANINGS

KEY = "E"
KEYMAPS = ("Object Mode", "Grease Pencil Paint Mode", "Grease Pencil Draw Mode")  # the last two by Blender's version
_keys: list[tuple[bpy.types.KeyMap, bpy.types.KeyMapItem]] = []


def draw_meanings(layout: bpy.types.UILayout) -> None:
    for meaning, name, _ in MEANINGS:
        layout.operator("e3d.say", text=name).meaning = meaning
        if meaning == "part":
            layout.operator("e3d.say_template")
            layout.operator("e3d.split")


class E3D_MT_say(bpy.types.Menu):
    bl_label = "These Strokes Are"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        draw_meanings(self.layout)


class E3D_MT_pie(bpy.types.Menu):
    bl_label = "E3D"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(active_sources(context))

    def draw(self, context: bpy.types.Context) -> None:
        """West, east, south, north, and then the corners."""
        pie, settings = self.layout.menu_pie(), context.window_manager.e3d
        pie.operator("e3d.lasso", icon="SELECT_SET")
        pie.operator("e3d.reconstruct", icon="MESH_CUBE")
        if context.mode == "OBJECT":
            pie.operator("e3d.draw", icon="GREASEPENCIL")
        else:
            pie.operator("object.mode_set", text="Select Parts", icon="RESTRICT_SELECT_OFF").mode = "OBJECT"
        pie.prop(settings, "live", icon="PLAY")
        if context.mode == "OBJECT":
            for name in ("merge", "pick_strokes", "slide", "make_mesh"):
                pie.operator(f"e3d.{name}")
        else:
            pie.prop(settings, "mirror_x", text="Mirror X", icon="MOD_MIRROR")
            pie.prop(settings, "mirror_y", text="Mirror Y", icon="MOD_MIRROR")
            pie.operator("e3d.sketch_view", icon="VIEW_CAMERA")
            pie.operator("ed.undo", icon="LOOP_BACK")


CLASSES = (E3D_MT_say, E3D_MT_pie)


def register() -> None:
    configuration = bpy.context.window_manager.keyconfigs.addon
    for name in KEYMAPS if configuration else ():
        keymap = configuration.keymaps.new(name)
        item = keymap.keymap_items.new("wm.call_menu_pie", KEY, "PRESS")
        item.properties.name = E3D_MT_pie.__name__
        _keys.append((keymap, item))


def unregister() -> None:
    while _keys:
        keymap, item = _keys.pop()
        keymap.keymap_items.remove(item)
