"""Relations that may hold between bodies, each as one linear equation with its odds before the drawing is asked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import norm, overlap
from ..core.planes import PARALLEL, apart, extremes, planes
from ..core.reading import Body, Constraint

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
MEMBRANE = 0.012  # in diagonals: where its far end is hidden, a cutter that leaves less than this goes through
ACROSS = 0.9  # an axis with a smaller cosine to a face's normal is one along which the face extends
BOX_CORNERS = 8
UNLIKE = 0.6  # twins differ by less than this share of their size
MOST_TWINS = 3  # a body is compared with this many of its nearest twins


@dataclass(frozen=True, eq=False)
class CandidateConstraint:
    constraint: Constraint
    odds: float
    spread: float  # how far from zero its left side would be if it did not hold
    is_repeated: bool = False  # it is one of several that hold or fail together, so one odd line may not refute it


def face_candidates(bodies: Sequence[Body], reach: float, see_through: bool) -> Iterator[CandidateConstraint]:
    """Faces within `reach` of one plane may touch, be flush, or stand on one ground.

    A cutter that leaves a thin skin may have been meant to go through, or into the next. A wireframe would show that.
    """
    faces = [plane for i, body in enumerate(bodies) for plane in planes(i, body) if plane.steady]
    cosines, gaps = apart(faces)
    ground = min(body.bounds[0, 2] for body in bodies if not body.cutter)
    for i, j in np.argwhere(np.triu((np.abs(cosines) > PARALLEL) & (np.abs(gaps) < reach), 1)):
        a, b = faces[i], faces[j]
        first, second = bodies[a.body], bodies[b.body]
        alike = (cosines[i, j] > 0) == (first.cutter == second.cutter)
        shared = overlap(a.bounds, b.bounds)[np.abs(a.normal) < ACROSS].min()
        if first is second:
            odds = LEVEL if alike else 0
        elif not alike and first.cutter != second.cutter:
            odds = TOUCHING if shared > 0 and abs(gaps[i, j]) < MEMBRANE and not see_through else 0
        elif not alike:
            odds = TOUCHING if shared > 0 and not (see_through and first.cutter) else 0
        elif a.normal[2] < -PARALLEL and not first.cutter and not second.cutter and -a.height < ground + reach:
            odds = ON_THE_GROUND
        else:
            odds = FLUSH if shared > -reach and first.cutter == second.cutter else 0
        if odds:
            size = max(np.abs(a.normal) @ body.size for body in (first, second))
            yield CandidateConstraint(a.constraints_to(b)[0], odds, RANGE * size)


def body_candidates(bodies: Sequence[Body], reach: float) -> Iterator[CandidateConstraint]:
    """Neighbours may be centred on each other, and like bodies may be equal, in line and mirrored."""
    boxes = [_Box(i, body) for i, body in enumerate(bodies) if np.abs(body.rotation).max() > PARALLEL]
    bounds = np.reshape([box.body.bounds for box in boxes], (-1, 2, 3))
    near = overlap(bounds[:, None], bounds[None]).min(-1) > -reach
    for i, j in np.argwhere(np.triu(near, 1)):
        yield from _centred(boxes[i], boxes[j], reach)
    twins = _twins(boxes, reach)
    family = np.bincount(np.array(twins, int).ravel())
    for i, j in twins:
        neighbours = [boxes[k] for k in np.flatnonzero(near[i] & near[j])]
        yield from _matched(boxes[i], boxes[j], neighbours, reach, min(family[i], family[j]) > 1)


class _Box:
    """The box around a body that is square to the world, as it is now and as rows over the body's state."""

    def __init__(self, index: int, body: Body) -> None:
        low, high = extremes(body)
        self.index, self.body = index, body
        self.middle, self.size = body.bounds.mean(0), body.size
        self.middle_rows, self.size_rows = (low + high) / 2, high - low

    def in_line(self, other: _Box, axis: int) -> Constraint:
        return (self.index, self.middle_rows[axis]), (other.index, -other.middle_rows[axis])

    def is_round_across(self, axis: int) -> bool:
        return bool(self.body.shape.curved and abs(self.body.rotation[axis, 2]) < 0.1)

    def is_like(self, other: _Box, reach: float) -> bool:
        """Of one kind and about one size. Wedges may fill equal boxes by chance, so they have to lie alike too."""
        ours, theirs = self.body, other.body
        if other is self or ours.cutter != theirs.cutter or len(ours.vertices) != len(theirs.vertices):
            return False
        if (np.abs(self.size - other.size) > np.minimum(reach, UNLIKE * np.maximum(self.size, other.size))).any():
            return False
        return len(ours.vertices) == BOX_CORNERS or ours.shape.curved or np.allclose(ours.rotation, theirs.rotation)


def _centred(first: _Box, second: _Box, reach: float) -> Iterator[CandidateConstraint]:
    pocket = first.body.cutter != second.body.cutter
    for axis in np.flatnonzero(np.abs(first.middle - second.middle) < reach).tolist():
        if pocket and np.abs(first.body.bounds - second.body.bounds)[:, axis].min() < 1e-7:
            continue  # it would take the pocket's floor out
        square = (CENTRED if axis < 2 else FLUSH) * (POCKET if pocket else 1)
        odds = (square, 2 * CENTRED, COAXIAL)[first.is_round_across(axis) + second.is_round_across(axis)]
        yield CandidateConstraint(first.in_line(second, axis), odds, RANGE * max(first.size[axis], second.size[axis]))


def _matched(
    first: _Box, second: _Box, neighbours: list[_Box], reach: float, is_repeated: bool
) -> Iterator[CandidateConstraint]:
    """Twins are equal, and on each axis either in line or mirrored about a neighbour that they share."""
    i, j, apart = first.index, second.index, np.abs(first.middle - second.middle)
    for axis in range(3):
        equal = (i, first.size_rows[axis]), (j, -second.size_rows[axis])
        yield CandidateConstraint(equal, EQUAL, 2 * RANGE * first.size[axis], is_repeated)
        if apart[axis] < reach:
            yield CandidateConstraint(first.in_line(second, axis), IN_LINE, RANGE * apart.max())
            continue
        for mirror in neighbours:
            if abs(mirror.middle - (first.middle + second.middle) / 2)[axis] < reach:
                halves = ((box.index, box.middle_rows[axis] / 2) for box in (first, second))
                yield CandidateConstraint(
                    (*halves, (mirror.index, -mirror.middle_rows[axis])), MIRRORED, RANGE * apart.max()
                )
    shape = first.body.shape
    if shape is second.body.shape and shape.size > 3:
        for row, value in zip(np.eye(shape.size + 3), first.body.parameters, strict=False):
            yield CandidateConstraint(((i, row), (j, -row)), FLUSH, 2 * RANGE * abs(value))


def _twins(boxes: list[_Box], reach: float) -> list[tuple[int, int]]:
    """Each box with the nearest few that are like it."""
    pairs = set()
    for i, box in enumerate(boxes):
        like = sorted(
            (norm(other.middle - box.middle), j) for j, other in enumerate(boxes) if box.is_like(other, reach)
        )
        pairs |= {(min(i, j), max(i, j)) for _, j in like[:MOST_TWINS]}
    return sorted(pairs)
