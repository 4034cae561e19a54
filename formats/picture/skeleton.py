"""Thin the ink to lines one pixel wide, and follow them from junction to junction."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from skimage.morphology import remove_small_holes, skeletonize

from ...solver.core.arrays import Bools, Floats, Ints, components
from .. import limits

# Lengths are in widths of the line.
PINHOLE = 1.5  # a hole in the ink that is smaller than a square of this side is grain
SPUR = 1.5  # a shorter dead end comes from thinning, not from the pen
BRIDGE = 1.8  # thinning splits a crossing into two junctions this far apart


@dataclass(frozen=True, eq=False)
class Branch:
    points: Floats  # (n, 2): x and y of the middles of its pixels
    ends: tuple[int, int]  # branches that meet share a number


def branches_of(mask: Bools, width: float) -> list[Branch]:
    thin = skeletonize(remove_small_holes(np.pad(mask, 1), max_size=int((PINHOLE * width) ** 2)))
    rows, columns = np.nonzero(thin)
    places = np.stack([columns, rows], axis=1) - 0.5  # the middle of the pixel, less the padding
    chains = _chains(_neighbours(thin, rows, columns))
    ends = np.array([(chain[0], chain[-1]) for chain in chains], int).reshape(-1, 2)
    dead_ends = (np.bincount(ends.ravel())[ends] == 1).sum(axis=1)
    long = np.array([len(chain) for chain in chains]) > np.array([BRIDGE, SPUR, 0])[dead_ends] * width
    junctions = components(len(places), ends[~long])[ends].tolist()
    return [Branch(places[chains[i]], tuple(junctions[i])) for i in np.flatnonzero(long)]


def _neighbours(thin: Bools, rows: Ints, columns: Ints) -> list[list[int]]:
    """For each pixel, those that it touches. A corner counts only where no side leads the same way."""
    number = np.full(thin.shape, -1, np.int32)
    number[rows, columns] = np.arange(len(rows))
    touching = [number[rows + down, columns + right] for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))]
    for down, right in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        roundabout = thin[rows + down, columns] | thin[rows, columns + right]
        touching.append(np.where(roundabout, -1, number[rows + down, columns + right]))
    table = np.stack(touching, axis=1)
    counts = (table >= 0).sum(axis=1)
    limits.BRANCHES.check(counts[counts != 2].sum() / 2)
    return [[other for other in row if other >= 0] for row in table.tolist()]


def _chains(neighbours: list[list[int]]) -> list[list[int]]:
    """The runs of pixels between ends and junctions, and then the rings that have neither. Empties `neighbours`."""
    stops = [len(others) != 2 for others in neighbours]
    chains = []
    for start in sorted(range(len(stops)), key=stops.__getitem__, reverse=True):
        while neighbours[start]:
            chain = [start]
            while len(chain) == 1 or not (stops[chain[-1]] or chain[-1] == start):
                onward = neighbours[chain[-1]].pop()
                neighbours[onward].remove(chain[-1])
                chain.append(onward)
            chains.append(chain)
    return chains
