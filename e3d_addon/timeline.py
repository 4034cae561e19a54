"""Lay a scene's shots out in time: each set on its own frames, with a marker that cuts to its camera."""

from __future__ import annotations

import re

import bpy

from .drawings import note_held
from .layers import keyframes
from .library.groups import stem
from .scene.markers import set_markers
from .scene.record import Record
from .scene.spans import NEVER, hidden_outside
from .scene.tags import CAMERA, OWN_CAMERA_NAME, SHOT_NAME, recorded_collections, tag_of


def shots_in(scene: bpy.types.Scene) -> list[Record]:
    return [record for one in recorded_collections(scene) if (record := Record(scene, one)).is_shot]


def arrange(scene: bpy.types.Scene, always: bool = True) -> None:
    """Without `always`, the markers are left as they are unless a shot's frames have changed."""
    cuts: dict[int, bpy.types.Object | None] = {}
    ends, is_changed = [], False
    for record in shots_in(scene):
        start, end = record.frame, None
        if start is not None and record.sources:
            held = note_held(record)
            end = min((frame for frame in keyframes(record.sources[0]) if frame > max([start, *held])), default=None)
        if record.sources:  # without its sketch, a shot stays where it is
            span = NEVER if start is None else hidden_outside(start, end)
            is_changed |= span != tag_of(record.collection).get("span")
            tag_of(record.collection)["span"] = span
            record.keep_to_span()
        if start is not None and record.state.drawn_count and (camera := record.objects.get(CAMERA)):
            cuts.setdefault(start, camera)
            ends += [] if end is None else [end]
            _name(camera, start)
        elif start is not None:
            ends.append(start)
    if always or is_changed:
        set_markers(scene, dict.fromkeys(ends) | cuts)


def _name(camera: bpy.types.Object, start: int) -> None:
    """The timeline shows a marker by its camera's name."""
    name = f"{SHOT_NAME} {start}"
    if re.fullmatch(OWN_CAMERA_NAME, stem(camera.name)) and stem(camera.name) != name:
        camera.name = camera.data.name = name
        tag_of(camera)["name"] = camera.name
