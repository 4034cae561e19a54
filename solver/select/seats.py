"""Depths worth trying for some figures: those at which a side or a middle lines up with one of the others'."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Floats
from .frame import Frame
from .structure import Structure

MOST_SEATS = 24
NEAR = 2.5  # a seat at which the figures can touch the others counts as this many relations more
STEPS = np.linspace(-0.3, 0.3, 14)


def seats(frame: Frame, slides: Floats, moving: Bools) -> Floats:
    """Sets of slides (d, figures) in which the `moving` figures have gone along the rays together."""
    now, sides, view = Structure(frame, slides[None]), frame.sides, frame.view
    closed, mine = ~sides.open, moving[frame.owners]
    f, g = np.nonzero((sides.axes[:, None] == sides.axes) & (closed & mine)[:, None] & (closed & ~mine))
    own_middles, other_middles = _middles(frame, now.middles[0], moving), _middles(frame, now.middles[0], ~moving)
    i, j, axes = np.indices((len(own_middles), len(other_middles), 3)).reshape(3, -1)
    here = np.concatenate([now.levels[0, f], own_middles[i, axes]])
    there = np.concatenate([now.levels[0, g], other_middles[j, axes]])
    rates = view.eye[np.concatenate([sides.axes[f], axes])] - view.convergence * here
    usable = np.abs(rates) > 0.1  # a plane that is seen edge on says nothing of depth
    distances = (there - here)[usable] / rates[usable]
    distances, counts = _peaks(distances[np.abs(distances * view.convergence) < 0.7], 0.7 * frame.tolerance)
    reaches = now.bounds[0] + frame.openings
    slid = frame.slide(reaches[moving], distances[:, None])[:, :, None]
    gaps = np.maximum(slid[..., 0, :] - reaches[~moving, 1], reaches[~moving, 0] - slid[..., 1, :]).max(3).min((1, 2))
    best = np.argsort(-counts - NEAR * (gaps < 2 * frame.tolerance), kind="stable")[:MOST_SEATS]
    return _moved(frame, slides, moving, distances[best])


def steps(frame: Frame, slides: Floats, moving: Bools) -> Floats:
    """Sets of slides at even steps to both sides of these."""
    return _moved(frame, slides, moving, STEPS)


def _moved(frame: Frame, slides: Floats, moving: Bools, distances: Floats) -> Floats:
    return np.where(moving, distances[:, None] + slides * (1 - distances[:, None] * frame.view.convergence), slides)


def _middles(frame: Frame, middles: Floats, among: Bools) -> Floats:
    """The middles of some figures, and of each pair of them that are of a kind."""
    i, j = np.nonzero(frame.of_a_kind & among & among[:, None])
    return np.concatenate([middles[among], (middles[i] + middles[j]) / 2])


def _peaks(values: Floats, width: float) -> tuple[Floats, Floats]:
    """The mean of each bin that has any of the values, and how many it has. Zero if there are none."""
    values = values if len(values) else np.zeros(1)
    bins, counts = np.unique(np.floor(values / width), return_inverse=True, return_counts=True)[1:]
    return np.bincount(bins, values) / counts, counts
