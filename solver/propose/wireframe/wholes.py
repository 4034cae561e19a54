"""A curved component that its rims do not describe: the template that lies nearest to its ink."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...catalogue import Template
from ...core.arrays import QUARTER_TURNS, cross2, norm, resample
from ...core.drawing import Drawing
from ...core.lines import sample_lines
from ...core.reading import Reading
from ...core.view import Loose, View
from ..whole.match import match_edges
from .belief import Belief, Piece
from .graph import BENT, Component
from .seats import profile_of
from .stacks import Stack
from .turned import settled

# A match that costs less is preferred to a revolution, is preferred to an extrusion, and is still believed.
SURE_COST, CLEAN_COST, WORST_COST = 0.3, 0.45, 0.7
NO_ELLIPSE = 0.008  # in spans: a rim that strays further from an ellipse may be meant to
SUSPICIOUS = 18  # rims that are this many times further from square than from ellipses were not just drawn badly
CLOSE = 0.003  # in diagonals: a reading this near to the ink needs no second opinion
FAR_BETTER = 2.8  # a template with more freedom always lies somewhat nearer to noisy ink
LEAST_GAIN = 0.006  # in diagonals: and a lean that explains less than this is a slip of the hand
CORRESPONDENCES = 24  # as many as the corners of a prism would give
# A drawn vertex stands for the body's vertices that are this share of its span further than the nearest.
ON_A_FACE = 0.05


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
        correspondences = body.correspondences[
            np.linspace(0, len(body.correspondences.along) - 1, CORRESPONDENCES).astype(int)
        ]
        correspondences = replace(correspondences, weights=np.full(CORRESPONDENCES, 1 / self.part.spans.mean()))
        as_drawn = body.vertices @ turn.T
        body = replace(body, rotation=QUARTER_TURNS[likeness.argmax()], position=turn @ body.position)
        order = np.arange(len(as_drawn))
        if profile_of(body) is not None:  # it has been spun, so other vertices are where the marked ones were
            order = norm(as_drawn[:, None] - body.vertices).argmin(1)
        body = replace(body, correspondences=replace(correspondences, ends=order[correspondences.ends]))
        distances = norm(self.part.points[:, None] - self.reading.view.project(self.reading.bodies[0].vertices))
        near = distances < distances.min(1, keepdims=True) + ON_A_FACE * self.part.spans[:, None]
        return settled(self.part, body, tuple(tuple(order[row]) for row in near), belief)


def whole_of(
    edges: Iterable[int], drawing: Drawing, lens: View, templates: Sequence[Template], worst: float
) -> Reading | None:
    """Some edges as one see-through solid, in a view of its own, if one costs less than `worst`."""
    found = match_edges(drawing, edges, lens, templates, see_through=True)
    return next((match.reading for match in found if match.cost < worst and not match.reading.view.shear.any()), None)


def second_opinion(reading: Reading, stack: Stack, drawing: Drawing, templates: Sequence[Template]) -> Reading:
    """A lone stack whose rims are no ellipses, or are good ones but not square to its axis, may be another solid."""
    stray = np.mean([rim.stray(stack.way[0]) / rim.span for rim in stack.rims])
    error = _ink_error(reading, stack.part)
    straight = all(line.bow < BENT for pair in stack.outlines for line in pair)
    if (
        error < CLOSE
        or len(stack.rims) == 1
        and stack.tip is not None
        or (straight and stack.skews.max() < SUSPICIOUS * stray and stray < NO_ELLIPSE)
    ):
        return reading
    other = whole_of(stack.part.edges, drawing, replace(reading.view, loose=Loose.ROTATION), templates, WORST_COST)
    return other if other and FAR_BETTER * _ink_error(other, stack.part) + LEAST_GAIN < error else reading


def _ink_error(reading: Reading, part: Component) -> float:
    """The root mean square distance from a component's ink to the lines of a reading's one body."""
    (body,) = reading.bodies
    drawn = sample_lines(body.shape, reading.view.project(body.vertices)[None], 400, see_through=True)
    ink = np.concatenate([resample(line.points, 12) for line in part.lines])
    nearest = norm(ink[:, None] - drawn.points[0]).argmin(1)
    return float(np.sqrt(np.mean(cross2(drawn.tangents[0, nearest], ink - drawn.points[0, nearest]) ** 2)))
