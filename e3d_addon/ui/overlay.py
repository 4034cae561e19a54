"""Draw the marks of the active sketch over the 3D view."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import bpy

from ...solver.errors import E3DError
from ..scene.tags import sources_of, tag_of
from .active import active_collection
from .base import pen_is_down
from .live import watch

FACING = 0.99  # the cosine of the angle within which a view is the sketch's own
WIDTHS = {True: 2.5, False: 1.0}  # in pixels, of bold lines and of thin ones


@dataclass
class Drawn:
    handle: Any = None
    made_for: Any = None  # the sketch and the count of changes that the batches show
    batches: dict[bool, Any] = field(default_factory=dict)


drawn = Drawn()


def _draw() -> None:
    context = bpy.context
    if not (context.window_manager.e3d.overlay and context.space_data.overlay.show_overlays):
        return
    collection = active_collection(context)
    if collection is None or not any(map(_shows, sources_of(collection))):
        return
    if not _is_clear(context, collection):
        return
    import gpu

    shader = gpu.shader.from_builtin("POLYLINE_FLAT_COLOR")
    shown = (collection.session_uid, watch.changes, tag_of(collection)["revision"])
    if shown != drawn.made_for and not pen_is_down():
        drawn.made_for, drawn.batches = shown, _batches(context.scene, collection, shader)
    gpu.state.blend_set("ALPHA")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    for bold, batch in drawn.batches.items():
        shader.uniform_float("lineWidth", WIDTHS[bold] * context.preferences.system.pixel_size)
        batch.draw(shader)
    gpu.state.blend_set("NONE")


def _is_clear(context: bpy.types.Context, collection: bpy.types.Collection) -> bool:
    """From any other side than its own, a sketch that lies over its parts would only hide them."""
    from ..scene.record import Record

    try:
        state = Record(context.scene, collection).state
    except E3DError:  # the panel says what is wrong
        return False
    facing = context.region_data.view_matrix[2].xyz.dot(state.viewpoint.view_from_world[2, :3])
    return facing > FACING or not state.behind_strokes


def _shows(source: Any) -> bool:
    return not isinstance(source, bpy.types.Object) or source.visible_get()


def _batches(scene: bpy.types.Scene, collection: bpy.types.Collection, shader: Any) -> dict[bool, Any]:
    import numpy as np
    from gpu_extras.batch import batch_for_shader

    from ..overlay_lines import overlay_lines
    from ..scene.record import Record

    try:
        found = list(overlay_lines(Record(scene, collection)))
    except E3DError:  # the panel and Reconstruct say what is wrong
        return {}
    batches = {}
    for bold in sorted({bold for _, _, bold in found}):
        lines = [(segments.reshape(-1, 3), colour) for segments, colour, is_bold in found if is_bold == bold]
        points = np.concatenate([points for points, _ in lines]).astype(np.float32)
        colours = np.repeat([colour for _, colour in lines], [len(points) for points, _ in lines], axis=0)
        batches[bold] = batch_for_shader(shader, "LINES", {"pos": points, "color": colours.astype(np.float32)})
    return batches


def register() -> None:
    if not bpy.app.background:  # nothing is drawn there, and a handler that is left makes the bpy module crash at exit
        drawn.handle = bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW")


def unregister() -> None:
    if drawn.handle:
        bpy.types.SpaceView3D.draw_handler_remove(drawn.handle, "WINDOW")
    drawn.handle, drawn.made_for, drawn.batches = None, None, {}
