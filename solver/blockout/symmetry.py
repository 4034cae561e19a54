"""Pair the parts that mirror each other, and supply the images that are hidden."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, dot, overlap, rotation_by, unit
from .depths import MIRRORS, slid
from .evidence import Evidence
from .objective import PART, undrawn_of
from .search import CALLED_FOR, SETTLED, Candidate, Choice
from .state import Block, State

MIRRORED = 0.5  # the share of a part's votes that says that it has a mirror image
SLIDE = 0.025  # the error of one part's depth against another's
LOOSE = 0.012  # and of a side, besides that of its votes
MATCH = 2.2  # the most mean squared error between a part and what is taken for its image
ROD_MATCH = 12  # and between rods, which no hand puts in quite the right place
BIAS = 0.15  # the most that an image may cost, if there is a part that it matches
REPEAT = 0.3  # two parts are one if each has this share of its box in the other's
SHOWN_WRONG = 0.1  # the most that a hidden image may cost, for each pixel of it


def paired(candidates: list[Candidate], evidence: Evidence) -> State:
    """Blocks of the candidates. The part that shows most stands for its images."""
    order = sorted(candidates, key=lambda one: -len(one.vote.surface.pixels) / (one.body.size + 0.1).max() ** 0.5)
    order.sort(key=lambda one: not one.is_given)
    view, eye = evidence.view, unit(evidence.view.eye)
    order, planes, image_costs = slid(order, evidence)
    apart = np.array([_apart(order, mirror, planes, eye) for mirror in MIRRORS])
    free, blocks = np.ones(len(order), bool), []
    for i, one in enumerate(order):
        if not free[i]:
            continue
        free[i], chances = False, one.vote.surface.mirrored.mean(0)
        across = np.abs(one.body.bounds.mean(0) - planes)[:2] < one.body.size[:2] * 0.45 + 0.01
        centred = across & (apart[:2, i, i] < 2 * MATCH * chances) & (chances > MIRRORED / 2)
        centred[1] |= across[1] and evidence.maps.is_flat and abs(eye[1]) > 0.5  # nothing else says how deep it is
        costs = np.where(free, apart[:, i], np.inf)
        matched = costs[:2].min(1) < 2 * MATCH * np.minimum(chances, 0.7)
        twinned = ~across & (image_costs[i] < BIAS * matched)
        if one.is_rod and (costs.min(1) < ROD_MATCH).sum() > 1:  # people leave out the far leg
            twinned, costs = ~across, costs * 1.5 * MATCH / ROD_MATCH
        seen: list[Candidate | None] = [one]
        for number in (numbers := np.flatnonzero(np.r_[twinned, twinned.all()])):
            other = int(np.where(free, costs[number], np.inf).argmin())
            found = free[other] and costs[number, other] < 1.5 * MATCH
            free[other] &= not found
            seen.append(order[other] if found else None)
        leans = (one.vote.lean != 0) & [not centred[1], not centred[0], not centred.any()]
        blocks.append(Block(one.body, np.r_[np.ones((1, 3)), MIRRORS[numbers]], tuple(seen), centred, leans))
    return State(view, tuple(map(_upright, blocks)), planes)


def _upright(block: Block) -> Block:
    """Without the part of its lean that its symmetry forbids."""
    first = block.seen[0]
    if first is None or block.body.shape.template == "sweep":
        return replace(block, leans=np.zeros(3, bool))
    body, middle = block.body, block.body.bounds.mean(0)
    turn = rotation_by(first.vote.lean * block.leans) @ first.vote.frame.T
    return replace(
        block, body=replace(body, rotation=turn @ body.rotation, position=middle + turn @ (body.position - middle))
    )


def _apart(candidates: list[Candidate], mirror: Floats, planes: Floats, eye: Floats) -> Floats:
    """(n, n): the mean squared error between each one's image and each other, when either may slide in depth."""
    bounds, errors = (
        np.array([one.body.bounds for one in candidates]),
        np.array([one.vote.errors for one in candidates]),
    )
    images, image_errors = planes + mirror * (bounds - planes), errors
    images, image_errors = (np.where(mirror < 0, sides[:, ::-1], sides) for sides in (images, image_errors))
    spread = (LOOSE + image_errors[:, None] + errors).reshape(len(bounds), len(bounds), 6)
    gaps = (images[:, None] - bounds).reshape(spread.shape) / spread
    slides = SLIDE * np.tile([eye, eye * mirror], 2).T / spread[..., None]
    pulls = np.einsum("abs,absk->abk", gaps, slides)
    eased = dot(pulls, np.linalg.solve(slides.swapaxes(2, 3) @ slides + np.eye(2), pulls[..., None])[..., 0])
    return (dot(gaps, gaps) - eased) / 3


def pruned(state: State, evidence: Evidence) -> State:
    """Without the unseen images that would show in the air or repeat another part, and blocks that earn nothing."""
    bodies, owners = state.bodies, state.owners
    choice = Choice(replace(evidence, view=state.view), bodies, np.zeros(len(bodies)), len(bodies), SETTLED)
    each, bounds = np.eye(len(bodies), dtype=bool), np.array([body.bounds for body in bodies]) + [[-0.012], [0.012]]
    areas, unseen = choice.covers.sum(1), np.array([one is None for one in state.seen])
    inside = np.prod(overlap(bounds[:, None], bounds).clip(0), axis=2) / np.prod(np.ptp(bounds, axis=1), axis=1)
    repeats = ((np.minimum(inside, inside.T) > REPEAT) & ~unseen & (owners[:, None] != owners)).any(1)
    undrawn = undrawn_of(choice.layers, evidence)
    choice.prices = np.where(repeats, 1e6, undrawn - SHOWN_WRONG * areas - PART / 2) * unseen
    is_fourth = np.array([sum(one.is_rod for one in block.seen if one) == 3 for block in state.blocks])[owners]
    choice.prices[is_fourth & ~repeats] = CALLED_FOR
    mirrors = np.concatenate([block.mirrors for block in state.blocks])
    for i in np.flatnonzero(unseen & (mirrors.prod(1) < 0)):  # an image in both planes goes with either of the others
        choice.attempt(choice.shown & (each[i] | (unseen & (owners == owners[i]) & (mirrors[:, :2] < 0).all(1))))
    for i in np.flatnonzero(unseen & choice.shown):
        choice.attempt(each[i])
    sizes = np.array([sum(len(one.vote.surface.pixels) for one in block.seen if one) for block in state.blocks])
    choice.prices = PART * evidence.coarseness / np.bincount(owners)[owners] ** 0.5 + undrawn
    for block in np.argsort(sizes, kind="stable"):
        if not state.blocks[block].is_given and (choice.shown & (owners != block)).any():
            choice.attempt(choice.shown & (owners == block))
    blocks = []
    for number, block in enumerate(state.blocks):
        kept = np.flatnonzero(choice.shown[owners == number])
        if len(kept):
            blocks.append(replace(block, mirrors=block.mirrors[kept], seen=tuple(block.seen[i] for i in kept)))
    return replace(state, blocks=tuple(blocks))
