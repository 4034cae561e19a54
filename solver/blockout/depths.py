"""Symmetry fixes depth: slide each part along its ray until its mirror images fall on the object too."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, unit
from ..see.page import pixel_of
from .evidence import Evidence
from .search import Candidate

MIRRORS = np.array([[-1.0, 1, 1], [1, -1, 1], [-1, -1, 1]])
SLIDES, SHIFTS = np.linspace(-0.14, 0.14, 29), np.linspace(-0.05, 0.05, 9)  # of a part, and of a plane of symmetry
SLIDE, SHIFT = 0.05, 0.025  # their likely sizes
SAMPLES = 20  # points of each part
NEAR, ALIKE = 0.07, 0.45  # an image lies on a surface at about its depth, whose part has about its logarithmic sizes
BEFORE, MATCH, TRUST = 0.7, 0.6, 0.4  # for hiding what shows; for lying on its like; for the network's say
EVEN = 0.4  # an image that would be hidden is made if the network gives it more chance than this
WORTH = 8.0  # nats for a cost of one


def slid(candidates: list[Candidate], evidence: Evidence) -> tuple[list[Candidate], Floats, Floats]:
    """The parts at their best depths, a point (3,) on both planes, and what each one's images in them cost (n, 2).

    An image is worth having if it costs less than nothing.
    """
    view, votes = evidence.view, [one.vote for one in candidates]
    picks = [vote.surface[np.linspace(0, len(vote.surface.pixels) - 1, SAMPLES).astype(int)] for vote in votes]
    inward = np.array([min(vote.size.min() / 2, 0.02) for vote in votes])[:, None, None]
    points = np.array([some.points for some in picks]) - inward * np.array([some.normals for some in picks])
    rays = unit(view.eye - view.convergence * np.array([vote.middle for vote in votes]))
    moved = points[:, None] + SLIDES[:, None, None] * rays[:, None, None]
    sizes = np.array([some.spreads[:, :3].mean(0) for some in picks])[:, None, None]
    doubts = TRUST * (EVEN - np.array([some.mirrored.mean(0) for some in picks]))

    def cost(mirror: Floats, planes: Floats) -> Floats:
        """(n, slides)"""
        placed = view.place(planes + mirror * (moved - planes))
        gaps, rows = (table[pixel_of(placed[..., :2])] for table in evidence.nearest)
        ahead = placed[..., 2] - evidence.nearness[rows]
        near = np.exp(-((ahead / NEAR) ** 2))
        like = np.exp(-((evidence.surface.spreads[rows, :3] - sizes) ** 2).mean(3) / ALIKE**2 / 2)
        return np.where(
            gaps > 0, np.minimum(gaps / 2, 1), BEFORE * (ahead > 0) * (1 - near) - MATCH * like * near
        ).mean(2)

    shifts = np.outer(SHIFTS, (1, 1, 0))
    xs, ys = (np.array([cost(MIRRORS[i], at) + doubts[:, i, None] for at in shifts]) for i in range(2))
    prior, says = (
        (SLIDES / SLIDE) ** 2 / 2 / WORTH,
        np.array([min(len(vote.surface.pixels) / 150, 1.5) for vote in votes]),
    )
    totals = (np.minimum(xs, 0)[:, None] + np.minimum(ys, 0) + prior).min(3) @ says
    totals += ((shifts[:, :1] ** 2 + shifts[:, 1] ** 2) / SHIFT**2 / 2) / WORTH
    i, j = np.unravel_index(totals.argmin(), totals.shape)
    planes = np.array([shifts[i, 0], shifts[j, 1], 0])
    options = np.array([0 * xs[i], xs[i], ys[j], xs[i] + ys[j] + cost(MIRRORS[2], planes)]) + prior
    best, each = options.min(0).argmin(1), np.arange(len(votes))
    found = [
        replace(one, body=replace(one.body, position=one.body.position + shift))
        for one, shift in zip(candidates, SLIDES[best, None] * rays, strict=True)
    ]
    return found, planes, np.c_[xs[i, each, best], ys[j, each, best]]
