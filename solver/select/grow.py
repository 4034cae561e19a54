"""Give a layout's hidden ends their lengths, and its bodies the marks of the ink that they account for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..reading import Body
from .figure import Figure
from .picture import Picture, draw
from .search import Layout
from .structure import Frame, Structure, sides_of

WORSE = 0.03  # how much a hidden end may add to the picture's cost by reaching its support
VESSEL = 0.8  # a bore this share of an upright round body's width leaves a wall, and so a floor


def picture_of(figures: list[Figure]) -> tuple[Picture, Structure]:
    slides = np.zeros((1, len(figures)))
    structure = Structure(Frame(figures), slides)
    return draw(figures, list(slides.T), structure.cuts), structure


def grown(layout: Layout) -> list[Figure]:
    """The figures at their depths, each open end taken to the nearest place that has a reason."""
    page = layout.figures[0].page
    figures = [Figure(f.body.slid(page.view, s), page) for f, s in zip(layout.figures, layout.slides, strict=True)]
    cost = picture_of(figures)[0].cost[0]
    for i, original in enumerate(layout.figures):
        sides = sides_of(original)
        for side in np.flatnonzero(sides.open if not original.body.cutter else ()):
            face = np.arange(len(original.normals)) == sides.faces[side]
            for distance in _reaches(figures, i, side):
                body = figures[i].body.pushed(distance * face)
                if (body.shape.limits @ body.parameters > 0).all():
                    tried = [*figures[:i], Figure(body, page), *figures[i + 1 :]]
                    tried_cost = picture_of(tried)[0].cost[0]
                    if tried_cost < cost + WORSE:
                        figures, cost = tried, tried_cost
                        break
    solids = [figure.body for figure in figures if not figure.body.cutter]
    return [Figure(_trimmed(figure, solids), page) if figure.body.cutter else figure for figure in figures]


def _reaches(figures: list[Figure], index: int, side: int) -> list[float]:
    """How far an open side might move, the likeliest first: onto a face, into a body, flush, or to mirror its far side."""
    own, tolerance = sides_of(figures[index]), figures[index].page.tolerance
    axis, sign, box = own.axes[side], own.signs[side], own.boxes[side]
    lateral, bounds = np.arange(3) != axis, figures[index].body.bounds
    ahead, beside = [], []
    for other in figures:
        if other is figures[index] or other.body.cutter:
            continue
        sides = sides_of(other)
        shared = np.minimum(sides.boxes[:, 1], box[1]) - np.maximum(sides.boxes[:, 0], box[0])
        under = (shared > 0.3 * np.minimum(box[1] - box[0], sides.boxes[:, 1] - sides.boxes[:, 0]))[:, lateral].all(1)
        gaps = sign * (sides.boxes[:, 0, axis] - box[0, axis])
        facing = (sides.axes == axis) & (sides.signs != sign) & under & (gaps > -3 * tolerance)
        ahead += [gap + (face < 0) * _sag(other.body, box, axis, sign) for gap, face in zip(gaps[facing], sides.faces[facing], strict=True)]
        gap = np.maximum(other.body.bounds[0] - bounds[1], bounds[0] - other.body.bounds[1]).max()
        if gap < 2 * tolerance:
            mirror = other.body.bounds[:, axis].sum() - bounds[int(sign < 0), axis]
            beside += [sign * (level - box[0, axis]) for level in (mirror, other.body.bounds[int(sign > 0), axis])]
    return [*sorted(ahead)[:1], *sorted(gap for gap in beside if gap > -2 * tolerance)[:3]]


def _sag(body: Body, box: Floats, axis: int, sign: int) -> float:
    """How much further than its box a face has to go into a round or pointed body to be wholly inside it."""
    low, high = body.bounds[:, axis]
    depths = np.linspace(0, high - low, 24)
    points = np.stack([box[0], box[1], box.mean(0)])[None].repeat(len(depths), axis=0)
    points[..., axis] = ((low if sign > 0 else high) + sign * depths)[:, None]
    return float(depths[body.contains(points.reshape(-1, 3)).reshape(-1, 3).sum(1).argmax()])


def _trimmed(cutter: Figure, solids: list[Body]) -> Body:
    """A cutter that ends where the run of solids that it enters does, or at a vessel's floor."""
    body, sides, tolerance = cutter.body, sides_of(cutter), cutter.page.tolerance
    cut, distances = [solid for solid in solids if body.cuts(solid)], np.zeros(len(cutter.normals))
    for axis, sign, box, face in zip(sides.axes, sides.signs, sides.boxes, sides.faces, strict=True):
        spans = sorted((*sorted(sign * solid.bounds[:, axis]), i) for i, solid in enumerate(cut))
        if face < 0 or not spans:
            continue
        end = spans[0][1]
        for start, stop, _ in spans:
            end = max(end, stop) if start < end + tolerance else end
        if sign * box[0, axis] > end + 2 * tolerance:
            distances[face] = end - sign * box[0, axis] - (axis == 2 and sign < 0) * _floor(body, cut[spans[0][2]])
    return body.pushed(distances)


def _floor(bore: Body, solid: Body) -> float:
    """The thickness of the floor that a bore leaves in a solid: its wall's, if it is plainly a vessel, or none."""
    (width, _, height), bore_width = np.ptp(solid.bounds, axis=0), np.ptp(bore.bounds[:, 0])
    is_vessel = solid.shape.curved and bore.shape.curved and VESSEL * width < bore_width < width and height > 0.4 * width
    return float(width - bore_width) / 2 if is_vessel else 0.0


def marked(figures: list[Figure]) -> tuple[Body, ...]:
    """The bodies, each with marks where it shows on ink, and with the drawn edges that it does most to account for."""
    picture, ink = picture_of(figures)[0], figures[0].page.ink
    shows = np.split(picture.shows[0], np.cumsum([len(figure.nearness) for figure in figures]))
    lengths = np.bincount(ink.edges)
    accounted = np.bincount(ink.edges, picture.explained[0]) > 0.5 * lengths
    shares = np.array([np.bincount(ink.edges[f.claims[0]], c[0], len(lengths)) for f, c in zip(figures, picture.credits, strict=True)])
    bodies = []
    for figure, showing, share in zip(figures, shows, shares, strict=False):
        marks = ink.marks(figure.samples, figure.nearest_ink, figure.inked**2)[showing & (figure.inked > 0.2)]
        edges = np.flatnonzero(accounted & (share >= 0.5 * shares.max(0)))
        bodies.append(replace(figure.body, marks=marks, edges=frozenset(edges.tolist())))
    return tuple(bodies)
