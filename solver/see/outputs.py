"""What the network's numbers mean. The training drawings' answers are laid out in the same way.

All is in the object's frame: its origin is the middle of the box round the object, Z is up, and a unit there is as
long as the page is wide. The viewer faces the -Y side, or stands between -Y and +X.
"""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from ..core.arrays import Floats

# For a pixel
POSITION = slice(0, 3)  # of the surface that shows there
NEARNESS = 3  # that position along the way to the eye
NORMAL = slice(4, 7)
SIDES = slice(7, 13)  # square roots of the distances to the low, then the high sides of the box round its part
SPREAD = slice(13, 19)  # the matrix logarithm of the part's own half axes, as the entries `ROWS, COLUMNS`
MIRRORED = slice(19, 21)  # whether there is surface at its mirror image in x = 0, and in y = 0
CUTTER = 21  # whether the surface is the wall of a hollow, which is then its part
FORM = slice(22, 34)  # one of `FORMS`
LINE = slice(34, 39)  # what a line there is: a `Line`
ERRORS = slice(39, 44)  # logarithms of the likely errors of x, y, z, nearness and sides, less `USUAL_ERROR`
PER_PIXEL = 44
USUAL_ERROR = -3

# For the page
CAMERA = slice(0, 12)  # (3, 4): homogeneous page points from the object's
SOLID = 12  # whether the drawing shows a solid at all
PER_PAGE = 13

ROWS, COLUMNS = np.array([[0, 1, 2, 1, 0, 0], [0, 1, 2, 2, 2, 1]])
# Each with the axis nearest to its own, if that matters.
FORMS = (
    ("box", 2),
    ("ball", 2),
    ("sweep", 2),
    *((form, axis) for form in ("extrusion", "revolution", "frustum") for axis in range(3)),
)


class Line(IntEnum):
    EDGE = 0
    HIDDEN = 1
    MARK = 2  # drawn on a surface
    ROD = 3  # a whole thin part
    CLUTTER = 4


def mirror_of(frontal: bool) -> Floats:
    """(3, 3): what becomes of the object's frame when the page is mirrored."""
    return np.diag([-1.0, 1, 1]) if frontal else np.array([[0.0, -1, 0], [-1, 0, 0], [0, 0, 1]])


def mirrored_pixels(values: Floats, frontal: bool) -> Floats:
    """Outputs (..., PER_PIXEL) as they would be for the mirrored page."""
    order, signs = np.arange(PER_PIXEL), np.ones(PER_PIXEL, values.dtype)
    mirror = mirror_of(frontal)
    axes, ways = np.abs(mirror).argmax(1), mirror.sum(1)
    for vector in (POSITION, NORMAL):
        order[vector], signs[vector] = vector.start + axes, ways
    order[SIDES] = SIDES.start + np.r_[axes + 3 * (ways < 0), axes + 3 * (ways > 0)]
    order[SPREAD], signs[SPREAD] = SPREAD.start + np.r_[axes, 3 + axes], ways[ROWS] * ways[COLUMNS]
    order[MIRRORED] = MIRRORED.start + axes[:2]
    order[FORM] = [FORM.start + FORMS.index((form, axes[axis])) for form, axis in FORMS]
    order[ERRORS][:3] = ERRORS.start + axes
    return values[..., order] * signs


def mirrored_camera(camera: Floats, frontal: bool) -> Floats:
    """A camera (3, 4) as it would be for the mirrored page."""
    return np.c_[camera[:, :3] @ mirror_of(frontal), camera[:, 3]] * [[-1], [1], [1]]
