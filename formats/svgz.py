"""SVG that has been compressed with gzip."""

from __future__ import annotations

import gzip
import io
import zlib

from ..solver.errors import E3DError
from ..solver.sketch import Sketch
from . import limits, svg


def read(data: bytes) -> Sketch:
    try:
        with gzip.open(io.BytesIO(data)) as file:
            text = file.read(limits.FILE_BYTES.most + 1)
    except (OSError, EOFError, zlib.error) as fault:
        raise E3DError(f"not a compressed SVG file, or cut off: {fault}") from fault
    limits.FILE_BYTES.check(len(text))
    return svg.read(text)
