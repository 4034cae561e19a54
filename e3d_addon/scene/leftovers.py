"""Finish deleting a part that has marks: their modifier points at it, so Blender only takes it out of the scene."""

from __future__ import annotations

import bpy

from ..library.surface_nodes import put_on_surface, surface_of
from .tags import is_marks, tag_of


def release_deleted(scene: bpy.types.Scene) -> None:
    """Its marks are hidden. The next change to the model deletes them, unless they hold the artist's work."""
    for obj in [obj for obj in scene.objects if is_marks(obj) and obj.is_editable]:
        if (part := surface_of(obj)) and not part.users_collection:
            put_on_surface(obj, part=None)
            tag_of(obj)["retired"] = obj.hide_viewport = obj.hide_render = True
            if not part.users:
                bpy.data.objects.remove(part)
