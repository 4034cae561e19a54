"""The ways in which people draw: from where, with which lines, and how well."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from e3d.solver.core.arrays import Floats
from e3d.solver.core.view import orbit

# Exact; a steady hand; a designer's working sketch; a quick doodle; a doodle or a diagram from the side.
STYLES = {"ruled": 0.33, "hand": 0.32, "working": 0.1, "doodle": 0.18, "flat": 0.07}


@dataclass(frozen=True)
class Manner:
    style: str
    shake: float  # how far a stroke strays, as a share of the page
    skew: float  # how far the solid is out of true
    shorthand: bool  # a bar is one line, and a board is one outline
    seams: bool
    hidden: bool  # hidden lines are drawn too
    marked: bool
    frontal: bool  # the viewer faces the front

    @classmethod
    def random(cls, rng: np.random.Generator) -> Manner:
        style = str(rng.choice(list(STYLES), p=list(STYLES.values())))
        shake, skew = {
            "ruled": (0, 0),
            "hand": (rng.uniform(0.001, 0.006), rng.uniform(0, 0.035)),
            "working": (rng.uniform(0.002, 0.006), rng.uniform(0, 0.03)),
            "doodle": (rng.uniform(0.004, 0.013), rng.uniform(0.02, 0.09)),
            "flat": (rng.uniform(0, 0.012), rng.uniform(0, 0.04)),
        }[style]
        loose, chances = style in ("doodle", "flat"), rng.random(5)
        return cls(
            style,
            shake,
            skew,
            shorthand=loose and chances[0] < 0.65,
            seams=chances[1] < 0.65,
            hidden=chances[2] < (0.6 if style == "working" else 0.05),
            marked=chances[3] < 0.45,
            frontal=style == "flat" or chances[4] < (0.3 if loose else 0.025),
        )


def camera_for(
    manner: Manner, turned: bool, is_plan: bool, is_level: bool, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """A camera (3, 4) for a thing one unit across, and the way (3,) from it to the eye.

    A thing that is `turned` about the upright axis has no front, and is always seen from the same side. A machine part
    `is_level` with the eye far more often than a thing that stands on the floor.
    """
    azimuth = rng.uniform(18, 72) if rng.random() < 0.85 else rng.uniform(11, 79)
    elevation = rng.triangular(7, 20, 40) if rng.random() < 0.85 else max(rng.uniform(-8, 50), 0)
    elevation = rng.uniform(-4, 12) if is_level else elevation
    convergence = rng.uniform(0.15, 0.7) * (rng.random() < (0.2 if manner.style == "doodle" else 0.6))
    if manner.style == "flat":
        azimuth, elevation, convergence = 0, 90 * is_plan, 0
    elif manner.frontal:
        azimuth, elevation = rng.normal(0, 1.5), rng.uniform(6, 35)
    elif manner.style == "ruled" and rng.random() < 0.06:
        azimuth, elevation, convergence = 45, 35.264, 0
    if turned:
        azimuth = 0 if manner.frontal else 45
    rotation = orbit(*np.radians([azimuth, elevation]))
    camera = np.zeros((3, 4))
    camera[:2, :3], camera[2] = rotation[:2], (*-convergence * rotation[2], 1)
    if convergence and rng.random() < 0.4:  # upright lines stay parallel, as in two-point perspective
        camera[2] -= camera[1] * camera[2, 2] / camera[1, 2]
    is_oblique = rng.random() < (0.6 if manner.style == "doodle" else 0.05)
    if is_oblique and not turned and not manner.frontal:  # the wider side is drawn square-on
        front = int(azimuth > 45)
        camera[1] -= camera[0] * camera[1, front] / camera[0, front] * rng.uniform(0.7, 1.05)
    roll = rng.normal(0, manner.skew * 0.6 + 0.15 * (rng.random() < 0.02 and not manner.frontal))
    camera[:2] = np.array([[np.cos(roll), -np.sin(roll)], [np.sin(roll), np.cos(roll)]]) @ camera[:2]
    return camera, rotation[2]


class Distortion:
    """A smooth map of space, which leaves no two faces of a drawing with quite the same camera."""

    def __init__(self, manner: Manner, eye: Floats, rng: np.random.Generator) -> None:
        self.products = rng.normal(0, 3 * manner.skew, (4, 3))
        self.waves, self.phases = rng.normal(0, 3, (3, 3)), rng.uniform(0, 2 * np.pi, 3)
        self.ripple = 0.3 * manner.skew
        # A doodle's top is seen from above, and its foot from the side.
        self.away = -eye * (1, 1, 0) * eye[2] * rng.uniform(0, 1.1) * (manner.style == "doodle" and rng.random() < 0.5)

    def __call__(self, points: Floats) -> Floats:
        x, y, z = points.T
        moved = points + np.c_[x * y, y * z, x * z, 2 * x * y * z] @ self.products
        moved[:, 2] -= points @ self.away * np.clip(0.5 - 1.4 * z, 0, 1)
        return moved + self.ripple * np.sin(points @ self.waves + self.phases)
