"""The kinds of solid that a whole drawing is compared with, and how likely each is before any line is seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ...catalogue import Template, revolution
from ...catalogue.forms import Prism, Turned
from ...catalogue.rarity import ALONE, USUAL_ALONE
from ...core.arrays import Bools, Floats, cross2, dot, unit
from ...core.shape import Shape

COARSE, FINE = 16, 32  # segments to a turn, for the search and for the last few candidates
ANY_PROPORTIONS = ("post", "cuboid", "cylinder")  # slabs, rods and discs are as usual as blocks
TRIES = 4  # draws for each set of parameters that is wanted
CLEARANCE = 0.3  # of a typical solid's distance from each limit
FEW_LINES = 9  # of a box. A planar solid shows more than half of its edges.
MOST_RIMS = 4
PROPORTION_SPREAD, ANY_PROPORTION_SPREAD = 0.5, 1.3  # of the logarithms
BASIC_SPREAD, RARE_SPREAD = 0.55, 0.3  # the same for the dimensions of thumbnails
USUAL_BEND, LEAST_BEND = 0.6, 0.02  # sines, at a rim of a profile


@dataclass(frozen=True, eq=False)
class Kind:
    """A template or a free form, with what the search needs to know of it."""

    coarse: Shape
    fine: Shape
    curved: bool
    turned: bool  # it looks the same from all round
    prism: bool  # it can be drawn with its end square-on
    rarity: float
    typical: Floats  # (k,)
    spread: float  # of the logarithms of its dimensions

    def random(self, rng: np.random.Generator, count: int) -> Floats:
        """(count, k): parameters that keep clear of the limits."""
        tries = self.typical * np.exp(self.spread * rng.standard_normal((TRIES * count, len(self.typical))))
        tries[:, self._signed] *= np.where(rng.random((len(tries), self._signed.sum())) < 0.5, -1, 1)
        room = (tries @ self.fine.limits.T > CLEARANCE * self.fine.limits @ self.typical).all(1)
        return np.resize(np.vstack([self.typical, tries[room]]), (count, len(self.typical)))

    @property
    def basic(self) -> bool:
        return self.rarity < USUAL_ALONE

    def oddness(self, parameters: Floats) -> Floats:
        """(b,): how much nearer to one of its limits a solid is than a typical one, in squared spreads."""
        limits = self.fine.limits
        room = np.log(np.maximum(parameters[:, : len(self.typical)] @ limits.T, 1e-9) / (limits @ self.typical))
        odd = (
            np.ptp(room, axis=1)
            / (ANY_PROPORTION_SPREAD if self.fine.template in ANY_PROPORTIONS else PROPORTION_SPREAD)
        ) ** 2
        if self.fine.curve is None or len(self.fine.curve) > MOST_RIMS:
            return odd
        # A rim at which the profile does not bend is a stripe on a simpler solid.
        steps = unit(np.diff(np.einsum("nik,bk->bni", self.fine.curve, parameters[:, : len(self.typical)]), axis=1))
        return odd + (USUAL_BEND / (np.abs(cross2(steps[:, :-1], steps[:, 1:])).min(1) + LEAST_BEND)) ** 2

    @cached_property
    def _signed(self) -> Bools:
        return ~self.fine.limits.any(0)

    @cached_property
    def convex(self) -> bool:
        shape = self.coarse
        vertices = shape.basis @ shape.nominal
        normals = shape.normals(vertices)
        return bool((vertices @ normals.T <= dot(normals, vertices[shape.loops[0][shape.loops[2]]]) + 1e-6).all())


def families_of(templates: Sequence[Template], curved: bool, lines: int) -> list[tuple[Kind, ...]]:
    """The curved or the planar templates that so many lines could show.

    Each family gets an atlas when it is first needed. The user's own templates come and go, so they are one.
    """
    alike = [template for template in templates if template.curved == curved]
    own = [template for template in alike if not template.source]
    simple = [template for template in own if curved or len(template.shape().edges) <= 2 * FEW_LINES]
    intricate = [template for template in own if lines > FEW_LINES and template not in simple]
    users = [template for template in alike if template.source]
    return [_kinds(tuple(family)) for family in (simple, intricate, users) if family]


@lru_cache(maxsize=8)
def _kinds(templates: tuple[Template, ...]) -> tuple[Kind, ...]:
    """The catalogue's curved ones come with turned profiles that no template has."""
    return (*map(_kind, templates), *(_revolutions() if templates[0].curved and not templates[0].source else ()))


def _kind(template: Template) -> Kind:
    rarity, form = ALONE.get(template.id, USUAL_ALONE), template.form
    shapes = template.shape(COARSE), template.shape(FINE)
    traits = template.curved, isinstance(form, Turned), isinstance(form, Prism)
    return Kind(*shapes, *traits, rarity, template.defaults, BASIC_SPREAD if rarity < USUAL_ALONE else RARE_SPREAD)


def _revolutions() -> list[Kind]:
    """Stacks of two and three cones, a cone between two cylinders, and a smooth outline."""
    return [
        _stack([0, 1, 2], [0.4, 0.6, 0.3, 0.5, 0.5]),
        _stack([0, 1, 2, 3], [0.35, 0.6, 0.25, 0.45, 0.45, 0.45, 0.45]),
        _stack([0, 0, 1, 1], [0.42, 0.18, 0.7, 0.35, 0.35]),
        _smooth(6),
    ]


def _stack(radii: list[int], typical: list[float]) -> Kind:
    """Rims with the parameters `radii` as their radii. The other parameters are the heights between them."""
    rows = np.eye(len(typical))
    heights = np.vstack([0 * rows[0], rows[max(radii) + 1 :].cumsum(0)])
    return _revolution(np.stack([rows[radii], heights], axis=1), np.array(typical), 0.35)


def _smooth(count: int) -> Kind:
    """The radius is a Bézier curve of the height."""
    blend = np.ones((17, 1))
    t = np.linspace(0, 1, len(blend))[:, None]
    for _ in range(count - 1):
        blend = np.hstack([(1 - t) * blend, 0 * t]) + np.hstack([0 * t, t * blend])
    profile = np.stack([np.hstack([blend, 0 * t]), np.hstack([0 * blend, t])], axis=1)
    typical = np.array([*[0.35] * count, 1.2])
    return _revolution(profile, typical, 0.55)


def _revolution(profile: Floats, typical: Floats, spread: float) -> Kind:
    limits = np.vstack([profile[:, 0], np.diff(profile[:, 1], axis=0)])
    coarse, fine = (replace(revolution(profile, typical, segments), limits=limits) for segments in (COARSE, FINE))
    return Kind(coarse, fine, True, True, False, ALONE["revolution"], typical, spread)
