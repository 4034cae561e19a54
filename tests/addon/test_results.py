"""A .blend that the command wrote: whether it has been worked on, and what is taken from it."""

import io
import json

import numpy as np
import pytest
import trimesh
from e3d.cli import tasks
from e3d.solver.model import Model
from PIL import Image

HOLED = 6 - 0.0625


@pytest.fixture
def result(artist, tmp_path):
    """A base with a peg and a hole, which no solver would read from its strokes. The file is open."""
    from e3d.e3d_addon.export import save

    sketch, model = artist.drawn_box()
    more = artist.part("post", (0.5, 2), (1, 0, 1)), artist.part("cube", (0.5,), (-1, 0, 0.75), cuts=(0,))
    save(sketch, Model(model.camera, (*model.parts, *more)), path := tmp_path / "a.blend", "blend", "a.svg")
    artist.bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False)
    return path


def saved(artist, path):
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


WORK = {
    "name": lambda artist: setattr(artist.parts()["Post"], "name", "Mast"),
    "move": lambda artist: setattr(artist.parts()["Post"], "location", (0, 0, 9)),
    "delete": lambda artist: artist.bpy.data.objects.remove(artist.parts()["Post"]),
    "mesh": lambda artist: artist.bpy.ops.mesh.primitive_cube_add(),
    "camera": lambda artist: setattr(artist.scene.camera, "location", (0, 0, 9)),
    "notes": lambda artist: artist.bpy.data.texts.new("Notes"),
    "stroke": lambda artist: artist.erase(artist.scene.objects["Sketch"], [0]),
    "guide": lambda artist: artist.draw(artist.scene.objects["Sketch"], [[(0, 0, 0), (1, 1, 1)]], "Guides"),
}


def test_any_save_makes_a_result_the_artists(artist, result):
    assert tasks.survey(result).source == "a.svg"
    artist.scene.render.resolution_x = 99
    assert not tasks.survey(saved(artist, result)).source


@pytest.mark.parametrize("work", [None, *WORK])
def test_a_result_from_before_seals_is_judged_by_what_it_holds(artist, result, work):
    from e3d.e3d_addon.provenance import SEALED

    del artist.scene[SEALED]
    if work:
        WORK[work](artist)
    assert tasks.survey(saved(artist, result)).source == ("" if work else "a.svg")


def test_the_gltf_dialog_of_a_blender_without_e3d_is_set_to_write_holes(artist, result, tmp_path):
    artist.bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"), **artist.scene["glTF2ExportSettings"])
    assert trimesh.load_mesh(tmp_path / "a.glb").volume == pytest.approx(HOLED + 0.5, rel=1e-4)


@pytest.fixture
def edited(artist, result):
    """The base is moved and hidden, the peg is twice its size, and a cube is added. It is saved in Edit mode."""
    base, peg = artist.parts()["Cuboid"], artist.parts()["Post"]
    base.location.y, base.hide_viewport, peg.scale = 10, True, (2, 2, 2)
    artist.bpy.ops.mesh.primitive_cube_add(size=1, location=(-9, 0, 0), enter_editmode=True)
    return saved(artist, result)


@pytest.mark.parametrize("format", ["glb", "obj", "stl"])
def test_an_export_is_of_what_the_file_holds(edited, format):
    product = tasks.convert(edited, "Sketch", format, ())
    mesh = trimesh.load_mesh(io.BytesIO(product.content), format)
    assert mesh.volume == pytest.approx(HOLED + 4 + 1, rel=1e-4) and product.parts == 4
    assert sorted(mesh.extents) == pytest.approx([5.5, 11, 11.5], abs=1e-4)


def test_a_result_file_and_a_preview_are_too(edited):
    parts = json.loads(tasks.convert(edited, "Sketch", "json", ()).content)["parts"]
    found = {part["template"]: part for part in parts}
    assert found.keys() == {"cuboid", "post", "cube", None} and found["cube"]["cuts"] == [parts.index(found["cuboid"])]
    assert list(found["post"]["parameters"].values()) == pytest.approx([1, 4])
    assert [np.array(found[name]["matrix"])[1, 3] for name in ("cuboid", "cube")] == pytest.approx([10, 10])
    assert len(found["cuboid"]["vertices"]) == 8
    assert Image.open(io.BytesIO(tasks.convert(edited, "Sketch", "png", ()).content)).size == (1536, 512)


def test_new_strokes_are_solved_and_the_edits_kept(artist, result):
    artist.parts()["Post"].location.y = 10
    artist.erase(artist.scene.objects["Sketch"], [0])
    parts = json.loads(tasks.convert(saved(artist, result), "Sketch", "json", ()).content)["parts"]
    assert [part["matrix"][1][3] for part in parts if part["template"] == "post"] == pytest.approx([10])
    assert not any(part["cuts"] for part in parts)


def test_in_a_file_of_the_artists_only_the_sketchs_own_collection_is_taken(artist, solve, tmp_path):
    solve("base hole")
    artist.bpy.ops.mesh.primitive_cube_add(location=(-9, 0, 0))
    content = tasks.convert(saved(artist, tmp_path / "shot.blend"), "Drawing", "obj", ()).content
    assert trimesh.load_mesh(io.BytesIO(content), "obj").volume == pytest.approx(HOLED, rel=1e-4)
