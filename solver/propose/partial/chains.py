"""Runs of edges, end to end, that could be the border of one face."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Bools

LONGEST = 24  # edges
MOST_STEPS = 1500  # a drawing that needs more is a tangle, and the chains found by then will do

# An edge's number, doubled, and one more if it is walked backward.
Chain = tuple[int, ...]


def chains(meeting: Bools) -> tuple[list[Chain], list[Chain]]:
    """The loops, and the paths that can go no further and are part of no loop.

    `meeting` (2 n, 2 n) says which directed edges start at the same place.
    """
    onward = [
        [int(other) for other in np.flatnonzero(meeting[step ^ 1]) if other >> 1 != step >> 1]
        for step in range(len(meeting))
    ]
    loops: dict[frozenset[int], Chain] = {}
    paths: dict[frozenset[int], Chain] = {}
    level: list[Chain] = [(step,) for step in range(len(meeting)) if step % 2 == 0 or len(onward[step ^ 1]) != 1]
    budget = MOST_STEPS
    while level and budget > 0 and len(level[0]) <= LONGEST:
        budget -= len(level)
        longer = []
        for chain in level:
            used, options = frozenset(step >> 1 for step in chain), onward[chain[-1]]
            if chain[0] in options:
                loops.setdefault(used, chain)
            elif options and not any(step >> 1 in used for step in options):
                longer += [(*chain, step) for step in options]
            elif not options and len(chain) > 1 and len(onward[chain[0] ^ 1]) != 1:
                paths.setdefault(used, chain)
        level = longer
    return list(loops.values()), [chain for used, chain in paths.items() if not any(used <= loop for loop in loops)]
