"""Which strokes of a sketch are looked at together, and what the network says before any of them is read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..blockout.figures import Figure, hanging_together
from ..core.arrays import Ints
from ..core.ink import Ink
from ..core.reading import Sighting
from ..scene import Scene
from ..see.outputs import Line
from ..sketch import Hint, Sketch

SLIGHT = 0.15  # strokes with less than this share of the largest subject's span are no object by the network alone
NO_SOLID = 0.1  # a solid can follow a face, but not where the network gives one less chance than this
LIKELY, MARKED = 0.4, 0.5  # ink with this chance of being a mark or a rod is one, and so much of it is no accident
SEE_THROUGH, DETAILED = 0.25, 0.35  # a wireframe has so many crossings for each edge, and a lesser share of marks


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

    def forget(self) -> None:
        """Let go of what the network saw, which takes megabytes."""
        vars(self).pop("figure", None)

    def own(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        return [one for one in sightings if one[0].edges[0].sources[0] in self._set]

    @cached_property
    def _set(self) -> set[int]:
        return set(self.numbers.tolist())


def subjects_of(sketch: Sketch, scene: Scene) -> list[Subject]:
    """The most ink first. A graph has none."""
    if sketch.edges:
        return []
    backdrop, strokes, lines = scene.backdrop, sketch.strokes, sketch.drawn
    clusters = [sorted(groups.cluster.strokes_of()) for groups in scene.clusters]
    clusters += [list(hint.strokes) for hint in sketch.hints]
    behind = backdrop.drawing.strokes_of(backdrop.lines).difference(*clusters)
    front = np.setdiff1d(lines, list(behind))
    sets = hanging_together(strokes, front, clusters) if len(front) else []
    spans = np.array([np.ptp(np.concatenate([strokes[i].points for i in own]), axis=0).max() for own in sets])
    slight = spans < SLIGHT * spans.max(initial=0)
    if behind and (~slight).sum() == 1:  # what seemed to be a backdrop may be its legs
        main = slight.argmin()
        sets[main] = next(own for own in hanging_together(strokes, lines, clusters) if sets[main][0] in own)
    shake = backdrop.drawing.shake * backdrop.drawing.size
    return [Subject(sketch, own, shake, bool(small)) for own, small in zip(sets, slight, strict=True)]


def is_tidy(scene: Scene, subjects: list[Subject]) -> bool:
    """Whether the lines may all be edges: not if they show one thing that is no solid, flat, or has rods or marks."""
    main = [subject for subject in subjects if not subject.is_slight]
    if len(main) != 1:
        return True
    figure, cluster = main[0].figure, scene.clusters[0].cluster
    rods, marks = figure.ink.weights @ (figure.maps.lines[:, [Line.ROD, Line.MARK]] > LIKELY)
    if figure.maps.is_solid and (rods > MARKED or figure.maps.is_flat or marks > DETAILED * figure.ink.weights.sum()):
        return False
    is_doubtful = marks > MARKED if figure.maps.is_solid else figure.maps.chance < NO_SOLID
    return not is_doubtful or Ink.of(cluster).crossings >= SEE_THROUGH * len(cluster.edges)  # as a wireframe may seem
