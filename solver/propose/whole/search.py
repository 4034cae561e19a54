"""From thumbnails to a few fitted solids, in order of how simply each explains the ink."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Floats, Ints, across, dot
from ...core.ink import Ink
from ...core.view import Loose, View, angles_of
from .align import Batch, Gaps, aligned, stepped
from .atlas import atlas_of, laid_over, places_in_kind, thumbnails
from .guesses import Guesses, Traces, traces_of
from .kinds import Kind
from .prices import prices

SEEDS = 56
PRUNING_ROUNDS = (3, 20, 3), (4, 7, 1)  # the steps of each, how many guesses go on from it, and how many of one kind
FINALS = 3, 2  # steps at full resolution, with the lines drawn anew before each run of them
FINE_SAMPLES = 128
# A thumbnail's likeness, from 0 to 1, is lowered by this for each better one of its kind, and if its kind is rare.
REPEAT, UNLIKELY = 0.012, 0.02
COARSE_NOISE, FINE_NOISE = 0.005, 0.0012  # the least noise that polygons of each resolution can tell
TOLERANCE = 5.0  # in usual distances between the ink and the guess that is nearest to it
BASIC_SAY = 1.8  # or up to this many times more, if that is how far the nearest basic solid is
UNDRAWN = 0.8  # the price of a line that was not drawn, against that of ink that is not explained
SEED_NOISE = 0.03  # of the first step, which stretches a thumbnail's solid over the ink


@dataclass(frozen=True, eq=False)
class Found:
    """The fitted solids, best first."""

    kinds: tuple[Kind, ...]
    guesses: Guesses
    traces: Traces
    gaps: Gaps
    costs: Floats
    prices: Floats  # the part of each cost that is not for its fit
    tolerance: float


@dataclass(frozen=True, eq=False)
class SolidSearch:
    """A search for one solid, in ink that has a diagonal of one."""

    families: Mapping[tuple[Kind, ...], tuple[bool, ...]]  # whether to try each see-through, or opaque, or both
    coarse: Ink
    fine: Ink
    lens: View
    known: View | None  # what was given of the camera
    shake: float
    curves: float  # the share of the ink that is curved

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return sum(self.families, ())

    def run(self) -> Found:
        guesses, batch = self._seeds()
        least, gaps = max(self.shake, COARSE_NOISE), Gaps.between(self.coarse, *batch.drawn(guesses, self.lens))
        for steps, count, repeats in PRUNING_ROUNDS:
            for _ in range(steps):
                guesses, gaps = aligned(guesses, batch, gaps, self.coarse, self.lens, least)
            costs = self._costs(guesses, gaps, self._tolerance(guesses, gaps, least))
            best = self._best(guesses, costs, count, repeats)
            guesses, batch, gaps = guesses[best], batch[best], gaps[best]
        least, shapes = max(self.shake, FINE_NOISE), [kind.fine for kind in self.kinds]
        for steps in FINALS:
            traces = self._redrawn(guesses)
            batch = Batch.of(shapes, guesses, traces)
            gaps = Gaps.between(self.fine, *batch.drawn(guesses, self.lens))
            for _ in range(steps):
                guesses, gaps = aligned(guesses, batch, gaps, self.fine, self.lens, least)
        tolerance = self._tolerance(guesses, gaps, least)
        costs = self._costs(guesses, gaps, tolerance)
        order = np.argsort(costs, kind="stable")
        priced = prices(self.kinds, guesses, tolerance, self.curves)
        return Found(self.kinds, guesses[order], traces[order], gaps[order], costs[order], priced[order], tolerance)

    def _seeds(self) -> tuple[Guesses, Batch]:
        """The solids whose thumbnails are most like the ink's, stretched over it."""
        pictures, bounds = thumbnails(self.fine.points[None], self.fine.tangents[None], self.fine.weights[None])
        width, first, parts = max(kind.coarse.size for kind in self.kinds), 0, []
        for family, modes in self.families.items():
            rarity = np.array([kind.rarity for kind in family])
            for atlas in (atlas_of(family, mode) for mode in modes):
                likeness = atlas.thumbnails @ pictures[0] - UNLIKELY * rarity[atlas.guesses.kinds]
                likeness -= atlas.guesses.oblique * (self.known is not None)
                best, likeness = _varied(atlas.guesses.kinds, likeness)
                guesses = atlas.guesses[best]
                padded = np.pad(guesses.parameters, ((0, 0), (0, width - guesses.parameters.shape[1])))
                guesses = replace(guesses, kinds=guesses.kinds + first, parameters=padded)
                parts.append((guesses, atlas.traces[best], atlas.bounds[best], likeness))
            first += len(family)
        some, traces, boxes, likenesses = zip(*parts, strict=True)
        sorts = {(family[0].curved, mode) for family, modes in self.families.items() for mode in modes}
        best = np.argsort(-np.concatenate(likenesses), kind="stable")[: SEEDS * (1 + len(sorts)) // 2]
        guesses, stretch = laid_over(
            Guesses.joined(some)[best], np.concatenate(boxes)[best], bounds[0] - self.lens.centre
        )
        if self.known and Loose.TILT not in self.known.loose:
            # Off the middle of a perspective, a solid is not seen along the camera's axis.
            x, y, _ = replace(self.lens, rotation=self.known.rotation).rays(np.zeros(2))[1]
            azimuth, *tilt = angles_of(self.known.rotation)
            turn = azimuth - np.arctan2(x, -y)
            cameras = guesses.cameras * (1, 0, 0, 0, 0) + (turn, *tilt, 0, 0)
            guesses = replace(guesses, cameras=cameras, level=~guesses.level)
        batch = Batch.of([kind.coarse for kind in self.kinds], guesses, Traces.joined(traces)[best])
        points, tangents, lengths = batch.drawn(guesses, self.lens)
        targets = bounds[0].mean(0) + stretch[:, None] * (points - bounds[0].mean(0))
        return stepped(
            guesses, batch, self.lens, targets, across(tangents), lengths, np.full(len(best), SEED_NOISE)
        ), batch

    def _redrawn(self, guesses: Guesses) -> Traces:
        kinds = [self.kinds[number] for number in guesses.kinds]
        drawn = [
            traces_of(kind, kind.fine, guesses[i : i + 1], self.lens, FINE_SAMPLES) for i, kind in enumerate(kinds)
        ]
        return Traces.joined([traces for traces, _ in drawn])

    def _best(self, guesses: Guesses, costs: Floats, count: int, repeats: int) -> Ints:
        """The cheapest few, with the best basic solids among them whatever they cost."""
        order = np.argsort(costs, kind="stable")
        order = order[places_in_kind(guesses.kinds, order) < repeats]
        basic = np.array([self.kinds[kind].basic for kind in guesses.kinds[order]])
        return order[np.argsort(~(basic & (basic.cumsum() <= count // 3)), kind="stable")][:count]

    def _tolerance(self, guesses: Guesses, gaps: Gaps, least: float) -> float:
        """A solid with many dimensions bends to the errors of the ink, so a basic one that comes near has its say."""
        spreads = gaps.spread()
        basic = spreads[[self.kinds[kind].basic for kind in guesses.kinds]].min(initial=np.inf)
        return TOLERANCE * max(float(min(basic, BASIC_SAY * spreads.min())), least)

    def _costs(self, guesses: Guesses, gaps: Gaps, tolerance: float) -> Floats:
        n = gaps.points.shape[1]
        misses, lengths = gaps.misses(tolerance), gaps.lengths / gaps.lengths[0, n:].sum()
        misfit = dot(misses[:, n:], lengths[:, n:]) + UNDRAWN * dot(misses[:, :n], lengths[:, :n])
        return misfit + prices(self.kinds, guesses, tolerance, self.curves)


def _varied(kinds: Ints, likeness: Floats) -> tuple[Ints, Floats]:
    """The best entries, but not too many of one kind, and their likeness less the price of being a repeat."""
    order = np.argsort(-likeness)[: 20 * SEEDS]
    likeness = likeness[order] - REPEAT * places_in_kind(kinds, order)
    best = np.argsort(-likeness, kind="stable")[: 2 * SEEDS]
    return order[best], likeness[best]
