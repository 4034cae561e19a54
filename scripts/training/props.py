"""Artists' meshes as things to draw. They come with no parts, so those are worked out as far as they are plain."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
from e3d.solver.core.arrays import Bools, Floats, Ints, box_of, components, cross, dot, norm, rotation_by, unit
from e3d.solver.see.outputs import FORMS
from scipy.spatial import KDTree

from .kit import CORNERS
from .thing import UNKNOWN, Parts, Thing

ALIKE = 0.022  # a piece is a box or a turned solid if nearly all of it is this near to being one
SAME, THINNEST, HOLLOW, LEAST_FACE = 5e-4, 0.006, 0.05, 4e-4  # the last is an area
MOST_CUTS = 24
VESSEL = UNKNOWN - 1  # turned and hollow: its parts are not known, and cutting it up would not find them
COLOUR, OWNER = 3, 4  # the columns that follow a triangle's corners
BOX, REVOLUTION, EXTRUSION, FRUSTUM = map(
    [form for form, _ in FORMS].index, ("box", "revolution", "extrusion", "frustum")
)
STRETCH = 0.22  # the spread of the logarithm of a prop's scale along each axis


def varied(prop: Thing, rng: np.random.Generator) -> Thing:
    """Stretched along the axes, in such a way that what is round stays round."""
    parts, scales = prop.parts, np.exp(rng.normal(0, STRETCH, 3))
    for axis in np.unique(parts.frames[parts.forms == REVOLUTION, :, 2].argmax(1)):
        others = np.isin(scales, np.delete(scales, axis))
        scales[others] = scales[others].mean()
    parts = replace(parts, bounds=parts.bounds * scales, sizes=parts.sizes * (scales @ parts.frames))
    return replace(prop, vertices=prop.vertices * scales, parts=parts)


def read_props(path: Path) -> list[Thing]:
    """The meshes of a file with NAME/vertices, NAME/triangles and NAME/colours for each, about one unit across."""
    with np.load(path) as data:
        names = sorted({key.rsplit("/", 1)[0] for key in data})
        return [_prop(*(data[f"{name}/{key}"] for key in ("vertices", "triangles", "colours"))) for name in names]


def _prop(vertices: Floats, triangles: Ints, colours: Ints) -> Thing:
    """A connected piece is a part if it has a simple form. Otherwise it is cut along its faces into ones that have."""
    vertices, table = vertices.astype(float), np.c_[triangles, colours, np.zeros(len(colours))].astype(int)
    table[:, OWNER] = _webs(table[:, :3])
    rows, cuts, rng = list[tuple](), 0, np.random.default_rng(0)
    while len(rows) <= table[:, OWNER].max():
        piece = Piece(vertices[table[table[:, OWNER] == len(rows), :3]])
        form, axis = piece.simple_form(rng)
        if form in (UNKNOWN, EXTRUSION) and cuts < MOST_CUTS and (plane := piece.parting(form == EXTRUSION)):
            cut_vertices, cut_table = _sliced(vertices, table, *plane)
            own = np.flatnonzero(cut_table[:, OWNER] == len(rows))
            beyond = Piece(cut_vertices[cut_table[own, :3]]).beyond(*plane)
            webs = _webs(2 * cut_table[own, :3] + beyond[:, None])
            if webs.any():
                cut_table[own, OWNER] = np.where(webs == 0, len(rows), table[:, OWNER].max() + webs)
                vertices, table, cuts = cut_vertices, cut_table, cuts + 1
                continue
        order = np.roll(np.arange(3), 2 - axis)
        rows.append((piece.bounds, np.eye(3)[:, order], piece.size[order], max(form, UNKNOWN), False))
    parts = Parts(*map(np.array, zip(*rows, strict=True)))
    return Thing(vertices, table[:, :3], table[:, OWNER], table[:, COLOUR], parts)


def _webs(triangles: Ints) -> Ints:
    """(t,): a number that triangles share if their corners join them."""
    webs = components(triangles.max() + 1, np.r_[triangles[:, :2], triangles[:, 1:]])
    return np.unique(webs[triangles[:, 0]], return_inverse=True)[1]


def _sliced(vertices: Floats, table: Ints, axis: int, level: float) -> tuple[Floats, Ints]:
    """With no triangle across a plane. Each row of `table` starts with a triangle's corners."""
    heights = vertices[:, axis] - level
    heights[np.abs(heights) < SAME] = 0
    pairs = np.unique(np.sort(table[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)), axis=0)
    pairs = pairs[heights[pairs].prod(1) < 0]
    a, b = pairs.T
    middles = vertices[a] + (heights[a] / (heights[a] - heights[b]))[:, None] * (vertices[b] - vertices[a])
    keys, heights = a * len(vertices) + b, np.r_[heights, np.zeros(len(a))]
    for _ in range(6):  # each side in turn, twice over
        table = np.c_[table[:, [1, 2, 0]], table[:, 3:]]
        crossed = np.flatnonzero(heights[table[:, :2]].prod(1) < 0)
        new = len(vertices) + np.searchsorted(keys, np.sort(table[crossed, :2]) @ (len(vertices), 1))
        halves = table[crossed]
        table[crossed, 1] = halves[:, 0] = new
        table = np.r_[table, halves]
    return np.r_[vertices, middles], table


class Piece:
    """Triangles (t, 3, 3) that face outward."""

    def __init__(self, corners: Floats) -> None:
        self.corners, self.middles = corners, corners.mean(1)
        doubled = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        self.normals, self.areas = unit(doubled), norm(doubled) / 2 + 1e-12
        self.bounds = box_of(corners.reshape(-1, 3))
        self.size = np.maximum(self.bounds[1] - self.bounds[0], THINNEST / 2)

    def beyond(self, axis: int, level: float) -> Bools:
        """(t,): which are of the solid on the high side of a plane."""
        return self.middles[:, axis] - SAME * 2 * self.normals[:, axis].round() > level

    def simple_form(self, rng: np.random.Generator) -> tuple[int, int]:
        """A place in `FORMS`, and the form's axis."""
        if self.size.min() < THINNEST:
            return UNKNOWN, 2
        count = int(100 + 4000 * min(2 * self.areas.sum(), 1))
        picked = rng.choice(len(self.areas), count, p=self.areas / self.areas.sum())
        points = np.einsum("nc,ncd->nd", rng.dirichlet(np.ones(3), count), self.corners[picked]) - self.bounds.mean(0)
        normals, alike = self.normals[picked], min(ALIKE, 0.08 * np.median(self.size))
        inside, inward = self.size / 2 - np.abs(points), dot(normals, unit(points)) < -0.2
        for axis in (2, 1, 0):
            if np.ptp(np.log(np.delete(self.size, axis))) < 0.2:
                turned = points[:200] @ rotation_by(np.outer(np.radians([45, 60]), np.eye(3)[axis]))
                if np.percentile(KDTree(points).query(turned)[0], 90, axis=1).min() < 1.3 * alike:
                    is_hollow = np.mean(np.delete(normals * unit(points), axis, 1).sum(1) < -0.2) > 0.08
                    return VESSEL if is_hollow else REVOLUTION, axis
        gaps = norm(points[:, None] - CORNERS * self.size / 2).min(0)
        sunk = (inside / np.maximum(np.abs(normals), 0.05)).min(1)
        if np.percentile(sunk, 88) < ALIKE and np.sort(gaps)[5] < 4 * ALIKE:
            return BOX, 2
        for axis in np.argsort(self.size):
            along = np.abs(normals[:, axis])
            if np.mean((along < 0.12) | (inside[:, axis] < ALIKE)) > 0.93 and np.mean(inward) < 0.2:
                return EXTRUSION, int(axis)
        is_convex = np.mean((points[:200] @ normals[:200].T - dot(points, normals)[:200]).max(0) < ALIKE) > 0.9
        is_square = np.mean(np.abs(normals[:, :2]).min(1) < 0.12) > 0.85
        return FRUSTUM if is_convex and is_square else UNKNOWN, 2

    def parting(self, is_extrusion: bool) -> tuple[int, float] | None:
        """The axis and the level of its largest square face that is not on its box, unless that is a hollow's floor.

        An extrusion is parted only if it is all square.
        """
        axes, is_square = np.abs(self.normals).argmax(1), np.abs(self.normals).max(1) > 0.9995
        levels = self.middles[np.arange(len(axes)), axes]
        inner = np.flatnonzero(is_square & (np.abs(levels - self.bounds[:, axes]).min(0) > ALIKE / 2))
        if not len(inner) or (is_extrusion and np.average(is_square, weights=self.areas) < 0.9):
            return None
        same = (axes[inner] == axes[inner, None]) & (np.abs(levels[inner] - levels[inner, None]) < SAME)
        best = (areas := same @ self.areas[inner]).argmax()
        axis, level, way = axes[inner[best]], levels[inner[best]], self.normals[inner[best]].sum().round()
        floor = box_of(self.corners[inner[same[best]]].reshape(-1, 3))
        walls = (self.middles[:, axis] - level) * way > HOLLOW / 2
        walls &= (dot(self.normals, floor.mean(0) - self.middles) > 0) & (np.abs(self.normals[:, axis]) < 0.7)
        sides = {(axis, np.sign(normal[axis])) for axis, normal in zip(axes[walls], self.normals[walls], strict=True)}
        is_hollow = len(sides) > 3 and (axis, way) != (2, -1)
        return None if is_hollow or areas[best] < LEAST_FACE else (int(axis), float(level))
