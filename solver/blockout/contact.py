"""Constraints that stand the parts on one ground, flush with each other and in one piece."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ..core.arrays import Floats, Ints, box_of, norm, overlap, unit
from ..core.reading import Body
from ..see.page import pixel_of
from .evidence import Evidence
from .fit import NEARLY, fit
from .profiles import of_template
from .state import Block, Constraints, State

TOUCH, FLUSH, GROUND = 0.022, 0.009, 0.04  # the gaps that close, besides the errors of the two sides
SETTLING = 0.03  # how far the closing of a gap may move the parts, besides the gap itself
LINK = 0.03  # how thick a link is, and the least gap that gets one
SKIN = 0.001  # parts this near to each other touch
FARTHEST = 0.12  # a small part that is farther from all others is dropped
GRID = np.array(list(product((-0.45, -0.15, 0.15, 0.45), repeat=3)))
ATTEMPTS, MOST_PROBES = 4, 100


def aligned(state: State) -> State:
    """With constraints on the sides of the parts' boxes that nearly meet: face to face, flush, or on the ground."""
    bodies = state.bodies
    bounds = np.array([body.bounds for body in bodies])
    square = np.array([np.abs(body.rotation).max(1) > 0.9999 for body in bodies])
    lengthwise = np.array([body.size == body.size.max() for body in bodies])
    errors, sizes = _errors(state), np.ptp(bounds, axis=1)
    shared = overlap(bounds[:, None], bounds)
    links = []  # the gap as a share of its reach, the axis, and a body and its side twice
    for axis in range(3):
        beside = np.delete(shared, axis, 2).min(2)
        usable = square[:, axis] | (lengthwise[:, axis] & (axis == 2))
        solids = np.outer(usable, usable)
        thinner = np.minimum(sizes[:, None, axis], sizes[:, axis])
        gaps = bounds[None, :, 0, axis] - bounds[:, None, 1, axis]
        reach = np.where(
            gaps > 0, TOUCH + errors[None, :, 0, axis] + errors[:, None, 1, axis], np.minimum(FLUSH, thinner / 3)
        )
        shares = np.where(solids & (beside > 0.002), np.abs(gaps) / reach, np.inf)
        shares[(gaps > 0) & ((shares < 1) & (gaps < FLUSH)).any(1)[:, None] & (gaps > TOUCH)] = np.inf
        shares[(gaps > 0) & ((shares < 1) & (gaps < FLUSH)).any(0) & (gaps > TOUCH)] = np.inf
        links += [(shares[a, b], axis, a, 1, b, 0) for a, b in np.argwhere(shares < 1)]
        for side in range(2):
            gaps = (bounds[:, None, side, axis] - bounds[:, side, axis]) * (1 - 2 * side)  # how far the first is inside
            shares = np.where(solids & (shared.min(2) > -TOUCH), np.abs(gaps) / np.minimum(FLUSH, thinner / 2), np.inf)
            links += [(shares[a, b] + 0.3, axis, a, side, b, side) for a, b in np.argwhere(np.triu(shares < 1, 1))]
    lows = bounds[:, 0, 2]
    lowest = int(lows.argmin())
    rests = ((np.delete(shared, 2, 2).min(2) > -0.005) & (lows < lows[:, None] - 0.01)).any(1)
    shares = (lows - lows[lowest]) / (GROUND + errors[:, 0, 2])
    links += [
        (shares[a] / 2, 2, a, 0, lowest, 0)
        for a in np.flatnonzero((shares < 1) & ~rests & (shares < sizes[:, 2] / GROUND))
    ]
    return replace(state, constraints=(_consistent(state, bounds, sorted(links)),))


def _errors(state: State) -> Floats:
    """(bodies, 2, 3): the error of each side, in the image of its block that shows it best."""
    errors = []
    for block in state.blocks:
        flips = block.mirrors < 0
        seen = [
            np.where(flip, one.vote.errors[::-1], one.vote.errors)
            for flip, one in zip(flips, block.seen, strict=True)
            if one
        ]
        least = np.min(seen, axis=0) if seen else np.full((2, 3), FLUSH)
        errors += [np.where(flip, least[::-1], least) for flip in flips]
    return np.array(errors)


def _consistent(state: State, bounds: Floats, links: list[tuple[float, int, int, int, int, int]]) -> Constraints:
    """The links in their order, but for those that follow from earlier ones or would crush a part."""
    classes = np.arange(bounds.size).reshape(bounds.shape)
    rows = []
    for _, axis, a, a_side, b, b_side in links:
        own = classes[:, :, axis]
        first, second = own[a, a_side], own[b, b_side]
        joined = (own == first) | (own == second)
        places = bounds[:, :, axis][joined]
        if (
            first != second
            and not joined.all(1).any()
            and np.ptp(places) < max(3 * FLUSH, 1.3 * abs(bounds[a, a_side, axis] - bounds[b, b_side, axis]))
        ):
            own[joined] = first
            ends = [
                state.mesh.firsts[i] + (state.bodies[i].vertices[:, axis] * (2 * side - 1)).argmax()
                for i, side in ((a, a_side), (b, b_side))
            ]
            rows.append((*ends, axis))
    table = np.array(rows, int).reshape(-1, 3)
    return Constraints(table[:, :2], np.tile([1.0, -1], (len(table), 1)), np.eye(3)[table[:, 2]], np.zeros(len(table)))


def connected(state: State, evidence: Evidence) -> list[Body]:
    """The solids in one piece, with their constraints held exactly.

    A loose piece gets a link if there is room to hide one, and otherwise reaches for the nearest part.
    """
    state = replace(state, blocks=tuple(replace(block, leans=np.zeros(3, bool)) for block in state.blocks))
    state = _held(state, NEARLY) or _held(replace(state, constraints=()), FARTHEST) or state
    bridges = _bridges(state.bodies)
    for _ in range(ATTEMPTS):
        reaching, before = set[int](), state
        for loose, rows, gap in bridges:
            if (link := _link(state, rows, gap, evidence)) and reaching.isdisjoint(state.owners[loose]):
                reaching.update(state.owners[loose])
                state = replace(state, blocks=(*state.blocks, link))
            elif norm(gap) < FARTHEST and reaching.isdisjoint(state.owners[loose]):
                reaching.update(state.owners[loose])
                state = (
                    _held(replace(state, constraints=(*state.constraints, rows)), float(norm(gap)), state.owners[loose])
                    or state
                )
        if state is before:
            break
        bridges = _bridges(state.bodies)
    return in_one_piece(_unburied(state))


def _unburied(state: State) -> list[Body]:
    """The bodies, but for those that lie within another and add nothing to it, unless their strokes call for them."""
    bodies, bounds = state.bodies, np.array([body.bounds for body in state.bodies])
    kept = np.ones(len(bodies), bool)
    within = ((bounds[:, None] - bounds) * [[-1], [1]] < FLUSH).all((2, 3)) & ~np.eye(len(bodies), dtype=bool)
    for inner, outer in np.argwhere(within)[::-1]:
        if kept[outer] and not state.blocks[state.owners[inner]].is_given:
            probes = bodies[inner].vertices[:: len(bodies[inner].vertices) // MOST_PROBES + 1]
            kept[inner] &= not _grown(bodies[outer], FLUSH / SKIN).contains(probes).all()
    return [body for body, is_kept in zip(bodies, kept, strict=True) if is_kept]


def _link(state: State, rows: Constraints, gap: Floats, evidence: Evidence) -> Block | None:
    """A bar across a wide gap, with the mirror images that what it holds has, if it would not show."""
    start = rows.weights[0, :3] @ state.vertices[rows.vertices[0, :3]]
    low, high = box_of(np.array([start, start + gap])) + [[-LINK / 2], [LINK / 2]]
    placed = state.view.place((low + high) / 2 + GRID * (high - low))
    gaps, nearest = (table[pixel_of(placed[:, :2])] for table in evidence.nearest)
    if norm(gap) < LINK or np.mean((gaps > 0) | (placed[:, 2] > evidence.nearness[nearest] + LINK)) > 0.1:
        return None
    bar = replace(of_template("cuboid", *high - low), position=np.r_[(low + high)[:2] / 2, low[2]])
    held = state.blocks[state.owners[np.searchsorted(state.mesh.firsts, rows.vertices[0, 0], "right") - 1]]
    mirrors = held.mirrors * held.mirrors[0]
    return Block(bar, mirrors, (None,) * len(mirrors), np.zeros(2, bool), np.zeros(3, bool))


def in_one_piece(bodies: list[Body]) -> list[Body]:
    """Each loose piece is moved until it touches, or dropped if it is small and far off."""
    bridges = _bridges(bodies)
    while bridges:
        loose, _, gap = bridges[0]
        whole = sum(_area(body) for body in bodies if not body.cutter)
        if norm(gap) > FARTHEST / 3 and sum(_area(bodies[i]) for i in loose) < 0.15 * whole:
            bodies = [body for i, body in enumerate(bodies) if i not in loose]
        else:
            moved = [
                replace(body, position=body.position + gap) if i in loose else body for i, body in enumerate(bodies)
            ]
            bodies = (
                moved if len(_bridges(moved)) < len(bridges) else [b for i, b in enumerate(bodies) if i not in loose]
            )
        bridges = _bridges(bodies)
    return bodies


def _held(state: State, gap: float, yielding: Ints | None = None) -> State | None:
    """The state with its constraints met, unless that takes far more than the closing of a gap."""
    held = fit(state, None, (0, 0), yielding)
    return held if np.abs(held.vertices - state.vertices).max() < 1.5 * gap + SETTLING else None


def _area(body: Body) -> float:
    return float(body.size @ np.roll(body.size, 1))


def _pieces(bodies: list[Body]) -> Ints:
    """A number that solids share if they touch, or touch others that do. Cutters have -1."""
    grown = [_grown(body) for body in bodies]
    bounds, labels = np.array([body.bounds for body in grown]), np.arange(len(bodies))
    cutters = [body for body in bodies if body.cutter]
    solid = np.array([not body.cutter for body in bodies])
    shared = overlap(bounds[:, None], bounds)
    pairs = np.argwhere(np.triu(shared.min(2) > 0, 1) & solid & solid[:, None])
    for a, b in pairs[np.argsort(-np.sort(shared, 2)[*pairs.T, 1], kind="stable")]:
        if labels[a] != labels[b]:
            low, high = np.maximum(bounds[a, 0], bounds[b, 0]), np.minimum(bounds[a, 1], bounds[b, 1])
            own = [cutter for cutter in cutters if cutter.cuts(bodies[a]) or cutter.cuts(bodies[b])]
            some = _probes(bodies[a], bodies[b], low, high)
            if any(_holds_any((grown[a], grown[b]), own, probes) for probes in some):
                labels[labels == labels[a]] = labels[b]
    return np.where(solid, labels, -1)


def _probes(a: Body, b: Body, low: Floats, high: Floats) -> Iterator[Floats]:
    """Sets of points (n, 3) in a box, which two bodies may share: a few through it, and then their own."""
    through = (low + high) / 2 + GRID * (high - low) * np.where(high - low < 3 * SKIN, 0.1, 1)
    yield through[::7]
    for points in (through, *(_samples(body)[0] for body in (a, b))):
        points = points[((points >= low) & (points <= high)).all(1)]
        yield points[:: len(points) // MOST_PROBES + 1]


def _holds_any(solids: tuple[Body, Body], cutters: list[Body], points: Floats) -> bool:
    """Whether one of the points (n, 3) is in both solids and in no cutter."""
    for body in sorted(solids, key=lambda body: len(body.vertices)):
        points = points[body.contains(points)]
    for cutter in cutters:
        points = points[~_grown(cutter, 3).contains(points)]
    return bool(len(points))


def _grown(body: Body, times: float = 1) -> Body:
    """Stretched along its own axes, by `SKIN` to each side. It is no longer rigid."""
    own = body.shape.basis @ body.parameters
    low, high = own.min(0), own.max(0)
    scales = 1 + 2 * times * SKIN / np.maximum(high - low, SKIN)
    return replace(
        body,
        rotation=body.rotation * scales,
        position=body.position + body.rotation @ ((1 - scales) * (low + high) / 2),
    )


def _samples(body: Body, step: float = 0.03) -> tuple[Floats, Ints, Floats]:
    """Points (n, 3) over a body's faces, each as three of its vertices (n, 3) and their shares (n, 3)."""
    corners, following, starts = body.shape.loops
    fans = np.c_[corners[starts][body.shape.corner_faces], corners, following]
    fans = fans[(fans[:, 0] != fans[:, 1]) & (fans[:, 0] != fans[:, 2])]
    a, b, c = body.vertices[fans.T]
    sides = np.sort(norm(np.array([a - b, b - c, c - a])), 0)
    counts = np.ceil(np.minimum(sides[2] / step * (1 + sides[0] / step / 2), 200)).astype(int)
    fans = fans.repeat(counts, 0)
    u, v = (np.arange(len(fans))[:, None] * (0.7548777, 0.5698403) % 1).T  # evenly spread over a square
    shares = np.c_[1 - u**0.5, u**0.5 * (1 - v), u**0.5 * v]
    return np.einsum("nj,njd->nd", shares, body.vertices[fans]), fans, shares


def _bridges(bodies: list[Body]) -> list[tuple[list[int], Constraints, Floats]]:
    """For each loose piece, nearest first: its bodies, a constraint that joins it to another, and the gap (3,)."""
    from scipy.spatial import KDTree

    labels = _pieces(bodies)
    names = [label for label in np.unique(labels) if label >= 0]
    if len(names) < 2:
        return []
    names.remove(max(names, key=lambda name: sum(_area(bodies[i]) for i in np.flatnonzero(labels == name))))
    samples = [_samples(body, 0.02) for body in bodies]
    points, fans, shares = map(np.concatenate, zip(*samples, strict=True))
    owners = np.repeat(np.arange(len(bodies)), [len(some[0]) for some in samples])
    fans = fans + np.cumsum([0, *(len(body.vertices) for body in bodies)])[owners, None]
    real = labels[owners] >= 0
    for cutter in (body for body in bodies if body.cutter):
        cut = np.array([cutter.cuts(body) for body in bodies])[owners] & (
            np.abs(points - cutter.bounds.mean(0)) < cutter.size / 2 + 0.01
        ).all(1)
        real[cut] &= ~_grown(cutter, 5).contains(points[cut])
    bridges = []
    for name in names:
        own, others = np.flatnonzero(real & (labels[owners] == name)), np.flatnonzero(real & (labels[owners] != name))
        if len(own) and len(others):
            gaps, nearest = KDTree(points[others]).query(points[own])
            a, b = own[gaps.argmin()], others[nearest[gaps.argmin()]]
            gap = points[b] - points[a]
            sunk = 4 * SKIN * unit(gap)
            rows = Constraints(
                np.r_[fans[a], fans[b]][None], np.r_[shares[a], -shares[b]][None], unit(gap)[None], norm(sunk)[None]
            )
            bridges.append((np.flatnonzero(labels == name).tolist(), rows, gap + sunk))
    return sorted(bridges, key=lambda bridge: float(norm(bridge[2])))
