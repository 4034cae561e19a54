"""What is believed of the view and the noise, and the price of a reading of one component under that belief."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.reading import Body
from ...core.view import ELEVATION, Loose, View, angles_of, rotation_of
from ...refine.adjust import ELEVATION_SPREAD
from .graph import Component

NOISES = np.geomspace(4e-4, 0.25, 48)  # as shares of the span at a vertex
DIMENSION_RANGE = 0.8  # how far a dimension may be from any guess, in spans: a free number costs log(this / noise)
PER_DIMENSION = np.log1p((DIMENSION_RANGE / NOISES) ** 2) / 2
ROLL_SPREAD = np.radians(1.5)
USUAL_ANGLES = np.array([np.pi / 4, ELEVATION, 0.0])
USUAL_SPREADS = np.array([np.radians(35), ELEVATION_SPREAD, ROLL_SPREAD])
MOST_SLACK = np.radians(3)
KNOWN_SPREAD = np.radians(1)  # a hand does not follow even a known view exactly
LEAST_ROLL = 1e-3
TAIL = 6  # degrees of freedom of the spread of a part's angles
ASKEW = np.array([5.0, 7.0, 7.0])  # nats: the most that a part pays for an azimuth, elevation and roll of its own
LEVER = 1.5  # a component's lines fix an angle to the noise over this


@dataclass(frozen=True, eq=False)
class Belief:
    """The view's angles and the noise, each as a mean and a spread."""

    lens: View  # its rotation counts only where it is not loose
    noise: float
    least_noise: float  # a hand bends the whole page, which the errors of single solids do not show
    doubt: float = 1.0  # the spread of the noise's logarithm
    angles: Floats = field(default_factory=USUAL_ANGLES.copy)
    spreads: Floats = field(default_factory=USUAL_SPREADS.copy)

    @classmethod
    def at_first(cls, lens: View, noise: float, least_noise: float) -> Belief:
        """Any usual view, unless the lens says which way is up."""
        usual = cls(lens, noise, least_noise)
        if Loose.TILT in lens.loose:
            return usual
        angles = np.r_[USUAL_ANGLES[0], angles_of(lens.rotation)[1:]]
        return replace(usual, angles=angles, spreads=np.r_[USUAL_SPREADS[0], KNOWN_SPREAD, KNOWN_SPREAD])

    @cached_property
    def view(self) -> View:
        tilt = self.angles if Loose.TILT in self.lens.loose else angles_of(self.lens.rotation)
        return replace(self.lens, rotation=rotation_of(np.r_[self.angles[0], tilt[1:]]))

    def pinned(self) -> Belief:
        """With a view that no fit may change."""
        return replace(self, lens=replace(self.view, loose=Loose.NOTHING))

    @cached_property
    def _noise_costs(self) -> Floats:
        """For each of `NOISES`: the surprise at it, and the price of settling the view that finely."""
        tail = 3 / self.doubt**2
        surprise = (tail + 1) / 2 * np.log1p((np.log(NOISES / max(self.noise, NOISES[0])) / self.doubt) ** 2 / tail)
        surprise += 1e3 * (0.8 * self.least_noise > NOISES)
        return surprise + np.log1p((LEVER * self.spreads_at(NOISES) / NOISES[:, None]) ** 2).sum(1) / 2

    @property
    def slack(self) -> float:
        """The angle by which an axis may be drawn off for no other reason than that the view is."""
        return float(min(self.spreads[:2].max(), MOST_SLACK))

    def spreads_at(self, noises: Floats) -> Floats:
        """(..., 3): the spreads of the angles, given the noise. Who draws exactly also draws exactly upright."""
        return np.minimum(self.spreads, np.array([np.inf, np.inf, LEAST_ROLL]) + noises[..., None])

    def askew(self, off: Floats, noises: Floats) -> Floats:
        """In nats, the price of a part being at angles (..., 3) to the view. A few parts are far from it."""
        spreads = *self.spreads[:2], self.spreads_at(noises)[..., 2]
        azimuth, elevation, roll = (
            np.minimum((TAIL + 1) / 2 * np.log1p(off[..., i] ** 2 / (TAIL * spread**2)), ASKEW[i])
            for i, spread in enumerate(spreads)
        )
        return azimuth + elevation + roll

    def surprise(self, angles: Floats) -> Floats:
        """In nats, how unexpected views (..., 3) are."""
        return (((angles - self.angles) / self.spreads) ** 2).sum(-1) / 2

    def weigh(self, error: Floats, rows: int, sizes: Ints, off: Floats | None = None) -> tuple[Floats, Floats]:
        """The price in nats of fits with `sizes` dimensions and these squared errors, and each one's likely noise.

        This is the paper's energy with its weights taken from the noise: a dimension is worth what it saves.
        """
        costs = error[:, None] / (2 * NOISES**2) + sizes[:, None] * PER_DIMENSION
        costs += (rows - 2) * np.log(NOISES) + self._noise_costs
        costs += 0 if off is None else self.askew(off[:, None], NOISES)
        return costs.min(1), NOISES[costs.argmin(1)]


@dataclass(frozen=True, eq=False)
class Piece:
    """One component read as one body, at any depth."""

    part: Component
    body: Body
    corners: tuple[tuple[int, ...], ...]  # for each of the component's vertices, the body's that it stands for
    cost: float
    noise: float  # that its errors show
    angles: Floats  # the view that it would choose
    loose: bool = False  # it does not share the others' axes
