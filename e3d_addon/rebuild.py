"""Reconstruct, in three steps: read the scene, solve anywhere, and write the result back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ..solver.core.rays import depth_of, magnification
from ..solver.edits.flip import flipped
from ..solver.edits.moves import aligned, beside, foot, is_beside, on_plane
from ..solver.edits.numbering import carried_over
from ..solver.model import Model
from .drawings import new_record, note_frame, record_for
from .layers import current_keyframe
from .reading.likeness import likeness
from .reading.page import Page, read_page
from .reading.strokes import read_strokes, stroke_keys
from .reading.viewpoint import STORED_VIEW
from .scene import parts, work
from .scene.camera import sync_camera
from .scene.record import Record
from .scene.state import State
from .scene.surfaces import on_surfaces
from .scene.sync import is_untouched, stroke_numbers, sync
from .scene.tags import collections_of, tag_of

SAME_WAY = 1e-3  # radians: two views that differ by less are one, read back with rounding


@dataclass(frozen=True, eq=False)
class Solve:
    """A sketch as it was read. It holds nothing of Blender's, so it outlasts an undo."""

    page: Page
    earlier: Model | None = None  # given when only the changes are to be solved
    changed: tuple[int, ...] = ()
    templates: Sequence[Any] = ()
    revision: str = ""  # of the record that `earlier` came from
    keyframe: int | None = None

    @property
    def arguments(self) -> tuple[Any, ...]:
        """For `revise`."""
        return self.page.sketch, self.earlier, self.changed, self.templates


def keep_if_unchanged(scene: bpy.types.Scene, sources: list[Any]) -> Record | None:
    """The drawing's record, if its strokes are as they were. Then all stays as it is, but for parts handed back.

    Another reading of the same strokes, by this release or any other, could differ and undo the artist's work.
    """
    bpy.context.view_layer.update()
    record = record_for(scene, sources)
    if record is None or not (strokes := read_strokes(sources)) or not record.state.is_made_from(strokes):
        return None
    state, keys = record.state, tuple(stroke.key for stroke in strokes)
    for obj, part in zip(map(record.objects.get, state.keys), state.model.parts, strict=True):
        if obj and tag_of(obj).get("stale") and not work.is_kept(obj):
            parts.build(obj, part, part)
    if keys != state.strokes or not state.likeness:
        record.state = replace(state, strokes=keys, likeness=likeness(strokes))
    return record


def prepare(
    scene: bpy.types.Scene, sources: list[Any], view: Any = None, changes_only: bool = False, templates: Any = ()
) -> Solve:
    """Read the sketch. Nothing in the scene changes."""
    bpy.context.view_layer.update()
    record, keyframe = record_for(scene, sources), current_keyframe(sources[0], scene)
    before = record.state if record else None
    page = read_page(sources, scene, view, before.viewpoint if before else None)
    if not (changes_only and record and before and before.viewpoint.same_as(page.viewpoint)) or before.flipped:
        return Solve(page, templates=templates, keyframe=keyframe)
    earlier, changed = carried_over(before.in_sketch, stroke_numbers(before.strokes, page.keys), len(page.keys))
    return Solve(page, earlier, changed, templates, record.revision, keyframe)


def is_current(solve: Solve, scene: bpy.types.Scene, sources: list[Any]) -> bool:
    """Whether the solve's result can still be used: since it was prepared, strokes may only have been added."""
    if not sources or current_keyframe(sources[0], scene) != solve.keyframe:
        return False
    record = record_for(scene, sources)
    same_parts = not solve.revision or (record is not None and record.revision == solve.revision)
    return same_parts and set(stroke_keys(sources)).issuperset(solve.page.keys)


def apply(scene: bpy.types.Scene, sources: list[Any], solve: Solve, model: Model, in_place: bool = False) -> Record:
    """Put a solved model in the scene. With `in_place`, it is in the same world as the parts that are there."""
    record = record_for(scene, sources)
    before = record.state if record else None
    state = State(solve.page.viewpoint, model, solve.page.keys, likeness=likeness(solve.page.strokes))
    if before:
        state = replace(state, flipped=before.flipped, resized=before.resized)
    if not in_place:
        state = replace(state, model=_placed(state, before, solve.page, _size_from_file(sources[0], scene)))
    if state.behind_strokes and solve.page.viewpoint.flat in ("front", "side"):
        page = solve.page
        state = replace(state, model=on_plane(state.model, page.points.mean(0), page.viewpoint.view_from_world[2, :3]))
    if state.behind_strokes:
        strokes = solve.changed if in_place else None
        own = {tag_of(collection)["record"] for collection in collections_of(scene, sources[0])}
        state = replace(state, model=on_surfaces(state.model, own, strokes))
    if solve.earlier and record and not (state.model.in_known_world or state.resized):
        state = replace(state, model=_out_of_the_way(state.model, solve.page, record))
    if record is None:
        record = new_record(scene, sources)
        record.state = State(state.viewpoint, Model(model.camera, ()))  # readable, even if no part can be built
    record.sources = sources
    note_frame(record)
    show(record, sync(record, state, before), solve.page)
    return record


def clear(record: Record) -> None:
    """Follow a sketch whose strokes have all been erased."""
    before = record.state
    state = replace(before, model=Model(before.model.camera, ()), strokes=(), likeness="")
    show(record, sync(record, state, before), Page([], before.viewpoint))


def show(record: Record, state: State, page: Page) -> None:
    """Finish a change to the parts: line the camera up with them, and remember it."""
    sync_camera(record, state, page.points)
    record.state = state


def _placed(state: State, before: State | None, page: Page, scale: float | None) -> Model:
    """Behind the strokes if they agree with their view. Otherwise where it stood before, or else beside the page."""
    model = state.model
    if state.behind_strokes:
        return model
    if before and before.drawn_count and not before.behind_strokes and _same_page(before, state):
        model = aligned(model, flipped(before.in_sketch) if before.flipped else before.in_sketch)
    else:
        drawn = magnification(model.camera, float(depth_of(model.camera, foot(model.parts))))
        scale = scale or drawn / magnification(page.viewpoint.camera, page.depth)
        model = beside(model, page.points, page.viewpoint.view_from_world[0, :3], scale)
    return flipped(model) if state.flipped else model


def _out_of_the_way(model: Model, page: Page, record: Record) -> Model:
    """A drawing that grows pushes its parts aside, until the artist starts to work on them."""
    right = page.viewpoint.view_from_world[0, :3]
    stays = is_beside(model, page.points, right) or not is_untouched(record)
    return model if stays else beside(model, page.points, right, 1.0)


def _same_page(before: State, state: State) -> bool:
    first, second = before.viewpoint, state.viewpoint
    same_way = np.allclose(first.view_from_world[:3, :3], second.view_from_world[:3, :3], atol=SAME_WAY)
    return first.perspective == second.perspective and (same_way or state.resized)


def _size_from_file(source: Any, scene: bpy.types.Scene) -> float | None:
    """A file's page has no size of its own, so its model keeps the solver's, which is in metres."""
    return 1 / scene.unit_settings.scale_length if source.get(STORED_VIEW, {}).get("from_file") else None
