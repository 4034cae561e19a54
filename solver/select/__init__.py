"""Choose a reading for each object of a scene. `choose.py` does it for one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..cameras.outlook import Outlook
from ..catalogue import Template
from ..core.reading import Sighting
from ..scene import Scene
from .choose import choose
from .objects import Reader

PATIENCE = 6  # a page is left when its figures that show no solid are so many more than those that do


def select(
    scene: Scene, given: Outlook, templates: Sequence[Template], is_tidy: Callable[[], bool] = lambda: True
) -> tuple[list[Sighting], Outlook]:
    """The objects that show a solid, and the outlook under which they were read.

    The objects of a scene vote on one camera first. A lone object decides for itself all that is not given.
    Nothing is searched for parts unless the scene `is_tidy`.
    """
    clusters = scene.clusters
    lone = len(clusters) == 1 and (given.lens is not None or not scene.shows_lens)
    sightings: list[Sighting] = []
    outlook = given
    if clusters and not (lone and len(clusters[0]) == 1) and is_tidy():
        outlook = given.voted(scene.objects)
        patience = PATIENCE
        for cluster in clusters:
            own = Reader(outlook, templates, lone).objects(cluster)
            sightings += own
            if not (patience := patience + (1 if own else -1)):
                break
    if lone and len(sightings) < 2:
        drawing = clusters[0].cluster
        reading = choose(drawing, given.within(drawing), templates, is_tidy)
        sightings, outlook = [(drawing, reading)] if reading else [], given
    return sightings, outlook
