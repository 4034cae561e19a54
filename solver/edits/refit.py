"""Read a part another way: as another template, as a cutter, or with the depth reversed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations, product

import numpy as np

from ..arrays import Floats, norm, unit
from ..catalogue import CATALOGUE, Template, make_part
from ..finish.parts import OVERSHOOT
from ..fit import Candidates, descend
from ..model import Model, Part
from .moves import bounds, depth_of, foot, moved_part, similarity, touch, transformed

_SIGNED = np.array([np.eye(3)[list(order)] * s for order in permutations(range(3)) for s in product((1, -1), repeat=3)])
TURNS = _SIGNED[np.linalg.det(_SIGNED) > 0]  # the 24 ways to lay a shape along the axes, unturned first
DIRECTIONS = unit(np.array([step for step in product(range(-2, 3), repeat=3) if np.gcd.reduce(step) == 1], float))
AXIS_WEIGHT = 30  # the box around a part matters most, since other parts touch it there
STEPS = 8
TIE = 1e-3  # a turn must fit better than an earlier one by this share of the part's size
EXACT = 1e-4  # solids that differ by less than this share of their size are the same
MIRROR = np.diag([1.0, -1, 1, 1])


def refit(part: Part, template: Template) -> Part:
    """The solid of this template that is most like the part: the one that reaches as far in every direction."""
    shape, frame = template.shape(), part.matrix
    local = transformed(np.linalg.inv(frame), part.vertices)
    target, size = (local @ DIRECTIONS.T).max(0), float(norm(np.ptp(local, axis=0)))
    weights = np.where(np.count_nonzero(DIRECTIONS, axis=1) == 1, AXIS_WEIGHT, 1.0)
    usual = shape.nominal * size / norm(np.ptp(shape.basis @ shape.nominal, axis=0))
    parameters, positions = np.tile(usual, (len(TURNS), 1)), np.zeros((len(TURNS), 3))
    for _ in range(STEPS):
        reach = Candidates(shape, parameters, positions, TURNS).vertices @ DIRECTIONS.T
        by_parameters = np.einsum("bni,bnik->bnk", DIRECTIONS @ TURNS, shape.basis[reach.argmax(1)])
        slopes = np.concatenate([by_parameters, np.tile(DIRECTIONS, (len(TURNS), 1, 1))], axis=2)
        step = descend(weights * (reach.max(1) - target), weights[:, None] * slopes)
        parameters = _within(shape.limits, parameters, step[:, :-3])
        positions = positions + step[:, -3:]
    reach = Candidates(shape, parameters, positions, TURNS).vertices @ DIRECTIONS.T
    errors = norm(weights * (reach.max(1) - target)) / norm(weights)
    best = int(np.argmax(errors <= errors.min() + TIE * size))
    placed = np.eye(4)
    placed[:3, :3], placed[:3, 3] = TURNS[best], positions[best]
    named = {dimension.name: value for dimension, value in zip(template.dimensions, parameters[best], strict=True)}
    return make_part(template, named, frame @ placed, cuts=part.cuts, group=part.group, strokes=part.strokes)


def _within(limits: Floats, parameters: Floats, steps: Floats) -> Floats:
    """Steps (b, k) taken, but what would pass a limit is held half way to it, and the rest goes on."""
    for row in np.tile(unit(limits), (3, 1)):
        room = parameters @ row
        over = np.where(steps @ row < -0.95 * room, steps @ row + room / 2, 0)
        steps = steps - over[:, None] * row
    valid = ((parameters + steps) @ limits.T > 0).all(1)
    return parameters + steps * valid[:, None]


def other_role(parts: Sequence[Part], index: int) -> Part | None:
    """A solid as a cutter, or a cutter as a solid. None if there is nothing for it to cut.

    A peg that stands on a face becomes a hole in that face.
    """
    part = parts[index]
    for other in part.alternatives:
        if bool(other.cuts) != bool(part.cuts) and other.template == part.template:
            return other
    if part.cuts:
        return replace(part, cuts=())
    own = bounds([part])
    solids = {i: bounds([other]) for i, other in enumerate(parts) if i != index and not other.cuts}
    shared = {
        i: np.minimum(box[1], own[1]) - np.maximum(box[0], own[0]) for i, box in solids.items() if touch(box, own)
    }
    if not shared:
        return None
    inside = tuple(i for i, overlap in shared.items() if (overlap > TIE * norm(own[1] - own[0])).all())
    if inside:
        return replace(part, cuts=inside)
    host = max(shared, key=lambda i: np.ptp(solids[i], axis=0).prod())
    axis = shared[host].argmin()
    inward = np.eye(3)[axis] * np.sign((solids[host] - own).sum(0)[axis])
    sunk = inward * (1 - 4 * OVERSHOOT) * (own[1] - own[0])
    return replace(moved_part(part, similarity(np.zeros(3), sunk)), cuts=(host,))


def flip_of(model: Model) -> Floats:
    """The mirror that `flipped` puts the parts through."""
    middle = foot(model.parts)
    return similarity(np.zeros(3), middle) @ MIRROR @ similarity(middle, np.zeros(3))


def flipped(model: Model) -> Model:
    """The other way to see the same lines, with near and far exchanged: the mirror image, seen from the other side."""
    camera, mirror = model.camera, flip_of(model)
    depth = float(depth_of(camera, bounds(model.parts).mean(0)))
    exchange = np.diag([1.0, 1, -1, 1])
    exchange[2, 3] = -2 * depth
    shear = np.array(camera.shear)
    x, y = camera.centre - 2 * depth * camera.scale * shear
    view = exchange @ camera.view_from_world @ mirror
    camera = replace(camera, view_from_world=view, centre=(x, y), shear=(-shear[0], -shear[1]))
    return replace(model, camera=camera, parts=tuple(_mirrored(part, mirror) for part in model.parts))


def _mirrored(part: Part, mirror: Floats) -> Part:
    """Still its template where that has such a solid, and otherwise a plain mesh."""
    vertices, others = transformed(mirror, part.vertices), tuple(_mirrored(p, mirror) for p in part.alternatives)
    faces, matrix = tuple(face[::-1] for face in part.faces), mirror @ part.matrix @ MIRROR
    image = replace(part, vertices=vertices, faces=faces, matrix=matrix, alternatives=others)
    if part.curve is not None:
        return image if part.template == "revolution" else replace(image, curve=part.curve * _signs(part.curve))
    local = transformed(np.linalg.inv(part.matrix), part.vertices)
    for turn in TURNS:
        symmetry = similarity(np.zeros(3), np.zeros(3))
        symmetry[:3, :3] = turn @ MIRROR[:3, :3]
        symmetry[:3, 3] = local.mean(0) - symmetry[:3, :3] @ local.mean(0)
        if _same(transformed(symmetry, local), local):
            matrix = mirror @ part.matrix @ symmetry
            return replace(part, matrix=matrix, vertices=transformed(matrix, local), alternatives=others)
    if part.template in CATALOGUE and _same((other := refit(image, CATALOGUE[part.template])).vertices, vertices):
        return replace(other, alternatives=others)
    return replace(image, template=None, parameters={})


def _signs(curve: Floats) -> Floats:
    return MIRROR.diagonal()[: curve.shape[1]]


def _same(first: Floats, second: Floats) -> bool:
    """Whether each of the first points is one of the second."""
    return bool(norm(first[:, None] - second).min(1).max() < EXACT * norm(np.ptp(second, axis=0)))
