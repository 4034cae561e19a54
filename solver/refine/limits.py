"""The joint fit, kept from turning a thin part inside out."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.reading import Constraint, Reading
from .adjust import Adjusted, adjust

SHRINK = 0.25  # a dimension that would lose its distance from a limit keeps this share of it
ROUNDS = 3


def adjust_within_limits(reading: Reading, steps: int = 2) -> Adjusted:
    """`adjust`, with each limit that it would break held at a share of the body's size."""
    for _ in range(ROUNDS):
        adjusted = adjust(reading, steps)
        held = _broken_limits(reading, adjusted.reading)
        if not held:
            break
        reading = replace(reading, constraints=reading.constraints + held)
    return adjusted


def _broken_limits(before: Reading, after: Reading) -> tuple[Constraint, ...]:
    """For each body, a constraint on the limit that is broken worst."""
    constraints: list[Constraint] = []
    for index, (old, new) in enumerate(zip(before.bodies, after.bodies, strict=True)):
        limits = old.shape.limits[old.shape.limits @ old.parameters > 1e-9]
        kept = (limits @ new.parameters) / (limits @ old.parameters)
        if len(kept) and kept.min() < SHRINK / 4:
            limit, size = limits[kept.argmin()], old.parameters / (old.parameters @ old.parameters)
            constraints.append(((index, np.r_[limit - SHRINK * (limit @ old.parameters) * size, 0, 0, 0]),))
    return tuple(constraints)
