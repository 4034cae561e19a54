""".blend files as inputs and outputs."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import trimesh
import zstandard
from e3d.cli import main
from PIL import Image

# A file with two sketches, a curve that is not flat, and a script that must not run.
SHOT = """
import bpy, e3d, os
for name in ("One", "Two/Three"):
    bpy.ops.object.grease_pencil_add(type="EMPTY")
    bpy.context.object.name = name
    layer = bpy.context.object.data.layers[0]
    drawing = (layer.current_frame() or layer.frames.new(1)).drawing
    for stroke in e3d.read_sketch("a.svg").strokes:
        drawing.add_strokes([len(stroke.points)])
        for point, (x, y) in zip(drawing.strokes[-1].points, stroke.points / 100):
            point.position = x, 0, y
bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.name not in ("One", "Two/Three")])
bpy.ops.curve.primitive_nurbs_path_add()
for point, place in zip(bpy.context.object.data.splines[0].points[1:], ((0, 3, 0, 1), (0, 0, 3, 1))):
    point.co = place
script = bpy.data.texts.new("start.py")
script.write("open('ran', 'w')")
script.use_module = True
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("shot.blend"))
os._exit(0)
"""

# Panels on 1 and 20 with a held and a blank keyframe, and a second scene that the sequencer cuts to.
STORYBOARD = """
import bpy, e3d, os
bpy.data.batch_remove([bpy.data.objects["Cube"]])
camera, first, second = bpy.context.scene.camera, bpy.context.scene, bpy.data.scenes.new("Second")
camera.location, camera.rotation_euler = (0, -12, 0), (1.5707963, 0, 0)
first.sequence_editor_create().strips.new_scene("Second", second, 1, 40)
for scene, name, frames in ((second, "Insert", [5]), (first, "Board", [1, 20])):
    bpy.context.window.scene = scene
    bpy.ops.object.grease_pencil_add(type="EMPTY")
    bpy.context.object.name, layer = name, bpy.context.object.data.layers.new("Lines")
    for frame in frames:
        drawing = layer.frames.new(frame).drawing
        for stroke in e3d.read_sketch("a.svg").strokes:
            drawing.add_strokes([len(stroke.points)])
            for point, (x, y) in zip(drawing.strokes[-1].points, stroke.points / 100):
                point.position = x - frame / 10, 0, y + 1.5
layer.frames.copy(1, 10)
layer.frames.new(30)
first.frame_set(22)
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("story.blend"))
os._exit(0)
"""

DRAW_ON = """
drawing = bpy.data.objects["Sketch"].data.layers.active.frames[0].drawing
drawing.add_strokes([2])
for new, old in zip(drawing.strokes[-1].points, drawing.strokes[0].points):
    new.position, new.opacity, new.radius = old.position, old.opacity, old.radius
"""

REWORK = """
(part,) = (obj for obj in bpy.data.objects if obj.type == "MESH")
part.name, part.location.z = "Plinth", part.location.z + 5
bpy.ops.mesh.primitive_cube_add()
"""

GROUPS = """
import bpy, os
group, unfinished = (bpy.data.node_groups.new(name, "GeometryNodeTree") for name in ("Crate", "Unfinished"))
group.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
side = group.interface.new_socket("Side", in_out="INPUT", socket_type="NodeSocketFloat")
side.subtype, side.default_value = "DISTANCE", 2
start, cube, end = map(group.nodes.new, ("NodeGroupInput", "GeometryNodeMeshCube", "NodeGroupOutput"))
group.links.new(start.outputs["Side"], cube.inputs["Size"])
group.links.new(cube.outputs["Mesh"], end.inputs[0])
bpy.data.libraries.write(os.path.abspath("groups.blend"), {group, unfinished}, fake_user=True)
os._exit(0)
"""


def edit(path, script):
    """Open a file in a Blender without E3D, change it and save it."""
    lines = ["import bpy, os", f"bpy.ops.wm.open_mainfile(filepath=os.path.abspath({path!r}))", script]
    lines += ["bpy.context.preferences.filepaths.save_version = 0", "bpy.ops.wm.save_mainfile()", "os._exit(0)"]
    subprocess.run([sys.executable, "-c", "\n".join(lines)], check=True, timeout=120)


def test_a_result_that_was_worked_on_is_replaced_only_by_name_and_is_exported_as_it_is(box, run):
    box("a.json")
    assert run("a.json")[0] == run("a.json --force")[0] == 0
    edit("a.blend", REWORK)
    before = Path("a.blend").read_bytes()
    status, said = run("a.json --force")
    assert (status, Path("a.blend").read_bytes()) == (1, before) and "-o and --force" in said

    assert run("a.blend -o a.obj")[0] == 0
    meshes = trimesh.load_scene("a.obj", split_objects=True, group_material=False).geometry
    assert {name: round(mesh.bounds[0, 1], 3) for name, mesh in meshes.items()} == {"Plinth": 5, "Cube": -1}
    assert Path("a.blend").read_bytes() == before
    assert run("a.json -o a.blend --force")[0] == 0 and Path("a.blend").read_bytes() != before


def test_a_blend_holds_no_folder_of_the_users(box, run, here, monkeypatch):
    (home := here / "a-home-folder-with-a-long-name").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    box("a.json")
    assert run("a.json")[0] == run("a.blend -o b.blend")[0] == 0
    for name in ("a.blend", "b.blend"):
        content = zstandard.ZstdDecompressor().stream_reader(Path(name).read_bytes(), read_across_frames=True).read()
        assert b"Cuboid" in content and b"long-name" not in content and here.name.encode() not in content


def test_an_export_is_one_file_of_the_right_size(box, run, files):
    box("a.json")
    assert run("a.json -o a.OBJ")[0] == 0
    assert files() == ["a.OBJ", "a.json"]
    assert sorted(trimesh.load_mesh("a.OBJ").extents) == pytest.approx([2 / 3, 4 / 3, 2], rel=0.01)


def test_results_beside_their_sketches_are_no_inputs_the_next_time(box, run, files):
    box("a.svg")
    assert run("a.svg")[0] == run(". --format png")[0] == 0
    assert Image.open("a.png").size == (1536, 512)
    assert run(". --force")[0] == 0
    assert files() == ["a.blend", "a.png", "a.svg"]


def test_a_result_that_was_renamed_or_drawn_in_is_a_sketch(box, run, files):
    box("in/a.svg")
    assert run("in")[0] == 0
    Path("in/far").mkdir()
    shutil.copy("in/a.blend", "in/far/a.blend")
    shutil.copy("in/a.blend", "in/far/hero.blend")
    edit("in/a.blend", DRAW_ON)
    status, said = run("in --out-dir out --format json --jobs 1")
    assert (status, files("out")) == (0, ["a-Sketch.json", "a.svg.json", "far/hero.json"])
    assert "in/far/a.blend: left out, as a result of a.svg" in said

    before = Path("in/a.blend").read_bytes()
    status, said = run("in/a.svg --force")
    assert (status, Path("in/a.blend").read_bytes()) == (1, before)
    assert "in/a.blend is not a result of E3D" in said


def test_each_sketch_of_a_blend_is_read_with_scripts_off(box, run, files):
    box("a.svg")
    assert run("a.svg")[0] == 0
    subprocess.run([sys.executable, "-c", SHOT], check=True, timeout=120)
    before = Path("shot.blend").read_bytes()
    Path("damaged.blend").write_bytes(before[:500])
    status, said = run("a.blend shot.blend damaged.blend --out-dir out --format json --jobs 1")
    assert (status, files("out")) == (1, ["a.json", "shot-One.json", "shot-Two_Three.json"])
    assert "damaged.blend: not a .blend" in said and "shot.blend:NurbsPath: the strokes are not flat" in said
    for name in files("out"):
        (part,) = json.loads(Path("out", name).read_text())["parts"]
        height, depth, width = sorted(part["parameters"].values())
        assert (depth / height, width / height) == pytest.approx((2, 3), rel=0.01)
    assert Path("shot.blend").read_bytes() == before
    assert not Path("ran").exists()

    box("shot.svg")
    assert run("shot.svg --force")[0] == 1
    status, said = run("shot.svg shot.blend --force --jobs 1")
    assert status == 1 and "4 sketches: 3 ok, 1 failed" in said
    assert Path("shot.blend").read_bytes() == before
    assert Path("shot.svg.blend").exists()


def test_each_panel_of_a_storyboard_is_a_job(box, run, files):
    box("a.svg")
    subprocess.run([sys.executable, "-c", STORYBOARD], check=True, timeout=120)
    status, said = run("story.blend --out-dir out --format json --jobs 1")
    assert (status, files("out")) == (0, ["story-Board-0001.json", "story-Board-0020.json", "story-Insert-0005.json"])
    first, second = (json.loads(Path("out", name).read_text())["camera"] for name in files("out")[:2])
    assert first["frame"] == pytest.approx([-0.36, -0.2025, 0.36, 0.2025], abs=1e-6) and first != second
    assert "story.blend:Board:20" in said
    assert run("story.blend --current-frame --format json")[0] == 0
    assert json.loads(Path("story.json").read_text())["camera"] == second


def test_a_users_templates_are_listed_and_a_missing_file_is_a_wrong_call(box, run, capfd):
    subprocess.run([sys.executable, "-c", GROUPS], check=True, timeout=120)
    assert main(["templates", "--templates", "groups.blend"]) == 0
    listed, said = capfd.readouterr()
    assert listed.splitlines()[-1].startswith("Crate ") and listed.endswith(" side=2\n")
    assert 'node group "Unfinished" cannot be a template' in said
    box("a.json")
    assert run("a.json --templates missing.blend")[0] == 2
