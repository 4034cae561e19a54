"""The ground out of doors: one slab, and a pavement beside each kerb."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, box_of, norm, overlap, unit
from ..model import Camera, Part
from .boxes import cuboid
from .labelling import Page
from .network import Label
from .rays import on_ground

MARGIN, SLAB, KERB = 0.08, 0.005, 0.001  # of the set's size: the ground round it, and two thicknesses
ALONG, SHORTEST = 0.93, 0.06  # a kerb has this cosine to an axis on the ground, and this length on the page
BEYOND = 1.3  # the ground goes on to so many times the distance of the farthest thing
FOOT = 0.58  # of a thing's size, from its middle
SAME = 0.5  # pavements that share so much of the smaller are one


def ground_of(page: Page, camera: Camera, things: list[Floats]) -> list[Part]:
    """Its top is at z = 0, and reaches under the boxes (2, 3) of the things and to the near edge of the picture."""
    own = page.labels[page.strokes] == Label.GROUND
    ends, strokes = on_ground(camera, page.segments[own]), page.strokes[own]
    (left, bottom), (right, _) = page.bounds
    near = on_ground(camera, np.array([(left, bottom), (right, bottom)]))
    if things and camera.focal:
        reach = BEYOND * norm(np.concatenate(things) - near.mean(0)).max()
        order = np.argsort(norm(ends - near.mean(0)), axis=1)
        ends = np.take_along_axis(ends, order[..., None], 1)
        steps = ends[:, 1] - ends[:, 0]
        ends[:, 1] = ends[:, 0] + unit(steps) * np.minimum(norm(steps), reach)[:, None]
    whole = box_of(np.concatenate([near, ends.reshape(-1, 3), *things]))[:, :2]
    size = float(np.ptp(whole, axis=0).max())
    whole += MARGIN * size * np.array([[-1], [1]])
    is_kerb = np.abs(unit(ends[:, 1] - ends[:, 0])).max(1) > ALONG
    is_kerb &= norm(np.diff(page.segments[own], axis=1)[:, 0]) > SHORTEST * page.side
    for low, high in things:  # the foot of a building is none
        is_kerb &= ~((np.abs(ends.mean(1) - (low + high) / 2) < FOOT * (high - low))[:, :2]).all(1)
    parts = [cuboid(np.r_[whole[0], -SLAB * size], np.r_[whole[1], 0])]
    for box, kerbs in _pavements(ends[is_kerb, :, :2], whole, things):
        pavement = cuboid(np.r_[box[0], 0], np.r_[box[1], KERB * size])
        parts.append(replace(pavement, strokes=tuple(np.unique(strokes[is_kerb][kerbs]).tolist())))
    return parts


def _pavements(kerbs: Floats, whole: Floats, things: list[Floats]) -> list[tuple[Floats, list[int]]]:
    """Boxes (2, 2) from kerbs (n, 2, 2) to the edge of the ground, each with its kerbs.

    A pavement lies away from the kerb across the road, or else on the side where most is built.
    """
    across, found = np.abs(kerbs[:, 1] - kerbs[:, 0]).argmin(1), list[tuple[Floats, list[int]]]()
    places, built = kerbs.mean(1)[np.arange(len(kerbs)), across], np.reshape(things, (-1, 2, 3))
    for i, (axis, place) in enumerate(zip(across, places, strict=True)):
        opposite = (place - places)[across == axis]
        opposite = opposite[np.abs(opposite) > MARGIN * np.ptp(whole[:, axis])]
        weights = np.ptp(built, axis=1).prod(1) @ np.sign(built[..., axis].mean(1) - place)
        side = int((opposite[np.abs(opposite).argmin()] if len(opposite) else weights or place) > 0)
        box, own = box_of(kerbs[i]), [i]
        box[side, axis], box[1 - side, axis] = whole[side, axis], place
        for j in reversed(range(len(found))):
            shared, least = overlap(box, found[j][0]), np.minimum(np.ptp(box, axis=0), np.ptp(found[j][0], axis=0))
            is_in_line = any(across[k] == axis for k in found[j][1]) and shared[axis] > SAME * least[axis]
            if is_in_line or shared.clip(0).prod() > SAME * least.prod():
                other, theirs = found.pop(j)
                box, own = _joined(box, other, axis, side, across[theirs[0]] == axis), own + theirs
        found.append((box, own))
    return found


def _joined(box: Floats, other: Floats, axis: int, side: int, in_line: bool) -> Floats:
    """(2, 2): one pavement for two. At a corner, the kerb of the first still bounds it."""
    both = box_of(np.r_[box, other])
    if not in_line:
        both[1 - side, axis] = box[1 - side, axis]
    return both
