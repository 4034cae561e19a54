"""Each body becomes the simplest template that the drawing cannot tell from it.

The joint fit leaves a Gaussian over each body's vertices, which holds all that its marks and its ties say. Templates
with the same faces are fitted to that, so a leg whose top is hidden is named as surely as one that is drawn in full.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import LEVI_CIVITA, Bools, Floats, Ints, dot, norm, rotation_by
from ..catalogue import FREE_FORMS, Template
from ..fit import descend
from ..matching import LYING, QUARTER_TURNS, Matches, matches, rarity
from ..reading import Body, Reading, Tie
from ..view import Loose
from .certainty import covariance
from .limits import adjust_within_limits

EXACT = 1e-5  # in diagonals: how far a template may be from every solid that the body could be
FREE_FORM, PLAIN_MESH = 5.0, 12.0  # nats: a template is preferred to a free form, and that to a plain mesh
TURNED = 4.0  # nats, for a template that is not square to the body's own axes
# Before it is measured, a dimension is known to within a share of itself and a share of the body's size.
OWN_RANGE, SIZE_RANGE = 0.5, 0.05
ALTERNATIVES = 3
FAR_FETCHED = 12.0  # nats behind the best: no longer an alternative

Whiten = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class _Name:
    cost: float
    body: Body
    order: Ints  # its vertex for each of the old body's


def name(reading: Reading, templates: Sequence[Template], loose: Loose = Loose.ROTATION) -> Reading:
    """The reading with its bodies named, each with the next best names as its alternatives."""
    found = [_matches(body, templates) for body in reading.bodies]
    if not any(found):
        return reading
    adjusted = adjust_within_limits(reading, loose, 1)
    spread, reading = covariance(adjusted), adjusted.reading
    bodies, ties = list(reading.bodies), reading.ties
    for i, (body, match) in enumerate(zip(reading.bodies, found, strict=True)):
        if match:
            own = slice(adjusted.starts[i], adjusted.starts[i + 1])
            best, *others = _names(body, match, _whitener(body, spread[own, own]))
            bodies[i] = replace(best.body, alternatives=_alternatives(best, others, body))
            if best.body is not body:
                ties = _carried(ties, i, body, best)
    reading = replace(reading, bodies=tuple(bodies), ties=ties)
    if any(old.shape is not new.shape for old, new in zip(adjusted.reading.bodies, bodies, strict=True)):
        reading = adjust_within_limits(reading, loose).reading
    return replace(reading, bodies=tuple(map(_with_alternatives_in_place, reading.bodies)))


def _matches(body: Body, templates: Sequence[Template]) -> Matches | None:
    """The templates with the body's faces and no more freedom."""
    shape = body.shape
    segments = max(*map(len, shape.faces), *Counter(shape.loops[0].tolist()).values()) if shape.curved else 0
    match = matches(shape.faces, templates, segments) if segments % 4 == 0 else None
    if match is None and shape.template == "extrusion" and shape.curved:
        match = matches(shape.faces, templates)
    return None if match is None else match[match.sizes <= shape.size] or None


def _whitener(body: Body, spread: Floats) -> Whiten:
    """A map that measures moves of the vertices (..., 3 vertices, n) in standard deviations."""
    values, vectors = np.linalg.eigh(spread)
    moves = body.linear(body.shape.basis).reshape(-1, len(spread)) @ (vectors * np.sqrt(np.maximum(values, 0)))
    ways, sizes, _ = np.linalg.svd(moves, full_matrices=False)
    eased = ways * (1 / np.hypot(sizes, EXACT) - 1 / EXACT)
    return lambda change: change / EXACT + eased @ (ways.T @ change)


def _names(body: Body, match: Matches, whiten: Whiten) -> list[_Name]:
    """The body itself and the best pose of each template, cheapest first."""
    shape, free = body.shape, body.shape.template in (None, *FREE_FORMS)
    slopes = whiten(body.linear(shape.basis).reshape(1, -1, shape.size + 3))
    cost = _occam(slopes, body.parameters[None], body)[0]
    if free:
        cost += FREE_FORM if shape.template else PLAIN_MESH
    else:
        cost += rarity(shape) + LYING * (body.rotation[2, 2] < 0.9)
    names = [_Name(cost - 1e-6, body, np.arange(len(shape.basis)))]
    rotations = _rough_rotations(body, match)
    frame = np.eye(3) if np.abs(body.rotation).max(0).min() > 1 - 1e-9 else body.rotation
    square = frame @ QUARTER_TURNS[np.einsum("bij,qij->bq", frame.T @ rotations, QUARTER_TURNS).argmax(1)]
    names += _fitted(body, match, square, whiten, turn=False)
    if free and min(name.cost for name in names) > cost - TURNED:
        names += _fitted(body, match, rotations, whiten, turn=True)
    best: dict[str | None, _Name] = {}
    for option in sorted(names, key=lambda name: name.cost):
        best.setdefault(option.body.shape.template, option)
    return list(best.values())


def _rough_rotations(body: Body, match: Matches) -> Floats:
    """(b, 3, 3): the rotation in the affine map from each template's usual shape to the body."""
    usual = (match.basis @ match.nominal[:, None, :, None])[..., 0]
    usual -= usual.mean(1, keepdims=True)
    moments = usual.swapaxes(1, 2)
    left, _, right = np.linalg.svd(np.linalg.solve(moments @ usual, moments @ body.vertices).swapaxes(1, 2))
    left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
    return left @ right


def _fitted(body: Body, match: Matches, rotations: Floats, whiten: Whiten, turn: bool) -> list[_Name]:
    """The best valid fit of each template that comes near."""
    count, points, _, k = match.basis.shape
    target, shifts = body.vertices.reshape(-1, 1), np.broadcast_to(np.eye(3), (count, points, 3, 3))
    for _ in range(4 if turn else 0):
        slopes = np.concatenate([rotations[:, None] @ match.basis, shifts], axis=3)
        states = descend(np.broadcast_to(-target.T, (count, 3 * points)), slopes.reshape(count, -1, k + 3), 1e-12)
        arms = (slopes[..., :k] @ states[:, None, :k, None])[..., 0]
        slopes = np.concatenate([slopes, np.einsum("ijk,bnk->bnij", LEVI_CIVITA, arms)], axis=3)
        errors = (arms + states[:, None, k:] - body.vertices).reshape(count, -1)
        rotations = rotation_by(descend(errors, slopes.reshape(count, -1, k + 6), 1e-12)[:, -3:]) @ rotations
    linear = np.concatenate([rotations[:, None] @ match.basis, shifts], axis=3).reshape(count, -1, k + 3)
    slopes, wanted = whiten(linear), np.broadcast_to(whiten(target).T, (count, 3 * points))
    states = descend(-wanted, slopes, 1e-15)
    errors = (slopes @ states[..., None])[..., 0] - wanted
    costs = dot(errors, errors) / 2 + _occam(slopes, states[:, :k], body) + match.rarity
    costs += TURNED * turn + LYING * (rotations[:, 2, 2] < 0.9) - 1e-9 * np.einsum("bii->b", rotations)
    valid: Bools = (match.margins(states[:, :k]) > 0).all(1) & (costs < costs.min() + 3 * FAR_FETCHED)
    names: dict[object, _Name] = {}
    for i in np.flatnonzero(valid)[np.argsort(costs[valid], kind="stable")]:
        shape, order = match.shapes[i], match.order[i]
        if shape not in names:
            placed = Body(shape, states[i, : shape.size], states[i, k:], rotations[i], body.cutter)
            marks = replace(body.marks, ends=order[body.marks.ends])
            names[shape] = _Name(float(costs[i]), replace(placed, marks=marks, edges=body.edges), order)
    return list(names.values())


def _occam(slopes: Floats, parameters: Floats, body: Body) -> Floats:
    """(b,): in nats, how much of the room that a shape's dimensions had is ruled out by the drawing."""
    ranges = OWN_RANGE * np.abs(parameters) + SIZE_RANGE * norm(body.bounds[1] - body.bounds[0])
    scaled = slopes * np.c_[ranges, np.ones((len(ranges), 3))][:, None]
    return np.linalg.slogdet(np.eye(scaled.shape[2]) + scaled.swapaxes(1, 2) @ scaled)[1] / 2


def _carried(ties: tuple[Tie, ...], index: int, old: Body, new: _Name) -> tuple[Tie, ...]:
    """The ties, with their terms for one body written for its new shape."""
    before = old.linear(old.shape.basis).reshape(-1, old.shape.size + 3)
    after = new.body.linear(new.body.shape.basis[new.order]).reshape(len(before), -1)
    old_from_new = np.linalg.lstsq(before, after, rcond=None)[0]
    carried = [tuple((i, row @ old_from_new if i == index else row) for i, row in tie) for tie in ties]
    # A tie within the body that its new shape keeps by itself is left with nothing but rounding errors.
    return tuple(t for t in carried if any(i != index for i, _ in t) or norm(np.sum([row for _, row in t], 0)) > 1e-3)


def _alternatives(best: _Name, others: list[_Name], old: Body) -> tuple[Body, ...]:
    """The next best names, then the readings that the body came with."""
    near = [other.body for other in others if other.cost < best.cost + FAR_FETCHED]
    kinds = {(best.body.shape.template, best.body.cutter): best.body}
    for body in (*near, *old.alternatives):
        kinds.setdefault((body.shape.template, body.cutter), replace(body, alternatives=()))
    return tuple(kinds.values())[1 : ALTERNATIVES + 1]


def _with_alternatives_in_place(body: Body) -> Body:
    """Alternatives of the same lines follow the body to where the fit has put it."""
    middle = body.bounds.mean(0)
    placed = (
        replace(other, position=other.position + middle - other.bounds.mean(0)) if other.edges == body.edges else other
        for other in body.alternatives
    )
    return replace(body, alternatives=tuple(placed))
