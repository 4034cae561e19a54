"""Make one edge of the pieces that mean one line: those drawn over each other, and those that carry each other on."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Bools, Floats, Ints, dot, norm, resample, unit
from ..core.drawing import Edge
from .join import join
from .near import feet, near_lines
from .pieces import CURVE_POINTS, Piece, Tips, even_points
from .primitives import Hand, ellipse_errors, fit_lines

AGAIN = 3.5  # a line drawn again lies within this many shakes of the first
RULED_AGAIN = 0.001  # or within this share of the span
BAND = 0.12  # and within this share of its own length
ROUGHEST = 0.009  # a rougher hand than this, as a share of the span, is given no more room
PARALLEL = np.cos(np.radians(22))
ONWARD = np.cos(np.radians(35))  # two pieces that meet at less of a turn may be one
SETTLED = 0.998  # on a large page, a late round that leaves this share of the pieces is the last
ROUNDS = 16  # of joining and merging in turn, at most
LOOSE = 2.5  # an end that meets nothing may have missed by this many times the usual
STOPS_ON = 4  # an end within this many shakes of a line stops on it
ONE_WAY = 0.97  # the directions of a junction's lines have a longer mean than this if they all run one way
# The most that two spliced pieces stray from one line or one ellipse, in the hand's usual strays. A straight piece is
# held to less, since a side runs on from a rim and is not the rim.
LINE_STRAY, CURVE_STRAY, SIDE_STRAY = 2.5, 1.0, 0.35
# Factors on a repeat's room: if it shares both junctions; one; none; one but has a corner of its own; none and has one.
KINSHIP = 1.5, 1, 0.6, 0.3, 0.15
FREE_ROUNDS = 4  # the first are never cut short


def merge(pieces: list[Piece], hand: Hand) -> tuple[Floats, tuple[Edge, ...]]:
    """The vertices and edges of a drawing."""
    for remaining in reversed(range(ROUNDS)):
        tips = Tips.of(pieces)
        vertices, ends = join(pieces, tips, hand)
        if not remaining:
            break
        fewer = [piece for piece, (a, b) in zip(pieces, ends, strict=True) if a != b or not piece.straight] or pieces
        if len(fewer) == len(pieces):
            fewer = _without_repeats(pieces, tips, ends, hand)
        if len(fewer) == len(pieces):
            fewer = _carried_on(pieces, tips, ends, hand)
        if len(fewer) == len(pieces) or (len(fewer) > SETTLED * len(pieces) and remaining < ROUNDS - FREE_ROUNDS):
            break
        pieces = fewer
    if hand.wobble and (alone := _open(pieces, tips, ends, hand)).any():
        vertices, ends = join(pieces, tips, hand, np.where(alone, LOOSE, 1))
    return vertices, tuple(
        _edge(piece, pair, vertices)
        for piece, pair in zip(pieces, ends.tolist(), strict=True)
        if pair[0] != pair[1] or not piece.straight
    )


def _edge(piece: Piece, ends: list[int], vertices: Floats) -> Edge:
    """A straight edge stops level with its vertices, however far the pen ran on."""
    points = piece.points
    if piece.straight:
        heading = unit(points[1] - points[0])
        points = points[0] + np.outer((vertices[ends] - points[0]) @ heading, heading)
    return Edge((ends[0], ends[1]), points, piece.sources, piece.hidden)


def _open(pieces: list[Piece], tips: Tips, ends: Ints, hand: Hand) -> Bools:
    """(2n,): the ends that meet no other end, and do not stop on another line."""
    even, alone = even_points(pieces), np.bincount(ends.ravel())[ends.ravel()] == 1
    numbers = np.flatnonzero(alone)
    tip, other = near_lines(tips.points[numbers], numbers // 2, even)
    tip = numbers[tip]
    gap = norm(feet(tips.points[tip, None], even[other])[0][:, 0])
    clear = np.minimum(norm(tips.points[tip] - even[other, 0]), norm(tips.points[tip] - even[other, -1]))
    alone[tip[(gap < STOPS_ON * hand.shake) & (gap < 0.5 * clear)]] = False
    return alone


def _without_repeats(pieces: list[Piece], tips: Tips, ends: Ints, hand: Hand) -> list[Piece]:
    """Fold each piece into a longer one that it lies along, unless it has its own junctions, as a slab's side has."""
    even, lengths = even_points(pieces), tips.lengths[::2]
    short, long = near_lines(even[:, CURVE_POINTS // 2], np.arange(len(pieces)), even)
    ordered = (lengths[short] < lengths[long]) | (lengths[short] == lengths[long]) & (short > long)
    short, long = short[ordered], long[ordered]
    points = even[short, 4::8]
    offsets, directions, _ = feet(points, even[long])
    aligned = np.abs(dot(directions, unit(even[short, 6::8] - even[short, 2::8]))).mean(1) > PARALLEL
    room = _kinship(tips, ends, short, long) * AGAIN * min(hand.shake, ROUGHEST * hand.span)
    allowed = np.minimum(room, BAND * lengths[short]) + RULED_AGAIN * hand.span
    gaps = np.sqrt(dot(offsets, offsets).mean(1))
    kept = dict(enumerate(pieces))
    repeats = np.flatnonzero(aligned & (gaps < allowed))
    for i in repeats[np.argsort(gaps[repeats], kind="stable")]:
        if short[i] in kept and long[i] in kept:
            first, second = kept[long[i]], kept.pop(short[i])
            kept[long[i]] = _combined(first, second, _averaged(first, second, points[i], offsets[i]), first.slack)
    return list(kept.values())


def _kinship(tips: Tips, ends: Ints, short: Ints, long: Ints) -> Floats:
    """A factor on how far a repeat may lie: more for each junction that it shares, less for a corner of its own."""
    labels = ends.ravel()
    spread = np.stack([np.bincount(labels, axis) for axis in tips.outward.T], axis=1)
    corner = norm(spread) < ONE_WAY * np.bincount(labels)
    shared = (ends[short, :, None] == ends[long, None]).any(2)
    shared |= ((ends[short, 0] == ends[short, 1]) & (ends[long, 0] == ends[long, 1]))[:, None]  # loops start anywhere
    own = (corner[ends[short]] & ~shared).any(1)
    return np.select([shared.all(1), ~own & shared.any(1), ~own, shared.any(1)], KINSHIP[:-1], KINSHIP[-1])


def _averaged(first: Piece, second: Piece, points: Floats, offsets: Floats) -> Floats:
    """The first piece, moved toward points of the second by that one's share of their strokes."""
    if first.hidden != second.hidden and second.hidden:
        return first.points
    share = len(second.sources) / (len(first.sources) + len(second.sources))
    distances = norm(first.points[:, None] - points)
    pull = 1 / (distances + 0.2 * distances.mean()) ** 4
    return first.points - share * (pull / pull.sum(1, keepdims=True)) @ offsets


def _combined(first: Piece, second: Piece, points: Floats, slack: tuple[float, float]) -> Piece:
    sources = tuple(sorted({*first.sources, *second.sources}))
    return Piece(points, sources, first.hidden and second.hidden, max(first.strength, second.strength), slack)


def _carried_on(pieces: list[Piece], tips: Tips, ends: Ints, hand: Hand) -> list[Piece]:
    """Splice two pieces that meet nothing else at a junction, if one line or one ellipse fits both."""
    labels = ends.ravel()
    order = np.argsort(labels, kind="stable")
    a, b = order[np.bincount(labels)[labels[order]] == 2].reshape(-1, 2).T
    onward = (-dot(tips.outward[a], tips.outward[b]) > ONWARD) & (a // 2 != b // 2)
    kept = dict(enumerate(pieces))
    home = {tip: tip for tip in range(len(labels))}  # where each end that is still an end is now
    origin = dict(home)
    for i, j in zip(a[onward].tolist(), b[onward].tolist(), strict=True):
        i, j = home[i], home[j]
        first, second = kept[i // 2], kept[j // 2]
        if first is second:
            continue
        points = _spliced(first.points[:: 1 if i % 2 else -1], second.points[:: -1 if j % 2 else 1], hand)
        if points is not None:
            del kept[j // 2]
            kept[i // 2] = _combined(first, second, points, (first.slack[1 - i % 2], second.slack[1 - j % 2]))
            start, end = origin[i ^ 1], origin[j ^ 1]
            home[start], home[end], origin[i & ~1], origin[i | 1] = i & ~1, i | 1, start, end
    return list(kept.values())


def _spliced(first: Floats, second: Floats, hand: Hand) -> Floats | None:
    points = resample(np.concatenate([first[:-1], (first[-1:] + second[:1]) / 2, second[1:]]), CURVE_POINTS)[None]
    stray = hand.stray(norm(np.diff(points, axis=1)).sum(1))
    ends, error = fit_lines(points)
    if error < LINE_STRAY * stray:
        return ends[0]
    limit = CURVE_STRAY if min(len(first), len(second)) > 2 else SIDE_STRAY
    return points[0] if len(first) + len(second) > 4 and ellipse_errors(points) < limit * stray else None
