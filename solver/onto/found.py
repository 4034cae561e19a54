"""What some strokes were read as."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..core.arrays import Floats
from ..model import Part
from .scenery import Solid

HOST = -1  # in a part's `cuts` and its opening: the solid that it was drawn on


@dataclass(frozen=True, eq=False)
class Found:
    """Parts are in the world. Openings and marks are where the host has them as it was built: see `Solid.to_built`."""

    host: Solid | None  # None on the ground
    parts: tuple[Part, ...] = ()  # their cuts are numbers among these, or HOST
    marks: dict[int, Floats] = field(default_factory=dict)  # by stroke: its line (n, 3) on the host
