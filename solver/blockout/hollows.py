"""Cut hollows into finished solids, where the maps show something behind a face, or air through it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, box_of, norm
from ..core.reading import Body
from ..see.page import PIXELS, point_of
from .evidence import Evidence, Surface
from .objective import price
from .outlines import outline_of
from .profiles import extruded, of_template, turned
from .render import Layers
from .search import CALLED_FOR, Choice

SUNK = 0.025  # a pixel is in a hollow if it is this far behind its face, besides its own likely error
FEWEST, MOST_MOUTHS = 8, 16  # pixels to a mouth, and mouths
WALL = 0.012  # the thinnest that a hollow leaves
OPEN = 0.15  # a hollow opens each side that has this share of its mouth
NEAR_SIDE = 0.08
CENTRED = 0.02  # a mouth this near to the middle of its solid is in the middle
SLOPED = 0.15  # walls with less slope are square
THIN_WALLED = 0.7  # a hollow that opens upward, and is this share of its solid's width, is expected to have a floor
UNEXPECTED = 4.0  # the price of a floor that is not expected, or of the lack of one that is


def hollowed(bodies: list[Body], evidence: Evidence) -> list[Body]:
    """The solids, and the cutters that bring them nearer to the maps."""
    mouths = sorted(_mouths(bodies, evidence), key=lambda mouth: -len(mouth.points))[:MOST_MOUTHS]
    offers = [(i, *offer) for i, mouth in enumerate(mouths) for offer in mouth.cutters() if offer[0].valid]
    if not offers:
        return bodies
    pool = bodies + [body for _, body, _ in offers]
    prices = np.r_[np.zeros(len(bodies)), [price(body, evidence) / 2 + more for _, body, more in offers]]
    prices[len(bodies) :] += [CALLED_FOR * mouths[i].is_hinted for i, *_ in offers]
    choice, each = Choice(evidence, pool, prices, len(bodies)), np.eye(len(pool), dtype=bool)[len(bodies) :]
    owners = np.array([i for i, *_ in offers])
    for i in np.unique(owners):
        choice.attempt(*each[owners == i])
    return [body for body, shown in zip(pool, choice.shown, strict=True) if shown]


def _mouths(bodies: list[Body], evidence: Evidence) -> Iterator[Mouth]:
    from scipy.ndimage import binary_dilation, binary_fill_holes, binary_opening, label

    layers, surface, (gaps, rows) = Layers.of(bodies, evidence.view), evidence.surface, evidence.nearest
    faces, nearness = layers.whole
    owners, depths = np.where(faces < 0, -1, layers.mesh.owners[faces]), nearness - evidence.nearness[rows]
    is_wall = (surface.cutter[rows] > 0.5) & (gaps == 0)
    is_gap = binary_fill_holes((gaps == 0).reshape(PIXELS, PIXELS)).ravel() & (gaps > 0)
    for i in np.flatnonzero(np.bincount(owners + 1, minlength=len(bodies) + 1)[1:] > 3 * FEWEST):
        plain = depths[(owners == i) & ~is_wall & (gaps == 0)]
        slide = float(np.quantile(plain, 0.3)) if len(plain) else 0.0
        sunk = (owners == i) & (is_wall | is_gap | ((gaps == 0) & (depths - slide > SUNK + surface.errors[rows])))
        regions, count = label(binary_opening(sunk.reshape(PIXELS, PIXELS), np.ones((2, 2))))
        for region in range(1, count + 1):
            pixels, rim = np.flatnonzero(regions == region), binary_dilation(regions == region, iterations=2).ravel()
            # A misplaced solid seems to have hollows at its borders, so one there needs votes.
            if len(pixels) >= FEWEST and (is_wall[pixels].mean() > 0.3 or np.mean(owners[rim & ~sunk] == i) > 0.8):
                inner = surface[rows[pixels[gaps[pixels] == 0]]]
                shift = evidence.view.unplace(point_of(inner.pixels), evidence.nearness[rows[inner.pixels]] + slide)
                points = evidence.view.unplace(point_of(pixels), nearness[pixels])
                yield Mouth(bodies[i], points, layers.normals[faces[pixels]], inner, shift - inner.points)


@dataclass(frozen=True, eq=False)
class Mouth:
    """Where a hollow breaks the surface of a solid."""

    solid: Body
    points: Floats  # (n, 3), on that surface
    normals: Floats  # (n, 3), of it
    inner: Surface  # what shows through the mouth
    shifts: Floats  # (m, 3): bring that to the solid's depth

    @property
    def is_hinted(self) -> bool:
        return bool((self.inner.hinted & (self.inner.cutter > 0.5)).any())

    @cached_property
    def shares(self) -> Floats:
        """(2, 3): of the mouth on each side of the solid, in the solid's own frame."""
        normals = self.normals @ self.solid.rotation
        axes: Ints = np.abs(normals).argmax(1)
        return np.bincount(axes + 3 * (normals[np.arange(len(axes)), axes] > 0), minlength=6).reshape(2, 3) / len(axes)

    @cached_property
    def turn(self) -> Floats:
        """(3, 3): the hollow's axes in the solid's frame. Its Z points out of the main side."""
        side, axis = divmod(int(self.shares.argmax()), 3)
        turn = np.roll(np.eye(3), 2 - axis, 1) * (1, 1, 2 * side - 1)
        return turn * (np.sign(np.linalg.det(self.solid.rotation @ turn)), 1, 1)

    def own(self, points: Floats) -> Floats:
        return (points - self.solid.position) @ self.solid.rotation @ self.turn

    def cutters(self) -> Iterator[tuple[Body, float]]:
        """Each with what it costs for being unexpected."""
        corners, points = self.own(self.solid.vertices), self.own(self.points)
        outer, box = box_of(corners), box_of(points) + np.array([[-0.5], [0.5]]) / PIXELS
        opens = np.array([-self.turn.T, self.turn.T]) @ np.diff(self.shares, axis=0)[0] > OPEN
        off = (box - outer).mean(0)
        box -= off * (np.abs(off) < CENTRED)
        reaches = opens | (np.abs(box - outer) < NEAR_SIDE) & opens[:, :2].any()  # a notch may run right across
        for sides in (opens, reaches)[: 1 + (opens != reaches).any()]:
            yield from self._cutters(
                np.where(sides, outer, np.clip(box, outer[0] + WALL, outer[1] - WALL)), corners, points
            )

    def _cutters(self, box: Floats, corners: Floats, points: Floats) -> Iterator[tuple[Body, float]]:
        if (box[1] - box[0])[:2].min() < WALL:
            return
        outer = box_of(corners)
        floor, is_through = self._floor(outer, box, points)
        for level in (floor, outer[0, 2]) if outer[1, 2] - floor > WALL else outer[:1, 2]:
            box[:, 2], more = (level, outer[1, 2]), UNEXPECTED * (is_through != (level == outer[0, 2]))
            for body, foot in self._forms(box, corners, points):
                frame = self.solid.rotation @ self.turn
                yield Body(body.shape, body.parameters, self.solid.position + frame @ foot, frame, True), more

    def _floor(self, outer: Floats, box: Floats, points: Floats) -> tuple[float, bool]:
        """The likeliest level of a floor, and whether the hollow is likelier to go right through."""
        inner, (low, high), out = self.inner, outer[:, 2], self.solid.rotation @ self.turn[:, 2]
        levels, is_floor = self.own(inner.points + self.shifts)[:, 2], inner.normals @ out > 0.9
        votes = self.own(inner.boxes + self.shifts[:, None])[inner.cutter > 0.5, :, 2].min(1)
        if is_floor.sum() > 0.15 * len(points):
            floor = np.median(levels[is_floor])
        elif len(votes) > 0.3 * len(points):
            floor = min(np.median(votes), np.quantile(levels, 0.05))
        else:
            floor = low
        holds = out[2] > 0.9 and (np.ptp(box, axis=0) / np.ptp(outer, axis=0))[:2].min() > THIN_WALLED
        return max(float(floor), low + 2 * WALL), bool(floor - low < 2 * WALL + 0.15 * (high - low) and not holds)

    def _forms(self, box: Floats, corners: Floats, points: Floats) -> Iterator[tuple[Body, Floats]]:
        """Bodies that fill a box (2, 3) at their tops and stay within the solid, each with the middle of its base."""
        (width, depth, height), foot = box[1] - box[0], np.array([*box.mean(0)[:2], box[0, 2]])
        facing = self.inner.normals @ self.solid.rotation @ self.turn[:, 2]
        on_wall = facing[facing < 0.9]
        slope = float(np.tan(np.arcsin(np.median(on_wall).clip(0, 1)))) if len(on_wall) > FEWEST else 0.0
        levels = np.unique(np.r_[box[:, 2], corners[corners[:, 2] > foot[2], 2]].round(6))
        levels = np.unique(np.r_[levels, np.linspace(levels[0], levels[-1], 9).round(6)])
        lost = np.maximum(_narrowing(corners, levels), (slope > SLOPED) * slope * (levels[-1] - levels)[:, None])
        halves = np.array([width, depth]) / 2 - lost
        lowest = np.flatnonzero(np.r_[True, halves[:-2].min(1) < 0.15 * min(width, depth)])[-1]
        levels, lost, halves = levels[lowest:], lost[lowest:], halves[lowest:]
        foot[2], height = levels[0], levels[-1] - levels[0]
        if lost[0].max() < WALL / 2:
            yield of_template("cuboid", width, depth, height), foot
        else:
            yield of_template("frustum", *2 * halves[0], height, width, depth), foot
        if max(width, depth) < 1.5 * min(width, depth):
            radii = np.minimum(halves.mean(1), halves.min(1) + WALL / 2)
            yield turned(np.c_[radii, levels - foot[2]]), foot
        if lost[0].max() < WALL and len(points) > 8 * FEWEST:
            from scipy.ndimage import binary_closing

            counts = np.clip(np.array([width, depth]) * (len(points) / width / depth) ** 0.5 / 1.3, 3, 50).astype(int)
            filled = np.zeros(counts + 2, bool)
            filled[*(((points - box[0])[:, :2] / (width, depth) * counts).clip(0, counts - 1).astype(int) + 1).T] = True
            outline = (outline_of(binary_closing(filled, np.ones((2, 2)))) - 1) / counts - 0.5
            yield from ((body, foot) for body in extruded(outline * (width, depth), height, False))


def _narrowing(corners: Floats, levels: Floats) -> Floats:
    """(levels, 2): how much farther in than at its top the sides of a solid with these corners (n, 3) are."""
    heights, rings = np.unique(corners[:, 2].round(6), return_inverse=True)
    reach = np.zeros((len(heights), 2))
    np.maximum.at(reach, rings, np.abs(corners - box_of(corners).mean(0))[:, :2])
    if norm(np.ptp(reach, axis=0)) < WALL / 2 or (np.bincount(rings) < 4).sum() > 1:
        return np.zeros((len(levels), 2))
    return reach[-1] - np.array([np.interp(levels, heights, column) for column in reach.T]).T
