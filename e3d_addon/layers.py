"""The layers of a sketch: their roles, views and keyframes. Panels ask at every redraw, so this loads no library."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import bpy

from ..formats.roles import named_role

if TYPE_CHECKING:
    from ..solver.sketch import Role

STORED_VIEW = "e3d_view"  # the property in which a sketch that E3D made keeps its first view
# Attributes of layers, which stay with a layer whatever its name or its place in the list.
DISTANCE = "e3d_distance"  # from the page of a later view to its eye: negative if that is parallel, and zero for none
FADED = "e3d_faded"  # the layer's opacity has been multiplied by FADE, as the view is on another side
FADE = 1 / 16  # a power of two, so that it is undone exactly


def has_views(source: Any) -> bool:
    """Whether it is a Grease Pencil sketch that E3D made. Only such a one is given layers for later views."""
    return getattr(source, "type", None) == "GREASEPENCIL" and STORED_VIEW in source


def layer_values(data: Any, name: str) -> list[float]:
    """An attribute's value for each layer of Grease Pencil data."""
    found = data.attributes.get(name)
    return [item.value for item in found.data] if found else [0.0] * len(data.layers)


def set_layer_value(data: Any, layer: Any, name: str, value: float) -> None:
    found = data.attributes.get(name) or data.attributes.new(name, "FLOAT", "LAYER")
    found.data[list(data.layers).index(layer)].value = value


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
