"""Read each object of a drawing by itself, under the camera that they share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, norm
from ..catalogue import Template
from ..drawing import Drawing
from ..ink import Ink
from ..propose.partial import boxes
from ..reading import Reading
from ..select.assemble import assemble
from ..select.choose import choose
from ..select.energy import energy
from ..trace.tangles import is_tangle
from ..view import Loose, View
from .backdrop import Backdrop
from .clusters import clusters
from .level import levelled, shared_rotation
from .outlook import Outlook
from .overlaps import ROUGHEST, Overlaps
from .world import camera_of, extent, stand

TOUCHING = 0.02  # objects nearer than this share of the smaller's size may be parts of one
TOGETHER = 0.02  # and are, unless this share more of their ink is explained when they are apart
POOR = 0.045  # two with such flaws in either picture are one too, if that explains as much more
RULED = 5e-4  # the most shake of a drawing that no hand made
BOXES = ("cube", "post", "cuboid")
PLAINER = 0.1  # the share of its ink that a box may leave unexplained beyond an odder solid

Sighting = tuple[Drawing, Reading]


def sightings_of(backdrop: Backdrop, given: Outlook, templates: Sequence[Template]) -> tuple[list[Sighting], Outlook]:
    """The objects before a backdrop, the largest first, and the outlook that they settle on."""
    foreground = backdrop.foreground
    groups = [
        Overlaps.of(cluster) for cluster in (clusters(foreground) if foreground else []) if not is_tangle(cluster)
    ]
    if not groups and not backdrop.corners:
        return [], given
    # Lines that run into the open may tell of an unknown lens, but not those of a doodle.
    shows_lens = given.lens is None and len(backdrop.lines) and backdrop.drawing.shake <= ROUGHEST
    lone = len(groups) == 1 and not backdrop.corners and not shows_lens
    if lone and len(groups[0]) == 1:
        return _alone(groups[0].cluster, given, templates)
    outlook = given.voted([cluster.drawing(members) for cluster in groups for members in cluster.each])
    sightings = [sighting for cluster in groups for sighting in _Reader(outlook, templates, lone).objects(cluster)]
    if lone and len(sightings) < 2:
        return _alone(groups[0].cluster, given, templates)
    return _agreed(sightings, outlook), outlook


def _alone(drawing: Drawing, given: Outlook, templates: Sequence[Template]) -> tuple[list[Sighting], Outlook]:
    """One object, which decides all that is not known of the view."""
    reading = choose(drawing, given.within(drawing), templates)
    sightings = [(drawing, reading)] if reading else []
    return _agreed(sightings, given) if given.in_known_world else sightings, given


def _agreed(sightings: list[Sighting], outlook: Outlook) -> list[Sighting]:
    lens = outlook.lens
    if lens is None or not sightings:
        return sightings
    shared = lens.rotation if outlook.in_known_world else shared_rotation([r for _, r in sightings], lens)
    sightings = [(drawing, levelled(reading, shared, lens)) for drawing, reading in sightings]
    return sorted(sightings, key=lambda sighting: np.abs(shared.T @ sighting[1].view.rotation)[0].max() < 1 - 1e-9)


@dataclass(frozen=True, eq=False)
class _Reader:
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
        reading = choose(drawing, lens, self.templates)
        return drawing, _box_for(reading, drawing, lens) or reading


def _box_for(reading: Reading | None, drawing: Drawing, lens: View | None) -> Reading | None:
    """A box for an odd solid that fits little better. In a scene a box may be tiny, half hidden or seen edge on."""
    if reading is None or len(reading.bodies) > 1 or reading.bodies[0].shape.curved:
        return None
    if reading.bodies[0].shape.template in BOXES:
        return None
    readings = assemble(drawing, lens, Ink.of(drawing), proposers=[boxes.propose])
    box = next((other for other in readings if len(other.bodies) == 1), None)
    return box if box and _flaws([(drawing, box)]) < _flaws([(drawing, reading)]) + PLAINER else None


def _touch(*pair: tuple[Drawing, Reading | None]) -> bool:
    """Whether two objects would touch if each stood on the ground. One that shows no solid may touch anything."""
    (first_drawing, first), (second_drawing, second) = pair
    if first is None or second is None:
        return True
    camera = camera_of(first.view, first_drawing)
    a, b = extent(stand(first, first_drawing, camera, 0)), extent(stand(second, second_drawing, camera, 0))
    return bool(np.maximum(a[0] - b[1], b[0] - a[1]).max() < TOUCHING * min(norm(a[1] - a[0]), norm(b[1] - b[0])))


def _flaws(sightings: list[tuple[Drawing, Reading | None]]) -> float:
    """The cost of the readings' pictures, as a share of their ink."""
    cost = total = 0.0
    for drawing, reading in sightings:
        ink = Ink.of(drawing)
        total += drawing.size * ink.weights.sum()
        cost += drawing.size * (energy(reading, drawing, ink).picture if reading else ink.weights.sum())
    return cost / total
