"""Depths worth trying for some figures: those at which a side or a middle lines up with one of the others'."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Floats
from .structure import Frame, Structure

MOST_SEATS = 40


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
    steps = (there - here)[usable] / rates[usable]
    steps = _peaks(steps[np.abs(steps * view.convergence) < 0.7], 0.7 * frame.tolerance)
    return np.where(moving, steps[:, None] + slides * (1 - steps[:, None] * view.convergence), slides)


def _middles(frame: Frame, middles: Floats, among: Bools) -> Floats:
    """The middles of some figures, and of each pair of them that are of a kind."""
    i, j = np.nonzero(frame.of_a_kind & among & among[:, None])
    return np.concatenate([middles[among], (middles[i] + middles[j]) / 2])


def _peaks(values: Floats, width: float) -> Floats:
    """The means of the fullest bins."""
    bins, counts = np.unique(np.floor(values / width), return_inverse=True, return_counts=True)[1:]
    means = np.bincount(bins, values) / np.maximum(counts, 1)
    return means[np.argsort(-counts, kind="stable")[:MOST_SEATS]] if len(values) else np.zeros(1)
