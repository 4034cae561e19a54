"""From a storyboard panel to a set: a network sorts the lines, the stage gives the camera, and each thing is read."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import norm
from ..core.world import MODEL_SIZE
from ..edits.moves import bounds, foot, groups, moved_model, similarity
from ..edits.numbering import recut
from ..model import Camera, Model, Part
from .camera import camera_of
from .labelling import Page, Thing
from .network import Label
from .objects import Reader, objects_of
from .placing import placed
from .rooms import Room
from .standins import stand_in
from .streets import ground_of

SPECK = 0.025  # of the page: a smaller thing is none
HEIGHTS = {Label.FIGURE: 1.75, Label.DOOR: 2.05, Label.ROOM: 2.6}  # in metres. The first that is drawn sizes the set.
LEVEL = 0.15  # the sine of the steepest tilt of a camera that is taken to be at the height of an eye
HIGHEST_EYE = 30.0  # in metres: a figure that says more was misread
NOTES = Label.HORIZON, Label.FRAME, Label.NOTHING


def read_shot(page: Page, read: Reader) -> Model | None:
    """The set, if anything of one shows. `read` reads a lone object."""
    known = page.sketch.camera
    if page.sketch.view and (known is None or known.binding):
        return None
    camera, to_known = camera_of(page)
    if not page.is_staged and to_known is None:
        return None  # nothing but the objects tells the camera, and `select` fits it to them
    if not camera.focal and camera.view_from_world[2, 2] < LEVEL:
        return None  # nothing tells how far off things are
    room = Room.of(page, camera)
    things = [thing for thing in page.things if norm(np.ptp(thing.box, axis=0)) > SPECK * page.side]
    built = _things(things, page, camera, room, read)
    boxes = [bounds(parts) for parts in built.values()]
    loose = np.setdiff1d(page.strokes_of(Label.EDGE), [i for own in built.values() for one in own for i in one.strokes])
    has_ground = len(page.strokes_of(Label.GROUND, Label.HORIZON)) > 0
    stage = room.slabs(boxes, loose) if room else ground_of(page, camera, boxes) if has_ground and boxes else []
    if not built and not stage:
        return None
    solids, panels = ([parts for thing, parts in built.items() if thing.is_flat == flat] for flat in (False, True))
    model = _with_marks(Model(camera, _numbered([*solids, stage, *panels])), page)
    if to_known is not None:
        return replace(moved_model(model, to_known), in_known_world=True)
    scale = _real_scale(built, room, page, camera)
    middle = foot(model.parts) * (1, 1, 0)
    move = similarity(middle, np.zeros(3), scale or MODEL_SIZE / float(np.ptp(bounds(model.parts), axis=0).max()))
    return replace(moved_model(model, move), has_real_size=scale is not None)


def _things(
    things: list[Thing], page: Page, camera: Camera, room: Room | None, read: Reader
) -> dict[Thing, list[Part]]:
    """The parts of each thing that has any, in their places."""
    found = objects_of(things, page, camera, read)
    built = dict(zip(found, placed(list(found.values()), [one.raised for one in found], camera, room), strict=True))
    for thing in things:
        if thing.label in (Label.FIGURE, Label.TREE):
            built[thing] = stand_in(thing, page, camera, room)
        elif room and thing.is_flat:
            built[thing] = [room.panel(thing)]
    return built


def _numbered(objects: list[list[Part]]) -> tuple[Part, ...]:
    """The parts of objects that each number their own, as those of one model."""
    parts: list[Part] = []
    for own in objects:
        ranks = {group: rank for rank, group in enumerate(groups(own))}
        numbers, first = {i: len(parts) + i for i in range(len(own))}, 1 + max((one.group for one in parts), default=-1)
        parts += [replace(recut(part, numbers), group=first + ranks[part.group]) for part in own]
    return tuple(parts)


def _with_marks(model: Model, page: Page) -> Model:
    """With the flat lines that are in no part laid on what shows under them, the rest unexplained, and the frame."""
    used = [stroke for part in model.parts for stroke in part.strokes]
    flat = np.setdiff1d(page.strokes_of(Label.MARK, Label.DOOR, Label.GROUND), used)
    model = page.laid_on(model, flat)
    used = [stroke for part in model.parts for stroke in part.strokes]
    left = np.setdiff1d(np.flatnonzero(~np.isin(page.labels, NOTES)), used)
    frame = None if page.frame is None else tuple(page.frame.ravel().tolist())
    return replace(model, camera=replace(model.camera, frame=frame), unexplained=tuple(left.tolist()))


def _real_scale(built: dict[Thing, list[Part]], room: Room | None, page: Page, camera: Camera) -> float | None:
    """What makes a set as large as it is meant: its figures, its doors, its walls, or else an eye at a usual height."""
    heights = {
        label: [bounds(parts)[1, 2] for thing, parts in built.items() if thing.label == label] for label in HEIGHTS
    }
    heights[Label.DOOR] += _door_heights(built, page, camera)
    heights[Label.ROOM] = [room.height] if room else []
    for label, usual in HEIGHTS.items():
        drawn = float(np.median(heights[label] or 0))
        if drawn > usual * np.linalg.inv(camera.view_from_world)[2, 3] / HIGHEST_EYE:
            return usual / drawn
    is_level = camera.focal and abs(camera.view_from_world[2, 2]) < LEVEL and camera.centre[1] < page.bounds[1, 1]
    return 1.0 if is_level else None


def _door_heights(built: dict[Thing, list[Part]], page: Page, camera: Camera) -> list[float]:
    """Of the doors that are drawn on objects."""
    heights = []
    for thing, parts in built.items():
        own = thing.strokes[page.labels[thing.strokes] == Label.DOOR]
        if thing.label == Label.EDGE and len(own):
            bare = Model(camera, tuple(replace(part, marks=()) for part in parts))
            laid = page.laid_on(bare, own)
            tops = [mark[:, 2].max() for part in laid.parts for mark in part.marks]
            heights += [max(tops)] if tops else []
    return heights
