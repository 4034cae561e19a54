"""Whether a .blend is just as the command wrote it, so that writing it again loses nothing."""

from __future__ import annotations

from contextlib import suppress

import bpy

from ..solver.errors import E3DError
from .library.groups import APPENDED
from .reading.strokes import has_guides, read_strokes
from .scene import work
from .scene.record import Record
from .scene.tags import recorded_collections

MADE_FROM = "e3d_source"  # a custom property of a result's scene: the name of the sketch's file
SEALED = "e3d_sealed"  # another: the file was given a seal. The seal has it too.


def seal(scene: bpy.types.Scene, source: str) -> None:
    """Add a mark that lasts for one save only, whatever is then changed, and whether or not E3D is there.

    The mark's only user is an unused object. Blender writes the mark but not the object, so the next save drops it.
    """
    mark = bpy.data.lattices.new(".E3D")
    bpy.data.objects.new(".E3D", mark)
    scene[MADE_FROM], scene[SEALED], mark[SEALED] = source, True, True


def made_from(scene: bpy.types.Scene) -> str:
    """The name of the file that the open file was made from, unless it has been worked on since."""
    is_as_made = any(SEALED in mark for mark in bpy.data.lattices) if SEALED in scene else _looks_untouched(scene)
    return scene.get(MADE_FROM, "") if is_as_made else ""


def _looks_untouched(scene: bpy.types.Scene) -> bool:
    """For a result from before there were seals: it holds one sketch and its parts, all as they were made."""
    data, collections = bpy.data, recorded_collections(scene)
    if MADE_FROM not in scene or len(data.scenes) != 1 or len(data.collections) != 1 or not collections:
        return False
    record = Record(scene, collections[0])
    own, sources = list(record.objects.values()), record.sources
    theirs = {obj for obj in scene.objects if obj.parent not in own or obj.type != "CURVE"} - {*own, *sources}
    extras = data.texts or data.images or data.actions or data.worlds or scene.timeline_markers
    if theirs or extras or len(data.materials) > 1 or not all(APPENDED in group for group in data.node_groups):
        return False
    with suppress(E3DError):  # a file that cannot be read is not replaced
        is_whole = record.objects.keys() >= set(record.state.keys) and record.state.is_made_from(read_strokes(sources))
        return is_whole and not has_guides(sources) and len(work.disposable(own, own)) == len(own)
    return False
