"""Openings and cutters that are drawn on a mesh which is no part of their model.

The mesh gets a Boolean modifier for each, for as long as its strokes are there, and becomes its parent.
"""

from __future__ import annotations

import bpy

from ...solver.model import Part
from .cuts import add_cut, booleans_of
from .record import Record
from .spans import RENDER, is_hidden
from .tags import tag_of


def follow(record: Record, obj: bpy.types.Object, part: Part, name: str) -> None:
    """Have a part cut the mesh of this name, if it is a cutter. Without a name, it is on none."""
    tag = tag_of(obj)
    mesh = record.scene.objects.get(name) if name and "outer" not in tag else None
    if mesh and mesh.type == "MESH" and mesh.is_editable:
        obj.parent, obj.matrix_parent_inverse = mesh, mesh.matrix_world.inverted_safe()
        tag["outer"] = False
        tag.pop("ungrouped", None)
    if name or not is_hidden(obj, RENDER):  # a cutter that is kept for the work on it goes on cutting
        set_cut(obj, bool(name and part.cuts and not tag.get("retired")))


def set_cut(obj: bpy.types.Object, cuts: bool) -> None:
    """A Boolean that the artist removed is not put back."""
    tag, mesh = tag_of(obj), obj.parent
    if "outer" not in tag or not mesh or bool(tag["outer"]) == cuts:
        return
    tag["outer"] = cuts
    if cuts:
        add_cut(mesh, obj, last=True)  # it was drawn on what the other modifiers make
    for modifier in () if cuts else booleans_of(mesh, obj):
        mesh.modifiers.remove(modifier)
