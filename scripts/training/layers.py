"""The operations of the solver's networks, as PyTorch spells them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from e3d.solver.see.operations import Operations
from torch import Tensor
from torch.nn import functional


class InTorch(Operations):
    def __init__(self, weights: Mapping[str, Any]) -> None:
        """With a copy of these weights, and random ones for the rest."""
        self.weights: dict[str, Tensor] = {
            name: torch.as_tensor(weight).detach().float().clone().requires_grad_() for name, weight in weights.items()
        }
        self.zero = torch.zeros(())
        self.run_once()

    def run_once(self) -> None:
        """On any input, so that every weight is asked for."""
        raise NotImplementedError

    def weight(self, name: str, shape: tuple[int, ...]) -> Tensor:
        if name not in self.weights:
            self.weights[name] = _first_values(shape, name.endswith(".out")).requires_grad_()
        return self.weights[name]

    def linear(self, name: str, x: Tensor, width: int) -> Tensor:
        return functional.linear(x, self.weight(name, (width, x.shape[-1])), self.weight(f"{name}.bias", (width,)))

    def convolution(self, name: str, x: Tensor, width: int, stride: int = 1) -> Tensor:
        kernel = self.weight(name, (width, 9 * x.shape[3])).reshape(width, 3, 3, -1).permute(0, 3, 1, 2)
        bias = self.weight(f"{name}.bias", (width,))
        return functional.conv2d(x.permute(0, 3, 1, 2), kernel, bias, stride, 1).permute(0, 2, 3, 1)

    def rows(self, table: Tensor, numbers: Tensor) -> Tensor:
        return table.index_select(0, numbers.flatten()).reshape(*numbers.shape, -1)

    def numbers(self, count: int) -> Tensor:
        return torch.arange(count, device=self.zero.device)

    def largest(self, x: Tensor, axes: tuple[int, ...]) -> Tensor:
        return x.amax(axes)

    def sums(self, x: Tensor, groups: Tensor, count: int) -> Tensor:
        return self.zero.new_zeros(count, x.shape[1]).index_add(0, groups, x.float())

    def like(self, x: Tensor, other: Tensor) -> Tensor:
        return x.to(other.dtype)

    def joined(self, some: Sequence[Tensor]) -> Tensor:
        return torch.cat(list(some), -1)

    def relu(self, x: Tensor) -> Tensor:
        return x.relu()

    def softmax(self, x: Tensor) -> Tensor:
        return x.softmax(-1)


def _first_values(shape: tuple[int, ...], faint: bool) -> Tensor:
    """Zero for a bias, noise for a matrix, and smooth waves for a picture that tells cells where they are."""
    if len(shape) == 3:
        places = torch.cartesian_prod(*[torch.linspace(-1, 1, shape[0])] * 2)
        return 0.5 * torch.sin(places @ (1.2 * torch.randn(2, shape[2])) + 7 * torch.rand(shape[2])).reshape(shape)
    return torch.randn(shape) * (len(shape) - 1) * shape[-1] ** -0.5 * (0.2 if faint else 1.2)
