"""Read a drawing as an assembly: under each likely view, propose parts from partial evidence and search among them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..cameras.lenses import guess_views
from ..clues import Arcs, Segments
from ..drawing import Drawing
from ..ink import Ink
from ..propose.partial import propose
from ..propose.partial.evidence import Evidence
from ..reading import Reading
from ..refine.limits import adjust_within_limits
from ..view import View
from .energy import energy, figures_of
from .figure import Page
from .grow import grown, marked
from .pool import Pool
from .search import Search

MOST_VIEWS = 4
RIVAL_VIEW = 0.75  # a view with this share of the best one's votes is tried too
GOOD_ENOUGH = 0.1  # of the ink: a reading whose picture costs less ends the search
# The length of far edges found drawn on one solid, from which the drawing may be see-through, and surely is.
MAY_BE_SEE_THROUGH, SEE_THROUGH = 0.1, 0.3


def assemble(drawing: Drawing, lens: View | None) -> list[Reading]:
    segments, arcs, ink = Segments.of(drawing), Arcs.of(drawing), Ink.of(drawing)
    votes = guess_views(segments, arcs, lens)[:MOST_VIEWS]
    readings: list[Reading] = []
    for option in votes:
        if option.share < RIVAL_VIEW * votes[0].share:
            break
        for reading in _under(Evidence(drawing, segments, arcs, ink, option.view), ink):
            readings.append(reading)
            if energy(reading, drawing, ink).picture < GOOD_ENOUGH * ink.weights.sum():
                return readings
    return readings


def _under(evidence: Evidence, ink: Ink) -> Iterator[Reading]:
    proposed = propose(evidence)
    pool = Pool(proposed, Page(ink, evidence.view, evidence.drawing.tolerance, bool(ink.hidden.any())))
    for see_through in _modes(pool):
        page = replace(pool.page, see_through=see_through)
        layout = Search(pool if see_through == pool.page.see_through else Pool(proposed, page)).run()
        if layout.figures:
            reading = Reading(page.view, marked(grown(layout)), see_through=see_through)
            yield remarked(adjust_within_limits(reading, page.view.loose, 3).reading, evidence.drawing, ink)


def _modes(pool: Pool) -> list[bool]:
    """Whether to take the drawing for see-through: no, yes, or each in turn. Lines cross only if it is."""
    ink, far_edges = pool.page.ink, pool.far_edges_drawn()
    edges = len(np.unique(ink.edges))
    if ink.hidden.any() or (far_edges > SEE_THROUGH and ink.crossings > 0.15 * edges):
        return [True]
    return [False, True] if far_edges > MAY_BE_SEE_THROUGH and ink.crossings >= edges // 12 else [False]


def remarked(reading: Reading, drawing: Drawing, ink: Ink) -> Reading:
    return replace(reading, bodies=marked(figures_of(reading, drawing, ink)))
