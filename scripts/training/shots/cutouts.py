"""People and trees, which are drawn flat and facing the viewer. Each is one unit high, and stands on the origin."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from e3d.solver.core.arrays import Floats
from manifold3d import CrossSection

from ..kit import arc, smoothed


class Cutout(NamedTuple):
    paths: list[Floats]
    covers: list[Floats]  # outlines that hide what is behind them


def figure(rng: np.random.Generator) -> Cutout:
    """A stick figure, a pawn, a few loose lines, or the outline of a body."""
    u = rng.uniform
    r, hips, wide = u(0.06, 0.14), u(0.33, 0.52), u(0.06, 0.15)
    neck, lean = 1 - 2 * r - u(0, 0.04), rng.normal(0, 0.025)
    head = arc(lean, 1 - r, (r * u(0.7, 1.05), r), start := u(0, 360), start + u(335, 390), 17)
    face = [arc(lean + x * r, 1 - 0.8 * r, 0.008, 0, 360, 5) for x in (-0.3, 0.3)] + [arc(lean, 1 - r, r / 2, 210, 330)]
    extras, style = [head, *face * (rng.random() < 0.25)], rng.choice(5, p=(0.35, 0.13, 0.12, 0.2, 0.2))
    wide *= style != 0
    arms = [
        _limb((lean + way * wide, neck - u(0.02, 0.08)), way * rng.triangular(0, 25, 150), 0.32, 30, rng)
        for way in (-1, 1)
    ]
    legs = [_limb((way * wide / 2, hips), way * u(8 * (style < 2), 24), hips, 10, rng) for way in (-1, 1)]
    for leg in legs:
        leg[-1, 1] = u(0, 0.015)
    torso = np.array([(lean - wide, neck), (lean + wide, neck), ((waist := wide * u(0.6, 1.3)), hips), (-waist, hips)])
    if style < 2:
        feet = [leg[-1] + [[0, 0], [rng.choice([-0.06, 0.06]), 0]] for leg in legs] * (rng.random() < 0.3)
        torso[:2, 0] *= rng.choice([1, 1, 0.1])
        body = smoothed(np.r_[torso, torso[:1]], rng.integers(3)) if style else np.array([(lean, neck), (0, hips)])
        return Cutout([*extras, body, *arms, *legs, *feet], [head, *[torso[::-1]] * style])
    if style == 2:
        hem, foot = rng.choice([0, 0, hips * 0.7]), wide * u(0.3, 1.6)
        half = np.array([(foot, hem), (wide * 1.2, neck - 0.25), (wide * 1.2, neck - 0.02), (0.02, neck + 0.02)])
        body = smoothed(np.r_[half, half[::-1] * (-1, 1)])
        below = [np.array([(x, hem), (x, 0)]) for x in (-0.04, 0.04)] if hem else [body[[0, -1]]] * rng.integers(2)
        return Cutout([*extras, body, *below, *arms * (rng.random() < 0.3)], [head, body])
    if style == 3:
        side = smoothed(
            [(wide * u(0.6, 1), neck - u(0, 0.12)), (waist * 0.7, hips + 0.1), (waist, hips - 0.1), (waist * 0.8, 0)]
        )
        hanging = smoothed(
            [(wide, neck), (wide + u(0.03, 0.09), neck - 0.15), (wide + u(0, 0.09), neck - u(0.3, 0.42))]
        )
        inner = [np.array([(0, hips * u(0.7, 1)), (x, 0)]) for x in ([0], [-0.03, 0.03])[rng.integers(2)]]
        pairs = [line * (way, 1) for line in (side, hanging) for way in (-1, 1)]
        return Cutout([*extras, torso[:2], *pairs, *inner], [head, np.r_[side[::-1], side * (-1, 1)]])
    thick = u(0.025, 0.05)
    limbs = [sum((_capsule(limb[i : i + 2], thick) for i in range(2)), CrossSection()) for limb in (*arms, *legs)]
    pieces = [_capsule(torso, thick / 2), *limbs]
    if rng.random() < 0.7:
        pieces = [sum(pieces, CrossSection())]
    outlines = [np.array(outline) for piece in pieces for outline in piece.to_polygons()[:1]]
    return Cutout([*extras, *(np.r_[one, one[:1]] for one in outlines)], [head, *outlines])


def tree(rng: np.random.Generator) -> Cutout:
    """A trunk of one line or two, under a round or a cloudy crown, or a fir's."""
    u = rng.uniform
    bole, wide, girth = u(0.15, 0.55), u(0.17, 0.45), u(0.015, 0.07) * (rng.random() < 0.85)
    if rng.random() < 0.3:
        bole, tiers, waist = bole / 2, rng.choice([1, 1, 3, 4]), u(0.4, 0.7)
        steps = [
            (wide * (1 - i / tiers) * share, bole + (1 - bole) * i / tiers)
            for i in range(tiers)
            for share in (waist, 1)
        ]
        half = np.array([(0, bole), *steps, (0, 1)])
        crown = np.r_[half, half[-2::-1] * (-1, 1)]
    else:
        turn, lobes = np.linspace(0, 2 * np.pi, 90), rng.integers(5, 14)
        radii = 1 - rng.choice([0, u(0.08, 0.25), u(0.08, 0.25)]) * (1 - np.abs(np.sin(turn * lobes / 2)))
        radii *= 1 + u(0, 0.1) * np.sin(3 * turn + u(0, 7))
        crown = np.c_[np.sin(turn) * wide, -np.cos(turn) * (1 - bole) / 2] * radii[:, None] + (0, (1 + bole) / 2)
    side = np.array([(girth * u(1, 1.8), 0), (girth, bole / 3), (girth * u(0.7, 1.2), crown[0, 1] + u(-0.01, 0.04))])
    trunk = np.r_[side, side[::-1] * (-1, 1)]
    extras = [side[-1] * (0, 1) + [[0, 0], rng.normal((0, 0.15), 0.07)] for _ in range(rng.choice([0, 0, 3]))]
    sides = [side, side * (-1, 1), trunk[[0, -1]]][: rng.integers(2, 4) if girth else 1]
    return Cutout([crown, *sides, *extras], [crown, *[trunk] * bool(girth)])


def _limb(start: tuple[float, float], angle: float, length: float, bend: float, rng: np.random.Generator) -> Floats:
    """(3, 2): its three joints. Angles are in degrees from straight down."""
    angles = np.radians([angle, angle + rng.normal(0, bend) * rng.integers(2)])
    return np.cumsum([start, *np.c_[np.sin(angles), -np.cos(angles)] * length / 2], axis=0)


def _capsule(points: Floats, radius: float) -> CrossSection:
    return CrossSection.hull_points((points[:, None] + arc(0, 0, radius, 0, 315, 8)).reshape(-1, 2))
