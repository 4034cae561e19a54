"""The vocabulary in which templates are defined. X is width, Y is depth, Z is height. Outlines run anticlockwise."""

from __future__ import annotations

from collections.abc import Sequence
from math import cos, pi, sin

import numpy as np

from .forms import Path, Polyhedron, Prism, Tube, Turned
from .length import Coordinate, Length, Point, table
from .skin import skin


class Rounded(tuple[Coordinate, ...]):
    """A corner that a quarter ellipse cuts off, from the point before it to the point after it."""


def rounded(*coordinates: Coordinate) -> Point:
    return Rounded(coordinates)


def _like(point: Point, *coordinates: Coordinate) -> Point:
    """New coordinates for a point, which stays rounded if it was."""
    return type(point)(coordinates)


def _path(points: Sequence[Point], closed: bool) -> Path:
    return Path(table(points), np.array([isinstance(point, Rounded) for point in points]), closed)


def rectangle(width: Length, depth: Length, x: Length | None = None, y: Length | None = None) -> list[Point]:
    """Centred on (x, y), or on the origin."""
    x, y = x or 0 * width, y or 0 * width
    return [(x + i * width / 2, y + j * depth / 2) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def square(width: Length) -> list[Point]:
    return rectangle(width, width)


def polygon(sides: int, radius: Length, turn: float = 0) -> list[Point]:
    """A regular polygon with a side at the front, or turned from there by `turn` sides."""
    angles = [(2 * (i + turn) - 1) * pi / sides for i in range(sides)]
    return [(radius * sin(angle), radius * -cos(angle)) for angle in angles]


def mirrored(*right: Point) -> list[Point]:
    """A whole outline from its right half, listed from the bottom up. Points on the axis have x = 0."""
    return [*right, *(_like(p, -p[0], p[1]) for p in reversed(right) if isinstance(p[0], Length))]


def quartered(*quarter: Point) -> list[Point]:
    """A whole outline from its part in the first quadrant."""
    return mirrored(*(_like(p, p[0], -p[1]) for p in reversed(quarter) if isinstance(p[1], Length)), *quarter)


def at(z: Coordinate, outline: Sequence[Point]) -> list[Point]:
    """An outline laid level at a height."""
    return [_like(point, *point, z) for point in outline]


def prism(plan: Sequence[Point], height: Length) -> Prism:
    """A plan (x, y) raised from the ground."""
    return Prism(_path(at(0, plan), True), table([(0, 0, height)])[0])


def section(front: Sequence[Point], depth: Length) -> Prism:
    """A front view (x, z) given depth."""
    return Prism(_path([_like(p, p[0], depth / 2, p[1]) for p in front], True), table([(0, -depth, 0)])[0])


def loft(*rings: Sequence[Point], closed: bool = False) -> Polyhedron:
    """Rings of points in space, joined in order. One point is an apex, and points that coincide are one corner."""
    columns = max(map(len, rings))
    stack = table([point for ring in rings for point in list(ring) * (columns // len(ring))])
    stack = stack.reshape(len(rings), columns, 3, -1)
    basis, faces, patches = skin(stack, np.ones(len(rings), bool), np.ones(columns, bool), closed)
    for band in range(len(rings) - (not closed)):
        if not (stack[band, :, 2] - stack[(band + 1) % len(rings), :, 2]).any():  # a level rim is one face
            patches[band * columns : (band + 1) * columns] = patches[band * columns]
    numbers: dict[tuple[float, ...], int] = {}
    merged = [numbers.setdefault(tuple(corner.flat), len(numbers)) for corner in basis]
    kept = {i: face for i, old in enumerate(faces) if len(face := tuple(dict.fromkeys(merged[v] for v in old))) > 2}
    corners = np.array(list(numbers)).reshape(len(numbers), 3, -1)
    return Polyhedron(corners, tuple(kept.values()), np.unique(patches[list(kept)], return_inverse=True)[1])


def frustum(base: Sequence[Point], top: Sequence[Point], height: Length) -> Polyhedron:
    return loft(at(0, base), at(height, top))


def pyramid(base: Sequence[Point], height: Length, x: Coordinate = 0, y: Coordinate = 0) -> Polyhedron:
    return frustum(base, [(x, y)], height)


def polyhedron(corners: Sequence[Point], faces: str) -> Polyhedron:
    """Each word of `faces` is one face, and its letters are corners: a is the first."""
    polygons = tuple(tuple(ord(letter) - ord("a") for letter in word) for word in faces.split())
    return Polyhedron(table(corners), polygons, np.arange(len(polygons)))


def revolve(*profile: Point, closed: bool = False) -> Turned:
    """A profile (radius, z) turned about Z: up the outside, and then down the inside if it is hollow."""
    return Turned(_path(profile, closed))


def ellipse(centre: Point, first_axis: Point, second_axis: Point) -> Point:
    return (*centre, *first_axis, *second_axis)


def disc(radius: Length, x: Coordinate = 0, z: Coordinate = 0) -> Point:
    """A level circle."""
    return ellipse((x, 0, z), (radius, 0, 0), (0, radius, 0))


def sweep(*ellipses: Point) -> Tube:
    return Tube(_path(ellipses, False))
