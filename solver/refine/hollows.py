"""A solid and the one cutter in it become a hollow template, such as a tube, a cup or a tray, where one fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..catalogue import Template
from ..catalogue.matching import laid, segments_of
from ..core.arrays import QUARTER_TURNS, Floats, Ints, components, dot, norm
from ..core.reading import Body, Correspondences, Reading
from ..core.shape import Shape
from .adjust import Adjusted
from .certainty import covariance
from .limits import adjust_within_limits
from .template_fits import TemplateFit, as_it_is, carried, independent, template_fits, whitener

GRAZING = 0.1  # a solid that holds less than this share of a cutter loses nothing if that is gone
TWO_PARTS = 4.0  # nats: one part is preferred to two
EITHER_WAY_UP = np.array([np.eye(3), np.diag([1.0, -1, -1])])
ALIKE = 0.2  # how far a vertex may be from its match, when both shells are stretched to a unit cube


def hollowed(reading: Reading, templates: Sequence[Template]) -> Reading:
    """The reading with each solid that has one cutter to itself, wholly inside it, as one part if a template fits."""
    bodies = reading.bodies
    for i, solid in enumerate(bodies):
        inside = [j for j, body in enumerate(bodies) if body.cuts(solid)]
        is_own = len(inside) == 1 and sum(bodies[inside[0]].share_in(b) > GRAZING for b in bodies if not b.cutter) == 1
        if is_own and (options := _options(solid, bodies[inside[0]], tuple(templates))):
            adjusted = adjust_within_limits(reading, steps=1)
            if fit := _best(adjusted, i, inside[0], options):
                merged = _merged(adjusted.reading, i, inside[0], fit)
                return hollowed(adjust_within_limits(merged).reading, templates)
    return reading


def _options(solid: Body, cutter: Body, templates: tuple[Template, ...]) -> list[tuple[Shape, Ints, Floats]]:
    """The hollow shapes that look like the pair: each with its vertex for each of theirs, and its rotation."""
    if (cutter.bounds[0] < solid.bounds[0] - 1e-6).any() or (cutter.bounds[1] > solid.bounds[1] + 1e-6).any():
        return []
    if segments_of(solid.shape) % 4:
        return []
    ours = [_stretched(body.vertices @ solid.rotation) for body in (solid, cutter)]
    found = []
    for shape, shells in _hollow_shapes(templates, segments_of(solid.shape)):
        if [len(shell) for shell in shells] == [len(points) for points in ours]:
            for turn in EITHER_WAY_UP if solid.shape.curved else QUARTER_TURNS:
                theirs = [_stretched(shape.basis[shell] @ shape.nominal @ turn.T) for shell in shells]
                distances = [norm(a[:, None] - b) for a, b in zip(ours, theirs, strict=True)]
                order = np.concatenate([s[d.argmin(1)] for s, d in zip(shells, distances, strict=True)])
                if len(set(order)) == len(order) and max(d.min(1).max() for d in distances) < ALIKE:
                    found.append((shape, order, solid.rotation @ turn))
    return found


def _stretched(points: Floats) -> Floats:
    return (points - points.min(0)) / (np.ptp(points, axis=0) + 1e-12)


@lru_cache(maxsize=16)
def _hollow_shapes(templates: tuple[Template, ...], segments: int) -> list[tuple[Shape, list[Ints]]]:
    """The shapes that fall into an outer and an inner shell when their flat rims are cut, with those vertices."""
    found = []
    for shape in (template.shape(segments) for template in templates if template.curved == bool(segments)):
        points = shape.basis @ shape.nominal
        left, right = shape.normals(points)[shape.sides.T]
        label = components(len(points), shape.edges[dot(left, right) < 1 - 1e-9])
        if label.max() == 1:
            shells = [np.flatnonzero(label == i) for i in range(2)]
            found.append((shape, sorted(shells, key=lambda shell: -np.ptp(points[shell], axis=0).sum())))
    return found


def _best(adjusted: Adjusted, i: int, j: int, options: list[tuple[Shape, Ints, Floats]]) -> TemplateFit | None:
    """The best of the options, if it is better than the two bodies."""
    solid, cutter = adjusted.reading.bodies[i], adjusted.reading.bodies[j]
    pair = _as_one(solid, cutter)
    own = np.concatenate([np.arange(adjusted.starts[k], adjusted.starts[k + 1]) for k in (i, j)])
    whiten = whitener(pair, np.pad(covariance(adjusted)[np.ix_(own, own)], (0, 3)))
    found = [
        fit
        for shape, order, turn in options
        for fit in template_fits(pair, laid(shape, tuple(order)), turn[None], whiten, False)
    ]
    best = min(found, key=lambda fit: fit.cost, default=None)
    return best if best and best.cost < as_it_is(pair, whiten) + TWO_PARTS else None


def _as_one(solid: Body, cutter: Body) -> Body:
    """A body with the vertices and correspondences of both, whose parameters are their two states. It has no faces."""
    first, second = (body.linear(body.shape.basis) for body in (solid, cutter))
    basis = np.concatenate(
        [np.pad(first, ((0, 0), (0, 0), (0, second.shape[2]))), np.pad(second, ((0, 0), (0, 0), (first.shape[2], 0)))]
    )
    state, later = (
        np.r_[solid.state, cutter.state],
        replace(cutter.correspondences, ends=cutter.correspondences.ends + len(first)),
    )
    correspondences = Correspondences.joined([solid.correspondences, later])
    shape = Shape(basis, (), np.zeros(0, int), state, np.zeros((0, len(state))))
    return Body(shape, state, np.zeros(3), correspondences=correspondences, edges=solid.edges | cutter.edges)


def _merged(reading: Reading, i: int, j: int, fit: TemplateFit) -> Reading:
    solid, cutter = reading.bodies[i], reading.bodies[j]
    outer, inner = np.split(fit.order, [len(solid.vertices)])
    constraints = carried(carried(reading.constraints, i, solid, fit.body, outer), j, cutter, fit.body, inner)
    number = [k - (k > j) for k in range(len(reading.bodies))]
    number[j] = number[i]
    whole = replace(fit.body, alternatives=(replace(solid, alternatives=()),))
    bodies = tuple(whole if k == i else body for k, body in enumerate(reading.bodies) if k != j)
    constraints = tuple(tuple((number[k], row) for k, row in constraint) for constraint in constraints)
    return replace(reading, bodies=bodies, constraints=independent(constraints, bodies))
