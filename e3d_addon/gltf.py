"""Make Blender's glTF exporter write parts as they show. By itself it applies no modifiers, and takes cutters."""

from __future__ import annotations

from typing import Any

import bpy

from .library import template_modifier
from .library.modifiers import OWN_CURVE
from .scene.cuts import cutters_of
from .scene.tags import COPY, MARKS, tag_of

APPLY = "gltf_apply"  # among the exporter's settings


class ExportHooks:
    """The exporter makes one of these for each export, and calls the methods by their names."""

    def pre_export_hook(self, settings: dict[str, Any]) -> None:
        self._as_chosen = settings[APPLY]

    def gather_tree_filter_tag_hook(self, tree: Any, settings: dict[str, Any]) -> None:
        for node in tree.nodes.values():
            if isinstance(node.blender_object, bpy.types.Object) and _is_aid(node.blender_object):
                node.keep_tag = False

    def gather_node_mesh_hook(self, choice: Any, obj: Any, settings: dict[str, Any]) -> None:
        """The artist's other objects are written as the artist chose."""
        is_part = isinstance(obj, bpy.types.Object) and (template_modifier(obj) or cutters_of(obj))
        settings[APPLY] = self._as_chosen or bool(is_part)

    def gather_node_hook(self, node: Any, obj: Any, settings: dict[str, Any]) -> None:
        settings[APPLY] = self._as_chosen


def preset(scene: bpy.types.Scene) -> None:
    """The same by the settings that the export dialog remembers, for a file that may be opened without E3D."""
    scene["glTF2ExportSettings"] = {"export_apply": True, "use_renderable": True}


def _is_aid(obj: bpy.types.Object) -> bool:
    """A cutter, a part whose strokes are gone, a free form's curve, marks or a copy of the sketch."""
    tag = tag_of(obj)
    return bool(tag and tag["key"].startswith((COPY, MARKS))) or (obj.hide_render and bool(tag or OWN_CURVE in obj))
