"""The chance that a reading is what was meant: a logistic model of what is known of it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..blockout.evidence import Evidence
from ..blockout.flaws import Flaws
from ..core.arrays import Floats
from ..core.reading import Sighting
from ..see import chance_of

WHOLE, STEEPNESS = 0.95, 4  # for a reading that accounts for every line, and how fast that falls with its share


class Signs(NamedTuple):
    """What speaks for or against a reading."""

    always: float
    is_exact: float
    area: float  # these six are the square roots of its `Flaws`
    facing: float
    depth: float
    unexplained: float
    undrawn: float
    short: float
    bodies: float  # the logarithm of their number
    unsure: float  # the logarithm of the error that the network expects in its depths
    shake: float

    @classmethod
    def of(cls, sightings: list[Sighting], flaws: Flaws, evidence: Evidence, is_exact: bool) -> Signs:
        bodies = np.log(sum(len(reading.bodies) for _, reading in sightings))
        unsure = np.log(evidence.surface.errors.mean())
        return cls._make([1, is_exact, *np.sqrt(flaws), bodies, unsure, 100 * evidence.drawing.shake])


# Log odds for each sign. `scripts/try_kinds.py` fits them.
WEIGHTS = Signs(-3.34, -0.33, -1.69, 0.23, -2.11, -2.27, -1.31, -1.7, -0.41, -2.02, 0.04)


def confidence_of(signs: Signs) -> float:
    return float(chance_of(np.dot(WEIGHTS, signs)))


def by_its_lines(sighting: Sighting) -> Sighting:
    """With the confidence that a reading has from the share of its drawing's lines that it accounts for."""
    drawing, reading = sighting
    share = drawing.lengths[list(reading.edges)].sum() / drawing.lengths.sum()
    return with_confidence(sighting, WHOLE * share**STEEPNESS, np.ones(len(reading.bodies)))


def with_confidence(sighting: Sighting, confidence: float, blame: Floats) -> Sighting:
    """The body that is most to blame (bodies,) has the object's confidence, and the others have more."""
    drawing, reading = sighting
    each = confidence ** (blame / blame.max())
    bodies = tuple(replace(body, confidence=float(own)) for body, own in zip(reading.bodies, each, strict=True))
    return drawing, replace(reading, bodies=bodies)
