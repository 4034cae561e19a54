"""Users' own templates: each geometry node group in a .blend is run at a few settings to learn its shape."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...solver.catalogue import Template
from ...solver.catalogue.measured import measure
from ...solver.catalogue.skin import Faces
from ...solver.core.arrays import Floats
from ...solver.errors import E3DError
from .groups import TEMPLATE, all_blocks, append, built_in, loading, nested, stem, title
from .modifiers import dimension_inputs, dimensions, set_dimensions

FAMILY = "Your Own"


def user_templates(path: str | Path) -> tuple[list[Template], list[str]]:
    """The templates in a .blend, and a line with the reason for each node group that is refused.

    A group that only serves inside another is passed over, unless it is an asset. The open file is left as it was.
    """
    path = Path(path).absolute()
    if not path.is_file():
        raise E3DError(f"{path} is not a file")
    with loading(path) as (present, _):
        names = sorted(name for name in present.node_groups if not name.startswith("."))
    templates, refused, inner, assets = {}, {}, set(), set()
    for name in names:
        with _scratch() as before:
            group = append(path, name)
            inner |= {stem(used.name) for used in nested(group) if used != group}
            assets |= {name} if group.asset_data else set()
            if group.type != "GEOMETRY" or _is_built_in(group, name):
                continue
            try:
                _check_safe(all_blocks() - before)
                templates[name] = _probe(group, name, path)
            except E3DError as fault:
                refused[name] = f'node group "{name}" cannot be a template: {fault}'
    offered = [name for name in names if name in assets or stem(name) not in inner]
    found = [templates[name] for name in offered if name in templates]
    reasons = [refused[name] for name in offered if name in refused]
    if not found:
        raise E3DError("; ".join(reasons) or f"{path} has no geometry node groups of its own")
    return found, reasons


def _is_built_in(group: Any, name: str) -> bool:
    """A copy of one of E3D's groups becomes the user's own when it is renamed."""
    return group.get(TEMPLATE) in built_in() and title(group[TEMPLATE]) == stem(name)


@contextmanager
def _scratch() -> Iterator[set[Any]]:
    """Gives the data-blocks that there are now, and afterwards removes all others."""
    before = all_blocks()
    try:
        yield before
    finally:
        bpy.data.batch_remove(all_blocks() - before)


def _check_safe(blocks: set[Any]) -> None:
    """A driver can hold Python, which must not run."""
    for block in blocks:
        for owner in (block, getattr(block, "node_tree", None)):
            if getattr(getattr(owner, "animation_data", None), "drivers", None):
                raise E3DError("it, or something that it uses, has a driver")


def _probe(group: Any, name: str, path: Path) -> Template:
    if name in built_in():
        raise E3DError("a built-in template has that name")
    if not dimension_inputs(group):
        raise E3DError("it has no length inputs")
    scene, obj = bpy.data.scenes.new("Probe"), bpy.data.objects.new("Probe", bpy.data.meshes.new("Probe"))
    scene.collection.objects.link(obj)
    modifier = obj.modifiers.new("Probe", "NODES")
    modifier.node_group, group[TEMPLATE] = group, name
    defaults = dimensions(obj)

    def build(values: Floats) -> tuple[Floats, Faces]:
        set_dimensions(modifier, dict(zip(defaults, values, strict=True)))
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            graph = bpy.context.evaluated_depsgraph_get()
        if any(item.is_instance for item in graph.object_instances):
            raise E3DError("it makes instances or curves: end it with Realize Instances, as a mesh")
        mesh = obj.evaluated_get(graph).data
        return np.array([vertex.co for vertex in mesh.vertices]), tuple(tuple(face.vertices) for face in mesh.polygons)

    description = group.description or (group.asset_data and group.asset_data.description) or f"From {path.name}"
    return Template(name, FAMILY, description, *measure(build, defaults), source=str(path))
