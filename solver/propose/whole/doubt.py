"""Whether the ink shows the solid at all. Some solid is nearest to any scribble, so this is judged on a fixed scale."""

from __future__ import annotations

import numpy as np

from ...core.arrays import WAYS, Floats, dot
from ...core.ink import Ink
from .align import Gaps
from .kinds import Kind

TOLERANCE, GRAPH_TOLERANCE = 0.04, 0.1  # how far the roughest hand strays, and the vertices of the roughest graph
ON_OUTLINE = 0.035  # lines within this of the solid's convex outline are part of it
MARK, OUTSIDE = 0.3, 1.5  # the doubt from ink left on a face, and from ink left outside the solid
BY_BARE_OUTLINE = 4.0  # and from any, if the solid is a bare outline: a circle with marks is a face or a sun
MOST_INK = 2.0  # more ink than this for each unit of the solid's lines lies near them by chance
FAR_FETCHED = 0.8  # the doubt for each unit of the solid's price
INNER_LINES = 0.04  # with less than this share of its lines inside its outline, a solid is only a flat figure


def doubt(kind: Kind, gaps: Gaps, ink: Ink, price: float, trusted: bool) -> float:
    """The shares of the solid's lines that are missing and of the ink that is left, and how far-fetched it is."""
    n = gaps.points.shape[1]
    misses, lengths = gaps.misses(GRAPH_TOLERANCE if trusted else TOLERANCE)[0], gaps.lengths[0]
    points, lines = gaps.points[0], lengths[:n] / (lengths[:n].sum() + 1e-12)
    reach = (points @ WAYS.T).max(0)
    inside = lines * (_depth(points, reach) > ON_OUTLINE)
    inner = dot(inside, 1 - misses[:n])
    if inner < INNER_LINES and not kind.turned:
        return 1.0
    doubts = np.where(_depth(ink.points, reach) > 0, MARK, OUTSIDE) if inner >= INNER_LINES else BY_BARE_OUTLINE
    left = np.average(misses[n:] * doubts, weights=ink.weights)
    # The lines inside the outline are what shows depth, so those that are missing count again.
    missing = dot(lines + inside, misses[:n])
    scribble = max(ink.weights.sum() / (lengths[:n].sum() + 1e-12) - MOST_INK, 0)
    return float(missing + left + scribble + FAR_FETCHED * price)


def _depth(points: Floats, reach: Floats) -> Floats:
    """How far inside an outline the points are."""
    return (reach - points @ WAYS.T).min(1)
