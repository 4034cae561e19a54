"""The regions that the ink encloses. Each is one surface or is air, which helps the network and sharpens its maps."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, Ints, largest, norm, unit
from .page import INK_PIXELS, PIXELS, point_of

REGIONS = 96  # only so many of the largest are told apart
WAYS = np.exp(2j * np.pi * np.arange(16) / 16).view(float).reshape(-1, 2)  # along which a region is measured
MIRRORED_WAYS = (len(WAYS) // 2 - np.arange(len(WAYS))) % len(WAYS)
GAP, GAP_IN_SHAKES = 0.012, 4  # between lines that are meant to meet: ruled ones, and more by hand
INKED = 0.12  # a pixel with more ink is a border
LEAKY = 0.25  # a region is left alone if more than this share of it disagrees, as behind a gap in its border
SURE = 0.7  # and so is a pixel that disagrees by more than this
PLANE = 0.93  # a region is flat if the mean of its unit normals is this long


def regions_of(ink: Floats, shake: float) -> Ints:
    """(PIXELS * PIXELS,): a number for each pixel's region, the largest first, in ink by a hand with this shake.

    A pixel on a line gets the nearest region. In a thicket of lines it gets none, which is zero.
    """
    from scipy.ndimage import distance_transform_edt, label

    gap = (GAP + GAP_IN_SHAKES * shake) * INK_PIXELS
    clear = distance_transform_edt(ink < INKED)
    regions, count = label(clear > gap / 2)
    away, nearest = distance_transform_edt(regions == 0, return_indices=True)
    narrow, _ = label((clear > 0) & (away > gap / 2 + 0.5))
    regions = np.where(narrow > 0, count + narrow, regions[*nearest] * (away < gap / 2 + 1.5))
    step = INK_PIXELS // PIXELS
    corners = regions.reshape(PIXELS, step, PIXELS, step).swapaxes(1, 2).reshape(PIXELS**2, -1)
    regions = np.where((corners == corners[:, :1]).all(1), corners[:, 0], 0)
    ranks = np.r_[0, 1 + np.argsort(np.argsort(-np.bincount(regions)[1:], kind="stable"))]
    return np.where(ranks < REGIONS, ranks, 0)[regions]


def extents_of(regions: Ints) -> Floats:
    """(REGIONS, len(WAYS)): how far each region reaches along each way. One with no pixels has -1."""
    changes = np.diff(regions.reshape(PIXELS, PIXELS), prepend=0, append=0) != 0
    border = np.flatnonzero((changes[:, :-1] | changes[:, 1:]).ravel() & (regions > 0))
    return np.array([largest(1 + along, regions[border], REGIONS) for along in WAYS @ point_of(border).T]).T - 1


def whole(chances: Floats, regions: Ints) -> Floats:
    """Chances (n,) with each region made all one way, if most of it is."""
    means = (np.bincount(regions, chances) / np.maximum(np.bincount(regions), 1))[regions]
    return np.where(
        (regions > 0) & (np.abs(means - 0.5) > 0.5 - LEAKY) & (np.abs(means - chances) < SURE), means, chances
    )


def flattened(normals: Floats, regions: Ints) -> Floats:
    """Normals (n, 3), with those of each flat region made equal."""
    sums = np.array([np.bincount(regions, column) for column in unit(normals).T]).T
    means = (sums / np.maximum(np.bincount(regions), 1)[:, None])[regions]
    return np.where(((regions > 0) & (norm(means) > PLANE))[:, None], means, normals)
