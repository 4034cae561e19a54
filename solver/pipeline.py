"""The solver, start to finish."""

from __future__ import annotations

from collections.abc import Sequence

from .catalogue import CATALOGUE, Template
from .errors import E3DError
from .finish.model import model_of
from .model import Model
from .reading import Reading
from .refine.hollows import hollowed
from .refine.naming import name
from .refine.relations import relate
from .scene.clusters import clusters
from .scene.outlook import lens_for, lens_within, levelled
from .select.choose import choose
from .sketch import Sketch
from .trace import trace


def reconstruct(sketch: Sketch, extra_templates: Sequence[Template] = ()) -> Model:
    """The parts that a sketch shows. `extra_templates` are recognised along with the catalogue's."""
    templates = (*CATALOGUE.values(), *extra_templates)
    drawing = trace(sketch)
    objects = clusters(drawing)
    lens, in_known_world = lens_for(drawing, objects, sketch.camera)
    chosen = [
        (part, reading) for part in objects if (reading := choose(part, lens_within(lens, drawing, part), templates))
    ]
    if not chosen:
        raise E3DError("The lines do not show a solid: draw it from a corner, so that two or three sides show.")
    refined = [(part, refine(reading, templates)) for part, reading in levelled(chosen, lens)]
    return model_of(sketch, refined, in_known_world)


def refine(reading: Reading, templates: Sequence[Template]) -> Reading:
    """Give each body its simplest template and make what nearly holds exact, which may make a simpler one fit."""
    loose = reading.view.loose
    return hollowed(name(relate(name(reading, templates, loose), loose), templates, loose), templates, loose)
