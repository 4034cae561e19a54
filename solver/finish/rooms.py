"""A room's floor and walls as slabs behind its furniture, with what is drawn flat on them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..catalogue import CATALOGUE
from ..core.arrays import Floats, Ints, norm, rotation_by
from ..core.rays import lifted
from ..core.reading import Body
from ..core.world import extent, moved
from ..model import Camera
from ..refine.level import SQUARE
from ..scene.backdrop import Backdrop

# As shares of the walls' height.
SLAB, PANEL = 0.04, 0.01  # thicknesses
MARGIN = 0.08  # of floor around the furniture
BEYOND = 0.25  # an object that would stand this share of its size behind a wall hangs on it
LONGEST = 40  # a room that is more times as long as it is high or wide was seen edge on, and is none

Object = tuple[Body, ...]


@dataclass(frozen=True, eq=False)
class Room:
    """The inside of a room. The axes of its own frame run along the walls, from a point on the ground."""

    backdrop: Backdrop
    camera: Camera
    turn: Floats  # (3, 3): world from the room's frame
    ground: float
    box: Floats  # (2, 3): the inside, as far as its lines show it
    walls: tuple[tuple[int, int], ...]  # the side and the axis of the box at which each stands

    @classmethod
    def of(cls, backdrop: Backdrop, camera: Camera, ground: float) -> Room | None:
        """The room that a backdrop shows, if it has corners and they are on the ground ahead of the camera."""
        room = cls(backdrop, camera, np.eye(3), ground, np.zeros((2, 3)), ())
        lines = np.array([[corner.foot, *corner.reaches] for corner in backdrop.corners]).reshape(-1, 3, 2)
        feet, depths = room._on_plane(lines, 2, 0.0)
        if not len(feet) or (camera.focal and depths.min() <= 0):
            return None
        steps = (feet[:, 1:] - feet[:, :1]) @ (1, 1j, 0)
        angle = np.angle((steps**4 / np.abs(steps) ** 3).sum()) / 4
        room = replace(room, turn=rotation_by(np.array([0, 0, angle * (abs(angle) > SQUARE)])))
        feet = feet @ room.turn
        box, walls = np.array([feet.min((0, 1)), feet.max((0, 1))]), set()
        for corner, (foot, *ends) in zip(backdrop.corners, feet, strict=True):
            for step in ends - foot:
                axis = int(np.abs(step).argmax())
                walls.add((int(step[axis] < 0), axis))
                box[int(step[axis] < 0), axis] = foot[axis]
            facing = int(np.abs(room._rays(corner.top)[1][:2]).argmax())
            box[1, 2] = max(box[1, 2], room._on_plane(corner.top, facing, foot[facing])[0][2])
        sizes = box[1] - box[0]
        return replace(room, box=box, walls=tuple(sorted(walls))) if 0 < sizes.max() < LONGEST * sizes.min() else None

    def hung(self, bodies: Object) -> Object:
        """An object that would stand well behind a wall, slid along the rays until its back is against it."""
        bounds = self._extent(bodies)
        start, ray = (one[0] for one in self._rays(self._page(bodies)))
        shift, scale = np.zeros(3), 1.0
        for side, axis in self.walls:
            gap = self.box[side, axis] - (scale * bounds + shift)[side, axis]
            if gap * (1 - 2 * side) > BEYOND * scale * norm(bounds[1] - bounds[0]) and ray[axis] * gap < 0:
                if self.camera.focal:
                    scale = (self.box[side, axis] - start[axis]) / (bounds[side, axis] - start[axis])
                    shift = (1 - scale) * start
                else:
                    shift = shift + ray * gap / ray[axis]
        shift = self.turn @ shift + (0, 0, (1 - scale) * self.ground)
        return tuple(moved(body, scale, np.eye(3), shift) for body in bodies) if scale > 0 else bodies

    def slabs(self, furniture: list[Object]) -> list[Object]:
        """The floor and the walls as one object, and then each panel."""
        box, height = self.box.copy(), self.box[1, 2]
        margins = np.full((2, 3), MARGIN * height) * [[-1], [1]]
        margins[tuple(np.transpose(self.walls))] = 0
        for low, high in (self._extent(bodies) + margins for bodies in furniture):
            box[0, :2], box[1, :2] = np.minimum(box[0], low)[:2], np.maximum(box[1], high)[:2]
        boxes = []
        for side, axis in (*self.walls, (0, 2)):
            slab = box.copy()
            slab[1 - side, axis] = box[side, axis]
            box[side, axis] = slab[side, axis] = box[side, axis] + (2 * side - 1) * SLAB * height
            boxes.append(slab)
        nearest = self._surfaces(self.backdrop.lines)
        shell = tuple(self._body(slab, self.backdrop.lines[nearest == i]) for i, slab in enumerate(boxes))
        return [shell[::-1], *((self._panel(edges, boxes),) for edges in self.backdrop.panels)]

    def _panel(self, edges: Ints, slabs: list[Floats]) -> Body:
        surface = int(np.bincount(self._surfaces(edges)).argmax())
        side, axis = (*self.walls, (0, 2))[surface]
        page = np.concatenate([self.backdrop.drawing.edges[i].points for i in edges])
        points = self._on_plane(page, axis, slabs[surface][1 - side, axis])[0]
        points = np.clip(points, *(slabs[surface] + [[-1], [1]] * self.box[1, 2:]))
        box = np.array([points.min(0), points.max(0)])
        box[1 - side, axis] += (1 - 2 * side) * PANEL * self.box[1, 2]
        return self._body(box, edges)

    def _surfaces(self, edges: Ints) -> Ints:
        """For each edge, the number of the wall that is seen behind its middle, or one more for the floor."""
        middles = np.array([self.backdrop.drawing.edges[i].points.mean(0) for i in edges])
        rays, depths = self._rays(middles)[1], []
        for side, axis in (*self.walls, (0, 2)):
            toward = rays[:, axis] * (2 * side - 1) > 0
            depths.append(np.where(toward, self._on_plane(middles, axis, self.box[side, axis])[1], np.inf))
        return np.argmin(depths, axis=0)

    def _rays(self, places: Floats) -> tuple[Floats, Floats]:
        """For places (..., 2) in the drawing: where each one's ray starts, and its step for a unit of depth."""
        page = self.backdrop.drawing.origin + self.backdrop.drawing.size * places
        near, far = ((lifted(self.camera, page, depth) - (0, 0, self.ground)) @ self.turn for depth in (1, 2))
        return 2 * near - far, far - near

    def _on_plane(self, places: Floats, axis: int, level: float) -> tuple[Floats, Floats]:
        """Where their rays reach a level on an axis, and at what depth."""
        start, ray = self._rays(places)
        depths = (level - start[..., axis]) / (ray[..., axis] + 1e-12)
        return start + depths[..., None] * ray, depths

    def _page(self, bodies: Object) -> Floats:
        drawing = self.backdrop.drawing
        return (self.camera.project(bodies[0].position[None]) - drawing.origin) / drawing.size

    def _extent(self, bodies: Object) -> Floats:
        return extent(tuple(moved(body, 1, self.turn.T, np.array([0, 0, -self.ground])) for body in bodies))

    def _body(self, box: Floats, edges: Ints) -> Body:
        foot = self.turn @ (*box.mean(0)[:2], box[0, 2] + self.ground)
        return Body(CATALOGUE["cuboid"].shape(), box[1] - box[0], foot, self.turn, edges=frozenset(edges.tolist()))
