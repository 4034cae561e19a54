"""The work on one file. These functions run in a worker, and write nothing outside its temporary folder."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import read_sketch, reconstruct, to_json
from ..solver.errors import E3DError

if TYPE_CHECKING:
    from ..solver.model import Model
    from ..solver.sketch import Sketch

WITHOUT_BLENDER = ("json", "png")
SPARE_ROOM = 1 << 16  # bytes: more than a disk that has just filled has left in its last blocks


@dataclass(frozen=True)
class Product:
    content: bytes
    parts: int
    unexplained: float  # the share of strokes or edges that no part accounts for


@dataclass(frozen=True)
class Survey:
    """What a .blend holds."""

    sketches: tuple[str, ...] = ()
    source: str = ""  # the name of the file that E3D made it from, unless it has been drawn in since


def convert(path: Path, name: str | None, format: str, templates: Sequence[Any]) -> Product:
    """From a sketch file, or the sketch called `name` in a .blend, to the content of an output file."""
    sketch = read_sketch(path) if name is None else _sketch_in_blend(path, name)
    model = reconstruct(sketch, templates)
    if not model.parts:
        raise E3DError("no solid was found in the drawing")
    share = len(model.unexplained) / len(sketch.edges or sketch.strokes)
    return Product(_content(sketch, model, format, path.name), len(model.parts), share)


def survey(path: Path) -> Survey:
    import bpy

    from ..e3d_addon.reading import MADE_FROM, sketches_in_blend

    sketches = sketches_in_blend(path)
    source = bpy.context.scene.get(MADE_FROM, "")
    is_as_made = source and len(sketches) == 1 and _is_solved(*sketches.values())
    return Survey(tuple(sketches), source if is_as_made else "")


def _is_solved(sources: list[Any]) -> bool:
    """Whether a sketch has just the strokes that its parts were made from."""
    import bpy

    from ..e3d_addon.reading.strokes import stroke_keys
    from ..e3d_addon.scene.record import record_of

    with suppress(E3DError):  # that sketch fails when it is read
        record = record_of(bpy.context.scene, sources[0])
        return record is not None and record.state.strokes == stroke_keys(sources)
    return False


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
            Path(folder, "room").write_bytes(os.urandom(SPARE_ROOM))
        except OSError as fault:
            raise E3DError(f"cannot write in the temporary folder: {fault.strerror}") from fault
        return path.read_bytes()
