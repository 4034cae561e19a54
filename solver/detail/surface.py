"""The faces of a finished part, and where points and rays meet them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, Ints, cross, dot, norm, unit
from ..core.shape import Shape
from ..model import Part
from .segments import crossed, nearest

CHUNK = 500_000  # pairs of a point and an edge that are held at once
GRAZING = 1e-6  # the cosine below which a ray runs along a face


def shape_of(part: Part) -> Shape:
    """The part's mesh, with each face a patch of its own."""
    return Shape(part.vertices[..., None], part.faces, np.arange(len(part.faces)), np.ones(1), np.ones((0, 1)))


@dataclass(frozen=True, eq=False)
class Surface:
    normals: Floats  # (faces, 3): outward
    heights: Floats  # (faces,): of each face's plane, along its normal
    sides: Floats  # (sides, 2, 3): the edges round each face, face by face
    owners: Ints  # (sides,): each one's face
    starts: Ints  # (faces,): each face's first side

    @classmethod
    def of(cls, part: Part) -> Surface:
        shape = shape_of(part)
        corners, following, starts = shape.loops
        normals, sides = shape.normals(part.vertices), part.vertices[np.stack([corners, following], axis=1)]
        return cls(normals, dot(normals, sides[starts, 0]), sides, shape.corner_faces, starts)

    def nearest(self, points: Floats) -> Floats:
        """(n, 3): the nearest place on the surface to each point (n, 3)."""
        chunks = np.array_split(points, 1 + len(points) * len(self.sides) // CHUNK)
        return np.concatenate([self._nearest(chunk) for chunk in chunks])

    def hits(self, points: Floats, way: Floats) -> Floats:
        """(n, faces): how far the line from each point (n, 3) along a unit vector goes to each face, or infinity."""
        slopes = self.normals @ way
        across = np.abs(slopes) > GRAZING
        lengths = (self.heights - points @ self.normals.T) / np.where(across, slopes, 1)
        return np.where(across & self._holds(points[:, None] + lengths[..., None] * way), lengths, np.inf)

    def _nearest(self, points: Floats) -> Floats:
        rises: Floats = points @ self.normals.T - self.heights
        feet = points[:, None] - rises[..., None] * self.normals
        gaps = np.where(self._holds(feet), np.abs(rises), np.inf)
        on_edges = nearest(points, self.sides)[0]
        over_a_face = gaps.min(1) < norm(on_edges - points)
        return np.where(over_a_face[:, None], feet[np.arange(len(points)), gaps.argmin(1)], on_edges)

    def _holds(self, points: Floats) -> Bools:
        """(n, faces): whether each face holds its point (n, faces, 3), which lies in its plane."""
        first = unit(cross(self.normals, np.eye(3)[np.abs(self.normals).argmin(1)]))
        axes = np.stack([first, cross(self.normals, first)], axis=1)
        flat, sides = dot(points[:, :, None], axes), dot(self.sides[:, :, None], axes[self.owners, None])
        return np.logical_xor.reduceat(crossed(flat[:, self.owners], sides), self.starts, axis=1)
