"""A body's flat faces and its extremes, as rows over its state, from which constraints are made."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, box_of
from .reading import Body, Constraint

PARALLEL = 1 - 1e-9


@dataclass(frozen=True, eq=False)
class Plane:
    """A flat face."""

    body: int
    corners: list[int]
    normal: Floats
    rows: Floats  # (corners, k + 3): each corner's height along the normal, from the body's state
    height: float
    bounds: Floats  # (2, 3)

    @property
    def steady(self) -> bool:
        """It keeps its slope whatever the body's dimensions."""
        return bool(np.abs(self.rows - self.rows[0]).max() < 1e-9)

    def constraints_to(self, other: Plane) -> list[Constraint]:
        """What keeps the other face in this one's plane."""
        rows = other.rows[:1] if other.steady else other.rows
        sign = np.sign(self.normal @ other.normal)
        return [((self.body, self.rows.mean(0)), (other.body, -sign * row)) for row in rows]


def planes(index: int, body: Body) -> list[Plane]:
    shape, normals = body.shape, body.shape.normals(body.vertices)
    found = []
    for face in np.flatnonzero(shape.flat):
        corners, normal = list(shape.faces[face]), normals[face]
        rows = np.empty((len(corners), shape.size + 3))
        rows[:, :-3], rows[:, -3:] = normal @ body.rotation @ shape.basis[corners], normal
        points = body.vertices[corners]
        found.append(Plane(index, corners, normal, rows, points[0] @ normal, box_of(points)))
    return found


def coplanar_constraints(bodies: Sequence[Body]) -> tuple[Constraint, ...]:
    """Ties that keep in one plane the faces that are exactly so now."""
    faces = [plane for i, body in enumerate(bodies) for plane in planes(i, body)]
    faces.sort(key=lambda plane: not plane.steady)
    cosines, gaps = apart(faces)
    same = (np.abs(cosines) > PARALLEL) & (np.abs(gaps) < 1e-7)
    firsts = same.argmax(1) if faces else ()
    shared = [(faces[first], faces[i]) for i, first in enumerate(firsts) if same[i].sum() > 1]
    return tuple(
        constraint
        for first, face in shared
        if first is not face or not face.steady
        for constraint in first.constraints_to(face)
    )


def extremes(body: Body) -> Floats:
    """(2, 3, k + 3): the body's lowest and highest coordinate on each axis, from its state."""
    corners = np.concatenate([body.vertices.argmin(0), body.vertices.argmax(0)])
    return body.linear(body.shape.basis[corners])[np.arange(6), np.arange(6) % 3].reshape(2, 3, -1)


def apart(faces: list[Plane]) -> tuple[Floats, Floats]:
    """For all pairs: the cosine between their normals, and if they are parallel the distance between them."""
    normals, heights = np.reshape([face.normal for face in faces], (-1, 3)), np.array([face.height for face in faces])
    cosines = normals @ normals.T
    return cosines, heights[:, None] - np.sign(cosines) * heights
