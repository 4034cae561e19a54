"""From where strokes in the world are read as a page."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ...solver.core.arrays import Floats, box_of, norm, unit
from ...solver.core.rays import depth_of
from ...solver.errors import E3DError
from ...solver.model import Camera
from ...solver.sketch import FlatView, Frame, KnownCamera
from ..layers import STORED_VIEW
from ..scene.markers import board_cameras
from ..scene.tags import tag_of
from .strokes import world_matrix

FLAT = 0.01  # strokes face a view squarely when their depths differ by less than this share of their size
ALONG_AXIS = 0.02  # radians: a parallel view this near to level or plumb shows no solid from a corner
FACING = 0.99  # the cosine of the angle within which two views are on one side
SAME_WAY = 1e-3  # radians: two views that differ by less are one, read back with rounding
ON_THE_GROUND = 1e-3  # an eye that is no higher than this sees nothing that stands there
FRONT = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Viewpoint:
    view_from_world: Floats  # (4, 4), rigid
    perspective: bool = False
    in_world: bool = True  # the drawing may show the world from here; otherwise it is only a page
    ground: float = 0.0
    flat: FlatView | None = None  # the drawing was made in one of Blender's views along an axis, or its file says so
    frame: Frame | None = None  # what the scene camera shows of the page, if the drawing was made through it

    @classmethod
    def at(cls, world_from_view: Any, perspective: bool, in_world: bool = True, ground: float = 0.0) -> Viewpoint:
        """From a camera's matrix, which may be scaled."""
        matrix = np.array(world_from_view)
        back = unit(matrix[:3, 2])
        right = unit(np.cross(matrix[:3, 1], back))
        matrix[:3, :3] = np.stack([right, np.cross(back, right), back], axis=1)
        if not np.isfinite(matrix).all() or norm(right) < 0.5:
            raise E3DError("the sketch or the camera is scaled to nothing")
        from_corner = min(abs(back[2]), norm(back[:2])) > ALONG_AXIS
        flat = _flat_view(matrix) if in_world and not perspective else None
        return cls(
            np.linalg.inv(matrix), perspective, in_world and bool(perspective or from_corner or flat), ground, flat
        )

    @property
    def camera(self) -> Camera:
        """Lays the world on the page. Lens, sensor and shift only frame a picture, so they have no part in it."""
        if self.perspective:
            return Camera("perspective", self.view_from_world, focal=1.0)
        return Camera("orthographic", self.view_from_world)

    @property
    def known(self) -> KnownCamera | None:
        """What the solver is told."""
        camera = self.camera
        if not self.in_world:
            return KnownCamera("perspective", camera.focal) if self.perspective else None
        view = self.view_from_world
        is_grounded = np.linalg.inv(view)[2, 3] < self.ground + ON_THE_GROUND and abs(view[2, 2]) < ALONG_AXIS
        if self.frame and self.perspective and is_grounded:  # as in the 2D Animation set-up, it only films a board
            return None
        return KnownCamera(camera.projection, camera.focal, view_from_world=view, ground=self.ground, binding=False)

    def faces(self, points: Floats) -> bool:
        depths = depth_of(self.camera, points)
        return bool(np.ptp(depths) <= FLAT * norm(np.ptp(points, axis=0)) and (depths[0] > 0 or not self.perspective))

    def moved(self, move: Floats) -> Viewpoint:
        """After a similarity or a mirror (4, 4)."""
        return Viewpoint.at(move @ np.linalg.inv(self.view_from_world), self.perspective, self.in_world, self.ground)

    def is_toward(self, other: Viewpoint) -> bool:
        """Both look about the same way, so that a page of one can be read from the other."""
        return bool(self.view_from_world[2, :3] @ other.view_from_world[2, :3] > FACING)

    def has_rays_of(self, other: Viewpoint, distance: float) -> bool:
        """What is drawn at about this distance in one shows the same in the other: it has only panned or zoomed."""
        own, theirs = (np.linalg.inv(one.view_from_world) for one in (self, other))
        gap = norm(own[:3, 3] - theirs[:3, 3]) / distance if self.perspective else norm(own[:3, 2] - theirs[:3, 2])
        return self.perspective == other.perspective and bool(gap < SAME_WAY)

    def same_as(self, other: Viewpoint) -> bool:
        return self.perspective == other.perspective and np.allclose(
            self.view_from_world, other.view_from_world, rtol=1e-5, atol=1e-5
        )


def choose(points: Floats, source: Any, scene: bpy.types.Scene, view: Any, earlier: Viewpoint | None) -> Viewpoint:
    """The stored view; else one that the strokes face, or their own plane; else the view that there is now.

    `view` is a 3D view's region data, or None without a window.
    """
    cameras = list(filter(None, (of_camera(obj, scene) for obj in board_cameras(scene))))
    if STORED_VIEW in source:
        own = stored(source)
        return replace(own, frame=own.frame or next((one.frame for one in cameras if one.same_as(own)), None))
    in_window = of_window(view)
    for viewpoint in (*cameras, earlier, in_window):
        if viewpoint and viewpoint.faces(points):
            return viewpoint
    if (plane := _own_plane(points)).faces(points):
        return plane
    current = in_window or next(iter(cameras), earlier)
    if current is None:
        raise E3DError("the strokes are not flat, and the scene has no camera to read them through")
    return current


def of_camera(obj: bpy.types.Object | None, scene: bpy.types.Scene) -> Viewpoint | None:
    """A camera that E3D added looks at the parts, and says nothing of how a sketch was drawn."""
    if obj is None or obj.type != "CAMERA" or obj.data.type not in ("PERSP", "ORTHO") or tag_of(obj):
        return None
    viewpoint = Viewpoint.at(obj.matrix_world, obj.data.type == "PERSP")
    corners = np.array(obj.data.view_frame(scene=scene))
    box = box_of(corners[:, :2] / (-corners[:, 2:] if viewpoint.perspective else 1))
    left, bottom, right, top = box.ravel().tolist()
    return replace(viewpoint, frame=(left, bottom, right, top) if left < right and bottom < top else None)


def of_window(view: Any) -> Viewpoint | None:
    return None if view is None else Viewpoint.at(view.view_matrix.inverted(), view.is_perspective)


def store(obj: bpy.types.Object, viewpoint: Viewpoint, **more: Any) -> None:
    """The view is kept in the object's own frame, so that it follows when the sketch is moved."""
    matrix = np.linalg.inv(viewpoint.view_from_world @ np.array(obj.matrix_basis))
    settings = {name: getattr(viewpoint, name) for name in ("perspective", "in_world", "ground")}
    settings |= {"frame": viewpoint.frame} if viewpoint.frame else {}
    obj[STORED_VIEW] = {"matrix": matrix.ravel().tolist(), **settings, **more}


def stored(obj: bpy.types.Object) -> Viewpoint:
    view = obj[STORED_VIEW]
    matrix = np.array(world_matrix(obj)) @ np.reshape(view["matrix"], (4, 4))
    viewpoint = Viewpoint.at(matrix, bool(view["perspective"]), bool(view["in_world"]), view["ground"])
    return replace(viewpoint, flat=view.get("flat", viewpoint.flat), frame=tuple(view.get("frame", ())) or None)


def _flat_view(world_from_view: Floats) -> FlatView | None:
    """Front or Back, Right or Left, if upright; or Top."""
    up, back = world_from_view[:3, 1], world_from_view[:3, 2]
    axis = int(np.abs(back).argmax())
    if norm(np.delete(back, axis)) > ALONG_AXIS:
        return None
    if axis == 2:
        return "top" if back[2] > 0 else None
    return None if norm(up - (0, 0, 1)) > ALONG_AXIS else "front" if axis else "side"


def _own_plane(points: Floats) -> Viewpoint:
    """Seen from the front, the right or the top, whichever is nearest, and upright."""
    arms = points - points.mean(0)
    normal = np.linalg.eigh(arms.T @ arms)[1][:, 0]
    nearest = np.abs(normal).argmax()
    normal *= np.sign(normal[nearest]) * (1, -1, 1)[nearest]
    matrix = np.eye(4)
    matrix[:3, 1], matrix[:3, 2] = (0, 0, 1) if norm(normal[:2]) > ALONG_AXIS else (0, 1, 0), normal
    return Viewpoint.at(matrix, perspective=False, in_world=_flat_view(matrix) is not None)
