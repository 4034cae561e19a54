"""Each keyframe of a sketch is a drawing with a record of its own. The record follows when the keyframe is moved."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from itertools import takewhile
from typing import Any

import bpy

from ..solver.errors import E3DError
from .layers import current_keyframe, keyframes
from .reading.sources import name_of
from .reading.strokes import read_strokes
from .scene.record import Record, record_of
from .scene.tags import collections_of, tag_of

NO_FRAME = ""  # in place of the frame of a drawing that has been deleted


def record_for(scene: bpy.types.Scene, sources: list[Any]) -> Record | None:
    """The record of the drawing that shows now."""
    frames = keyframes(sources[0])
    records = [Record(scene, collection) for collection in collections_of(scene, sources[0])] if frames else []
    lost = [record for record in records if not _is_in_place(tag_of(record.collection), frames)]
    free = set(frames) - {record.frame for record in records if record not in lost}
    for record, frame in _found(lost, sources, free).items():
        tag_of(record.collection)["frame"] = frame
    for record in records:
        tag_of(record.collection)["keyframes"] = frames
        if record.is_shot and record.sources:
            note_held(record)
    return record_of(scene, sources[0])


def new_record(scene: bpy.types.Scene, sources: list[Any]) -> Record:
    frame = current_keyframe(sources[0], scene)
    is_first = not collections_of(scene, sources[0])
    return Record.new(scene, name_of(sources) + ("" if is_first else f" Frame {frame}"))


def note_frame(record: Record) -> None:
    """Make it the record of the drawing that shows now."""
    source, tag = record.sources[0], tag_of(record.collection)
    if (frame := current_keyframe(source, record.scene)) is not None and frame not in tag.get("held", ()):
        tag["frame"], tag["keyframes"] = frame, keyframes(source)


def panels(sources: list[Any], taken: Collection[int | None] = ()) -> list[int]:
    """The keyframes that have strokes, less those that only hold the ones before, unless they are `taken`."""
    found, last = [], None
    for frame in keyframes(sources[0]):
        drawn = _drawn_at(sources, frame)
        if drawn is None or (drawn and (drawn != last or frame in taken)):
            found.append(frame)
        last = drawn
    return found


def note_held(record: Record) -> list[int]:
    """The keyframes over which a shot goes on: they show its strokes, and have no parts of their own."""
    sources, start = record.sources, record.frame
    taken = {tag_of(other).get("frame") for other in collections_of(record.scene, sources[0])}
    later = (frame for frame in keyframes(sources[0]) if start is not None and frame > start)
    free = list(takewhile(lambda frame: frame not in taken, later))
    drawn = _drawn_at(sources, start) if free else None
    held = list(takewhile(lambda frame: drawn and _drawn_at(sources, frame) == drawn, free))
    tag_of(record.collection)["held"] = held
    return held


def _drawn_at(sources: list[Any], keyframe: int | None) -> set[int] | None:
    """The keys of a drawing's strokes. None if it cannot be read: it fails when it is reconstructed."""
    with suppress(E3DError):
        return {stroke.key for stroke in read_strokes(sources, keyframe)}
    return None


def _is_in_place(tag: Any, frames: list[int]) -> bool:
    """Keyframes have only been added since. A record from before records had frames is in no place."""
    return "frame" in tag and set(tag["keyframes"]) <= set(frames)


def _found(records: list[Record], sources: list[Any], frames: set[int]) -> dict[Record, int | str]:
    """For each record, the drawing that has most of its strokes, or else the one that is where its own was."""
    choices = []
    for frame in sorted(frames) if records else ():
        drawn = _drawn_at(sources, frame) or set()
        for record in records:
            solved = set(record.state.strokes)
            choices.append((len(drawn & solved) / (len(drawn | solved) or 1), frame == record.frame, frame, record))
    found: dict[Record, int | str] = {}
    for shared, is_same, frame, record in sorted(choices, key=lambda choice: choice[:2], reverse=True):
        if (shared or is_same) and record not in found and frame not in found.values():
            found[record] = frame
    return dict.fromkeys(records, NO_FRAME) | found
