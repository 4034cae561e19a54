"""Between the solver's views, which belong to one drawing each, and the camera of the world that the parts stand in."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..model import Camera
from ..sketch import Projection
from .arrays import Floats, box_of, norm
from .drawing import Drawing
from .reading import Body, Mark, Reading
from .view import View

MODEL_SIZE = 2.0  # metres across, where the sketch does not say
STAND_OFF = 3.0  # a parallel camera's distance, in sizes of the model
DEFAULT_DISTANCE = 5.0  # metres, for what is drawn where no ray meets the ground


def camera_of(view: View, drawing: Drawing) -> Camera:
    """A drawing's view as a camera of the sketch's page, in a world whose ground is at the drawing's lowest point."""
    matrix = np.eye(4)
    matrix[:3, :3] = view.rotation
    matrix[:3, 3] = view.rotation[:, 2] * view.rays(drawing.vertices)[0][:, 2].min()
    x, y = drawing.origin + drawing.size * view.centre
    if view.convergence:
        matrix[2, 3] -= 1 / view.convergence
        return Camera("perspective", matrix, 1.0, (x, y), drawing.size / view.convergence)
    projection: Projection = "oblique" if view.shear.any() else "orthographic"
    return Camera(projection, matrix, drawing.size, (x, y), shear=(view.shear[0], view.shear[1]))


def extent(bodies: tuple[Body, ...]) -> Floats:
    """(2, 3): the corners of the box around the solids."""
    return box_of(np.concatenate([body.bounds for body in bodies if not body.cutter]))


def moved(body: Body, scale: float, rotation: Floats, shift: Floats) -> Body:
    """A body and its alternatives under a similarity."""
    return replace(
        body,
        parameters=scale * body.parameters,
        position=scale * rotation @ body.position + shift,
        rotation=rotation @ body.rotation,
        alternatives=tuple(moved(other, scale, rotation, shift) for other in body.alternatives),
        marked=tuple(Mark(stroke, scale * points) for stroke, points in body.marked),
    )


def stand(reading: Reading, drawing: Drawing, camera: Camera, ground: float | None) -> tuple[Body, ...]:
    """The bodies in the camera's world, slid along its rays until they stand at the height `ground`, if given."""
    view, world_from_view = reading.view, np.linalg.inv(camera.view_from_world)
    turn, eye = world_from_view[:3, :3], world_from_view[:3, 3]
    rotation = turn @ view.rotation
    lowest = min((body.vertices @ rotation[2]).min() for body in reading.bodies if not body.cutter)
    if camera.focal and ground is not None:
        ahead = -turn[:, 2] / view.convergence
        drop = lowest + ahead[2]
        reaches = drop * (ground - eye[2]) > 1e-9
        scale = (ground - eye[2]) / drop if reaches else DEFAULT_DISTANCE * view.convergence
        shift = eye + scale * ahead
    else:
        scale = drawing.size / camera.scale
        shift = eye + turn[:, :2] @ ((drawing.origin + drawing.size * view.centre - camera.centre) / camera.scale)
        ray = turn @ np.array([*-view.shear, 1])
        rise = 0 if ground is None else ground - scale * lowest - shift[2]
        shift = shift + rise * (ray / ray[2] if abs(ray[2]) > 1e-3 else np.array([0, 0, 1]))
    return tuple(moved(body, scale, rotation, shift) for body in reading.bodies)


def centred(objects: list[tuple[Body, ...]], camera: Camera, ground: float) -> tuple[list[tuple[Body, ...]], Camera]:
    """Objects in the middle of the ground at the usual size, and the camera that still lines them up."""
    low, high = extent(sum(objects, ()))
    scale = MODEL_SIZE / float((high - low).max())
    foot = np.array([*(low + high)[:2] / 2, ground])
    matrix = camera.view_from_world.copy()
    if camera.focal:
        matrix[:3, 3] = scale * (matrix[:3, :3] @ foot + matrix[:3, 3])
        camera = replace(camera, view_from_world=matrix)
    else:
        middle, distance = (low + high) / 2, STAND_OFF * scale * float(norm(high - low))
        matrix[:3, 3] = -scale * matrix[:3, :3] @ (middle - foot) - [0, 0, distance]
        x, y = camera.project(middle[None])[0] + camera.scale / scale * distance * np.array(camera.shear)
        camera = replace(camera, view_from_world=matrix, scale=camera.scale / scale, centre=(x, y))
    return [tuple(moved(body, scale, np.eye(3), -scale * foot) for body in bodies) for bodies in objects], camera
