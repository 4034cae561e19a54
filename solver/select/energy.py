"""The one energy by which any two readings of a drawing are compared."""

from __future__ import annotations

from dataclasses import dataclass

from ..cameras.vote import oddness
from ..drawing import Drawing
from ..ink import Ink
from ..reading import Reading
from . import prices
from .figure import Figure
from .grow import picture_of
from .page import Page
from .pool import price


@dataclass(frozen=True)
class Energy:
    picture: float  # ink left unexplained, and edges that should show and were not drawn
    description: float  # parts and numbers, less what their relations save; and an unusual view

    @property
    def total(self) -> float:
        return self.picture + self.description


def figures_of(reading: Reading, drawing: Drawing, ink: Ink) -> list[Figure]:
    page = Page(ink, reading.view, drawing.tolerance, reading.see_through)
    return [Figure(body, page) for body in reading.bodies]


def energy(reading: Reading, drawing: Drawing, ink: Ink) -> Energy:
    picture, structure = picture_of(figures_of(reading, drawing, ink))
    description = structure.cost[0] + sum(map(price, reading.bodies)) + prices.ODD_VIEW * oddness(reading.view)
    return Energy(float(picture.cost[0]), float(description))
