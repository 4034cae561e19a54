"""Local search over sets of figures: add the one that gains most, seat the others anew, drop and swap."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from . import prices
from .figure import Figure
from .picture import draw
from .pool import Pool, price
from .seats import Places, seats, steps
from .structure import Frame, Structure

MOST_PARTS = 40
SEATS_DRAWN = 14  # of a figure's seats, those that hold together best
TRIALS = 8  # figures tried for one place in the model
MOST_TRIALS = 500  # in all: a tangle gets the best that was found by then
REPEAT = 1.5  # a figure like one already chosen ranks this much higher
SURPRISE = 0.04  # how much more than its hope a figure may gain
CAUTION = 8.0  # how heavily a figure's doubts count against its gain when the next one is chosen
RESTARTS = ((CAUTION, True), (0.0, True))  # the caution of each, and whether plain solids go first
FLAWLESS = 0.035  # as a share of the ink
CHEAPEST = 0.06  # no figure adds less than this to a layout's description
BEHIND = 0.2  # a new start is given up when it is sure to end this far behind the best layout
PROGRESS = 2e-3  # a smaller gain is none


@dataclass(frozen=True, eq=False)
class Layout:
    """Figures at their depths, and what that costs."""

    figures: tuple[Figure, ...]
    slides: Floats
    cost: float
    flaws: float  # the part of that which a right reading would not have
    explained: Floats  # (ink,)
    locks: Bools  # (figures, figures)
    touches: Bools  # (figures, figures)
    doubts: Floats  # (figures,): each one's price, and that of its undrawn edges
    needs: Floats  # (figures,): the ink that only it accounts for


def best_of(figures: tuple[Figure, ...], slides: Floats, moving: Bools | None = None, places: Places = seats) -> Layout:
    """The figures at these slides, or with the `moving` ones at whichever of their `places` is best."""
    frame = Frame(figures)
    options = slides[None] if moving is None or moving.all() else places(frame, slides, moving)
    structure = Structure(frame, options)
    drawn = np.argsort(structure.cost, kind="stable")[:SEATS_DRAWN]
    columns = [column if np.ptp(column) else column[:1] for column in options[drawn].T]
    picture = draw(figures, columns, structure.cuts[drawn])
    own_prices = np.array([price(figure.body) for figure in figures])
    costs = picture.cost + structure.cost[drawn] + own_prices.sum()
    best, ink = int(costs.argmin()), figures[0].page.ink
    credits = np.zeros((len(figures) + 1, len(ink.weights)))
    for row, figure, credit in zip(credits, figures, picture.credits, strict=False):
        row[figure.claims[0]] = credit[best]
    needs = np.maximum(credits[:-1] - np.sort(credits, axis=0)[-2], 0) @ ink.weights
    seat, doubts = drawn[best], own_prices + picture.undrawn[best]
    locks, touches = structure.locks[seat], structure.touches[seat]
    return Layout(
        figures,
        options[seat],
        float(costs[best]),
        float(picture.cost[best] + structure.flaws[seat]),
        picture.explained[best],
        locks,
        touches,
        doubts,
        needs,
    )


class Search:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.ink, self.trials = pool, pool.page.ink, 0
        none, total = np.zeros(0), float(self.ink.weights.sum())
        self.empty = Layout((), none, total, total, 0 * self.ink.weights, none, none, none, none)

    def start(self) -> Layout:
        """What is drawn whole goes first, and so the picture is peeled from front to back."""
        return self.fill(self.empty, CAUTION) if len(self.pool) else self.empty

    def finish(self, layout: Layout) -> Layout:
        """Improve on the start. While it is flawed, start again: plain solids first, then large gains first."""
        best = self.improve(layout)
        for caution, plain_first in RESTARTS:
            is_plain = all(self.pool.plain[self.pool.entries_of(figure)] for figure in best.figures)
            if best.flaws > FLAWLESS * self.empty.cost or (caution and not is_plain):
                other = self.fill(self.empty, caution, self.pool.plain | (not plain_first), best.cost + BEHIND)
                best = self.challenge(best, self.fill(other, caution, True, best.cost + BEHIND))
        return best

    def challenge(self, best: Layout, other: Layout) -> Layout:
        is_new = set(other.figures) != set(best.figures)
        return _better(best, self.improve(other)) if is_new and other.cost < best.cost + 2 * BEHIND else best

    def improve(self, layout: Layout) -> Layout:
        """Take each figure out in turn, alone and with its smaller neighbours, and keep a better filling of the gap."""
        if not layout.figures:
            return layout
        tried: set[Figure] = set()
        layout = self.reseat(layout, loose_only=False)
        while len(tried) < MOST_PARTS and (left := [i for i, f in enumerate(layout.figures) if f not in tried]):
            i = max(left, key=lambda i: layout.doubts[i] / (layout.needs[i] + 1e-9))
            figure, alone = layout.figures[i], np.arange(len(layout.figures)) == i
            tried.add(figure)
            group = alone | (layout.touches[i] & (layout.needs < layout.needs[i]))
            others, alike = ~self.pool.entries_of(figure), self.pool.alike(figure)
            simpler = alike & (self.pool.prices.ravel() < price(figure.body) - prices.NUMBER - prices.CUTTER)
            attempts = (
                [(alone, simpler)] * int(simpler.any())
                + [(alone, others)]
                + [(group, others), (group, ~alike)] * int(group.sum() > 1)
            )
            for gone, allowed in attempts:
                other = self.fill(self.reseat(self.without(layout, gone)), CAUTION, allowed, layout.cost)
                if _better(layout, other) is other:
                    layout = other
                    break
        return _sunk_in(self.reseat(self.reseat(_better(layout, _on_their_feet(layout)), loose_only=False)))

    def fill(self, layout: Layout, caution: float, allowed: Bools | bool = True, to_beat: float = np.inf) -> Layout:
        """Add figures for as long as that pays. With `caution`, one that is drawn whole goes before a larger one."""
        letdowns = np.zeros(len(self.pool))  # by how much each entry fell short of its hope when last tried
        while len(layout.figures) < MOST_PARTS:
            affordable = (to_beat - layout.cost + layout.flaws) / CHEAPEST
            if affordable < 1:
                break
            least_hope = max(0.7 * (layout.cost - to_beat) / affordable if to_beat < np.inf else 0, 0) - SURPRISE
            larger = self.add(layout, caution, letdowns, allowed, least_hope)
            if larger is layout:
                break
            layout = self.prune(self.reseat(larger))
        return layout

    def add(self, layout: Layout, caution: float, letdowns: Floats, allowed: Bools | bool, least: float) -> Layout:
        hopes, doubts = self.pool.hopes(layout.figures, layout.explained)
        hopeful = np.flatnonzero((hopes > least) & allowed)
        favour = np.where(self.pool.repeats(layout.figures), REPEAT, 1)
        ranks = favour * _worth(hopes, doubts, caution) - letdowns
        best, most = layout, -np.inf
        last = np.arange(len(layout.figures) + 1) == len(layout.figures)
        for entry in hopeful[np.argsort(-ranks[hopeful], kind="stable")[:TRIALS]].tolist():
            if ranks[entry] + SURPRISE < most or self.trials > MOST_TRIALS:
                break
            figure = self.pool.figure(entry)
            if figure in layout.figures:
                continue
            tried = best_of((*layout.figures, figure), np.append(layout.slides, 0), last)
            gain, self.trials = layout.cost - tried.cost, self.trials + 1
            worth = favour[entry] * _worth(
                gain,
                max(
                    tried.doubts[-1], tried.cost - layout.cost + (tried.explained - layout.explained) @ self.ink.weights
                ),
                caution,
            )
            letdowns[entry] = 0.8 * max(ranks[entry] + letdowns[entry] - worth, 0)
            if gain > PROGRESS and worth > most:
                best, most = tried, worth
        return best

    def reseat(self, layout: Layout, loose_only: bool = True) -> Layout:
        """Slide each group of figures that are locked together, or else each figure, if it is better off elsewhere."""
        count = len(layout.figures)
        groups = (
            {tuple(_joined(layout.locks, i)) for i in range(count)}
            if loose_only
            else map(tuple, np.eye(count, dtype=bool))
        )
        for group in sorted(groups, reverse=True)[: -1 if loose_only else None]:
            if not all(group):
                layout = _better(layout, best_of(layout.figures, layout.slides, np.array(group)))
        return layout

    def prune(self, layout: Layout) -> Layout:
        """Drop the figures that later ones have made needless."""
        for figure in [f for f, needless in zip(layout.figures, layout.needs < layout.doubts, strict=True) if needless]:
            if figure in layout.figures:
                layout = _better(layout, self.without(layout, np.array([f is figure for f in layout.figures])))
        return layout

    def without(self, layout: Layout, gone: Bools) -> Layout:
        figures = tuple(figure for figure, is_gone in zip(layout.figures, gone, strict=True) if not is_gone)
        return self.empty if all(figure.body.cutter for figure in figures) else best_of(figures, layout.slides[~gone])


def _on_their_feet(layout: Layout) -> Layout:
    """All that end out of sight above, as legs do, stood on one ground, and the rest seated on them as one."""
    frame = Frame(layout.figures)
    legs = (
        np.isin(
            np.arange(len(layout.figures)),
            frame.owners[frame.sides.open & (frame.sides.axes == 2) & (frame.sides.signs > 0)],
        )
        & ~frame.cutters
    )
    if legs.sum() < 2 or legs.all():
        return layout
    feet = frame.bounds[:, 0, 2]
    rates = frame.view.eye[2] - frame.view.convergence * feet
    ground = (feet + layout.slides * rates)[legs].min()
    slides = np.where(legs & (rates > 0.1), (ground - feet) / np.maximum(rates, 0.1), layout.slides)
    return best_of(layout.figures, slides, ~legs)


def _sunk_in(layout: Layout) -> Layout:
    """A figure that passes into a round or sloping one has no seat there: only the picture tells its depth."""
    for i in np.flatnonzero(Frame(layout.figures).blending.any(1) & ~layout.locks.any(1))[1:]:
        layout = _better(layout, best_of(layout.figures, layout.slides, np.arange(len(layout.figures)) == i, steps))
    return layout


def _worth(gain: Floats, doubt: Floats, caution: float) -> Floats:
    """A gain as the search ranks it: the less for its doubts, but a gain still."""
    return gain * np.abs(gain) / (np.abs(gain) + caution * doubt + 1e-9)


def _better(layout: Layout, other: Layout) -> Layout:
    return other if other.cost < layout.cost - PROGRESS else layout


def _joined(links: Bools, first: int) -> Bools:
    """The figures that rest on one, directly or through others."""
    group = np.arange(len(links)) == first
    for _ in range(len(links)):
        group = group | links[group].any(0)
    return group
