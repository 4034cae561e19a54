"""Read a model with its depth reversed."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..catalogue import CATALOGUE
from ..core.arrays import QUARTER_TURNS, Floats, are_among, norm, transformed
from ..core.rays import depth_of
from ..detail.marks import moved_detail
from ..model import Model, Part
from .moves import bounds, foot, similarity
from .refit import refit

EXACT = 1e-4  # solids that differ by less than this share of their size are the same
MIRROR = np.diag([1.0, -1, 1, 1])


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
    return replace(model, camera=camera, parts=tuple(mirrored(part, mirror) for part in model.parts))


def mirrored(part: Part, mirror: Floats) -> Part:
    """Still its template where that has such a solid, and otherwise a plain mesh."""
    part = moved_detail(part, mirror)
    vertices, others = transformed(mirror, part.vertices), tuple(mirrored(p, mirror) for p in part.alternatives)
    faces, matrix = tuple(face[::-1] for face in part.faces), mirror @ part.matrix @ MIRROR
    image = replace(part, vertices=vertices, faces=faces, matrix=matrix, alternatives=others)
    if part.curve is not None:
        return image if part.template == "revolution" else replace(image, curve=part.curve * _signs(part.curve))
    local = transformed(np.linalg.inv(part.matrix), part.vertices)
    for turn in QUARTER_TURNS:
        symmetry = similarity(np.zeros(3), np.zeros(3))
        symmetry[:3, :3] = turn @ MIRROR[:3, :3]
        symmetry[:3, 3] = local.mean(0) - symmetry[:3, :3] @ local.mean(0)
        if _same(transformed(symmetry, local), local):
            matrix = mirror @ part.matrix @ symmetry
            return replace(part, matrix=matrix, vertices=transformed(matrix, local), alternatives=others)
    if part.template in CATALOGUE:
        other = refit(replace(image, marks=()), CATALOGUE[part.template])
        if _same(other.vertices, vertices):
            return replace(other, alternatives=others, marks=part.marks)
    return replace(image, template=None, parameters={})


def _signs(curve: Floats) -> Floats:
    return MIRROR.diagonal()[: curve.shape[1]]


def _same(first: Floats, second: Floats) -> bool:
    """Whether each of the first points is one of the second."""
    return are_among(first, second, EXACT * float(norm(np.ptp(second, axis=0))))
