"""A reading of a drawing while the solver works on it: bodies, the evidence for each, and their constraints."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .arrays import Bools, Floats, Ints, Rows, box_of, cross, dot, overlap, unit
from .drawing import Drawing
from .shape import Shape
from .view import View

HOUSED, ROOM_TO_SPARE = 0.8, 1.6  # the share of a solid that is in a hollow, and how many times longer the hollow is


@dataclass(frozen=True, eq=False)
class Correspondences(Rows):
    """Each row says that a point of a shape is drawn on a line of the page.

    The point lies a share `along` the way between two vertices. A drawn corner is two rows, one for x and one for y.
    Arrays may have a leading batch axis.
    """

    ends: Ints  # (n, 2) vertex numbers
    along: Floats  # (n,)
    points: Floats  # (n, 2): a point of the line
    normals: Floats  # (n, 2): unit, across the line
    weights: Floats  # (n,): one over the expected error, up to a factor that all of a reading's correspondences share

    def basis(self, shape: Shape) -> Floats:
        """(n, 3, k): those points in the shape's own frame, linear in its parameters."""
        start, end = shape.basis[self.ends[..., 0]], shape.basis[self.ends[..., 1]]
        return start + self.along[..., None, None] * (end - start)


NO_CORRESPONDENCES = Correspondences(
    np.zeros((0, 2), int), np.zeros(0), np.zeros((0, 2)), np.zeros((0, 2)), np.zeros(0)
)


class Mark(NamedTuple):
    """A line that is drawn on a body's surface."""

    stroke: int  # of the sketch
    points: Floats  # (n, 3), in the body's own frame


@dataclass(frozen=True, eq=False)
class Body:
    """A shape with its parameters and its place in the world. Its state is its parameters, then its position."""

    shape: Shape
    parameters: Floats  # (k,)
    position: Floats  # (3,)
    rotation: Floats = field(default_factory=lambda: np.eye(3))  # world from the shape's frame
    cutter: bool = False  # it ends flush with the faces that it opens; the overshoot is added last of all
    correspondences: Correspondences = NO_CORRESPONDENCES
    edges: frozenset[int] = frozenset()  # the drawing's edges that it accounts for
    alternatives: tuple[Body, ...] = ()  # next-best readings, best first
    marked: tuple[Mark, ...] = ()
    confidence: float = 1.0  # as a part's

    @property
    def state(self) -> Floats:
        return np.concatenate([self.parameters, self.position])

    @property
    def valid(self) -> bool:
        return bool((self.shape.limits @ self.parameters > 0).all())

    def with_state(self, state: Floats) -> Body:
        return replace(self, parameters=state[:-3], position=state[-3:])

    def allowed(self, step: Floats) -> float:
        """The share of a step (k,) in its parameters that keeps the shape well short of its limits."""
        room, used = self.shape.limits @ self.parameters, -self.shape.limits @ step
        return min(1.0, float((0.8 * room / np.maximum(used, 1e-12)).min()))

    def linear(self, basis: Floats) -> Floats:
        """Points (n, 3, k) of the shape as world points (n, 3, k + 3) that are linear in the state."""
        return np.concatenate([self.rotation @ basis, np.broadcast_to(np.eye(3), (len(basis), 3, 3))], axis=2)

    @cached_property
    def vertices(self) -> Floats:
        return (self.shape.basis @ self.parameters) @ self.rotation.T + self.position

    @cached_property
    def bounds(self) -> Floats:
        """(2, 3): the low and the high corner of the box around it."""
        return box_of(self.vertices)

    @property
    def size(self) -> Floats:
        """(3,): of that box."""
        return self.bounds[1] - self.bounds[0]

    def contains(self, points: Floats) -> Bools:
        """Which of the points (n, 3) are inside, by the solid angle that the faces fill."""
        corners, following, starts = self.shape.loops
        fans = np.stack([corners[starts][self.shape.corner_faces], corners, following])
        a, b, c = unit(self.vertices - points[:, None])[:, fans].swapaxes(0, 1)
        return np.abs(np.arctan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a)).sum(1)) > np.pi

    def gap_to(self, other: Body) -> float:
        """The widest gap along an axis between the boxes around the two. Negative where they overlap."""
        return -float(overlap(self.bounds, other.bounds).min())

    def share_in(self, other: Body) -> float:
        """The share of its box that is in the other's."""
        shared = overlap(self.bounds, other.bounds)
        return float(np.prod(np.maximum(shared, 0) / self.size))

    def cuts(self, other: Body) -> bool:
        """A cutter is subtracted from each solid that it reaches into, but not from one that stands in its hollow."""
        if not self.cutter or other.cutter:
            return False
        shared = overlap(self.bounds, other.bounds)
        housed = is_housed(other.size, shared, self.size)
        return bool((shared > 1e-6).all() and not housed)

    def pushed(self, distances: Floats) -> Body:
        """With each face moved out by its distance (faces,), as nearly as the shape allows."""
        shape = self.shape
        normals = shape.normals(self.vertices)[shape.corner_faces]
        jacobian = np.einsum("ni,nik->nk", normals, self.linear(shape.basis[shape.loops[0]]))
        return self.with_state(self.state + np.linalg.lstsq(jacobian, distances[shape.corner_faces], rcond=1e-6)[0])

    def slid(self, view: View, distance: float) -> Body:
        """Moved toward the eye, and in perspective shrunk, so that it is drawn just the same."""
        scale = 1 - distance * view.convergence
        return replace(self, parameters=scale * self.parameters, position=scale * self.position + distance * view.eye)


def is_housed(size: Floats, shared: Floats, room: Floats, axis: int = 0) -> Bools:
    """Whether a solid stands in a hollow, as a book or a board does: all but wholly in it, with room to spare."""
    return (shared > HOUSED * size).all(axis) & (room > ROOM_TO_SPARE * size).any(axis)


# A relation that holds exactly: the sum of `row @ bodies[index].state` over its terms is zero.
Constraint = tuple[tuple[int, Floats], ...]


@dataclass(frozen=True, eq=False)
class Reading:
    """The solid is the union of the bodies that are not cutters, each less the cutters that cut it."""

    view: View
    bodies: tuple[Body, ...]
    constraints: tuple[Constraint, ...] = ()
    see_through: bool = False  # hidden edges are drawn too
    least_noise: float = 0.0  # of a correspondence, where there are too few of them to show it

    @property
    def edges(self) -> frozenset[int]:
        """The drawing's edges that any of its bodies accounts for."""
        return frozenset().union(*(body.edges for body in self.bodies))

    def with_view(self, **changes: Any) -> Reading:
        return replace(self, view=replace(self.view, **changes))


Sighting = tuple[Drawing, Reading]  # one object's lines, and what they were read as
