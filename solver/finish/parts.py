"""Bodies as the parts that users get."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..catalogue import make_part
from ..core.arrays import norm
from ..core.drawing import Drawing
from ..core.reading import Body
from ..core.world import extent
from ..model import Part

# In diagonals of the object: a cutter's face with air this near is open, and is moved out this far.
OPEN_GAP = 0.002
OVERSHOOT = 0.005


def parts_of(bodies: tuple[Body, ...], drawing: Drawing, group: int, first: int) -> list[Part]:
    """One object's parts, which will be numbered from `first`. A cutter that cuts nothing is left out."""
    bodies = tuple(body for body in bodies if not body.cutter or any(map(body.cuts, bodies)))
    parts = []
    for body in bodies:
        strokes = tuple(sorted(drawing.strokes_of(body.edges).union(mark.stroke for mark in body.marked)))
        marks = tuple(mark.points @ body.rotation.T + body.position for mark in body.marked)
        readings = []
        for reading in (body, *body.alternatives):
            cuts = tuple(first + i for i, solid in enumerate(bodies) if solid is not body and reading.cuts(solid))
            part = _part(_overshot(reading, body, bodies) if cuts else reading)
            readings.append(replace(part, cuts=cuts, group=group, strokes=strokes))
        parts.append(replace(readings[0], alternatives=tuple(readings[1:]), marks=marks, confidence=body.confidence))
    return parts


def _part(body: Body) -> Part:
    shape, matrix = body.shape, np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = body.rotation, body.position
    dimensions = {name: float(row @ body.parameters) for name, row in shape.dimensions.items()}
    if shape.template is None or shape.source:  # these have one resolution only
        return Part(shape.template, dimensions, matrix, body.vertices, shape.faces, source=shape.source)
    return make_part(shape.template, dimensions, matrix, None if shape.curve is None else shape.curve @ body.parameters)


def _overshot(cutter: Body, instead_of: Body, bodies: tuple[Body, ...]) -> Body:
    """The cutter with each face that opens into air moved out, and the others where they were."""
    shape, size = cutter.shape, float(norm(np.ptp(extent(bodies), axis=0)))
    corners, _, starts = shape.loops
    normals = shape.normals(cutter.vertices)
    middles = np.add.reduceat(cutter.vertices[corners], starts) / np.bincount(shape.corner_faces)[:, None]
    flat = np.flatnonzero(shape.flat)
    probes = (middles + OPEN_GAP * size * normals)[flat]
    solid, hollow = np.zeros((2, len(probes)), bool)
    for body in bodies:
        if body is not instead_of:
            (hollow if body.cutter else solid)[body.contains(probes)] = True
    moves = np.zeros(len(normals))
    moves[flat[hollow | ~solid]] = OVERSHOOT * size
    return cutter.pushed(moves)
