"""A model that was solved outside Blender, put into a scene."""

from __future__ import annotations

from dataclasses import replace

import bpy
import numpy as np

from ..solver.core.arrays import norm
from ..solver.core.rays import depth_of, magnification, world_from_page
from ..solver.edits.moves import bounds
from ..solver.edits.numbering import renumbered
from ..solver.model import Camera, Model
from ..solver.sketch import Frame, Sketch, Stroke
from .drawings import note_frame
from .reading.likeness import likeness
from .reading.strokes import read_strokes
from .reading.viewpoint import Viewpoint, store
from .scene.camera import add_camera, aim
from .scene.pencil import draw, new_pencil
from .scene.record import Record
from .scene.state import State
from .scene.sync import sync

SKETCH_GAP = 0.1  # between a sketch and its nearest part, as a share of the model's size, so that no line is inside one


def build_parts(model: Model, name: str = "E3D") -> list[bpy.types.Object]:
    """Add the parts to the current scene, in a collection of their own. Returns one object for each."""
    record = Record.new(bpy.context.scene, name)
    record.state = state = sync(record, State(_viewpoint(model.camera, 0), model), None)
    return [record.objects[key] for key in state.keys]


def build_document(sketch: Sketch, model: Model) -> Record:
    """Fill an empty scene with the parts, the sketch and a camera that lines them up. Reconstruct works on it."""
    scene, strokes = bpy.context.scene, sketch.as_strokes()
    pencil, order = lined_up_pencil("Sketch", scene.collection, strokes, model.camera, _sketch_depth(model))
    record = Record.new(scene, pencil.name)
    record.sources = [pencil]
    note_frame(record)
    if model.camera.frame:
        shape = np.ptp(np.reshape(model.camera.frame, (2, 2)), axis=0)
        pixels = (scene.render.resolution_x * shape / shape.max()).round().astype(int)
        scene.render.resolution_x, scene.render.resolution_y = pixels.tolist()
    aim(add_camera(record), model, np.concatenate([stroke.points for stroke in strokes]), scene)
    bpy.context.view_layer.objects.active = pencil
    bpy.context.view_layer.update()

    # From here on the page is the one that the Grease Pencil object is read as.
    camera, drawn = model.camera, read_strokes([pencil])
    ends = (np.reshape(model.open_ends, (-1, 2)) - camera.centre) / magnification(camera, 1)
    model = replace(
        renumbered(model, {number: i for i, number in enumerate(order)}),
        camera=replace(camera, scale=1.0, centre=(0.0, 0.0), focal=camera.focal and 1.0, frame=own_frame(camera)),
        open_ends=tuple(map(tuple, ends.tolist())),
        in_known_world=camera.projection != "oblique",
    )
    keys = tuple(stroke.key for stroke in drawn)
    state = State(_viewpoint(camera, _sketch_depth(model)), model, keys, likeness=likeness(drawn))
    record.state = sync(record, state, None)
    return record


def lined_up_pencil(
    name: str, collection: bpy.types.Collection, strokes: list[Stroke], camera: Camera, depth: float, ground: float = 0
) -> tuple[bpy.types.Object, list[int]]:
    """A sketch that stands at a depth in front of the camera of its page, and the order of its strokes."""
    size, centred = 1 / magnification(camera, depth), replace(camera, centre=(0.0, 0.0))
    frame = world_from_page(centred, depth) @ np.diag([1 / size, 1 / size, 1 / size, 1])
    pencil = new_pencil(name, collection, frame)
    store(pencil, replace(_viewpoint(camera, depth), ground=ground), distance=depth)
    return pencil, draw(pencil, [replace(s, points=(s.points - camera.centre) * size) for s in strokes])


def _sketch_depth(model: Model) -> float:
    """How far ahead of the model's camera its sketch is put: just in front of the parts."""
    box = bounds(model.parts)
    nearest = float(min(depth_of(model.camera, part.vertices).min() for part in model.parts))
    depth = nearest - SKETCH_GAP * float(norm(box[1] - box[0]))
    return max(depth, abs(nearest) / 2) if model.camera.focal else depth


def _viewpoint(camera: Camera, depth: float) -> Viewpoint:
    """The view that faces the page. For an oblique camera, it is beside it."""
    view = camera.view_from_world.copy()
    view[:2, 3] -= depth * np.array(camera.shear)
    viewpoint = Viewpoint.at(np.linalg.inv(view), bool(camera.focal), camera.projection != "oblique")
    return replace(viewpoint, frame=own_frame(camera))


def own_frame(camera: Camera) -> Frame | None:
    """A camera's frame, on the page that its sketch is read as in Blender."""
    if camera.frame is None:
        return None
    corners = (np.reshape(camera.frame, (2, 2)) - camera.centre) / magnification(camera, 1)
    left, bottom, right, top = corners.ravel().tolist()
    return left, bottom, right, top
