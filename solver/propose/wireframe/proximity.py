"""Settle the depth of a group that meets no other: on the common ground, or else as near to a peer as it can get."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Floats, norm, overlap
from ...core.planes import PARALLEL, planes
from .assembly import Assembly
from .bars import bulk, held_apart
from .contacts import slide

UP = np.array([0.0, 0.0, 1.0])
BESIDE = 0.35  # on the ground, a group is no further from the rest than this share of the two's size
FURTHER = 1.5  # or than this, if it has a flat base: were that on another's face, the contact would have been found
SUNK = 0.02  # and it is no deeper inside the rest than this, in diagonals
SLIDES = np.linspace(-1.5, 1.5, 301)  # the depths that are tried, in diagonals


def gather(assembly: Assembly) -> None:
    """Join every other group to that of the largest body."""
    order = np.argsort([-bulk(body) for body in assembly.bodies], kind="stable").tolist()
    for index in order:
        if assembly.groups[index] != assembly.groups[order[0]]:
            _place(assembly, _solids(assembly, index), _solids(assembly, order[0]))


def _solids(assembly: Assembly, index: int) -> list[int]:
    """The solids of a group, the lowest first."""
    solids = [i for i in assembly.members(index) if not assembly.bodies[i].cutter] or [index]
    return sorted(solids, key=lambda i: assembly.bodies[i].bounds[0, 2])


def _place(assembly: Assembly, ours: list[int], theirs: list[int]) -> None:
    bodies, view = assembly.bodies, assembly.view
    own, others = (np.array([bodies[i].bounds for i in group]) for group in (ours, theirs))
    foot = _lowest(assembly, ours[0])

    def gaps(distances: Floats) -> Floats:
        """(distances, theirs): how far our boxes are from each of theirs after each slide. Negative is inside."""
        steps = distances[:, None, None, None] * (view.eye - view.convergence * own)
        shared = overlap((own + steps)[:, :, None], others)
        return (norm(np.minimum(shared, 0)) - np.maximum(shared.min(-1), 0)).min(1)

    down = slide(view, foot, UP, others[0, 0, 2])
    size = sum(norm(np.ptp(boxes.reshape(-1, 3), axis=0)) for boxes in (own, others))
    if -SUNK < gaps(np.array([down])).min() < (FURTHER if _has_base(assembly, ours[0]) else BESIDE) * size:
        assembly.join(ours[0], theirs[0], down)
        heights = [
            bodies[i].linear(bodies[i].shape.basis)[bodies[i].vertices[:, 2].argmin(), 2] for i in (ours[0], theirs[0])
        ]
        assembly.constraints.append(((ours[0], heights[0]), (theirs[0], -heights[1])))
        return
    # Of the depths at which it touches, the one nearest to the eye has it on top of its peer or in front.
    apart = gaps(SLIDES)
    nearest = np.abs(apart.min(1))
    best = int(np.flatnonzero(nearest < nearest.min() + SLIDES[1] - SLIDES[0])[-1])
    peer = theirs[int(apart[best].argmin())]
    resting = slide(view, foot, UP, bodies[peer].bounds[1, 2])
    assembly.join(ours[0], peer, resting if abs(resting - SLIDES[best]) < 3 * SUNK else SLIDES[best])
    assembly.constraints.append(
        held_apart(ours[0], bodies[ours[0]], peer, bodies[peer], _lowest(assembly, ours[0])[None], UP)
    )


def _has_base(assembly: Assembly, index: int) -> bool:
    return any(plane.normal[2] < -PARALLEL for plane in planes(index, assembly.bodies[index]))


def _lowest(assembly: Assembly, index: int) -> Floats:
    points = assembly.bodies[index].vertices
    return points[points[:, 2].argmin()]
