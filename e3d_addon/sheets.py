"""Where a sketch's strokes are to be seen, view by view: for the overlay, and for the lasso."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from mathutils import Vector

from ..solver.core.arrays import Floats, transformed, unit
from ..solver.core.rays import depth_of, lifted
from ..solver.detail.segments import distances, evenly, inside, sides_of
from ..solver.edits.moves import bounds
from ..solver.model import Model
from ..solver.onto.scenery import rays
from .adding import placed_strokes
from .layers import has_views
from .reading.page import Page
from .reading.strokes import read_strokes
from .reading.viewpoint import Viewpoint, stored
from .scene.state import State
from .views import is_drawn_on

SAMPLES = 32  # on each stroke, for the lasso
HELD = 0.6  # the share of a stroke that a lasso has to hold
CLICK = 12  # pixels: a lasso that is smaller is a click, which takes the nearest stroke within as many


@dataclass(eq=False)
class Sheet:
    """The strokes of one view."""

    viewpoint: Viewpoint | None  # None if they are as well seen from anywhere
    is_exact: bool  # they are on their parts only from the very place where they were drawn
    lines: dict[int, Floats] = field(default_factory=dict)  # by the stroke's key: its points (n, 3) in the world
    is_first: bool = False
    otherwise: Sheet | None = None  # the same strokes lined up with their parts, for when this sheet is not faced

    def is_faced(self, now: Viewpoint | None) -> bool:
        if self.viewpoint is None or now is None:
            return True
        if not self.is_exact or not self.lines:
            return self.viewpoint.is_toward(now)
        distance = abs(float(depth_of(self.viewpoint.camera, next(iter(self.lines.values()))[0])))
        return self.viewpoint.has_rays_of(now, distance or 1.0)


def sheets_of(sources: list[Any], state: State | None) -> list[Sheet]:
    """`state` is that of the sketch's model, if it has one."""
    strokes = read_strokes(sources, in_redraw=True)
    own = stored(sources[0]) if has_views(sources[0]) else None
    is_exact = own is not None and is_drawn_on(state)
    is_beside = not state or not (state.behind_strokes or state.under)
    first = Sheet(None if is_beside else own or (state.viewpoint if state else None), is_exact, is_first=True)
    moved = [one for one in state.added if one.move is not None] if state else []
    placed = placed_strokes(Page(strokes, state.viewpoint), moved, state.moves) if state else {}
    later: dict[Viewpoint, Sheet] = {}
    for i, drawn in enumerate(strokes):
        stroke, view = placed.get(i, (drawn, drawn.view and drawn.view.viewpoint))
        (later.setdefault(view, Sheet(view, True)) if view else first).lines[stroke.key] = stroke.points
    if state and state.drawn_count and not state.behind_strokes and (state.under or state.added):
        model = state.in_sketch
        depth = float(depth_of(model.camera, bounds(model.parts).mean(0)))
        lines = {
            key: lifted(model.camera, state.viewpoint.camera.project(one), depth) for key, one in first.lines.items()
        }
        first.viewpoint, first.is_exact, first.otherwise = own, True, Sheet(own_viewpoint(model), False, lines)
    return [first, *later.values()]


def in_sight(sheets: Sequence[Sheet], now: Viewpoint | None) -> list[tuple[Sheet, bool]]:
    """The sheets to show in a view, and whether it faces each."""
    shown = (sheet if sheet.otherwise is None or sheet.is_faced(now) else sheet.otherwise for sheet in sheets)
    return [(sheet, sheet.is_faced(now)) for sheet in shown]


def own_viewpoint(model: Model) -> Viewpoint:
    """The level view that looks at a model's middle along a ray of its own camera."""
    camera, middle = model.camera, bounds(model.parts).mean(0)
    (origin,), (way,) = rays(camera, camera.project(middle[None]))
    matrix = np.array(Vector(-unit(way)).to_track_quat("Z", "Y").to_matrix().to_4x4())
    matrix[:3, 3] = origin
    return Viewpoint.at(matrix, bool(camera.focal))


def lassoed(shown: Sequence[tuple[Sheet, bool]], to_screen: Floats, lasso: Floats) -> set[int]:
    """The keys of the strokes within a lasso (n, 2), given the homogeneous map (4, 4) from the world to its pixels.

    The strokes of other views are taken only if it holds none of its own view's.
    """
    for wanted in (True, False):
        lines = {key: line for sheet, is_faced in shown if is_faced == wanted for key, line in sheet.lines.items()}
        if not lines:
            continue
        points = evenly(list(lines.values()), SAMPLES)
        depths = points @ to_screen[3, :3] + to_screen[3, 3]
        pixels = transformed(to_screen, points)[..., :2] / np.maximum(depths, 1e-9)[..., None]
        if np.ptp(lasso, axis=0).max() < CLICK:
            gaps = np.array([distances(lasso[:1], sides_of(line)[:-1])[0] for line in pixels])
            held = (gaps == gaps.min()) & (gaps < CLICK)
        else:
            held = np.array([inside(line, sides_of(lasso)).mean() >= HELD for line in pixels])
        if held.any():
            return {key for key, is_held in zip(lines, held, strict=True) if is_held}
    return set()
