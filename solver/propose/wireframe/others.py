"""A curved component that its rims do not describe: the template that lies nearest to its ink."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import cross2, norm, resample
from ...lines import sample_lines
from .stacks import Stack
from ...catalogue import Template
from ...drawing import Drawing
from ...matching import QUARTER_TURNS
from ...reading import Reading
from ...view import Loose, View
from ..whole.match import match_edges
from .belief import Belief, Piece
from .graph import Component
from .turned import settled

WORST_COST = 0.7  # of a match that is still believed
SUSPICIOUS = 18  # rims that are this many times further from square than from ellipses were not just drawn badly
CLOSE = 0.003  # in diagonals: a reading this near to the ink needs no second opinion
FAR_BETTER = 2.8  # a template with more freedom always lies somewhat nearer to noisy ink
MARKS = 24  # as many as the corners of a prism would give
ON_A_FACE = (
    0.05  # a drawn vertex stands for the body's vertices that are this share of its span further than the nearest
)


@dataclass(frozen=True, eq=False)
class Other:
    part: Component
    reading: Reading  # in a view of its own

    def piece(self, belief: Belief) -> Piece:
        """The body turned square to the world that is believed in, and fitted again."""
        body, view = self.reading.bodies[0], belief.view
        turn = view.rotation.T @ self.reading.view.rotation
        # A solid of revolution is the same however it is spun, so its axis counts for most.
        likeness = np.einsum("qij,ij,j->q", QUARTER_TURNS, turn @ body.rotation, (1, 1, 3))
        marks = body.marks[np.linspace(0, len(body.marks.along) - 1, MARKS).astype(int)]
        marks = replace(marks, weights=np.full(MARKS, 1 / self.part.spans.mean()))
        body = replace(body, rotation=QUARTER_TURNS[likeness.argmax()], position=turn @ body.position, marks=marks)
        distances = norm(self.part.points[:, None] - self.reading.view.project(self.reading.bodies[0].vertices))
        near = distances < distances.min(1, keepdims=True) + ON_A_FACE * self.part.spans[:, None]
        return settled(self.part, body, tuple(tuple(np.flatnonzero(row)) for row in near), belief)


def other_of(part: Component, drawing: Drawing, lens: View, templates: Sequence[Template]) -> Other | None:
    found = match_edges(drawing, part.edges, lens, templates, see_through=True)
    upright = [match for match in found if match.cost < WORST_COST and not match.reading.view.shear.any()]
    return Other(part, upright[0].reading) if upright else None


def second_opinion(reading: Reading, stack: Stack, drawing: Drawing, templates: Sequence[Template]) -> Reading:
    """A lone stack whose rims are well drawn but not square to its axis may be oval, oblique or cut at a slant."""
    stray = np.mean([rim.stray(stack.way[0]) / rim.span for rim in stack.rims])
    error = _ink_error(reading, stack.part)
    if stack.skews.max() < SUSPICIOUS * stray or error < CLOSE:
        return reading
    other = other_of(stack.part, drawing, replace(reading.view, loose=Loose.ROTATION), templates)
    return other.reading if other and FAR_BETTER * _ink_error(other.reading, stack.part) < error else reading


def _ink_error(reading: Reading, part: Component) -> float:
    """The root mean square distance from a component's ink to the lines of a reading's one body."""
    (body,) = reading.bodies
    drawn = sample_lines(body.shape, reading.view.project(body.vertices)[None], 400, see_through=True)
    ink = np.concatenate([resample(line.points, 12) for line in part.lines])
    nearest = norm(ink[:, None] - drawn.points[0]).argmin(1)
    return float(np.sqrt(np.mean(cross2(drawn.tangents[0, nearest], ink - drawn.points[0, nearest]) ** 2)))
