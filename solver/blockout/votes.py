"""Gather the pixels that vote for one part, and say where that part is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, cross, dot, norm, rotation_by, unit
from ..core.reading import Body
from ..see import outputs as o
from .evidence import Surface

DRIFT = 0.012  # how far the depths of one part's pixels stray from each other
SPREAD_ERROR = 0.35
AGREE = 1.3  # a pixel joins a part if its vote is within this mean squared error of the part's
FEWEST, MOST_PARTS = 7, 70  # pixels to a part, and parts
THINNEST = 0.012
APART = 0.4  # votes whose middles spread over this share of their part's size may be for several
DISTINCT = 0.9  # the logarithm of the ratio at which a part's longest or thinnest axis stands out
LEAST_LEAN, LEAST_OFFSET = np.radians(3), 0.018  # a smaller lean, or one that moves the ends less, is none


@dataclass(frozen=True, eq=False)
class Vote:
    """What some pixels say of their part."""

    surface: Surface
    bounds: Floats  # (2, 3)
    errors: Floats  # (2, 3), of the bounds

    @classmethod
    def of(cls, surface: Surface) -> Vote:
        weights = surface.box_errors**-2.0
        weights /= weights.sum(0)
        return cls(surface, (weights * surface.boxes).sum(0), (weights * surface.box_errors).sum(0))

    @classmethod
    def on(cls, body: Body, surface: Surface) -> Vote:
        """What the pixels would say if they agreed with a body that they show."""
        sizes = np.maximum(np.ptp(body.shape.basis @ body.parameters, axis=0), THINNEST)
        spread = (body.rotation * np.log(sizes / 2) @ body.rotation.T)[o.ROWS, o.COLUMNS]
        errors = cls.of(surface).errors
        return cls(replace(surface, spreads=np.tile(spread, (len(surface.pixels), 1))), body.bounds, errors)

    @cached_property
    def spread(self) -> Floats:
        """(3, 3)"""
        matrix = np.zeros((3, 3))
        matrix[o.ROWS, o.COLUMNS] = matrix[o.COLUMNS, o.ROWS] = self.surface.spreads.mean(0)
        return matrix

    @cached_property
    def lean(self) -> Floats:
        """(3,): the rotation vector from the world's axes to the part's own."""
        logs, axes = np.linalg.eigh(self.spread)
        points = self.surface.points - self.surface.points.mean(0)
        ways = []
        if logs[2] - logs[1] > DISTINCT:  # a bar, whose pixels show its direction better than their votes
            scatter = points.T @ points / len(points)
            seen = axes[:, 2] @ scatter @ axes[:, 2] > (3 * np.exp(logs[1])) ** 2
            ways.append((unit(axes[:, 2] + seen * unit(scatter @ axes[:, 2])), np.exp(logs[2])))
        if logs[1] - logs[0] > DISTINCT:  # a board
            facing = self.surface.normals @ axes[:, 0]
            on_face = (np.abs(facing) > 0.9) * np.sign(facing)
            ways.append((unit(axes[:, 0] + on_face @ self.surface.normals / len(facing)), np.exp(logs[1])))
        for way, reach in ways:
            nearest = np.eye(3)[np.abs(way).argmax()] * np.sign(way[np.abs(way).argmax()])
            lean = unit(cross(nearest, way)) * np.arccos(min(nearest @ way, 1))
            lean *= np.abs(lean) > max(LEAST_LEAN, LEAST_OFFSET / reach / 2)
            if lean.any():
                return lean
        return np.zeros(3)

    @cached_property
    def frame(self) -> Floats:
        return rotation_by(self.lean)

    @cached_property
    def size(self) -> Floats:
        """(3,): along its own axes. The box round a part says little of its thin sides if it leans."""
        own, extent = 2 * np.exp(np.diag(self.frame.T @ self.spread @ self.frame)), self.bounds[1] - self.bounds[0]
        errors = norm(self.errors.T) + 0.005 + 0.15 * extent * (np.abs(self.frame).max(1) < 0.999)
        slopes = np.r_[np.abs(self.frame) / errors[:, None], np.diag(1 / (SPREAD_ERROR * own))]
        wanted = np.r_[extent / errors, np.full(3, 1 / SPREAD_ERROR)]
        return np.maximum(np.linalg.solve(slopes.T @ slopes, slopes.T @ wanted), THINNEST)

    @property
    def middle(self) -> Floats:
        return self.bounds.mean(0)

    def split(self) -> list[Vote]:
        """Votes for the parts side by side, if its pixels fall into clear groups across a thin axis."""
        middles = (self.surface.boxes.mean(1) - self.middle) @ self.frame
        axis = (middles.std(0) / (self.size + DRIFT)).argmax()
        high = middles[:, axis] > 0
        if min(high.sum(), (~high).sum()) < 2 * FEWEST or middles[:, axis].std() < APART * (self.size[axis] + DRIFT):
            return []
        halves = Vote.of(self.surface[high]), Vote.of(self.surface[~high])
        return [one for half in halves for one in half.split() or [half]]

    def joined(self, other: Vote) -> Vote:
        """The vote for one part that holds both."""
        surface, outer = Surface.joined([self.surface, other.surface]), (self.bounds - other.bounds) * [[-1], [1]] > 0
        both = Vote(surface, np.where(outer, self.bounds, other.bounds), np.where(outer, self.errors, other.errors))
        return both if self.lean.any() or other.lean.any() else both._filling()

    def cut_to(self, bounds: Floats) -> Vote:
        """With the sides that are finite in `bounds` (2, 3) moved there, unless they are those of a thin axis."""
        cut = np.isfinite(bounds) & (self.size > 0.5 * self.size.max())
        return Vote(
            self.surface, np.sort(np.where(cut, bounds, self.bounds), 0), np.where(cut, DRIFT / 2, self.errors)
        )._filling()

    def _filling(self) -> Vote:
        """With the size of its box, whatever its pixels said."""
        spread = np.r_[np.log(np.maximum(np.ptp(self.bounds, axis=0), THINNEST) / 2), 0, 0, 0]
        return replace(self, surface=replace(self.surface, spreads=np.tile(spread, (len(self.surface.pixels), 1))))


def gather(surface: Surface) -> list[Vote]:
    """Parts grow from the surest pixels, and then each pixel goes to the part that it agrees with best."""
    surface = surface[surface.cutter < 0.5]
    count = len(surface.pixels)
    votes = np.c_[surface.boxes.reshape(count, 6), surface.spreads[:, :3]].astype(np.float32)
    errors = np.c_[surface.box_errors.reshape(count, 6) + DRIFT, np.full((count, 3), SPREAD_ERROR)].astype(np.float32)
    weights = errors**-2 / 10
    left = np.argsort(surface.box_errors.mean((1, 2)) / norm(np.ptp(surface.boxes, axis=1) + 0.1), kind="stable")
    middles: list[Floats] = []
    for _ in range(4 * MOST_PARTS):
        if len(left) < FEWEST or len(middles) == MOST_PARTS:
            break
        some, their_weights, middle = votes[left], weights[left], votes[left[0]]
        for _ in range(3):
            agree = dot((some - middle) ** 2, their_weights) < AGREE
            agree[0] = True
            middle = (some[agree] * their_weights[agree]).sum(0) / their_weights[agree].sum(0)
        middles += [middle] * int(agree.sum() >= FEWEST)
        left = left[~agree]
    if not middles:
        return []
    table = np.array(middles).T
    apart = dot(votes**2, weights)[:, None] - 2 * (votes * weights) @ table + weights @ table**2
    owners = np.where(apart.min(1) < 2 * AGREE, apart.argmin(1), -1)
    return [Vote.of(surface[owners == i]) for i in range(len(middles)) if (owners == i).sum() >= FEWEST]
