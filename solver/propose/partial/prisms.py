"""Extrusions: an outline in a plane, swept along the lines that leave its corners."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...catalogue import extrusion
from ...core.arrays import Bools, Floats, Ints, across, cross2, dot, norm, ranges, unit
from ...core.fit import Candidates
from .chains import chains
from .evidence import AXES, ONTO, Evidence
from .outlines import SQUARE, Outlines
from .regular import regular_prisms

NEAR_MISS = 2.2  # in reaches: two ends that meet nothing else are this much readier to meet each other
SHALLOWEST = 1.2  # in reaches
UNSEEN_DEPTHS = np.geomspace(0.06, 0.7, 16)  # tried where no line leaves a corner, as at a hole or a round side
MOST_PROFILES = 5  # for each axis
PROBES = np.array([0.15, 0.5, 0.85])[:, None, None, None]  # along each edge, to see if it is drawn
# The share of its length that an edge has to lie on ink to count for a sweep: near, far, and from one to the other.
OWED = np.array([[0.6], [0.25], [0.3]])
MIRRORED = 0.07  # of a profile's size: if its mirror image is this near, it is symmetric
LEVEL = 0.006  # in diagonals: a side that rises less lies along an axis, however short it is


def propose(evidence: Evidence) -> Iterator[Candidates]:
    edges = [edge for edge in evidence.drawing.edges if edge.straight]
    bends = [edge for edge in evidence.drawing.edges if not edge.straight and edge.ends[0] != edge.ends[1]]
    for axis in range(3):
        lines = [edge for edge, runs in zip(edges, evidence.runs, strict=True) if not runs[axis] or runs.sum() > 1]
        if not (usable := lines + bends):
            continue
        chords = np.array([edge.points[[[0, -1], [-1, 0]]] for edge in usable]).reshape(-1, 2, 2)
        vertices = np.array([edge.ends for edge in usable]).ravel()
        meeting = evidence.meet(chords[:, None], chords) | (vertices[:, None] == vertices)
        meeting |= _near_misses(chords[:, 0], meeting, NEAR_MISS * evidence.reach)
        straight = evidence.in_plane(chords[: 2 * len(lines)], axis)
        paths = [*straight, *(evidence.in_plane(edge.points, axis)[::way] for edge in bends for way in (1, -1))]
        loops, open_chains = chains(meeting)
        outlines = Outlines.of(paths, loops, open_chains + [(2 * i,) for i in range(len(lines), len(usable))])
        if len(outlines):
            yield from _extrusions(evidence, outlines.distinct(evidence.reach), axis)
        yield from regular_prisms(evidence, straight, meeting[: len(straight), : len(straight)], axis)


def _near_misses(starts: Floats, meeting: Bools, reach: float) -> Bools:
    """Pairs of ends that meet nothing, and are near each other."""
    alone, edges = meeting.sum(1) == 1, np.arange(len(starts)) // 2
    return alone[:, None] & alone & (edges[:, None] != edges) & (norm(starts[:, None] - starts) < reach)


def _extrusions(evidence: Evidence, outlines: Outlines, axis: int) -> Iterator[Candidates]:
    """The outlines that lie on most ink when swept, each to its best depth on either side."""
    points = evidence.from_plane(outlines.points, axis)
    owners, depths = _depths(evidence, outlines, points, axis)
    merits = _merits(evidence, outlines, points, owners, depths[:, None] * AXES[axis])
    order = np.argsort(-merits, kind="stable")
    for owner in list(dict.fromkeys(owners[order[merits[order] > 0]].tolist()))[:MOST_PROFILES]:
        tried = depths[order[owners[order] == owner]]
        best, own = tried[np.unique(tried > 0, return_index=True)[1]], outlines.owners == owner
        middle = outlines.points[own & outlines.corners].mean(0)
        basis, values = _linear_profile(outlines.points[own] - middle, outlines.corners[own])
        shape = extrusion(basis, np.eye(len(values) + 1)[-1], np.append(values, 1))
        parameters = np.column_stack([np.tile(values, (len(best), 1)), np.abs(best)])
        positions = evidence.from_plane(middle, axis) + np.minimum(best, 0)[:, None] * AXES[axis]
        yield Candidates(shape, parameters, positions, np.tile(ONTO[axis], (len(best), 1, 1)))


def _depths(evidence: Evidence, outlines: Outlines, points: Floats, axis: int) -> tuple[Ints, Floats]:
    """The sweeps worth trying: which outline, and how far along the axis."""
    which, depths = evidence.leaving(points[:, None], np.full(len(points), axis))
    is_deep = np.abs(depths) > SHALLOWEST * evidence.reach
    owners = outlines.owners[which[is_deep]]
    unseen = np.flatnonzero(outlines.curved | (np.bincount(owners, minlength=len(outlines)) == 0))
    guesses = np.tile(-np.sign(evidence.view.eye[axis]) * UNSEEN_DEPTHS, len(unseen))
    return np.concatenate([owners, unseen.repeat(len(UNSEEN_DEPTHS))]), np.concatenate([depths[is_deep], guesses])


def _merits(evidence: Evidence, outlines: Outlines, points: Floats, owners: Ints, sweeps: Floats) -> Floats:
    """For each sweep (n, 3): the ink under the outline, its far copy and the lines between, less what they owe."""
    here, sweep = ranges(outlines.starts[owners], outlines.counts[owners])
    ends = points[[here, outlines.following[here]],]
    (near, near_next), (far, far_next) = evidence.view.project(ends), evidence.view.project(ends + sweeps[sweep])
    starts, steps = np.array([near, far, near]), np.array([near_next - near, far_next - far, far - near])
    ink, probes, tangents = evidence.ink, starts + PROBES * steps, unit(steps)
    inked = ink.agreement(ink.nearest(probes, tangents), probes, tangents, evidence.reach).mean(0)
    return np.bincount(sweep, ((inked - OWED) * norm(steps)).sum(0))


def _linear_profile(points: Floats, is_corner: Bools) -> tuple[Floats, Floats]:
    """A profile (points, 2, k + 1) and its k numbers, with room for the depth.

    What nearly lies along an axis, or is nearly its own mirror image, stays so.
    A curved side keeps its shape between its ends.
    """
    starts, side = points[is_corner], is_corner.cumsum() - 1
    count = len(starts)
    coordinates, following = np.eye(2 * count).reshape(count, 2, -1), np.arange(1, count + 1) % count
    steps = starts[following] - starts
    along_axis = np.abs(steps) < np.maximum(np.sin(SQUARE) * norm(steps), LEVEL)[:, None]
    constraints = [np.zeros((1, 2 * count)), (coordinates[following] - coordinates)[along_axis]]
    apart = norm(starts[:, None] * (-1, 1) - starts)
    twins = apart.argmin(1)
    if apart.min(1).max() < MIRRORED * np.ptp(starts, axis=0).max() and (twins[twins] == np.arange(count)).all():
        constraints.append((coordinates - coordinates[twins] * [[-1], [1]]).reshape(-1, 2 * count))
    _, sizes, ways = np.linalg.svd(np.concatenate(constraints))
    free = ways[(sizes > 1e-6).sum() :]
    corners = np.column_stack([free.T, np.zeros(2 * count)]).reshape(count, 2, -1)
    chords, step = (corners[following] - corners)[side], steps[side]
    offsets = (points - starts[side]) / (dot(step, step) + 1e-12)[:, None]
    along, aside = dot(offsets, step)[:, None, None], cross2(step, offsets)[:, None, None]
    return corners[side] + along * chords + aside * across(chords.swapaxes(1, 2)).swapaxes(1, 2), free @ starts.ravel()
