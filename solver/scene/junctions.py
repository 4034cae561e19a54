"""How a drawing's lines lie to each other: which join, which stop on another, and which go on behind something."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Bools, Floats, Ints, components, cross2, dot, norm, unit
from ..core.drawing import OUTLINE, Drawing
from ..core.ink import Ink

SAMPLES_ON_AN_EDGE = 8  # on one of middling length
FINEST, COARSEST = 1 / 3000, 1 / 150  # the spacing of samples, in diagonals
MOST_EDGES = 800  # `bridges` takes time as the cube of this; more in one web are shading or a scribble
MEETS = 5.0  # lines within so many shakes of each other meet
BOWED = 0.993  # a line is straight if its ends are this share of its length apart
UPRIGHT = np.cos(np.radians(20))
IN_LINE = np.radians(2)  # a long stretch of a line points at the next one to within this


class Junctions:
    """A drawing, with what its lines' ends meet."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.ends, self.degrees, self.lengths, self.webs = drawing.ends, drawing.degrees, drawing.lengths, drawing.webs

    @cached_property
    def places(self) -> Floats:
        """(edges, 2, 2): the ends on the page."""
        return np.array([edge.points[[0, -1]] for edge in self.drawing.edges])

    @cached_property
    def straight(self) -> Bools:
        """A long line that is drawn from the elbow bows a little, and counts too."""
        return norm(self.places[:, 1] - self.places[:, 0]) > BOWED * self.lengths

    @cached_property
    def ways(self) -> Floats:
        return unit(self.places[:, 1] - self.places[:, 0])

    @cached_property
    def upright(self) -> Bools:
        return self.straight & (np.abs(self.ways[:, 1]) > UPRIGHT)

    @cached_property
    def ink(self) -> Ink:
        spacing = np.clip(np.median(self.lengths) / SAMPLES_ON_AN_EDGE, FINEST, COARSEST)
        return Ink.of(self.drawing, spacing=float(spacing))

    @property
    def reach(self) -> float:
        """Samples this near each other are on lines that meet."""
        return MEETS * self.drawing.shake + self.ink.spacing

    @cached_property
    def tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.ink.points)

    @cached_property
    def stops(self) -> tuple[Ints, Floats]:
        """(edges, 2) twice: the other edge that is nearest to each loose end, and how far. At a corner, itself."""
        others, gaps = np.indices(self.ends.shape)[0], np.zeros(self.ends.shape)
        edge, end = np.nonzero(self.degrees == 1)
        distances, found = self.tree.query(self.places[edge, end], np.arange(min(32, self.tree.n)) + 1)
        is_other = self.ink.edges[found] != edge[:, None]
        first = np.arange(len(edge)), is_other.argmax(1)
        others[edge, end] = self.ink.edges[found[first]]
        gaps[edge, end] = np.where(is_other.any(1), distances[first], np.inf)
        return others, gaps

    def touching(self, among: Bools) -> Ints:
        """(n, 2): pairs of edges that meet anywhere, the first being `among` these."""
        samples = np.flatnonzero(among[self.ink.edges])
        distances, found = self.tree.query(self.ink.points[samples], np.arange(min(12, self.tree.n)) + 1)
        sample, rank = np.nonzero(distances < self.reach)
        return self.ink.edges[np.c_[samples[sample], found[sample, rank]]]

    def in_line(self, first: Ints, second: Ints) -> Bools:
        """(first, second): which of these straight edges are stretches of one line, one beyond the other."""
        lengths = self.lengths[first, None], self.lengths[second]
        step = self.places[second].mean(1) - self.places[first, None].mean(2)
        aligned = [
            np.abs(cross2(ways, unit(step))) < np.minimum(IN_LINE + 3 * self.drawing.shake / length, 4 * IN_LINE)
            for ways, length in zip((self.ways[first, None], self.ways[second]), lengths, strict=True)
        ]
        return aligned[0] & aligned[1] & (norm(step) > (lengths[0] + lengths[1]) / 2 - self.reach)

    def outlines(self, labels: Ints) -> Floats:
        """(labels, ways): how far the edges with each label reach along each of `OUTLINE`."""
        outlines = np.full((labels.max() + 1, len(OUTLINE)), -np.inf)
        np.maximum.at(outlines, labels[self.ink.edges], self.ink.points @ OUTLINE.T)
        return outlines

    def inside(self, labels: Ints, margin: float = 0.0) -> tuple[Ints, Ints, Floats]:
        """Pairs of different labels, outer and inner, and the share of the inner's ink in the outer's outline."""
        outlines, owners, rows = self.outlines(labels) + margin, labels[self.ink.edges], []
        quarter, totals = len(OUTLINE) // 4, np.bincount(owners)
        high, low = outlines[:, [0, quarter]], -outlines[:, [2 * quarter, 3 * quarter]]
        for outer, near in enumerate(self.tree.query_ball_point((low + high) / 2, norm(high - low) / 2)):
            within = owners[near][(self.ink.points[near] @ OUTLINE.T < outlines[outer]).all(1)]
            inner, counts = np.unique(within[within != outer], return_counts=True)
            rows.append((np.full(len(inner), outer), inner, counts / totals[inner]))
        outers, inners, shares = map(np.concatenate, zip(*rows, strict=True))
        return outers, inners, shares


def joined(labels: Ints, pairs: Ints) -> Ints:
    """The edges' labels, with those of each pair of labels (n, 2) made one."""
    return components(labels.max() + 1, pairs)[labels]


def bridges(ends: Ints) -> Bools:
    """Which of some edges (n, 2) are in no loop: all of a current between such an edge's ends passes through it."""
    count = ends.max(initial=0) + 1
    incidence = np.diff(np.eye(count)[ends], axis=1)[:, 0]
    currents = np.linalg.solve(incidence.T @ incidence + 1e-8 * np.eye(count), incidence.T)
    return dot(incidence, currents.T) > 0.999
