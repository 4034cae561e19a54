"""Relations that may hold between bodies, each as one linear equation with its odds before the drawing is asked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Floats, dot
from ..reading import Body, Tie

# The odds that a relation holds, where it nearly could.
TOUCHING = 20.0
ON_THE_GROUND = 10.0
FLUSH = 1.0
LEVEL = 4.0  # two faces of one body
CENTRED = 2.5
POCKET = 0.3  # a factor on that: a pocket goes where it is needed
COAXIAL = 10.0
EQUAL = 8.0
IN_LINE = 4.0
MIRRORED = 5.0

RANGE = 0.3  # where it does not hold, it is off by about this share of the bodies' size
PARALLEL = 1 - 1e-9
MOST_TWINS = 3  # a body is compared with this many of its nearest twins


@dataclass(frozen=True, eq=False)
class Hunch:
    tie: Tie
    odds: float
    spread: float  # how far from zero its left side would be if it did not hold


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

    def ties_to(self, other: Plane) -> list[Tie]:
        """What keeps the other face in this one's plane."""
        rows = other.rows[:1] if other.steady else other.rows
        sign = np.sign(self.normal @ other.normal)
        return [((self.body, self.rows.mean(0)), (other.body, -sign * row)) for row in rows]


def planes(index: int, body: Body) -> list[Plane]:
    shape, normals = body.shape, body.shape.normals(body.vertices)
    found = []
    for face in np.flatnonzero(np.bincount(shape.patches)[shape.patches] == 1):
        corners, normal = list(shape.faces[face]), normals[face]
        rows = np.empty((len(corners), shape.size + 3))
        rows[:, :-3], rows[:, -3:] = normal @ body.rotation @ shape.basis[corners], normal
        points = body.vertices[corners]
        found.append(Plane(index, corners, normal, rows, points[0] @ normal, np.array([points.min(0), points.max(0)])))
    return found


def coplanar_ties(bodies: Sequence[Body]) -> tuple[Tie, ...]:
    """Ties that keep in one plane the faces that are exactly so now."""
    faces = [plane for i, body in enumerate(bodies) for plane in planes(i, body)]
    faces.sort(key=lambda plane: not plane.steady)
    cosines, gaps = _apart(faces)
    same = (np.abs(cosines) > PARALLEL) & (np.abs(gaps) < 1e-7)
    firsts = same.argmax(1) if faces else ()
    shared = [(faces[first], faces[i]) for i, first in enumerate(firsts) if same[i].sum() > 1]
    return tuple(tie for first, face in shared if first is not face or not face.steady for tie in first.ties_to(face))


def face_hunches(bodies: Sequence[Body], reach: float, membrane: float = 0.0) -> Iterator[Hunch]:
    """Faces within `reach` of one plane may touch, be flush, or stand on one ground.

    A cutter that leaves less than `membrane` may have been meant to go through.
    """
    faces = [plane for i, body in enumerate(bodies) for plane in planes(i, body) if plane.steady]
    cosines, gaps = _apart(faces)
    ground = min(body.bounds[0, 2] for body in bodies if not body.cutter)
    for i, j in np.argwhere(np.triu((np.abs(cosines) > PARALLEL) & (np.abs(gaps) < reach), 1)):
        a, b = faces[i], faces[j]
        first, second = bodies[a.body], bodies[b.body]
        alike = (cosines[i, j] > 0) == (first.cutter == second.cutter)
        shared = overlap(a.bounds, b.bounds)[np.abs(a.normal) < 0.9].min()
        if first is second:
            odds = LEVEL if alike else 0
        elif not alike and first.cutter != second.cutter:
            odds = TOUCHING if shared > 0 and abs(gaps[i, j]) < membrane else 0
        elif not alike:
            odds = TOUCHING if shared > 0 else 0
        elif a.normal[2] < -PARALLEL and not first.cutter and not second.cutter and -a.height < ground + reach:
            odds = ON_THE_GROUND
        else:
            odds = FLUSH if shared > -reach and first.cutter == second.cutter else 0
        if odds:
            size = max(np.abs(a.normal) @ (body.bounds[1] - body.bounds[0]) for body in (first, second))
            yield Hunch(a.ties_to(b)[0], odds, RANGE * size)


def body_hunches(bodies: Sequence[Body], reach: float) -> Iterator[Hunch]:
    """Neighbours may be centred on each other, and like bodies may be equal, in line and mirrored."""
    boxes = np.array([body.bounds for body in bodies])
    sizes, middles = boxes[:, 1] - boxes[:, 0], boxes.mean(1)
    ends = [extremes(body) for body in bodies]
    centres, extents = [rows.mean(0) for rows in ends], [rows[1] - rows[0] for rows in ends]
    square = [i for i, body in enumerate(bodies) if np.abs(body.rotation).max() > PARALLEL]
    near = overlap(boxes[:, None], boxes[None]).min(-1) > -reach
    for i, j in combinations(square, 2):
        for axis in np.flatnonzero(np.abs(middles[i] - middles[j]) < reach) if near[i, j] else ():
            if bodies[i].cutter != bodies[j].cutter and np.abs(boxes[i, :, axis] - boxes[j, :, axis]).min() < 1e-7:
                continue  # it would take a pocket's floor out
            around = [b.shape.curved and abs(b.rotation[axis, 2]) < 0.1 for b in (bodies[i], bodies[j])]
            odds = COAXIAL if all(around) else 2 * CENTRED if any(around) else CENTRED if axis < 2 else FLUSH
            odds *= 1 if any(around) or bodies[i].cutter == bodies[j].cutter else POCKET
            yield Hunch(((i, centres[i][axis]), (j, -centres[j][axis])), odds, RANGE * sizes[[i, j], axis].max())
    for i, j in _twins(bodies, square, reach):
        # Wedges and odd extrusions may fill equal boxes by chance.
        if (
            len(bodies[i].vertices) != 8
            and not bodies[i].shape.curved
            and not np.allclose(bodies[i].rotation, bodies[j].rotation)
        ):
            continue
        apart = RANGE * float(np.abs(middles[i] - middles[j]).max())
        for axis in range(3):
            yield Hunch(((i, extents[i][axis]), (j, -extents[j][axis])), EQUAL, 2 * RANGE * sizes[i, axis])
            if abs(middles[i, axis] - middles[j, axis]) < reach:
                yield Hunch(((i, centres[i][axis]), (j, -centres[j][axis])), IN_LINE, apart)
                continue
            between = np.abs(middles[:, axis] - middles[[i, j], axis].mean()) < reach
            for k in np.flatnonzero(between & near[i] & near[j]):
                tie = ((i, centres[i][axis] / 2), (j, centres[j][axis] / 2), (int(k), -centres[k][axis]))
                yield Hunch(tie, MIRRORED, apart)
        if bodies[i].shape is bodies[j].shape and bodies[i].shape.size > 3:
            for row, value in zip(np.eye(bodies[i].shape.size + 3), bodies[i].parameters, strict=False):
                yield Hunch(((i, row), (j, -row)), FLUSH, 2 * RANGE * abs(value))


def _twins(bodies: Sequence[Body], among: list[int], reach: float) -> list[tuple[int, int]]:
    """Pairs of bodies of one kind and about one size."""
    pairs = set()
    for i in among:
        size, found = bodies[i].bounds[1] - bodies[i].bounds[0], []
        for j in among:
            other = bodies[j].bounds[1] - bodies[j].bounds[0]
            kind = (
                i != j and bodies[i].cutter == bodies[j].cutter and len(bodies[i].vertices) == len(bodies[j].vertices)
            )
            if kind and (np.abs(size - other) < np.minimum(reach, 0.6 * np.maximum(size, other))).all():
                offset = bodies[i].bounds[0] - bodies[j].bounds[0]
                found.append((dot(offset, offset), j))
        pairs |= {(min(i, j), max(i, j)) for _, j in sorted(found)[:MOST_TWINS]}
    return sorted(pairs)


def extremes(body: Body) -> Floats:
    """(2, 3, k + 3): the body's lowest and highest coordinate on each axis, from its state."""
    corners = np.concatenate([body.vertices.argmin(0), body.vertices.argmax(0)])
    return body.linear(body.shape.basis[corners])[np.arange(6), np.arange(6) % 3].reshape(2, 3, -1)


def _apart(faces: list[Plane]) -> tuple[Floats, Floats]:
    """For all pairs: the cosine between their normals, and if they are parallel the distance between them."""
    normals, heights = np.reshape([face.normal for face in faces], (-1, 3)), np.array([face.height for face in faces])
    cosines = normals @ normals.T
    return cosines, heights[:, None] - np.sign(cosines) * heights


def overlap(first: Floats, second: Floats) -> Floats:
    """How far boxes (..., 2, 3) overlap on each axis. A gap is negative."""
    return np.minimum(first[..., 1, :], second[..., 1, :]) - np.maximum(first[..., 0, :], second[..., 0, :])
