"""Containers, and other things that are mostly turned."""

from __future__ import annotations

import numpy as np
from e3d.solver.core.arrays import Floats

from ..kit import SMOOTH, Kit, Outline, arc, smoothed, symmetric

OFTEN = {"vase": 3, "bottle": 2, "mug": 3, "lamp": 3, "crate": 4, "bucket": 2, "glass": 2, "chest": 2, "pot": 2}


def _curved(k: Kit, profile: Outline) -> Floats:
    return smoothed(profile, 2 if k.segments == SMOOTH and k.chance(0.8) else k.count(0, 1))


def _hollow(k: Kit, profile: Outline, floor: float = 0) -> None:
    """A vessel with this outside, open at the top."""
    outside, wall = np.array(profile, float), k.thin(0.02, 0.07)
    k.lathe(outside)
    heights = np.unique(np.clip(outside[:, 1], floor + wall, None))
    inside = np.c_[np.maximum(np.interp(heights, outside[:, 1], outside[:, 0]) - wall, 0.01), heights]
    with k.cutting():
        k.lathe([*inside, inside[-1] + (0, 0.005)])


def _handle(k: Kit, x: float, z: float, high: float) -> None:
    out = high * k.u(0.7, 1.4)
    path = (
        arc(x, z, (out, high), -100, 100)
        if k.chance(0.7)
        else smoothed([(x - 0.03, z - high), (x + out, z - high), (x + out, z + high), (x - 0.03, z + high)], 1)
    )
    k.tube(np.insert(path, 1, 0, axis=1), k.thin(0.05, 0.13) / 2 if k.chance() else k.u(0.03, 0.06))


def vase(k: Kit) -> None:
    r = k.u(0.22, 0.5)
    profile = _curved(
        k,
        [
            (r * k.u(0.35, 0.9), 0),
            (r * 1.15, k.u(0.15, 0.55)),
            (r * k.u(0.15, 0.6), k.u(0.65, 0.85)),
            (r * k.u(0.35, 0.95), 1),
        ],
    )
    _hollow(k, profile) if k.chance(0.6) else k.lathe(profile)
    if k.chance(0.15):
        with k.mirrored("x"):
            _handle(k, r * 0.7, 0.62, 0.16)


def bottle(k: Kit) -> None:
    r, h, neck = k.u(0.12, 0.28), k.u(0.4, 0.7), k.u(0.035, 0.09)
    k.lathe(
        [
            (r * k.u(0.85, 1), 0),
            (r, 0.03),
            *_curved(k, [(r, h - 0.1), (r, h), (neck, h + k.u(0.05, 0.2)), (neck, 0.95)]),
        ]
    )
    if k.chance(0.7):
        k.drum(neck * k.u(1, 1.4), k.u(0.04, 0.15), (0, 0, 0.94), top=k.pick(1, 1, 0.3))


def jar(k: Kit) -> None:
    r, h = k.u(0.25, 0.5), k.u(0.5, 1)
    k.lathe(_curved(k, [(r * 0.8, 0), (r, 0.08), (r, h * 0.85), (r * 0.7, h)]))
    k.drum(r * k.u(0.7, 0.95), k.u(0.06, 0.16), (0, 0, h))
    if k.chance(0.3):
        k.ball(0.07, (0, 0, h + 0.17))


def mug(k: Kit) -> None:
    r, h, foot = k.u(0.28, 0.5), k.u(0.55, 1), k.pick(1, 1, k.u(0.55, 0.9))
    if k.chance(0.85):
        _handle(k, r * (1 + foot) / 2, h * 0.52, h * k.u(0.2, 0.34))
    _hollow(k, _curved(k, [(r * foot, 0), (r, h * k.pick(0.3, 0.99)), (r, h)]))
    if k.chance(0.12):
        k.drum(r * 1.2, 0.07, (0, 0, -0.06), top=1.4)


def glass(k: Kit) -> None:
    r, stem = k.u(0.15, 0.35), k.u(0.2, 0.55)
    k.drum(r * k.u(0.7, 1), k.thin(0.02, 0.07), top=k.pick(1, 0.2))
    k.drum(k.thin(0.035, 0.1) / 2, stem + 0.02)
    _hollow(
        k,
        _curved(k, [(0.03, stem), (r * k.u(0.5, 1.2), stem + (1 - stem) * 0.25), (r * k.u(0.7, 1.1), 1)]),
        stem + 0.03,
    )


def bowl(k: Kit) -> None:
    h = k.log(0.08, 0.55)
    _hollow(k, _curved(k, [(k.u(0.15, 0.4), 0), (k.u(0.42, 0.52), h * 0.4), (0.52, h)]))


def pot(k: Kit) -> None:
    r, h, long = k.u(0.3, 0.5), k.u(0.1, 0.7), k.chance(0.4)
    profile = [(r * k.pick(1, k.u(0.7, 1)), 0), (r, h * 0.3), (r, h)]
    if k.chance(0.65):
        _hollow(k, profile)
    else:
        k.lathe([*profile, (r * 1.05, h), (r * 0.5, h + 0.1), (0, h + 0.12)])
        k.drum(0.06, 0.1, (0, 0, h + 0.1))
    with k.mirrored("" if long else "x"):
        k.bar(
            (r - 0.01, 0, h * 0.8),
            (r + (0.6 if long else 0.12), 0, h * 0.8 + 0.08 * long),
            0.08 if long else 0.22,
            0.04,
        )


def bucket(k: Kit) -> None:
    r, h = k.u(0.35, 0.5), k.u(0.6, 1)
    _hollow(k, [(r * k.u(0.6, 1), 0), (r, h)])
    if k.chance(0.7):
        k.tube(np.insert(arc(0, h - 0.03, (r, r * k.u(0.7, 1.4)), 0, 180, 11), 1, 0, axis=1), k.thin(0.025, 0.05) / 2)


def kettle(k: Kit) -> None:
    r, h = k.u(0.3, 0.42), k.u(0.5, 0.8)
    k.lathe(_curved(k, [(r * 0.8, 0), (r * 1.15, h * 0.3), (r * 0.8, h * 0.9), (0, h)]))
    k.ball(0.05, (0, 0, h + 0.02))
    k.bar((-r * 0.8, 0, h * 0.35), (-r - 0.25, 0, h * 0.85), 0.15, round=True, top=0.5)
    _handle(k, r * 0.85, h * 0.5, h * 0.28)


def barrel(k: Kit) -> None:
    r, end, axis = k.u(0.3, 0.48), k.u(0.7, 1), k.pick("z", "z", "z", "x")
    k.lathe(_curved(k, [(r * end, 0), (r, 0.3), (r, 0.7), (r * end, 1)]), axis=axis)
    if axis == "z" and k.chance():
        with k.cutting():
            k.drum(r * end - 0.04, 0.06, (0, 0, 0.95))


def crate(k: Kit) -> None:
    w, d, h, t, flare = k.u(0.5, 1.2), k.u(0.5, 0.9), k.u(0.2, 1.2), k.thin(0.03, 0.12), k.pick(1, 1, k.u(1.1, 1.5))
    k.frustum(w, d, h, (flare, flare)) if flare > 1 else k.box(w, d, h)
    if k.chance(0.75):
        with k.cutting():
            inner = (w - 2 * t, d - 2 * t, h - t + 0.005)
            k.frustum(*inner, (flare * 1.03,) * 2, (0, 0, t)) if flare > 1 else k.box(*inner, (0, 0, t))
        if flare == 1 and k.chance(0.3):
            with k.placed((0, d / 2, h), (-k.u(0, 0.5), 0, 0)):
                k.box(w, t, d * k.pick(0.5, 1))
    elif flare == 1:
        with k.mirrored("xy"):
            k.box(0.1, 0.1, h + 0.01, (w / 2 - 0.03, d / 2 - 0.03, 0))


def chest(k: Kit) -> None:
    w, d, h, over = k.u(0.7, 1.2), k.u(0.5, 0.8), k.u(0.3, 0.7), k.pick(0, k.u(0.03, 0.08))
    k.box(w, d, h)
    if k.chance():
        k.extrusion(arc(0, 0, ((d + over) / 2, d * k.u(0.2, 0.5)), 0, 180, k.pick(4, 5, 10)), w + over, (0, 0, h), "x")
    else:
        k.box(w + over, d + over, k.u(0.06, 0.18), (0, 0, h))
    if k.chance():
        k.box(0.12, 0.06, 0.15, (0, -d / 2, h - 0.1))


def carton(k: Kit) -> None:
    w, h = k.u(0.35, 0.55), k.u(0.4, 0.9)
    k.extrusion(symmetric([(w / 2, 0), (w / 2, h), (0.015, h + w * 0.4), (0.015, h + w * 0.55)]), w * k.u(0.8, 1.2))


def dustbin(k: Kit) -> None:
    w, flare = k.u(0.35, 0.55), k.u(1, 1.3)
    if k.chance():
        k.drum(w / 2, 0.8, top=flare)
        k.lathe(arc(0, 0, (w * flare * 0.54, k.u(0.05, 0.25)), 0, 90, 5), (0, 0, 0.8))
    else:
        k.frustum(w, w, 0.8, (flare, flare))
        k.template(
            k.pick("cuboid", "chamfer_two", "half_cylinder", "frustum", "shed"),
            (w * flare * 1.06, w * flare * 1.06, k.u(0.08, 0.3)),
            (0, 0, 0.8),
        )


def lamp(k: Kit) -> None:
    h, r, shade, square = k.u(0.2, 1.1), k.u(0.18, 0.36), k.u(0.22, 0.42), k.chance(0.2)
    foot, top = k.thin(0.03, 0.12), k.u(0.35, 1)
    k.box(r * 1.4, r * 1.4, foot) if square else k.drum(r * k.u(0.5, 0.9), foot, top=k.pick(1, 0.3))
    k.lathe(_curved(k, [(0.06, 0), (0.2, h * 0.4), (0.03, h), (0.03, h + 0.05)])) if h < 0.5 and k.chance() else k.drum(
        k.thin(0.03, 0.07) / 2, h + 0.05
    )
    if square:
        k.frustum(2 * r, 2 * r, shade, (top, top), (0, 0, h))
    else:
        k.drum(r, shade, (0, 0, h), top=top)


def desk_lamp(k: Kit) -> None:
    elbow, head = (k.u(-0.3, 0), 0, k.u(0.4, 0.6)), (k.u(0.1, 0.4), 0, k.u(0.7, 0.9))
    k.drum(0.2, 0.05) if k.chance() else k.box(0.4, 0.3, 0.06)
    k.bars([(0, 0, 0.03), elbow, head], k.thin(0.03, 0.05))
    k.bar(head, np.add(head, (k.u(0, 0.2), 0, -0.2)), 0.12, round=True, top=2.5)


def lantern(k: Kit) -> None:
    w, h, t = k.u(0.35, 0.5), k.u(0.4, 0.6), k.thin(0.03, 0.06)
    k.box(w, w, 0.08)
    with k.mirrored("xy"):
        k.box(t, t, h, (w * 0.42, w * 0.42, 0.05))
    k.drum(0.07, h * 0.6) if k.chance() else k.box(w * 0.8, w * 0.8, h + 0.05)
    k.frustum(w * 1.1, w * 1.1, k.u(0.1, 0.25), (0.25, 0.25), (0, 0, h + 0.05))


def candle(k: Kit) -> None:
    h = k.u(0.5, 0.9)
    k.drum(k.u(0.07, 0.35), h)
    k.lathe(_curved(k, [(0.012, -0.02), (0.012, 0.04), (0.07, 0.1), (0, 0.26)]), (0, 0, h))
    if k.chance(0.4):
        k.drum(0.35, 0.05, (0, 0, -0.05), top=1.2)


def cake(k: Kit) -> None:
    r, z = k.u(0.35, 0.55), 0.0
    if k.chance():
        k.drum(r * k.u(1.15, 1.7), 0.025, (0, 0, -0.025))
    for _ in range(k.count(1, 3)):
        k.drum(r, (h := k.u(0.2, 0.45)), (0, 0, z))
        z, r = z + h, r * 0.7
    for x in np.linspace(-r, r, k.pick(2, 3, 5, 6))[1:-1]:
        k.drum(k.thin(0.03, 0.06) / 2, 0.25, (x, 0, z))


def hat(k: Kit) -> None:
    r, h = k.u(0.2, 0.33), k.u(0.2, 0.7)
    k.drum(k.u(0.42, 0.65), k.thin(0.02, 0.05))
    k.lathe(k.pick(arc(0, 0, (r, h), 0, 90, 7), np.array([(r, 0), (r * k.pick(0, 1, 1.1), h)])), (0, 0, 0.02))


def bulb(k: Kit) -> None:
    r = k.u(0.25, 0.36)
    k.lathe([(0.1, 0), (0.12, 0.05), (0.12, 0.25), *arc(0, 1 - r, r, -45, 90)])


def hourglass(k: Kit) -> None:
    r = k.u(0.22, 0.4)
    k.lathe(_curved(k, [(r, 0), (r * k.u(0.6, 1), 0.2), (0.03, 0.47), (0.03, 0.53), (r * k.u(0.6, 1), 0.8), (r, 1)]))
    for z in (-0.06, 1) * k.chance():
        k.drum(r * 1.2, 0.06, (0, 0, z))


def traffic_cone(k: Kit) -> None:
    k.box(0.7, 0.7, k.u(0.04, 0.1))
    k.drum(k.u(0.2, 0.3), k.u(0.6, 1), (0, 0, 0.04), top=k.u(0.1, 0.35))


def chess_piece(k: Kit) -> None:
    r = k.u(0.22, 0.33)
    k.lathe(_curved(k, [(r, 0), (r, 0.12), (r * 0.4, 0.25), (r * 0.3, 0.62), (r * 0.75, 0.68), (r * 0.3, 0.74)]))
    k.ball(r * 0.6, (0, 0, 0.7 + r * 0.5))
