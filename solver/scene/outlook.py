"""The one camera that all of a drawing's objects are seen through."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats, norm, rotation_by, unit
from ..cameras.lenses import FRONT, guess_views
from ..cameras.vote import vote
from ..clues import Arcs, Segments
from ..drawing import Drawing
from ..reading import Reading
from ..refine.limits import adjust_within_limits
from ..sketch import KnownCamera
from ..view import Loose, View, turned

AGREEING = 0.8  # a known view agrees with a drawing if it wins this share of the best view's votes
EDGE_ON = np.radians(4)  # a parallel view this near to level, or to straight down, shows no solid
ASTRAY = np.radians(6)  # an object whose up is this far from most others' has no say
SQUARE = np.radians(4)  # an object that is turned less than this from the world's axes lies along them

Sighting = tuple[Drawing, Reading]


def lens_for(drawing: Drawing, parts: list[Drawing], known: KnownCamera | None) -> tuple[View | None, bool]:
    """What is known of the view before any object is read, and whether it is that of the sketch's own world."""
    lens = None if known is None or known.projection == "oblique" else _lens(known, drawing)
    if known and lens and known.view_from_world is not None:
        given = replace(lens, rotation=known.view_from_world[:3, :3], loose=Loose.AZIMUTH)
        if known.binding or _agrees(given, drawing):
            return given, True
        lens = None
    if lens is None and len(parts) > 1:
        best = guess_views(Segments.of(drawing), Arcs.of(drawing), None)[0].view
        lens = replace(best, loose=best.loose & Loose.ROTATION)
    return lens, False


def _lens(known: KnownCamera, drawing: Drawing) -> View | None:
    if not known.focal:
        return View(FRONT) if known.projection == "orthographic" else None
    centre = (np.array(known.centre) - drawing.origin) / drawing.size
    return View(FRONT, drawing.size / (known.focal * known.scale), centre=centre)


def _agrees(given: View, drawing: Drawing) -> bool:
    if not given.convergence and abs(np.sin(2 * np.arcsin(np.clip(given.rotation[2, 2], -1, 1)))) < 2 * EDGE_ON:
        return False
    segments, arcs = Segments.of(drawing), Arcs.of(drawing)
    rivals = (replace(given, loose=Loose.ROTATION), View(FRONT))  # the same lens turned, and any parallel view
    best = max(vote(segments, arcs, rival, most=1)[0].share for rival in rivals)
    return vote(segments, arcs, given, most=1)[0].share > AGREEING * best


def lens_within(lens: View | None, drawing: Drawing, part: Drawing) -> View | None:
    """A lens of a drawing as that of a part of it."""
    if lens is None:
        return None
    centre = (drawing.origin + drawing.size * lens.centre - part.origin) / part.size
    return replace(
        lens, convergence=lens.convergence * part.size / drawing.size, centre=centre * bool(lens.convergence)
    )


def levelled(sightings: list[Sighting], lens: View | None) -> list[Sighting]:
    """The readings refitted to agree on which way is up, and on the axes where they nearly do."""
    if lens is None or (len(sightings) == 1 and Loose.TILT in lens.loose):
        return sightings
    rotations = np.array([reading.view.rotation for _, reading in sightings])
    votes = np.array([sum(len(body.marks.along) for body in reading.bodies) for _, reading in sightings]) + 1e-9
    shared = _consensus(rotations, votes) if Loose.TILT in lens.loose else lens.rotation
    return [(drawing, _seen_through(reading, shared, lens)) for drawing, reading in sightings]


def _consensus(rotations: Floats, votes: Floats) -> Floats:
    """A rotation with the up and the axes that most of them have."""
    ups = rotations[:, :, 2]
    agreeing = norm(ups[:, None] - ups) < ASTRAY
    spread = np.median(norm(ups - ups[(agreeing @ votes).argmax()])) + 1e-4
    up = ups[(agreeing @ votes).argmax()]
    for _ in range(4):
        up = unit((votes / (1 + (norm(ups - up) / spread) ** 2)) @ ups)
    first = _with_up(rotations[0], up)
    turns = np.array([_turn(first, _with_up(rotation, up)) for rotation in rotations])
    apart = _off_square(turns - turns[:, None])
    best = ((np.abs(apart) < SQUARE) @ votes).argmax()
    return turned(first, turns[best] + np.average(apart[best], weights=votes * (np.abs(apart[best]) < SQUARE)))


def _seen_through(reading: Reading, shared: Floats, lens: View) -> Reading:
    view = replace(reading.view, rotation=_with_up(reading.view.rotation, shared[:, 2]), shear=lens.shear)
    reading = adjust_within_limits(replace(reading, view=view), Loose.AZIMUTH & lens.loose).reading
    off = float(_off_square(_turn(shared, reading.view.rotation)))
    rotation = turned(reading.view.rotation, -off * (abs(off) < SQUARE))
    view = replace(reading.view, rotation=rotation, loose=Loose.NOTHING)
    return adjust_within_limits(replace(reading, view=view), Loose.NOTHING).reading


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
