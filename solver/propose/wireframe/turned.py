"""A stack of rims as a solid of revolution."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...catalogue import CATALOGUE, revolution
from ...catalogue.template import SEGMENTS
from ...core.arrays import Floats, across, cross2, dot, norm, resample, unit
from ...core.fit import Candidates, fit, misfit
from ...core.reading import Body, Correspondences
from ...core.view import View
from .belief import Belief, Piece
from .graph import Component, Line
from .stacks import AXIS_COSTS, STEADY, TILTED, Stack

SIDE_POINTS = 11  # in the profile of a side that curves
LEAST_TILT = np.radians(1)  # nobody means a smaller one, however exact the drawing is
DOME_WEIGHT = 1.5  # beside a corner's: the top of a dome has only one correspondence


def turned_piece(stack: Stack, belief: Belief) -> Piece:
    """The stack about the axis that suits it best."""
    costs = stack.costs(belief, belief.angles[None], max(belief.slack, LEAST_TILT))[0]
    kind = int(costs.argmin())
    axis = np.eye(3)[kind] if kind < 3 else max(own_axes(stack, belief), key=lambda axis: abs(axis[2]))
    piece = about(stack, axis, belief)
    return replace(piece, cost=piece.cost + np.r_[AXIS_COSTS, 2 * TILTED][kind], loose=kind == 3)


def own_axes(stack: Stack, belief: Belief) -> Floats:
    """(2, 3): the axis that the rims themselves show, leaning toward the eye and away."""
    ratio, _ = stack.opening(belief.noise)
    return np.array([(*stack.way[0] * np.sqrt(1 - ratio**2), z) for z in (ratio, -ratio)]) @ belief.view.rotation


def about(stack: Stack, axis: Floats, belief: Belief) -> Piece:
    """The stack as a solid of revolution about an axis."""
    view, part = belief.view, stack.part
    heading = view.heading(stack.middles[0], axis)
    if heading @ stack.way[0] < 0:
        axis, heading = -axis, -heading
    way = unit(heading)
    ellipses = np.array([rim.ellipse(way) for rim in stack.rims])
    centres = np.array([*ellipses[:, 0], *([] if stack.tip is None else [stack.tip])])
    rises = np.maximum(np.diff(centres @ way) / norm(heading), 0.01 * part.spans.mean())
    body, rings = _body(stack, centres[0], norm(ellipses[:, 1]), rises, heading, belief.noise)
    body = replace(body, position=view.rays(centres[0])[0], rotation=frame_of(axis), edges=part.edges)
    rows = []
    for ring, rim, ellipse in zip(rings, stack.rims, ellipses, strict=True):
        stretch = STEADY if part.trusted and not view.convergence else 1
        rows += rim_correspondences(body, view, ring, ellipse, way, rim.doubt(way, belief.noise), stretch)
    if stack.tip is not None:
        tip = len(body.vertices) - 1
        span = part.spans[stack.outlines[-1][0].ends[1]]
        rows += [((tip, tip), 0.0, stack.tip, normal, 1 / span) for normal in np.eye(2)]
    if stack.dome:
        top = int((view.project(body.vertices) @ way).argmax())
        point = stack.dome.points[(stack.dome.points @ way).argmax()]
        rows.append(((top, top), 0.0, point, way, DOME_WEIGHT / part.spans.mean()))
    corners = tuple(
        tuple(SEGMENTS * ring for ring, rim in zip(rings, stack.rims, strict=True) if v in rim.vertices)
        for v in range(len(part.points))
    )
    return settled(
        part, replace(body, correspondences=Correspondences(*map(np.array, zip(*rows, strict=True)))), corners, belief
    )


def settled(part: Component, body: Body, corners: tuple[tuple[int, ...], ...], belief: Belief) -> Piece:
    """A body fitted to its correspondences, unless that breaks it, and priced."""
    fitted = fit(belief.view, Candidates.of([body]), body.correspondences[None])
    errors = misfit(belief.view, fitted, body.correspondences[None])
    (cost,), _ = belief.weigh(dot(errors, errors), errors.shape[1], np.array([body.shape.size]))
    noise = norm(errors[0]) / np.sqrt(max(errors.shape[1] - body.shape.size - 2, 1))
    if fitted.valid[0]:
        body = replace(body, parameters=fitted.parameters[0], position=fitted.positions[0])
    return Piece(part, body, corners, float(cost), float(noise), belief.angles)


def _body(
    stack: Stack, foot: Floats, radii: Floats, rises: Floats, heading: Floats, noise: float
) -> tuple[Body, list[int]]:
    """A body at the origin, and the ring of it that each rim is.

    Its parameters are the radii, then the rises from each rim to the next. On the page, its axis leaves `foot` by
    `heading` for each unit of its length.
    """
    values, way, foreshortening = np.r_[radii, rises], unit(heading), norm(heading)
    if stack.dome:
        reach = (stack.dome.points @ way).max() - stack.rims[-1].ellipse(way)[0] @ way
        rim = radii[-1] ** 2 * max(1 - foreshortening**2, 0)
        values = np.r_[values, np.sqrt(max(reach**2 - rim, 0.01 * radii[-1] ** 2)) / foreshortening]
        if len(radii) == 1:
            return Body(CATALOGUE["dome"].shape(SEGMENTS), values, np.zeros(3)), [0]
    rows = np.eye(len(values))
    heights = np.cumsum([0 * rows[0], *rows[len(radii) :]], axis=0)
    profile = [(radius, height) for radius, height in zip(rows[: len(radii)], heights, strict=False)]
    if stack.dome:
        angles = np.linspace(0, np.pi / 2, SEGMENTS // 4 + 1)[1:-1]
        profile += [(np.cos(angle) * profile[-1][0], heights[-2] + np.sin(angle) * rows[-1]) for angle in angles]
    if stack.dome or stack.tip is not None:
        profile.append((0 * rows[0], heights[-1]))
    corners, rings = np.array(profile), np.arange(len(radii))
    for i in np.flatnonzero(stack.bulging(noise))[::-1]:
        side = _envelope(stack.outlines[i], foot, heading)
        # The curve keeps its offsets from the straight side, and grows with the whole.
        straight = np.linspace(corners[i], corners[i + 1], len(side) + 2)[1:-1]
        curve = straight + (side - straight @ values)[..., None] / values.sum()
        corners, rings = np.concatenate([corners[: i + 1], curve, corners[i + 1 :]]), rings + len(side) * (rings > i)
    return Body(replace(revolution(corners, values, SEGMENTS), limits=rows), values, np.zeros(3)), rings.tolist()


def _envelope(outlines: tuple[Line, Line], foot: Floats, heading: Floats) -> Floats:
    """(n, 2): the radius and height at which a turned side touches its two outlines, but for their ends.

    Each pair of points is on the outline of a ball that sits inside the solid and touches it all round.
    """
    left, right = (resample(line.points, SIDE_POINTS + 2) - foot for line in outlines)
    way, scale = unit(heading), float(norm(heading))
    x, y = np.abs(cross2(way, left - right)) / 2, (left + right) @ way / 2
    below = (-x * np.gradient(x) / (np.gradient(y) + 1e-9))[1:-1]  # from that ball's centre, along the axis
    x, y = x[1:-1], y[1:-1]
    return np.c_[np.sqrt(x**2 + below**2 * max(1 - scale**2, 0)), (y - below) / scale + below * scale]


def frame_of(axis: Floats) -> Floats:
    """A rotation that takes Z to the axis, and Y as near to up as it can."""
    x = unit(np.cross((0, 0, 1) if abs(axis[2]) < 0.99 else (0, 1, 0), axis))
    return np.stack([x, np.cross(axis, x), axis], axis=1).round(12)


def rim_correspondences(
    body: Body, view: View, ring: int, ellipse: Floats, way: Floats, span: float, stretch: float
) -> list[tuple[tuple[int, int], float, Floats, Floats, float]]:
    """Rows of correspondences for a rim's width, its height and its tilt, each on a line through the centre of a ring.

    A point `stretch` radii out along such a line says `stretch` times more of the radius than of the centre.
    """
    first = SEGMENTS * ring
    drawn = view.project(body.vertices[first : first + SEGMENTS])
    phases = (drawn - drawn.mean(0)) @ np.array([-across(way), way]).T
    phases /= np.sqrt(2 * np.mean(phases**2, axis=0)) + 1e-12
    centre, axes, rows = ellipse[0], ellipse[1:], []
    for extreme, normal, out, weight in (
        (0, across(way), 1, 1),
        (1, way, stretch, 1),
        (0, way, stretch, np.sqrt(2) / stretch),
    ):
        vertex = int(phases[:, extreme].argmax())
        ends = first + (vertex + SEGMENTS // 2) % SEGMENTS, first + vertex
        rows += [(ends, (1 + r) / 2, centre + r * phases[vertex] @ axes, normal, weight / span) for r in (out, -out)]
    return rows
