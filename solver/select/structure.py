"""How well bodies hold together: which rest on which, and what is flush, centred, repeated or mirrored.

This is all that tells one depth from another where the picture is the same.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..reading import is_housed
from . import prices
from .figure import FLUSH
from .frame import Frame

# What each relation is worth, in numbers saved.
CONTACT, IN_PLANE, LEVEL, ON_GROUND = 1.0, 0.7, 0.25, 1.0
CENTRED = np.array([1.5, 1.5, 0.4])
REPEATED, MIRRORED = 1.2, 1.5
NEED, BEYOND_NEED = 1.5, 0.25  # a body has only so many numbers on an axis: more relations there are worth this share
AFAR = 1.6  # a hand keeps less well to relations between things that do not touch
THROUGH = 2.5  # a cutter that is flush at both ends
TIP_HOLD = 0.75  # how firmly the tip of a round body holds
# The hold of a body sunk in a round or sloping one, and what is added for each of two axes that it is centred on.
SUNK_IN, BLENDED = 0.25, np.array([0.25, 0.35], np.float32)
GROUND_HOLD = 0.7  # of two bodies that both stand on the ground
REACH = 0.5  # an open end's hold on a face falls off by this for each unit that it has to grow


class Structure:
    """A frame's figures at d sets of depths: `slides` is (d, figures)."""

    def __init__(self, frame: Frame, slides: Floats) -> None:
        self.frame = frame
        self.bounds = frame.slide(frame.bounds, slides)
        self.boxes = frame.slide(frame.sides.boxes, slides[:, frame.owners])
        self.levels = self.boxes[:, np.arange(len(frame.levels)), 0, frame.sides.axes]
        self.sizes, self.middles = self.bounds[:, :, 1] - self.bounds[:, :, 0], self.bounds.mean(2)
        low, high = self.bounds[:, :, 0], self.bounds[:, :, 1]
        self.shared = np.minimum(high[:, :, None], high[:, None]) - np.maximum(low[:, :, None], low[:, None])

    def _same(self, difference: Floats) -> Floats:
        return 1 / (1 + np.square(np.square(difference / np.float32(self.frame.tolerance)) * 0.8))

    @cached_property
    def cuts(self) -> Bools:
        """(d, figures, figures), as `Body.cuts`."""
        cutters, tolerance = self.frame.cutters, self.frame.tolerance
        solids = self.bounds[:, ~cutters]
        low, high = (
            solids[:, :, 0].min(1, keepdims=True, initial=np.inf),
            solids[:, :, 1].max(1, keepdims=True, initial=-np.inf),
        )
        rooms = np.minimum(self.bounds[:, :, 1], high) - np.maximum(self.bounds[:, :, 0], low)
        housed = is_housed(self.sizes[:, None], self.shared, rooms[:, :, None])
        return (cutters[:, None] & ~cutters) & (self.shared > tolerance / 2).all(3) & ~housed

    @cached_property
    def _pairs(self) -> tuple[Floats, Floats, Floats]:
        """(d, pairs): how nearly two sides are in one plane, how firmly one rests on the other, and how far it can."""
        frame, sides = self.frame, self.frame.sides
        f, g = frame.later, frame.earlier
        gap = (self.levels[:, g] - self.levels[:, f]) * sides.signs[f].astype(np.float32)
        cut_f, cut_g = frame.cutters[frame.owners[f]], frame.cutters[frame.owners[g]]
        level = self._same(gap / np.where(cut_f != cut_g, FLUSH, np.float32(1))) * ~(sides.open[f] | sides.open[g])
        meet = np.flatnonzero((sides.signs[f] != sides.signs[g]) == (cut_f == cut_g))
        a, b, gap = self.boxes[:, f[meet]], self.boxes[:, g[meet]], gap[:, meet]
        shared = np.minimum(a[:, :, 1], b[:, :, 1]) - np.maximum(a[:, :, 0], b[:, :, 0]) + frame.tolerance / 2
        share = np.clip(shared / (np.minimum(a[:, :, 1] - a[:, :, 0], b[:, :, 1] - b[:, :, 0]) + 1e-9), 0, 1)
        share[:, np.arange(len(meet)), sides.axes[f[meet]]] = 1
        grows = ((sides.open[f] | sides.open[g]) & ~cut_f & ~cut_g)[meet]
        reach = grows * np.where(gap > 0, 1 - REACH * gap, self._same(gap / 4))
        facing, rests = np.zeros((2, *level.shape), np.float32)
        facing[:, meet] = share[..., 0] * share[..., 1] * share[..., 2]
        hold = np.where(sides.faces < 0, np.float32(TIP_HOLD), np.float32(1))
        rests[:, meet] = facing[:, meet] * (hold[f] * hold[g])[meet] * np.maximum(level[:, meet], reach)
        return level, rests, facing

    def contacts(self, leeway: float) -> Ints:
        """(n, 2): the pairs of real faces that rest on each other within `leeway` tolerances, at the first depths."""
        frame, sides = self.frame, self.frame.sides
        pairs = np.stack([frame.later, frame.earlier], axis=1)
        gaps = np.abs(np.diff(self.levels[0, pairs])[:, 0])
        return pairs[(self._pairs[2][0] > 0.3) & (gaps < leeway * frame.tolerance) & (sides.faces[pairs] >= 0).all(1)]

    @cached_property
    def links(self) -> Floats:
        """(d, figures, figures): how firmly each rests on each."""
        return np.maximum(self._between_figures(self._pairs[1]), self._blends)

    @cached_property
    def _blends(self) -> Floats:
        """(d, figures, figures): how firmly each is held by being sunk in a round or sloping one."""
        sunk_in = (self.shared > 0).all(3) & self.frame.blending
        return sunk_in * (SUNK_IN + np.sort(self._centred, axis=3)[..., 1:] @ BLENDED)

    @cached_property
    def _centred(self) -> Floats:
        """(d, figures, figures, 3)"""
        fixed = ~self.frame.stretchy[:, None] & ~self.frame.stretchy
        return self._same((self.middles[:, :, None] - self.middles[:, None]) / 1.2) * fixed

    @cached_property
    def locks(self) -> Bools:
        """(d, figures, figures): which rest on each other by drawn faces, so that neither can slide alone."""
        return self._between_figures(np.minimum(*self._pairs[:2])) > 0.5

    def _between_figures(self, values: Floats) -> Floats:
        frame, count = self.frame, len(self.frame.figures)
        links = _largest(values, frame.owners[frame.later] * count + frame.owners[frame.earlier], count**2)
        links = links.reshape(-1, count, count)
        return np.maximum(links, links.swapaxes(1, 2))

    @cached_property
    def touches(self) -> Bools:
        return (self.shared > -self.frame.tolerance).all(3) | (self.links > 0.2)

    @cached_property
    def flaws(self) -> Floats:
        """(d,): the price of what is loose, overlaps or cuts nothing."""
        solids = ~self.frame.cutters
        volumes = self.sizes.prod(2) + 1e-9
        inside = np.maximum(self.shared - self.frame.tolerance, 0).prod(3) / np.minimum(
            volumes[:, :, None], volumes[:, None]
        )
        overlap = (
            inside * (1 - self.links) * np.where(self.frame.blending, 0.4, 1) * np.tril(solids[:, None] & solids, -1)
        ).sum((1, 2))
        grounded = self._same((self.bounds[:, :, 0, 2] - self.ground) / 2) * self.frame.footed
        grounded = GROUND_HOLD * grounded[:, :, None] * grounded[:, None]
        apart = prices.LOOSE * _gaps(np.maximum(self.links, grounded))
        apart += prices.FLOATING * _gaps(np.maximum(self.touches, grounded / GROUND_HOLD))
        apart += prices.IDLE * (self.frame.cutters & ~self.cuts.any(2)).sum(1)
        return apart + prices.OVERLAP * overlap

    @cached_property
    def cost(self) -> Floats:
        """(d,)"""
        centred, repeated, mirrored = self._middles()
        saved = self._planes() + centred + repeated
        saved = np.minimum(saved, NEED) + BEYOND_NEED * np.maximum(saved - NEED, 0) + mirrored + self._through()
        return self.flaws + prices.HANGING * self.hanging.sum(1) - prices.RELATION * saved.sum((1, 2))

    def _through(self) -> Floats:
        """Numbers saved by cutters that are drawn just as long as what they pass through."""
        frame, sides = self.frame, self.frame.sides
        own = np.where(frame.cutters[frame.owners[frame.later]], frame.later, frame.earlier)
        slots = 6 * frame.owners[own] + 2 * sides.axes[own] + (sides.signs[own] > 0)
        flush = _largest(self._pairs[1] * frame.cutters[frame.owners[own]], slots, 6 * len(frame.figures))
        return THROUGH * flush.reshape(len(flush), -1, 3, 2).min(3) * frame.figures[0].page.see_through

    @cached_property
    def hanging(self) -> Floats:
        """(d, figures): from 1 down to 0, whether each is a solid that stands neither on the ground nor on another."""
        frame, sides = self.frame, self.frame.sides
        under = np.where(sides.signs[frame.later] < 0, frame.later, frame.earlier)
        resting = _largest(self._pairs[1] * (sides.axes[under] == 2), frame.owners[under], len(frame.figures))
        standing = self._same((self.bounds[:, :, 0, 2] - self.ground) / 2)
        held = np.minimum(self._blends.max(2) / (SUNK_IN + BLENDED[1]), 1)
        return (1 - np.maximum(np.maximum(resting, standing), held)) * ~frame.cutters

    @cached_property
    def ground(self) -> Floats:
        """(d, 1): the height of the lowest solid."""
        return self.bounds[:, ~self.frame.cutters, 0, 2].min(1, keepdims=True, initial=np.inf)

    def _planes(self) -> Floats:
        """Numbers saved by sides that lie in the plane of an earlier one."""
        frame, (level, rests, _) = self.frame, self._pairs
        f, g, sides = frame.later, frame.earlier, frame.sides
        same_way = sides.signs[f] == sides.signs[g]
        flush = (
            self.touches[:, frame.owners[f], frame.owners[g]] & same_way & (sides.faces[f] >= 0) & (sides.faces[g] >= 0)
        )
        standing = same_way & (sides.axes[f] == 2) & (self.levels[:, f] < self.ground + 2 * frame.tolerance)
        worth = np.maximum(
            np.maximum(CONTACT * rests, IN_PLANE * flush), np.maximum(LEVEL * same_way, ON_GROUND * standing)
        )
        slots = np.eye(3 * len(frame.figures), dtype=np.float32)[3 * frame.owners + sides.axes]
        return (_largest(level * worth, f, len(sides.axes)) @ slots).reshape(len(level), -1, 3)

    def _middles(self) -> tuple[Floats, Floats, Floats]:
        """Numbers saved by bodies that are centred on an earlier one, repeat it, or mirror it about a third."""
        frame, middles = self.frame, self.middles
        fixed = ~frame.stretchy[:, None] & ~frame.stretchy
        centred = self._centred * np.tri(len(fixed), k=-1, dtype=bool)[..., None]
        i, j = np.nonzero(frame.of_a_kind)
        alike = np.where(fixed[i, j], self._same((self.sizes[:, i] - self.sizes[:, j]) / 1.5), 1).prod(2, keepdims=True)
        in_line = self._same((self.bounds[:, i] - self.bounds[:, j]) / AFAR).max(2)
        twins = alike * in_line[..., [1, 2, 0]] * in_line[..., [2, 0, 1]] * (1 - in_line)
        between = (middles[:, i] + middles[:, j]) / 2
        about = self._same((between[:, :, None] - middles[:, None]) / 1.2) * ~frame.stretchy
        opposite = (
            alike
            * in_line[..., 2:]
            * (about[..., 0] * about[..., 1]).max(2)[..., None]
            * (1 - in_line[..., :1] * in_line[..., 1:2])
        )
        mirrored = np.maximum(twins * about.max(2), opposite) * [1, 1, 0]
        copies = _largest(np.stack([twins, mirrored]).swapaxes(2, 3), i, len(fixed)).swapaxes(2, 3)
        return centred.max(2) * CENTRED, REPEATED * copies[0], MIRRORED * copies[1]


def _largest(values: Floats, groups: Ints, count: int) -> Floats:
    """The largest along the last axis in each of `count` groups, or zero."""
    largest = np.zeros((*values.shape[:-1], count), np.float32)
    if len(groups):
        order = np.argsort(groups, kind="stable")
        starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
        largest[..., groups[order][starts]] = np.maximum.reduceat(values[..., order], starts, axis=-1)
    return largest


def _gaps(links: Floats) -> Floats:
    """(d,): what the best spanning tree of links (d, n, n) lacks of having every link firm."""
    paths = links
    for k in range(links.shape[1]):
        paths = np.maximum(paths, np.minimum(paths[:, :, k, None], paths[:, None, k]))
    return (1 - np.tril(paths, -1).max(2)[:, 1:]).sum(1)
