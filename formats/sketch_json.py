"""The sketch file: strokes or an edge-vertex graph, and what is known of the camera."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any, get_args

import numpy as np

from ..solver.checks import LARGEST
from ..solver.core.arrays import Floats
from ..solver.errors import E3DError
from ..solver.sketch import FlatView, Frame, GraphEdge, Hint, KnownCamera, Meaning, Role, Sketch, Stroke
from . import limits
from .text import decoded

VERSION = 1
RIGID_WITHIN = 1e-3  # a rotation that was written to four places passes


def read(data: bytes) -> Sketch:
    body = _parse(decoded(data))
    if not isinstance(body, dict) or not body.keys() & {"e3d_sketch", "strokes", "edges"}:
        raise E3DError('not a sketch file: it has no "strokes" and no "edges"')
    if _number(body.get("e3d_sketch", VERSION), '"e3d_sketch"') != VERSION:
        raise E3DError(f'"e3d_sketch" is {_shown(body["e3d_sketch"])}, and this E3D reads version {VERSION}')
    strokes, edges = _objects(body, "strokes"), _objects(body, "edges")
    if strokes and edges:
        raise E3DError('a sketch has "strokes" or "edges", not both')
    camera = None if body.get("camera") is None else _camera(body["camera"])
    view = _choice(body.get("view"), FlatView, '"view"')
    hints = tuple(_hint(entry, f"hint {i}") for i, entry in enumerate(_objects(body, "hints")))
    frame = None if body.get("frame") is None else _frame(body["frame"])
    if not edges:
        lines = tuple(_stroke(entry, f"stroke {i}") for i, entry in enumerate(strokes))
        return Sketch(lines, camera=camera, view=view, hints=hints, frame=frame)
    vertices = _points(body.get("vertices"), '"vertices"')
    graph = tuple(_edge(entry, len(vertices), f"edge {i}") for i, entry in enumerate(edges))
    return Sketch(vertices=vertices, edges=graph, camera=camera, view=view, hints=hints, frame=frame)


def _parse(text: str) -> Any:
    # Counting is a hundred times as fast as parsing, so too large a drawing is refused at once.
    strokes = max(text.count('"points"'), text.count('"ends"'))
    limits.STROKES.check(strokes)
    limits.POINTS.check(max(text.count("[") - strokes, text.count("{")) - 1)  # other keys may hold an object for each
    try:
        return json.loads(text, object_hook=_packed)
    except json.JSONDecodeError as fault:
        cut_off = fault.msg.startswith("Unterminated") or not fault.doc[fault.pos :].strip()
        cause = "the file is cut off" if cut_off else fault.msg
        raise E3DError(f"not valid JSON: {cause} (line {fault.lineno}, column {fault.colno})") from fault
    except (ValueError, RecursionError) as fault:
        raise E3DError(f"not valid JSON: {fault}") from fault


def _packed(entry: dict[str, Any]) -> dict[str, Any]:
    """Turn a stroke's points into an array as soon as they are parsed: lists take eight times the memory."""
    if isinstance(entry.get("points"), list):
        with suppress(ValueError):
            entry["points"] = np.array(entry["points"])
    return entry


def _stroke(entry: dict[str, Any], where: str) -> Stroke:
    strength = _number(entry.get("strength", 1), f'{where}: "strength"')
    if not 0 <= strength <= 1:
        raise E3DError(f'{where}: "strength" must be from 0 to 1')
    points = entry.get("points")
    is_empty = isinstance(points, np.ndarray) and points.shape == (0,)  # programs leave such strokes after erasing
    points = np.zeros((0, 2)) if is_empty else _points(points, f'{where}: "points"')
    return Stroke(points, _role(entry, where), strength)


def _edge(entry: dict[str, Any], vertex_count: int, where: str) -> GraphEdge:
    ends = _numbers(entry.get("ends"), (2,), f'{where}: "ends"', "two vertex numbers")
    for end in ends:
        if end % 1 or not 0 <= end < vertex_count:
            raise E3DError(f"{where} ends at vertex {end:g}, and the vertices are numbered 0 to {vertex_count - 1}")
    bezier = None
    if entry.get("bezier") not in (None, []):
        bezier = _points(entry["bezier"], f'{where}: "bezier"')
        if len(bezier) % 3 != 2:
            raise E3DError(f'{where}: "bezier" has {len(bezier)} points, and needs 2, 5, 8 or another 3 n - 1')
    return GraphEdge((int(ends[0]), int(ends[1])), bezier, _role(entry, where))


def _hint(entry: dict[str, Any], where: str) -> Hint:
    strokes = _numbers(entry.get("strokes") or None, (-1,), f'{where}: "strokes"', "a list of stroke numbers")
    if (strokes % 1).any():
        raise E3DError(f'{where}: "strokes" must be a list of stroke numbers')
    if not isinstance(template := entry.get("template"), str | None):
        raise E3DError(f'{where}: "template" must be the id of a template')
    return Hint(tuple(map(int, strokes)), _choice(entry.get("is") or "", Meaning, f'{where}: "is"'), template)


def _frame(value: Any) -> Frame:
    left, bottom, right, top = _numbers(value, (4,), '"frame"', "[left, bottom, right, top]").tolist()
    return left, bottom, right, top


def _camera(entry: Any) -> KnownCamera:
    if not isinstance(entry, dict) or entry.get("type") not in ("orthographic", "perspective"):
        raise E3DError('camera: "type" must be "orthographic" or "perspective"')
    focal = None
    if entry["type"] == "perspective" and entry.get("focal") is not None:
        focal = _positive(entry["focal"], 'camera: "focal"')
    view = None if entry.get("view_from_world") is None else _rigid(entry["view_from_world"])
    if entry["type"] == "perspective" and view is not None and focal is None:
        raise E3DError('camera: a perspective camera with "view_from_world" needs its "focal"')
    x, y = _numbers(entry.get("centre", (0, 0)), (2,), 'camera: "centre"', "a point [x, y]").tolist()
    scale = _positive(entry.get("scale", 1), 'camera: "scale"')
    return KnownCamera(entry["type"], focal, (x, y), scale, view, _number(entry.get("ground", 0), 'camera: "ground"'))


def _rigid(value: Any) -> Floats:
    where = 'camera: "view_from_world"'
    matrix = _numbers(value, (4, 4), where, "four rows of four numbers")
    turn = matrix[:3, :3]
    strays = max(np.abs(turn @ turn.T - np.eye(3)).max(), np.abs(matrix[3] - (0, 0, 0, 1)).max())
    if strays > RIGID_WITHIN or np.linalg.det(turn) < 0:
        raise E3DError(f"{where} must be a rotation and a shift, row by row, with no scale or mirror")
    return matrix


def _role(entry: dict[str, Any], where: str) -> Role:
    return _choice(entry.get("role"), Role, f'{where}: "role"') or "line"


def _choice(value: Any, choices: Any, where: str) -> Any:
    """`value` if it is None or one of a Literal type's."""
    if value is not None and value not in get_args(choices):
        raise E3DError(f"{where} is {_shown(value)}, and must be one of {', '.join(get_args(choices))}")
    return value


def _objects(body: dict[str, Any], key: str) -> list[dict[str, Any]]:
    entries = [] if body.get(key) is None else body[key]
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise E3DError(f'"{key}" must be a list of objects')
    limits.STROKES.check(len(entries))
    return entries


def _points(value: Any, where: str) -> Floats:
    return _numbers(value, (-1, 2), where, "a list of points [x, y]")


def _number(value: Any, where: str) -> float:
    return float(_numbers(value, (), where, "a number"))


def _positive(value: Any, where: str) -> float:
    number = _number(value, where)
    if number < 1 / LARGEST:
        raise E3DError(f"{where} must be above zero")
    return number


def _numbers(value: Any, shape: tuple[int, ...], where: str, wanted: str) -> Floats:
    """`value` as an array of `shape`, in which -1 stands for any length."""
    try:
        array = np.asarray(value)
    except ValueError as fault:
        raise E3DError(f"{where} must be {wanted}") from fault
    fits = array.ndim == len(shape) and all(size in (-1, got) for size, got in zip(shape, array.shape, strict=True))
    if array.dtype.kind not in "iuf" or not fits:
        raise E3DError(f"{where} must be {wanted}")
    array = array.astype(float, copy=False)
    if not np.isfinite(array).all():
        raise E3DError(f"{where} holds NaN or infinity")
    if np.abs(array).max() > LARGEST:
        raise E3DError(f"{where} holds a number past the limit of {LARGEST:g}")
    return array


def _shown(value: Any) -> str:
    """A value from the file, short and on one line."""
    return json.dumps(value, default=str)[:40]
