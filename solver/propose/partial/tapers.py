"""Frustums, pyramids and hipped roofs: a rectangle, and a slanting line that leaves one of its corners."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.arrays import cross2, norm, unit
from ...core.fit import Candidates
from .evidence import AXES, Evidence, pointing, seeds

LEAST_SLANT = np.radians(2.5)  # nearer to an axis than this, the line is a box's
POINTED = 0.12  # a top smaller than this share of the base is an apex
TALLEST, WIDEST_TOP = 1.2, 3  # in diagonals, and in bases: more comes of a line that is nearly edge on
LONGEST_RIDGE = 0.9  # of the base: with a longer one, a roof has gables


def propose(evidence: Evidence) -> Iterator[Candidates]:
    view, corners, segments = evidence.view, evidence.corners, evidence.segments
    slants = np.abs(cross2(segments.tangents[:, None], unit(view.heading(segments.middles[:, None], AXES))))
    lines = np.concatenate([segments.ends, segments.ends[:, ::-1]])
    slanting = np.tile((slants > LEAST_SLANT).T & (evidence.runs.any(1) <= evidence.runs.T), 2)
    near = norm(view.project(corners.rectangles)[:, :, None] - lines[:, 0]) < evidence.reach
    which, corner, line = np.nonzero(near & slanting[corners.normals][:, None])

    axes, start, centres = corners.normals[which], corners.rectangles[which, corner], corners.rectangles[which].mean(1)
    end = lines[line, 1]
    rise, inward, step = view.heading(end, AXES[axes]), view.heading(end, centres - start), end - view.project(start)
    spread = cross2(rise, inward) + 1e-12
    height, scale = cross2(step, inward) / spread, 1 - cross2(rise, step) / spread
    rotations = pointing(axes, height)
    sides = np.abs(np.einsum("ni,nij->nj", corners.arms[which].sum(1), rotations))[:, :2]
    sizes = np.c_[sides, np.abs(height), sides * scale[:, None]]
    sensible = (np.abs(height) < TALLEST) & (scale < WIDEST_TOP)

    cut = sensible & (scale > POINTED / 2)
    yield seeds("frustum", sizes[cut], centres[cut], rotations[cut])
    pointed = sensible & (np.abs(scale) < 2 * POINTED)
    yield seeds("pyramid", sizes[pointed, :3], centres[pointed], rotations[pointed])

    # Under a ridge, the line ends in the upright plane through the middle of the longer side.
    level = np.flatnonzero(axes == 2)
    lengthwise = sides[level].argmax(1)
    ends = view.lift(end[level], AXES[1 - lengthwise], centres[level]) - centres[level]
    roofs = np.c_[np.sort(sides[level])[:, ::-1], ends[:, 2], 2 * np.abs(ends[np.arange(len(level)), lengthwise])]
    turns = np.array([AXES, [[0, -1, 0], [1, 0, 0], [0, 0, 1]]])[lengthwise]
    hipped = roofs[:, 3] < LONGEST_RIDGE * roofs[:, 0]
    yield seeds("hip_roof", roofs[hipped], centres[level[hipped]], turns[hipped])
