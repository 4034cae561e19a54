"""Slide each object along the camera's rays until it stands on the ground or on another, or hangs on a wall."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, norm
from ..core.rays import depth_of
from ..edits.moves import along_rays, bounds, foot, moved_part, similarity
from ..model import Camera, Part
from .boxes import cuboid
from .rays import at_depths, depths_at, ground_depths
from .rooms import Room

RAISED = 0.2  # with this chance of being off the ground, an object that is drawn on a top stands on it
OVERHANG = 0.1  # of the top's size
BEYOND, FAR_BEYOND = 0.3, 0.7  # of its size: how far above the floor an object hangs, if it seems raised and if not
LEFT = 0.3  # a block that goes through a wall is cut short, if this share of it is left


def placed(objects: list[list[Part]], raised: list[float], camera: Camera, room: Room | None) -> list[list[Part]]:
    """The objects where they stand. `raised` is the chance that each is off the ground."""
    found = [_grounded(parts, camera) for parts in objects]
    for i in np.argsort(raised, kind="stable"):
        move, is_raised = None, raised[i] > RAISED
        if is_raised:
            tops = [part for j, parts in enumerate(found) if raised[j] < raised[i] for part in parts if not part.cuts]
            move = _onto_a_top(objects[i], tops, camera)
        if move is None and room:
            move = _onto_a_wall(objects[i], camera, room, BEYOND if is_raised else FAR_BEYOND)
        if move is not None:
            found[i] = _moved(objects[i], move)
    return [_within(parts, room) for parts in found] if room else found


def _grounded(parts: list[Part], camera: Camera) -> list[Part]:
    """Where no ray leads to the ground, it leaves its strokes."""
    base = foot(parts)
    parts = _moved(parts, along_rays(camera, base, float(ground_depths(camera, camera.project(base[None])[0]))))
    return _moved(parts, similarity(foot(parts), foot(parts) * (1, 1, 0)))


def _onto_a_top(parts: list[Part], others: list[Part], camera: Camera) -> Floats | None:
    """The move (4, 4) that stands an object on the nearest top that is drawn under its foot, if one is."""
    base, depths = foot(parts), []
    page = camera.project(base[None])[0]
    for low, high in (bounds([other]) for other in others):
        point, margin = at_depths(camera, page, depths_at(camera, page, 2, high[2])), OVERHANG * (high - low)
        if ((point > low - margin) & (point < high + margin))[:2].all():
            depths.append(float(depth_of(camera, point)))
    return along_rays(camera, base, min(depths)) if depths else None


def _onto_a_wall(parts: list[Part], camera: Camera, room: Room, least: float) -> Floats | None:
    """The move (4, 4) that puts an object's back on the wall behind it, if it is then well above the floor."""
    box = bounds(parts)
    (side,), _ = room.behind(camera.project(box.mean(0)[None]))
    back = np.where(np.arange(3) == side % 3, box.ravel()[side], box.mean(0))
    depth = float(depths_at(camera, camera.project(back[None])[0], side % 3, room.inside[side]))
    move = along_rays(camera, back, depth)
    low, high = bounds(_moved(parts, move))
    return move if side in room.walls and low[2] > least * norm(high - low) else None


def _within(parts: list[Part], room: Room) -> list[Part]:
    """Clear of the walls: a loose hand draws things deeper than the room has space for."""
    box, is_wall = bounds(parts), np.isin(np.arange(6), room.walls).reshape(2, 3)
    inside = np.where(is_wall, room.inside.reshape(2, 3), [[-np.inf], [np.inf]])
    cut, (first, *others) = box.clip(*inside), parts
    is_block = first.template == "cuboid" and not others and np.abs(first.matrix[:3, :3]).max(0).min() > 1 - 1e-6
    if is_block and (cut != box).any() and (np.ptp(cut, axis=0) > LEFT * np.ptp(box, axis=0)).all():
        marks = tuple(mark.clip(*cut) for mark in first.marks)
        return [replace(cuboid(*cut), strokes=first.strokes, marks=marks, confidence=first.confidence)]
    return _moved(
        parts, similarity(box.sum(0), box.sum(0) + (inside - box).clip([[0], [-np.inf]], [[np.inf], [0]]).sum(0))
    )


def _moved(parts: list[Part], move: Floats) -> list[Part]:
    return [moved_part(part, move) for part in parts]
