"""Solve generated drawings, say how many come out right, and fit the solver's confidence to them."""

from __future__ import annotations

import argparse
import json
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from e3d import E3DError, reconstruct
from e3d.solver.cameras.outlook import Outlook
from e3d.solver.core.arrays import Floats
from e3d.solver.finish import finish
from e3d.solver.model import SURE
from e3d.solver.referee.confidence import WEIGHTS, Signs
from e3d.solver.referee.rivals import Rival
from e3d.solver.see import chance_of
from e3d.solver.sketch import Sketch
from training.drawing import PROP
from training.props import read_props
from training.supply import kinds_of
from training.trials import Trial

# Beside the kinds' own shares: artists' props, and more of the plain things that an exact reading is for
PROP_SHARE, PLAIN_SHARES = 0.6, {"one_template": 0.1, "plain_box": 0.04, "stack": 0.05, "attached": 0.05}
HELD_OUT_SHARE = 1 / 8
NEARLY = 0.8  # a wrong model with more likeness is a near miss, and teaches less than one that is far off


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--count", type=int, default=400, help="drawings")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--props", type=Path, help="meshes to draw too, as for train.py")
    parser.add_argument("--fit", action="store_true", help=f"write the confidence's {WEIGHTS.name}")
    parser.add_argument("--hints", action="store_true", help="solve what fails again, with true hints")
    return parser.parse_args()


def tried(trial: Trial, sketch: Sketch) -> tuple[bool, float, float, list[Rival]]:
    """Whether the model is right, its likeness, its confidence, and the rivals that the referee weighed."""
    rivals, weigh = list[Rival](), Rival.of
    with patch.object(Rival, "of", lambda *args: rivals.extend([weigh(*args)]) or rivals[-1]):
        try:
            model = reconstruct(sketch)
        except E3DError:
            return False, 0, 0, []
    return *trial.judge(model), model.confidence, rivals


def merit(trial: Trial, rival: Rival) -> float:
    """From 0 to 1: half for being right, and half for its likeness."""
    drawing = rival.sightings[0][0]
    model = finish(trial.sketch, rival.sightings, Outlook(drawing, None), False)
    right, likeness = trial.judge(model)
    return (right + max((likeness - NEARLY) / (1 - NEARLY), 0) ** 2) / 2


def fitted(signs: Floats, merits: Floats) -> Floats:
    """The weights (k,) of a logistic model of `merits` (n,) from `signs` (n, k), by Newton's method.

    The usual spread of a sign is expected to be worth about one nat.
    """
    weights, prior = np.zeros(signs.shape[1]), np.diag(signs.var(0) + 1e-3)
    for _ in range(20):
        chances = chance_of(signs @ weights)
        curvature = signs.T * chances * (1 - chances) @ signs + prior
        weights += np.linalg.solve(curvature, (merits - chances) @ signs - prior @ weights)
    return weights


def main() -> None:
    args, table = arguments(), []
    props = read_props(args.props) if args.props else []
    for held_out in (True, False):
        rng, rows, mended = np.random.default_rng([args.seed, held_out]), [], []
        count = max(round(args.count * (HELD_OUT_SHARE if held_out else 1 - HELD_OUT_SHARE)), 1)
        for kind in kinds_of(
            count, held_out, rng, None if held_out else PLAIN_SHARES | {PROP: PROP_SHARE * bool(props)}
        ):
            trial = Trial.of(kind, rng, props)
            right, likeness, confidence, rivals = tried(trial, trial.sketch)
            rows.append((right, likeness, confidence >= SURE, right and confidence >= SURE))
            if args.fit and len({rival.signs.is_exact for rival in rivals}) == len(rivals):  # of one subject
                table += [(*rival.signs, merit(trial, rival)) for rival in rivals]
            if args.hints and not right and kind != PROP:
                mended.append(tried(trial, replace(trial.sketch, hints=trial.hints))[0])
        share, likeness, sure, both = np.mean(rows, axis=0) + 1e-9
        print(f"Kinds {'held out' if held_out else 'trained on'}: {share:.0%} right, mean likeness {likeness:.2f}")
        print(f"  {both / sure:.0%} of the sure are right, and {both / share:.0%} of the right are sure", flush=True)
        if mended:
            print(f"  hints mend {np.mean(mended):.0%} of the {len(mended)} that fail")
    if args.fit:
        weights = fitted(np.array(table)[:, :-1], np.array(table)[:, -1]).round(2).tolist()
        WEIGHTS.write_text(json.dumps(dict(zip(Signs._fields, weights, strict=True)), indent=2) + "\n")


if __name__ == "__main__":
    main()
