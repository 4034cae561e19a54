"""Refuse a sketch that makes no sense. A caller may have made it by hand, from lists."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from numbers import Integral
from typing import get_args

import numpy as np

from .core.arrays import Floats
from .errors import E3DError
from .sketch import FlatView, Frame, GraphEdge, Hint, KnownCamera, Meaning, Projection, Role, Sketch, Stroke

LARGEST = 1e30  # beyond this, powers of a coordinate overflow


def checked(sketch: Sketch, templates: Collection[str] = ()) -> Sketch:
    """The sketch with arrays of floats throughout. If it has both a graph and strokes, the graph alone.

    Its hints may name the `templates`.
    """
    if not isinstance(sketch, Sketch):
        raise E3DError(f"expected a Sketch, and got a {type(sketch).__name__}: read_sketch makes one from a file")
    camera = sketch.camera and _camera(sketch.camera)
    if sketch.view not in (None, *get_args(FlatView)):
        raise E3DError(f"the sketch's view is {sketch.view!r}: use one of {', '.join(get_args(FlatView))}")
    frame = None if sketch.frame is None else _frame(sketch.frame)
    if not sketch.edges:
        strokes = tuple(_stroke(stroke, f"stroke {i}") for i, stroke in enumerate(sketch.strokes))
        hints = tuple(_hint(hint, f"hint {i}", len(strokes), templates) for i, hint in enumerate(sketch.hints))
        return Sketch(strokes, camera=camera, view=sketch.view, hints=hints, frame=frame)
    if sketch.hints:
        raise E3DError("hints are for strokes, and this sketch is a graph")
    vertices = _points(np.zeros((0, 2)) if sketch.vertices is None else sketch.vertices, "the list of vertices")
    edges = tuple(_edge(edge, f"edge {i}", len(vertices)) for i, edge in enumerate(sketch.edges))
    return Sketch((), vertices, edges, camera, sketch.view, frame=frame)


def _frame(frame: Frame) -> Frame:
    if np.shape(frame) != (4,):
        raise E3DError("the frame must be four numbers: left, bottom, right and top")
    (left, bottom), (right, top) = _points(np.reshape(frame, (2, 2)), "the frame").tolist()
    if left >= right or bottom >= top:
        raise E3DError("the frame is empty: give its left, bottom, right and top, with y up")
    return left, bottom, right, top


def _points(points: Floats, name: str) -> Floats:
    try:
        points = np.asarray(points, dtype=float).reshape(len(points), 2)
    except (TypeError, ValueError) as fault:
        raise E3DError(f"{name} must be an (n, 2) array of points on the page") from fault
    if not (np.abs(points) < LARGEST).all():
        raise E3DError(f"{name} has a coordinate that is NaN, infinite or too large")
    return points


def _check_role(role: Role, name: str) -> None:
    if role not in get_args(Role):
        raise E3DError(f"{name} has the role {role!r}: use one of {', '.join(get_args(Role))}")


def _stroke(stroke: Stroke, name: str) -> Stroke:
    if not isinstance(stroke, Stroke):
        raise E3DError(f"{name} is a {type(stroke).__name__}: wrap its points in Stroke")
    _check_role(stroke.role, name)
    if not 0 <= stroke.strength <= 1:
        raise E3DError(f"{name} has a strength that is not from 0 to 1")
    return stroke if stroke.role == "guide" else replace(stroke, points=_points(stroke.points, name))


def _hint(hint: Hint, name: str, strokes: int, templates: Collection[str]) -> Hint:
    if not isinstance(hint, Hint):
        raise E3DError(f"{name} is a {type(hint).__name__}: make it a Hint")
    if hint.meaning not in get_args(Meaning):
        raise E3DError(f"{name} says {hint.meaning!r}: use one of {', '.join(get_args(Meaning))}")
    if hint.template is not None and hint.template not in templates:
        raise E3DError(f"{name} names the template {hint.template!r}, and there is none: `e3d templates` lists them")
    if not len(hint.strokes):
        raise E3DError(f"{name} names no strokes")
    if not all(isinstance(number, Integral) and 0 <= number < strokes for number in hint.strokes):
        raise E3DError(f"{name} names a stroke that does not exist: they are numbered 0 to {strokes - 1}")
    return replace(hint, strokes=tuple(sorted(set(map(int, hint.strokes)))))


def _edge(edge: GraphEdge, name: str, vertices: int) -> GraphEdge:
    _check_role(edge.role, name)
    if not all(isinstance(end, Integral) and 0 <= end < vertices for end in edge.ends):
        raise E3DError(f"{name} ends at a vertex that does not exist: there are {vertices} vertices")
    if edge.bezier is None or edge.role in ("guide", "link"):
        return edge
    if len(bezier := _points(edge.bezier, name)) % 3 != 2:
        raise E3DError(f"{name} has {len(bezier)} Bézier points: a chain of n cubics needs 3n - 1")
    return replace(edge, bezier=bezier)


def _camera(camera: KnownCamera) -> KnownCamera:
    if camera.projection not in get_args(Projection):
        raise E3DError(f"the camera is {camera.projection!r}: use one of {', '.join(get_args(Projection))}")
    focal = camera.focal if camera.projection == "perspective" else None
    if not (0 < camera.scale < LARGEST and (focal is None or 0 < focal < LARGEST)):
        raise E3DError("the camera's scale and focal length must be above zero")
    if camera.view_from_world is None:
        return replace(camera, focal=focal)
    matrix = np.asarray(camera.view_from_world, float)
    if matrix.shape != (4, 4) or not np.isfinite(matrix).all():
        raise E3DError("the camera's view_from_world must be a 4 x 4 matrix of numbers")
    return replace(camera, focal=focal, view_from_world=matrix)
