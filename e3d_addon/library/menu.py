"""Puts the templates under Add > Mesh and in the Asset Browser."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.object_utils import AddObjectHelper, object_data_add

from .groups import CATALOGS, LIBRARY, built_in, plain, title
from .modifiers import apply_template

ASSET_LIBRARY = "E3D Templates"


class E3D_OT_add_template(bpy.types.Operator, AddObjectHelper):
    """Add a solid whose dimensions stay editable"""

    bl_idname = "e3d.add_template"
    bl_label = "Add Template"
    bl_options = {"REGISTER", "UNDO"}

    template: bpy.props.StringProperty(default="cuboid", options={"HIDDEN"})  # type: ignore[valid-type]

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Templates are added in Object Mode")
        return context.mode == "OBJECT"

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return getattr(built_in().get(properties.template), "description", "")

    def execute(self, context: Any) -> set[str]:
        from ...solver.catalogue import default_part

        if self.template not in built_in():
            self.report({"ERROR"}, f"There is no template named {self.template}")
            return {"CANCELLED"}
        obj = object_data_add(context, bpy.data.meshes.new(title(self.template)), operator=self)
        apply_template(obj, default_part(self.template))
        return {"FINISHED"}


def _family_menu(family: str) -> Any:
    def draw(menu: Any, context: Any) -> None:
        for id, entry in built_in().items():
            if entry.family == family:
                menu.layout.operator(E3D_OT_add_template.bl_idname, text=title(id)).template = id

    return type(f"E3D_MT_templates_{plain(family)}", (bpy.types.Menu,), {"bl_label": family, "draw": draw})


FAMILY_MENUS = [_family_menu(family) for family in re.findall(r":E3D/(.+):", CATALOGS.read_text())]


class E3D_MT_templates(bpy.types.Menu):
    bl_label = "E3D Templates"

    def draw(self, context: Any) -> None:
        for menu in FAMILY_MENUS:
            self.layout.menu(menu.__name__)


def _draw_in_add_mesh(menu: Any, context: Any) -> None:
    menu.layout.separator()
    menu.layout.menu("E3D_MT_templates", icon="GEOMETRY_NODES")


CLASSES = (E3D_OT_add_template, *FAMILY_MENUS, E3D_MT_templates)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.VIEW3D_MT_mesh_add.append(_draw_in_add_mesh)
    libraries = bpy.context.preferences.filepaths.asset_libraries
    # Blender saves the preferences before it unregisters add-ons, so the entry may be there from last time.
    library = libraries.get(ASSET_LIBRARY) or libraries.new(name=ASSET_LIBRARY, directory=str(LIBRARY.parent))
    if Path(library.path) != LIBRARY.parent:
        library.path = str(LIBRARY.parent)


def unregister() -> None:
    libraries = bpy.context.preferences.filepaths.asset_libraries
    if library := libraries.get(ASSET_LIBRARY):
        libraries.remove(library)
    bpy.types.VIEW3D_MT_mesh_add.remove(_draw_in_add_mesh)
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
