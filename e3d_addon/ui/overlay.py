"""Draw over the 3D view: the colours of the active sketch, the picked strokes and the lasso."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import bpy

from ...solver.errors import E3DError
from ..reading.sources import active_sources
from ..scene.tags import tag_of
from .active import active_collection
from .base import pen_is_down
from .live import watch
from .pick import lasso, picked, sheets

WIDTHS = {True: 2.5, False: 1.0}  # in pixels, of bold lines and of thin ones


@dataclass
class Drawn:
    handles: list[Any] = field(default_factory=list)
    read_for: Any = None  # the sketch and the count of changes that the sheets show
    sheets: list[Any] = field(default_factory=list)
    made_for: Any = None  # which of those the view faces, and what is picked, as the batches show them
    batches: dict[bool, Any] = field(default_factory=dict)


drawn = Drawn()


def _draw() -> None:
    context = bpy.context
    is_on = context.window_manager.e3d.overlay and context.space_data.overlay.show_overlays
    sources = active_sources(context) if is_on or picked else []
    collection = active_collection(context) if is_on and any(map(_shows, sources)) else None
    if collection is None and not (sources and picked):
        return
    from ..reading.viewpoint import of_window
    from ..sheets import in_sight

    revision = collection and tag_of(collection)["revision"]
    try:
        if (now := (sources[0].session_uid, watch.changes, revision)) != drawn.read_for and not pen_is_down():
            drawn.read_for, drawn.sheets = now, []
            drawn.sheets = sheets(context)
        shown = in_sight(drawn.sheets, of_window(context.region_data))
        if (wanted := (drawn.read_for, shown, set(picked))) != drawn.made_for:
            drawn.made_for, drawn.batches = wanted, {}
            drawn.batches = _batches(_lines(context.scene, collection, shown))
    except E3DError:  # the panel and Reconstruct say what is wrong
        return
    _show(drawn.batches)


def _draw_lasso() -> None:
    if len(lasso) > 1:
        import numpy as np

        from ...solver.detail.segments import sides_of
        from ..overlay_lines import WHITE

        _show(_batches([(sides_of(np.insert(np.array(lasso, float), 2, 0, axis=1)), WHITE, False)]))


def _shows(source: Any) -> bool:
    return not isinstance(source, bpy.types.Object) or source.visible_get()


def _lines(scene: bpy.types.Scene, collection: bpy.types.Collection | None, shown: list[Any]) -> list[Any]:
    from ..overlay_lines import overlay_lines, picked_lines
    from ..scene.record import Record

    return [*(overlay_lines(Record(scene, collection), shown) if collection else ()), *picked_lines(shown, picked)]


def _shader() -> Any:
    import gpu

    return gpu.shader.from_builtin("POLYLINE_FLAT_COLOR")


def _batches(found: list[Any]) -> dict[bool, Any]:
    import numpy as np
    from gpu_extras.batch import batch_for_shader

    batches = {}
    for bold in sorted({bold for _, _, bold in found}):
        lines = [(segments.reshape(-1, 3), colour) for segments, colour, is_bold in found if is_bold == bold]
        points = np.concatenate([points for points, _ in lines]).astype(np.float32)
        colours = np.repeat([colour for _, colour in lines], [len(points) for points, _ in lines], axis=0)
        batches[bold] = batch_for_shader(_shader(), "LINES", {"pos": points, "color": colours.astype(np.float32)})
    return batches


def _show(batches: dict[bool, Any]) -> None:
    import gpu

    shader = _shader()
    gpu.state.blend_set("ALPHA")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    for bold, batch in batches.items():
        shader.uniform_float("lineWidth", WIDTHS[bold] * bpy.context.preferences.system.pixel_size)
        batch.draw(shader)
    gpu.state.blend_set("NONE")


def register() -> None:
    if not bpy.app.background:  # nothing is drawn there, and a handler that is left makes the bpy module crash at exit
        add = bpy.types.SpaceView3D.draw_handler_add
        drawn.handles = [add(_draw, (), "WINDOW", "POST_VIEW"), add(_draw_lasso, (), "WINDOW", "POST_PIXEL")]


def unregister() -> None:
    while drawn.handles:
        bpy.types.SpaceView3D.draw_handler_remove(drawn.handles.pop(), "WINDOW")
    drawn.read_for, drawn.made_for, drawn.sheets, drawn.batches = None, None, [], {}
