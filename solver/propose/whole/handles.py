"""A line that loops off the side of a round body and comes back to it is a handle."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...catalogue import sweep
from ...core.arrays import Floats, arc_length, cross2, norm, resample, unit
from ...core.drawing import Drawing
from ...core.reading import Body, Reading

MOST_EDGES = 4  # a rough loop may have been traced as several edges
LEAST_SIZE = 0.15  # of a loop, as a share of the drawing's diagonal
LEAST_BULGE = 0.25  # as a share of the distance between its ends
PATH_POINTS = 13
RADIUS = 0.02  # of a handle that is drawn as one line, as a share of the drawing's diagonal
TURNS_BACK = 0.3  # of its length: the next edge of a loop has to come back inward by this much
ATTACHED = 0.25  # of the distance between its ends: how near the body both have to be
BODY_WIDTH, BODY_HEIGHT = 0.8, 1.1  # the least size of the body, in the loop's


@dataclass(frozen=True, eq=False)
class Loop:
    edges: frozenset[int]
    points: Floats  # (PATH_POINTS, 2), from the top


def side_loops(drawing: Drawing) -> list[list[Loop]]:
    """For each side of the drawing that has one: its outermost loop, and a second if it is drawn with two lines."""
    sides = []
    for side in (-1, 1):
        left = set(range(len(drawing.edges)))
        loops: list[Loop] = []
        while len(loops) < 2 and (loop := _outermost(drawing, left, side)):
            if loops and not loops[0].points[-1, 1] < loop.points[-1, 1] < loop.points[0, 1] < loops[0].points[0, 1]:
                break
            loops.append(loop)
            left -= loop.edges
        if loops:
            sides.append(loops)
    return sides


def _outermost(drawing: Drawing, left: set[int], side: int) -> Loop | None:
    """The longest run of edges, through the outermost, that bulges outward and leaves ink above or below it."""
    chain = [max(left, key=lambda i: (side * drawing.edges[i].points[:, 0]).max())]
    points, ends = drawing.edges[chain[0]].points, list(drawing.edges[chain[0]].ends)
    found = _loop(drawing, chain, points, left, side)
    for _ in range(2):
        while len(chain) < MOST_EDGES:
            others = [i for i in left if ends[1] in drawing.edges[i].ends and i not in chain]
            if len(others) != 1:
                break
            edge = drawing.edges[others[0]]
            way = 1 if edge.ends[0] == ends[1] else -1
            if side * (edge.points[::way][-1, 0] - points[-1, 0]) > -TURNS_BACK * arc_length(edge.points)[-1] or found:
                break
            chain, points, ends[1] = chain + others, np.vstack([points, edge.points[::way]]), edge.ends[::way][1]
            found = _loop(drawing, chain, points, left, side)
        points, ends = points[::-1], ends[::-1]
    return found


def _loop(drawing: Drawing, chain: list[int], points: Floats, left: set[int], side: int) -> Loop | None:
    points = resample(points if points[0, 1] > points[-1, 1] else points[::-1], PATH_POINTS)
    chord = points[-1] - points[0]
    bulge = (side * cross2(unit(chord), points - points[0])).max()
    if norm(chord) < LEAST_SIZE or abs(chord[0]) > -chord[1] or bulge < LEAST_BULGE * norm(chord):
        return None
    if not (rest := left - set(chain)):
        return None
    ink = np.concatenate([resample(drawing.edges[i].points, 24) for i in rest])
    gaps = norm(points[:, None] - ink).min(1)
    attached = gaps[[0, -1]].max() < ATTACHED * norm(chord)
    beside = (side * ink[:, 0]).max() < (side * points[:, 0]).max() and np.ptp(ink[:, 0]) > BODY_WIDTH * bulge
    beside &= ink[:, 1].min() < points[:, 1].min() - RADIUS and np.ptp(ink[:, 1]) > BODY_HEIGHT * -chord[1]
    return Loop(frozenset(chain), points) if attached and beside else None


def with_handle(reading: Reading, loops: list[Loop]) -> Reading:
    """The reading of an upright body, with a bar along the loops in the plane through its axis that faces the eye."""
    body, view = reading.bodies[0], reading.view
    lines = (
        view.lift(np.array([loop.points for loop in loops]), unit(view.eye * (1, 1, 0)), body.position) - body.position
    )
    path = lines.mean(0)
    radius = max(float(np.median(norm(lines[0] - path))), RADIUS)
    wall = body.vertices - body.position
    outward = unit(path[len(path) // 2] * (1, 1, 0))
    heights = np.unique(wall[:, 2].round(9))
    radii = [(wall[np.abs(wall[:, 2] - height) < 1e-8] @ outward).max() for height in heights]
    path[:, 2] = np.maximum(path[:, 2], heights[0] + radius)
    # Each end is sunk into the wall, so that the two touch wherever the line stopped.
    for end in (0, -1):
        height = min(path[end, 2], heights[-1] - radius)
        path[end] = (np.interp(height, heights, radii) - radius) * outward + (0, 0, height)
    path = resample(path, PATH_POINTS)
    parameters = np.array([1, radius])
    shape = sweep(path[..., None] * (1, 0), np.array([0.0, 1]), parameters)
    handle = Body(shape, parameters, body.position, edges=frozenset().union(*(loop.edges for loop in loops)))
    return replace(reading, bodies=(*reading.bodies, handle))
