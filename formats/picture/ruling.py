"""Lined and squared paper: many long, straight, parallel lines that are fainter than the drawing."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...solver.core.arrays import arc_length, norm, resample, unit
from ...solver.sketch import Stroke
from .ink import Ink

FEWEST_RULES = 8  # a drawing seldom has so many lines that are long and parallel
STRAIGHT = 0.99  # the least that a rule's chord is of its length
LONG = 0.5  # as a share of the shorter side of the picture
PARALLEL = np.cos(np.radians(5))  # a photo's perspective spreads them a little
DARKER = 1.4  # the drawing is what is this many times as dark as the rules


def ruling_darkness(strokes: Sequence[Stroke], ink: Ink) -> float | None:
    """The darkness that parts the drawing from the paper's own lines, if it has any."""
    chords = np.array([stroke.points[-1] - stroke.points[0] for stroke in strokes]).reshape(-1, 2)
    lengths = np.array([arc_length(stroke.points)[-1] for stroke in strokes])
    long = np.flatnonzero((norm(chords) > LONG * min(ink.mask.shape)) & (norm(chords) > STRAIGHT * lengths))
    if len(long) < FEWEST_RULES:
        return None
    parallel = np.abs(unit(chords[long]) @ unit(chords[long]).T) > PARALLEL
    rules = long[parallel[parallel.sum(axis=1).argmax()]]
    floor = DARKER * float(np.median([ink.darkness_at(resample(strokes[i].points, 50)) for i in rules]))
    drawn = np.count_nonzero(ink.darker_than(floor).mask) / ink.width
    return floor if len(rules) >= FEWEST_RULES and drawn > min(ink.mask.shape) else None
