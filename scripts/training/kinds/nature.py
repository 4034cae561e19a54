"""Plants, stones, food and figures."""

from __future__ import annotations

import numpy as np

from ..kit import SMOOTH, Kit, arc, smoothed

OFTEN = {"tree": 3, "fir": 2, "person": 2}


def tree(k: Kit) -> None:
    h, r = k.u(0.25, 0.6), k.u(0.25, 0.5)
    k.drum(k.u(0.04, 0.11), h + r / 2, top=k.u(0.5, 1))
    k.ball((r, r, (high := r * k.u(0.7, 1.5))), (0, 0, h + high * 0.9), k.pick(0, k.u(0.05, 0.2), k.u(0.05, 0.2)))


def fir(k: Kit) -> None:
    r, z, count = k.u(0.25, 0.45), k.u(0.1, 0.35), k.count(1, 4)
    k.drum(k.u(0.04, 0.09), z + 0.05)
    waist = k.u(0.4, 0.75)
    tiers = [
        (r * (1 - i / (count + 1)) * share, z + (i + up) * 0.9 / count)
        for i in range(count)
        for share, up in ((1, 0), (waist * (i < count - 1) * 0.8, 0.97))
    ]
    k.lathe(tiers)


def bush(k: Kit) -> None:
    if k.chance(0.3):
        k.box(k.u(0.8, 1.3), k.u(0.25, 0.5), k.u(0.3, 0.6), soft=k.u(0.1, 0.3))
        return
    for x in np.arange(k.count(1, 3)) * 0.35:
        k.ball((r := k.u(0.25, 0.4)), (x, k.u(-0.1, 0.1), r * 0.8), k.u(0.05, 0.2))


def rock(k: Kit) -> None:
    k.segments = k.pick(6, 8, SMOOTH)
    k.ball((k.u(0.3, 0.6), k.u(0.3, 0.5), k.u(0.2, 0.6)), lumps=k.u(0.1, 0.25))


def mushroom(k: Kit) -> None:
    h, r = k.u(0.3, 0.6), k.u(0.3, 0.55)
    k.drum(k.u(0.07, 0.18), h + 0.05, top=k.u(0.6, 1))
    k.lathe(arc(0, 0, (r, k.u(0.2, 0.5)), k.pick(0, -20), 90, 8), (0, 0, h))


def cactus(k: Kit) -> None:
    r = k.u(0.07, 0.11)
    k.lathe([(r, 0), *arc(0, 1, r, 0, 90, 5)])
    for way in (1, -1):
        z = k.u(0.3, 0.6)
        k.tube(smoothed([(0, 0, z), (way * 0.28, 0, z), (way * 0.28, 0, z + 0.3)]), r * 0.7)


def fruit(k: Kit) -> None:
    r, top = k.u(0.3, 0.55), k.pick(1, k.u(0.35, 0.7))
    k.lathe(
        smoothed(
            [(r * 0.4, 0), (r * 1.1, 0.12), (r * 1.1, 0.45), (r * top, 0.6), (r * top * 0.9, 0.88), (0, 0.92)],
            1 + (k.segments == SMOOTH),
        )
    )
    k.bar((0, 0, 0.85), (k.u(-0.05, 0.05), 0, 1.05), k.thin(0.03, 0.09), round=True)


def ice_cream(k: Kit) -> None:
    r, h = k.u(0.17, 0.3), k.u(0.5, 0.8)
    k.lathe([(0.01, 0), (r, h)])
    for i in range(k.count(1, 2)):
        k.ball((r * 1.1, r * 1.1, r), (0, 0, h + r * (0.4 + 1.3 * i)), k.pick(0, 0.05))


def potted_plant(k: Kit) -> None:
    k.drum(0.16, 0.3, top=k.u(1.1, 1.5))
    k.drum(0.02, 0.6)
    k.ball((r := k.u(0.18, 0.35)), (0, 0, k.u(0.3, 0.55) + r), k.u(0, 0.2))


def snowman(k: Kit) -> None:
    r, z = 0.3, 0.0
    for _ in range(k.count(2, 3)):
        k.ball(r, (0, 0, z + r))
        z, last, r = z + r * k.u(1.6, 1.95), r, r * k.u(0.65, 0.88)
    if k.chance(0.4):
        k.drum(last * 1.1, 0.025, (0, 0, z))
        k.drum(last * 0.65, 0.17, (0, 0, z))
    if k.chance(0.4):
        with k.mirrored("x"):
            k.bar((0.1, 0, z * 0.6), (0.5, 0, z * k.u(0.6, 0.85)), 0.025, round=True)


def person(k: Kit) -> None:
    t, legs, body, head, round = k.thin(0.07, 0.15), k.u(0.25, 0.5), k.u(0.28, 0.4), k.u(0.07, 0.17), k.chance()
    w, reach = (
        (0.012 if k.shorthand else t * k.u(1.1, 1.4)),
        k.pick((0.05, 0, -0.33), (0.25, 0, -0.2), (0, -0.3, 0), (0.3, 0, 0.05)),
    )
    k.box(2 * w, t * 1.3, body, (0, 0, legs), soft=0.3 * round)
    with k.mirrored("x"):
        k.bar((w / 2, 0, legs), (w / 2 + k.pick(0, 0.1), 0, 0), t, round=round)
        k.bar((shoulder := (w + t * 0.3, 0, legs + body - t / 2)), np.add(shoulder, reach), t * 0.8, round=round)
    k.ball(head, (0, 0, legs + body + head * 0.9)) if round or k.shorthand else k.box(
        2 * head, 2 * head, 2 * head, (0, 0, legs + body)
    )


def animal(k: Kit) -> None:
    w, r, h, t = k.u(0.3, 0.45), k.u(0.12, 0.22), k.u(0.15, 0.45), k.thin(0.06, 0.11)
    k.ball((w * 1.2, r, r), (0, 0, h + r * 0.7)) if k.chance() else k.box(
        2 * w, 2 * r, 2 * r, (0, 0, h), soft=k.pick(0, 0.3)
    )
    with k.mirrored("xy"):
        k.bar((w * 0.7, r * 0.55, 0), (w * 0.7, r * 0.55, h + r / 2), t, round=True)
    head = (w + 0.15, 0, h + r * 1.5 + k.u(0, 0.3))
    k.bar((w * 0.7, 0, h + r), head, r * 0.8, round=True)
    k.ball((r * 0.9, r * 0.6, r * 0.6), head)
