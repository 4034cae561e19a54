"""Keep track of strokes and parts when their numbers change."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from urllib.parse import quote, unquote

import numpy as np

from ..core.arrays import Floats, box_of, overlap
from ..detail.kinds import switched
from ..model import Model, Part
from ..sketch import Hint

SAME_PART = 0.45  # the least sum of shared strokes and shared area, each from 0 to 1, of two readings of one part


def renumbered(model: Model, numbers: Mapping[int, int]) -> Model:
    """The model with new numbers for its strokes. Those that have none are dropped."""
    parts = tuple(replace(part, strokes=mapped(part.strokes, numbers)) for part in model.parts)
    return replace(model, parts=parts, unexplained=mapped(model.unexplained, numbers))


def mapped(indices: Iterable[int], numbers: Mapping[int, int]) -> tuple[int, ...]:
    return tuple(numbers[i] for i in indices if i in numbers)


def mapped_hints(hints: Iterable[Hint], numbers: Mapping[int, int]) -> tuple[Hint, ...]:
    """The hints with new numbers for their strokes, less those that are left with none."""
    return tuple(replace(hint, strokes=tuple(own)) for hint in hints if (own := sorted(mapped(hint.strokes, numbers))))


def only(model: Model, indices: Iterable[int]) -> Model:
    """The model with just these parts."""
    numbers = {old: new for new, old in enumerate(indices)}
    return replace(model, parts=tuple(recut(model.parts[i], numbers) for i in numbers))


def recut(part: Part, numbers: Mapping[int, int]) -> Part:
    """The part with new numbers for the parts that it cuts, and for its host if it is an opening."""
    others = tuple(recut(other, numbers) for other in part.alternatives)
    opening = part.opening and (
        replace(part.opening, host=numbers[part.opening.host]) if part.opening.host in numbers else None
    )
    return replace(part, cuts=mapped(part.cuts, numbers), alternatives=others, opening=opening)


def hosts_of(part: Part) -> tuple[int, ...]:
    """The parts that it is nothing without: those that it cuts, or that it is raised from."""
    return part.cuts or ((part.opening.host,) if part.opening else ())


def stand_in(box: Part, name: str) -> Part:
    """A part that is never built. It holds the place of a mesh in the scene, so that openings can have it as a host."""
    return replace(box, template=None, parameters={}, source=quote(name, safe=""))


def stood_for(part: Part) -> str:
    """The name of the mesh that a part is the `stand_in` of. Any other part has none."""
    return unquote(part.source) if part.source and part.template is None else ""


def without_marks(part: Part, marked: Collection[int], strokes: Collection[int]) -> Part:
    """The part less the marks that some strokes draw. Its last marks are its `marked` strokes, one each, in order."""
    own = [stroke for stroke in part.strokes if stroke in marked]
    gone = {i - len(own) + len(part.marks) for i, stroke in enumerate(own) if stroke in strokes}
    if not gone:
        return part
    marks = tuple(mark for i, mark in enumerate(part.marks) if i not in gone)
    return replace(part, marks=marks, strokes=tuple(i for i in part.strokes if i not in marked or i not in strokes))


def counterparts(model: Model, earlier: Model, apart: Collection[int] = ()) -> dict[int, int]:
    """For each part that was there before, its number then. It is known by its strokes and its place on the page.

    The earlier parts in `apart` were never drawn, and so are no other's.
    """
    if not model.parts or not earlier.parts:
        return {}
    new, old = (np.array([box_of(m.camera.project(_as_drawn(part))) for part in m.parts]) for m in (model, earlier))
    shared = overlap(new[:, None], old).clip(0).prod(-1)
    scores = shared / (np.ptp(new, axis=1).prod(-1)[:, None] + np.ptp(old, axis=1).prod(-1) - shared + 1e-30)
    owners: dict[int, list[int]] = {}
    for j, part in enumerate(earlier.parts):
        for stroke in part.strokes:
            owners.setdefault(stroke, []).append(j)
    for i, part in enumerate(model.parts):
        for j in {j for stroke in part.strokes for j in owners.get(stroke, ())}:
            ours, theirs = set(part.strokes), set(earlier.parts[j].strokes)
            scores[i, j] += len(ours & theirs) / len(ours | theirs)
    pairs: dict[int, int] = {}
    for i, j in sorted(np.argwhere(scores > SAME_PART).tolist(), key=lambda pair: -scores[pair[0], pair[1]]):
        is_alike = stood_for(model.parts[i]) == stood_for(earlier.parts[j]) and j not in apart
        if is_alike and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def _as_drawn(part: Part) -> Floats:
    """Its vertices. An opening is drawn the same, however deep it goes."""
    return (switched(part, "recess") if part.opening and part.opening.kind == "through" else part).vertices


def carried_over(model: Model, numbers: Mapping[int, int], strokes: int) -> tuple[Model, tuple[int, ...]]:
    """What `revise` needs, given the new numbers of a model's strokes and how many strokes there are now.

    That is the model less the parts whose strokes are all gone, and the strokes that are new or of a part that changed.
    """
    gone = {i for i, part in enumerate(model.parts) if part.strokes and not mapped(part.strokes, numbers)}
    changed = set(range(strokes)).difference(numbers.values())
    for part in model.parts:
        if gone.intersection(part.cuts) or not all(stroke in numbers for stroke in part.strokes):
            changed.update(mapped(part.strokes, numbers))
    hosts = enumerate(map(hosts_of, model.parts))
    left = [i for i, own in hosts if i not in gone and not (own and gone.issuperset(own))]
    return only(renumbered(model, numbers), left), tuple(sorted(changed))
