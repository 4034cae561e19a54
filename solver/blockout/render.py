"""Bodies as the maps' pixels show them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats, Ints, cross, ranges, unit
from ..core.reading import Body
from ..core.view import View
from ..see.page import PIXELS

# A pixel of a layer is one whole number, its key: its nearness in steps, then the number of its face. Zero is empty.
FACE_BITS, STEPS, FARTHEST = 17, 4000, -2.0
OPEN = round(0.005 * STEPS) << FACE_BITS  # a cutter this near under a surface opens it
ALL = np.arange(PIXELS**2)


class Mesh:
    """The faces and edges of several bodies, numbered as one. Mirrored bodies are inside out."""

    def __init__(self, bodies: Sequence[Body]) -> None:
        shapes = self.shapes = [body.shape for body in bodies]
        self.firsts = np.cumsum([0, *(len(shape.basis) for shape in shapes)])  # each body's first vertex
        self.first_faces = np.cumsum([0, *(len(shape.faces) for shape in shapes)])
        self.owners = np.repeat(np.arange(len(shapes)), np.diff(self.first_faces))  # of each face
        self.corners, self.following = (self._joined([shape.loops[i] for shape in shapes], self.firsts) for i in (0, 1))
        self.corner_faces = self._joined([shape.corner_faces for shape in shapes], self.first_faces)
        self.starts = np.searchsorted(self.corner_faces, np.arange(len(self.owners)))
        handed = np.sign(np.linalg.det(np.array([body.rotation for body in bodies])))
        self.signs = (handed * [-1 if body.cutter else 1 for body in bodies])[self.owners]

    @staticmethod
    def _joined(numbers: list[Ints], firsts: Ints) -> Ints:
        return np.concatenate([own + first for own, first in zip(numbers, firsts, strict=False)])

    @cached_property
    def edges(self) -> tuple[Ints, Ints, Bools]:
        """The vertices (e, 2) of each edge, the faces (e, 2) beside it, and whether it is a crease."""
        ends = self._joined([shape.edges for shape in self.shapes], self.firsts)
        sides = self._joined([shape.sides for shape in self.shapes], self.first_faces)
        return ends, sides, np.concatenate([shape.creases for shape in self.shapes])

    def areas(self, vertices: Floats) -> Floats:
        """(faces, 3): normals that point into the air, as long as twice the faces' areas."""
        return (
            np.add.reduceat(cross(vertices[self.corners], vertices[self.following]), self.starts) * self.signs[:, None]
        )

    def fragments(self, placed: Floats, drawn: Bools) -> tuple[Ints, Ints]:
        """The place in the layers, and the key, of each pixel that some faces (f,) cover. `placed` is (v, 3)."""
        at = placed * (PIXELS, PIXELS, 1) + (PIXELS / 2 - 0.5, PIXELS / 2 - 0.5, 0)
        sides = np.flatnonzero(drawn[self.corner_faces])
        (x, y, z), ends = at.T[:, self.corners[sides]], at.T[:, self.following[sides]]
        low, high = np.ceil([np.minimum(y, ends[1]), np.maximum(y, ends[1])]).clip(0, PIXELS).astype(int)
        rows, which = ranges(low, high - low)
        shares = (rows - y[which]) / (ends[1] - y)[which]
        x, z = x[which] + shares * (ends[0] - x)[which], z[which] + shares * (ends[2] - z)[which]
        faces = self.corner_faces[sides][which]
        left, right = np.argsort((faces * PIXELS + rows) * (PIXELS + 3) + x.clip(-1, PIXELS + 1)).reshape(-1, 2).T
        first, last = np.ceil([x[left], x[right]]).clip(0, PIXELS).astype(int)
        counts, faces = np.maximum(last - first, 0), faces[left]
        slopes = STEPS * (z[right] - z[left]) / np.maximum(x[right] - x[left], 1e-9)
        along = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
        steps = (STEPS * (z[left] - FARTHEST) + slopes * (first - x[left])).repeat(counts) + slopes.repeat(
            counts
        ) * along
        keys = (steps.clip(1, 4 * STEPS).astype(np.int32) << FACE_BITS) | faces.astype(np.int32).repeat(counts)
        return ((self.owners[faces] * PIXELS + rows[left]) * PIXELS + first).repeat(counts) + along, keys


@dataclass(frozen=True, eq=False)
class Layers:
    """Each of b bodies drawn alone."""

    mesh: Mesh
    placed: Floats  # (vertices, 3): page x, page y and nearness
    front: Ints  # (b, pixels)
    back: Ints  # (b, pixels), if there are cutters
    normals: Floats  # (faces, 3)
    cutters: Bools  # (b,)
    cuts: Bools  # (b, b): whether the first cuts the second

    @classmethod
    def of(cls, bodies: Sequence[Body], view: View, mesh: Mesh | None = None) -> Layers:
        mesh, vertices = mesh or Mesh(bodies), np.concatenate([body.vertices for body in bodies])
        placed, cutters = view.place(vertices), np.array([body.cutter for body in bodies])
        cells, keys = mesh.fragments(placed, (mesh.areas(placed)[:, 2] > 0) | cutters.any())
        front = back = np.zeros((len(bodies), PIXELS**2), np.int32)
        np.maximum.at(front.ravel(), cells, keys)
        cuts = np.zeros((len(bodies), len(bodies)), bool)
        if cutters.any():
            np.minimum.at((back := front.copy()).ravel(), cells, keys)
            cuts[cutters] = [[bodies[i].cuts(other) for other in bodies] for i in np.flatnonzero(cutters)]
        return cls(mesh, placed, front, back, unit(mesh.areas(vertices)), cutters, cuts)

    @cached_property
    def whole(self) -> tuple[Ints, Floats]:
        """The picture of all the bodies."""
        return self.picture()

    def picture(self, shown: Bools | bool = True, pixels: Ints = ALL) -> tuple[Ints, Floats]:
        """The face or -1, and its nearness, at some pixels of the picture of some of the bodies."""
        return unpacked(self.keys(shown, pixels))

    def keys(self, shown: Bools | bool = True, pixels: Ints = ALL) -> Ints:
        """The same picture, with each pixel as one number."""
        solids = np.flatnonzero(shown & ~self.cutters)
        keys = self.front[solids] if pixels is ALL else self.front[solids].take(pixels, 1)
        for cutter in np.tile(np.flatnonzero(shown & self.cutters), 2):
            near, far = self.front[cutter, pixels], self.back[cutter, pixels]
            within, cut = np.flatnonzero(near), np.flatnonzero(self.cuts[cutter, solids])
            old, near, far = keys[cut[:, None], within], near[within], far[within]
            floor = np.where(far > self.back[solids[cut, None], pixels[within]] + OPEN // 2, far, 0)
            keys[cut[:, None], within] = np.where((old > far) & (old < near + OPEN), floor, old)
        return keys.max(0, initial=0)


def unpacked(keys: Ints) -> tuple[Ints, Floats]:
    """The face or -1, and its nearness."""
    return np.where(keys > 0, keys & ((1 << FACE_BITS) - 1), -1), (keys >> FACE_BITS) / STEPS + FARTHEST
