"""Build template_library.blend and its catalog file: `python scripts/build_library.py`.

Previews are rendered with Workbench, which on Linux needs libEGL.
"""

from __future__ import annotations

import sys
import tempfile
import uuid
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from e3d.e3d_addon.library.groups import CATALOGS, LIBRARY, TEMPLATE, built_in
from mathutils import Vector
from template_nodes import build_groups

PREVIEW_SIZE = 160
TOWARDS_CAMERA = Vector((0.62, -1, 0.62))
CLAY = (0.9, 0.55, 0.3)


def main() -> None:
    if bpy.app.version[:2] != (4, 5):
        sys.exit("Build the library with bpy 4.5: Blender 4.3 and 4.5 cannot use what later versions write.")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    groups, entries, model = build_groups(), built_in(), studio()
    for id, group in groups.items():
        group[TEMPLATE], group.is_modifier = id, True
        group.asset_mark()
        group.asset_data.catalog_id = catalog_id(f"E3D/{entries[id].family}")
        group.asset_data.description = entries[id].description
        group.asset_data.license = "GPL-3.0-or-later"
        preview = group.preview_ensure()
        preview.image_size = PREVIEW_SIZE, PREVIEW_SIZE
        preview.image_pixels_float.foreach_set(render(model, group))
    bpy.data.libraries.write(str(LIBRARY), set(groups.values()), fake_user=True, compress=True)

    catalogs = ["E3D", *dict.fromkeys(f"E3D/{entry.family}" for entry in entries.values())]
    lines = ["VERSION 1", *(f"{catalog_id(path)}:{path}:{path.replace('/', '-')}" for path in catalogs)]
    CATALOGS.write_text("\n".join(lines) + "\n")
    print(f"{LIBRARY.name}: {len(groups)} assets, {LIBRARY.stat().st_size / 1e6:.1f} MB")


def catalog_id(path: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, path))


def studio() -> Any:
    """Set the scene up for previews, and give the object that wears each template in turn."""
    scene = bpy.context.scene
    scene.render.engine, scene.render.film_transparent = "BLENDER_WORKBENCH", True
    scene.render.resolution_x = scene.render.resolution_y = PREVIEW_SIZE
    scene.render.dither_intensity = 0  # noise would not compress
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.6
    shading = scene.display.shading
    shading.color_type, shading.single_color, shading.studio_light = "SINGLE", CLAY, "outdoor.sl"
    shading.show_object_outline = shading.show_cavity = True
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.data.type = "ORTHO"
    scene.camera.rotation_euler = TOWARDS_CAMERA.to_track_quat("Z", "Y").to_euler()
    model = bpy.data.objects.new("Model", bpy.data.meshes.new("Model"))
    for obj in (scene.camera, model):
        scene.collection.objects.link(obj)
    return model


def render(model: Any, group: Any) -> np.ndarray:
    """A picture of a group at its defaults, as flat RGBA."""
    model.modifiers.clear()
    model.modifiers.new("Template", "NODES").node_group = group
    mesh = model.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    camera = bpy.context.scene.camera
    axes = np.array(camera.rotation_euler.to_matrix())
    seen = np.array([vertex.co for vertex in mesh.vertices]) @ axes
    camera.location = axes @ ((seen.min(axis=0) + seen.max(axis=0)) / 2 + (0, 0, 10))
    camera.data.ortho_scale = 1.15 * np.ptp(seen[:, :2], axis=0).max()
    with tempfile.TemporaryDirectory() as folder:
        bpy.context.scene.render.filepath = str(Path(folder, "preview.png"))
        bpy.ops.render.render(write_still=True)
        return np.array(bpy.data.images.load(bpy.context.scene.render.filepath).pixels[:], np.float32)


if __name__ == "__main__":
    main()
