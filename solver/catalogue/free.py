"""The three free forms, which take a curve in place of a list of dimensions.

A curve is (points, 2 or 3, k), linear in the same k parameters as the solid. It may run either way. A revolution's
profile or a sweep's path is a loop if its last point repeats its first.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, cross2, dot, norm, rotation_by, unit
from ..core.shape import Shape
from .forms import level_frames
from .skin import ellipses, inside_out, skin
from .template import SEGMENTS, Dimension

SMOOTH_TURN = np.radians(25)  # a curve that turns less than this at a point is smooth there
NEGLIGIBLE = 1e-6  # as a share of the curve's size: above single precision, in which Blender keeps the curve


@dataclass(frozen=True)
class FreeForm:
    """What lists and menus show of a free form."""

    id: str
    description: str
    dimensions: tuple[Dimension, ...]
    example: tuple[tuple[float, ...], ...]  # the curve that a new one starts with
    family: str = "Free Forms"


FREE_FORMS = {
    form.id: form
    for form in (
        FreeForm(
            "extrusion",
            "Any flat outline, given depth",
            (Dimension("depth", 0.4),),
            ((-0.7, -0.5), (0.7, -0.5), (0.7, 0), (0.2, 0.1), (0, 0.6), (-0.5, 0.4)),
        ),
        FreeForm(
            "revolution",
            "Any profile, turned about the upright axis",
            (),
            ((0.45, 0), (0.4, 0.1), (0.1, 0.2), (0.1, 0.6), (0.35, 0.8), (0.47, 1), (0.52, 1.3)),
        ),
        FreeForm(
            "sweep",
            "A round bar along any path",
            (Dimension("radius", 0.12),),
            ((-0.5, 0, 0), (-0.5, 0, 0.7), (-0.1, 0, 1.1), (0.5, 0, 1.1), (0.5, -0.6, 1.1)),
        ),
    )
}


def extrusion(profile: Floats, depth: Floats, nominal: Floats) -> Shape:
    """A closed profile in XY, raised from z = 0 to `depth`."""
    outline, _ = _loop(profile, nominal)
    points = outline @ nominal
    rings = np.zeros((2, len(outline), 3, len(nominal)))
    rings[:, :, :2], rings[1, :, 2] = outline, depth
    mesh = skin(rings, np.ones(2, bool), _sharp(points))
    mesh = inside_out(mesh) if _area(points) < 0 else mesh
    limits = np.vstack([depth, _onward(outline, nominal, True)])
    return Shape(*mesh, nominal, limits, "extrusion", {"depth": depth}, profile)


def revolution(profile: Floats, nominal: Floats, segments: int = SEGMENTS) -> Shape:
    """A profile (radius, z) turned about Z. An end is capped, or is an apex if it lies on the axis."""
    outline, closed = _loop(profile, nominal)
    if not closed:
        outline = _settle_end(_settle_end(outline, nominal)[::-1], nominal)[::-1]
    points = outline @ nominal
    mesh = skin(ellipses(level_frames(outline), segments), _sharp(points), np.zeros(segments, bool), closed)
    region = points if closed else np.vstack([points, points[[-1, 0]] * (0, 1)])
    mesh = inside_out(mesh) if _area(region) < 0 else mesh
    limits = np.vstack([outline[points[:, 0] > 0, 0], _onward(outline, nominal, closed)])
    return Shape(*mesh, nominal, limits, "revolution", {}, profile)


def sweep(path: Floats, radius: Floats, nominal: Floats, segments: int = SEGMENTS) -> Shape:
    """A round bar along a path, mitred at the bends. The mitres keep the angles that they have at `nominal`."""
    centres, closed = _loop(path, nominal)
    points = centres @ nominal
    axes = _mitres(points, closed).reshape(-1, 6, 1) * radius
    rings = ellipses(np.concatenate([centres, axes], axis=1), segments)
    mesh = skin(rings, _sharp(points), np.zeros(segments, bool), closed)
    limits = np.vstack([radius, _onward(centres, nominal, closed)])
    return Shape(*mesh, nominal, limits, "sweep", {"radius": radius}, path)


def is_loop(points: Floats) -> bool:
    return len(points) > 3 and bool(norm(points[-1] - points[0]) <= NEGLIGIBLE * np.ptp(points, axis=0).max())


def _loop(curve: Floats, nominal: Floats) -> tuple[Floats, bool]:
    """The curve without a last point that repeats its first, and whether it had one."""
    closed = is_loop(curve @ nominal)
    return (curve[:-1] if closed else curve), closed


def _settle_end(profile: Floats, nominal: Floats) -> Floats:
    """If the profile starts on the axis, make that exact, or leave the point out where a flat cap takes its place."""
    points = profile @ nominal
    tolerance = NEGLIGIBLE * np.ptp(points, axis=0).max()
    if points[0, 0] > tolerance:
        return profile
    if abs(points[0, 1] - points[1, 1]) <= tolerance:
        return profile[1:]
    return np.concatenate([profile[:1] * [[0], [1]], profile[1:]])


def _steps(points: Floats) -> Floats:
    """From each point to the next, and from the last to the first."""
    return np.concatenate([points[1:], points[:1]]) - points


def _sharp(points: Floats) -> Bools:
    onward = unit(_steps(points))
    return dot(onward, np.roll(onward, 1, axis=0)) < np.cos(SMOOTH_TURN)


def _area(points: Floats) -> float:
    return float(cross2(points, _steps(points)).sum() / 2)


def _onward(curve: Floats, nominal: Floats, closed: bool) -> Floats:
    """Limits (steps, k) that keep each step of a curve from turning back."""
    steps = _steps(curve)[: None if closed else -1]
    return np.einsum("nd,ndk->nk", unit(steps @ nominal), steps)


def _mitres(points: Floats, closed: bool) -> Floats:
    """(n, 2, 3): the half axes of a bar of radius 1, where it crosses the plane that halves each bend."""
    onward = unit(_steps(points))
    if not closed:
        onward[-1] = onward[-2]
    before = np.vstack([onward[-1 if closed else 0], onward[:-1]])
    frames = [np.eye(3)]
    for turn in _turns(np.vstack([(0, 0, 1), onward[:-1]]), onward):
        frames.append(turn @ frames[-1])
    axes = np.array(frames[1:]).transpose(0, 2, 1)[:, :2]
    slide = dot(axes, before[:, None]) / np.maximum(1 + dot(before, onward), NEGLIGIBLE)[:, None]
    return axes - slide[..., None] * onward[:, None]


def _turns(start: Floats, end: Floats) -> Floats:
    """The least rotations (n, 3, 3) between unit vectors. Straight up turns to straight down about Y."""
    axes = np.cross(start, end)
    angles = np.arctan2(norm(axes), dot(start, end))
    axes[norm(axes) < NEGLIGIBLE] = (0, 1, 0)
    return rotation_by(unit(axes) * angles[:, None])
