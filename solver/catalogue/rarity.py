"""How unexpected a template is before any line is seen, in nats: made things are mostly square and symmetric."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..core.arrays import are_among, unit
from ..core.shape import Shape

PER_SLANT, MOST_SLANTS = 0.3, 4
PER_MISSING_MIRROR = 1.0
NOTHING_SQUARE = 2.5  # no edge runs along its width or depth
SQUASHED = {"dome": 1.8}  # it is seldom meant where a hemisphere nearly fits
LYING = 1.0  # it does not stand on its base
STANDS = 0.9  # the least cosine between its own Z and the world's, if it does


@lru_cache(maxsize=512)
def rarity(shape: Shape) -> float:
    """How unexpected a template is, in nats."""
    points = shape.basis @ shape.nominal
    slants = np.count_nonzero(np.abs(shape.normals(points)).max(1) < 1 - 1e-9)
    mirrored = [are_among(points * flip, points, 1e-9) for flip in ((-1, 1, 1), (1, -1, 1))]
    steps = unit(points[shape.edges[:, 0]] - points[shape.edges[:, 1]])
    square = shape.curved or np.abs(steps[:, :2]).max() > 1 - 1e-9
    cost = PER_SLANT * min(slants, MOST_SLANTS) + PER_MISSING_MIRROR * (2 - sum(mirrored))
    return cost + NOTHING_SQUARE * (not square) + SQUASHED.get(shape.template or "", 0)
