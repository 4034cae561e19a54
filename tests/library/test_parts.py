"""Parts in the artist's file: making them, changing them, and opening them without E3D."""

import subprocess
import sys
from dataclasses import replace

import bpy
import numpy as np
import pytest
from e3d.e3d_addon import library
from e3d.e3d_addon.library import apply_template, curve_object, dimensions, template_modifier
from e3d.e3d_addon.library.modifiers import inputs, set_input
from e3d.solver.catalogue import default_part, make_part

pytestmark = pytest.mark.usefixtures("empty_file")
MOVED = np.array([[0, -1, 0, 5], [1, 0, 0, 0], [0, 0, 1, 2], [0, 0, 0, 1.0]])
BOX = make_part("cuboid", {"width": 4, "depth": 2, "height": 1}, MOVED)


def test_a_part_is_built_in_its_own_frame_with_or_without_a_template(build, evaluate):
    live, plain = build(BOX), build(replace(BOX, template=None))
    for obj in (live, plain):
        vertices = evaluate(obj).vertices
        assert (vertices.min(0).tolist(), vertices.max(0).tolist()) == ([-2, -1, 0], [2, 1, 1])
    assert (dimensions(live), dimensions(plain), template_modifier(plain)) == (BOX.parameters, {}, None)


@pytest.mark.parametrize("id", ["cuboid", "frustum", "vase", "sweep"])
def test_a_part_wears_the_objects_material(id, build, evaluate):
    obj = build(BOX)
    obj.data.materials.append(bpy.data.materials.new("Oak"))
    apply_template(obj, default_part(id))
    mesh = evaluate(obj).mesh
    assert {mesh.materials[face.material_index].name for face in mesh.polygons} == {"Oak"}


def test_another_template_takes_the_same_modifier_and_leaves_nothing_behind(build, evaluate):
    obj = build(replace(BOX, template=None))
    obj.modifiers.new("Mine", "DISPLACE").strength = 0
    for id in ("cuboid", "cylinder", "sweep", "extrusion", "frustum", "revolution", "cone"):
        apply_template(obj, part := default_part(id))
        assert [modifier.type for modifier in obj.modifiers] == ["NODES", "DISPLACE"]
        assert len(evaluate(obj).vertices) == len(part.vertices)
        assert dimensions(obj) == pytest.approx(part.parameters)
        assert len(bpy.data.curves) == len(obj.children) == (part.curve is not None)


def test_the_artists_segments_outlast_a_change_of_template(build, evaluate):
    obj = build(default_part("cylinder"))
    set_input(modifier := template_modifier(obj), inputs(modifier.node_group, "Int")["segments"], 12)
    apply_template(obj, default_part("cone_frustum"))
    assert len(evaluate(obj).vertices) == 24


def test_the_artists_own_curve_is_followed_and_never_changed(build, evaluate):
    obj = build(default_part("sweep"))
    bpy.ops.curve.primitive_bezier_circle_add(radius=2)
    circle, modifier = bpy.context.object, template_modifier(obj)
    set_input(modifier, inputs(modifier.node_group, "Object")["curve"], circle)
    assert np.ptp(evaluate(obj).vertices, axis=0) == pytest.approx([4.24, 4.24, 0.24], abs=0.01)
    apply_template(obj, default_part("sweep"))
    assert curve_object(obj) != circle and circle.data.splines[0].type == "BEZIER"


def test_groups_are_shared_until_the_artist_edits_one(build, evaluate):
    first, second = (template_modifier(build(default_part("cylinder"))).node_group for _ in range(2))
    build(default_part("cone"))
    assert first == second and not first.asset_data
    assert not [group.name for group in bpy.data.node_groups if group.name.endswith(".001")]
    first.nodes.remove(first.nodes["Points"])
    assert len(evaluate(build(default_part("cylinder"))).vertices) == 64


OPEN_AND_EDIT = """
import sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
assert not bpy.data.libraries and "e3d" not in sys.modules
bpy.data.curves[0].splines[0].points[-1].co.y = 7
mesh = bpy.data.objects["Part"].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
assert max(vertex.co.y for vertex in mesh.vertices) > 6.9
"""


def test_a_saved_part_needs_neither_the_add_on_nor_the_library(build, tmp_path):
    build(default_part("sweep"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "part.blend"))
    subprocess.run([sys.executable, "-c", OPEN_AND_EDIT, tmp_path / "part.blend"], check=True, timeout=60)


def test_the_add_menu_and_asset_library_come_and_go_with_the_add_on(evaluate):
    libraries = bpy.context.preferences.filepaths.asset_libraries
    library.register()
    try:
        assert "E3D Templates" in libraries and bpy.types.E3D_MT_templates_free_forms.bl_label == "Free Forms"
        bpy.context.scene.cursor.location = 1, 2, 3
        bpy.ops.e3d.add_template(template="gable_house")
        assert (bpy.context.object.name, bpy.context.object.location[:]) == ("Gable House", (1, 2, 3))
        assert len(evaluate(bpy.context.object).faces) == 7
    finally:
        library.unregister()
    assert "E3D Templates" not in libraries and not hasattr(bpy.types, "E3D_MT_templates")
