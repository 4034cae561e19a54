"""Label faces by how they stand to the three axes, and find the view in which that explains most edges.

A face is square to an axis (labels 0 to 2), runs along one (3 to 5), or is free (6). Two faces' labels settle whether
their edge runs along an axis, so a short edge that says nothing itself is still labelled by its neighbours.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from ...catalogue.skin import Faces
from ...core.arrays import Floats, Ints, cross2, dot, norm, unit
from ...core.view import Loose, View, rotation_of
from .belief import Belief
from .graph import Component

FREE = 6
LABEL_COSTS = np.array([0, 0, 0, 1.6, 1.6, 1.6, 4.5])  # nats
PER_CORNER = 0.6  # nats: a slanted face has to be flat by luck at each corner after the fourth
SLANTED, SKEW, IMPOSSIBLE = 3, 4, 5  # kinds of edge, after the three axes: in a square face, in none, and no edge
SKEW_COST = 0.6
NEVER = 1e3
BEAM = 160
AZIMUTHS, ELEVATIONS = np.radians(np.arange(2.5, 90, 5)), np.radians([7, 13, 19, 25, 31, 37, 44, 52, 61, 71])
GRID_SLACK = np.radians(3)  # how far an axis may be drawn from where the nearest view of the grid has it
EDGE_ON = np.radians(8)  # nobody draws a box from this near to straight ahead...
EDGE_ON_COST = 2.0  # ...where two axes look alike and explain too much


def _edge_kind(first: int, second: int) -> int:
    """An edge runs along the axis that both of its faces contain."""
    contained = [set(range(3)) - {label} if label < 3 else {label - 3} - {3} for label in (first, second)]
    shared = contained[0] & contained[1]
    return IMPOSSIBLE if len(shared) > 1 else min(shared, default=SLANTED if min(first, second) < 3 else SKEW)


KINDS = np.array([[_edge_kind(a, b) for b in range(7)] for a in range(7)])
# Three faces that all contain one axis meet in no point.
_AB, _AC = KINDS[:, :, None], KINDS[:, None, :]
CORNER_COSTS = NEVER * ((_AB == _AC) & (_AB < 3))


@dataclass(frozen=True, eq=False)
class Hull:
    """A component closed with faces."""

    part: Component
    faces: Faces

    @cached_property
    def sides(self) -> Ints:
        """(lines, 2): the faces beside each line."""
        left = {(face[i - 1], b): f for f, face in enumerate(self.faces) for i, b in enumerate(face)}
        return np.array([(left[a, b], left[b, a]) for a, b in self.part.ends.tolist()])

    @cached_property
    def schedule(self) -> list[tuple[int, Ints, Ints, Ints]]:
        """Faces in the order in which to label them, best supported first.

        With each: its lines to earlier faces, those faces, and the pairs of earlier faces that it meets at a corner.
        """
        beside: list[list[tuple[int, int]]] = [[] for _ in self.faces]
        for line, (f, g) in enumerate(self.sides.tolist()):
            beside[f].append((line, g))
            beside[g].append((line, f))
        meeting: list[set[int]] = [set() for _ in self.part.points]
        for f, face in enumerate(self.faces):
            for vertex in face:
                meeting[vertex].add(f)
        support = {f: 1e-3 * len(face) for f, face in enumerate(self.faces)}
        steps = []
        while support:
            f = max(support, key=support.__getitem__)
            del support[f]
            known = np.array([pair for pair in beside[f] if pair[1] not in support], int).reshape(-1, 2)
            met = [meeting[v] for v in self.faces[f] if len(meeting[v]) == 3 and meeting[v].isdisjoint(support)]
            steps.append((f, known[:, 0], known[:, 1], np.array([list(m - {f}) for m in met], int).reshape(-1, 2)))
            for _, g in beside[f]:
                if g in support:
                    support[g] += 1
        return steps

    @cached_property
    def chords(self) -> tuple[Floats, Floats, Floats]:
        """Each line's middle, its step from end to end, and the spread of that step at a noise of one."""
        starts, stops = self.part.points[self.part.ends.T]
        return (starts + stops) / 2, stops - starts, norm(self.part.spans[self.part.ends])


def headings(lens: View, angles: Floats, places: Floats) -> Floats:
    """(views, places, 3, 2): the way in which each axis runs on the page."""
    axes = rotation_of(angles).swapaxes(-1, -2)[:, None]
    flat = replace(lens, rotation=np.eye(3))
    return unit(flat.heading(places[:, None] if lens.convergence else places[:1, None], axes))


def direction_costs(ways: Floats, steps: Floats, spreads: Floats, slack: float) -> Floats:
    """(views, steps, 3): in nats, how much less likely each step is along each axis than in any direction."""
    lengths = norm(steps)
    spreads = np.hypot(spreads, slack * lengths)
    off = cross2(ways, steps[:, None]) / spreads[:, None]
    return off**2 / 2 - np.log1p(1.25 * lengths / spreads)[:, None]


def label(hull: Hull, belief: Belief, angles: Floats, costs: Floats, slack: float) -> tuple[Ints, Ints, Floats]:
    """Beam search over views (n, 3), which start at `costs`, and labels: the view, labels and cost of each, sorted."""
    middles, steps, spreads = hull.chords
    table = np.zeros((len(angles), len(steps), 6))
    table[..., :3] = direction_costs(headings(belief.lens, angles, middles), steps, belief.noise * spreads, slack)
    table[:, hull.part.curves] = np.maximum(table[:, hull.part.curves], 0)  # a curve's chord may run any way
    table[..., SKEW], table[..., IMPOSSIBLE] = SKEW_COST, NEVER
    views, labels = np.arange(len(angles)), np.zeros((len(angles), len(hull.faces)), int)
    # Edges that are still to come are counted at their best, so that views are not dropped before their evidence is in.
    best = table[..., :4].min(2)
    costs, table = costs + best.sum(1), table - best[..., None]
    for face, lines, others, corners in hull.schedule:
        options = table[views[:, None, None], lines[:, None], KINDS[labels[:, others]]].sum(1)
        options += CORNER_COSTS[labels[:, corners[:, 0]], labels[:, corners[:, 1]]].sum(1)
        options[:, 3:] += PER_CORNER * max(len(hull.faces[face]) - 4, 0)
        options = (options + LABEL_COSTS + costs[:, None]).ravel()
        kept = np.argpartition(options, BEAM)[:BEAM] if len(options) > BEAM else np.arange(len(options))
        views, labels, costs = views[kept // 7], labels[kept // 7], options[kept]
        labels[:, face] = kept % 7
    order = np.argsort(costs, kind="stable")
    return views[order], labels[order], costs[order]


def views_to_try(belief: Belief) -> Floats:
    """(n, 3): level views from above, or where it is known which way is up, those views alone."""
    tilts = [(elevation, 0) for elevation in ELEVATIONS] if Loose.TILT in belief.lens.loose else [belief.angles[1:]]
    return np.array([(azimuth, *tilt) for azimuth, tilt in product(AZIMUTHS, tilts)])


def find_view(hulls: Sequence[Hull], belief: Belief, grid: Floats, costs: Floats) -> Belief:
    """The view that best explains the hulls' edges. `costs` is what else is known of each view of the grid."""
    costs = costs + belief.surprise(grid)
    costs += EDGE_ON_COST * (np.abs(grid[:, 0] - np.pi / 4) > np.pi / 4 - EDGE_ON)
    alive, found = np.arange(len(grid)), []
    for hull in hulls:
        views, labels, totals = label(hull, belief, grid[alive], costs, GRID_SLACK)
        first = np.unique(views, return_index=True)[1]
        alive, costs = alive[views[first]], totals[first]
        found.append(dict(zip(alive.tolist(), labels[first], strict=True)))
    best = int(alive[costs.argmin()])
    if not hulls:
        return replace(belief, angles=grid[best])
    kinds = [
        np.where(hull.part.curves, SLANTED, KINDS[tuple(labels[best][hull.sides.T])])
        for hull, labels in zip(hulls, found, strict=True)
    ]
    return _sharpened(hulls, np.concatenate(kinds), belief, grid[best])


def _sharpened(hulls: Sequence[Hull], kinds: Ints, belief: Belief, angles: Floats) -> Belief:
    """The view fitted to the edges that run along axes, dropping those that stay off as the slack shrinks."""
    square = kinds < 3
    middles, steps, spreads = (np.concatenate(rows)[square] for rows in zip(*(h.chords for h in hulls), strict=True))
    if not len(steps):
        return replace(belief, angles=angles)
    nudge, lengths = 1e-6, norm(steps)
    for slack in GRID_SLACK * np.array([1, 0.3, 0.1, 0.02]):
        ways = headings(belief.lens, angles + nudge * np.eye(4, 3, -1), middles)
        off = cross2(ways, steps[:, None])[:, np.arange(len(steps)), kinds[square]]
        off /= np.hypot(belief.noise * spreads, slack * lengths)
        slopes, weights = (off[1:] - off[0]) / nudge, 1 / (1 + off[0] ** 2 / 8)
        covariance = np.linalg.inv((slopes * weights) @ slopes.T + np.diag(belief.spreads**-2))
        angles = angles - covariance @ (dot(slopes, weights * off[0]) + (angles - belief.angles) / belief.spreads**2)
    return replace(belief, angles=angles, spreads=np.minimum(2 * np.sqrt(covariance.diagonal()) + 1e-3, belief.spreads))
