"""The work on one file. These functions run in a worker, and write nothing outside its temporary folder."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import read_sketch, reconstruct, to_json
from ..solver.errors import E3DError

if TYPE_CHECKING:
    from ..solver.model import Model
    from ..solver.sketch import Sketch

WITHOUT_BLENDER = ("json", "png")


@dataclass(frozen=True)
class Product:
    content: bytes
    parts: int
    unexplained: float  # the share of strokes or edges that no part accounts for


def convert(path: Path, name: str | None, format: str, templates: Sequence[Any]) -> Product:
    """From a sketch file, or the sketch called `name` in a .blend, to the content of an output file."""
    sketch = read_sketch(path) if name is None else _sketch_in_blend(path, name)
    model = reconstruct(sketch, templates)
    if not model.parts:
        raise E3DError("no solid was found in the drawing")
    share = len(model.unexplained) / len(sketch.edges or sketch.strokes)
    return Product(_content(sketch, model, format, path.name), len(model.parts), share)


def survey(path: Path) -> tuple[list[str], str]:
    """The names of the sketches in a .blend, and the name of the file that E3D made it from, if it did."""
    import bpy

    from ..e3d_addon.reading import sketches_in_blend

    return list(sketches_in_blend(path)), bpy.context.scene.get("e3d_source", "")


def load_templates(path: Path) -> tuple[Sequence[Any], Sequence[str]]:
    """The templates in a .blend, and why each of its other node groups is none."""
    from ..e3d_addon.library.probe import user_templates

    return user_templates(path)


def _sketch_in_blend(path: Path, name: str) -> Sketch:
    import bpy

    from ..e3d_addon.reading import sketches_in_blend
    from ..e3d_addon.reading.page import read_page

    sources = sketches_in_blend(path)[name]
    return read_page(sources, bpy.context.scene).sketch


def _content(sketch: Sketch, model: Model, format: str, source: str) -> bytes:
    if format == "json":
        return to_json(model).encode()
    if format == "png":
        from ..formats import preview

        return preview.png(sketch, model)
    from ..e3d_addon.export import save

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"model.{format}")
        try:
            save(sketch, model, path, format, source=source)
            # Some exporters cut a file short without a word when the disk fills. This write does not.
            Path(folder, "room").write_bytes(os.urandom(1 << 16))
        except OSError as fault:
            raise E3DError(f"cannot write in the temporary folder: {fault.strerror}") from fault
        return path.read_bytes()
