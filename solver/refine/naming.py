"""Each body becomes the simplest template that the drawing cannot tell from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import FREE_FORMS, Template
from ..catalogue.matching import Matches, matches, segments_of
from ..catalogue.rarity import LYING, STANDS, rarity
from ..core.arrays import QUARTER_TURNS
from ..core.reading import Body, Reading
from .certainty import covariance
from .limits import adjust_within_limits
from .template_fits import (
    FAR_FETCHED,
    TURNED,
    TemplateFit,
    Whiten,
    as_it_is,
    carried,
    independent,
    rough_rotations,
    template_fits,
    whitener,
)

FREE_FORM, PLAIN_MESH = 5.0, 12.0  # nats: a template is preferred to a free form, and that to a plain mesh
ALTERNATIVES = 3


def name(reading: Reading, templates: Sequence[Template]) -> Reading:
    """The reading with its bodies named, each with the next best names as its alternatives."""
    found = [_matches(body, templates) for body in reading.bodies]
    if not any(found):
        return reading
    adjusted = adjust_within_limits(reading, steps=1)
    spread, reading = covariance(adjusted), adjusted.reading
    bodies, constraints = list(reading.bodies), reading.constraints
    for i, (body, match) in enumerate(zip(reading.bodies, found, strict=True)):
        if match:
            own = slice(adjusted.starts[i], adjusted.starts[i + 1])
            best, *others = _names(body, match, whitener(body, spread[own, own]))
            bodies[i] = replace(best.body, alternatives=_alternatives(best, others, body))
            if best.body is not body:
                constraints = carried(constraints, i, body, best.body, best.order)
    if any(old.shape is not new.shape for old, new in zip(reading.bodies, bodies, strict=True)):
        renamed = adjust_within_limits(
            replace(reading, bodies=tuple(bodies), constraints=independent(constraints, bodies))
        )
        # Names that each fit may still be at odds with each other, through the constraints.
        reading = reading if renamed.is_at_odds_with(adjusted) else renamed.reading
    else:
        reading = replace(reading, bodies=tuple(bodies), constraints=constraints)
    return replace(reading, bodies=tuple(map(_with_alternatives_in_place, reading.bodies)))


def _matches(body: Body, templates: Sequence[Template]) -> Matches | None:
    """The templates with the body's faces and no more freedom."""
    shape = body.shape
    segments = segments_of(shape)
    match = matches(shape.faces, templates, segments) if segments % 4 == 0 else None
    if match is None and shape.template == "extrusion" and shape.curved:
        match = matches(shape.faces, templates)
    return None if match is None else match[match.sizes <= shape.size] or None


def _names(body: Body, match: Matches, whiten: Whiten) -> list[TemplateFit]:
    """The body itself and the best pose of each template, cheapest first."""
    shape, free = body.shape, body.shape.template in (None, *FREE_FORMS)
    cost = as_it_is(body, whiten)
    if free:
        cost += FREE_FORM if shape.template else PLAIN_MESH
    else:
        cost += rarity(shape) + LYING * (body.rotation[2, 2] < STANDS)
    names = [TemplateFit(cost - 1e-6, body, np.arange(len(shape.basis)))]
    rotations = rough_rotations(body, match)
    frame = np.eye(3) if np.abs(body.rotation).max(0).min() > 1 - 1e-9 else body.rotation
    square = frame @ QUARTER_TURNS[np.einsum("bij,qij->bq", frame.T @ rotations, QUARTER_TURNS).argmax(1)]
    names += template_fits(body, match, square, whiten, turn=False)
    if free and min(name.cost for name in names) > cost - TURNED:
        names += template_fits(body, match, rotations, whiten, turn=True)
    best: dict[str | None, TemplateFit] = {}
    for option in sorted(names, key=lambda name: name.cost):
        best.setdefault(option.body.shape.template, option)
    return list(best.values())


def _alternatives(best: TemplateFit, others: list[TemplateFit], old: Body) -> tuple[Body, ...]:
    """The next best names, then the readings that the body came with."""
    near = [other.body for other in others if other.cost < best.cost + FAR_FETCHED]
    kinds = {(best.body.shape.template, best.body.cutter, old.edges): best.body}
    for body in (*near, *old.alternatives):
        kinds.setdefault((body.shape.template, body.cutter, body.edges), replace(body, alternatives=()))
    return tuple(kinds.values())[1 : ALTERNATIVES + 1]


def _with_alternatives_in_place(body: Body) -> Body:
    """Alternatives of the same lines follow the body to where the fit has put it."""
    middle = body.bounds.mean(0)
    placed = (
        replace(other, position=other.position + middle - other.bounds.mean(0)) if other.edges == body.edges else other
        for other in body.alternatives
    )
    return replace(body, alternatives=tuple(placed))
