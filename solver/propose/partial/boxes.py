"""Boxes: two lines that meet at a corner, swept along the third axis to wherever the ink suggests."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Floats, Ints, cross2, dot, norm, unit
from ...core.fit import Candidates
from .evidence import AXES, Evidence, seeds

UNSEEN_DEPTH = 0.06  # for a face with no line to say how deep its box is


def propose(evidence: Evidence) -> Iterator[Candidates]:
    corners = evidence.corners
    away = -np.sign(evidence.view.eye[corners.normals]) * UNSEEN_DEPTH
    depths = [evidence.leaving(corners.rectangles, corners.normals), (np.arange(len(away)), away)]
    depths += [_to_parallel_lines(evidence, arm) for arm in (0, 1)]
    which, depth = map(np.concatenate, zip(*depths, strict=True))
    diagonal = corners.arms[which].sum(1) + depth[:, None] * AXES[corners.normals[which]]
    sizes = np.abs(diagonal)
    yield seeds("cuboid", sizes, corners.points[which] + diagonal / 2 - sizes * (0, 0, 0.5))


def _to_parallel_lines(evidence: Evidence, arm: int) -> tuple[Ints, Floats]:
    """How far each corner's arm has to be swept, each way, to land on the next line that runs beside it."""
    view, corners, (lines, axes) = evidence.view, evidence.corners, evidence.lines
    arms, sweeps = corners.arms[:, arm], AXES[corners.normals]
    middles = corners.points + arms / 2
    start, step = view.project(middles), lines[:, 1] - lines[:, 0]
    heading = view.heading(start, sweeps)[:, None]
    slope = cross2(step, heading)
    depth = cross2(step, lines[:, 0] - start[:, None]) / np.where(np.abs(slope) < 1e-9, 1e-9, slope)
    landing = start[:, None] + depth[..., None] * heading
    half = norm(view.heading(start, arms))[:, None] / 2
    beside = np.abs(dot(landing - lines.mean(1), unit(step))) < np.maximum(half, norm(step) / 2)
    beside &= (np.abs(arms).argmax(1)[:, None] == axes) & (np.abs(depth) > evidence.drawing.tolerance)
    ways = np.stack([np.where(beside & (way * depth > 0), np.abs(depth), np.inf) for way in (1, -1)])
    way, which = np.nonzero(ways.min(2, initial=np.inf) < 1)
    nearest = ways[way, which].argmin(1) if len(which) else which
    return which, evidence.distance(middles[which], sweeps[which], landing[which, nearest])
