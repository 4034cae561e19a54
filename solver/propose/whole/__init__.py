"""Read a set of edges as one solid: the simplest that lies near the ink, however rough the ink is.

Junctions play no part, and each solid brings its own camera, so this reads doodles, icons and curved solids.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ...catalogue import Template
from ...catalogue.forms import Turned
from ...core.drawing import Drawing
from ...core.view import View
from .handles import side_loops, with_handle
from .match import Match, match_edges

__all__ = ["Match", "match_drawing"]

HANDLE_PRICE = 0.02  # about one dimension more


def match_drawing(drawing: Drawing, lens: View | None, templates: Sequence[Template]) -> list[Match]:
    """The drawing as one solid, or as a round one with handles, best first."""
    matches = match_edges(drawing, range(len(drawing.edges)), lens, templates)
    if not drawing.trusted:
        matches += _handled(drawing, lens, templates)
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
