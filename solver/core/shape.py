"""A closed mesh whose vertices are linear in a few numbers. Every part that the solver handles is one."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .arrays import Bools, Floats, Ints, cross, dot, unit

COPLANAR = 1 - 1e-6  # the cosine between two faces of one plane, allowing for single precision


@dataclass(frozen=True, eq=False)
class Shape:
    """A template at one resolution, a free form with one profile, or a plain polyhedron.

    Doubling every parameter doubles the solid, so there is no constant term.
    """

    basis: Floats  # (vertices, 3, k): the vertices are `basis @ parameters`
    faces: tuple[tuple[int, ...], ...]  # flat polygons, anticlockwise from outside
    patches: Ints  # (faces,): faces with one number form one smooth surface
    nominal: Floats  # (k,): typical valid parameters
    limits: Floats  # (n, k): parameters are valid where `limits @ parameters > 0`
    template: str | None = None  # a catalogue id or a free form; None for a plain polyhedron
    dimensions: dict[str, Floats] = field(default_factory=dict)  # each named dimension is `row @ parameters`
    curve: Floats | None = None  # (points, 2 or 3, k): a free form's profile or path
    source: str | None = None  # for a user's own template, the .blend file that holds its node group

    @property
    def size(self) -> int:
        """How many parameters there are."""
        return self.basis.shape[2]

    @cached_property
    def loops(self) -> tuple[Ints, Ints, Ints]:
        """All faces' corners in one row, the corner that follows each, and where in the row each face starts."""
        corners = np.array([vertex for face in self.faces for vertex in face])
        following = np.array([vertex for face in self.faces for vertex in (*face[1:], face[0])])
        return corners, following, np.cumsum([0, *map(len, self.faces[:-1])])

    @cached_property
    def corner_faces(self) -> Ints:
        """The face of each corner in `loops`."""
        return np.repeat(np.arange(len(self.faces)), [len(face) for face in self.faces])

    def normals(self, vertices: Floats) -> Floats:
        """(faces, 3): the outward unit normals, given the vertices."""
        corners, following, starts = self.loops
        return unit(np.add.reduceat(cross(vertices.take(corners, 0), vertices.take(following, 0)), starts))

    @cached_property
    def _half_edges(self) -> Ints:
        """(edges, 2, 3): start, end and face of the two halves of each edge."""
        halves = np.stack([*self.loops[:2], self.corner_faces], axis=1)
        ends = np.sort(halves[:, :2], axis=1)
        return halves[np.lexsort((halves[:, 0], ends[:, 1], ends[:, 0]))].reshape(-1, 2, 3)

    @cached_property
    def edges(self) -> Ints:
        """(edges, 2) vertex numbers, the lower first."""
        return self._half_edges[:, 0, :2].copy()

    @cached_property
    def sides(self) -> Ints:
        """(edges, 2): the face on each edge's left and on its right, seen from outside."""
        return self._half_edges[:, :, 2].copy()

    @cached_property
    def creases(self) -> Bools:
        """(edges,): the edges that show from any side, as against those inside a smooth surface."""
        return self.patches[self.sides[:, 0]] != self.patches[self.sides[:, 1]]

    @cached_property
    def curved(self) -> bool:
        """Whether some surface bends. A flat rim round a hole is several faces too, and does not."""
        if self.creases.all():
            return False
        left, right = self.normals(self.basis @ self.nominal)[self.sides[~self.creases].T]
        return bool(dot(left, right).min() < COPLANAR)

    @cached_property
    def flat(self) -> Bools:
        """(faces,): those that are no part of a curved surface."""
        return (np.bincount(self.patches)[self.patches] == 1) | (not self.curved)

    @cached_property
    def lines(self) -> Ints:
        """(edges,): a number that the edges of one crease share, as do those of one smooth surface."""
        patches = np.sort(self.patches[self.sides], axis=1)
        return np.unique(patches[:, 0] * (self.patches.max() + 1) + patches[:, 1], return_inverse=True)[1]
