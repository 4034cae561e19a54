"""Tell apart the objects of a cluster that partly hide each other, from how their lines meet on the page.

A line that stops on another's outline passes behind it. Parts of one object do that too, but then one is seen
beneath the other or within its outline, or has no foot to stand on by itself.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats, Ints, dot
from ..core.drawing import Drawing
from .junctions import MOST_EDGES, Junctions, bridges, joined

FEWEST_EDGES = 8  # fewer show one object
CROSSED = 0.06  # with more crossings than this to an edge, a drawing is see-through
ROUGHEST = 0.009  # with more shake than this, corners fall apart and look like one line stopping on another
COLUMNS = 100  # across the cluster, in which its webs' lowest points are compared
WITHIN = 0.6  # the share of a web's ink in another's outline that makes it a detail of that one
BENEATH = 0.25  # the share of their columns in which one is lower than another that hides it, if it carries that one
ARROW = np.radians(195)  # the lines at a corner of a solid's outline leave at least this angle empty
SLIGHT = 0.12  # a web with less than this share of the ink of one that hides it is a part of it
FEWEST_OWN_EDGES = 4  # a group with fewer is no object by itself
ON_THE_BASE = 0.8  # in reaches: a place this near the lowest ink is on the ground


@dataclass(frozen=True, eq=False)
class Overlaps:
    """A cluster's edges in groups."""

    cluster: Drawing
    junctions: Junctions
    labels: Ints  # (edges,)

    @classmethod
    def of(cls, cluster: Drawing) -> Overlaps:
        """Each group is likely to be an object."""
        whole = cls(cluster, Junctions(cluster), np.zeros(len(cluster.edges), int))
        if cluster.trusted or cluster.shake > ROUGHEST or not FEWEST_EDGES <= len(cluster.edges) <= MOST_EDGES:
            return whole
        junctions = Junctions(_unwelded(whole.junctions))
        if not junctions.webs.any() or junctions.ink.crossings > CROSSED * len(cluster.edges) + 1:
            return whole
        groups = cls(cluster, junctions, joined(junctions.webs, junctions.webs[_continued(junctions)]))
        while len(pairs := groups._belonging()):
            groups = replace(groups, labels=joined(groups.labels, pairs))
        return groups if groups.hides.any() else whole

    def __len__(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def each(self) -> Bools:
        """(groups, groups): each group as the only member of a set."""
        return np.eye(len(self), dtype=bool)

    def drawing(self, members: Bools) -> Drawing:
        """Some of the groups as a drawing, which knows where the others cover it."""
        if members.all():
            return self.cluster
        covers = self.junctions.outlines(self.labels)[self.hides[:, members].any(1) & ~members]
        return replace(self.cluster, covers=covers).part(np.flatnonzero(members[self.labels]).tolist())

    @cached_property
    def _stops(self) -> tuple[Ints, Floats]:
        """Pairs of edges (n, 2) of which the second stops on the first, and where."""
        others, gaps = self.junctions.stops
        stopped = gaps < self.junctions.reach
        return np.c_[others[stopped], np.nonzero(stopped)[0]], self.junctions.places[stopped]

    @cached_property
    def hides(self) -> Bools:
        """(groups, groups): whether a line of the second stops on the first."""
        return self._between(self._stops[0]) > 0

    def _between(self, pairs: Ints) -> Ints:
        """How many of the pairs of edges (n, 2) there are from each group to each other."""
        counts = np.zeros((len(self), len(self)), int)
        np.add.at(counts, tuple(self.labels[pairs].T), 1)
        return counts * ~self.each

    def _belonging(self) -> Ints:
        """Pairs of groups that are one object, for the surest reason that holds for any."""
        hides, beneath, within = self.hides, self._beneath() > BENEATH, np.zeros(self.hides.shape)
        outer, inner, shares = self.junctions.inside(self.labels, self.junctions.reach / 2)
        within[outer, inner] = shares
        stands_before = hides.T & ~hides & beneath & self._standing()
        details = np.where((within > WITHIN) & ~stands_before, within, 0)
        tangled = self._between(self._stops[0]) > 1
        for claims in (details, hides & beneath, tangled & tangled.T, self._abutting()):
            if claims.any():
                return _strongest(claims)
        ink = np.bincount(self.labels, self.junctions.lengths)
        slight = (hides * ink[:, None]).max(0) * SLIGHT > ink
        dependent = (
            slight
            | (np.bincount(self.labels) < FEWEST_OWN_EDGES)
            | (~self._standing() & (hides.any(0) | ~hides.any(1)))
        )
        contact = self._between(self.junctions.touching(dependent[self.labels])).T + within
        return _strongest((contact + 1e-6 * ~self.each) * dependent)

    def _columns(self, points: Floats) -> Ints:
        x = self.junctions.ink.points[:, 0]
        width = max(np.ptp(x) / (COLUMNS - 1), self.junctions.ink.spacing)
        return np.clip((points[:, 0] - x.min()) / width, 0, COLUMNS - 1).astype(int)

    @cached_property
    def _lowest(self) -> Floats:
        """(groups, columns): the height of the lowest ink."""
        ink, lowest = self.junctions.ink, np.full((len(self), COLUMNS), np.inf)
        np.minimum.at(lowest, (self.labels[ink.edges], self._columns(ink.points)), ink.points[:, 1])
        return lowest

    def _beneath(self) -> Floats:
        """(groups, groups): the share of the narrower one's columns in which the second is lower than the first."""
        drawn = np.isfinite(self._lowest)
        lower = (drawn[:, None] & (self._lowest < self._lowest[:, None] - self.junctions.reach)).sum(2)
        return lower / np.minimum.outer(drawn.sum(1), drawn.sum(1))

    def _abutting(self) -> Bools:
        """(groups, groups): whether the second's base runs into the first's, so that they touch on the ground."""
        pairs, places = self._stops
        around = np.clip(self._columns(places)[:, None, None] + [-1, 0, 1], 0, COLUMNS - 1)
        bases = self._lowest[self.labels[pairs][..., None], around].min(2)
        return self._between(pairs[(places[:, 1:] < bases + ON_THE_BASE * self.junctions.reach).all(1)]) > 0

    def _standing(self) -> Bools:
        """The groups with two upright edges, whose lowest point is not where one of those passes out of sight."""
        junctions, labels = self.junctions, self.labels
        cut_off = junctions.upright[:, None] & (junctions.degrees == 1) & junctions.straight[junctions.stops[0]]
        ends = np.full(len(self), np.inf)
        np.minimum.at(ends, labels, np.where(cut_off, junctions.places[..., 1], np.inf).min(1))
        bottoms = np.full(len(self), np.inf)
        np.minimum.at(bottoms, labels[junctions.ink.edges], junctions.ink.points[:, 1])
        return (np.bincount(labels, junctions.upright) > 1) & (bottoms < ends - junctions.reach / 2)


def _strongest(claims: Floats) -> Ints:
    """For each column that anything claims, the pair with its strongest claimant."""
    return np.c_[claims.argmax(0), np.arange(len(claims))][claims.any(0)]


def _continued(junctions: Junctions) -> Ints:
    """Pairs of edges that are one line, which passes behind something and comes out again."""
    edge, end = np.nonzero(
        (junctions.degrees == 1) & junctions.straight[:, None] & (junctions.stops[1] < junctions.reach)
    )
    tips, outward = junctions.places[edge, end], junctions.ways[edge] * (2 * end - 1)[:, None]
    ahead = dot(tips - tips[:, None], outward[:, None]) > 0
    cover = junctions.webs[junctions.stops[0][edge, end]]
    return edge[np.argwhere(junctions.in_line(edge, edge) & ahead & ahead.T & (cover[:, None] == cover))]


def _unwelded(junctions: Junctions) -> Drawing:
    """The drawing with the lines set loose that stop by chance at another object's corner.

    Such a line is in no loop, and it leaves the corner outward, where a solid's own third edge would run inward.
    """
    drawing, ends = junctions.drawing, junctions.ends.copy()
    is_bridge = bridges(ends)
    looped = np.isin(ends, ends[~is_bridge])
    x, y = np.array([[e.points[1] - e.points[0], e.points[-2] - e.points[-1]] for e in drawing.edges]).T
    angles, places = np.arctan2(y, x).T, list(drawing.vertices)
    for edge, end in np.argwhere(is_bridge[:, None] & looped & (junctions.degrees > 2)):
        around = np.sort(angles[junctions.ends == junctions.ends[edge, end]])
        if len(around) > 3 or np.diff(around, append=around[0] + 2 * np.pi).max() < ARROW:
            ends[edge, end] = len(places)
            places.append(junctions.places[edge, end])
    edges = tuple(replace(edge, ends=(a, b)) for edge, (a, b) in zip(drawing.edges, ends.tolist(), strict=True))
    return replace(drawing, vertices=np.array(places), edges=edges)
