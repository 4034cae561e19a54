"""A shape as the page shows it: its lines, its paints, and the clip paths and masks that it shows through."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from svgelements import Matrix

from ...solver.core.arrays import Floats, arc_length
from ...solver.sketch import Role
from .colours import BLACK, WHITE, Paint, contrast
from .geometry import bounds, box_share, length
from .style import Style, numbers, paint_of

CLEAR, COVER = Paint(WHITE, 1.0), Paint(BLACK, 1.0)  # what lets everything through, and what lets nothing
OPAQUE = 0.95  # a line under a paint that is more opaque than this has next to no contrast


@dataclass(frozen=True, eq=False)
class Mark:
    """In CSS pixels, with y down."""

    lines: list[Floats]  # one for each subpath
    stroke: Paint | None = None
    fill: Paint | None = None
    even_odd: bool = False
    role: Role = "line"
    width: float = 0.0  # of the stroke
    cap: str = "butt"
    dashes: tuple[float, ...] = ()
    veils: tuple[Veil, ...] = ()  # outermost first, and only those that may cut into it
    blends: bool = False  # it tints what is under it, and hides nothing

    def is_opaque(self, paint: Paint | None) -> bool:
        return paint is not None and paint.opacity > OPAQUE and not self.blends


@dataclass(frozen=True, eq=False)
class Veil:
    """A clip path or a mask: things show through it where its own marks leave it CLEAR."""

    marks: list[Mark]

    def spares(self, lines: list[Floats]) -> bool:
        """Most are a frame round the page or round the shape: one clear, upright rectangle that holds the lines."""
        if not self.marks or (top := self.marks[-1]).fill != CLEAR or top.stroke or len(top.lines) > 1:
            return False
        (low, high), (start, end) = bounds(top.lines), bounds(lines)
        return bool((low <= start).all() and (end <= high).all() and box_share(top.lines[0]) > 1 - 1e-6)


@dataclass(frozen=True, eq=False)
class Page:
    size: Floats  # width and height: zeros where the file gives none
    background: Paint | None


def length_of(marks: Iterable[Mark]) -> float:
    return sum(arc_length(line)[-1] for mark in marks for line in mark.lines)


def painted(lines: list[Floats], style: Style, opacity: float, matrix: Matrix, viewport: tuple[float, float]) -> Mark:
    """The mark that a style makes of some lines, to which the matrix has been applied."""
    stroke, fill = (paint_of(style, kind, opacity) for kind in ("stroke", "fill"))
    if stroke and "fill" not in style:  # black by default, but its author never thought of one
        fill = None
    scale = 1.0 if style.get("vector-effect") == "non-scaling-stroke" else abs(matrix.determinant) ** 0.5
    width = scale * length(style.get("stroke-width", "1"), float(np.hypot(*viewport)) / 2**0.5)
    dashes = numbers(style.get("stroke-dasharray", ""))
    if dashes and (claimed := length(style.get("pathLength"), 0)) > 0:
        scale = length_of([Mark(lines)]) / claimed
    cap, even_odd = style.get("stroke-linecap", "butt"), style.get("fill-rule") == "evenodd"
    return Mark(lines, stroke, fill, even_odd, width=width, cap=cap, dashes=tuple(size * scale for size in dashes))


def in_a_clip_path(mark: Mark, style: Style) -> Mark:
    return Mark(mark.lines, fill=CLEAR, even_odd=style.get("clip-rule") == "evenodd")


def in_a_mask(mark: Mark, by_alpha: bool) -> Mark:
    """A line counts however faintly it shows, so a paint lets all through or nothing."""

    def effect(paint: Paint | None) -> Paint | None:
        if paint and (by_alpha or contrast(paint, BLACK)):
            return CLEAR
        return COVER if mark.is_opaque(paint) else None

    return replace(mark, stroke=effect(mark.stroke), fill=effect(mark.fill))
