"""What the artist has said that strokes are. The sketch keeps it, with each stroke's key in place of its number."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from typing import Any

from ...solver.edits.numbering import mapped_hints
from ...solver.sketch import Hint

HINTS = "e3d_hints"  # a custom property of the sketch


def stored_hints(source: Any) -> tuple[Hint, ...]:
    return from_lists(json.loads(source.get(HINTS, "[]")))


def store_hints(source: Any, hints: Sequence[Hint]) -> None:
    if hints:
        source[HINTS] = json.dumps(list(map(astuple, hints)))
    elif HINTS in source:
        del source[HINTS]
    source.update_tag()  # or an undo would take the sketch to be as it was


def from_lists(lists: Iterable[Sequence[Any]]) -> tuple[Hint, ...]:
    return tuple(Hint(tuple(strokes), meaning, template) for strokes, meaning, template in lists)


def numbered(hints: Iterable[Hint], keys: Sequence[int]) -> tuple[Hint, ...]:
    """Hints on keys as hints on the numbers of the strokes that are there."""
    return mapped_hints(hints, {key: i for i, key in enumerate(keys)})


def keyed(hints: Iterable[Hint], keys: Sequence[int]) -> tuple[Hint, ...]:
    """The reverse of `numbered`."""
    return mapped_hints(hints, dict(enumerate(keys)))


def without(hints: Iterable[Hint], strokes: Iterable[int]) -> list[Hint]:
    """The hints with nothing said of these strokes."""
    gone = set(strokes)
    left = (replace(hint, strokes=tuple(stroke for stroke in hint.strokes if stroke not in gone)) for hint in hints)
    return [hint for hint in left if hint.strokes]


def with_hint(hints: Iterable[Hint], new: Hint) -> list[Hint]:
    """The new hint overrules the others, but a part or a cutter may share less than half of its edges with another."""

    def stays(hint: Hint) -> bool:
        shared = len(set(hint.strokes).intersection(new.strokes))
        are_shapes = {hint.meaning, new.meaning} <= {"part", "cutter"}
        return are_shapes and 2 * shared < min(len(hint.strokes), len(new.strokes))

    return [*(one for hint in hints for one in ([hint] if stays(hint) else without([hint], new.strokes))), new]
