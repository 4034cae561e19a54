"""Marks whose part the artist has deleted. Their modifier points at it, so Blender only takes it out of the scene."""

from __future__ import annotations

import bpy

from ..library.surface_nodes import put_on_surface, surface_of
from .cuts import cut_modifiers, cutters_of
from .spans import hide
from .tags import MARKS, is_marks, tag_of

REASONS_TO_HIDE = ("off", "retired", "orphaned")


def set_reason(marks: bpy.types.Object, reason: str, holds: bool) -> None:
    """Marks show, in viewports and in renders, unless one of the `REASONS_TO_HIDE` holds."""
    tag = tag_of(marks)
    if holds != bool(tag.get(reason)):
        tag[reason] = holds
        hide(marks, any(map(tag.get, REASONS_TO_HIDE)))


def hide_orphans(scene: bpy.types.Scene) -> None:
    """Hide the marks of a deleted part and of its openings, close a deleted hole, and undo that when they are back.

    This runs after Blender has taken its undo step, so it does nothing that it cannot take back by itself.
    """
    if not (marks := _marks_in(scene)):
        return
    present = {(tag["record"], tag["key"]): tag for tag in map(tag_of, scene.objects) if tag}
    for obj in marks:
        record, key = tag_of(obj)["record"], tag_of(obj)["key"].removeprefix(MARKS)
        owner = present.get((record, key))
        set_reason(obj, "orphaned", owner is None or (record, owner.get("host", key)) not in present)
    for solid in (obj for obj in scene.objects if cutters_of(obj) and obj.is_editable):
        _mute_deleted(solid)


def release_deleted(scene: bpy.types.Scene) -> None:
    """Finish deleting the parts that only their marks hold on to."""
    for obj in _marks_in(scene):
        if (part := surface_of(obj)) and not part.users_collection:
            put_on_surface(obj, part=None)
            if not part.users:
                bpy.data.objects.remove(part)


def _mute_deleted(solid: bpy.types.Object) -> None:
    booleans, muted = cut_modifiers(solid), set(tag_of(solid).get("muted", "").split())
    deleted = {key for key, boolean in booleans.items() if boolean.object and not boolean.object.users_collection}
    for key in (deleted ^ muted) & booleans.keys():
        booleans[key].show_viewport = booleans[key].show_render = key not in deleted
    if deleted != muted:
        tag_of(solid)["muted"] = " ".join(sorted(deleted))


def _marks_in(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if obj.type == "GREASEPENCIL" and is_marks(obj) and obj.is_editable]
