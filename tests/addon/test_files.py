"""Documents, exports and imports."""

import json
from dataclasses import replace

import numpy as np
import pytest
from e3d.formats import result
from e3d.solver.catalogue import default_part
from e3d.solver.model import Model


@pytest.mark.parametrize("projection", ["orthographic", "oblique", "perspective"])
def test_a_saved_document_lines_up_and_can_be_reconstructed_again(artist, tmp_path, projection):
    from e3d.e3d_addon.export import save

    save(*artist.drawn_box(projection), tmp_path / "box.blend", "blend")
    artist.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "box.blend"))
    box, camera = artist.parts()["Cuboid"], artist.scene.camera
    assert not artist.bpy.data.libraries and artist.volume(box) == pytest.approx(6)
    assert artist.off_the_lines(camera, artist.scene.objects["Sketch"], box) < 1e-3
    corners = artist.in_picture(camera, artist.points(box))
    assert corners.min() > 0 and corners.max() < 1 and np.ptp(corners, axis=0).max() > 0.7
    artist.bpy.ops.e3d.reconstruct(afresh=True)
    assert list(artist.parts().values()) == [box]
    if projection != "oblique":  # an oblique drawing does not say how deep it is
        assert np.allclose(artist.bounds(box), [[-1.5, -1, 0], [1.5, 1, 1]], atol=0.02)


def read_usd(path):
    import bpy
    import trimesh

    bpy.utils.expose_bundled_modules()
    from pxr import Usd, UsdGeom

    stage, meshes = Usd.Stage.Open(str(path)), []
    assert UsdGeom.GetStageUpAxis(stage) == "Z" and UsdGeom.GetStageMetersPerUnit(stage) == 1
    for mesh in (UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)):
        faces = np.split(mesh.GetFaceVertexIndicesAttr().Get(), np.cumsum(mesh.GetFaceVertexCountsAttr().Get())[:-1])
        fans = [face[[0, i, i + 1]] for face in faces for i in range(1, len(face) - 1)]
        matrix = np.array(mesh.ComputeLocalToWorldTransform(0)).T
        meshes.append(trimesh.Trimesh(np.array(mesh.GetPointsAttr().Get()), fans).apply_transform(matrix))
    return meshes


@pytest.mark.parametrize("format, up", [("glb", 1), ("obj", 1), ("stl", 2), ("usd", 2)])
def test_an_export_is_closed_upright_and_the_right_size_to_another_library(artist, tmp_path, format, up):
    import trimesh
    from e3d.e3d_addon.export import save

    sketch, model = artist.drawn_box()
    peg, hole = artist.part("post", (0.5, 3), (1.25, 0.75, 1)), artist.part("cube", (1,), (-0.5, 0, 0.5), cuts=(0,))
    save(sketch, Model(model.camera, (*model.parts, peg, hole)), path := tmp_path / f"model.{format}", format)
    assert list(tmp_path.iterdir()) == [path]
    meshes = read_usd(path) if format == "usd" else trimesh.load_scene(path, split_objects=True).dump()
    meshes = [trimesh.Trimesh(mesh.vertices, mesh.faces) for mesh in meshes]
    assert all(mesh.is_watertight for mesh in meshes)
    assert sum(mesh.volume for mesh in meshes) == pytest.approx(6 + 0.75 - 0.5, rel=1e-4)
    whole = trimesh.util.concatenate(meshes)
    assert whole.bounds[:, up] == pytest.approx([0, 4], abs=1e-5) and sorted(whole.extents) == pytest.approx([2, 3, 4])


def write_json(path, sketch):
    path.write_text(json.dumps({"strokes": [{"points": stroke.points.tolist()} for stroke in sketch.strokes]}))


def write_svg(path, sketch):
    lines = "".join(f'<path d="M {" ".join(map(str, (s.points * (1, -1)).ravel()))}"/>' for s in sketch.strokes)
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg"><g fill="none" stroke="black">{lines}</g></svg>')


def write_png(path, sketch):
    from PIL import Image, ImageDraw

    picture = Image.new("RGB", (700, 500), "white")
    for stroke in sketch.strokes:
        ImageDraw.Draw(picture).line(((stroke.points - (4600, -250)) * (0.5, -0.5)).ravel().tolist(), "black", 3)
    picture.save(path)


@pytest.mark.parametrize("suffix, write", [("json", write_json), ("SVG", write_svg), ("png", write_png)])
def test_an_imported_file_gives_a_model_two_metres_across(artist, tmp_path, suffix, write):
    write(path := tmp_path / f"caja é.{suffix}", artist.drawn_box()[0])
    artist.scene.unit_settings.scale_length = 0.01
    artist.bpy.ops.e3d.import_sketch(filepath=str(path))
    assert (artist.bpy.context.object.type, artist.bpy.context.object.name) == ("GREASEPENCIL", "caja é")
    artist.bpy.ops.e3d.reconstruct()
    (box,) = artist.parts().values()
    assert sorted(np.ptp(artist.points(box), axis=0)) == pytest.approx([200 / 3, 400 / 3, 200], rel=0.05)


def test_a_bad_file_among_good_ones_costs_only_itself(artist, tmp_path):
    write_json(tmp_path / "good.json", artist.drawn_box()[0])
    (tmp_path / "cut.json").write_text('{"strokes": [{"points": [[0, ')
    with pytest.raises(RuntimeError, match="cut.json.*cut off"):
        artist.bpy.ops.e3d.import_sketch(filepath=str(tmp_path / "cut.json"))
    artist.bpy.ops.e3d.import_sketch(directory=str(tmp_path), files=[{"name": "cut.json"}, {"name": "good.json"}])
    assert artist.scene.objects.keys() == ["good"]


def test_a_traced_image_lies_on_its_empty(artist, tmp_path):
    from e3d.e3d_addon.reading.strokes import read_strokes

    sketch, _ = artist.drawn_box()
    write_png(tmp_path / "scan.png", sketch)
    empty = artist.add("Reference", None)
    empty.empty_display_type, empty.data = "IMAGE", artist.bpy.data.images.load(str(tmp_path / "scan.png"))
    empty.empty_display_size, empty.location, empty.rotation_euler = 7, (1, 2, 3), (np.pi / 2, 0, 0)
    artist.bpy.ops.e3d.trace_image()
    artist.bpy.context.view_layer.update()
    traced = np.concatenate([stroke.points for stroke in read_strokes([artist.bpy.context.object])])
    pixels = (np.concatenate([stroke.points for stroke in sketch.strokes]) - (4600, -250)) / 2 + (0, 500)
    expected = np.insert((pixels - (350, 250)) / 100, 1, 0, axis=1) + (1, 2, 3)
    assert np.allclose([traced.min(0), traced.max(0)], [expected.min(0), expected.max(0)], atol=0.05)


def test_a_graph_with_a_camera_is_imported_into_that_world(artist, tmp_path):
    sketch, model = artist.drawn_box("perspective")
    points = np.concatenate([stroke.points for stroke in sketch.strokes])
    edges = [{"ends": [0, 5], "role": "guide"}, *({"ends": [i, i + 1]} for i in range(0, 24, 2))]
    camera = {"type": "perspective", "focal": 4, "scale": 300, "centre": model.camera.centre}
    camera["view_from_world"] = model.camera.view_from_world.tolist()
    (tmp_path / "box.json").write_text(json.dumps({"vertices": points.tolist(), "edges": edges, "camera": camera}))
    artist.bpy.ops.e3d.import_sketch(filepath=str(tmp_path / "box.json"))
    artist.bpy.ops.e3d.reconstruct()
    assert np.allclose(artist.bounds(artist.parts()["Cuboid"]), [[-1.5, -1, 0], [1.5, 1, 1]], atol=0.02)


@pytest.mark.parametrize("projection", ["orthographic", "oblique", "perspective"])
def test_a_result_is_read_back_as_it_was_written(artist, projection):
    _, model = artist.drawn_box(projection)
    hook = default_part("sweep")
    hole = artist.part("cube", (0.5,), cuts=(0,), group=1, alternatives=(hook, replace(hook, template=None)))
    model = replace(model, parts=(*model.parts, hole, replace(hook, source="mine.blend")), unexplained=(3,))
    assert result.dumps(result.loads(text := result.dumps(model))) == text
