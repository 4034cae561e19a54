"""Every way to lay a template on a mesh with the same faces, worked out once for each topology."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..core.arrays import Floats, Ints, Rows, norm
from ..core.shape import Shape
from ..core.view import orbit
from . import Template
from .rarity import rarity
from .skin import Faces

MOST_PLANAR_VERTICES = 24  # with more, a shape is taken to be round
ANY_VIEW = orbit(0.6, 0.5)  # along no edge and no face

Dart = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Matches(Rows):
    """b templates laid on one mesh, padded with zeros to k parameters and m limits."""

    shapes: Ints  # (b,) of Shape
    order: Ints  # (b, vertices): the template's vertex for each of the mesh's
    basis: Floats  # (b, vertices, 3, k), in the mesh's order
    nominal: Floats  # (b, k)
    limits: Floats  # (b, m, k), each scaled to be one at `nominal`
    sizes: Ints  # (b,): the parameters that are not padding
    seen: Ints  # (b,): how many of those one view fixes
    folds: Ints  # (b,): how many turns about its own Z leave it as it was
    rarity: Floats  # (b,)

    def __len__(self) -> int:
        return len(self.order)

    def margins(self, parameters: Floats) -> Floats:
        """(b, m): how far inside each limit the parameters (b, k) are. Padding is infinitely far."""
        return np.where(self.limits.any(2), (self.limits @ parameters[..., None])[..., 0], np.inf)


def matches(faces: Faces, templates: Sequence[Template], segments: int = 0) -> Matches | None:
    """The planar templates, or with `segments` the curved ones, that have these faces, running the same way round."""
    group = _by_signature(tuple(templates), segments).get(_signature(faces), ())
    for reference, table in _tables(group):
        order = _first_isomorphism(faces, reference)
        if order is not None:
            rest = (table.nominal, table.limits, table.sizes, table.seen, table.folds, table.rarity)
            return Matches(table.shapes, table.order[:, order], table.basis[:, order], *rest)
    return None


@lru_cache(maxsize=256)
def laid(shape: Shape, order: tuple[int, ...]) -> Matches:
    """One shape laid on a mesh in a way that is already known."""
    return _table({shape: np.array([order])})


def segments_of(shape: Shape) -> int:
    """How many steps a round shape has to a full turn, judging by its caps and poles. Zero if it is not round."""
    return max(*map(len, shape.faces), int(np.bincount(shape.loops[0]).max())) if shape.curved else 0


def _signature(faces: Faces) -> tuple[int, ...]:
    return tuple(sorted(map(len, faces)))


@lru_cache(maxsize=16)
def _by_signature(templates: tuple[Template, ...], segments: int) -> dict[tuple[int, ...], tuple[Shape, ...]]:
    groups: dict[tuple[int, ...], tuple[Shape, ...]] = defaultdict(tuple)
    for template in templates:
        if template.curved == bool(segments):
            shape = template.shape(segments)
            groups[_signature(shape.faces)] += (shape,)
    return groups


@lru_cache(maxsize=256)
def _tables(shapes: tuple[Shape, ...]) -> list[tuple[Faces, Matches]]:
    """The shapes sorted by topology: for each, the faces of its first shape and all matches on those."""
    tables = []
    while shapes:
        reference = shapes[0].faces
        orders = {shape: _first_isomorphism(reference, shape.faces) for shape in shapes}
        found = {shape: order for shape, order in orders.items() if order is not None}
        symmetries = np.array(list(_isomorphisms(reference, reference, _starts(shapes[0]))))
        tables.append((reference, _table({shape: order[symmetries] for shape, order in found.items()})))
        shapes = tuple(shape for shape in shapes if shape not in found)
    return tables


def _starts(shape: Shape) -> list[Dart]:
    """The darts worth trying. A round shape is the same all the way round, so its axes' planes will do."""
    darts = list(_following(shape.faces))
    x, y, _ = (shape.basis @ shape.nominal).T
    return [dart for dart in darts if abs(x[dart[0]] * y[dart[0]]) < 1e-9] if len(x) > MOST_PLANAR_VERTICES else darts


def _table(orders: dict[Shape, Ints]) -> Matches:
    """All of each shape's correspondences (n, vertices), less those that only turn it about Z onto itself."""
    k, m = max(shape.size for shape in orders), max(len(shape.limits) for shape in orders)
    rows = []
    for shape, options in orders.items():
        points, spare = shape.basis @ shape.nominal, (0, k - shape.size)
        limits = np.pad(shape.limits / (shape.limits @ shape.nominal)[:, None], ((0, m - len(shape.limits)), spare))
        basis, nominal = np.pad(shape.basis, ((0, 0), (0, 0), spare)), np.pad(shape.nominal, spare)
        placed = points[options]
        keys = np.concatenate([placed[..., 2], *(norm(placed - placed[:, [i]]) for i in range(3))], axis=1).round(6)
        alike = defaultdict(list)
        for key, order in zip(keys + 0.0, options, strict=True):
            alike[key.tobytes()].append(order)
        rows += [
            (shape, order, basis[order], nominal, limits, shape.size, _seen(shape), 1 + len(turned), rarity(shape))
            for order, *turned in alike.values()
        ]
    return Matches(*map(np.array, zip(*rows, strict=True)))


@lru_cache(maxsize=512)
def _seen(shape: Shape) -> int:
    """How many of its dimensions one view fixes. An apex that is free to slide along the line of sight takes one."""
    drawn = ANY_VIEW[:2] @ (shape.basis - shape.basis.mean(0))
    return int(np.linalg.matrix_rank(drawn.reshape(-1, shape.size)))


@lru_cache(maxsize=256)
def _following(faces: Faces) -> dict[Dart, int]:
    """For each step round a face, the vertex that comes after it."""
    return {(face[i - 2], face[i - 1]): face[i] for face in faces for i in range(len(face))}


@lru_cache(maxsize=256)
def _first_isomorphism(faces: Faces, onto: Faces) -> Ints | None:
    if faces == onto:
        return np.arange(max(map(max, faces)) + 1)
    return next(_isomorphisms(faces, onto, sorted(_following(onto))), None)


def _isomorphisms(faces: Faces, onto: Faces, starts: list[Dart]) -> Iterator[Ints]:
    """Vertex maps that carry faces to faces. Where one dart goes settles where all others do."""
    ours, theirs = _following(faces), _following(onto)
    first = min(ours)
    for start in starts:
        image, todo, seen = dict(zip(first, start, strict=True)), [first], {first}
        for a, b in todo:
            after, wanted = ours[a, b], theirs[image[a], image[b]]
            if image.setdefault(after, wanted) != wanted:
                break
            fresh = {(b, after), (b, a)} - seen
            seen |= fresh
            todo += fresh
        else:
            if len(seen) == len(ours) and len(set(image.values())) == len(image):
                yield np.array([image[vertex] for vertex in range(len(image))])
