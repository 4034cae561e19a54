"""What the artist can say about a result: what a part really is, which way the depth goes, and how large it all is."""

from __future__ import annotations

from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from ..solver.catalogue import Template
from ..solver.core.arrays import Floats, transformed
from ..solver.detail.marks import laid_on, moved_lines
from ..solver.edits.flip import flip_of, flipped
from ..solver.edits.moves import foot, moved_model, similarity
from ..solver.edits.refit import other_role, refit
from ..solver.errors import E3DError
from ..solver.model import Part
from .library import dimensions
from .mouths import opened
from .reading.page import Page
from .reading.strokes import read_strokes
from .readings import forms_of
from .rebuild import show
from .scene import hosts, parts, work
from .scene.marks import lines_on, sync_marks
from .scene.record import Record
from .scene.state import State
from .scene.sync import sync_cuts, sync_groups
from .scene.tags import tag_of

OVERALL = ("overall_width", "overall_depth", "overall_height")
MOST_READINGS = 4  # each is a button in the panel, and each switch would add one


def use_reading(record: Record, index: int, which: int) -> None:
    """Switch a part to one of its next-best readings."""
    others = record.state.model.parts[index].alternatives
    if not 0 <= which < len(others):
        raise E3DError("this part has no such reading")
    _switch(record, index, others[which])


def use_form(record: Record, index: int, form: str) -> None:
    """Switch a part to its turned, extruded or rounded reading."""
    forms = forms_of(record.state.model.parts[index])
    if form not in forms:
        raise E3DError(f"this part has no {form.lower()} reading")
    if (which := forms[form]) is not None:
        use_reading(record, index, which)


def use_template(record: Record, index: int, template: Template) -> None:
    """Switch a part to any template: as the solver read it, if it did, and otherwise to take the same room."""
    part = record.state.model.parts[index]
    read = (other for other in part.alternatives if other.template == template.id and other.cuts == part.cuts)
    if part.template == template.id:
        return
    if other := next(read, None):
        _switch(record, index, other)
        return
    obj = record.objects[record.state.keys[index]]
    away = obj.matrix_basis @ hosts.home_of(obj).inverted_safe()
    left = _as_left(record, index)
    if work.is_edited(obj):
        left = replace(left, marks=moved_lines(lines_on(record, obj), np.array(obj.matrix_basis)))
    _switch(record, index, refit(left, template))
    hosts.set_home(obj, away.inverted_safe() @ obj.matrix_basis)  # it is built where it was left, so its holes stay too


def set_role(record: Record, index: int, cutter: bool) -> None:
    """Make a solid a cutter, or a cutter a solid."""
    state = record.state
    if cutter == bool(state.model.parts[index].cuts):
        return
    if work.is_edited(record.objects[state.keys[index]]):  # it keeps the shape and place that the artist gave it
        now = [replace(_as_left(record, i), alternatives=()) for i in range(len(state.keys))]
        part = replace(state.model.parts[index], cuts=_or_refuse(other_role(now, index)).cuts, opening=None)
    else:
        part = _or_refuse(other_role(state.model.parts, index))
    _switch(record, index, part)


def toggle_lock(record: Record, index: int) -> None:
    """Unlocking a part also hands back to Reconstruct one that the artist has moved or resized."""
    obj = record.objects[record.state.keys[index]]
    tag = tag_of(obj)
    if tag.get("joined"):
        raise E3DError("this part was never drawn, so Reconstruct always leaves it as it is")
    tag["locked"] = not work.is_kept(obj)
    if tag["locked"] and tag.pop("stale", False):  # it is taken back before it was built again
        del tag["stamp"]
    elif not tag["locked"] and work.is_edited(obj):
        work.stamp(obj)
        tag["stale"] = True


def flip(record: Record) -> None:
    """Exchange near and far."""
    state = record.state
    if not state.keys:
        raise E3DError("there are no parts to flip")
    _move_all(record, replace(state, model=flipped(state.model), flipped=not state.flipped), flip_of(state.model))


def measures(record: Record, index: int | None) -> dict[str, float]:
    """The lengths by which the real size can be given: a part's and its object's, or else the whole model's."""
    state = record.state
    group = None if index is None else state.model.parts[index].group
    members = [i for i, part in enumerate(state.in_sketch.parts) if group in (None, part.group) and not part.cuts]
    members = [i for i in members if state.keys[i] in record.objects]
    lengths = {}
    if objects := list(filter(None, (record.objects.get(state.keys[i]) for i in members))):
        extent = np.ptp(np.concatenate([_as_left(record, i).vertices for i in members]), axis=0)
        parent_scale = (objects[0].matrix_world @ objects[0].matrix_basis.inverted_safe()).median_scale
        lengths = dict(zip(OVERALL, (parent_scale * extent).tolist(), strict=True))
    if index is not None:
        obj = record.objects[state.keys[index]]
        lengths |= {name: abs(value) * obj.matrix_world.median_scale for name, value in dimensions(obj).items()}
    return lengths


def set_real_size(record: Record, index: int | None, measure: str, length: float) -> None:
    """Scale the whole model about its foot so that one of `measures` has this length."""
    now = measures(record, index).get(measure, 0)
    if now <= 0 or length <= 0:
        raise E3DError("the size can only be set from a length that is above zero")
    state = record.state
    move = similarity(foot(state.model.parts), foot(state.model.parts), length / now)
    _move_all(record, replace(state, model=moved_model(state.model, move), resized=True), move)


def _or_refuse(part: Part | None) -> Part:
    if part is None:
        raise E3DError("this part touches no solid that it could cut")
    return part


def _as_left(record: Record, index: int) -> Part:
    """The part, with the mesh and the place that the artist may have given it."""
    part, obj = record.state.model.parts[index], record.objects.get(record.state.keys[index])
    if obj is None or obj.type != "MESH" or not work.is_edited(obj):
        return part
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    points = np.array([vertex.co for vertex in mesh.vertices])
    rigid = Matrix.LocRotScale(obj.matrix_basis.translation, obj.matrix_basis.to_quaternion(), None)
    vertices = transformed(np.array(obj.matrix_basis), points) if len(points) else part.vertices
    return replace(part, vertices=vertices, matrix=np.array(rigid))


def _switch(record: Record, index: int, part: Part) -> None:
    """The reading that it had becomes the first alternative. The choice is the artist's, so the part is locked."""
    state = record.state
    obj, was = record.objects[state.keys[index]], state.model.parts[index]
    others = [replace(was, alternatives=()), *(other for other in was.alternatives if other is not part)]
    part = part if work.is_edited(obj) else opened(part, state.model.parts, index)
    part = part if part.marks or was.opening else laid_on(part, was.marks)
    part = replace(part, alternatives=tuple(others[:MOST_READINGS]), group=was.group, strokes=was.strokes)
    part = replace(part, confidence=1.0)
    parts.check(obj, part)
    parts.rename(obj, part, was)
    parts.build(obj, part, was)
    if was.cuts and not part.cuts:
        parts.show_cutters(record.scene, [obj], True)
    tag_of(obj)["locked"] = True
    changed = tuple(part if i == index else other for i, other in enumerate(state.model.parts))
    record.state = state = replace(state, model=replace(state.model, parts=changed))
    sync_cuts(record, state)
    sync_marks(record, state)


def _move_all(record: Record, state: State, move: Floats) -> None:
    """Show the same parts after a move. One that was edited by hand goes along by its transform alone."""
    page = Page(read_strokes(record.sources, record.frame), state.viewpoint)  # all that can fail comes first
    shown = zip(map(record.objects.get, state.keys), state.model.parts, record.state.model.parts, strict=True)
    moves = [(obj, part, was, work.is_edited(obj)) for obj, part, was in shown if obj]
    for obj, part, _, is_edited in moves:
        if not is_edited:
            parts.check(obj, part)
    for obj, part, was, is_edited in moves:
        if is_edited:
            hosts.set_home(obj, Matrix(move) @ hosts.home_of(obj))
            obj.matrix_basis = Matrix(move) @ obj.matrix_basis
        else:
            parts.build(obj, part, was)
    sync_groups(record, state)
    sync_marks(record, state)
    show(record, state.after(move), page)
