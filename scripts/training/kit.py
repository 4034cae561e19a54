"""The pieces that things are built from. Z is up, the front faces -Y, and `at` is the middle of a piece's base."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, product
from typing import Any, TypeVar

import numpy as np
from e3d.solver.catalogue import CATALOGUE, make_part
from e3d.solver.catalogue.forms import Prism, Turned
from e3d.solver.core.arrays import Floats, Ints, cross, norm, rotation_by, unit
from manifold3d import CrossSection, Manifold, Mesh64, triangulate

T = TypeVar("T")
Point = Sequence[float] | Floats
Outline = Sequence[Point] | Floats

ORIGIN = (0.0, 0.0, 0.0)
CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
# Frames whose own Z lies along an axis. Own Y is up in the first two, so an outline is drawn as it is seen.
FRAMES = {
    "x": np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]]),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "z": np.eye(3),
}
SMOOTH = 20  # segments to a full turn that pass for a curve


@dataclass(frozen=True, eq=False)
class Piece:
    solid: Manifold
    form: str  # as in `FORMS`
    frame: Floats  # (3, 3): its own axes, as columns
    size: Floats  # (3,) along them
    cutter: bool = False  # it is taken from the pieces before it

    def moved(self, turn: Floats, shift: Point = ORIGIN) -> Piece:
        return replace(self, solid=self.solid.transform(np.c_[turn, shift]), frame=turn @ self.frame)


class Kit:
    """Collects the pieces of one thing, all in one style: sharp, bevelled or rounded; smooth or faceted."""

    def __init__(self, rng: np.random.Generator, shorthand: bool = False) -> None:
        self.rng, self.pieces = rng, list[Piece]()
        self.shorthand = shorthand  # bars are sticks and boards are sheets
        self.segments = SMOOTH if shorthand or self.chance(0.68) else self.pick(6, 8, 8, 12, 12)
        self.bevel = self.u(0.004, 0.035) if self.chance(0.22) and not shorthand else 0.0

    def u(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def log(self, low: float, high: float) -> float:
        return float(low * (high / low) ** self.rng.random())

    def count(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high + 1))

    def chance(self, share: float = 0.5) -> bool:
        return self.rng.random() < share

    def pick(self, *options: T) -> T:
        return options[self.count(0, len(options) - 1)]

    def thin(self, low: float, high: float) -> float:
        """The thickness of a bar or a board of a thing that is about one unit across."""
        return 0.022 if self.shorthand else self.log(low, high)

    def add(self, solid: Manifold, form: str, at: Point = ORIGIN, frame: Floats = FRAMES["z"]) -> None:
        low, high = np.reshape(solid.bounding_box(), (2, 3))
        if not solid.is_empty():
            self.pieces.append(Piece(solid, form, np.eye(3), high - low).moved(frame, at))

    def box(
        self, w: float, d: float, h: float, at: Point = ORIGIN, frame: Floats = FRAMES["z"], soft: float = 0
    ) -> None:
        """`soft` rounds its edges, by that share of its least side."""
        half = np.abs([w, d, h]) / 2
        bevel = soft * 2 * half.min() or min(self.bevel, half.min() * 0.5) * self.chance(0.7)
        ways = np.eye(3) if not soft else unit(np.array(list(product((0.0, 1.0), repeat=3))[1:]))
        points = CORNERS[:, None] * (half - bevel + bevel * ways if bevel else half)
        self.add(Manifold.hull_points(points.reshape(-1, 3) + (0, 0, half[2])), "box", at, frame)

    def frustum(
        self, w: float, d: float, h: float, top: Point, at: Point = ORIGIN, frame: Floats = FRAMES["z"]
    ) -> None:
        """`top` is the top's width and depth, as shares of the base's."""
        points = CORNERS * np.where(CORNERS[:, 2:] > 0, (*np.maximum(top, 1e-3), 1), 1) * (w / 2, d / 2, h / 2)
        self.add(Manifold.hull_points(points + (0, 0, h / 2)), "frustum", at, frame)

    def lathe(self, profile: Outline, at: Point = ORIGIN, axis: str | Floats = "z", form: str = "revolution") -> None:
        """A profile of (radius, height), closed along the axis."""
        points = np.array([(0, profile[0][1]), *profile, (0, profile[-1][1])])
        solid = Manifold.revolve(CrossSection.non_zero([np.maximum(points, (0, -np.inf))]), self.segments)
        self.add(solid, form, at, FRAMES[axis] if isinstance(axis, str) else axis)

    def drum(self, r: float, h: float, at: Point = ORIGIN, axis: str | Floats = "z", top: float = 1) -> None:
        bevel = min(self.bevel, r * top / 3, h / 3)
        self.lathe([(r - bevel, 0), (r, bevel), (r * top, h - bevel), (r * top - bevel, h)], at, axis)

    def ball(self, r: float | Point, at: Point = ORIGIN, lumps: float = 0) -> None:
        """Here `at` is the middle. `lumps` roughens it, by that share of the radius."""
        solid = Manifold.sphere(1, max(self.segments, 8) + 8 * (lumps > 0 and self.segments == SMOOTH))
        if lumps:
            waves = self.rng.normal(0, self.u(2, 7), (3, 5))
            solid = solid.warp_batch(
                lambda p: p * (1 + lumps / 2 * np.abs(np.sin(p @ waves)).sum(1, keepdims=True) - 1.6 * lumps)
            )
        self.add(solid.scale(np.ones(3) * r), "ball", at)

    def extrusion(self, outline: Outline, depth: float, at: Point = ORIGIN, axis: str = "y") -> None:
        """Along X or Y, it is centred on `at`."""
        solid = Manifold.extrude(CrossSection.non_zero([np.array(outline, float)]), depth)
        self.add(solid.translate((0, 0, -depth / 2 * (axis != "z"))), "extrusion", at, FRAMES[axis])

    def bar(self, a: Point, b: Point, w: float, d: float | None = None, round: bool = False, top: float = 1) -> None:
        """From one point to another. A level bar is `d` high, and an upright one is `w` along X."""
        way, length = unit(np.subtract(b, a, dtype=float)), float(norm(np.subtract(b, a, dtype=float)))
        side = unit(cross(np.array([0.0, 1, 0] if abs(way[2]) > 0.7 else [0.0, 0, 1]), way))
        frame = np.c_[side, cross(way, side), way]
        if round or (self.shorthand and (d or w) < 2 * w):
            self.drum(w / 2, length, a, frame, top)
        elif top != 1:
            self.frustum(w, d or w, length, (top, top), a, frame)
        else:
            self.box(w, d or w, length, a, frame)

    def bars(self, path: Outline, w: float, round: bool = True) -> None:
        for a, b in pairwise(np.array(path, float)):
            self.bar(a - unit(b - a) * w * 0.3, b + unit(b - a) * w * 0.3, w, round=round)

    def tube(self, path: Outline, r: float) -> None:
        part = make_part("sweep", {"radius": r}, np.eye(4), np.array(path, float), min(self.segments, 12))
        self.add(solid_of(part.vertices, fans_of(part.faces)), "sweep")

    def template(self, id: str, size: Point | None = None, at: Point = ORIGIN, axis: str = "z") -> None:
        """One of the catalogue's, with random dimensions, and stretched to a size if one is given."""
        template = CATALOGUE[id]
        vertices = template.shape(SMOOTH).basis @ template.random(self.rng)
        low, high = vertices.min(0), vertices.max(0)
        vertices = vertices - ((low + high) / 2 * (1, 1, 0) + low * (0, 0, 1))
        form, frame = _form_of(id)
        if size is not None:
            scales = np.asarray(size) / (high - low)
            vertices = vertices * (
                scales if form not in ("revolution", "sweep") else (*[scales[:2].min()] * 2, scales[2])
            )
        self.add(solid_of(vertices @ frame, _triangles(id)), form, at, FRAMES[axis] @ frame)

    @contextmanager
    def mirrored(self, axes: str) -> Iterator[None]:
        """What is added within is repeated on the other side of x = 0, of y = 0, or of both."""
        first = len(self.pieces)
        yield
        for axis in axes:
            mirror = np.diag([-1.0 if name == axis else 1.0 for name in "xyz"])
            self.pieces += [piece.moved(mirror) for piece in self.pieces[first:]]

    @contextmanager
    def around(self, count: int) -> Iterator[None]:
        """What is added within is repeated round the upright axis."""
        first = len(self.pieces)
        yield
        turns = rotation_by(np.outer(np.arange(1, count), (0, 0, 2 * np.pi / count)))
        self.pieces += [piece.moved(turn) for turn in turns for piece in self.pieces[first:]]

    @contextmanager
    def placed(self, at: Point = ORIGIN, turn: Point = ORIGIN, scale: float = 1) -> Iterator[None]:
        """What is added within is scaled, turned by a rotation vector, and moved."""
        first = len(self.pieces)
        yield
        rotation = rotation_by(np.array(turn, float))
        self.pieces[first:] = [
            replace(piece, solid=piece.solid.scale([scale] * 3), size=piece.size * scale).moved(rotation, at)
            for piece in self.pieces[first:]
        ]

    @contextmanager
    def cutting(self) -> Iterator[None]:
        first, bevel, self.bevel = len(self.pieces), self.bevel, 0.0
        yield
        self.pieces[first:], self.bevel = [replace(piece, cutter=True) for piece in self.pieces[first:]], bevel


def arc(x: float, y: float, r: float | Point, start: float, stop: float, steps: int = 9) -> Floats:
    """Points (steps, 2) round a centre, between two angles in degrees."""
    angles = np.radians(np.linspace(start, stop, steps))
    return np.c_[np.cos(angles), np.sin(angles)] * r + (x, y)


def smoothed(points: Outline, rounds: int = 2) -> Floats:
    """A polyline with its corners cut, and its ends kept."""
    line = np.array(points, float)
    for _ in range(rounds):
        cut = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], axis=1)
        line = np.concatenate([line[:1], cut.reshape(-1, line.shape[1])[1:-1], line[-1:]])
    return line


def symmetric(half: Outline) -> Floats:
    """An outline from its right half."""
    return np.concatenate([half, np.array(half)[::-1] * (-1, 1)])


def between(low: float, high: float, count: int) -> Floats:
    """Evenly spaced places, without the two ends."""
    return np.linspace(low, high, count + 2)[1:-1]


def solid_of(vertices: Floats, triangles: Ints) -> Manifold:
    return Manifold(Mesh64(np.array(vertices, float, order="C"), np.array(triangles, np.uint64, order="C")))


def fans_of(faces: Sequence[Sequence[int]]) -> Ints:
    return np.array([(face[0], a, b) for face in faces for a, b in pairwise(face[1:])])


@cache
def _triangles(id: str) -> Ints:
    shape = CATALOGUE[id].shape(SMOOTH)
    vertices, triangles = shape.basis @ shape.nominal, list[Any]()
    for face, normal in zip(map(np.array, shape.faces), shape.normals(vertices), strict=True):
        x = unit(cross(normal, np.eye(3)[np.abs(normal).argmin()]))
        triangles.append(face[triangulate([vertices[face] @ np.c_[x, cross(normal, x)]])])
    return np.concatenate(triangles)


@cache
def _form_of(id: str) -> tuple[str, Floats]:
    """The form that is nearest to a template, and the frame in which it has it."""
    template = CATALOGUE[id]
    if id in ("cube", "post", "cuboid", "bevelled_box", "cut_corner_box") or template.family == "Hollow":
        return "box", np.eye(3)
    if id in ("sphere", "spheroid"):
        return "ball", np.eye(3)
    if isinstance(template.form, Turned) or "agonal" in id or id in ("crystal", "oblique_cylinder", "slant_cylinder"):
        return "revolution", np.eye(3)
    if isinstance(template.form, Prism):
        return "extrusion", FRAMES["xyz"[np.abs(template.form.along @ template.defaults).argmax()]]
    return {"elbow": "sweep", "handle": "sweep", "spout": "sweep", "elliptic_cylinder": "extrusion"}.get(
        id, "frustum"
    ), np.eye(3)
