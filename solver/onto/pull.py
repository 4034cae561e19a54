"""An outline on a face or on the ground, with one line that says how far it is pulled out or pushed in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..catalogue import make_part
from ..core.arrays import Floats, box_of, norm, rotation_by, transformed, unit
from ..detail.kinds import length_name
from ..detail.segments import distances, sides_of
from ..edits.moves import moved_part, similarity
from ..edits.refit import PROUD
from ..model import Camera, Part
from .flat import outlines
from .found import HOST, Found
from .ink import Ink, is_straight
from .scenery import UP, Hits, Plane, Scenery, frame_on, heading, nearest_along

MOST_STROKES = 9  # an octagon and its line
ALONG = np.radians(16)  # a line this near to the way that an axis is drawn follows it
UPRIGHT_FAVOUR = np.radians(6)  # on a slope, what is pulled is more often upright than square to it
SLOPE = 0.3  # the least upward part of the normal of a face that upright things stand on
END_ON = 0.15  # an axis that is drawn shorter than this share of its length points at the eye
HELD = 0.25  # the share of the outline that has to be on the face: a wheel hangs below its body
ON_RIM = 0.85  # and that has to be on the shape that it is read as
SQUARISH, ASKEW = 0.6, np.radians(12)  # a loop with this much of a main direction, this far off its face's, is turned
# In diagonals of the outline.
AT_OUTLINE = 0.12  # the line starts this near to it
EITHER_END = 0.03  # and either end may be its start if they differ by less in that
CURVED = 0.04  # a surface that bends less than this under it counts as a face
SUNK = 0.25  # the furthest that it is let down to meet such a surface
FLUSH = 0.06  # a side this near to the face's border, or to the ground, lies on it
ROOM = 2.0  # round it, on the plane in which it is read


def pulled(ink: Ink, scenery: Scenery) -> Found | None:
    """The prism that all of the strokes draw. It is a cutter if its line goes into the face."""
    for number, line in list(zip(ink.numbers, ink.lines, strict=True))[::-1] if 1 < len(ink) <= MOST_STROKES else ():
        if not is_straight(line):
            continue
        loop = ink.only(set(ink.numbers) - {number})
        if not loop.may_be_outline:
            continue
        gaps = distances(line[[0, -1]], np.concatenate([sides_of(one)[:-1] for one in loop.lines]))
        if gaps.min() >= AT_OUTLINE * loop.size:
            continue
        slack = min(EITHER_END * loop.size, float(norm(line[-1] - line[0])) / 4)
        ends = [two for two, gap in zip((line[[0, -1]], line[[-1, 0]]), gaps, strict=True) if gap < gaps.min() + slack]
        hits = scenery.cast(ink.camera, loop.probes)
        for plane, _ in hits.planes(CURVED, HELD):
            pulls = sorted(_pulls(ink.camera, plane, ends), key=lambda pull: pull[2] < 0)
            if pulls and (part := prism(loop, hits, plane, *pulls[0])) and not loop.forks:
                return Found(plane.solid, (replace(part, strokes=ink.numbers),))
    return None


def raised(loop: Ink, scenery: Scenery) -> Found | None:
    """A lone outline that is said to be a part, pulled out as far as it is narrow."""
    hits = scenery.cast(loop.camera, loop.probes)
    for plane, _ in hits.planes(CURVED, HELD):
        points = transformed(np.linalg.inv(frame_on(plane.point, plane.normal)), plane.lift(loop.camera, loop.points))
        if part := prism(loop, hits, plane, plane.point, plane.normal, float(np.ptp(points, axis=0)[:2].min())):
            return Found(plane.solid, (replace(part, strokes=loop.numbers),))
    return None


def axes_of(plane: Plane) -> list[Floats]:
    """The ways in which something that stands on a plane may rise."""
    return [UP, plane.normal] if SLOPE < plane.normal[2] < 1 - 1e-6 else [plane.normal]


def _pulls(camera: Camera, plane: Plane, lines: list[Floats]) -> Iterator[tuple[Floats, Floats, float]]:
    """For each line (2, 2) that rises from a plane or sinks into a solid: its foot, its axis and its signed length."""
    for line in lines:
        foot, errors = plane.lift(camera, line[:1])[0], []
        for axis in axes_of(plane):
            drawn = heading(camera, foot, axis)
            angle = np.arccos(np.abs(unit(drawn) @ unit(line[1] - line[0])).clip(max=1))
            errors.append(angle - UPRIGHT_FAVOUR * (axis is UP) if norm(drawn) > END_ON else np.inf)
        axis = axes_of(plane)[int(np.argmin(errors))]
        length = nearest_along(foot, axis, camera, line[1])
        if min(errors) < ALONG and (length > 0 or plane.solid):
            yield foot, axis, length


def prism(
    loop: Ink, hits: Hits, plane: Plane, foot: Floats, axis: Floats, length: float, top: Plane | None = None
) -> Part | None:
    """What rises from a plane as far as `length` along an axis from a foot. The loop is its base, or else its `top`.

    `hits` are of rays that pass through its base.
    """
    points = (top or plane).lift(loop.camera, loop.points)
    frame = _frame(plane, points.reshape(len(loop), -1, 3), foot, axis)
    flat = transformed(np.linalg.inv(frame), points) * (1, 1, 0)
    size = float(norm(np.ptp(flat, axis=0)))
    (left, near), (right, far) = box_of(flat[:, :2]) + ROOM * size * np.array([[-1], [1]])
    border = np.array([[left, near], [right, near], [right, far], [left, far]])
    lines = list(transformed(frame, flat).reshape(len(loop), -1, 3))
    found, spare = outlines(loop.camera, lines, frame, border, size) if size else ([], [])
    if len(found) != 1 or spare or found[0].marks:
        return None
    rim = loop.camera.project(section(found[0], top or plane))
    if np.quantile(distances(loop.probes, sides_of(rim)), ON_RIM) > AT_OUTLINE * loop.size / 2:  # lines run across it
        return None
    part = _flush(found[0], plane, FLUSH * size)
    # The heights of the surface under it, above the foot.
    heights = (section(part, plane) - foot) @ axis
    rises = (hits.points - plane.point) @ plane.normal
    is_host = np.array([hits.plane(i).solid is plane.solid for i in range(len(rises))])
    bend = rises[is_host & (np.abs(rises) < SUNK * size) & (hits.normals @ plane.normal > 0.5)]
    low, high = heights.min() + bend.min(initial=0), length
    if length < 0:
        low, high = length, heights.max() + bend.max(initial=0) - PROUD * length
    if high <= low:
        return None
    assert part.template
    matrix = part.matrix.copy()
    matrix[:3, 3] += axis * (low - (matrix[:3, 3] - foot) @ axis)
    parameters = part.parameters | {length_name(part.template): high - low}
    part = make_part(part.template, parameters, matrix, part.curve, cuts=(HOST,) * (length < 0))
    above = part.vertices[:, 2].min() - hits.scenery.ground
    is_near_ground = abs(axis[2]) < 1e-6 and abs(above) < FLUSH * size
    return moved_part(part, similarity(above * UP, np.zeros(3))) if is_near_ground else part


def section(part: Part, plane: Plane) -> Floats:
    """(n, 3): the corners of a prism's section with a plane, in order."""
    axis = part.matrix[:3, 2]
    base = part.vertices[list(min(part.faces, key=lambda face: (part.vertices[list(face)] @ axis).max()))]
    return base + axis * ((plane.point - base) @ plane.normal / (axis @ plane.normal))[:, None]


def _frame(plane: Plane, lines: Floats, foot: Floats, axis: Floats) -> Floats:
    """At the foot, and square to the face unless the lines (n, m, 3) are clearly turned on it."""
    from scipy.spatial import ConvexHull, QhullError

    frame = frame_on(foot, axis)
    turn = 0.0
    if axis is UP:  # on a slope
        turn = np.arctan2(plane.normal[1], plane.normal[0])
    elif abs(axis[2]) > 1 - 1e-6 and plane.solid:
        corners = plane.solid.in_plane(plane) @ frame[:3, :2]
        try:
            hull = corners[ConvexHull(corners).vertices]
            turn = _main_direction(hull - np.roll(hull, 1, axis=0)) or 0.0
        except (QhullError, ValueError):  # the top of a curved surface
            pass
    own = _main_direction(np.diff(lines[:, ::3], axis=1).reshape(-1, 3) @ frame[:3, :2])
    if own is not None and abs((own - turn + np.pi / 4) % (np.pi / 2) - np.pi / 4) > ASKEW:
        turn = own
    frame[:3, :3] = rotation_by(turn * axis) @ frame[:3, :3]
    return frame


def _main_direction(steps: Floats) -> float | None:
    """The angle that most of the steps (n, 2) keep to or are square to, if there is one."""
    mean = np.average(np.exp(4j * np.arctan2(steps[:, 1], steps[:, 0])), weights=norm(steps) + 1e-30)
    return float(np.angle(mean) / 4) if abs(mean) > SQUARISH else None


def _flush(part: Part, plane: Plane, near: float) -> Part:
    """A box whose sides are on the border of its face where they nearly are."""
    if part.template != "cuboid" or not plane.solid or len(corners := plane.solid.in_plane(plane)) < 3:
        return part
    own, face = (box_of(transformed(np.linalg.inv(part.matrix), points))[:, :2] for points in (part.vertices, corners))
    box = np.where(np.abs(face - own) < np.minimum(near, (own[1] - own[0]) / 4), face, own)
    matrix = part.matrix.copy()
    matrix[:3, 3] += matrix[:3, :2] @ (box - own).mean(0)
    width, depth = box[1] - box[0]
    return make_part("cuboid", part.parameters | {"width": width, "depth": depth}, matrix)
