"""Files in and out: sketch JSON, SVG and pictures are read, and result JSON is written. No bpy."""

from __future__ import annotations

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ..libraries import require
from ..solver.errors import E3DError
from . import limits

if TYPE_CHECKING:
    from ..solver.sketch import Sketch

# Each reader is a module with `read(data: bytes) -> Sketch`. It is imported on first use, with its libraries.
READERS = {".json": "sketch_json", ".svg": "svg", ".svgz": "svgz"}
READERS |= dict.fromkeys((".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff"), "picture")

# What the result file and the preview picture have in their first bytes.
SIGNATURES = (b'"e3d_result"', b"tEXtSoftware\0E3D")
SIGNED_WITHIN = 64  # bytes: past a PNG's header, or the indent of a JSON file that was laid out again


def read_sketch(path: str | os.PathLike[str]) -> Sketch:
    """The drawing in a JSON, SVG or picture file. The message of an E3DError does not repeat the file's name."""
    path = Path(path)
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise E3DError(f"not a kind of file that E3D reads ({', '.join(READERS)})")
    if reader == "picture":
        require("skimage", "reading a picture")
    try:
        limits.FILE_BYTES.check(path.stat().st_size)
        data = path.read_bytes()
    except OSError as fault:
        raise E3DError(f"cannot read the file: {fault.strerror}") from fault
    if not data:
        raise E3DError("the file is empty")
    sketch: Sketch = import_module(f".{reader}", __name__).read(data)
    if not sketch.edges and not any(len(stroke.points) for stroke in sketch.strokes):
        raise E3DError("there are no strokes in the file")
    return sketch


def made_by_e3d(path: Path) -> bool:
    """Whether a file is a result or a preview, which an earlier run may have left among the sketches."""
    try:
        with path.open("rb") as file:
            start = file.read(SIGNED_WITHIN)
    except OSError:
        return False
    return any(signature in start for signature in SIGNATURES)
