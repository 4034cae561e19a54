"""Thin the ink to lines one pixel wide, and follow them from junction to junction."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from skimage.morphology import skeletonize

from ...solver.core.arrays import Bools, Floats, Ints, components
from .. import limits
from .pixels import without_holes

# Lengths are in widths of the line.
PINHOLE = 1.5  # a hole in the ink that is smaller than a square of this side is grain
SPUR = 1.5  # a shorter dead end comes from thinning, not from the pen
BRIDGE = 1.8  # thinning splits a crossing into two junctions this far apart


@dataclass(frozen=True, eq=False)
class Branches:
    points: Floats  # (n, 2): x and y of the middles of their pixels, one branch after another
    counts: Ints  # of points in each
    junctions: Ints  # (branches, 2): ends that meet share a number


def branches_of(mask: Bools, width: float) -> Branches:
    thin = skeletonize(without_holes(mask, (PINHOLE * width) ** 2))
    places = np.flatnonzero(thin)
    pixels, counts = _chains(*_steps(thin, places))
    ends = pixels[np.c_[counts.cumsum() - counts, counts.cumsum() - 1]]
    dead_ends = (np.bincount(ends.ravel())[ends] == 1).sum(axis=1)
    long = counts > np.array([BRIDGE, SPUR, 0])[dead_ends] * width
    rows, columns = np.divmod(places[pixels[long.repeat(counts)]], thin.shape[1])
    points = np.c_[columns, rows] - 0.5  # the middle of the pixel, less the border
    return Branches(points, counts[long], components(len(places), ends[~long])[ends[long]])


def _steps(thin: Bools, places: Ints) -> tuple[Ints, Ints]:
    """From each pixel in turn to each that it touches. A corner counts only where no side leads the same way."""
    row, flat = thin.shape[1], thin.ravel()
    offsets = np.array([1, row, -1, -row, 1 + row, row - 1, -1 - row, 1 - row])
    touches = flat[places[:, None] + offsets]
    touches[:, 4:] &= ~(touches[:, :4] | touches[:, [1, 2, 3, 0]])
    counts = touches.sum(axis=1)
    limits.BRANCHES.check(counts[counts != 2].sum() / 2)
    starts, ways = np.nonzero(touches)
    return starts, np.searchsorted(places, places[starts] + offsets[ways])


def _chains(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The pixels of the runs between ends and junctions, and of the rings that have neither, and how many each has."""
    is_stop = np.bincount(starts) != 2
    figures = components(len(is_stop), np.c_[starts, ends])
    is_stop[np.unique(figures, return_index=True)[1][np.bincount(figures, is_stop) == 0]] = True  # one on each ring
    # Each step points to the one before it, then to the one twice as far back, and so on up to the first of its run.
    steps = np.arange(len(starts))
    back = np.lexsort((starts, ends))[np.lexsort((ends, starts)).argsort()]  # the same step, the other way
    sibling = np.where(np.diff(starts, append=-1), steps - 1, steps + 1)
    first, rank = np.where(is_stop[starts], steps, back[sibling]), (~is_stop[starts]).astype(int)
    while rank[first].any():
        first, rank = first[first], rank + rank[first]
    once = np.flatnonzero(first < first[back])
    order = once[np.lexsort((rank[once], first[once]))]
    heads = np.flatnonzero(rank[order] == 0)
    return np.insert(ends[order], heads, starts[order[heads]]), np.diff(heads, append=len(order)) + 1
