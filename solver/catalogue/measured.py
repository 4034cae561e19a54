"""A template worked out from the meshes that something else builds, such as a user's node group."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ..core.arrays import Floats, components, dot, norm, unit
from ..core.shape import Shape
from ..errors import E3DError
from .forms import Polyhedron
from .free import SMOOTH_TURN
from .skin import Faces, volume
from .template import LARGEST, SMALLEST, Dimension

Builder: TypeAlias = Callable[[Floats], tuple[Floats, Faces]]  # from the inputs' values to vertices and faces

MOST_VERTICES = 5000  # ten times a UV sphere: a drawing shows far less than this
NUDGE = 0.1  # each input is moved by this share of itself: too little to meet a clamp, enough to show a curve
TOLERANCE = 1e-4  # as a share of the solid's size: well above single precision
DIGITS = 5  # the weights are rounded to this many places, which is about all that they have
TRIALS = 4  # random settings at which the weights are checked


def measure(build: Builder, defaults: dict[str, float]) -> tuple[tuple[Dimension, ...], Polyhedron]:
    """The inputs that move the mesh, and the form that they give it. If there is none, E3DError gives the reason."""
    values = np.array(list(defaults.values()))
    vertices, faces = build(values)
    _check_solid(vertices, faces)
    basis = _weights(build, list(defaults), values, vertices, faces)
    used = basis.any(axis=(0, 1))
    basis, values = basis[:, :, used], values[used]
    dimensions = tuple(
        Dimension(name, value, SMALLEST if value > 0 else -LARGEST)
        for (name, value), kept in zip(defaults.items(), used, strict=True)
        if kept
    )
    return dimensions, _form(Shape(basis, faces, np.arange(len(faces)), values, np.zeros((0, len(values)))))


def _check_solid(vertices: Floats, faces: Faces) -> None:
    if not faces:
        raise E3DError("it makes no mesh faces")
    if len(vertices) > MOST_VERTICES:
        raise E3DError(f"it has {len(vertices)} vertices, and the limit is {MOST_VERTICES}")
    halves = Counter((a, b) for face in faces for a, b in zip(face, face[1:] + face[:1], strict=True))
    if faults := sum(halves[a, b] + halves[b, a] != 2 for a, b in halves):
        raise E3DError(f"it is not closed: {faults} edges do not have a face on each side")
    if len({a for a, _ in halves}) < len(vertices):
        raise E3DError("it is not closed: some vertices belong to no face")
    if max(halves.values()) > 1 or not volume(vertices, faces) > 0:
        raise E3DError("some of its faces point inward")


def _weights(build: Builder, names: list[str], values: Floats, vertices: Floats, faces: Faces) -> Floats:
    """(vertices, 3, inputs): how far each input moves each vertex."""
    size = np.ptp(vertices, axis=0).max()
    nudges = NUDGE * np.where(values == 0, size, abs(values))

    def moved(change: Floats, what: str) -> Floats:
        others, other_faces = build(values + change)
        if other_faces != faces or len(others) != len(vertices):
            raise E3DError(f"it is not linear: its faces change with {what}")
        return others - vertices

    def agree(a: Floats, b: Floats) -> bool:
        return bool(abs(a - b).max() <= TOLERANCE * size)

    basis = np.zeros((*vertices.shape, len(names)))
    for k, (name, change) in enumerate(zip(names, np.diag(nudges), strict=True)):
        once, twice = moved(change, name), moved(2 * change, name)
        if not agree(2 * once, twice):
            raise E3DError(f"it is not linear in {name}")
        basis[:, :, k] = twice / (2 * nudges[k])
    for change in np.random.default_rng(0).uniform(-2, 2, (TRIALS, len(names))) * nudges:
        if not agree(moved(change, "its inputs"), basis @ change):
            raise E3DError("it is not linear: what one input does depends on another")
    if not agree(basis @ values, vertices):
        raise E3DError("it is not linear: some length in it is fixed, so doubling every input does not double it")
    return basis.round(DIGITS)


def _form(shape: Shape) -> Polyhedron:
    """Faces that meet gently are one surface, and no edge may turn back."""
    vertices = shape.basis @ shape.nominal
    tolerance = TOLERANCE * np.ptp(vertices, axis=0).max()
    steps = shape.basis[shape.edges[:, 1]] - shape.basis[shape.edges[:, 0]]
    if norm(steps @ shape.nominal).min() < tolerance:
        raise E3DError("it has an edge of no length: merge its doubled vertices")
    normals = shape.normals(vertices)
    if any(
        np.ptp(vertices[list(face)] @ normal) > tolerance for face, normal in zip(shape.faces, normals, strict=True)
    ):
        raise E3DError("some of its faces are not flat")

    straightness = dot(*normals[shape.sides.T])
    smooth = straightness > np.cos(SMOOTH_TURN)
    form = Polyhedron(shape.basis, shape.faces, components(len(shape.faces), shape.sides[smooth]))

    lengths = unit(np.einsum("nd,ndk->nk", unit(steps @ shape.nominal), steps)).round(3)
    at_risk = np.where(shape.nominal > 0, lengths < 0, lengths != 0).any(axis=1)  # the rest are sums of positives
    coupled = np.unique(lengths[at_risk], axis=0)
    return replace(form, conditions=tuple(coupled), faceted_curves=bool((straightness[smooth] < 1 - TOLERANCE).any()))
