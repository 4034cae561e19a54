"""Split a sketch into figures, which are strokes that hang together, and show each to the network as it was drawn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, box_of, components, resample_all
from ..core.drawing import Drawing, Edge
from ..core.ink import Ink
from ..see import Maps, see
from ..see.outputs import Line
from ..see.page import FILLED, PIXELS, framing, point_of
from ..sketch import Stroke

CELLS, REACH = 300, 4  # across the page, and how many of them each stroke reaches out to others
SPACING, MOST_SAMPLES = 0.01, 40_000  # of the ink on the network's page
SMALL = 0.6  # an object that spans less of the page, among lines that are not its own, gets a closer look
MARGIN = 1.12  # that look takes in so many times the object


@dataclass(frozen=True, eq=False)
class Figure:
    drawing: Drawing  # on the network's page. Each edge is a whole stroke.
    ink: Ink
    maps: Maps  # its lines are the samples of `ink`

    @cached_property
    def strokes(self) -> Ints:
        """(n,): the sketch's stroke that each sample of ink is of."""
        return np.array([edge.sources[0] for edge in self.drawing.edges])[self.ink.edges]

    @cached_property
    def outlines(self) -> Ink:
        """The ink that may be visible edges."""
        chances = self.maps.lines[:, [Line.EDGE, Line.ROD]].sum(1)
        return self.ink.only(chances >= min(0.3, chances.max()))

    @classmethod
    def of(cls, strokes: Sequence[Stroke], numbers: Ints, shake: float, closely: bool = True) -> Figure:
        """Some of a sketch's strokes, by a hand with this shake on the sketch's page."""
        figure = cls._framed(strokes, numbers, shake, np.concatenate([strokes[i].points for i in numbers]))
        if closely and len(figure.maps.pixels) > 1:
            low, high = box_of(point_of(figure.maps.pixels))
            if 4 / PIXELS < (high - low).max() < SMALL:
                box = (low + high) / 2 + MARGIN * (high - low).max() / 2 * np.array([[-1], [1]])
                inside = figure.ink.points[((figure.ink.points > box[0]) & (figure.ink.points < box[1])).all(1)]
                if len(inside) > 10:
                    return cls._framed(strokes, numbers, shake, figure.drawing.origin + figure.drawing.size * inside)
        return figure

    @classmethod
    def _framed(cls, strokes: Sequence[Stroke], numbers: Ints, shake: float, framed: Floats) -> Figure:
        """With the ink that is in the square round some points (n, 2) of the sketch's page."""
        middle, side = framing(framed)
        edges = tuple(
            Edge((2 * n, 2 * n + 1), (strokes[i].points - middle) / side, (i,), strokes[i].role == "hidden")
            for n, i in enumerate(numbers.tolist())
        )
        vertices = np.concatenate([edge.points[[0, -1]] for edge in edges]).clip(-0.5, 0.5)
        drawing = Drawing(vertices, edges, shake=shake / side, origin=(middle[0], middle[1]), size=side)
        ink = Ink.of(drawing, spacing=max(SPACING, drawing.lengths.sum() / MOST_SAMPLES))
        ink = ink.only(np.abs(ink.points).max(1) < FILLED / 2 + ink.spacing)
        strengths = np.array([strokes[i].strength for i in numbers])[ink.edges] + 1e-3
        strengths = np.minimum(strengths / np.quantile(strengths, 0.8), 1)
        reach = ink.tangents * ink.weights[:, None] / 2
        dashed = ~ink.hidden | (np.arange(len(reach)) // 2 % 2 == 0)
        return cls(drawing, ink, see(ink.points - reach, ink.points + reach, strengths * dashed, drawing.shake))


def hanging_together(strokes: Sequence[Stroke], numbers: Ints, groups: Sequence[Sequence[int]] = ()) -> list[Ints]:
    """The numbers in sets, the most ink first. Strokes are in one if they nearly meet, or one is inside others.

    The strokes of each of the `groups` stay together too.
    """
    from scipy.ndimage import binary_fill_holes, label, maximum_filter

    lines = [strokes[i].points for i in numbers]
    middle, side = framing(np.concatenate(lines))
    points, _, owners = resample_all(lines, side * REACH / CELLS)
    cells = tuple((((points - middle) / side + 0.5) * CELLS).astype(int).T)
    inked = np.zeros((CELLS, CELLS), bool)
    inked[cells] = True
    regions, count = label(binary_fill_holes(maximum_filter(inked, 2 * REACH + 1)))
    own = np.zeros(len(strokes), int)
    own[numbers[owners]] = regions[cells]
    pairs = [(found.max(), other) for group in groups for found in [np.unique(own[list(group)])] for other in found]
    links = np.array([pair for pair in pairs if pair[1]], int).reshape(-1, 2)
    labels = components(count + 1, links)[own[numbers]]
    ink = np.bincount(labels[owners])
    return [numbers[labels == i] for i in np.argsort(-ink, kind="stable") if ink[i]]
