"""For each subject of a sketch, keep the exact reading of its lines if that holds up, or else block it out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..blockout import block_out
from ..blockout.evidence import Evidence
from ..blockout.flat import as_flat, seen_from
from ..blockout.marks import with_marks
from ..cameras.outlook import Outlook
from ..catalogue import Template
from ..core.reading import Sighting
from ..core.view import Loose
from ..errors import E3DError
from ..refine import refine
from ..scene import Scene
from ..see.outputs import Line
from ..select import PATIENCE
from ..select.choose import choose
from ..sketch import Sketch
from ..trace import trace
from .doubt import INTRICATE, doubt_in_blockout, doubt_in_exact
from .subjects import Subject

CLEAN, HOPELESS = 0.15, 0.8  # a reading with less doubt is not contested, and one with more is no better than none
NO_EDGE = 0.45  # a stroke with this chance of being a mark or clutter is tried as such
HEAP = 3  # so many parts can follow any scribble


@dataclass(frozen=True, eq=False)
class Referee:
    sketch: Sketch
    scene: Scene
    given: Outlook
    templates: Sequence[Template]

    def decide(self, subjects: list[Subject], exact: list[Sighting], voted: Outlook) -> tuple[list[Sighting], Outlook]:
        """The objects, and the outlook under which they were read. `voted` is that of the exact readings."""
        subjects = [subject for subject in subjects if not subject.is_slight or subject.own(exact)]
        if not subjects:
            return exact, voted
        if flat := self._flat(subjects):
            return flat
        if len(subjects) > 1 or self.scene.backdrop.corners:
            outlook = voted if voted.is_shared else self.given.voted(self.scene.objects)
            if exact and outlook.lens and not outlook.in_known_world:
                outlook = replace(outlook, lens=replace(outlook.lens, rotation=exact[0][1].view.rotation))
            found = self._among_others(subjects, exact, outlook)
            if len(found) != 1 or self.scene.backdrop.corners:
                return [one for own in found.values() for one in own], outlook
            subjects = list(found)
        best = self._best(subjects[0], exact, self.given, True)
        return best, voted if best and any(best[0][0] is drawing for drawing, _ in exact) else self.given

    def _among_others(
        self, subjects: list[Subject], exact: list[Sighting], outlook: Outlook
    ) -> dict[Subject, list[Sighting]]:
        """Those that are objects. Beside solids seen in depth, a flat figure is none."""
        found, refused = dict[Subject, list[Sighting]](), 0
        for subject in subjects:
            own = subject.own(exact)
            if own or (refused < PATIENCE and not (subject.figure.maps.is_flat and (found or exact))):
                own = self._best(subject, own, outlook, False)
            found[subject], refused = own, refused + (not own)
        return {subject: own for subject, own in found.items() if own}

    def _best(self, subject: Subject, exact: list[Sighting], outlook: Outlook, is_lone: bool) -> list[Sighting]:
        """The exact readings, that of a lone object without its marks, or a blockout."""
        if exact and _is_whole(exact, subject) and (not is_lone or len(exact[0][1].bodies) == 1):
            return exact
        figure = subject.figure
        if not figure.maps.is_solid:
            return [] if is_lone and any(len(one.bodies) >= HEAP and not one.see_through for _, one in exact) else exact
        evidence = Evidence.of(figure, outlook.within(figure.drawing, Loose.ROTATION if is_lone else Loose.AZIMUTH))
        rivals = [(doubt_in_exact(exact, evidence, is_lone) if exact else HOPELESS, exact)]
        if rivals[0][0] > CLEAN and is_lone and (bare := self._without_marks(evidence)):
            rivals.append((doubt_in_exact(bare, evidence, True), bare))
        if min(doubt for doubt, _ in rivals) > CLEAN and (reading := block_out(evidence, self.templates)):
            blockout = figure.drawing, reading
            rivals.append((doubt_in_blockout(blockout, evidence), [blockout]))
        return [with_marks(one, figure) for one in min(rivals, key=lambda rival: rival[0])[1]]

    def _without_marks(self, evidence: Evidence) -> list[Sighting]:
        """The exact reading of the strokes that the network takes for edges, if it leaves some out and few are left."""
        edges, says = evidence.drawing.edges, evidence.maps.lines[:, [Line.MARK, Line.CLUTTER]].sum(1) - NO_EDGE
        kept = {edges[i].sources[0] for i in np.flatnonzero(np.bincount(evidence.ink.edges, says) < 0)}
        if len(kept) in (0, len(edges)):
            return []
        strokes = (one if i in kept else replace(one, role="guide") for i, one in enumerate(self.sketch.strokes))
        try:
            drawing = trace(Sketch(tuple(strokes)))
        except E3DError:
            return []
        if len(drawing.edges) > INTRICATE or not (
            reading := choose(drawing, self.given.within(drawing), self.templates)
        ):
            return []
        return refine([(drawing, reading)], self.given, self.templates)

    def _flat(self, subjects: list[Subject]) -> tuple[list[Sighting], Outlook] | None:
        """The blockouts of a sketch that names its flat view. Beside a camera that is not binding, it is a hint."""
        side, known = self.sketch.view, self.sketch.camera
        is_hint = known is not None and not known.binding
        if side is None or (is_hint and not all(subject.figure.maps.is_flat for subject in subjects)):
            return None
        sightings = []
        for figure in (as_flat(subject.figure) for subject in subjects if subject.figure.maps.is_solid):
            if reading := block_out(Evidence.of(figure, None), self.templates):
                if is_hint and side != "top" and reading.view.rotation[2, 2] > 0.5:  # a plan, drawn on a wall
                    return None
                sightings.append(with_marks((figure.drawing, seen_from(side, reading)), figure))
        is_placed = known is not None and known.view_from_world is not None and not known.focal
        outlook = Outlook(self.given.drawing, None, is_placed, keeps_height=side != "top")
        return (sightings, outlook) if sightings else None


def _is_whole(exact: list[Sighting], subject: Subject) -> bool:
    """Whether the readings account for every stroke of the subject, and for every edge that was traced in them."""
    sources = {source for drawing, _ in exact for edge in drawing.edges for source in edge.sources}
    return len(sources) >= len(subject.numbers) and all(len(one.edges) == len(drawing.edges) for drawing, one in exact)
