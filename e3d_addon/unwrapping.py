"""UV maps that do not overlap and have one scale: islands that are nearly flat, each seen square-on, in one square."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import bpy
import numpy as np
from mathutils import Matrix, geometry

from ..solver.core.arrays import Floats, Ints, cross, norm, ranges, transformed, unit

SPREAD = np.cos(np.radians(25))  # a face leans no more than this from its island, so it keeps nine tenths of its area
COPLANAR = np.cos(np.radians(1))
MARGIN = 0.004  # round each island, as a share of the square's side, roughly
NAME = "UVMap"


def unwrap(meshes: Sequence[tuple[bpy.types.Mesh, Matrix]]) -> None:
    """Add a UV map to each mesh. They share the square, at the size that each has under its matrix."""
    islands = [(i, *island) for i, (mesh, matrix) in enumerate(meshes) for island in _islands(mesh, np.array(matrix))]
    if not islands:
        return
    sizes = np.array([flat.max(0) for _, _, flat in islands])
    margin = MARGIN * max(np.sqrt(sizes.prod(1).sum()), sizes.max()) or 1.0
    boxes = [[0, 0, *size] for size in (sizes / margin + 2).tolist()]  # the packer's tolerances are absolute
    side = max(geometry.box_pack_2d(boxes))
    maps = [np.zeros((len(mesh.loops), 2), np.float32) for mesh, _ in meshes]
    for (i, corners, flat), box in zip(islands, boxes, strict=True):
        maps[i][corners] = (flat / margin + 1 + box[:2]) / side
    for (mesh, _), places in zip(meshes, maps, strict=True):
        if layer := mesh.uv_layers.new(name=NAME, do_init=False):  # a mesh can have only eight
            layer.uv.foreach_set("vector", places.ravel())


def _islands(mesh: bpy.types.Mesh, matrix: Floats) -> Iterator[tuple[Ints, Floats]]:
    """The numbers of each island's face corners, and where they lie (n, 2) when it is laid flat at the origin."""
    if not mesh.polygons:
        return
    starts, counts = _values(mesh.polygons, "loop_start", np.int32), _values(mesh.polygons, "loop_total", np.int32)
    vertices = transformed(matrix, _values(mesh.vertices, "co", np.float32, 3).reshape(-1, 3))
    points = vertices[_values(mesh.loops, "vertex_index", np.int32)] - vertices.mean(0)
    following = np.arange(1, len(points) + 1)
    following[starts + counts - 1] = starts
    areas = np.add.reduceat(cross(points, points[following]), starts)
    normals, middles = unit(areas), np.add.reduceat(points, starts) / counts[:, None]
    radii = np.maximum.reduceat(norm(points - middles.repeat(counts, axis=0)), starts)
    for faces, normal in _patches(_neighbours(mesh, normals, counts), normals, np.argsort(-norm(areas), kind="stable")):
        across = unit(cross(np.eye(3)[np.abs(normal).argmin()], normal))
        axes = np.stack([across, cross(normal, across)], axis=1)
        for own in _single_layers(faces, middles, radii, axes):
            corners, _ = ranges(starts[own], counts[own])
            yield corners, _upright(points[corners] @ axes)


def _neighbours(mesh: bpy.types.Mesh, normals: Floats, counts: Ints) -> list[list[int]]:
    """For each face, those that it runs into smoothly or lies in one plane with."""
    edges, owners = _values(mesh.loops, "edge_index", np.int32), np.repeat(np.arange(len(counts)), counts)
    order = edges.argsort(kind="stable")
    shared = np.flatnonzero(np.diff(edges[order]) == 0)
    pairs = owners[order][np.stack([shared, shared + 1], axis=1)]
    smooth = _values(mesh.polygons, "use_smooth", bool)[pairs].all(1)
    smooth &= ~_values(mesh.edges, "use_edge_sharp", bool)[edges[order][shared]]
    found: list[list[int]] = [[] for _ in counts]
    for first, second in pairs[smooth | (normals[pairs].prod(1).sum(1) > COPLANAR)].tolist():
        found[first].append(second)
        found[second].append(first)
    return found


def _patches(neighbours: list[list[int]], normals: Floats, seeds: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Faces that hang together and face the way of the first, in the order in which they were reached; and that way."""
    free = np.ones(len(normals), bool)
    for seed in (seed for seed in seeds.tolist() if free[seed]):
        faces, free[seed] = [seed], False
        for other in (other for face in faces for other in neighbours[face]):
            if free[other] and normals[other] @ normals[seed] > SPREAD:
                faces.append(other)
                free[other] = False
        yield np.array(faces), normals[seed]


def _single_layers(faces: Ints, middles: Floats, radii: Floats, axes: Floats) -> Iterator[Ints]:
    """The faces, halved until none lies over another when seen square-on, as the turns of a coil do."""
    from scipy.spatial import cKDTree

    if len(faces) > 1:
        own = middles[faces]
        near = cKDTree(own @ axes).query_ball_point(own @ axes, 2 * radii[faces])
        steps = own[np.concatenate(near)] - own.repeat(list(map(len, near)), axis=0)
        if (norm(steps @ axes) < SPREAD * norm(steps)).any():  # steeper than any of the faces
            for half in np.array_split(faces, 2):
                yield from _single_layers(half, middles, radii, axes)
            return
    yield faces


def _upright(flat: Floats) -> Floats:
    """Points (n, 2) turned to fit the smallest box, whose low corner is then the origin."""
    angle = geometry.box_fit_2d((flat / (np.abs(flat).max() or 1)).tolist())
    flat = flat @ np.array(Matrix.Rotation(angle, 2)).T
    return flat - flat.min(0)


def _values(items: bpy.types.bpy_prop_collection, name: str, kind: type, width: int = 1) -> Floats:
    values: Floats = np.empty(width * len(items), kind)
    items.foreach_get(name, values)
    return values
