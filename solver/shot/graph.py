"""A page as a graph: its nodes are straight segments of the strokes, and each is linked to the nearest others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, cross2, dot, norm, unit
from ..trace.paths import Line, Paths

NEIGHBOURS = 10
STRAY = 0.06, 0.002, 0.008  # of a stroke from its segments: as a share of its size, and at least and at most
NEARNESS = np.array([0.008, 0.03, 0.12])  # the gaps at which a link's three measures of it fall to a third


class Graph(NamedTuple):
    """What the network is shown of b pages with n segments each. No feature depends on a segment's direction."""

    middles: Any  # (b, n, 2)
    nodes: Any  # (b, n, features)
    neighbours: Any  # (b, n, NEIGHBOURS)
    links: Any  # (b, n, NEIGHBOURS, features)

    @classmethod
    def of(cls, ends: Floats, neighbours: Ints) -> Graph:
        """From segments (b, n, 2, 2) on a page that runs from -0.5 to 0.5."""
        middles, halves = ends.mean(2), (ends[:, :, 1] - ends[:, :, 0]) / 2
        lengths, (x, y) = norm(halves)[..., None] + 1e-4, np.split(unit(halves), 2, 2)
        phases = np.concatenate([middles * rate for rate in (3, 8, 20)], 2)
        shape = [np.log(30 * lengths), 8 * np.abs(halves), x * x - y * y, 2 * x * y, np.exp(-20 * np.abs([x, y])[0])]
        nodes = [3 * middles, np.sin(phases), np.cos(phases), *shape, np.exp(-20 * np.abs(y))]
        others = ends[np.arange(len(ends))[:, None, None], neighbours]
        features = np.concatenate(nodes, 2).astype(np.float32), _links(ends[:, :, None], others).astype(np.float32)
        return cls(middles.astype(np.float32), features[0], neighbours, features[1])


def segments_of(lines: Sequence[Floats], most: int) -> tuple[Floats, Ints]:
    """The longest segments (n, 2, 2) that follow some polylines, longest first, and the line (n,) of each."""
    paths = Paths([Line(points, ()) for points in lines])
    kept = np.unique(paths.skeleton(np.clip(STRAY[0] * paths.sizes, *STRAY[1:])))
    pairs = np.c_[kept[:-1], kept[1:]][(np.diff(paths.owner[kept]) == 0) & np.diff(paths.points[kept], axis=0).any(1)]
    ends = paths.points[pairs]
    order = np.argsort(-norm(ends[:, 1] - ends[:, 0]), kind="stable")[:most]
    return ends[order], paths.owner[pairs[order, 0]]


def neighbours_of(ends: Floats) -> Ints:
    """(n, NEIGHBOURS): the nearest other segments to each of (n, 2, 2). Where there are too few, they repeat."""
    ends = ends.astype(np.float32)
    (x, y), (across, up) = ends[:, 0].T, (ends[:, 1] - ends[:, 0]).T
    dx, dy = ends[..., :1] - x, ends[..., 1:] - y
    along = ((dx * across + dy * up) / (across**2 + up**2 + 1e-12)).clip(0, 1)
    squares = ((dx - along * across) ** 2 + (dy - along * up) ** 2).min(1)
    squares = np.minimum(squares, squares.T) + np.eye(len(ends), dtype=np.float32) * 9
    return np.argsort(squares, kind="stable")[:, np.arange(NEIGHBOURS) % max(len(ends) - 1, 1)]


def _links(first: Floats, second: Floats) -> Floats:
    """(..., features): how segments (..., 2, 2) lie to each other where they come nearest."""
    (a, u), (b, v) = (
        ((one[..., 0, :] + one[..., 1, :]) / 2, np.diff(one, axis=-2)[..., 0, :] / 2) for one in (first, second)
    )
    step, own, other, sine = b - a, norm(u) + 1e-4, norm(v) + 1e-4, cross2(u, v)
    s = (cross2(step, v) * sine / (sine**2 + 1e-4 * (own * other) ** 2)).clip(-1, 1)
    t = (dot(s[..., None] * u - step, v) / other**2).clip(-1, 1)
    s = (dot(t[..., None] * v + step, u) / own**2).clip(-1, 1)
    gap, cosine, sine = step + t[..., None] * v - s[..., None] * u, dot(u, v) / own / other, sine / own / other
    numbers = [
        *(np.exp(-norm(gap) / reach) for reach in NEARNESS),
        np.exp((np.abs(s) - 1) * own / NEARNESS[0] / 2),  # the first ends there
        np.exp((np.abs(t) - 1) * other / NEARNESS[0] / 2),
        np.exp(-np.abs(cross2(step, u)) / own / NEARNESS[0]) * cosine**8,  # they are in line
        np.abs(sine),
        2 * sine * cosine,
        s * t * cosine,
        s * t * sine,
        np.log(other / own) / 2,
    ]
    ways = [s[..., None] * unit(u), t[..., None] * unit(v), np.tanh(gap / NEARNESS[1]), np.tanh(step / NEARNESS[2])]
    return np.concatenate([np.stack(numbers, -1), *ways], -1)
