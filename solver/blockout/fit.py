"""The one fit: all parts, their planes of symmetry and the view, by Gauss-Newton steps on a sparse problem.

Every residual is a weighted sum of vertices along a direction, and the vertices are linear in the parts' numbers.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import LEVI_CIVITA, Floats, Ints, across, dot, norm, rotation_by, unit
from ..see.page import PIXELS, pixel_of, point_of
from .camera import camera_of, freed, matrices_of, view_of
from .edges import Edges
from .evidence import Evidence
from .render import Layers
from .state import Block, Constraints, State

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WAYS = np.array([way for way in product((-1.0, 0, 1), repeat=3) if any(way)])
AXES, WAYS = np.abs(WAYS).sum(1), unit(WAYS)
# The error that each kind of residual is expected to have
SLIDE = 0.04  # of a part's depth in the maps
DEPTH = 0.008  # of a pixel's, besides half of the network's likely error
OUTLINE = 0.008  # of the object's border in the maps
SHAPE, LEAN, PLANE = 0.03, 0.08, 0.03  # of the first guesses
OF_ITSELF = 0.1  # and of a template's dimension, as a share of itself
CAMERA = np.array([0.03, 0.03, 0.01, 0.08, 0.03, 0.03, 1, 1, 1])
NEARLY, EXACTLY = 0.002, 1e-6  # of a constraint
PATCH, STRETCH = 50, 0.06  # the pixels, and the length of line, that count as one measurement
FIRM = 8  # how many times stiffer a block is than one that yields
MOST_PIXELS = 1200
LEAST = 0.009  # how near a shape may come to one of its limits


class Problem:
    """The normal equations. The unknowns are each block's state and turn, the planes, the slides and the camera."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.starts = np.cumsum([0, *(block.body.shape.size + 6 for block in state.blocks)])
        self.slides = self.starts[-1] + 3
        self.camera = self.slides + len(state.bodies)
        self.size = self.camera + 9
        self.matrix, self.vector = np.zeros((self.size, self.size)), np.zeros(self.size)
        self.terms: list[tuple[Ints, Ints, Floats]] = []  # rows, columns and values, on vertices and then the unknowns
        self.errors: list[Floats] = []

    def add(
        self, rows: Constraints, weights: Floats, columns: Ints | None = None, slopes: Floats | None = None
    ) -> None:
        """Residuals, which may also have `slopes` (n, j) on the unknowns in `columns` (n, j)."""
        numbers = sum(map(len, self.errors)) + np.arange(len(weights))
        values = weights[:, None, None] * rows.weights[..., None] * rows.directions[:, None]
        places = 3 * rows.vertices[..., None] + np.arange(3)
        self.terms.append((numbers.repeat(3 * places.shape[1]), places.ravel(), values.ravel()))
        if columns is not None and slopes is not None:
            columns = np.broadcast_to(columns, slopes.shape) + self.state.vertices.size
            self.terms.append((numbers.repeat(slopes.shape[1]), columns.ravel(), (weights[:, None] * slopes).ravel()))
        self.errors.append(weights * errors_of(rows, self.state.vertices))

    def hold(self, start: int, offsets: Floats, errors: Floats | float) -> None:
        """A run of unknowns is so far from where it is expected."""
        places = start + np.arange(len(offsets))
        self.matrix[places, places] += errors**-2.0
        self.vector[places] += offsets * errors**-2.0

    def solve(self) -> Floats:
        from scipy.sparse import csr_array

        rows, columns, values = map(np.concatenate, zip(*self.terms, strict=True))
        errors = np.concatenate(self.errors)
        jacobian = (
            csr_array((values, (rows, columns)), (len(errors), self.state.vertices.size + self.size)) @ self._basis()
        )
        matrix = self.matrix + (jacobian.T @ jacobian).toarray()
        scales = matrix.diagonal() ** -0.5
        return -scales * np.linalg.solve(
            matrix * scales * scales[:, None], scales * (self.vector + jacobian.T @ errors)
        )

    def _basis(self) -> csr_array:
        """The vertices' coordinates, and then the unknowns themselves, by the unknowns."""
        from scipy.sparse import csr_array

        values, columns = [], []
        for block, start in zip(self.state.blocks, self.starts, strict=False):
            body = block.body
            turns = np.einsum("ijk,nk->nij", LEVI_CIVITA, body.vertices - body.bounds.mean(0)) * block.leans
            own = np.concatenate(
                [body.linear(body.shape.basis), turns, np.tile(-np.eye(3), (len(turns), 1, 1))], axis=2
            )
            images = block.mirrors[:, None, :, None] * own
            images[..., -3:] += np.eye(3)
            values.append(images.reshape(-1, own.shape[2]))
            columns.append(
                np.tile(np.r_[start : start + own.shape[2] - 3, self.slides - 3 : self.slides], len(values[-1]))
            )
        counts = np.repeat([some.shape[1] for some in values] + [1], [len(some) for some in values] + [self.size])
        data = np.concatenate([*(some.ravel() for some in values), np.ones(self.size)])
        basis = csr_array((data, np.concatenate([*columns, np.arange(self.size)]), np.r_[0, counts.cumsum()]))
        basis.eliminate_zeros()
        return basis


def errors_of(rows: Constraints, vertices: Floats) -> Floats:
    return dot(np.einsum("nj,njd->nd", rows.weights, vertices[rows.vertices]), rows.directions) - rows.values


def fit(state: State, evidence: Evidence | None, reaches: tuple[float, ...], yielding: Ints | None = None) -> State:
    """A step for each of the `reaches`: the distance at which ink half draws an edge to itself, or zero for no ink.

    Without evidence, the constraints hold exactly, and the parts change as little as that allows. The `yielding`
    blocks change before others do.
    """
    first = state
    for reach in reaches:
        problem = Problem(state)
        if evidence:
            _votes(problem)
        else:
            _stillness(problem, yielding)
        if evidence and reach:
            layers = Layers.of(state.bodies, state.view, first.mesh)
            _depths(problem, evidence, layers)
            _edges(problem, evidence, layers, reach)
        weight = 1 / (NEARLY if evidence else EXACTLY)
        for rows in state.constraints:
            problem.add(rows, np.full(len(rows.values), weight))
        centres = _centres(state, first)
        problem.add(
            centres, np.full(len(centres.values), weight), problem.slides - 3 + np.arange(3), -centres.directions
        )
        _priors(problem, first)
        state = _moved(problem, problem.solve())
    return state


def _priors(problem: Problem, first: State) -> None:
    state = problem.state
    for block, old, start in zip(state.blocks, first.blocks, problem.starts, strict=False):
        body, size = block.body, block.body.shape.size
        turned = np.einsum("ijk,kj->i", LEVI_CIVITA, body.rotation @ old.body.rotation.T) / 2
        own = (
            np.full(size, SHAPE)
            if body.shape.curve is not None
            else np.minimum(OF_ITSELF * np.abs(old.body.parameters) + 0.001, 3 * SHAPE)
        )
        errors = np.r_[own, np.full(3, 4 * SHAPE), np.full(3, LEAN)]
        problem.hold(start, np.r_[body.state - old.body.state, turned], errors)
        limits = unit(body.shape.limits)
        near = limits[limits @ body.parameters < LEAST]
        places = slice(start, start + size)
        problem.matrix[places, places] += near.T @ near / NEARLY**2
        problem.vector[places] += (near @ body.parameters - LEAST) @ near / NEARLY**2
    problem.hold(problem.slides - 3, state.planes - first.planes, PLANE)
    problem.hold(problem.slides, np.zeros(len(state.bodies)), SLIDE)
    problem.hold(problem.camera, camera_of(state.view) - camera_of(first.view), CAMERA)


def _extremes(state: State, bodies: Ints, ways: Floats) -> Ints:
    """(b, w): the vertex of each of these bodies that reaches farthest along each way (w, 3)."""
    firsts = np.cumsum([0, *(len(body.vertices) for body in state.bodies)])
    found = [firsts[i] + (state.bodies[i].vertices @ ways.T).argmax(0) for i in bodies]
    return np.array(found, int).reshape(len(bodies), len(ways))


def _votes(problem: Problem) -> None:
    """Each part reaches as far, every way, as its pixels said, but for a slide along the line of sight."""
    state = problem.state
    seen = {i: one for i, one in enumerate(state.seen) if one}
    bodies, count = np.array(list(seen)), len(seen) * len(WAYS)
    wanted = np.array([(one.body.vertices @ WAYS.T).max(0) for one in seen.values()])
    errors = np.array([np.where(WAYS < 0, *one.vote.errors) for one in seen.values()])
    rays = unit(state.view.eye - state.view.convergence * np.array([one.vote.middle for one in seen.values()]))
    rows = Constraints(
        _extremes(state, bodies, WAYS).reshape(-1, 1),
        np.ones((count, 1)),
        np.tile(WAYS, (len(seen), 1)),
        wanted.ravel(),
    )
    weights = 1 / ((norm(errors * WAYS) + 0.003) * AXES).ravel()
    problem.add(rows, weights, problem.slides + bodies.repeat(len(WAYS))[:, None], -(rays @ WAYS.T).reshape(-1, 1))


def _stillness(problem: Problem, yielding: Ints | None) -> None:
    """Each side stays where it is."""
    state, ways = problem.state, np.r_[np.eye(3), -np.eye(3)]
    ends = _extremes(state, np.arange(len(state.bodies)), ways)
    sides = Constraints(
        ends.reshape(-1, 1), np.ones((ends.size, 1)), np.tile(ways, (len(ends), 1)), np.zeros(ends.size)
    )
    weights = np.where(yielding is None or np.isin(state.owners, yielding), 1, FIRM) / SHAPE * np.ones(len(ends))
    problem.add(replace(sides, values=errors_of(sides, state.vertices)), weights.repeat(len(ways)))


def _centres(state: State, first: State) -> Constraints:
    """What lies across a plane of symmetry reaches equally far to either side of it."""
    ends, axes = [], []
    for i in np.searchsorted(state.owners, np.arange(len(state.blocks))):
        for axis in np.flatnonzero(state.blocks[state.owners[i]].centred):
            along = state.bodies[i].vertices[:, axis]
            ends.append(first.mesh.firsts[i] + np.array([along.argmin(), along.argmax()]))
            axes.append(axis)
    return Constraints(
        np.array(ends, int).reshape(-1, 2), np.full((len(axes), 2), 0.5), np.eye(3)[axes], state.planes[axes]
    )


def _depths(problem: Problem, evidence: Evidence, layers: Layers) -> None:
    """Each pixel's point lies on the face that shows there, if they face the same way."""
    state, mesh, stride = problem.state, layers.mesh, len(evidence.surface.pixels) // MOST_PIXELS + 1
    surface = evidence.surface[::stride]
    faces = layers.whole[0][surface.pixels]
    agree = (faces >= 0) & (surface.cutter < 0.5) & (dot(layers.normals[faces], surface.normals) > 0.75)
    surface, faces = surface[agree], faces[agree]
    counts, normals = np.diff(np.r_[mesh.starts, len(mesh.corners)])[faces], layers.normals[faces]
    corners = mesh.corners[mesh.starts[faces, None] + counts[:, None] * np.arange(3) // 3]
    middles = state.vertices[corners].mean(1)
    arms = state.vertices[corners] - middles[:, None]
    shares = (
        1 / 3
        + np.linalg.solve(arms @ arms.swapaxes(1, 2) + 1e-4 * np.eye(3), arms @ (surface.points - middles)[..., None])[
            ..., 0
        ]
    )
    rows = Constraints(corners, shares, normals, dot(normals, surface.points))
    slant = dot(normals, unit(state.view.eye - state.view.convergence * surface.points))
    owners, off = mesh.owners[faces], errors_of(rows, state.vertices)
    slides = np.bincount(owners, off * slant) / (np.bincount(owners, slant**2) + 1e-9)
    errors = DEPTH + surface.errors / 2
    weights = (
        stride / PATCH / (1 + ((off - slides[owners] * slant) / errors) ** 2 + (slides[owners] / 0.06) ** 4)
    ) ** 0.5 / errors
    problem.add(rows, weights, problem.slides + owners[:, None], -slant[:, None])


def _edges(problem: Problem, evidence: Evidence, layers: Layers, reach: float) -> None:
    """Visible edges lie on ink, stay out of the air, and reach the border of the object."""
    from scipy.spatial import KDTree

    state, view, ink, edges = problem.state, problem.state.view, evidence.figure.outlines, Edges.of(layers)
    if not len(edges.points):
        return
    which, worth = ink.nearest(edges.points, edges.tangents), edges.lengths / STRETCH
    trust = ink.agreement(which, edges.points, edges.tangents, reach)
    gaps, rows = (table[pixel_of(edges.points)] for table in evidence.nearest)
    astray = np.flatnonzero((gaps > 1.2) & (trust < 0.5))
    bare = evidence.surface.pixels[layers.whole[0][evidence.surface.pixels] < 0]
    distances, closest = KDTree(edges.points).query(point_of(bare))
    bare, closest, distances = (
        values[(distances > 0.008) & (distances < 0.06)] for values in (bare, closest, distances)
    )
    targets = np.r_[ink.points[which], point_of(evidence.surface.pixels[rows[astray]]), point_of(bare)]
    weights = np.r_[
        np.sqrt(worth * trust) / (reach / 2),
        np.sqrt(worth[astray] / (1 + (gaps[astray] / 5) ** 4)) / OUTLINE,
        np.sqrt(1 / (distances * PIXELS**2 * STRETCH) / (1 + (distances / 0.025) ** 4)) / OUTLINE,
    ]
    edges = edges[np.r_[np.arange(len(worth)), astray, closest]]
    normals, world = across(edges.tangents), np.einsum("nj,njd->nd", edges.shares, state.vertices[edges.ends])
    gradients, off = view.gradient(world, normals), dot(normals, view.project(world) - targets)
    free = np.flatnonzero(freed(view.loose))
    drawn_at = matrices_of(camera_of(view) + 1e-6 * np.eye(9)[free]) @ np.c_[world, np.ones(len(world))].T
    slopes = 1e6 * dot(normals, (drawn_at[:, :2] / drawn_at[:, 2:]).swapaxes(1, 2) - view.project(world)).T
    problem.add(
        Constraints(edges.ends, edges.shares, gradients, dot(gradients, world) - off),
        weights,
        problem.camera + free,
        slopes,
    )


def _moved(problem: Problem, step: Floats) -> State:
    state = problem.state
    blocks = tuple(
        _stepped(block, own) for block, own in zip(state.blocks, np.split(step, problem.starts[1:]), strict=False)
    )
    camera = camera_of(state.view) + step[problem.camera :]
    camera[3] = max(camera[3], state.view.convergence / 2)
    planes = state.planes + step[problem.slides - 3 : problem.slides]
    return replace(state, blocks=blocks, view=view_of(camera, state.view.loose), planes=planes)


def _stepped(block: Block, step: Floats) -> Block:
    """A step that would take the shape past a limit is cut short."""
    body, middle = block.body, block.body.bounds.mean(0)
    step = step * body.allowed(step[:-6])
    body = body.with_state(body.state + step[:-3])
    if block.leans.any():
        turn = rotation_by(step[-3:] * block.leans)
        body = replace(body, rotation=turn @ body.rotation, position=middle + turn @ (body.position - middle))
    return replace(block, body=body)
