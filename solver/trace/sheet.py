"""The pieces on a page before they are joined, and what each of their ends meets."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from ..core.arrays import Bools, Floats, Ints, dot, norm
from .near import feet, near_lines, neighbours
from .pieces import Piece, Tips, even_points
from .primitives import Hand

PARALLEL = np.cos(np.radians(20))
MEETS, RULED_MEETS = 4.5, 0.004  # ink this near other ink meets it: in shakes, and in spans
ROUGHEST = 0.01  # a rougher hand than this, as a share of the span, is given no more reach
ALONGSIDE = 0.995  # the cosine above which an end lies along a line, and does not stop on it


@dataclass(frozen=True, eq=False)
class Sheet:
    pieces: list[Piece]
    hand: Hand

    def without(self, clutter: Bools) -> Sheet:
        return replace(self, pieces=list(compress(self.pieces, ~clutter))) if 0 < clutter.sum() < len(clutter) else self

    @property
    def reach(self) -> float:
        return max(MEETS * min(self.hand.shake, ROUGHEST * self.hand.span), RULED_MEETS * self.hand.span)

    @cached_property
    def tips(self) -> Tips:
        return Tips.of(self.pieces)

    @cached_property
    def even(self) -> Floats:
        return even_points(self.pieces)

    @cached_property
    def straight(self) -> Bools:
        return np.array([piece.straight for piece in self.pieces])

    @cached_property
    def strokes(self) -> Ints:
        return np.array([piece.sources[0] for piece in self.pieces])

    def in_strokes_with(self, marked: Bools, share: float) -> Bools:
        """The pieces of the strokes that have more than a share of their length in marked pieces."""
        return (np.bincount(self.strokes, self.tips.lengths[::2] * (marked - share)) > 0)[self.strokes]

    @cached_property
    def meetings(self) -> tuple[Ints, Ints]:
        """Pairs of ends that are together."""
        a, b = neighbours(self.tips.points, self.tips.points, 8)
        slack = np.ravel([piece.slack for piece in self.pieces])
        together = norm(self.tips.points[a] - self.tips.points[b]) < self.reach + 1.5 * np.maximum(slack[a], slack[b])
        together &= (a != b) & ((a // 2 != b // 2) | ~self.straight[a // 2])
        return a[together], b[together]

    @cached_property
    def corners(self) -> Bools:
        """(2n,): the ends at which another piece turns off, or a curve begins."""
        a, b = self.meetings
        turns = (np.abs(dot(self.tips.outward[a], self.tips.outward[b])) < PARALLEL) | ~self.straight[b // 2]
        return np.bincount(a, turns, len(self.tips.points)) > 0

    @cached_property
    def open(self) -> Bools:
        """(2n,): the ends that are at no corner and on no line that crosses their way."""
        loose = np.flatnonzero(~self.corners)
        tip, line = near_lines(self.tips.points[loose], loose // 2, self.even, 16)
        tip = loose[tip]
        offset, direction, _ = (values[:, 0] for values in feet(self.tips.points[tip, None], self.even[line]))
        crossing = (np.abs(dot(direction, self.tips.outward[tip])) < ALONGSIDE) | ~self.straight[line]
        return ~self.corners & ~np.isin(np.arange(len(self.corners)), tip[(norm(offset) < self.reach) & crossing])
