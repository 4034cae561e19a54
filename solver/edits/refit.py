"""Read a part another way: as another template, or as a cutter."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ..catalogue import Template, make_part
from ..core.arrays import QUARTER_TURNS, Floats, norm, overlap, transformed, unit
from ..core.fit import Candidates, descend
from ..detail.marks import laid_on
from ..model import Part
from .moves import bounds, moved_part, similarity, touch

DIRECTIONS = unit(np.array([step for step in product(range(-2, 3), repeat=3) if np.gcd.reduce(step) == 1], float))
AXIS_WEIGHT = 30  # the box around a part matters most, since other parts touch it there
STEPS = 8
NEAR_LIMIT = 0.95  # a step that would use this share of the room before a limit is cut short
PROUD = 0.02  # a peg that becomes a hole keeps this share of itself outside, so that the cut is clean
TIE = 1e-3  # a turn must fit better than an earlier one by this share of the part's size


def refit(part: Part, template: Template) -> Part:
    """The solid of this template that is most like the part: the one that reaches as far in every direction."""
    shape, frame = template.shape(), part.matrix
    local = transformed(np.linalg.inv(frame), part.vertices)
    target, size = (local @ DIRECTIONS.T).max(0), float(norm(np.ptp(local, axis=0)))
    weights = np.where(np.count_nonzero(DIRECTIONS, axis=1) == 1, AXIS_WEIGHT, 1.0)
    usual = shape.nominal * size / norm(np.ptp(shape.basis @ shape.nominal, axis=0))
    parameters, positions = np.tile(usual, (len(QUARTER_TURNS), 1)), np.zeros((len(QUARTER_TURNS), 3))
    for _ in range(STEPS):
        reach = Candidates(shape, parameters, positions, QUARTER_TURNS).vertices @ DIRECTIONS.T
        by_parameters = np.einsum("bni,bnik->bnk", DIRECTIONS @ QUARTER_TURNS, shape.basis[reach.argmax(1)])
        slopes = np.concatenate([by_parameters, np.tile(DIRECTIONS, (len(QUARTER_TURNS), 1, 1))], axis=2)
        step = descend(weights * (reach.max(1) - target), weights[:, None] * slopes)
        parameters = _within(shape.limits, parameters, step[:, :-3])
        positions = positions + step[:, -3:]
    reach = Candidates(shape, parameters, positions, QUARTER_TURNS).vertices @ DIRECTIONS.T
    errors = norm(weights * (reach.max(1) - target)) / norm(weights)
    best = int(np.argmax(errors <= errors.min() + TIE * size))
    placed = np.eye(4)
    placed[:3, :3], placed[:3, 3] = QUARTER_TURNS[best], positions[best]
    named = {dimension.name: value for dimension, value in zip(template.dimensions, parameters[best], strict=True)}
    fitted = make_part(template, named, frame @ placed, cuts=part.cuts, group=part.group, strokes=part.strokes)
    return laid_on(fitted, part.marks)


def _within(limits: Floats, parameters: Floats, steps: Floats) -> Floats:
    """Steps (b, k) taken, but what would pass a limit is held half way to it, and the rest goes on."""
    for row in np.tile(unit(limits), (3, 1)):
        room = parameters @ row
        over = np.where(steps @ row < -NEAR_LIMIT * room, steps @ row + room / 2, 0)
        steps = steps - over[:, None] * row
    valid = ((parameters + steps) @ limits.T > 0).all(1)
    return parameters + steps * valid[:, None]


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
    inside = tuple(i for i, sides in shared.items() if (sides > TIE * norm(own[1] - own[0])).all())
    if inside:
        return replace(part, cuts=inside)
    host = max(shared, key=lambda i: np.ptp(solids[i], axis=0).prod())
    axis = shared[host].argmin()
    inward = np.eye(3)[axis] * np.sign((solids[host] - own).sum(0)[axis])
    sunk = inward * (1 - PROUD) * (own[1] - own[0])
    return replace(moved_part(part, similarity(np.zeros(3), sunk)), cuts=(host,))
