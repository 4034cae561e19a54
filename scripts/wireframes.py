"""Draw solids as wireframe graphs, and measure how far a model is from the solids that were drawn."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from e3d.solver.catalogue import CATALOGUE
from e3d.solver.core.arrays import Floats, arc_length, dot, norm, resample, rotation_by, unit
from e3d.solver.core.reading import Body
from e3d.solver.core.shape import Shape
from e3d.solver.model import Model, Part
from e3d.solver.sketch import GraphEdge, KnownCamera, Sketch
from scipy.spatial import KDTree

SEGMENTS = 64  # to a full turn: fine enough to pass for a curve
CORNER = np.cos(np.radians(30))
TIP = 0.95  # where a surface's normals average to less than this length, it comes to a point
CUBICS = 6  # in a curved edge
BULGE = 0.3  # the middle of a curve moves this share as far again as its ends
SAMPLES = 1200  # on a surface

Point = tuple[float, ...]
Random = np.random.Generator


def solid(template: str, at: Sequence[float] = (0, 0, 0), turn: Sequence[float] = (0, 0, 0), **sizes: float) -> Body:
    """A template at a place, turned by a rotation vector in degrees."""
    entry = CATALOGUE[template]
    values = np.array([sizes.get(dimension.name, dimension.default) for dimension in entry.dimensions])
    return Body(entry.shape(SEGMENTS), values, np.array(at, float), rotation_by(np.radians(turn)))


def lines_of(body: Body, eye: Floats) -> list[Floats]:
    """A solid's creases and outlines as polylines (n, 3), each from one junction to the next."""
    around: dict[Point, list[Point]] = defaultdict(list)
    for segment in _segments(body, eye):
        a, b = (tuple(point.round(7) + 0) for point in segment)
        if a != b and b not in around[a]:
            around[a].append(b)
            around[b].append(a)
    stops = {p for p, near in around.items() if len(near) != 2 or -dot(*unit(np.array(near) - p)) < CORNER}
    lines = []
    for start in sorted(around, key=lambda point: point not in stops):
        while around[start]:
            path = [start]
            while around[path[-1]] and (len(path) == 1 or path[-1] not in stops):
                path.append(around[path[-1]].pop())
                around[path[-1]].remove(path[-2])
            lines.append(np.array(path))
    return lines


def _segments(body: Body, eye: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Outlines run where a smooth surface's normal, blended between its vertices, turns away from the eye."""
    shape, points = body.shape, body.vertices
    normals = defaultdict(list)
    for face, patch, normal in zip(shape.faces, shape.patches, shape.normals(points), strict=True):
        for vertex in face:
            normals[patch, vertex].append(normal)
    blended = {key: np.mean(around, axis=0) for key, around in normals.items()}
    cuts = defaultdict(list)
    for face, patch in zip(shape.faces, shape.patches, strict=True):
        tips = [vertex for vertex in face if norm(blended[patch, vertex]) < TIP]
        crossings = list(points[tips])
        for a, b in map(sorted, zip(face, face[1:] + face[:1], strict=True)):
            start, stop = unit(blended[patch, a]) @ eye, unit(blended[patch, b]) @ eye
            if (start > 0) != (stop > 0) and a not in tips and b not in tips:
                cuts[a, b].append(start / (start - stop))
                crossings.append(points[a] + cuts[a, b][-1] * (points[b] - points[a]))
        if len(crossings) == 2:
            yield crossings[0], crossings[1]
    for a, b in shape.edges[shape.creases].tolist():
        run = [points[a] + share * (points[b] - points[a]) for share in sorted([0, *cuts[a, b], 1])]
        yield from zip(run, run[1:], strict=False)


def wireframe(
    bodies: Sequence[Body], rotation: Floats, noise: float, rng: Random, links: Sequence[Sequence[Point]] = ()
) -> Sketch:
    """The graph of each body, seen through a rotation. `links` join the vertices nearest to pairs of points.

    Each vertex moves by `noise` times the geometric mean of the spans of its edges.
    """
    lines = [(i, line) for i, body in enumerate(bodies) for line in lines_of(body, rotation[2])]
    keys, ends = np.unique([(i, *line[end]) for i, line in lines for end in (0, -1)], axis=0, return_inverse=True)
    ends, flat = ends.reshape(-1, 2), [line @ rotation[:2].T for _, line in lines]
    spans = np.log([norm(np.ptp(line, axis=0)) + 1e-9 for line in flat]).repeat(2)
    spreads = noise * np.exp(np.bincount(ends.ravel(), spans) / np.bincount(ends.ravel()))
    shifts, edges = spreads[:, None] * rng.standard_normal((len(keys), 2)), []
    for (_, line), drawn, (a, b) in zip(lines, flat, ends.tolist(), strict=True):
        if arc_length(line)[-1] < 1.0001 * norm(line[-1] - line[0]):
            edges.append(GraphEdge((a, b)))
            continue
        curve, shares = resample(drawn, 12 * CUBICS + 1), np.linspace(0, 1, 12 * CUBICS + 1)[:, None]
        curve += shifts[a] + shares * (shifts[b] - shifts[a])
        curve += np.sin(np.pi * shares) * BULGE * spreads[[a, b]].mean() * rng.standard_normal(2)
        edges.append(GraphEdge((a, b), _controls(curve)))
    for pair in links:
        a, b = norm(keys[:, 1:] - np.array(pair)[:, None]).argmin(1).tolist()
        edges.append(GraphEdge((a, b), role="link"))
    return Sketch((), keys[:, 1:] @ rotation[:2].T + shifts, tuple(edges), KnownCamera("orthographic"))


def _controls(curve: Floats) -> Floats:
    """The inner control points of cubics that each pass through four evenly spaced points of the curve."""
    p0, p1, p2, p3 = (curve[4 * i :: 12][:CUBICS] for i in range(4))
    inner = [(-5 * p0 + 18 * p1 - 9 * p2 + 2 * p3) / 6, (2 * p0 - 9 * p1 + 18 * p2 - 5 * p3) / 6, p3]
    return np.stack(inner, axis=1).reshape(-1, 2)[:-1]


def body_of(part: Part) -> Body:
    """A part's mesh. Faces that meet at a slight angle count as one smooth surface."""
    if part.template in CATALOGUE:
        shape = CATALOGUE[part.template].shape()
        values = np.array([part.parameters[name] for name in shape.dimensions])
        return Body(shape, values, part.matrix[:3, 3], part.matrix[:3, :3], bool(part.cuts))
    shape = Shape(part.vertices[..., None], part.faces, np.arange(len(part.faces)), np.ones(1), np.ones((1, 1)))
    return Body(shape, np.ones(1), np.zeros(3), cutter=bool(part.cuts))


def surface(bodies: Sequence[Body], count: int, rng: Random) -> tuple[Floats, Floats]:
    """Points spread over the outside of the solids less the cutters, and the normal at each."""
    triangles, normals = [], []
    for body in bodies:
        corners, following, starts = body.shape.loops
        triangles.append(body.vertices[np.c_[corners[starts][body.shape.corner_faces], corners, following]])
        normals.append(body.shape.normals(body.vertices)[body.shape.corner_faces] * (-1 if body.cutter else 1))
    fans, outward = np.concatenate(triangles), np.concatenate(normals)
    areas = norm(np.cross(fans[:, 1] - fans[:, 0], fans[:, 2] - fans[:, 0]))
    picks = rng.choice(len(fans), count, p=areas / areas.sum())
    points, outward = np.einsum("ni,nik->nk", rng.dirichlet((1, 1, 1), count), fans[picks]), outward[picks]
    owners = np.repeat(np.arange(len(bodies)), list(map(len, triangles)))[picks]
    behind, before = (_filled(bodies, points + side * 1e-4 * outward, owners, side) for side in (-1, 1))
    return points[behind & ~before], outward[behind & ~before]


def _filled(bodies: Sequence[Body], points: Floats, owners: Floats, side: int) -> Floats:
    """Which points are in the solid. Each is just off the body that owns it, on the given side of the surface."""
    inside = np.array([(owners == i) & (body.cutter == (side > 0)) for i, body in enumerate(bodies)])
    for i, body in enumerate(bodies):
        near = np.flatnonzero((owners != i) & ((body.bounds[0] < points) & (points < body.bounds[1])).all(1))
        inside[i, near] = body.contains(points[near])
    cutters = np.array([body.cutter for body in bodies])
    return inside[~cutters].any(0) & ~inside[cutters].any(0)


def distance(model: Model, truth: Sequence[Body], rotation: Floats) -> float:
    """How far the model's surface and the true one are apart, over the diagonal, once laid on each other.

    The model starts as its own camera sees it, so a solid that is reversed in depth stays wrong.
    """
    rng, seen = np.random.default_rng(0), model.camera.view_from_world[:3, :3]
    ours, our_normals = (array @ seen.T for array in surface([body_of(part) for part in model.parts], SAMPLES, rng))
    theirs, their_normals = (array @ rotation.T for array in surface(truth, SAMPLES, rng))
    size = norm(np.ptp(theirs, axis=0))
    theirs, ours = (theirs - theirs.mean(0)) / size, (ours - ours.mean(0)) / norm(np.ptp(ours, axis=0))
    # Samples are neighbours if they are near and face alike.
    tree = KDTree(np.c_[theirs, 0.03 * their_normals])
    for _ in range(8):
        nearest = tree.query(np.c_[ours, 0.03 * our_normals])[1]
        normals = their_normals[nearest]
        slopes = np.c_[normals, np.cross(ours, normals), dot(ours, normals)]
        step = np.linalg.lstsq(slopes, dot(theirs[nearest] - ours, normals), rcond=1e-2)[0]
        turn = rotation_by(step[3:6])
        ours, our_normals = (1 + step[6]) * ours @ turn.T + step[:3], our_normals @ turn.T
    return max(_gap(ours, our_normals, theirs, their_normals), _gap(theirs, their_normals, ours, our_normals))


def _gap(points: Floats, facing: Floats, samples: Floats, normals: Floats) -> float:
    """A high percentile of the distance from points to a sampled surface."""
    tree = KDTree(np.c_[samples, 0.03 * normals])
    nearest = tree.query(np.c_[points, 0.03 * facing])[1]
    offsets = points - samples[nearest]
    spacing = 4 * np.median(tree.query(tree.data, 2)[0][:, 1])
    off = np.abs(dot(offsets, unit(normals[nearest] + facing * (dot(facing, normals[nearest]) > 0)[:, None])))
    return float(np.percentile(np.maximum(off, norm(offsets) - spacing), 97))
