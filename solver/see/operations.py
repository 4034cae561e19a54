"""What both networks are made of, written for any array library.

`Operations` runs in numpy, and training overrides the few that PyTorch spells differently. Pictures are
(batch, rows, columns, channels).
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Array = Any  # of numpy or of PyTorch

HEADS = 2


class Operations:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as stored:
            return cls({name: stored[name].astype(np.float32) for name in stored})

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

    def numbers(self, count: int) -> Array:
        return np.arange(count)

    def largest(self, x: Array, axes: tuple[int, ...]) -> Array:
        return x.max(axes)

    def sums(self, x: Array, groups: Array, count: int) -> Array:
        """(count, c): of the rows (n, c) in each of their groups (n,)."""
        return np.array([np.bincount(groups, column, count) for column in x.T], x.dtype).T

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
