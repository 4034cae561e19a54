"""The network of `solver/shot` in PyTorch, batches of pages for it, and how far its outputs are from the answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from e3d.solver.shot.graph import Graph, neighbours_of
from e3d.solver.shot.network import ShotNetwork
from torch import Tensor
from torch.nn import functional

from ..layers import InTorch
from .records import Record

WEIGHTS = {"label": 1, "together": 2.5, "box": 5, "raised": 0.4, "is shot": 0.3, "horizon": 0.8}  # in the loss
USUAL = 120  # segments to a page: a batch has more pages if they have fewer
STACKS = 3  # of pages of one size, in a batch


class Trainable(InTorch, ShotNetwork):
    def run_once(self) -> None:
        ends = np.eye(4).reshape(4, 2, 2)
        self.read(_graph(ends[None], neighbours_of(ends)[None]))


class Store:
    """Holds the first so many records, by their sizes."""

    def __init__(self, capacity: int) -> None:
        self.by_size, self.sizes = defaultdict[int, list[Record]](list), list[int]()
        self.capacity, self.rng = capacity, np.random.default_rng(torch.initial_seed())

    def add(self, records: Sequence[Record]) -> None:
        for record in records[: self.capacity - len(self.sizes)]:
            self.by_size[len(record.ends)].append(record)
            self.sizes.append(len(record.ends))

    def sample(self, count: int) -> list[Record]:
        """Stacks of pages, of which half are mirrored, and all stretched and sheared a little."""
        rng, stacks = self.rng, []
        for size in (self.sizes[i] for i in rng.integers(len(self.sizes), size=STACKS)):
            pages = int(np.clip(count / STACKS * (USUAL / size) ** 0.5, 2, count / 2))
            stack = _stacked([self.by_size[size][i] for i in rng.integers(len(self.by_size[size]), size=pages)])
            scales = rng.uniform(0.85, 1.05, (pages, 1, 1, 2)) * np.where(
                rng.random((pages, 1, 1, 1)) < 0.5, (-1, 1), 1
            )
            shifts = rng.normal(0, 0.02, (pages, 1, 1, 2))
            ends = (stack.ends * scales + shifts) @ (np.eye(2) + rng.normal(0, 0.012, (pages, 1, 2, 2)))
            horizon = stack.horizon * scales[:, 0, 0, 1] + shifts[:, 0, 0, 1]
            stacks.append(stack._replace(ends=ends, boxes=np.sort(stack.boxes * scales + shifts, 2), horizon=horizon))
        return stacks

    def batches(self) -> Iterator[list[Record]]:
        yield [_stacked(records) for records in self.by_size.values()]


def _stacked(records: Sequence[Record]) -> Record:
    return Record(*map(np.array, zip(*records, strict=True)))


def _graph(ends: np.ndarray, neighbours: np.ndarray) -> Graph:
    return Graph(*map(torch.as_tensor, Graph.of(ends.astype(np.float32), neighbours.astype(int))))


def errors_of(network: Trainable, batch: list[Record]) -> dict[str, Tensor]:
    """The mean over the pages of each error that `WEIGHTS` names."""
    pages = torch.cat([_errors(network, stack) for stack in batch])
    return dict(zip(WEIGHTS, pages.mean(0), strict=True))


def _errors(network: Trainable, stack: Record) -> Tensor:
    """(pages, len(WEIGHTS))"""
    found = network.read(graph := _graph(stack.ends, stack.neighbours))
    ends, _, labels, owners, boxes, raised, is_shot, horizon = (torch.as_tensor(one) for one in stack)
    worth = (ends[:, :, 1] - ends[:, :, 0]).norm(dim=2).float().clamp(max=0.3).sqrt()
    same = (owners[:, None] == owners[..., None]).float()
    # A small thing counts for more than its share of the segments.
    owned = (owners >= 0) * worth / (same @ worth[..., None])[..., 0].sqrt()
    near = (torch.cdist(graph.middles, graph.middles) + 0.1) ** -1.5
    sides = ((boxes - graph.middles[:, :, None]) * torch.tensor([[-1], [1]])).flatten(2).float().clamp(min=0)

    def mean(errors: Tensor, weights: Tensor) -> Tensor:
        return (errors * weights).flatten(1).sum(1) / (weights.flatten(1).sum(1) + 1e-6)

    def surprise(log_odds: Tensor, truth: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(log_odds, truth.float(), reduction="none")

    errors = [
        mean(functional.cross_entropy(found.labels.mT, labels, reduction="none"), worth),
        mean(surprise(found.affinities, same), near * owned[:, None] * owned[..., None]),
        mean((found.roots - sides.sqrt()).abs().mean(2), owned),
        mean(surprise(found.raised, raised), owned),
        surprise(found.is_shot, is_shot),
        (found.horizon - horizon.nan_to_num().float()).abs()
        * horizon.isfinite()
        / (1 + 2 * horizon.nan_to_num().abs().float()),
    ]
    return torch.stack(errors, 1)
