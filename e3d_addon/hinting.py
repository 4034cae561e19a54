"""Say what strokes are. Each of these only notes hints on the sketch: the next Reconstruct follows them."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from ..solver.errors import E3DError
from ..solver.sketch import Hint, Meaning
from .reading.hints import store_hints, stored_hints, with_hint, without
from .scene.record import Record


def say(source: Any, keys: Collection[int], meaning: Meaning | None, template: str | None = None) -> None:
    """Of the strokes with these keys. Without a `meaning`, all that was said of them is forgotten."""
    if not keys:
        raise E3DError("lasso some strokes first, or select their part")
    hints = stored_hints(source)
    said = with_hint(hints, Hint(tuple(sorted(keys)), meaning, template)) if meaning else without(hints, keys)
    store_hints(source, said)


def strokes_of(record: Record, indices: Iterable[int]) -> set[int]:
    """The keys of the strokes that draw these parts, less the marks that were added to them."""
    state = record.state
    return {state.strokes[stroke] for i in indices for stroke in set(state.model.parts[i].strokes) - state.marked}


def merge(record: Record, indices: Collection[int]) -> None:
    """The strokes of these parts are one part, or one cutter if that is what they all are."""
    drawn = [i for i in indices if strokes_of(record, [i])]
    if len(drawn) < 2:
        raise E3DError("select two or more parts that have strokes")
    are_cutters = all(record.state.model.parts[i].cuts for i in drawn)
    say(record.sources[0], strokes_of(record, drawn), "cutter" if are_cutters else "part")


def split(record: Record, keys: Collection[int]) -> None:
    """The part that has most of these strokes is two: they are one, and its other strokes the other."""
    own = [strokes_of(record, [i]) for i in range(record.state.drawn_count)]
    index = max(range(len(own)), key=lambda i: len(own[i].intersection(keys)), default=None)
    if index is None or own[index].isdisjoint(keys) or own[index].issubset(keys):
        raise E3DError("lasso those strokes of a part that are to be split from the rest")
    source = record.sources[0]
    meaning: Meaning = "cutter" if record.state.model.parts[index].cuts else "part"
    say(source, own[index], None)
    for half in (own[index].difference(keys), keys):
        say(source, half, meaning)
