"""Figures and trees, which are drawn flat: each becomes a few plain parts of the drawn height."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..catalogue import make_part
from ..core.arrays import Floats, largest, norm
from ..edits.moves import moved_part, similarity
from ..model import Camera, Part
from .boxes import Samples
from .labelling import Page, Thing
from .network import Label
from .rays import at_depths, ground_depths, rays_of
from .rooms import Room

Piece = tuple[str, dict[str, float], float, float]  # a template, its dimensions, and how far it is to the side and up
MANNEQUIN: list[Piece] = [
    ("frustum", {"width": 0.18, "depth": 0.11, "height": 0.38, "top_width": 0.22, "top_depth": 0.12}, 0, 0.47),
    ("spheroid", {"radius": 0.06, "height": 0.155}, 0, 0.845),
    *(("cylinder", {"radius": 0.042, "height": 0.47}, side, 0) for side in (-0.05, 0.05)),
    *(("capsule", {"radius": 0.03, "height": 0.42}, side, 0.42) for side in (-0.13, 0.13)),
]
HIDDEN = 0.2  # a foot is out of sight if the network sees this share more of the thing than is drawn
CLEAR = 0.93  # of the way to a wall, at most
ROWS = 16


def stand_in(thing: Thing, page: Page, camera: Camera, room: Room | None) -> list[Part]:
    """On the ground and facing the eye."""
    ink, (bottom, top) = Samples.of(page.lines(thing.strokes), 200).points, thing.box[:, 1]
    if bottom - thing.whole[0, 1] > HIDDEN * (top - bottom):
        bottom = thing.whole[0, 1]
    foot, head = np.c_[
        np.full(2, np.median(ink[:, 0]) if thing.label == Label.FIGURE else thing.box[:, 0].mean()), (bottom, top)
    ]
    depth = float(ground_depths(camera, foot))
    if room and camera.focal and (wall := room.behind(foot[None]))[0][0] in room.walls:
        depth = CLEAR * float(wall[1][0])
    base, (start, way) = at_depths(camera, foot, depth) * (1, 1, 0), rays_of(camera, head)
    height = max(float(start[2] + way[2] * norm((base - start)[:2]) / norm(way[:2])), 1e-3)
    pieces = MANNEQUIN if thing.label == Label.FIGURE else _tree((ink - foot) / max(top - bottom, 1e-30))
    move = similarity(np.zeros(3), base, height, float(np.arctan2(-way[0], way[1])))
    parts = [make_part(id, sizes, similarity(np.zeros(3), np.array([x, 0, z]))) for id, sizes, x, z in pieces]
    parts[0] = replace(parts[0], strokes=tuple(thing.strokes.tolist()))
    return [replace(moved_part(part, move), confidence=thing.chance) for part in parts]


def _tree(ink: Floats) -> list[Piece]:
    """From ink (n, 2) that is one unit high over the origin. The crown is a cone if it narrows upward."""
    radii = largest(np.abs(ink[:, 0]), (ink[:, 1] * ROWS).astype(int).clip(0, ROWS - 1), ROWS) + 0.01
    first = max(int((radii > radii.max() / 2).argmax()), 1)
    bole, crown = first / ROWS, radii[first:]
    tapers = crown[len(crown) // 2 :].mean() < 0.6 * crown[: len(crown) // 2 + 1].mean()
    girth = float(np.clip(np.median(radii[:first]) - 0.01, 0.02, radii.max() / 3 + 0.02))
    return [
        ("cone" if tapers else "spheroid", {"radius": float(radii.max()), "height": 1 - bole}, 0, bole),
        ("cylinder", {"radius": girth, "height": bole + (1 - bole) / 8}, 0, 0),
    ]
