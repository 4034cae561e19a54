"""Cylinders and cones along no axis, such as a spout or a barrel: an oval end, and two outlines that leave its tips."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, cross2, dot, norm, rotation_by, unit
from ...core.clues import Arcs, Segments
from ...core.fit import Candidates
from .evidence import AXES, RIM_STRAY_IN_RADII, Evidence, seeds

ALONG_AN_AXIS = np.cos(np.radians(12))  # other proposers find these
HALF_OVAL = 2.4  # in radii: this much of an oval has to be one line
SUNK = 1.15  # the far end is most often inside something: it is taken this far past where its outlines stop
AT_TIP = 0.4, 1.3  # in radii: how far an outline may be from a tangent, and its start from the oval's middle
SIDE_BY_SIDE = 0.8  # the least cosine between the two outlines
AS_DRAWN = 0.9  # and between a barrel's axis and the one that its oval shows
NEARLY_STRAIGHT = 0.2  # radii that differ by less than this share may be a cylinder's


@dataclass(frozen=True, eq=False)
class Barrels:
    """Round bars that each show an oval end. All is on the page, but for `toward`."""

    ends: Floats  # (n, 2): the middle of the oval
    feet: Floats  # (n, 2): the middle of the other end
    radii: Floats  # (n, 2): at the oval, and at the other end
    toward: Floats  # (n, 3): from the other end to the oval in the view's frame, by how flat the oval is


def barrels(segments: Segments, arcs: Arcs) -> Barrels:
    a, b, c = arcs.own_forms.T
    centres, levels = arcs.ellipses(arcs.own_forms)
    least, most = (a + c + np.array([[-1], [1]]) * np.hypot(a - c, b)) / 2
    radii = np.sqrt(np.abs(levels / (least + 1e-12)))
    whole = (
        (least > 0) & (arcs.weights > HALF_OVAL * radii) & (arcs.errors(arcs.own_forms) < RIM_STRAY_IN_RADII * radii)
    )
    lines = np.concatenate([segments.ends, segments.ends[:, ::-1]])
    starts, ways = lines[:, 0] - centres[:, None], unit(lines[:, 1] - lines[:, 0])
    sides = cross2(ways, starts) / (radii[:, None] + 1e-12)
    at_tip = (
        whole[:, None]
        & (np.abs(np.abs(sides) - 1) < AT_TIP[0])
        & (norm(starts) < AT_TIP[1] * radii[:, None] + segments.tolerance)
    )
    oval, left, right = np.nonzero(
        (at_tip & (sides > 0))[:, :, None] & (at_tip & (sides < 0))[:, None] & (ways @ ways.T > SIDE_BY_SIDE)
    )
    way = unit(ways[left] + ways[right])
    length = SUNK * np.maximum(*(dot(lines[side, 1] - centres[oval], way) for side in (left, right)))
    far_radii = radii[oval] + length * cross2(way, ways[left] - ways[right]) / 2
    flatness = np.sqrt(least[oval] / most[oval])[:, None]
    toward = np.c_[-way * np.sqrt(1 - flatness**2), flatness]
    return Barrels(centres[oval], centres[oval] + length[:, None] * way, np.c_[radii[oval], far_radii], toward)


def propose(evidence: Evidence) -> Iterator[Candidates]:
    """Each barrel leans as its oval says, or in the upright plane along X or along Y."""
    view, found = evidence.view, barrels(evidence.segments, evidence.arcs)
    ends = view.rays(found.ends)[0]
    own = found.toward @ view.rotation
    feet = [ends + evidence.distance(ends, own, found.feet)[:, None] * own]
    feet += [view.lift(found.feet, AXES[axis], ends) for axis in (0, 1)]
    steps = (ends - np.array(feet)).reshape(-1, 3)
    ways, radii = unit(steps), np.tile(found.radii, (3, 1))
    kept = (np.abs(ways).max(1) < ALONG_AN_AXIS) & (dot(ways, np.tile(own, (3, 1))) > AS_DRAWN)
    rotations = rotation_by(unit(np.cross(AXES[2], ways)) * np.arccos(ways[:, 2:]))
    sizes, positions = np.c_[radii[:, 1], norm(steps), radii[:, 0]], np.concatenate(feet)
    yield seeds("cone_frustum", sizes[kept], positions[kept], rotations[kept])
    kept &= np.abs(radii[:, 1] / radii[:, 0] - 1) < NEARLY_STRAIGHT
    yield seeds("cylinder", sizes[kept, :2], positions[kept], rotations[kept])
