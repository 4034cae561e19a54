"""Straight and curved pieces of ink, which become the drawing's edges."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, Ints, arc_length, cross2, norm, resample, unit
from .paths import Line, Paths
from .primitives import fit_lines

CURVE_POINTS = 65
ROUNDING = 0.45  # an arc between two lines is their rounded corner if it is shorter than this share of each
LOOP_GAP = 0.1  # the widest gap in a loop, as a share of its size
LEAST_CORNER = 0.3  # the sine of the least turn that a rounded corner makes


@dataclass(frozen=True, eq=False)
class Piece(Line):
    """A straight line of two points, or a smooth curve."""

    inner: bool = False  # its stroke has a longer piece, so it may be only a hook of that

    @property
    def straight(self) -> bool:
        return len(self.points) == 2


@dataclass(frozen=True, eq=False)
class Tips:
    """The ends of the pieces: those of piece i are 2i and 2i + 1."""

    points: Floats
    outward: Floats
    lengths: Floats  # of each end's piece

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> Tips:
        rows = np.array([piece.points[[0, 1, -1, -2] if piece.straight else [0, 3, -1, -4]] for piece in pieces])
        lengths = norm(rows[:, 0] - rows[:, 1])
        for i, piece in enumerate(pieces):
            if not piece.straight:
                lengths[i] = arc_length(piece.points)[-1]
        rows = rows.reshape(-1, 2, 2)
        return cls(rows[:, 0], unit(rows[:, 0] - rows[:, 1]), lengths.repeat(2))


def even_points(pieces: Sequence[Piece]) -> Floats:
    """(n, CURVE_POINTS, 2): even points along each piece."""
    ends = np.array([piece.points[[0, -1]] for piece in pieces])
    points = ends[:, :1] + np.linspace(0, 1, CURVE_POINTS)[:, None] * (ends[:, 1:] - ends[:, :1])
    for i, piece in enumerate(pieces):
        if not piece.straight:
            points[i] = piece.points
    return points


def pieces_of(paths: Paths, stretches: Ints, arcs: Bools) -> list[Piece]:
    """Pieces from stretches (n, 2) between points of the paths. Two lines meet in place of a rounded corner."""
    start, end = paths.along[stretches.T]
    points, lengths, owner = paths.sample(start, end, CURVE_POINTS), end - start, paths.owner[stretches[:, 0]]
    ends, slack = fit_lines(points)[0], np.array([line.slack for line in paths.lines])[owner]
    closed = norm(paths.points[paths.first] - paths.points[paths.last]) < 0.01 * paths.sizes
    before, after = _neighbours(owner, closed)
    flanked = (before >= 0) & (after >= 0) & ~arcs[before] & ~arcs[after]
    kept = np.ones(len(ends), bool)
    for i in np.flatnonzero(flanked & (lengths < ROUNDING * np.minimum(lengths[before], lengths[after]))):
        if (corner := _corner(ends[before[i]], points[i], ends[after[i]])) is not None:
            ends[before[i], 1] = ends[after[i], 0] = corner
            slack[before[i], 1] = slack[after[i], 0] = norm(points[i] - corner).min()
            kept[i] = False
    inner = lengths < np.maximum.reduceat(lengths, np.searchsorted(owner, np.arange(len(paths.lines))))[owner]
    pieces = []
    for i in np.flatnonzero(kept):
        line, course = paths.lines[owner[i]], _closed(points[i]) if arcs[i] else ends[i]
        pieces.append(Piece(course, line.sources, line.hidden, line.strength, (slack[i, 0], slack[i, 1]), inner[i]))
    return pieces


def _corner(before: Floats, points: Floats, after: Floats) -> Floats | None:
    """Where two lines meet, if the ink between them bends from one to the other, as a chamfer or a step does not."""
    entry, leaving = unit(before[1] - before[0]), unit(after[1] - after[0])
    sine, third = cross2(entry, leaving), len(points) // 3
    if abs(sine) < LEAST_CORNER:
        return None
    corner = before[1] + entry * cross2(after[0] - before[1], leaving) / sine
    bend = np.arcsin(np.clip(cross2(unit(points[third] - points[0]), unit(points[-1] - points[-1 - third])), -1, 1))
    rounded = bend / np.arctan2(sine, entry @ leaving) > 0.3  # an arc's outer thirds differ by two thirds of its turn
    return corner if rounded and norm(points - corner).min() < arc_length(points)[-1] else None


def _closed(curve: Floats) -> Floats:
    """A curve that ends near its start, or runs past it, as one closed loop."""
    fine = resample(curve, 2 * CURVE_POINTS)
    tail = 2 * len(fine) // 3
    gaps = norm(fine[tail:] - fine[0])
    if gaps.min() > LOOP_GAP * norm(np.ptp(curve, axis=0)):
        return curve
    return resample(np.concatenate([fine[: tail + gaps.argmin()], fine[:1]]), CURVE_POINTS)


def _neighbours(owner: Ints, closed: Bools) -> tuple[Ints, Ints]:
    """The stretch before and the one after each, round a closed path; -1 at the ends of an open one."""
    number = np.arange(len(owner))
    first, last = np.searchsorted(owner, owner), np.searchsorted(owner, owner, "right") - 1
    before = np.where(number > first, number - 1, np.where(closed[owner], last, -1))
    return before, np.where(number < last, number + 1, np.where(closed[owner], first, -1))
