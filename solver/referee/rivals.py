"""The ways to read a subject, each with the chance that it is what was meant."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..blockout.evidence import Evidence
from ..blockout.flaws import Flaws, flaws_of
from ..core.arrays import components, overlap
from ..core.reading import Reading, Sighting
from .confidence import Signs, confidence_of, with_confidence

TOUCHING = 0.02  # solids with no wider gap hold each other up


class Rival(NamedTuple):
    sightings: list[Sighting]  # with their confidence
    flaws: Flaws
    signs: Signs

    @classmethod
    def of(cls, sightings: list[Sighting], evidence: Evidence, is_exact: bool, is_lone: bool = True) -> Rival:
        """An exact reading or a blockout. A subject `is_lone` if nothing else is on the page."""
        flaws, blames = flaws_of(sightings, evidence)
        bodies = [body for _, reading in sightings for body in reading.bodies]
        signs = Signs._make(
            [
                1,
                is_exact,
                *np.sqrt(flaws),
                np.log(evidence.surface.errors.mean()),
                np.log(len(bodies)),
                np.log1p(sum(body.cutter for body in bodies)) * (not is_exact),
                is_exact and len(bodies) == 1,
                is_lone and len(sightings) > 1,
                not all(_stands(reading) for _, reading in sightings),
            ]
        )
        judged = [with_confidence(one, confidence_of(signs), own) for one, own in zip(sightings, blames, strict=True)]
        return cls(judged, flaws, signs)

    @property
    def confidence(self) -> float:
        return confidence_of(self.signs)


def _stands(reading: Reading) -> bool:
    """Whether each solid is on the ground or touches its way down to it, by their boxes."""
    bounds = np.array([body.bounds for body in reading.bodies if not body.cutter])
    pieces = components(len(bounds), np.argwhere(overlap(bounds[:, None], bounds).min(2) > -TOUCHING))
    return bool(np.isin(pieces, pieces[bounds[:, 0, 2] < bounds[:, 0, 2].min() + TOUCHING]).all())
