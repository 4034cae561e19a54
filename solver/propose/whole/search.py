"""From thumbnails to a few fitted solids, in order of how simply each explains the ink."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, across, dot
from ...ink import Ink
from ...refine.adjust import ELEVATION, ELEVATION_SPREAD
from ...view import View
from .align import ROLL_SPREAD, Batch, Gaps, aligned, stepped
from .atlas import atlas_of, laid_over, places_in_kind, thumbnails
from .guesses import Guesses, Traces, traces_of
from .kinds import Kind

SEEDS, SURVIVORS, FINALISTS = 56, 20, 7
FINE_SAMPLES = 128
# A thumbnail's likeness, from 0 to 1, is lowered by this for each better one of its kind, and if its kind is rare.
REPEAT, UNLIKELY = 0.012, 0.02
COARSE_NOISE, FINE_NOISE = 0.005, 0.0012  # the least noise that polygons of each resolution can tell
TOLERANCE = 4.0  # in usual distances between the ink and the guess that is nearest to it
# Prices, where leaving all the ink unexplained costs one.
UNDRAWN = 1.0  # for as much line that was not drawn
DIMENSION = 0.022
RARE, RARE_WHEN_ROUGH = 0.015, 0.8  # for a kind that is not basic, and more for each unit of tolerance
POSED = 0.04
OBLIQUE = 0.03
VIEW = 0.008  # for each squared spread between the camera and the usual one
FROM_BELOW = 0.3


@dataclass(frozen=True, eq=False)
class Found:
    """Best first."""

    kinds: tuple[Kind, ...]
    guesses: Guesses
    traces: Traces
    gaps: Gaps
    costs: Floats
    tolerance: float


@dataclass(frozen=True, eq=False)
class Search:
    """The ink has a diagonal of one."""

    families: tuple[tuple[Kind, ...], ...]
    modes: tuple[bool, ...]  # whether to try solids that are see-through, or opaque, or both
    coarse: Ink
    fine: Ink
    lens: View
    shake: float

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return sum(self.families, ())

    def run(self) -> Found:
        guesses, batch = self._seeds()
        least = max(self.shake, COARSE_NOISE)
        for count, repeats, steps in ((SURVIVORS, 3, 3), (FINALISTS, 1, 4)):
            guesses, gaps = aligned(guesses, batch, self.coarse, self.lens, least, steps)
            order = np.argsort(self._costs(guesses, gaps, 1.5 * self._tolerance(gaps, least)), kind="stable")
            best = order[places_in_kind(guesses.kinds, order) < repeats][:count]
            guesses, batch = guesses[best], batch[best]
        least, shapes = max(self.shake, FINE_NOISE), [kind.fine for kind in self.kinds]
        for steps in (3, 2):
            traces = self._redrawn(guesses)
            guesses, gaps = aligned(guesses, Batch.of(shapes, guesses, traces), self.fine, self.lens, least, steps)
        tolerance = self._tolerance(gaps, least)
        costs = self._costs(guesses, gaps, tolerance)
        order = np.argsort(costs, kind="stable")
        return Found(self.kinds, guesses[order], traces[order], gaps[order], costs[order], tolerance)

    def _seeds(self) -> tuple[Guesses, Batch]:
        """The solids whose thumbnails are most like the ink's, stretched over it."""
        pictures, bounds = thumbnails(self.fine.points[None], self.fine.tangents[None], self.fine.weights[None])
        width, first, parts = max(kind.coarse.size for kind in self.kinds), 0, []
        for family in self.families:
            rarity = np.array([kind.rarity for kind in family])
            for atlas in (atlas_of(family, mode) for mode in self.modes):
                likeness = atlas.thumbnails @ pictures[0] - UNLIKELY * rarity[atlas.guesses.kinds]
                best, likeness = _varied(atlas.guesses.kinds, likeness)
                guesses = atlas.guesses[best]
                padded = np.pad(guesses.parameters, ((0, 0), (0, width - guesses.parameters.shape[1])))
                guesses = replace(guesses, kinds=guesses.kinds + first, parameters=padded)
                parts.append((guesses, atlas.traces[best], atlas.bounds[best], likeness))
            first += len(family)
        some, traces, boxes, likenesses = zip(*parts, strict=True)
        best = np.argsort(-np.concatenate(likenesses), kind="stable")[: SEEDS * (1 + len(parts)) // 2]
        guesses, stretch = laid_over(Guesses.joined(some)[best], np.concatenate(boxes)[best], bounds[0])
        batch = Batch.of([kind.coarse for kind in self.kinds], guesses, Traces.joined(traces)[best])
        points, tangents, lengths = batch.drawn(guesses, self.lens)
        targets = bounds[0].mean(0) + stretch[:, None] * (points - bounds[0].mean(0))
        return stepped(guesses, batch, self.lens, targets, across(tangents), lengths, np.full(len(best), 0.03)), batch

    def _redrawn(self, guesses: Guesses) -> Traces:
        kinds = [self.kinds[number] for number in guesses.kinds]
        drawn = [
            traces_of(kind, kind.fine, guesses[i : i + 1], self.lens, FINE_SAMPLES) for i, kind in enumerate(kinds)
        ]
        return Traces.joined([traces for traces, _ in drawn])

    def _tolerance(self, gaps: Gaps, least: float) -> float:
        return TOLERANCE * max(float(gaps.spread().min()), least)

    def _costs(self, guesses: Guesses, gaps: Gaps, tolerance: float) -> Floats:
        n = gaps.points.shape[1]
        misses, lengths = gaps.misses(tolerance), gaps.lengths / gaps.lengths[0, n:].sum()
        misfit = dot(misses[:, n:], lengths[:, n:]) + UNDRAWN * dot(misses[:, :n], lengths[:, :n])
        rare = RARE + RARE_WHEN_ROUGH * tolerance
        prices = np.array([DIMENSION * kind.fine.size + rare * kind.rarity for kind in self.kinds])
        elevation, roll = guesses.cameras[:, 1:3].T
        tilt = ((elevation - ELEVATION) / ELEVATION_SPREAD) ** 2
        view = np.where(guesses.oblique, OBLIQUE, VIEW * tilt + FROM_BELOW * (elevation < 0))
        view += VIEW * 3 * np.log1p((roll / ROLL_SPREAD) ** 2 / 3)
        return misfit + prices[guesses.kinds] + POSED * (guesses.poses > 0) + view


def _varied(kinds: Ints, likeness: Floats) -> tuple[Ints, Floats]:
    """The best entries, but not too many of one kind, and their likeness less the price of being a repeat."""
    order = np.argsort(-likeness)[: 20 * SEEDS]
    likeness = likeness[order] - REPEAT * places_in_kind(kinds, order)
    best = np.argsort(-likeness, kind="stable")[: 2 * SEEDS]
    return order[best], likeness[best]
