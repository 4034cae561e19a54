"""The terms of the energy. Each is in lengths of unexplained ink, where the drawing's diagonal is one."""

from ...catalogue.rarity import AS_PART, STANDS, USUAL_PART
from ...core.arrays import Floats
from ...core.fit import Candidates
from ...core.reading import Body

UNDRAWN = 0.7  # a length of edge that should show and was not drawn
UNDRAWN_HIDDEN = 0.65  # the same for a hidden edge, in a drawing that has those
UNDRAWN_TOUCHING = 0.5, 0.2  # the share of that for a cutter's edge and a solid's, where another body may erase it
UNDRAWN_OPEN = 0.4  # the share of that paid by the edges of an end that is free to grow out of sight
UNDRAWN_COVERED = 0.03  # and by those that another object stands in front of
PIERCING = 0.4  # a length of edge inside another solid, in a drawing that has hidden edges
COINCIDENCE = 0.4  # a length of edge that runs just along the outline of something nearer
SPILL, MOST_SPILL = 10.0, 0.4  # an area of blank paper that is covered; in all, since a gap may let the outside in
BRIDGE = 0.05  # the least length that a break in a drawn edge counts for
PART = 0.03
CUTTER = 0.015  # on top of that
NUMBER = 0.012  # each of a part's parameters, and the three that place it
DOMES, TIPPED = ("hemisphere", "dome"), 0.035  # on its side or upside down, a dome is more often a thin disc
HIDDEN_IN_CURVES = 2  # numbers that the curved sides of a profile keep to themselves
RELATION = 0.012  # given back for a number that follows from another part's
LOOSE = 0.035  # a part that rests on no other's face
FLOATING = 0.05  # on top of that, if it touches no other at all
HANGING = 0.035  # a solid that stands on nothing, though it may be held from the side or above
TOPPLING = 0.08  # an object that stands on an edge or a corner
IDLE = 0.3  # a cutter that cuts nothing
OVERLAP = 0.12  # a part wholly inside another
SUNK = 0.5  # and this share of the ink that it lies on
UNSEEN_BULK, MOST_UNSEEN = 8.0, 0.12  # the volume of a solid that is mostly hidden, and the most for one
ODD_VIEW = 0.03  # a view that is one spread from the usual one

# How far an edge accounts for the ink that it lies on, where that is less than fully.
SEAM_CREDIT = 0.92  # it runs across one flat surface
JOIN_CREDIT = 0.8  # it is where two parts pass into each other
BURIED_CREDIT = 0.5  # it is inside another part, in a drawing with hidden edges
OVERDRAWN_CREDIT = 0.5  # another part hides it, but may have been drawn over it later
UNSEEN_CREDIT = 0.15  # it is hidden and the ink is not, or the other way round


def prices(candidates: Candidates) -> Floats:
    """(b, 2): what it costs to describe each as a solid, and as a cutter, if it relates to no other."""
    shape, is_tipped = candidates.shape, candidates.rotations[:, 2, 2] < STANDS
    numbers = shape.size + 3
    if shape.template == "extrusion":  # one of a profile's numbers only places it
        numbers += HIDDEN_IN_CURVES * shape.curved - 1
    rarity = AS_PART.get(shape.template, USUAL_PART) + TIPPED * is_tipped * (shape.template in DOMES)
    # Most of a cutter is out of sight, so little can speak against an odd one.
    return PART + NUMBER * numbers + rarity[:, None] * (1, 2) + (0, CUTTER)


def price(body: Body) -> float:
    return float(prices(Candidates.of([body]))[0, int(body.cutter)])


def unseen(body: Body) -> float:
    """What a solid pays if it is mostly hidden: a sliver that shows is poor evidence for a bulk that does not."""
    return min(UNSEEN_BULK * float(body.size.prod()), MOST_UNSEEN)
