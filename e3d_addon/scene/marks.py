"""A part's marks in Blender: a Grease Pencil child that a modifier keeps on its surface.

Grease Pencil shows in the viewport and in renders, and is nothing to Booleans and mesh exporters.
"""

from __future__ import annotations

import zlib

import bpy
import numpy as np

from ...solver.core.arrays import Floats, Ints, box_of, norm, transformed, unit
from ...solver.detail.marks import subdivided
from ...solver.detail.segments import parted
from ...solver.edits.moves import bounds, groups
from ...solver.model import Part
from ..library.surface_nodes import put_on_surface, surface_modifier
from ..versions import grease_pencils
from . import work
from .hosts import home_of
from .leftovers import hide_orphans, set_reason
from .pencil import drawn_lines, fill, ink
from .record import Record
from .state import State
from .tags import MARKS, MARKS_NAME, is_marks, tag_of

RADIUS = 0.001  # of a line, in diagonals of the object


def sync_marks(record: Record, state: State) -> None:
    """Give each part's object the marks that the state has for it. Those that the artist has drawn on stay."""
    sizes = {group: float(norm(np.ptp(bounds(own), axis=0))) for group, own in groups(state.model.parts).items()}
    wanted = set()
    for key, part in zip(state.keys, state.model.parts, strict=True):
        if part.marks and (owner := record.objects.get(key)):
            obj = record.objects.get(MARKS + key) or _create(record, owner)
            wanted.add(obj)
            if not work.is_edited(obj) and surface_modifier(obj):
                _draw(obj, owner, part, RADIUS * sizes[part.group])
    record.remove([obj for obj in marks_of(record) if obj not in wanted])
    for obj in marks_of(record):
        owner = record.objects.get(tag_of(obj)["key"].removeprefix(MARKS))
        is_gone = not owner or tag_of(owner).get("retired") or not (obj in wanted or work.is_edited(obj))
        set_reason(obj, "retired", bool(is_gone))
    hide_orphans(record.scene)


def marks_of(record: Record) -> list[bpy.types.Object]:
    return [obj for obj in record.objects.values() if is_marks(obj)]


def are_shown(record: Record) -> bool:
    return not tag_of(record.collection).get("marks_off")


def show_marks(record: Record, shown: bool) -> None:
    """In viewports and in renders, and for the marks that come later too."""
    tag_of(record.collection)["marks_off"] = not shown
    for obj in marks_of(record):
        set_reason(obj, "off", not shown)


def lines_on(record: Record, owner: bpy.types.Object) -> tuple[Floats, ...]:
    """A part's marks as they show now, in its object's frame."""
    obj = record.objects.get(MARKS + tag_of(owner)["key"])
    if obj is None or obj.type != "GREASEPENCIL" or tag_of(obj).get("retired"):
        return ()
    was_off, obj.hide_viewport = obj.hide_viewport, False  # or Blender would not evaluate it
    lines = drawn_lines(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)
    obj.hide_viewport = was_off
    return lines


def _create(record: Record, owner: bpy.types.Object) -> bpy.types.Object:
    data = grease_pencils().new(MARKS_NAME)
    data.stroke_depth_order = "3D"
    data.materials.append(ink())
    layer = data.layers.new(MARKS_NAME, set_active=True)
    layer.use_lights = False
    layer.frames.new(min(record.scene.frame_start, record.scene.frame_current, 0))
    obj = record.add(MARKS_NAME, data, MARKS + tag_of(owner)["key"])
    obj.parent, obj.hide_select = owner, True  # a click on a brick is meant for the wall
    put_on_surface(obj, part=owner)
    set_reason(obj, "off", not are_shown(record))
    work.stamp(obj)
    return obj


def _draw(obj: bpy.types.Object, owner: bpy.types.Object, part: Part, radius: float) -> None:
    """A part that was edited and then flipped or scaled is still its old shape, under a transform that does that."""
    home = home_of(owner)
    is_rigid = np.isclose(home.determinant(), 1, atol=1e-4)
    own_frame = np.linalg.inv(part.matrix if is_rigid else np.array(home))
    points, counts = subdivided(part.marks, part)
    points, radius = _drawn_in(points, counts, radius), radius / home.median_scale
    points, (low, high) = transformed(own_frame, points), box_of(transformed(own_frame, part.vertices))
    lift = -radius if part.cuts else radius  # the floor of a recess faces into its cutter
    digest = f"{zlib.crc32(np.concatenate([points.ravel(), counts, low, high, [lift]]).astype(np.float32).data):08x}"
    if digest != tag_of(obj).get("drawn"):
        if obj.data.users > 1:
            obj.data = obj.data.copy()
        drawing = obj.data.layers[0].frames[0].drawing
        drawing.remove_strokes()
        fill(drawing, parted(points, counts), radius, np.ones(len(counts)))
        put_on_surface(obj, low=low.tolist(), high=high.tolist(), lift=lift)
        obj.data.update_tag()
        tag_of(obj)["drawn"] = digest
        work.stamp(obj)


def _drawn_in(points: Floats, counts: Ints, length: float) -> Floats:
    """Joined lines with their ends cut short. An end on an edge would stand off the face next to its own."""
    first, last, points = counts.cumsum() - counts, counts.cumsum() - 1, points.copy()
    for ends, inner in ((first, np.minimum(first + 1, last)), (last, np.maximum(last - 1, first))):
        steps = points[inner] - points[ends]
        points[ends] += unit(steps) * np.minimum(length, norm(steps) / 4)[:, None]
    return points
