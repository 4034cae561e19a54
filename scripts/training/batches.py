"""The latest drawings, kept where the network is trained, and batches of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from e3d.solver.core.arrays import Floats
from e3d.solver.see import outputs as o
from e3d.solver.see.page import PIXELS
from e3d.solver.see.regions import MIRRORED_WAYS, WAYS
from torch import Tensor

from .drawing import RECORD

SHIFT = 2  # pixels of the maps, which is less than the margin round a drawing


class Batch(NamedTuple):
    """The fields of b records. The form of a part that has none is -1."""

    ink: Tensor  # (b, INK_PIXELS, INK_PIXELS), from 0 to 1
    regions: Tensor  # (b, PIXELS * PIXELS)
    extents: Tensor  # (b, REGIONS, len(WAYS))
    solid: Tensor  # (b, PIXELS * PIXELS)
    pixels: Tensor  # (b, ON_SURFACE + ON_INK)
    answers: Tensor  # (b, ON_SURFACE, FORM.start)
    forms: Tensor  # (b, ON_SURFACE)
    lines: Tensor  # (b, ON_INK)
    camera: Tensor  # (b, 12)


class Store:
    """Holds so many records. New ones take the place of the oldest."""

    def __init__(self, capacity: int) -> None:
        kinds = {name: torch.from_numpy(np.zeros(1, RECORD[name].base)).dtype for name in RECORD.names or ()}
        self.fields = {name: torch.empty(capacity, *RECORD[name].shape, dtype=kind) for name, kind in kinds.items()}
        self.capacity, self.added = capacity, 0
        self.count = torch.zeros((), dtype=torch.long)
        self.ways, self.mirrored_ways = torch.tensor(WAYS).float(), torch.tensor(MIRRORED_WAYS)
        self.pixel_order, self.pixel_signs = _orders(o.mirrored_pixels, (o.PER_PIXEL,))
        self.camera_order, self.camera_signs = _orders(o.mirrored_camera, (3, 4))

    def add(self, records: np.ndarray) -> None:
        places = (self.added + torch.arange(len(records))) % self.capacity
        for name, field in self.fields.items():
            field[places] = torch.as_tensor(np.ascontiguousarray(records[name]))
        self.added += len(records)
        self.count.fill_(min(self.added, self.capacity))

    def sample(self, count: int) -> Batch:
        """Half of them are mirrored, and all are shifted a little."""
        batch = self.batch(torch.randint(1 << 40, (count,)) % self.count, torch.rand(count) < 0.5)
        return _shifted(batch, torch.randint(-SHIFT, SHIFT + 1, (count, 2)), self.ways)

    def batches(self) -> Iterator[Batch]:
        """All the records, as they were drawn."""
        return (self.batch(some, some < 0) for some in torch.arange(self.added).split(64))

    def batch(self, numbers: Tensor, mirrored: Tensor) -> Batch:
        fields = (field[numbers] for field in self.fields.values())
        ink, regions, extents, solid, pixels, answers, forms, lines, camera, frontal = fields
        way, flip = mirrored * (1 + frontal.long()), mirrored[:, None, None]
        order, signs = self.pixel_order[way], self.pixel_signs[way]
        solid = ((solid[..., None] >> (7 - torch.arange(8))) & 1).reshape(-1, PIXELS, PIXELS).float()
        answers = answers.float().gather(2, order[:, None, : o.FORM.start].expand_as(answers))
        return Batch(
            torch.where(flip, ink.flip(2), ink) / 255,
            torch.where(flip, regions.flip(2), regions).flatten(1).long(),
            torch.where(flip, extents[..., self.mirrored_ways], extents).float(),
            torch.where(flip, solid.flip(2), solid).flatten(1),
            pixels.long() ^ (mirrored[:, None] * (PIXELS - 1)),
            answers * signs[:, None, : o.FORM.start],
            torch.where(forms < 0, -1, order[:, o.FORM].gather(1, forms.long().clamp(min=0)) - o.FORM.start),
            lines.long(),
            camera.flatten(1).gather(1, self.camera_order[way]) * self.camera_signs[way],
        )


def _shifted(batch: Batch, shifts: Tensor, ways: Tensor) -> Batch:
    """With each drawing moved right and up by so many pixels (b, 2) of the maps."""

    def moved(pictures: Tensor) -> Tensor:
        size = pictures.shape[1]
        columns, rows = ((torch.arange(size) - shifts[..., None] * (size // PIXELS)) % size).unbind(1)
        return pictures.gather(1, rows[:, :, None].expand_as(pictures)).gather(2, columns[:, None].expand_as(pictures))

    camera = batch.camera.reshape(-1, 3, 4)
    return batch._replace(
        ink=moved(batch.ink),
        regions=moved(batch.regions.reshape(-1, PIXELS, PIXELS)).flatten(1),
        extents=batch.extents + (shifts / PIXELS @ ways.T)[:, None] * (batch.extents > -1),
        solid=moved(batch.solid.reshape(-1, PIXELS, PIXELS)).flatten(1),
        pixels=(batch.pixels + shifts[:, :1] + PIXELS * shifts[:, 1:]) % PIXELS**2,
        camera=torch.cat([camera[:, :2] + shifts[..., None] / PIXELS * camera[:, 2:], camera[:, 2:]], 1).flatten(1),
    )


def _orders(mirror: Callable[[Floats, bool], Floats], shape: tuple[int, ...]) -> tuple[Tensor, Tensor]:
    """Where each number comes from and its sign (3, n): as drawn, mirrored, and mirrored in a frontal view."""
    numbers = np.arange(1.0, np.prod(shape) + 1).reshape(shape)
    table = torch.tensor(np.array([numbers, mirror(numbers, False), mirror(numbers, True)]).reshape(3, -1))
    return table.abs().long() - 1, table.sign().float()
