"""Make the profiles that repeat each other on a face equal, aligned and evenly spaced."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats
from .profiles import Profile
from .segments import distances, sides_of

SAME_SIZE = 0.25  # the logarithm of the ratio between two widths or heights that were meant to be equal
SAME_SHAPE = 0.12  # how far the corners of one polygon may be from another, in the unit square
ROUND = 0.15  # the logarithm of the ratio between the axes of an ellipse that was meant to be a circle
IN_LINE = 0.35  # in widths or heights: how far a profile may be moved into line or into step
IN_STEP = 0.12  # and in steps


def repeats(profiles: Sequence[Profile]) -> list[list[int]]:
    """The numbers of the profiles in each series. One that repeats no other is a series by itself."""
    series: list[list[int]] = []
    for i, profile in enumerate(profiles):
        like = next((own for own in series if _is_like(profile, [profiles[j] for j in own])), None)
        if like is None:
            series.append(like := [])
        like.append(i)
    return series


def regular(series: Sequence[Profile]) -> list[Profile]:
    """The profiles of one series as they were meant."""
    boxes = np.array([profile.box for profile in series])
    size = np.median(boxes[:, 1] - boxes[:, 0], axis=0)
    if series[0].name == "ellipse" and abs(np.log(size[0] / size[1])) < ROUND:
        size[:] = size.mean()
    places = zip(boxes.mean(1).T, size, strict=True)
    middles = np.stack([_in_rows(values, IN_LINE * length) for values, length in places], axis=1)
    return [replace(series[0], box=np.array([middle - size / 2, middle + size / 2])) for middle in middles]


def _is_like(profile: Profile, series: Sequence[Profile]) -> bool:
    usual = np.mean([other.size for other in series], axis=0)
    if profile.name != series[0].name or np.abs(np.log(profile.size / usual)).max() > SAME_SIZE:
        return False
    pairs = (profile.corners, series[0].corners), (series[0].corners, profile.corners)
    return profile.name != "polygon" or all(distances(a, sides_of(b)).max() < SAME_SHAPE for a, b in pairs)


def _in_rows(values: Floats, slack: float) -> Floats:
    """Values that are near each other made equal, and those evenly spaced if they nearly are. A row may be missing."""
    order = values.argsort()
    rows = np.empty(len(values), int)
    rows[order] = np.cumsum(np.diff(values[order], prepend=values.min()) > slack)
    levels = np.bincount(rows, values) / np.bincount(rows)
    if len(levels) > 2:
        gaps = np.diff(levels)
        steps = np.concatenate([[0], (gaps / gaps.min()).round().cumsum()])
        pitch, start = np.polyfit(steps, levels, 1)
        if np.abs(start + pitch * steps - levels).max() < min(slack, IN_STEP * pitch):
            levels = start + pitch * steps
    return np.where(np.abs(levels[rows] - values) < 2 * slack, levels[rows], values)
