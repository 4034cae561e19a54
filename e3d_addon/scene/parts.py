"""Build one part as a Blender object."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from itertools import product

import bpy
import numpy as np
from mathutils import Matrix

from ...solver.model import Part
from ..library import apply_template
from ..library.groups import stem, title
from ..library.modifiers import curve_points, group_for, own_curve, own_vertices
from . import work
from .hosts import set_home
from .spans import RENDER, hide
from .tags import PLAIN_MESH, tag_of


def label(part: Part) -> str:
    return title(part.template or PLAIN_MESH)


def check(obj: bpy.types.Object, part: Part) -> None:
    """Raise E3DError now, with nothing changed, if `build` would: a user's template may have gone with its file."""
    if part.source:
        group_for(obj, part)


def build(obj: bpy.types.Object, part: Part, before: Part | None = None) -> None:
    """Make the object show the part. `before` is what it shows now."""
    if tag_of(obj).pop("stale", False) or before is None or not _same_solid(part, before):
        curve = own_curve(obj)
        keep_curve = bool(curve and part.curve is None and not work.disposable([curve], [obj]))
        if before:
            _set_work_aside(obj, before)
        apply_template(obj, part, keep_curve)
        set_home(obj, Matrix(part.matrix))
        obj.matrix_basis = Matrix(part.matrix)
        work.stamp(obj)
    show_role(obj, part, before)


def show_role(obj: bpy.types.Object, part: Part, before: Part | None) -> None:
    """A cutter is a wireframe, and does not render."""
    if bool(part.cuts) != bool(before and before.cuts):
        obj.display_type = "WIRE" if part.cuts else "TEXTURED"
        hide(obj, bool(part.cuts), [RENDER])


def show_cutters(scene: bpy.types.Scene, cutters: Collection[bpy.types.Object], shown: bool) -> None:
    """Open or shut their eyes in the outliner. Several exporters write all that shows, even as a wireframe."""
    for layer, obj in product(scene.view_layers, cutters):
        with suppress(RuntimeError):  # it is not in this layer, whose own list may not have the newest objects yet
            obj.hide_set(not shown, view_layer=layer)


def rename(obj: bpy.types.Object, part: Part, before: Part) -> None:
    """A name that E3D gave follows the template."""
    if label(part) != label(before) and stem(obj.name) == label(before):
        obj.name = obj.data.name = label(part)


def _set_work_aside(obj: bpy.types.Object, before: Part) -> None:
    """A mesh or a curve with work on it stays in the file as it is, and its object goes on with a copy."""
    curve = own_curve(obj)
    worked_on = [obj] if work.has_mesh_work(obj, own_vertices(before)) else []
    if curve and before.curve is not None and work.has_curve_work(curve, np.array(curve_points(before))):
        worked_on.append(curve)
    for owner in (owner for owner in worked_on if owner.data.users == 1):
        data, name = owner.data, owner.data.name
        owner.data = data.copy()
        data.name, data.use_fake_user = f"Edited {label(before)}", True
        owner.data.name = name


def _same_solid(part: Part, other: Part) -> bool:
    if part.template != other.template or part.vertices.shape != other.vertices.shape:
        return False
    if part.vertices is other.vertices:
        return True
    tolerance = work.SAME * np.ptp(part.vertices, axis=0).max()
    return bool(np.abs(part.vertices - other.vertices).max() < tolerance)
