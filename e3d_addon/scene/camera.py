"""A Blender camera through which the parts line up with the sketch."""

from __future__ import annotations

from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from ...solver.core.arrays import Floats, norm
from ...solver.core.rays import depth_of, magnification, world_from_page
from ...solver.edits.moves import bounds
from ...solver.model import Camera, Model
from ..reading.strokes import world_matrix
from . import work
from .record import Record
from .spans import RENDER, hide, is_animated
from .state import State
from .tags import CAMERA, CAMERA_NAME, COPY, COPY_NAME, tag_of

MARGIN = 1.25  # the picture is this many times as large as the drawing
# Blender has no oblique camera. One this many model sizes away, with its lens shifted, is off by about one part in
# as many, and single precision still holds.
FAR_AWAY = 400.0
STAND_OFF = 4.0  # an orthographic camera's distance, in model sizes
NEAR_CAMERA = 0.1  # the copy is this share of the way to the parts, so that it does not lie over them in other views
# The camera sees from this many model sizes before the model's middle to this many behind it: room to add a set.
CLIP_BEFORE, CLIP_BEHIND = 10, 100
NEAREST_CLIP = 1e-3  # as a share of the way to the model: any nearer, and the depth buffer is too coarse there
ICON, USUAL_LENS = 0.25, 50  # the camera is drawn this share of the model's size, and smaller for a longer lens in mm


def sync_camera(record: Record, state: State, points: Floats) -> None:
    """Give parts that do not stand behind the strokes a camera, and a copy of the sketch in front of it.

    A shot has a camera wherever it stands, and its copy does not render.
    `points` are the strokes' points in the world. What the artist has moved or animated is not moved again.
    """
    own = {key: obj for key, obj in record.objects.items() if key.startswith((CAMERA, COPY))}
    kept = {key for key, obj in own.items() if work.is_edited(obj) or is_animated(obj) or obj.constraints}
    wanted: set[str] = set()
    is_drawn_on = state.under or state.added  # both would be in the way, and the overlay lines such strokes up
    is_apart = not (state.behind_strokes or is_drawn_on)
    if state.drawn_count and len(points) and (is_apart or record.is_shot):
        sources = [source for source in record.sources if isinstance(source, bpy.types.Object) and is_apart]
        copies = {f"{COPY} {i}": source for i, source in enumerate(sources)}
        wanted = {CAMERA, *copies}
        if CAMERA not in kept:
            page, model = state.viewpoint.camera, state.in_sketch
            camera = aim(own.get(CAMERA) or add_camera(record), model, page.project(points), record.scene)
            far = float(depth_of(camera, bounds(model.parts).mean(0)))
            depth = far * (1 - 2 / FAR_AWAY if model.camera.projection == "oblique" else NEAR_CAMERA)
            to_page = np.linalg.inv(world_from_page(page, float(depth_of(page, points).mean())))
            move = Matrix(world_from_page(camera, depth) @ to_page)
            for key in copies.keys() - kept:
                _place_copy(own.get(key) or _add_copy(record, copies[key], key), copies[key], move)
    if record.is_shot and not tag_of(record.collection).get("span"):
        for copy in (obj for key, obj in record.objects.items() if key.startswith(COPY)):
            hide(copy, True, [RENDER])
    record.remove([own[key] for key in own.keys() - wanted])


def add_camera(record: Record) -> bpy.types.Object:
    obj = record.add(CAMERA_NAME, bpy.data.cameras.new(CAMERA_NAME), CAMERA)
    record.scene.camera = record.scene.camera or obj
    return obj


def aim(obj: bpy.types.Object, model: Model, page: Floats, scene: bpy.types.Scene) -> Camera:
    """Set a camera so that the parts lie on the page points and its picture frames them. Returns what it has become."""
    box = bounds(model.parts)
    size, middle = float(norm(box[1] - box[0])), box.mean(0)
    camera = _standing_off(model.camera, middle, size)
    depth = float(depth_of(camera, middle))
    render, data = scene.render, obj.data
    shape = np.array([render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y])
    page, margin = (np.reshape(camera.frame, (2, 2)), 1.0) if camera.frame else (page, MARGIN)
    frame = margin * float((np.ptp(page, axis=0) * shape.max() / shape).max())
    data.sensor_fit, data.type = "AUTO", "PERSP" if camera.focal else "ORTHO"
    data.ortho_scale = frame / magnification(camera, depth)
    if camera.focal:
        data.lens = data.sensor_width * camera.focal * camera.scale / frame
    data.shift_x, data.shift_y = ((page.min(0) + page.max(0)) / 2 - camera.centre) / frame
    data.clip_start, data.clip_end = max(depth - CLIP_BEFORE * size, NEAREST_CLIP * depth), depth + CLIP_BEHIND * size
    data.display_size = ICON * size * min(1, USUAL_LENS / data.lens)
    obj.matrix_basis = Matrix(np.linalg.inv(camera.view_from_world))
    work.stamp(obj)
    return camera


def _standing_off(camera: Camera, middle: Floats, size: float) -> Camera:
    """A camera that draws the same, that Blender has, and that is outside the model."""
    if camera.focal:
        return camera
    oblique, shear = camera.projection == "oblique", np.array(camera.shear)
    distance = size * (FAR_AWAY if oblique else STAND_OFF)
    view = camera.view_from_world.copy()
    view[:3, 3] = -view[:3, :3] @ middle + distance * np.array([*shear, -1])
    x, y = camera.project(middle[None])[0] - camera.scale * distance * shear
    return replace(camera, view_from_world=view, centre=(x, y), focal=distance if oblique else None, shear=(0, 0))


def _add_copy(record: Record, source: bpy.types.Object, key: str) -> bpy.types.Object:
    copy = record.add(source.name + COPY_NAME, source.data, key)
    copy.hide_select, copy.hide_render = True, source.hide_render or record.is_shot
    return copy


def _place_copy(copy: bpy.types.Object, source: bpy.types.Object, move: Matrix) -> None:
    if copy.type == source.type and copy.data != source.data:
        copy.data = source.data
    tag_of(copy)["drawing"] = copy.data.name
    copy.matrix_basis = move @ world_matrix(source)
    work.stamp(copy)
