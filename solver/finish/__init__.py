"""Put the objects of a sketch into one model."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from ..cameras.outlook import QUARTER, Outlook, azimuth_of
from ..core.drawing import Drawing
from ..core.reading import Reading, Sighting
from ..core.view import turned
from ..core.world import camera_of, centred, extent, stand
from ..errors import E3DError
from ..model import Camera, Model, Part
from ..refine.level import SQUARE
from ..sketch import Sketch
from .groups import objects_of
from .parts import parts_of


def finish(sketch: Sketch, sightings: list[Sighting], outlook: Outlook, in_a_scene: bool) -> Model:
    """The readings stood on one ground: in the sketch's own world, or a new one."""
    if not sightings:
        raise E3DError("the lines do not show a solid: draw it from a corner, so that two or three sides show")
    camera, ground = _stage(sketch, sightings, outlook)
    height, in_a_scene = None if outlook.keeps_height else ground, in_a_scene or len(sightings) > 1
    objects = [
        (bodies, drawing)
        for drawing, reading in sightings
        for bodies in objects_of(stand(reading, drawing, camera, height), in_a_scene)
    ]
    placed, drawings = [bodies for bodies, _ in objects], [drawing for _, drawing in objects]
    if not outlook.in_known_world:
        placed, camera = centred(placed, camera, extent(sum(placed, ()))[0, 2])
    parts: list[Part] = []
    for group, (bodies, drawing) in enumerate(zip(placed, drawings, strict=True)):
        parts += parts_of(bodies, drawing, group, len(parts))
    open_ends = tuple(end for drawing, reading in sightings for end in _open_ends(reading, drawing))
    camera = replace(camera, frame=sketch.frame)
    return Model(camera, tuple(parts), _unexplained(sketch, sightings, parts), open_ends, outlook.in_known_world)


def _stage(sketch: Sketch, sightings: list[Sighting], outlook: Outlook) -> tuple[Camera, float]:
    """The camera and the height of the ground: the sketch's own, or those of the first object."""
    known = sketch.camera
    if outlook.in_known_world and known and known.view_from_world is not None:
        return Camera(known.projection, known.view_from_world, known.scale, known.centre, known.focal), known.ground
    drawing, reading = sightings[0]
    quarters = (azimuth_of(reading.view.rotation) + SQUARE) // QUARTER * (len(sightings) > 1)  # the front faces the eye
    return camera_of(replace(reading.view, rotation=turned(reading.view.rotation, -quarters * QUARTER)), drawing), 0.0


def _open_ends(reading: Reading, drawing: Drawing) -> list[tuple[float, float]]:
    """Where a line that no part accounts for stops and meets no other's end."""
    marked = {mark.stroke for body in reading.bodies for mark in body.marked}
    is_stray = ~np.isin(np.arange(len(drawing.edges)), list(reading.edges))
    is_stray &= [marked.isdisjoint(edge.sources) for edge in drawing.edges]
    ends = drawing.ends[is_stray[:, None] & (drawing.degrees == 1)]
    return [(x, y) for x, y in (drawing.origin + drawing.size * drawing.vertices[ends]).tolist()]


def _unexplained(sketch: Sketch, sightings: list[Sighting], parts: list[Part]) -> tuple[int, ...]:
    """The strokes, or edges of a graph, of which parts account for less than half."""
    balance = Counter(dict.fromkeys((stroke for part in parts for stroke in part.strokes), 1e-9))
    for drawing, reading in sightings:
        explained = reading.edges
        for i, edge in enumerate(drawing.edges):
            length = drawing.size * drawing.lengths[i]
            balance.update(dict.fromkeys(edge.sources, length if i in explained else -length))
    balance.update({mark.stroke: np.inf for _, one in sightings for body in one.bodies for mark in body.marked})
    roles = [stroke.role for stroke in sketch.strokes] or [edge.role for edge in sketch.edges]
    return tuple(i for i, role in enumerate(roles) if role in ("line", "hidden") and balance[i] <= 0)
