"""A timer that keeps the active sketch ready for the view, and one that eases a view from one place to another."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...solver.errors import E3DError
from ..layers import has_views
from ..reading.sources import active_sources
from ..scene.markers import board_cameras
from ..scene.tags import has_shots
from .base import pen_is_down, view_areas
from .live import watch

TICK = 0.03  # seconds: less than it takes to put the pen down after an orbit
EASE = 0.35  # seconds


@dataclass
class Seen:
    matrices: dict[int, Any] = field(default_factory=dict)  # each 3D view's, by its address
    last: int = 0  # the address of the one that moved last
    state: Any = None  # that view, the mode and the count of changes when the sketch was last made ready
    on_board: set[int] = field(default_factory=set)  # the addresses of the 3D views that were given a local camera


seen = Seen()


def current_view() -> Any:
    """The region data of the 3D view that moved last, which is where the artist is taken to be drawing."""
    spaces = [area.spaces.active for _, area in view_areas()]
    views = {view.as_pointer(): view for space in spaces for view in space.region_quadviews or [space.region_3d]}
    matrices = {address: view.view_matrix.copy() for address, view in views.items()}
    moved = [address for address in views if seen.matrices.get(address, matrices[address]) != matrices[address]]
    seen.matrices, seen.last = matrices, next((one for one in (*moved, seen.last, *views) if one in views), 0)
    return views.get(seen.last)


def _tick() -> float:
    if pen_is_down() or (view := current_view()) is None:
        return TICK
    window, area = view_areas()[0]
    with bpy.context.temp_override(window=window, area=area), suppress(E3DError):  # the panel says what is wrong
        context = bpy.context
        state = (seen.matrices[seen.last], view.is_perspective, context.mode, watch.changes)
        if state != seen.state and not context.screen.is_animation_playing:
            seen.state = state
            _look_through(_board_camera(context))
            _make_ready(context, view)
    return TICK


def _board_camera(context: bpy.types.Context) -> bpy.types.Object | None:
    """While a storyboard is drawn on, the camera that shows it. Its markers would cut to those of its sets."""
    is_drawn_on = context.mode.endswith("GREASE_PENCIL") and has_shots(context.scene, context.view_layer.objects.active)
    return next(iter(board_cameras(context.scene)), None) if is_drawn_on else None


def _look_through(camera: bpy.types.Object | None) -> None:
    """Give the 3D views a local camera, or take it back. One that the artist has set stays."""
    for space in (area.spaces.active for _, area in view_areas()):
        address = space.as_pointer()
        if camera and (address in seen.on_board or not space.use_local_camera):
            seen.on_board.add(address)
            if not space.use_local_camera or space.camera != camera:
                space.use_local_camera, space.camera = True, camera
        elif address in seen.on_board:
            seen.on_board.remove(address)
            space.use_local_camera = False


def _make_ready(context: bpy.types.Context, view: Any) -> None:
    for sketch in filter(has_views, active_sources(context)[:1]):
        from .. import views

        if sketch.is_editable and sketch.data.is_editable:
            if sketch.mode == "PAINT_GREASE_PENCIL":
                views.follow(context.scene, sketch, view)
            views.fade(context.scene, sketch, view)


@contextmanager
def easing(area: bpy.types.Area) -> Iterator[None]:
    """What is done to the area's view within this happens over a moment."""
    space = area.spaces.active
    view = space.region_3d

    def pose() -> list[Any]:
        return [view.view_rotation.copy(), view.view_location.copy(), view.view_distance, space.lens]

    def step() -> float | None:
        if area not in (other for _, other in view_areas()):
            return None
        share = min((time.monotonic() - began) / EASE, 1)
        eased = share * share * (3 - 2 * share)
        view.view_rotation = start[0].slerp(end[0], eased)
        view.view_location, view.view_distance, space.lens = (
            a + (b - a) * eased for a, b in zip(start[1:], end[1:], strict=True)
        )
        return TICK / 2 if share < 1 else None

    start = pose()
    yield
    end, began = pose(), time.monotonic()
    step()
    bpy.app.timers.register(step)


@persistent
def _saving(*_: Any) -> None:
    """A file shows all of its strokes, wherever it is opened."""
    for sketch in (obj for obj in bpy.data.objects if has_views(obj) and obj.data.is_editable):
        from .. import views

        views.fade(bpy.context.scene, sketch, None)
    _look_through(None)
    seen.state = None


def register() -> None:
    bpy.app.handlers.save_pre.append(_saving)
    if not bpy.app.background:
        bpy.app.timers.register(_tick, persistent=True)


def unregister() -> None:
    bpy.app.handlers.save_pre.remove(_saving)
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
        if hasattr(bpy.data, "objects"):  # it has none while Blender starts or quits
            _saving()
