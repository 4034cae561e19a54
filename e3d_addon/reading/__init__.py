"""From Blender's objects to a sketch: which of them are meant, their strokes, and the view that makes them a page."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import bpy

from ...solver.errors import E3DError
from ..versions import strips_of
from .sources import all_sources, name_of


@dataclass(frozen=True, eq=False)
class Found:
    """A sketch in the open file."""

    scene: bpy.types.Scene
    sources: list[Any]

    def show(self, frame: int | None = None) -> None:
        """Make its scene the current one, on a frame."""
        if bpy.context.scene != self.scene:
            bpy.context.window.scene = self.scene
        if frame is not None:
            self.scene.frame_set(frame)
        bpy.context.view_layer.update()

    def frames(self, only_current: bool) -> list[int | None]:
        """Where its drawings start. None stands for the current frame, and a blank sketch has no drawing."""
        from ..drawings import panels
        from ..layers import current_keyframe

        self.show()
        starts = [] if only_current else panels(self.sources)
        if len(starts) > 1:
            return list(starts)
        if not _is_blank(self.sources):
            return [None]
        return [start for start in starts if start != current_keyframe(self.sources[0], self.scene)]


def sketches_in_blend(path: str | os.PathLike[str], only_current: bool = False) -> dict[str, Found]:
    """Open a .blend in place of the current file, with scripts off, and give each sketch by its name.

    Unless `only_current`, the scenes that are strips in the sequencer count too, as in Blender's Storyboarding set-up.
    """
    try:
        bpy.ops.wm.open_mainfile(filepath=os.fspath(path), load_ui=False, use_scripts=False)
    except RuntimeError as fault:
        cause = "it is damaged, or from a later version" if os.path.isfile(path) else "it does not exist"
        raise E3DError(f"not a .blend file that this Blender can open: {cause}") from fault
    sketches: dict[str, Found] = {}
    for scene in dict.fromkeys([bpy.context.scene, *(() if only_current else _cut_together())]):
        for sources in all_sources(scene):
            if any(sources == other.sources for other in sketches.values()):  # it is in several scenes
                continue
            name = name_of(sources)
            while name in sketches:  # a collection of curves may be called the same as an object
                name += "_"
            sketches[name] = Found(scene, sources)
    return sketches


def _cut_together() -> list[bpy.types.Scene]:
    editors = filter(None, (scene.sequence_editor for scene in bpy.data.scenes))
    return [strip.scene for editor in editors for strip in strips_of(editor) if strip.type == "SCENE" and strip.scene]


def _is_blank(sources: list[Any]) -> bool:
    from .strokes import read_strokes

    with suppress(E3DError):  # that one sketch fails when it is read, and the others do not
        return not read_strokes(sources)
    return False
