"""Read a part another way: as another template, or as a cutter."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import Template, make_part
from ..catalogue.nearest import nearest_solid
from ..core.arrays import norm, overlap, transformed
from ..detail.marks import laid_on
from ..model import Part
from .moves import bounds, moved_part, similarity, touch

PROUD = 0.02  # a peg that becomes a hole keeps this share of itself outside, so that the cut is clean
SUNK = 1e-3  # a part is inside another if their boxes overlap by this share of its size


def refit(part: Part, template: Template) -> Part:
    """The solid of this template that is most like the part: the one that reaches as far in every direction."""
    frame, placed = part.matrix, np.eye(4)
    values, placed[:3, :3], placed[:3, 3] = nearest_solid(template, transformed(np.linalg.inv(frame), part.vertices))
    named = {dimension.name: value for dimension, value in zip(template.dimensions, values, strict=True)}
    fitted = make_part(template, named, frame @ placed, cuts=part.cuts, group=part.group, strokes=part.strokes)
    return laid_on(fitted, part.marks)


def other_role(parts: Sequence[Part], index: int) -> Part | None:
    """A solid as a cutter, or a cutter as a solid. None if there is nothing for it to cut.

    A peg that stands on a face becomes a hole in that face.
    """
    part = replace(parts[index], opening=None)
    for other in part.alternatives:
        if bool(other.cuts) != bool(part.cuts) and other.template == part.template:
            return other
    if part.cuts:
        return replace(part, cuts=())
    own = bounds([part])
    solids = {i: bounds([other]) for i, other in enumerate(parts) if i != index and not other.cuts}
    shared = {i: overlap(box, own) for i, box in solids.items() if touch(box, own)}
    if not shared:
        return None
    inside = tuple(i for i, sides in shared.items() if (sides > SUNK * norm(own[1] - own[0])).all())
    if inside:
        return replace(part, cuts=inside)
    host = max(shared, key=lambda i: np.ptp(solids[i], axis=0).prod())
    axis = shared[host].argmin()
    inward = np.eye(3)[axis] * np.sign((solids[host] - own).sum(0)[axis])
    sunk = inward * (1 - PROUD) * (own[1] - own[0])
    return replace(moved_part(part, similarity(np.zeros(3), sunk)), cuts=(host,))
