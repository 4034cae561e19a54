"""Assemblies of no kind at all, so that the network learns solids as well as things."""

from __future__ import annotations

import numpy as np
from e3d.solver.catalogue import CATALOGUE
from e3d.solver.core.arrays import Floats

from ..kit import Kit, Point, smoothed, symmetric

OFTEN = {"one_template": 3, "attached": 5, "stack": 2, "turned": 2, "lattice": 2, "profile": 2}
COMMON = (
    ("cuboid",) * 8
    + ("cylinder",) * 3
    + ("frustum", "cone_frustum", "ramp", "tent", "dome", "sphere", "half_cylinder", "pyramid")
)


def _any(k: Kit, size: Point, at: Point) -> None:
    id = k.pick(*CATALOGUE) if k.chance(0.25) else k.pick(*COMMON)
    k.box(size[0], size[1], size[2], at) if id == "cuboid" else k.template(id, size, at)


def one_template(k: Kit) -> None:
    k.template(k.pick(*CATALOGUE), axis=k.pick("z", "z", "z", "z", "x"))


def plain_box(k: Kit) -> None:
    k.box(k.log(0.3, 1.2), k.log(0.08, 1.2), k.log(0.06, 1.2))


def stack(k: Kit) -> None:
    z, aspect = 0.0, k.pick(1, 1, k.u(0.4, 1))
    for _ in range(k.count(2, 5)):
        w, h = k.log(0.15, 1), k.log(0.05, 0.6)
        _any(k, (w, w * aspect, h), (0, 0, z))
        z += h * 0.98


def attached(k: Kit) -> None:
    """Solids and hollows on the faces of one another, centred, flush or anywhere."""
    size = np.array([k.log(0.3, 1.2), k.log(0.3, 1.2), k.log(0.1, 1)])
    boxes: list[tuple[Floats, Floats]] = [(size * (0, 0, 0.5), size)]
    _any(k, size, (0, 0, 0))
    mirrors = k.pick("", "x", "x", "xy")
    for _ in range(k.count(1, 5)):
        middle, host = k.pick(boxes[0], *boxes)
        own, axis = host * [k.pick(1, k.log(0.12, 1.2), k.u(0.2, 0.7)) for _ in range(3)], k.pick(0, 1, 2, 2)
        own[axis], way = k.log(0.06, 0.6), 1 if axis == 2 and k.chance(0.8) else k.pick(1, -1)
        at = middle + (host - own) / 2 * [k.pick(0, 0, 1, -1, k.u(-1, 1)) for _ in range(3)]
        hollow = k.chance(0.15)
        at[axis] = middle[axis] + way * (host[axis] + own[axis] * (-0.97 if hollow else 0.9)) / 2
        with k.mirrored("".join(name for i, name in enumerate("xy") if name in mirrors and abs(at[i]) > 1e-6)):
            if hollow:
                with k.cutting():
                    w, d, h = own * np.where(np.arange(3) == axis, 1, 0.75)
                    k.box(w, d, h, at - (0, 0, h / 2))
            elif axis < 2 and k.chance(0.3):
                k.bar(
                    at - np.eye(3)[axis] * own / 2,
                    at + np.eye(3)[axis] * own / 2,
                    np.delete(own, axis).min(),
                    round=True,
                )
            else:
                _any(k, own, at - (0, 0, own[2] / 2))
                boxes.append((at, own))


def turned(k: Kit) -> None:
    count = k.count(3, 9)
    heights = np.sort(np.r_[0, k.rng.random(count - 2), 1])
    outline = np.c_[k.rng.uniform(0.15, 1, count) * k.log(0.15, 0.8), heights]
    if k.chance(0.3):
        outline = np.c_[outline[:-1, 0].repeat(2), heights.repeat(2)[1:-1]]
    k.lathe(smoothed(outline, k.pick(0, 0, 2)), axis=k.pick("z", "z", "z", "x"))


def profile(k: Kit) -> None:
    count = k.count(2, 5)
    places, heights = np.sort(np.r_[0, k.rng.random(count - 1), 1]), k.rng.uniform(0.15, 0.9, count)
    top = np.c_[places.repeat(2)[1:-1], heights.repeat(2)]
    top = top[(k.rng.random(len(top)) < 0.75) | (np.arange(len(top)) == 0)]
    outline = (
        symmetric([(0, 0), (0.5, 0), *(top[::-1] * (0.5, 1))])
        if k.chance(0.4)
        else np.array([(0, 0), (1, 0), *top[::-1]])
    )
    k.extrusion(smoothed(outline, k.pick(0, 0, 0, 2)), k.log(0.05, 1.2), axis=k.pick("y", "y", "z"))


def lattice(k: Kit) -> None:
    """Bars and boards on a grid."""
    size, t, round = (
        np.array([k.u(0.4, 1.3), k.u(0.3, 0.9), k.u(0.4, 1.2)]) / (2, 2, 1),
        k.thin(0.02, 0.09),
        k.chance(0.2),
    )
    with k.mirrored("x"):
        for y in (1, -1):
            k.bar(size * (1, y, 0), size * (1, y, k.pick(1, 1, k.u(0.4, 1))), t, round=round)
    for _ in range(k.count(2, 6)):
        z, style = k.pick(0.02, 0.4, k.u(0.1, 1)), k.count(0, 4)
        if style == 0:
            k.box(2 * size[0] + t, 2 * size[1] + t, k.thin(0.02, 0.06), (0, 0, z * size[2]))
        elif style < 3:
            with k.mirrored("x"):
                k.bar(size * (1, -1, z), size * (1, 1, k.pick(z, z, z, k.u(0, 0.5))), t * 0.9, t * k.pick(1, 2), round)
        else:
            with k.mirrored("y" * k.chance()):
                k.bar(size * (-1, 1, z), size * (1, 1, z), t * 0.9, t * k.pick(1, 2, 5), round)
