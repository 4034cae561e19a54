"""How sure a fit is of its numbers."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..fit import Candidates, misfit
from .adjust import Adjusted

MOST_CORRELATION = 0.9


def covariance(adjusted: Adjusted) -> Floats:
    """The fit's covariance, widened as far as each mark repeats the error of the one before.

    A line that is drawn off is off all along, so twenty marks on it say little more than two.
    """
    reading = adjusted.reading
    errors = np.concatenate([misfit(reading.view, Candidates.of([b]), b.marks[None])[0] for b in reading.bodies])
    repeated = np.clip(errors[1:] @ errors[:-1] / (errors @ errors + 1e-30), 0, MOST_CORRELATION)
    return adjusted.covariance * (1 + repeated) / (1 - repeated)


def page_noise(adjusted: Adjusted) -> float:
    """How far a usual mark is off, in diagonals of the drawing."""
    weights = np.concatenate([body.marks.weights for body in adjusted.reading.bodies])
    return adjusted.noise / float(np.median(weights[weights > 0])) if weights.any() else adjusted.noise
