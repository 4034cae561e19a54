"""The network: a U-Net with attention at its bottom, and a small perceptron that answers for one pixel at a time."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .operations import Array, Operations, normalised
from .outputs import NEARNESS, PER_PAGE, PER_PIXEL, POSITION
from .page import PIXELS
from .regions import REGIONS, WAYS

FOLD = 4  # squares of so many pixels of ink become the channels of one cell
GAIN = 4  # ink is sparse
WIDTHS = 24, 48, 64, 160  # channels at 64, 32, 16 and 8 cells across
FINE, FINEST, HIDDEN = 32, 8, 96  # channels on the way out: at 64 cells, at 128, and in the perceptron
BLOCKS = 4


class Pages(NamedTuple):
    """What the network is shown of b drawings."""

    ink: Array  # (b, INK_PIXELS, INK_PIXELS), from 0 to 1
    regions: Array  # (b, PIXELS * PIXELS): see `regions_of`
    extents: Array  # (b, REGIONS, len(WAYS)): see `extents_of`


class Features(NamedTuple):
    """What the network makes of a batch of b pages."""

    page: Array  # (b, PER_PAGE)
    solid: Array  # (b, PIXELS * PIXELS): the log odds that a pixel is object, not air
    levels: tuple[Array, ...]  # pictures from which `Network.at` reads
    regions: Array  # (b * PIXELS * PIXELS,): each pixel's row in the next two
    extents: Array  # (b * REGIONS, len(WAYS))
    of_regions: Array  # (b * REGIONS, HIDDEN)


class Network(Operations):
    ways: Array = WAYS.astype(np.float32)

    def look(self, pages: Pages) -> Features:
        ink, extents = pages.ink, pages.extents.reshape(-1, len(WAYS))
        count, cells = len(ink), ink.shape[1] // FOLD
        regions = pages.regions + REGIONS * self.numbers(count)[:, None]
        owners = self.largest(regions.reshape(count, cells, 2, cells, 2), (2, 4))  # a cell is in its least region
        numbers = self.numbers(cells * cells).reshape(cells, cells)
        reach = self.reach(self.rows(extents, owners), self.place(numbers, cells, extents))
        x = GAIN * ink.reshape(count, cells, FOLD, cells, FOLD).swapaxes(2, 3).reshape(count, cells, cells, -1)
        x = self.relu(self.convolution("stem", x, WIDTHS[0]) + self.linear("reach.out", reach, WIDTHS[0]))
        first = self.relu(self.convolution("first", x, WIDTHS[0]))
        first = first + self.rows(
            self.linear("pool.out", self.pooled("pool", first, owners, extents), WIDTHS[0]), owners
        )
        second = self.residual("down2", self.convolution("halve2", first, WIDTHS[1], 2))
        third = self.residual("down3", self.placed("place3", self.convolution("halve3", second, WIDTHS[2], 2)))
        third = self.transformer("early", third)
        bottom = self.placed("place4", self.convolution("halve4", third, WIDTHS[3], 2))
        for block in range(BLOCKS):
            bottom = self.transformer(f"block{block}", bottom)
        bottom = normalised(bottom)
        tokens = bottom.reshape(count, -1, WIDTHS[3])
        page = self.linear("page.out", self.relu(self.linear("page.in", tokens, WIDTHS[3])).mean(1), PER_PAGE)
        third = self.residual("up3", self.transformer("late", third + self.doubled("double3", bottom, WIDTHS[2])))
        second = self.residual("up2", second + self.doubled("double2", third, WIDTHS[1]))
        fine = self.linear("skip", first, FINE) + self.doubled("double1", second, FINE)
        fine = fine + self.convolution("up1.out", self.relu(fine), FINE)
        rectified, pooled = self.relu(fine), self.pooled("regions", fine, owners, extents)
        solid = self.doubled("solid.out", rectified, 1).reshape(count, -1)
        solid = solid + self.rows(self.linear("solid.region.out", pooled, 1), regions)[..., 0]
        levels = second, fine, self.doubled("double0", rectified, FINEST)
        return Features(page, solid, levels, regions.reshape(-1), extents, self.linear("region.out", pooled, HIDDEN))

    def at(self, features: Features, pages: Array, pixels: Array) -> Array:
        """The outputs (..., PER_PIXEL) at these pixels (...) of these pages (...) of the batch."""
        camera = self.rows(features.page, pages)
        right, up, place = camera[..., :3], camera[..., 4:7], self.place(pixels, PIXELS, features.extents)
        # Where the pixel is in the object's frame, but for depth.
        in_page = (place[..., :1] - camera[..., 3:4]) * right + (place[..., 1:] - camera[..., 7:8]) * up
        regions = features.regions[pages * PIXELS**2 + pixels]
        hidden = self.linear("where", 4 * in_page, HIDDEN) + self.rows(features.of_regions, regions)
        hidden = hidden + self.linear("within.out", self.reach(self.rows(features.extents, regions), place), HIDDEN)
        for i, level in enumerate(features.levels):
            cells = level.shape[1]
            row, column = pixels // PIXELS * cells // PIXELS, pixels % PIXELS * cells // PIXELS
            read = self.rows(level.reshape(-1, level.shape[3]), (pages * cells + row) * cells + column)
            hidden = hidden + self.linear(f"read{i}", read, HIDDEN)
        outputs = self.linear("pixel.out", self.relu(self.linear("pixel.in", self.relu(hidden), HIDDEN)), PER_PIXEL)
        right, up = self.joined([right, right]), self.joined([up, up])
        eye = right[..., 1:4] * up[..., 2:5] - right[..., 2:5] * up[..., 1:4]
        position = outputs[..., POSITION] + in_page + outputs[..., NEARNESS, None] * eye
        return self.joined([position, outputs[..., POSITION.stop :]])

    def place(self, numbers: Array, cells: int, other: Array) -> Array:
        """(..., 2): the page points of these cells (...) of a picture, in the type of another array."""
        return (
            self.like(self.joined([numbers[..., None] % cells, numbers[..., None] // cells]), other) + 0.5
        ) / cells - 0.5

    def reach(self, extents: Array, places: Array) -> Array:
        """(..., len(WAYS)): grows with how far regions go on from places (..., 2) in them."""
        return (
            GAIN
            * self.relu(
                extents + 0.5 / PIXELS - (places[..., :1] * self.ways[:, 0] + places[..., 1:] * self.ways[:, 1])
            )
            ** 0.5
        )

    def pooled(self, name: str, picture: Array, owners: Array, extents: Array) -> Array:
        """(b * REGIONS, WIDTHS[2]): what the regions make of their cells, their extents and each other."""
        cells, half = picture.reshape(-1, picture.shape[3]), len(WAYS) // 2
        sums = self.sums(self.joined([cells, cells[:, :1] * 0 + 1]), owners.reshape(-1), len(extents))
        widths = GAIN * self.relu(extents[:, :half] + extents[:, half:]) ** 0.5
        sizes = (sums[:, -1:] + 1) ** -0.5
        known = self.joined([sums[:, :-1] * sizes**2, sizes, widths, 2 * extents])
        tokens = self.linear(f"{name}.known", known, WIDTHS[2]).reshape(len(picture), 1, REGIONS, -1)
        return normalised(self.transformer(f"{name}.among", tokens)).reshape(len(extents), -1)

    def residual(self, name: str, x: Array) -> Array:
        inner = self.relu(self.convolution(f"{name}.in", self.relu(x), x.shape[3]))
        return x + self.convolution(f"{name}.out", inner, x.shape[3])

    def doubled(self, name: str, x: Array, width: int) -> Array:
        """A picture with twice as many rows and columns."""
        count, cells = x.shape[:2]
        quarters = self.linear(name, x, 4 * width).reshape(count, cells, cells, 2, 2, width)
        return quarters.swapaxes(2, 3).reshape(count, 2 * cells, 2 * cells, width)

    def placed(self, name: str, x: Array) -> Array:
        """The picture, with each cell told where it is."""
        return x + self.like(self.weight(name, tuple(x.shape[1:])), x)
