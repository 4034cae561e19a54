"""Split a drawing into clusters of lines that have nothing to do with each other, so that each is solved alone."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..arrays import Ints
from ..drawing import Drawing
from .layout import Layout, joined

FALLS_SHORT = 0.12  # a loose end may stop this share of its edge's length before the line that it is meant to meet
BALL_REACH = 0.07  # in a graph, a lone loop belongs to what is within this share of its length: no link can hold a ball
INSIDE = 0.1  # a web of lines with this share of its ink inside another's outline is in the same cluster
WIREFRAME = 0.85  # with three lines at this share of its lines' ends, a cluster crosses others and hides none
CUT_BACK = 1.3  # in reaches: how far tracing may cut a line back to make a corner
SPECK = 0.03  # a cluster with less than this share of the largest one's ink is no object


def clusters(drawing: Drawing) -> list[Drawing]:
    """Each cluster as a drawing of its own, the largest first."""
    layout = Layout(drawing)
    labels = _labels(layout) if layout.webs.any() else layout.webs
    if not labels.any():
        return [drawing]
    ink = np.bincount(labels, layout.lengths)
    kept = [i for i in np.argsort(-ink, kind="stable") if ink[i] > SPECK * ink.max()]
    return [drawing.part(np.flatnonzero(labels == i).tolist()) for i in kept]


def _labels(layout: Layout) -> Ints:
    """The cluster of each edge. Links and loose ends join webs, as does lying in or touching one another."""
    webs, (others, gaps) = layout.webs, layout.stops
    linked = layout.ink.edges[layout.tree.query(layout.drawing.links)[1]].reshape(-1, 2)
    edge, end = np.nonzero(gaps < layout.reach + FALLS_SHORT * layout.lengths[:, None])
    labels = joined(
        webs, webs[np.concatenate([linked, np.c_[edge, others[edge, end]], _cut_short(layout), *_near_balls(layout)])]
    )
    outer, inner, shares = layout.inside(labels)
    labels = joined(labels, np.c_[outer, inner][shares > INSIDE])
    closed = np.bincount(labels, layout.straight * ((layout.degrees > 2).mean(1) - WIREFRAME)) > 0
    touching = labels[layout.touching(~closed[labels] & labels.any())]
    return joined(labels, touching[~closed[touching[:, 1]]])


def _cut_short(layout: Layout) -> Ints:
    """Pairs of edges: a straight one that turns a corner into a curve alone, and a line just beyond that corner.

    The first most likely ran on to the second, and tracing took that for an overshoot.
    """
    with_a_curve = np.isin(layout.ends, layout.ends[~layout.straight]) & (layout.degrees == 2)
    edge, end = np.nonzero(with_a_curve & layout.straight[:, None] & (layout.drawing.shake > 0))
    beyond = layout.places[edge, end] + CUT_BACK * layout.reach * layout.ways[edge] * (2 * end - 1)[:, None]
    gaps, nearest = layout.tree.query(beyond)
    return np.c_[edge, layout.ink.edges[nearest]][gaps < layout.reach / 2]


def _near_balls(layout: Layout) -> Iterator[Ints]:
    """Pairs of edges: each lone loop of a graph, with those around it."""
    alone = np.bincount(layout.webs)[layout.webs] == 1
    for loop in np.flatnonzero((layout.ends[:, 0] == layout.ends[:, 1]) & alone & layout.drawing.trusted):
        around = layout.tree.query_ball_point(
            layout.ink.points[layout.ink.edges == loop], BALL_REACH * layout.lengths[loop]
        )
        others = layout.ink.edges[np.concatenate(around)]
        yield np.c_[others, np.full(len(others), loop)]
