"""Depths worth trying for some figures: those at which a side or a middle lines up with one of the others'."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from .frame import Frame

MOST_SEATS = 20
NEAR = 2.5  # a seat at which the figures can touch the others counts as this many relations more
GROUND = 3  # relations
EDGE_ON = 0.1  # the cosine between a ray and a plane's normal
NEAREST, FARTHEST = 0.7, 10.0  # no seat is this share of the way to the eye, or so many diagonals off
SAME_SEAT = 0.7  # in tolerances
STEPS = np.linspace(-0.3, 0.3, 14)


def seats(frame: Frame, slides: Floats, moving: Bools) -> Floats:
    """Sets of slides (d, figures) in which the `moving` figures have gone along the rays together."""
    sides, view, tolerance = frame.sides, frame.view, frame.tolerance
    bounds = frame.slide(frame.bounds, slides[:, None])[..., 0]
    levels = sides.boxes[np.arange(len(sides.axes)), 0, sides.axes]
    levels = levels + slides[frame.owners] * (view.eye[sides.axes] - view.convergence * levels)
    closed, mine = ~sides.open, moving[frame.owners]
    f, g = np.nonzero((sides.axes[:, None] == sides.axes) & (closed & mine)[:, None] & (closed & ~mine))
    own, others = _middles(frame, bounds, moving)[:, None], _middles(frame, bounds, ~moving)
    # The ground is worth trying even where nothing else lines up or touches, so it counts several times.
    grounded = (sides.axes[f] == 2) & (sides.signs[f] < 0) & (levels[g] < bounds[~moving, 0, 2].min() + tolerance)
    f, g = (sides_of.repeat(np.where(grounded, GROUND, 1)) for sides_of in (f, g))
    # A plane that is seen edge on says nothing of depth.
    rates = [view.eye[sides.axes[f]] - view.convergence * levels[f], view.eye - view.convergence * own]
    to_sides, to_middles = (np.where(np.abs(rate) > EDGE_ON, rate, np.nan) for rate in rates)
    distances = np.concatenate([(levels[g] - levels[f]) / to_sides, ((others - own) / to_middles).ravel()])
    within = np.abs(distances) * max(view.convergence / NEAREST, 1 / FARTHEST) < 1
    distances, counts = _peaks(distances[within], SAME_SEAT * tolerance)
    reaches = bounds + frame.openings
    slid, still = frame.slide(reaches[moving], distances[None])[:, None], reaches[~moving, ..., None]
    gaps = np.maximum(slid[:, :, 0] - still[:, 1], still[:, 0] - slid[:, :, 1]).max(2).min((0, 1))
    best = (-counts - NEAR * (gaps < 2 * tolerance)).argsort(kind="stable")[:MOST_SEATS]
    return _moved(frame, slides, moving, distances[best])


def steps(frame: Frame, slides: Floats, moving: Bools) -> Floats:
    """Sets of slides at even steps to both sides of these."""
    return _moved(frame, slides, moving, STEPS)


def _moved(frame: Frame, slides: Floats, moving: Bools, distances: Floats) -> Floats:
    return np.where(moving, distances[:, None] + slides * (1 - distances[:, None] * frame.view.convergence), slides)


def _middles(frame: Frame, bounds: Floats, among: Bools) -> Floats:
    """The middles of some figures, and of each pair of them that are of a kind."""
    middles, (i, j) = (bounds[:, 0] + bounds[:, 1]) / 2, frame.of_a_kind
    return np.concatenate([middles[among], ((middles[i] + middles[j]) / 2)[among[i] & among[j]]])


def _peaks(values: Floats, width: float) -> tuple[Floats, Ints]:
    """The mean of each bin that has any of the values, and how many it has. Zero if there are none."""
    values = values if len(values) else np.zeros(1)
    bins = np.floor(values / width).astype(int)
    bins -= bins.min()
    counts = np.bincount(bins)
    used = counts.nonzero()
    return np.bincount(bins, values)[used] / counts[used], counts[used]
