"""Give a layout's hidden ends their lengths, and its bodies the marks of the ink that they account for."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Floats
from ..reading import Body
from .figure import Figure
from .picture import Picture, draw
from .search import Layout
from .structure import Frame, Structure, sides_of

# How much a hidden end may add to the picture's cost by reaching what it rests on, or by moving for a lesser reason.
WORSE_TO_REST, WORSE = 0.15, 0.03
VESSEL = 0.8  # a bore this share of an upright round body's width leaves a wall, and so a floor


def picture_of(figures: list[Figure]) -> tuple[Picture, Structure]:
    slides = np.zeros((1, len(figures)))
    structure = Structure(Frame(figures), slides)
    return draw(figures, list(slides.T), structure.cuts), structure


def grown(layout: Layout) -> list[Figure]:
    """The figures at their depths, each open end taken to the nearest place that has a reason."""
    page = layout.figures[0].page
    figures = [Figure(f.body.slid(page.view, s), page) for f, s in zip(layout.figures, layout.slides, strict=True)]
    picture = picture_of(figures)[0]
    cost, unfixed = (
        picture.cost[0],
        [f.unfixed(showing) for f, showing in zip(figures, showing_of(figures, picture), strict=True)],
    )
    for i in sorted(range(len(figures)), key=lambda i: figures[i].body.cutter):
        faces = sides_of(figures[i]).faces
        free = unfixed[i] | (figures[i].body.cutter & figures[i].turned_away)
        for side in np.flatnonzero(free[faces] & (faces >= 0)):
            for distance, allowance in (_exits if figures[i].body.cutter else _reaches)(figures, i, side):
                body = figures[i].body.pushed(distance * (np.arange(len(unfixed[i])) == faces[side]))
                tried = [*figures[:i], Figure(body, page), *figures[i + 1 :]]
                if body.valid and (tried_cost := picture_of(tried)[0].cost[0]) < cost + allowance:
                    figures, cost = tried, tried_cost
                    break
    return _propped(figures)


def _propped(figures: list[Figure]) -> list[Figure]:
    """A solid that would hang in the air reaches down to the ground, if that is all out of sight."""
    picture, structure = picture_of(figures)
    ground, cost = min(f.body.bounds[0, 2] for f in figures if not f.body.cutter), picture.cost[0]
    for i in np.flatnonzero((structure.hanging[0] > 0.6) & ~(structure.frame.blending & structure.touches[0]).any(1)):
        figure = figures[i]
        body = figure.body.pushed(
            (figure.body.bounds[0, 2] - ground) * (figure.normals[:, 2] < -0.99) * figure.body.shape.flat
        )
        tried = [*figures[:i], Figure(body, figure.page), *figures[i + 1 :]]
        if body.valid and not figure.page.see_through and (tried_cost := picture_of(tried)[0].cost[0]) < cost + WORSE:
            figures, cost = tried, tried_cost
    return figures


def showing_of(figures: list[Figure], picture: Picture) -> list[Bools]:
    return np.split(picture.shows[0], np.cumsum([len(figure.nearness) for figure in figures[:-1]], dtype=int))


def _reaches(figures: list[Figure], index: int, side: int) -> list[tuple[float, float]]:
    """How far an open side might move, likeliest first: onto a face, into a body, flush, or to mirror its far side."""
    own, tolerance = sides_of(figures[index]), figures[index].page.tolerance
    axis, sign, box = own.axes[side], own.signs[side], own.boxes[side]
    lateral, bounds = np.arange(3) != axis, figures[index].body.bounds
    if any(_is_sunk_in(box, other.body) for other in figures if other is not figures[index]):
        return []
    ahead, beside = [], []
    for other in figures:
        if other is figures[index] or other.body.cutter:
            continue
        sides = sides_of(other)
        shared = np.minimum(sides.boxes[:, 1], box[1]) - np.maximum(sides.boxes[:, 0], box[0])
        under = (shared > 0.3 * np.minimum(box[1] - box[0], sides.boxes[:, 1] - sides.boxes[:, 0]))[:, lateral].all(1)
        gaps = sign * (sides.boxes[:, 0, axis] - box[0, axis])
        facing = (sides.axes == axis) & (sides.signs != sign) & under & (gaps > -5 * tolerance)
        ahead += [
            gap + (face < 0) * _sag(other.body, box, axis, sign)
            for gap, face in zip(gaps[facing], sides.faces[facing], strict=True)
        ]
        gap = np.maximum(other.body.bounds[0] - bounds[1], bounds[0] - other.body.bounds[1]).max()
        if gap < 2 * tolerance:
            mirror = other.body.bounds[:, axis].sum() - bounds[int(sign < 0), axis]
            beside += [sign * (level - box[0, axis]) for level in (mirror, other.body.bounds[int(sign > 0), axis])]
    beside = sorted(gap for gap in beside if gap > -2 * tolerance)
    return [(gap, WORSE_TO_REST) for gap in sorted(ahead)[:1]] + [(gap, WORSE) for gap in beside[:3]]


def _is_sunk_in(box: Floats, body: Body) -> bool:
    """Whether a face is inside a round solid already."""
    return not body.cutter and body.shape.curved and bool(body.contains(np.array([box[0], box[1]])).all())


def _sag(body: Body, box: Floats, axis: int, sign: int) -> float:
    """How much further than its box a face has to go into a round or pointed body to be wholly inside it."""
    low, high = body.bounds[:, axis]
    depths = np.linspace(0, high - low, 24)
    points = np.stack([box[0], box[1], box.mean(0)])[None].repeat(len(depths), axis=0)
    points[..., axis] = ((low if sign > 0 else high) + sign * depths)[:, None]
    return float(depths[body.contains(points.reshape(-1, 3)).reshape(-1, 3).sum(1).argmax()])


def _exits(figures: list[Figure], index: int, side: int) -> list[tuple[float, float]]:
    """How far a cutter's open side might move: to the end of the run of solids in its way, or to a vessel's floor."""
    body, own, tolerance = figures[index].body, sides_of(figures[index]), figures[index].page.tolerance
    axis, sign, lateral = own.axes[side], own.signs[side], np.arange(3) != own.axes[side]
    start, level = (sign * body.bounds[end, axis] for end in (int(sign < 0), int(sign > 0)))
    spans = [
        (*sorted(sign * other.bounds[:, axis]), _floor(body, other) * (axis == 2 and sign < 0))
        for other in (figure.body for figure in figures)
        if not other.cutter
        and ((other.bounds[0] < body.bounds[1] - tolerance) & (other.bounds[1] > body.bounds[0] + tolerance))[
            lateral
        ].all()
    ]
    ends = [(start, 0.0)]
    for near, far, floor in sorted(spans):
        if far > ends[-1][0] + tolerance and (len(ends) == 1 or near < ends[-1][0] + 2 * tolerance):
            ends.append((far, floor))
    return [(end - floor - level, np.inf if end < level else WORSE) for end, floor in ends[:0:-1]]


def _floor(bore: Body, solid: Body) -> float:
    """The thickness of the floor that a bore leaves in a solid: its wall's, if it is plainly a vessel, or none."""
    (width, _, height), bore_width = np.ptp(solid.bounds, axis=0), np.ptp(bore.bounds[:, 0])
    is_vessel = (
        solid.shape.curved and bore.shape.curved and VESSEL * width < bore_width < width and height > 0.4 * width
    )
    return float(width - bore_width) / 2 if is_vessel else 0.0
