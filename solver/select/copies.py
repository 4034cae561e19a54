"""Mirror images of parts already found, for a leg or a hole that shows too little to be found by itself."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats, norm
from ..reading import Body
from .figure import Figure
from .grow import picture_of

EVIDENCE = 0.03  # a copy has to lower the picture's cost by this much, or with a reason to be there, raise it by less


def with_copies(figures: list[Figure]) -> list[Figure]:
    """Adds each mirror image that the ink speaks for, or that it allows and a pattern or the balance calls for."""
    page, cost = figures[0].page, picture_of(figures)[0].cost[0]
    middle = max(
        (f.body for f in figures if not f.body.cutter), key=lambda b: np.ptp(b.bounds, axis=0)[:2].prod()
    ).bounds.mean(0)
    for figure in tuple(figures):
        for axis in (0, 1):
            bodies, copy = [f.body for f in figures], _mirrored(figure.body, axis, middle)
            if copy is None or _is_taken(copy, bodies) or not _is_held(copy, bodies, page.tolerance):
                continue
            called_for = _completes_four(figure.body, axis, middle, bodies) or _steadies(
                copy, axis, middle, bodies, page.tolerance
            )
            tried = [*figures, Figure(copy, page)]
            if (tried_cost := picture_of(tried)[0].cost[0]) < cost + (EVIDENCE if called_for else -EVIDENCE):
                figures, cost = tried, tried_cost
    return figures


def _mirrored(body: Body, axis: int, middle: Floats) -> Body | None:
    """The body moved to its mirror image's place, if it is its own mirror image and lies to one side."""
    own, size = body.bounds.mean(0), np.ptp(body.bounds, axis=0)
    lopsided = abs(body.vertices[:, axis].mean() - own[axis]) > 0.03 * size[axis]
    if lopsided or abs(own[axis] - middle[axis]) < 0.6 * size[axis]:
        return None
    return replace(body, position=body.position + 2 * (middle - own) * (np.arange(3) == axis))


def _is_taken(copy: Body, bodies: list[Body]) -> bool:
    """Whether a body of about its size is already about there."""
    size = norm(np.ptp(copy.bounds, axis=0))
    return any(
        norm(body.bounds - copy.bounds).max() < 0.35 * size and _gap(body, copy) < 0.05 * size for body in bodies
    )


def _is_held(copy: Body, bodies: list[Body], tolerance: float) -> bool:
    return any(_gap(body, copy) < tolerance for body in bodies if not body.cutter)


def _gap(a: Body, b: Body) -> float:
    return float(np.maximum(a.bounds[0] - b.bounds[1], b.bounds[0] - a.bounds[1]).max())


def _completes_four(body: Body, axis: int, middle: Floats, bodies: list[Body]) -> bool:
    """The other two corners of the rectangle have such a body."""
    beside = _mirrored(body, 1 - axis, middle)
    opposite = beside and _mirrored(beside, axis, middle)
    return bool(beside and opposite and _is_taken(beside, bodies) and _is_taken(opposite, bodies))


def _steadies(copy: Body, axis: int, middle: Floats, bodies: list[Body], tolerance: float) -> bool:
    """It would stand on the ground on a side where nothing else of its kind reaches the middle."""
    solids = [body for body in bodies if not body.cutter]
    ground, side = min(body.bounds[0, 2] for body in solids), np.sign(copy.position[axis] - middle[axis])
    feet = [body for body in solids if body.bounds[0, 2] < ground + 2 * tolerance]
    others = [
        body for body in feet if np.abs(np.ptp(body.bounds, axis=0) - np.ptp(copy.bounds, axis=0)).max() > 2 * tolerance
    ]
    is_foot = not copy.cutter and copy.bounds[0, 2] < ground + 2 * tolerance
    lone = sum((side * (body.bounds[:, axis] - middle[axis])).max() > 0 for body in feet) * 2 < len(feet)
    return bool(is_foot and lone and not others)
