"""Follow a sketch that is being drawn: solve again only the strokes that a change touched."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Bools, Floats, boxes_by_label, norm
from ..errors import E3DError
from ..model import Model, Part
from ..sketch import KnownCamera, Sketch, Stroke
from .moves import aligned, foot

if TYPE_CHECKING:
    from ..catalogue import Template

REACH = 0.05  # strokes touch when their boxes meet, each grown by this share of its size
SAME_PART = 0.45  # the least sum of shared strokes and shared area, each from 0 to 1, of two readings of one part


def revise(
    sketch: Sketch, earlier: Model | None, changed: Collection[int], extra_templates: Sequence[Template] = ()
) -> tuple[Model, bool]:
    """The sketch's model, and whether it is `earlier` with only some objects read again, in the same world.

    `earlier` numbers the strokes as the sketch does now. `changed` holds the new strokes, and those of parts that
    lost one. Without `earlier`, the whole sketch is solved.
    """
    from ..pipeline import reconstruct

    if earlier is None:
        return reconstruct(sketch, extra_templates), False
    touched = _touched(sketch, earlier, changed)
    spared = [i for i, part in enumerate(earlier.parts) if part.strokes and not touched[list(part.strokes)].any()]
    if not spared:
        return reconstruct(sketch, extra_templates), False
    model = replace(
        only(earlier, spared),
        unexplained=tuple(i for i in earlier.unexplained if not touched[i]),
        open_ends=(),
    )
    numbers = np.flatnonzero(touched).tolist()
    if not numbers:
        return model, True
    try:
        piece = Sketch(tuple(sketch.strokes[i] for i in numbers), camera=_known(earlier))
        fresh = renumbered(reconstruct(piece, extra_templates), dict(enumerate(numbers)))
    except E3DError:  # half drawn: what was read of it before stays
        whole = [i for i, part in enumerate(earlier.parts) if part.strokes and set(changed).isdisjoint(part.strokes)]
        return replace(only(earlier, whole), unexplained=tuple(sorted({*earlier.unexplained, *changed}))), True
    return _joined(model, fresh if fresh.in_known_world else aligned(fresh, earlier, square=False)), True


def warm_up() -> None:
    """Load the solver and its tables, so that the first real sketch does not wait for them."""
    from ..pipeline import reconstruct

    top, drop = np.array([[0, 0], [3, 1], [1, 2], [-2, 1], [0, 0]], float), np.array([0, -2])
    lines = [top, top[[3, 0, 1]] + drop, *(np.array([corner, corner + drop]) for corner in top[[3, 0, 1]])]
    reconstruct(Sketch(tuple(map(Stroke, lines))))


def renumbered(model: Model, numbers: Mapping[int, int]) -> Model:
    """The model with new numbers for its strokes. Those that have none are dropped."""
    parts = tuple(replace(part, strokes=mapped(part.strokes, numbers)) for part in model.parts)
    return replace(model, parts=parts, unexplained=mapped(model.unexplained, numbers))


def mapped(indices: Iterable[int], numbers: Mapping[int, int]) -> tuple[int, ...]:
    return tuple(numbers[i] for i in indices if i in numbers)


def only(model: Model, indices: Iterable[int]) -> Model:
    """The model with just these parts."""
    numbers = {old: new for new, old in enumerate(indices)}
    return replace(model, parts=tuple(recut(model.parts[i], numbers) for i in numbers))


def recut(part: Part, numbers: Mapping[int, int]) -> Part:
    """The part with new numbers for the parts that it cuts."""
    others = tuple(recut(other, numbers) for other in part.alternatives)
    return replace(part, cuts=mapped(part.cuts, numbers), alternatives=others)


def counterparts(model: Model, earlier: Model) -> dict[int, int]:
    """For each part that was there before, its number then. It is known by its strokes and its place on the page."""
    if not model.parts or not earlier.parts:
        return {}
    new, old = (np.array([_box(m.camera.project(part.vertices)) for part in m.parts]) for m in (model, earlier))
    shared = _overlaps(new, old).clip(0).prod(-1)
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
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def _box(points: Floats) -> Floats:
    return np.array([points.min(0), points.max(0)])


def _overlaps(first: Floats, second: Floats) -> Floats:
    """(n, m, 2): how far each of n boxes reaches into each of m, along x and y."""
    return np.minimum(first[:, None, 1], second[:, 1]) - np.maximum(first[:, None, 0], second[:, 0])


def _touched(sketch: Sketch, earlier: Model, changed: Collection[int]) -> Bools:
    """The strokes in the clusters that hold a changed one. The strokes of one object are always in one cluster."""
    boxes = np.array([_box(stroke.points) for stroke in sketch.strokes])
    boxes += REACH * norm(boxes[:, 1] - boxes[:, 0])[:, None, None] * np.array([[-1], [1]])
    labels = np.arange(len(boxes))
    for part in earlier.parts:
        labels[np.isin(labels, labels[list(part.strokes)])] = len(boxes) + part.group
    touched = np.isin(labels, labels[list(changed)])
    clusters = boxes_by_label(boxes, labels)[labels]
    new = touched
    while new.any():
        near = (_overlaps(np.unique(clusters[new], axis=0), clusters) >= 0).all(-1).any(0)
        new, touched = near & ~touched, near | touched
    return touched


def _known(model: Model) -> KnownCamera | None:
    camera = model.camera
    if camera.projection == "oblique":
        return None
    ground = min(0.0, float(foot(model.parts)[2]))
    return KnownCamera(
        camera.projection, camera.focal, camera.centre, camera.scale, camera.view_from_world, ground, binding=False
    )


def _joined(model: Model, fresh: Model) -> Model:
    first_group = 1 + max(part.group for part in model.parts)
    numbers = {i: len(model.parts) + i for i in range(len(fresh.parts))}
    added = tuple(replace(recut(part, numbers), group=first_group + part.group) for part in fresh.parts)
    unexplained = tuple(sorted(model.unexplained + fresh.unexplained))
    return replace(model, parts=model.parts + added, unexplained=unexplained, open_ends=fresh.open_ends)
