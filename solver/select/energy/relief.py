"""A body in the page's own space, where each ray from the eye is one point, so that many can be cast at once."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Floats, dot
from ...core.shape import Shape

NOTHING = np.float32(-1e3)  # the nearness at which a ray that misses is said to hit
GRAZING = 1e-6  # keeps level edges, and faces that are seen edge on, from dividing by zero


class Relief:
    """A shape that rays can be cast at. `placed` (vertices, 3) is page x, page y and nearness."""

    def __init__(self, shape: Shape, placed: Floats) -> None:
        self._shape, self._low, self._high = shape, placed.min(0), placed.max(0)
        self._heights = placed[:, 1:2].astype(np.float32)
        start, end = placed[shape.edges.T]
        slope = (end[:, 0] - start[:, 0]) / _not_zero(end[:, 1] - start[:, 1])
        self._lines = np.array([slope, start[:, 0] - slope * start[:, 1]], np.float32)  # each edge's x, by y
        normals = shape.normals(placed)
        offsets = dot(normals, placed[shape.loops[0][shape.loops[2]]])
        planes = np.array([-normals[:, 0], -normals[:, 1], offsets]) / _not_zero(normals[:, 2])
        self._planes = planes.astype(np.float32)  # each face's nearness, by x and y

    def hits(self, points: Floats) -> Floats:
        """(4, n): the nearness at which rays through page points (n, 2) first enter and last leave, and the faces."""
        (x, y), low, high = points.T, self._low, self._high
        hits = np.zeros((4, len(points)), np.float32)
        hits[:2] = NOTHING
        within = np.nonzero((x > low[0]) & (x < high[0]) & (y > low[1]) & (y < high[1]))[0]
        if not len(within):
            return hits
        x, y = x[within], y[within]
        winding = self._winding(x, y)
        found = np.nonzero(winding != 0)[0]
        (face, point), leaves = np.divmod(found, len(within)), winding[found] < 0
        by_x, by_y, offset = self._planes.take(face, 1)
        nearness = by_x * x[point] + by_y * y[point] + offset
        slots, outward = within[point] + leaves * len(points), np.where(leaves, -nearness, nearness)
        outermost, faces = hits.reshape(2, -1)
        np.maximum.at(outermost, slots, outward)
        won = outward == outermost[slots]
        faces[slots[won]] = face[won]
        hits[1] = np.minimum(-hits[1], hits[0])
        return hits

    def _winding(self, x: Floats, y: Floats) -> Floats:
        """How often each face goes round each point, by the edges that pass to its right. One face after another."""
        shape, above = self._shape, self._heights > y
        rising = above.take(shape.edges[:, 1], 0)
        passing = np.nonzero((rising != above.take(shape.edges[:, 0], 0)).ravel())[0]
        edge, point = np.divmod(passing, len(x))
        slope, offset = self._lines.take(edge, 1)
        turns = (slope * y[point] + offset > x[point]) * (2.0 * rising.take(passing) - 1)
        left, right = len(x) * shape.sides.T.take(edge, 1) + point
        size = len(shape.faces) * len(x)
        return np.bincount(left, turns, size) - np.bincount(right, turns, size)


def _not_zero(values: Floats) -> Floats:
    return np.where(np.abs(values) < GRAZING, GRAZING, values)
