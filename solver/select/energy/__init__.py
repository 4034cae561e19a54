"""The energy by which the search for parts goes, and by which different proposers' readings are compared."""

from __future__ import annotations

from dataclasses import dataclass

from ...cameras.vote import oddness
from ...core.drawing import Drawing
from ...core.ink import Ink
from ...core.reading import Reading
from . import prices
from .figure import Figure
from .layout import Layout
from .page import Page


@dataclass(frozen=True)
class Energy:
    picture: float  # ink left unexplained, and edges that should show and were not drawn
    description: float  # parts and numbers, less what their relations save; and an unusual view

    @property
    def total(self) -> float:
        return self.picture + self.description


def layout_of(reading: Reading, drawing: Drawing, ink: Ink) -> Layout:
    page = Page(ink, reading.view, drawing.tolerance, reading.see_through)
    return Layout.of([Figure(body, page) for body in reading.bodies])


def energy(reading: Reading, drawing: Drawing, ink: Ink) -> Energy:
    layout = layout_of(reading, drawing, ink)
    return Energy(layout.misfit, layout.cost - layout.misfit + prices.ODD_VIEW * float(oddness(reading.view)))
