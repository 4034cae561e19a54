"""The lines of a drawing before a hand has drawn them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from e3d.solver.core.arrays import Bools, Floats, Ints, Rows, components, cross2, dot, norm, ranges, unit
from e3d.solver.see.outputs import Line

from .thing import Thing

STRAIGHT_ON = np.cos(np.radians(35))
JOINED = 0.006  # a hand's segments that end this near to each other are one stroke


@dataclass(frozen=True, eq=False)
class Lines(Rows):
    """Segments, in space or on the page."""

    ends: Floats  # (n, 2, d)
    strokes: Ints  # (n,): those with one number are drawn in one go
    labels: Ints  # (n,): each a `Line`

    @classmethod
    def of(cls, paths: Sequence[Floats], label: Line, dimensions: int = 3) -> Lines:
        ends = [np.zeros((0, 2, dimensions)), *(np.stack([path[:-1], path[1:]], axis=1) for path in paths)]
        strokes = np.repeat(np.arange(len(ends)), [len(some) for some in ends])
        return cls(np.concatenate(ends), strokes, np.full(len(strokes), label))

    def __add__(self, other: Lines) -> Lines:
        return Lines.joined([self, replace(other, strokes=other.strokes + self.strokes.max(initial=0) + 1)])

    @property
    def lengths(self) -> Floats:
        return norm(self.ends[:, 1] - self.ends[:, 0])

    def divided(self, step: float) -> Lines:
        """With no segment longer than this."""
        counts = np.ceil(self.lengths / step).astype(int)
        numbers, owners = ranges(np.zeros_like(counts), counts)
        shares = (numbers[:, None] + np.arange(2)) / counts[owners, None]
        start, stop = self.ends[owners, :1], self.ends[owners, 1:]
        return Lines(start + shares[..., None] * (stop - start), self.strokes[owners], self.labels[owners])

    def in_order(self) -> Lines:
        """With each stroke's segments end to end. A stroke that is interrupted becomes several."""
        points = self.ends.reshape(-1, self.ends.shape[2])
        keys = np.ascontiguousarray(np.c_[self.strokes.repeat(2), points.round(6) + 0.0])
        nodes = np.unique(keys.view(f"V{keys.itemsize * keys.shape[1]}"), return_inverse=True)[1].ravel().tolist()
        waiting: dict[int, set[int]] = {}
        for end, node in enumerate(nodes):
            waiting.setdefault(node, set()).add(end)
        order = []
        for number, node in enumerate(sorted(waiting, key=lambda node: len(waiting[node]) % 2, reverse=True)):
            while waiting[node]:
                order.append((end := waiting[node].pop(), number))
                waiting[node := nodes[end ^ 1]].remove(end ^ 1)
        ends, strokes = np.array(order, int).reshape(-1, 2).T
        return Lines(points[np.c_[ends, ends ^ 1]], strokes, self.labels[ends // 2])

    def runs(self) -> list[Ints]:
        """The segments that are drawn without lifting the pen, if they are in order."""
        breaks = (np.diff(self.strokes) != 0) | (norm(self.ends[1:, 0] - self.ends[:-1, 1]) > JOINED)
        return np.split(np.arange(len(self.labels)), np.flatnonzero(breaks) + 1)


def edges_of(thing: Thing, page: Floats, crease: float, seams: bool, left_out: Bools) -> Lines:
    """Creases of more than an angle, outlines, open borders and seams, for vertices that lie at `page` (v, 2).

    The parts that are `left_out` get none.
    """
    pairs = np.sort(thing.triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    keys = pairs[:, 0] * len(page) + pairs[:, 1]
    order = np.argsort(keys, kind="stable")
    _, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    left, right, pairs = order[first] // 3, order[first + counts - 1] // 3, pairs[order[first]]
    a, b, c = page[thing.triangles.T]
    facing, bend = cross2(b - a, c - a) > 1e-12, dot(thing.normals[left], thing.normals[right])
    drawn = (counts != 2) | (bend < np.cos(crease)) | ((facing[left] != facing[right]) & (bend < 0.9999))
    drawn |= (thing.colours[left] != thing.colours[right]) & seams
    pairs = pairs[drawn & ~left_out[thing.owners[left]] & ~left_out[thing.owners[right]]]
    ends = thing.vertices[pairs]
    return Lines(ends, _chains(pairs, unit(ends[:, 1] - ends[:, 0])), np.full(len(pairs), Line.EDGE))


def _chains(pairs: Ints, ways: Floats) -> Ints:
    """A number that edges (n, 2) share if one runs on into the next."""
    vertices, leaving = pairs.ravel(), (ways[:, None] * [[1], [-1]]).reshape(-1, 3)
    order = np.argsort(vertices, kind="stable")
    links = np.concatenate([np.c_[order[:-gap], order[gap:]] for gap in (1, 2, 3)])
    a, b = links.T
    least = np.where(np.bincount(vertices)[vertices[a]] == 2, STRAIGHT_ON, 0.94)
    return components(len(pairs), links[(vertices[a] == vertices[b]) & (-dot(leaving[a], leaving[b]) > least)] // 2)


def rods_of(thing: Thing, which: Bools) -> Lines:
    """One line down the middle of each of these parts."""
    parts = thing.parts[which]
    longest = parts.sizes.argmax(1)
    reach = parts.frames[np.arange(len(longest)), :, longest] * parts.sizes.max(1)[:, None] / 2
    ends = parts.bounds.mean(1)[:, None] + reach[:, None] * [[-1], [1]]
    return Lines(ends, np.arange(len(ends)), np.full(len(ends), Line.ROD))
