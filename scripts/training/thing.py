"""A thing to draw: one surface, and what is known of the part that each triangle belongs to."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
from e3d.solver.core.arrays import Bools, Floats, Ints, Rows, box_of, cross, unit
from e3d.solver.see.outputs import FORMS
from embreex import mesh_construction, rtcore, rtcore_scene
from manifold3d import Manifold, OpType

from .kit import Kit

UNKNOWN = -1  # the form of a piece of a prop that is nothing simple
DEVICE = rtcore.EmbreeDevice()  # without one, each scene makes its own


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
        self.scene = rtcore_scene.EmbreeScene(DEVICE)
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
