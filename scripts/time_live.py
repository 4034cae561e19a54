"""The time from a stroke to its parts, when it is drawn onto a model of 20. `time_interfaces.py` prints it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from types import SimpleNamespace
from typing import Any

import bpy
import numpy as np
from draw_scenes import Scene, box, sketch_of
from e3d.e3d_addon import export, views
from e3d.e3d_addon.reading.viewpoint import of_window
from e3d.e3d_addon.scene.record import record_of
from e3d.e3d_addon.sketching import new_sketch
from e3d.solver.core.arrays import Floats, resample, transformed
from e3d.solver.core.view import orbit
from mathutils import Matrix, Vector
from wireframes import solid

X, Y, Z = np.eye(3)
POINTS = 150  # in a stroke: about what a pen gives
DISTANCE = 26.0
CRATES = [box((x, x + 2), (y, y + 2), (0, 1.2)) for x, y in product(range(-9, 11, 4), range(-7, 9, 4))]


def view_from(azimuth: float, elevation: float) -> Any:
    """Stands in for a 3D view."""
    matrix = Matrix.Translation((0, 0, -DISTANCE)) @ Matrix(orbit(*np.radians([azimuth, elevation]))).to_4x4()
    return SimpleNamespace(view_matrix=matrix, view_location=Vector(), view_distance=DISTANCE, is_perspective=True)


def rectangle(corner: tuple[float, float, float], first: Floats, second: Floats) -> Floats:
    return corner + np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) @ np.array([first, second])


def pulled(outline: Floats, step: Floats) -> list[Floats]:
    return [outline, np.array([outline[0], outline[0] + step])]


def draw(sketch: bpy.types.Object, view: Any, line: Floats) -> None:
    """Add a stroke to the active layer, where a line on the view's page shows."""
    bpy.context.view_layer.update()
    layer = sketch.data.layers.active
    to_view = np.array(view.view_matrix @ sketch.matrix_world @ layer.matrix_local)
    points = np.insert(resample(line, POINTS), 2, -1, axis=1) * -to_view[2, 3]
    drawing = layer.current_frame().drawing
    drawing.add_strokes([POINTS])
    for point, place in zip(drawing.strokes[-1].points, transformed(np.linalg.inv(to_view), points), strict=True):
        point.position = place
    sketch.data.update_tag()
    bpy.context.view_layer.update()


def update() -> None:
    """What Live does when the pen is lifted, and Blender before it can draw the parts."""
    bpy.ops.e3d.reconstruct(live=True)
    bpy.context.view_layer.update()


def gestures(view: Any, y: float) -> Iterator[tuple[str, list[Floats]]]:
    """Each on a crate of its own, in the row whose front is at `y`."""
    camera, turn = of_window(view).camera, np.linspace(0, 2 * np.pi, 33)
    circle = (0, y + 1, 1.2) + 0.5 * np.c_[np.cos(turn), -np.sin(turn), 0 * turn]
    for name, lines in {
        "A mark": [np.array([(-8.6, y + 0.5, 1.2), (-7.5, y + 1.4, 1.2)])],
        "An opening": [rectangle((-4.5, y, 0.4), X, 0.5 * Z)],
        "A pulled circle": pulled(circle, 0.8 * Z),
        "A pulled rectangle": pulled(rectangle((4.5, y + 0.5, 1.2), -X, Y), 0.8 * Z),
    }.items():
        yield name, [camera.project(line) for line in lines]
    for name, body in {
        "A box, edge by edge": box((7.4, 8.6), (y + 0.4, y + 1.6), (1.2, 2)),
        "A pyramid, edge by edge": solid("pyramid", (12, y + 1, 0), width=2, depth=2, height=3.5),
    }.items():
        yield name, [stroke.points for stroke in sketch_of(Scene(camera, [body]), wobble=0.003).strokes]


def live_times(timed: Callable[[Callable[[], object]], float]) -> dict[str, list[float]]:
    """For each kind of thing that is drawn, the time that each of its strokes takes. Most are in a later view."""
    export.empty_file()
    view = view_from(20, 50)
    sketch, camera = new_sketch(bpy.context, view), of_window(view).camera
    for stroke in sketch_of(Scene(camera, CRATES), wobble=0).strokes:
        draw(sketch, view, stroke.points)
    update()
    assert len(record_of(bpy.context.scene, sketch).state.keys) == len(CRATES)

    def follow(lines: list[Floats]) -> list[float]:
        return [draw(sketch, view, line) or timed(update) for line in lines]

    apart = sketch_of(Scene(camera, [box((-15, -13.5), (-3, -1.5), (0, 1))]), wobble=0.003)
    times = {"A box, edge by edge, in the first view": follow([stroke.points for stroke in apart.strokes])}
    views.follow(bpy.context.scene, sketch, view := view_from(-20, 35))
    return times | {name: follow(lines) for name, lines in gestures(view, -7)}
