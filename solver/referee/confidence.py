"""The chance that a reading is what was meant: a logistic model of what is known of it."""

from __future__ import annotations

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.reading import Sighting
from ..see import chance_of

WEIGHTS = Path(__file__).with_name("weights.json")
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
    unsure: float  # the logarithm of the error that the network expects in its depths
    bodies: float  # the logarithm of their number
    hollows: float  # and of one more than the cutters, in a blockout: the maps say little of how deep they go
    is_one_solid: float  # and exact
    is_split: float  # strokes that hang together, alone on their page, are read as several objects
    floats: float  # some solid does


@cache
def weights() -> Signs:
    """Log odds for each sign. `scripts/try_kinds.py --fit` writes them."""
    return Signs(**json.loads(WEIGHTS.read_text()))


def confidence_of(signs: Signs) -> float:
    return float(chance_of(np.dot(weights(), signs)))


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
