"""A template's inputs, and sums of them as math nodes that are labelled with their formulas."""

from __future__ import annotations

import numpy as np
from e3d.e3d_addon.library.groups import title
from e3d.solver.catalogue import Dimension
from e3d.solver.catalogue.template import CLEARANCE, SEGMENTS, Bound
from e3d.solver.core.arrays import Floats

from .tree import Tree, Wire

DIGITS = 9  # weights that agree to this many places share a node


def length_input(tree: Tree, dimension: Dimension, description: str = "") -> Wire:
    return tree.input(
        dimension.name,
        "Float",
        default_value=dimension.default,
        min_value=dimension.minimum,
        max_value=dimension.maximum,
        description=description,
        subtype="DISTANCE",
    )


def segments_input(tree: Tree) -> Wire:
    description = "Faces in a full turn. A quarter turn gets a quarter of them, rounded down"
    return tree.input("segments", "Int", default_value=SEGMENTS, min_value=3, max_value=512, description=description)


class Lengths:
    """Makes the node for each sum of dimensions once."""

    def __init__(self, tree: Tree, dimensions: tuple[Dimension, ...], bounds: tuple[Bound, ...]) -> None:
        self.tree = tree
        self.names = [title(dimension.name) for dimension in dimensions]
        self.inputs = [
            length_input(tree, dimension, ". ".join(self._rule(bound) for bound in bounds if bound.index == i))
            for i, dimension in enumerate(dimensions)
        ]
        self._values = list(self.inputs)
        self._sums: dict[tuple[float, ...], Wire] = {}
        if bounds:
            tree.stage("Keep the shape valid")
        for bound in bounds:
            held = self._values[bound.index].math("MINIMUM" if bound.upper else "MAXIMUM", self.sum(bound.row))
            self._values[bound.index] = held.named(
                f"{self.names[bound.index]}, {'capped' if bound.upper else 'raised'}"
            )

    def sum(self, weights: Floats) -> Wire | None:
        """`weights @ dimensions`, or None for zero."""
        weights = weights.round(DIGITS)
        if not weights.any():
            return None
        last = np.flatnonzero(weights)[-1]
        rest = np.where(np.arange(len(weights)) < last, weights, 0)
        if not rest.any() and weights[last] == 1:
            return self._values[last]
        if (key := tuple(weights)) not in self._sums:
            operation = "MULTIPLY_ADD" if rest.any() else "MULTIPLY"
            total = self._values[last].math(operation, weights[last], self.sum(rest))
            self._sums[key] = total.named(self.formula(weights))
        return self._sums[key]

    def forget_sums(self) -> None:
        """Make sums afresh from here on, in place of long links back to the earlier ones."""
        self._sums.clear()

    def vector(self, rows: Floats) -> Wire:
        """From weights (3, k)."""
        return self.tree.node("CombineXYZ", *map(self.sum, rows)).named(", ".join(map(self.formula, rows)))

    def formula(self, weights: Floats) -> str:
        terms = [
            f"{'-' if weight < 0 else '+'} {'' if abs(weight) == 1 else f'{abs(weight):.3g} '}{name}"
            for weight, name in zip(weights.round(DIGITS), self.names, strict=True)
            if weight
        ]
        return " ".join(sorted(terms, key=lambda term: term[0])).removeprefix("+ ") or "0"

    def _rule(self, bound: Bound) -> str:
        limit = self.formula(bound.row / (1 - CLEARANCE if bound.upper else 1 + CLEARANCE))
        return f"Counts as {'no more' if bound.upper else 'no less'} than {limit}"
