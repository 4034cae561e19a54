"""Pages as the network's segments, with their answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from e3d.solver.core.arrays import Bools, Floats, Ints
from e3d.solver.shot.graph import neighbours_of, segments_of

from ..thing import Thing
from .panel import Panel

SIZES = np.unique(np.geomspace(3, 360, 56).astype(int))  # a page keeps so many segments, so that pages stack


class Record(NamedTuple):
    """Of one page of n segments, or with a leading axis, of several."""

    ends: Floats  # (n, 2, 2)
    neighbours: Ints  # (n, NEIGHBOURS)
    labels: Ints  # (n,)
    owners: Ints  # (n,), or -1
    boxes: Floats  # (n, 2, 2): of each one's thing
    raised: Bools  # (n,)
    is_shot: Bools  # ()
    horizon: Floats  # (), or NaN


def records(count: int, props: Sequence[Thing], rng: np.random.Generator, held_out: bool = False) -> list[Record]:
    """Those that are `held_out` are like the others."""
    return [_record(Panel.random(props, rng)) for _ in range(count)]


def _record(panel: Panel) -> Record:
    ends, strokes = segments_of(panel.strokes, SIZES[-1])
    count = SIZES[max(len(ends), SIZES[0]) >= SIZES][-1]
    ends, strokes = ends[:count].astype(np.float32), strokes[:count]
    owners = panel.owners[strokes]
    boxes, raised = np.r_[panel.boxes, np.zeros((1, 2, 2))][owners], np.r_[panel.raised, False][owners]
    page = np.array(panel.is_shot), np.array(panel.horizon)
    return Record(ends, neighbours_of(ends).astype(np.int16), panel.labels[strokes], owners, boxes, raised, *page)
