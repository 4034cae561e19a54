"""A template: a named solid with named dimensions."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..core.arrays import Floats
from ..core.shape import Shape
from .forms import Form
from .length import Length

SEGMENTS = 32  # to a full turn, in results
SMALLEST, LARGEST = 1e-5, 1e5  # the range of a length, in metres
CLEARANCE = 1e-3  # a dimension stops this share short of a limit, so that no face shrinks to nothing
SPREAD = 1.5  # random dimensions are within this factor of their defaults...
ROOM = 0.6  # ...and keep this share of the defaults' distance from every limit


@dataclass(frozen=True)
class Dimension:
    name: str
    default: float
    minimum: float = SMALLEST
    maximum: float = LARGEST

    @property
    def signed(self) -> bool:
        return self.minimum < 0


@dataclass(frozen=True, eq=False)
class Bound:
    """Dimension number `index` may go no further than `row @ dimensions`, which uses only earlier dimensions."""

    index: int
    upper: bool
    row: Floats


@dataclass(frozen=True, eq=False)
class Template:
    id: str
    family: str
    description: str
    dimensions: tuple[Dimension, ...]
    form: Form
    source: str | None = None  # for a user's own template, the .blend file that holds its node group
    _shapes: dict[int, Shape] = field(default_factory=dict, init=False, repr=False)

    @property
    def curved(self) -> bool:
        return self.form.curved

    @property
    def defaults(self) -> Floats:
        return np.array([dimension.default for dimension in self.dimensions])

    @cached_property
    def limits(self) -> Floats:
        """(n, k): dimensions are valid where `limits @ dimensions > 0`."""
        positive = np.eye(len(self.dimensions))[[not dimension.signed for dimension in self.dimensions]]
        return np.vstack([positive, *self.form.conditions])

    @cached_property
    def bounds(self) -> tuple[Bound, ...]:
        """The form's conditions, each solved for its last dimension, in the order in which to apply them."""
        bounds = []
        for condition in self.form.conditions:
            index = int(np.flatnonzero(condition)[-1])
            upper = bool(condition[index] < 0)
            row = -condition / condition[index] * (1 - CLEARANCE if upper else 1 + CLEARANCE)
            row[index] = 0
            bounds.append(Bound(index, upper, row))
        return tuple(sorted(bounds, key=lambda bound: bound.index))

    def clamp(self, values: Floats) -> Floats:
        """Valid dimensions from any, as the node group finds them. Valid ones come back unchanged."""
        values = np.clip(values, [d.minimum for d in self.dimensions], [d.maximum for d in self.dimensions])
        for bound in self.bounds:
            values[bound.index] = (min if bound.upper else max)(values[bound.index], bound.row @ values)
        return values

    def shape(self, segments: int = SEGMENTS) -> Shape:
        """The solid, with `segments` to a full turn. Parameter k is dimension k."""
        key = segments if self.curved else 0
        if key not in self._shapes:
            rows = dict(zip((d.name for d in self.dimensions), np.eye(len(self.dimensions)), strict=True))
            self._shapes[key] = Shape(
                *self.form.mesh(segments), self.defaults, self.limits, self.id, rows, source=self.source
            )
        return self._shapes[key]

    def random(self, rng: np.random.Generator) -> Floats:
        """Valid, well-proportioned dimensions."""
        while True:
            values = self.defaults * SPREAD ** rng.uniform(-1, 1, len(self.dimensions))
            if (self.limits @ values >= ROOM * self.limits @ self.defaults).all():
                return values


def family(name: str, **entries: tuple[str, Callable[..., Form]]) -> list[Template]:
    """Templates from `id=(description, function)`. The function's arguments are the dimensions, with their defaults.

    A dimension whose name starts with "offset" may be negative.
    """
    templates = []
    for id, (description, build) in entries.items():
        dimensions = tuple(
            Dimension(p.name, float(p.default), -LARGEST if p.name.startswith("offset") else SMALLEST)
            for p in inspect.signature(build).parameters.values()
        )
        templates.append(Template(id, name, description, dimensions, build(*map(Length, np.eye(len(dimensions))))))
    return templates
