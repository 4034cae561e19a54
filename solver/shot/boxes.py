"""Boxes against ink, many at once: a room from within, and the plain mass of a thing from without.

A box is seven numbers: its low corner, its high corner, and its turn about the upright through the world's origin.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..catalogue import make_part
from ..core.arrays import Bools, Floats, across, cross2, dot, norm, resample_all, rotation_by, transformed, unit
from ..model import Camera, Part

HIGH = np.array(list(product((0, 1), repeat=3)))  # for each corner, whether it is on the high side of each axis
EDGES = np.array([(a, b) for a in range(8) for b in range(a) if (a ^ b).bit_count() == 1])
# The two faces at each edge, as places among a box's numbers.
FACES = np.array([[axis + 3 * HIGH[a, axis] for axis in range(3) if HIGH[a, axis] == HIGH[b, axis]] for a, b in EDGES])
NEAR = 0.02  # edges are cut off this near to the eye
SAMPLES = 70
ASKEW = 0.3  # the sine between ink and an edge that is as bad as being a reach apart
SHARES = np.array([-1, -0.3, 0.3, 1])  # of a step, that are tried


@dataclass(frozen=True, eq=False)
class Samples:
    """Even samples of some ink."""

    points: Floats  # (n, 2)
    tangents: Floats  # (n, 2)
    strokes: Floats  # (n,): the line that each is of
    length: float  # of it all

    @classmethod
    def of(cls, lines: Sequence[Floats], count: int = SAMPLES) -> Samples:
        length = float(sum(norm(np.diff(line, axis=0)).sum() for line in lines))
        starts, stops, owners = resample_all(lines, length / count / 2)
        steps = norm(stops - starts).cumsum()
        picked = np.searchsorted(steps, (np.arange(count) + 0.5) / count * steps[-1])
        return cls((starts + stops)[picked] / 2, unit(stops - starts)[picked], owners[picked], length)

    def misses(self, edges: Floats, shown: Bools, reach: float) -> Floats:
        """(b, 12, n): from 0 where a sample lies along one of some edges (b, 12, 2, 2), to 1 far from it."""
        edges = (edges / reach).astype(np.float32)[:, :, None]
        points, tangents = (self.points / reach).astype(np.float32), (self.tangents / ASKEW).astype(np.float32)
        offsets, steps = points - edges[..., 0, :], edges[..., 1, :] - edges[..., 0, :]
        ways, lengths = unit(steps), norm(steps)
        along = offsets[..., 0] * ways[..., 0] + offsets[..., 1] * ways[..., 1]
        squares = cross2(ways, offsets) ** 2 + (along - along.clip(0, lengths)) ** 2 + cross2(ways, tangents) ** 4
        return np.where(shown[..., None], squares / (1 + squares), 1)


def corners_of(boxes: Floats) -> Floats:
    """(b, 8, 3)"""
    return boxes[:, np.arange(3) + 3 * HIGH] @ rotation_by(boxes[:, 6:] * (0, 0, 1)).swapaxes(1, 2)


def edges_of(boxes: Floats, camera: Camera) -> tuple[Floats, Bools, Bools]:
    """The edges (b, 12, 2, 2) on the page, which (b, 12) are ahead of the eye, and which sides (b, 6) it is outside."""
    seen = transformed(camera.view_from_world, corners_of(boxes))[:, EDGES]
    world_from_view = np.linalg.inv(camera.view_from_world)
    eye = world_from_view[:3, 3] if camera.focal else 1e6 * world_from_view[:3, 2]
    own = eye @ rotation_by(boxes[:, 6:] * (0, 0, 1))
    outside, depths = np.c_[own < boxes[:, :3], own > boxes[:, 3:6]], -seen[..., 2:]
    if not camera.focal:
        return seen[..., :2] * camera.scale + camera.centre, np.ones(seen.shape[:2], bool), outside
    cut = ((NEAR - depths) / (depths[:, :, ::-1] - depths + 1e-12)).clip(0, 1) * (depths < NEAR)
    seen = seen + cut * (seen[:, :, ::-1] - seen)
    page = camera.focal * camera.scale * seen[..., :2] / np.maximum(-seen[..., 2:], NEAR) + camera.centre
    return page, (depths > NEAR).any((2, 3)), outside


def polished(boxes: Floats, steps: Floats, cost: Callable[[Floats], Floats], rounds: int) -> tuple[Floats, Floats]:
    """Boxes (b, 7) and their costs (b,), after each number has moved by shrinking steps (b, 7) while that gains."""
    each, count = np.eye(7)[steps.any(0)], np.arange(len(boxes))
    for _ in range(rounds):
        moves = np.append(SHARES, 0)[:, None] * each[:, None] * steps[:, None, None]
        costs = cost((boxes[:, None, None] + moves).reshape(-1, 7)).reshape(moves.shape[:3])
        best = np.take_along_axis(moves, (costs + 1e-6 * moves.any(3)).argmin(2)[..., None, None], 2)[:, :, 0]
        alone = best[count, costs.min(2).argmin(1)]
        options = boxes[:, None] + np.stack([best.sum(1), best.sum(1) / 2, alone], 1)
        costs = cost(options.reshape(-1, 7)).reshape(-1, 3)
        boxes, steps = options[count, costs.argmin(1)], 0.7 * steps
    return boxes, costs.min(1)


def cuboid(low: Floats, high: Floats, turn: float = 0.0) -> Part:
    """The part that fills a box."""
    matrix = np.eye(4)
    matrix[:3, :3] = rotation_by(np.array([0, 0, turn]))
    matrix[:3, 3] = matrix[:3, :3] @ (*(low + high)[:2] / 2, low[2])
    return make_part("cuboid", dict(zip(("width", "depth", "height"), (high - low).tolist(), strict=True)), matrix)


def outside_of(edges: Floats, outline: Bools, points: Floats) -> Floats:
    """(b, n): how far points (n, 2) are beyond the lines of the edges (b, 12, 2, 2) that are on the outline (b, 12)."""
    ways = unit(edges[:, :, 1] - edges[:, :, 0])
    inward = np.sign(cross2(ways, edges.mean((1, 2))[:, None] - edges[:, :, 0]))[..., None] * across(ways)
    return (outline[..., None] * (dot(inward, edges[:, :, 0])[..., None] - inward @ points.T)).max(1).clip(0)
