"""Write a model to a file through Blender."""

from __future__ import annotations

import os

import bpy

from ..solver.errors import E3DError
from ..solver.model import Model
from ..solver.sketch import Sketch
from . import gltf
from .document import build_document, build_parts
from .meshing import solids_by_group, united
from .reading import MADE_FROM
from .scene.record import record_of


def save(sketch: Sketch, model: Model, path: str | os.PathLike[str], format: str, source: str = "") -> None:
    """Write blend, glb, obj, stl or usd. This empties the file that is open. `source` names the sketch's file."""
    empty_file()
    path = os.fspath(path)
    try:
        if format == "blend":
            _save_document(sketch, model, path, source)
        else:
            _export(model, path, format)
    except RuntimeError as fault:
        cause = str(fault).partition("\nLocation:")[0].strip().splitlines()[-1]
        raise E3DError(f"Blender could not write the {format} file: {cause}") from fault


def empty_file() -> None:
    """Replace the open file by one with nothing in it, and leave the preferences alone."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True, load_ui=False)


def _save_document(sketch: Sketch, model: Model, path: str, source: str) -> None:
    build_document(sketch, model)
    bpy.context.scene[MADE_FROM] = source
    gltf.preset(bpy.context.scene)
    for area in bpy.data.screens["Layout"].areas:  # the file opens on the parts, lined up with the sketch
        if area.type == "VIEW_3D":
            view = area.spaces.active.region_3d
            view.view_perspective, view.view_location, view.view_distance = "CAMERA", (0, 0, 0.5), 6
    bpy.ops.wm.save_as_mainfile(filepath=path, compress=True, copy=True)


def _export(model: Model, path: str, format: str) -> None:
    """The solids, with their cutters applied. STL has no objects, so there the parts that touch are made one."""
    scene = bpy.context.scene
    record = record_of(scene, build_parts(model)[0])
    assert record is not None
    bpy.context.view_layer.update()
    solids = [obj for group in solids_by_group(record).values() for obj in group]
    if format == "stl":
        solids = [united({"Model": solids})["Model"]]
        scene.collection.objects.link(solids[0])
    for solid in solids:  # many programs split a face as a fan, which is wrong for a concave one
        solid.modifiers.new("Triangulate", "TRIANGULATE").min_vertices = 5
    for obj in filter(None, (*solids, *(solid.parent for solid in solids))):
        obj.select_set(True)
    if format == "glb":
        bpy.ops.export_scene.gltf(filepath=path, export_format="GLB", use_selection=True, export_apply=True)
    elif format == "obj":
        bpy.ops.wm.obj_export(filepath=path, export_selected_objects=True, export_materials=False)
    elif format == "stl":
        bpy.ops.wm.stl_export(filepath=path, export_selected_objects=True)
    elif format == "usd" and bpy.app.build_options.usd:
        bpy.ops.wm.usd_export(filepath=path, selected_objects_only=True, export_custom_properties=False)
    else:
        raise E3DError(f"this Blender cannot write {format} files")
