"""Choose among the candidates: add, remove or swap while the objective falls, scoring only the pixels that change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..core.arrays import Bools, Floats, Ints, overlap
from ..core.reading import Body
from ..see.page import point_of
from ..sketch import Hint
from .evidence import Evidence
from .forms import bodies_for
from .objective import LEEWAY, misfit, price
from .render import Layers, unpacked
from .votes import Vote, gather

WRONG, RIGHT = 0.6, 0.15  # a pixel that costs more is asked for its vote again, and those that cost less are not
HARM = 4.0  # a part is tried without an end whose pixels cost so much more than they would without it
ROUNDS, MANY = 3, 6  # a search that starts from a model of fewer parts has one round, and others have these
INSIDE = 0.6  # a candidate may replace the parts that have this share of their boxes in its own
CHANGED = 0.1  # and is tried again only if the cost of its pixels has changed by this share
ALIGNED = 0.03  # two parts may be one if their boxes agree this well on two axes
MOST_JOINS, MOST_VOTES = 16, 60
PAYS = 9  # the fewest pixels that can pay for a part, of a usual drawing
CALLED_FOR = -1e6  # the price of what a hint or a rod calls for
SETTLED = 0.035  # the leeway in depth, once parts have left the maps for their relations


@dataclass(frozen=True, eq=False)
class Candidate:
    vote: Vote
    body: Body
    price: float
    hint: Hint | None = None  # that calls for it
    is_rod: bool = False  # drawn as one line

    @property
    def is_given(self) -> bool:
        """Whether its strokes call for it, whatever the maps say."""
        return self.is_rod or self.hint is not None


def search(evidence: Evidence, start: Sequence[Candidate] = ()) -> list[Candidate]:
    """The parts that show. Those that it starts from stay unless others do better."""
    given = [one.vote.surface.pixels for one in start if one.is_given]
    surface = evidence.surface[~np.isin(evidence.surface.pixels, np.concatenate([[], *given]))]
    chosen, votes, is_first = list(start), gather(surface), all(one.is_given for one in start)
    is_thorough = is_first or len(start) >= MANY
    if not is_thorough:
        layers = Layers.of([one.body for one in start], evidence.view)
        costs = misfit(evidence, layers, layers.keys(), leeway=SETTLED)
        votes = [vote for vote in votes if costs[vote.surface.pixels].mean() > RIGHT]
    votes += [one for vote in votes for one in vote.split()] + _joins([one.vote for one in chosen if not one.is_given])
    for rounds_left in reversed(range(ROUNDS if is_thorough else 1)):
        pool = chosen + _candidates(votes, evidence)
        if len(pool) == len(chosen):
            break
        choice = Choice(
            evidence,
            [one.body for one in pool],
            np.array([CALLED_FOR if one.is_given else one.price for one in pool]),
            len(chosen),
            LEEWAY if is_first else SETTLED,
        )
        choice.improve(np.arange(len(chosen), len(pool)))
        chosen = [pool[i] for i in np.flatnonzero(choice.shown)]
        if not rounds_left:
            break
        trimmed = [pool[i].vote.cut_to(bounds) for i, bounds in choice.trimmed() if not pool[i].vote.lean.any()]
        votes = _joins([one.vote for one in chosen if not one.is_given]) + trimmed
        if rounds_left == ROUNDS - 1:
            votes += gather(surface[choice.costs[surface.pixels] > WRONG])
    return chosen


def _candidates(votes: list[Vote], evidence: Evidence) -> list[Candidate]:
    """Of the largest votes, but for those with too few pixels to pay for a part."""
    worth = np.array([evidence.worth[evidence.nearest[1][vote.surface.pixels]].sum() for vote in votes])
    votes = [votes[i] for i in np.argsort(-worth, kind="stable")[:MOST_VOTES] if worth[i] > PAYS * evidence.coarseness]
    return [
        Candidate(vote, body, price(body, evidence, share, len(vote.surface.pixels)))
        for vote in votes
        for body, share in bodies_for(vote, evidence)
        if body.valid
    ]


def _joins(votes: list[Vote]) -> list[Vote]:
    """Votes for one part in the place of two that lie end to end, or mostly in each other."""
    pairs = []
    for a, b in combinations(votes, 2):
        apart = np.sort((np.abs(a.bounds - b.bounds) / (ALIGNED + a.errors + b.errors)).max(0))[1]
        shared = np.prod(overlap(a.bounds, b.bounds).clip(0)) / min(np.prod(a.size), np.prod(b.size))
        filled = (np.prod(a.size) + np.prod(b.size)) / np.prod(np.ptp(np.r_[a.bounds, b.bounds], axis=0) + 0.005)
        if (apart < 1 or shared > 0.35 or filled > 0.55) and overlap(a.bounds, b.bounds).min() > -ALIGNED:
            pairs.append((apart, a, b))
    return [a.joined(b) for _, a, b in sorted(pairs, key=lambda pair: pair[0])[:MOST_JOINS]]


class Choice:
    """Which of some bodies are shown. The first so many are to begin with."""

    def __init__(
        self, evidence: Evidence, bodies: list[Body], prices: Floats, first: int, leeway: float = LEEWAY
    ) -> None:
        self.evidence, self.prices, self.leeway = evidence, prices, leeway
        self.layers, self.shown = Layers.of(bodies, evidence.view), np.arange(len(bodies)) < first
        self.covers = self.layers.front > 0
        self.keys = self.layers.keys(self.shown)
        self.costs = misfit(evidence, self.layers, self.keys, leeway=leeway)
        boxes = np.array([body.bounds for body in bodies]) + [[-0.01], [0.01]]
        self.square = np.array([np.abs(body.rotation).max(1).min() > 0.999 for body in bodies])
        self.rivals = np.prod(overlap(boxes[:, None], boxes).clip(0) / np.ptp(boxes, axis=1), axis=2) > INSIDE

    def gain(self, flipped: Bools) -> tuple[float, Ints, Ints, Floats]:
        """What is saved if these bodies are added or removed; the pixels that change; their new keys and costs."""
        pixels, shown = np.flatnonzero(self.covers[flipped].any(0)), self.shown ^ flipped
        keys = self.layers.keys(shown, pixels)
        changed = np.flatnonzero(keys != self.keys[pixels])
        pixels, keys = pixels[changed], keys[changed]
        costs = misfit(self.evidence, self.layers, keys, pixels, self.leeway)
        saved = self.costs[pixels].sum() - costs.sum() + self.prices[flipped] @ (1 - 2 * shown[flipped])
        return saved, pixels, keys, costs

    def attempt(self, *moves: Bools) -> bool:
        """Make the best of these moves, if it gains."""
        (gain, pixels, *new), flipped = max(((self.gain(move), move) for move in moves), key=lambda tried: tried[0][0])
        if gain > 0:
            self.shown, (self.keys[pixels], self.costs[pixels]) = self.shown ^ flipped, new
        return bool(gain > 0)

    def trimmed(self) -> Iterator[tuple[int, Floats]]:
        """The solids that would do better if cut short, each with the box (2, 3) round what it gets right."""
        faces, nearness = unpacked(self.keys)
        owners, view = np.where(faces < 0, -1, self.layers.mesh.owners[faces]), self.evidence.view
        for i in np.flatnonzero(self.shown):
            pixels = np.flatnonzero(owners == i)
            behind = self.layers.keys(self.shown & (np.arange(len(self.shown)) != i), pixels)
            harms = self.costs[pixels] - misfit(self.evidence, self.layers, behind, pixels)
            if harms.clip(0).sum() > HARM:
                points = view.unplace(point_of(pixels), nearness[pixels])
                order, bounds = points.argsort(0), np.array([[-np.inf] * 3, [np.inf] * 3])
                for side, inward in enumerate((order, order[::-1])):
                    saved = (harms[inward] - 0.03).cumsum(0)
                    bounds[side] = np.where(
                        saved.max(0) > HARM, points[inward[saved.argmax(0), [0, 1, 2]], [0, 1, 2]], bounds[side]
                    )
                if np.isfinite(bounds).any():
                    yield i, bounds

    def improve(self, fresh: Ints) -> None:
        """Try the fresh bodies, the largest first, and then try to do without each that is shown.

        A body with much the same box as an upright one that is shown can only take its place.
        """
        each = np.eye(len(self.shown), dtype=bool)
        own = {i: np.flatnonzero(self.covers[i]) for i in fresh}
        order = fresh[np.argsort(-np.array([len(own[i]) for i in fresh]), kind="stable")]
        met = np.full(len(each), np.nan)  # what each one's pixels cost when it was last tried
        for _ in range(2):
            for i in order:
                cost, rivals = self.costs[own[i]].sum(), self.rivals[i] & self.shown
                if self.shown[i] or abs(cost - met[i]) < CHANGED * cost:
                    continue
                met[i], twins = cost, rivals & self.rivals[:, i]
                is_new = cost > self.prices[i] and not (twins & self.square).any()
                moves = [each[i]] * int(is_new) + [each[i] | rivals] * int(rivals.any())
                moves += [each[i] | twins] * int(0 < twins.sum() < rivals.sum())
                if moves:
                    self.attempt(*moves)
            for i in np.flatnonzero(self.shown):
                self.attempt(each[i])
