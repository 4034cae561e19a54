"""A model while it is fitted: parts with their mirror images, and the constraints that hold them together."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats, Ints, Rows
from ..core.reading import Body
from ..core.view import View
from ..sketch import Hint
from .render import Mesh
from .search import Candidate


@dataclass(frozen=True, eq=False)
class Block:
    """One body and its equal mirror images."""

    body: Body
    mirrors: Floats  # (m, 3): the signs by which each image differs. The first is the body itself.
    seen: tuple[Candidate | None, ...]  # what the pixels said of each image, if it shows
    centred: Bools  # (2,): the planes of symmetry that it lies across
    leans: Bools  # (3,): the axes about which it may turn

    @property
    def hint(self) -> Hint | None:
        return next((one.hint for one in self.seen if one and one.hint), None)

    @property
    def is_given(self) -> bool:
        return any(one.is_given for one in self.seen if one)


@dataclass(frozen=True, eq=False)
class Constraints(Rows):
    """Each says that a weighted sum of the mesh's vertices reaches so far along a direction."""

    vertices: Ints  # (n, j)
    weights: Floats  # (n, j)
    directions: Floats  # (n, 3)
    values: Floats  # (n,)


@dataclass(frozen=True, eq=False)
class State:
    view: View
    blocks: tuple[Block, ...]
    planes: Floats = field(default_factory=lambda: np.zeros(3))  # a point on both planes of symmetry
    constraints: tuple[Constraints, ...] = ()

    @cached_property
    def bodies(self) -> list[Body]:
        """Every image of every block."""
        return [self.image(block.body, mirror) for block in self.blocks for mirror in block.mirrors]

    def image(self, body: Body, mirror: Floats) -> Body:
        position = self.planes + mirror * (body.position - self.planes)
        return replace(body, position=position, rotation=mirror[:, None] * body.rotation)

    @cached_property
    def owners(self) -> Ints:
        """The block of each body."""
        return np.repeat(np.arange(len(self.blocks)), [len(block.mirrors) for block in self.blocks])

    @cached_property
    def seen(self) -> list[Candidate | None]:
        return [candidate for block in self.blocks for candidate in block.seen]

    @cached_property
    def mesh(self) -> Mesh:
        return Mesh(self.bodies)

    @cached_property
    def vertices(self) -> Floats:
        return np.concatenate([body.vertices for body in self.bodies])
