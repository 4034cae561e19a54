"""Where the set of a storyboard panel stands, when it has a camera of its own."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Floats, box_of, norm, unit
from ..core.rays import depth_of, lifted
from ..model import Camera, Model
from .moves import GRAZING, PAGE_MARGIN, level, moved_model, similarity


def off_the_board(model: Model, board: Camera, strokes: Floats, scale: float) -> Model:
    """The set scaled, and moved on its ground until neither camera sees what the other does.

    `board` is the camera of the storyboard, and `strokes` are the drawing's points (n, 3) in the world.
    """
    rights = level(board.view_from_world[0, :3]), level(model.camera.view_from_world[0, :3])
    turn = np.arctan2(rights[0][1], rights[0][0]) - np.arctan2(rights[1][1], rights[1][0])
    middle = strokes.mean(0) * (1, 1, 0)
    model = moved_model(model, similarity(np.zeros(3), middle, scale, np.pi / 2 * round(turn * 2 / np.pi)))

    page = np.concatenate([board.project(strokes), np.reshape(board.frame or (), (-1, 2))])
    (left, bottom), (right, top) = box_of(page) + PAGE_MARGIN * np.ptp(page, axis=0) * [[-1], [1]]
    depth = float(depth_of(board, strokes).mean())
    outline = np.array([(left, bottom), (left, top), (right, bottom), (right, top)])
    corners, behind = lifted(board, outline, depth), lifted(board, outline[2], 2 * abs(depth) + 1)

    across, ahead = level(model.camera.view_from_world[0, :3]), -model.camera.view_from_world[2, :3] * (1, 1, 0)
    step = np.zeros(3)
    if model.camera.focal and norm(ahead) > GRAZING:  # until the board is behind its eye
        step = ahead * depth_of(model.camera, corners).max() / (ahead @ ahead)
    outward = unit(np.cross(behind - corners[2], corners[3] - corners[2]))  # of the right side of the board's view
    points = np.concatenate([part.vertices for part in model.parts]) + step
    step += across * ((corners[2] - points) @ outward).max() / max(across @ outward, GRAZING)
    return moved_model(model, similarity(np.zeros(3), step))
