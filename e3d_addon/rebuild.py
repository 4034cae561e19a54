"""Reconstruct, in three steps: read the scene, solve anywhere, and write the result back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ..solver.core.rays import depth_of, magnification
from ..solver.edits.boards import off_the_board
from ..solver.edits.flip import flipped
from ..solver.edits.moves import aligned, beside, foot, is_beside, on_plane, under
from ..solver.edits.numbering import carried_over, mapped
from ..solver.model import Model
from ..solver.onto import Additions, draw_on
from ..solver.sketch import Sketch
from . import adding
from .drawings import new_record, note_frame, record_for
from .layers import STORED_VIEW, current_keyframe
from .reading.hints import keyed, numbered, stored_hints
from .reading.likeness import likeness
from .reading.page import Page, read_page
from .reading.strokes import read_strokes, stroke_keys
from .reading.viewpoint import SAME_WAY
from .scene import parts, work
from .scene.camera import sync_camera
from .scene.record import Record
from .scene.setting import setting_of
from .scene.state import Added, State
from .scene.surfaces import on_surfaces
from .scene.sync import is_untouched, stroke_numbers, sync
from .scene.tags import collections_of, has_shots, tag_of


@dataclass(frozen=True, eq=False)
class Solve:
    """A sketch as it was read. It holds nothing of Blender's, so it outlasts an undo."""

    page: Page
    earlier: Model | None = None  # given when only the changes are to be solved
    changed: tuple[int, ...] | None = ()  # of the first drawing. None if it stays as it is.
    templates: Sequence[Any] = ()
    revision: str = ""  # of the record that `earlier` came from
    keyframe: int | None = None
    added: tuple[Added, ...] = ()
    settled: frozenset[int] = frozenset()  # the added strokes that need not be read again
    revived: frozenset[int] | None = frozenset()  # the strokes whose parts come back if deleted. None for all.
    is_shot: bool = False

    @property
    def arguments(self) -> tuple[Any, ...]:
        """For `revise`."""
        sketch = Sketch() if self.is_all_added else self.page.sketch
        return sketch, self.earlier, self.changed, self.templates

    @property
    def is_all_added(self) -> bool:
        """The first drawing stays as it is, so `revise` has nothing to do."""
        return self.earlier is not None and self.changed is None


@dataclass(frozen=True, eq=False)
class Placed:
    """The model of the first drawing where it is to stand, with the added strokes still to be read."""

    state: State
    arguments: tuple[Any, ...] | None  # for `draw_on`, if there are any


def keep_if_unchanged(scene: bpy.types.Scene, sources: list[Any]) -> Record | None:
    """The drawing's record, if its strokes are as they were. Then all stays as it is, but for parts handed back.

    Another reading of the same strokes, by this release or any other, could differ and undo the artist's work.
    """
    bpy.context.view_layer.update()
    record = record_for(scene, sources)
    if record is None or not (strokes := read_strokes(sources)) or not record.state.is_made_from(strokes):
        return None
    state, keys = record.state, tuple(stroke.key for stroke in strokes)
    if keyed(numbered(stored_hints(sources[0]), keys), keys) != state.hints:
        return None
    for obj, part in zip(map(record.objects.get, state.keys), state.model.parts, strict=True):
        if obj and tag_of(obj).get("stale") and not work.is_kept(obj):
            parts.build(obj, part, part)
    if keys != state.strokes or not state.likeness:
        record.state = replace(state, strokes=keys, likeness=likeness(strokes))
    return record


def prepare(
    scene: bpy.types.Scene,
    sources: list[Any],
    view: Any = None,
    changes_only: bool = False,
    templates: Any = (),
    afresh: bool = False,
    mirror: str = "",
) -> Solve:
    """Read the sketch. Nothing in the scene changes. New added strokes are mirrored along the axes in `mirror`."""
    bpy.context.view_layer.update()
    record, keyframe = record_for(scene, sources), current_keyframe(sources[0], scene)
    before = record.state if record else None
    page = adding.sorted_out(read_page(sources, scene, view, before.viewpoint if before else None), sources[0], record)
    solve = Solve(page, templates=templates, keyframe=keyframe, added=adding.in_order(page, record, mirror))
    solve = replace(solve, is_shot=has_shots(scene, sources[0]))
    if afresh or not (record and before):
        return replace(solve, revived=None)
    hinted = {key for hint in set(keyed(page.hints, page.keys)) ^ set(before.hints) for key in hint.strokes}
    revived = {key for hint in set(keyed(page.hints, page.keys)) - set(before.hints) for key in hint.strokes}
    solve = replace(solve, revived=frozenset(i for i, key in enumerate(page.keys) if key in revived))
    if not before.viewpoint.same_as(page.viewpoint):
        return solve
    changes = _changes(replace(solve, revision=record.revision), before, hinted)
    return changes if changes.changed is None or (changes_only and not before.flipped) else solve


def _changes(solve: Solve, before: State, hinted: set[int]) -> Solve:
    """The solve of only what has changed. `hinted` are the keys of the strokes of which something else is said now."""
    page, was_added = solve.page, {one.key for one in before.added}
    numbers = stroke_numbers(before.strokes, page.keys)
    numbers = {old: new for old, new in numbers.items() if (page.keys[new] in was_added) == (new in page.added)}
    added = {i for i, key in enumerate(before.strokes) if key in was_added}
    stale = {i for i in added if i not in numbers or before.strokes[i] in hinted}
    model = adding.released(before, stale)
    lost = _strokes_of(before.in_sketch) - _strokes_of(model)
    earlier, changed = carried_over(model, numbers, len(page.keys))
    said = (i for i, key in enumerate(page.keys) if key in hinted)
    own = tuple(sorted({*changed, *said, *mapped(lost, numbers)} - page.added))
    is_whole = all(i in numbers or i in added for i in range(len(before.strokes)))
    if own or not is_whole or not (stale or changed or hinted):
        return replace(solve, earlier=earlier, changed=own)
    return replace(solve, earlier=earlier, changed=None, settled=frozenset(mapped(added - stale - lost, numbers)))


def _strokes_of(model: Model) -> set[int]:
    return {stroke for part in model.parts for stroke in part.strokes}


def is_current(solve: Solve, scene: bpy.types.Scene, sources: list[Any]) -> bool:
    """Whether the solve's result can still be used: since it was prepared, strokes may only have been added."""
    if not sources or current_keyframe(sources[0], scene) != solve.keyframe:
        return False
    record = record_for(scene, sources)
    same_parts = not solve.revision or (record is not None and record.revision == solve.revision)
    return same_parts and set(stroke_keys(sources)).issuperset(solve.page.keys)


def apply(scene: bpy.types.Scene, sources: list[Any], solve: Solve, model: Model, in_place: bool = False) -> Record:
    """`place` the model of the first drawing, read the added strokes here and now, and `finish`."""
    placed = place(scene, sources, solve, model, in_place)
    return finish(scene, sources, solve, placed, placed.arguments and draw_on(*placed.arguments))


def place(scene: bpy.types.Scene, sources: list[Any], solve: Solve, model: Model, in_place: bool = False) -> Placed:
    """Nothing in the scene changes yet. With `in_place`, the model is in the same world as the parts that are there."""
    record, page = record_for(scene, sources), solve.page
    before = record.state if record else None
    state = State(page.viewpoint, model, page.keys, likeness=likeness(page.strokes))
    state = replace(state, hints=keyed(page.hints, page.keys), added=solve.added)
    if before:
        state = replace(state, flipped=before.flipped, resized=before.resized, moves=before.moves, under=before.under)
    if not model.parts and not in_place:
        state = replace(state, model=replace(model, camera=page.viewpoint.camera, in_known_world=True))
    elif not in_place and solve.is_shot and _is_free(state, record, solve):
        size = 1 / scene.unit_settings.scale_length  # the solver's is in metres
        board = replace(page.viewpoint.camera, frame=page.viewpoint.frame)
        state = replace(state, model=off_the_board(model, board, page.points, size), under=False)
    elif not in_place:
        state = _placed(state, before, page, sources[0], scene)
    if state.behind_strokes and solve.changed is not None:
        strokes = solve.changed if in_place else None
        if page.viewpoint.flat in ("front", "side") and len(page.points):
            normal = page.viewpoint.view_from_world[2, :3]
            state = replace(state, model=on_plane(state.model, page.points.mean(0), normal, strokes))
        own = {tag_of(collection)["record"] for collection in collections_of(scene, sources[0])}
        state = replace(state, model=on_surfaces(state.model, own, strokes))
    is_settled = state.model.in_known_world or state.resized or state.under or state.added or solve.is_shot
    if solve.earlier and record and not is_settled:
        state = replace(state, model=_out_of_the_way(state.model, page, record))
    if not solve.added:
        return Placed(state, None)
    placed = adding.placed_strokes(page, state.added, state.moves)
    views, notes = adding.inks_of(placed), {one.key: one for one in state.added}
    additions = Additions(
        views,
        order=tuple(placed),
        settled=solve.settled,
        marked=state.marked,
        mirrors={i: notes[page.keys[i]].mirror for i in placed},
        hints=page.hints,
        templates=solve.templates,
        as_built={i for i in placed if notes[page.keys[i]].as_built},
    )
    return Placed(state, (state.model, additions, setting_of(record, state, views, solve.revived)))


def finish(scene: bpy.types.Scene, sources: list[Any], solve: Solve, placed: Placed, drawn: Any = None) -> Record:
    """Put the model in the scene. `drawn` is what `draw_on` gave, if it was called."""
    record, state = record_for(scene, sources), placed.state
    before = record.state if record else None
    if drawn:
        model, marked = drawn
        keys = {state.strokes[i] for i in marked}
        state = replace(state, model=model, added=tuple(replace(one, is_mark=one.key in keys) for one in state.added))
    if record is None:
        record = new_record(scene, sources)
        record.state = State(state.viewpoint, Model(state.model.camera, ()))  # readable, even if no part can be built
    record.sources = sources
    note_frame(record)
    if solve.is_shot:
        tag_of(record.collection)["shot"] = True
    show(record, sync(record, state, before, solve.revived), solve.page)
    return record


def clear(record: Record) -> None:
    """Follow a sketch whose strokes have all been erased."""
    before = record.state
    state = replace(before, model=Model(before.model.camera, ()), strokes=(), likeness="", hints=(), added=())
    show(record, sync(record, state, before), Page([], before.viewpoint))


def show(record: Record, state: State, page: Page) -> None:
    """Finish a change to the parts: line the camera up with them, and remember it."""
    sync_camera(record, state, page.points)
    record.state = state


def _is_free(state: State, record: Record | None, solve: Solve) -> bool:
    """Whether a set may go anywhere. One that has stood moves only when it is read afresh, and has no work on it."""
    is_held = state.behind_strokes or state.added or state.flipped or state.resized
    has_stood = record and record.state.drawn_count and not (solve.revived is None and is_untouched(record))
    return not (is_held or has_stood)


def _placed(state: State, before: State | None, page: Page, source: Any, scene: bpy.types.Scene) -> State:
    """Behind the strokes if they agree with their view.

    Otherwise under them if they were drawn in a view of the scene, and else where it stood before or beside the page.
    """
    model, camera = state.model, page.viewpoint.camera
    if state.behind_strokes:
        return replace(state, under=False)
    has_stood = before and before.drawn_count and not before.behind_strokes and _same_page(before, state)
    if before and has_stood and (not before.under or before.resized):
        model = aligned(model, flipped(before.in_sketch) if before.flipped else before.in_sketch)
    elif model.has_real_size:
        model = beside(model, page.points, page.viewpoint.view_from_world[0, :3], 1 / scene.unit_settings.scale_length)
    elif adding.is_in_world(source, page.viewpoint):
        near = page.points.mean(0) * (1, 1, 0) + (0, 0, page.viewpoint.ground)
        model, state = under(model, camera, near), replace(state, under=True)
    else:
        drawn = magnification(model.camera, float(depth_of(model.camera, foot(model.parts))))
        scale = _size_from_file(source, scene) or drawn / magnification(camera, page.depth)
        model = beside(model, page.points, page.viewpoint.view_from_world[0, :3], scale)
    return replace(state, model=flipped(model) if state.flipped else model)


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
