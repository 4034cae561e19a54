"""Take a template that the artist added, or a duplicate of a part, into a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from ..solver.catalogue import CATALOGUE, FREE_FORMS, make_part
from ..solver.core.arrays import Floats, box_of, norm, overlap, transformed
from ..solver.errors import E3DError
from ..solver.model import Part
from .library import curve_object, dimensions, template_modifier
from .library.groups import TEMPLATE
from .library.modifiers import own_curve
from .scene import hosts
from .scene.record import Record, record_of
from .scene.sync import sync_cuts
from .scene.tags import recorded_collections, tag_of


def nearest_record(scene: bpy.types.Scene, obj: bpy.types.Object, named: Sequence[bpy.types.Object]) -> Record:
    """The record that one of the `named` objects is of, or else that which has the part nearest to `obj`."""
    if record := next(filter(None, (record_of(scene, one) for one in named)), None):
        return record

    def gap(record: Record) -> float:
        meshes = (one for one in record.objects.values() if one.type == "MESH")
        return min((float(norm(overlap(_box(one), _box(obj)).clip(max=0))) for one in meshes), default=np.inf)

    return min((Record(scene, collection) for collection in recorded_collections(scene)), key=gap)


def join(record: Record, objects: Sequence[bpy.types.Object]) -> None:
    """Each stays where it is, in the object that is nearest to it. A cutter cuts what it reaches into."""
    bpy.context.view_layer.update()
    state = record.state
    shown = zip(map(record.objects.get, state.keys), state.model.parts, strict=True)
    solids = {i: obj for i, (obj, part) in enumerate(shown) if obj and not (part.cuts or obj.hide_viewport)}
    if not solids:
        raise E3DError("this model has no part to join: press Reconstruct first")
    plans: list[tuple[bpy.types.Object, int, tuple[int, ...]]] = []
    for obj in sorted(objects, key=_is_cutter):  # all that can fail comes first
        gaps = {i: -overlap(_box(solid), _box(obj)) for i, solid in solids.items()}
        cuts = tuple(i for i in gaps if _is_cutter(obj) and (gaps[i] < 0).all())
        if _is_cutter(obj) and not cuts:
            raise E3DError(f'"{obj.name}" reaches into no solid that it could cut')
        plans.append((obj, min(gaps, key=lambda i: norm(gaps[i].clip(0))), cuts))
        if not cuts:
            solids[len(state.keys) + len(plans) - 1] = obj
    for obj, nearest, cuts in plans:
        _enrol(record, obj, solids[nearest])
        part = replace(_part_of(obj), cuts=cuts, group=state.model.parts[nearest].group)
        model = replace(state.model, parts=(*state.model.parts, part))
        state = replace(state, model=model, keys=(*state.keys, tag_of(obj)["key"]))
    sync_cuts(record, state)
    record.state = state


def _is_cutter(obj: bpy.types.Object) -> bool:
    return obj.display_type == "WIRE"


def _box(obj: bpy.types.Object) -> Floats:
    return box_of(transformed(np.array(obj.matrix_world), np.array(obj.bound_box)))


def _enrol(record: Record, obj: bpy.types.Object, beside: bpy.types.Object) -> None:
    """It gets the parent of the part beside it, unless the artist has given it one of their own."""
    while hosts.is_hosted(beside):
        beside = beside.parent
    if not obj.parent or tag_of(obj.parent) or tag_of(obj):
        world = obj.matrix_world.copy()
        frame = beside.matrix_world @ beside.matrix_basis.inverted_safe()
        obj.parent, obj.matrix_parent_inverse = beside.parent, beside.matrix_parent_inverse
        obj.matrix_basis = frame.inverted_safe() @ world
    record.enrol(obj)
    tag_of(obj)["joined"] = True
    hosts.set_home(obj, obj.matrix_basis.copy())
    for one in filter(None, (obj, own_curve(obj))):
        if one.name not in record.collection.all_objects:
            record.collection.objects.link(one)


def _part_of(obj: bpy.types.Object) -> Part:
    """Its template at its dimensions, or else its mesh. A scale stays the object's own, as on any part."""
    modifier, basis = template_modifier(obj), obj.matrix_basis
    template = modifier.node_group[TEMPLATE] if modifier else None
    matrix: Floats = np.array(Matrix.LocRotScale(basis.translation, basis.to_quaternion(), None))
    if template in CATALOGUE:
        return make_part(template, dimensions(obj), matrix)
    curve = curve_object(obj)
    splines = curve.data.splines if curve and curve.type == "CURVE" else []
    if template in FREE_FORMS and len(splines) == 1 and len(splines[0].points) > 2:
        points = np.array([point.co[:3] for point in splines[0].points])
        points = np.concatenate([points, points[:1]]) if splines[0].use_cyclic_u and template != "extrusion" else points
        columns = {"extrusion": [0, 1], "revolution": [0, 2]}.get(str(template), [0, 1, 2])
        return make_part(template, dimensions(obj), matrix, points[:, columns])
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    vertices = transformed(matrix, np.reshape([vertex.co for vertex in mesh.vertices], (-1, 3)))
    return Part(None, {}, matrix, vertices, tuple(tuple(face.vertices) for face in mesh.polygons))
