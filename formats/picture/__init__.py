"""Scans and photos of line drawings. The page is the picture's pixels, from the bottom left.

`decoding` opens the file, `ink` tells the lines from the paper, `skeleton` thins them into branches between
junctions, and `strokes` joins the branches as a pen would have drawn them.
`ruling` spots lined and squared paper.
"""

from __future__ import annotations

from dataclasses import replace

from ...solver.errors import E3DError
from ...solver.sketch import Sketch
from .decoding import decode
from .ink import find_ink
from .ruling import ruling_darkness
from .strokes import strokes_of


def read(data: bytes) -> Sketch:
    grey, (width, height) = decode(data)
    ink, box = find_ink(grey)
    strokes = strokes_of(ink)
    if (floor := ruling_darkness(strokes, ink)) is not None:
        strokes = strokes_of(ink.darker_than(floor))
    if not strokes:
        raise E3DError("no lines were found in the picture")
    corner, opposite = box * (width, -height) + (0, height)
    scale = (opposite - corner) / ink.mask.shape[::-1]
    return Sketch(tuple(replace(stroke, points=corner + stroke.points * scale) for stroke in strokes))
