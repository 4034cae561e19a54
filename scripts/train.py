"""Train one of the solver's networks on generated drawings. Run it again with the same folder, and it goes on."""

from __future__ import annotations

import argparse
import os
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from training import batches, model
from training.descent import Descent
from training.shots import model as shots
from training.shots.records import records
from training.supply import HELD_OUT_LOTS, LOT, Supply, drawings

RATE, WARM_UP, COOLING = 3.5e-3, 100, 0.75  # the rate rises for so many steps, and falls over this share of the time
REPORTS = 12  # each comes with a checkpoint
# For each network: what draws for it, the store of those drawings, and the module with its model and its errors.
COURSES: dict[str, tuple[Any, Any, Any]] = {
    "see": (drawings, batches.Store, model),
    "shot": (records, shots.Store, shots),
}


def arguments() -> argparse.Namespace:
    gpu = torch.cuda.is_available()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the checkpoint and weights.npz")
    parser.add_argument("--network", choices=COURSES, default="see", help="the folder of the solver that it is in")
    parser.add_argument("--minutes", type=float, default=25 if gpu else 600, help="to train for, in all")
    parser.add_argument("--start", type=Path, help="weights to start from")
    parser.add_argument("--props", type=Path, help="meshes to draw besides the generated kinds")
    parser.add_argument("--seed", type=int, default=0, help="of the drawings and the first weights")
    parser.add_argument("--device", default="cuda" if gpu else "cpu", help="for PyTorch")
    parser.add_argument("--batch", type=int, default=256 if gpu else 32, help="drawings in a step")
    parser.add_argument("--keep", type=int, default=500_000 if gpu else 20_000, help="drawings, of 120 kB each")
    parser.add_argument("--drawings", type=float, default=np.inf, help="to make, at most")
    parser.add_argument("--workers", type=int, default=max((os.cpu_count() or 1) - 1, 1), help="processes that draw")
    return parser.parse_args()


def report(found: list[dict[str, torch.Tensor]]) -> str:
    """The means of the errors of some batches."""
    return ", ".join(f"{name} {np.mean([float(some[name]) for some in found]):.4f}" for name in found[0])


def main() -> None:
    args = arguments()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers
    torch.set_default_device(args.device)
    torch.set_num_threads(max((os.cpu_count() or 1) - args.workers, 1))
    torch.backends.cudnn.benchmark = True
    torch.manual_seed(args.seed)
    args.folder.mkdir(parents=True, exist_ok=True)
    checkpoint = args.folder / "checkpoint.pt"
    saved = {
        "steps": 0,
        "seconds": 0.0,
        "lots": HELD_OUT_LOTS,
        "weights": dict(np.load(args.start)) if args.start else {},
    }
    if checkpoint.exists():
        saved = torch.load(checkpoint, args.device)
    draw, store_of, course = COURSES[args.network]
    supply = Supply(draw, saved["lots"], args.seed, args.props, args.workers)
    store, held_out = store_of(args.keep), store_of(HELD_OUT_LOTS * LOT)
    network = course.Trainable(saved["weights"])

    def loss_of(batch: Any) -> torch.Tensor:
        errors = course.errors_of(network, batch)
        return torch.stack([course.WEIGHTS[name] * error for name, error in errors.items()]).sum()

    descent = Descent(network, lambda: store.sample(args.batch), loss_of, args.device != "cpu" and course is model)
    store.add(supply.take())
    for lot in supply.held_out:
        held_out.add(lot.result())
    step = descent.recorded()
    steps, share, began = saved["steps"], saved["seconds"] / 60 / args.minutes, time.monotonic() - saved["seconds"]
    while share < 1:
        while supply.ready and (supply.given - saved["lots"]) * LOT < args.drawings:
            store.add(supply.take())
        descent.rate.fill_(RATE * min((steps - saved["steps"] + 1) / WARM_UP, 1, (1.005 - share) / COOLING))
        step()
        steps, seconds = steps + 1, time.monotonic() - began
        before, share = share, seconds / 60 / args.minutes
        if int(share * REPORTS) > int(before * REPORTS):
            print(f"{share:.0%}: {steps:,} steps, {supply.given * LOT:,} drawings, loss {float(descent.loss):.3f}")
            with torch.no_grad():
                found = [course.errors_of(descent.mean, batch) for batch in held_out.batches()]
            print(f"  held out: {report(found)}", flush=True)
            weights = {name: weight.detach() for name, weight in descent.mean.weights.items()}
            torch.save(
                {"steps": steps, "seconds": seconds, "lots": supply.given, "weights": weights},
                draft := checkpoint.with_suffix(".draft"),
            )
            draft.replace(checkpoint)
            np.savez(
                args.folder / "weights.npz", **{name: weight.half().cpu().numpy() for name, weight in weights.items()}
            )
    supply.pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()
