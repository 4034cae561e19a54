"""Settle the depth of a ball by the upright axis that it shares with another part."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from ...core.arrays import Floats, dot, norm
from ...core.reading import Body, Constraint
from .assembly import Assembly
from .belief import Piece
from .contacts import slack_between

UPRIGHT = 0.999  # the least cosine between an upright axis and the vertical
WIDEST_RIM = 0.9  # of a ball: a wider rim says too little of the level at which the ball sits in it
OFF_AXIS = 4.5  # slacks: how far from another's axis a turned part may be drawn and still share it


def share_axes(assembly: Assembly, pieces: Sequence[Piece], noise: float) -> None:
    """Join each ball to the upright part on whose axis it is drawn."""
    bodies, options = assembly.bodies, []
    for i, j in permutations(range(len(pieces)), 2):
        if _is_ball(bodies[i]) and (abs(bodies[j].rotation[2, 2]) > UPRIGHT or not bodies[j].shape.curved):
            slack = slack_between(pieces[i].part, pieces[j].part, noise)
            _, left = _toward_axis(assembly, i, j)
            gap = abs(left[2]) - (bodies[i].size[2] + bodies[j].size[2]) / 2
            if max(norm(left[:2]), gap) < OFF_AXIS * slack:
                options.append((not bodies[j].shape.curved, float(norm(left[:2])) / slack, slack, i, j))
    for *_, slack, i, j in sorted(options):
        if assembly.groups[i] != assembly.groups[j]:
            assembly.join(i, j, _toward_axis(assembly, i, j)[0])
            assembly.constraints += [
                ((i, _middle(bodies[i])[axis]), (j, -_middle(bodies[j])[axis])) for axis in range(2)
            ]
            assembly.constraints += [] if _is_ball(bodies[j]) else _cupped(assembly, i, j, slack)


def _toward_axis(assembly: Assembly, i: int, j: int) -> tuple[float, Floats]:
    """How far one body has to slide to come nearest to the other's upright axis, and the offset that is left."""
    guest, host, view = assembly.bodies[i], assembly.bodies[j], assembly.view
    ray, offset = view.eye - view.convergence * guest.position, host.bounds.mean(0) - guest.bounds.mean(0)
    distance = float(dot(offset[:2], ray[:2]) / max(dot(ray[:2], ray[:2]), 1e-9))
    return distance, offset - distance * ray


def _is_ball(body: Body) -> bool:
    return body.shape.template == "spheroid"


def _middle(body: Body) -> Floats:
    """(3, k + 3): the mean of a body's vertices, from its state."""
    return body.linear(body.shape.basis.mean(0)[None])[0]


def _cupped(assembly: Assembly, ball: int, other: int, slack: float) -> list[Constraint]:
    """A constraint that keeps the nearer end rim of a coaxial part on a ball, if it is drawn about there."""
    held, body = assembly.bodies[ball], assembly.bodies[other]
    (radius, height), centre = held.parameters, held.bounds.mean(0)
    side = np.sign(body.bounds[:, 2].mean() - centre[2])
    vertex = int((side * body.vertices[:, 2]).argmin())
    rim = norm(body.vertices[vertex, :2] - body.position[:2])
    # The level at which the ball is as wide as the rim, as a share of the ball's height.
    level = 0.5 + side * np.sqrt(max(1 - (rim / radius) ** 2, 0)) / 2
    if not body.shape.curved:
        level = 0.5 + side / 2
    elif rim > WIDEST_RIM * radius:
        return []
    if abs(held.position[2] + level * height - body.vertices[vertex, 2]) > OFF_AXIS * slack:
        return []
    return [((ball, np.array([0, level, 0, 0, 1])), (other, -body.linear(body.shape.basis[[vertex]])[0, 2]))]
