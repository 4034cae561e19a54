"""The views that a drawing may be in when nothing is known of its camera: parallel, oblique or in perspective."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..core.arrays import Bools, Floats, cross2, dot, norm, unit
from ..core.clues import Arcs, Segments
from ..core.view import Loose, View, orbit
from .vanishing import agreement, fitted, view_of
from .vote import UNUSUAL, Vote, oddness, shares_of, vote

# Convergences are one over the focal length, in diagonals of the drawing.
CONVERGENCES = (0.3, 0.7, 1.2)  # where the fits start
MILDEST, WILDEST = 0.15, 2.0
USUAL_CONVERGENCE = 0.9  # where one vanishing point leaves the focal length open
HORIZONS = (-0.3, -0.15, 0, 0.15, 0.3, 0.5, 0.8, 1.3)  # heights above the drawing's middle
AZIMUTHS, ELEVATIONS = np.radians(np.arange(4, 90, 7.5)), np.radians(np.arange(-24, 60, 9))
RECEDING = 0.7  # in an oblique view, the drawn length of a step in depth
EYE_LEVEL = 0.35  # the sine of the steepest view that is one
OFF_CENTRE = 0.06  # is added to a handicap for a centre that is a focal length from the drawing's middle
MOST_CHANCE = 1.5  # a handicap grows to this many times itself as the lines get fewer
BEYOND_DOUBT = 0.95  # a parallel view with this share needs no rival
FEW_LINES, MANY_LINES = 30, 150  # the longest few choose where the fits start, and no more than many vote
STARTS, SHORT_LIST = 5, 100  # of each kind
FRONT = orbit(0.0, 0.0)
FEWEST_LINES = 6  # with fewer, any lens fits
SLANTING, MOST_SLANTS = 0.12, 8  # a line with this sine to the page's axes may run in depth; the longest few are tried
CONVERGING = 0.1  # the least sine between two of those, for their crossing to be sure
STOPS_SHORT = 0.1  # of the way from its far end to a vanishing point


@dataclass(frozen=True)
class LensKind:
    """A kind of view other than the parallel one."""

    free: tuple[int, ...]  # which of a camera's six numbers the lines decide
    loose: Loose
    handicap: float  # the share of the votes that it has to win by. Any hand's lines converge a little.


THREE_POINT = LensKind((1, 1, 1, 1, 0, 0), Loose.ROTATION | Loose.LENS, 0.05)
TWO_POINT = LensKind((1, 0, 0, 1, 0, 1), Loose.AZIMUTH | Loose.LENS | Loose.SHIFT, 0.055)
CROPPED = LensKind((1, 1, 0, 1, 1, 1), Loose.ROTATION | Loose.LENS, 0.1)  # three points, about a centre anywhere
ONE_POINT = LensKind((0, 0, 0, 0, 1, 1), Loose.SHIFT, 0.03)
OBLIQUE = LensKind((0, 0, 0, 0, 1, 1), Loose.SLANT, 0.03)


def guess_views(segments: Segments, arcs: Arcs, lens: View | None) -> list[Vote]:
    """The likeliest views, best first: of the lens if it is known, or else of any."""
    segments = segments.longest(MANY_LINES)
    votes = vote(segments, arcs, lens or View(FRONT))
    if lens is None and len(segments.ends) >= FEWEST_LINES and votes[0].share < BEYOND_DOUBT:
        converging: list[Vote] = []
        frontal: list[Vote] = []
        for kind, view in _rivals(segments):
            handicap = _handicap(kind, view, len(segments.ends))
            share = float(shares_of(segments, arcs, view)) - handicap
            if _is_at_eye_level(view):  # a room or a street is seen from there as often as from above
                share += UNUSUAL * max(float(oddness(view)) - 0.5, 0)
            if share > votes[0].share - handicap:
                (converging if Loose.AZIMUTH in kind.loose else frontal).append(Vote(view, share))
        votes += [max(options, key=lambda option: option.share) for options in (converging, frontal) if options]
    return sorted(votes, key=lambda option: -option.share)


def _handicap(kind: LensKind, view: View, lines: int) -> float:
    """The share of the votes that a view has to win by. Few lines often converge by accident, and many seldom."""
    off_centre = float(norm(view.centre)) * view.convergence * (Loose.AZIMUTH in kind.loose)
    chance = min(np.sqrt(FEW_LINES / lines), MOST_CHANCE)
    return float(chance * (kind.handicap * (1 + view.convergence / 2) + OFF_CENTRE * off_centre))


def _is_at_eye_level(view: View) -> bool:
    return bool(view.convergence and abs(unit(view.rays(np.zeros(2))[1])[2]) < EYE_LEVEL)


def _rivals(segments: Segments) -> Iterator[tuple[LensKind, View]]:
    """The best view of each kind, if it has a sane lens."""
    few = segments.longest(FEW_LINES)
    options = {THREE_POINT: _TILTED, TWO_POINT: _LEVEL, CROPPED: _OFF_CENTRE, **_frontal(few)}
    starts = [(kind, camera) for kind, cameras in options.items() for camera in _promising(few, cameras)]
    cameras = fitted(segments, np.array([camera for _, camera in starts]), np.array([kind.free for kind, _ in starts]))
    left = set(options)
    for i in np.argsort(-agreement(segments, cameras), kind="stable"):
        kind, convergence = starts[i][0], cameras[i, 3]
        if kind in left and (kind is OBLIQUE or MILDEST < convergence < WILDEST) and norm(cameras[i, 4:]) < WILDEST:
            left.remove(kind)
            yield kind, view_of(cameras[i], kind.loose)


def _promising(segments: Segments, cameras: Floats) -> Floats:
    """The best few, taking turns among their convergences: on a coarse grid, a mild one always looks best."""
    ranked = cameras[np.argsort(-agreement(segments, cameras, np.radians(4)), kind="stable")[:SHORT_LIST]]
    turns = np.tril(ranked[:, None, 3] == ranked[:, 3]).sum(1)
    return ranked[np.argsort(turns, kind="stable")[:STARTS]]


def _frontal(segments: Segments) -> dict[LensKind, Floats]:
    """Cameras with one face square on, whose depth lines are parallel or run to one vanishing point."""
    slanting = np.flatnonzero(np.abs(segments.tangents).min(1) > SLANTING)[:MOST_SLANTS]
    tangents, middles = segments.tangents[slanting], segments.middles[slanting]
    i, j = np.nonzero(cross2(tangents[:, None], tangents) > CONVERGING)
    reach = cross2(middles[j] - middles[i], tangents[j]) / cross2(tangents[i], tangents[j])
    points = middles[i] + tangents[i] * reach[:, None]
    points = points[_recede_to(segments.ends[slanting[np.c_[i, j]]], points) & (points[:, 1] > HORIZONS[0])]
    convergences = np.minimum(USUAL_CONVERGENCE, RECEDING / (norm(points) + 1e-9))[:, None]
    return {
        ONE_POINT: np.c_[np.zeros((len(points), 3)), convergences, -convergences * points],
        OBLIQUE: np.c_[np.zeros((len(tangents), 4)), -RECEDING * tangents * np.sign(tangents[:, 1:])],
    }


def _recede_to(lines: Floats, points: Floats) -> Bools:
    """Lines (n, m, 2, 2) that reach a point end at a corner there. Only those that stop well short vanish toward it."""
    offsets = lines - points[:, None, None]
    distances = norm(offsets)
    return ((distances.min(2) > STOPS_SHORT * distances.max(2)) & (dot(offsets[:, :, 0], offsets[:, :, 1]) > 0)).all(1)


_TILTED = np.array([(a, e, 0, k, 0, 0) for a, e, k in product(AZIMUTHS, ELEVATIONS, CONVERGENCES)])
_LEVEL = np.array([(a, 0, 0, k, 0, -k * y) for a, y, k in product(AZIMUTHS, HORIZONS, CONVERGENCES)])
_OFF_CENTRE = np.array([(a, e, 0, 0.4, x, y) for a, e, x, y in product(AZIMUTHS, (0.3, 0.6), *[(-0.3, 0.3)] * 2)])
