"""What a storyboard artist adds on the page, and is no part of the set."""

from __future__ import annotations

import numpy as np
from e3d.solver.core.arrays import Floats, across, unit

from ..clutter import writing
from ..kit import arc, smoothed


def note(frame: Floats, near: Floats, sky: float, rng: np.random.Generator) -> list[Floats]:
    """An arrow, a caption, motion lines, a shadow, or something in the sky above a height.

    `frame` and `near` are boxes (2, 2): the panel, and a thing in it.
    """
    u, at = rng.uniform, rng.uniform(frame[0], frame[1], 2) * 0.85
    way, aloft = (
        unit(rng.normal(0, (1, 0.5))),
        np.array([at[0], rng.uniform(min(sky + 0.05, frame[1, 1]), frame[1, 1])]),
    )
    match rng.integers(10 if sky < frame[1, 1] - 0.1 else 7):
        case 0 | 1:
            long, head = u(0.08, 0.3), u(0.015, 0.04)
            shaft = smoothed([(-long, 0), (-long / 2, rng.integers(2) * rng.normal(0, long / 3)), (0, 0)])
            barb = head * np.array([(-1, 0.6), (0, 0), (-1, -0.6), (-1, 0.6)])[: rng.integers(3, 5)]
            half = np.array([(-long, head / 2), (-2 * head, head / 2), (-2 * head, 1.3 * head), (0, 0)])
            fat = np.r_[half, half[-2::-1] * (1, -1), half[: rng.integers(2)]]
            return [path @ [way, across(way)] + at for path in ([shaft, barb] if rng.random() < 0.7 else [fat])]
        case 2 | 3:
            at = rng.choice([at, at * (1, 0) + (0, frame[0, 1] - 0.045), frame.diagonal() * (0.8, 0.85)])
            width = u(0.05, 0.16)
            words = [
                path * width + at + (1.2 * width * i, 0) for i in range(rng.integers(1, 4)) for path in writing(rng)
            ]
            return words + [arc(at[0], at[1], (width, width / 2), 0, 360, 17)] * (rng.random() < 0.15)
        case 4 | 5:
            side, (_, high) = rng.integers(2), near[1] - near[0]
            starts = [
                (near[side, 0], near[0, 1] + high * share) for share in np.linspace(0.3, 0.75, rng.integers(2, 5))
            ]
            return [start + np.outer((u(0.01, 0.03), u(0.05, 0.13)), (2 * side - 1, 0.1 * way[1])) for start in starts]
        case 6:
            starts = np.linspace(near[0], (near[1, 0] + 0.03, near[0, 1]), rng.integers(4, 12))
            return [start - np.array([(0, 0), (0.025, 0.015)]) for start in starts]
        case 7:
            r, rays = u(0.02, 0.05), arc(0, 0, 1, 0, 360)[: rng.choice([0, 8])]
            return [arc(aloft[0], aloft[1], r, 0, 360, 13), *(aloft + np.outer((1.3 * r, 2 * r), ray) for ray in rays)]
        case 8:
            turn = np.linspace(0, 2 * np.pi, 50)
            radii = u(0.04, 0.1) * (0.75 + 0.25 * np.abs(np.sin(turn * rng.integers(5, 9) / 2)))
            return [aloft + np.c_[np.cos(turn), u(0.3, 0.5) * np.sin(turn)] * radii[:, None]]
    bird = np.array([(-1, 0), (-0.5, 0.4), (0, 0), (0.5, 0.4), (1, 0)]) * u(0.01, 0.025)
    return [bird + aloft + rng.normal(0, 0.04, 2) for _ in range(rng.integers(1, 4))]
