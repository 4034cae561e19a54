"""Make doodles of simple solids with the faults of real quick hands, and count how many are read as meant.

    python scripts/doodles.py [--count 30] [--seed 0]

The faults: no consistent camera, a front face drawn square-on, wobble, rounded and open corners, lines drawn again,
pointed rims, straight bases, and marks on the faces.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from e3d.solver.core.arrays import Floats, arc_length, norm, resample
from e3d.solver.errors import E3DError
from e3d.solver.pipeline import reconstruct
from e3d.solver.sketch import Sketch, Stroke

Random = np.random.Generator
BOXES = ("cube", "post", "cuboid")
CANS = ("cylinder", "cup", "tube")


@dataclass(frozen=True)
class Subject:
    draw: Callable[[Random], list[Floats]]
    templates: tuple[str, ...]  # any of these is right for the first part
    parts: int = 1


def axes(rng: Random) -> Floats:
    """(3, 2): the ways that width, depth and height run on the page."""
    receding = rng.uniform(0.35, 1.1)
    front = 0.0 if rng.random() < 0.65 else -rng.uniform(0.15, 0.55)
    angles = np.array([front, receding, np.pi / 2]) + rng.normal(0, 0.05, 3)
    return np.c_[np.cos(angles), np.sin(angles)]


def prism(rng: Random, profile: list[tuple[float, float]], seen: range) -> tuple[list[Floats], Floats]:
    """A front face and the edges that run back from its corners `seen`: the strokes, and the front's corners."""
    across, back, up = axes(rng) * rng.uniform([0.6, 0.25, 0.4], [1.2, 0.8, 1.1])[:, None]
    front = np.array(profile) @ [across, up]
    rear = back + front.mean(0) + (front - front.mean(0)) * rng.uniform(0.8, 1.05)
    slip = rng.uniform(0.015, 0.04)
    front, rear = front + rng.normal(0, slip, front.shape), rear + rng.normal(0, slip, front.shape)
    first, *middle, last = seen
    around = np.vstack([front[first], rear[first : last + 1], front[last]])
    return [np.vstack([front, front[:1]]), around, *(np.array([front[i], rear[i]]) for i in middle)], front


def marks(rng: Random, corners: Floats) -> list[Floats]:
    """Nothing, or lettering, knobs, a window or stripes, on the face with these four corners."""
    t = np.linspace(0, 2 * np.pi, 24)
    loop = np.c_[np.cos(t), np.sin(t)]
    choices = [
        [],
        [],
        [[0.22 + 0.18 * i, 0.7] + rng.uniform(-1, 1, (4, 2)) * [0.06, 0.12] for i in range(4)],
        [rng.uniform(0.2, 0.8, 2) + rng.uniform(0.04, 0.09) * loop for _ in range(rng.integers(1, 5))],
        [0.5 + rng.uniform(0.2, 0.32, 2) * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])],
        [0.5 + rng.uniform(0.2, 0.35) * loop],
        [
            np.array([[x, rng.uniform(0, 0.2)], [x, rng.uniform(0.8, 1)]])
            for x in np.linspace(0, 1, rng.integers(3, 7))[1:-1]
        ],
    ]
    lines = choices[rng.integers(len(choices))]
    return [np.c_[(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v] @ corners for u, v in map(np.transpose, lines)]


def box(rng: Random) -> list[Floats]:
    strokes, front = prism(rng, [(0, 0), (1, 0), (1, 1), (0, 1)], range(1, 4))
    return strokes + marks(rng, front)


def tent(rng: Random) -> list[Floats]:
    return prism(rng, [(0, 0), (1, 0), (0.5, 1.3)], range(1, 3))[0]


def house(rng: Random) -> list[Floats]:
    strokes, front = prism(rng, [(0, 0), (1, 0), (1, 0.8), (0.5, 1.5), (0, 0.8)], range(1, 4))
    return strokes + marks(rng, front[[0, 1, 2, 4]])


def arc(rng: Random, start: Floats, end: Floats, rise: float) -> Floats:
    """Half an ellipse from left to right, which may be pointed at its ends."""
    t = np.linspace(0, np.pi, 30)
    bulge = rise * rng.uniform(0.75, 1.25) * np.abs(np.sin(t)) ** rng.uniform(0.85, 1.6)
    return start + np.outer((1 - np.cos(t)) / 2, end - start) + np.outer(bulge, [0, 1])


def vessel(rng: Random, foot: float, height: float) -> tuple[list[Floats], Floats]:
    """A rim of radius a half, two sides and a base that may be straight: the strokes, and the four corners."""
    corners = np.array([[-foot, 0], [foot, 0], [0.5, height], [-0.5, height]]) + rng.normal(0, 0.025, (4, 2))
    a, b, c, d = corners
    rise = rng.uniform(0.1, 0.3)
    base = arc(rng, a, b, -2 * foot * rise * rng.choice([0, 0.5, 1, 1]))
    return [np.vstack([arc(rng, d, c, rise), arc(rng, d, c, -rise)[::-1]]), np.vstack([d, base, c])], corners - [
        0,
        0.2,
    ] * np.array([[0], [0], [1], [1]])


def can(rng: Random) -> list[Floats]:
    height = rng.uniform(0.25, 1.5)
    strokes, corners = vessel(rng, 0.5, height)
    return strokes + (marks(rng, corners) if height > 0.6 else [])


def beaker(rng: Random) -> list[Floats]:
    return vessel(rng, rng.uniform(0.22, 0.33), rng.uniform(0.7, 1.3))[0]


def mug(rng: Random) -> list[Floats]:
    strokes, (_, foot, lip, _) = vessel(rng, rng.choice([0.5, 0.5, 0.3]), rng.uniform(0.8, 1.4))
    low, high = foot + np.outer([rng.uniform(0.1, 0.3), rng.uniform(0.85, 1)], lip - foot)
    handle = arc(rng, high[::-1], low[::-1], rng.uniform(0.3, 0.55))[:, ::-1]
    inner = (low + high) / 2 + 0.65 * (handle - (low + high) / 2)
    return [*strokes, handle, *[inner] * (rng.random() < 0.3)]


def cone(rng: Random) -> list[Floats]:
    left, right, apex = np.array([[-0.5, 0], [0.5, 0], [0, rng.uniform(0.9, 1.7)]]) + rng.normal(0, 0.03, (3, 2))
    rise = rng.uniform(0.14, 0.28)
    far = [arc(rng, left, right, rise)] * (rng.random() < 0.5)
    return [np.array([left, apex, right]), arc(rng, left, right, -rise), *far]


SUBJECTS = {
    "box": Subject(box, BOXES),
    "can": Subject(can, CANS),
    "mug": Subject(mug, (*CANS, "cone_frustum", "pot"), 2),
    "beaker": Subject(beaker, ("cone_frustum", "pot")),
    "tent": Subject(tent, ("tent", "ramp", "triangular_prism", "scalene_prism")),
    "house": Subject(house, ("gable_house",)),
    "cone": Subject(cone, ("cone",)),
}


def scrawled(rng: Random, line: Floats, wobble: float) -> list[Floats]:
    """A meant line as one or more strokes of a quick hand."""
    lifts = [i for i in range(1, len(line) - 1) if rng.random() < (0.35 if len(line) < 8 else 0.01)]
    strokes = []
    for start, end in pairwise([0, *lifts, len(line) - 1]):
        piece = line[start : end + 1]
        length = arc_length(piece)[-1]
        for _ in range(1 + (rng.random() < 0.08)):
            points = resample(piece, int(length / 0.015) + 4)
            points[[0, -1]] += (points[[0, -1]] - points[[1, -2]]) * rng.uniform(0, 4, (2, 1))
            width = rng.integers(1, 6)
            padded = np.pad(points, ((width, width), (0, 0)), "reflect", reflect_type="odd")
            points = np.lib.stride_tricks.sliding_window_view(padded, 2 * width + 1, axis=0).mean(2)
            waves = rng.uniform(2, 14, 6)
            swing = np.sin(np.outer(arc_length(points), waves) + rng.uniform(0, 2 * np.pi, 6)) * 4 / (waves + 2)
            points = points + min(length, 1) * wobble * swing @ rng.standard_normal((6, 2))
            strokes.append(points[rng.integers(3) * (len(points) > 20) :])
    return strokes


def doodle(subject: str, seed: int) -> Sketch:
    """In whole pixels, as a touch screen gives it."""
    rng = np.random.default_rng([seed, list(SUBJECTS).index(subject)])
    lines = SUBJECTS[subject].draw(rng)
    scale = 300 / norm(np.ptp(np.concatenate(lines), axis=0)) * np.array([rng.choice([-1, 1]), 1])
    wobble = rng.uniform(0.006, 0.018)
    return Sketch(tuple(Stroke(np.round(scale * stroke)) for line in lines for stroke in scrawled(rng, line, wobble)))


def is_read_as_meant(subject: str, seed: int) -> bool:
    try:
        parts = [part for part in reconstruct(doodle(subject, seed)).parts if not part.opening]
    except E3DError:
        return False
    return parts[0].template in SUBJECTS[subject].templates and len(parts) == SUBJECTS[subject].parts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=30, help="doodles of each subject")
    parser.add_argument("--seed", type=int, default=0, help="the first doodle's seed")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.count)
    right = Counter({subject: sum(is_read_as_meant(subject, seed) for seed in seeds) for subject in SUBJECTS})
    for subject, count in right.items():
        print(f"{subject:8}{count / args.count:5.0%}")
    print(f"{'all':8}{right.total() / args.count / len(SUBJECTS):5.0%}")


if __name__ == "__main__":
    main()
