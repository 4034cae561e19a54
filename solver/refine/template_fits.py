"""Fit templates to what is known of a body, so that it can be refitted as one of them.

The joint fit leaves a Gaussian over each body's vertices, which holds all that its evidence says. Templates
are fitted to that, so a leg whose top is hidden is judged as surely as one that is drawn in full.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..catalogue.matching import Matches
from ..catalogue.rarity import LYING, STANDS
from ..core.arrays import LEVI_CIVITA, Bools, Floats, Ints, dot, norm, rotation_by
from ..core.fit import descend
from ..core.reading import Body, Constraint

EXACT = 1e-5  # in diagonals: how far a template may be from every solid that the body could be
TURNED = 4.0  # nats, for a template that is not square to the body's own axes
# Before it is measured, a dimension is known to within a share of itself and a share of the body's size.
OWN_RANGE, SIZE_RANGE = 0.5, 0.05
FOLLOWS = 0.01  # a constraint is about one long; with less than this left, it adds nothing
FAR_FETCHED = 12.0  # nats behind the best: no longer worth keeping

Whiten = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class TemplateFit:
    cost: float  # in nats
    body: Body
    order: Ints  # its vertex for each of the old body's


def whitener(body: Body, spread: Floats) -> Whiten:
    """A map that measures moves of the vertices (..., 3 vertices, n) in standard deviations."""
    values, vectors = np.linalg.eigh(spread)
    moves = body.linear(body.shape.basis).reshape(-1, len(spread)) @ (vectors * np.sqrt(np.maximum(values, 0)))
    ways, sizes, _ = np.linalg.svd(moves, full_matrices=False)
    eased = ways * (1 / np.hypot(sizes, EXACT) - 1 / EXACT)
    return lambda change: change / EXACT + eased @ (ways.T @ change)


def rough_rotations(body: Body, match: Matches) -> Floats:
    """(b, 3, 3): the rotation in the affine map from each template's usual shape to the body."""
    usual = (match.basis @ match.nominal[:, None, :, None])[..., 0]
    usual -= usual.mean(1, keepdims=True)
    moments = usual.swapaxes(1, 2)
    left, _, right = np.linalg.svd(np.linalg.solve(moments @ usual, moments @ body.vertices).swapaxes(1, 2))
    left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
    return left @ right


def template_fits(body: Body, match: Matches, rotations: Floats, whiten: Whiten, turn: bool) -> list[TemplateFit]:
    """The best valid fit of each template that comes near."""
    count, points, _, k = match.basis.shape
    target, shifts = body.vertices.reshape(-1, 1), np.broadcast_to(np.eye(3), (count, points, 3, 3))
    for _ in range(4 if turn else 0):
        jacobian = np.concatenate([rotations[:, None] @ match.basis, shifts], axis=3)
        states = descend(np.broadcast_to(-target.T, (count, 3 * points)), jacobian.reshape(count, -1, k + 3), 1e-12)
        arms = (jacobian[..., :k] @ states[:, None, :k, None])[..., 0]
        jacobian = np.concatenate([jacobian, np.einsum("ijk,bnk->bnij", LEVI_CIVITA, arms)], axis=3)
        errors = (arms + states[:, None, k:] - body.vertices).reshape(count, -1)
        rotations = rotation_by(descend(errors, jacobian.reshape(count, -1, k + 6), 1e-12)[:, -3:]) @ rotations
    linear = np.concatenate([rotations[:, None] @ match.basis, shifts], axis=3).reshape(count, -1, k + 3)
    jacobian, wanted = whiten(linear), np.broadcast_to(whiten(target).T, (count, 3 * points))
    states = descend(-wanted, jacobian, 1e-15)
    errors = (jacobian @ states[..., None])[..., 0] - wanted
    costs = dot(errors, errors) / 2 + _occam(jacobian, states[:, :k], body) + match.rarity
    costs += TURNED * turn + LYING * (rotations[:, 2, 2] < STANDS) - 1e-9 * np.einsum("bii->b", rotations)
    valid: Bools = (match.margins(states[:, :k]) > EXACT).all(1)  # a wall of no thickness is an opening
    valid &= costs < costs[valid].min(initial=np.inf) + FAR_FETCHED
    names: dict[object, TemplateFit] = {}
    for i in np.flatnonzero(valid)[np.argsort(costs[valid], kind="stable")]:
        shape, order = match.shapes[i], match.order[i]
        if shape not in names:
            placed = Body(shape, states[i, : shape.size], states[i, k:], rotations[i], body.cutter)
            correspondences = replace(body.correspondences, ends=order[body.correspondences.ends])
            names[shape] = TemplateFit(
                float(costs[i]), replace(placed, correspondences=correspondences, edges=body.edges), order
            )
    return list(names.values())


def _occam(jacobian: Floats, parameters: Floats, body: Body) -> Floats:
    """(b,): in nats, how much of the room that a shape's dimensions had is ruled out by the drawing."""
    ranges = OWN_RANGE * np.abs(parameters) + SIZE_RANGE * norm(body.size)
    scaled = jacobian * np.c_[ranges, np.ones((len(ranges), 3))][:, None]
    return np.linalg.slogdet(np.eye(scaled.shape[2]) + scaled.swapaxes(1, 2) @ scaled)[1] / 2


def as_it_is(body: Body, whiten: Whiten) -> float:
    """What the body's own freedom costs, on the scale of `template_fits`."""
    jacobian = whiten(body.linear(body.shape.basis).reshape(1, -1, body.shape.size + 3))
    return float(_occam(jacobian, body.parameters[None], body)[0])


def carried(
    constraints: tuple[Constraint, ...], index: int, old: Body, new: Body, order: Ints
) -> tuple[Constraint, ...]:
    """The constraints, with their terms for one body written for a new one, which has its vertices at `order`."""
    before = old.linear(old.shape.basis).reshape(-1, old.shape.size + 3)
    after = new.linear(new.shape.basis[order]).reshape(len(before), -1)
    old_from_new = np.linalg.lstsq(before, after, rcond=None)[0]
    return tuple(
        tuple((i, row @ old_from_new if i == index else row) for i, row in constraint) for constraint in constraints
    )


def independent(constraints: tuple[Constraint, ...], bodies: Sequence[Body]) -> tuple[Constraint, ...]:
    """The constraints less those that all but follow from earlier ones, or from the bodies' new shapes.

    What would be left of such a constraint is rounding error, and holding that to zero would crush the bodies.
    """
    starts = np.cumsum([0, *(body.shape.size + 3 for body in bodies)])
    kept, spanned = [], np.zeros((0, starts[-1]))
    for constraint in constraints:
        row = np.zeros(starts[-1])
        for index, terms in constraint:
            row[starts[index] : starts[index + 1]] += terms
        row -= spanned.T @ (spanned @ row)
        if norm(row) > FOLLOWS:
            kept.append(constraint)
            spanned = np.vstack([spanned, row / norm(row)])
    return tuple(kept)
