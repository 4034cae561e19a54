"""How much speaks against a reading: a weighted sum of its flaws, with credits for what is seldom wrong."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..blockout.evidence import Evidence
from ..blockout.flaws import Flaws, flaws_of
from ..blockout.rods import rods_in
from ..core.arrays import components, overlap
from ..core.reading import Sighting

EXACT = Flaws(area=0.25, facing=0.4, depth=0.5, unexplained=1, undrawn=1, short=3)
BLOCKOUT = Flaws(area=0.25, facing=0.4, depth=0.5, unexplained=0.35, undrawn=0.5, short=1)  # it leaves some lines
HANDICAP = 0.08  # a blockout agrees with the maps because it was made from them
SPOTLESS = 0.06  # an exact reading with less doubt from its outline and its ink has none
INTRICATE, AN_EDGE = 24, 0.008  # each edge past so many adds this to an exact reading of visible lines
LOOSE, TOUCHING = 0.3, 0.02  # for a reading with a solid that floats by more than this
PLAIN, PLAIN_DOODLE, ROUGH = 0.12, 0.55, 0.008  # the credit for one solid; for one or two by a hand with such a shake
OTHER_THING = 0.4  # with this share of its faces turned from the maps', such a reading gets no credit
A_ROD = 0.15  # for each that it leaves out, or takes for an edge of its one solid
FAITHFUL = 0.15  # an object among others with fewer flaws in its lines is not held to the maps
FORCED = (0.12, 0.25), (-0.05, 0.08)  # several solids with so many flaws in their lines have so much more doubt


class Rival(NamedTuple):
    """One way to read a subject."""

    doubt: float
    sightings: list[Sighting]
    flaws: Flaws
    is_exact: bool

    @classmethod
    def blocked_out(cls, blockout: Sighting, evidence: Evidence) -> Rival:
        flaws = flaws_of([blockout], evidence)
        return cls(float(np.dot(BLOCKOUT, flaws)) + HANDICAP, [blockout], flaws, False)

    @classmethod
    def exact(cls, exact: list[Sighting], evidence: Evidence, is_lone: bool) -> Rival:
        flaws = flaws_of(exact, evidence)
        return cls(_doubt_in_exact(exact, flaws, evidence, is_lone), exact, flaws, True)


def _doubt_in_exact(exact: list[Sighting], flaws: Flaws, evidence: Evidence, is_lone: bool) -> float:
    bodies = sum(len(reading.bodies) for _, reading in exact)
    doubt, is_rough = float(np.dot(EXACT, flaws)), evidence.drawing.shake > ROUGH
    if is_rough and is_lone and flaws.facing > OTHER_THING:
        return doubt + LOOSE / 2
    if all(reading.see_through for _, reading in exact):
        return doubt - PLAIN
    on_the_ink = flaws.unexplained + flaws.undrawn
    if len(exact) > 1 or not is_lone:  # the network knows little of objects that hide each other, or of a lens's edge
        return on_the_ink if on_the_ink < FAITHFUL else doubt + (LOOSE if is_lone else 0) / 2
    drawing, reading = exact[0]
    explained = drawing.strokes_of(reading.edges if bodies > 1 else ())
    doubt += LOOSE * (not _stands(exact[0])) + A_ROD * sum(
        explained.isdisjoint(evidence.drawing.edges[rod].sources) for rod in rods_in(evidence)
    )
    if doubt - EXACT.facing * flaws.facing - EXACT.depth * flaws.depth < SPOTLESS:
        return 0.0
    doubt += AN_EDGE * max(len(drawing.edges) - INTRICATE, 0)
    doubt += (bodies > 2) * float(np.interp(on_the_ink, *FORCED))
    if evidence.maps.is_flat and bodies > 1:
        return doubt + LOOSE
    return doubt - (PLAIN_DOODLE if bodies <= 2 and is_rough else PLAIN * (bodies == 1))


def _stands(sighting: Sighting) -> bool:
    """Whether each solid is on the ground or touches its way down to it, by their boxes."""
    bounds = np.array([body.bounds for body in sighting[1].bodies if not body.cutter])
    pieces = components(len(bounds), np.argwhere(overlap(bounds[:, None], bounds).min(2) > -TOUCHING))
    return bool(np.isin(pieces, pieces[bounds[:, 0, 2] < bounds[:, 0, 2].min() + TOUCHING]).all())
