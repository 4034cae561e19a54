"""The layers of a sketch: their roles and their keyframes. Panels ask at every redraw, so this loads no library."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import bpy

from ..formats.roles import named_role

if TYPE_CHECKING:
    from ..solver.sketch import Role


def role_of(*names: str) -> Role:
    """The role that the first telling name gives: "Hidden", "Links", "guide lines.001"."""
    return next(filter(None, map(named_role, names)), "line")


def nesting(layer: Any) -> list[Any]:
    """A Grease Pencil layer, and the groups that it is in from the inside out."""
    return [layer, *nesting(layer.parent_group)] if layer.parent_group else [layer]


def keyframes(source: Any) -> list[int]:
    """The frames at which a new drawing starts, on any layer but a guide. Curves have none."""
    if not isinstance(source, bpy.types.Object):
        layers = [layer for layer in source.layers if not layer.is_ruler and role_of(layer.info) != "guide"]
    else:
        everything = source.data.layers if source.type == "GREASEPENCIL" else ()
        layers = [layer for layer in everything if role_of(*(node.name for node in nesting(layer))) != "guide"]
    return sorted({frame.frame_number for layer in layers for frame in layer.frames})


def current_keyframe(source: Any, scene: bpy.types.Scene) -> int | None:
    """The start of the drawing that shows now."""
    return max((frame for frame in keyframes(source) if frame <= scene.frame_current), default=None)
