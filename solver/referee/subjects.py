"""Which strokes of a sketch are looked at together, and what the network says before any of them is read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..blockout.figures import Figure, hanging_together
from ..core.arrays import Ints
from ..core.drawing import Drawing
from ..core.ink import Ink
from ..core.reading import Sighting
from ..scene import Scene
from ..scene.backdrop import Backdrop
from ..see.outputs import Line
from ..sketch import Hint, Sketch

SLIGHT = 0.15  # strokes with less than this share of the largest subject's span are no object by the network alone
BACKDROP = 0.3  # the least share of a room's lines that the network takes for clutter
FEW_STROKES, DETAILED = 24, 0.25  # an object of more strokes, with this share of marks in its ink, is not read as drawn


@dataclass(frozen=True, eq=False)
class Subject:
    """Strokes that hang together. The network looks at them only when it is asked."""

    sketch: Sketch
    numbers: Ints
    shake: float  # on the sketch's page
    is_slight: bool

    @cached_property
    def figure(self) -> Figure:
        return Figure.of(self.sketch.strokes, self.numbers, self.shake)

    @cached_property
    def hints(self) -> tuple[Hint, ...]:
        """Those that have strokes in its figure."""
        hints = (hint for hint in self.sketch.hints if not self._set.isdisjoint(hint.strokes))
        return tuple(hint for hint in hints if np.isin(self.figure.strokes, hint.strokes).any())

    def own(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        return [one for one in sightings if one[0].edges[0].sources[0] in self._set]

    @cached_property
    def _set(self) -> set[int]:
        return set(self.numbers.tolist())


def subjects_of(sketch: Sketch, scene: Scene) -> list[Subject]:
    """The most ink first. A graph has none."""
    if sketch.edges:
        return []
    backdrop, strokes, lines = scene.backdrop, sketch.strokes, _lines(sketch)
    clusters = [_sources(groups.cluster) for groups in scene.clusters]
    clusters += [list(hint.strokes) for hint in sketch.hints]
    staged = np.concatenate([backdrop.lines, *backdrop.panels])
    behind = {source for i in staged for source in backdrop.drawing.edges[i].sources}.difference(*clusters)
    front = np.setdiff1d(lines, list(behind))
    sets = hanging_together(strokes, front, clusters) if len(front) else []
    spans = np.array([np.ptp(np.concatenate([strokes[i].points for i in own]), axis=0).max() for own in sets])
    slight = spans < SLIGHT * spans.max(initial=0)
    if behind and (~slight).sum() == 1 and not backdrop.corners:  # what seemed to be a backdrop may be its legs
        main = slight.argmin()
        sets[main] = next(own for own in hanging_together(strokes, lines, clusters) if sets[main][0] in own)
    shake = backdrop.drawing.shake * backdrop.drawing.size
    return [Subject(sketch, own, shake, bool(small)) for own, small in zip(sets, slight, strict=True)]


def plain_part(scene: Scene, subjects: list[Subject]) -> Scene:
    """The scene without its objects if there is one, covered in marks: a search would take those for edges."""
    main = [subject for subject in subjects if not subject.is_slight]
    if len(main) != 1 or len(main[0].numbers) <= FEW_STROKES or scene.backdrop.corners:
        return scene
    figure = main[0].figure
    is_detailed = np.average(figure.maps.lines[:, Line.MARK], weights=figure.ink.weights) > DETAILED
    return replace(scene, clusters=()) if is_detailed and figure.maps.is_solid else scene


def believed(backdrop: Backdrop, sketch: Sketch) -> Backdrop:
    """The backdrop, or none if the network takes the loose lines of its room for an object, such as one of sticks."""
    from scipy.spatial import KDTree

    whole = backdrop.drawing
    if not backdrop.corners or (whole.degrees[backdrop.lines] == 1).sum() < 3:  # whole walls look like boards to it
        return backdrop
    figure, ink = Figure.of(sketch.strokes, _lines(sketch), 0, closely=False), Ink.of(whole, backdrop.lines)
    places = (whole.origin + whole.size * ink.points - figure.drawing.origin) / figure.drawing.size
    clutter = figure.maps.lines[KDTree(figure.ink.points).query(places)[1], Line.CLUTTER]
    return Backdrop(whole, backdrop.lines[:0]) if figure.maps.is_solid and clutter.mean() < BACKDROP else backdrop


def _lines(sketch: Sketch) -> Ints:
    """The numbers of the strokes that are drawn lines."""
    drawn = (one.role in ("line", "hidden") and (one.points[1:] != one.points[:1]).any() for one in sketch.strokes)
    return np.flatnonzero(list(drawn))


def _sources(drawing: Drawing) -> list[int]:
    return sorted({source for edge in drawing.edges for source in edge.sources})
