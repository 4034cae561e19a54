"""Make Shots: each panel of a storyboard becomes a set with its own camera. The steps are those of `rebuild`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import bpy

from ..solver.errors import E3DError
from ..solver.model import Model
from . import rebuild
from .drawings import panels, record_for
from .library.groups import stem
from .reading.page import read_page
from .scene.markers import board_cameras
from .scene.record import Record
from .scene.tags import CAMERA, PARTS_NAME, collections_of, tag_of
from .timeline import arrange


@dataclass(eq=False)
class Storyboard:
    """A storyboard as it was read. It holds nothing of Blender's."""

    frames: list[int]  # the keyframes at which its panels start
    solves: dict[int, rebuild.Solve] = field(default_factory=dict)  # of those that are new or have changed
    faults: dict[int, str] = field(default_factory=dict)  # why some gave no set


def prepare(scene: bpy.types.Scene, sources: list[Any], view: Any = None, templates: Sequence[Any] = ()) -> Storyboard:
    """Read each panel as it shows on its first frame."""
    record_for(scene, sources)  # the records follow their keyframes
    board = Storyboard(panels(sources, {record.frame for record in _records(scene, sources)}))
    if not board.frames:
        raise E3DError(f'"{sources[0].name}" has no strokes in any keyframe, on a layer that shows')
    with _scrubbing(scene):
        for frame in board.frames:
            scene.frame_set(frame)
            try:
                if not (_own_record(scene, sources) and rebuild.keep_if_unchanged(scene, sources)):
                    solve = rebuild.prepare(scene, sources, view, templates=templates)
                    board.solves[frame] = replace(solve, is_shot=True)
            except E3DError as fault:
                board.faults[frame] = str(fault)
    return board


def apply(
    scene: bpy.types.Scene, sources: list[Any], board: Storyboard, answers: Mapping[int, tuple[Model, bool]]
) -> int:
    """`answers` are what `revise` gave for the solves that did not fail. Returns the number of shots."""
    made = 0
    with _scrubbing(scene):
        for frame in board.frames:
            scene.frame_set(frame)
            try:
                if frame in answers:
                    _build(scene, sources, board.solves[frame], *answers[frame])
                if (record := _own_record(scene, sources)) and record.state.drawn_count:
                    _give_camera(record)
                    made += 1
            except E3DError as fault:
                board.faults.setdefault(frame, str(fault))
        gone = [record for record in _records(scene, sources) if record.is_shot and record.frame not in board.frames]
        for record in gone:
            rebuild.clear(record)
        if made or gone:
            arrange(scene)
        for record in gone:
            _remove(record)
    return made


def _build(scene: bpy.types.Scene, sources: list[Any], solve: rebuild.Solve, model: Model, in_place: bool) -> None:
    if not rebuild.is_current(solve, scene, sources):
        raise E3DError("it changed while it was being read")
    if not (model.parts or solve.added):
        raise E3DError("no solid was found in the drawing")
    rebuild.apply(scene, sources, solve, model, in_place)


def _give_camera(record: Record) -> None:
    """Parts that were there before stay where they are. A camera that was deleted comes back."""
    if record.is_shot and CAMERA in record.objects:
        return
    state = record.state
    page = read_page(record.sources, record.scene, earlier=state.viewpoint)
    frame = page.viewpoint.frame if page.viewpoint.same_as(state.viewpoint) else None
    camera = replace(state.model.camera, frame=state.model.camera.frame or frame)
    tag_of(record.collection)["shot"] = True
    rebuild.show(record, replace(state, model=replace(state.model, camera=camera)), page)


def _remove(record: Record) -> None:
    """What is left of a shot whose panel has gone, once no marker holds its camera. The artist's work stays."""
    scene, collection = record.scene, record.collection
    if scene.camera and scene.camera == record.objects.get(CAMERA):
        scene.camera = next(iter(board_cameras(scene)), None)
    rebuild.clear(record)
    is_bare = not (record.objects or collection.objects or collection.children)
    if is_bare and collection.users == 1 and stem(collection.name).endswith(PARTS_NAME):
        bpy.data.collections.remove(collection)


def _records(scene: bpy.types.Scene, sources: list[Any]) -> list[Record]:
    return [Record(scene, collection) for collection in collections_of(scene, sources[0])]


def _own_record(scene: bpy.types.Scene, sources: list[Any]) -> Record | None:
    """That of the panel which starts on the current frame."""
    record = record_for(scene, sources)
    return record if record and record.frame in (None, scene.frame_current) else None


@contextmanager
def _scrubbing(scene: bpy.types.Scene) -> Iterator[None]:
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
