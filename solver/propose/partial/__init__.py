"""Candidates grown from partial evidence under one view: a corner, a face, a rim, an outline.

To add a proposer, add a file with `propose(evidence)`, which yields rough `Candidates`, and list it here.
"""

from __future__ import annotations

from collections import defaultdict

from ...core.fit import Candidates
from ...core.shape import Shape
from . import balls, boxes, prisms, rounds, slopes, tapers, tilted
from .evidence import Evidence

PROPOSERS = (boxes, tapers, slopes, prisms, rounds, balls, tilted)


def propose(evidence: Evidence) -> list[Candidates]:
    """Every proposer's valid candidates, one batch for each shape."""
    batches: defaultdict[Shape, list[Candidates]] = defaultdict(list)
    for proposer in PROPOSERS:
        for candidates in proposer.propose(evidence):
            batches[candidates.shape].append(candidates[candidates.valid])
    return [candidates for candidates in map(Candidates.joined, batches.values()) if len(candidates)]
