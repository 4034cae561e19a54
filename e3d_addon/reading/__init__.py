"""From Blender's objects to a sketch: which of them are meant, their strokes, and the view that makes them a page."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import bpy

from ...solver.errors import E3DError
from .sources import all_sources, name_of

if TYPE_CHECKING:
    from ...solver.sketch import Sketch


def sketches_in_blend(path: str | os.PathLike[str]) -> Iterator[tuple[str, Sketch]]:
    """Open a .blend in place of the current file, with scripts off, and give the name and strokes of each sketch."""
    from .page import read_page
    from .strokes import read_strokes

    try:
        bpy.ops.wm.open_mainfile(filepath=os.fspath(path), load_ui=False, use_scripts=False)
    except RuntimeError as fault:
        raise E3DError(
            "not a .blend file that this Blender can open: it is damaged, or from a later version"
        ) from fault
    scene = bpy.context.scene
    bpy.context.view_layer.update()
    for sources in all_sources(scene):
        if read_strokes(sources):
            yield name_of(sources), read_page(sources, scene).sketch
