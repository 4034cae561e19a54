"""Put the objects of a sketch into one model."""

from __future__ import annotations

from collections import Counter

from ..arrays import arc_length
from ..drawing import Drawing
from ..model import Camera, Model, Part
from ..reading import Body
from ..sketch import Sketch
from .parts import parts_of


def model_of(sketch: Sketch, objects: list[tuple[tuple[Body, ...], Drawing]], camera: Camera, known: bool) -> Model:
    """`objects` holds each object's bodies, already in the camera's world, and the drawing that it was read from."""
    parts: list[Part] = []
    for group, (bodies, drawing) in enumerate(objects):
        parts += parts_of(bodies, drawing, group, len(parts))
    return Model(camera, tuple(parts), _unexplained(sketch, objects), in_known_world=known)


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
