"""Scans and photos of line drawings. The page is the picture's pixels, from the bottom left.

`ink` tells the lines from the paper, `skeleton` thins them into branches between junctions, and `strokes` joins
the branches as a pen would have drawn them. `ruling` spots lined and squared paper.
"""

from __future__ import annotations

import io
import warnings
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from ...solver.errors import E3DError
from ...solver.sketch import Sketch
from .. import limits
from .ink import find_ink
from .ruling import ruling_darkness
from .strokes import strokes_of
from .transparency import flattened

DECODED_SIZE = 3000  # pixels on the longer side that are enough, even for a small drawing on a large sheet
ORIENTATION_TAG = 0x112
QUARTER_TURNS = (5, 6, 7, 8)  # the tag's values that swap width and height


def read(data: bytes) -> Sketch:
    grey, (width, height) = _decode(data)
    ink, box = find_ink(grey)
    strokes = strokes_of(ink)
    if (floor := ruling_darkness(strokes, ink)) is not None:
        strokes = strokes_of(ink.darker_than(floor))
    if not strokes:
        raise E3DError("no lines were found in the picture")
    corner, opposite = box * (width, -height) + (0, height)
    scale = (opposite - corner) / ink.mask.shape[::-1]
    return Sketch(tuple(replace(stroke, points=corner + stroke.points * scale) for stroke in strokes))


def _decode(data: bytes) -> tuple[Image.Image, tuple[int, int]]:
    """The picture in shades of grey, turned as its tag says and perhaps made smaller, and its full size."""
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
            width, height = picture.size
            limits.PIXELS.check(width * height)
            share = min(DECODED_SIZE / max(width, height), 1)
            picture.draft("L", (int(width * share) or 1, int(height * share) or 1))  # a JPEG decodes faster when small
            if picture.getexif().get(ORIENTATION_TAG) in QUARTER_TURNS:
                width, height = height, width
            ImageOps.exif_transpose(picture, in_place=True)
            return _grey(picture), (width, height)
    except Image.DecompressionBombError as fault:
        raise limits.PIXELS.refusal() from fault
    except Image.UnidentifiedImageError as fault:
        raise E3DError("not a PNG or JPEG picture") from fault
    except (OSError, SyntaxError, ValueError) as fault:
        raise E3DError(f"the picture is damaged: {fault}") from fault


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits, which Pillow would clip
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("L")
    return flattened(*picture.convert("RGBA").convert("LA").split())
