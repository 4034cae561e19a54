"""Follow a sketch that is being drawn: solve again only the strokes that a change touched."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Bools, Floats, box_of, boxes_by_label, norm, overlap
from ..errors import E3DError
from ..model import Camera, Model
from ..sketch import KnownCamera, Sketch, Stroke
from .moves import aligned, foot
from .numbering import hosts_of, mapped_hints, only, recut, renumbered

if TYPE_CHECKING:
    from ..catalogue import Template

REACH = 0.05  # strokes touch when their boxes meet, each grown by this share of its size


def revise(
    sketch: Sketch, earlier: Model | None, changed: Collection[int] | None, extra_templates: Sequence[Template] = ()
) -> tuple[Model, bool]:
    """The sketch's model, and whether it is `earlier` with only some objects read again, in the same world.

    `carried_over` gives `earlier` and `changed`. Without `earlier`, the whole sketch is solved, and without `changed`
    none of it. Guides hold the numbers of strokes that were drawn onto the model: an object that is read again comes
    without their parts.
    """
    from ..pipeline import reconstruct

    if earlier is None:
        return _whole(sketch, extra_templates), False
    if changed is None:
        return earlier, True
    drawn = [i for i, stroke in enumerate(sketch.strokes) if stroke.role != "guide"]
    boxes = np.full((len(sketch.strokes), 2, 2), np.nan)
    boxes[drawn] = np.reshape([box_of(sketch.strokes[i].points) for i in drawn], (-1, 2, 2))
    boxes += REACH * norm(boxes[:, 1] - boxes[:, 0])[:, None, None] * np.array([[-1], [1]])
    touched = _touched(boxes, drawn, earlier, changed)
    spared = _drawn_without(earlier, set(np.flatnonzero(touched).tolist()))
    if not spared:
        return _whole(sketch, extra_templates), False
    unexplained = tuple(i for i in earlier.unexplained if not touched[i])
    still_open = (
        end for end in earlier.open_ends if (overlap(boxes[list(unexplained)], np.array([end, end])) >= 0).all(1).any()
    )
    model = replace(only(earlier, spared), unexplained=unexplained, open_ends=tuple(still_open))
    numbers = [i for i in drawn if touched[i]]
    if not numbers:
        return model, True
    hints = mapped_hints(sketch.hints, {number: i for i, number in enumerate(numbers)})
    try:
        piece = Sketch(tuple(sketch.strokes[i] for i in numbers), camera=_known(earlier), view=sketch.view, hints=hints)
        fresh = renumbered(reconstruct(piece, extra_templates), dict(enumerate(numbers)))
    except E3DError:  # half drawn: what was read of it before stays
        whole = _drawn_without(earlier, set(changed))
        return replace(only(earlier, whole), unexplained=tuple(sorted({*earlier.unexplained, *changed}))), True
    return _joined(model, fresh if fresh.in_known_world else aligned(fresh, earlier, square=False)), True


def warm_up() -> None:
    """Load the solver and its tables, so that the first real sketch does not wait for them."""
    from ..pipeline import reconstruct

    import_module("scipy.optimize")  # for the strokes that are drawn onto a model
    import_module("..onto", __package__)
    top, drop = np.array([[0, 0], [3, 1], [1, 2], [-2, 1], [0, 0]], float), np.array([0, -2])
    lines = [top, top[[3, 0, 1]] + drop, *(np.array([corner, corner + drop]) for corner in top[[3, 0, 1]])]
    reconstruct(Sketch(tuple(map(Stroke, lines))))


def _whole(sketch: Sketch, extra_templates: Sequence[Template]) -> Model:
    """Lines that show no solid are no failure while there are later strokes to read."""
    from ..pipeline import reconstruct

    drawn = tuple(i for i, stroke in enumerate(sketch.strokes) if stroke.role != "guide")
    if len(drawn) == len(sketch.strokes):
        return reconstruct(sketch, extra_templates)
    with suppress(E3DError):
        if drawn:
            return reconstruct(sketch, extra_templates)
    return Model(Camera("orthographic", np.eye(4)), (), drawn)


def _drawn_without(model: Model, strokes: set[int]) -> list[int]:
    """The parts that are drawn with none of these strokes. One that has no stroke stays if its object does.

    Openings and cutters go with the last of their hosts.
    """
    stale = {part.group for part in model.parts if strokes.intersection(part.strokes)}
    intact = {part.group for part in model.parts if part.strokes} - stale
    left = {
        i
        for i, part in enumerate(model.parts)
        if (strokes.isdisjoint(part.strokes) if part.strokes else part.group in intact)
    }
    return sorted(i for i in left if not (hosts := hosts_of(model.parts[i])) or left.intersection(hosts))


def _touched(boxes: Floats, drawn: list[int], earlier: Model, changed: Collection[int]) -> Bools:
    """The strokes in the clusters that hold a changed one. The strokes of one object are always in one cluster.

    Only the `drawn` strokes have boxes.
    """
    labels = np.arange(len(boxes))
    for part in earlier.parts:
        labels[np.isin(labels, labels[list(part.strokes)])] = len(boxes) + part.group
    is_changed = np.isin(labels, labels[list(changed)])
    if not drawn:
        return is_changed
    own, touched = labels[drawn], is_changed[drawn]
    clusters = boxes_by_label(boxes[drawn], own)[own]
    new = touched
    while new.any():
        near = (overlap(np.unique(clusters[new], axis=0)[:, None], clusters) >= 0).all(-1).any(0)
        new, touched = near & ~touched, near | touched
    return is_changed | np.isin(labels, own[touched])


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
    return replace(
        model, parts=model.parts + added, unexplained=unexplained, open_ends=model.open_ends + fresh.open_ends
    )
