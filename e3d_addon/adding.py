"""The strokes that are drawn onto a model: which they are, the views that they are read in, and what stays of them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ..solver.core.arrays import Floats, transformed
from ..solver.edits.numbering import hosts_of, renumbered, stood_for
from ..solver.model import Model
from ..solver.onto.board import Board, Setting
from ..solver.onto.first import drawn_onto
from ..solver.onto.ink import Ink
from ..solver.onto.pull import MOST_STROKES
from .layers import STORED_VIEW, has_views
from .reading.page import Page, flattened
from .reading.strokes import WorldStroke, read_strokes
from .reading.viewpoint import Viewpoint
from .scene import work
from .scene.record import Record
from .scene.setting import setting_of
from .scene.state import Added, State
from .scene.sync import stroke_numbers

MOST_SORTED = 400  # strokes of a first view. More are a drawing, and to look for gestures among them would be slow.


def is_in_world(source: Any, viewpoint: Viewpoint) -> bool:
    """Whether the first view of the sketch was a view of the scene, and not only of a page."""
    return has_views(source) and viewpoint.in_world and not source[STORED_VIEW].get("from_file")


def sorted_out(page: Page, source: Any, record: Record | None) -> Page:
    """The page, knowing which strokes of its first view are drawn onto something."""
    blank = State(page.viewpoint, Model(page.viewpoint.camera, ()))
    before = record.state if record else blank
    first = [i for i, stroke in enumerate(page.strokes) if not stroke.view and stroke.role == "line"]
    known, added = set(before.strokes), {one.key for one in before.added}
    onto, new = (
        {i for i in first if page.strokes[i].key in added},
        {i for i in first if page.strokes[i].key not in known},
    )
    is_lined_up = before.behind_strokes or not before.drawn_count
    if new and not is_lined_up and not added and len(first) <= MOST_STROKES:  # it may be an outline that got its line
        before, record, new, is_lined_up = blank, None, set(first), True
    if new and is_lined_up and is_in_world(source, page.viewpoint) and len(first) <= MOST_SORTED:
        ink = Ink(page.viewpoint.camera, {i: flattened(page.strokes[i], page.viewpoint) for i in first})
        numbers = stroke_numbers(before.strokes, page.keys)
        state = replace(before, model=renumbered(before.in_sketch, numbers), strokes=page.keys)
        board = Board.of(state.model, state.marked, setting_of(record, state, [ink.only(new)], ()))
        onto = drawn_onto(board, ink, new, onto)
    return replace(page, onto=frozenset(onto))


def in_order(page: Page, record: Record | None, mirror: str) -> tuple[Added, ...]:
    """The page's added strokes: those from before, and then the new ones, which are mirrored along these axes."""
    keys = dict.fromkeys(page.strokes[i].key for i in sorted(page.added))
    known = {one.key: one for one in (record.state.added if record else ()) if one.key in keys}
    as_built = len(keys) > len(known) and (record is None or _is_as_built(record))
    return (*known.values(), *(Added(key, mirror, as_built) for key in keys if key not in known))


def _is_as_built(record: Record) -> bool:
    state = record.state
    drawn = [
        record.objects.get(key)
        for key, part in zip(state.keys, state.in_sketch.parts, strict=False)
        if not hosts_of(part) and not stood_for(part)
    ]
    return all(obj and obj.visible_get() for obj in drawn) and not any(map(work.is_kept, record.objects.values()))


def placed_strokes(
    page: Page, added: Sequence[Added], moves: Sequence[Floats]
) -> dict[int, tuple[WorldStroke, Viewpoint]]:
    """The added strokes by number, in order, each with its view. They go along when the whole model is moved."""
    numbers = {key: i for i, key in enumerate(page.keys)}
    views: dict[tuple[Viewpoint, int | None], Viewpoint] = {}
    placed = {}
    for one in (one for one in added if one.key in numbers):
        stroke, view = page.strokes[i := numbers[one.key]], page.view_of(numbers[one.key])
        if one.move is not None:
            stroke = replace(stroke, points=transformed(moves[one.move], stroke.points))
            view = views.setdefault((view, one.move), view.moved(moves[one.move]))
        placed[i] = stroke, view
    return placed


def view_of_part(record: Record, index: int) -> Viewpoint | None:
    """The view that a part was drawn onto the model in. None for one of the first drawing."""
    state = record.state
    if not state.added:
        return None
    keys = {state.strokes[i] for i in set(state.model.parts[index].strokes) - state.marked}
    own = [one for one in state.added if one.key in keys]
    if not own or len(own) < len(keys):
        return None
    page = Page(read_strokes(record.sources), state.viewpoint)
    return next((view for _, view in placed_strokes(page, own, state.moves).values()), None)


def inks_of(placed: dict[int, tuple[WorldStroke, Viewpoint]]) -> list[Ink]:
    """One for each view. Two layers that were drawn on from one place are one view."""
    inks: dict[Viewpoint, Ink] = {}
    for i, (stroke, own) in placed.items():
        view = own if own in inks else next((other for other in inks if other.same_as(own)), own)
        inks.setdefault(view, Ink(view.camera, {})).strokes[i] = flattened(stroke, view)
    return list(inks.values())


def released(before: State, strokes: Collection[int]) -> Model:
    """The model less what some of its added strokes draw."""
    board = Board.of(before.in_sketch, before.marked, Setting())
    board.release(strokes)
    return board.as_model(before.in_sketch)
