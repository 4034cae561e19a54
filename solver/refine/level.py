"""Make the objects' readings agree exactly on which way is up, and on the axes where they nearly do."""

from __future__ import annotations

import numpy as np

from ..cameras.outlook import Outlook
from ..core.arrays import Floats, norm, rotation_by, unit
from ..core.reading import Reading, Sighting
from ..core.view import Loose, View, turned
from .adjust import adjust
from .limits import adjust_within_limits

WITNESSES = 12  # the largest objects are asked which way is up
ASTRAY = np.radians(3)  # an object whose up is this far from most others' has no say
SUREST = 1e-3  # no object fixes the tilt more finely than this, in radians
SQUARE = np.radians(4)  # an object that is turned less than this from the world's axes lies along them
TURNED = 1.5  # and so does one whose squared error would grow less than this many times


def agreed(sightings: list[Sighting], outlook: Outlook) -> list[Sighting]:
    """The sightings fitted again under the camera that they share, if they do. Those square to its axes go first."""
    lens = outlook.lens
    if lens is None or not sightings or not outlook.is_shared:
        return sightings
    shared = lens.rotation if outlook.in_known_world else _shared_rotation([r for _, r in sightings], lens)

    def is_turned(sighting: Sighting) -> bool:
        return bool(np.abs(shared.T @ sighting[1].view.rotation)[0].max() < 1 - 1e-9)

    return sorted(((drawing, _levelled(reading, shared, lens)) for drawing, reading in sightings), key=is_turned)


def _shared_rotation(readings: list[Reading], lens: View) -> Floats:
    """The up and the axes that most readings have, as far as the lens leaves them open."""
    if Loose.AZIMUTH not in lens.loose:
        return lens.rotation
    up = _shared_up(readings[:WITNESSES]) if Loose.TILT in lens.loose else lens.rotation[:, 2]
    first = _with_up(readings[0].view.rotation, up)
    turns = np.array([_turn(first, _with_up(reading.view.rotation, up)) for reading in readings])
    votes = np.array([sum(len(b.edges) * (not b.shape.curved) for b in reading.bodies) for reading in readings]) + 1e-3
    apart = _off_square(turns - turns[:, None])
    weights = (np.abs(apart) < SQUARE) * np.sqrt(votes)
    best = weights.sum(1).argmax()
    return turned(first, turns[best] + np.average(apart[best], weights=weights[best]))


def _shared_up(readings: list[Reading]) -> Floats:
    """Each reading has a say by how finely its lines fix the tilt, and loses it by disagreeing with the rest."""
    fits = [adjust(reading.with_view(loose=Loose.ROTATION), steps=2) for reading in readings]
    ups = np.array([fit.reading.view.rotation[:, 2] for fit in fits])
    says = 1 / np.sqrt([fit.angle_variances[1:].sum() + SUREST**2 for fit in fits])
    up = ups[(np.minimum(norm(ups[:, None] - ups), ASTRAY) @ says).argmin()]
    spread = 2 * np.median(norm(ups - up)) + SUREST
    for _ in range(4):
        up = unit((says / (1 + (norm(ups - up) / spread) ** 2) ** 2) @ ups)
    return up


def _levelled(reading: Reading, shared: Floats, lens: View) -> Reading:
    """The reading fitted again under the lens that it is a part of, with the shared up."""
    rotation = (
        _with_up(reading.view.rotation, shared[:, 2]) if Loose.AZIMUTH in lens.loose else _squared(reading, shared)
    )
    free = adjust_within_limits(
        reading.with_view(rotation=rotation, shear=lens.shear, loose=Loose.AZIMUTH & lens.loose)
    )
    fitted, rotation = free.reading.with_view(loose=Loose.NOTHING), _squared(free.reading, shared)
    square = adjust_within_limits(fitted.with_view(rotation=rotation))
    is_turned = abs(_turn(rotation, fitted.view.rotation)) > SQUARE and square.error > TURNED * free.error
    return fitted if is_turned else square.reading


def _squared(reading: Reading, shared: Floats) -> Floats:
    """The shared rotation, by whole quarter turns as near as may be to the reading's."""
    turn = _turn(shared, _with_up(reading.view.rotation, shared[:, 2]))
    return turned(shared, turn - _off_square(turn))


def _with_up(rotation: Floats, up: Floats) -> Floats:
    """The nearest rotation that has this up."""
    axis = np.cross(rotation[:, 2], up)
    return rotation_by(unit(axis) * np.arctan2(norm(axis), rotation[:, 2] @ up)) @ rotation


def _turn(start: Floats, end: Floats) -> float:
    """The azimuth from one rotation to another with the same up."""
    between = start.T @ end
    return float(np.arctan2(between[0, 1], between[0, 0]))


def _off_square(angles: Floats | float) -> Floats:
    return (np.asarray(angles) + np.pi / 4) % (np.pi / 2) - np.pi / 4
