"""The lines that are no edge of an object: a room's corners, a kerb, the horizon, and what is drawn flat on a wall."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from ..core.arrays import Bools, Floats, Ints, cross2, dot, norm, unit
from ..core.drawing import OUTLINE, Drawing
from .junctions import IN_LINE, MOST_EDGES, Junctions, bridges
from .panels import panels

# In diagonals of the drawing.
LONG = 0.07  # a backdrop is found from lines at least this long...
FREE = 0.025  # ...that end this far from any other ink, one of them this far outside all the objects
CORNER_MISS = 0.02  # how far the three lines of a room's corner may miss one point
MOST_LINES = 60  # more loose lines than this are shading or a scribble
MOST_TRIED = 16  # the longest lines, as a wall's foot
LEVEL = 0.08  # a floor line that rises less than this from its corner runs toward the eye, or across


@dataclass(frozen=True, eq=False)
class Corner:
    """Where two walls meet, on the page."""

    foot: Floats
    top: Floats
    reaches: Floats  # (2, 2): the far end of the line along each wall's foot


@dataclass(frozen=True, eq=False)
class Backdrop:
    drawing: Drawing  # the whole, which the edges and places here belong to
    lines: Ints  # edges
    corners: tuple[Corner, ...] = ()  # none out of doors
    panels: tuple[Ints, ...] = ()  # the edges of each window, door or rug

    @classmethod
    def of(cls, drawing: Drawing) -> Backdrop:
        """A room whose walls are drawn whole, or run out into the open; or a street; or nothing."""
        junctions, nothing = Junctions(drawing), cls(drawing, np.zeros(0, int))
        if drawing.trusted:
            return nothing
        uprights = _cut_away(junctions)
        if room := _room(junctions, uprights, must_reach=True):
            return room
        seeds = _running_out(junctions)
        return _room(junctions, seeds, must_reach=False) or _outdoors(junctions, seeds) or nothing

    @property
    def foreground(self) -> Drawing | None:
        """The rest of the drawing."""
        rest = np.setdiff1d(np.arange(len(self.drawing.edges)), np.concatenate([self.lines, *self.panels]))
        if not len(self.lines):
            return self.drawing
        return self.drawing.part(rest.tolist()) if len(rest) else None


def _room(junctions: Junctions, seeds: Bools, must_reach: bool) -> Backdrop | None:
    """The lines that go on from the seeds, if they make corners. A wall's foot may have to run out to each seed."""
    if not 0 < seeds.sum() < MOST_LINES:
        return None
    drawing, lines = junctions.drawing, _grown(junctions, seeds, indoors=True)
    corners = _corners(junctions, np.flatnonzero(lines))
    if not corners or (must_reach and not _reach(corners, junctions.places[seeds])):
        return None
    lines = _with_feet(junctions, lines, corners)
    corners = _corners(junctions, np.flatnonzero(lines)) or corners
    return Backdrop(drawing, np.flatnonzero(lines), corners, panels(drawing, np.flatnonzero(~lines)))


def _outdoors(junctions: Junctions, seeds: Bools) -> Backdrop | None:
    """The lines that go on from the seeds, if a corner of some solid is left without them."""
    if not 0 < seeds.sum() < MOST_LINES:
        return None
    lines = _grown(junctions, seeds, indoors=False)
    has_corner = np.bincount(junctions.ends[~lines].ravel(), minlength=1).max() > 2
    return Backdrop(junctions.drawing, np.flatnonzero(lines)) if has_corner else None


def _running_out(junctions: Junctions) -> Bools:
    """Long lines that end in the open, if any does so clear of everything else."""
    long = junctions.straight & (junctions.lengths > LONG)
    if not (long[:, None] & (junctions.degrees == 1)).any():
        return long & False
    free = junctions.straight[:, None] & (junctions.stops[1] > FREE + junctions.reach)
    outline = (junctions.ink.points[~free.any(1)[junctions.ink.edges]] @ OUTLINE.T).max(0, initial=-np.inf)
    clear = free & (junctions.places @ OUTLINE.T > outline + FREE).any(2)
    return (clear.any(1) | (free.any(1) & long)) & clear[long].any()


def _cut_away(junctions: Junctions) -> Bools:
    """The outer ends of two walls that are drawn whole: upright lines at the far left and right, with plain tops."""
    x, y = junctions.places.transpose(2, 0, 1)
    plain = (
        junctions.upright & (junctions.degrees[np.arange(len(y)), y.argmax(1)] == 2) & (junctions.lengths > 2 * LONG)
    )
    left, right = plain & (x.min(1) < x.min() + FREE), plain & (x.max(1) > x.max() - FREE)
    return (left | right) & left.any() & right.any()


def _reach(corners: tuple[Corner, ...], uprights: Floats) -> bool:
    """Whether a wall's foot runs out to each of these lines."""
    reaches = np.concatenate([corner.reaches for corner in corners])
    return bool((norm(uprights[:, :, None] - reaches).min((1, 2)) < LONG).all())


def _with_feet(junctions: Junctions, lines: Bools, corners: tuple[Corner, ...]) -> Bools:
    """With the lines that lie on the foot of a wall, or where it would go on, and border no face."""
    found = np.zeros(len(junctions.ends), bool)
    for corner in corners:
        offsets = junctions.places - corner.foot
        for way in unit(corner.reaches - corner.foot):
            near = np.abs(cross2(way, offsets)) < junctions.reach / 2 + IN_LINE * dot(offsets, way)
            found |= near.all(1) & (np.abs(cross2(way, junctions.ways)) < 4 * IN_LINE)
    rest = junctions.ends[~lines]
    found[~lines] &= bridges(rest) if len(rest) < MOST_EDGES else False
    return lines | (found & junctions.straight)


def _grown(junctions: Junctions, lines: Bools, indoors: bool) -> Bools:
    """With the lines that go on from these behind an object and, indoors, those that they make corners with."""
    ends, degrees, loose = junctions.ends, junctions.degrees, junctions.degrees == 1
    lone = loose.all(1) | (loose.any(1) & (degrees != 2).all(1) & indoors)
    stretches, tops = (
        np.flatnonzero(junctions.straight & lone),
        (np.arange(len(ends)), junctions.places[..., 1].argmax(1)),
    )
    while True:
        met = np.bincount(ends[lines].ravel(), minlength=ends.max() + 1)[ends] * indoors
        more = ((met > 0).any(1) & (loose | (met > 0)).all(1)) | ((met > 0) & (met == degrees - 1)).any(1)
        more &= ~junctions.upright | (met[tops] > 0)  # what rises from a floor line and stops short is furniture
        more[stretches] |= junctions.in_line(np.flatnonzero(lines), stretches).any(0)
        more &= junctions.straight & ~lines
        if not more.any():
            return lines | _between_objects(junctions)
        lines = lines | more


def _between_objects(junctions: Junctions) -> Bools:
    """Long lines that join nothing, and pass from behind one web of straight lines to behind another."""
    stops = junctions.stops[0]
    lone = junctions.straight & (junctions.degrees == 1).all(1) & (junctions.lengths > LONG) & ~junctions.upright
    return lone & junctions.straight[stops].all(1) & (junctions.webs[stops[:, 0]] != junctions.webs[stops[:, 1]])


def _corners(junctions: Junctions, edges: Ints) -> tuple[Corner, ...]:
    """Each upright line from whose foot, seen or hidden, a line runs down to the left and another to the right."""
    places, upright = junctions.places[edges], junctions.upright[edges]
    whole = np.array(
        [_span(np.r_[own, *places[row]]) for own, row in zip(places, junctions.in_line(edges, edges), strict=True)]
    )
    floor_lines = np.unique(np.r_[whole[~upright], places[~upright]], axis=0)
    floor_lines = floor_lines[np.argsort(-norm(floor_lines[:, 1] - floor_lines[:, 0]), kind="stable")[:MOST_TRIED]]
    corners: list[Corner] = []
    for bottom, top in (line[np.argsort(line[:, 1])] for line in whole[upright]):
        corner = next(filter(None, (_corner(bottom, top, *pair) for pair in permutations(floor_lines, 2))), None)
        if corner and all(norm(corner.foot - other.foot) > LONG for other in corners):
            corners.append(corner)
    return tuple(corners)


def _span(points: Floats) -> Floats:
    """The two that are farthest apart."""
    return points[list(divmod(norm(points - points[:, None]).argmax(), len(points)))]


def _corner(bottom: Floats, top: Floats, left: Floats, right: Floats) -> Corner | None:
    left, right = left[np.argsort(-left[:, 0])], right[np.argsort(right[:, 0])]
    starts, ways = np.array([left[0], right[0]]), unit(np.array([left[1] - left[0], right[1] - right[0]]))
    rises = np.array([left[1, 1] - left[0, 1], right[1, 1] - right[0, 1]])
    if ((ways[:, 1] > LEVEL) & (rises > CORNER_MISS / 4)).any() or cross2(*ways) < LEVEL:
        return None
    foot = left[0] + ways[0] * cross2(right[0] - left[0], ways[1]) / cross2(*ways)
    up, miss = unit(top - bottom), CORNER_MISS * (1 + 4 * norm(starts - foot).max())
    meets = abs(cross2(foot - bottom, up)) < miss and dot(foot - bottom, up) < CORNER_MISS
    return (
        Corner(foot, top, np.array([left[1], right[1]])) if meets and (dot(starts - foot, ways) > -miss).all() else None
    )
