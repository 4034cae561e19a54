"""For each subject of a sketch, keep the exact reading of its lines if that holds up, or else block it out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..blockout import block_out
from ..blockout.evidence import Evidence
from ..blockout.figures import Figure
from ..blockout.flat import as_flat, seen_from
from ..blockout.flaws import Flaws
from ..blockout.marks import with_marks
from ..blockout.rods import rods_in
from ..cameras.outlook import Outlook
from ..catalogue import Template
from ..core.reading import Sighting
from ..core.view import Loose
from ..scene import Scene
from ..select import PATIENCE
from ..sketch import Hint, Sketch
from .confidence import by_its_lines
from .rivals import Rival
from .subjects import NO_SOLID, Subject

SAFE = 0.85  # an exact reading with more confidence is not contested
# Nor is one with fewer flaws in its lines: alone; among others, which the network knows little of; or a plain doodle.
FAITHFUL, FAITHFUL_AMONG_OTHERS, FAITHFUL_DOODLE = 0.1, 0.15, 0.55
LEFT_OUT = 0.15  # of the ink that the network takes for edges
OTHER_THING = 0.3  # a doodle is not plain if this share of its faces is turned from the maps', or twice that is air
GRAVITY = Flaws(area=0.25, facing=0.4, depth=0.5, unexplained=0.35, undrawn=0.5, short=1)  # of a blockout's flaws
HOPELESS, STRAY = 0.72, 0.52  # strokes whose blockout has more are no object: alone, or beside others
ROUGH = 0.008  # just any solid may lie near the lines of a hand with more shake
SPECK = 0.025  # strokes that the hand shakes by this share of their size are no object beside others
FOLLOWED = 0.7  # a body is what a hint calls for if they overlap so far in their strokes
HEAP = 2  # more parts can follow any scribble


@dataclass(frozen=True, eq=False)
class Referee:
    sketch: Sketch
    scene: Scene
    given: Outlook
    templates: Sequence[Template]

    def decide(self, subjects: list[Subject], exact: list[Sighting], voted: Outlook) -> tuple[list[Sighting], Outlook]:
        """The objects, and the outlook under which they were read. `voted` is that of the exact readings."""
        exact = list(map(by_its_lines, exact))
        subjects = [subject for subject in subjects if not subject.is_slight or subject.own(exact) or subject.hints]
        if not subjects:
            return exact, voted
        if flat := self._flat(subjects):
            return flat
        if len(subjects) > 1:
            outlook = voted if voted.is_shared else self.given.voted(self.scene.objects)
            if exact and outlook.lens and not outlook.in_known_world:
                outlook = replace(outlook, lens=replace(outlook.lens, rotation=exact[0][1].view.rotation))
            found = self._among_others(subjects, exact, outlook)
            if len(found) != 1:
                return [one for own in found.values() for one in own], outlook
            subjects = list(found)
        best = self._best(subjects[0], exact, self.given, True)
        return best, voted if best and any(best[0][0] is drawing for drawing, _ in exact) else self.given

    def _among_others(
        self, subjects: list[Subject], exact: list[Sighting], outlook: Outlook
    ) -> dict[Subject, list[Sighting]]:
        """Those that are objects."""
        found, refused = dict[Subject, list[Sighting]](), 0
        for subject in subjects:
            own = subject.own(exact)
            if own or subject.hints or (refused < PATIENCE and _may_be_an_object(subject.figure, bool(found or exact))):
                own = self._best(subject, own, outlook, False)
            found[subject], refused = own, refused + (not own)
            if len(found) > 1:
                subject.forget()
        return {subject: own for subject, own in found.items() if own}

    def _best(self, subject: Subject, exact: list[Sighting], outlook: Outlook, is_lone: bool) -> list[Sighting]:
        """The exact readings or a blockout."""
        if not all(_follows(exact, hint) for hint in subject.hints):
            exact = []
        if exact and _is_whole(exact, subject) and (not is_lone or _is_plain(exact[0])):
            return exact
        figure = subject.figure
        if not (figure.maps.is_solid or (subject.hints and len(figure.maps.pixels))):
            most = 0 if figure.maps.chance < NO_SOLID else HEAP
            return [] if is_lone and any(len(one.bodies) > most and not one.see_through for _, one in exact) else exact
        lens = outlook.within(figure.drawing, Loose.ROTATION if is_lone else Loose.AZIMUTH)
        evidence = Evidence.of(figure, lens, subject.hints)
        rivals = [Rival.of(exact, evidence, True, is_lone)] if exact else []
        if exact and _is_faithful(rivals[0], evidence, is_lone):
            is_past_the_maps = not is_lone or exact[0][1].see_through
            return [with_marks(one, figure) for one in (exact if is_past_the_maps else rivals[0].sightings)]
        if all(_merit(rival) < SAFE for rival in rivals) and (reading := block_out(evidence, self.templates)):
            rivals.append(Rival.of([(figure.drawing, reading)], evidence, False))
            if np.dot(GRAVITY, rivals[0].flaws) > (HOPELESS if is_lone else STRAY) and not (exact or subject.hints):
                return []
        best = max(rivals, key=_merit, default=None)
        return [with_marks(one, figure) for one in best.sightings] if best else []

    def _flat(self, subjects: list[Subject]) -> tuple[list[Sighting], Outlook] | None:
        """The blockouts of a sketch that names its flat view. Beside a camera that is not binding, it may be wrong."""
        side, known = self.sketch.view, self.sketch.camera
        may_differ = known is not None and not known.binding
        if side is None or (may_differ and not all(subject.figure.maps.is_flat for subject in subjects)):
            return None
        sightings = []
        for subject in (subject for subject in subjects if subject.figure.maps.is_solid):
            evidence = Evidence.of(figure := as_flat(subject.figure), None, subject.hints)
            if reading := block_out(evidence, self.templates):
                _, reading = Rival.of([(figure.drawing, reading)], evidence, False).sightings[0]
                if may_differ and side != "top" and reading.view.rotation[2, 2] > 0.5:  # a plan, drawn on a wall
                    return None
                sightings.append(with_marks((figure.drawing, seen_from(side, reading)), figure))
        is_placed = known is not None and known.view_from_world is not None and not known.focal
        outlook = Outlook(self.given.drawing, None, is_placed, keeps_height=side != "top")
        return (sightings, outlook) if sightings else None


def _may_be_an_object(figure: Figure, beside_solids: bool) -> bool:
    """Not if it is little larger than the hand's shake, or is flat beside solids that are seen in depth."""
    return figure.drawing.shake < SPECK and not (figure.maps.is_flat and beside_solids)


def _merit(rival: Rival) -> float:
    """Its confidence, which is for the main masses. An exact reading that leaves out many edges has lost details."""
    has_gaps = rival.signs.is_exact and rival.flaws.unexplained > LEFT_OUT
    return rival.confidence * (1 - has_gaps * rival.flaws.unexplained) ** 3


def _is_faithful(exact: Rival, evidence: Evidence, is_lone: bool) -> bool:
    """Whether it follows the lines as well as can be hoped. A blockout would follow a doodle's every wobble."""
    flaws, bodies = exact.flaws, sum(len(reading.bodies) for _, reading in exact.sightings)
    if not is_lone:
        return flaws.unexplained + flaws.undrawn < FAITHFUL_AMONG_OTHERS
    is_plain = bodies <= HEAP and max(flaws.facing, flaws.area / 2) < OTHER_THING and not evidence.maps.is_flat
    is_doodle = is_plain and evidence.drawing.shake > ROUGH and not rods_in(evidence)
    return flaws.unexplained + flaws.undrawn < (FAITHFUL_DOODLE if is_doodle else FAITHFUL) and not exact.signs.floats


def _follows(exact: list[Sighting], hint: Hint) -> bool:
    """Whether one body is the part or the cutter that a hint calls for, but maybe for its template."""
    return any(
        hint.overlap(drawing.strokes_of(body.edges)) > FOLLOWED
        for drawing, reading in exact
        for body in reading.bodies
        if body.cutter == (hint.meaning == "cutter")
    )


def _is_plain(sighting: Sighting) -> bool:
    """One solid, whose lines all meet, by a hand that is too steady for just any solid to lie near them."""
    drawing, reading = sighting
    return len(reading.bodies) == 1 and drawing.shake < ROUGH and drawing.degrees.min() > 1


def _is_whole(exact: list[Sighting], subject: Subject) -> bool:
    """Whether the readings account for every stroke of the subject, and for every edge that was traced in them."""
    sources = set().union(*(drawing.strokes_of() for drawing, _ in exact))
    return len(sources) >= len(subject.numbers) and all(len(one.edges) == len(drawing.edges) for drawing, one in exact)
