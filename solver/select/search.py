"""Local search over sets of figures: add the one that gains most, seat the others anew, drop and swap."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from .figure import Figure
from .picture import draw
from .pool import Pool, price
from .seats import seats
from .structure import Frame, Structure

MOST_PARTS = 40
SEATS_DRAWN = 14  # of a figure's seats, those that hold together best
TRIALS = 8  # figures tried for one place in the model
SURPRISE = 0.04  # how much more than its hope a figure may gain
PROGRESS = 2e-3  # a smaller gain is none


@dataclass(frozen=True, eq=False)
class Layout:
    """Figures at their depths, and what that costs."""

    figures: tuple[Figure, ...]
    slides: Floats
    cost: float
    explained: Floats  # (ink,)
    links: Floats  # (figures, figures)


def best_of(figures: tuple[Figure, ...], slides: Floats, moving: Bools | None = None) -> Layout:
    """The figures at these slides, or with the `moving` ones at whichever of their seats is best."""
    frame = Frame(figures)
    options = slides[None] if moving is None or moving.all() else seats(frame, slides, moving)
    structure = Structure(frame, options)
    drawn = np.argsort(structure.cost, kind="stable")[:SEATS_DRAWN]
    columns = [column if np.ptp(column) else column[:1] for column in options[drawn].T]
    picture = draw(figures, columns, structure.cuts[drawn])
    costs = picture.cost + structure.cost[drawn] + sum(price(figure.body) for figure in figures)
    best = int(costs.argmin())
    return Layout(figures, options[drawn[best]], float(costs[best]), picture.explained[best], structure.links[drawn[best]])


class Search:
    def __init__(self, pool: Pool) -> None:
        self.pool, ink = pool, pool.page.ink
        self.empty = Layout((), np.zeros(0), float(ink.weights.sum()), np.zeros(len(ink.weights)), np.zeros((0, 0)))
        self.letdowns = np.zeros(len(pool))  # by how much each entry fell short of its hope when last tried

    def run(self) -> Layout:
        layout = self.fill(self.empty)
        for figure in layout.figures:
            if figure in layout.figures:
                layout = self.replace(layout, figure)
        self.letdowns[:] = 0
        return self.fill(layout)

    def fill(self, layout: Layout, banned: Figure | None = None) -> Layout:
        """Add figures for as long as that pays."""
        while len(self.pool) and len(layout.figures) < MOST_PARTS:
            larger = self.add(layout, banned)
            if larger.cost > layout.cost - PROGRESS:
                break
            layout = self.reseat(larger)
        return layout

    def add(self, layout: Layout, banned: Figure | None) -> Layout:
        hopes = self.pool.hopes(layout.figures, layout.explained)
        ranks, best = hopes - self.letdowns, layout
        last = np.arange(len(layout.figures) + 1) == len(layout.figures)
        for entry in np.argsort(-ranks, kind="stable")[:TRIALS].tolist():
            if ranks[entry] + SURPRISE < layout.cost - best.cost:
                break
            figure = self.pool.figure(entry)
            if figure is not banned and figure not in layout.figures and (layout.figures or not figure.body.cutter):
                tried = best_of((*layout.figures, figure), np.append(layout.slides, 0), last)
                self.letdowns[entry] = 0.8 * max(hopes[entry] - (layout.cost - tried.cost), 0)
                best = min(best, tried, key=lambda option: option.cost)
        return best

    def reseat(self, layout: Layout) -> Layout:
        """Slide each earlier figure, alone or with all that rest on it, if it is better off now that another has come."""
        count = len(layout.figures)
        groups = {tuple(group) for i in range(count - 1) for group in (np.arange(count) == i, _joined(layout.links, i))}
        for group in sorted(groups, reverse=True) if count > 2 else ():
            tried = best_of(layout.figures, layout.slides, np.array(group))
            layout = tried if tried.cost < layout.cost - PROGRESS else layout
        return layout

    def replace(self, layout: Layout, figure: Figure) -> Layout:
        """Do without a figure, if the model is better so or with others in its place."""
        kept = np.array([other is not figure for other in layout.figures])
        figures = tuple(other for other in layout.figures if other is not figure)
        rest = best_of(figures, layout.slides[kept]) if any(not other.body.cutter for other in figures) else self.empty
        tried = self.fill(rest, banned=figure)
        return tried if tried.cost < layout.cost - PROGRESS else layout


def _joined(links: Floats, first: int) -> Bools:
    """The figures that rest on one, directly or through others."""
    group = np.arange(len(links)) == first
    for _ in range(len(links)):
        group = group | (links[group] > 0.5).any(0)
    return group
