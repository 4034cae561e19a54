"""Regular prisms: two lines that meet at a regular polygon's angle, swept along a line that leaves them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...catalogue import CATALOGUE
from ...core.arrays import Bools, Floats, across, cross2, dot, norm, rotation_by, unit
from ...core.fit import Candidates
from .evidence import AXES, ONTO, SEGMENTS, Evidence, seeds
from .outlines import SQUARE

REGULAR = {5: "pentagonal_prism", 6: "hexagonal_prism", 8: "octagonal_prism"}
REGULAR_SLACK = np.radians(10)
ALIKE = 0.8  # a line that is less than this share of the next is partly hidden, and does not tell the size


def regular_prisms(evidence: Evidence, lines: Floats, meeting: Bools, axis: int) -> Iterator[Candidates]:
    """`lines` (n, 2, 2) are in the plane across the axis, and `meeting` says which start at one place."""
    steps = lines[:, 1] - lines[:, 0]
    turns = np.pi - np.arccos(np.clip(unit(steps) @ unit(steps).T, -1, 1))
    for count, template in REGULAR.items():
        fitting = meeting & (np.abs(turns - 2 * np.pi / count) < REGULAR_SLACK)
        i, j = np.nonzero(fitting & (norm(steps)[:, None] > ALIKE * norm(steps)))
        if not len(i):
            continue
        inward = across(steps[i]) * np.sign(cross2(steps[i], steps[j]))[:, None]
        centres = lines[i].mean(1) + inward / (2 * np.tan(np.pi / count))
        spokes, shape = lines[i, 0] - centres, CATALOGUE[template].shape(SEGMENTS)
        first = shape.basis[0] @ shape.nominal
        angles = np.arctan2(cross2(first[:2], spokes), dot(first[:2], spokes))
        square = np.pi / 2 / (count // np.gcd(count, 4))  # turns by this much keep some side along an axis
        angles = np.where(
            np.abs(angles - square * np.round(angles / square)) < SQUARE, square * np.round(angles / square), angles
        )
        rotations = ONTO[axis] @ rotation_by(angles[:, None] * AXES[2])
        corners = evidence.from_plane(np.concatenate([lines[i], lines[j, 1:]], axis=1), axis)
        which, depths = evidence.leaving(corners, np.full(len(i), axis))
        positions = evidence.from_plane(centres[which], axis) + np.minimum(depths, 0)[:, None] * AXES[axis]
        yield seeds(template, np.c_[norm(spokes[which]), np.abs(depths)], positions, rotations[which])
