"""Turn and zoom a 3D view to a sketch or its parts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..solver.edits.moves import bounds
from ..solver.errors import E3DError
from ..solver.model import Model
from .layers import STORED_VIEW
from .reading.strokes import world_matrix
from .reading.viewpoint import Viewpoint, of_camera, stored
from .scene.markers import board_cameras
from .scene.record import record_of
from .scene.tags import has_shots
from .sheets import own_viewpoint

ZOOM, MOST_ZOOMS = 1.1, 100  # small steps, which together zoom out more than ten thousand times
LEAST_WIDTH = 0.3  # the share of the view's width to fill, however much of it the sidebar covers
LENSES = 15, 250  # mm: the range within which a view is given another lens
FREE_HEIGHT = 0.85  # the share of its height that is clear of the headers


def turn_to_sketch(scene: bpy.types.Scene, source: Any, view: Any) -> None:
    """Put a 3D view where the sketch was drawn from."""
    record = record_of(scene, source)
    if STORED_VIEW not in source and record is None:
        if not (has_shots(scene, source) and board_cameras(scene)):
            raise E3DError("this sketch has no view of its own until it is reconstructed")
        view.view_perspective = "CAMERA"
        return
    viewpoint = record.state.viewpoint if record and STORED_VIEW not in source else stored(source)
    cameras = board_cameras(scene) if has_shots(scene, source) else [scene.camera]
    if any(one and one.same_as(viewpoint) for one in (of_camera(camera, scene) for camera in cameras)):
        view.view_perspective = "CAMERA"
    else:
        middle = view.view_location
        if isinstance(source, bpy.types.Object):
            middle = world_matrix(source) @ (sum(map(Vector, source.bound_box), Vector()) / 8)
        if STORED_VIEW in source:
            middle, view.view_distance = world_matrix(source).translation, source[STORED_VIEW]["distance"]
        turn(view, viewpoint, middle)


def turn_to_model(space: bpy.types.SpaceView3D, model: Model) -> None:
    """Put a 3D view at a model's own camera, with a lens that shows the model as large as it is now."""
    view, middle = space.region_3d, Vector(bounds(model.parts).mean(0))
    distance = abs((view.view_matrix @ middle).z) if view.is_perspective else view.view_distance
    view.view_distance = distance
    turn(view, own_viewpoint(model), middle)
    space.lens = float(np.clip(space.lens * view.view_distance / distance, *LENSES))


def bring_into_view(area: bpy.types.Area | None, objects: Iterable[bpy.types.Object]) -> None:
    """If any of the meshes or sketches cannot be seen, pan and zoom out until all can. A camera view is left alone."""
    if area is None or (view := area.spaces.active.region_3d).view_perspective == "CAMERA":
        return
    bpy.context.view_layer.update()
    shown = [obj for obj in objects if obj.type in ("MESH", "GREASEPENCIL", "CURVE") and not obj.hide_select]
    corners = np.array([obj.matrix_world @ Vector(corner) for obj in shown for corner in obj.bound_box])
    covered = {region.type: region.width for region in area.regions}
    free = 1 - 2 * covered["UI"] / area.width  # the sidebar lies over the view
    for step in range(MOST_ZOOMS if shown else 0):
        clip = np.insert(corners, 3, 1, axis=1) @ np.array(view.perspective_matrix).T
        if (np.abs(clip[:, :2]) < clip[:, 3:] * (max(free, LEAST_WIDTH), FREE_HEIGHT)).all():
            return
        view.view_location = (corners.min(0) + corners.max(0)) / 2
        view.view_distance *= ZOOM if step else 1
        view.update()


def turn(view: Any, viewpoint: Viewpoint, middle: Vector) -> None:
    """Put a 3D view at a viewpoint, to orbit about a point or one that is as far ahead."""
    eye = Matrix(viewpoint.view_from_world).inverted()
    if viewpoint.perspective:  # the eye has to be just where it was
        view.view_distance = abs((eye.inverted() @ middle).z)
        middle = eye @ Vector((0, 0, -view.view_distance))
    view.view_perspective = "PERSP" if viewpoint.perspective else "ORTHO"
    view.view_rotation, view.view_location = eye.to_quaternion(), middle
    view.is_orthographic_side_view = False
    view.is_orthographic_side_view = viewpoint.flat is not None  # Blender would snap any other view to an axis
