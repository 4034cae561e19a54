"""What a guess costs apart from its fit, where leaving all the ink unexplained costs one.

The rougher the drawing, the less it can say, and the dearer every departure from a plain solid in a usual view.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.view import ELEVATION
from .align import ELEVATION_SPREAD, ROLL_SPREAD
from .guesses import Guesses
from .kinds import Kind

DIMENSION = 0.019
RARE = 0.03  # for each unit of a kind's rarity
RARE_WHEN_ROUGH = 0.1  # and this much more in a rough drawing
ROUGH = 0.035  # the tolerance at which a drawing counts as half rough
ODD = 0.03  # for proportions near a limit, where a solid is nearly a simpler one
FLATTENED = 0.2  # for a planar solid, if all the ink is curved
BOTTOMLESS, THIN_WALL = 0.06, 0.2  # walls thinner than this share of the half width are a vessel's, which has a floor
HIDDEN_APEX = 0.1
POSED = 0.04  # for not being upright
UNUSUAL_WHEN_ROUGH = 0.04  # for that again, and for being see-through, in a rough drawing
OBLIQUE = 0.03
VIEW = 0.012  # for each squared spread between the camera and the usual one
FROM_BELOW = 0.3
LOWEST = np.radians(4)  # a view that is any lower shows no top


def prices(kinds: Sequence[Kind], guesses: Guesses, tolerance: float, curves: float) -> Floats:
    """`curves` is the share of the ink that is curved."""
    roughness = 1 / (1 + (ROUGH / tolerance) ** 4)
    solid = (POSED + UNUSUAL_WHEN_ROUGH * roughness) * (guesses.poses > 0)
    solid += UNUSUAL_WHEN_ROUGH * roughness * guesses.see_through
    for number in np.unique(guesses.kinds):
        kind, rows = kinds[number], guesses.kinds == number
        solid[rows] += (
            DIMENSION * kind.fine.size
            + (RARE + RARE_WHEN_ROUGH * roughness) * kind.rarity
            + ODD * _tempered(kind.oddness(guesses.parameters[rows]) / 6)
            + BOTTOMLESS * _is_thin_walled(kind, guesses.parameters[rows]) * ~guesses.see_through[rows]
            + HIDDEN_APEX * _hides_apex(kind, guesses.parameters[rows], guesses.maps[rows, 2, 2])
            + FLATTENED * curves * (not kind.curved)
        )
    elevation, roll = guesses.cameras[:, 1:3].T
    tilt = VIEW * ((elevation - ELEVATION) / ELEVATION_SPREAD) ** 2 + FROM_BELOW * (elevation < LOWEST)
    view = np.where(guesses.oblique, OBLIQUE, tilt) + VIEW * _tempered((roll / ROLL_SPREAD) ** 2)
    return solid + view * ~guesses.level


def _is_thin_walled(kind: Kind, parameters: Floats) -> Bools:
    """Which are open at both ends, with the thin walls of a cup or a carton."""
    size = dict(zip(kind.fine.dimensions, parameters.T, strict=False))
    if kind.fine.template == "tube":
        return size["inner_radius"] > (1 - THIN_WALL) * size["radius"]
    if kind.fine.template == "frame":
        return size["wall"] < THIN_WALL * np.minimum(size["width"], size["depth"]) / 2
    return np.zeros(len(parameters), bool)


def _hides_apex(kind: Kind, parameters: Floats, toward_eye: Floats) -> Bools:
    """Which are cones so flat, or so nearly end-on, that only their rim is drawn."""
    if kind.fine.template not in ("cone", "bicone"):
        return np.zeros(len(parameters), bool)
    rise = parameters[:, 1] / (1 + (kind.fine.template == "bicone"))
    return rise**2 * (1 - toward_eye**2) < (1.2 * parameters[:, 0] * toward_eye) ** 2


def _tempered(squares: Floats) -> Floats:
    """Squared spreads that grow slowly once they are large, so that plain evidence can outweigh any."""
    return 3 * np.log1p(squares / 3)
