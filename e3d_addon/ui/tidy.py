"""Follow what the artist does to parts: a deleted cutter takes its Booleans along, and a deleted part its marks.

The openings of a part stay on its faces when it is resized.
"""

from contextlib import suppress
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...solver.errors import E3DError
from ..scene.cuts import drop_deleted
from ..scene.leftovers import hide_orphans
from ..scene.tags import tag_of


@persistent
def _changed(scene: bpy.types.Scene, graph: Any) -> None:
    for block in [update.id.original for update in graph.updates]:
        if isinstance(block, bpy.types.Object) and block.is_editable and "cutters" in (tag_of(block) or ()):
            drop_deleted(block, scene)
            _keep_openings(scene, block)
    if graph.id_type_updated("COLLECTION"):
        hide_orphans(scene)


def _keep_openings(scene: bpy.types.Scene, solid: bpy.types.Object) -> None:
    from ..scene.record import record_of
    from ..scene.stretch import stretch_openings

    with suppress(E3DError):  # the Sketch panel says why the record cannot be read
        record = record_of(scene, solid)  # one that is still being filled has no revision
        if record and record.revision and (index := record.index_of(solid)) is not None:
            stretch_openings(record, record.state, index)


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_changed)


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_changed)
