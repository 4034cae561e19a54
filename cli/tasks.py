"""The work on one file. These functions run in a worker, and write nothing outside its temporary folder."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import read_sketch, reconstruct, to_json
from ..solver.errors import E3DError

if TYPE_CHECKING:
    from ..e3d_addon.scene.record import Record
    from ..solver.model import Model
    from ..solver.sketch import Sketch

WITHOUT_BLENDER = ("json", "png")
SPARE_ROOM = 1 << 16  # bytes: more than a disk that has just filled has left in its last blocks


@dataclass(frozen=True)
class Product:
    content: bytes
    parts: int
    unexplained: float  # the share of strokes or edges that no part accounts for
    confidence: float


@dataclass(frozen=True)
class Survey:
    """What a .blend holds."""

    sketches: tuple[tuple[str, int | None], ...] = ()  # each name, with a keyframe if it is not the current drawing
    source: str = ""  # the name of the file that E3D made it from, unless it has been worked on since


def convert(path: Path, name: str | None, format: str, templates: Sequence[Any], frame: int | None = None) -> Product:
    """From a sketch file, or the sketch called `name` in a .blend on a frame, to the content of an output file."""
    if name is None:
        return _solved(read_sketch(path), format, templates, path.name)
    from ..e3d_addon.holdings import held_record
    from ..e3d_addon.reading import sketches_in_blend
    from ..e3d_addon.reading.page import read_page

    found = sketches_in_blend(path)[name]
    found.show(frame)
    if record := held_record(found.scene, found.sources, templates):
        return _held(record, format, path.name)
    return _solved(read_page(found.sources, found.scene).sketch, format, templates, path.name)


def survey(path: Path, only_current: bool = True) -> Survey:
    import bpy

    from ..e3d_addon.provenance import made_from
    from ..e3d_addon.reading import sketches_in_blend

    sketches, source = sketches_in_blend(path, only_current), made_from(bpy.context.scene)
    return Survey(tuple((name, frame) for name, one in sketches.items() for frame in one.frames(only_current)), source)


def load_templates(path: Path) -> tuple[Sequence[Any], Sequence[str]]:
    """The templates in a .blend, and why each of its other node groups is none."""
    from ..e3d_addon.library.probe import user_templates

    return user_templates(path)


def _solved(sketch: Sketch, format: str, templates: Sequence[Any], source: str) -> Product:
    model = reconstruct(sketch, templates)
    if not model.parts:
        raise E3DError("no solid was found in the drawing")
    if format in WITHOUT_BLENDER:
        return _product(_without_blender(sketch, model, format), sketch, model)
    from ..e3d_addon.export import save

    return _product(_written(format, lambda path: save(sketch, model, path, format, source)), sketch, model)


def _held(record: Record, format: str, source: str) -> Product:
    """From the parts that a .blend has, with the artist's work on them."""
    from ..e3d_addon.export import save_held
    from ..e3d_addon.holdings import held_model
    from ..e3d_addon.reading.page import Page
    from ..e3d_addon.reading.strokes import read_strokes

    sketch = Page(read_strokes(record.sources), record.state.viewpoint).sketch
    model = None if format == "blend" else held_model(record)  # an export bakes the parts, and this unhides them
    content = b"" if format in WITHOUT_BLENDER else _written(format, lambda to: save_held(record, to, format, source))
    model = model or held_model(record)
    return _product(content or _without_blender(sketch, model, format), sketch, model)


def _product(content: bytes, sketch: Sketch, model: Model) -> Product:
    unexplained = len(model.unexplained) / len(sketch.edges or sketch.strokes)
    return Product(content, len(model.parts), unexplained, model.confidence)


def _without_blender(sketch: Sketch, model: Model, format: str) -> bytes:
    if format == "json":
        return to_json(model).encode()
    from ..formats import preview

    return preview.png(sketch, model)


def _written(format: str, write: Callable[[Path], None]) -> bytes:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Windows deletes no file that is open
        path = Path(folder, f"model.{format}")
        try:
            write(path)
            # Some exporters cut a file short without a word when the disk fills. This write does not.
            Path(folder, "room").write_bytes(os.urandom(SPARE_ROOM))
        except OSError as fault:
            raise E3DError(f"cannot write in the temporary folder: {fault.strerror}") from fault
        return path.read_bytes()
