"""The solid of a template that is most like some other solid: the one that reaches as far in every direction."""

from __future__ import annotations

from itertools import product

import numpy as np

from ..core.arrays import QUARTER_TURNS, Floats, norm, unit
from ..core.fit import Candidates, descend
from .template import Template

DIRECTIONS = unit(np.array([step for step in product(range(-2, 3), repeat=3) if np.gcd.reduce(step) == 1], float))
AXIS_WEIGHT = 30  # the box around a solid matters most, since others touch it there
STEPS = 8
NEAR_LIMIT = 0.95  # a step that would use this share of the room before a limit is cut short
TIE = 1e-3  # a turn must fit better than an earlier one by this share of the solid's size


def nearest_solid(template: Template, vertices: Floats) -> tuple[Floats, Floats, Floats]:
    """Its dimensions (k,), its quarter turn (3, 3) and its position (3,), for a solid with these vertices (n, 3)."""
    shape = template.shape()
    target, size = (vertices @ DIRECTIONS.T).max(0), float(norm(np.ptp(vertices, axis=0)))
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
    return parameters[best], QUARTER_TURNS[best], positions[best]


def _within(limits: Floats, parameters: Floats, steps: Floats) -> Floats:
    """Steps (b, k) taken, but what would pass a limit is held half way to it, and the rest goes on."""
    for row in np.tile(unit(limits), (3, 1)):
        room = parameters @ row
        over = np.where(steps @ row < -NEAR_LIMIT * room, steps @ row + room / 2, 0)
        steps = steps - over[:, None] * row
    valid = ((parameters + steps) @ limits.T > 0).all(1)
    return parameters + steps * valid[:, None]
