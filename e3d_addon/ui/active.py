"""What the operators and panels work on. These run at every redraw, so they load nothing until there is a model."""

from __future__ import annotations

from typing import TYPE_CHECKING

import bpy

from ...solver.errors import E3DError
from ..reading.sources import active_sources
from ..scene.tags import collection_of, tag_of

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
