"""Local search over sets of figures: add the one that gains most, then take each out in turn and fill the gap anew."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import numpy as np

from ...core.arrays import Bools, Floats
from ..energy import prices
from ..energy.figure import Figure
from ..energy.layout import PROGRESS, Layout
from .pool import Pool

MOST_PARTS = 40
TRIALS = 8  # figures tried for one place in the model
MOST_EFFORT = 1500  # figures drawn in trials, for a start and again to finish: a tangle gets the best found by then
CAUTION = 8.0  # how heavily a figure's doubts count against its gain when the next one is chosen
REPEAT = 1.5  # a figure like one already chosen ranks this much higher, unless gain alone is to decide
SURPRISE = 0.04  # how much more than its estimate a figure may gain
OPTIMISM = 0.2  # and by what share its estimate may be too low, and its doubts too high
LEARNING = 0.8  # an entry that falls short of its estimate is ranked lower by this share of the shortfall
FLAWLESS, USUAL_INK = 0.035, 7.0  # as a share of the ink. In a dense drawing, that much could be a whole part.
FAULTY = 0.05  # a figure with more undrawn than this may span several parts, and so may all that are like it
CHEAPEST = 0.06  # no figure adds less than this to a layout's description
BEHIND = 0.2  # a new start is given up when it is sure to end this far behind the best layout
FAIR_SHARE = 0.7  # of what is still to be gained, shared among the figures that can be afforded: the least for the next


class Search:
    """A search among one pool's entries. A layout of no figures is None."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.ink, self.total = pool, pool.page.ink, float(pool.page.ink.weights.sum())
        self.effort = 0
        self._tried: dict[tuple[Hashable, Figure], Layout] = {}  # a search passes the same way again and again

    def start(self) -> Layout | None:
        """What is drawn whole goes first, and so the picture is peeled from front to back."""
        return self._fill(None, CAUTION)

    def finish(self, start: Layout) -> Layout:
        """Improve on a start. While there is doubt, start again: with plain solids, then with unbroken edges."""
        self.effort = 0
        best = self._improve(start)
        if not (self._is_flawless(best) and all(map(self.pool.is_plain, best.figures))):
            best = self._restarted(best, self.pool.plain)
        return best if self._is_flawless(best) else self._restarted(best, self.pool.unbroken)

    def _restarted(self, best: Layout, first: Bools) -> Layout:
        """The better of a layout and a new one, which takes what it can from some entries before any other."""
        other = self._fill(None, CAUTION, first, best.cost + BEHIND)
        other = self._fill(other, CAUTION, True, best.cost + BEHIND)
        if other and set(other.figures) != set(best.figures) and other.cost < best.cost + 2 * BEHIND:
            return best.or_better(self._improve(other, best))
        return best

    def _is_flawless(self, layout: Layout) -> bool:
        return layout.flaws < FLAWLESS * min(self.total, USUAL_INK)

    def _improve(self, layout: Layout, known: Layout | None = None) -> Layout:
        """Question each figure once, the most doubtful first, unless that leads to a layout that is `known`."""
        layout = first = layout.reseated()
        questioned = set[Figure]()
        while (
            self.effort < MOST_EFFORT
            and len(questioned) < MOST_PARTS
            and (left := [f for f in layout.figures if f not in questioned])
        ):
            i = max(map(layout.figures.index, left), key=lambda i: layout.doubts[i] / (layout.needs[i] + 1e-9))
            questioned.add(layout.figures[i])
            better = (other for other in self._replacements(layout, i) if layout.or_better(other) is other)
            layout = next(better, None) or layout
            if known and set(layout.figures) == set(known.figures):
                return layout
        raised = layout.on_its_feet()
        return (raised if raised is first else raised.reseated()).sunk_in()

    def _replacements(self, layout: Layout, index: int) -> Iterator[Layout | None]:
        """Layouts without a figure: merged with another, swapped for another, or gone with its smaller neighbours."""
        figure = layout.figures[index]
        if (
            self._is_flawless(layout)
            and self.pool.is_plain(figure)
            and layout.is_drawn_whole(index)
            and not figure.body.shape.curved
        ):
            return
        own_price, others, alike = figure.price, self.pool.others(figure), self.pool.alike(figure)
        if (partner := layout.partner(index)) is not None:
            rest = layout.without(layout.only(index) | layout.only(partner))
            both = self.pool.alike(figure, layout.figures[partner]) & others & self.pool.others(layout.figures[partner])
            yield self._fill(rest, 0.0, both, layout.cost)
        simpler = alike & (self.pool.prices < own_price - prices.NUMBER - prices.CUTTER)
        group = layout.only(index) | (layout.touches[index] & (layout.needs < layout.needs[index]))
        unlike = ~alike & (layout.doubts[index] - own_price > FAULTY)
        yield from self._refilled(layout, layout.only(index), simpler, unlike, others)
        if group.sum() > 1:
            is_suspect = not (self._is_flawless(layout) or self.pool.is_plain(figure))
            yield from self._refilled(layout, group, others, ~alike & is_suspect)

    def _refilled(self, layout: Layout, gone: Bools, *choices: Bools) -> Iterator[Layout | None]:
        """With some figures gone, and the gap filled from each choice of entries in turn."""
        if rest := layout.without(gone):
            # In a wireframe no line tells depth, so the others may have been put out of place to make room.
            rest = rest.reseated() if self.pool.page.see_through and not self._is_flawless(layout) else rest.steadied()
        yield from (self._fill(rest, CAUTION, allowed, layout.cost) for allowed in choices if allowed.any())

    def _fill(
        self, layout: Layout | None, caution: float, allowed: Bools | bool = True, to_beat: float = 1e9
    ) -> Layout | None:
        """Add figures for as long as that pays, and could end at a cost below `to_beat`."""
        letdowns = np.zeros(len(self.pool.prices))
        while not layout or len(layout.figures) < MOST_PARTS:
            cost, flaws = (layout.cost, layout.flaws) if layout else (self.total, self.total)
            affordable = (to_beat - cost + flaws) / CHEAPEST
            if affordable < 1:
                break
            least = max(FAIR_SHARE * (cost - to_beat) / affordable, 0) - SURPRISE
            if not (larger := self._add(layout, caution, letdowns, allowed, least)):
                break
            layout = larger.settled
        return layout

    def _add(
        self, layout: Layout | None, caution: float, letdowns: Floats, allowed: Bools | bool, least: float
    ) -> Layout | None:
        """The best layout with one more figure, of those estimated to gain at least so much. Updates `letdowns`."""
        figures, cost = (layout.figures, layout.cost) if layout else ((), self.total)
        explained = layout.explained if layout else np.zeros(len(self.ink.weights))
        estimates, doubts = self.pool.estimates(figures, explained)
        favour = np.where(self.pool.repeats(figures), REPEAT if caution else 1, 1)
        expected = favour * _worth(estimates, doubts, caution)
        ranks, promising = expected - letdowns, np.flatnonzero((estimates > least) & allowed)
        at_best = (
            favour * _worth(estimates + OPTIMISM * (doubts + estimates / 2), (1 - OPTIMISM) * doubts, caution)
            - letdowns
            + SURPRISE
        )
        best, most = None, -np.inf
        for entry in promising[np.argsort(-ranks[promising], kind="stable")[:TRIALS]].tolist():
            if at_best[entry] < most or self.effort > MOST_EFFORT or (figure := self.pool.figure(entry)) in figures:
                continue
            tried = self._plus(layout, figure)
            gain, new_ink = cost - tried.cost, (tried.explained - explained) @ self.ink.weights
            worth = favour[entry] * _worth(np.array(gain), np.maximum(tried.doubts[-1], new_ink - gain), caution)
            letdowns[entry] = LEARNING * max(expected[entry] - worth, 0)
            if gain > PROGRESS and worth > most:
                best, most = tried, worth
        return best

    def _plus(self, layout: Layout | None, figure: Figure) -> Layout:
        key = layout and layout.key, figure
        if key not in self._tried:
            self._tried[key] = layout.plus(figure) if layout else Layout.of([figure])
        self.effort += len(self._tried[key].figures)
        return self._tried[key]


def _worth(gain: Floats, doubt: Floats, caution: float) -> Floats:
    """A gain as the search ranks it: the less for its doubts, but a gain still."""
    return gain * np.abs(gain) / (np.abs(gain) + caution * doubt + 1e-9)
