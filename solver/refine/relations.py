"""What nearly holds is made to hold exactly. What the drawing speaks against is left as drawn."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, dot
from ..core.reading import Constraint, Reading
from .adjust import Adjusted
from .candidates import CandidateConstraint, body_candidates, face_candidates
from .certainty import covariance, page_noise
from .limits import adjust_within_limits
from .walls import walls_of

# No relation moves anything further than this, in diagonals, plus so many times the noise. Where no line fixes a
# number, this alone keeps it from jumping to the first relation that it meets.
REACH, REACH_IN_NOISES = 0.02, 4.0
SETTLED = 1e-12  # a relation with less variance than this follows from the constraints already
# A wall that is between these many standard deviations thick is there, and is taken to be as thick as the second.
SUNK_WALL, SURE_WALL = -2.5, 0.8
THICKEST = 0.1  # but no thicker than this share of its solid
TAIL = 15  # degrees of freedom: the noise is itself only estimated, so large errors are not as rare as they seem
ODD_LINE = 2.0  # in noises: how far one of several equal parts may be drawn from the rest
COLLAPSE = 0.3  # no relation may leave a dimension with less than this share of its distance from a limit


def relate(reading: Reading) -> Reading:
    """The reading fitted again, constrained where it touches, or is flush, centred, equal, mirrored or grounded."""
    if len(reading.bodies) == 1 and reading.bodies[0].shape.template not in (None, "extrusion"):
        return reading
    adjusted = adjust_within_limits(reading)
    bodies, reach = adjusted.reading.bodies, reach_of(adjusted)
    adjusted = accept(adjusted, [*face_candidates(bodies, reach, reading.see_through), *body_candidates(bodies, reach)])
    return _constrained(adjusted, _walls(adjusted) if reading.see_through else ()).reading


def reach_of(adjusted: Adjusted) -> float:
    """How far from holding a relation may be, and still be tested."""
    return REACH + REACH_IN_NOISES * page_noise(adjusted)


def accept(adjusted: Adjusted, candidates: Iterable[CandidateConstraint]) -> Adjusted:
    """The fit with those of the candidates that the drawing bears out."""
    return _constrained(adjusted, _likely(adjusted, list(candidates)))


def _constrained(adjusted: Adjusted, constraints: tuple[Constraint, ...]) -> Adjusted:
    if not constraints:
        return adjusted
    constrained = adjust_within_limits(
        replace(adjusted.reading, constraints=adjusted.reading.constraints + constraints)
    )
    return adjusted if constrained.is_at_odds_with(adjusted) else constrained


def _likely(adjusted: Adjusted, candidates: list[CandidateConstraint]) -> tuple[Constraint, ...]:
    """Take the candidate with the best odds, condition the fit on it, and go on while any has odds above even."""
    if not candidates:
        return ()
    rows, limits = np.array([adjusted.row(candidate.constraint) for candidate in candidates]), _limits(adjusted)
    odds, spreads = (
        np.log([candidate.odds for candidate in candidates]),
        np.array([candidate.spread for candidate in candidates]),
    )
    state, shared = adjusted.state, rows @ covariance(adjusted)
    slack = (ODD_LINE * page_noise(adjusted)) ** 2 * np.array([candidate.is_repeated for candidate in candidates])
    least = COLLAPSE * limits @ state
    constraints: list[Constraint] = []
    while True:
        off, variances = rows @ state, dot(shared, rows)
        odds[variances < SETTLED] = -np.inf
        variances = np.maximum(variances, SETTLED)
        if_so, otherwise = variances + slack, variances + slack + spreads**2
        evidence = odds + (np.log(otherwise / if_so) - _surprise(off, if_so) + _surprise(off, otherwise)) / 2
        best = int(evidence.argmax())
        if evidence[best] <= 0:
            return tuple(constraints)
        odds[best], gain = -np.inf, shared[best] / variances[best]
        if (limits @ (state - gain * off[best]) >= least).all():
            state = state - gain * off[best]
            shared = shared - np.outer(rows @ gain, shared[best])
            constraints.append(candidates[best].constraint)


def _surprise(off: Floats, variances: Floats) -> Floats:
    return (TAIL + 1) * np.log1p(off**2 / variances / TAIL)


def _walls(adjusted: Adjusted) -> tuple[Constraint, ...]:
    """Ties that keep noise from taking a wall or a floor away. A wireframe would show the opening if there were one."""
    spread, state, constraints = covariance(adjusted), adjusted.state, []
    for wall, (j, breadth) in walls_of(adjusted.reading.bodies):
        row = adjusted.row(wall)
        thickness, variance = row @ state, row @ spread @ row
        if variance > SETTLED and SUNK_WALL < thickness / np.sqrt(variance) < SURE_WALL:
            share = min(SURE_WALL * np.sqrt(variance) / (breadth @ adjusted.reading.bodies[j].state), THICKEST)
            constraints.append((*wall, (j, -share * breadth)))
            # The fit is conditioned on the constraint, so that one which it settles is not added as well.
            row = adjusted.row(constraints[-1])
            gain = spread @ row / (row @ spread @ row + SETTLED)
            state, spread = state - gain * (row @ state), spread - np.outer(gain, row @ spread)
    return tuple(constraints)


def _limits(adjusted: Adjusted) -> Floats:
    """The bodies' limits that hold now, as rows over the unknowns."""
    blocks = []
    for body, start in zip(adjusted.reading.bodies, adjusted.starts, strict=False):
        limits = body.shape.limits[body.shape.limits @ body.parameters > 0]
        blocks.append(np.zeros((len(limits), adjusted.starts[-1] + 6)))
        blocks[-1][:, start : start + body.shape.size] = limits
    return np.concatenate(blocks)
