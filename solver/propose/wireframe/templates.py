"""Fit every template that has a component's faces, in every pose, as one batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...catalogue import Template
from ...catalogue.matching import Matches, matches
from ...catalogue.rarity import LYING
from ...catalogue.skin import Faces
from ...core.arrays import QUARTER_TURNS, Floats, Rows, cross2, dot, norm, unit
from ...core.fit import descend, linearise
from ...core.reading import Body
from ...core.view import orbit, rotation_of
from .belief import ASKEW, TAIL, Belief, Piece
from .graph import Component

UP_WITHIN = np.cos(np.radians(32))  # an axis drawn this near to upright may be the one that is up
KEPT = (96, 24, 12, 8)  # candidates that go into each step of the fit
LOOSE = 4.0  # a part this many spreads from the view is left as drawn
# A dimension is expected to keep this share of its usual distance from each limit, give or take the second.
ROOM, ROOM_SPREAD = 0.35, 0.25
ALTERNATIVES = 3

# For +X, +Y, +Z, -X, -Y and -Z: a quarter turn that puts it up.
STANDS = np.array([next(t for t in QUARTER_TURNS if (t[2] == up).all()) for up in (*np.eye(3), *-np.eye(3))])


@dataclass(frozen=True, eq=False)
class _Poses(Rows):
    """Each candidate has a view of its own, so that they can all be fitted at once."""

    match: Matches
    stands: Floats  # (b, 3, 3): world from template, but for turns about Z
    periods: Floats  # (b,): turns about Z by this keep it square to the world
    scales: Floats  # (b,): its size over the template's usual one
    parameters: Floats  # (b, k)
    positions: Floats  # (b, 3), in its view's frame
    angles: Floats  # (b, 3)

    def off(self, belief: Belief) -> Floats:
        """(b, 3): how far its angles are from those believed."""
        off = self.angles - belief.angles
        off[:, 0] -= self.periods * np.round(off[:, 0] / self.periods)
        return off


def best_example(part: Component, faces: Faces, templates: Sequence[Template], belief: Belief) -> Piece | None:
    """The likeliest template, with the next best as its alternatives."""
    found = [matches(side, templates) for side in (faces, tuple(face[::-1] for face in faces))]
    sides = [match for match in found if match]
    if not sides:
        return None
    poses = _first_poses(part, Matches.joined(sides), belief)
    if not len(poses.match):
        return None
    for step, count in enumerate((*KEPT, KEPT[-1])):
        costs, noises, errors, jacobian = _judged(part, poses, belief)
        order = np.argsort(costs, kind="stable")[: count if step else None]
        poses, costs, noises = poses[order], costs[order], noises[order]
        if step < len(KEPT):
            change = descend(errors[order], jacobian[order], 1e-9)
            poses = replace(
                poses,
                parameters=poses.parameters + change[:, :-6],
                positions=poses.positions + change[:, -6:-3],
                angles=poses.angles + change[:, -3:],
            )
    pieces: dict[str | None, Piece] = {}
    for i in np.flatnonzero((poses.match.margins(poses.parameters) > 0).all(1)):
        if poses.match.shapes[i].template not in pieces and len(pieces) <= ALTERNATIVES:
            pieces[poses.match.shapes[i].template] = _piece(part, poses, i, belief, costs[i], noises[i])
    if not pieces:
        return None
    best, *others = pieces.values()
    return replace(best, body=replace(best.body, alternatives=tuple(other.body for other in others)))


def _first_poses(part: Component, match: Matches, belief: Belief) -> _Poses:
    """The affine camera of each match in closed form, and from it each level view from above that is near."""
    usual = (match.basis @ match.nominal[:, None, :, None])[..., 0]
    middles, middle = usual.mean(1), part.points.mean(0)
    usual = usual - middles[:, None]
    axes = np.linalg.solve(usual.swapaxes(1, 2) @ usual, usual.swapaxes(1, 2) @ (part.points - middle))
    rising = unit(np.concatenate([axes, -axes], axis=1))[..., 1]
    index, up = np.nonzero((rising > UP_WITHIN) | (rising == rising.max(1, keepdims=True)))
    level = unit((STANDS[up] @ axes[index])[:, :2] / (1, _opening(belief)))
    from_above = cross2(level[:, 0], level[:, 1]) > 0
    index, up, (x, y) = index[from_above], up[from_above], level[from_above].swapaxes(0, 1)
    angles = np.tile(belief.angles, (len(index), 1))
    angles[:, 0] = np.arctan2(y[:, 0] - x[:, 1], x[:, 0] + y[:, 1])
    match, rotations = match[index], rotation_of(angles) @ STANDS[up]
    drawn = usual[index] @ rotations[:, :2].swapaxes(1, 2)
    scales = norm((part.points - middle).ravel()) / norm(drawn.reshape(len(index), 2 * len(part.points)))
    positions = np.r_[middle - belief.lens.centre, 0] - scales[:, None] * (rotations @ middles[index, :, None])[..., 0]
    periods = 2 * np.pi / np.where(up == 2, np.lcm(4, match.folds), 4)
    return _Poses(match, STANDS[up], periods, scales, scales[:, None] * match.nominal, positions, angles)


def _opening(belief: Belief) -> float:
    """How tall a level circle is drawn for its width: negative if it is seen from below."""
    ray = belief.view.rays(np.zeros(2))[1]
    return float(np.copysign(max(abs(unit(ray)[2]), 0.1), ray[2]))


def _judged(part: Component, poses: _Poses, belief: Belief) -> tuple[Floats, Floats, Floats, Floats]:
    """Each candidate's price and noise, and its errors and their Jacobian over their spreads, expectations included."""
    match, cameras = poses.match, rotation_of(poses.angles)
    count, k = match.nominal.shape
    errors, by_parameters, by_position, by_turn = linearise(
        replace(belief.lens, rotation=np.eye(3)),
        match.basis.repeat(2, axis=1),
        part.correspondences[None],
        poses.parameters,
        poses.positions,
        cameras @ poses.stands,
    )
    off = poses.off(belief)
    costs, noises = belief.weigh(dot(errors, errors), errors.shape[1], match.seen, off)
    axes = np.stack([-cameras[:, :, 2], *np.broadcast_to(np.eye(3)[[0, 2], None], (2, count, 3))], axis=2)
    jacobian = (
        np.concatenate([by_parameters, np.broadcast_to(by_position, by_turn.shape), by_turn @ axes], axis=2)
        / noises[:, None, None]
    )

    normal_matrix = 1 / np.sqrt(belief.spreads_at(noises) ** 2 + off**2 / TAIL)
    cramped = np.minimum(match.margins(poses.parameters) / poses.scales[:, None] - ROOM, 0) / ROOM_SPREAD
    expected = np.zeros((count, 3 + cramped.shape[1], k + 6))
    expected[:, :3, -3:] = normal_matrix[:, None] * np.eye(3)
    expected[:, 3:, :k] = match.limits * ((cramped < 0) / (ROOM_SPREAD * poses.scales[:, None]))[..., None]
    costs += dot(cramped, cramped) / 2 + match.rarity + LYING * (poses.stands[:, 2, 2] < 1)
    costs += ASKEW[1] * (poses.angles[:, 1] * _opening(belief) < 0)
    errors = np.concatenate([errors / noises[:, None], off * normal_matrix, cramped], axis=1)
    return costs, noises, errors, np.concatenate([jacobian, expected], axis=1)


def _piece(part: Component, poses: _Poses, i: int, belief: Belief, cost: float, noise: float) -> Piece:
    """Candidate i as a body in the world that is believed in."""
    off, shape, order = poses.off(belief)[i], poses.match.shapes[i], poses.match.order[i]
    turned, *tilted = np.abs(off) > LOOSE * belief.spreads
    world_from_view = belief.view.rotation.T
    if any(tilted):
        rotation = world_from_view @ rotation_of(poses.angles[i])
    else:
        rotation = orbit(poses.angles[i, 0] - belief.angles[0] - (0 if turned else off[0]), np.pi / 2).round(14)
    body = Body(
        shape,
        poses.parameters[i, : shape.size],
        world_from_view @ poses.positions[i],
        rotation @ poses.stands[i],
        correspondences=replace(part.correspondences, ends=order[part.correspondences.ends]),
        edges=part.edges,
    )
    corners = tuple((vertex,) for vertex in order.tolist())
    return Piece(part, body, corners, float(cost), float(noise), belief.angles + off, bool(turned or any(tilted)))
