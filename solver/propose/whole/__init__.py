"""Read a set of edges as one solid: the simplest that lies near the ink, however rough the ink is.

Junctions play no part, and each solid brings its own camera, so this reads doodles, icons and curved solids.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import arc_length, norm
from ...catalogue import Template
from ...drawing import Drawing
from ...ink import Ink
from ...reading import Body, Marks, Reading
from ...view import View
from .guesses import POSES
from .kinds import kinds_of
from .search import Found, Search

COARSE_INK, FINE_INK = 90, 200  # samples of ink in all
SOME_CURVES, MOSTLY_CURVES = 0.04, 0.6  # shares of the ink at which curved solids are tried, and planar ones are not


@dataclass(frozen=True, eq=False)
class Match:
    reading: Reading
    cost: float  # about 0.2 for a clean fit; above 0.7, the edges are no such solid
    unexplained: float  # the share of the ink that lies on none of the solid's lines
    undrawn: float  # the share of the solid's lines that has no ink
    tolerance: float  # the distance at which ink half agrees with a line, as a share of the edges' diagonal


def read_whole(drawing: Drawing, lens: View | None, templates: Sequence[Template]) -> list[Reading]:
    """The drawing as one solid, best reading first."""
    return [match.reading for match in match_edges(drawing, range(len(drawing.edges)), lens, templates)]


def match_edges(
    drawing: Drawing,
    edges: Iterable[int],
    lens: View | None,
    templates: Sequence[Template],
    see_through: bool | None = None,
) -> list[Match]:
    """Some of a drawing's edges as one solid, best first, each in a view of its own.

    Both opaque and see-through solids are tried, unless `see_through` says which this is.
    """
    numbers = sorted(edges)
    chosen = [drawing.edges[i] for i in numbers]
    lengths = np.array([arc_length(edge.points)[-1] for edge in chosen])
    points = np.concatenate([edge.points for edge in chosen])
    middle, size = (points.min(0) + points.max(0)) / 2, float(norm(np.ptp(points, axis=0)))
    curves = lengths[[not edge.straight for edge in chosen]].sum() / lengths.sum()
    wanted = [True] * bool(curves > SOME_CURVES) + [False] * bool(
        curves < (SOME_CURVES if drawing.trusted else MOSTLY_CURVES)
    )
    families = tuple(family for curved in wanted if (family := kinds_of(tuple(templates), curved)))
    if see_through is None and any(edge.hidden for edge in chosen):
        see_through = True
    inks = [Ink.of(drawing, numbers, spacing=lengths.sum() / count) for count in (COARSE_INK, FINE_INK)]
    coarse, fine = (
        replace(ink, points=(ink.points - middle) / size, weights=ink.weights / size, spacing=ink.spacing / size)
        for ink in inks
    )
    lens = lens or View(np.eye(3))
    near = View(
        np.eye(3), lens.convergence * size, centre=(lens.centre - middle) / size if lens.convergence else np.zeros(2)
    )
    modes = (False, True) if see_through is None else (see_through,)
    found = Search(families, modes, coarse, fine, near, drawing.shake / size).run()
    page = View(np.eye(3), lens.convergence, centre=middle + size * near.centre)
    return [_match(found, i, fine, page, middle, size) for i in range(len(found.costs))]


def _match(found: Found, i: int, ink: Ink, page: View, middle: np.ndarray, size: float) -> Match:
    guess, traces, gaps = found.guesses[i : i + 1], found.traces[i : i + 1], found.gaps[i : i + 1]
    shape, rotation, n = found.kinds[guess.kinds[0]].fine, guess.views[0], traces.along.shape[1]
    targets, trust = gaps.pulls(1.5 * found.tolerance)
    marks = Marks(traces.ends, traces.along, middle + size * targets, gaps.normals, np.sqrt(trust * size))[0]
    missed, lengths = gaps.misses(1.5 * found.tolerance)[0] > 0.5, gaps.lengths[0]
    balance = np.bincount(ink.edges, np.where(missed[n:], -1, 1))
    edges = frozenset(np.flatnonzero(balance > 0).tolist())
    position = size * guess.positions[0] @ rotation
    body = Body(
        shape,
        size * guess.parameters[0, : shape.size],
        position,
        POSES[guess.poses[0]],
        False,
        marks[np.flatnonzero(trust[0] > 0)],
        edges,
    )
    reading = Reading(
        replace(page, rotation=rotation, shear=guess.cameras[0, 3:]), (body,), (), bool(guess.see_through[0])
    )
    undrawn, unexplained = (
        np.average(missed[part], weights=lengths[part] + 1e-12) for part in (slice(n), slice(n, None))
    )
    return Match(reading, float(found.costs[i]), float(unexplained), float(undrawn), found.tolerance)
