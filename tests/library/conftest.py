"""An empty file, and ways to make a part in it and to see what Blender makes of that."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from e3d.e3d_addon.library import apply_template


@pytest.fixture
def empty_file():
    bpy.ops.wm.read_factory_settings(use_empty=True)


@pytest.fixture
def build():
    def build(part):
        obj = bpy.data.objects.new("Part", bpy.data.meshes.new("Part"))
        bpy.context.scene.collection.objects.link(obj)
        apply_template(obj, part)
        return obj

    return build


@pytest.fixture
def evaluate():
    def evaluate(obj):
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        vertices = np.array([vertex.co for vertex in mesh.vertices])
        return SimpleNamespace(mesh=mesh, vertices=vertices, faces=[tuple(face.vertices) for face in mesh.polygons])

    return evaluate
