"""The edges of some bodies that show, as samples on the page."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, Ints, Rows, norm, ranges, unit
from ..see.page import PIXELS, pixel_of
from .render import FARTHEST, Layers

STEP = 0.016  # between samples
BURIED = 0.012  # an edge that is farther from the surface that shows is hidden or cut away


@dataclass(frozen=True, eq=False)
class Edges(Rows):
    ends: Ints  # (n, 2): the mesh's vertices between which each sample lies
    shares: Floats  # (n, 2): of those
    points: Floats  # (n, 2)
    tangents: Floats  # (n, 2), unit
    lengths: Floats  # (n,): how much line each stands for
    owners: Ints  # (n,): bodies
    outline: Bools  # (n,): on an outline, and not only a crease

    @classmethod
    def of(cls, layers: Layers, hidden_too: bool = False) -> Edges:
        from scipy.ndimage import maximum_filter, minimum_filter

        placed, (ends, sides, creases) = layers.placed, layers.mesh.edges
        facing = (layers.mesh.areas(placed)[:, 2] > 1e-9)[sides]
        outline = facing[:, 0] != facing[:, 1]
        drawn = np.flatnonzero(outline | (creases & (facing.any(1) | hidden_too)))
        steps = placed[ends[drawn, 1]] - placed[ends[drawn, 0]]
        lengths = norm(steps[:, :2])
        counts = np.ceil(np.minimum(lengths, 2) / STEP).astype(int)
        numbers, which = ranges(np.zeros_like(counts), counts)
        edges, along = drawn[which], (numbers + 0.5) / counts[which]
        points = placed[ends[edges, 0]] + along[:, None] * steps[which]
        picture, pixels = layers.whole[1].reshape(PIXELS, PIXELS), pixel_of(points[:, :2])
        farthest, nearest = (spread(picture, 3).ravel()[pixels] for spread in (minimum_filter, maximum_filter))
        owners = layers.mesh.owners[sides[edges, 0]]
        too_thin = ~layers.cutters[owners] & (nearest == FARTHEST)  # to cover any pixel
        shows = ((points[:, 2] > farthest - BURIED) | hidden_too) & ((points[:, 2] < nearest + BURIED) | too_thin)
        shares, tangents = np.c_[1 - along, along], unit(steps[which, :2])
        return cls(
            ends[edges], shares, points[:, :2], tangents, lengths[which] / counts[which], owners, outline[edges]
        )[shows]
