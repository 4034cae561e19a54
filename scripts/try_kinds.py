"""Solve generated drawings, say how many come out right, and fit the weights of the solver's confidence to them."""

from __future__ import annotations

import argparse
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from e3d import E3DError, reconstruct
from e3d.solver import referee
from e3d.solver.core.arrays import Bools, Floats
from e3d.solver.model import SURE
from e3d.solver.referee.confidence import Signs
from e3d.solver.see import chance_of
from e3d.solver.sketch import Sketch
from training.supply import kinds_of
from training.trials import Trial

PRIOR = 4.0  # the likely size of a weight


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--count", type=int, default=100, help="drawings of held-out kinds, and as many of the others")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--hints", action="store_true", help="solve what fails again, with true hints")
    return parser.parse_args()


def tried(trial: Trial, sketch: Sketch) -> tuple[bool, float, float, Signs | None]:
    """Whether the model is right, its likeness, its confidence, and the signs that gave it, if one set did."""
    with patch.object(referee, "confidence_of", wraps=referee.confidence_of) as asked:
        try:
            model = reconstruct(sketch)
        except E3DError:
            return False, 0, 0, None
    return *trial.judge(model), model.confidence, asked.call_args.args[0] if asked.call_count == 1 else None


def fitted(signs: Floats, right: Bools) -> Floats:
    """The weights (k,) of a logistic model of `right` (n,) from `signs` (n, k), by Newton's method."""
    weights, prior = np.zeros(signs.shape[1]), np.eye(signs.shape[1]) / PRIOR**2
    for _ in range(20):
        chances = chance_of(signs @ weights)
        curvature = signs.T * chances * (1 - chances) @ signs + prior
        weights += np.linalg.solve(curvature, (right - chances) @ signs - prior @ weights)
    return weights


def main() -> None:
    args, table = arguments(), []
    for held_out in (True, False):
        rng, rows, mended = np.random.default_rng([args.seed, held_out]), [], []
        for kind in kinds_of(args.count, held_out, rng):
            trial = Trial.of(kind, rng)
            right, likeness, confidence, signs = tried(trial, trial.sketch)
            rows.append((right, likeness, confidence >= SURE, right and confidence >= SURE))
            table += [(*signs, right)] if signs else []
            if args.hints and not right:
                mended.append(tried(trial, replace(trial.sketch, hints=trial.hints))[0])
        share, likeness, sure, both = np.mean(rows, axis=0) + 1e-9
        print(f"Kinds {'held out' if held_out else 'trained on'}: {share:.0%} right, mean likeness {likeness:.2f}")
        print(f"  {both / sure:.0%} of the sure are right, and {both / share:.0%} of the right are sure", flush=True)
        if mended:
            print(f"  hints mend {np.mean(mended):.0%} of the {len(mended)} that fail")
    print(Signs(*fitted(np.array(table)[:, :-1], np.array(table)[:, -1]).round(2).tolist()))


if __name__ == "__main__":
    main()
