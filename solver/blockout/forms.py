"""The solids that a vote may stand for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..catalogue import sweep
from ..core.arrays import Bools, Floats, Ints, norm, rotation_by, unit
from ..core.reading import Body
from ..see.outputs import FORMS
from ..see.page import PIXELS, pixel_of
from .evidence import Evidence
from .outlines import outline_of, simplified
from .profiles import DETAIL, extruded, of_template, turned
from .votes import THINNEST, Vote

LIKELY = 0.1  # a form with less of the votes is not tried
SMALL = 50  # a part with fewer pixels is tried as a box and as its likeliest form, and others as three
BEFORE = 0.02  # a point this far in front of the surface that shows is in the air
SLIM, PLUMP = 0.06, 0.2  # a narrower part has too few pixels to show a profile, or to show facets
FACING = 0.25  # the end of an extrusion shows its outline if it faces the eye by this much
SLICES = 6  # across an extrusion, in which the air is looked for
FACETED = {"hexagonal_frustum": 6, "octagonal_frustum": 8}
RING = np.exp(2j * np.pi * np.arange(12) / 12).view(float).reshape(-1, 2)


def bodies_for(vote: Vote, evidence: Evidence) -> Iterator[tuple[Body, float]]:
    """Each with the share of the votes that its form has."""
    makers = {"box": _box, "ball": _ball, "frustum": _frustum, "sweep": _sweep}
    makers |= {"revolution": _revolution, "extrusion": _extrusion}
    shares = vote.surface.forms.mean(0)
    least = max(LIKELY, np.sort(shares)[-3 if len(vote.surface.pixels) > SMALL else -1])
    for (form, axis), share in zip(FORMS, shares, strict=True):
        if share >= least or form == "box":
            axis = _odd_axis(vote.size) if form == "ball" else axis
            frame, size = np.roll(vote.frame, 2 - axis, 1), np.roll(vote.size, 2 - axis)
            foot = vote.middle - frame[:, 2] * size[2] / 2
            for body in makers[form](Room(vote, evidence, frame, size, foot)):
                yield replace(body, position=foot, rotation=frame @ body.rotation), share


@dataclass(frozen=True, eq=False)
class Room:
    """The box that a form has to fill, with its axis as Z and the middle of its base as the origin."""

    vote: Vote
    evidence: Evidence
    frame: Floats  # (3, 3)
    size: Floats  # (3,)
    foot: Floats  # (3,), in the world

    @cached_property
    def points(self) -> Floats:
        return (self.vote.surface.points - self.foot) @ self.frame

    @cached_property
    def normals(self) -> Floats:
        return self.vote.surface.normals @ self.frame

    def look(self, flat: Floats, heights: Floats, margin: float = BEFORE) -> tuple[Bools, Ints]:
        """Whether points (..., 2) at each of some heights (h,) show as air (h, ...), and their pixels."""
        matrix = self.evidence.view.matrix
        turn, start = matrix[:, :3] @ self.frame, matrix[:, :3] @ self.foot + matrix[:, 3]
        level, rise = turn[:, :2] @ flat.reshape(-1, 2).T, start[:, None] + turn[:, 2:] * heights
        placed = level[:, None].astype(np.float32) + rise[..., None].astype(np.float32)
        placed = (placed[:3] / np.maximum(placed[3], 1e-3)).reshape(3, len(heights), *flat.shape[:-1])
        pixels = pixel_of(np.moveaxis(placed, 0, -1))
        return placed[2] - margin > self.evidence.frontier[pixels], pixels


def _odd_axis(size: Floats) -> int:
    logs = np.log(size)
    return int((np.abs(logs - logs.mean()) + (0, 0, 0.1)).argmax())


def _box(room: Room) -> Iterator[Body]:
    """Sharp, and bevelled too if many of its normals slant."""
    yield of_template("cuboid", *room.size)
    slanting = room.normals[np.abs(room.normals).max(1) < 0.93]
    if len(slanting) > 0.12 * len(room.normals) and room.size.min() > SLIM:
        yield of_template("bevelled_box", *room.size, room.size.min() * min(len(slanting) / len(room.normals) / 2, 0.3))


def _ball(room: Room) -> Iterator[Body]:
    yield of_template("spheroid", room.size[:2].mean() / 2, room.size[2])


def _frustum(room: Room) -> Iterator[Body]:
    """Each pair of sides slopes as its pixels do, by their normals and by where they lie."""
    normals, points, (*sides, height) = room.normals, room.points, room.size
    on_side = np.abs(normals[:, :2]) > np.maximum(np.abs(normals[:, 1::-1]), 0.3)
    slopes = on_side * normals[:, 2:] / np.maximum(np.abs(normals[:, :2]), 0.3)
    slopes = (slopes.sum(0) + slopes.sum() / max(on_side.sum(), 1) * 5) / (on_side.sum(0) + 5)
    waists = 2 * (on_side * (np.abs(points[:, :2]) + slopes * (points[:, 2:] - height / 2))).sum(0)
    waists = (waists + 5 * (sides - np.abs(slopes) * height)) / (on_side.sum(0) + 5)
    ends = waists + np.outer([1, -1], slopes * height)
    ends = np.where(ends == ends.max(0), sides, np.clip(ends, THINNEST, sides))
    yield of_template("frustum", *ends[0], height, *ends[1])


def _revolution(room: Room) -> Iterator[Body]:
    """A cylinder, what its pixels show, all that its outline leaves room for, and the same with facets."""
    radius, height = room.size[:2].mean() / 2, room.size[2]
    yield of_template("cylinder", radius, height)
    if 2 * radius < SLIM:
        return
    ends = np.full(2, radius)
    for profile in (_carved_profile(room), _seen_profile(room)):
        if len(profile) > 1 and height > 2 * DETAIL:
            profile[:, 0] = np.clip(profile[:, 0], THINNEST / 2, room.size[:2].max() * 0.52)
            ends = np.polyval(np.polyfit(profile[:, 1], profile[:, 0], 1), [0, height]).clip(THINNEST, radius)
            yield turned(profile)
    for id, count in FACETED.items() if 2 * radius > PLUMP else ():
        angles = count * np.arctan2(room.normals[:, 1], room.normals[:, 0])
        phase = np.exp(1j * (angles + count * np.pi / 2)) @ norm(room.normals[:, :2]) ** 2 / len(angles)
        if abs(phase) > 0.15:
            radii = np.multiply(ends, 2 / (1 + np.cos(np.pi / count)))
            turn = rotation_by(np.array([0, 0, np.pi / count * round(np.angle(phase) / np.pi)]))
            yield replace(of_template(id, radii[0], height, radii[1]), rotation=turn)


def _seen_profile(room: Room) -> Floats:
    """(n, 2): the radius at each height is that of the pixels there, most of all those on its sides."""
    points, height = room.points, room.size[2]
    radii, count = norm(points[:, :2]), int(np.clip(height * PIXELS / 2.5, 2, 40))
    levels = np.clip(points[:, 2] / height * count, 0, count - 1).astype(int)
    weights = np.clip((room.normals[:, :2] * points[:, :2]).sum(1) / (radii + 1e-9) - 0.25, 0, None) ** 2
    totals = np.bincount(levels, weights, count)
    if (seen := totals > 0.3).sum() < 2:
        return np.zeros((0, 2))
    heights, widths = (np.bincount(levels, weights * row, count)[seen] / totals[seen] for row in (points[:, 2], radii))
    ends = widths[[0, -1]] + np.diff(widths)[[0, -1]] * (-0.5, 0.5)
    return np.c_[np.r_[ends[0], widths, ends[1]], np.r_[0, np.clip(heights, 0.002, height - 0.002), height]]


def _carved_profile(room: Room) -> Floats:
    """(n, 2): the widest ring at each height that is not in the air."""
    height, radii = room.size[2], np.arange(1, room.size[:2].max() * 0.52 * PIXELS * 2) / PIXELS / 2
    levels = np.linspace(0, height, int(np.clip(height * PIXELS / 1.5, 4, 64)))
    in_air = room.look(RING[:, None] * radii[:, None], levels.clip(0.008, height - 0.008), 2 * BEFORE)[0]
    clear = (in_air.sum(1) < 2)[:, ::-1]
    return np.c_[radii[::-1][clear.argmax(1)] * clear.any(1), levels]


def _extrusion(room: Room) -> Iterator[Body]:
    """What is left of its box when all that shows as air is cut away right through, and what its near end shows."""
    size, vote, evidence = room.size, room.vote, room.evidence
    counts = np.clip(size[:2] * PIXELS / 1.2, 3, 80).astype(int)
    cells = ((np.moveaxis(np.indices(counts), 0, -1) + 0.5) / counts - 0.5) * size[:2]
    in_air = room.look(cells, (np.arange(SLICES) + 0.5) / SLICES * size[2])[0].mean(0)
    regions, eye = [in_air < 0.3], unit(evidence.view.eye) @ room.frame
    on_end = room.normals[:, 2] * np.sign(eye[2]) > 0.85
    if abs(eye[2]) > FACING and on_end.sum() > 20:
        (is_air,), (pixels,) = room.look(cells, np.median(room.points[on_end, 2:], 0), 2 * BEFORE)
        shows = np.zeros(PIXELS**2, np.int8)  # something else, the end, or another side
        shows[vote.surface.pixels] = 2 - on_end
        regions.append(~is_air & ((shows[pixels] == 1) | ((shows[pixels] == 0) & regions[0])))
    for region in regions:
        # Whichever of its own axes lies across a plane of symmetry is taken as X.
        chances = vote.surface.mirrored.mean(0) * (np.abs(vote.middle[:2]) < 0.05) @ np.abs(room.frame[:2, :2])
        turn = np.eye(3) if chances[0] >= chances[1] else rotation_by(np.array([0, 0, np.pi / 2])).round()
        region = region if chances[0] >= chances[1] else region.T[:, ::-1]
        symmetric = chances.max() > 0.7 and np.mean(region != region[::-1]) < 0.15
        outline = outline_of(region & region[::-1] if symmetric else region) / region.shape - 0.5
        for body in extruded(outline * np.abs(size @ turn)[:2], size[2], symmetric):
            yield replace(body, rotation=turn)


def _sweep(room: Room) -> Iterator[Body]:
    """Its path joins the middles of its pixels, in their order from one end."""
    from scipy.sparse.csgraph import dijkstra
    from scipy.spatial import KDTree

    vote = room.vote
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
    path = simplified(np.r_[1.7 * path[:1] - 0.7 * path[1:2], path, 1.7 * path[-1:] - 0.7 * path[-2:-1]], DETAIL)
    parameters = np.r_[((path - room.foot) @ room.frame).ravel(), radius]
    each = np.eye(len(parameters))
    yield Body(sweep(each[:-1].reshape(-1, 3, len(each)), each[-1], parameters, 8), parameters, np.zeros(3))
