"""Whether strokes are the ones that a model was made from.

Their keys cannot say. A key stays when a stroke is moved with its object or fades, and changes with the way in which a
version of Blender, or a processor, samples a curve. So a few points along each stroke are kept, and compared.
"""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import get_args

import numpy as np

from ...solver.core.arrays import Floats
from ...solver.detail.segments import evenly
from ...solver.sketch import Role
from .strokes import WorldStroke

SAMPLES = 5
COLUMNS = 3 + 3 * SAMPLES
ROUNDING = 1e-5  # as a share of the drawing's size
SINGLE = 5e-7  # as a share of its distance from the origin: a few steps of single precision
RESAMPLING = 3e-3  # as a share of its size, for a stroke that has another number of points


def likeness(strokes: Sequence[WorldStroke]) -> str:
    return base64.b64encode(_table(strokes).astype("<f4").tobytes()).decode()


def is_like(strokes: Sequence[WorldStroke], earlier: str) -> bool:
    then = np.frombuffer(base64.b64decode(earlier), "<f4").reshape(-1, COLUMNS)
    if len(strokes) != len(then) or not strokes:
        return len(strokes) == len(then)
    change = np.abs((now := _table(strokes)) - then)
    size, reach = np.ptp(now[:, 3:].reshape(-1, 3), axis=0).max(), np.abs(now[:, 3:]).max()
    slack = np.where(change[:, :1] > 0, RESAMPLING, ROUNDING) * size + SINGLE * reach
    return bool((change[:, 1:3] <= ROUNDING).all() and (change[:, 3:] <= slack).all())


def _table(strokes: Sequence[WorldStroke]) -> Floats:
    """A row for each stroke: its number of points, its role, its strength, and the samples."""
    roles = get_args(Role)
    if not strokes:
        return np.zeros((0, COLUMNS))
    facts = [(len(stroke.points), roles.index(stroke.role), stroke.strength) for stroke in strokes]
    return np.c_[facts, evenly([stroke.points for stroke in strokes], SAMPLES).reshape(len(strokes), -1)]
