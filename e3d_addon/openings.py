"""Switch a series of openings between Mark, Recess, Through and Raised."""

from __future__ import annotations

from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from ..solver.detail.kinds import length_name, series_of, switched
from ..solver.errors import E3DError
from ..solver.model import OpeningKind, Part
from .library import template_modifier
from .library.modifiers import own_vertices, set_dimensions
from .scene import hosts, parts, work
from .scene.marks import sync_marks
from .scene.record import Record
from .scene.sync import sync_cuts, sync_eyes
from .scene.tags import tag_of

OUTLINES = {"cuboid": "Rectangle", "cylinder": "Circle", "elliptic_cylinder": "Ellipse"}


def series_at(record: Record, index: int) -> list[list[int]]:
    """The series that a part belongs to or has on its faces, each as the numbers of its parts that are there."""
    state = record.state
    objects = map(record.objects.get, state.keys)
    there = {i for i, obj in enumerate(objects) if obj and not tag_of(obj).get("retired")}
    own = (members for (host, _), members in series_of(state.model.parts).items() if index in (host, *members))
    return [left for members in own if (left := [i for i in members if i in there])]


def label(series: list[Part]) -> str:
    """Such as "6 × Rectangle, 0.5 × 0.33"."""
    part = series[0]
    width, height, _ = np.ptp(own_vertices(part), axis=0)
    count = f"{len(series)} × " if len(series) > 1 else ""
    return f"{count}{OUTLINES.get(part.template or '', 'Outline')}, {width:.2g} × {height:.2g}"


def set_kind(record: Record, index: int, which: int, kind: OpeningKind) -> None:
    """Switch all the openings of one of a part's `series_at`."""
    state, series = record.state, series_at(record, index)
    if not 0 <= which < len(series):
        raise E3DError("this part has no such opening")
    now = list(state.model.parts)
    objects = {i: record.objects[state.keys[i]] for i in series[which]}
    for i, obj in objects.items():
        now[i] = switched(was := now[i], kind)
        if work.is_edited(obj):
            _stretch(obj, now[i], was)
        else:
            parts.build(obj, now[i], was)
    shown = [(obj, part) for obj, part in zip(map(record.objects.get, state.keys), now, strict=True) if obj]
    sync_eyes(record, shown, dict(zip(map(record.objects.get, state.keys), state.model.parts, strict=True)))
    state = replace(state, model=replace(state.model, parts=tuple(now)))
    sync_cuts(record, state)
    sync_marks(record, state)
    record.state = state


def _stretch(obj: bpy.types.Object, part: Part, was: Part) -> None:
    """Change only how deep it goes: it keeps the place and the size on the face that the artist gave it."""
    if modifier := template_modifier(obj):
        name, scale = length_name(part.template), hosts.home_of(obj).to_scale().length / np.sqrt(3)
        shift = Matrix.Translation((0, 0, (part.matrix - was.matrix)[:3, 3] @ was.matrix[:3, 2] / scale))
        set_dimensions(modifier, {name: part.parameters[name] / scale})
        hosts.set_home(obj, hosts.home_of(obj) @ shift)
        obj.matrix_basis = obj.matrix_basis @ shift
    parts.show_role(obj, part, was)
