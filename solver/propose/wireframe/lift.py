"""The rule-based path: lift a labelled hull to the most regular polyhedron with flat faces that lies on its lines."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...catalogue.skin import Faces, volume
from ...core.arrays import Floats, Ints, dot, unit
from ...core.reading import Body
from ...core.shape import Shape
from .belief import Belief, Piece
from .graph import groups
from .labels import FREE, KINDS, LABEL_COSTS, Hull, label

NO_TEMPLATE = 3.0  # nats: what a plain polyhedron pays over a template
PER_SLANT = 0.4  # nats, for each face that is not square to an axis; its freedom is paid for besides
FLATNESS = 1e3  # how much harder a face holds its corners than the ink does
UPRIGHT = 2e-3  # how hard a corner that nothing fixes, such as a spire's tip, is drawn to stand over its neighbours
SHALLOW = 1e-4  # and how hard the whole is drawn to the page
TRIES = 8  # labellings lifted, at most
GOOD_ENOUGH = 1.5  # no other labelling is tried once the error is within this many times the noise


def best_polyhedron(hulls: list[Hull], belief: Belief, slack: float) -> Piece:
    """The best lift among the likeliest labellings of the ways to close one component.

    `slack` is how far the view that is believed in may be off.
    """
    options = []
    for hull in hulls:
        _, labels, costs = label(hull, belief, belief.angles[None], np.zeros(1), slack)
        options += [(cost, hull, row) for cost, row in zip(costs[:TRIES], labels, strict=False)]
    pieces = []
    for _, hull, labels in sorted(options, key=lambda option: option[0])[:TRIES]:
        pieces.append(_lifted(hull, labels, belief))
        if pieces[-1].noise < GOOD_ENOUGH * belief.noise:
            break
    return min(pieces, key=lambda piece: piece.cost)


def polyhedron(points: Floats, faces: Faces, freedom: Floats) -> Body:
    """A plain body with these corners, which may move by any mix of the columns of `freedom` (n, 3, k)."""
    middle = points.mean(0)
    left, values, _ = np.linalg.svd((freedom - freedom.mean(0)).reshape(3 * len(points), -1), full_matrices=False)
    basis = left[:, values > 1e-8].reshape(len(points), 3, -1) * np.sqrt(len(points))
    parameters = np.einsum("nik,ni->k", basis, points - middle) / len(points)
    faces = faces if volume(points, faces) > 0 else tuple(face[::-1] for face in faces)
    a, b = np.array([(face[i - 1], end) for face in faces for i, end in enumerate(face) if face[i - 1] < end]).T
    limits = np.einsum("ni,nik->nk", unit(points[a] - points[b]), basis[a] - basis[b])
    return Body(Shape(basis, faces, np.arange(len(faces)), parameters, limits), parameters, middle)


def square_freedom(count: int, faces: Faces, labels: Ints, ends: Ints, kinds: Ints) -> Floats:
    """(count, 3, k): the moves of the corners that keep square faces square and edges along their axes."""
    pairs = [
        (3 * face[0] + axis, 3 * v + axis) for face, axis in zip(faces, labels, strict=True) if axis < 3 for v in face
    ]
    for (a, b), kind in zip(ends.tolist(), kinds.tolist(), strict=True):
        pairs += [(3 * a + axis, 3 * b + axis) for axis in range(3) if axis != kind < 3]
    shared = groups(3 * count, pairs)
    return (shared[:, None] == np.unique(shared)).reshape(count, 3, -1).astype(float)


def flat_freedom(points: Floats, faces: Faces, labels: Ints, freedom: Floats) -> Floats:
    """Those of the moves that keep slanted faces flat. One that they could bend also keeps its slope."""
    rows = []
    for corners, normal, bending in _bendings(points, faces, labels, freedom):
        if np.abs(bending).max() > 1e-7:
            heights = normal @ freedom[corners]
            rows.append(heights[1:] - heights[0])
    if not rows:
        return freedom
    _, values, right = np.linalg.svd(np.concatenate(rows))
    return freedom @ right[np.count_nonzero(values > 1e-9) :].T


def _bendings(points: Floats, faces: Faces, labels: Ints, freedom: Floats) -> list[tuple[list[int], Floats, Floats]]:
    """For each slanted face: its corners, its normal, and how far each move takes them out of any one plane."""
    found = []
    for face, kind in zip(faces, labels.tolist(), strict=True):
        if kind >= 3:
            corners = list(face)
            axes = np.eye(3) if kind == FREE else np.delete(np.eye(3), kind - 3, axis=0)
            spread, _, directions = np.linalg.svd((points[corners] - points[corners].mean(0)) @ axes.T)
            normal, tilts = directions[-1] @ axes, spread[:, : len(axes) - 1]
            heights = normal @ freedom[corners]
            found.append((corners, normal, heights - heights.mean(0) - tilts @ (tilts.T @ heights)))
    return found


def _lifted(hull: Hull, labels: Ints, belief: Belief) -> Piece:
    """The polyhedron by weighted least squares."""
    part, view = hull.part, belief.view
    freedom = square_freedom(len(part.points), hull.faces, labels, part.ends, KINDS[tuple(labels[hull.sides.T])])
    starts, rays = view.rays(part.points)
    # Each corner lies on its ray, and two directions square to the ray measure how far off it is.
    across = view.gradient(starts[:, None], np.eye(2)) / part.spans[:, None, None]
    rows = np.concatenate([across, SHALLOW * rays[:, None]], axis=1)
    jacobian, targets = (rows @ freedom).reshape(len(rows) * 3, -1), (rows @ starts[..., None]).ravel()
    normal_matrix, pull = jacobian.T @ jacobian, jacobian.T @ targets
    leaning = UPRIGHT * np.diff(freedom[part.ends, :2], axis=1).reshape(-1, freedom.shape[2])
    normal_matrix += leaning.T @ leaning
    if view.convergence:
        depth = view.rotation[2] @ freedom.mean(0) * FLATNESS
        normal_matrix += np.outer(depth, depth)
    points = freedom @ np.linalg.solve(normal_matrix, pull)
    for firmness in (0.01, 1, 1, 1) if (labels >= 3).any() else ():
        bends = np.concatenate([bending for *_, bending in _bendings(points, hull.faces, labels, freedom)])
        if np.abs(bends).max() < 1e-7:
            break
        points = freedom @ np.linalg.solve(normal_matrix + (firmness * FLATNESS) ** 2 * bends.T @ bends, pull)
    slanted = np.count_nonzero(labels >= 3)
    size = freedom.shape[2] - 3 - (np.linalg.matrix_rank(bends, 1e-6) if slanted else 0)
    body = polyhedron(points, hull.faces, flat_freedom(points, hull.faces, labels, freedom))
    body = replace(body, correspondences=part.correspondences, edges=part.edges)
    errors = ((view.project(body.vertices) - part.points) / part.spans[:, None]).ravel()
    # What slants two ways is no extrusion, and has to save more than two dimensions to be preferred to a template.
    awkward = len(set(labels[labels >= 3])) > 1 or FREE in labels
    (cost,), _ = belief.weigh(dot(errors, errors)[None], len(errors), np.array([size + 2 * awkward]))
    cost += NO_TEMPLATE + PER_SLANT / LABEL_COSTS[3] * LABEL_COSTS[labels].sum()
    corners = tuple((vertex,) for vertex in range(len(points)))
    noise = np.sqrt(errors @ errors / max(len(errors) - size - 2, 1))
    return Piece(part, body, corners, float(cost), float(noise), belief.angles)
