"""A body as a view draws it, matched to the ink. Sliding the body along the view's rays changes none of this."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats, Ints, across, dot, norm, unit
from ...core.lines import Samples, sample_lines
from ...core.reading import Body
from . import prices
from .page import Page
from .relief import NOTHING, Relief
from .sides import SQUARE, Sides

SAMPLE_SPACING = 0.028
FEWEST_SAMPLES, MOST_SAMPLES = 28, 120
# A face is closed when this much of its border, as a share or as a length, is drawn by lines of its own.
CLOSED_SHARE, CLOSED_LENGTH = 0.25, 0.06
SHARED_LINE = 0.28  # two near edges of a thin solid are not both drawn by one line: this is left for the second
FACING_FIRST = 0.8  # ink is a near edge's if that agrees with it this share as well as a far one
FAINT = 0.05  # ink that agrees less with every sample is none of a figure's
ROUND_LEEWAY = 1.5  # in tolerances: a round face is drawn as facets
EDGE_ON = 0.12  # the least cosine between a ray and a face's normal that its leeway is reckoned with
SMALL = 0.4  # below this size, the smaller a thing the more exactly it is drawn
FLUSH = np.float32(1.8)  # a cutter has to be flush with several faces at one depth, so it gets this much more leeway
DOMED = 0.9  # a face whose cosine to every axis is less than this is round or sloping
PROBE_ASIDE = 0.45  # in tolerances
ON_INK, DRAWN = 0.4, 0.5  # the agreement at which a sample claims ink, and at which it counts as drawn
OWN_LINE, OWN_RAMP = 0.72, 0.16  # a line starts to be a figure's own when it claims this share, and is with this more
UNBROKEN = 0.3  # two samples that agree this well with different lines show a break between them
WITHIN_TOLERANCE, NEARNESS_WORTH = 0.6, 0.2  # an agreement that is good enough, and the worth of more


@dataclass(frozen=True, eq=False)
class Figure:
    body: Body
    page: Page
    _probed: dict[Figure | Page, Floats] = field(default_factory=dict, init=False)

    @cached_property
    def placed(self) -> Floats:
        """(vertices, 3): page x, page y and nearness."""
        return self.page.view.place(self.body.vertices)

    @cached_property
    def _span(self) -> float:
        return float(norm((self.placed.max(0) - self.placed.min(0))[:2]))

    @cached_property
    def normals(self) -> Floats:
        return self.body.shape.normals(self.body.vertices)

    @property
    def kind(self) -> int:
        """Only figures of one kind can be copies of each other."""
        return 2 * len(self.body.shape.faces) + self.body.cutter

    @cached_property
    def domed(self) -> bool:
        """It has a round or sloping face, which another body can be sunk into."""
        return bool(np.abs(self.normals).max(1).min() < DOMED)

    def sinks_into(self, host: Figure) -> bool:
        """Whether it has to reach inside another to join it: both are round, and they cannot meet end to end."""
        ours, theirs = self.body, host.body
        if not (ours.shape.curved and theirs.shape.curved) or ours.cutter:
            return False
        return bool(abs(ours.rotation[:, 2] @ theirs.rotation[:, 2]) < SQUARE or not theirs.shape.flat.any())

    @cached_property
    def sides(self) -> Sides:
        return Sides.of(self.body, self.normals, self.open_faces)

    @cached_property
    def price(self) -> float:
        return prices.price(self.body)

    @cached_property
    def tips_over(self) -> bool:
        """It has neither a level face nor a round side to stand on."""
        sides, shape = self.sides, self.body.shape
        lowest = (sides.axes == 2) & (sides.signs < 0)
        return not (shape.curved or (sides.faces[lowest] >= 0).all())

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
        sideways = self.page.tolerance * np.where(self.body.shape.flat, 1, ROUND_LEEWAY)
        return (sideways / np.maximum(np.abs(self._toward_eye), EDGE_ON)).astype(np.float32)

    @cached_property
    def samples(self) -> Samples:
        shape, flat = self.body.shape, self.placed[:, :2]
        start, end = flat[shape.edges[shape.creases].T]
        length = norm(end - start).sum() + shape.curved * 2 * self._span
        count = int(min(max(length / SAMPLE_SPACING, FEWEST_SAMPLES), MOST_SAMPLES))
        return sample_lines(shape, flat[None], count, see_through=True)[0]

    @cached_property
    def nearness(self) -> Floats:
        start, end = self.placed[self.samples.ends.T, 2]
        return self.page.view.additive(start + self.samples.along * (end - start)).astype(np.float32)

    @cached_property
    def probes(self) -> Floats:
        """(2, samples, 2): a point of the page to each side of each sample. What is seen there tells if it shows."""
        aside = PROBE_ASIDE * self.page.tolerance * across(self.samples.tangents)
        return np.stack([self.samples.points + aside, self.samples.points - aside]).astype(np.float32)

    @cached_property
    def _agreement(self) -> tuple[Ints, Floats]:
        """The ink that it may lie on (n,), and how well each of its samples lies on each (samples, n)."""
        ink, samples = self.page.ink, self.samples
        tolerance = self.page.tolerance * min(max(np.sqrt(self._span / SMALL), 0.5), 1)
        own, which = ink.around(samples.points, 2 * tolerance + samples.lengths / 2)
        values = ink.agreement(which, samples.points[own], samples.tangents[own], tolerance, samples.lengths[own] / 2)
        is_near = np.bincount(which, values > FAINT, len(ink.points)) > 0
        is_near[0] |= not is_near.any()
        agreement = np.zeros((len(samples.lengths), len(ink.points)), np.float32)
        agreement[own, which] = values
        return is_near.nonzero()[0], agreement.compress(is_near, 1)

    @cached_property
    def claims(self) -> tuple[Ints, Ints, Floats]:
        """The ink (n,) that it lies on; for each, its best facing and its best other sample (2, n), and how well."""
        near, agreement = self._agreement
        both = agreement * np.array([self.samples.facing, ~self.samples.facing])[..., None]
        return near, both.argmax(1), _forgiving(both.max(1))

    @cached_property
    def inked(self) -> Floats:
        """(samples,): from 1 down to 0, how well each lies on any ink."""
        (_, (facing, other), quality), lines = self.claims, self.body.shape.lines[self.samples.edges]
        winners = lines[np.where(quality[0] >= _forgiving(FACING_FIRST * self._agreement[1].max(0)), facing, other)]
        shared = np.float32(SHARED_LINE * (1 + self.page.see_through))
        return _forgiving((self._agreement[1] * np.maximum(lines[:, None] == winners, shared)).max(1))

    @cached_property
    def nearest_ink(self) -> Ints:
        """(samples,): the ink that each lies on best."""
        near, agreement = self._agreement
        return near[agreement.argmax(1)]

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
        claimed = np.bincount(edges[near], (agreement[showing] > ON_INK).any(0), edges[-1] + 1) / np.maximum(
            np.bincount(edges), 1
        )
        own = np.clip((claimed[edges[self.nearest_ink]] - OWN_LINE) / OWN_RAMP, 0, 1)
        drawn = np.bincount(sides.ravel(), (counted * own * (self.inked > DRAWN)).repeat(2), len(shape.faces))
        return (
            shape.flat
            & (drawn <= np.minimum(CLOSED_SHARE * borders, CLOSED_LENGTH))
            & (np.abs(self.normals).max(1) > SQUARE)
        )

    @cached_property
    def ledger(self) -> Floats:
        """(4, samples): the length of each that is not drawn, and that is, both less at an open end; its whole
        length; and that again if it is on the near side of a solid.
        """
        shape, samples, lengths = self.body.shape, self.samples, self.samples.lengths
        at_open_end = self.open_faces[shape.sides[samples.edges]].any(1)
        gaps = lengths * (1 - self.inked) + break_costs(samples, self.page.ink.edges[self.nearest_ink], self.inked)
        if self.body.cutter and not self.page.see_through:  # a round hollow has no outline
            gaps *= shape.creases[samples.edges]
        gaps *= np.where(self.page.ink.in_sight(samples.points), 1, prices.UNDRAWN_COVERED)
        gaps *= np.where(at_open_end, prices.UNDRAWN_OPEN, 1)
        near = lengths * samples.facing * (not self.body.cutter)
        return np.array([gaps, lengths * self.inked * ~at_open_end, lengths, near], np.float32)

    @cached_property
    def relief(self) -> Relief:
        return Relief(self.body.shape, self.placed)

    def probed_by(self, others: Sequence[Figure | Page]) -> Floats:
        """(4, 2, n): the hits on its relief of the probes of figures or of the ink, with the nearness additive."""
        if new := [other for other in others if other not in self._probed]:
            hits = self.relief.hits(np.concatenate([other.probes for other in new], axis=1).reshape(-1, 2))
            hits[:2] = np.where(hits[0] > NOTHING, self.page.view.additive(hits[:2]), NOTHING)
            hits = hits.reshape(4, 2, -1)
            for other in new:
                count = other.probes.shape[1]
                self._probed[other], hits = hits[..., :count], hits[..., count:]
        return np.concatenate([self._probed[other] for other in others], axis=2)


def break_costs(samples: Samples, drawn_edges: Ints, inked: Floats) -> Floats:
    """Where one edge passes from one drawn line to another, the pen stopped: that counts as a gap, however short."""
    passes = np.zeros(inked.shape, bool)
    passes[..., :-1] = (
        (samples.edges[..., 1:] == samples.edges[..., :-1])
        & (drawn_edges[..., 1:] != drawn_edges[..., :-1])
        & (np.minimum(inked[..., 1:], inked[..., :-1]) > UNBROKEN)
    )
    return prices.BRIDGE * passes


def _forgiving(agreement: Floats) -> Floats:
    """Within the tolerance, nearer is only a little better: no part should be added just to follow a wobble."""
    return NEARNESS_WORTH * agreement + (1 - NEARNESS_WORTH) * np.minimum(agreement / WITHIN_TOLERANCE, 1)
