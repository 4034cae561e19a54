"""Make readings exact: one way up for all, relations that hold, and the simplest template for each part."""

from __future__ import annotations

from collections.abc import Sequence

from ..cameras.outlook import Outlook
from ..catalogue import Template
from ..core.reading import Reading, Sighting
from .hollows import hollowed
from .level import agreed
from .naming import name
from .relations import relate


def refine(sightings: list[Sighting], outlook: Outlook, templates: Sequence[Template]) -> list[Sighting]:
    return [(drawing, refined(reading, templates)) for drawing, reading in agreed(sightings, outlook)]


def refined(reading: Reading, templates: Sequence[Template]) -> Reading:
    """Give each body its simplest template and make what nearly holds exact, which may make a simpler one fit."""
    named = name(reading, templates)
    related = relate(named)
    return hollowed(named if related is named else name(related, templates), templates)
