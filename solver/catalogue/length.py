"""Lengths written in terms of a template's dimensions, so that a definition reads like ordinary arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Length:
    """A weighted sum of dimensions. `a < b` gives `b - a`: the length that has to stay positive."""

    weights: Floats  # (k,)

    def __add__(self, other: Length) -> Length:
        return Length(self.weights + other.weights)

    def __sub__(self, other: Length) -> Length:
        return Length(self.weights - other.weights)

    def __mul__(self, factor: float) -> Length:
        return Length(self.weights * factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Length:
        return Length(self.weights / divisor)

    def __neg__(self) -> Length:
        return Length(-self.weights)

    def __lt__(self, other: Length) -> Length:
        return other - self


Coordinate: TypeAlias = Length | int  # the only constant is 0
Point: TypeAlias = tuple[Coordinate, ...]


def table(points: Sequence[Point]) -> Floats:
    """Points as an array (points, coordinates, k)."""
    zero = 0 * next(c.weights for point in points for c in point if isinstance(c, Length))
    return np.array([[c.weights if isinstance(c, Length) else zero for c in point] for point in points])
