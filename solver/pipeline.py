"""The solver, start to finish. Each stage is a folder."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial

from .cameras.outlook import Outlook
from .catalogue import CATALOGUE, FREE_FORMS, Template
from .checks import checked
from .core.drawing import Drawing
from .finish import finish
from .finish.hints import with_hints
from .finish.openings import with_openings
from .model import Model
from .referee import Referee
from .referee.subjects import is_tidy, subjects_of
from .refine import refine
from .scene import Scene
from .select import select
from .shot import read_shot
from .shot.labelling import Page
from .sketch import Sketch
from .trace import trace


def reconstruct(sketch: Sketch, extra_templates: Sequence[Template] = ()) -> Model:
    """The parts that a sketch shows. `extra_templates` are recognised along with the catalogue's."""
    templates = (*CATALOGUE.values(), *extra_templates)
    whole = checked(sketch, {*FREE_FORMS, *(template.id for template in templates)})
    sketch = whole.as_hinted()
    drawing = trace(sketch)  # strokes become edges
    page = Page.of(sketch)  # unless it shows a lone object, each stroke gets a label and a thing
    model = page and read_shot(page, partial(read, templates=templates, in_a_scene=True))
    model = model or read(sketch, drawing, templates)
    return with_hints(with_openings(model), whole, templates)  # closed marks become recesses


def read(sketch: Sketch, drawing: Drawing, templates: Sequence[Template], in_a_scene: bool = False) -> Model:
    """The objects of a checked sketch, which was traced as `drawing`."""
    scene = Scene.of(drawing)  # edges fall into a backdrop and objects
    subjects = subjects_of(sketch, scene)  # and strokes into what the network may look at
    given = Outlook.of(drawing, sketch.camera)  # what is known of the view
    exact, outlook = select(scene, given, templates, cache(lambda: is_tidy(scene, subjects)))  # the best of `propose`
    exact = refine(exact, outlook, templates)  # one way up, exact relations and the simplest templates
    sightings, outlook = Referee(sketch, scene, given, templates).decide(subjects, exact, outlook)  # or a `blockout`
    return finish(sketch, sightings, outlook, in_a_scene)  # parts on the ground, and their camera
