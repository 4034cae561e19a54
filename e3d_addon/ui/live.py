"""Live mode: a timer that runs Reconstruct when the strokes have changed and the pen is up.

Each update is an undo step of its own, since Blender's undo is only sound if every change is in one. Undo and redo
are carried across such a step, so that one Ctrl+Z takes back a stroke together with what it built.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

import bpy
from bpy.app.handlers import persistent

from ...solver.errors import E3DError
from ..reading.sources import active_sources
from .base import pen_is_down, view_areas
from .helper import start_helper, status

TICK = 0.02  # seconds: too short a wait to notice after a stroke

Keys = tuple[int, ...]
Step = Literal["wait", "solve", "clear", "step again"]


@dataclass
class Watch:
    changes: int = 0  # counts every change to the scene
    looked_at: int = -1  # that count when the strokes were last read
    stepped: str = ""  # "undo" or "redo", if one has just happened
    tried: Keys | None = None  # the strokes that were last dealt with
    updates: set[int] = field(default_factory=set)  # the hash of the strokes at each update's undo step


watch = Watch()


def switch(on: bool) -> None:
    watch.looked_at, watch.tried, watch.stepped = -1, None, ""
    if on and not bpy.app.timers.is_registered(_tick):
        start_helper()
        bpy.app.timers.register(_tick)


def _tick() -> float | None:
    if not bpy.context.window_manager.e3d.live:
        return None
    if status.started is None and not pen_is_down():
        for window, area in view_areas()[:1]:
            region = next(region for region in area.regions if region.type == "WINDOW")
            with bpy.context.temp_override(window=window, area=area, region=region):
                _follow(bpy.context)
    return TICK


def next_step(keys: Keys, solved: Keys, watch: Watch) -> Step:
    """What to do, given the keys of the sketch's strokes and of those that its parts were made from."""
    if keys == solved:
        return "wait"
    if watch.stepped:  # solving now would throw away what can be redone
        return "step again" if hash(keys) in watch.updates else "wait"
    if not keys:
        return "clear"
    return "wait" if keys == watch.tried else "solve"


def _follow(context: bpy.types.Context) -> None:
    from .. import rebuild
    from ..drawings import record_for
    from ..reading.strokes import stroke_keys

    sources = active_sources(context)
    annotated = bool(sources) and not isinstance(sources[0], bpy.types.Object)  # annotations report no changes
    is_seen = watch.looked_at == watch.changes and watch.tried is not None and not annotated
    if not sources or context.mode.startswith("EDIT") or is_seen:
        return
    try:
        keys = stroke_keys(sources)
    except E3DError:
        keys = watch.tried or ()
    record, stepped = record_for(context.scene, sources), watch.stepped
    is_playing = context.screen and context.screen.is_animation_playing
    step = "wait" if is_playing else next_step(keys, record.state.strokes if record else (), watch)
    watch.looked_at, watch.tried, watch.stepped = watch.changes, keys, ""
    if step == "step again" and (again := getattr(bpy.ops.ed, stepped)).poll():
        again()
    elif step == "solve":
        bpy.ops.e3d.reconstruct("INVOKE_DEFAULT", True, live=True)
    elif step == "clear" and record:
        rebuild.clear(record)
        watch.updates.add(hash(keys))
        bpy.ops.ed.undo_push(message="Reconstruct")


@persistent
def _changed(*_: Any) -> None:
    watch.changes += 1


@persistent
def _undone(*_: Any) -> None:
    watch.changes, watch.stepped = watch.changes + 1, "undo"


@persistent
def _redone(*_: Any) -> None:
    watch.changes, watch.stepped = watch.changes + 1, "redo"


@persistent
def _loaded(*_: Any) -> None:
    watch.changes += 1
    watch.updates.clear()
    switch(bpy.context.window_manager.e3d.live)


HANDLERS = {
    "depsgraph_update_post": _changed,
    "frame_change_post": _changed,
    "undo_post": _undone,
    "redo_post": _redone,
    "load_post": _loaded,
}


def register() -> None:
    for name, handler in HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)


def unregister() -> None:
    for name, handler in HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
