"""What a .blend holds for a sketch that has been reconstructed: its parts as the artist left them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..solver.core.arrays import Floats, norm, transformed
from ..solver.detail.marks import laid_on, moved_lines
from ..solver.edits.revise import revise
from ..solver.errors import E3DError
from ..solver.model import Model, Part
from . import rebuild, timeline
from .drawings import record_for
from .library import dimensions, template_modifier
from .library.groups import TEMPLATE, is_edited_group
from .library.modifiers import curve_points, own_curve
from .provenance import MADE_FROM
from .reading.sources import all_sources
from .reading.strokes import read_strokes
from .scene import work
from .scene.cuts import cut_modifiers
from .scene.marks import lines_on
from .scene.record import Record
from .scene.tags import members, recorded_collections

UNIFORM = 1e-5  # a transform that is this near to a rotation and one scale leaves a template its shape


def held_record(scene: bpy.types.Scene, sources: list[Any], templates: Sequence[Any]) -> Record | None:
    """The record of the sketch, after a Reconstruct if its strokes have changed.

    None if it never had one, and is one drawing that needs no scene to be read.
    """
    if record_for(scene, sources) is None and not any(stroke.view for stroke in read_strokes(sources)):
        return None
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    if record := rebuild.keep_if_unchanged(scene, sources):
        return record
    solve = rebuild.prepare(scene, sources, templates=templates)
    record = rebuild.apply(scene, sources, solve, *revise(*solve.arguments))
    if record.is_shot:
        timeline.arrange(scene, always=False)
    return record


def held_solids(record: Record) -> list[bpy.types.Object]:
    """The parts that render, and the artist's meshes: those in their collection, or all in a result's own file."""
    scene = record.scene
    is_all = MADE_FROM in scene and len(recorded_collections(scene)) == len(all_sources(scene)) == 1
    added = _rendered(bpy.context.view_layer.layer_collection) if is_all else record.collection.all_objects
    chosen = {*members(scene, record.collection), *added}
    meshes = (obj for obj in scene.objects if obj in chosen and obj.type == "MESH" and not obj.hide_render)
    solids = [obj for obj in meshes if obj.data.polygons or obj.modifiers]
    if not solids:
        raise E3DError("its parts have all been deleted, or switched off in renders")
    return solids


def switch_on(scene: bpy.types.Scene, objects: Sequence[bpy.types.Object]) -> None:
    """Have Blender evaluate them and let them be selected, however they were hidden. The file is not to be saved."""
    for obj in set(objects) - set(scene.collection.objects):
        scene.collection.objects.link(obj)
    for obj in objects:
        obj.hide_viewport = obj.hide_select = False
    bpy.context.view_layer.update()
    for obj in objects:
        obj.hide_set(False)


def held_model(record: Record) -> Model:
    """The solids and their cutters, where they now are. This unhides them, so the file is not to be saved."""
    state, solids = record.state, held_solids(record)
    read = dict(zip(map(record.objects.get, state.keys), state.model.parts, strict=True))
    cuts: dict[bpy.types.Object, tuple[int, ...]] = {}
    booleans = []
    for i, solid in enumerate(solids):
        for modifier in cut_modifiers(solid).values() if solid in read else ():
            if modifier.show_viewport and modifier.object in read and modifier.object not in solids:
                cuts[modifier.object] = (*cuts.get(modifier.object, ()), i)
                modifier.show_viewport = False
                booleans.append(modifier)
    switch_on(record.scene, objects := [*solids, *cuts])
    spare = 1 + max((part.group for part in state.model.parts), default=0)
    parts = (replace(_as_part(obj, read.get(obj), spare), cuts=cuts.get(obj, ())) for obj in objects)
    marked = (
        laid_on(part, _marks(record, obj) if obj in read else ()) for obj, part in zip(objects, parts, strict=True)
    )
    model = replace(state.model, parts=tuple(marked))
    for modifier in booleans:
        modifier.show_viewport = True
    return model


def _marks(record: Record, obj: bpy.types.Object) -> tuple[Floats, ...]:
    return moved_lines(lines_on(record, obj), np.array(obj.matrix_world))


def _as_part(obj: bpy.types.Object, read: Part | None, spare_group: int) -> Part:
    """Still its template if that and its dimensions say all, and otherwise a plain mesh."""
    mesh, matrix = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data, np.array(obj.matrix_world)
    points = transformed(matrix, np.reshape([vertex.co for vertex in mesh.vertices], (-1, 3)))
    faces = tuple(tuple(face.vertices)[:: -1 if obj.matrix_world.is_negative else 1] for face in mesh.polygons)
    if read is None:
        return Part(None, {}, np.eye(4), points, faces, group=spare_group)
    scale = float(norm(matrix[:3, 0])) or 1.0
    matrix[:3, :3] /= scale
    is_similar = np.allclose(matrix[:3, :3].T @ matrix[:3, :3], np.eye(3), atol=UNIFORM)
    if not (is_similar and not obj.matrix_world.is_negative and _is_template(obj, read)):
        return Part(None, {}, np.eye(4), points, faces, group=read.group, strokes=read.strokes)
    lengths = {name: scale * length for name, length in dimensions(obj).items()}
    curve = None if read.curve is None else scale * read.curve
    part = Part(read.template, lengths, matrix, points, faces, curve, (), read.group, read.strokes, source=read.source)
    return replace(part, confidence=read.confidence)


def _is_template(obj: bpy.types.Object, read: Part) -> bool:
    modifier, curve = template_modifier(obj), own_curve(obj)
    if not modifier or is_edited_group(modifier.node_group):
        return False
    if [other for other in obj.modifiers if other.show_viewport] != [modifier]:
        return False
    is_as_read = read.curve is None or (curve and not work.has_curve_work(curve, np.array(curve_points(read))))
    return bool(is_as_read and modifier.node_group[TEMPLATE] == read.template)


def _rendered(layer: bpy.types.LayerCollection) -> list[bpy.types.Object]:
    if layer.exclude or layer.collection.hide_render:
        return []
    return [*layer.collection.objects, *(obj for child in layer.children for obj in _rendered(child))]
