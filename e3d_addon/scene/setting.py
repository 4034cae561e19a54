"""The scene as the artist sees it while they draw onto a model: its other meshes, and the parts as they were left."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np

from ...solver.core.arrays import Floats, cross, middle_and_diagonal, norm, transformed, unit
from ...solver.edits.numbering import hosts_of
from ...solver.onto.board import Setting
from ...solver.onto.ink import Ink
from ...solver.onto.scenery import Mesh, Solid, rays
from . import work
from .hosts import home_of
from .record import Record
from .state import State
from .stretch import to_built
from .surfaces import solid_meshes
from .sync import paired

SAME_PLACE = 1e-5  # in the entries of a transform


def setting_of(record: Record | None, state: State, views: Sequence[Ink], revived: Collection[int] | None) -> Setting:
    """For a new state of the record. Only the meshes that the strokes of the views come near are read."""
    before = record.state if record else state
    pairs = paired(record, state, before, revived) if record else {}
    objects = {i: record.objects.get(before.keys[j]) for i, j in pairs.items()} if record else {}
    drawn = set(map(record.objects.get, before.keys[: before.drawn_count])) if record else set()
    with _uncut(record):
        graph = bpy.context.evaluated_depsgraph_get()
        meshes, frames, edited = {}, dict[int, Floats](), dict[int, Solid | None]()
        for i, (obj, matrix) in enumerate(list(solid_meshes(drawn.__contains__))):
            if _is_drawn_over(transformed(np.array(matrix), np.array(obj.bound_box)), views):
                name = obj.name if matrix == obj.matrix_world else f"{obj.name}\n{i}"  # an instance cannot be cut
                meshes[name] = _mesh_of(obj.evaluated_get(graph).data).moved(np.array(matrix))
        for i, obj in sorted(objects.items(), key=lambda pair: bool(hosts_of(state.model.parts[pair[0]]))):
            part, was = state.model.parts[i], before.model.parts[pairs[i]]
            if obj is None or obj.type != "MESH" or not (part.cuts or obj.visible_get()):
                edited[i] = None
                continue
            world = np.array(obj.matrix_world)
            carried = np.array(obj.matrix_world @ obj.matrix_basis.inverted_safe())
            frame = frames.get(part.group, np.eye(4)) if hosts_of(part) else frames.setdefault(part.group, carried)
            is_other = not np.array_equal(part.vertices, was.vertices) and work.is_kept(obj)
            if is_other or work.is_edited(obj) or np.abs(carried - frame).max() > SAME_PLACE:
                data, home, back = obj.evaluated_get(graph).data, np.array(home_of(obj)), np.linalg.pinv(world)
                shown = Solid(_mesh_of(data).moved(world), i, (), home @ back, home @ to_built(obj) @ back)
                edited[i] = shown if len(data.polygons) else None
    return Setting(state.viewpoint.ground, meshes, edited, frames)


@contextmanager
def _uncut(record: Record | None) -> Iterator[None]:
    """Switch off the Booleans of the record's cutters on the meshes that may be read. The model has those cutters."""
    cutters = set(record.cutters) if record else set()
    hosts = {cutter.parent for cutter in cutters if cutter.parent and cutter.parent.is_editable}
    own = set(record.objects.values()) if record else set()
    modifiers = (modifier for obj in hosts if obj not in own or work.is_kept(obj) for modifier in obj.modifiers)
    muted = [one for one in modifiers if one.type == "BOOLEAN" and one.show_viewport and one.object in cutters]
    try:
        for modifier in muted:
            modifier.show_viewport = False
        yield
    finally:
        for modifier in muted:
            modifier.show_viewport = True


def _is_drawn_over(corners: Floats, views: Sequence[Ink]) -> bool:
    middle, size = middle_and_diagonal(corners)
    lines = (rays(view.camera, view.probes) for view in views)
    return any(norm(cross(middle - origins, unit(ways))).min() <= size / 2 for origins, ways in lines)


def _mesh_of(data: bpy.types.Mesh) -> Mesh:
    vertices = np.empty((len(data.vertices), 3), np.float32)
    corners, counts = np.empty(len(data.loops), np.int32), np.empty(len(data.polygons), np.int32)
    data.vertices.foreach_get("co", vertices.ravel())
    data.loops.foreach_get("vertex_index", corners)
    data.polygons.foreach_get("loop_total", counts)
    return Mesh(vertices.astype(float), corners, counts)
