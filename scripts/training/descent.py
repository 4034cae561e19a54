"""One step of training: Muon for the inner matrices, Adam for the rest, and a running mean of the weights."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .layers import InTorch

OUTER = ("stem", "where", "page.out", "pixel.out", "solid.out", "solid.region.out", "nodes", "links", "line.out")
MOMENTUM, DECAY, LONGEST_GRADIENT = 0.95, 0.05, 5
AVERAGED = 0.01  # each step moves the mean by this share


class Descent:
    def __init__(
        self, network: InTorch, sample: Callable[[], Any], loss_of: Callable[[Any], Tensor], record: bool
    ) -> None:
        """`sample` gives a batch. With `record`, all have one shape and are made on a GPU."""
        self.sample, self.on_gpu = sample, record
        self.weights = list(network.weights.values())
        self.mean = type(network)(network.weights)
        self.rate, self.loss = torch.zeros(()), torch.zeros(())
        alike, rest = defaultdict[torch.Size, list[Tensor]](list), list[Tensor]()
        for name, weight in network.weights.items():
            (alike[weight.shape] if weight.ndim == 2 and name not in OUTER else rest).append(weight)
        self.stacks: list[list[Tensor]] = list(alike.values())
        self.momenta = [torch.zeros(len(stack), *stack[0].shape) for stack in self.stacks]
        self.adam = torch.optim.Adam(rest, self.rate, (0.9, 0.98), fused=True, capturable=self.on_gpu)
        self.loss_of = torch.compile(loss_of, disable=not self.on_gpu)

    def step(self) -> None:
        for weight in self.weights:
            weight.grad = None
        (loss := self.loss_of(self.sample())).backward()
        with torch.no_grad():
            self.loss.lerp_(loss, AVERAGED)
            torch.nn.utils.clip_grad_norm_(self.weights, LONGEST_GRADIENT)
            self.adam.step()
            for stack, momentum in zip(self.stacks, self.momenta, strict=True):
                gradient = torch.stack([weight.grad for weight in stack if weight.grad is not None])
                way = _orthogonal(gradient.lerp(momentum.lerp_(gradient, 1 - MOMENTUM), MOMENTUM))
                change = self.rate * (0.2 * max(stack[0].shape) ** 0.5 * way + DECAY * torch.stack(stack))
                torch._foreach_sub_(stack, change.unbind())
            torch._foreach_lerp_(list(self.mean.weights.values()), self.weights, AVERAGED)

    def recorded(self) -> Callable[[], None]:
        """`step`, which a GPU replays without waiting for Python."""
        if not self.on_gpu:
            return self.step
        torch.cuda.synchronize()
        with torch.cuda.stream(stream := torch.cuda.Stream()):
            for _ in range(3):
                self.step()
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), stream=stream):
            self.step()
        return graph.replay


def _orthogonal(matrices: Tensor) -> Tensor:
    """Matrices (n, a, b) with their singular values brought near to one, by Newton-Schulz steps."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    x = x.bfloat16() if x.is_cuda else x
    for _ in range(5):
        square = x @ x.mT
        x = x.baddbmm(square.baddbmm(square, square, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.float().contiguous()
