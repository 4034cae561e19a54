"""Ramps and roofs: a level edge, and a line that slopes away from its end. The far side of a ridge mirrors the near."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.arrays import cross
from ...core.fit import Candidates
from .evidence import AXES, Evidence, seeds


def propose(evidence: Evidence) -> Iterator[Candidates]:
    view, segments, (lines, axes) = evidence.view, evidence.segments, evidence.lines
    askew = segments.ends[~evidence.runs.any(1)]
    slopes = np.concatenate([askew, askew[:, ::-1]])
    i, j = np.nonzero(evidence.meet(lines[:, None], slopes) & (axes < 2)[:, None])
    start, ways = view.rays(slopes[j, 0])[0], AXES[axes[i]]
    end, length = view.lift(slopes[j, 1], ways, start), evidence.distance(start, ways, lines[i, 1])
    rising = end[:, 2:] > start[:, 2:]
    eaves, ridges = np.where(rising, start, end), np.where(rising, end, start)
    run, rise, halfway = (eaves - ridges) * (1, 1, 0), (ridges - eaves)[:, 2], length[:, None] * ways / 2
    outward = np.sign(run.round(9))
    rotations = np.stack([outward, cross(AXES[2], outward), np.broadcast_to(AXES[2], run.shape)], axis=2)
    sizes, middles = np.c_[np.abs(run).sum(1), np.abs(length), rise], eaves - run + halfway
    yield seeds("ramp", sizes, middles + run / 2, rotations)
    yield seeds("tent", sizes * (2, 1, 1), middles, rotations)

    corners = eaves[:, None] + np.array([[0], [2]]) * halfway[:, None]
    which, drops = evidence.leaving(np.concatenate([corners, corners - 2 * run[:, None]], axis=1), np.full(len(i), 2))
    sizes = np.c_[2 * sizes[which, 0], sizes[which, 1], -drops, rise[which]]
    yield seeds("gable_house", sizes, middles[which] + drops[:, None] * AXES[2], rotations[which])
