"""One least-squares problem over all bodies and the view, with the constraints held exactly."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, Ints, across, cross, dot, rotation_by, unit
from ..core.fit import linearise
from ..core.reading import Body, Constraint, Correspondences, Reading
from ..core.view import ELEVATION, Loose, View

# What is expected of a view before any line is seen, as a mean and a spread in radians. Exact lines outweigh it.
# Most pages are level and a few are far from it, so in a fit the roll's spread is this, and a share of the roll itself.
LEVEL_SPREAD, ROLL_TAIL = np.radians(0.2), 0.35
ELEVATION_SPREAD = np.radians(10)
CONVERGENCE, CONVERGENCE_SPREAD = 0.5, 0.25  # the same for a lens that is guessed
# How far a number that no correspondence sees may be from where it is, in diagonals of the drawing.
UNSEEN_SPREAD = 0.3
# In perspective, a body that shrinks into the eye meets any constraint at no cost. It may shrink by about this share.
SHRINK_SPREAD = 0.01
# No fit is taken for better than this, in diagonals: round shapes are fitted as polygons.
LEAST_NOISE = 2e-4
ACROSS = 0.98  # the least cosine between a correspondence's pull and the normal of its edge, if it pulls across that
# The view's six numbers, which are the last of the unknowns.
ANGLES, LENS, SHEAR = slice(-6, -3), -3, slice(-2, None)
AT_ODDS = 4.0  # a name or a constraint that makes the errors this many times larger has crushed the bodies


@dataclass(frozen=True, eq=False)
class Adjusted:
    """The unknowns are the bodies' states one after another, then six numbers of the view."""

    reading: Reading
    starts: Ints  # (bodies + 1,): where each body's state starts, and where the view's does
    covariance: Floats  # of the unknowns, given the constraints
    error: float  # the sum of the correspondences' squared weighted errors
    noise: float  # the spread of one correspondence's weighted error

    def row(self, constraint: Constraint) -> Floats:
        """A constraint as a row over the unknowns."""
        return _row(constraint, self.starts)

    @property
    def angle_variances(self) -> Floats:
        """(3,): of the view's azimuth, elevation and roll."""
        return np.abs(self.covariance.diagonal()[ANGLES])

    def is_at_odds_with(self, earlier: Adjusted) -> bool:
        return self.noise > AT_ODDS * earlier.noise

    @property
    def state(self) -> Floats:
        return _state(self.reading)


def adjust(reading: Reading, steps: int = 3) -> Adjusted:
    """Fit the bodies, and what is loose of the view, to their correspondences. The errors give the noise."""
    starts = np.cumsum([0, *(body.shape.size + 3 for body in reading.bodies)])
    constraints = np.array([_row(constraint, starts) for constraint in reading.constraints]).reshape(-1, starts[-1] + 6)
    held = _held(reading.view)
    constraints = np.concatenate([constraints, np.c_[np.zeros((len(held), starts[-1])), held]])
    inverse, freedom = _solutions(constraints)
    weights = np.concatenate([body.correspondences.weights for body in reading.bodies])
    least = LEAST_NOISE * float(np.sqrt(np.mean(weights**2))) if weights.any() else LEAST_NOISE
    least = max(least, reading.least_noise)
    bases = [body.correspondences.basis(body.shape) for body in reading.bodies]
    for _ in range(steps):
        errors, jacobian = _linearised(reading, bases, starts)
        onto_constraints = -inverse @ (constraints @ _state(reading))
        errors, free_jacobian = errors + jacobian @ onto_constraints, jacobian @ freedom
        normal_matrix, pull = free_jacobian.T @ free_jacobian, free_jacobian.T @ errors
        slides = _slides(reading, starts) @ freedom
        unseen = np.eye(len(pull)) / UNSEEN_SPREAD**2 + slides.T @ slides / SHRINK_SPREAD**2
        left = errors - free_jacobian @ np.linalg.solve(normal_matrix + least**2 * unseen, pull)
        spread = max(float(np.sqrt(left @ left / max(len(left) - len(pull), 0.25 * len(left), 1))), least)
        view_errors, view_jacobian = _expectations(reading.view)
        view_jacobian = view_jacobian @ freedom[-6:]
        inverse_normal_matrix = np.linalg.inv(normal_matrix / spread**2 + view_jacobian.T @ view_jacobian + unseen)
        step = -inverse_normal_matrix @ (pull / spread**2 + view_jacobian.T @ view_errors)
        left = errors + free_jacobian @ step
        reading = _moved(reading, onto_constraints + freedom @ step, starts)
    return Adjusted(reading, starts, freedom @ inverse_normal_matrix @ freedom.T, float(left @ left), spread)


def _held(view: View) -> Floats:
    """Rows over the view's six numbers, for the changes that it may not make."""
    loose = view.loose
    kinds = (Loose.AZIMUTH, Loose.TILT, Loose.TILT, Loose.LENS, Loose.SHIFT | Loose.SLANT, Loose.SHIFT | Loose.SLANT)
    rows = np.eye(6)[[not kind & loose for kind in kinds]]
    if Loose.SLANT in loose:  # no drawing says how long a step in depth is drawn
        return np.vstack([rows, [0, 0, 0, 0, *unit(view.shear)]])
    return np.vstack([rows, np.eye(6)[4]]) if Loose.LENS in loose else rows


def _slides(reading: Reading, starts: Ints) -> Floats:
    """Rows that measure by what share each body shrinks by sliding toward the eye. None do in a parallel view."""
    view, rows = reading.view, np.zeros((len(reading.bodies), starts[-1] + 6))
    for row, body, start, stop in zip(rows, reading.bodies, starts, starts[1:], strict=False):
        slide = body.slid(view, 1.0).state - body.state
        row[start:stop] = view.convergence * slide / (slide @ slide)
    return rows


def _row(constraint: Constraint, starts: Ints) -> Floats:
    row = np.zeros(starts[-1] + 6)
    for index, terms in constraint:
        row[starts[index] : starts[index + 1]] += terms
    return row


def _state(reading: Reading) -> Floats:
    return np.concatenate([*(body.state for body in reading.bodies), np.zeros(6)])


def _solutions(constraints: Floats) -> tuple[Floats, Floats]:
    """The constraints' pseudo-inverse, and a basis of the changes that keep them."""
    left, values, right = np.linalg.svd(constraints)
    rank = int((values > 1e-8).sum())
    return (right[:rank].T / values[:rank]) @ left[:, :rank].T, right[rank:].T


def _turning_axes(view: View) -> Floats:
    """Azimuth, elevation and roll, as axes in the world."""
    return np.array([[0, 0, 1], view.rotation[0], view.rotation[2]])


def _expectations(view: View) -> tuple[Floats, Floats]:
    """How far the view is from a usual one, in spreads, and the Jacobian of that by its six numbers."""
    up = view.rotation[:, 2]
    off = np.array([np.arctan2(up[2], up[1]) - ELEVATION, np.arctan2(-up[0], up[1]), view.convergence - CONVERGENCE])
    spreads = np.array([ELEVATION_SPREAD, np.hypot(LEVEL_SPREAD, ROLL_TAIL * off[1]), CONVERGENCE_SPREAD])
    return off / spreads, np.eye(3, 6, 1) / spreads[:, None]


def _linearised(reading: Reading, bases: list[Floats], starts: Ints) -> tuple[Floats, Floats]:
    """All correspondences' errors, and their Jacobian by all unknowns."""
    view, axes = reading.view, _turning_axes(reading.view)
    all_errors, all_jacobian = [], []
    for body, basis, start, stop in zip(reading.bodies, bases, starts, starts[1:], strict=False):
        correspondences = _squared(body, view)
        linearised = linearise(
            view, basis[None], correspondences[None], body.parameters[None], body.position[None], body.rotation[None]
        )
        errors, by_parameters, by_position, by_turn = (array[0] for array in linearised)
        points = (basis @ body.parameters) @ body.rotation.T + body.position
        placed = view.place(points)
        nearness = correspondences.weights * placed[:, 2]
        jacobian = np.zeros((len(errors), starts[-1] + 6))
        jacobian[:, start : stop - 3], jacobian[:, stop - 3 : stop] = by_parameters, by_position
        jacobian[:, ANGLES] = by_turn @ axes.T + by_position @ cross(axes, body.position).T
        jacobian[:, LENS] = nearness * dot(correspondences.normals, placed[:, :2] - view.centre)
        jacobian[:, SHEAR] = nearness[:, None] * correspondences.normals
        all_errors.append(errors)
        all_jacobian.append(jacobian)
    return np.concatenate(all_errors), np.concatenate(all_jacobian)


def _squared(body: Body, view: View) -> Correspondences:
    """Correspondences that pull across an edge, turned square to it, or stretching the edge would seem to help."""
    correspondences = body.correspondences
    start, end = view.project(body.vertices)[correspondences.ends.T]
    square = across(unit(end - start))
    is_across = (
        (np.abs(dot(square, correspondences.normals)) > ACROSS)
        & (correspondences.along > 0)
        & (correspondences.along < 1)
    )
    return replace(correspondences, normals=np.where(is_across[:, None], square, correspondences.normals))


def _moved(reading: Reading, step: Floats, starts: Ints) -> Reading:
    view, changes = reading.view, np.split(step, starts[1:])
    azimuth, elevation, roll = rotation_by(step[ANGLES, None] * _turning_axes(view))
    view = replace(
        view,
        rotation=view.rotation @ roll @ elevation @ azimuth,
        convergence=max(view.convergence + round(step[LENS], 12), view.convergence / 2),
        shear=view.shear + step[SHEAR].round(12),
    )
    bodies = [body.with_state(body.state + change) for body, change in zip(reading.bodies, changes, strict=False)]
    if view.convergence and view.shear.any():  # in perspective, a shear is a shift of the lens
        shift = -view.shear / view.convergence
        view = replace(view, centre=view.centre + shift, shear=np.zeros(2))
        bodies = [replace(body, position=body.position - shift @ view.rotation[:2]) for body in bodies]
    return replace(reading, view=view, bodies=tuple(bodies))
