"""The sides by which a figure can rest on another or line up with it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Bools, Floats, Ints, Rows
from ...core.reading import Body

SQUARE = 0.99  # the cosine between an axis and the normal of a face that is square to it
TIP = 0.08  # a round body's tip is this share of it


@dataclass(frozen=True, eq=False)
class Sides(Rows):
    """Faces that are square to an axis. Where a body has none at an extreme, the box around its tip stands in."""

    axes: Ints  # (n,)
    signs: Ints  # (n,): 1 if it faces up its axis, or -1
    boxes: Floats  # (n, 2, 3)
    open: Bools  # (n,)
    faces: Ints  # (n,): -1 for a stand-in

    @classmethod
    def of(cls, body: Body, normals: Floats, open_faces: Bools) -> Sides:
        faces, axes = np.nonzero(body.shape.flat[:, None] & (np.abs(normals) > SQUARE))
        corners, starts = body.vertices[body.shape.loops[0]], body.shape.loops[2]
        boxes = np.array([ufunc.reduceat(corners, starts)[faces] for ufunc in (np.minimum, np.maximum)]).swapaxes(0, 1)
        ups = (normals[faces, axes] > 0).astype(int)
        outermost = np.abs(boxes[np.arange(len(faces)), 0, axes] - body.bounds[ups, axes]) < 1e-3
        lacking = np.ones((2, 3), bool)
        lacking[ups[outermost], axes[outermost]] = False
        own = cls(axes, 2 * ups - 1, boxes, open_faces[faces], faces)
        return cls.joined([own, _tips(body, *np.nonzero(lacking))]) if lacking.any() else own


def _tips(body: Body, ups: Ints, axes: Ints) -> Sides:
    extremes = body.bounds[ups, axes]
    tips = np.abs(body.vertices.T[axes] - extremes[:, None]) <= TIP * body.size[axes, None]
    boxes = np.array([way * np.where(tips[:, None], way * body.vertices.T, -np.inf).max(2) for way in (-1, 1)])
    boxes[:, np.arange(len(axes)), axes] = extremes
    return Sides(axes, 2 * ups - 1, boxes.swapaxes(0, 1), np.zeros(len(axes), bool), np.full(len(axes), -1))
