"""When the artist deletes a cutter, take its Booleans off the solids. When a part, take its marks away."""

from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..scene.cuts import cutters_of, drop_deleted
from ..scene.leftovers import release_deleted


@persistent
def _changed(scene: bpy.types.Scene, graph: Any) -> None:
    for block in [update.id.original for update in graph.updates]:
        if isinstance(block, bpy.types.Object) and block.is_editable and cutters_of(block):
            drop_deleted(block, scene)
    if graph.id_type_updated("COLLECTION"):
        release_deleted(scene)


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_changed)


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_changed)
