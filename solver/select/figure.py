"""A body as a view draws it, matched to the ink. Sliding the body along the view's rays changes none of this."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Bools, Floats, Ints, across, dot, norm, unit
from ..lines import Samples, sample_lines
from ..reading import Body
from . import prices
from .page import Page

SAMPLE_SPACING = 0.028
FEWEST_SAMPLES, MOST_SAMPLES = 28, 120
# A face is closed when this much of its border, as a share or as a length, is drawn by lines of its own.
CLOSED_SHARE, CLOSED_LENGTH = 0.25, 0.06
SHARED_LINE = 0.28  # two near edges of a thin solid are not both drawn by one line: this is left for the second
SMALL = 0.4  # below this size, the smaller a thing the more exactly it is drawn
FLUSH = np.float32(1.8)  # a cutter has to be flush with several faces at one depth, so it gets this much more leeway
NOTHING = np.float32(-1e3)  # the nearness at which a ray that misses is said to hit


@dataclass(frozen=True, eq=False)
class Figure:
    body: Body
    page: Page
    _probed: WeakKeyDictionary[Figure | Page, Floats] = field(default_factory=WeakKeyDictionary, init=False)

    @cached_property
    def placed(self) -> Floats:
        """(vertices, 3): page x, page y and nearness."""
        return self.page.view.place(self.body.vertices)

    @cached_property
    def normals(self) -> Floats:
        return self.body.shape.normals(self.body.vertices)

    @cached_property
    def _toward_eye(self) -> Floats:
        view, (corners, _, starts) = self.page.view, self.body.shape.loops
        return dot(self.normals, unit(view.eye - view.convergence * self.body.vertices[corners[starts]]))

    @property
    def turned_away(self) -> Bools:
        """(faces,)"""
        return self._toward_eye < 0

    @cached_property
    def leeway(self) -> Floats:
        """(faces,): how far along a ray a point may be from each face and still lie on it. More if it is round."""
        squareness = np.abs(self._toward_eye)
        return (self.page.tolerance * np.where(self.body.shape.flat, 1, 1.5) / np.maximum(squareness, 0.12)).astype(
            np.float32
        )

    @cached_property
    def samples(self) -> Samples:
        shape, flat = self.body.shape, self.placed[:, :2]
        creases = norm(np.diff(flat[shape.edges[shape.creases]], axis=1)).sum()
        length = creases + shape.curved * 2 * norm(np.ptp(flat, axis=0))
        count = int(np.clip(length / SAMPLE_SPACING, FEWEST_SAMPLES, MOST_SAMPLES))
        return sample_lines(shape, flat[None], count, see_through=True)[0]

    @cached_property
    def nearness(self) -> Floats:
        start, end = self.placed[self.samples.ends.T, 2]
        return self.page.view.levelled(start + self.samples.along * (end - start)).astype(np.float32)

    @cached_property
    def probes(self) -> Floats:
        """(2, samples, 2): a point of the page to each side of each sample. What is seen there tells if it shows."""
        aside = 0.45 * self.page.tolerance * across(self.samples.tangents)
        return np.stack([self.samples.points + aside, self.samples.points - aside]).astype(np.float32)

    @cached_property
    def _agreement(self) -> tuple[Ints, Floats]:
        """The ink samples that are near, and how well each lies on each of the figure's samples."""
        ink, samples, tolerance = self.page.ink, self.samples, self.page.tolerance
        tolerance *= np.clip(np.sqrt(norm(np.ptp(samples.points, axis=0)) / SMALL), 0.5, 1)
        low, high = samples.points.min(0) - 3 * tolerance, samples.points.max(0) + 3 * tolerance
        near = np.flatnonzero(((ink.points > low) & (ink.points < high)).all(1))
        near = near if len(near) else np.zeros(1, int)
        apart = (ink.points[near, :1] - samples.points[:, 0]) ** 2 + (ink.points[near, 1:] - samples.points[:, 1]) ** 2
        i, j = np.nonzero(apart < (2 * tolerance + samples.lengths / 2) ** 2)
        agreement = np.zeros(apart.shape, np.float32)
        agreement[i, j] = ink.agreement(
            near[i], samples.points[j], samples.tangents[j], tolerance, samples.lengths[j] / 2
        )
        return near, agreement

    @cached_property
    def claims(self) -> tuple[Ints, Ints, Floats]:
        """The ink (n,) that it lies on; for each, its best facing and its best other sample (2, n), and how well."""
        near, agreement = self._agreement
        on_it = agreement.max(1) > 0.05
        both = agreement[on_it] * np.array([self.samples.facing, ~self.samples.facing])[:, None]
        return near[on_it], both.argmax(2), _forgiving(both.max(2))

    @cached_property
    def inked(self) -> Floats:
        """(samples,): from 1 down to 0, how well each lies on any ink."""
        agreement, samples = self._agreement[1], self.samples
        lines = self.body.shape.lines[samples.edges]
        winners = lines[(agreement * np.where(samples.facing, 1, 0.8)).argmax(1)]
        agreement = agreement * np.where(winners[:, None] == lines, 1, SHARED_LINE * (1 + self.page.see_through))
        return _forgiving(agreement.max(0))

    @cached_property
    def nearest_ink(self) -> Ints:
        """(samples,): that ink."""
        near, agreement = self._agreement
        return near[agreement.argmax(0)]

    @cached_property
    def open_faces(self) -> Bools:
        """(faces,): the flat ends that no line fixes, as far as one can tell with no other body in the picture."""
        return self.unfixed(self.samples.facing | self.page.see_through | self.body.cutter)

    def unfixed(self, showing: Bools) -> Bools:
        """(faces,): the flat ends that the showing samples do not fix. A longer line that passes by is another's."""
        shape, samples = self.body.shape, self.samples
        sides, (near, agreement), edges = shape.sides[samples.edges], self._agreement, self.page.ink.edges
        counted = samples.lengths * showing
        borders = np.bincount(sides.ravel(), counted.repeat(2), len(shape.faces))
        claimed = np.bincount(edges[near], (agreement * showing).max(1) > 0.4, edges[-1] + 1) / np.maximum(
            np.bincount(edges), 1
        )
        own = np.clip((claimed[edges[self.nearest_ink]] - 0.72) / 0.16, 0, 1)
        drawn = np.bincount(sides.ravel(), (counted * own * (self.inked > 0.5)).repeat(2), len(shape.faces))
        return (
            shape.flat
            & (drawn <= np.minimum(CLOSED_SHARE * borders, CLOSED_LENGTH))
            & (np.abs(self.normals).max(1) > 0.99)
        )

    @cached_property
    def stakes(self) -> tuple[Floats, Floats]:
        """(samples,) twice: the length of each that is not drawn, and the length that is. Less at an open end."""
        shape, samples = self.body.shape, self.samples
        at_open_end = self.open_faces[shape.sides[samples.edges]].any(1)
        gaps = samples.lengths * (1 - self.inked) + bridges(samples, self.page.ink.edges[self.nearest_ink], self.inked)
        if self.body.cutter and not self.page.see_through:  # a round hollow has no outline
            gaps = gaps * shape.creases[samples.edges]
        gaps = gaps * np.where(self.page.ink.in_sight(samples.points), 1, prices.UNDRAWN_COVERED)
        return gaps * np.where(at_open_end, prices.UNDRAWN_OPEN, 1), samples.lengths * self.inked * ~at_open_end

    @cached_property
    def _tables(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The box on the page, the vertices' y, each edge's x as a line in y, and each face's nearness as a plane."""
        shape, placed = self.body.shape, self.placed
        start, end = placed[shape.edges.T]
        rise = end[:, 1] - start[:, 1]
        slope = (end[:, 0] - start[:, 0]) / np.where(np.abs(rise) < 1e-6, 1e-6, rise)
        normals = shape.normals(placed)
        offsets = dot(normals, placed[shape.loops[0][shape.loops[2]]])
        planes = np.array([-normals[:, 0], -normals[:, 1], offsets]) / np.where(
            np.abs(normals[:, 2]) < 1e-6, 1e-6, normals[:, 2]
        )
        box, lines = np.array([placed.min(0), placed.max(0)]), np.array([slope, start[:, 0] - slope * start[:, 1]])
        return box[:, :2], placed[:, 1].astype(np.float32), lines.astype(np.float32), planes.astype(np.float32)

    def probed_by(self, other: Figure | Page) -> Floats:
        """The `hits` of the probes of a figure or of the ink."""
        if other not in self._probed:
            self._probed[other] = self.hits(other.probes.reshape(-1, 2)).reshape(4, 2, -1)
        return self._probed[other]

    def hits(self, points: Floats) -> Floats:
        """(4, n): the nearness at which rays through page points first enter and last leave it, and the faces."""
        box, heights, lines, planes = self._tables
        shape, x, y = self.body.shape, points[:, 0], points[:, 1]
        hits = np.zeros((4, len(points)), np.float32)
        hits[:2] = NOTHING
        within = np.flatnonzero((x > box[0, 0]) & (x < box[1, 0]) & (y > box[0, 1]) & (y < box[1, 1]))
        if not len(within):
            return hits
        x, y, rows = x[within, None], y[within, None], np.arange(len(within))
        above = (heights > y).view(np.int8)
        crossings = (above[:, shape.edges[:, 1]] - above[:, shape.edges[:, 0]]) * (y * lines[0] + lines[1] > x)
        winding = crossings.astype(np.float32) @ shape.incidence
        nearness = x * planes[0] + y * planes[1] + planes[2]
        entering, leaving = np.where(winding > 0, nearness, NOTHING), np.where(winding < 0, nearness, -NOTHING)
        first, last = entering.argmax(1), leaving.argmin(1)
        near = entering[rows, first]
        levelled = self.page.view.levelled(np.array([near, np.minimum(leaving[rows, last], near)]))
        hits[:, within] = *np.where(near > NOTHING, levelled, NOTHING), first, last
        return hits


def bridges(samples: Samples, drawn_edges: Ints, inked: Floats) -> Floats:
    """Where one edge passes from one drawn line to another, the pen stopped: that counts as a gap, however short."""
    passes = (
        (np.diff(samples.edges) == 0)
        & (np.diff(drawn_edges) != 0)
        & (np.minimum(inked[..., 1:], inked[..., :-1]) > 0.3)
    )
    return prices.BRIDGE * np.concatenate([passes, np.zeros_like(passes[..., :1])], axis=-1)


def _forgiving(agreement: Floats) -> Floats:
    """Within the tolerance, nearer is only a little better: no part should be added just to follow a wobble."""
    return 0.2 * agreement + 0.8 * np.minimum(agreement / 0.6, 1)
