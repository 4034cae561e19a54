"""Search for the solids that some of a drawing's edges show, and give them as readings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...catalogue import CATALOGUE, Template
from ...core.arrays import WAYS, Floats, middle_and_diagonal
from ...core.drawing import Drawing, Edge
from ...core.ink import Ink
from ...core.reading import Body, Correspondences, Reading
from ...core.view import Loose, View
from .doubt import doubt
from .guesses import POSES
from .kinds import Kind, families_of
from .search import Found, SolidSearch

COARSE_INK, FINE_INK = 90, 200  # samples of ink in all
SOME_CURVES, MOSTLY_CURVES = 0.04, 0.6  # shares of the ink at which curved solids are tried, and planar ones are not
CURVE_HIDES = 3  # a traced curve may be this many straight edges, with their corners rounded off
LOOSE_WEIGHT = 0.3  # of a straight line that ends at no corner: it is more likely a stripe than an edge
MOST_DOUBT = 0.72  # above this, the ink is more often a flat figure than a rough solid
THINNEST = 0.01  # ink that is narrower than this share of its length is a line, and no solid
SPECIAL_BOXES = ("cube", "post")  # given as cuboids: refining can better tell whether two sides are equal
AGREEMENT = 1.2  # ink within this many tolerances of a line is explained by it


@dataclass(frozen=True, eq=False)
class Match:
    reading: Reading
    cost: float  # ranks the matches of one set of edges: about 0.15 for a clean fit
    doubt: float  # on a fixed scale, from about 0.05 for an exact drawing
    unexplained: float  # the share of the ink that lies on none of the solid's lines
    undrawn: float  # the share of the solid's lines that has no ink
    tolerance: float  # the distance at which ink half agrees with a line, as a share of the edges' diagonal

    @property
    def plausible(self) -> bool:
        """Whether a person could have meant this solid by those edges."""
        return self.doubt < MOST_DOUBT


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
    lengths = drawing.lengths[numbers]
    if not lengths.any():
        return []
    points = np.concatenate([edge.points for edge in chosen])
    middle, size = middle_and_diagonal(points)
    curves = float(np.average([not edge.straight for edge in chosen], weights=lengths))
    lines = sum(1 if edge.straight else CURVE_HIDES for edge in chosen)
    families = _families(templates, curves, lines, drawing.trusted)
    if not families or np.ptp(points @ WAYS.T, axis=0).min() <= THINNEST * size:
        return []
    if see_through is None and (any(edge.hidden for edge in chosen) or drawing.trusted and _is_closed(chosen)):
        see_through = True
    coarse, fine = (_ink(drawing, numbers, lengths.sum() / count, middle, size) for count in (COARSE_INK, FINE_INK))
    page = lens if lens and lens.convergence else replace(lens or View(np.eye(3)), centre=middle)
    near = View(np.eye(3), page.convergence * size, centre=(page.centre - middle) / size)
    modes = (False, True) if see_through is None else (see_through,)
    # A polyhedron's far edges always pass behind a near one.
    is_uncrossed = see_through is None and not fine.crossings
    tried = {kinds: (False,) if is_uncrossed and not kinds[0].curved else modes for kinds in families}
    found = SolidSearch(tried, coarse, fine, near, lens, drawing.shake / size, curves).run()
    return [_match(found, i, fine, page, middle, size, drawing.trusted) for i in range(len(found.costs))]


def _families(templates: Sequence[Template], curves: float, lines: int, trusted: bool) -> tuple[tuple[Kind, ...], ...]:
    """A hand may bend a straight edge, but a graph's curves are meant."""
    wanted = {True: curves > SOME_CURVES, False: curves <= (SOME_CURVES if trusted else MOSTLY_CURVES)}
    return tuple(kinds for curved in wanted if wanted[curved] for kinds in families_of(templates, curved, lines))


def _is_closed(edges: list[Edge]) -> bool:
    """In a wireframe, three lines meet at each corner. Where hidden lines are left out, some corners have fewer."""
    degrees = np.bincount([end for edge in edges if edge.ends[0] != edge.ends[1] for end in edge.ends], minlength=1)
    return not np.isin(degrees, (1, 2)).any()


def _ink(drawing: Drawing, numbers: list[int], spacing: float, middle: Floats, size: float) -> Ink:
    """The ink, centred, with a diagonal of one."""
    ink = Ink.of(drawing, numbers, spacing=spacing)
    loose = (drawing.degrees == 1).all(1) & [edge.straight for edge in drawing.edges]
    loose[ink.edges[(ink.points @ WAYS.T).argmax(0)]] = False  # the outline is never a stripe
    weights = ink.weights * np.where(loose[ink.edges], LOOSE_WEIGHT, 1)
    return replace(ink, points=(ink.points - middle) / size, weights=weights / size, spacing=spacing / size)


def _match(found: Found, i: int, ink: Ink, page: View, middle: Floats, size: float, trusted: bool) -> Match:
    guess, traces, gaps = found.guesses[i : i + 1], found.traces[i : i + 1], found.gaps[i : i + 1]
    kind = found.kinds[guess.kinds[0]]
    shape, rotation, n = kind.fine, guess.views[0], traces.along.shape[1]
    targets, trust = gaps.pulls(AGREEMENT * found.tolerance)
    correspondences = Correspondences(
        traces.ends, traces.along, middle + size * targets, gaps.normals, np.sqrt(trust * size)
    )[0]
    missed, lengths = gaps.misses(AGREEMENT * found.tolerance)[0] > 0.5, gaps.lengths[0] + 1e-12
    parameters = guess.parameters[0, : shape.size]
    if shape.template in SPECIAL_BOXES:
        shape, parameters = CATALOGUE["cuboid"].shape(), np.ptp(shape.basis @ parameters, axis=0)
    body = Body(
        shape,
        size * parameters,
        size * guess.positions[0] @ rotation,
        POSES[guess.poses[0]],
        correspondences=correspondences[np.flatnonzero(trust[0] > 0)],
        edges=frozenset(np.flatnonzero(np.bincount(ink.edges, np.where(missed[n:], -1, 1)) > 0).tolist()),
    )
    view = replace(
        page, rotation=rotation, shear=guess.cameras[0, 3:], loose=Loose.SLANT if guess.oblique[0] else page.loose
    )
    unexplained, undrawn = np.average(missed[n:], weights=lengths[n:]), np.average(missed[:n], weights=lengths[:n])
    reading = Reading(view, (body,), see_through=bool(guess.see_through[0]))
    return Match(
        reading,
        float(found.costs[i]),
        doubt(kind, gaps, ink, found.prices[i], trusted),
        float(unexplained),
        float(undrawn),
        found.tolerance,
    )
