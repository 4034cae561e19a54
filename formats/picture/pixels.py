"""Filters on whole pictures. Those of scipy and scikit-image take several times as long for these plain cases."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ...solver.core.arrays import Bools, Ints, ranges

BLURRED = 16  # `blurred` multiplies the shades by this, and so stays in whole numbers


def blurred(shades: NDArray[Any]) -> NDArray[np.uint16]:
    """By the weights 1, 2, 1 each way. That quiets the grain, and keeps lines apart that are three pixels apart."""
    sums = np.pad(shades, 1, mode="edge").astype(np.uint16)
    for _ in range(2):
        sums = sums[1:] + sums[:-1]
        sums = sums[:, 1:] + sums[:, :-1]
    return sums


def extremes(values: NDArray[Any], size: int, choose: np.ufunc) -> NDArray[Any]:
    """The np.maximum or np.minimum of each square of a size that lies wholly in the picture."""
    covered = 1
    while covered < size:
        step = min(covered, size - covered)
        values = choose(values[step:], values[:-step])
        values = choose(values[:, step:], values[:, :-step])
        covered += step
    return values


def around(values: NDArray[Any], size: int, choose: np.ufunc) -> NDArray[Any]:
    """The same, of the square round each pixel. The size is odd."""
    return extremes(np.pad(values, size // 2, mode="edge"), size, choose)


def closed(shades: NDArray[Any], size: int) -> NDArray[Any]:
    """Without what is dark and narrower than a size."""
    return extremes(extremes(np.pad(shades, size - 1, mode="edge"), size, np.maximum), size, np.minimum)


def runs(mask: Bools) -> tuple[Ints, Ints]:
    """Where each run of set pixels starts in the flattened mask, and its length. A row runs on into the next."""
    starts, ends = np.flatnonzero(np.diff(mask.ravel(), prepend=False, append=False)).reshape(-1, 2).T
    return starts, ends - starts


def joined_to(mask: Bools, seeds: Bools) -> Bools:
    """The patches of a mask that hold a seed."""
    patches, count = ndimage.label(mask)
    is_seeded = np.zeros(count + 1, bool)
    is_seeded[patches[seeds]] = True
    joined = np.zeros_like(mask)
    joined[mask] = is_seeded[patches[mask]]
    return joined


def usual_patch(mask: Bools) -> float:
    """The area of the patch that the middling pixel is in."""
    patches = ndimage.label(mask, np.ones((3, 3)))[0][mask]
    return float(np.median(np.bincount(patches)[patches]))


def without_holes(mask: Bools, largest: float) -> Bools:
    """With the holes up to an area filled, and a border of one empty pixel."""
    mask = np.pad(mask, 1)
    starts, lengths = runs(~mask)
    holes = ndimage.label(~mask)[0].ravel()[starts]
    is_small = (np.bincount(holes, lengths)[holes] <= largest) & (holes != holes[0])
    mask.flat[ranges(starts[is_small], lengths[is_small])[0]] = True
    return mask
