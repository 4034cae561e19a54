"""From Blender's objects to a sketch: which of them are meant, their strokes, and the view that makes them a page."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

import bpy

from ...solver.errors import E3DError
from .sources import all_sources, name_of


def sketches_in_blend(path: str | os.PathLike[str]) -> dict[str, list[Any]]:
    """Open a .blend in place of the current file, with scripts off, and give the sources of each sketch by its name."""
    try:
        bpy.ops.wm.open_mainfile(filepath=os.fspath(path), load_ui=False, use_scripts=False)
    except RuntimeError as fault:
        cause = "it is damaged, or from a later version" if os.path.isfile(path) else "it does not exist"
        raise E3DError(f"not a .blend file that this Blender can open: {cause}") from fault
    bpy.context.view_layer.update()
    sketches: dict[str, list[Any]] = {}
    for sources in all_sources(bpy.context.scene):
        name = name_of(sources)
        while name in sketches:  # a collection of curves may be called the same as an object
            name += "_"
        if not _is_blank(sources):
            sketches[name] = sources
    return sketches


def _is_blank(sources: list[Any]) -> bool:
    from .strokes import read_strokes

    with suppress(E3DError):  # that one sketch fails when it is read, and the others do not
        return not read_strokes(sources)
    return False
