"""What the operators and panels work on. These run at every redraw, so they load nothing until there is a model."""

from __future__ import annotations

from typing import TYPE_CHECKING

import bpy

from ...solver.errors import E3DError
from ..library import template_modifier
from ..reading.sources import active_sources
from ..scene.tags import collection_of, tag_of, tagged

if TYPE_CHECKING:
    from ..scene.record import Record


def active_collection(context: bpy.types.Context) -> bpy.types.Collection | None:
    """The collection of the active part, or of the active sketch's parts."""
    blocks = (context.view_layer.objects.active, *active_sources(context)[:1])
    return next(filter(None, (collection_of(context.scene, block) for block in blocks)), None)


def active_record(context: bpy.types.Context) -> Record:
    from ..scene.record import Record

    if (collection := active_collection(context)) is None:
        raise E3DError("select a sketch that has been reconstructed, or one of its parts")
    return Record(context.scene, collection)


def active_part(context: bpy.types.Context) -> tuple[Record, int] | None:
    """The active object's record and its number there, if it is a part."""
    obj = context.view_layer.objects.active
    if not tag_of(obj) or obj.type != "MESH" or not collection_of(context.scene, obj):
        return None
    record = active_record(context)
    try:
        return None if (index := record.index_of(obj)) is None else (record, index)
    except E3DError:  # the Sketch panel says why the record cannot be read
        return None


def selected_parts(context: bpy.types.Context) -> list[int]:
    """The numbers of the active model's parts that are selected."""
    record = active_record(context)
    own = (obj for obj in context.view_layer.objects.selected if collection_of(context.scene, obj) == record.collection)
    return sorted({i for obj in own if obj.type == "MESH" and (i := record.index_of(obj)) is not None})


def joinable(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The selected templates and duplicates of parts, which are in no model."""
    meshes = (obj for obj in context.view_layer.objects.selected if obj.type == "MESH" and obj.is_editable)
    return [obj for obj in meshes if (tag_of(obj) or template_modifier(obj)) and not _is_member(context.scene, obj)]


def _is_member(scene: bpy.types.Scene, obj: bpy.types.Object) -> bool:
    collection = tag_of(obj) and collection_of(scene, obj)
    return bool(collection) and tagged(scene, collection).get(tag_of(obj)["key"]) == obj
