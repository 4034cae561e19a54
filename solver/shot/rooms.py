"""A room: the box whose edges lie on its lines, and its floor and walls as slabs with what is drawn flat on them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, Ints, box_of
from ..model import Camera, Part
from .boxes import Samples, cuboid, edges_of, polished
from .labelling import Page, Thing
from .network import Label
from .rays import at_depths, depths_at, on_ground, rays_of

FAR = 1e3  # where a side is that does not show
REACH = 0.016  # of the page: ink half agrees with an edge that is so far off
A_SIDE, FLAWED = 0.025, 0.6  # the share of the ink that a side has to explain, and the most that may be left
BEAM, HEIGHTS = 5, np.geomspace(0.15, 8, 50)  # so many rooms are kept while sides are tried; and in eye heights
SLAB, PANEL, MARGIN = 0.04, 0.01, 0.08  # of the walls' height: thicknesses, and the floor round the furniture
FLOOR, UPRIGHT = 2, [0, 1, 3, 4]  # places among the sides
DISTINCT = 0.08  # rooms that differ by less than this share are tried once


@dataclass(frozen=True, eq=False)
class Room:
    page: Page
    camera: Camera
    inside: Floats  # (6,): the low and the high corner
    walls: tuple[int, ...]  # the sides that show, as places in `inside`
    confidence: float

    @classmethod
    def of(cls, page: Page, camera: Camera) -> Room | None:
        """The room that the page's lines show, if they do."""
        if not len(strokes := page.strokes_of(Label.ROOM)):
            return None
        ink = Samples.of(page.lines(strokes), 100)
        box = _fitted(ink, camera, REACH * page.side)
        edges, ahead, outside = edges_of(box[None], camera)
        walls = tuple(side for side in UPRIGHT if abs(box[side]) < FAR and not outside[0, side])
        flaws = float(ink.misses(edges, ahead, 2 * REACH * page.side).min(1).mean())
        room = cls(page, camera, box[:6], walls, (1 - flaws) ** 2)
        return room._as_far_as_drawn(strokes) if walls and flaws < FLAWED else None

    @property
    def height(self) -> float:
        return float(self.inside[5])

    def behind(self, page: Floats) -> tuple[Ints, Floats]:
        """For page points (n, 2): the wall or the floor that is seen there, and its depth."""
        sides, ways = np.array([*self.walls, FLOOR]), rays_of(self.camera, page)[1]
        depths = np.array([depths_at(self.camera, page, side % 3, self.inside[side]) for side in sides])
        depths = np.where(ways.T[sides % 3] * np.sign(sides - 2.5)[:, None] > 0, depths, FAR)
        return sides[depths.argmin(0)], depths.min(0)

    def slabs(self, furniture: list[Floats], loose: Ints) -> list[Part]:
        """The floor and the walls. Sides that are open reach round the boxes (2, 3) of the furniture.

        Those of the `loose` strokes that lie on the room's edges are its own.
        """
        around = box_of(np.concatenate([self.inside.reshape(2, 3), *furniture]))
        around += MARGIN * self.height * np.array([[-1], [1]])
        strokes = np.union1d(self.page.strokes_of(Label.ROOM), loose[[self._has(i) for i in loose]])
        is_open = np.isin(np.arange(6), UPRIGHT) & ~np.isin(np.arange(6), self.walls)
        box, parts = np.where(is_open, around.ravel(), self.inside), []
        nearest = self.behind(np.array([line.mean(0) for line in self.page.lines(strokes)]))[0]
        for side in (*self.walls, FLOOR):
            slab = box.copy()
            slab[(side + 3) % 6] = box[side]
            box[side] = slab[side] = box[side] + np.sign(side - 2.5) * SLAB * self.height
            own = tuple(strokes[nearest == side].tolist())
            parts.append(replace(cuboid(slab[:3], slab[3:]), strokes=own, confidence=self.confidence))
        return parts[::-1]

    def panel(self, thing: Thing) -> Part:
        """A door, a window, a picture or a rug. A door goes down to the floor."""
        page = Samples.of(self.page.lines(thing.strokes)).points
        sides = self.behind(page)[0]
        side = int(np.bincount(sides, np.where((sides == FLOOR) & (thing.label == Label.DOOR), 0.01, 1)).argmax())
        points = at_depths(self.camera, page, depths_at(self.camera, page, side % 3, self.inside[side]))
        box = (box_of(points) + np.quantile(points, (0.08, 0.92), axis=0)) / 2
        box = box.clip(*self.inside.reshape(2, 3) + self.height * np.array([[-1, -1, 0], [1, 1, 0]])).ravel()
        box[FLOOR] *= thing.label != Label.DOOR
        box[3:] = np.maximum(box[3:], box[:3] + PANEL * self.height)
        box[[side, (side + 3) % 6]] = self.inside[side] - np.sign(side - 2.5) * PANEL * self.height * np.arange(2)
        return replace(cuboid(box[:3], box[3:]), strokes=tuple(thing.strokes.tolist()), confidence=thing.chance)

    def _has(self, stroke: int) -> bool:
        edges, ahead, _ = edges_of(np.append(self.inside, 0)[None], self.camera)
        ink = Samples.of([self.page.sketch.strokes[stroke].points], 8)
        return bool(ink.misses(edges, ahead, REACH * self.page.side).min(1).mean() < 0.5)

    def _as_far_as_drawn(self, strokes: Ints) -> Room:
        """With its open sides, and its top, where its lines end. It fills a frame that it runs out of."""
        page, frame = np.concatenate(self.page.lines(strokes)), self.page.frame
        if frame is not None and np.abs(page[:, None] - frame).min() < REACH * self.page.side:
            page = np.r_[page, np.c_[frame[:, 0], frame[[0, 0], 1]]]
        depths = self.behind(page)[1]
        if self.camera.focal:  # a line of the ceiling is no farther than that
            up = depths_at(self.camera, page, 2, self.height)
            depths = np.where(rays_of(self.camera, page)[1][:, 2] > 0, np.minimum(depths, np.abs(up)), depths)
        drawn = box_of(at_depths(self.camera, page, np.minimum(depths, 4 * np.abs(np.median(depths))))).ravel()
        inside = np.where(np.abs(self.inside) < FAR, self.inside, drawn)
        inside[3:] = np.maximum(inside[3:], inside[:3] + SLAB * (inside[3:] - inside[:3]).max())
        return replace(self, inside=inside)


def _fitted(ink: Samples, camera: Camera, reach: float) -> Floats:
    """(7,): the box on the ground whose edges lie on most of the ink. Its sides are tried in turn."""
    feet = on_ground(camera, ink.points)
    # A length of the order of the walls' height.
    unit = abs(np.linalg.inv(camera.view_from_world)[2, 3]) if camera.focal else np.ptp(feet, axis=0).max() / 4

    def cost(boxes: Floats, blur: float = 1) -> Floats:
        edges, ahead, outside = edges_of(boxes, camera)
        is_there = np.abs(boxes[:, :6]) < FAR
        price = A_SIDE * is_there[:, UPRIGHT].sum(1) + A_SIDE / 20 * np.log1p(boxes[:, 5].clip(0))
        is_shut = (outside & is_there)[:, UPRIGHT].any(1) & ~outside[:, 5]  # only from above are walls cut away
        return (
            ink.misses(edges, ahead, blur * reach).min(1).mean(1)
            + price
            + (boxes[:, :3] >= boxes[:, 3:6]).any(1)
            + is_shut
        )

    boxes = np.array([[-FAR, -FAR, 0, FAR, FAR, FAR, 0]])
    for side in (4, 0, 3, 5, 1, 4, 0, 3, 5):
        values = unit * HEIGHTS if side == 5 else np.append(feet[::2, side % 3], FAR * np.sign(side - 2))
        tried = np.r_[boxes, np.where(np.arange(7) == side, values[:, None], boxes[:, None]).reshape(-1, 7)]
        tried = tried[np.unique(np.arcsinh(tried / unit) // DISTINCT, axis=0, return_index=True)[1]]
        boxes = tried[np.argsort(cost(tried, 2), kind="stable")[:BEAM]]
    steps = DISTINCT * np.hypot(boxes, unit) * (np.abs(boxes) < FAR) * (1, 1, 0, 1, 1, 1, 0)
    boxes, costs = polished(boxes, steps, cost, 8)
    return boxes[costs.argmin()]
