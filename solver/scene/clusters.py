"""Split a drawing into clusters of lines that have nothing to do with each other, so that each is solved alone."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..core.arrays import Ints
from ..core.drawing import Drawing
from .junctions import Junctions, joined

FALLS_SHORT = 0.12  # a loose end may stop this share of its edge's length before the line that it is meant to meet
BALL_REACH = 0.07  # in a graph, a lone loop belongs to what is within this share of its length: no link can hold a ball
INSIDE = 0.1  # a web of lines with this share of its ink inside another's outline is in the same cluster
WIREFRAME = 0.85  # with three lines at this share of its lines' ends, a cluster crosses others and hides none
CUT_BACK = 1.3  # in reaches: how far tracing may cut a line back to make a corner
SPECK = 0.03  # a cluster with less than this share of the largest one's ink is no object


def clusters(drawing: Drawing) -> list[Drawing]:
    """Each cluster as a drawing of its own, the largest first."""
    junctions = Junctions(drawing)
    labels = _labels(junctions) if junctions.webs.any() else junctions.webs
    if not labels.any():
        return [drawing]
    ink = np.bincount(labels, junctions.lengths)
    kept = [i for i in np.argsort(-ink, kind="stable") if ink[i] > SPECK * ink.max()]
    return [drawing.part(np.flatnonzero(labels == i).tolist()) for i in kept]


def _labels(junctions: Junctions) -> Ints:
    """The cluster of each edge. Links and loose ends join webs, as does lying in or touching one another."""
    webs, (others, gaps) = junctions.webs, junctions.stops
    linked = junctions.ink.edges[junctions.tree.query(junctions.drawing.links)[1]].reshape(-1, 2)
    edge, end = np.nonzero(gaps < junctions.reach + FALLS_SHORT * junctions.lengths[:, None])
    labels = joined(
        webs,
        webs[np.concatenate([linked, np.c_[edge, others[edge, end]], _cut_short(junctions), *_near_balls(junctions)])],
    )
    outer, inner, shares = junctions.inside(labels)
    labels = joined(labels, np.c_[outer, inner][shares > INSIDE])
    closed = np.bincount(labels, junctions.straight * ((junctions.degrees > 2).mean(1) - WIREFRAME)) > 0
    touching = labels[junctions.touching(~closed[labels] & labels.any())]
    return joined(labels, touching[~closed[touching[:, 1]]])


def _cut_short(junctions: Junctions) -> Ints:
    """Pairs of edges: a straight one that turns a corner into a curve alone, and a line just beyond that corner.

    The first most likely ran on to the second, and tracing took that for an overshoot.
    """
    with_a_curve = np.isin(junctions.ends, junctions.ends[~junctions.straight]) & (junctions.degrees == 2)
    edge, end = np.nonzero(with_a_curve & junctions.straight[:, None] & (junctions.drawing.shake > 0))
    beyond = junctions.places[edge, end] + CUT_BACK * junctions.reach * junctions.ways[edge] * (2 * end - 1)[:, None]
    gaps, nearest = junctions.tree.query(beyond)
    return np.c_[edge, junctions.ink.edges[nearest]][gaps < junctions.reach / 2]


def _near_balls(junctions: Junctions) -> Iterator[Ints]:
    """Pairs of edges: each lone loop of a graph, with those around it."""
    alone = np.bincount(junctions.webs)[junctions.webs] == 1
    for loop in np.flatnonzero((junctions.ends[:, 0] == junctions.ends[:, 1]) & alone & junctions.drawing.trusted):
        around = junctions.tree.query_ball_point(
            junctions.ink.points[junctions.ink.edges == loop], BALL_REACH * junctions.lengths[loop]
        )
        others = junctions.ink.edges[np.concatenate(around)]
        yield np.c_[others, np.full(len(others), loop)]
