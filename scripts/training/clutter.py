"""Lines that belong to no solid: construction, shadows, captions, and whole drawings of something else."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from e3d.solver.core.arrays import Floats, box_of, unit
from e3d.solver.see.outputs import Line
from e3d.solver.shot.boxes import EDGES

from .kit import CORNERS, arc, smoothed
from .lines import Lines
from .thing import Thing


def construction(thing: Thing, edges: Lines, rng: np.random.Generator) -> Lines:
    """In space: boxes round the thing and its parts, their diagonals and middle lines, and edges carried on."""
    paths: list[Floats] = []
    largest = np.argsort(-thing.parts.sizes.prod(1))[: rng.integers(3)]
    for low, high in [box_of(thing.vertices)] * rng.integers(2) + list(thing.parts.bounds[largest]):
        corners = (low + high + CORNERS * (high - low)) / 2
        paths += list(corners[EDGES[rng.random(12) < 0.75]])
        for _ in range(rng.integers(4)):
            face = corners[CORNERS[:, rng.integers(3)] == rng.choice([-1, 1])]
            middles = (face[[0, 2, 0, 1]] + face[[1, 3, 2, 3]]) / 2
            paths += [face[[0, 3]], face[[1, 2]]] if rng.random() < 0.5 else [middles[:2], middles[2:]]
    long = edges.ends[edges.lengths > 0.12]
    paths += list(long[rng.random(len(long)) < rng.uniform(0.1, 0.6)])
    reach = rng.choice([0.04, 0.08, 0.25])
    carried = [
        path + np.outer(np.minimum(rng.exponential(reach, 2), 0.6) * (-1, 1), unit(path[1] - path[0])) for path in paths
    ]
    if rng.random() < 0.15:  # some run far on, toward their vanishing points
        level = [path for path in paths if abs(path[1, 2] - path[0, 2]) < 1e-3 and rng.random() < 0.4]
        ways = [unit(path[1] - path[0]) * np.sign((path[1] - path[0]) @ (-1, 1, 0)) for path in level]
        carried += [path[0] + np.outer((0, rng.uniform(0.5, 2)), way) for path, way in zip(level, ways, strict=True)]
    return Lines.of(carried, Line.CLUTTER)


def backdrop(thing: Thing, rng: np.random.Generator) -> Lines:
    """In space, behind the thing: the corner of a room with a window, a door or a rug, or the edges of a street."""
    (left, front, floor), (right, back, top) = box_of(thing.vertices) + rng.uniform(0, 0.3, (2, 3)) * [
        [-1, -2, 0],
        [2, 1, 2],
    ]
    corner, ways = np.array([left, back, floor]), np.diag([right - left, front - back, top - floor])
    if rng.random() < 0.25:
        kerbs = [corner + ways[1] * share for share in (1, rng.uniform(1.05, 1.3), -0.2)[: rng.integers(1, 4)]]
        return Lines.of([start + np.outer((-0.3, 1.2), ways[0]) for start in kerbs], Line.CLUTTER)
    paths = [np.outer((0, 1), way) for way in np.eye(3)]
    for axis in range(2):
        wall = np.eye(3)[[axis, 2]]
        paths += [np.array([[0, 1], [1, 1], [1, 0]])[: rng.choice([0, 2, 3])] @ wall]
        for _ in range(rng.integers(3)):
            low, size = np.array([rng.uniform(0.1, 0.7), rng.choice([0, 0.45])]), rng.uniform((0.1, 0.3), (0.25, 0.5))
            paths.append(
                (low + size * (1, 1 + 0.5 * (low[1] == 0)) * np.array([[0, 0], [0, 1], [1, 1], [1, 0], [0, 0]])) @ wall
            )
    return Lines.of([corner + path @ ways for path in paths], Line.CLUTTER)


def halved(lines: Lines, rng: np.random.Generator) -> Lines:
    """On the page: the right half of something turned, and its axis."""
    low, high = box_of(lines.ends.reshape(-1, 2))[:, 1] + rng.uniform(0.01, 0.1, 2) * (-1, 1)
    return lines[lines.ends[:, :, 0].mean(1) > 0] + Lines.of([np.array([[0, low], [0, high]])], Line.CLUTTER, 2)


def furnishings(thing: Thing, rng: np.random.Generator) -> Lines:
    """On a floor plan: the swings of doors, and the names of rooms."""
    paths = []
    for x, y, _ in thing.parts.bounds[rng.integers(len(thing.parts.bounds), size=rng.integers(3)), rng.integers(2)]:
        start = 90 * rng.integers(4)
        paths.append(np.r_[arc(x, y, rng.uniform(0.06, 0.12), start, start + 90), [[x, y]]][: rng.integers(9, 11)])
    for at in rng.uniform(-0.2, 0.2, (rng.choice([0, 0, 1, 2]), 2)):
        paths += [path * 0.13 + at for path in writing(rng)]
    return Lines.of(paths, Line.CLUTTER, 2)


def strays(rng: np.random.Generator) -> Lines:
    """On the page: a horizon, a frame, a hatched shadow, a caption, an arrow or a slip of the pen."""
    at = unit(rng.normal(0, 1, 2)) * rng.uniform(0.4, 0.6)
    match rng.integers(6):
        case 0:
            paths = [np.array([[-0.65, 0], [0.65, rng.normal(0, 0.02)]]) + (0, rng.uniform(-0.45, 0.3))]
        case 1:
            paths = [arc(0, 0, rng.uniform(0.75, 0.9, 2), 45, 405, 5)]
        case 2:
            paths = [
                np.array([[0, 0], [0.08, 0.06]]) + (at[0] / 2 + 0.02 * i, -0.42) for i in range(rng.integers(5, 14))
            ]
        case 3:
            paths = [path * rng.uniform(0.15, 0.3) + at for path in writing(rng)]
        case 4:
            paths = [np.array([at * 1.2, at * 0.8, at * 0.9 + at[::-1] * (0.06, -0.06)])]
        case _:
            paths = [smoothed(at + rng.normal(0, 0.06, (3, 2)).cumsum(0))]
    return Lines.of(paths, Line.CLUTTER, 2)


def writing(rng: np.random.Generator) -> list[Floats]:
    """A word in joined or in printed letters, one unit wide."""
    count = rng.integers(3, 9)
    if rng.random() < 0.5:
        t = np.linspace(0, 2 * np.pi * count, 12 * count)
        heights = np.interp(t, np.linspace(0, t[-1], count + 1), rng.choice([1, 1, 2.5], count + 1))
        return [np.c_[t + rng.uniform(1, 2.5) * np.sin(t), -np.cos(t) * heights * 2] / t[-1] - (0.5, 0)]
    letters = [
        rng.integers(0, 3, (rng.integers(2, 6), 2)) * (0.35, 0.7) + (i, -0.7)
        for i in range(count)
        for _ in range(rng.integers(1, 3))
    ]
    return [smoothed(letter, rng.integers(3)) / count - (0.5, 0) for letter in letters]


def no_solid(rng: np.random.Generator) -> Lines:
    """A whole drawing of writing, a face, a flower or a sun, a spiral, scribble, or loose lines."""
    match rng.integers(10):
        case 0:
            paths = [path + (0, 0.28 * row) for row in range(rng.integers(1, 4)) for path in writing(rng)]
        case 1 | 7 | 9:
            paths = _face(rng)
        case 2:
            count, r = rng.integers(4, 11), rng.uniform(0.03, 0.25)
            long, wide = rng.uniform(0.12, 0.25), rng.choice([0, 0.07, 0.7 / count])
            turns = np.exp(2j * np.pi * (np.arange(count) + rng.normal(0, 0.1, count)) / count)
            petals = (
                arc(r + long * 0.85, 0, np.array([long, wide]) * rng.uniform(0.8, 1.2), -160, 160, 13) for _ in turns
            )
            turned = (
                (petal @ (1, 1j) * turn).view(float).reshape(-1, 2) for petal, turn in zip(petals, turns, strict=True)
            )
            paths = [arc(0, 0, r, 0, 360, 17), *turned]
        case 3:
            paths = [arc(0, 0, 1, 0, rng.uniform(700, 2000), 120) * np.linspace(rng.uniform(0, 0.1), 0.5, 120)[:, None]]
        case 4:
            paths = [smoothed(rng.uniform(-0.5, 0.5, (rng.integers(6, 40), 2)), rng.integers(3))]
        case 5:  # a wave or a zigzag
            count = rng.integers(4, 24)
            heights = rng.uniform(0.3, 1, count) * (-1) ** np.arange(count) * rng.uniform(0.03, 0.4)
            paths = [smoothed(np.c_[np.sort(rng.uniform(-0.5, 0.5, count)), heights], rng.integers(3))]
        case 6:  # rays, or round and round
            count, r = rng.integers(5, 13), rng.choice([0, rng.uniform(0.1, 0.3)])
            paths = [np.outer((r, rng.uniform(0.4, 0.5)), way) for way in arc(0, 0, 1, 0, 360, count + 1)[1:]]
            middles = rng.normal(0, 0.04, (len(paths), 2))
            rings = [arc(x, y, rng.uniform(0.1, 0.5) + rng.normal(0, 0.02, 2), 0, 360, 25) for x, y in middles]
            paths = rings if rng.random() < 0.3 else [*paths, arc(0, 0, r, 0, 360, 17)]
        case _:
            paths = [smoothed(rng.uniform(-0.5, 0.5, (rng.integers(2, 4), 2))) for _ in range(rng.integers(1, 9))]
    lines, waves = Lines.of(paths, Line.CLUTTER, 2).divided(0.03), rng.normal(0, 4, (2, 2))
    ends = lines.ends @ (np.eye(2) + rng.normal(0, 0.1, (2, 2)))
    return replace(lines, ends=ends + rng.uniform(0, 0.07) * np.sin(ends @ waves + rng.uniform(0, 7, 2)))


def _face(rng: np.random.Generator) -> list[Floats]:
    """Eyes and a mouth, and maybe a head, pupils, a nose, ears, whiskers or hair."""
    gap, high, eye = (
        rng.uniform(0.1, 0.22),
        rng.uniform(0.05, 0.22),
        rng.uniform(0.01, 0.1, 2) * (rng.random() < 0.8, 1),
    )
    mouth = arc(0, rng.uniform(-0.2, 0), rng.uniform((0.12, 0.02), (0.33, 0.25)), 190, 350)
    paths = [mouth, *(arc(x, high, eye * rng.uniform(0.7, 1.3), 0, 360, 13) for x in (-gap, gap))]
    extras = {
        0.85: [arc(0, 0, rng.uniform(0.38, 0.52, 2), 0, 360, 25)],
        0.3: [arc(x, high, 0.015, 0, 360) for x in (-gap, gap)],
        0.25: [mouth * (1, 0.3) + (0, 0.7 * mouth[0, 1])],
        0.4: [np.array([[0, 0.05], [0.05, -0.07], [-0.02, -0.08]])],
        0.2: [np.array([[0.15, 0.4], [0.35, 0.65], [0.38, 0.25]]) * (way, 1) for way in (1, -1)],
        0.15: [np.array([[0.15, -0.05], [0.6, y]]) * (way, 1) for way in (1, -1) for y in (0.05, -0.15)],
        0.18: [np.outer((0.42, rng.uniform(0.5, 0.65)), way) for way in arc(0, 0, 1, 40, 140)],
    }
    return paths + [path for chance, some in extras.items() if rng.random() < chance for path in some]
