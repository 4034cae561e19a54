"""The network: a U-Net with attention at its bottom, and a small perceptron that answers for one pixel at a time.

The layers are written for any array library. `Network` runs them in numpy, and training overrides the few
operations that PyTorch spells differently. Pictures are (batch, rows, columns, channels).
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .outputs import NEARNESS, PER_PAGE, PER_PIXEL, POSITION
from .page import PIXELS

Array = Any  # of numpy or of PyTorch

FOLD = 4  # squares of so many pixels of ink become the channels of one cell
GAIN = 4  # ink is sparse
WIDTHS = 24, 48, 64, 160  # channels at 64, 32, 16 and 8 cells across
FINE, FINEST, HIDDEN = 32, 8, 96  # channels on the way out: at 64 cells, at 128, and in the perceptron
BLOCKS, HEADS = 4, 2


class Features(NamedTuple):
    """What the network makes of a batch of b pages."""

    page: Array  # (b, PER_PAGE)
    solid: Array  # (b, PIXELS * PIXELS): the log odds that a pixel is object, not air
    levels: tuple[Array, ...]  # pictures from which `Network.at` reads


class Network:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def look(self, ink: Array) -> Features:
        """The features of pictures (b, INK_PIXELS, INK_PIXELS)."""
        count, cells = len(ink), ink.shape[1] // FOLD
        x = GAIN * ink.reshape(count, cells, FOLD, cells, FOLD).swapaxes(2, 3).reshape(count, cells, cells, -1)
        first = self.relu(self.convolution("first", self.relu(self.convolution("stem", x, WIDTHS[0])), WIDTHS[0]))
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
        solid = self.doubled("solid.out", self.relu(fine), 1).reshape(count, -1)
        return Features(page, solid, (second, fine, self.doubled("double0", self.relu(fine), FINEST)))

    def at(self, features: Features, pages: Array, pixels: Array) -> Array:
        """The outputs (..., PER_PIXEL) at these pixels (...) of these pages (...) of the batch."""
        camera = self.rows(features.page, pages)
        right, up = camera[..., :3], camera[..., 4:7]
        across = ((pixels % PIXELS + 0.5) / PIXELS - 0.5 - camera[..., 3])[..., None]
        above = ((pixels // PIXELS + 0.5) / PIXELS - 0.5 - camera[..., 7])[..., None]
        in_page = self.like(
            across * right + above * up, camera
        )  # where the pixel is in the object's frame, but for depth
        hidden = self.linear("where", 4 * in_page, HIDDEN)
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

    def residual(self, name: str, x: Array) -> Array:
        inner = self.relu(self.convolution(f"{name}.in", self.relu(x), x.shape[3]))
        return x + self.convolution(f"{name}.out", inner, x.shape[3])

    def transformer(self, name: str, picture: Array) -> Array:
        x = picture.reshape(len(picture), -1, picture.shape[3])
        count, tokens, width = x.shape
        mixed = (
            self.linear(f"{name}.qkv", normalised(x), 3 * width).reshape(count, tokens, 3 * HEADS, -1).swapaxes(1, 2)
        )
        query, key, value = mixed[:, :HEADS], mixed[:, HEADS : 2 * HEADS], mixed[:, 2 * HEADS :]
        attention = self.softmax(normalised(query) @ key.swapaxes(2, 3) * (HEADS / width) ** 0.5)
        x = x + self.linear(f"{name}.attention.out", (attention @ value).swapaxes(1, 2).reshape(x.shape), width)
        x = x + self.linear(f"{name}.out", self.relu(self.linear(f"{name}.in", normalised(x), 2 * width)), width)
        return x.reshape(picture.shape)

    def doubled(self, name: str, x: Array, width: int) -> Array:
        """A picture with twice as many rows and columns."""
        count, cells = x.shape[:2]
        quarters = self.linear(name, x, 4 * width).reshape(count, cells, cells, 2, 2, width)
        return quarters.swapaxes(2, 3).reshape(count, 2 * cells, 2 * cells, width)

    def placed(self, name: str, x: Array) -> Array:
        """The picture, with each cell told where it is."""
        return x + self.like(self.weight(name, tuple(x.shape[1:])), x)

    def linear(self, name: str, x: Array, width: int) -> Array:
        rows = x.reshape(-1, x.shape[-1]) @ self.weight(name, (width, x.shape[-1])).T
        return (rows + self.weight(f"{name}.bias", (width,))).reshape(*x.shape[:-1], width)

    def weight(self, name: str, shape: tuple[int, ...]) -> Array:
        """Training makes a weight of this shape when it is first asked for."""
        return self.weights[name]

    def convolution(self, name: str, x: Array, width: int, stride: int = 1) -> Array:
        """Three by three, with zeros round the picture."""
        windows = sliding_window_view(np.pad(x, ((0, 0), (1, 1), (1, 1), (0, 0))), (1, 3, 3, x.shape[3]))
        windows = windows[:, ::stride, ::stride]
        return self.linear(name, windows.reshape(*windows.shape[:3], -1), width)

    def rows(self, table: Array, numbers: Array) -> Array:
        return table[numbers]

    def like(self, x: Array, other: Array) -> Array:
        return x.astype(other.dtype)

    def joined(self, some: Sequence[Array]) -> Array:
        return np.concatenate(some, -1)

    def relu(self, x: Array) -> Array:
        return np.maximum(x, 0)

    def softmax(self, x: Array) -> Array:
        return softmax(x)


def softmax(x: Array) -> Array:
    """Shares along the last axis, from their logarithms."""
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def normalised(x: Array) -> Array:
    """With a mean square of one along the last axis."""
    return x * ((x * x).mean(-1)[..., None] + 1e-5) ** -0.5
