"""Machine parts, appliances and tools."""

from __future__ import annotations

import numpy as np

from ..kit import Kit, arc, between, smoothed, symmetric

OFTEN = {
    "fitting": 6,
    "plate": 3,
    "shaft": 7,
    "bracket": 3,
    "appliance": 3,
    "machined_block": 3,
    "laptop": 2,
    "monitor": 2,
    "nut": 3,
    "pipe": 3,
}


def _lying(k: Kit) -> str:
    return k.pick("z", "x", "x")


def shaft(k: Kit) -> None:
    axis, z, radii = _lying(k), 0.0, [k.log(0.12, 0.5) for _ in range(k.count(1, 4))]
    for r in radii:
        h = k.log(0.1, 0.6) * (2 if len(radii) == 1 else 1)
        k.drum(r, h, np.eye(3)["xyz".index(axis)] * z, axis, k.pick(1, 1, 1, k.u(0.6, 1)))
        z += h
    if k.chance():
        with k.cutting():
            k.drum(min(radii) * k.u(0.35, 0.8), z + 0.02, np.eye(3)["xyz".index(axis)] * -0.01, axis)


def pulley(k: Kit) -> None:
    h, waist = k.u(0.3, 0.8), k.u(0.2, 0.4)
    k.lathe([(0.5, 0), (0.5, h * 0.2), (waist, h * 0.4), (waist, h * 0.6), (0.5, h * 0.8), (0.5, h)], axis=_lying(k))


def nut(k: Kit) -> None:
    axis, h = _lying(k), k.u(0.3, 0.8)
    k.extrusion(arc(0, 0, 0.5, (turn := k.pick(0, 30)), turn + 300, 6), h, (0, 0, -h / 2 * (axis == "z")), axis)
    start = np.eye(3)["xyz".index(axis)] * (-h / 2 - 0.01)
    if k.chance(0.65):
        with k.cutting():
            k.drum(k.u(0.18, 0.32), h + 0.02, start, axis)
    else:
        k.drum(k.u(0.18, 0.28), h + k.u(0.6, 1.4), start * 0.9, axis)


def gear(k: Kit) -> None:
    teeth, axis = k.count(6, 12), k.pick("z", "y")
    k.extrusion(
        arc(0, 0, 1, 0, 360, 4 * teeth + 1)[:-1] * np.tile([0.4, 0.5, 0.5, 0.4], teeth)[:, None],
        k.u(0.08, 0.25),
        axis=axis,
    )
    with k.cutting():
        k.drum(k.u(0.08, 0.2), 0.3, (0, 0.15, 0) if axis == "y" else (0, 0, -0.01), axis)


def bracket(k: Kit) -> None:
    w, d, h, t = k.u(0.6, 1.2), k.u(0.3, 0.9), k.u(0.4, 1), k.thin(0.04, 0.2)
    k.box(w, d, t)
    with k.mirrored("x" * k.chance(0.3)):
        if k.chance():
            k.extrusion([(-d / 2, 0), (d / 2, 0), *arc(0, h, d / 2, 0, 180, k.pick(4, 9))], t, ((t - w) / 2, 0, 0), "x")
        else:
            k.box(t, d, h + d / 3, ((t - w) / 2, 0, 0))
    with k.cutting():
        r = d * k.u(0.1, 0.25)
        k.drum(r, t + 0.02, (-w / 2 - 0.01, 0, h), "x")
        for x in between(-w / 2 + t, w / 2, k.count(0, 2)):
            k.drum(r, t + 0.02, (x, 0, -0.01))


def flange(k: Kit) -> None:
    t, r, h = k.u(0.06, 0.2), k.u(0.15, 0.3), k.u(0.2, 0.6)
    k.drum(0.6, t) if k.chance() else k.box(1.1, 1.1, t)
    k.drum(r, h, (0, 0, t))
    with k.cutting():
        k.drum(r * k.u(0.5, 0.8), h + t + 0.02, (0, 0, -0.01))
        with k.mirrored("xy"):
            k.drum(0.06, t + 0.02, (0.33, 0.33, -0.01))


def plate(k: Kit) -> None:
    """A flat outline with holes."""
    w, h, t, style = k.u(0.6, 1.2), k.u(0.3, 1.1), k.u(0.06, 0.08), k.count(0, 3)
    if style == 0:
        arm = min(w, h) * k.u(0.15, 0.45)
        corner = arc(arm * 1.5, arm * 1.5, arm / 2, 270, 180) if k.chance() else [(arm, arm)]
        outline = np.array([(0, 0), (w, 0), (w, arm), *corner, (arm, h), (0, h)])
        holes, r = np.array([(w - arm / 2, arm / 2), (arm / 2, h - arm / 2)]), arm * k.u(0.15, 0.3)
    else:
        cut = min(w, h) * k.u(0.05, 0.49) * np.array([k.u(0.5, 1), k.u(0.5, 1)])
        quarter = arc(w / 2 - cut[0], h / 2 - cut[1], cut, 0, 90, k.pick(2, 7))
        outline = symmetric(np.r_[quarter[::-1] * (1, -1), quarter])
        if style == 1:
            count = k.count(5, 14)
            outline = smoothed(
                arc(0, 0, (w / 2, h / 2), 0, 360, count + 1)[:-1] * k.rng.uniform(0.45, 1, (count, 1)), k.pick(0, 2)
            )
        holes, r = (
            np.outer(np.linspace(-1, 1, k.count(2, 4)) * k.chance(0.7), (w * 0.25, 0)),
            min(w / 2, h) * k.u(0.05, 0.18),
        )
    k.extrusion(outline, t)
    with k.cutting():
        if style == 2 and k.chance():
            k.extrusion(symmetric(arc(w * k.u(0.05, 0.2), 0, r, -90, 90)), t + 0.01)
        elif k.chance(0.7):
            for x, z in np.unique(holes, axis=0):
                k.drum(r, t + 0.01, (x, t / 2 + 0.005, z), "y")


def fitting(k: Kit) -> None:
    """Turned and prismatic lengths along one axis, and a bore."""
    z, least = 0.0, 1.0
    for _ in range(k.count(2, 4)):
        r, h, style = k.log(0.15, 0.55), k.log(0.08, 0.6), k.count(0, 5)
        if style == 0:
            k.extrusion(arc(0, 0, r * 1.15, 0, 300, 6), h, (0, 0, z), "z")
        elif style == 1:
            k.extrusion(symmetric(arc(r * k.u(0.1, 0.6), 0, r, -90, 90, k.pick(2, 9))), h, (0, 0, z), "z")
        elif style == 2:
            bulge = k.pick(-1, 1) * min(r, h) * k.u(0.2, 0.5)
            k.lathe(arc(r - max(bulge, 0), h / 2, (bulge, h / 2), -90, 90), (0, 0, z))
        else:
            k.drum(r, h, (0, 0, z), top=k.pick(1, 1, k.u(0.7, 1)))
        z, least = z + h, min(least, r)
    if k.chance(0.6):
        with k.cutting():
            k.drum(least * k.u(0.3, 0.7), z + 0.02, (0, 0, -0.01))


def machined_block(k: Kit) -> None:
    size = np.array([k.u(0.5, 1.2), k.u(0.5, 1.2), k.u(0.3, 1)])
    k.box(*size)
    with k.cutting():
        for _ in range(k.count(1, 3)):
            cut, sides = size * k.rng.uniform(0.2, 0.6, 3), k.rng.integers(-1, 2, 2)
            through = k.count(0, 4)
            if through < 3:
                cut[through] = size[through] + 0.01
            at = (*(sides * (size[:2] - cut[:2] + 0.01) / 2), size[2] - cut[2] + 0.005)
            k.drum(cut[:2].min() / 2, cut[2], at) if not sides.any() and k.chance() else k.box(
                cut[0], cut[1], cut[2], at
            )


def pipe(k: Kit) -> None:
    r, style = k.u(0.08, 0.25), k.count(0, 2)
    if style == 0:
        bend = r * k.u(1.3, 3)
        path = np.r_[[(-bend, -k.u(0.02, 0.5))], arc(0, 0, bend, 180, 90, 7), [(k.u(0.02, 0.5), bend)]]
        k.tube(np.insert(path, 1, 0, axis=1), r)
        with k.cutting():
            k.drum(r * 0.75, 0.2, (path[-1, 0] - 0.19, 0, bend), "x")
        return
    k.drum(r, 1.2, (-0.6, 0, 0), "x")
    if k.chance():
        with k.mirrored("x"):
            k.drum(r * 1.3, 0.08, (0.53, 0, 0), "x")
    if k.chance(0.6):
        with k.cutting():
            k.drum(r * 0.8, 1.3, (-0.65, 0, 0), "x")
    high = r + k.u(0.15, 0.5)
    if style == 1:
        k.drum(r * k.u(0.4, 1), high)
        if k.chance():
            k.drum(r * 0.7, k.u(0.5, 1.1), (-0.4, 0, high), "x")
    else:
        with k.mirrored("x" * k.chance()):
            k.box(0.12, r * 1.6, high, (k.pick(0, 0.35), 0, -high))


def anvil(k: Kit) -> None:
    k.frustum(0.6, 0.4, 0.15, (0.6, 0.6))
    k.box(0.3, 0.2, 0.2, (0, 0, 0.15))
    k.box(0.7, 0.28, 0.16, (0, 0, 0.35))
    k.drum(0.08, 0.35, (0.35, 0, 0.43), "x", 0.05)


def appliance(k: Kit) -> None:
    w, d, h = k.u(0.5, 1), k.u(0.4, 0.8), k.u(0.4, 1.4)
    k.box(w, d, h, soft=k.pick(0, 0, k.u(0.03, 0.2)))
    if k.chance(0.3):
        with k.cutting():
            k.drum(min(w, h) * 0.3, 0.1, (0, -d / 2 + 0.09, h * 0.45), "y")
    elif k.chance():
        k.box(k.pick(0.03, w * 0.6), 0.1, 0.04, (0, -d / 2, h * 0.7))
    if k.chance(0.3):
        with k.mirrored("xy"):
            k.drum(min(w, d) * 0.15, 0.02, (w / 4, d / 4, h))
    if k.chance(0.2):
        k.box(w, 0.06, 0.15, (0, d / 2 - 0.03, h))


def toaster(k: Kit) -> None:
    w, d, h = k.u(0.8, 1), k.u(0.4, 0.6), k.u(0.5, 0.7)
    k.box(w, d, h, soft=k.u(0.05, 0.3))
    with k.cutting(), k.mirrored("y"):
        k.box(w * 0.7, 0.07, 0.15, (0, d * 0.17, h - 0.14))
    k.box(0.1, 0.12, 0.04, (w / 2, 0, h * 0.6))


def monitor(k: Kit) -> None:
    w, h, z, t = k.u(0.7, 1.2), k.u(0.45, 0.75), k.u(0.08, 0.25), k.pick(k.thin(0.03, 0.08), k.u(0.05, 0.6))
    k.box(w, t, h, (0, 0, z))
    k.box(k.u(0.05, 0.2), 0.05, z + h / 3, (0, t / 2 * (t < 0.1), 0))
    k.drum(0.2, 0.03) if k.chance(0.4) else k.box(k.u(0.3, 0.5), 0.26, 0.03)


def laptop(k: Kit) -> None:
    d, t = k.u(0.55, 0.85), k.thin(0.025, 0.06)
    k.box(1, d, t)
    with k.placed((0, d / 2 - t / 2, t / 2), (-k.u(0, 0.4), 0, 0)):
        k.box(1, t * 0.8, d)


def camera(k: Kit) -> None:
    d, h = k.u(0.25, 0.4), k.u(0.5, 0.65)
    k.box(1, d, h, soft=k.pick(0, 0.15))
    k.drum(h * 0.38, k.u(0.15, 0.45), (0, -d / 2, h / 2), "y")
    k.frustum(0.35, d * 0.9, 0.12, (0.6, 0.8), (0, 0, h))


def suitcase(k: Kit) -> None:
    h = k.u(0.5, 0.8)
    k.box(1, k.u(0.2, 0.45), h, soft=k.pick(0, 0.15))
    k.tube(
        smoothed([(-0.18, 0, h - 0.02), (-0.18, 0, h + 0.15), (0.18, 0, h + 0.15), (0.18, 0, h - 0.02)], 1),
        k.thin(0.04, 0.06) / 2,
    )


def hood(k: Kit) -> None:
    w, d, h, top = k.u(0.7, 1.1), k.u(0.5, 0.9), k.u(0.12, 0.45), k.u(0.3, 0.6)
    k.box(w, d, (z := k.u(0.04, 0.4)))
    k.frustum(w, d, h, (top, top), (0, 0, z))
    k.box(w * top, d * top, k.u(0.1, 0.7), (0, 0, z + h))


def mixer(k: Kit) -> None:
    h = k.u(0.2, 0.4)
    k.frustum(0.45, 0.45, h, (k.u(0.65, 1),) * 2)
    if k.chance():
        k.drum(0.15, 0.5, (0, 0, h), top=k.u(1.1, 1.5))
        k.drum(0.2, 0.05, (0, 0, h + 0.5))
    else:
        k.box(0.45, 0.15, 0.45, (0, 0.15, h - 0.1))
        k.box(0.45, 0.45, 0.15, (0, 0, h + 0.35))


def toilet(k: Kit) -> None:
    h, r = k.u(0.35, 0.45), k.u(0.2, 0.26)
    k.lathe([(r * 0.7, 0), (r * 0.6, h * 0.4), (r, h * 0.8), (r, h)])
    if k.chance():
        with k.cutting():
            k.drum(r * 0.4, 0.2, (0, 0, h - 0.19), top=1.9)
    k.box(r * 1.3, r * 1.4, h, (0, r * 0.9, 0))
    k.box(r * 2, 0.2, k.u(0.3, 0.45), (0, r + 0.1, h * 0.9))


def bathtub(k: Kit) -> None:
    d, h, soft = k.u(0.5, 0.7), k.u(0.3, 0.45), k.pick(0, 0.3)
    k.box(1.3, d, h, soft=soft)
    with k.cutting():
        k.frustum(1, d - 0.22, h - 0.05, (1.18, 1.3), (0, 0, 0.06))


def hammer(k: Kit) -> None:
    with k.placed(turn=(k.pick(0, 0, np.pi / 2), 0, 0)):
        k.bar((0, 0, 0), (0, 0, 1), k.thin(0.05, 0.1), round=k.chance())
        if k.chance():
            k.bar((-0.2, 0, 0.95), (0.2, 0, 0.95), k.u(0.12, 0.25), round=k.chance())
        else:
            k.extrusion([(-0.08, 0.8), (0.1, 0.8), (0.32, 0.68), (0.35, 1.02), (0.1, 0.96), (-0.08, 0.96)], 0.05)


def sword(k: Kit) -> None:
    w, h, grip = k.u(0.03, 0.08), k.u(0.7, 1.1), k.u(0.15, 0.25)
    with k.placed(turn=(0, k.pick(0, 0, np.pi, np.pi / 2), 0)):
        k.extrusion(symmetric([(w, 0), (w, h * 0.88), (0, h)]), 0.022)
        k.box(k.u(0.2, 0.4), 0.05, 0.04, (0, 0, -0.04))
        k.drum(0.024, grip, (0, 0, -grip - 0.03))
        k.ball(0.045, (0, 0, -grip - 0.05))


def spade(k: Kit) -> None:
    w = k.u(0.1, 0.18)
    k.extrusion(symmetric([(w * k.u(0, 1), 0), (w, 0.12), (w, 0.35)]), 0.025)
    k.drum(0.022, 0.8, (0, 0, 0.3))
    k.bar((-0.09, 0, 1.1), (0.09, 0, 1.1), 0.04, round=True)


def drill(k: Kit) -> None:
    k.bar((-0.3, 0, 0.5), (0.3, 0, 0.5), k.u(0.1, 0.2), round=k.chance())
    k.bar((-0.25, 0, 0), (-0.15, 0, 0.5), 0.13, 0.09)
    k.drum(0.03, k.u(0.15, 0.6), (0.3, 0, 0.5), "x")


def dumbbell(k: Kit) -> None:
    r, grip = k.u(0.08, 0.3), k.u(0.15, 0.4)
    with k.mirrored("x"):
        k.drum(r, k.u(0.1, 0.3), (grip, 0, 0), "x")
    k.drum(k.pick(0.045, r * 1.8 if r < 0.13 else 0.06), 2 * grip, (-grip, 0, 0), "x")


def padlock(k: Kit) -> None:
    h = k.u(0.5, 0.8)
    k.box(0.9, k.u(0.25, 0.45), h, soft=k.pick(0, 0.2))
    k.tube(
        np.insert(
            np.r_[[(0.28, h - 0.05)], arc(0, h + k.u(0.01, 0.2), 0.28, 0, 180), [(-0.28, h - 0.05)]], 1, 0, axis=1
        ),
        0.06,
    )
