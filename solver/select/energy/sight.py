"""Hidden-line removal, for many depths at once.

Beside each sample of each figure's lines are two probes, one to each side. What the rays through them meet tells if
the sample shows. Arrays here are (d, 2, n) for d sets of depths and n pairs of probes, or (d, n) for the samples.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from .figure import FLUSH, Figure
from .page import INK_STEP
from .relief import NOTHING

SEAM = np.cos(np.radians(25))  # two surfaces that meet more gently than this are one
# A round surface is this many leeways from its own outline, since its facets are seen edge on.
GRAZING = np.float32(2.5)


class Sight:
    """`slides` (d, figures) move the figures along the rays, and `cuts` (d, figures, figures) says which cuts which."""

    def __init__(self, figures: Sequence[Figure], slides: Floats, cuts: Bools) -> None:
        self.figures, self.cuts, self.page = figures, cuts, figures[0].page
        view = self.page.view
        self._lifts = view.additive(slides / (1 - view.convergence * slides)).astype(np.float32)
        counts, face_counts = np.array([(len(f.nearness), len(f.normals)) for f in figures]).T
        self.starts, self.count, numbers = counts.cumsum() - counts, counts.sum(), np.arange(len(figures))
        self._cutters = np.array([figure.body.cutter for figure in figures])
        self.owners, self.face_owners = numbers.repeat(counts), numbers.repeat(face_counts)
        self.of_cutter, self.walls = self._cutters[self.owners], self._cutters[self.face_owners]
        self.facing = np.concatenate([figure.samples.facing for figure in figures]) & ~self.of_cutter
        self.nearness = np.concatenate([figure.nearness for figure in figures]) + self._lifts.take(self.owners, 1)
        self.leeway = np.concatenate([figure.leeway for figure in figures])
        # (figures, near and far, 2, n): where the probes of all the figures, and then the page's, meet each figure.
        hits = np.array([figure.probed_by((*figures, self.page)) for figure in figures])
        self._hits = hits[:, :2]
        self._faces = hits[:, 2:].astype(np.intp) + (face_counts.cumsum() - face_counts)[:, None, None, None]

    @cached_property
    def _normals(self) -> Floats:
        """(3, faces). A cutter's point into its hollow."""
        return np.concatenate(
            [-f.normals.T if f.body.cutter else f.normals.T for f in self.figures], 1, dtype=np.float32
        )

    def _cosine(self, first: Ints, second: Ints) -> Floats:
        x, y, z = (row.take(first) * row.take(second) for row in self._normals)
        return x + y + z

    @cached_property
    def _first(self) -> tuple[Floats, Ints, Bools]:
        """The nearness and the face of what each probe sees, and whether its ray has passed through a cut."""
        shape, lifts, ever_cuts = (1, *self._hits.shape[2:]), self._lifts, self.cuts.any(0)
        surface, face, hollowed = np.full(shape, NOTHING), np.zeros(shape, np.intp), np.zeros(shape, bool)
        moves = (lifts != lifts[0]).any(0)
        hits = [hit[:, None] + lifts[: None if moves[i] else 1, i, None, None] for i, hit in enumerate(self._hits)]
        # The arrays stay small until a solid that moves, or whose cutter does.
        for i in sorted(np.nonzero(~self._cutters)[0].tolist(), key=(moves | moves @ ever_cuts).__getitem__):
            (near, far), (near_face, far_face) = hits[i], self._faces[i]
            cutters = np.nonzero(ever_cuts[:, i])[0].tolist()
            for j in cutters + cutters[-2::-1]:  # there and back, since a ray may pass them in any order
                (mouth, floor), (mouth_face, floor_face) = hits[j], self._faces[j]
                opened = (mouth + self._skin(near_face, mouth_face) > near) & (floor < near)
                opened = opened & self.cuts[: None if moves[i] or moves[j] else 1, j, i, None, None]
                through = floor < far + self._skin(far_face, floor_face)
                near = np.where(opened, np.where(through, NOTHING, floor), near)
                near_face, hollowed = np.where(opened, floor_face, near_face), hollowed | opened
            face, surface = np.where(near > surface, near_face, face), np.maximum(near, surface)
        return surface, face, hollowed

    def _skin(self, face: Ints, cutter_face: Ints) -> Floats:
        """How thick a skin between a face and a cutter's parallel face may be, and still be no skin."""
        return (FLUSH * self.leeway).take(face) * (self._cosine(face, cutter_face) < -SEAM)

    @cached_property
    def _against_first(self) -> tuple[Bools, Bools]:
        """Which probes see the surface that their sample lies on, and which see a nearer one."""
        surface, face = (array[..., : self.count] for array in self._first[:2])
        gap = (surface - self.nearness[:, None]) / self.leeway.take(face)
        if any(figure.body.shape.curved for figure in self.figures):
            rounds = np.where(np.concatenate([figure.body.shape.flat for figure in self.figures]), -1, self.face_owners)
            gap = np.where(rounds.take(face) == np.where(self.facing, self.owners, -2), gap / GRAZING, gap)
        nearer = gap > 1
        return ~nearer & (gap >= np.where(self.of_cutter, -FLUSH, np.float32(-1))), nearer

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
        return _both(self._against_first[0]) & (self._cosine(face[:, 0], face[:, 1]) > SEAM)

    @cached_property
    def joins(self) -> Bools:
        """(d, ink): the ink lies where one figure passes into another, which is no figure's own edge."""
        surface, face = (array[..., self.count : self.count + self.page.ink_probes] for array in self._first[:2])
        room, owners, hit = self.leeway.take(face), self.face_owners.take(face), surface > NOTHING / 10
        level = np.abs(surface[:, 0] - surface[:, 1]) < room[:, 0] + room[:, 1]
        creased = (owners[:, 0] != owners[:, 1]) & (self._cosine(face[:, 0], face[:, 1]) < SEAM)
        joins = np.where(_both(hit), level & creased, _either(self.walls.take(face) & hit))
        return joins.repeat(INK_STEP, axis=1)[:, : len(self.page.ink.points)]

    @cached_property
    def spill(self) -> Floats:
        """(d,): the area of blank paper outside the drawing that the figures cover."""
        surface = self._first[0][..., self.count + self.page.ink_probes :]
        return (surface > NOTHING / 10).sum((1, 2)) * self.page.voids[1]

    @cached_property
    def among_others(self) -> tuple[Bools, Bools, Bools]:
        """Which samples touch a solid that is not their own, which are deep inside one, and which touch a cutter."""
        met = _either(self._hits[:, 0, :, : self.count] > NOTHING)
        figure, sample = np.nonzero(met & (np.arange(len(met))[:, None] != self.owners))
        near, far = self._hits[figure, :, :, sample].transpose(1, 2, 0)
        above, below = self.leeway.take(self._faces[figure, :, :, sample]).transpose(1, 2, 0)
        nearness = self.nearness.take(sample, 1) - self._lifts.take(figure, 1)
        inside = _either((nearness[:, None] < near + above) & (nearness[:, None] > far - below))
        deep = (nearness < (near - above).min(0)) & (nearness > (far + below).max(0))
        if self.page.see_through:
            sinks = np.array([[guest.sinks_into(host) for guest in self.figures] for host in self.figures])
            deep &= ~sinks[figure, self.owners[sample]]
        cutting = self._cutters[figure]
        rows, pair = np.nonzero(np.concatenate([inside & ~cutting, deep & ~cutting, inside & cutting]))
        found = np.zeros((3, *self.nearness.shape), bool)
        found.put(rows * self.count + sample[pair], True)
        return found[0], found[1], found[2]


def _either(probes: Bools) -> Bools:
    return probes[:, 0] | probes[:, 1]


def _both(probes: Bools) -> Bools:
    return probes[:, 0] & probes[:, 1]
