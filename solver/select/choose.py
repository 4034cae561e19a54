"""Ask the proposers in turn, and keep the reading of least energy."""

from __future__ import annotations

from collections.abc import Sequence

from ..catalogue import Template
from ..drawing import Drawing
from ..ink import Ink
from ..propose.whole import read_whole
from ..propose.wireframe import read_wireframe
from ..reading import Reading
from ..view import View
from .assemble import GOOD_ENOUGH, assemble
from .energy import energy


def choose(drawing: Drawing, lens: View | None, templates: Sequence[Template]) -> Reading | None:
    """The best reading of one object's drawing, if there is any."""
    wireframes = read_wireframe(drawing, lens, templates)[:1]
    if drawing.trusted and wireframes:
        return wireframes[0]
    ink = Ink.of(drawing)
    scored = [
        (energy(reading, drawing, ink), reading) for reading in wireframes + read_whole(drawing, lens, templates)[:1]
    ]
    if not drawing.trusted and all(cost.picture > GOOD_ENOUGH / 2 * ink.weights.sum() for cost, _ in scored):
        scored += [(energy(reading, drawing, ink), reading) for reading in assemble(drawing, lens)]
    return min(scored, key=lambda pair: pair[0].total)[1] if scored else None
