"""The solids that a vote may stand for."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..catalogue import CATALOGUE, extrusion, revolution, sweep
from ..core.arrays import Floats, norm
from ..core.reading import Body
from ..core.shape import Shape
from ..see.outputs import FORMS
from ..see.page import PIXELS, pixel_of
from .evidence import Evidence
from .outlines import outline_of, simplified
from .votes import THINNEST, Vote

SEGMENTS = 16  # to a full turn, while parts are fitted
LIKELY = 0.12  # a form with less of the votes is not tried
DETAIL = 0.009  # profiles are followed to within this
BEFORE = 0.02  # a point this far in front of the surface that shows is in the air
SLIM = 0.06  # a part that is narrower has too few pixels to show a profile


def bodies_for(vote: Vote, evidence: Evidence) -> Iterator[tuple[Body, float]]:
    """Each with the share of the votes that its form has."""
    shares, width = vote.surface.forms.mean(0), np.sort(vote.size)[1]
    for (form, axis), share in zip(FORMS, shares, strict=True):
        if share > LIKELY or form == "box":
            frame, size = np.roll(vote.frame, 2 - axis, 1), np.roll(vote.size, 2 - axis)
            if form == "box":
                yield _template("cuboid", size, vote, frame, size), share
            elif form == "ball":
                yield _ball(vote), share
            elif form == "frustum":
                yield _frustum(vote, frame, size), share
            elif form == "sweep":
                yield from ((body, share) for body in _sweep(vote))
            elif form == "revolution":
                yield _template("cylinder", [size[:2].mean() / 2, size[2]], vote, frame, size), share
                yield from ((body, share) for body in _revolution(vote, frame, size) if width > SLIM)
            elif not vote.cutter:
                yield from ((body, share) for body in _extrusion(vote, frame, size, evidence))


def _placed(shape: Shape, parameters: Floats, vote: Vote, frame: Floats, size: Floats) -> Body:
    return Body(shape, parameters, vote.middle - frame[:, 2] * size[2] / 2, frame, vote.cutter)


def _template(id: str, dimensions: Floats | list[float], vote: Vote, frame: Floats, size: Floats) -> Body:
    return _placed(CATALOGUE[id].shape(SEGMENTS), np.array(dimensions), vote, frame, size)


def _ball(vote: Vote) -> Body:
    """Its axis is the one that is least like the others."""
    logs = np.log(vote.size)
    turn = 2 - int((np.abs(logs - logs.mean()) + (0, 0, 0.1)).argmax())
    frame, size = np.roll(vote.frame, turn, 1), np.roll(vote.size, turn)
    return _template("spheroid", [size[:2].mean() / 2, size[2]], vote, frame, size)


def _frustum(vote: Vote, frame: Floats, size: Floats) -> Body:
    """Each pair of sides slopes as its pixels do, by their normals and by where they lie."""
    normals, points = vote.surface.normals @ frame, (vote.surface.points - vote.middle) @ frame
    on_side = np.abs(normals[:, :2]) > np.maximum(np.abs(normals[:, 1::-1]), 0.3)
    slopes = on_side * normals[:, 2:] / np.maximum(np.abs(normals[:, :2]), 0.3)
    slopes = (slopes.sum(0) + slopes.sum() / max(on_side.sum(), 1) * 5) / (on_side.sum(0) + 5)
    waists = 2 * (on_side * (np.abs(points[:, :2]) + slopes * points[:, 2:])).sum(0) + 5 * (
        size[:2] - np.abs(slopes) * size[2]
    )
    ends = waists / (on_side.sum(0) + 5) + np.outer([1, -1], slopes * size[2])
    ends = np.where(ends == ends.max(0), size[:2], np.clip(ends, THINNEST, size[:2]))
    return _template("frustum", [*ends[0], size[2], *ends[1]], vote, frame, size)


def _revolution(vote: Vote, frame: Floats, size: Floats) -> Iterator[Body]:
    """Its radius at each height is that of the pixels there, most of all those on its sides."""
    points, normals = (vote.surface.points - vote.middle) @ frame, vote.surface.normals @ frame
    radii, count = norm(points[:, :2]), int(np.clip(size[2] * PIXELS / 2.5, 2, 40))
    levels = np.clip((points[:, 2] / size[2] + 0.5) * count, 0, count - 1).astype(int)
    outward = (normals[:, :2] * points[:, :2]).sum(1) / (radii + 1e-9) * (-1 if vote.cutter else 1)
    weights = np.clip(outward - 0.25, 0, None) ** 2
    totals = np.bincount(levels, weights, count)
    if (seen := totals > 0.3).sum() < 2:
        return
    heights, widths = (
        np.bincount(levels, weights * values, count)[seen] / totals[seen] for values in (points[:, 2], radii)
    )
    heights = np.clip(heights + size[2] / 2, 0.002, size[2] - 0.002)
    ends = widths[[0, -1]] + np.diff(widths)[[0, -1]] * (-0.5, 0.5)
    profile = np.c_[np.r_[ends[0], widths, ends[1]], np.r_[0, heights, size[2]]]
    profile[:, 0] = np.clip(profile[:, 0], THINNEST / 2, size[:2].max() * 0.52)
    profile = simplified(profile, DETAIL)
    shape = revolution(np.eye(profile.size).reshape(*profile.shape, -1), profile.ravel(), SEGMENTS)
    yield _placed(shape, profile.ravel(), vote, frame, size)


def _extrusion(vote: Vote, frame: Floats, size: Floats, evidence: Evidence) -> Iterator[Body]:
    """What is left of its box when all that shows as air is cut away, right through."""
    counts = np.r_[np.clip(size[:2] * PIXELS / 1.5, 3, 56).astype(int), 6]
    cells = (np.moveaxis(np.indices(counts), 0, -1) + 0.5) / counts - 0.5
    placed = evidence.view.place(vote.middle + (cells * size * (1, 1, 0.9)) @ frame.T)
    gaps, rows = (table[pixel_of(placed[..., :2])] for table in evidence.nearest)
    in_air = (gaps > 0) | (placed[..., 2] > evidence.nearness[rows] + BEFORE)
    outline = outline_of(in_air.mean(2) < 0.3)
    if len(outline):
        profile = simplified((outline / counts[:2] - 0.5) * size[:2], 1.4 * DETAIL, closed=True)
        if len(profile) > 2:
            parameters = np.r_[profile.ravel(), size[2]]
            each = np.eye(len(parameters))
            yield _placed(
                extrusion(each[:-1].reshape(-1, 2, len(each)), each[-1], parameters), parameters, vote, frame, size
            )


def _sweep(vote: Vote) -> Iterator[Body]:
    """Its path joins the middles of its pixels, in their order from one end."""
    from scipy.sparse.csgraph import dijkstra
    from scipy.spatial import KDTree

    surface = vote.surface[:: len(vote.surface.pixels) // 400 + 1]
    tree = KDTree(surface.points)
    graph = tree.sparse_distance_matrix(tree, 0.045, output_type="coo_matrix").tocsr()
    along = dijkstra(graph, indices=int(norm(surface.points - np.median(surface.points, 0)).argmin()))
    along = dijkstra(graph, indices=int(np.where(np.isfinite(along), along, -1).argmax()))
    surface, along = surface[np.isfinite(along)], along[np.isfinite(along)]
    if along.max() < 0.08:
        return
    area = len(vote.surface.pixels) / PIXELS**2
    radius = float(np.clip(area / along.max() / 2, THINNEST / 2, vote.size.min() * 0.6))
    count = int(np.clip(along.max() / max(2 * radius, 0.05), 2, 12))
    middles, steps = (
        surface.points - radius * surface.normals,
        np.minimum(along / along.max() * count, count - 1).astype(int),
    )
    path = np.array([middles[steps == step].mean(0) for step in np.unique(steps)])
    if vote.size.min() < 3.5 * radius and not vote.lean.any():  # it lies in a plane
        path[:, vote.size.argmin()] = vote.middle[vote.size.argmin()]
    path = (
        simplified(np.r_[1.7 * path[:1] - 0.7 * path[1:2], path, 1.7 * path[-1:] - 0.7 * path[-2:-1]], DETAIL)
        - vote.middle
    )
    parameters = np.r_[path.ravel(), radius]
    each = np.eye(len(parameters))
    yield Body(
        sweep(each[:-1].reshape(-1, 3, len(each)), each[-1], parameters, 8), parameters, vote.middle, cutter=vote.cutter
    )
