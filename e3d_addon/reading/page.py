"""Strokes in the world, seen as a page."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...solver.core.arrays import Floats
from ...solver.core.rays import depth_of
from ...solver.edits.numbering import mapped_hints
from ...solver.errors import E3DError
from ...solver.sketch import Hint, Sketch, Stroke
from .hints import numbered, stored_hints
from .sources import name_of
from .strokes import WorldStroke, has_guides, read_strokes
from .viewpoint import Viewpoint, choose

ENOUGH = 20_000  # points, to tell which way a sketch faces


@dataclass(frozen=True, eq=False)
class Page:
    strokes: list[WorldStroke]
    viewpoint: Viewpoint  # the first
    hints: tuple[Hint, ...] = ()
    onto: frozenset[int] = frozenset()  # the numbers of the first view's strokes that are drawn onto something

    @cached_property
    def added(self) -> frozenset[int]:
        """The numbers of all strokes that are drawn onto the model. The others are its first drawing."""
        return self.onto.union(i for i, stroke in enumerate(self.strokes) if stroke.view)

    @cached_property
    def points(self) -> Floats:
        """(n, 3): the points of the first view's strokes, in the world."""
        return np.concatenate([stroke.points for stroke in self.strokes if not stroke.view] or [np.zeros((0, 3))])

    @cached_property
    def depth(self) -> float:
        return float(depth_of(self.viewpoint.camera, self.points).mean()) if len(self.points) else 1.0

    @cached_property
    def keys(self) -> tuple[int, ...]:
        return tuple(stroke.key for stroke in self.strokes)

    @property
    def sketch(self) -> Sketch:
        """The first drawing. A guide with no points holds the number of each other stroke."""
        others = self.added.union(*(hint.strokes for hint in self.hints if hint.meaning == "nothing"))
        drawn = {i: i for i in range(len(self.strokes)) if i not in others}
        strokes = tuple(
            flattened(stroke, self.viewpoint) if i in drawn else Stroke(np.zeros((0, 2)), "guide")
            for i, stroke in enumerate(self.strokes)
        )
        hints = mapped_hints(self.hints, drawn)
        return Sketch(
            strokes, camera=self.viewpoint.known, view=self.viewpoint.flat, hints=hints, frame=self.viewpoint.frame
        )

    def view_of(self, number: int) -> Viewpoint:
        """The view that a stroke was drawn in."""
        view = self.strokes[number].view
        return view.viewpoint if view else self.viewpoint


def flattened(stroke: WorldStroke, viewpoint: Viewpoint) -> Stroke:
    return Stroke(viewpoint.camera.project(stroke.points), stroke.role, stroke.strength)


def read_page(sources: list[Any], scene: bpy.types.Scene, view: Any = None, earlier: Viewpoint | None = None) -> Page:
    """`view` is a 3D view's region data, and `earlier` where the same sketch was last read from."""
    strokes = read_strokes(sources)
    if not strokes and has_guides(sources):
        raise E3DError(f'all the strokes of "{name_of(sources)}" are guides, by the name of their layer or collection')
    if not strokes:
        raise E3DError(f'"{name_of(sources)}" has no strokes in this frame, on a layer that shows')
    points = np.concatenate([stroke.points for stroke in strokes if not stroke.view] or [strokes[0].points])
    viewpoint = choose(points[:: 1 + len(points) // ENOUGH], sources[0], scene, view, earlier)
    page = Page(strokes, viewpoint, numbered(stored_hints(sources[0]), [stroke.key for stroke in strokes]))
    if viewpoint.perspective and (depth_of(viewpoint.camera, page.points) <= 0).any():
        raise E3DError("some strokes are behind the view: look at the whole sketch from where it was drawn")
    return page
