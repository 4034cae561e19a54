"""Draw each template at random dimensions from a random view, read it back, and count how often it is the same solid.

    python scripts/round_trip.py [TEMPLATE...] [--trials 40] [--noise 0 0.02] [--seed 0]

Where one view cannot tell two solids apart, a template that is as simple or simpler and lies on the drawing counts too.
"""

from __future__ import annotations

import argparse
import sys
import zlib

import numpy as np
from e3d.solver.catalogue import CATALOGUE
from e3d.solver.core.arrays import Floats, arc_length, norm, resample
from e3d.solver.core.reading import Body
from e3d.solver.core.view import orbit
from e3d.solver.errors import E3DError
from e3d.solver.model import Model
from e3d.solver.pipeline import reconstruct
from scipy.spatial import KDTree
from wireframes import SEGMENTS, body_of, distance, lines_of, wireframe

WANTED = {0.0: 0.95, 0.02: 0.85}  # the share that has to come back at each noise
LEAST = 0.5  # ...and of any one template


def trial(template: str, noise: float, seed: int) -> tuple[bool, str]:
    """Whether the template came back, and what did."""
    rng = np.random.default_rng([seed, zlib.crc32(template.encode())])
    body = Body(CATALOGUE[template].shape(SEGMENTS), CATALOGUE[template].random(rng), np.zeros(3))
    rotation = orbit(np.radians(90 * rng.integers(4) + rng.uniform(12, 78)), np.radians(rng.uniform(15, 45)))
    try:
        model = reconstruct(wireframe([body], rotation, noise, rng))
    except E3DError:
        return False, "nothing"
    tolerance = 0.01 + 0.65 * noise
    same = _as_simple(model, body, rotation, tolerance) or distance(model, [body], rotation) <= tolerance
    return same, "+".join(str(part.template) for part in model.parts)


def _as_simple(model: Model, truth: Body, rotation: Floats, tolerance: float) -> bool:
    """Whether the model is one template, with no more dimensions, whose lines lie on the truth's."""
    part, *others = model.parts
    if others or part.template not in CATALOGUE:
        return False
    ours = _ink([model.camera.project(line) for line in lines_of(body_of(part), model.camera.view_from_world[2, :3])])
    theirs = _ink([line @ rotation[:2].T for line in lines_of(truth, rotation[2])])
    off = max(np.percentile(KDTree(a).query(b)[0], 97) for a, b in ((ours, theirs), (theirs, ours)))
    return len(part.parameters) <= truth.shape.size and off <= tolerance * norm(np.ptp(theirs, axis=0))


def _ink(lines: list[Floats]) -> Floats:
    step = norm(np.ptp(np.concatenate(lines), axis=0)) / 500
    return np.concatenate([resample(line, int(arc_length(line)[-1] / step) + 2) for line in lines])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("templates", nargs="*", metavar="TEMPLATE", help="all by default")
    parser.add_argument("--trials", type=int, default=40, help="for each template at each noise")
    parser.add_argument("--noise", type=float, nargs="+", default=list(WANTED), help="as a share of an edge")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.templates) - set(CATALOGUE):
        parser.error(f"no such template: {', '.join(sorted(unknown))}")
    holds = True
    for noise in args.noise:
        shares = []
        for template in args.templates or CATALOGUE:
            results = [trial(template, noise, args.seed * args.trials + i) for i in range(args.trials)]
            shares.append(np.mean([same for same, _ in results]))
            if shares[-1] < 1:
                print(f"  {template:22}{shares[-1]:5.0%}  {', '.join(read for same, read in results if not same)}")
        print(
            f"noise {noise:g}: {np.mean(shares):.1%} came back, and of the worst template {min(shares):.0%}", flush=True
        )
        holds &= np.mean(shares) >= WANTED.get(noise, 0) and min(shares) >= LEAST
    return int(not holds)


if __name__ == "__main__":
    sys.exit(main())
