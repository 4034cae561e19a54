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

# A pixel of a layer is one whole number: its nearness in steps, then the number of its face. Zero is empty.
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

    def fragments(self, placed: Floats) -> tuple[Ints, Ints, Floats]:
        """The face, pixel and nearness of each place where a face covers a pixel, for placed vertices (v, 3)."""
        at = placed * (PIXELS, PIXELS, 1) + (PIXELS / 2 - 0.5, PIXELS / 2 - 0.5, 0)
        a, b = at[self.corners], at[self.following]
        low, high = np.ceil(np.sort([a[:, 1], b[:, 1]], axis=0)).clip(0, PIXELS).astype(int)
        rows, edges = ranges(low, high - low)
        crossings = a[edges] + ((rows - a[edges, 1]) / (b[edges, 1] - a[edges, 1]))[:, None] * (b - a)[edges]
        faces = self.corner_faces[edges]
        order = np.argsort((faces * PIXELS + rows) * (PIXELS + 3) + crossings[:, 0].clip(-1, PIXELS + 1))
        left, right = crossings[order[::2]], crossings[order[1::2]]
        first, last = np.ceil([left[:, 0], right[:, 0]]).clip(0, PIXELS).astype(int)
        columns, spans = ranges(first, np.maximum(last - first, 0))
        slopes = (right[:, 2] - left[:, 2]) / np.maximum(right[:, 0] - left[:, 0], 1e-9)
        nearness = (left[:, 2] - slopes * left[:, 0])[spans] + slopes[spans] * columns
        return faces[order[::2]][spans], rows[order[::2]][spans] * PIXELS + columns, nearness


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
        faces, pixels, nearness = mesh.fragments(placed := view.place(vertices))
        keys = (((nearness - FARTHEST) * STEPS).clip(1, 4 * STEPS).astype(np.int32) << FACE_BITS) | faces.astype(
            np.int32
        )
        cutters, cells = np.array([body.cutter for body in bodies]), mesh.owners[faces] * PIXELS**2 + pixels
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
        solids = np.flatnonzero(shown & ~self.cutters)
        keys = self.front[solids] if pixels is ALL else self.front.take(solids[:, None] * PIXELS**2 + pixels)
        for cutter in np.tile(np.flatnonzero(shown & self.cutters), 2):
            near, far = self.front[cutter, pixels], self.back[cutter, pixels]
            within, cut = np.flatnonzero(near), np.flatnonzero(self.cuts[cutter, solids])
            old, near, far = keys[cut[:, None], within], near[within], far[within]
            floor = np.where(far > self.back[solids[cut, None], pixels[within]] + OPEN // 2, far, 0)
            keys[cut[:, None], within] = np.where((old > far) & (old < near + OPEN), floor, old)
        top = keys.max(0, initial=0)
        return np.where(top > 0, top & ((1 << FACE_BITS) - 1), -1), (top >> FACE_BITS) / STEPS + FARTHEST
