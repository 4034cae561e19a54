"""Give a layout's hidden ends their lengths: each goes to the nearest place with a reason, if the picture allows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.arrays import Bools, Floats, overlap
from ...core.reading import Body
from ..energy.figure import Figure
from ..energy.layout import Layout

# How much a hidden end may add to the picture's cost by reaching what it rests on, by going as far as its twin's,
# or by moving for a lesser reason.
WORSE_TO_REST, WORSE_AS_TWIN, WORSE = 0.15, 0.1, 0.03
IN_PLACE = 0.1  # in tolerances: the joint fit closes so small a gap
ASTRIDE = 0.65  # a body is not mirrored about a thing that lies only beyond this share of what shows of it
UNLIKE = 1.5  # in tolerances: twins differ by less
MOST_SHRINK = 5  # in tolerances: an end may have been taken too far, along a line that overshoots
UNDER = 0.3  # an end meets a face that it overlaps by this share, each way
VESSEL = 0.8  # a hollow this share of an upright body's width leaves a wall, and so a floor
FLOOR = 0.2  # of a hole's length: the floor of its other reading

Move = tuple[float, float]  # how far out a side might go, and how much worse that may make the picture
SQUATTEST_VESSEL = 0.4  # its height over its width: anything lower is a ring or a frame
FIRM_HOLD = 0.7  # a solid that holds another less firmly may go on under it
MEETS = 2  # in tolerances: faces this near each other are meant to meet


def grown(layout: Layout) -> Layout:
    """The layout with its bodies at their depths, solids grown first and then cutters."""
    page, slid = layout.figures[0].page, zip(layout.figures, layout.slides, strict=True)
    if layout.slides.any():
        layout = Layout.of([Figure(figure.body.slid(page.view, slide), page) for figure, slide in slid])
    free = [
        figure.unfixed(seen) | (figure.body.cutter & figure.turned_away)
        for figure, seen in zip(layout.figures, layout.picture.seen_of_each(), strict=True)
    ]
    # What a body stands on or carries says most, so upright ends go before the others.
    ends = [
        (figure.body.cutter, axis != 2, i, face)
        for i, figure in enumerate(layout.figures)
        for axis, face in zip(figure.sides.axes, figure.sides.faces, strict=True)
        if face >= 0 and free[i][face]
    ]
    for cutter, _, i, face in sorted(ends):
        side = int(np.argmax(layout.figures[i].sides.faces == face))
        moves = _exits(layout.figures, i, side) if cutter else _reaches(layout.figures, i, side, free)
        layout = _pushed(layout, i, np.arange(len(free[i])) == face, moves)
    return layout


def other_reading(figure: Figure, seen: Bools, ground: float) -> tuple[Body, ...]:
    """For a hole whose far end does not show: with a floor if it goes through, and through if it has a vessel's."""
    body, hidden_ends = (
        replace(figure.body, edges=frozenset(), alternatives=()),
        figure.unfixed(seen) & figure.turned_away,
    )
    if not body.cutter or not hidden_ends.any():
        return ()
    face = int(hidden_ends.argmax())
    length, floor = np.ptp(body.vertices @ figure.normals[face]), body.bounds[0, 2] - ground
    is_vessel = figure.normals[face, 2] < -0.99 and 0 < floor - figure.page.tolerance < FLOOR * length
    return (body.pushed((floor if is_vessel else -FLOOR * length) * (np.arange(len(hidden_ends)) == face)),)


def _pushed(layout: Layout, index: int, faces: Floats, moves: list[Move]) -> Layout:
    """With some faces of one figure moved by the first of the moves that the picture allows."""
    figure = layout.figures[index]
    for distance, allowance in moves:
        if abs(distance) < IN_PLACE * figure.page.tolerance:
            break
        if (body := figure.body.pushed(distance * faces)).valid:
            tried = Layout.of([*layout.figures[:index], replace(figure, body=body), *layout.figures[index + 1 :]])
            if tried.misfit < layout.misfit + allowance:
                return tried
    return layout


def tucked_under(layout: Layout) -> Layout:
    """A solid that stops at the near edge of one that it hardly holds goes on to the far edge, if that costs less."""
    solids = ~layout.frame.cutters
    for i, j in np.argwhere(layout.touches & (layout.structure.links[..., 0] < FIRM_HOLD) & solids & solids[:, None]):
        sides = layout.figures[i].sides
        for side in np.flatnonzero((sides.faces >= 0) & layout.figures[i].turned_away[sides.faces] & (sides.axes < 2)):
            figure, axis, sign = layout.figures[i], sides.axes[side], sides.signs[side]
            near, far = np.sort(sign * (layout.frame.bounds[j, :, axis] - sides.boxes[side, 0, axis]))
            if abs(near) < MEETS * figure.page.tolerance and far > figure.page.tolerance:
                face = np.arange(len(figure.normals)) == sides.faces[side]
                layout = layout.or_better(_pushed(layout, i, face, [(far, WORSE)]))
    return layout


def _reaches(figures: tuple[Figure, ...], index: int, side: int, free: list[Bools]) -> list[Move]:
    """Where a solid's open side might go, likeliest first: onto a face, as far as a twin's, flush, or mirrored."""
    body, own, tolerance = figures[index].body, figures[index].sides, figures[index].page.tolerance
    axis, sign, box = own.axes[side], own.signs[side], own.boxes[side]
    others = [figure for figure in figures if figure is not figures[index] and not figure.body.cutter]
    if any(other.body.shape.curved and other.body.contains(box).all() for other in others):
        return []
    ahead, beside = [], []
    for other in others:
        sides, bounds = other.sides, other.body.bounds
        shared = overlap(sides.boxes, box)
        under = np.delete(shared > UNDER * np.minimum(np.ptp(box, axis=0), np.ptp(sides.boxes, axis=1)), axis, axis=1)
        gaps = sign * (sides.boxes[:, 0, axis] - box[0, axis])
        for i in np.flatnonzero(
            (sides.axes == axis) & (sides.signs != sign) & under.all(1) & (gaps > -MOST_SHRINK * tolerance)
        ):
            ahead.append(gaps[i] + (_sag(other.body, box, axis, sign) if sides.faces[i] < 0 else 0))
        if body.gap_to(other.body) < MEETS * tolerance:
            (start, end), (near, far) = np.sort(sign * body.bounds[:, axis]), np.sort(sign * bounds[:, axis])
            beside.append(far - end)
            if (near + far) / 2 - start < ASTRIDE * (end - start) or near < start + MOST_SHRINK * tolerance:
                beside.append(near + far - start - end)
    beside = sorted(gap for gap in beside if gap > -MEETS * tolerance)
    resting = [(gap, WORSE_TO_REST if gap > -MEETS * tolerance else WORSE) for gap in sorted(ahead)[:1]]
    like = [(size - body.size[axis], WORSE_AS_TWIN) for size in _twin_sizes(figures, index, axis, free)[:1]]
    return (resting + like if axis == 2 else sorted(resting + like)) + [(gap, WORSE) for gap in beside[:3]]


def _twin_sizes(figures: tuple[Figure, ...], index: int, axis: int, free: list[Bools]) -> list[float]:
    """The sizes along an axis of the solids that are drawn to both ends there, and are like one in all else."""
    own, leeway = figures[index], UNLIKE * figures[index].page.tolerance
    fixed = [
        np.bincount(figure.sides.axes, faces[figure.sides.faces] & (figure.sides.faces >= 0), 3) == 0
        for figure, faces in zip(figures, free, strict=True)
    ]
    found = []
    for other, known in zip(figures, fixed, strict=True):
        longer = other.body.size - own.body.size
        unlike = np.where(fixed[index], np.where(known, np.abs(longer), 0), -longer).max()
        if other.kind == own.kind and known[axis] and (known & fixed[index]).any() and unlike < leeway:
            found.append((unlike, other.body.size[axis]))
    return [size for _, size in sorted(found)]


def _sag(body: Body, box: Floats, axis: int, sign: int) -> float:
    """How much further than its box a face has to go into a round or pointed body to be wholly inside it."""
    low, high = body.bounds[:, axis]
    depths = np.linspace(0, high - low, 24)
    points = np.stack([box[0], box[1], box.mean(0)])[None].repeat(len(depths), axis=0)
    points[..., axis] = ((low if sign > 0 else high) + sign * depths)[:, None]
    return float(depths[body.contains(points.reshape(-1, 3)).reshape(-1, 3).sum(1).argmax()])


def _exits(figures: tuple[Figure, ...], index: int, side: int) -> list[Move]:
    """Where a cutter's open side might go: to the end of the run of solids in its way, or to a vessel's floor."""
    body, own, tolerance = figures[index].body, figures[index].sides, figures[index].page.tolerance
    axis, sign = own.axes[side], own.signs[side]
    start, level = sorted(sign * body.bounds[:, axis])
    spans = []
    for solid in (figure.body for figure in figures if not figure.body.cutter):
        shared = overlap(solid.bounds, body.bounds)
        if (np.delete(shared, axis) > tolerance).all():
            spans.append((*sorted(sign * solid.bounds[:, axis]), _floor(body, solid) * (axis == 2 and sign < 0)))
    ends = [(start, 0.0)]
    for near, far, floor in sorted(spans):
        if far > ends[-1][0] + tolerance and (len(ends) == 1 or near < ends[-1][0] + MEETS * tolerance):
            ends.append((far, floor))
    # Only the end opposite an opening may go further. Any other side would open a hole that was not drawn.
    is_far_end = figures[index].turned_away[own.faces[side]] and any(
        abs(near - start) < MEETS * tolerance or start < near < level for near, *_ in spans
    )
    moves = [end - floor - level for end, floor in ends[:0:-1]]
    return [(move, np.inf if move < 0 else WORSE) for move in moves if is_far_end or move < tolerance]


def _floor(hollow: Body, solid: Body) -> float:
    """The thickness of the floor that a hollow leaves in a solid: its wall's, if it is plainly a vessel, or none."""
    size, room = solid.size, hollow.size[:2]
    is_vessel = ((VESSEL * size[:2] < room) & (room < size[:2])).all() and size[2] > SQUATTEST_VESSEL * size[:2].min()
    return float((size[:2] - room).min()) / 2 if is_vessel else 0.0
