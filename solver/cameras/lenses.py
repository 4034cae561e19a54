"""The views that a drawing may be in when nothing is known of its camera: parallel, oblique or in perspective."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Floats, cross2, dot, norm
from ..clues import Arcs, Segments
from ..view import Loose, View, orbit
from .vote import Vote, shares_of, vote

CONVERGENCES = (0.3, 0.55, 0.85, 1.25)  # one over the focal length, in diagonals of the drawing
HORIZONS = np.r_[np.linspace(-0.2, 0.6, 9), 0.8, 1.1, 1.5]  # heights above the drawing's middle
USUAL_CONVERGENCE = 0.9  # where one vanishing point leaves the focal length open
RECEDING = 0.7  # in an oblique view, the drawn length of a step in depth
# The share of the votes that each kind of view has to win by. Any hand's lines converge a little.
PERSPECTIVE_HANDICAP, FRONTAL_HANDICAP = 0.05, 0.03
BEYOND_DOUBT = 0.9  # a parallel view with this share needs no rival
MOST_LINES = 150  # only the longest lines vote
FRONT = orbit(0.0, 0.0)


def guess_views(segments: Segments, arcs: Arcs, lens: View | None) -> list[Vote]:
    """The likeliest views, best first: of the lens if it is known, or else of any."""
    votes = vote(segments, arcs, lens or View(FRONT))
    if lens is None and len(segments.ends) >= 6 and votes[0].share < BEYOND_DOUBT:
        longest = np.argsort(-segments.weights, kind="stable")[:MOST_LINES]
        few = replace(segments, ends=segments.ends[longest], weights=segments.weights[longest])
        rivals = [(_converging(few, arcs), PERSPECTIVE_HANDICAP), (_frontal(few), FRONTAL_HANDICAP)]
        baseline = shares_of(segments, arcs, votes[0].view) - shares_of(few, arcs, votes[0].view)
        for views, handicap in rivals:
            options = [
                Vote(view, shares_of(few, arcs, view) + baseline - handicap * (1 + view.convergence / 2))
                for view in views
            ]
            best = max(options, key=lambda option: option.share, default=votes[0])
            if options and best.share > votes[0].share - handicap:
                votes.append(best)
    return sorted(votes, key=lambda option: -option.share)


def _converging(segments: Segments, arcs: Arcs) -> Iterator[View]:
    """Three vanishing points about the drawing's middle, and two with upright verticals under a horizon."""
    tilted = [View(FRONT, k, loose=Loose.ROTATION | Loose.LENS) for k in CONVERGENCES]
    yield from (vote(segments, arcs, lens, most=1)[0].view for lens in tilted)
    azimuths = orbit(np.radians(np.arange(2, 90, 4)), 0.0)
    level = [
        View(FRONT, k, centre=np.array([0, y]), loose=Loose.AZIMUTH | Loose.LENS | Loose.SHIFT)
        for k in CONVERGENCES
        for y in HORIZONS
    ]
    best = max(level, key=lambda lens: shares_of(segments, arcs, lens, azimuths, np.radians(2)).max())
    yield vote(segments, arcs, best, most=1)[0].view


def _frontal(segments: Segments) -> Iterator[View]:
    """Views with one face square on, whose depth lines are parallel or run to one vanishing point."""
    slanting = np.flatnonzero(np.abs(segments.tangents).min(1) > 0.12)
    slanting = slanting[np.argsort(-segments.weights[slanting], kind="stable")[:8]]
    tangents, middles = segments.tangents[slanting], segments.middles[slanting]
    for tangent in tangents[:5]:
        yield View(FRONT, shear=-RECEDING * tangent * np.sign(tangent[1]), loose=Loose.SLANT)
    for i, j in zip(*np.triu_indices(len(slanting), 1), strict=True):
        if abs(spread := cross2(tangents[i], tangents[j])) > 0.1:
            point = middles[i] + tangents[i] * cross2(middles[j] - middles[i], tangents[j]) / spread
            if _recede_to(segments.ends[slanting[[i, j]]], point) and point[1] > -0.3:
                convergence = min(USUAL_CONVERGENCE, RECEDING / float(norm(point)))
                yield View(FRONT, convergence, centre=point, loose=Loose.SHIFT)


def _recede_to(lines: Floats, point: Floats) -> bool:
    """Lines that reach a point end at a corner there. Only those that stop well short of it vanish toward it."""
    distances = norm(lines - point)
    return bool(
        (distances.min(1) > 0.2 * distances.max(1)).all() and (dot(lines[:, 0] - point, lines[:, 1] - point) > 0).all()
    )
