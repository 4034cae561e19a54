"""E3D: one line drawing in, editable 3D parts out.

This is the Python API, and the entry point of the Blender extension. Each function imports what it needs when it
is first called, so that `import e3d` loads neither bpy nor scipy.
"""

from __future__ import annotations

import atexit
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import os
    from collections.abc import Sequence

    import bpy

    from .solver.catalogue import Template
    from .solver.errors import E3DError
    from .solver.model import Model
    from .solver.sketch import Hint, Sketch, Stroke

__all__ = [
    "E3DError",
    "Hint",
    "Model",
    "Sketch",
    "Stroke",
    "build",
    "read_sketch",
    "reconstruct",
    "register",
    "to_json",
    "unregister",
]

_TYPES = {"E3DError": "errors", "Hint": "sketch", "Model": "model", "Sketch": "sketch", "Stroke": "sketch"}


def __getattr__(name: str) -> Any:
    if name == "glTF2ExportUserExtension":  # Blender's glTF exporter asks each add-on for this
        return import_module(".e3d_addon.gltf", __name__).ExportHooks
    if name not in _TYPES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".solver.{_TYPES[name]}", __name__), name)


def read_sketch(path: str | os.PathLike[str]) -> Sketch:
    """The drawing in a JSON, SVG or picture file."""
    from . import formats

    return formats.read_sketch(path)


def reconstruct(sketch: Sketch, extra_templates: Sequence[Template] = ()) -> Model:
    """The parts that a drawing shows, and the camera that lays them on it."""
    from .solver import pipeline

    return pipeline.reconstruct(sketch, extra_templates)


def to_json(model: Model) -> str:
    """The text of a result file."""
    from .formats import result

    return result.dumps(model)


def build(model: Model, name: str = "E3D") -> list[bpy.types.Object]:
    """Add the parts to Blender's current scene, in a new collection. The objects are in the order of the parts."""
    from .libraries import require

    require("bpy", "building parts")
    from .e3d_addon.document import build_parts

    return build_parts(model, name)


def register() -> None:
    """Turn the add-on on, with `blender --command e3d`."""
    from . import cli, e3d_addon, libraries

    libraries.require_blender()
    e3d_addon.register()
    cli.register()
    if not import_module("bpy").app.binary_path:  # the bpy 4.5 module hangs or crashes if it exits with this still on
        atexit.register(unregister)


def unregister() -> None:
    from . import cli, e3d_addon

    atexit.unregister(unregister)
    cli.unregister()
    e3d_addon.unregister()
