"""What the lines of a drawing mean under one view, and the few constructions that every proposer needs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...catalogue import CATALOGUE
from ...core.arrays import Bools, Floats, Ints, cross2, dot, norm, pairs_within
from ...core.clues import Arcs, Segments, circle_forms
from ...core.drawing import Drawing
from ...core.fit import Candidates
from ...core.ink import Ink
from ...core.view import View

AXES = np.eye(3)
# Rotations that turn a shape's Z onto each axis, and its Y upward where they can; then the same, the other way.
ONTO = np.array([[[0, 0, 1], [1, 0, 0], [0, 1, 0]], [[-1, 0, 0], [0, 0, 1], [0, 1, 0]], np.eye(3)])
POINTING = np.array([ONTO, ONTO * [-1, 1, -1]])
SEGMENTS = 24  # round shapes are searched for at this resolution
LONGEST_GAP = 0.45  # between two stretches of one edge
MOST_GAPS, MOST_CORNERS = 200, 2000  # a dense grid of lines has more, and gets a sample of them
REACH = 1.5  # in tolerances
IN_LINE = 0.4  # in reaches: how far two stretches of one edge may be from the line through both
SHORT_REACH = 0.6  # no ends meet across more than this share of the shorter line
RIM_STRAY, RIM_STRAY_IN_RADII = 0.5, 0.1  # how far a rim may be from its ellipse, in tolerances and in radii
LARGEST_RADIUS, LEAST_ARC = 0.8, 0.4  # in diagonals, and in radii: a flatter or shorter arc is a bent line


@dataclass(frozen=True, eq=False)
class Corners:
    """Pairs of lines along two axes that meet, lifted into the world."""

    points: Floats  # (n, 3)
    arms: Floats  # (n, 2, 3): from the point to each line's far end
    normals: Ints  # (n,): the third axis

    @cached_property
    def rectangles(self) -> Floats:
        """(n, 4, 3)"""
        return self.points[:, None] + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ self.arms


@dataclass(frozen=True, eq=False)
class Rims:
    """Arcs as circles about an axis, lifted into the world. One arc may be several."""

    centres: Floats  # (n, 3)
    radii: Floats  # (n,)
    axes: Ints  # (n,)
    arcs: Ints  # (n,)


@dataclass(frozen=True, eq=False)
class Evidence:
    """One object's lines under one view."""

    drawing: Drawing
    segments: Segments
    arcs: Arcs
    ink: Ink
    view: View

    @property
    def reach(self) -> float:
        """How far apart two ends may be and still be meant to meet."""
        return REACH * self.drawing.tolerance

    @cached_property
    def runs(self) -> Bools:
        """(segments, 3)"""
        return self.segments.runs(self.view, AXES)

    @cached_property
    def lines(self) -> tuple[Floats, Ints]:
        """Lines (n, 2, 2) along an axis (n,), each both ways round: the segments, and pairs in line across a gap."""
        which, axes = np.nonzero(self.runs)
        ends, tangents, lengths = (
            a[which] for a in (self.segments.ends, self.segments.tangents, self.segments.lengths)
        )
        flipped = dot(tangents, self.view.heading(ends[:, 0], AXES[axes])) < 0
        ends = np.where(flipped[:, None, None], ends[:, ::-1], ends)
        span, gap = ends[:, 1] - ends[:, None, 0], ends[:, 0] - ends[:, None, 1]
        stray = np.maximum(
            np.abs(cross2(span, ends[:, None, 1] - ends[:, None, 0])), np.abs(cross2(span, ends[:, 1] - ends[:, 0]))
        )
        onward = (norm(span) > np.maximum(lengths[:, None], lengths) + self.reach) & (
            dot(span, (ends[:, 1] - ends[:, 0])) > 0
        )
        i, j = np.nonzero(
            (axes[:, None] == axes) & onward & (stray < IN_LINE * self.reach * norm(span)) & (norm(gap) < LONGEST_GAP)
        )
        kept = np.sort(np.argsort(norm(gap[i, j]), kind="stable")[:MOST_GAPS])
        i, j = i[kept], j[kept]
        ends, axes = np.concatenate([ends, np.stack([ends[i, 0], ends[j, 1]], axis=1)]), np.concatenate([axes, axes[i]])
        return np.concatenate([ends, ends[:, ::-1]]), np.tile(axes, 2)

    def meet(self, a: Floats, b: Floats) -> Bools:
        """Whether lines (..., 2, 2) start at one place. Short ones have to start nearer."""
        shorter = np.minimum(norm(a[..., 1, :] - a[..., 0, :]), norm(b[..., 1, :] - b[..., 0, :]))
        return norm(a[..., 0, :] - b[..., 0, :]) < np.minimum(self.reach, SHORT_REACH * shorter)

    @cached_property
    def corners(self) -> Corners:
        lines, axes = self.lines
        i, j = np.nonzero(self.meet(lines[:, None], lines) & (axes[:, None] < axes))
        i, j = (numbers[:: 1 + len(numbers) // MOST_CORNERS] for numbers in (i, j))
        points = self.view.rays((lines[i, 0] + lines[j, 0]) / 2)[0]
        arms = [self.distance(points, AXES[axes[k]], lines[k, 1])[:, None] * AXES[axes[k]] for k in (i, j)]
        return Corners(points, np.stack(arms, axis=1), 3 - axes[i] - axes[j])

    @cached_property
    def rims(self) -> Rims:
        arcs = self.arcs
        forms = circle_forms(self.view.drift(arcs.middles), self.view.rotation.T[:, None])
        centres, levels = arcs.ellipses(forms)
        radii = np.sqrt(np.abs(levels / (forms[..., 0] * forms[..., 2] - forms[..., 1] ** 2 / 4 + 1e-12)))
        fits = arcs.errors(forms) < np.minimum(RIM_STRAY * self.drawing.tolerance, RIM_STRAY_IN_RADII * radii)
        axes, which = np.nonzero(fits & (radii < LARGEST_RADIUS) & (arcs.weights > LEAST_ARC * radii))
        return Rims(self.view.rays(centres[axes, which])[0], radii[axes, which], axes, which)

    def distance(self, points: Floats, directions: Floats, page: Floats) -> Floats:
        """How far to go from world points, along directions, to be drawn nearest to places on the page."""
        heading = self.view.heading(page, directions)
        return (
            self.view.shrinkage(points)
            * dot(page - self.view.project(points), heading)
            / (dot(heading, heading) + 1e-12)
        )

    def in_plane(self, page: Floats, axis: int) -> Floats:
        """Page points (..., 2) carried along their rays onto a plane across an axis, in that plane's coordinates."""
        return (self.view.lift(page, AXES[axis], self._middle) - self._middle) @ ONTO[axis][:, :2]

    def from_plane(self, points: Floats, axis: int) -> Floats:
        """Points (..., 2) of that plane in the world."""
        return self._middle + points @ ONTO[axis][:, :2].T

    @cached_property
    def _middle(self) -> Floats:
        return self.view.rays(np.zeros(2))[0]

    def leaving(self, points: Floats, axes: Ints) -> tuple[Ints, Floats]:
        """The lines that leave sets of points (n, m, 3) along each set's axis: which set, and the signed length."""
        lines, line_axes = self.lines
        point, line = pairs_within(self.view.project(points).reshape(-1, 2), lines[:, 0], self.reach)
        which, corner = np.divmod(point, points.shape[1])
        which, corner, line = np.array([which, corner, line])[:, axes[which] == line_axes[line]]
        return which, self.distance(points[which, corner], AXES[axes[which]], lines[line, 1])


def seeds(template: str, parameters: Floats, positions: Floats, rotations: Floats = AXES) -> Candidates:
    """Candidates of a catalogue template."""
    rotations = np.broadcast_to(rotations, (len(positions), 3, 3))
    return Candidates(CATALOGUE[template].shape(SEGMENTS), parameters, positions, rotations)


def pointing(axes: Ints, lengths: Floats) -> Floats:
    """Rotations that turn a shape's Z along each axis, the way that the signed length goes."""
    return POINTING[(lengths < 0).astype(int), axes]
