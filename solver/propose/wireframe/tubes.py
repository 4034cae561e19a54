"""A bent bar: two rims and two outlines that curve one way, lying in a plane."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...catalogue import CATALOGUE, sweep
from ...catalogue.template import SEGMENTS
from ...core.arrays import Floats, arc_length, cross2, dot, norm, resample, unit
from ...core.reading import Body, Correspondences
from ...core.view import View
from .stacks import Stack

POINTS = 11  # along a tube's path
HALF_RING = np.radians((125, 186))  # an arc this long is half a ring, with what is missing sunk into its host
SUNK = 0.8  # radii: how far the end of a bar reaches into a curved host


def centre_line(stack: Stack) -> tuple[Floats, float]:
    """The points (n, 2) halfway between the outlines, from the middle of one rim to the other's, and the radius."""
    inner, outer = sorted((line.points for line in stack.outlines[0]), key=lambda points: arc_length(points)[-1])
    inner, outer = resample(inner, 80), resample(outer, 24)
    nearest = norm(outer[:, None] - inner).argmin(1)
    beside = (nearest > 0) & (nearest < len(inner) - 1)
    beside[len(outer) // 2] = True
    radius = float(np.median(norm(outer - inner[nearest])[beside]) / 2)
    middles = ((outer + inner[nearest]) / 2)[beside]
    middles = middles[norm(middles[:, None] - stack.middles).min(1) > radius]
    return resample(np.r_[stack.middles[:1], middles, stack.middles[1:]], POINTS), radius


def circles(paths: Floats) -> tuple[Floats, Floats, Floats]:
    """The circles nearest to plane paths (..., n, 2): centres, radii, and how far each path is from its own."""
    middle = paths.mean(-2, keepdims=True)
    points = paths - middle
    moments = points.swapaxes(-1, -2)
    centres = np.linalg.solve(2 * moments @ points + 1e-12 * np.eye(2), moments @ dot(points, points)[..., None])
    distances = norm(points - centres.swapaxes(-1, -2))
    return middle[..., 0, :] + centres[..., 0], distances.mean(-1), distances.std(-1)


def tube(path: Floats, normal: Floats, radius: float, slack: float, sunk: bool) -> Body:
    """A handle if the path (n, 3), which is square to `normal`, is within `slack` of half a ring, or else a sweep."""
    x = unit(path[-1] - path[0])
    z = np.cross(x, normal)
    z *= np.sign((path.mean(0) - path[0]) @ z)
    rotation = np.stack([x, np.cross(z, x), z], axis=1)
    flat = (path - path[0]) @ rotation[:, [0, 2]]
    centre, bend, stray = circles(flat)
    spokes = flat - centre
    arc = abs(np.arctan2(cross2(spokes[:-1], spokes[1:]), dot(spokes[:-1], spokes[1:])).sum())
    if stray < slack and radius < bend and HALF_RING[0] < arc < HALF_RING[1] + 3 * slack / bend:
        base = path[0] + centre[0] * x + (min(centre[1], -SUNK * radius / 3) if sunk else 0) * z
        return Body(CATALOGUE["handle"].shape(SEGMENTS // 2), np.array([bend, radius]), base, rotation)
    ends = path[[0, -1]] + sunk * SUNK * radius * unit(path[[0, -1]] - path[[1, -2]])
    local = (np.r_[ends[:1], path[1:-1], ends[1:]] - path[0]) @ rotation
    shape = sweep(np.stack([local, 0 * local], axis=2), np.array([0.0, 1.0]), np.array([1, radius]), SEGMENTS // 2)
    return Body(shape, shape.nominal, path[0], rotation)


def held_in_place(body: Body, view: View, span: float) -> Body:
    """The body with correspondences where its outermost vertices are drawn now."""
    drawn = view.project(body.vertices)
    rows = np.r_[drawn.argmin(0), drawn.argmax(0)].repeat(2)
    normals = np.tile(np.eye(2), (4, 1))
    return replace(
        body,
        correspondences=Correspondences(np.c_[rows, rows], np.zeros(8), drawn[rows], normals, np.full(8, 0.5 / span)),
    )
