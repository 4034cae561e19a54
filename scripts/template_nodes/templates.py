"""A template's node group: its dimensions, the points that they place, and the mesh on those points."""

from __future__ import annotations

from itertools import groupby
from typing import Any

import numpy as np
from e3d.e3d_addon.library.groups import title
from e3d.solver.catalogue import Template
from e3d.solver.catalogue.forms import Path, Polyhedron, Prism, Tube, Turned
from e3d.solver.catalogue.skin import Faces
from e3d.solver.core.arrays import Floats, norm

from .blocks import Blocks
from .layout import ASIDE
from .lengths import Lengths, segments_input
from .tree import Tree, Wire

SIDES = np.array([(0, 0, 1), (1, 0, 0), (0, -1, 0), (-1, 0, 0), (0, 1, 0), (0, 0, -1)])  # for gizmos, best first


def build_template(template: Template, blocks: Blocks) -> Any:
    tree = Tree(title(template.id), template.description)
    own = tree.input("geometry", "Geometry")
    lengths = Lengths(tree, template.dimensions, template.bounds)
    segments = segments_input(tree) if template.curved else None
    tree.stage("Points")
    mesh = tree.call(blocks.material, own, _mesh(template, lengths, segments, blocks))
    tree.stage(ASIDE)
    _add_gizmos(template, lengths)
    return tree.finish(geometry=mesh)


def _mesh(template: Template, lengths: Lengths, segments: Wire | None, blocks: Blocks) -> Wire:
    tree = lengths.tree

    def place(points: Floats, label: str) -> Wire:
        positions = tree.table(tree.node("InputIndex"), "VECTOR", [lengths.vector(p) for p in points], label)
        return tree.node("Points", len(points), positions)

    def follow(path: Path, points: Wire) -> tuple[Wire, Wire | bool]:
        """The points with their corners rounded, and which of them are sharp."""
        if not path.rounded.any():
            return points, True
        index = tree.node("InputIndex")
        rounded = tree.table(index, "BOOLEAN", path.rounded.tolist(), "Rounded")
        sharp = tree.table(index, "BOOLEAN", path.sharp.tolist(), "Sharp")
        curve = tree.call(blocks.round_corners, points, segments, rounded, sharp)
        return curve, curve["sharp"]

    match template.form:
        case Polyhedron(corners=corners, faces=faces):
            points = place(corners, "Corners")
            tree.stage("Mesh")
            return tree.call(blocks.polyhedron, points, _faces(tree, faces, blocks))
        case Prism(outline=outline, along=along):
            points = place(outline.points, "Outline")
            tree.stage("Mesh")
            return tree.call(blocks.prism, *follow(outline, points), lengths.vector(along))
        case Turned(profile=profile):
            points = place(np.insert(profile.points, 1, 0, axis=1), "Profile")
            tree.stage("Mesh")
            return tree.call(blocks.turn, *follow(profile, points), segments, profile.closed)
        case Tube(frames=frames):
            parts = list(map(place, np.split(frames.points, 3, axis=1), ("Centres", "First Axes", "Second Axes")))
            tree.stage("Mesh")
            (centres, sharp), *axes = (follow(frames, points) for points in parts)
            position, index = tree.node("InputPosition"), tree.node("InputIndex")
            return tree.call(blocks.tube, centres, sharp, *(position.on(axis, index) for axis, _ in axes), segments)
    raise TypeError(template.form)


def _faces(tree: Tree, faces: Faces, blocks: Blocks) -> Wire:
    """The faces, in one batch for each number of sides."""
    batches = []
    for sides, group in groupby(sorted(faces, key=len), key=len):
        corners = [corner for face in group for corner in face]
        corner = tree.table(tree.node("InputIndex"), "INT", corners, f"{sides} to a face")
        batches.append(tree.call(blocks.faces, sides, len(corners) // sides, corner))
    return tree.node("JoinGeometry", batches) if batches[1:] else batches[0]


def _add_gizmos(template: Template, lengths: Lengths) -> None:
    """An arrow for each dimension, in the middle of the vertices that it moves fastest."""
    lengths.forget_sums()
    basis = template.shape(4).basis
    for k, value in enumerate(lengths.inputs):
        speeds = (basis[:, :, k] @ SIDES.T).round(6)
        side = speeds.max(axis=0).argmax()
        moved = basis[speeds[:, side] == speeds.max()].mean(axis=0)
        velocity = moved[:, k].round(6)
        speed = float(norm(velocity))
        distance = value if speed == 1 else (value * speed).named("Follow the pointer")
        colour = "XYZ"[abs(velocity).argmax()]
        arrow = lengths.tree.node("GizmoLinear", distance, lengths.vector(moved), (*velocity / speed,), color_id=colour)
        arrow.named(lengths.names[k])
