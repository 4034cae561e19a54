"""The material that cutters leave: between each one and the outside, and between two that lie side by side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations, product

import numpy as np

from ..core.arrays import Floats, overlap
from ..core.planes import extremes
from ..core.reading import Body, Constraint

GRAZING = 0.1  # a solid that holds less than this share of a cutter is not one of its walls
SIDE_BY_SIDE = 0.5  # two cutters face each other over this share of the larger, each way


def walls_of(bodies: Sequence[Body]) -> Iterator[tuple[Constraint, tuple[int, Floats]]]:
    """Each wall's thickness as the terms of a constraint, and the breadth of its solid that way as one term."""
    hosts = {
        i: solids
        for i, cutter in enumerate(bodies)
        if (solids := [j for j, body in enumerate(bodies) if cutter.cuts(body) and cutter.share_in(body) > GRAZING])
    }
    rows = {i: extremes(bodies[i]) for i in set(hosts).union(*hosts.values())}
    for i, side, axis in product(hosts, range(2), range(3)):
        outward = 2 * side - 1
        j = hosts[i][int(np.argmax([outward * bodies[j].bounds[side, axis] for j in hosts[i]]))]
        wall = (j, outward * rows[j][side, axis]), (i, -outward * rows[i][side, axis])
        yield wall, (j, rows[j][1, axis] - rows[j][0, axis])
    for i, k in permutations(hosts, 2):
        shared = overlap(bodies[i].bounds, bodies[k].bounds) / np.maximum(bodies[i].size, bodies[k].size)
        axis, j = int(shared.argmin()), hosts[i][0]
        if (shared > SIDE_BY_SIDE).sum() == 2 and bodies[i].bounds[0, axis] < bodies[k].bounds[0, axis]:
            yield ((k, rows[k][0, axis]), (i, -rows[i][1, axis])), (j, rows[j][1, axis] - rows[j][0, axis])
