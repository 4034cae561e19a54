"""The solver, start to finish."""

from __future__ import annotations

from collections.abc import Sequence

from .catalogue import CATALOGUE, Template
from .drawing import Drawing
from .errors import E3DError
from .finish.model import model_of
from .finish.world import camera_of, centred, known_view, stand
from .model import Model
from .reading import Reading
from .refine.naming import name
from .refine.relations import relate
from .select.choose import choose
from .sketch import Sketch
from .trace import trace
from .view import View


def reconstruct(sketch: Sketch, extra_templates: Sequence[Template] = ()) -> Model:
    """The parts that a sketch shows. `extra_templates` are recognised along with the catalogue's."""
    templates = (*CATALOGUE.values(), *extra_templates)
    drawing = trace(sketch)
    reading = read_object(drawing, known_view(sketch.camera, drawing), templates)
    camera = camera_of(reading, drawing)
    (bodies,), camera = centred([stand(reading, drawing, camera, 0.0)], camera)
    return model_of(sketch, [(bodies, drawing)], camera, False)


def read_object(drawing: Drawing, lens: View | None, templates: Sequence[Template]) -> Reading:
    reading = choose(drawing, lens, templates)
    if reading is None:
        raise E3DError("the lines do not show a solid: draw it from a corner, so that two or three sides show")
    return name(relate(name(reading, templates)), templates)
