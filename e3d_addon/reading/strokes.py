"""The strokes of Grease Pencil objects, curves and annotations, as they show in the current frame."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ...formats import limits
from ...formats.roles import named_role
from ...solver.core.arrays import Floats, bezier_points, transformed
from ...solver.errors import E3DError
from ...solver.sketch import Role
from ..versions import draws_lines

FIRM = 0.75  # the quantile of strength that is a firm line: most of a sketch's strokes may be faint construction
BEZIER = 2  # in the `curve_type` attribute
BEZIER_STEPS = 12  # Blender's own default


@dataclass(frozen=True, eq=False)
class WorldStroke:
    points: Floats  # (n, 3)
    role: Role
    key: int  # the same for as long as the stroke is not edited, wherever its object goes
    strength: float = 1.0


def read_strokes(sources: Sequence[Any]) -> list[WorldStroke]:
    """All strokes but guides, and but those of a hidden curve among ones that show.

    The artist's usual firm line has a strength of one, whatever the brush.
    """
    shown = [source for source in sources if len(sources) > 1 and source.visible_get()] or sources
    strokes = [stroke for source in shown for stroke in _read(source) if stroke.role != "guide"]
    strokes = [stroke for stroke in strokes if len(stroke.points) and stroke.strength > 0]
    limits.STROKES.check(len(strokes))
    limits.POINTS.check(sum(len(stroke.points) for stroke in strokes))
    if not all(np.isfinite(stroke.points).all() for stroke in strokes):
        raise E3DError("a stroke has a point that is NaN or infinite")
    firm = np.quantile([stroke.strength for stroke in strokes], FIRM) if strokes else 1.0
    return [replace(stroke, strength=min(1.0, float(stroke.strength / firm))) for stroke in strokes]


def stroke_keys(sources: Sequence[Any]) -> tuple[int, ...]:
    return tuple(stroke.key for stroke in read_strokes(sources))


def has_guides(sources: Sequence[Any]) -> bool:
    return any(stroke.role == "guide" for source in sources for stroke in _read(source))


def role_of(*names: str) -> Role:
    """The role that the first telling name gives: "Hidden", "Links", "guide lines.001"."""
    return next(filter(None, map(named_role, names)), "line")


def world_matrix(obj: bpy.types.Object) -> Any:
    """Blender does not work out where an object is while it is switched off, not even when a file is opened."""
    if obj.visible_get() or obj.hide_get():
        return obj.matrix_world
    return world_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis if obj.parent else obj.matrix_basis


def _read(source: Any) -> Iterator[WorldStroke]:
    if not isinstance(source, bpy.types.Object):
        return _annotation(source)
    return _grease_pencil(source) if source.type == "GREASEPENCIL" else _curve(source)


def _stroke(local: Floats, to_world: Floats, role: Role, strength: float = 1.0) -> WorldStroke:
    key = zlib.crc32(local.tobytes(), zlib.crc32(role.encode()))
    return WorldStroke(transformed(to_world, local), role, key, strength)


def _grease_pencil(obj: bpy.types.Object) -> Iterator[WorldStroke]:
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) if obj.modifiers else obj
    lined = [draws_lines(slot.material) for slot in obj.material_slots] or [True]
    for layer in shown.data.layers:
        nesting = [layer]
        while nesting[-1].parent_group:
            nesting.append(nesting[-1].parent_group)
        frame = layer.current_frame()
        if frame is None or not len(frame.drawing.strokes) or any(node.hide for node in nesting):
            continue
        owner = world_matrix(layer.parent) @ layer.matrix_parent_inverse if layer.parent else world_matrix(obj)
        to_world, role = np.array(owner @ layer.matrix_local), role_of(*(node.name for node in nesting))
        for points, strength in _drawing(frame.drawing, lined):
            yield _stroke(points, to_world, role, strength * layer.opacity)


def _drawing(drawing: Any, lined: list[bool]) -> Iterator[tuple[Floats, float]]:
    """Each stroke's points, and its opacity times the root of its width, which is how pressure shows."""
    offsets = np.empty(len(drawing.curve_offsets), np.int32)
    drawing.curve_offsets.foreach_get("value", offsets)
    total, count = int(offsets[-1]), len(offsets) - 1

    def attribute(name: str, default: Floats) -> Floats:
        if (found := drawing.attributes.get(name)) is not None:
            found.data.foreach_get("vector" if default.ndim == 2 else "value", default.ravel())
        return default

    points = attribute("position", np.zeros((total, 3), np.float32))
    ink = attribute("opacity", np.ones(total, np.float32))
    ink *= np.sqrt(attribute("radius", np.full(total, 0.01, np.float32)).clip(1e-9))
    strengths = np.add.reduceat(ink, offsets[:-1].clip(max=total - 1)) / np.diff(offsets).clip(1)
    cyclic = attribute("cyclic", np.zeros(count, bool))
    bezier = attribute("curve_type", np.zeros(count, np.int8)) == BEZIER
    shown = np.take(lined, attribute("material_index", np.zeros(count, np.int32)), mode="clip")
    shown &= ~attribute("hide_stroke", np.zeros(count, bool))
    handles = [attribute(name, points.copy()) for name in ("handle_left", "handle_right") if bezier.any()]
    for i in np.flatnonzero(shown):
        run = np.r_[offsets[i] : offsets[i + 1], offsets[i]] if cyclic[i] else slice(offsets[i], offsets[i + 1])
        yield _bezier(handles[0][run], points[run], handles[1][run]) if bezier[i] else points[run], float(strengths[i])


def _bezier(left: Floats, knots: Floats, right: Floats) -> Floats:
    return bezier_points(np.stack([left, knots, right], axis=1).reshape(-1, 3)[1:-1], BEZIER_STEPS)


def _curve(obj: bpy.types.Object) -> Iterator[WorldStroke]:
    """The splines themselves, whatever their thickness or fill."""
    role = role_of(obj.name, *(collection.name for collection in obj.users_collection))
    for spline in obj.data.splines:
        if spline.type == "BEZIER":
            columns = [_vectors(spline.bezier_points, name) for name in ("handle_left", "co", "handle_right")]
        else:
            columns = [_nurbs(spline) if spline.type == "NURBS" else _vectors(spline.points, "co", 4)[:, :3]]
        if spline.use_cyclic_u and len(columns[0]) > 2 - (spline.type == "BEZIER"):
            columns = [np.concatenate([column, column[:1]]) for column in columns]
        points = _bezier(*columns) if spline.type == "BEZIER" else columns[0]
        yield _stroke(points, np.array(world_matrix(obj)), role)


def _nurbs(spline: bpy.types.Spline) -> Floats:
    """Blender samples a copy that is in no file, which is safe even while a view is being drawn."""
    with bpy.data.temp_data() as scratch:
        curve = scratch.curves.new("E3D", "CURVE")
        curve.dimensions, copy = "3D", curve.splines.new("NURBS")
        copy.points.add(len(spline.points) - 1)
        copy.points.foreach_set("co", _vectors(spline.points, "co", 4).ravel())
        for name in ("use_cyclic_u", "use_endpoint_u", "use_bezier_u", "order_u"):
            setattr(copy, name, getattr(spline, name))
        return _vectors(scratch.objects.new("E3D", curve).to_mesh().vertices, "co")


def _vectors(items: Any, name: str, size: int = 3) -> Floats:
    values = np.empty((len(items), size), np.float32)
    items.foreach_get(name, values.ravel())
    return values


def _annotation(annotation: Any) -> Iterator[WorldStroke]:
    for layer in annotation.layers:
        if layer.annotation_hide or layer.is_ruler or layer.active_frame is None:
            continue
        for stroke in layer.active_frame.strokes:
            yield _stroke(_vectors(stroke.points, "co"), np.eye(4), role_of(layer.info))
