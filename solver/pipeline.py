"""The solver, start to finish."""

from __future__ import annotations

from collections.abc import Sequence

from .catalogue import CATALOGUE, Template
from .finish.model import model_of
from .model import Model
from .reading import Reading
from .refine.hollows import hollowed
from .refine.naming import name
from .refine.relations import relate
from .scene.backdrop import Backdrop
from .scene.objects import sightings_of
from .scene.outlook import Outlook
from .sketch import Sketch
from .trace import trace


def reconstruct(sketch: Sketch, extra_templates: Sequence[Template] = ()) -> Model:
    """The parts that a sketch shows. `extra_templates` are recognised along with the catalogue's."""
    templates = (*CATALOGUE.values(), *extra_templates)
    drawing = trace(sketch)
    backdrop = Backdrop.of(drawing)
    sightings, outlook = sightings_of(backdrop, Outlook.of(drawing, sketch.camera), templates)
    return model_of(sketch, [(part, refine(reading, templates)) for part, reading in sightings], backdrop, outlook)


def refine(reading: Reading, templates: Sequence[Template]) -> Reading:
    """Give each body its simplest template and make what nearly holds exact, which may make a simpler one fit."""
    loose = reading.view.loose
    named = name(reading, templates, loose)
    related = relate(named, loose)
    return hollowed(named if related is named else name(related, templates, loose), templates, loose)
