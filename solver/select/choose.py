"""Ask the proposers in turn until one leaves no doubt, or else keep the reading of least energy.

Enough parts can follow any wobble and any mark on a face. So the rougher the hand, the more an assembly has to gain
over one plain solid, and the better it has to fit before it is believed at all.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..catalogue import FREE_FORMS, Template
from ..core.arrays import norm
from ..core.drawing import Drawing
from ..core.ink import Ink
from ..core.reading import Reading
from ..core.view import View
from ..propose.whole import Match, match_drawing
from ..propose.wireframe import read_wireframe
from .assembly import assemble
from .energy import energy

# Energies here are shares of the ink. Those that follow the hand are given at these three shakes.
SHAKES = STEADY, ROUGH, ROUGHEST = 0.007, 0.0105, 0.015
ONE_SOLID_CREDIT = 0.04, 0.28, 0.42
MOST_BELIEVED = 0.5, 0.33, 0.27
WIREFRAME_CREDIT = 0.08  # a graph that closes into faces is seldom an accident
CLEAN_PICTURE = 0.06  # with a picture that costs less, no other proposer is asked
CLEAN_RULED_WIRES = 0.085  # the same for a ruled wireframe, whose short outlines a polygon misses by part of a facet
UNEXPLAINED, UNDRAWN = 0.03, 0.06  # the most ink and lines that a plain single solid leaves unpaired
WITHIN_THE_HAND = 6.5  # and the most tolerance that it needs, in shakes
CLEAN_COST = 0.36  # a match that costs more is contrived, however well it lies on the ink
RULED_TOLERANCE = 0.013
PAST_THE_HAND = 9  # a solid that needs a tolerance of more shakes than this is missing parts, however rough the hand
CLEAR_DOODLE = 0.5  # a rough drawing whose one solid has less doubt than this is not searched for parts
SQUARE_ON = 1.7  # a hand that draws the front square-on keeps to no camera: it is this much looser than its lines
INTRICATE = 14  # a steady drawing of more edges is seldom one solid
MOST_EDGES = 60  # and one of more than these is none of the catalogue's
BARE_DOUBT = 0.4  # the most for a solid whose drawing has no junctions
CURLY, CURLY_ENERGY, CURLY_PARTS = 0.5, 0.17, 4  # rough curves fit many round parts by chance: faces, flowers, spirals


def choose(
    drawing: Drawing, lens: View | None, templates: Sequence[Template], is_tidy: Callable[[], bool] = lambda: True
) -> Reading | None:
    """The best reading of one object's drawing, or none if it shows no solid.

    A search for parts is slow, so `is_tidy` is asked first whether the lines may all be edges of solids.
    """
    if drawing.trusted and (wireframe := read_wireframe(drawing, lens, templates)):
        return wireframe
    ink = Ink.of(drawing)
    if not drawing.trusted and not _branches(drawing, ink):
        matches = match_drawing(drawing, lens, templates)
        return matches[0].reading if matches and matches[0].doubt < BARE_DOUBT else None
    contest = _Contest(drawing, lens, ink, templates)
    is_intricate = contest.shake < STEADY and len(drawing.edges) > INTRICATE

    def assembly() -> Reading | None:
        return contest.assembly() if is_tidy() else None

    rest = [contest.users_solid, assembly, contest.solid] if is_intricate else [contest.solid, assembly]
    return next(filter(None, (ask() for ask in (contest.wireframe, *rest))), None) or contest.best


class _Contest:
    """The readings that are believed so far. Each proposer adds its own, and gives one back if it leaves no doubt."""

    def __init__(self, drawing: Drawing, lens: View | None, ink: Ink, templates: Sequence[Template]) -> None:
        self.drawing, self.lens, self.ink, self.templates = drawing, lens, ink, templates
        self.length = ink.weights.sum()
        # Whoever draws through a known lens follows it, so a small, shaky object in a scene is no doodle.
        self.shake = 0.0 if lens and lens.convergence else drawing.shake
        self.curves = np.average([not drawing.edges[i].straight for i in ink.edges], weights=ink.weights)
        self.entries: list[tuple[float, Reading]] = []

    @property
    def best(self) -> Reading | None:
        return min(self.entries, key=lambda entry: entry[0])[1] if self.entries else None

    def wireframe(self) -> Reading | None:
        """Far edges cross near ones, in all but the simplest round solids."""
        if self.drawing.trusted or not self.ink.crossings:
            return None
        reading = read_wireframe(self.drawing, self.lens, self.templates)
        clean = CLEAN_PICTURE if self.drawing.shake else CLEAN_RULED_WIRES
        return reading if reading and self._enter(reading, WIREFRAME_CREDIT, clean) and self.shake < ROUGH else None

    def assembly(self) -> Reading | None:
        to_beat = min([self._believed[0], *(share for share, _ in self.entries)])
        readings = assemble(self.drawing, self.lens, self.ink, most=to_beat) if to_beat > 0 else []
        clean = [
            reading
            for reading in readings
            if self._enter(reading, ONE_SOLID_CREDIT[0] * _is_one_solid(reading), CLEAN_PICTURE)
        ]
        return self.best if clean else None

    def solid(self) -> Reading | None:
        return self._matched(self.templates) if self.drawing.trusted or len(self.drawing.edges) <= MOST_EDGES else None

    def users_solid(self) -> Reading | None:
        """The search for parts does not know the user's own templates."""
        return self._matched([template for template in self.templates if template.source])

    def _matched(self, templates: Sequence[Template]) -> Reading | None:
        matches = match_drawing(self.drawing, self.lens, templates) if templates else []
        if not matches:
            return None
        match = matches[0]
        if match.reading.view.shear.any() and match.doubt < CLEAR_DOODLE:
            self.shake *= SQUARE_ON
        if not match.plausible:
            return None
        if _is_settled(match, self.drawing, self.shake):
            return match.reading
        within_the_hand = match.tolerance < PAST_THE_HAND * self.drawing.shake
        credit = np.interp(self.shake * within_the_hand, SHAKES, ONE_SOLID_CREDIT)
        self.entries.append((energy(match.reading, self.drawing, self.ink).total / self.length - credit, match.reading))
        return None

    @property
    def _believed(self) -> tuple[float, float]:
        """The most energy that a reading of many parts may have, and the most parts."""
        if self.shake > ROUGH and self.curves > CURLY:
            return CURLY_ENERGY, CURLY_PARTS
        return float(np.interp(self.shake, SHAKES, MOST_BELIEVED)), np.inf

    def _enter(self, reading: Reading, credit: float, clean: float) -> bool:
        """Keep a reading of many parts if it is believed, and say whether its picture is clean too."""
        (most_energy, most_parts), cost = self._believed, energy(reading, self.drawing, self.ink)
        if cost.total >= most_energy * self.length or len(reading.bodies) > most_parts:
            return False
        self.entries.append((cost.total / self.length - credit, reading))
        return bool(cost.picture < clean * self.length)


def _is_one_solid(reading: Reading) -> bool:
    return len(reading.bodies) == 1 and reading.bodies[0].shape.template not in FREE_FORMS


def _branches(drawing: Drawing, ink: Ink) -> bool:
    """Whether any line meets two others, or crosses or stops on one. Otherwise only a ball or a ring shows depth."""
    if drawing.degrees.max() > 2 or ink.crossings:
        return True
    reach = drawing.tolerance + ink.spacing
    for vertex, place in enumerate(drawing.vertices):
        if (drawing.ends[ink.edges[norm(ink.points - place) < reach]] != vertex).all(1).any():
            return True
    return False


def _is_settled(match: Match, drawing: Drawing, shake: float) -> bool:
    """Whether one solid is so plainly what was meant that a search for parts would be wasted."""
    if len(drawing.covers):  # what shows of a hidden box may be the whole of an odd solid
        return False
    if drawing.trusted and match.reading.see_through:
        return True
    clean = match.unexplained < UNEXPLAINED and match.undrawn < UNDRAWN and match.cost < CLEAN_COST
    steady = match.tolerance < max(WITHIN_THE_HAND * max(shake, drawing.shake), RULED_TOLERANCE)
    handled = len(match.reading.bodies) > 1 and match.doubt < BARE_DOUBT / 2
    return (clean and (steady or handled)) or (shake > ROUGH and steady and match.doubt < CLEAR_DOODLE)
