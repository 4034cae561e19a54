"""Let the lines vote for level views: each straight one should run along an axis, and each arc turn about one."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, across, dot
from ..clues import Arcs, Segments, circle_forms
from ..view import View, orbit

STEP = np.radians(3)
AZIMUTHS = np.arange(0.5, 30) * STEP  # a quarter turn brings the same axes back
ELEVATIONS = np.arange(1, 24) * STEP
USUAL_ELEVATION, ELEVATION_SPREAD = np.radians(27), np.radians(16)
UNUSUAL = 0.03  # the share of the votes that a view one spread from the usual one forfeits

# Level directions in degrees, then the vertical; and what a line's vote is worth in each family of them.
_TURNS = np.radians([0, 90, 60, 120, 45, 135])
DIRECTIONS = np.array([*np.stack([np.cos(_TURNS), np.sin(_TURNS), 0 * _TURNS], axis=1), (0, 0, 1)])
AXES = [0, 1, 6]
FAMILIES = np.array([[1, 1, 0, 0, 0, 0, 1], [1, 0.9, 0.9, 0.9, 0, 0, 1], [1, 1, 0, 0, 0.8, 0.8, 1]])
FAMILY_HANDICAP = np.array([0, 0.04, 0.04])  # more directions catch more lines by chance


@dataclass(frozen=True, eq=False)
class Vote:
    view: View
    share: float  # of the ink that is for it


def vote(segments: Segments, arcs: Arcs, lens: View, most: int = 4, elevation: float | None = None) -> list[Vote]:
    """The best few rotations of a lens, best first. `elevation` fixes that angle."""
    elevations = ELEVATIONS if elevation is None else np.array([elevation])
    shares = _shares(segments, arcs, lens, AZIMUTHS[:, None], elevations[None], STEP / 2)
    padded = np.pad(np.pad(shares, ((1, 1), (0, 0)), "wrap"), ((0, 0), (1, 1)), constant_values=-1)
    peaks = np.argwhere(shares >= np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).max((2, 3)))
    peaks = peaks[np.argsort(-shares[tuple(peaks.T)], kind="stable")[:most]]
    azimuth, tilt, rows = AZIMUTHS[peaks[:, 0]], elevations[peaks[:, 1]], np.arange(len(peaks))
    nearby = np.mgrid[-2:3, -2:3].reshape(2, -1) * [[1], [elevation is None]]
    for step in (STEP / 2, STEP / 6):
        azimuths, tilts = azimuth[:, None] + step * nearby[0], tilt[:, None] + step * nearby[1]
        shares = _shares(segments, arcs, lens, azimuths, tilts, step / 2)
        best = shares.argmax(1)
        azimuth, tilt = azimuths[rows, best], tilts[rows, best]
    votes = [Vote(replace(lens, rotation=r), s) for r, s in zip(orbit(azimuth, tilt), shares.max(1), strict=True)]
    return sorted(votes, key=lambda vote: -vote.share)


def _shares(segments: Segments, arcs: Arcs, lens: View, azimuth: Floats, elevation: Floats, blur: float) -> Floats:
    """The share of the ink that is for each view, less what the view forfeits for being unusual."""
    directions = (orbit(azimuth, elevation) @ DIRECTIONS.T).swapaxes(-1, -2).astype(np.float32)
    drift, normals = lens.drift(segments.middles), across(segments.tangents)
    aside = directions @ np.c_[normals, dot(normals, drift)].T.astype(np.float32)
    along = directions @ np.c_[segments.tangents, dot(segments.tangents, drift)].T.astype(np.float32)
    room = along**2 * (2 * (segments.spreads**2 + blur**2)).astype(np.float32) + 1e-12
    fits = (room / (room + aside**2)) ** 1.5
    by_family = [(fits * worth[:, None].astype(np.float32)).max(-2) @ segments.weights for worth in FAMILIES]
    total = segments.weights.sum() + arcs.weights.sum() + 1e-12
    shares = (np.stack(by_family, axis=-1) / total - FAMILY_HANDICAP).max(-1)
    if len(arcs.weights):
        shares += _arc_fits(arcs, lens, directions[..., AXES, :], segments.shake, blur) @ arcs.weights / total
    return shares - UNUSUAL * (_odd_elevation(elevation) + 0.5 * np.cos(2 * azimuth) ** 4)


def oddness(view: View) -> float:
    """How unusual a view's elevation is, in squared spreads."""
    return float(_odd_elevation(np.arcsin(np.clip(view.rotation[2, 2], -1, 1))))


def _odd_elevation(elevation: Floats) -> Floats:
    return ((elevation - USUAL_ELEVATION) / ELEVATION_SPREAD) ** 2


def _arc_fits(arcs: Arcs, lens: View, axes: Floats, shake: float, blur: float) -> Floats:
    """From 1 down to 0 for each view and arc: how well it is a circle about an axis, or a ball's outline."""
    spread = (0.3 * shake + 0.0005 + 0.03 * blur * arcs.weights) ** 2 + arcs.errors(arcs.own_forms) ** 2
    errors = arcs.errors(circle_forms(lens.drift(arcs.middles), axes[..., None, :]))
    as_ball = arcs.errors(np.broadcast_to([1.0, 0, 1], (len(arcs.weights), 3)))
    upright = np.array([0.8, 0.8, 1])[:, None]  # most round things stand on end
    return np.maximum((upright / (1 + errors**2 / (4 * spread))).max(-2), 1 / (1 + as_ball**2 / (4 * spread)))
