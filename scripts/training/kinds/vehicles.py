"""What rolls, floats and flies. Each points along X."""

from __future__ import annotations

import numpy as np

from ..kit import Kit, Point, arc, smoothed, symmetric

OFTEN = {"car": 4, "truck": 3, "wagon": 2, "boat": 2, "locomotive": 2}


def _wheels(k: Kit, places: Point, d: float, r: float) -> None:
    t = r * k.u(0.3, 0.8)
    y, hub = d / 2 + t * k.pick(1, 1, k.u(0.1, 0.6)), k.chance(0.3)
    with k.mirrored("y"):
        for x in places:
            k.drum(r, t, (x, y, r), "y")
            if hub:
                k.drum(r * 0.5, t, (x, y + 0.015, r), "y")


def car(k: Kit) -> None:
    w, d, r, h, cab = k.u(1.1, 1.7), k.u(0.55, 0.85), k.u(0.11, 0.2), k.u(0.18, 0.35), k.u(0.17, 0.35)
    z, back, front = r * k.u(0.6, 1.1), -w * k.u(0.25, 0.5), w * k.u(0.08, 0.28)
    top = [(front, h), (front - k.u(0, 0.22), h + cab), (back + k.u(0, 0.2), h + cab), (back, h)]
    if k.chance():
        outline = [(w / 2, 0), (w / 2, h * k.u(0.7, 1)), *top, (-w / 2, h), (-w / 2, 0)]
        k.extrusion(smoothed(outline, k.pick(0, 0, 2)), d, (0, 0, z))
    else:
        k.box(w, d, h, (0, 0, z), soft=k.pick(0, 0, 0.25))
        k.extrusion(top, d * k.u(0.85, 1), (0, 0, z))
    _wheels(k, np.array([-1, 1]) * w * k.u(0.25, 0.34), d, r)


def truck(k: Kit) -> None:
    w, d, r, cab, h = k.u(0.7, 1.3), k.u(0.5, 0.7), k.u(0.1, 0.16), k.u(0.3, 0.5), k.u(0.35, 0.55)
    k.extrusion(
        k.pick(
            [(0, 0), (cab, 0), (cab, h * 0.55), (cab * 0.65, h), (0, h)],
            [(0, 0), (cab, 0), (cab, h), (0, h)],
            [(0, 0), (cab + 0.15, 0), (cab + 0.15, h / 2), (cab * 0.8, h * 0.55), (cab * 0.6, h), (0, h)],
        ),
        d,
        (0, 0, r),
    )
    load = k.pick(k.u(0.5, 0.75), k.u(0.5, 0.75), k.u(0.1, 0.3))
    k.box(w, d * k.u(1, 1.08), load, (-w / 2, 0, r))
    if 0.18 < load < 0.3:
        with k.cutting():
            k.box(w - 0.08, d - 0.08, load, (-w / 2, 0, r + 0.08))
    elif load < 0.18 and k.chance():
        k.drum(d / 2, w * 0.95, (-w, 0, r + load + d * 0.4), "x")
    _wheels(k, [cab * 0.55, -w * 0.75, -w * 0.75 + 2.2 * r][: k.count(2, 3)], d, r)


def bus(k: Kit) -> None:
    w, d, h, r = k.u(1, 1.8), k.u(0.45, 0.65), k.u(0.4, 0.65), k.u(0.1, 0.18)
    k.box(w, d, h, (0, 0, r), soft=k.pick(0, 0.12))
    if k.chance(0.4):
        k.extrusion(arc(0, 0, (d * 0.58, d * 0.25), 0, 180), w * 1.06, (0, 0, r + h), "x")
    _wheels(k, (-w * 0.3, w * 0.3), d, r)


def wagon(k: Kit) -> None:
    w, d, h, r, flare = k.u(0.8, 1.3), k.u(0.45, 0.7), k.u(0.15, 0.5), k.u(0.13, 0.28), k.pick(1, 1, k.u(1, 1.3))
    k.frustum(w, d, h, (flare, flare), (0, 0, r * 0.9)) if flare > 1 else k.box(w, d, h, (0, 0, r * 0.9))
    with k.cutting():
        wall = k.thin(0.04, 0.1) * 2
        k.box(w - wall, d - wall, h - 0.04, (0, 0, r * 0.9 + 0.05))
    _wheels(k, k.pick((-w * 0.28, w * 0.28), (-w * 0.3, w * 0.3), (0,)), d, r)
    if k.chance(0.3):
        k.bar((w / 2, 0, r), (w / 2 + 0.5, 0, r + k.u(0, 0.4)), 0.04)


def locomotive(k: Kit) -> None:
    r, d, w = k.u(0.11, 0.17), k.u(0.4, 0.5), k.u(0.6, 0.9)
    k.box(w + 0.4, d, 0.1, (w / 2 - 0.2, 0, r))
    k.drum(d * 0.42, w, (0, 0, r + 0.08 + d * 0.4), "x")
    k.box(0.4, d, 0.6, (-0.2, 0, r + 0.1))
    k.box(0.5, d + 0.08, 0.05, (-0.2, 0, r + 0.7))
    k.drum(0.06, 0.3, (w * 0.75, 0, r + d * 0.9), top=k.u(1, 1.6))
    _wheels(k, np.linspace(-0.2, w - 0.15, k.count(2, 3)), d, r)


def tractor(k: Kit) -> None:
    d = k.u(0.35, 0.45)
    k.box(1, d, 0.3, (0, 0, 0.2))
    k.box(0.4, d, k.u(0.3, 0.45), (-0.28, 0, 0.5))
    _wheels(k, (-0.3,), d, k.u(0.25, 0.32))
    _wheels(k, (0.35,), d, k.u(0.14, 0.18))


def tank(k: Kit) -> None:
    k.box(1.1, 0.6, 0.22, (0, 0, 0.1))
    with k.mirrored("y"):
        k.extrusion(np.r_[arc(0.48, 0.13, 0.13, -90, 90), arc(-0.48, 0.13, 0.13, 90, 270)], 0.16, (0, 0.36, 0))
    k.template(k.pick("frustum", "dome", "cylinder", "cuboid"), (0.5, 0.45, 0.2), (-0.05, 0, 0.32))
    k.bar((0, 0, 0.41), (k.u(0.6, 0.9), 0, k.u(0.41, 0.6)), 0.06, round=True)


def cannon(k: Kit) -> None:
    r, length = k.u(0.09, 0.16), k.u(0.7, 1.1)
    k.box(0.6, r * 3, k.u(0.12, 0.25), (0, 0, 0.1))
    with k.placed((0, 0, 0.3 + r / 2), (0, -k.u(0, 0.45), 0)):
        k.lathe(
            [(r * 0.5, -0.35), (r * 1.2, -0.25), (r * 0.85, length - 0.45), (r, length - 0.44), (r, length - 0.35)],
            axis="x",
        )
        with k.cutting():
            k.drum(r * 0.65, 0.3, (length - 0.64, 0, 0), "x")
    _wheels(k, k.pick((0,), (-0.2, 0.2)), r * 3, k.u(0.1, 0.2))


def wheelbarrow(k: Kit) -> None:
    k.frustum(0.45, 0.35, 0.25, (1.6, 1.5), (0, 0, 0.25))
    with k.cutting():
        k.frustum(0.4, 0.3, 0.24, (1.65, 1.55), (0, 0, 0.28))
    k.drum(0.15, 0.06, (0.42, 0.03, 0.15), "y")
    with k.mirrored("y"):
        k.bar((0.42, 0.05, 0.15), (-0.75, 0.22, 0.36), 0.04)
        k.bar((-0.2, 0.15, 0.27), (-0.22, 0.17, 0), 0.04)


def sled(k: Kit) -> None:
    d, h = k.u(0.35, 0.55), k.u(0.15, 0.28)
    k.box(0.85, d, 0.04, (0, 0, h))
    with k.mirrored("y"):
        k.bars([(-0.5, d / 2, 0), (0.5, d / 2, 0), (0.65, d / 2, h)], 0.04, False)
        for x in (-0.3, 0.3):
            k.box(0.04, 0.04, h, (x, d / 2 - 0.01, 0))


def boat(k: Kit) -> None:
    w, d, h = k.u(1.1, 1.7), k.u(0.35, 0.65), k.u(0.14, 0.3)
    stern = k.pick(0.02, k.u(0.5, 1))
    plan = symmetric(
        smoothed([(d / 2 * stern, -w / 2), (d / 2, -w / 4), (d / 2, w * 0.22), (0, w / 2)], k.count(0, 2))
    )[:, ::-1]
    k.extrusion(plan, h, axis="z")
    if k.chance(0.6):
        with k.cutting():
            k.extrusion(plan * (0.9, 0.82), h * 0.7, (0, 0, h * 0.31), "z")
        for x in (-w * 0.2, w * 0.12)[: k.count(0, 2)]:
            k.box(0.12, d * 0.85, 0.03, (x, 0, h * 0.7))
    else:
        k.frustum(w * k.u(0.25, 0.5), d * 0.7, k.u(0.12, 0.3), (k.u(0.6, 1), 0.9), (-w * 0.1, 0, h))
    if k.chance(0.3):
        k.drum(0.02, 1.1, (0.1, 0, 0.02))
        k.extrusion([(0.1, 0), (0.1, 0.75), (-0.45, 0)], 0.02, (0, 0, h + 0.1))


def aeroplane(k: Kit) -> None:
    r, span, sweep = k.u(0.08, 0.15), k.u(0.5, 0.8), k.u(0, 0.3)
    k.lathe(smoothed([(0.02, -0.7), (r, -0.2), (r, 0.5), (0, 0.7)]), axis="x")
    wing = symmetric([(0, 0.15), (span, 0.08 - sweep), (span, -0.05 - sweep), (0, -0.15)])[:, ::-1]
    k.extrusion(wing, 0.03, (0.1, 0, 0), "z")
    k.extrusion(wing * 0.4, 0.025, (-0.55, 0, 0), "z")
    k.extrusion([(-0.7, 0), (-0.45, 0), (-0.62, 0.28), (-0.72, 0.28)], 0.025)


def rocket(k: Kit) -> None:
    r, h = k.u(0.12, 0.25), k.u(1, 1.4)
    k.lathe(smoothed([(r * 0.7, 0.1), (r, 0.35), (r, h * 0.7), (0, h)], k.count(0, 2)))
    with k.around(k.pick(2, 4, 4)):
        k.extrusion([(r * 0.6, 0.15), (r + 0.2, 0), (r + 0.16, 0.25), (r * 0.8, 0.48)], 0.03)


def saucer(k: Kit) -> None:
    h = k.u(0.12, 0.3)
    k.lathe([(k.u(0.2, 0.45), 0), (0.6, h * 0.4), (0.6, h * 0.6), (0.3, h)])
    k.lathe(arc(0, 0, (k.u(0.2, 0.3), k.u(0.12, 0.3)), 0, 90, 6), (0, 0, h))
