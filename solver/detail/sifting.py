"""Tell the outlines on a face that are openings from those that are a pattern, or are drawn inside another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Bools, Floats, Ints, cross2, norm, overlap, unit
from .outlines import Figure, figures
from .profiles import Profile, profile_of
from .segments import distances, inside, nearest, sides_of
from .series import SAME_SIZE, regular, repeats

MOST_OPENINGS = 100  # of one object. Each costs a Boolean.
MOST_TRIED = 2 * MOST_OPENINGS  # figures on one face, the largest first
# In shares of an outline's shorter side.
JOINT = 0.15  # outlines that are nearer to each other share a side, as bricks do across their mortar
ON_BORDER = 0.12  # a side this near to the face's border lies on it...
NEAR_BORDER = 0.03  # ...if it is also within this share of the face's diagonal
ON_OUTLINE = 0.08
WIDE = 0.25  # an outline that takes this share of the face...
DIVIDERS = 3  # ...and has this many lines across it, is the edge of a pattern


@dataclass(frozen=True, eq=False)
class Outline:
    profile: Profile
    drawn: Profile  # before it was made equal to others, and lined up with them
    strokes: Ints  # the numbers of those that draw it
    within: Ints  # and of those that are drawn inside it

    def holding(self, line: Floats) -> Floats:
        """A line (n, 2) that was drawn inside it, moved along with it and kept from running over its rim."""
        line = self.profile.box[0] + (line - self.drawn.box[0]) / self.drawn.size * self.profile.size
        sides = sides_of(self.profile.points)
        return np.where(inside(line, sides)[:, None], line, nearest(line, sides)[0])


def opening_series(strokes: Floats, border: Floats, past: float) -> Iterator[list[Outline]]:
    """The openings among strokes (n, POINTS, 2), series by series. One that is on the border goes `past` it."""
    outlines = [found for figure in _likeliest(figures(strokes, border)) if (found := _read(figure, strokes, border))]
    if not outlines:
        return
    outlines = [outlines[i] for i in np.flatnonzero(_stand_alone(np.array([one.profile.box for one in outlines])))]
    on_border = [np.isfinite(_border_lines(one.profile, border)).any() for one in outlines]
    for wanted in (True, False):  # a door does not repeat a window of its size
        alike = [one for one, is_on in zip(outlines, on_border, strict=True) if is_on == wanted]
        for numbers in repeats([one.profile for one in alike]):
            profiles = (_reaching(one, border, past) for one in regular([alike[i].profile for i in numbers]))
            yield [replace(alike[i], profile=profile) for i, profile in zip(numbers, profiles, strict=True)]


def _likeliest(found: list[Figure]) -> list[Figure]:
    """The largest, less those of a size that there are too many of. Fitting thousands would take seconds."""
    if len(found) <= MOST_OPENINGS:
        return found
    from scipy.spatial import cKDTree

    sizes = np.log(np.array([np.ptp(figure.lines, axis=(0, 1)) for figure in found]) + 1e-300)
    gaps, _ = cKDTree(sizes).query(sizes, [MOST_OPENINGS + 1], p=np.inf)
    order = np.argsort(-sizes.sum(1), kind="stable")
    return [found[i] for i in order[gaps[order, 0] > 2 * SAME_SIZE][:MOST_TRIED]]


def _read(figure: Figure, strokes: Floats, border: Floats) -> Outline | None:
    """None unless the figure is a shape that lies on the face and touches one edge at most."""
    if not (drawn := figure.outline()) or not (profile := profile_of(drawn[0])):
        return None
    sides, near = sides_of(profile.points), ON_OUTLINE * profile.size.min()
    core = profile.points + 2 * ON_BORDER * (profile.points.mean(0) - profile.points)
    if not inside(core, border).all() or np.isfinite(_border_lines(profile, border)).sum() > 1:
        return None
    probes = strokes[:, np.linspace(0, strokes.shape[1] - 1, 5).astype(int)]
    held = np.flatnonzero((np.abs(probes - profile.box.mean(0)) < 0.75 * profile.size).all(axis=(1, 2)))
    held = np.setdiff1d(held, drawn[1])
    points = probes[held].reshape(-1, 2)
    on, within = (distances(points, sides) < near).reshape(-1, 5), inside(points, sides).reshape(-1, 5)
    again, inner = on.all(1), (within | on)[:, 1:-1].all(1) & ~on.all(1)
    is_wide = profile.size.prod() > WIDE * cross2(border[:, 0], border[:, 1]).sum() / 2
    if is_wide and (inner & on[:, 0] & on[:, -1]).sum() >= DIVIDERS:
        return None
    return Outline(profile, profile, np.concatenate([drawn[1], held[again]]), held[inner])


def _stand_alone(boxes: Floats) -> Bools:
    """(n,): the boxes (n, 2, 2) that are in no other and share a side with none. Of two in one place, the first."""
    sizes = boxes[:, 1] - boxes[:, 0]
    shared, joints = overlap(boxes[:, None], boxes), JOINT * np.minimum.outer(sizes.min(1), sizes.min(1))
    is_in = (shared > sizes[:, None] - joints[..., None]).all(2)
    is_in &= ~is_in.T | np.tri(len(boxes), k=-1, dtype=bool)
    outer = ~is_in.any(1)
    touch = (shared.min(2) > -joints) & ~np.eye(len(boxes), dtype=bool)
    return outer & ~(touch & outer).any(1)


def _border_lines(profile: Profile, border: Floats) -> Floats:
    """(2, 2), like the profile's box: where the border is along each side that lies on it, and NaN for the others."""
    lines = np.full((2, 2), np.nan)
    if profile.name == "ellipse":
        return lines
    near = min(ON_BORDER * profile.size.min(), NEAR_BORDER * norm(np.ptp(border, axis=(0, 1))))
    ways = unit(border[:, 1] - border[:, 0])
    for axis, side in np.ndindex(2, 2):
        outward, along = 2 * side - 1, 1 - axis
        facing = ways[:, along] * outward * (1 - 2 * axis) > 1 - 1e-6
        beside = (border[..., along] - profile.box[:, along].mean()).prod(1) < 0
        gaps = outward * (border[:, 0, axis] - profile.box[side, axis])
        if (found := facing & beside & (gaps < near) & (gaps > -profile.size[axis] / 2)).any():
            lines[side, axis] = border[found.argmax(), 0, axis]
    return lines


def _reaching(profile: Profile, border: Floats, past: float) -> Profile:
    lines = _border_lines(profile, border) + np.array([[-past], [past]])
    return replace(profile, box=np.where(np.isnan(lines), profile.box, lines))
