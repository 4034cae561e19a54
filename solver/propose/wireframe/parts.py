"""The blocks of a split polyhedron as editable bodies, each with its share of the polyhedron's correspondences."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...catalogue import extrusion
from ...core.arrays import Floats, Ints, norm, resample, unit
from ...core.reading import Body
from ...core.view import View
from .belief import Piece
from .graph import Line, groups
from .labels import FREE
from .lift import flat_freedom, polyhedron, square_freedom
from .split import TINY, Block, split
from .turned import frame_of

CURVE_STEPS = 14  # straight steps to a curved edge


def blocks_of(piece: Piece, body: Body, view: View) -> list[Body]:
    """A piece's plain polyhedron, now at `body`, as extrusions where it can be."""
    part, parts = piece.part, []
    unclaimed = np.ones(len(body.vertices), bool)
    curves = [line for line, curved in zip(part.lines, part.curves, strict=True) if curved]
    for block in split(body):
        made = _extruded(block, curves, body.vertices, view) if block.ends else _plain(block)
        distances = norm(body.vertices[:, None] - made.vertices)
        shared = distances.min(1) < 10 * TINY
        correspondences = body.correspondences[(shared & unclaimed)[body.correspondences.ends[:, 0]]]
        unclaimed &= ~shared
        correspondences = replace(correspondences, ends=distances.argmin(1)[correspondences.ends])
        edges = frozenset().union(*(line.edges for line in part.lines if shared[list(line.ends)].any()))
        parts.append(replace(made, cutter=block.cutter != body.cutter, correspondences=correspondences, edges=edges))
    return parts


def _plain(block: Block) -> Body:
    """A polyhedron that keeps what is square in the block."""
    points, faces = block.points, block.faces
    normals, ends = np.abs(block.body.shape.normals(points)), block.body.shape.edges
    along = np.where(normals.min(1) < TINY, 3 + normals.argmin(1), FREE)
    labels = np.where(normals.max(1) > 1 - TINY**2, normals.argmax(1), along)
    steps = np.abs(points[ends[:, 0]] - points[ends[:, 1]])
    kinds = np.where((steps > TINY).sum(1) == 1, steps.argmax(1), 3)
    freedom = square_freedom(len(points), faces, labels, ends, kinds)
    return polyhedron(points, faces, flat_freedom(points, faces, labels, freedom))


def _extruded(block: Block, curves: list[Line], drawn: Floats, view: View) -> Body:
    """A right prism as an extrusion whose square sides stay square. `curves` run between vertices of `drawn`."""
    assert block.ends
    base, top = (block.points[corners] for corners in block.ends)
    rotation, middle, depth = frame_of(unit(top[0] - base[0])), base.mean(0), norm(top[0] - base[0])
    profile, values = _profile((base - middle) @ rotation[:, :2])
    profile, values = np.pad(profile, ((0, 0), (0, 0), (0, 1))), np.r_[values, depth]
    depth_row = np.eye(len(values))[-1]
    steps = []
    for i in range(len(base)):
        j = (i + 1) % len(base)
        lines = [_line_between(end[i], end[j], curves, drawn) for end in (base, top)]
        if any(lines):
            offsets = np.mean([_bulge(line, rotation, view) for line in lines if line], axis=0)
            shares = np.arange(CURVE_STEPS)[:, None, None] / CURVE_STEPS
            # A bulge grows with its chord, so it needs no parameter of its own.
            chord = unit((profile[j] - profile[i]) @ values) @ (profile[j] - profile[i])
            steps.append(
                profile[i] + shares * (profile[j] - profile[i]) + offsets[..., None] * chord / (chord @ values)
            )
        else:
            steps.append(profile[i : i + 1])
    shape = extrusion(np.concatenate(steps), depth_row, values)
    return Body(shape, values, middle, rotation)


def _profile(points: Floats) -> tuple[Floats, Floats]:
    """An outline about its mean as (n, 2, k), with a parameter for each x and y that it has, and their values."""
    count = len(points)
    level = np.argwhere(np.abs(points - np.roll(points, 1, axis=0)) < TINY)
    shared: Ints = groups(2 * count, ((2 * i + axis, 2 * ((i - 1) % count) + axis) for i, axis in level))
    free = np.sort(np.unique(shared, return_index=True)[1])[2:]
    basis = (shared[:, None] == shared[free]).reshape(count, 2, -1).astype(float)
    return basis - basis.mean(0), (points - points[0]).ravel()[free]


def _line_between(start: Floats, stop: Floats, curves: list[Line], drawn: Floats) -> Line | None:
    for line in curves:
        for way in (line, line.leaving(line.ends[1])):
            if np.abs(drawn[list(way.ends)] - (start, stop)).max() < 10 * TINY:
                return way
    return None


def _bulge(line: Line, rotation: Floats, view: View) -> Floats:
    """(steps, 2): how far a curve is from its chord, in the plane of the profile."""
    points = resample(line.points, CURVE_STEPS + 1)
    lifted = view.lift(points, rotation[:, 2], np.zeros(3)) @ rotation[:, :2]
    return (lifted - np.linspace(lifted[0], lifted[-1], len(lifted)))[:-1]
