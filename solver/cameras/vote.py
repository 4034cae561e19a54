"""Let the lines vote for level views: each straight one should run along an axis, and each arc turn about one."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, across, dot, unit
from ..core.clues import Arcs, Segments, circle_forms
from ..core.view import ELEVATION, Loose, View, orbit, turned

STEP = np.radians(3)
AZIMUTHS = np.arange(0.5, 30) * STEP  # a quarter turn brings the same axes back
ELEVATIONS = np.arange(1, 24) * STEP
ELEVATION_SPREAD = np.radians(16)  # wide, since a view that the vote drops is never fitted
UNUSUAL = 0.03  # the share of the votes that a view one spread from the usual one forfeits

# Level directions in degrees, then the vertical; and what a line's vote is worth in each family of them.
_TURNS = np.radians([0, 90, 60, 120, 45, 135])
DIRECTIONS = np.array([*np.stack([np.cos(_TURNS), np.sin(_TURNS), 0 * _TURNS], axis=1), (0, 0, 1)])
AXES = [0, 1, 6]
FAMILIES = np.array([[1, 1, 0, 0, 0, 0, 1], [1, 0.9, 0.9, 0.9, 0, 0, 1], [1, 1, 0, 0, 0.8, 0.8, 1]])
# The forms of a ball's outline, squashed or not.
BALLS = np.array([[(aspect**2, 0, 1)] for aspect in np.geomspace(0.78, 1.3, 16)])
FAMILY_HANDICAP = np.array([0, 0.04, 0.04])  # more directions catch more lines by chance
SQUARE_ON = 0.5  # in squared spreads: how unusual it is to face one side squarely
# An arc strays from its ellipse by this share of the shake, this much anyway, and this share of its length in the blur.
ARC_SHAKE, ARC_STRAY, ARC_BLUR = 0.3, 0.0005, 0.03
RIM_WORTH = np.array([[0.8], [0.8], [1]])  # about each axis: most round things stand on end


@dataclass(frozen=True, eq=False)
class Vote:
    view: View
    share: float  # of the ink that is for it


def vote(segments: Segments, arcs: Arcs, lens: View, most: int = 4) -> list[Vote]:
    """The best few rotations of a lens, best first. What is not loose of its own rotation is kept."""
    if Loose.AZIMUTH not in lens.loose:
        return [Vote(lens, float(shares_of(segments, arcs, lens)))]
    tilting = Loose.TILT in lens.loose

    def rotations(azimuth: Floats, elevation: Floats) -> Floats:
        return orbit(azimuth, elevation) if tilting else turned(lens.rotation, azimuth + 0 * elevation)

    elevations = ELEVATIONS if tilting else np.zeros(1)
    shares = shares_of(segments, arcs, lens, rotations(AZIMUTHS[:, None], elevations[None]), STEP / 2)
    padded = np.pad(np.pad(shares, ((1, 1), (0, 0)), "wrap"), ((0, 0), (1, 1)), constant_values=-1)
    peaks = np.argwhere(shares >= np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).max((2, 3)))
    peaks = peaks[np.argsort(-shares[tuple(peaks.T)], kind="stable")[:most]]
    azimuth, tilt, rows = AZIMUTHS[peaks[:, 0]], elevations[peaks[:, 1]], np.arange(len(peaks))
    nearby = np.mgrid[-2:3, -2:3].reshape(2, -1)
    for step in (STEP / 2, STEP / 6):
        azimuths, tilts = azimuth[:, None] + step * nearby[0], tilt[:, None] + step * nearby[1]
        shares = shares_of(segments, arcs, lens, rotations(azimuths, tilts), step / 2)
        best = shares.argmax(1)
        azimuth, tilt = azimuths[rows, best], tilts[rows, best]
    votes = [Vote(replace(lens, rotation=r), s) for r, s in zip(rotations(azimuth, tilt), shares.max(1), strict=True)]
    return sorted(votes, key=lambda vote: -vote.share)


def shares_of(
    segments: Segments, arcs: Arcs, lens: View, rotations: Floats | None = None, blur: float = STEP / 12
) -> Floats:
    """The share of the ink that is for each rotation (..., 3, 3) of a lens, less what it forfeits for being unusual."""
    rotations = lens.rotation if rotations is None else rotations
    directions = (rotations @ DIRECTIONS.T).swapaxes(-1, -2).astype(np.float32)
    drift, normals = lens.drift(segments.middles), across(segments.tangents)
    aside = directions @ np.c_[normals, dot(normals, drift)].T.astype(np.float32)
    along = directions @ np.c_[segments.tangents, dot(segments.tangents, drift)].T.astype(np.float32)
    room = along**2 * (2 * (segments.spreads**2 + blur**2)).astype(np.float32) + 1e-12
    fits = (room / (room + aside**2)) ** 1.5
    by_family = [(fits * worth[:, None].astype(np.float32)).max(-2) @ segments.lengths for worth in FAMILIES]
    total = segments.lengths.sum() + arcs.weights.sum() + 1e-12
    shares = (np.stack(by_family, axis=-1) / total - FAMILY_HANDICAP).max(-1)
    if len(arcs.weights):
        shares += _arc_fits(arcs, lens, directions[..., AXES, :], segments.shake, blur) @ arcs.weights / total
    return shares - UNUSUAL * oddness(lens, rotations) * bool(lens.loose & ~Loose.AZIMUTH)


def oddness(lens: View, rotations: Floats | None = None) -> Floats:
    """How unusual it is to see the middle of the page from this way, in squared spreads."""
    eye = unit(np.array([*-lens.drift(np.zeros(2)), 1]) @ (lens.rotation if rotations is None else rotations))
    square_on = (eye[..., 0] ** 2 - eye[..., 1] ** 2) / (1 - eye[..., 2] ** 2 + 1e-9)
    return ((np.arcsin(eye[..., 2]) - ELEVATION) / ELEVATION_SPREAD) ** 2 + SQUARE_ON * square_on**4


def _arc_fits(arcs: Arcs, lens: View, axes: Floats, shake: float, blur: float) -> Floats:
    """From 1 down to 0 for each view and arc: how well it is a circle about an axis, or a ball's outline."""
    spread = (ARC_SHAKE * shake + ARC_STRAY + ARC_BLUR * blur * arcs.weights) ** 2 + arcs.errors(arcs.own_forms) ** 2
    errors = arcs.errors(circle_forms(lens.drift(arcs.middles), axes[..., None, :]))
    as_ball = arcs.errors(BALLS + 0 * arcs.weights[:, None]).min(0)
    return np.maximum((RIM_WORTH / (1 + errors**2 / (4 * spread))).max(-2), 1 / (1 + as_ball**2 / (4 * spread)))
