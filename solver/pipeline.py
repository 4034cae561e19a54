"""The solver, start to finish. Each stage is a folder."""

from __future__ import annotations

from collections.abc import Sequence

from .cameras.outlook import Outlook
from .catalogue import CATALOGUE, Template
from .checks import checked
from .finish import finish
from .finish.openings import with_openings
from .model import Model
from .referee import Referee
from .referee.subjects import believed, plain_part, subjects_of
from .refine import refine
from .scene import Scene
from .scene.backdrop import Backdrop
from .select import select
from .sketch import Sketch
from .trace import trace


def reconstruct(sketch: Sketch, extra_templates: Sequence[Template] = ()) -> Model:
    """The parts that a sketch shows. `extra_templates` are recognised along with the catalogue's."""
    sketch, templates = checked(sketch), (*CATALOGUE.values(), *extra_templates)
    drawing = trace(sketch)  # strokes become edges
    scene = Scene.of(believed(Backdrop.of(drawing), sketch))  # edges fall into a backdrop and objects
    subjects = subjects_of(sketch, scene)  # and strokes into what the network may look at
    given = Outlook.of(drawing, sketch.camera)  # what is known of the view
    exact, outlook = select(plain_part(scene, subjects), given, templates)  # the best of what `propose` offers
    exact = refine(exact, outlook, templates)  # one way up, exact relations and the simplest templates
    sightings, outlook = Referee(sketch, scene, given, templates).decide(subjects, exact, outlook)  # or a `blockout`
    model = finish(sketch, sightings, scene.backdrop, outlook)  # parts on the ground, and their camera
    return with_openings(model)  # closed marks become recesses
