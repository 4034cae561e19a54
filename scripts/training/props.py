"""Artists' meshes as things to draw. They come with no parts, so those are worked out as far as they are plain."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
from e3d.solver.core.arrays import Floats, Ints, box_of, components, cross, norm, rotation_by
from e3d.solver.see.outputs import FORMS
from scipy.spatial import KDTree

from .thing import UNKNOWN, Parts, Thing

ALIKE = 0.022  # a piece is a box or a turned solid if nearly all of it is this near to being one
STRETCH = 0.22  # the spread of the logarithm of a prop's scale along each axis


def varied(prop: Thing, rng: np.random.Generator) -> Thing:
    """Stretched along the axes, in such a way that what is round stays round."""
    parts, scales = prop.parts, np.exp(rng.normal(0, STRETCH, 3))
    for axis in np.unique(parts.frames[parts.forms == FORMS.index(("revolution", 0)), :, 2].argmax(1)):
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
    """A connected piece counts as a part if it is all but a box or a turned solid."""
    vertices, triangles, rng = vertices.astype(float), triangles.astype(int), np.random.default_rng(0)
    webs = components(len(vertices), np.r_[triangles[:, :2], triangles[:, 1:]])
    owners = np.unique(webs[triangles[:, 0]], return_inverse=True)[1]
    rows = []
    for owner in range(owners.max() + 1):
        corners = vertices[triangles[owners == owner]]
        areas = norm(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) + 1e-12
        bounds, count = box_of(corners.reshape(-1, 3)), int(100 + 4000 * min(areas.sum(), 1))
        picked = corners[rng.choice(len(areas), count, p=areas / areas.sum())]
        points = np.einsum("nc,ncd->nd", rng.dirichlet(np.ones(3), count), picked) - bounds.mean(0)
        size = np.maximum(bounds[1] - bounds[0], 0.004)
        form, axis = _simple_form(points, size)
        order = np.roll(np.arange(3), 2 - axis)
        rows.append((bounds, np.eye(3)[:, order], size[order], form, False))
    return Thing(vertices, triangles, owners, colours.astype(int), Parts(*map(np.array, zip(*rows, strict=True))))


def _simple_form(points: Floats, size: Floats) -> tuple[int, int]:
    """The form and the axis of a surface, from points (n, 3) on it about the middle of its box."""
    tree, alike = KDTree(points), min(ALIKE, 0.08 * np.median(size))
    for axis in (2, 1, 0):
        turned = points[:300] @ rotation_by(np.eye(3)[axis] * 0.8)
        if np.percentile(tree.query(turned)[0], 90) < 1.3 * alike:
            return FORMS.index(("revolution", 0)), axis
    corners = np.array([[1, 1, 1], [-1, 1, 1], [1, -1, 1], [-1, -1, 1]]) * size / 2
    if np.percentile((size / 2 - np.abs(points)).min(1), 88) < ALIKE and tree.query(corners)[0].max() < 4 * ALIKE:
        return FORMS.index(("box", 2)), 2
    return UNKNOWN, 2
