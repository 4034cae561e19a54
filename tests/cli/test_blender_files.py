""".blend files as inputs and outputs."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import trimesh
from PIL import Image

# A file with two sketches, and a script that must not run.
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
script = bpy.data.texts.new("start.py")
script.write("open('ran', 'w')")
script.use_module = True
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("shot.blend"))
os._exit(0)
"""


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


def test_each_sketch_of_a_blend_is_read_with_scripts_off(box, run, files):
    box("a.svg")
    assert run("a.svg")[0] == 0
    subprocess.run([sys.executable, "-c", SHOT], check=True, timeout=120)
    before = Path("shot.blend").read_bytes()
    Path("damaged.blend").write_bytes(before[:500])
    status, said = run("a.blend shot.blend damaged.blend --out-dir out --format json --jobs 1")
    assert (status, files("out")) == (1, ["a.json", "shot-One.json", "shot-Two_Three.json"])
    assert "damaged.blend: not a .blend" in said
    for name in files("out"):
        (part,) = json.loads(Path("out", name).read_text())["parts"]
        height, depth, width = sorted(part["parameters"].values())
        assert (depth / height, width / height) == pytest.approx((2, 3), rel=0.01)
    assert Path("shot.blend").read_bytes() == before
    assert not Path("ran").exists()

    box("shot.svg")
    status, said = run("shot.svg shot.blend --force --jobs 1")
    assert Path("shot.blend").read_bytes() == before
    assert Path("shot.svg.blend").exists()
