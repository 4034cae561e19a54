"""Move, turn and scale parts, and the camera with them. A move is a (4, 4) similarity."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, box_of, norm, overlap, rotation_by, transformed, unit
from ..core.rays import depth_of, lifted, magnification
from ..detail.marks import moved_detail
from ..model import Camera, Model, Part

TOUCHING = 0.01  # boxes meet within this share of the smaller one's size
PAGE_MARGIN = 0.2  # of the page's size: the room left between it and a model that stands beside it
GRAZING = 0.05  # a ray that falls less than this per unit of length says nothing of where it meets a floor


def similarity(start: Floats, end: Floats, scale: float = 1.0, turn: float = 0.0) -> Floats:
    """The move that takes `start` to `end`, scaling about it and turning about the vertical."""
    move = np.eye(4)
    move[:3, :3] = scale * rotation_by(np.array([0, 0, turn]))
    move[:3, 3] = end - move[:3, :3] @ start
    return move


def bounds(parts: Sequence[Part]) -> Floats:
    """(2, 3): the corners of the box around the solids, or around the cutters if that is all there is."""
    return box_of(np.concatenate([part.vertices for part in [p for p in parts if not p.cuts] or parts]))


def foot(parts: Sequence[Part]) -> Floats:
    """The middle of the parts' base."""
    low, high = bounds(parts)
    return np.array([*(low + high)[:2] / 2, low[2]])


def touch(first: Floats, second: Floats) -> bool:
    """Whether two boxes meet."""
    return bool(-overlap(first, second).min() <= TOUCHING * min(norm(first[1] - first[0]), norm(second[1] - second[0])))


def groups(parts: Sequence[Part]) -> dict[int, list[Part]]:
    """The parts of each object."""
    found: dict[int, list[Part]] = {}
    for part in parts:
        found.setdefault(part.group, []).append(part)
    return found


def objects_with(model: Model, strokes: Collection[int] | None) -> dict[int, list[Part]]:
    """The parts of each object that is drawn with any of the strokes. Without `strokes`, of every object."""
    wanted = {part.group for part in model.parts if strokes is None or set(strokes).intersection(part.strokes)}
    return {group: parts for group, parts in groups(model.parts).items() if group in wanted}


def moved_objects(model: Model, moves: Mapping[int, Floats]) -> Model:
    """The model with some of its objects moved, each its own way."""
    parts = (moved_part(part, moves[part.group]) if part.group in moves else part for part in model.parts)
    return replace(model, parts=tuple(parts))


def moved_part(part: Part, move: Floats) -> Part:
    scale = float(norm(move[:3, 0]))
    matrix: Floats = move @ part.matrix
    matrix[:3, :3] /= scale
    return replace(
        moved_detail(part, move),
        parameters={name: scale * value for name, value in part.parameters.items()},
        matrix=matrix,
        vertices=transformed(move, part.vertices),
        curve=None if part.curve is None else scale * part.curve,
        alternatives=tuple(moved_part(other, move) for other in part.alternatives),
    )


def moved_model(model: Model, move: Floats) -> Model:
    """The model elsewhere, with a camera that still lays it on the same page."""
    scale, camera = float(norm(move[:3, 0])), model.camera
    view = np.diag([scale, scale, scale, 1]) @ camera.view_from_world @ np.linalg.inv(move)
    camera = replace(camera, view_from_world=view, scale=camera.scale if camera.focal else camera.scale / scale)
    return replace(model, camera=camera, parts=tuple(moved_part(part, move) for part in model.parts))


def at_height(camera: Camera, page: Floats, depth: float, height: float) -> Floats | None:
    """Where the ray of a page point, taken from a depth, reaches a height. None if it never clearly does."""
    start = lifted(camera, page, depth)
    ray = unit(lifted(camera, page, depth + abs(depth) + 1) - start)
    if abs(ray[2]) < GRAZING:
        return None
    end = start + ray * (height - start[2]) / ray[2]
    return None if camera.focal and depth_of(camera, end) <= 0 else end


def slide(camera: Camera, point: Floats, height: float) -> Floats:
    """The move along the camera's rays that brings a point to a height. What it moves is drawn just the same."""
    depth = float(depth_of(camera, point))
    end = at_height(camera, camera.project(point[None])[0], depth, height)
    return np.eye(4) if end is None else along_rays(camera, point, float(depth_of(camera, end)))


def along_rays(camera: Camera, point: Floats, depth: float) -> Floats:
    """The move along the camera's rays that brings a point to a depth."""
    scale = magnification(camera, float(depth_of(camera, point))) / magnification(camera, depth)
    return similarity(point, lifted(camera, camera.project(point[None])[0], depth), scale)


def aligned(model: Model, like: Model, square: bool = True) -> Model:
    """The model where an earlier reading of the same page stands: on its ground, at its scale, facing its way.

    With `square`, it is turned by right angles only, so that its main directions stay along X and Y.
    """
    return under(model, like.camera, foot(like.parts), square)


def under(model: Model, camera: Camera, near: Floats, square: bool = True) -> Model:
    """The model upright where another camera of its page shows its foot: as high as a point, or else that far away."""
    between = camera.view_from_world[:3, :3].T @ model.camera.view_from_world[:3, :3]
    turn = np.arctan2(between[1, 0] - between[0, 1], between[0, 0] + between[1, 1])
    start = foot(model.parts)
    page, depth = model.camera.project(start[None])[0], float(depth_of(camera, near))
    end = at_height(camera, page, depth, near[2])
    if end is None:
        end = np.array([*lifted(camera, page, depth)[:2], near[2]])
    drawn = magnification(model.camera, float(depth_of(model.camera, start)))
    scale = drawn / magnification(camera, float(depth_of(camera, end)))
    return moved_model(model, similarity(start, end, scale, np.pi / 2 * round(turn * 2 / np.pi) if square else turn))


def beside(model: Model, page: Floats, right: Floats, scale: float) -> Model:
    """The model scaled, and stood on z = 0 clear of the page's world points, on their `right`."""
    right = level(right)
    start, middle = foot(model.parts), (page.min(0) + page.max(0)) / 2 * (1, 1, 0)
    start[2] *= not model.has_real_size  # a set's floor is sunk into the ground
    reach = scale * max(((start - part.vertices) @ right).max() for part in model.parts)
    margin = PAGE_MARGIN * float(norm(np.ptp(page, axis=0)))
    end = middle + right * (((page - middle) @ right).max() + margin + reach)
    return moved_model(model, similarity(start, end, scale))


def on_plane(model: Model, point: Floats, normal: Floats, strokes: Collection[int] | None = None) -> Model:
    """Each object slid along a unit normal until its middle is in the plane through a point.

    A flat view along that normal says nothing of how far away things are, and shows them just the same.
    `strokes` are as for `objects_with`.
    """
    middles = {group: bounds(parts).mean(0) for group, parts in objects_with(model, strokes).items()}
    moves = {
        group: similarity(middle, middle + normal * (normal @ (point - middle))) for group, middle in middles.items()
    }
    return moved_objects(model, moves)


def is_beside(model: Model, page: Floats, right: Floats) -> bool:
    return all((part.vertices @ level(right)).min() > (page @ level(right)).max() for part in model.parts)


def level(direction: Floats) -> Floats:
    return unit(direction * (1, 1, 0)) if norm(direction[:2]) > GRAZING else np.array([1.0, 0, 0])
