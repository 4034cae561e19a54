"""Install an extension zip into a bpy that has no other libraries, and do the main jobs with it."""

import importlib
import importlib.util
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

BOX = Path(__file__).resolve().parent.parent / "tests" / "cli" / "box.svg"


def reconstruct_curves(bpy, sketch):
    """Draw the sketch as a curve object and press Reconstruct: the size of each part's evaluated mesh."""
    bpy.data.batch_remove(bpy.data.objects)
    curve = bpy.data.curves.new("Sketch", "CURVE")
    for stroke in sketch.strokes:
        spline = curve.splines.new("POLY")
        spline.points.add(len(stroke.points) - 1)
        for point, (x, y) in zip(spline.points, stroke.points / 100, strict=True):
            point.co = x, y, 0, 1
    drawn = bpy.data.objects.new("Sketch", curve)
    bpy.context.scene.collection.objects.link(drawn)
    bpy.context.view_layer.objects.active = drawn
    drawn.select_set(True)
    assert bpy.ops.e3d.reconstruct() == {"FINISHED"}
    graph = bpy.context.evaluated_depsgraph_get()
    return [sorted(part.evaluated_get(graph).dimensions) for part in bpy.data.objects if part.type == "MESH"]


def draw_picture(sketch, path):
    from PIL import Image, ImageDraw

    picture = Image.new("L", (880, 600), 255)
    for stroke in sketch.strokes:
        ImageDraw.Draw(picture).line((stroke.points * (2, -2)).ravel().tolist(), fill=0, width=3)
    picture.save(path)


def check(archive, folder):
    assert importlib.util.find_spec("scipy") is None, "this environment has more than bpy"
    os.environ["BLENDER_USER_RESOURCES"] = str(folder)
    import bpy

    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    e3d = importlib.import_module("bl_ext.user_default.e3d")
    sketch = e3d.read_sketch(BOX)
    ((height, depth, width),) = reconstruct_curves(bpy, sketch)
    assert abs(depth / height - 2) < 0.02 and abs(width / height - 3) < 0.03, (width, depth, height)

    eraser = '<path d="M-900 0H900" stroke="white" stroke-width="400"/></svg>'  # this takes the renderer
    (folder / "erased.svg").write_text(BOX.read_text().replace("</svg>", eraser))
    assert max(stroke.points[:, 1].max() for stroke in e3d.read_sketch(folder / "erased.svg").strokes) < -199

    draw_picture(sketch, folder / "scan.png")
    shutil.copy(BOX, folder)
    for name, output in (("scan.png", "scan.json"), ("box.svg", "box.blend"), ("box.blend", "box.json")):
        assert e3d.cli.main(["reconstruct", str(folder / name), "-o", str(folder / output)]) == 0
    for name in ("scan.json", "box.json"):
        assert [part["template"] for part in json.loads((folder / name).read_text())["parts"]] == ["cuboid"]
    bpy.ops.preferences.addon_disable(module=e3d.__name__)
    print(f"The extension works in bpy {bpy.app.version_string}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(sys.argv[1], Path(scratch))
