"""Slide a part along the line of sight of the view that it was drawn in, so that it stays on its strokes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..solver.core.arrays import Floats, middle_and_diagonal, transformed
from ..solver.edits.moves import moved_model
from ..solver.errors import E3DError
from ..solver.model import Camera, Model
from ..solver.onto.board import Board
from ..solver.onto.ink import Ink
from ..solver.onto.scenery import Scenery, rays
from ..solver.onto.slide import slid, stops
from ..solver.sketch import Stroke
from .adding import view_of_part
from .scene.record import Record
from .scene.setting import setting_of

PLACING = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


@dataclass(frozen=True, eq=False)
class Slide:
    obj: bpy.types.Object
    basis: Matrix  # its transform at the start
    start: tuple[Any, ...]  # the same to the last digit: its `PLACING`
    frame: Matrix  # what that is measured in
    vertices: Floats  # (n, 3), in the world
    camera: Camera
    stops: Floats

    @classmethod
    def of(cls, record: Record, index: int) -> Slide:
        state = record.state
        obj, part = record.objects[state.keys[index]], state.model.parts[index]
        if part.opening or index >= state.drawn_count:
            raise E3DError("only a solid or a cutter that is drawn has a line of sight: move this one as usual")
        frame, view = obj.matrix_world @ obj.matrix_basis.inverted_safe(), view_of_part(record, index)
        camera = moved_model(Model(view.camera if view else state.model.camera, ()), np.array(frame)).camera
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        if not len(mesh.vertices):
            raise E3DError("this part has no shape left")
        vertices = transformed(np.array(obj.matrix_world), np.array([vertex.co for vertex in mesh.vertices]))
        shown = replace(state, model=state.in_sketch)
        setting = setting_of(record, shown, [Ink(camera, {0: Stroke(camera.project(vertices))})], ())
        others = [solid for solid in Board.of(shown.model, (), setting).scenery.solids if solid.owner != index]
        depths = stops(vertices, camera, Scenery(others, setting.ground))
        return cls(
            obj,
            obj.matrix_basis.copy(),
            tuple(getattr(obj, name)[:] for name in PLACING),
            frame,
            vertices,
            camera,
            depths,
        )

    @property
    def line(self) -> Floats:
        """(2, 3): the part's middle, and the step from there for a distance of one."""
        middle = middle_and_diagonal(self.vertices)[0]
        return np.array([middle, rays(self.camera, self.camera.project(middle[None]))[1][0]])

    def go(self, distance: float, snap: bool) -> None:
        """Put the part this much further from the eye than it was at the start."""
        move = Matrix(slid(self.vertices, self.camera, distance, self.stops[: len(self.stops) * snap]))
        self.obj.matrix_basis = self.frame.inverted_safe() @ move @ self.frame @ self.basis

    def put_back(self) -> None:
        """So that it does not count as moved."""
        for name, value in zip(PLACING, self.start, strict=True):
            setattr(self.obj, name, value)
