"""Train the solver's network on generated drawings. Run again with the same folder, and it goes on where it stopped."""

from __future__ import annotations

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from training.model import Batch, Trainable, errors_of, loss_of
from training.shards import SIZE, shard
from training.thing import read_props

BATCH = 32
FIRST = 8000  # drawings to start with. More are made as fast as training goes through them.
RATE, WARM_UP, COOLING = 2e-3, 60, 0.7  # the rate rises for so many steps, and falls over this share of them all
DECAY = 0.05
AVERAGED = 0.02  # the weights that are written are a running mean, which each step moves by this share
REPORT = 250  # steps between reports and checkpoints


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the drawings, the checkpoint and weights.npz")
    parser.add_argument("--props", type=Path, help="meshes to draw besides the generated kinds")
    parser.add_argument("--drawings", type=int, default=120_000, help="each takes 100 kB")
    parser.add_argument("--steps", type=int, default=11_000, help=f"of {BATCH} drawings each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def optimisers_of(network: Trainable) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices, and Adam for the rest."""
    outer = ("stem", "where", "page.out", "pixel.out", "solid.out")
    inner = {name for name, weight in network.weights.items() if weight.ndim == 2 and name not in outer}
    matrices, rest = ([w for name, w in network.weights.items() if (name in inner) == side] for side in (True, False))
    return [
        torch.optim.Muon(matrices, RATE, DECAY, momentum=0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, RATE, (0.9, 0.98), weight_decay=0, fused=True),
    ]


def report(network: Trainable, records: np.ndarray) -> str:
    """The mean errors on drawings that are not trained on."""
    with torch.no_grad():
        starts = range(0, 8 * BATCH, BATCH)
        found = [errors_of(network, Batch.of(list(records[i : i + BATCH]), np.zeros(BATCH, bool))) for i in starts]
    return ", ".join(f"{name} {np.mean([some[name] for some in found]):.4f}" for name in found[0])


def main() -> None:
    args = arguments()
    torch.set_num_threads(args.threads)
    torch.manual_seed(args.seed)
    args.folder.mkdir(parents=True, exist_ok=True)
    props, shards = read_props(args.props) if args.props else [], list[np.ndarray]()
    network, mean = Trainable(), Trainable()
    optimisers, checkpoint, done = optimisers_of(network), args.folder / "checkpoint.pt", 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        with torch.no_grad():
            for target, state in zip((network, mean), states, strict=False):
                torch._foreach_copy_(list(target.weights.values()), list(state.values()))
        for optimiser, state in zip(optimisers, states[2:], strict=True):
            optimiser.load_state_dict(state)
    losses, began = [], time.perf_counter()
    for step in range(done + 1, args.steps + 1):
        while len(shards) * SIZE <= min(FIRST + step * BATCH, args.drawings):
            shards.append(shard(args.folder, len(shards), args.seed, props))
        rng = np.random.default_rng([args.seed, step])
        records = [shards[1 + i // SIZE][i % SIZE] for i in rng.integers((len(shards) - 1) * SIZE, size=BATCH)]
        (loss := loss_of(errors_of(network, Batch.of(records, rng.random(BATCH) < 0.5)))).backward()
        torch.nn.utils.clip_grad_norm_(network.weights.values(), 5)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = RATE * min(step / WARM_UP, 1, (1.01 - step / args.steps) / COOLING)
            optimiser.step()
            optimiser.zero_grad()
        with torch.no_grad():
            torch._foreach_lerp_(list(mean.weights.values()), list(network.weights.values()), max(AVERAGED, 5 / (step + 4)))
        losses.append(loss.item())
        if step % REPORT == 0 or step == args.steps:
            speed = len(losses) * BATCH / (time.perf_counter() - began)
            print(f"step {step:,} of {args.steps:,}: loss {np.mean(losses):.3f}, {speed:.0f} drawings a second")
            print(f"  on kinds held out: {report(mean, shards[0])}", flush=True)
            states = [network.weights, mean.weights, *(optimiser.state_dict() for optimiser in optimisers)]
            torch.save([step, *states], draft := checkpoint.with_suffix(".draft"))
            draft.replace(checkpoint)
            halves = {name: weight.detach().half().numpy() for name, weight in mean.weights.items()}
            np.savez(args.folder / "weights.npz", allow_pickle=False, **halves)
            losses, began = [], time.perf_counter()


if __name__ == "__main__":
    main()
