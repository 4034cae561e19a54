"""What people draw on a surface: planks, bricks, panes, hoops, labels and hatching."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from e3d.solver.core.arrays import Floats, cross, norm, unit
from e3d.solver.see.outputs import FORMS, Line

from .clutter import writing
from .kit import arc, between
from .lines import Lines
from .thing import Thing

SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
SMALLEST = 0.1  # a face that is narrower than this is left bare


def marks_on(thing: Thing, eye: Floats, rng: np.random.Generator) -> Lines:
    """Patterns, cast onto some faces of the larger parts."""
    parts, marks = thing.parts, Lines.of([], Line.MARK)
    areas = np.sort(parts.sizes, axis=1)[:, 1:].prod(1) * ~parts.cutters
    for i in np.argsort(-areas * rng.uniform(0.5, 1, len(areas)))[: rng.integers(1, 4)]:
        is_turned, pattern = (
            parts.forms[i] in (FORMS.index(("revolution", 0)), FORMS.index(("ball", 2))),
            rng.integers(12),
        )
        for axis in range(3):
            normal = parts.frames[i, :, axis] * np.sign(parts.frames[i, :, axis] @ eye)
            if is_turned and axis < 2:
                normal = unit(eye - parts.frames[i, :, 2] * (eye @ parts.frames[i, :, 2])) * (axis == 0)
            if normal @ eye < 0.1 or rng.random() < 0.3:
                continue
            right = unit(cross(np.array([0.0, 0, 1] if abs(normal[2]) < 0.9 else [0.0, 1, 0]), normal))
            axes = np.array([right, cross(normal, right)])
            reach = np.abs(axes @ parts.frames[i]) * parts.sizes[i] / 2
            half = norm(reach)
            if 2 * half.min() > SMALLEST:
                paths = _pattern(pattern if rng.random() < 0.7 else rng.integers(12), half, rng)
                flat = Lines.of([path @ axes + parts.bounds[i].mean(0) for path in paths], Line.MARK).divided(0.02)
                starts = flat.ends.reshape(-1, 3) + normal * (
                    np.abs(normal @ parts.frames[i]) @ parts.sizes[i] / 2 + 0.003
                )
                met, distance, _ = thing.rays.cast(starts, -normal)
                lines = replace(flat, ends=(starts - (distance[:, None] - 0.001) * normal).reshape(-1, 2, 3))
                on_part = ((met >= 0) & (thing.owners[met] == i)).reshape(-1, 2).all(1)
                marks += lines[on_part & (lines.lengths < 0.07)]
    return marks


def _pattern(number: int, half: Floats, rng: np.random.Generator) -> list[Floats]:
    """Paths on a rectangle that reaches `half` (2,) to either side of the origin."""
    (w, h), (columns, rows) = half, np.clip((half * rng.uniform(3, 20) * rng.uniform(0.6, 1.4, 2)).astype(int), 1, 12)
    level = [np.array([[-w, y], [w, y]]) for y in between(-h, h, rows)]
    upright = [np.array([[x, -h], [x, h]]) for x in between(-w, w, columns)]
    match number:
        case 0:
            return level
        case 1:
            return upright + [
                line + (0, gap) for line in level[:: max(rows - 1, 1)] for gap in (0, 0.03)
            ] * rng.integers(2)
        case 2:
            return level + upright
        case 3:  # bricks
            high, wide = 2 * h / (rows + 1), 2 * w / (columns // 2 + 2)
            places = [
                (x + row % 2 * wide / 2, row * high - h) for row in range(rows + 1) for x in np.arange(-w, w, wide)
            ]
            return level + [np.array([place, np.add(place, (0, high))]) for place in places]
        case 4 | 5 | 6:  # windows, doors and drawers
            counts = np.array([columns, rows]) if number == 4 else rng.integers(1, 4, 2)
            size = half / counts * (rng.uniform(0.35, 0.7, 2) if number < 6 else 1) - 0.012 * (number == 6)
            shape = [SQUARE] if rng.random() < 0.85 else [arc(0, 0, 1, 0, 360, 17)]
            extras = [
                [],
                [],
                [np.array([[-1.0, 0], [1, 0]]), np.array([[0.0, -1], [0, 1]])],
                [SQUARE * 0.8],
                [SQUARE * (0.3, 0.08)],
            ]
            shape += extras[rng.integers(5)]
            middles = ((np.indices(counts.tolist()).reshape(2, -1).T + 0.5) / counts * 2 - 1) * half
            paths = [path * size + middle for middle in middles for path in shape]
            if number == 5 and rng.random() < 0.6:
                paths[: len(shape)] = [SQUARE * (size[0], h * 0.55) + (middles[0, 0], -h * 0.45)]
            return paths
        case 7:  # a panel, with braces
            inner = SQUARE * (half - rng.uniform(0.015, 0.3 * half.min() + 0.015))
            return [inner, inner[[0, 2]], inner[[1, 3]]][: rng.integers(1, 4)]
        case 8:  # spots and dials
            r = half.min() * rng.uniform(0.06, 0.7)
            spots = rng.uniform(-1, 1, (int(min(half.min() / r, 8)), 2)) * (half - r) * (r < half.min() / 3)
            return [arc(x, y, r * share, 0, 360, 13) for x, y in spots for share in (1, 0.7)[: rng.integers(1, 3)]]
        case 9:  # hatching, or glints on glass
            way, gap = unit(rng.normal(0, 1, 2)), rng.uniform(0.008, 0.05)
            starts = np.outer(np.arange(-0.4, 0.4, gap), way[::-1] * (1, -1))
            if rng.random() < 0.5:
                starts, way = rng.uniform(-0.8, 0.8, (rng.integers(3, 14), 2)) * half, way * rng.uniform(0.05, 0.2)
            return [start + np.outer(rng.uniform(0.3, 0.45, 2) * (-1, 1), way) for start in starts]
        case 10:
            return [SQUARE * half * 0.6, *(path * w for path in writing(rng))][rng.integers(2) :]
    return [
        line + (0, gap) for line in (level[:2] + upright[:1] * rng.integers(2)) for gap in (0, rng.uniform(0.02, 0.05))
    ]
