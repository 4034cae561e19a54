"""The switches in the panel, and the one preference."""

import os
from functools import lru_cache
from typing import Any

import bpy
from bpy.props import BoolProperty, PointerProperty, StringProperty

ADDON = __package__.rsplit(".", 2)[0]
MIRROR = "What you draw onto the model also appears on the other side of its middle, along {}"


def _live_switched(self: Any, context: bpy.types.Context) -> None:
    from . import live

    live.switch(self.live)


class E3DSettings(bpy.types.PropertyGroup):
    """They belong to the window manager, so they are neither saved in files nor undone."""

    live: BoolProperty(name="Live", description="Update the parts after each stroke", update=_live_switched)
    overlay: BoolProperty(
        name="Overlay",
        description="Colour each stroke by the part that explains it, and mark in red what no part explains",
        default=True,
    )
    mirror_x: BoolProperty(name="X", description=MIRROR.format("X"))
    mirror_y: BoolProperty(name="Y", description=MIRROR.format("Y"))

    @property
    def mirror(self) -> str:
        return "X" * self.mirror_x + "Y" * self.mirror_y


class E3DPreferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    templates: StringProperty(
        name="Your Templates",
        description="A .blend file with node groups of your own, for E3D to recognise in drawings",
        subtype="FILE_PATH",
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "templates")


def own_templates(context: bpy.types.Context) -> tuple[list[Any], list[str]]:
    """The templates in the user's file, and why any of its node groups were refused."""
    addon = context.preferences.addons.get(ADDON)
    path = bpy.path.abspath(addon.preferences.templates) if addon and addon.preferences else ""
    return _probed(path, os.path.exists(path) and os.path.getmtime(path)) if path else ([], [])


@lru_cache(maxsize=1)
def _probed(path: str, saved_at: float) -> tuple[list[Any], list[str]]:
    from ..library.probe import user_templates

    return user_templates(path)


CLASSES = (E3DSettings, E3DPreferences)


def register() -> None:
    bpy.types.WindowManager.e3d = PointerProperty(type=E3DSettings)


def unregister() -> None:
    for manager in bpy.data.window_managers:
        manager.property_unset("e3d")
    del bpy.types.WindowManager.e3d
