"""Strokes in the world, seen as a page."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...solver.core.arrays import Floats
from ...solver.core.rays import depth_of
from ...solver.errors import E3DError
from ...solver.sketch import Sketch, Stroke
from .sources import name_of
from .strokes import WorldStroke, has_guides, read_strokes
from .viewpoint import Viewpoint, choose

ENOUGH = 20_000  # points, to tell which way a sketch faces


@dataclass(frozen=True, eq=False)
class Page:
    strokes: list[WorldStroke]
    viewpoint: Viewpoint

    @cached_property
    def points(self) -> Floats:
        """(n, 3): all points, in the world."""
        return np.concatenate([stroke.points for stroke in self.strokes] or [np.zeros((0, 3))])

    @cached_property
    def depth(self) -> float:
        return float(depth_of(self.viewpoint.camera, self.points).mean())

    @property
    def keys(self) -> tuple[int, ...]:
        return tuple(stroke.key for stroke in self.strokes)

    @property
    def sketch(self) -> Sketch:
        camera = self.viewpoint.camera
        strokes = tuple(Stroke(camera.project(s.points), s.role, s.strength) for s in self.strokes)
        return Sketch(strokes, camera=self.viewpoint.known, view=self.viewpoint.flat)


def read_page(sources: list[Any], scene: bpy.types.Scene, view: Any = None, earlier: Viewpoint | None = None) -> Page:
    """`view` is a 3D view's region data, and `earlier` where the same sketch was last read from."""
    strokes = read_strokes(sources)
    if not strokes and has_guides(sources):
        raise E3DError(f'all the strokes of "{name_of(sources)}" are guides, by the name of their layer or collection')
    if not strokes:
        raise E3DError(f'"{name_of(sources)}" has no strokes in this frame, on a layer that shows')
    points = np.concatenate([stroke.points for stroke in strokes])
    viewpoint = choose(points[:: 1 + len(points) // ENOUGH], sources[0], scene, view, earlier)
    if viewpoint.perspective and depth_of(viewpoint.camera, points).min() <= 0:
        raise E3DError("some strokes are behind the view: look at the whole sketch from where it was drawn")
    return Page(strokes, viewpoint)
