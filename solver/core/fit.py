"""Fit many candidates to their correspondences at once, by Gauss-Newton steps on one array."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .arrays import Bools, Floats, Ints, cross, dot
from .reading import Body, Correspondences
from .shape import Shape
from .view import View

# Holds still what no correspondence sees, such as depth, as a share of the correspondences' mean weight.
DAMPING = 1e-6


@dataclass(frozen=True, eq=False)
class Candidates:
    """Many bodies of one shape."""

    shape: Shape
    parameters: Floats  # (b, k)
    positions: Floats  # (b, 3)
    rotations: Floats  # (b, 3, 3)

    @classmethod
    def of(cls, bodies: Sequence[Body]) -> Candidates:
        columns = zip(*((body.parameters, body.position, body.rotation) for body in bodies), strict=True)
        return cls(bodies[0].shape, *map(np.array, columns))

    @classmethod
    def joined(cls, batches: Sequence[Candidates]) -> Candidates:
        columns = zip(*((batch.parameters, batch.positions, batch.rotations) for batch in batches), strict=True)
        return cls(batches[0].shape, *map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.parameters)

    def __getitem__(self, which: Ints | slice) -> Candidates:
        return Candidates(self.shape, self.parameters[which], self.positions[which], self.rotations[which])

    def body(self, index: int) -> Body:
        return Body(self.shape, self.parameters[index], self.positions[index], self.rotations[index])

    @cached_property
    def vertices(self) -> Floats:
        """(b, vertices, 3)"""
        local = self.parameters @ self.shape.basis.reshape(-1, self.shape.size).T
        return (
            local.reshape(len(self), len(self.shape.basis), 3) @ self.rotations.swapaxes(1, 2) + self.positions[:, None]
        )

    @property
    def valid(self) -> Bools:
        return (self.parameters @ self.shape.limits.T > 0).all(1)


def linearise(
    view: View,
    basis: Floats,
    correspondences: Correspondences,
    parameters: Floats,
    positions: Floats,
    rotations: Floats,
) -> tuple[Floats, Floats, Floats, Floats]:
    """For b bodies with n correspondences each, whose `basis` is (b, n, 3, k), four weighted arrays:

    the errors (b, n), and their Jacobian by the parameters (b, n, k), the position (b, n, 3) and a turn (b, n, 3).
    """
    count, n, _, k = basis.shape
    arms = (basis.reshape(count, 3 * n, k) @ parameters[..., None]).reshape(count, n, 3) @ rotations.swapaxes(1, 2)
    points = arms + positions[:, None]
    errors = correspondences.weights * dot(correspondences.normals, view.project(points) - correspondences.points)
    by_position = correspondences.weights[..., None] * view.gradient(points, correspondences.normals)
    by_parameters = np.einsum("bni,bnik->bnk", by_position @ rotations, basis)
    return errors, by_parameters, by_position, cross(arms, by_position)


def descend(errors: Floats, jacobian: Floats, damping: float = DAMPING) -> Floats:
    """The step (b, m) that best cancels errors (b, n) with a Jacobian (b, n, m)."""
    transposed = jacobian.swapaxes(1, 2)
    normal_matrix = transposed @ jacobian
    diagonal = normal_matrix.reshape(len(normal_matrix), normal_matrix.shape[1] ** 2)[:, :: normal_matrix.shape[1] + 1]
    diagonal += damping * (diagonal.sum(1, keepdims=True) / normal_matrix.shape[1] + 1e-12)
    return -np.linalg.solve(normal_matrix, transposed @ errors[..., None])[..., 0]


def fit(view: View, candidates: Candidates, correspondences: Correspondences, damping: float = DAMPING) -> Candidates:
    """One step of each candidate toward its correspondences (b, n), without turning. It is exact in a parallel view."""
    parameters, positions = candidates.parameters, candidates.positions
    errors, by_parameters, by_position, _ = linearise(
        view, correspondences.basis(candidates.shape), correspondences, parameters, positions, candidates.rotations
    )
    step = descend(errors, np.concatenate([by_parameters, by_position], axis=2), damping)
    return replace(candidates, parameters=parameters + step[:, :-3], positions=positions + step[:, -3:])


def misfit(view: View, candidates: Candidates, correspondences: Correspondences) -> Floats:
    """(b, n): each correspondence's weighted error."""
    ends = candidates.vertices[np.arange(len(candidates))[:, None, None], correspondences.ends]
    points = ends[:, :, 0] + correspondences.along[..., None] * (ends[:, :, 1] - ends[:, :, 0])
    return correspondences.weights * dot(correspondences.normals, view.project(points) - correspondences.points)
