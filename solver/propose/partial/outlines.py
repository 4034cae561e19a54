"""Outlines that could be the end of an extrusion: loops of edges in a plane, and open chains closed in likely ways.

A point of the plane is a complex number here.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, cross2, dot, norm, ranges, resample, unit
from .chains import Chain

BULGE_STEP = np.radians(15)  # a curved side turns about this much at each point
IN_LINE = np.radians(9)  # two sides that turn less than this are one
SQUARE = np.radians(7)  # a side this near to an axis lies along it
SHORTEST, LONGEST = 0.012, 2.0  # in diagonals: a side, or the width of a sliver; and a whole outline
CONVERGING = 0.3  # the least sine between the ends of a chain, for them to be run on until they cross
MOST_OUTLINES = 600  # a tangle has more, and gets its loops and its shortest chains
ON_THE_MIRROR = 1e-4  # a squared distance: so little beyond the mirror is on it


class Point(NamedTuple):
    place: complex
    is_corner: bool = True  # or else it lies along a curved side


@dataclass(frozen=True, eq=False)
class Outlines:
    """Closed polygons, one after another in one array. Each starts at a corner."""

    points: Floats  # (n, 2)
    corners: Bools  # (n,)
    owners: Ints  # (n,): rising from zero, with no gaps

    @classmethod
    def of(cls, paths: list[Floats], loops: list[Chain], open_chains: list[Chain]) -> Outlines:
        """Those of the chains that are worth trying. `paths` has the points (m, 2) of each directed edge."""
        runs = [_spaced(path) for path in paths]
        drawn = [_walked(runs, chain, closed=True) for chain in loops]
        drawn += [closed for chain in open_chains for closed in _closures(_walked(runs, chain, closed=False))]
        drawn = drawn[:MOST_OUTLINES]
        rows = np.array([point for outline in drawn for point in outline], complex).reshape(-1, 2)
        owners = np.repeat(np.arange(len(drawn)), [len(outline) for outline in drawn])
        simplified = cls(rows[:, :1].copy().view(float), rows[:, 1] != 0, owners)._without_stubs()._without_kinks()
        return simplified.only(simplified._are_worth_trying())

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.owners)

    @cached_property
    def starts(self) -> Ints:
        return self.counts.cumsum() - self.counts

    @cached_property
    def following(self) -> Ints:
        """(n,): the next point of the same outline."""
        following = np.arange(len(self.owners)) + 1
        following[self.starts + self.counts - 1] = self.starts
        return following

    @cached_property
    def curved(self) -> Bools:
        """(outlines,)"""
        return np.bincount(self.owners, ~self.corners) > 0

    def only(self, outlines: Bools) -> Outlines:
        return self._with(outlines[self.owners])

    def distinct(self, reach: float) -> Outlines:
        """Of those whose corners are about the same, the first."""
        cells = np.round(self.points / reach) @ (1, 1j) * self.corners
        firsts = {frozenset(own.tolist()): i for i, own in reversed(list(enumerate(np.split(cells, self.starts[1:]))))}
        return self.only(np.isin(np.arange(len(self)), list(firsts.values())))

    def _with(self, points: Bools) -> Outlines:
        return Outlines(self.points[points], self.corners[points], np.unique(self.owners[points], False, True)[1])

    def _without_stubs(self) -> Outlines:
        """Without sides of no length."""
        ends = self._with(self.corners)
        is_long = norm(ends.points[ends.following] - ends.points) > SHORTEST
        return self._with(is_long[self.corners.cumsum() - 1])

    def _without_kinks(self) -> Outlines:
        """Without corners between straight sides that are in line."""
        onward, straight = unit(self.points[self.following] - self.points), self._straight
        kept = np.ones(len(onward), bool)
        in_line = np.abs(dot(onward, onward[self.following])) > np.cos(IN_LINE)
        kept[self.following] = ~(in_line & straight & straight[self.following])
        return self._with(kept)

    @property
    def _straight(self) -> Bools:
        """(n,): the points at which a straight side starts."""
        return self.corners & self.corners[self.following]

    def _are_worth_trying(self) -> Bools:
        """(outlines,): it has an area and a straight side, does not cross itself, and is not a box's rectangle."""
        points, owners, following = self.points, self.owners, self.following
        steps = points[following] - points
        area, length, straight, corners, askew = (
            np.bincount(owners, values)
            for values in (
                cross2(points, steps),
                norm(steps),
                self._straight,
                self.corners,
                np.abs(unit(steps)).max(1) <= np.cos(SQUARE),
            )
        )
        j, i = ranges(self.starts[owners], self.counts[owners])

        def parts(a: Ints, b: Ints) -> Bools:
            return cross2(steps[a], points[b] - points[a]) * cross2(steps[a], points[following[b]] - points[a]) < -1e-12

        faults = (parts(i, j) & parts(j, i)) | (np.abs(points[i] - points[j]).max(1) > LONGEST)
        is_sound = (np.bincount(owners[i], faults) == 0) & (np.abs(area) >= SHORTEST * length)
        return is_sound & (corners > 1) & (straight > 0) & ((self.counts != 4) | (askew > 0))


def _spaced(path: Floats) -> list[complex]:
    """A straight edge's ends, or as many points along a curved one as its turning needs."""
    if len(path) > 2:
        steps = np.diff(resample(path, 9) @ (1, 1j))
        path = resample(path, int(np.abs(np.angle(steps[1:] * steps[:-1].conj())).sum() / BULGE_STEP) + 4)
    return [complex(x, y) for x, y in path.tolist()]


def _walked(runs: list[list[complex]], chain: Chain, closed: bool) -> list[Point]:
    """A chain's points, with one corner wherever two of its edges meet."""
    points: list[Point] = []
    for step, before in zip(chain, (chain[-1], *chain), strict=False):
        first, *between, _ = runs[step]
        points.append(Point((first + runs[before][-1]) / 2 if points or closed else first))
        points += [Point(place, False) for place in between]
    return points if closed else [*points, Point(runs[chain[-1]][-1])]


def _closures(chain: list[Point]) -> Iterator[list[Point]]:
    """An open chain closed straight across, round either square corner, or where its two ends' lines cross."""
    yield chain
    corners = [point.place for point in chain if point.is_corner]
    if len(corners) == 2:
        return
    first, last = corners[0], corners[-1]
    yield [*chain, Point(complex(first.real, last.imag))]
    yield [*chain, Point(complex(last.real, first.imag))]
    if len(corners) == len(chain):
        yield from _mirrored(corners)
        yield from _mirrored(corners[::-1])
    ahead, behind = (step / (abs(step) or 1) for step in (last - corners[-2], first - corners[1]))
    spread = (ahead.conjugate() * behind).imag
    if abs(spread) > CONVERGING and 0 < (onward := ((first - last).conjugate() * behind).imag / spread) < 1:
        yield [*chain, Point(last + onward * ahead)]


def _mirrored(corners: list[complex]) -> Iterator[list[Point]]:
    """A chain closed by its mirror image in the upright line through its last corner, if it keeps to one side."""
    mirror = corners[-1].real
    aside = [corner.real - mirror for corner in corners[:-1]]
    if min(aside) * max(aside) > -ON_THE_MIRROR:
        widest = max(map(abs, aside))
        half = corners[next((i for i, off in enumerate(aside) if abs(off) > widest / 2), 0) :]
        yield [*map(Point, half), *(Point(2 * mirror - corner.conjugate()) for corner in half[-2::-1])]
