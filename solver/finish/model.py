"""Put the objects of a sketch into one model."""

from __future__ import annotations

from collections import Counter

from ..arrays import arc_length
from ..drawing import Drawing
from ..model import Camera, Model, Part
from ..reading import Body, Reading
from ..sketch import Sketch
from .parts import parts_of
from .world import camera_of, centred, stand


def model_of(sketch: Sketch, sightings: list[tuple[Drawing, Reading]], in_known_world: bool) -> Model:
    """The readings stood on one ground: that of the sketch's own world, or a new one under the first of them."""
    known, (first_drawing, first) = sketch.camera, sightings[0]
    if in_known_world and known and known.view_from_world is not None:
        camera = Camera(known.projection, known.view_from_world, known.scale, known.centre, known.focal)
        standing = [stand(reading, drawing, camera, known.ground) for drawing, reading in sightings]
    else:
        camera = camera_of(first, first_drawing)
        standing, camera = centred([stand(reading, drawing, camera, 0.0) for drawing, reading in sightings], camera)
    objects = [(bodies, drawing) for bodies, (drawing, _) in zip(standing, sightings, strict=True)]
    parts: list[Part] = []
    for bodies, drawing in objects:
        parts += parts_of(bodies, drawing, 1 + max((part.group for part in parts), default=-1), len(parts))
    open_ends = tuple(end for bodies, drawing in objects for end in _open_ends(bodies, drawing))
    return Model(camera, tuple(parts), _unexplained(sketch, objects), open_ends, in_known_world)


def _open_ends(bodies: tuple[Body, ...], drawing: Drawing) -> list[tuple[float, float]]:
    """Where a line that no part accounts for stops and meets no other's end."""
    explained = frozenset().union(*(body.edges for body in bodies))
    degrees = Counter(end for edge in drawing.edges for end in edge.ends)
    stray = [edge for i, edge in enumerate(drawing.edges) if i not in explained and edge.weight == 1]
    ends = [end for edge in stray for end in edge.ends if degrees[end] == 1]
    return [(x, y) for x, y in (drawing.origin + drawing.size * drawing.vertices[ends]).tolist()]


def _unexplained(sketch: Sketch, objects: list[tuple[tuple[Body, ...], Drawing]]) -> tuple[int, ...]:
    """The strokes, or edges of a graph, of which parts account for less than half."""
    balance: Counter[int] = Counter()
    for bodies, drawing in objects:
        explained = frozenset().union(*(body.edges for body in bodies))
        for i, edge in enumerate(drawing.edges):
            length = drawing.size * arc_length(edge.points)[-1]
            balance.update(dict.fromkeys(edge.sources, length if i in explained else -length))
    roles = [stroke.role for stroke in sketch.strokes] or [edge.role for edge in sketch.edges]
    return tuple(i for i, role in enumerate(roles) if role in ("line", "hidden") and balance[i] <= 0)
