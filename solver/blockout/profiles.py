"""Free forms from rough outlines, with few points and with what is nearly square or symmetric made exactly so."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..catalogue import CATALOGUE, extrusion, revolution
from ..core.arrays import Floats, components, cross2, unit
from ..core.reading import Body
from .outlines import simplified

SEGMENTS = 16  # to a full turn, while parts are fitted
DETAIL = 0.009  # profiles are followed to within this
FINEST = 0.002  # radius
SQUARE = 0.14  # a side with less slope than this is square to its neighbours
NICK = 0.035  # a shorter side between two longer ones is their corner


def of_template(id: str, *dimensions: float) -> Body:
    return Body(CATALOGUE[id].shape(SEGMENTS), np.array(dimensions), np.zeros(3))


def turned(profile: Floats) -> Body:
    """A cylinder or a revolution from points (n, 2) of radius and height, the first at height zero."""
    profile = simplified(np.maximum(profile, (FINEST, 0)), DETAIL)
    if len(profile) == 2 and np.ptp(profile[:, 0]) < DETAIL / 2:
        return of_template("cylinder", profile[:, 0].mean(), profile[1, 1])
    basis, parameters = _squared(profile, False, False)
    return Body(revolution(basis, parameters, SEGMENTS), parameters, np.zeros(3))


def extruded(outline: Floats, depth: float, symmetric: bool) -> Iterator[Body]:
    """The extrusion of a dense, anticlockwise outline (n, 2), if it has one. It may be `symmetric` in x = 0."""
    right = outline[:, 0] > 0
    starts = np.flatnonzero(right & ~np.roll(right, 1))
    if symmetric := symmetric and len(starts) == 1:
        half = np.roll(outline, -starts[0], 0)[: right.sum()]
        profile = _sharpened(simplified(np.r_[half[:1] * (0, 1), half, half[-1:] * (0, 1)], 1.3 * DETAIL), False)
    else:
        profile = _sharpened(simplified(outline, 1.3 * DETAIL, closed=True), True) if len(outline) > 2 else outline
    if len(profile) > 2:
        basis, parameters = _squared(profile, not symmetric, symmetric)
        basis, parameters = np.pad(basis, ((0, 0), (0, 0), (0, 1))), np.r_[parameters, depth]
        if symmetric:
            basis = np.r_[basis, basis[-2:0:-1] * [[-1], [1]]]
        steps = unit(np.roll(basis, -1, 0) @ parameters - basis @ parameters)
        if len(basis := basis[np.abs(cross2(steps, np.roll(steps, 1, 0))) > 1e-9]) > 2:
            yield Body(extrusion(basis, np.eye(len(parameters))[-1], parameters), parameters, np.zeros(3))


def _sharpened(points: Floats, closed: bool) -> Floats:
    """With each nick in place of the corner that it cut off."""
    corners = (points @ (1, 1j)).tolist()
    for i in range(len(corners) - 1 - 2 * (not closed), -closed, -1):
        a, b, c, d = (corners[k % len(corners)] for k in range(i - 1, i + 3))
        before, after, area = abs(b - a), abs(d - c), ((b - a).conjugate() * (d - c)).imag
        if len(corners) > 3 and abs(c - b) < min(NICK, before / 1.5, after / 1.5) and abs(area) > before * after / 2:
            corners[i] = a + (b - a) * ((c - a).conjugate() * (d - c)).imag / area
            del corners[(i + 1) % len(corners)]
    return np.array(corners).view(float).reshape(-1, 2)


def _squared(points: Floats, closed: bool, on_axis: bool) -> tuple[Floats, Floats]:
    """Points (n, 2) as a basis (n, 2, k) and its parameters. The ends of a square side share a coordinate.

    The first and the last point may be `on_axis`, and then stay at x = 0.
    """
    pairs = np.c_[np.arange(len(points)), np.roll(np.arange(len(points)), -1)][: None if closed else -1]
    steps = np.abs(points[pairs[:, 1]] - points[pairs[:, 0]])
    sides, axes = np.nonzero((steps < SQUARE * steps[:, ::-1]) & (steps < 2 * DETAIL))
    shared = components(points.size, 2 * pairs[sides] + axes[:, None])
    basis = np.eye(shared.max() + 1)[shared]
    kept = ~(basis[[0, -2]].any(0) & on_axis)
    return basis[:, kept].reshape(*points.shape, -1), (points.ravel() @ basis / basis.sum(0))[kept]
