"""Candidates grown from partial evidence under one view: a corner, a face, a rim, an outline.

To add a proposer, add a file with `propose(evidence)`, which yields rough `Candidates`, and list it here.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from ...fit import Candidates
from ...shape import Shape
from . import balls, boxes, prisms, rounds, slopes, tapers, tilted
from .evidence import Evidence

Proposer = Callable[[Evidence], Iterable[Candidates]]

PROPOSERS = (
    boxes.propose,
    tapers.propose,
    slopes.propose,
    prisms.propose,
    rounds.propose,
    balls.propose,
    tilted.propose,
)


def propose(evidence: Evidence, proposers: Iterable[Proposer]) -> list[Candidates]:
    """The proposers' valid candidates, one batch for each shape."""
    batches: defaultdict[Shape, list[Candidates]] = defaultdict(list)
    for proposer in proposers:
        for candidates in proposer(evidence):
            batches[candidates.shape].append(candidates[candidates.valid])
    joined = (
        Candidates(
            shape,
            *(np.concatenate([getattr(c, name) for c in batch]) for name in ("parameters", "positions", "rotations")),
        )
        for shape, batch in batches.items()
    )
    return [candidates for candidates in joined if len(candidates)]
