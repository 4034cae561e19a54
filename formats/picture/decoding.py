"""From a picture file to shades of grey. What a viewer shows whole is read, and what is cut off is refused."""

from __future__ import annotations

import io
import itertools
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from PIL import Image, ImageSequence

from ...solver.errors import E3DError
from .. import limits
from .transparency import flattened

FORMATS = ("PNG", "JPEG", "WEBP", "TIFF")
FAULTS = (OSError, SyntaxError, ValueError, TypeError, LookupError, EOFError, struct.error)  # Pillow's, on damage
DECODED_SIZE = 3000  # pixels on the longer side that are enough, even for a small drawing on a large sheet
ORIENTATION_TAG, SUBFILE_TAG = 0x112, 0xFE
TURNS = dict(zip(range(2, 9), map(Image.Transpose, (0, 3, 1, 5, 4, 6, 2)), strict=True))  # by the tag's value
QUARTER_TURNS = (5, 6, 7, 8)  # the tag's values that swap width and height
MOST_THUMBNAILS = 32  # in a TIFF: each is half the size of the last
PNG_START, JPEG_START, JPEG_SCAN, JPEG_END = b"\x89PNG\r\n\x1a\n", b"\xff\xd8", b"\xff\xda", b"\xff\xd9"
PNG_PIXELS, PNG_EXTRAS = (b"IHDR", b"PLTE", b"IDAT", b"IEND"), (b"tRNS", b"eXIf")


def decode(data: bytes) -> tuple[Image.Image, tuple[int, int]]:
    """The picture, turned as its tag says and perhaps made smaller, and its full size."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if data.startswith(PNG_START):
                return _decoded(b"".join([PNG_START, *_chunks_that_show(data)]))
            if data.startswith(JPEG_START) and data.rfind(JPEG_END) < data.rfind(JPEG_SCAN):
                return _without_an_end(data)
            return _decoded(data)
    except Image.DecompressionBombError as fault:
        raise limits.PIXELS.refusal() from fault
    except Image.UnidentifiedImageError as fault:
        raise E3DError("not a PNG, JPEG, WebP or TIFF picture") from fault
    except FAULTS as fault:
        raise E3DError(f"the picture is damaged: {fault}") from fault


def _chunks_that_show(png: bytes) -> Iterator[bytes]:
    """Viewers pass over a note or a colour profile that is damaged or huge, and Pillow does not."""
    start = len(PNG_START)
    while start < len(png) and (kind := png[start + 4 : start + 8]).isalpha():
        chunk = png[start : start + 12 + int.from_bytes(png[start : start + 4])]
        if kind in PNG_PIXELS or (kind in PNG_EXTRAS and zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:])):
            yield chunk
        start += len(chunk)


def _without_an_end(jpeg: bytes) -> tuple[Image.Image, tuple[int, int]]:
    """It is whole if what comes after it makes no difference."""
    one, other = (_decoded(jpeg.removesuffix(b"\xff") + filler * 64 + JPEG_END) for filler in (b"\0", b"\x55"))
    if one[0].tobytes() != other[0].tobytes():
        raise E3DError("the picture is damaged: the file is cut off")
    return one


def _decoded(data: bytes) -> tuple[Image.Image, tuple[int, int]]:
    picture = Image.open(io.BytesIO(data), formats=FORMATS)
    if picture.format == "TIFF":
        _seek_the_page(picture)
    width, height = picture.size
    limits.PIXELS.check(width * height)
    share = min(DECODED_SIZE / max(width, height), 1)
    picture.draft("L", (int(width * share) or 1, int(height * share) or 1))  # a JPEG decodes faster when small
    picture.load()  # this turns a TIFF, and takes its tag away
    grey, tag = _grey(picture), None
    with suppress(*FAULTS):  # viewers pass over tags that are damaged
        tag = picture.getexif().get(ORIENTATION_TAG)
    return grey.transpose(TURNS[tag]) if tag in TURNS else grey, (height, width) if tag in QUARTER_TURNS else (
        width,
        height,
    )


def _seek_the_page(tiff: Image.Image) -> None:
    frames = itertools.islice(ImageSequence.Iterator(tiff), MOST_THUMBNAILS)
    pages = [frame.tell() for frame in frames if not frame.getexif().get(SUBFILE_TAG, 0) & 1]
    if len(pages) > 1:
        raise E3DError("the TIFF has several pages or layers: save the drawing as a single one")
    tiff.seek(min(pages, default=0))


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # more than 8 bits, which Pillow would clip
        shades = np.nan_to_num(np.asarray(picture, np.float32), posinf=0).clip(0)
        return Image.fromarray((shades * (255 / (shades.max() or 1))).astype(np.uint8))
    if picture.mode == "LAB":
        return picture.getchannel("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    return flattened(*picture.convert("RGBA").convert("LA").split())
