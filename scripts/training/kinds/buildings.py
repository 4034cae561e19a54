"""Buildings, their pieces, and what stands in a street."""

from __future__ import annotations

import numpy as np

from ..kit import Kit, Point, arc, between, symmetric

OFTEN = {
    "facade": 2,
    "floor_plan": 2,
    "house": 7,
    "wall": 2,
    "column": 2,
    "tower": 2,
    "monument": 2,
    "stairs": 2,
    "roof": 2,
    "round_tower": 2,
}


def _roof(k: Kit, w: float, d: float, z: float, solid: bool = True) -> None:
    h, style = w * k.u(0.2, 0.7), k.pick("gable", "gable", "boards", "hip", "pyramid", "round", "flat", "shed")
    if style == "boards" or (style == "gable" and not solid):
        if solid:
            k.extrusion([(-w * 0.45, 0), (w * 0.45, 0), (0, h * 0.9)], d * 0.9, (0, 0, z))
        with k.mirrored("x"):
            k.bar((w / 2, 0, z), (0, 0, z + h), *((d, k.thin(0.03, 0.07)) if h < w * 0.49 else (k.thin(0.03, 0.07), d)))
    elif style in ("hip", "pyramid"):
        flat = k.pick(0, 0, k.u(0.2, 0.7))
        k.frustum(w, d, h, (flat, max(flat, k.u(0.3, 0.6) * (style == "hip"))), (0, 0, z))
    elif style == "flat":
        k.box(w, d, k.thin(0.04, 0.12), (0, 0, z))
    else:
        vault = arc(0, 0, (w / 2, h * 0.7), 20, 160, 8)
        ridge = vault if style == "round" else np.array([(0, h) if style == "gable" else (w / 2, h / 2)])
        k.extrusion([(-w / 2, 0), (w / 2, 0), *ridge], d, (0, 0, z))


def _opening(k: Kit, w: float, h: float, depth: float, at: Point) -> None:
    with k.cutting():
        if k.chance(0.35) and h > w * 0.6:
            k.extrusion([(-w / 2, 0), (w / 2, 0), *arc(0, h - w / 2, w / 2, 0, 180)], depth, at)
        else:
            k.box(w, depth, h, at)


def house(k: Kit) -> None:
    w, d, h = k.u(0.6, 1.2), k.u(0.6, 1.6), k.u(0.35, 1.1)
    gable = symmetric([(w / 2, 0), (w / 2, h), *k.pick([], [], [(w * 0.35, h + w * 0.3)]), (0, h + w * k.u(0.3, 0.6))])
    if k.chance(0.45):
        k.extrusion(gable, d)
    else:
        over = k.pick(0, k.u(0.04, 0.2))
        k.box(w, d, h)
        _roof(k, w + over, d + over, h)
    if k.chance(0.25):
        _opening(k, w * k.u(0.2, 0.45), h * 0.7, k.u(0.08, 0.5), (0, -d / 2, -0.01))
    if k.chance(0.4):
        k.box(k.u(0.1, 0.18), k.u(0.1, 0.18), w * k.u(0.45, 0.7), (w * k.u(-0.3, 0.3), d * k.u(-0.3, 0.3), h))
    if k.chance(0.35):
        turn, scale, out = k.count(0, 1), k.u(0.4, 0.8), k.u(0.2, 0.6)
        with k.placed(turn=(0, 0, turn * np.pi / 2)):
            at = (k.pick(0, k.u(-0.15, 0.15)), -(w if turn else d) / 2 - out / 4, 0)
            k.extrusion(gable * scale, out * 1.5, at) if k.chance(0.6) else k.box(w * scale, out * 1.5, h * scale, at)
    if k.chance(0.15):
        k.box(w + 0.2, d + 0.2, 0.08, (0, 0, -0.08))


def roof(k: Kit) -> None:
    w, d, h = k.u(0.8, 1.2), k.u(0.8, 1.3), k.pick(0.02, k.u(0.05, 0.3))
    k.box(w * 0.92, d * 0.92, h)
    _roof(k, w, d, h)
    if k.chance(0.3):
        k.extrusion(symmetric([(0.15, 0), (0.15, 0.2), (0, 0.32)]), w / 2, (w * 0.2, 0, h), "x")


def block_of_flats(k: Kit) -> None:
    w, d, z = k.u(0.6, 1.3), k.u(0.5, 1), 0.0
    for _ in range(k.count(1, 3)):
        h = k.u(0.3, 0.9)
        k.box(w, d, h, (0, 0, z))
        z += h
        if k.chance(0.4):
            k.box(w + 0.06, d + 0.06, 0.04, (0, 0, z - 0.039))
        top, (w, d) = (w, d), np.array([w, d]) * k.pick(1, k.u(0.5, 0.9))
    if k.chance():
        with k.cutting():
            k.box(top[0] - 0.08, top[1] - 0.08, 0.08, (0, 0, z - 0.06))


def _battlements(k: Kit, w: float, d: float, z: float) -> None:
    t, count, h = min(w, d) * k.u(0.1, 0.2), k.count(2, 4), k.u(0.06, 0.16)
    wide = w / (2 * count - 1)
    with k.mirrored("y"):
        for x in np.linspace(wide - w, w - wide, count) / 2:
            k.box(wide, t, h, (x, (d - t) / 2, z))


def tower(k: Kit) -> None:
    w, h = k.u(0.45, 0.9), k.u(0.5, 1.3)
    k.box(w, w, h) if k.chance(0.7) else k.frustum(w * 1.25, w * 1.25, h, (0.8, 0.8))
    if k.chance(0.4):
        k.frustum(w * 1.35, w * 1.35, 0.15, (k.u(0.75, 1),) * 2)
    if k.chance(0.2):
        _opening(k, w * 0.55, h * 0.7, 2 * w, (0, 0, -0.01))
    w *= k.u(1, 1.3)
    if k.chance():
        k.box(w, w, 0.15, (0, 0, h))
        _battlements(k, w, w, h + 0.15)
    else:
        k.frustum(w, w, k.u(0.3, 0.9), (k.pick(0, 0, 0.3),) * 2, (0, 0, h))


def round_tower(k: Kit) -> None:
    r, z = k.u(0.25, 0.45), 0.0
    for _ in range(k.count(1, 3)):
        h, top = k.u(0.2, 0.7), k.pick(1, k.u(0.75, 1.15))
        k.drum(r, h, (0, 0, z), top=top)
        z, r = z + h, r * top * k.u(0.85, 1.2)
    if k.chance(0.6):
        k.drum(r * 1.15, k.u(0.3, 0.7), (0, 0, z), top=0.01)
    else:
        with k.around(k.count(4, 8)):
            k.box(r * 0.25, r * 0.4, 0.12, (r * 0.75, 0, z))


def lighthouse(k: Kit) -> None:
    r, h = k.u(0.22, 0.35), k.u(0.9, 1.3)
    k.drum(r, h, top=0.6)
    k.drum(r * 0.85, 0.05, (0, 0, h))
    k.drum(r * 0.45, 0.2, (0, 0, h + 0.05))
    k.drum(r * 0.6, 0.15, (0, 0, h + 0.25), top=0.01)


def windmill(k: Kit) -> None:
    k.drum(0.32, 1, top=0.6)
    k.drum(0.24, 0.25, (0, 0, 1), top=0.01)
    k.drum(0.04, 0.35, (0, 0, 0.92), "y")
    for angle in k.u(0, 1.5) + np.arange(4) * np.pi / 2:
        with k.placed((0, -0.33, 0.92), (0, angle, 0)):
            k.box(0.14, 0.025, 0.6)


def wall(k: Kit) -> None:
    w, h, t = k.u(0.7, 1.5), k.u(0.5, 1.2), k.log(0.05, 0.4)
    k.box(w, t, h)
    if k.chance(0.4):
        with k.mirrored("x"):
            k.box(0.1, t + 0.05, h + 0.01, (w / 2 - 0.04, 0, 0))
    for z in (0, h - 0.08)[: k.count(0, 2)]:
        k.box(w + 0.01, t + 0.06, 0.09, (0, 0, z))
    if k.chance(0.55):
        low = k.pick(-0.01, h * k.u(0.25, 0.4))
        _opening(k, w * k.u(0.25, 0.6), h * 0.8 - low, k.pick(3 * t, t), (0, -t / 2, low))
    elif k.chance(0.4):
        k.box(t, w, h, ((t - w) / 2, (t - w) / 2 * k.pick(1, -1), 0))
    elif t > 0.2:
        _battlements(k, w, t, h)


def gateway(k: Kit) -> None:
    w, h, t, d = k.u(0.6, 1.2), k.u(0.7, 1.2), k.thin(0.06, 0.25), k.u(0.08, 0.3)
    with k.mirrored("x"):
        k.box(t, d, h, (w / 2, 0, 0))
    k.box(w + t + k.pick(0, 0.3), d * k.u(1, 1.3), t, (0, 0, h))
    if k.chance(0.4):
        k.box(w, d, t, (0, 0, k.pick(0, h * 0.75)))


def bridge(k: Kit) -> None:
    w, d, h = k.u(1.2, 1.8), k.u(0.35, 0.6), k.u(0.3, 0.5)
    k.extrusion([(-w / 2, 0), *arc(0, 0, (w * 0.35, h * 0.8), 180, 0), (w / 2, 0), (w / 2, h), (-w / 2, h)], d)
    with k.mirrored("y"):
        k.box(w, 0.05, k.u(0.06, 0.16), (0, d / 2 - 0.025, h))


def fence(k: Kit) -> None:
    w, h, t = k.u(0.9, 1.6), k.u(0.4, 0.9), k.thin(0.04, 0.1)
    count, round = k.count(2, 8), k.chance(0.2)
    for x in np.linspace(-w / 2, w / 2, count):
        k.bar((x, 0, 0), (x, 0, h), t, round=round)
    for z in between(0, h * 1.1, k.count(1, 3)):
        k.box(w + t * 2, t * 0.5, t, (0, t * k.pick(0, 0, 0.5), z - t))


def stairs(k: Kit) -> None:
    count, run, rise, d = k.count(2, 9), k.u(0.15, 0.3), k.u(0.1, 0.22), k.u(0.5, 1.6)
    steps = [((i + j) * run, (i + 1) * rise) for i in range(count) for j in (0, 1)]
    end = count * run + k.pick(0, k.u(0, 0.5))
    k.extrusion([(0, 0), *steps[:-1], (end, count * rise), (end, 0)], d)
    if k.chance(0.3):
        with k.mirrored("y"):
            k.extrusion([(0, 0), (0, rise * 2), (end, (count + 1) * rise), (end, 0)], 0.1, (0, d / 2, 0))


def _courses(k: Kit, w: float, d: float, z: float, count: int, growth: float, round: bool = False) -> float:
    """Slabs on one another, each `growth` times as wide as the last: the height of the top."""
    for i in range(count):
        h, scale, top = k.u(0.04, 0.16), growth**i, k.pick(1, 1, growth)
        if round:
            k.drum(w * scale / 2, h, (0, 0, z), top=top)
        elif top == 1:
            k.box(w * scale, d * scale, h, (0, 0, z))
        else:
            k.frustum(w * scale, d * scale, h, (top, top), (0, 0, z))
        z += h
    return z


def column(k: Kit) -> None:
    w, h, round = k.u(0.18, 0.6), k.u(0.4, 1.2), k.chance()
    d, capped = w * (1 if round else k.pick(1, 1, k.u(0.5, 2))), round and k.chance()
    z = _courses(k, w * 1.5, d * 1.5, 0, k.count(1, 2), 0.82, capped)
    k.drum(w / 2, h, (0, 0, z), top=k.u(0.85, 1)) if round else k.box(w, d, h, (0, 0, z))
    z = _courses(k, w * 1.15, d * 1.15, z + h, k.count(0, 2), 1.2, capped)
    if k.chance(0.3):
        k.pick(
            lambda: k.ball(w / 2, (0, 0, z + w * 0.4)),
            lambda: k.frustum(w, d, w * 0.7, (0, 0), (0, 0, z)),
            lambda: k.box(w * 0.8, d * 0.8, 0.15, (0, 0, z)),
        )()


def monument(k: Kit) -> None:
    w = k.u(0.5, 1.1)
    z, h, t = _courses(k, w, w * k.pick(1, k.u(0.4, 0.8)), 0, k.count(1, 3), 0.75), k.u(0.5, 1.1), k.u(0.1, 0.18)
    style = k.count(0, 2)
    if style == 0:
        k.template("obelisk", (w * 0.4, w * 0.4, h), (0, 0, z))
    elif style == 1:
        k.box(t, t, h, (0, 0, z))
        k.box(h * 0.55, t, t, (0, 0, z + h * 0.62))
    else:
        r = w * 0.33
        k.extrusion([(-r, 0), (r, 0), *arc(0, h * 0.7, (r, r * k.u(0.4, 1)), 0, 180, k.pick(3, 4, 9))], t, (0, 0, z))


def _posts(k: Kit, w: float, d: float, h: float) -> None:
    t = k.thin(0.04, 0.1)
    with k.mirrored("xy"):
        k.box(t, t, h, ((w - t) / 2, (d - t) / 2, 0))


def shelter(k: Kit) -> None:
    w, d, h = k.u(0.7, 1.3), k.u(0.6, 1.2), k.u(0.5, 1)
    _posts(k, w, d, h)
    _roof(k, w * k.u(1, 1.2), d * k.u(1, 1.2), h, k.chance())
    if k.chance():
        low = k.pick(0, h * 0.33)
        k.box(w * 0.98, d * 0.98, h * 0.4 - low, (0, 0, low))


def kiosk(k: Kit) -> None:
    w, d, h = k.u(0.8, 1.2), k.u(0.6, 0.9), k.u(0.8, 1)
    k.box(w, d, h)
    _opening(k, w * 0.75, h * 0.4, d, (0, -d / 2, h * 0.42))
    k.box(w, 0.2, 0.04, (0, -d / 2 - 0.08, h * 0.38))
    _roof(k, w * 1.15, d * 1.3, h)


def tent(k: Kit) -> None:
    w, d, h = k.u(0.8, 1.2), k.u(0.9, 1.5), k.u(0.5, 0.9)
    k.extrusion(symmetric([(w / 2, 0), (0, h)]), d) if k.chance(0.7) else k.drum(w / 2, h * 1.3, top=0.01)
    if k.chance():
        with k.cutting():
            k.extrusion(symmetric([(w * 0.3, -0.01), (0, h * 0.7)]), d, (0, -d / 2, 0))


def well(k: Kit) -> None:
    r, h, t = k.u(0.3, 0.45), k.u(0.25, 0.45), k.thin(0.04, 0.08)
    k.drum(r, h)
    with k.cutting():
        k.drum(r * k.u(0.7, 0.85), h, (0, 0, 0.05))
    with k.mirrored("x"):
        k.box(t, t, 0.7, (r * 0.9, 0, h - 0.05))
    k.bar((-r, 0, h + 0.4), (r, 0, h + 0.4), t, round=True)
    with k.placed(turn=(0, 0, np.pi / 2)):
        _roof(k, r * 1.8, r * 2.4, h + 0.63)


def fountain(k: Kit) -> None:
    r, z = 0.6, 0.0
    for _ in range(k.count(1, 3)):
        k.drum(r, 0.14, (0, 0, z))
        with k.cutting():
            k.drum(r * 0.85, 0.08, (0, 0, z + 0.07))
        k.drum(0.06, 0.35, (0, 0, z))
        r, z = r * 0.55, z + 0.3


def scaffold(k: Kit) -> None:
    w, d, h, t = k.u(0.4, 1), k.u(0.4, 0.8), k.u(0.6, 1.4), k.thin(0.03, 0.09)
    _posts(k, w + t, d + t, h)
    levels, braced = np.linspace(k.pick(t / 2, h / 4), h - t / 2, k.count(2, 3)), k.chance()
    for axis, a, b in (("y", (-w / 2, d / 2), (w / 2, d / 2)), ("x", (w / 2, -d / 2), (w / 2, d / 2))):
        with k.mirrored(axis):
            for z in levels:
                k.bar((*a, z), (*b, z), t)
            if braced:
                k.bar((*a, levels[0]), (*b, levels[1]), t * 0.7)
    if k.chance(0.4):
        k.template(k.pick("cylinder", "silo", "cuboid", "pencil"), (w * 1.2, w * 1.2, 0.5), (0, 0, h))


def sign(k: Kit) -> None:
    w, h, z, t = k.u(0.35, 1.3), k.u(0.25, 0.7), k.u(0.2, 0.9), k.thin(0.04, 0.09)
    with k.mirrored("x" * (w > 0.7)):
        k.box(t, t, z + h * 0.9, (w * k.u(0.25, 0.48) * (w > 0.7), 0, 0))
        if k.chance(0.4):
            k.box(3 * t, 5 * t, t, (w * 0.36 * (w > 0.7), 0, 0))
    k.drum(w / 2, 0.04, (0, 0, z + h / 2), "y") if w < 0.5 and k.chance() else k.box(
        w, k.thin(0.03, 0.15), h, (0, -t / 2 * k.count(0, 1), z)
    )


def street_lamp(k: Kit) -> None:
    h, t, arms = k.u(0.9, 1.4), k.thin(0.035, 0.08), k.count(0, 2)
    k.drum(t / 2, h)
    k.drum(t * 1.6, k.u(0.04, 0.25), top=k.u(0.5, 1))
    with k.mirrored("x" * (arms == 2)):
        if arms:
            k.bar((0, 0, h - t), (0.3, 0, h - t), t * 0.8)
        at = (0.28, 0, h - 0.24) if arms else (0, 0, h)
        k.frustum(0.1, 0.1, 0.15, (1.5, 1.5), at)
        k.frustum(0.2, 0.2, 0.08, (0.1, 0.1), np.add(at, (0, 0, 0.15)))


def mailbox(k: Kit) -> None:
    r, d, h, t = k.u(0.12, 0.2), k.u(0.45, 0.8), k.u(0.3, 0.8), k.thin(0.05, 0.1)
    k.box(t, t, h)
    k.extrusion([(-r, 0), (r, 0), *arc(0, r * k.u(0.6, 1.4), r, 0, 180)], d, (0, 0, h))


def facade(k: Kit) -> None:
    """A building with its eaves to the front."""
    w, h, over = k.u(0.8, 1.5), k.u(0.5, 1.2), k.pick(0, k.u(0.05, 0.2))
    k.box(w, (d := w * k.u(0.6, 0.75)), h)
    with k.placed(turn=(0, 0, np.pi / 2)):
        _roof(k, d + over, w + over, h)
    if k.chance(0.3):
        k.box(0.12, 0.12, d * k.u(0.5, 0.8), (w * k.u(-0.35, 0.35), 0, h))


def floor_plan(k: Kit) -> None:
    """Walls with doorways, round some cells of a grid and between them."""
    t, h = k.thin(0.025, 0.07), k.u(0.32, 0.38)
    xs, ys = (np.r_[0, k.rng.uniform(0.5, 1, k.count(1, 3)).cumsum()] for _ in range(2))
    places = xs / xs[-1] * k.u(1, 1.5), ys / ys[-1] * k.u(0.8, 1.2)
    rooms = np.ones((len(xs) - 1, len(ys) - 1), bool)
    rooms[k.pick(0, -1), k.pick(0, -1)] = min(rooms.shape) < 2 or k.chance()
    for axis, grid in enumerate((np.pad(rooms, 1), np.pad(rooms, 1).T)):
        along, walls = places[1 - axis], list[list[float]]()
        for (i, j), beside in np.ndenumerate((grid[:-1].astype(int) + grid[1:])[:, 1:-1]):
            if beside == 1 or (beside and k.chance(0.6)):
                door = [k.u(along[j], max(along[j + 1] - 0.16, along[j]))] * k.chance(0.15 if beside == 1 else 0.7)
                for a, b in np.reshape([along[j], *door, *(at + 0.16 for at in door), along[j + 1]], (-1, 2)):
                    start = walls.pop()[1] if walls and walls[-1][0] == i and walls[-1][2] == a else a
                    walls.append([i, start, b])
        for line, a, b in walls:
            size, at = np.roll([t, abs(b - a) + t], axis), np.roll([places[axis][int(line)], (a + b) / 2], axis)
            k.box(size[0], size[1], h, (*at, 0))
