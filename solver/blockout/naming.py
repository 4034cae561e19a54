"""Give each fitted block the simplest template that has its faces and lies on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..catalogue import FREE_FORMS, Template, sweep
from ..catalogue.matching import matches, segments_of
from ..core.arrays import QUARTER_TURNS, Floats, are_among
from ..core.reading import Body
from ..core.shape import Shape
from ..refine.template_fits import rough_rotations, template_fits
from .state import Block

ERROR, OF_SIZE = 0.006, 0.05  # of a vertex, and no more than this share of the body's middle dimension
FREE_FORM = 4.0  # nats


def named(block: Block, templates: Sequence[Template]) -> Block:
    """A block with mirror images can only be of a template that is its own."""
    body, shape = block.body, block.body.shape
    if shape.template in ("cuboid", "cylinder", "sweep") or (block.hint and block.hint.template):
        return block
    match = matches(shape.faces, templates, segments_of(shape) * (shape.template in ("revolution", "spheroid")))
    if match is None:
        return block
    match = match[
        (match.sizes <= shape.size) & [len(block.mirrors) == 1 or _mirror_of(one) is not None for one in match.shapes]
    ]
    if not len(match):
        return block
    turns = np.einsum("bij,qij->bq", body.rotation.T @ rough_rotations(body, match), QUARTER_TURNS).argmax(1)
    error = min(ERROR, OF_SIZE * np.median(body.size)) * max(len(shape.basis) / shape.size, 1) ** 0.5
    found = template_fits(body, match, body.rotation @ QUARTER_TURNS[turns], lambda change: change / error, turn=False)
    ranked = [(fit.cost, fit.body) for fit in found]
    if shape.template in FREE_FORMS or not ranked:
        ranked.append((FREE_FORM + shape.size * np.log(np.median(body.size) / ERROR / 3 + 3), body))
    return replace(block, body=min(ranked, key=lambda pair: pair[0])[1])


def rigid(body: Body) -> Body:
    """A mirrored body as the same solid under a rotation."""
    shape = body.shape
    if np.linalg.det(body.rotation) > 0:
        return body
    if shape.template == "extrusion":
        far = body.position + body.rotation[:, 2] * (shape.dimensions["depth"] @ body.parameters)
        return replace(body, rotation=body.rotation * (1, 1, -1), position=far)
    if shape.template == "sweep" and shape.curve is not None:
        path, radius = shape.curve * [[-1], [1], [1]], shape.dimensions["radius"]
        return replace(body, shape=sweep(path, radius, body.parameters, 8), rotation=body.rotation * (-1, 1, 1))
    return replace(body, rotation=body.rotation * _mirror_of(shape))


@lru_cache(maxsize=256)
def _mirror_of(shape: Shape) -> Floats | None:
    """The signs (3,) of a mirror that leaves a shape as it is, whatever its dimensions."""
    points = shape.basis @ (shape.nominal + 0.01 * np.sin(np.arange(shape.size) + 1))
    return next((signs for signs in 1 - 2 * np.eye(3)[:2] if are_among(points * signs, points, 1e-9)), None)
