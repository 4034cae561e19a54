"""How unexpected each template is before any line is seen. A new template needs no entry here.

There are three answers, since what a shape is mistaken for depends on the evidence. A ball is a usual doodle, but as
one part among others it can be laid on any stray arc.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..core.arrays import are_among, unit
from ..core.shape import Shape

# Where its vertices are known, in nats: made things are mostly square and symmetric.
PER_SLANT, MOST_SLANTS = 0.3, 4
PER_MISSING_MIRROR = 1.0
NOTHING_SQUARE = 2.5  # no edge runs along its width or depth
SQUASHED = {"dome": 1.8}  # it is seldom meant where a hemisphere nearly fits
LYING = 1.0  # it does not stand on its base
STANDS = 0.9  # the least cosine between its own Z and the world's, if it does

# As a whole drawing, where most templates have one.
# The primitives that people mean when they doodle. Any other solid needs evidence, and more of it from a rough hand.
ALONE = {
    **dict.fromkeys(("cube", "post", "cuboid", "cylinder", "cone", "sphere"), 0.0),
    **dict.fromkeys(("tent", "ramp", "square_pyramid", "gable_house", "cone_frustum", "hemisphere", "torus"), 0.35),
    "spheroid": 0.5,
    # What a box or a can looks like when it is drawn badly.
    **dict.fromkeys(("rhombus_prism", "parallelogram_prism", "skew_box", "spout"), 1.5),
    **dict.fromkeys(("slant_cylinder", "oblique_cylinder", "elliptic_cylinder", "elliptic_frustum"), 1.5),
    "revolution": 1.6,
    "elbow": 1.8,  # seen along its plane, it is a silo
}
USUAL_ALONE = 1.0

# As one part among others, in lengths of unexplained ink.
# People draw boxes and cylinders most, and a free form can be bent to fit anything.
AS_PART: dict[str | None, float] = {"cube": 0, "post": 0, "cuboid": 0, "cylinder": 0.005, "hemisphere": 0.03}
AS_PART |= {"sphere": 0.04, "dome": 0.05, "spheroid": 0.06, "extrusion": 0.06, "revolution": 0.06, None: 0.1}
USUAL_PART = 0.02


@lru_cache(maxsize=512)
def rarity(shape: Shape) -> float:
    """How unexpected a template is, in nats."""
    points = shape.basis @ shape.nominal
    slants = np.count_nonzero(np.abs(shape.normals(points)).max(1) < 1 - 1e-9)
    mirrored = [are_among(points * flip, points, 1e-9) for flip in ((-1, 1, 1), (1, -1, 1))]
    steps = unit(points[shape.edges[:, 0]] - points[shape.edges[:, 1]])
    square = shape.curved or np.abs(steps[:, :2]).max() > 1 - 1e-9
    cost = PER_SLANT * min(slants, MOST_SLANTS) + PER_MISSING_MIRROR * (2 - sum(mirrored))
    return cost + NOTHING_SQUARE * (not square) + SQUASHED.get(shape.template or "", 0)
