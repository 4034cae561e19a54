"""What a model costs, in pixels that are wholly wrong: where it differs from the maps, and for each of its parts."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, Ints, dot
from ..core.reading import Body
from .edges import Edges
from .evidence import Evidence
from .render import ALL, Layers, unpacked

DEPTH, FACING = 0.7, 0.4  # the most that a pixel costs for being at the wrong depth, and for facing the wrong way
BARE, ASTRAY = 1.2, 2.5  # a pixel of object that nothing covers; one that is so many pixels out in the air costs one
LEEWAY = 0.012  # a depth costs half its most when it is off by this and the network's likely error
PART, NUMBER = 10.0, 1.5  # a part, and each number of its shape past the third
UNDRAWN = 40.0  # for a length of one
UNLIKELY = 0.025  # for each pixel of a part, times the surprise at its form


def misfit(evidence: Evidence, layers: Layers, keys: Ints, pixels: Ints = ALL, leeway: float = LEEWAY) -> Floats:
    """The cost of each of some pixels (n,), if they show these keys (n,) of the layers."""
    gaps, rows = (table[pixels] for table in evidence.nearest)
    costs = np.where(gaps > 0, np.minimum(gaps / ASTRAY, 1) * (keys > 0), BARE * evidence.worth[rows])
    met = np.flatnonzero((gaps == 0) & (keys > 0))
    (faces, nearness), rows, surface = unpacked(keys[met]), rows[met], evidence.surface
    ahead = nearness - evidence.nearness[rows]
    off = (ahead / (leeway + surface.errors[rows])) ** 2
    wrong = DEPTH * off / (1 + off) + FACING * askew(layers.normals.take(faces, 0), surface.normals.take(rows, 0))
    if not layers.cutters.any():  # what covers a hollow's mouth is right until the hollows are cut
        wrong *= 1 - surface.cutter[rows] * (ahead > 0)
    costs[met] = wrong * evidence.worth[rows]
    return costs


def askew(normals: Floats, others: Floats) -> Floats:
    """From 0 where unit normals (n, 3) agree, to 1 where they are 53 degrees apart."""
    return np.minimum(2.5 * (1 - dot(normals, others)), 1)


def undrawn_of(layers: Layers, evidence: Evidence) -> Floats:
    """(bodies,): what each costs for its visible edges that are not drawn."""
    edges, ink = Edges.of(layers), evidence.figure.outlines
    if not len(edges.points):
        return np.zeros(len(layers.front))
    drawn = ink.agreement(
        ink.nearest(edges.points, edges.tangents), edges.points, edges.tangents, evidence.drawing.tolerance
    )
    return np.bincount(edges.owners, edges.lengths * UNDRAWN * (1 - drawn), len(layers.front))


def price(body: Body, evidence: Evidence, share: float = 1.0, pixels: int = 0) -> float:
    """Of a body whose form has this share of the votes of so many pixels."""
    return (PART + NUMBER * max(body.shape.size - 3, 0)) * evidence.coarseness - UNLIKELY * min(pixels, 800) * float(
        np.log(share + 0.02)
    )
