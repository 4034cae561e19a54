"""The plain block that a thing's lines suggest, however much of it is hidden or out of the frame."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product

import numpy as np

from ..core.arrays import Bools, Floats, norm, rotation_by
from ..core.drawing import OUTLINE, outlines_of
from ..core.rays import magnification
from ..model import Camera, Part
from .boxes import FACES, Samples, corners_of, cuboid, edges_of, outside_of, polished
from .labelling import Page, Thing
from .network import Label
from .rays import at_depths

DEPTH = 5.0  # at which it is fitted. It is slid along the rays afterwards.
REACH, LEAST_REACH = 0.035, 0.006  # at which ink half agrees with an edge: of the thing's size, and of the page's
RATIOS, TURNS = np.geomspace(1 / 4, 4, 7), np.radians([0, -30, -15, 15, 30, 45])  # of the first guesses
TRIED, ROUNDS = 4, 9
# What counts against a block, where all of its ink being unexplained is one.
UNDRAWN, OUTSIDE, OFF_GUESS, TURNED, LOPSIDED = 0.5, 3.0, 0.6, 0.08, 0.01
GUESSED = 0.08  # of its size: a side that is guessed to lie so far past the ink counts half
EVEN = 0.22  # a block with so many flaws is as likely wrong as right
THINNEST = 0.02  # of its size
ALONG = (np.arange(5)[:, None] + 0.5) / 5  # where each edge is looked for in the ink


@dataclass(frozen=True, eq=False)
class Mass:
    part: Part
    flaws: float  # the share of the ink that it does not explain, and half that of its edges that are not drawn


@dataclass(frozen=True, eq=False)
class Fit:
    camera: Camera
    thing: Thing
    ink: Samples
    reach: float
    frame: Floats  # (2, 2)
    covers: Floats  # (c, len(OUTLINE)): the outlines of the things in front of it

    def flaws(self, boxes: Floats, blur: float = 1) -> tuple[Floats, Floats]:
        """Twice (b,): the flaws of boxes (b, 7), and how unlikely they are for other reasons."""
        edges, ahead, outside = edges_of(boxes, self.camera)
        facing, size = outside[:, FACES], float(norm(np.ptp(self.thing.box, axis=0)))
        shown = ahead & facing.any(2)
        misses = self.ink.misses(edges, shown, blur * self.reach)
        lengths = norm(edges[:, :, 1] - edges[:, :, 0]) * shown
        exposed = lengths * self._is_exposed(edges[:, :, :1] + ALONG * np.diff(edges, axis=2)).mean(2)
        drawn = (1 - misses).sum(2) * self.ink.length / len(self.ink.points)
        undrawn = (exposed - drawn).clip(0).sum(1) / (exposed.sum(1) + self.reach)
        beyond = outside_of(edges, shown & ~facing.all(2), self.ink.points).mean(1) / size
        reaches = np.c_[edges.min((1, 2)), edges.max((1, 2))] - self.thing.whole.ravel()
        sizes = boxes[:, 3:6] - boxes[:, :3]
        odd = np.abs(reaches) @ self._trust / size + TURNED * (boxes[:, 6] != 0) + OUTSIDE * beyond
        odd += LOPSIDED * np.log(np.abs(sizes[:, 0] / sizes[:, 1]) + 1e-9) ** 2
        return misses.min(1).mean(1) + UNDRAWN * undrawn, odd + 9 * (sizes.min(1) < THINNEST * sizes.max(1))

    def cost(self, boxes: Floats, blur: float) -> Floats:
        return np.add(*self.flaws(boxes, blur))

    @cached_property
    def _trust(self) -> Floats:
        """(4,): in each side of the box round all the thing on the page. It is less where that is only guessed."""
        guessed = np.abs(self.thing.whole - self.thing.box) / np.ptp(self.thing.box, axis=0).max()
        return OFF_GUESS / (1 + guessed.ravel() / GUESSED)

    def _is_exposed(self, points: Floats) -> Bools:
        within = ((points > self.frame[0]) & (points < self.frame[1])).all(-1)
        reaches = (points @ OUTLINE[::4].T)[..., None, :]
        return within & (reaches > self.covers[:, ::4]).any(-1).all(-1)


def mass_of(thing: Thing, page: Page, camera: Camera, covers: list[Floats]) -> Mass:
    """It is at no particular depth. `covers` are points (n, 2) of each thing that may hide it."""
    edges = thing.strokes[page.labels[thing.strokes] == Label.EDGE]
    reach = max(REACH * float(norm(np.ptp(thing.box, axis=0))), LEAST_REACH * page.side)
    fit = Fit(
        camera,
        thing,
        Samples.of(page.lines(edges if len(edges) else thing.strokes)),
        reach,
        page.bounds,
        outlines_of(covers),
    )
    boxes = _filling(thing.whole, camera)
    boxes = boxes[np.argsort(fit.cost(boxes, 2), kind="stable")[:TRIED]]
    for blur, step in ((2, 0.2), (1, 0.05)):
        steps = np.c_[np.tile(step * (boxes[:, 3:6] - boxes[:, :3]), 2), step / 3 * (boxes[:, 6] != 0)]
        boxes, costs = polished(boxes, steps, partial(fit.cost, blur=blur), ROUNDS)
        boxes = boxes[np.argsort(costs, kind="stable")[: len(boxes) // 2]]
    flaws, box = float(fit.flaws(boxes)[0][0]), boxes[0]
    drawn = Samples.of(page.lines(thing.strokes), 4 * len(fit.ink.points))
    on_edges = 0.6 - drawn.misses(*edges_of(boxes, camera)[:2], reach)[0].min(0)
    strokes = thing.strokes[np.bincount(drawn.strokes, on_edges, len(thing.strokes)) > 0]
    part = cuboid(box[:3], box[3:6], box[6])
    return Mass(replace(part, strokes=tuple(strokes.tolist()), confidence=1 / (1 + (flaws / EVEN) ** 4)), flaws)


def _filling(box: Floats, camera: Camera) -> Floats:
    """Boxes (b, 7) of several proportions and turns, each of which fills a box (2, 2) on the page."""
    ratios, turns = np.array(list(product(RATIOS, TURNS))).T
    wanted, scale = np.ptp(box, axis=0) + 0.02 * norm(np.ptp(box, axis=0)), magnification(camera, DEPTH)
    sizes = (
        np.c_[np.c_[ratios, 1 + 0 * ratios] / (1 + ratios[:, None]) * wanted[0], 0.7 * wanted[1] + 0 * ratios] / scale
    )
    sizes, aims = np.minimum(sizes, DEPTH), np.tile(box.mean(0), (len(turns), 1))
    for _ in range(8):
        middles = np.einsum("bi,bij->bj", at_depths(camera, aims, DEPTH), rotation_by(turns[:, None] * (0, 0, 1)))
        boxes = np.c_[middles - sizes / 2, middles + sizes / 2, turns]
        page = camera.project(corners_of(boxes).reshape(-1, 3)).reshape(-1, 8, 2)
        aims = aims + 0.7 * (box.mean(0) - (page.min(1) + page.max(1)) / 2).clip(-wanted, wanted)
        sizes = sizes * (wanted / np.ptp(page, axis=1)).clip(0.5, 1.5)[:, [0, 0, 1]] ** 0.7
    return boxes
