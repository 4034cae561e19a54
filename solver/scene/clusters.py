"""Split a drawing into clusters of lines that have nothing to do with each other, so that each is solved alone."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, arc_length, components, norm, resample
from ..drawing import Drawing

SAMPLES = 24  # on each edge
# A loose end belongs to the nearest line within so many shakes, plus a share of its own edge's length.
REACH_IN_SHAKES, REACH_IN_LENGTHS = 6.0, 0.12
BALL_REACH = 0.07  # in a graph, a lone loop belongs to what is within this share of its length: no link can hold a ball
INSIDE = 0.1  # a web of lines with this share of its ink inside another's outline is part of the same object
OUTLINE = np.array([(np.cos(a), np.sin(a)) for a in np.arange(16) * np.pi / 8])  # outlines have these normals
CLUTTER = 0.6  # a cluster whose edges weigh less than this on average is no object
SPECK = 0.03  # nor is one that is smaller than this share of the largest


def clusters(drawing: Drawing) -> list[Drawing]:
    """Each cluster as a drawing of its own, the largest first."""
    lengths = np.array([arc_length(edge.points)[-1] for edge in drawing.edges])
    weights = np.array([edge.weight for edge in drawing.edges])
    labels = _labels(drawing, lengths)
    if not labels.any():
        return [drawing]
    ink, sure = np.bincount(labels, lengths), np.bincount(labels, lengths * weights)
    kept = [i for i in np.argsort(-sure, kind="stable") if sure[i] > max(CLUTTER * ink[i], SPECK * sure.max())]
    return [drawing.part(np.flatnonzero(labels == i).tolist()) for i in kept] or [drawing]


def _labels(drawing: Drawing, lengths: Floats) -> Ints:
    """The cluster of each edge."""
    ends = np.array([edge.ends for edge in drawing.edges])
    webs = np.unique(components(len(drawing.vertices), ends)[ends[:, 0]], return_inverse=True)[1]
    if not webs.any():
        return webs
    points = np.array([resample(edge.points, SAMPLES) for edge in drawing.edges])
    webs = components(webs.max() + 1, _touching(drawing, points, ends, webs, lengths))[webs]
    return components(webs.max() + 1, _overlapping(points, webs, lengths))[webs]


def _touching(drawing: Drawing, points: Floats, ends: Ints, webs: Ints, lengths: Floats) -> Ints:
    """Pairs of webs that a link joins, or where a loose end of one stops at a line of the other."""
    from scipy.spatial import KDTree

    tree = KDTree(points.reshape(-1, 2))
    linked = webs[tree.query(drawing.links)[1] // SAMPLES]
    edge, end = np.nonzero(np.bincount(ends.ravel())[ends] == 1)
    distances, found = tree.query(points[edge, -end], k=min(4 * SAMPLES, tree.n))
    other = found // SAMPLES
    first = (webs[other] != webs[edge, None]).argmax(1)
    distances, other = distances[np.arange(len(edge)), first], other[np.arange(len(edge)), first]
    near = distances < REACH_IN_SHAKES * drawing.shake + REACH_IN_LENGTHS * lengths[edge] + lengths[other] / SAMPLES
    pairs = [linked.reshape(-1, 2), np.c_[webs[edge], webs[other]][near]]
    for loop in np.flatnonzero((ends[:, 0] == ends[:, 1]) & (np.bincount(webs)[webs] == 1) & drawing.trusted):
        around = np.concatenate(tree.query_ball_point(points[loop], BALL_REACH * lengths[loop])).astype(int)
        pairs.append(np.c_[webs[around // SAMPLES], np.full(len(around), webs[loop])])
    return np.concatenate(pairs)


def _overlapping(points: Floats, webs: Ints, lengths: Floats) -> Ints:
    """Pairs of webs of which one lies largely inside the other's outline."""
    from scipy.spatial import KDTree

    count, heights = webs.max() + 1, points @ OUTLINE.T
    outlines = np.full((count, len(OUTLINE)), -np.inf)
    np.maximum.at(outlines, webs, heights.max(1))
    low, high = -outlines[:, [8, 12]], outlines[:, [0, 4]]
    middles, totals, pairs = KDTree(points.mean(1)), np.bincount(webs, lengths), [np.zeros((0, 2), int)]
    for web, near in enumerate(middles.query_ball_point((low + high) / 2, 0.75 * norm(high - low))):
        shares = (heights[near] < outlines[web]).all(2).mean(1)
        inside = np.flatnonzero(np.bincount(webs[near], shares * lengths[near], count) > INSIDE * totals)
        pairs.append(np.c_[inside, np.full(len(inside), web)])
    return np.concatenate(pairs)
