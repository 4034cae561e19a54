"""Gather the ends of pieces into junctions.

An end is a guess at a junction's place, vaguer along its line than across it. Junctions are fused, nearest first, for
as long as one place explains all their ends about as well as two places did.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from operator import add

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from .pieces import Piece, Tips
from .primitives import Hand

MISS = 1.2  # how far an end misses sideways, in shakes, where there is room
OVERSHOOT = 2.0  # how much vaguer an end is along its line
RULED_MISS = 0.0012  # as a share of the span
ROOMY = 0.1  # a hand takes more care where the next junction is nearer than this share of the span
FUSE = 16.0  # the most that fusing two junctions may add to their squared standard errors
LONGEST_HOOK = 8.0  # in shakes
HOOK_MISS = 0.6  # as a share of its length, which lets both its ends fall into one junction
FARTHEST = 5 * OVERSHOOT  # ends that are more misses apart than this could never be fused
CROWD = 6.0  # many ends within this many shakes are repeats of a few lines, and no sign of fine detail
CAREFUL = 0.25  # the least share of the usual miss
WIDEST = 0.07  # the most that an end misses by, as a share of its piece
NEIGHBOURS = 8


@dataclass
class _Junction:
    """Its squared standard error at an offset p from its first end is p·A·p - 2 b·p + c."""

    terms: tuple[float, ...]  # the xx, xy and yy of A, then b and c
    tips: list[int]
    error: float = 0.0
    offset: tuple[float, float] = (0.0, 0.0)

    def fused(self, other: _Junction, x: float, y: float) -> _Junction:
        """With another, whose first end is at (x, y) from this one's."""
        xx, xy, yy, bx, by, c = other.terms
        ax, ay = xx * x + xy * y, xy * x + yy * y
        moved = (xx, xy, yy, bx + ax, by + ay, c + x * (ax + 2 * bx) + y * (ay + 2 * by))
        xx, xy, yy, bx, by, c = terms = tuple(map(add, self.terms, moved))
        x, y = (yy * bx - xy * by) / (xx * yy - xy * xy), (xx * by - xy * bx) / (xx * yy - xy * xy)
        return _Junction(terms, self.tips + other.tips, c - bx * x - by * y, (x, y))


def join(pieces: Sequence[Piece], tips: Tips, hand: Hand, loose: Floats | float = 1.0) -> tuple[Floats, Ints]:
    """The vertices, and the two (n, 2) of each piece. `loose` multiplies how far each end may miss."""
    from scipy.spatial import cKDTree

    count = len(tips.points)
    distances, nearest = cKDTree(tips.points).query(tips.points, min(NEIGHBOURS, count))
    hooks = _hooks(pieces, tips, hand)
    miss = np.where(hooks, HOOK_MISS * tips.lengths + 1e-30, _misses(pieces, tips, hand, distances, loose))
    apart = np.repeat([piece.straight for piece in pieces], 2) & ~hooks
    pairs = _close_pairs(distances, nearest, miss)
    x, y = tips.outward.T
    stretch = 1 - OVERSHOOT**-2
    terms = np.c_[1 - stretch * x * x, -stretch * x * y, 1 - stretch * y * y, np.zeros((count, 3))]
    terms *= (hand.span / miss[:, None]) ** 2
    junctions = [_Junction(tuple(row), [i]) for i, row in enumerate(terms.tolist())]
    _fuse(junctions, pairs.tolist(), (tips.points / hand.span).tolist(), apart.tolist())
    firsts, labels = np.unique([junction.tips[0] for junction in junctions], return_inverse=True)
    return tips.points[firsts] + hand.span * np.array([junctions[i].offset for i in firsts]), labels.reshape(-1, 2)


def _hooks(pieces: Sequence[Piece], tips: Tips, hand: Hand) -> Bools:
    """The ends of pieces so short that they may be only the flick of a pen at a corner."""
    longest = LONGEST_HOOK * min(hand.wobble, hand.allowance) * hand.span
    return np.repeat([piece.inner for piece in pieces], 2) & (tips.lengths < longest)


def _misses(pieces: Sequence[Piece], tips: Tips, hand: Hand, distances: Floats, loose: Floats | float) -> Floats:
    """How far each end may be from its junction sideways, given the `distances` to its nearest ends."""
    room = np.minimum(tips.lengths, 1.5 * distances[:, -2:].mean(1) if len(distances) > NEIGHBOURS else np.inf)
    room = np.where(room < CROWD * hand.shake, tips.lengths, room)
    by_hand = MISS * hand.shake * np.clip(room / (ROOMY * hand.span), CAREFUL, 1)
    miss = np.maximum(by_hand, RULED_MISS * hand.span) * loose
    slack = np.ravel([piece.slack for piece in pieces])
    return np.minimum(np.maximum(miss, 0.5 * slack), WIDEST * tips.lengths + 1e-30)


def _close_pairs(distances: Floats, nearest: Ints, miss: Floats) -> Ints:
    """(n, 2): the ends that are worth trying to fuse, each pair once, nearest first."""
    count = len(miss)
    close = distances < FARTHEST * np.maximum(miss[:, None], miss[nearest])
    close &= nearest != np.arange(count)[:, None]
    pairs = np.sort([np.nonzero(close)[0], nearest[close]], axis=0).T
    once = np.unique(pairs @ (count, 1), return_index=True)[1]
    return pairs[once[np.argsort(distances[close][once], kind="stable")]]


def _fuse(junctions: list[_Junction], pairs: list[list[int]], points: list[list[float]], apart: list[bool]) -> None:
    for i, j in pairs:
        a, b = junctions[i], junctions[j]
        if a is b or any(apart[tip] and junctions[tip ^ 1] is b for tip in a.tips):
            continue
        (ax, ay), (bx, by) = points[a.tips[0]], points[b.tips[0]]
        fused = a.fused(b, bx - ax, by - ay)
        # Two junctions that are each tight show that the hand was exact here.
        variance = (a.error + b.error + 3) / (2 * len(fused.tips) - 1) if min(len(a.tips), len(b.tips)) > 1 else 1
        if fused.error - a.error - b.error < FUSE * min(variance, 1):
            for tip in fused.tips:
                junctions[tip] = fused
