"""A ball: an outline that is most of an upright ellipse."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...catalogue import CATALOGUE
from ...core.arrays import Floats, arc_length, norm, resample
from ...core.reading import Body, Correspondences
from .belief import Belief, Piece
from .graph import Component, Line
from .stacks import STEADY
from .turned import settled

SEGMENTS = 16
LEAST_SHARE = 0.6  # of the ellipse has to be drawn
FLATTEST = 0.62  # a loop that is lower than this for its width is a level circle
STRAY = 0.04  # of its radius, plus the noise: how far the outline may be from the ellipse
LEAST_BOW = 0.5  # that of half a circle
RIM_WEIGHT = 0.7  # beside a corner's: an outline is placed less surely


@dataclass(frozen=True, eq=False)
class Ball:
    part: Component
    centre: Floats
    radii: Floats  # (2,): across the page and up it

    def off(self, line: Line) -> float:
        """How far a line is from the outline, in radii."""
        return float(np.abs(norm((line.points - self.centre) / self.radii) - 1).mean())

    def piece(self, belief: Belief) -> Piece:
        """An upright spheroid. Its outermost vertices correspond to where they are when it has just this outline."""
        view, (radius, tall) = belief.view, self.radii
        sine, cosine = view.rotation[2, 2], view.rotation[1, 2]
        half = np.sqrt(max(tall**2 - (radius * sine) ** 2, 0.01 * radius**2)) / max(cosine, 0.1)
        shape = CATALOGUE["spheroid"].shape(SEGMENTS)
        position = view.rays(self.centre)[0] - (0, 0, half)
        body = Body(shape, np.array([radius, 2 * half]), position, edges=self.part.edges)
        drawn = view.project(body.vertices)
        ends = np.repeat([drawn.argmin(0), drawn.argmax(0)], 2, axis=1).T
        out = STEADY if self.part.trusted and not view.convergence else 1
        along = (1 + out * np.array([1, -1, 1, -1])) / 2
        points = drawn[ends[:, 0]] + along[:, None] * (drawn[ends[:, 1]] - drawn[ends[:, 0]])
        weights = np.full(4, RIM_WEIGHT / self.part.spans.mean())
        body = replace(body, correspondences=Correspondences(ends, along, points, np.eye(2).repeat(2, axis=0), weights))
        return settled(self.part, body, ((),) * len(self.part.points), belief)


def ball_of(part: Component, noise: float) -> Ball | None:
    """The ball whose outline is the component's longest line, if it is one."""
    line = max(part.lines, key=lambda line: arc_length(line.points)[-1])
    points = resample(line.points, 64)
    middle = points.mean(0)
    terms = np.linalg.lstsq(np.c_[(points - middle) ** 2, points - middle], np.ones(len(points)), rcond=None)[0]
    if line.bow < LEAST_BOW or terms[:2].min() <= 0:
        return None
    offset = -terms[2:] / (2 * terms[:2])
    radii = np.sqrt((1 + terms[:2] @ offset**2) / terms[:2])
    own = Component(line.points[:1], (replace(line, ends=(0, 0)),), part.trusted)
    ball = Ball(own, middle + offset, radii)
    drawn = arc_length((line.points - ball.centre) / radii)[-1] / (2 * np.pi)
    return ball if drawn > LEAST_SHARE and radii[1] > FLATTEST * radii[0] and ball.off(line) < STRAY + noise else None
