"""What is drawn flat on a room's wall or floor: a window, a door or a rug."""

from __future__ import annotations

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.drawing import Drawing
from .junctions import Junctions, joined

ON_A_SOLID = 0.8  # a flat figure with this share of its ink in a solid's outline is drawn on that solid


def panels(drawing: Drawing, rest: Ints) -> tuple[Ints, ...]:
    """The figures among some edges that have no corner of a solid and lie on none, with what is drawn in them."""
    if not len(rest):
        return ()
    junctions = Junctions(drawing.part(rest.tolist()))
    webs = junctions.webs
    flat = np.bincount(webs, ~junctions.straight | (junctions.degrees > 2).any(1)) == 0
    outer, inner, shares = junctions.inside(webs, junctions.reach)
    outer, inner = outer[shares > ON_A_SOLID], inner[shares > ON_A_SOLID]
    flat[inner[~flat[outer]]] = False
    framed = flat & np.isin(np.bincount(webs), (3, 4)) & _rectangular(junctions)
    labels = joined(webs, np.c_[outer, inner][framed[outer] & flat[inner]])
    return tuple(rest[labels == label] for label in np.unique(labels[framed[webs]]))


def _rectangular(junctions: Junctions) -> Bools:
    """(webs,): whether each has an upright line at every corner, as on a wall, or none at all, as on the floor."""
    uprights = np.bincount(junctions.ends.ravel(), junctions.upright.repeat(2))[junctions.ends]
    on_a_wall = np.bincount(junctions.webs, (junctions.degrees - uprights > 1).any(1)) == 0
    return on_a_wall | (np.bincount(junctions.webs, junctions.upright) == 0)
