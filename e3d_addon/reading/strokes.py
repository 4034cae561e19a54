"""The strokes of Grease Pencil objects, curves and annotations, as they show in the current frame."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np

from ...formats import limits
from ...solver.core.arrays import Floats, transformed
from ...solver.errors import E3DError
from ...solver.sketch import Role
from ..layers import DISTANCE, FADE, FADED, current_keyframe, layer_values, nesting, role_of
from ..versions import draws_lines
from . import splines
from .curves import lines_of

if TYPE_CHECKING:
    from .viewpoint import Viewpoint

FIRM = 0.75  # the quantile of strength that is a firm line: most of a sketch's strokes may be faint construction
CATMULL_ROM, POLY, BEZIER, NURBS = range(4)  # in the `curve_type` attribute
ENDPOINT, LIKE_BEZIER = (1, 3), (2, 3)  # in the `knots_mode` attribute
NUMBERS = {"FLOAT": np.float32, "FLOAT_VECTOR": np.float32, "INT": np.int32, "INT8": np.int8, "BOOLEAN": bool}
REMEMBERED = 16  # layers' drawings that are kept as strokes: a live update reads each several times, and changes one


@dataclass(frozen=True, eq=False)
class LaterView:
    """The view in which a layer is drawn on. The layer's XZ plane is its page."""

    world_from_view: Floats  # (4, 4), which may be scaled
    perspective: bool
    distance: float  # to the page

    @cached_property
    def viewpoint(self) -> Viewpoint:
        from .viewpoint import Viewpoint

        return Viewpoint.at(self.world_from_view, self.perspective)


@dataclass(frozen=True, eq=False)
class WorldStroke:
    points: Floats  # (n, 3)
    role: Role
    key: int  # the same for as long as the stroke is not edited, wherever its object goes
    strength: float = 1.0
    view: LaterView | None = None  # if it was drawn after the view had left the sketch's first
    selected: bool = False  # in Edit mode


_lately_read: dict[tuple[Any, ...], list[WorldStroke]] = {}  # by all that they were made from


def read_strokes(sources: Sequence[Any], keyframe: int | None = None, in_redraw: bool = False) -> list[WorldStroke]:
    """All strokes but guides, and but those of a hidden curve among ones that show.

    The artist's usual firm line has a strength of one, whatever the brush. A `keyframe` asks for another drawing
    than the one that shows, which comes without modifiers. With `in_redraw`, no data is made, even for a moment.
    """
    shown = [source for source in sources if len(sources) > 1 and source.visible_get()] or sources
    if keyframe is not None and sources and keyframe == current_keyframe(sources[0], bpy.context.scene):
        keyframe = None
    strokes = [stroke for source in shown for stroke in _read(source, keyframe, in_redraw) if stroke.role != "guide"]
    strokes = [stroke for stroke in strokes if len(stroke.points) and stroke.strength > 0]
    limits.STROKES.check(len(strokes))
    limits.POINTS.check(sum(len(stroke.points) for stroke in strokes))
    if strokes and not np.isfinite(np.concatenate([stroke.points for stroke in strokes])).all():
        raise E3DError("a stroke has a point that is NaN or infinite")
    firm = float(np.quantile([stroke.strength for stroke in strokes], FIRM)) if strokes else 1.0
    return [WorldStroke(s.points, s.role, s.key, min(1.0, s.strength / firm), s.view, s.selected) for s in strokes]


def stroke_keys(sources: Sequence[Any]) -> tuple[int, ...]:
    return tuple(stroke.key for stroke in read_strokes(sources))


def has_guides(sources: Sequence[Any]) -> bool:
    return any(stroke.role == "guide" for source in sources for stroke in _read(source))


def later_views(obj: bpy.types.Object, data: Any = None) -> list[LaterView | None]:
    """That of each layer of a Grease Pencil object, or of its evaluated `data`."""
    data, views = data or obj.data, list[LaterView | None]()
    for layer, distance in zip(data.layers, layer_values(data, DISTANCE), strict=True):
        eye = np.array([[1, 0, 0, 0], [0, 0, -1, -abs(distance)], [0, 1, 0, 0], [0, 0, 0, 1]])
        to_world = np.array(_owner(layer, obj) @ layer.matrix_local)
        views.append(LaterView(to_world @ eye, distance > 0, abs(distance)) if distance else None)
    return views


def world_matrix(obj: bpy.types.Object) -> Any:
    """Blender does not work out where an object is while it is switched off, not even when a file is opened."""
    if obj.visible_get() or obj.hide_get():
        return obj.matrix_world
    return world_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis if obj.parent else obj.matrix_basis


def _read(source: Any, keyframe: int | None = None, in_redraw: bool = False) -> Iterator[WorldStroke]:
    if not isinstance(source, bpy.types.Object):
        return _annotation(source, keyframe)
    return _grease_pencil(source, keyframe) if source.type == "GREASEPENCIL" else _curve(source, in_redraw)


def _stroke(local: Floats, to_world: Floats, role: Role, by: Floats | None = None, *more: Any) -> WorldStroke:
    """Its key is made from its points, or `by` its control points. Files hold keys, so neither way may change."""
    key = zlib.crc32((local if by is None else by).tobytes(), zlib.crc32(role.encode()))
    return WorldStroke(transformed(to_world, local), role, key, *more)


def _grease_pencil(obj: bpy.types.Object, keyframe: int | None) -> Iterator[WorldStroke]:
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) if obj.modifiers and keyframe is None else obj
    lined = [draws_lines(slot.material) for slot in obj.material_slots] or [True]
    views, faded = later_views(obj, shown.data), layer_values(shown.data, FADED)
    for layer, view, is_faded in zip(shown.data.layers, views, faded, strict=True):
        nodes, frame = nesting(layer), layer.current_frame() if keyframe is None else layer.get_frame_at(keyframe)
        if frame is None or not len(frame.drawing.strokes) or any(node.hide for node in nodes):
            continue
        to_world, role = np.array(_owner(layer, obj) @ layer.matrix_local), role_of(*(node.name for node in nodes))
        opacity = min(layer.opacity / FADE, 1.0) if is_faded else layer.opacity
        attributes = _attributes(frame.drawing)
        arrays = (array.tobytes() for array in (to_world, *attributes.values()))
        content = (*attributes, *arrays, *lined, role, opacity, view and (view.perspective, view.distance))
        if (strokes := _lately_read.pop(content, None)) is None:
            strokes = [
                _stroke(points, to_world, role, controls, strength * opacity, view, selected)
                for points, controls, strength, selected in _drawing(attributes, lined)
            ]
        _lately_read[content] = strokes
        if len(_lately_read) > REMEMBERED:
            del _lately_read[next(iter(_lately_read))]
        yield from strokes


def _owner(layer: Any, obj: bpy.types.Object) -> Any:
    """Where the layer is carried: by its object, or else by a parent of its own or a bone of that."""
    if not layer.parent:
        return world_matrix(obj)
    parent = layer.parent.original
    bone = parent.pose and parent.pose.bones.get(layer.parent_bone)
    return (world_matrix(parent) @ bone.matrix if bone else world_matrix(parent)) @ layer.matrix_parent_inverse


def _attributes(drawing: Any) -> dict[str, Floats]:
    """Those that are numbers or vectors, and where each stroke starts."""
    found: dict[str, Any] = {"offsets": np.empty(len(drawing.curve_offsets), np.int32)}
    drawing.curve_offsets.foreach_get("value", found["offsets"])
    for one in (one for one in drawing.attributes if one.data_type in NUMBERS):
        is_vector = one.data_type == "FLOAT_VECTOR"
        found[one.name] = np.empty((len(one.data), 3) if is_vector else len(one.data), NUMBERS[one.data_type])
        one.data.foreach_get("vector" if is_vector else "value", found[one.name].ravel())
    return found


def _drawing(attributes: dict[str, Any], lined: list[bool]) -> Iterator[tuple[Floats, Floats | None, float, bool]]:
    """Each stroke's points, what its key is made by, its pressure, and whether it is selected.

    The pressure is its opacity times the root of its width.
    """
    attribute, offsets = attributes.get, attributes["offsets"]
    total, count = int(offsets[-1]), len(offsets) - 1
    points = attribute("position", np.zeros((total, 3), np.float32))
    ink = attribute("opacity", np.ones(total, np.float32))
    ink *= np.sqrt(attribute("radius", np.full(total, 0.01, np.float32)).clip(1e-9))
    strengths = np.add.reduceat(ink, offsets[:-1].clip(max=total - 1)) / np.diff(offsets).clip(1)
    cyclic = attribute("cyclic", np.zeros(count, bool))
    kinds = attribute("curve_type", np.full(count, CATMULL_ROM, np.int8))
    shown = np.take(lined, attribute("material_index", np.zeros(count, np.int32)), mode="clip")
    shown &= ~attribute("hide_stroke", np.zeros(count, bool))
    handles = [attribute(name, points.copy()) for name in ("handle_left", "handle_right") if BEZIER in kinds]
    steps = attribute("resolution", np.full(count, splines.STEPS, np.int32)).clip(1, splines.STEPS)
    weights = attribute("nurbs_weight", np.ones(total, np.float32))
    orders, modes = (
        attribute("nurbs_order", np.full(count, 4, np.int8)),
        attribute("knots_mode", np.zeros(count, np.int8)),
    )
    selected = np.ones(count, bool)  # as Blender takes a drawing with no selection to be
    if (values := attribute(".selection")) is not None:
        selected = (
            values > 0 if len(values) == count else np.logical_or.reduceat(values > 0, offsets[:-1].clip(max=total - 1))
        )
    for i in np.flatnonzero(shown):
        own, strength, loop = slice(offsets[i], offsets[i + 1]), float(strengths[i]), bool(cyclic[i])
        run = np.r_[own, offsets[i]] if loop else own
        line = controls = points[run]
        if kinds[i] == BEZIER:
            yield splines.bezier(handles[0][run], controls, handles[1][run]), None, strength, bool(selected[i])
            continue
        if kinds[i] == CATMULL_ROM and len(points[own]) > 2:
            line = splines.catmull_rom(points[own], loop, int(steps[i]))
        elif kinds[i] == NURBS and len(points[own]) >= orders[i]:  # with fewer points, Blender shows straight lines
            weighted = np.c_[points[own], weights[own]]
            line = splines.nurbs(weighted, int(orders[i]), loop, modes[i] in ENDPOINT, modes[i] in LIKE_BEZIER)
        yield line if len(line) else controls, controls, strength, bool(selected[i])


def _curve(obj: bpy.types.Object, in_redraw: bool) -> Iterator[WorldStroke]:
    role = role_of(obj.name, *(collection.name for collection in obj.users_collection))
    return (_stroke(points, np.array(world_matrix(obj)), role) for points in lines_of(obj, in_redraw))


def _annotation(annotation: Any, keyframe: int | None) -> Iterator[WorldStroke]:
    for layer in annotation.layers:
        latest = bpy.context.scene.frame_current if keyframe is None else keyframe
        begun = (frame for frame in layer.frames if frame.frame_number <= latest)
        frame = max(begun, key=lambda frame: frame.frame_number, default=None)
        for stroke in frame.strokes if frame and not (layer.annotation_hide or layer.is_ruler) else ():
            yield _stroke(splines.vectors(stroke.points, "co"), np.eye(4), role_of(layer.info))
