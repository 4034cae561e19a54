"""What differs between Blender 4.3, 4.5 and 5.x, outside geometry nodes."""

from __future__ import annotations

from typing import Any

import bpy

FIVE = bpy.app.version >= (5, 0)


def grease_pencils() -> Any:
    return bpy.data.grease_pencils if FIVE else bpy.data.grease_pencils_v3


def annotation_of(scene: bpy.types.Scene) -> Any:
    """The scene's annotations, or None."""
    return scene.annotation if FIVE else scene.grease_pencil


def strips_of(editor: Any) -> Any:
    """All of a sequencer's, also those inside others."""
    return editor.strips_all if bpy.app.version >= (4, 4) else editor.sequences_all


def fcurves_of(action: Any) -> list[Any]:
    """Those of all its slots, from 4.4 on."""
    if not FIVE and not getattr(action, "layers", None):
        return list(action.fcurves)
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags for curve in bag.fcurves]


def draws_lines(material: bpy.types.Material | None) -> bool:
    """Whether strokes with this material show as lines. From 5.1, each stroke says that for itself."""
    style = material and material.grease_pencil
    return not style or not style.hide and (bpy.app.version >= (5, 1) or style.show_stroke)
