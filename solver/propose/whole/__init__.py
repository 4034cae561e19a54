"""Read a set of edges as one solid: the simplest that lies near the ink, however rough the ink is.

Junctions play no part, and each solid brings its own camera, so this reads doodles, icons and curved solids.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from ...arrays import components, norm
from ...catalogue import Template
from ...catalogue.forms import Turned
from ...drawing import Drawing
from ...view import View
from .handles import side_loops, with_handle
from .match import Match, match_edges

__all__ = ["Match", "match_drawing", "match_edges"]

HANDLE_PRICE = 0.02  # about one dimension more
CENTRING_PRICE = 0.04  # for moving ink from where it was drawn
DOUBTFUL = 0.08  # a match that leaves more than this share of the ink and lines unpaired earns a second look
FARTHEST_DRIFT, SMALLEST_HOLE = 0.3, 0.18  # as shares of the drawing's diagonal


def match_drawing(drawing: Drawing, lens: View | None, templates: Sequence[Template]) -> list[Match]:
    """The drawing as one solid, or as a round one with handles, best first."""
    matches = match_edges(drawing, range(len(drawing.edges)), lens, templates)
    if not drawing.trusted:
        matches += _handled(drawing, lens, templates)
    if matches and matches[0].unexplained + matches[0].undrawn > DOUBTFUL and (centred := _concentric(drawing)):
        again = match_edges(centred, range(len(drawing.edges)), lens, templates)
        matches += [replace(match, cost=match.cost + CENTRING_PRICE) for match in again if _is_turned(match, templates)]
    return sorted(matches, key=lambda match: match.cost)


def _handled(drawing: Drawing, lens: View | None, templates: Sequence[Template]) -> list[Match]:
    sides = side_loops(drawing)
    if not sides:
        return []
    rest = set(range(len(drawing.edges))).difference(*(loop.edges for loops in sides for loop in loops))
    return [
        replace(match, reading=reduce(with_handle, sides, match.reading), cost=match.cost + HANDLE_PRICE * len(sides))
        for match in match_edges(drawing, rest, lens, templates)
        if _is_turned(match, templates) and match.reading.bodies[0].shape.template != "tube"  # a mug has a floor
    ]


def _is_turned(match: Match, templates: Sequence[Template]) -> bool:
    """Whether the solid is round about an upright axis."""
    body = match.reading.bodies[0]
    turned = {"revolution", *(template.id for template in templates if isinstance(template.form, Turned))}
    return body.shape.template in turned and abs(body.rotation[2, 2]) == 1


def _concentric(drawing: Drawing) -> Drawing | None:
    """If the drawing is two curved figures that do not meet, the same with the smaller moved to the larger's middle.

    Nothing ties a hole's lines to the outline around them, so they drift as a whole.
    """
    ends = np.array([edge.ends for edge in drawing.edges])
    labels = components(len(drawing.vertices), ends)[ends[:, 0]]
    figures = [[drawing.edges[i] for i in np.flatnonzero(labels == label)] for label in np.unique(labels)]
    if len(figures) != 2 or any(all(edge.straight for edge in figure) for figure in figures):
        return None
    inks = [np.concatenate([edge.points for edge in figure]) for figure in figures]
    small = int(np.argmin([np.ptp(ink[:, 0]) for ink in inks]))
    inner, outer = ((ink.min(0) + ink.max(0)) / 2 for ink in (inks[small], inks[1 - small]))
    if norm(outer - inner) > FARTHEST_DRIFT or np.ptp(inks[small][:, 0]) < SMALLEST_HOLE:
        return None
    moved = {edge: replace(edge, points=edge.points + outer - inner) for edge in figures[small]}
    return replace(drawing, edges=tuple(moved.get(edge, edge) for edge in drawing.edges))
