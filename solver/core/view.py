"""The camera as the solver sees it: one formula for parallel, oblique and perspective views."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cached_property

import numpy as np

from .arrays import Floats, dot

ELEVATION = np.radians(28)  # the usual one, from which people draw


def orbit(azimuth: Floats | float, elevation: Floats | float) -> Floats:
    """View-from-world rotations (..., 3, 3) of level cameras that have gone round from -Y toward +X, and up."""
    ca, sa, ce, se = np.cos(azimuth), np.sin(azimuth), np.cos(elevation), np.sin(elevation)
    rotations = np.zeros((*np.shape(ca * ce), 3, 3))
    rotations[..., 0, 0], rotations[..., 0, 1] = ca, sa
    rotations[..., 1, 0], rotations[..., 1, 1], rotations[..., 1, 2] = -sa * se, ca * se, ce
    rotations[..., 2, 0], rotations[..., 2, 1], rotations[..., 2, 2] = sa * ce, -ca * ce, se
    return rotations


def rotation_of(angles: Floats) -> Floats:
    """View-from-world rotations (..., 3, 3) from azimuth, elevation and roll (..., 3)."""
    rotations = orbit(angles[..., 0], angles[..., 1])
    cos, sin, x, y = np.cos(angles[..., 2:3]), np.sin(angles[..., 2:3]), rotations[..., 0, :], rotations[..., 1, :]
    x[:], y[:] = cos * x - sin * y, sin * x + cos * y
    return rotations


def angles_of(rotation: Floats) -> Floats:
    """The inverse of `rotation_of`."""
    up, eye = rotation[:, 2], rotation[2]
    return np.array([np.arctan2(eye[0], -eye[1]), np.arcsin(np.clip(up[2], -1, 1)), np.arctan2(-up[0], up[1])])


def turned(rotation: Floats, azimuth: Floats | float) -> Floats:
    """A view-from-world rotation after the camera has gone further round the vertical."""
    return rotation @ orbit(azimuth, np.pi / 2)


class Loose(Flag):
    """What of a view a fit may change."""

    NOTHING = 0
    AZIMUTH = auto()
    TILT = auto()
    LENS = auto()  # the focal length
    SHIFT = auto()  # the centre of a perspective view
    SLANT = auto()  # the direction of an oblique view's depth lines
    ROTATION = AZIMUTH | TILT


@dataclass(frozen=True, eq=False)
class View:
    """With (x, y, z) = rotation @ point, the point is drawn at `centre + ((x, y) + z * shear) / (1 - z * convergence)`.

    So the world's origin lies in the page, where a unit of the world is a unit of the drawing, and z is toward the eye.
    """

    rotation: Floats  # (3, 3)
    convergence: float = 0.0  # one over the focal length; zero for a parallel view
    shear: Floats = field(default_factory=lambda: np.zeros(2))
    centre: Floats = field(default_factory=lambda: np.zeros(2))
    loose: Loose = Loose.ROTATION  # what of it is only guessed

    @cached_property
    def matrix(self) -> Floats:
        """(4, 4): homogeneous (page x, page y, nearness) from homogeneous world points."""
        lens = np.eye(4)
        lens[:2, 2], lens[:2, 3], lens[3, 2] = (
            self.shear - self.convergence * self.centre,
            self.centre,
            -self.convergence,
        )
        lens[:, :3] = lens[:, :3] @ self.rotation
        return lens

    @cached_property
    def eye(self) -> Floats:
        """(3,): the way to the eye from the origin. From a point p, it is `eye - convergence * p`."""
        return np.array([*-self.shear, 1.0]) @ self.rotation

    def place(self, points: Floats) -> Floats:
        """World points (..., 3) as page x, page y and nearness. Flat faces stay flat."""
        placed = points @ self.matrix[:3, :3].T + self.matrix[:3, 3]
        return placed / self.shrinkage(points)[..., None] if self.convergence else placed

    def unplace(self, page: Floats, nearness: Floats) -> Floats:
        """The world points (..., 3) that `place` puts at page points (..., 2) with this nearness (...)."""
        start, toward = self.rays(page)
        return start + (nearness / (1 + self.convergence * nearness))[..., None] * toward

    def additive(self, nearness: Floats) -> Floats:
        """Nearness on a scale to which a slide along the rays only adds. It is its logarithm, in perspective."""
        k = self.convergence
        return np.log(np.maximum(1 + k * nearness, 1e-6)) / k if k else nearness

    def project(self, points: Floats) -> Floats:
        """World points (..., 3) on the page (..., 2)."""
        return self.place(points)[..., :2]

    def shrinkage(self, points: Floats) -> Floats:
        """How many times smaller things look at these points than in the page. Bounded behind the eye."""
        return np.maximum(1 + points @ self.matrix[3, :3], 1e-3)

    def gradient(self, points: Floats, normals: Floats) -> Floats:
        """(..., 3): how fast each point's image moves along a page direction (..., 2) as the point moves."""
        slope = normals @ self.matrix[:2, :3]
        if not self.convergence:
            return slope
        slope = slope - dot(normals, self.project(points))[..., None] * self.matrix[3, :3]
        return slope / self.shrinkage(points)[..., None]

    def drift(self, page: Floats) -> Floats:
        """(..., 2): how far the image of a point at each place on the page moves for a step along the view's z."""
        return self.shear + self.convergence * (page - self.centre)

    def rays(self, page: Floats) -> tuple[Floats, Floats]:
        """For page points (..., 2): where each is in the world, and the way from there to the eye."""
        start = (page - self.centre) @ self.rotation[:2]
        return start, self.eye - self.convergence * start

    def lift(self, page: Floats, normal: Floats, through: Floats) -> Floats:
        """Page points (..., 2) carried along their rays onto the planes with `normal` that pass `through` a point."""
        start, toward = self.rays(page)
        slope = dot(toward, normal)
        return start + (dot(through - start, normal) / np.where(np.abs(slope) < 1e-6, 1e-6, slope))[..., None] * toward

    def heading(self, page: Floats, direction: Floats) -> Floats:
        """(..., 2): the image of a unit step in a world direction (..., 3), taken at page points (..., 2)."""
        return direction @ self.matrix[:2, :3].T - page * (direction @ self.matrix[3, :3])[..., None]
