"""Constraints that make a row of nearly equal parts equal, in line and evenly spaced."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import components
from .state import Constraints, State

ALIKE, OF_SIZE = 0.012, 0.12  # sizes and places agree within this length and this share of the size
UNEVEN = 0.25  # gaps that differ by less than this share are equal


def in_rows(state: State) -> State:
    """A row is three parts or more of one template, one after another along an axis."""
    bodies, rows = state.bodies, []
    bounds, kinds = np.array([body.bounds for body in bodies]), np.array([body.shape.template for body in bodies])
    sizes, middles = np.ptp(bounds, axis=1), bounds.mean(1)
    ends = np.array([[body.vertices.argmin(0), body.vertices.argmax(0)] for body in bodies])
    ends += state.mesh.firsts[:-1, None, None]
    reach = ALIKE + OF_SIZE * np.minimum(sizes[:, None], sizes)
    alike = (np.abs(sizes[:, None] - sizes) < reach).all(2) & (kinds[:, None] == kinds)
    alike &= np.isin(kinds, ("cuboid", "cylinder"))  # their boxes say all about them
    apart = np.abs(middles[:, None] - middles) > reach
    for axis in range(3):
        labels = components(len(bodies), np.argwhere(alike & (apart == np.eye(3, dtype=bool)[axis]).all(2)))
        for label in np.flatnonzero(np.bincount(labels) > 2):
            row = np.flatnonzero(labels == label)
            row = row[np.argsort(middles[row, axis])]
            gaps, own = np.diff(middles[row, axis]), ends[row]
            for a, b in zip(own, own[1:], strict=False):
                rows.append((*a[:, axis], *b[:, axis], 1, -1, -1, 1, axis))
                rows += [(*a[:, i], *b[:, i], *side, *-side, i) for i in range(3) if i != axis for side in np.eye(2)]
            if np.ptp(gaps) < UNEVEN * gaps.mean():
                lows = own[:, 0, axis]
                rows += [(a, b, b, c, 1, -1, -1, 1, axis) for a, b, c in zip(lows, lows[1:], lows[2:], strict=False)]
    table = np.array(rows, int).reshape(-1, 9)
    found = Constraints(table[:, :4], table[:, 4:8].astype(float), np.eye(3)[table[:, 8]], np.zeros(len(table)))
    return replace(state, constraints=(*state.constraints, found))
