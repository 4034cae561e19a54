"""What is known of some figures before their depths are: their sides, and which could relate to which."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..view import Loose
from .figure import Figure

TIP = 0.08  # a round body's tip is this share of it


@dataclass(frozen=True, eq=False)
class Sides:
    """Faces that are square to an axis. Where a body has none at an extreme, the box around its tip stands in."""

    axes: Ints  # (n,)
    signs: Ints  # (n,): 1 if it faces up its axis, or -1
    boxes: Floats  # (n, 2, 3)
    open: Bools  # (n,)
    faces: Ints  # (n,): -1 for a stand-in


_SIDES: WeakKeyDictionary[Figure, Sides] = WeakKeyDictionary()


def sides_of(figure: Figure) -> Sides:
    if figure not in _SIDES:
        _SIDES[figure] = _sides(figure)
    return _SIDES[figure]


def _sides(figure: Figure) -> Sides:
    body, normals = figure.body, figure.normals
    faces = np.flatnonzero(body.shape.flat & (np.abs(normals).max(1) > 0.99))
    corners, _, starts = body.shape.loops
    boxes = np.stack(
        [ufunc.reduceat(body.vertices[corners], starts)[faces] for ufunc in (np.minimum, np.maximum)], axis=1
    )
    axes = np.abs(normals[faces]).argmax(1)
    ups = (normals[faces, axes] > 0).astype(int)
    outermost = np.abs(boxes[np.arange(len(faces)), 0, axes] - body.bounds[ups, axes]) < 1e-3
    lacking = np.ones((2, 3), bool)
    lacking[ups[outermost], axes[outermost]] = False
    more_ups, more_axes = np.nonzero(lacking)
    tips = (
        np.abs(body.vertices[:, more_axes] - body.bounds[more_ups, more_axes])
        <= TIP * np.ptp(body.bounds, axis=0)[more_axes]
    )
    more = np.stack(
        [way * np.where(tips[..., None], way * body.vertices[:, None], -np.inf).max(0) for way in (-1, 1)], axis=1
    )
    more[np.arange(len(more)), :, more_axes] = body.bounds[more_ups, more_axes, None]
    return Sides(
        np.concatenate([axes, more_axes]),
        2 * np.concatenate([ups, more_ups]) - 1,
        np.concatenate([boxes, more]),
        np.concatenate([figure.open_faces[faces], np.zeros(len(more), bool)]),
        np.concatenate([faces, np.full(len(more), -1)]),
    )


class Frame:
    def __init__(self, figures: Sequence[Figure]) -> None:
        self.figures, self.view, self.tolerance = figures, figures[0].page.view, figures[0].page.tolerance
        each = [sides_of(figure) for figure in figures]
        self.sides = sides = Sides(*map(np.concatenate, zip(*(vars(one).values() for one in each), strict=True)))
        self.owners = np.repeat(np.arange(len(figures)), [len(one.axes) for one in each])
        self.bounds = np.array([figure.body.bounds for figure in figures])
        self.cutters = np.array([figure.body.cutter for figure in figures])
        self.levels = sides.boxes[np.arange(len(sides.axes)), 0, sides.axes]
        # Pairs of parallel sides, the first of a later figure than the second.
        self.later, self.earlier = np.nonzero(
            (sides.axes[:, None] == sides.axes) & (self.owners[:, None] > self.owners)
        )
        self.openings = np.zeros((len(figures), 2, 3))  # how far each side of each box can grow
        self.openings[self.owners[sides.open], (sides.signs[sides.open] + 1) // 2, sides.axes[sides.open]] = (
            sides.signs[sides.open]
        )
        self.stretchy = self.openings.any(1)
        # Under a scene's camera, what has a drawn base may stand on the ground by itself.
        bases = self.owners[(sides.axes == 2) & (sides.signs < 0) & (sides.faces >= 0) & ~sides.open]
        self.footed = (np.bincount(bases, minlength=len(figures)) > 0) & ~self.cutters
        self.footed &= Loose.TILT not in self.view.loose
        domed = np.array([np.abs(figure.normals).max(1).min() < 0.9 for figure in figures])
        self.blending = (domed[:, None] | domed) & ~(
            self.cutters[:, None] | self.cutters | np.eye(len(figures), dtype=bool)
        )
        kinds = np.array([2 * len(figure.body.shape.faces) + figure.body.cutter for figure in figures])
        self.of_a_kind = np.tril(kinds[:, None] == kinds, -1)

    def slide(self, points: Floats, slides: Floats) -> Floats:
        """Boxes (n, 2, 3) slid by (d, n)."""
        slides = slides[..., None, None]
        return (points + slides * (self.view.eye - self.view.convergence * points)).astype(np.float32)
