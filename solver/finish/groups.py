"""Tell which of the bodies that were read together make one object."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Bools, Floats, components, norm, overlap
from ..core.reading import Body

TOUCHING = 0.02  # in diagonals of all the bodies
SMALL_FOOT = 0.3  # what is put on a top covers less than this share of it


def objects_of(bodies: tuple[Body, ...], in_a_scene: bool) -> list[tuple[Body, ...]]:
    """Bodies that touch are one object, and what touches nothing that stands belongs to the nearest thing that does.

    In a scene, what is put down anywhere on a larger top is an object too.
    """
    bounds, solids = np.array([body.bounds for body in bodies]), np.array([not body.cutter for body in bodies])
    near = TOUCHING * float(norm(np.ptp(bounds[solids].reshape(-1, 3), axis=0)))
    gaps = -overlap(bounds[:, None], bounds).min(2)
    put = _put_on(bounds, near) & solids & solids[:, None] & in_a_scene
    links = (gaps < near) & solids & solids[:, None] & ~put & ~put.T
    links |= np.array([[body.cuts(other) for other in bodies] for body in bodies])
    labels = components(len(bodies), np.argwhere(links))
    grounded = solids & (bounds[:, 0, 2] < bounds[solids, 0, 2].min() + near)
    standing = np.isin(labels, labels[grounded | put.any(1)])
    for label in np.unique(labels[~standing]):
        labels[labels == label] = labels[np.where(standing, gaps[labels == label].min(0), np.inf).argmin()]
    return [tuple(body for body, own in zip(bodies, labels, strict=True) if own == i) for i in dict.fromkeys(labels)]


def _put_on(bounds: Floats, near: float) -> Bools:
    """(n, n): whether the first stands on the second, small, clear of its rim and off its middle."""
    low, high = bounds[:, 0], bounds[:, 1]
    areas, middles = (high - low)[:, :2].prod(1), (low + high)[:, :2] / 2
    clear = ((low[:, None] > low + near / 2) & (high[:, None] < high - near / 2))[..., :2].all(2)
    on_top = np.abs(low[:, None, 2] - high[:, 2]) < near / 2
    return on_top & clear & (areas[:, None] < SMALL_FOOT * areas) & (norm(middles[:, None] - middles) > 2 * near)
