"""The plain shape that a hand-drawn loop was meant to be."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..catalogue.skin import circle
from ..catalogue.template import SEGMENTS
from ..core.arrays import Floats, across, box_of, cross2, dot, norm, unit
from .segments import area_of, distances, nearest, sides_of

Name = Literal["rectangle", "ellipse", "arch", "polygon"]

SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
DISC = (circle(SEGMENTS) + 1) / 2
STEPS = 3  # of each fit: the first by least squares, and the rest by least distances, which overlook cut corners
# Errors are RMS distances, as shares of the root of the area of the loop's box.
PLAINLY = 0.012  # a rectangle this good is not compared with other shapes
ROUGHLY = 0.06  # a plain shape that is worse than this is not what was meant
LIKELIER = {"rectangle": 0.7, "ellipse": 0.9, "arch": 1.0}  # the factor by which each one's error is excused
CORNER = 0.07  # a polygon has a corner wherever the loop strays this far from a straight side
CLEARLY = 0.3  # a polygon has to bring a plain shape's error down to this share
# How many corners such a polygon may have. With other counts it only follows the plain shape's wobble.
RIVALS = {"rectangle": (3,), "ellipse": range(3, 9), "arch": range(3, 6)}
FEW_CORNERS, MOST_CORNERS = 8, 24
SOLID = 0.2  # a loop that fills less of its box than this is a doubled line or a scribble
THINNEST = 0.05  # and so is one whose box is thinner than this share of its length


@dataclass(frozen=True, eq=False)
class Profile:
    name: Name
    corners: Floats  # (n, 2): anticlockwise, in the unit square
    box: Floats  # (2, 2): where that square's low and high corners are

    @property
    def size(self) -> Floats:
        return self.box[1] - self.box[0]

    @property
    def points(self) -> Floats:
        return self.box[0] + self.corners * self.size


def profile_of(loop: Floats) -> Profile | None:
    """For evenly spaced points (n, 2) round a loop. None if it encloses next to nothing, or crosses itself."""
    box, area = box_of(loop), area_of(loop)
    size = box[1] - box[0]
    if abs(area) <= SOLID * size.prod() or size.min() < THINNEST * size.max():
        return None
    loop, scale = loop if area > 0 else loop[::-1], float(np.sqrt(size.prod()))
    fits = [_fitted(Profile("rectangle", SQUARE, box), loop)]
    if fits[0][1] < PLAINLY * scale:
        return fits[0][0]
    rise = min(size[0] / 2 / size[1], 1)
    others = Profile("ellipse", DISC, box), *(Profile("arch", _arch(share * rise), box) for share in (1, 0.5))
    fits += [_fitted(other, loop) for other in others]
    plain, error = min(fits, key=lambda fit: LIKELIER[fit[0].name] * fit[1])
    corners = _polygon(loop, CORNER * scale)
    is_clearer = len(corners) in RIVALS[plain.name] and _error(corners, loop) < CLEARLY * error
    if error < ROUGHLY * scale and not is_clearer:
        return plain
    if len(corners) > FEW_CORNERS:  # it is curved, and worth following more closely
        corners = _polygon(loop, CORNER * scale / 3)
    if not 3 <= len(corners) <= MOST_CORNERS or _crosses_itself(corners):
        return None
    box = box_of(corners)
    return Profile("polygon", (corners - box[0]) / (box[1] - box[0]), box)


def _arch(rise: float) -> Floats:
    """Upright sides under half an ellipse, which takes this share of the height."""
    half = DISC[: SEGMENTS // 2 + 1] * (1, 2) - (0, 1)
    return half if rise > 1 - CORNER else np.concatenate([SQUARE[:2], half * (1, rise) + (0, 1 - rise)])


def _fitted(profile: Profile, loop: Floats) -> tuple[Profile, float]:
    """The profile in the box that brings it nearest to the loop, and its error there."""
    for done in range(STEPS):
        sides = sides_of(profile.points)
        feet, which = nearest(loop, sides)
        normals, shares = across(unit(sides[:, 1] - sides[:, 0]))[which], (feet - profile.box[0]) / profile.size
        jacobian = np.concatenate([normals * (1 - shares), normals * shares], axis=1)
        misses = dot(normals, loop - feet)
        weighted = jacobian.T / (np.abs(misses) / profile.size.max() + 1e-9 if done else 1)
        step = np.linalg.solve(weighted @ jacobian + 1e-6 * np.eye(4), weighted @ misses)
        profile = Profile(profile.name, profile.corners, profile.box + step.reshape(2, 2))
    return profile, _error(profile.points, loop)


def _error(corners: Floats, loop: Floats) -> float:
    return float(np.sqrt((distances(loop, sides_of(corners)) ** 2).mean()))


def _polygon(loop: Floats, tolerance: float) -> Floats:
    """The fewest of the loop's points, or nearly so, that the rest stay within the tolerance of."""
    kept = [int(norm(loop - loop.mean(0)).argmax())]
    while len(kept) <= MOST_CORNERS:
        strays = distances(loop, sides_of(loop[kept]))
        if strays.max() < tolerance and len(kept) > 2:
            break
        kept = sorted([*kept, int(strays.argmax())])
    corners = loop[kept]
    while len(corners) > 3:  # an early choice may lie in the middle of a side
        before, after = np.roll(corners, 1, axis=0), np.roll(corners, -1, axis=0)
        bends = np.abs(cross2(unit(after - before), corners - before))
        if bends.min() > tolerance:
            break
        corners = np.delete(corners, bends.argmin(), axis=0)
    return _sharpened(corners, loop, tolerance)


def _sharpened(corners: Floats, loop: Floats, tolerance: float) -> Floats:
    """Each corner moved to where the best lines along its two sides meet, if that is near."""
    own = nearest(loop, sides_of(corners))[1] == np.arange(len(corners))[:, None]
    middles = own @ loop / np.maximum(own.sum(1), 1)[:, None]
    arms = (loop - middles[:, None]) * own[..., None]
    ways = np.linalg.eigh(arms.transpose(0, 2, 1) @ arms)[1][..., 1]
    before, ways_before = np.roll(middles, 1, axis=0), np.roll(ways, 1, axis=0)
    sines = cross2(ways, ways_before)
    meetings = middles + ways * (cross2(before - middles, ways_before) / np.where(sines, sines, 1e-9))[:, None]
    return np.where((norm(meetings - corners) < 2 * tolerance)[:, None], meetings, corners)


def _crosses_itself(corners: Floats) -> bool:
    sides = sides_of(corners)
    turns = cross2((sides[:, 1] - sides[:, 0])[:, None, None], sides - sides[:, None, :1])
    straddles = turns.prod(2) < 0
    return bool((straddles & straddles.T).any())
