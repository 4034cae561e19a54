"""How sure a fit is of its numbers."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats
from ..core.fit import Candidates, misfit
from .adjust import Adjusted

MOST_CORRELATION = 0.9
WIDENING = 2.0  # more than the errors show, since the fit has hidden the part of them that bends whole lines
# A number that no correspondence sees was put there for a reason: it is right to this length plus so many noises.
PLACED, PLACED_IN_NOISES = 0.01, 4.0


def covariance(adjusted: Adjusted) -> Floats:
    """The fit's covariance, widened as far as each correspondence repeats the error of the one before.

    A line that is drawn off is off all along, so twenty marks on it say little more than two.
    """
    reading = adjusted.reading
    errors = np.concatenate(
        [misfit(reading.view, Candidates.of([b]), b.correspondences[None])[0] for b in reading.bodies]
    )
    repeated = np.clip(errors[1:] @ errors[:-1] / (errors @ errors + 1e-30), 0, MOST_CORRELATION)
    spread = adjusted.covariance * ((1 + repeated) / (1 - repeated)) ** WIDENING
    own = spread[:, :-6]
    held = (PLACED + PLACED_IN_NOISES * page_noise(adjusted)) ** 2 * np.eye(own.shape[1])
    return spread - own @ np.linalg.solve(own[:-6] + held, own.T)


def page_noise(adjusted: Adjusted) -> float:
    """How far a usual correspondence is off, in diagonals of the drawing."""
    weights = np.concatenate([body.correspondences.weights for body in adjusted.reading.bodies])
    return adjusted.noise / float(np.median(weights[weights > 0])) if weights.any() else adjusted.noise
