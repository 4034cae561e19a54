"""Read a drawing as an assembly: under each likely view, propose parts from partial evidence and search among them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...cameras.lenses import guess_views
from ...cameras.vote import Vote, oddness
from ...core.clues import Arcs, Segments
from ...core.drawing import Drawing
from ...core.ink import Ink
from ...core.reading import Reading
from ...core.view import Loose, View, turned
from ...propose.partial import propose
from ...propose.partial.evidence import Evidence
from ...propose.partial.pieces import with_pieces
from ...propose.partial.tilted import ALONG_AN_AXIS, barrels
from ...refine.limits import adjust_within_limits
from ..energy import layout_of, prices
from ..energy.figure import FLUSH
from ..energy.layout import Layout
from ..energy.page import Page
from .copies import with_copies
from .correspondences import reading_of
from .grow import grown, tucked_under
from .pool import Pool
from .search import MOST_EFFORT, Search

# The search's cost grows as the square of the edges, and with more it is seldom as good as a blockout. One that runs
# close beside another counts twice.
MOST_EDGES = 52
MOST_VIEWS = 4
# A view is tried if it has this share of the best one's votes, or the lesser share if no start so far is fair.
CLOSE_VIEW, RIVAL_VIEW = 0.93, 0.7
GOOD_ENOUGH, PROMISING, FAIR = 0.08, 0.15, 0.25  # flaws in a start's picture, as a share of the ink
CONTENDER = 0.04  # a start that is behind the best by less than this share of the ink is finished too
HOPELESS = 1.5  # finishing does not make a start cheaper by this factor
TIGHT = 0.6  # in tolerances: a gap this narrow is surely none
SPOILT = 0.12  # a picture that the joint fit makes this much dearer
# The length of far edges found drawn on one solid, from which the drawing may be see-through, and surely is.
MAY_BE_SEE_THROUGH, SEE_THROUGH = 0.1, 0.3
SURE_CROSSINGS, CROSSINGS_AN_EDGE = 3, 0.15  # with those far edges, more crossings than the two together are proof
EDGES_A_CROSSING = 12  # a see-through drawing has no more edges than this for each crossing
FEW_STRAIGHT = 0.4  # straight ink that is less than this share of the curved does not fix the azimuth


def assemble(drawing: Drawing, lens: View | None, ink: Ink, most: float = 1.0) -> list[Reading]:
    """One search is started under each likely view, and the most promising one or two are finished, if any is.

    `most` is the highest energy that is of use, as a share of the ink.
    """
    if len(drawing.edges) > MOST_EDGES or len(drawing.edges) * (1 + ink.doubled) > MOST_EDGES:
        return []
    pieced = with_pieces(drawing)
    segments, arcs, total = Segments.of(pieced), Arcs.of(pieced), ink.weights.sum()
    best, *rivals = guess_views(segments, arcs, lens)[:MOST_VIEWS]
    starts: list[tuple[float, Search, Layout]] = []
    for option in (best, *_along_barrels(best, segments, arcs), *rivals):
        flaws = min((start.flaws / total for *_, start in starts if not start.topples), default=1)
        if starts and (flaws < GOOD_ENOUGH or option.share < best.share * (CLOSE_VIEW if flaws < FAIR else RIVAL_VIEW)):
            break
        if sum(search.effort for _, search, _ in starts) > MOST_EFFORT / 2:
            break
        for search in _searches(Evidence(pieced, segments, arcs, ink, option.view)):
            if start := search.start():
                starts.append((start.cost + prices.ODD_VIEW * float(oddness(option.view)), search, start))
    starts.sort(key=lambda entry: entry[0])
    finished = [
        search.finish(start)
        for cost, search, start in starts[:2]
        if cost < min(starts[0][0] + CONTENDER * total, HOPELESS * most * total) and start.flaws < PROMISING * total
    ]
    return [_reading(layout, drawing) for layout in finished]


def _along_barrels(best: Vote, segments: Segments, arcs: Arcs) -> list[Vote]:
    """Where few lines fix the azimuth, a barrel that leans does: the view turned so that it leans along X."""
    if Loose.AZIMUTH not in best.view.loose or segments.lengths.sum() > FEW_STRAIGHT * arcs.weights.sum():
        return []
    ways = barrels(segments, arcs).toward @ best.view.rotation
    leaning = ways[np.abs(ways[:, 2]) < ALONG_AN_AXIS][:1]
    return [
        Vote(replace(best.view, rotation=turned(best.view.rotation, -np.arctan2(y, x))), best.share)
        for x, y, _ in leaning
    ]


def _searches(evidence: Evidence) -> Iterator[Search]:
    proposed, ink = propose(evidence), evidence.ink
    page = Page(ink, evidence.view, evidence.drawing.tolerance, bool(ink.hidden.any()))
    first = Pool.of(proposed, page)
    for see_through in _modes(first) if first else ():
        pool = first if see_through == page.see_through else Pool.of(proposed, replace(page, see_through=see_through))
        if pool:
            yield Search(pool)


def _modes(pool: Pool) -> list[bool]:
    """Whether to take the drawing for see-through: no, yes, or each in turn. Lines cross only if it is."""
    ink, far_edges = pool.page.ink, pool.far_edges_drawn()
    edges = len(np.unique(ink.edges))
    if ink.hidden.any() or (far_edges > SEE_THROUGH and ink.crossings > SURE_CROSSINGS + CROSSINGS_AN_EDGE * edges):
        return [True]
    return [False, True] if far_edges > MAY_BE_SEE_THROUGH and ink.crossings >= edges // EDGES_A_CROSSING else [False]


def _reading(layout: Layout, drawing: Drawing) -> Reading:
    """The layout fitted as a whole, and matched to the ink again from there.

    If closing every narrow gap spoils the picture, some were thin walls, and only the narrowest are closed.
    """
    layout, page = grown(layout), layout.figures[0].page
    for leeway in (float(FLUSH), TIGHT):
        fitted = layout_of(adjust_within_limits(reading_of(layout, leeway), steps=3).reading, drawing, page.ink)
        if fitted.misfit < layout.misfit + SPOILT:
            break
    return reading_of(with_copies(grown(tucked_under(fitted.pruned()))), TIGHT)
