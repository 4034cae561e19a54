"""Rooms, streets and open ground, with things and people in them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from e3d.solver.core.arrays import Floats, box_of, norm, rotation_by
from e3d.solver.core.view import orbit
from e3d.solver.shot.boxes import EDGES
from e3d.solver.shot.network import Label

from ..kinds import HELD_OUT, KINDS
from ..kit import CORNERS, Kit, arc, between
from ..marks import SQUARE
from ..thing import Rays, Thing, built
from .cutouts import figure, tree
from .staging import Staging

VARIANTS = 24  # of each kind
# Kinds with their usual size across, in metres. Those that stand twice are twice as common.
FURNITURE = {"table": 1.8, "desk": 1.8, "bed": 2.6, "chair": 1.2, "cabinet": 1.9, "bookcase": 2.1, "sofa": 2.3}
FURNITURE |= {"block": 1.6, "crate": 1.1, "armchair": 1.5, "stool": 0.8, "round_table": 1.6, "bench": 1.7, "lamp": 1.7}
FURNITURE |= {"appliance": 1.5, "barrel": 1.2, "potted_plant": 1.2, "bathtub": 1.9, "stairs": 2.8, "dustbin": 0.9}
OUTDOORS = {"car": 4.5, "truck": 6, "street_lamp": 4.5, "bench": 1.8, "sign": 2.8, "dustbin": 1.3, "block": 2}
OUTDOORS |= {"fence": 4, "barrel": 1.4, "bush": 2, "rock": 2, "tent": 4, "house": 9, "mailbox": 1.6}
SMALL = ("vase", "bottle", "mug", "lamp", "desk_lamp", "monitor", "laptop", "block", "block", "bowl", "candle")
TOPS = ("table", "desk", "cabinet", "block", "crate", "round_table")
DOWN = np.array([0.0, 0, -1])


@cache
def _variant(kind: str, number: int) -> Thing:
    kit = Kit(np.random.default_rng([number, *kind.encode()]), number % 3 == 0)
    kit.bevel *= number % 2
    if kind == "block":
        kit.box(1, kit.log(0.5, 2), kit.log(0.5, 2))
    elif kind == "shell":
        with kit.placed(turn=(0, 0, kit.pick(0, np.pi / 2))):
            kit.template(kit.pick("gable_house", "gable_house", "gable_house", "hip_house", "shed"))
    else:
        KINDS[kind](kit)
    thing = built(kit)
    return thing.moved(1 / float(norm(np.ptp(thing.vertices, axis=0))))


def _thing(kind: str, rng: np.random.Generator) -> Thing:
    """The plainer of two, since things in a panel are drawn with few lines."""
    return min(
        (_variant(kind, number) for number in rng.integers(VARIANTS, size=2)), key=lambda one: len(one.triangles)
    )


def _seen_from(target: Floats, azimuth: float, height: float, width: float, rng: np.random.Generator) -> Staging:
    """The frame is so many metres wide at the target. A negative height is the degrees by which the eye is above it."""
    focal = np.exp(rng.normal(-0.15, 0.3)) if height > 0 else rng.choice([rng.uniform(0.9, 2.5)] * 2 + [40])
    distance, tall = width * focal, rng.choice([0.28, 0.28, 0.21, 0.375, 0.375, 0.45, 0.5])
    elevation = np.arctan2(height - target[2], distance) if height > 0 else np.radians(-height)
    rotation, centre = orbit(np.radians(azimuth), elevation), np.zeros(2)
    eye = target + distance * rotation[2]
    if abs(elevation) < 0.35 and rng.random() < 0.8:  # upright lines stay parallel
        rotation, centre = orbit(np.radians(azimuth), 0.0), np.array([0, focal * np.tan(elevation)])
    eye[2] = max(eye[2], 0.4)
    return Staging(rng, eye, rotation, focal, centre, np.array([[-0.5, -tall], [0.5, tall]]))


def room(rng: np.random.Generator, props: Sequence[Thing]) -> Staging:
    """From within, facing a wall or a corner; or from above, with the near walls cut away."""
    u, view = rng.uniform, rng.choice(["wall", "corner", "above"], p=(0.45, 0.35, 0.2))
    wide, high, deep = u(2.8, 7) * (1 - 0.45 * (rng.random() < 0.15)), u(2.4, 3.4), 20.0
    if view == "wall":
        target, across = np.array([wide * u(0.3, 0.7), 0, high * u(0.3, 0.55)]), wide / u(0.15 + wide / 25, 0.75)
        staging = _seen_from(target, rng.choice([0, 0, rng.normal(0, 8)]), high * u(0.35, 0.8), across, rng)
        staging.eye[0] = np.clip(staging.eye[0], 0.2 * wide, 0.8 * wide)
    elif view == "corner":
        wide, target = 20, np.array([u(0, 1.5), -u(0, 1.5), u(0.6, 1.5)])
        staging = _seen_from(target, u(20, 70), high * u(0.4, 0.9), u(5, 9), rng)
    else:
        deep, target = (deep := u(3, 6)), np.array([wide / 2, -deep / 2, 0.9])
        staging = _seen_from(target, u(20, 70), -u(15, 42), u(0.8, 1.25) * (wide + deep), rng)
    inside = np.array([(0, -deep, 0), (wide, 0, high)])
    edges = (inside.mean(0) + CORNERS * np.ptp(inside, axis=0) / 2)[EDGES]
    is_far = np.c_[(edges[..., 0] == 0).all(1), (edges[..., 1] == 0).all(1), (edges[..., 2] == 0).all(1)]
    drawn = is_far.any(1) if view == "above" and rng.random() < 0.6 else is_far.sum(1) > 1
    if view != "above":
        drawn = (edges[..., 1] == 0).any(1) & ((edges[..., 2] == 0).any(1) | (rng.random() < 0.85))
    staging.draw(list(edges[drawn]), Label.ROOM)
    reach = np.array([(0, np.clip(staging.eye[1] + 1.5, -deep, -1), 0), (min(wide, 7), 0, high)])
    if rng.random() < 0.12:
        staging.draw([np.array([(x, 0, 0), (x, reach[0, 1], 0)]) for x in between(0, reach[1, 0], 7)], Label.GROUND)
    if rng.random() < 0.06:
        return staging
    for _ in range(rng.choice(7, p=(0.08, 0.17, 0.25, 0.2, 0.14, 0.1, 0.06))):
        _furnish(staging, reach, props)
    for _ in range(rng.integers(6)):
        _panel(staging, reach, view == "wall")
    _people(staging, reach, rng.choice(4, p=(0.4, 0.35, 0.2, 0.05)))
    return staging


def _furnish(staging: Staging, reach: Floats, props: Sequence[Thing]) -> None:
    rng = staging.rng
    kind = str(rng.choice([*FURNITURE, *list(FURNITURE)[:8] * 2, *["block"] * 5]))
    thing = props[rng.integers(len(props))].moved() if props and rng.random() < 0.1 else _thing(kind, rng)
    scale, turn = FURNITURE[kind] * rng.uniform(0.8, 1.2), rng.choice([0, 0, np.pi / 2, -np.pi / 2, rng.uniform(-1, 1)])
    half = np.ptp(thing.vertices @ rotation_by(np.array([0, 0, turn])).T, axis=0) * scale / 2
    for _ in range(6):
        foot = np.clip(rng.uniform(*reach + [[-0.8], [0.8]]), reach[0] + half, reach[1] - half) * (1, 1, 0)
        if kind in ("cabinet", "block") and half[2] < 0.55 and rng.random() < 0.3:  # on the wall
            foot[1:] = -half[1], 1.4
        if staging.has_room(foot + half * [[-1, -1, 0], [1, 1, 2]]):
            staging.put(thing, scale, turn, foot)
            return _put_on_the_last(staging, rng.choice([0, 1, 1, 2]) * (kind in TOPS))


def _put_on_the_last(staging: Staging, count: int) -> None:
    rng, (low, high), corners = staging.rng, staging.bounds[-1], staging.solids[-1].reshape(-1, 3)
    for share in rng.permutation([0.25, 0.5, 0.75])[:count]:
        foot, size = low + (high - low) * (share, rng.uniform(0.3, 0.7), 1), rng.uniform(0.3, 0.7)
        drop = Rays(corners, np.arange(len(corners)).reshape(-1, 3)).cast(foot[None] - DOWN, DOWN)[1][0]
        if drop < 1.02 and high[2] < staging.eye[2]:
            staging.put(_thing(str(rng.choice(SMALL)), rng), size, 0, foot, 0)


def _panel(staging: Staging, reach: Floats, has_right_wall: bool) -> None:
    """A door, a window or a picture on a wall, or a rug."""
    rng, u = staging.rng, staging.rng.uniform
    wall, is_door = rng.choice([0, 1, 1, 2 * has_right_wall, 0, 1, 3]), rng.random() < 0.4
    is_door &= wall < 3
    half = (
        np.array([u(0.38, 0.6), u(0.95, 1.1)])
        if is_door
        else u(0.2, 0.7) * np.array([u(0.7, 1.7), 1]) * (1 + (wall == 3))
    )
    middle = u(reach[0], reach[1], 3)
    middle[2] = (
        0 if wall == 3 else half[1] if is_door else u(0.7 + half[1], max(reach[1, 2] - 0.2 - half[1], 0.7 + half[1]))
    )
    if wall < 3:
        middle[wall % 2] = reach[int(wall > 0), wall % 2]
    axes = np.eye(3)[[(1, 2), (0, 2), (1, 2), (0, 1)][wall],]
    corners = middle + SQUARE * half @ axes
    if np.allclose(corners, np.clip(corners, *reach)) and staging.has_room(
        box_of(corners) + [[0.1], [-0.1]] * axes.sum(0)
    ):
        paths = _door(half, rng) if is_door else _window(half, rng)
        owner = staging.own(corners)
        staging.draw([middle + path @ axes for path in paths], Label.DOOR if is_door else Label.MARK, owner)


def _door(half: Floats, rng: np.random.Generator) -> list[Floats]:
    knob = arc(half[0] * rng.choice([-0.7, 0.7]), -0.05, 0.04, 0, 360)
    extras = {
        0.6: knob,
        0.15: SQUARE[1:] * (half + 0.08) + (0, 0.08),
        0.16: SQUARE * half * (0.6, 0.3) + half * (0, 0.45),
    }
    return [SQUARE[1:] * half, *(path for chance, path in extras.items() if rng.random() < chance)]


def _window(half: Floats, rng: np.random.Generator) -> list[Floats]:
    cross, hills = (
        np.array([[(0, -1), (0, 1)], [(-1, 0), (1, 0)]]),
        np.c_[np.linspace(-0.8, 0.8, 5), rng.uniform(-0.6, 0.6, 5)],
    )
    extras = [[], [], list(cross), list(cross), [cross[0]], [SQUARE * 0.8], [SQUARE * 0.85, *cross * 0.85], [hills]]
    paths = [SQUARE, *extras[rng.integers(len(extras))]] if rng.random() < 0.93 else [arc(0, 0, 1, 0, 360, 17)]
    return [path * half for path in paths]


def _people(staging: Staging, reach: Floats, count: int, label: Label = Label.FIGURE) -> None:
    """So many figures or trees, if they find room on the ground that is in view and in `reach` (2, 3)."""
    rng, wanted = staging.rng, len(staging.bounds) + count
    for _ in range(6 * count):
        foot = _spot(staging)
        height = rng.uniform(1.4, 1.9) if label == Label.FIGURE else rng.uniform(3, 7)
        is_within = (foot[:2] > reach[0, :2] + 0.3).all() and (foot[:2] < reach[1, :2] - 0.3).all()
        if (
            len(staging.bounds) < wanted
            and is_within
            and staging.has_room(foot + [[-0.3, -0.3, 0], [0.3, 0.3, height]])
        ):
            staging.stand((figure if label == Label.FIGURE else tree)(rng), label, height, foot)


def _spot(staging: Staging) -> Floats:
    """(3,): a place on the ground that is in view, or just under the frame."""
    low, high = staging.frame * (0.85, 1)
    top = np.clip(staging.horizon - 0.02, low[1], 0.6 * high[1])
    return staging.on_ground(staging.rng.uniform((low[0], low[1] - 0.03), (high[0], top)))


def street(rng: np.random.Generator, props: Sequence[Thing]) -> Staging:
    """Along a street, or at a corner."""
    u, is_along = rng.uniform, rng.random() < 0.45
    height = rng.choice([u(1.4, 2), u(1.4, 2), u(2, 5), -u(8, 20), -u(12, 35)])
    road, pavement, storey = u(2.5, 6), u(1, 3), u(2.7, 3.5)
    target = np.array([u(-2, 2), 14 * is_along, u(1, 5)])
    staging = _seen_from(
        target,
        rng.choice([0, 0, rng.normal(0, 10)]) if is_along else u(22, 68),
        height,
        u(11, 34) * (1.7 if height < 0 else 1),
        rng,
    )
    rows = [((way * (road + pavement), staging.eye[1] + u(2, 14)), (way, 0), (0, 1)) for way in (-1, 1)]
    kerbs = [[(way * road, -40, 0), (way * road, u(40, 300), 0)] for way in (-1, 1)]
    if not is_along:
        rows, kerbs = (
            [((0, 0), (0, 1), (-1, 0)), ((0, 0), (-1, 0), (0, 1))],
            [[(-60, -pavement, 0), (pavement, -pavement, 0), (pavement, 60, 0)]],
        )
    first = np.zeros(2)
    for row, (start, back, along) in enumerate(rows):
        gone = 0 if is_along else first[1] * row
        for number in range(rng.integers(1 - row * (not is_along), 5 if is_along else 4)):
            size = np.array([u(4, 13), u(5, 10), storey * rng.choice([1, 1.5, 2, 2, 3, 4, 6]) * u(1, 1.2)])
            gone += rng.choice([0, u(1, 5)]) * (gone > 0)
            corner = np.add(start, np.multiply(along, gone))
            _building(staging, box_of(np.array([(*corner, 0), (*corner + size[:2] @ (along, back), size[2])])), storey)
            first, gone = size[:2] if row + number == 0 else first, gone + size[0]
    for drop in (0, 0.25)[: rng.choice([0, 1, 1, 1, 1, 2])]:
        staging.draw([np.array(kerb) - drop * np.sign(np.array(kerb)) * (1, 0, 0) for kerb in kerbs], Label.GROUND)
    if is_along and rng.random() < 0.35:
        staging.draw([np.array([(0, y, 0), (0, y + 2, 0)]) for y in np.arange(-20.0, 30, 4.5)], Label.NOTHING)
    _outdoors(staging, rng.choice(4, p=(0.5, 0.25, 0.15, 0.1)), 0.5)
    return staging


def _building(staging: Staging, bounds: Floats, storey: float) -> None:
    """It fills a box (2, 3). A plain block has doors and windows drawn on it."""
    rng, size = staging.rng, bounds[1] - bounds[0]
    kind = rng.choice(["block", "shell", "house", "block_of_flats"], p=(0.6, 0.3, 0.08, 0.02))
    thing = _thing(str(kind), rng) if kind != "block" else _variant("block", 0)
    owner = staging.put(
        thing, size / np.ptp(thing.vertices, axis=0), 0, bounds.mean(0) * (1, 1, 0), 0.5 * (kind != "block")
    )
    style, half = rng.choice([0, 0.15, 0.5, 1, 1]), rng.uniform(0.4, 0.9, 2)
    for axis in range(2 * (kind == "block")):
        axes, columns = np.eye(3)[[1 - axis, 2]], max(int(size[1 - axis] / rng.uniform(2.5, 5)), 1)
        start, door = bounds[0].copy(), rng.integers(columns) if rng.random() < 0.5 else -1
        start[axis] = bounds[int(staging.eye[axis] > bounds[0, axis]), axis]
        places = product(enumerate(between(0, size[1 - axis], columns)), range(min(int(size[2] / storey), 4)))
        for (column, x), level in places:
            if (column, level) == (door, 0):
                staging.draw([start + (SQUARE[1:] * (0.6, 1.05) + (x, 1.05)) @ axes], Label.DOOR, owner)
            elif rng.random() < style:
                staging.draw([start + (SQUARE * half + (x, (level + 0.6) * storey)) @ axes], Label.MARK, owner)


def _outdoors(staging: Staging, count: int, horizon: float) -> None:
    """So many things, some people and trees, and with this chance the horizon."""
    rng, everywhere = staging.rng, np.array([[-60.0] * 3, [60] * 3])
    for kind in rng.choice(list(OUTDOORS), count):
        _set_down(staging, _thing(str(kind), rng), OUTDOORS[kind] * rng.uniform(0.8, 1.3))
    _people(staging, everywhere, rng.choice(4, p=(0.35, 0.35, 0.2, 0.1)))
    _people(staging, everywhere, rng.choice(4, p=(0.45, 0.25, 0.2, 0.1)), Label.TREE)
    if rng.random() < horizon:
        ahead = staging.eye - 500 * staging.rotation[2] * (1, 1, 0)
        staging.draw([ahead + np.outer((-900, 900), staging.rotation[0])], Label.HORIZON)


def _set_down(staging: Staging, thing: Thing, scale: float) -> bool:
    rng = staging.rng
    turn = rng.choice([0, np.pi / 2]) + rng.choice([0, 0, rng.normal(0, 0.35)])
    half = np.ptp(thing.vertices @ rotation_by(np.array([0, 0, turn])).T, axis=0) * scale / 2
    for _ in range(8):
        foot = _spot(staging)
        if staging.has_room(foot + half * [[-1, -1, 0], [1, 1, 2]]):
            staging.put(thing, scale, turn, foot)
            return True
    return False


def field(rng: np.random.Generator, props: Sequence[Thing]) -> Staging:
    """Open country, mostly from eye level."""
    height = rng.choice([rng.uniform(1.4, 2), rng.uniform(2, 5), -rng.uniform(10, 30)])
    staging = _seen_from(np.array([0, 0, 1.0]), rng.uniform(0, 70), height, rng.uniform(8, 22), rng)
    if rng.random() < 0.4:
        far = staging.eye - 300 * staging.rotation[2] * (1, 1, 0)
        ends = np.array([staging.on_ground(staging.frame[0] * (0, 1.2)), far + rng.normal(0, 50, 3)]) * (1, 1, 0)
        staging.draw([ends + way * rng.uniform(0.7, 3) * staging.rotation[0] for way in (-1, 1)], Label.GROUND)
    _outdoors(staging, rng.integers(5), 0.85)
    return staging


def group(rng: np.random.Generator, props: Sequence[Thing]) -> Staging:
    """A few things of any kind, from above, with nothing round them."""
    count, kinds = rng.integers(2, 6), [kind for kind in KINDS if kind not in HELD_OUT]
    staging = _seen_from(
        np.zeros(3), rng.uniform(15, 75), -rng.uniform(12, 48), rng.uniform(1.7, 2.6) * count**0.5 * 1.5, rng
    )
    staging.frame[:, 1] = np.array([-1, 1]) * rng.uniform(0.25, 0.5)
    for _ in range(count):
        is_prop = props and rng.random() < 0.5
        thing = (
            props[rng.integers(len(props))].moved() if is_prop else _thing(str(rng.choice([*kinds, *TOPS * 6])), rng)
        )
        _set_down(staging, thing, rng.uniform(1.7, 3))
    staging.frame *= 3
    return staging


SHARES = {room: 0.33, street: 0.33, field: 0.1, group: 0.24}
