"""The four ways in which a template is built. The solver's meshes and Blender's node groups both come from these."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ..core.arrays import Bools, Floats, Ints, dot, unit
from .length import Length
from .skin import Faces, Mesh, ellipses, skin


@dataclass(frozen=True, eq=False)
class Path:
    """Points joined by straight lines, but for rounded corners.

    A rounded corner is cut off by the quarter ellipse that runs from the point before it to the point after it.
    """

    points: Floats  # (n, coordinates, k)
    rounded: Bools  # (n,): never the first, nor two in a row
    closed: bool

    @property
    def sharp(self) -> Bools:
        """(n,): where the path changes direction at once, as against running on along its tangent."""
        unrelated = np.exp(np.sin(np.arange(self.points.shape[2])))  # dimensions that line nothing up by chance
        points = self.points @ unrelated
        onward = unit(np.roll(points, -1, axis=0) - points)
        return (abs(dot(onward, np.roll(onward, 1, axis=0))) < 1 - 1e-12) & ~self.rounded

    def sample(self, segments: int) -> tuple[Floats, Bools]:
        """The path as a polyline (m, coordinates, k), with `segments` to a full turn, and which points are sharp."""
        angles = np.linspace(0, np.pi / 2, max(segments // 4, 1) + 1)[1:-1, None, None]
        pieces = []
        for i, point in enumerate(self.points):
            before, after = self.points[i - 1] - point, self.points[(i + 1) % len(self.points)] - point
            arc = point + (1 - np.sin(angles)) * before + (1 - np.cos(angles)) * after
            pieces.append(arc if self.rounded[i] else point[None])
        return np.concatenate(pieces), np.repeat(self.sharp, [len(piece) for piece in pieces])


@dataclass(frozen=True, eq=False)
class Form:
    conditions: tuple[Floats, ...] = field(default=(), kw_only=True)  # each (k,): `row @ dimensions > 0`

    def where(self, *conditions: Length) -> Self:
        """Add inequalities that keep the solid valid. Of the dimensions in each, the last listed gives way."""
        return replace(self, conditions=self.conditions + tuple(length.weights for length in conditions))

    @property
    def curved(self) -> bool:
        return True

    def mesh(self, segments: int) -> Mesh:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Polyhedron(Form):
    """Corners and the faces between them."""

    corners: Floats  # (n, 3, k)
    faces: Faces
    patches: Ints  # a face with a hole is several polygons in one patch
    faceted_curves: bool = False  # some patches stand for curved surfaces, as in a user's own template

    @property
    def curved(self) -> bool:
        return self.faceted_curves

    def mesh(self, segments: int) -> Mesh:
        return Mesh(self.corners, self.faces, self.patches)


@dataclass(frozen=True, eq=False)
class Prism(Form):
    """A flat outline pushed along a vector."""

    outline: Path  # closed, in space, anticlockwise about `along`
    along: Floats  # (3, k)

    @property
    def curved(self) -> bool:
        return bool(self.outline.rounded.any())

    def mesh(self, segments: int) -> Mesh:
        ring, sharp = self.outline.sample(segments)
        return skin(np.stack([ring, ring + self.along]), np.ones(2, bool), sharp)


@dataclass(frozen=True, eq=False)
class Turned(Form):
    """A profile turned about Z."""

    profile: Path  # (radius, z), anticlockwise: up the outside. An open end is capped, or an apex if on the axis.

    def mesh(self, segments: int) -> Mesh:
        profile, sharp = self.profile.sample(segments)
        return skin(ellipses(level_frames(profile), segments), sharp, np.zeros(segments, bool), self.profile.closed)


@dataclass(frozen=True, eq=False)
class Tube(Form):
    """An ellipse that moves, tilts and grows along a path."""

    frames: Path  # nine coordinates: the centre, then two half axes whose cross product points onward

    def mesh(self, segments: int) -> Mesh:
        frames, sharp = self.frames.sample(segments)
        return skin(ellipses(frames, segments), sharp, np.zeros(segments, bool))


def level_frames(profile: Floats) -> Floats:
    """The frames (n, 9, k) of the circles that a profile (n, 2, k) traces about Z."""
    frames = np.zeros((len(profile), 9, profile.shape[2]))
    frames[:, [3, 7, 2]] = profile[:, [0, 0, 1]]
    return frames
