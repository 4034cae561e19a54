"""Read a set of edges as one solid: the simplest that lies near the ink, however rough the ink is.

Junctions play no part, and each solid brings its own camera, so this reads doodles, icons and curved solids.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from ...catalogue import Template
from ...catalogue.forms import Turned
from ...core.arrays import box_of, norm
from ...core.drawing import Drawing
from ...core.view import View
from .handles import side_loops, with_handle
from .match import Match, match_edges

__all__ = ["Match", "match_drawing"]

HANDLE_PRICE = 0.02  # about one dimension more
IMPLAUSIBLE = 0.03  # settles a near tie for the solid that a person could have meant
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
    return sorted(matches, key=lambda match: match.cost + IMPLAUSIBLE * (not match.plausible))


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

    Nothing constraints a hole's lines to the outline around them, so they drift as a whole.
    """
    figures = [[drawing.edges[i] for i in np.flatnonzero(drawing.webs == web)] for web in np.unique(drawing.webs)]
    if len(figures) != 2 or any(all(edge.straight for edge in figure) for figure in figures):
        return None
    inks = [np.concatenate([edge.points for edge in figure]) for figure in figures]
    small = int(np.argmin([np.ptp(ink[:, 0]) for ink in inks]))
    drift = box_of(inks[1 - small]).mean(0) - box_of(inks[small]).mean(0)
    if norm(drift) > FARTHEST_DRIFT or np.ptp(inks[small][:, 0]) < SMALLEST_HOLE:
        return None
    moved = {edge: replace(edge, points=edge.points + drift) for edge in figures[small]}
    vertices = drawing.vertices.copy()
    vertices[drawing.ends[drawing.webs == small]] += drift
    return replace(drawing, vertices=vertices, edges=tuple(moved.get(edge, edge) for edge in drawing.edges))
