"""Say how often a slight change to a generated freehand drawing leaves its list of parts alone."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable

import numpy as np
from e3d import E3DError, Sketch, Stroke, reconstruct
from e3d.solver.core.arrays import Floats, rotation_by
from training.supply import kinds_of
from training.trials import Trial

JITTER = 1e-4  # as a share of the drawing, which is about one unit across
TURN = rotation_by(np.radians([0, 0, 1.0]))[:2, :2]
CHANGES: dict[str, Callable[[Floats, np.random.Generator], Floats]] = {
    "mirrored": lambda points, _: points * (-1, 1),
    "scaled": lambda points, _: 37 * points,
    "turned": lambda points, _: points @ TURN.T,
    "jittered": lambda points, rng: points + rng.normal(0, JITTER, points.shape),
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--count", type=int, default=40, help="drawings")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def parts_of(lines: list[Floats]) -> Counter[tuple[str | None, bool]]:
    """How many solids and cutters there are of each template. A refusal has none."""
    try:
        return Counter(
            (part.template, bool(part.cuts)) for part in reconstruct(Sketch(tuple(map(Stroke, lines)))).parts
        )
    except E3DError:
        return Counter()


def main() -> None:
    args, same = arguments(), list[list[bool]]()
    rng = np.random.default_rng(args.seed)
    while len(same) < args.count:
        if (trial := Trial.of(kinds_of(1, False, rng)[0], rng)).style == "hand":
            lines = [stroke.points for stroke in trial.sketch.strokes]
            first = parts_of(lines)
            same.append([parts_of([change(line, rng) for line in lines]) == first for change in CHANGES.values()])
    for name, share in zip(CHANGES, np.mean(same, axis=0), strict=True):
        print(f"{name}: {share:.0%} of {len(same)} drawings keep their parts")


if __name__ == "__main__":
    main()
