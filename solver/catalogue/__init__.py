"""The 112 templates and the three free forms. To add a template, add one entry to a family in `families`."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.shape import Shape
from ..model import Part
from .families import TEMPLATES
from .free import FREE_FORMS, extrusion, revolution, sweep
from .template import SEGMENTS, Dimension, Template

__all__ = [
    "CATALOGUE",
    "FREE_FORMS",
    "Dimension",
    "Template",
    "default_part",
    "extrusion",
    "make_part",
    "revolution",
    "sweep",
]

CATALOGUE: dict[str, Template] = {template.id: template for template in TEMPLATES}


def make_part(
    template: str | Template,
    parameters: dict[str, float],
    matrix: Floats,
    curve: Floats | None = None,
    segments: int = SEGMENTS,
    **fields: Any,
) -> Part:
    """A part with its mesh in the world. `template` is an id, a free form's name, or a user's own template.

    Dimensions past a limit are brought back to it. `fields` are the other fields of `Part`.
    """
    if isinstance(template, str) and template in FREE_FORMS:
        curve = np.asarray(curve, float)
        shape, values = _free_shape(template, parameters, curve, segments), np.ones(1)
    else:
        template = CATALOGUE[template] if isinstance(template, str) else template
        shape = template.shape(segments)
        values = template.clamp(np.array([parameters[d.name] for d in template.dimensions], float))
    parameters = {name: float(row @ values) for name, row in shape.dimensions.items()}
    vertices = shape.basis @ values @ matrix[:3, :3].T + matrix[:3, 3]
    return Part(shape.template, parameters, matrix, vertices, shape.faces, curve, source=shape.source, **fields)


def default_part(id: str) -> Part:
    """A template or a free form as it is when new, at the origin."""
    entry = CATALOGUE.get(id) or FREE_FORMS[id]
    curve = np.array(FREE_FORMS[id].example) if id in FREE_FORMS else None
    return make_part(id, {d.name: d.default for d in entry.dimensions}, np.eye(4), curve)


def _free_shape(name: str, parameters: dict[str, float], curve: Floats, segments: int) -> Shape:
    """A free form whose only parameter is its scale."""
    one = np.ones(1)
    if name == "extrusion":
        return extrusion(curve[..., None], parameters["depth"] * one, one)
    if name == "revolution":
        return revolution(curve[..., None], one, segments)
    return sweep(curve[..., None], parameters["radius"] * one, one, segments)
