"""What nearly holds is made to hold exactly. What the drawing speaks against is left as drawn."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, dot
from ..core.reading import Reading, Tie
from .adjust import Adjusted
from .certainty import covariance, page_noise
from .hunches import Hunch, body_hunches, face_hunches
from .limits import adjust_within_limits
from .walls import walls_of

# No relation moves anything further than this, in diagonals, plus so many times the noise. Where no line fixes a
# number, this alone keeps it from jumping to the first relation that it meets.
REACH, REACH_IN_NOISES = 0.02, 4.0
SETTLED = 1e-12  # a relation with less variance than this follows from the ties already
# A wall that is between these many standard deviations thick is there, and is taken to be as thick as the second.
SUNK_WALL, SURE_WALL = -2.5, 0.8
THICKEST = 0.1  # but no thicker than this share of its solid
TAIL = 15  # degrees of freedom: the noise is itself only estimated, so large errors are not as rare as they seem
ODD_LINE = 2.0  # in noises: how far one of several equal parts may be drawn from the rest
COLLAPSE = 0.3  # no relation may leave a dimension with less than this share of its distance from a limit


def relate(reading: Reading) -> Reading:
    """The reading with ties for what touches, is flush, centred, equal, mirrored or on the ground, and fitted again."""
    if len(reading.bodies) == 1 and reading.bodies[0].shape.template not in (None, "extrusion"):
        return reading
    adjusted = adjust_within_limits(reading)
    bodies, reach = adjusted.reading.bodies, reach_of(adjusted)
    adjusted = accept(adjusted, [*face_hunches(bodies, reach, reading.see_through), *body_hunches(bodies, reach)])
    return _tied(adjusted, _walls(adjusted) if reading.see_through else ()).reading


def reach_of(adjusted: Adjusted) -> float:
    """How far from holding a relation may be, and still be tested."""
    return REACH + REACH_IN_NOISES * page_noise(adjusted)


def accept(adjusted: Adjusted, hunches: Iterable[Hunch]) -> Adjusted:
    """The fit with those of the hunches that the drawing bears out."""
    return _tied(adjusted, _likely(adjusted, list(hunches)))


def _tied(adjusted: Adjusted, ties: tuple[Tie, ...]) -> Adjusted:
    if not ties:
        return adjusted
    tied = adjust_within_limits(replace(adjusted.reading, ties=adjusted.reading.ties + ties))
    return adjusted if tied.is_at_odds_with(adjusted) else tied


def _likely(adjusted: Adjusted, hunches: list[Hunch]) -> tuple[Tie, ...]:
    """Take the hunch with the best odds, condition the fit on it, and go on while any has odds above even."""
    if not hunches:
        return ()
    rows, limits = np.array([adjusted.row(hunch.tie) for hunch in hunches]), _limits(adjusted)
    odds, spreads = np.log([hunch.odds for hunch in hunches]), np.array([hunch.spread for hunch in hunches])
    state, shared = adjusted.state, rows @ covariance(adjusted)
    slack = (ODD_LINE * page_noise(adjusted)) ** 2 * np.array([hunch.is_repeated for hunch in hunches])
    least = COLLAPSE * limits @ state
    ties: list[Tie] = []
    while True:
        off, variances = rows @ state, dot(shared, rows)
        odds[variances < SETTLED] = -np.inf
        variances = np.maximum(variances, SETTLED)
        if_so, otherwise = variances + slack, variances + slack + spreads**2
        evidence = odds + (np.log(otherwise / if_so) - _surprise(off, if_so) + _surprise(off, otherwise)) / 2
        best = int(evidence.argmax())
        if evidence[best] <= 0:
            return tuple(ties)
        odds[best], gain = -np.inf, shared[best] / variances[best]
        if (limits @ (state - gain * off[best]) >= least).all():
            state = state - gain * off[best]
            shared = shared - np.outer(rows @ gain, shared[best])
            ties.append(hunches[best].tie)


def _surprise(off: Floats, variances: Floats) -> Floats:
    return (TAIL + 1) * np.log1p(off**2 / variances / TAIL)


def _walls(adjusted: Adjusted) -> tuple[Tie, ...]:
    """Ties that keep noise from taking a wall or a floor away. A wireframe would show the opening if there were one."""
    spread, state, ties = covariance(adjusted), adjusted.state, []
    for wall, (j, breadth) in walls_of(adjusted.reading.bodies):
        row = adjusted.row(wall)
        thickness, variance = row @ state, row @ spread @ row
        if variance > SETTLED and SUNK_WALL < thickness / np.sqrt(variance) < SURE_WALL:
            share = min(SURE_WALL * np.sqrt(variance) / (breadth @ adjusted.reading.bodies[j].state), THICKEST)
            ties.append((*wall, (j, -share * breadth)))
            # The fit is conditioned on the tie, so that one which it settles is not added as well.
            row = adjusted.row(ties[-1])
            gain = spread @ row / (row @ spread @ row + SETTLED)
            state, spread = state - gain * (row @ state), spread - np.outer(gain, row @ spread)
    return tuple(ties)


def _limits(adjusted: Adjusted) -> Floats:
    """The bodies' limits that hold now, as rows over the unknowns."""
    blocks = []
    for body, start in zip(adjusted.reading.bodies, adjusted.starts, strict=False):
        limits = body.shape.limits[body.shape.limits @ body.parameters > 0]
        blocks.append(np.zeros((len(limits), adjusted.starts[-1] + 6)))
        blocks[-1][:, start : start + body.shape.size] = limits
    return np.concatenate(blocks)
