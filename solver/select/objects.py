"""Read the objects of a cluster one by one, under the camera that they share, and find those that are one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..cameras.outlook import Outlook
from ..catalogue import Template
from ..core.arrays import Bools, norm, overlap
from ..core.drawing import Drawing
from ..core.ink import Ink
from ..core.reading import Reading, Sighting
from ..core.view import Loose
from ..core.world import camera_of, extent, stand
from ..scene.overlaps import Overlaps
from .choose import choose
from .energy import energy

TOUCHING = 0.02  # objects nearer than this share of the smaller's size may be parts of one
TOGETHER = 0.02  # and are, unless this share more of their ink is explained when they are apart
POOR = 0.045  # two with such flaws in either picture are one too, if that explains as much more
RULED = 5e-4  # the most shake of a drawing that no hand made


@dataclass(frozen=True, eq=False)
class Reader:
    """Reads the clusters of one scene."""

    outlook: Outlook
    templates: Sequence[Template]
    lone: bool  # the drawing has one cluster, which is likelier to be one object than any in a scene

    def objects(self, groups: Overlaps) -> list[Sighting]:
        """A cluster's groups one by one, and together wherever one that hides another touches it or is poor alone."""
        found = [(members, self._read(groups, members)) for members in groups.each]
        for pair in np.argwhere(np.triu(groups.hides | groups.hides.T)):
            both = [i for i, (members, _) in enumerate(found) if members[pair].any()]
            apart = [found[i][1] for i in both]
            if len(both) == 2 and ((touch := _touch(*apart)) or max(_flaws([one]) for one in apart) > POOR):
                members = found[both[0]][0] | found[both[1]][0]
                together = self._read(groups, members)
                allowance = TOGETHER if touch else 0 if self.lone else -TOGETHER
                if together[1] and _flaws([together]) < _flaws(apart) + allowance:
                    found[both[0]] = members, together
                    del found[both[1]]
        return [(drawing, reading) for _, (drawing, reading) in found if reading]

    def _read(self, groups: Overlaps, members: Bools) -> tuple[Drawing, Reading | None]:
        drawing = groups.drawing(members)
        # Ruled lines fix an object's tilt more finely than any vote.
        lens = self.outlook.within(drawing, Loose.AZIMUTH if drawing.shake > RULED else Loose.ROTATION)
        return drawing, choose(drawing, lens, self.templates)


def _touch(*pair: tuple[Drawing, Reading | None]) -> bool:
    """Whether two objects would touch if each stood on the ground. One that shows no solid may touch anything."""
    (first_drawing, first), (second_drawing, second) = pair
    if first is None or second is None:
        return True
    camera = camera_of(first.view, first_drawing)
    a, b = extent(stand(first, first_drawing, camera, 0)), extent(stand(second, second_drawing, camera, 0))
    return bool(-overlap(a, b).min() < TOUCHING * min(norm(a[1] - a[0]), norm(b[1] - b[0])))


def _flaws(sightings: list[tuple[Drawing, Reading | None]]) -> float:
    """The cost of the readings' pictures, as a share of their ink."""
    cost = total = 0.0
    for drawing, reading in sightings:
        ink = Ink.of(drawing)
        total += drawing.size * ink.weights.sum()
        cost += drawing.size * (energy(reading, drawing, ink).picture if reading else ink.weights.sum())
    return cost / total
