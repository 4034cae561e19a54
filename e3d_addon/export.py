"""Write a model to a file through Blender."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

import bpy

from ..solver.errors import E3DError
from ..solver.model import Model
from ..solver.sketch import Sketch
from . import gltf
from .document import build_document, build_parts
from .holdings import held_solids, switch_on
from .meshing import by_head, head_of, object_name, united
from .provenance import seal
from .scene.hosts import is_hosted, release
from .scene.record import Record
from .scene.tags import GROUP_NAME, tag_of
from .tidying import bake

FOLDER_ROOM = 1024  # bytes in which a file browser keeps its folder


def save(sketch: Sketch, model: Model, path: str | os.PathLike[str], format: str, source: str = "") -> None:
    """Write blend, glb, obj, stl or usd. This empties the file that is open. `source` names the sketch's file."""
    empty_file()
    with _writing(format):
        if format == "blend":
            build_document(sketch, model)
            gltf.preset(bpy.context.scene)
            _save_file(os.fspath(path), source)
        else:
            _export([obj for obj in build_parts(model) if not obj.hide_render], os.fspath(path), format, source)


def save_held(record: Record, path: str | os.PathLike[str], format: str, source: str) -> None:
    """The same from the parts in the open file, which is not to be saved afterwards. A .blend is a copy of it all."""
    with _writing(format):
        if format == "blend":
            _save_file(os.fspath(path), source)
        else:
            _export(held_solids(record), os.fspath(path), format, source)


def empty_file() -> None:
    """Replace the open file by one with nothing in it, and leave the preferences alone."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True, load_ui=False)


@contextmanager
def _writing(format: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as fault:
        cause = str(fault).partition("\nLocation:")[0].strip().splitlines()[-1]
        raise E3DError(f"Blender could not write the {format} file: {cause}") from fault


def _save_file(path: str, source: str) -> None:
    seal(bpy.context.scene, source)
    for screen in bpy.data.screens:
        for space in (space for area in screen.areas for space in area.spaces):
            if space.type == "FILE_BROWSER" and space.params:  # Blender starts it in the user's home folder
                space.params.directory = b" " * FOLDER_ROOM  # a shorter text would leave the end of it in the file
                space.params.directory = b"//"
            elif space.type == "VIEW_3D" and screen.name == "Layout" and bpy.context.scene.camera:
                view = space.region_3d  # the file opens on the parts, lined up with the sketch
                view.view_perspective, view.view_location, view.view_distance = "CAMERA", (0, 0, 0.5), 6
    bpy.ops.wm.save_as_mainfile(filepath=path, compress=True, copy=True, relative_remap=False)


def _hand_on(parts: list[bpy.types.Object], sketch: str) -> list[bpy.types.Object]:
    """Put each object's parts under its parent, name that, and bake them. Returns those that were baked.

    A part whose mesh the artist has unwrapped or rigged goes as it is.
    """
    groups, baked = by_head(parts), []
    for solids in groups.values():
        head_of(solids[0]).name = object_name(solids, sketch, len(groups) == 1)
        plain = [obj for obj in solids if not (obj.data.uv_layers or obj.data.shape_keys or obj.vertex_groups)]
        bake(plain)
        baked += plain
    for obj in filter(is_hosted, parts):
        release(obj)
    return baked


def _export(solids: list[bpy.types.Object], path: str, format: str, source: str) -> None:
    """The solids, with their cutters applied. STL has no objects, so there the parts that touch are made one."""
    scene = bpy.context.scene
    switch_on(scene, solids)
    if format == "stl":
        solids = [united({"Model": solids})["Model"]]
    baked = _hand_on(list(filter(tag_of, solids)), PurePath(source).stem or GROUP_NAME)
    for solid in set(solids) - set(baked):  # many programs split a face as a fan, which is wrong for a concave one
        solid.modifiers.new("Triangulate", "TRIANGULATE").min_vertices = 5
    chosen = {*solids, *(solid.parent for solid in solids if solid.parent and solid.parent.type == "EMPTY")}
    switch_on(scene, list(chosen))
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in chosen)
    if format == "glb":
        bpy.ops.export_scene.gltf(
            filepath=path, export_format="GLB", use_selection=True, use_active_scene=True, export_apply=True
        )
    elif format == "obj":
        bpy.ops.wm.obj_export(filepath=path, export_selected_objects=True, export_materials=False)
    elif format == "stl":
        bpy.ops.wm.stl_export(filepath=path, export_selected_objects=True)
        bpy.data.objects.remove(solids[0])
    elif format == "usd" and bpy.app.build_options.usd:
        bpy.ops.wm.usd_export(filepath=path, selected_objects_only=True, export_custom_properties=False)
    else:
        raise E3DError(f"this Blender cannot write {format} files")
