"""Keep a sketch ready for the view that the artist has: a page that faces it, and the other pages faded.

Each later view is a layer, which is turned to the view before anything is drawn on it. So a stroke and its view are in
one undo step, and stay together whatever is erased.
"""

from __future__ import annotations

from typing import Any

import bpy

from .adding import is_in_world
from .layers import (
    DISTANCE,
    FADE,
    FADED,
    STORED_VIEW,
    current_keyframe,
    keyframes,
    layer_values,
    nesting,
    role_of,
    set_layer_value,
)
from .reading.strokes import later_views, world_matrix
from .reading.viewpoint import Viewpoint, of_window, stored
from .scene.pencil import LAYERS, new_layer
from .scene.record import record_of
from .scene.state import State
from .scene.tags import COPY
from .sketching import face, page_distance, page_of


def follow(scene: bpy.types.Scene, sketch: bpy.types.Object, view: Any) -> None:
    """Make a layer of the 3D view's own the active one, with the role of that which is active now."""
    data, now = sketch.data, of_window(view)
    if now is None or data.layers.active is None:
        return
    role, shown = _role(data.layers.active), _shown(scene, sketch, now)
    is_first = [not value for value in layer_values(data, DISTANCE)]
    if all(map(_is_blank, data.layers)) and not sketch.parent:
        if not stored(sketch).same_as(now):
            face(sketch, now, view)
        shown = is_first
    layers = [row for row in zip(data.layers, shown, is_first, strict=True) if _role(row[0]) == role]
    ready = [layer for layer, is_shown, _ in layers if is_shown]
    if data.layers.active in ready:
        return
    if ready:
        data.layers.active = ready[-1]
        return
    layer = next((layer for layer, _, first in layers if not first and _is_blank(layer)), None)
    layer, distance = layer or _new_layer(scene, sketch, role), page_distance(view)
    location, rotation, scale = (world_matrix(sketch).inverted_safe() @ page_of(now, distance)).decompose()
    layer.translation, layer.rotation, layer.scale = location, rotation.to_euler(), scale
    set_layer_value(data, layer, DISTANCE, distance if now.perspective else -distance)
    data.layers.active = layer


def fade(scene: bpy.types.Scene, sketch: bpy.types.Object, view: Any) -> None:
    """Fade the layers of other views than this, and bring its own back. Without a view, bring all back."""
    data, now = sketch.data, of_window(view)
    shown = _shown(scene, sketch, now) if now and _may_fade(scene, sketch) else [True] * len(data.layers)
    for layer, is_shown, is_faded in zip(list(data.layers), shown, layer_values(data, FADED), strict=True):
        if is_shown == bool(is_faded):
            layer.opacity *= 1 / FADE if is_shown else FADE
            set_layer_value(data, layer, FADED, not is_shown)


def is_drawn_on(state: State | None) -> bool:
    """Whether there are parts under the strokes, so that even a zoom makes another view."""
    return bool(state and state.drawn_count and (state.behind_strokes or state.under))


def _shown(scene: bpy.types.Scene, sketch: bpy.types.Object, now: Viewpoint) -> list[bool]:
    """For each layer, whether the view is its own."""
    record, first = record_of(scene, sketch), stored(sketch)
    is_exact = is_drawn_on(record.state if record else None)
    is_first = first.has_rays_of(now, sketch[STORED_VIEW]["distance"]) if is_exact else first.is_toward(now)
    return [view.viewpoint.has_rays_of(now, view.distance) if view else is_first for view in later_views(sketch)]


def _may_fade(scene: bpy.types.Scene, sketch: bpy.types.Object) -> bool:
    """A page that was never a view of the scene stays as it is, and so does one that a linked copy shows."""
    record = record_of(scene, sketch)
    is_copied = record is not None and any(key.startswith(COPY) for key in record.objects)
    return not is_copied and (is_in_world(sketch, stored(sketch)) or any(layer_values(sketch.data, DISTANCE)))


def _role(layer: Any) -> str:
    return role_of(*(node.name for node in nesting(layer)))


def _is_blank(layer: Any) -> bool:
    return not any(len(frame.drawing.strokes) for frame in layer.frames)


def _new_layer(scene: bpy.types.Scene, sketch: bpy.types.Object, role: Any) -> Any:
    """With a blank drawing at each keyframe from the current one on, so that its strokes are in that drawing alone."""
    start = current_keyframe(sketch, scene)
    start = scene.frame_current if start is None else start
    number = 1 + sum(_role(layer) == role for layer in sketch.data.layers)
    frames = [start, *(frame for frame in keyframes(sketch) if frame > start)]
    return new_layer(sketch.data, role, f"{LAYERS[role][0]} {number}", frames)
