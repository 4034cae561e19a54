"""What to put behind a picture that is partly transparent, so that its lines show."""

from __future__ import annotations

import numpy as np
from PIL import Image

from .ink import borders

SHOWS = 32  # of 255: with less alpha a pixel is a soft edge or a drop shadow, and its shade means little
LIGHT = 200  # of 255: a lighter line is all but lost on white
SHEET = 0.8  # what fills this share of the box round it is paper, though it be turned a little, and not lines


def flattened(grey: Image.Image, alpha: Image.Image) -> Image.Image:
    return Image.composite(grey, Image.new("L", grey.size, _backdrop(grey, alpha)), alpha)


def _backdrop(grey: Image.Image, alpha: Image.Image) -> int:
    """More of the sheet's own shade, or else black behind light lines and white behind others."""
    mask = alpha.point(lambda value: value > SHOWS)
    box = mask.getbbox()
    shades, shown = np.asarray(grey.crop(box)), np.asarray(mask.crop(box), bool)
    if shown.mean() > SHEET:
        counts = np.cumsum(grey.histogram(mask))
        return int(np.searchsorted(counts, counts[-1] / 2))
    # Outlines are compared, not areas: dark lines on light faces or in a light halo are the drawing, however thin.
    is_mostly_light = borders(shown & (shades <= LIGHT)) < borders(shown) / 2
    return 0 if is_mostly_light else 255
