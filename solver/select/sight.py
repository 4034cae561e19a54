"""Hidden-line removal, for many depths at once.

Beside each sample of each figure's lines are two probes, one to each side. What the rays through them meet tells if
the sample shows. Arrays here are (d, 2, n) for d sets of depths and n pairs of probes, or (d, n) for the samples.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from .figure import FLUSH, NOTHING, Figure
from .page import INK_STEP

SEAM = np.cos(np.radians(25))  # two surfaces that meet more gently than this are one
GRAZING = np.float32(
    2.5
)  # a round surface is this many leeways from its own outline, since its facets are seen edge on


@dataclass(frozen=True, eq=False)
class Hits:
    """Where rays first enter a body and last leave it: the nearness (d, 2, n), and the face (2, n)."""

    near: Floats
    near_face: Ints
    far: Floats
    far_face: Ints


class Sight:
    """`slides` (d, figures) move the figures along the rays, and `cuts` (d, figures, figures) says which cuts which."""

    def __init__(self, figures: Sequence[Figure], slides: Floats, cuts: Bools) -> None:
        self.figures, self.cuts, self.page = figures, cuts, figures[0].page
        view = self.page.view
        lifts = view.levelled(slides / (1 - view.convergence * slides)).astype(np.float32)
        self.counts, face_counts = [len(f.nearness) for f in figures], [len(f.normals) for f in figures]
        self.count, cutters = sum(self.counts), np.array([figure.body.cutter for figure in figures])
        self.owners, self.face_owners = (np.repeat(np.arange(len(figures)), n) for n in (self.counts, face_counts))
        self.of_cutter, self.walls = cutters[self.owners], cutters[self.face_owners]
        self.facing = np.concatenate([figure.samples.facing for figure in figures]) & ~self.of_cutter
        self.nearness = (np.concatenate([figure.nearness for figure in figures]) + lifts[:, self.owners])[:, None]
        self.leeway = np.concatenate([figure.leeway for figure in figures])
        moves, first_faces = np.ptp(lifts, axis=0) > 0, np.cumsum([0, *face_counts])
        self.hits = [self._hits(f, lifts[: None if moves[i] else 1, i], first_faces[i]) for i, f in enumerate(figures)]

    def _hits(self, figure: Figure, lift: Floats, first_face: int) -> Hits:
        """Where the probes of all the figures, and then the page's, meet one figure."""
        probed = [*(figure.probed_by(other) for other in self.figures), figure.probed_by(self.page)]
        near, far, *faces = np.concatenate(probed, axis=2)
        near_face, far_face = (face.astype(np.intp) + first_face for face in faces)
        return Hits(near + lift[:, None, None], near_face, far + lift[:, None, None], far_face)

    @cached_property
    def _cosines(self) -> Floats:
        """Between all faces' normals, which for a cutter point into its hollow."""
        normals = np.concatenate([-f.normals if f.body.cutter else f.normals for f in self.figures]).astype(np.float32)
        return normals @ normals.T

    @cached_property
    def _first(self) -> tuple[Floats, Ints, Bools]:
        """The nearness and the face of what each probe sees, and whether its ray has passed through a cut."""
        shape = (1, *self.hits[0].near_face.shape)
        surface, face, hollowed = np.full(shape, NOTHING), np.zeros(shape, np.intp), np.zeros(shape, bool)
        solids = [i for i, figure in enumerate(self.figures) if not figure.body.cutter]
        for i in sorted(solids, key=lambda i: len(self.hits[i].near)):  # the arrays stay small until one that moves
            solid, cutters = self.hits[i], np.flatnonzero(self.cuts[:, :, i].any(0)).tolist()
            near, near_face = solid.near, solid.near_face
            for j in cutters + cutters[-2::-1]:  # there and back, since a ray may pass them in any order
                cutter = self.hits[j]
                opened = (cutter.near + self._skin(near_face, cutter.near_face) > near) & (cutter.far < near)
                opened = opened & self.cuts[:, j, i, None, None]
                through = cutter.far < solid.far + self._skin(solid.far_face, cutter.far_face)
                near = np.where(opened, np.where(through, NOTHING, cutter.far), near)
                near_face, hollowed = np.where(opened, cutter.far_face, near_face), hollowed | opened
            face, surface = np.where(near > surface, near_face, face), np.maximum(near, surface)
        return surface, face, hollowed

    def _skin(self, face: Ints, cutter_face: Ints) -> Floats:
        """How thick a skin between a face and a cutter's parallel face may be, and still be no skin."""
        return FLUSH * self.leeway[face] * (self._cosines[face, cutter_face] < -SEAM)

    @cached_property
    def _against_first(self) -> tuple[Bools, Bools]:
        """Which probes see the surface that their sample lies on, and which see a nearer one."""
        surface, face = (array[..., : self.count] for array in self._first[:2])
        round_faces = np.concatenate([~figure.body.shape.flat for figure in self.figures])
        own_outline = (np.where(round_faces, self.face_owners, -1)[face] == self.owners) & self.facing
        gap, room = surface - self.nearness, self.leeway[face]
        nearer = gap > np.where(own_outline, GRAZING * room, room)
        return ~nearer & (gap >= room * np.where(self.of_cutter, -FLUSH, -GRAZING * own_outline - ~own_outline)), nearer

    @cached_property
    def shows(self) -> Bools:
        return _either(self._against_first[0]) & (_either(self._first[2][..., : self.count]) | ~self.of_cutter)

    @cached_property
    def covered(self) -> Bools:
        """Something is in front of the sample, on one side at least."""
        return _either(self._against_first[1])

    @cached_property
    def seams(self) -> Bools:
        """The sample runs across one flat surface."""
        face = self._first[1][..., : self.count]
        return _both(self._against_first[0]) & (self._cosines[face[:, 0], face[:, 1]] > SEAM)

    @cached_property
    def joins(self) -> Bools:
        """(d, ink): the ink lies where one figure passes into another, which is no figure's own edge."""
        surface, face = (array[..., self.count : self.count + self.page.ink_probes] for array in self._first[:2])
        left, right, hit = face[:, 0], face[:, 1], surface > NOTHING / 10
        level = np.abs(surface[:, 0] - surface[:, 1]) < self.leeway[left] + self.leeway[right]
        creased = (self.face_owners[left] != self.face_owners[right]) & (self._cosines[left, right] < SEAM)
        joins = np.where(_both(hit), level & creased, _either(self.walls[face] & hit))
        return joins.repeat(INK_STEP, axis=1)[:, : len(self.page.ink.points)]

    @cached_property
    def spill(self) -> Floats:
        """(d,): the area of blank paper outside the drawing that the figures cover."""
        surface = self._first[0][..., self.count + self.page.ink_probes :]
        return (surface > NOTHING / 10).sum((1, 2)) * self.page.voids[1]

    @cached_property
    def among_others(self) -> tuple[Bools, Bools, Bools]:
        """Which samples touch a solid that is not their own, which are deep inside one, and which touch a cutter."""
        touching, buried, nibbled = np.zeros((3, len(self.nearness), self.count), bool)
        for i, (figure, hit) in enumerate(zip(self.figures, self.hits, strict=True)):
            under, over = hit.near[..., : self.count] - self.nearness, self.nearness - hit.far[..., : self.count]
            above, below = self.leeway[hit.near_face[:, : self.count]], self.leeway[hit.far_face[:, : self.count]]
            inside = _either((under > -above) & (over > -below)) & (self.owners != i)
            if figure.body.cutter:
                nibbled |= inside
            else:
                touching |= inside
                buried |= inside & _both((under > above) & (over > below))
        return touching, buried, nibbled


def _either(probes: Bools) -> Bools:
    return probes[:, 0] | probes[:, 1]


def _both(probes: Bools) -> Bools:
    return probes[:, 0] & probes[:, 1]
