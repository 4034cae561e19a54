"""The solver's network in PyTorch, and how far its outputs are from the answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from e3d.solver.see import outputs as o
from e3d.solver.see.network import Network, Pages
from e3d.solver.see.page import INK_PIXELS, PIXELS
from e3d.solver.see.regions import REGIONS, WAYS
from torch import Tensor
from torch.nn import functional

from .batches import Batch
from .drawing import ON_SURFACE

# What each error counts for in the loss.
WEIGHTS = {"solid": 6, "position": 14, "normal": 3.5, "sides": 10, "spread": 1, "mirrored": 0.4, "cutter": 1}
WEIGHTS |= {"form": 0.4, "line": 0.4, "errors": 0.1, "camera": 8, "is solid": 0.5}


class Trainable(Network):
    def __init__(self, weights: Mapping[str, Any]) -> None:
        """With a copy of these weights, and random ones for the rest."""
        self.weights: dict[str, Tensor] = {
            name: torch.as_tensor(weight).detach().float().clone().requires_grad_() for name, weight in weights.items()
        }
        self.ways = torch.tensor(WAYS).float()
        regions, extents = torch.zeros(1, PIXELS**2).long(), torch.zeros(1, REGIONS, len(WAYS))
        self.at(
            self.look(Pages(torch.zeros(1, INK_PIXELS, INK_PIXELS), regions, extents)),
            torch.zeros(1).long(),
            torch.zeros(1).long(),
        )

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
        return torch.arange(count, device=self.ways.device)

    def largest(self, x: Tensor, axes: tuple[int, ...]) -> Tensor:
        return x.amax(axes)

    def sums(self, x: Tensor, groups: Tensor, count: int) -> Tensor:
        return self.ways.new_zeros(count, x.shape[1]).index_add(0, groups, x.float())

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


def errors_of(network: Trainable, batch: Batch) -> dict[str, Tensor]:
    """The mean of each error that `WEIGHTS` names."""
    brief = batch.ink.is_cuda or torch.cpu._is_avx512_bf16_supported()  # elsewhere, half precision is slower
    with torch.autocast(batch.ink.device.type, torch.bfloat16, brief, cache_enabled=False):
        features = network.look(Pages(batch.ink, batch.regions, batch.extents))
        found = network.at(features, network.numbers(len(batch.ink))[:, None], batch.pixels).float()
    found, lines, page = found[:, :ON_SURFACE], found[:, ON_SURFACE:, o.LINE], features.page.float()
    is_solid = batch.camera[:, -1]
    shown, in_part = is_solid[:, None].expand(-1, ON_SURFACE), is_solid[:, None] * (batch.forms >= 0)
    off = (found[..., : o.MIRRORED.start] - batch.answers[..., : o.MIRRORED.start]).abs()
    flags = slice(o.MIRRORED.start, o.FORM.start)
    surprise = functional.binary_cross_entropy_with_logits(
        found[..., flags], batch.answers[..., flags], reduction="none"
    )
    sides = off[..., o.SIDES].mean(2)
    made = torch.cat([off[..., : o.NORMAL.start], sides[..., None]], 2).detach() + 0.002
    doubt = found[..., o.ERRORS] + o.USUAL_ERROR  # the likely error is fitted as the scale of a Laplace distribution
    misjudged = made / doubt.exp() + doubt - made.log() - 1

    def mean(errors: Tensor, weights: Tensor) -> Tensor:
        return (errors * weights).sum() / weights.sum().clamp(min=1)

    return {
        "solid": functional.binary_cross_entropy_with_logits(features.solid.float(), batch.solid.float()),
        "position": mean(off[..., : o.NORMAL.start].mean(2), shown),
        "normal": mean(off[..., o.NORMAL].mean(2), shown),
        "sides": mean(sides, in_part),
        "spread": mean(off[..., o.SPREAD].mean(2), in_part),
        "mirrored": mean(surprise[..., :2].mean(2), shown),
        "cutter": mean(surprise[..., 2], in_part),
        "form": mean(
            functional.cross_entropy(
                found[..., o.FORM].flatten(0, 1), batch.forms.clamp(min=0).flatten(), reduction="none"
            ),
            in_part.flatten(),
        ),
        "line": functional.cross_entropy(lines.flatten(0, 1), batch.lines.flatten()),
        "errors": mean(misjudged[..., :4].mean(2), shown) + mean(misjudged[..., 4], in_part),
        "camera": mean((page[:, o.CAMERA] - batch.camera).abs().mean(1), is_solid),
        "is solid": functional.binary_cross_entropy_with_logits(page[:, o.SOLID], is_solid),
    }


def loss_of(errors: dict[str, Tensor]) -> Tensor:
    return torch.stack([WEIGHTS[name] * error for name, error in errors.items()]).sum()
