"""What goes into the solver: lines on a page, x right and y up, in any unit."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .core.arrays import Floats, Ints, bezier_points

CUBIC_STEPS = 16  # enough to pass for a curve

Role = Literal["line", "hidden", "link", "guide"]
FlatView = Literal["front", "side", "top"]
Meaning = Literal["part", "cutter", "mark", "nothing"]
Projection = Literal["orthographic", "oblique", "perspective"]
Frame = tuple[float, float, float, float]  # left, bottom, right and top of a storyboard panel, on the page


@dataclass(frozen=True, eq=False)
class Stroke:
    """One run of the pen. A closed stroke repeats its first point."""

    points: Floats  # (n, 2)
    role: Role = "line"
    strength: float = 1.0  # pressure times opacity, from 0 to 1: faint lines are likely to be construction


@dataclass(frozen=True, eq=False)
class GraphEdge:
    """An edge of a finished edge-vertex graph."""

    ends: tuple[int, int]
    bezier: Floats | None = None  # (3 n - 1, 2): the inner control points of a chain of n cubics
    role: Role = "line"


@dataclass(frozen=True)
class Hint:
    """What the artist says that some strokes are. A stroke may be an edge of several parts or cutters."""

    strokes: tuple[int, ...]
    meaning: Meaning
    template: str | None = None  # of the part or the cutter: a template's id or a free form

    def overlap(self, strokes: Collection[int]) -> float:
        """The share of its strokes and these that are in both."""
        return len(set(self.strokes).intersection(strokes)) / len({*self.strokes, *strokes})


@dataclass(frozen=True, eq=False)
class KnownCamera:
    """What is known of the camera. A view point p lands on the page at `centre + scale * p`, as in `Camera`."""

    projection: Projection
    focal: float | None = None
    centre: tuple[float, float] = (0.0, 0.0)
    scale: float = 1.0
    view_from_world: Floats | None = None  # (4, 4), rigid. With it, the model is made in that world.
    ground: float = 0.0  # the height in that world at which the model stands
    binding: bool = True  # False lets the solver drop the camera when the drawing disagrees with it


@dataclass(frozen=True, eq=False)
class Sketch:
    """Strokes, or a graph of `vertices` and `edges` whose junctions are trusted."""

    strokes: tuple[Stroke, ...] = ()
    vertices: Floats | None = None  # (n, 2)
    edges: tuple[GraphEdge, ...] = ()
    camera: KnownCamera | None = None
    view: FlatView | None = None  # for a drawing that is known to be flat
    hints: tuple[Hint, ...] = ()
    frame: Frame | None = None

    @property
    def drawn(self) -> Ints:
        """The numbers of the strokes that are lines, and more than a dot."""
        lines = (one.role in ("line", "hidden") and (one.points[1:] != one.points[:1]).any() for one in self.strokes)
        return np.flatnonzero(list(lines))

    def as_hinted(self) -> Sketch:
        """With the strokes that are said to be no edge as guides, and only the hints for the rest."""
        aside = {i for hint in self.hints if hint.meaning in ("mark", "nothing") for i in hint.strokes}
        strokes = tuple(replace(one, role="guide") if i in aside else one for i, one in enumerate(self.strokes))
        drawn = {i for i, one in enumerate(strokes) if one.role in ("line", "hidden")}
        hints = (replace(hint, strokes=tuple(sorted(drawn.intersection(hint.strokes)))) for hint in self.hints)
        return replace(self, strokes=strokes, hints=tuple(hint for hint in hints if hint.strokes))

    def as_strokes(self) -> list[Stroke]:
        """The strokes, or one for each edge of the graph."""
        if self.vertices is None or not self.edges:
            return list(self.strokes)
        strokes = []
        for edge in self.edges:
            points = self.vertices[list(edge.ends)]
            if edge.bezier is not None:
                points = bezier_points(np.concatenate([points[:1], edge.bezier, points[1:]]), CUBIC_STEPS)
            strokes.append(Stroke(points, edge.role))
        return strokes
