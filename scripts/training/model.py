"""The solver's network in PyTorch, and how far its outputs are from the answers."""

from __future__ import annotations

import torch
from e3d.solver.see import outputs as o
from e3d.solver.see.network import Network, Pages
from e3d.solver.see.page import INK_PIXELS, PIXELS
from e3d.solver.see.regions import REGIONS, WAYS
from torch import Tensor
from torch.nn import functional

from .batches import Batch
from .drawing import ON_SURFACE
from .layers import InTorch

# What each error counts for in the loss.
WEIGHTS = {"solid": 6, "position": 14, "normal": 3.5, "sides": 10, "spread": 1, "mirrored": 0.4, "cutter": 1}
WEIGHTS |= {"form": 0.4, "line": 0.4, "errors": 0.1, "camera": 8, "is solid": 0.5}


class Trainable(InTorch, Network):
    def run_once(self) -> None:
        self.ways = torch.tensor(WAYS).float()
        regions, extents = torch.zeros(1, PIXELS**2).long(), torch.zeros(1, REGIONS, len(WAYS))
        first = torch.zeros(1).long()
        self.at(self.look(Pages(torch.zeros(1, INK_PIXELS, INK_PIXELS), regions, extents)), first, first)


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
