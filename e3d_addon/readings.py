"""A part's readings as ways to give a flat outline depth: turned, extruded or rounded."""

from __future__ import annotations

from ..solver.catalogue import CATALOGUE
from ..solver.catalogue.forms import Turned
from ..solver.model import Part

FORMS = ("Turned", "Extruded", "Rounded")
NAMED = {"revolution": "Turned", "extrusion": "Extruded", "spheroid": "Rounded", "rounded_box": "Rounded"}


def forms_of(part: Part) -> dict[str, int | None]:
    """The forms that a part can be switched between, if there are two or more.

    Each has the number of its best alternative, or None if it is the part as it is now.
    """
    found: dict[str | None, int | None] = {_form(part): None}
    for i, other in enumerate(part.alternatives):
        if bool(other.cuts) == bool(part.cuts):
            found.setdefault(_form(other), i)
    forms = {name: found[name] for name in FORMS if name in found}
    return forms if len(forms) > 1 else {}


def _form(part: Part) -> str | None:
    template = CATALOGUE.get(part.template or "")
    return NAMED.get(part.template or "", "Turned" if template and isinstance(template.form, Turned) else None)
