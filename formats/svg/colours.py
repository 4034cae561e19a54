"""CSS colours as sRGB, and how well one shows on another."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

Colour = tuple[float, float, float]

WHITE, BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
NO_CONTRAST = 0.04  # a colour this near to the paper's does not show
LAB_SPACES = ("lab", "lch", "oklab", "oklch", "xyz-d50", "xyz-d65")  # those that tinycss2 takes no further than Lab


@dataclass(frozen=True)
class Paint:
    colour: Colour | None  # None for a gradient, a pattern, or a colour that the file leaves to its viewer
    opacity: float


@lru_cache(maxsize=256)
def parse_paint(text: str) -> Paint:
    """The first colour in a value, which may go on with `icc-color()`, or with the rest of a `background`."""
    if not text.lower().startswith("url"):
        for token in tinycss2.parse_component_value_list(text):
            with suppress(ValueError):  # tinycss2 raises it for an empty `color()`
                if (colour := parse_color(token)) and not isinstance(colour, str):
                    return Paint(_srgb(colour), colour.alpha)
    return Paint(None, 1.0)


def contrast(paint: Paint | None, paper: Colour | None) -> float:
    """From 0, where it does not show, to 1. What cannot be told is taken to show."""
    if paint is None or paint.colour is None or paper is None:
        return float(paint is not None)
    difference = max(abs(ours - its) for ours, its in zip(paint.colour, paper, strict=True))
    return difference if difference > NO_CONTRAST else 0.0


def _srgb(colour: Any) -> Colour:
    """A wider RGB space is taken for sRGB: their black and white agree, and the rest is near enough to tell ink by."""
    if colour.space in LAB_SPACES:
        from PIL import Image

        light, *hue = colour.to("lab").coordinates
        pixel = tuple(round(min(max(value, 0), 255)) for value in (2.55 * light, 128 + hue[0], 128 + hue[1]))
        channels = [value / 255 for value in Image.new("LAB", (1, 1), pixel).convert("RGB").tobytes()]
    else:
        channels = colour.to("srgb" if colour.space in ("hsl", "hwb") else colour.space).coordinates
    red, green, blue = (min(max(float(channel), 0.0), 1.0) for channel in channels)
    return red, green, blue
