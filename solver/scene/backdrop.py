"""The lines that are no edge of an object: a room's corners, a kerb, the horizon, and what is drawn flat on a wall."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from ..arrays import Bools, Floats, Ints, cross2, dot, norm, unit
from ..drawing import OUTLINE, Drawing
from .layout import IN_LINE, MOST_EDGES, Layout, bridges, joined

# In diagonals of the drawing.
LONG = 0.07  # a backdrop is found from lines at least this long...
FREE = 0.025  # ...that end this far from any other ink, one of them this far outside all the objects
CORNER_MISS = 0.02  # how far the three lines of a room's corner may miss one point
MOST_LINES = 60  # more loose lines than this are shading or a scribble
MOST_TRIED = 16  # the longest lines, as a wall's foot
LEVEL = 0.08  # a floor line that rises less than this from its corner runs toward the eye, or across
ON_A_SOLID = 0.8  # a flat figure with this share of its ink in a solid's outline is drawn on that solid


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
        layout = Layout(drawing)
        for find in () if drawing.trusted else (_cut_away, _running_out):
            seeds = find(layout)
            if not 0 < seeds.sum() < MOST_LINES:
                continue
            lines = _grown(layout, seeds, indoors=True)
            corners = _corners(layout, np.flatnonzero(lines))
            if corners and (find is _running_out or _reach(corners, layout.places[seeds])):
                lines = _with_feet(layout, lines, corners)
                corners = _corners(layout, np.flatnonzero(lines)) or corners
                return cls(drawing, np.flatnonzero(lines), corners, _panels(drawing, np.flatnonzero(~lines)))
            lines = _grown(layout, seeds, indoors=False)
            if find is _running_out and np.bincount(layout.ends[~lines].ravel(), minlength=1).max() > 2:
                return cls(drawing, np.flatnonzero(lines))
        return cls(drawing, np.zeros(0, int))

    @property
    def foreground(self) -> Drawing | None:
        """The rest of the drawing."""
        rest = np.setdiff1d(np.arange(len(self.drawing.edges)), np.concatenate([self.lines, *self.panels]))
        if not len(self.lines):
            return self.drawing
        return self.drawing.part(rest.tolist()) if len(rest) else None


def _running_out(layout: Layout) -> Bools:
    """Long lines that end in the open, if any does so clear of everything else."""
    long = layout.straight & (layout.lengths > LONG)
    if not (long[:, None] & (layout.degrees == 1)).any():
        return long & False
    free = layout.straight[:, None] & (layout.stops[1] > FREE + layout.reach)
    outline = (layout.ink.points[~free.any(1)[layout.ink.edges]] @ OUTLINE.T).max(0, initial=-np.inf)
    clear = free & (layout.places @ OUTLINE.T > outline + FREE).any(2)
    return (clear.any(1) | (free.any(1) & long)) & clear[long].any()


def _cut_away(layout: Layout) -> Bools:
    """The outer ends of two walls that are drawn whole: upright lines at the far left and right, with plain tops."""
    x, y = layout.places.transpose(2, 0, 1)
    plain = layout.upright & (layout.degrees[np.arange(len(y)), y.argmax(1)] == 2) & (layout.lengths > 2 * LONG)
    left, right = plain & (x.min(1) < x.min() + FREE), plain & (x.max(1) > x.max() - FREE)
    return (left | right) & left.any() & right.any()


def _reach(corners: tuple[Corner, ...], uprights: Floats) -> bool:
    """Whether a wall's foot runs out to each of these lines."""
    reaches = np.concatenate([corner.reaches for corner in corners])
    return bool((norm(uprights[:, :, None] - reaches).min((1, 2)) < LONG).all())


def _with_feet(layout: Layout, lines: Bools, corners: tuple[Corner, ...]) -> Bools:
    """With the lines that lie on the foot of a wall, or where it would go on, and border no face."""
    found = np.zeros(len(layout.ends), bool)
    for corner in corners:
        offsets = layout.places - corner.foot
        for way in unit(corner.reaches - corner.foot):
            near = np.abs(cross2(way, offsets)) < layout.reach / 2 + IN_LINE * dot(offsets, way)
            found |= near.all(1) & (np.abs(cross2(way, layout.ways)) < 4 * IN_LINE)
    rest = layout.ends[~lines]
    found[~lines] &= bridges(rest) if len(rest) < MOST_EDGES else False
    return lines | (found & layout.straight)


def _grown(layout: Layout, lines: Bools, indoors: bool) -> Bools:
    """With the lines that go on from these behind an object and, indoors, those that they make corners with."""
    ends, degrees, loose = layout.ends, layout.degrees, layout.degrees == 1
    lone = loose.all(1) | (loose.any(1) & (degrees != 2).all(1) & indoors)
    stretches, tops = np.flatnonzero(layout.straight & lone), (np.arange(len(ends)), layout.places[..., 1].argmax(1))
    while True:
        met = np.bincount(ends[lines].ravel(), minlength=ends.max() + 1)[ends] * indoors
        more = ((met > 0).any(1) & (loose | (met > 0)).all(1)) | ((met > 0) & (met == degrees - 1)).any(1)
        more &= ~layout.upright | (met[tops] > 0)  # what rises from a floor line and stops short is furniture
        more[stretches] |= layout.in_line(np.flatnonzero(lines), stretches).any(0)
        more &= layout.straight & ~lines
        if not more.any():
            return lines | _between_objects(layout)
        lines = lines | more


def _between_objects(layout: Layout) -> Bools:
    """Long lines that join nothing, and pass from behind one web of straight lines to behind another."""
    stops = layout.stops[0]
    lone = layout.straight & (layout.degrees == 1).all(1) & (layout.lengths > LONG) & ~layout.upright
    return lone & layout.straight[stops].all(1) & (layout.webs[stops[:, 0]] != layout.webs[stops[:, 1]])


def _corners(layout: Layout, edges: Ints) -> tuple[Corner, ...]:
    """Each upright line from whose foot, seen or hidden, a line runs down to the left and another to the right."""
    places, upright = layout.places[edges], layout.upright[edges]
    whole = np.array(
        [_span(np.r_[own, *places[row]]) for own, row in zip(places, layout.in_line(edges, edges), strict=True)]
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


def _panels(drawing: Drawing, rest: Ints) -> tuple[Ints, ...]:
    """The figures among some edges that have no corner of a solid and lie on none, with what is drawn in them."""
    if not len(rest):
        return ()
    layout = Layout(drawing.part(rest.tolist()))
    webs = layout.webs
    flat = np.bincount(webs, ~layout.straight | (layout.degrees > 2).any(1)) == 0
    outer, inner, shares = layout.inside(webs, layout.reach)
    outer, inner = outer[shares > ON_A_SOLID], inner[shares > ON_A_SOLID]
    flat[inner[~flat[outer]]] = False
    framed = flat & np.isin(np.bincount(webs), (3, 4)) & _rectangular(layout)
    labels = joined(webs, np.c_[outer, inner][framed[outer] & flat[inner]])
    return tuple(rest[labels == label] for label in np.unique(labels[framed[webs]]))


def _rectangular(layout: Layout) -> Bools:
    """(webs,): whether each has an upright line at every corner, as on a wall, or none at all, as on the floor."""
    uprights = np.bincount(layout.ends.ravel(), layout.upright.repeat(2))[layout.ends]
    on_a_wall = np.bincount(layout.webs, (layout.degrees - uprights > 1).any(1)) == 0
    return on_a_wall | (np.bincount(layout.webs, layout.upright) == 0)
