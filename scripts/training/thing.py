"""A thing to draw: one surface, and what is known of the part that each triangle belongs to."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np
from embreex import mesh_construction, rtcore_scene
from manifold3d import Manifold, OpType
from scipy.spatial import KDTree

from e3d.solver.core.arrays import Bools, Floats, Ints, Rows, box_of, components, cross, norm, rotation_by, unit
from e3d.solver.see.outputs import FORMS

from .kit import Kit

UNKNOWN = -1  # the form of a piece of a prop that is nothing simple
ALIKE = 0.022  # a prop's piece is a box or a turned solid if nearly all of it is this near to being one


@dataclass(frozen=True, eq=False)
class Parts(Rows):
    bounds: Floats  # (n, 2, 3)
    frames: Floats  # (n, 3, 3): own axes, as columns
    sizes: Floats  # (n, 3) along them
    forms: Ints  # (n,): places in `FORMS`
    cutters: Bools  # (n,)


@dataclass(frozen=True, eq=False)
class Thing:
    vertices: Floats  # (v, 3)
    triangles: Ints  # (t, 3)
    owners: Ints  # (t,): the part of each
    colours: Ints  # (t,): a seam may be drawn where these differ
    parts: Parts

    def moved(self, scale: float = 1.0, turn: Floats | None = None) -> Thing:
        """Centred, then scaled, and turned by quarters or mirrored."""
        middle, turn = box_of(self.vertices).mean(0), np.eye(3) if turn is None else turn
        bounds = np.sort(scale * (self.parts.bounds - middle) @ turn.T, axis=1)
        parts = replace(self.parts, bounds=bounds, frames=turn @ self.parts.frames, sizes=scale * self.parts.sizes)
        return replace(self, vertices=scale * (self.vertices - middle) @ turn.T, parts=parts)

    @cached_property
    def normals(self) -> Floats:
        """(t, 3), of either sign."""
        a, b, c = self.vertices[self.triangles.T]
        return unit(cross(b - a, c - a))

    @cached_property
    def rays(self) -> Rays:
        return Rays(self.vertices, self.triangles)


class Rays:
    """Finds where rays first meet some triangles."""

    def __init__(self, vertices: Floats, triangles: Ints) -> None:
        self.scene = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(self.scene, vertices[triangles].astype(np.float32))

    def cast(self, starts: Floats, ways: Floats) -> tuple[Ints, Floats, Floats]:
        """For each ray (n, 3): the triangle or -1, the distance, and the shares (n, 3) of the triangle's corners."""
        ways = np.ascontiguousarray(np.broadcast_to(ways, starts.shape), np.float32)
        hits = self.scene.run(np.ascontiguousarray(starts, np.float32), ways, output=1)
        met = hits["geomID"] >= 0
        u, v = np.where(met, hits["u"], 0), np.where(met, hits["v"], 0)
        return np.where(met, hits["primID"], -1), np.where(met, hits["tfar"], 1e3), np.c_[1 - u - v, u, v]


def built(kit: Kit) -> Thing:
    """The kit's pieces, joined and cut in their order."""
    pieces, whole = kit.pieces, Manifold()
    solids = [piece.solid.as_original() for piece in pieces]
    for cutter, run in groupby(range(len(pieces)), lambda i: pieces[i].cutter):
        whole = Manifold.batch_boolean([whole, *(solids[i] for i in run)], OpType.Subtract if cutter else OpType.Add)
    mesh, numbers = whole.to_mesh(), {solid.original_id(): i for i, solid in enumerate(solids)}
    owners = np.repeat([numbers[id] for id in mesh.run_original_id], np.diff(mesh.run_index) // 3)
    vertices = np.array(mesh.vert_properties[:, :3], float)
    frames = np.array([piece.frame for piece in pieces])
    parts = Parts(
        np.clip(np.reshape([solid.bounding_box() for solid in solids], (-1, 2, 3)), *box_of(vertices)),
        frames,
        np.array([piece.size for piece in pieces]),
        np.array([[form for form, _ in FORMS].index(piece.form) for piece in pieces]),
        np.array([piece.cutter for piece in pieces]),
    )
    return Thing(vertices, np.array(mesh.tri_verts, int), owners, owners, parts)


def form_numbers(parts: Parts) -> Ints:
    """(n,): each part's place in `FORMS`, with the axis that its own is nearest to."""
    has_axis = parts.forms >= FORMS.index(("extrusion", 0))
    return parts.forms + has_axis * np.abs(parts.frames[:, :, 2]).argmax(1)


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
