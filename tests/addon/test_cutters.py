"""Holes stay with their solids, stay open, and reach other programs as holes."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh

HOLED = 6 - 0.0625


@pytest.fixture
def base(artist, solve):
    solve("base hole")
    return artist.select(artist.parts()["Cuboid"])


def carry_off(obj):
    obj.location, obj.rotation_euler = (7, 3, 1), (0.2, 0, 1)


@pytest.mark.parametrize("then", ["nothing", "reconstruct", "flip", "resize", "switch", "hand back", "delete"])
def test_a_solid_that_is_moved_alone_keeps_its_hole(artist, solve, base, then):
    ops, volume = artist.bpy.ops, HOLED
    carry_off(base)
    if then == "flip":
        ops.e3d.flip()
    elif then == "resize":
        ops.e3d.real_size(measure="width", length=6)
        volume *= 8
    elif then == "switch":
        before = artist.points(artist.parts()["Cube"])
        ops.e3d.use_template(template="cylinder")
        assert np.allclose(artist.points(artist.parts()["Cube"]), before, atol=1e-4)
        ops.e3d.lock()
    elif then == "hand back":
        ops.e3d.lock()
    elif then == "delete":
        ops.object.delete()
    if then != "nothing":
        solve("base hole", afresh=then == "delete")
    (solid,) = (obj for obj in artist.parts().values() if not obj.hide_render)
    assert abs(artist.volume(solid)) == pytest.approx(volume, rel=1e-4) and artist.parts()["Cube"].parent == solid
    assert (solid.location.length < 1e-4) == (then in ("switch", "hand back", "delete"))


def test_a_hole_that_is_drawn_later_finds_a_solid_that_was_moved(artist, solve):
    solve("base")
    carry_off(base := artist.parts()["Cuboid"])
    solve("base hole")
    assert artist.volume(base) == pytest.approx(HOLED, rel=1e-4)


def test_a_moved_cutter_stays_put_when_its_solid_shifts_or_goes(artist, sketch, base):
    hole = artist.parts()["Cube"]
    hole.location.y += 0.2
    base.parent.location.x += 5
    before = artist.points(hole)
    shifted = artist.part("cuboid", (3, 2, 1), (0.1, 0, 0), strokes=(0, 1, 2, 3))
    for parts in ([shifted], [artist.part("cone", (0.2, 0.5), (2, 3, 0), strokes=(9,))]):
        artist.solved_as(sketch, *parts)
        assert np.allclose(artist.points(hole), before, atol=1e-5)
    assert "Cuboid" not in artist.parts()


def test_a_cutter_that_becomes_a_solid_and_a_cutter_again_stays_put(artist, base):
    hole = artist.select(artist.parts()["Cube"])
    base.location.x += 0.1
    before = artist.points(hole)
    for cutter, parent in ((False, base.parent), (True, base)):
        artist.bpy.ops.e3d.set_role(cutter=cutter)
        assert hole.parent == parent and np.allclose(artist.points(hole), before, atol=1e-5)


@pytest.mark.parametrize("parent", ["Rig", None])
def test_a_parent_that_the_artist_gave_a_cutter_stays(artist, solve, base, parent):
    hole = artist.parts()["Cube"]
    hole.parent = chosen = parent and artist.add(parent, None)
    solve("base hole", width=3.5)
    assert hole.parent == chosen


@pytest.mark.parametrize("template, values, height", [("cylinder", (0.2, 0.3), 0.65), ("sphere", (0.2,), 0.55)])
def test_another_reading_of_a_cutter_is_never_sealed_in(artist, sketch, template, values, height):
    buried = artist.part(template, values, (-1, 0.78, height), cuts=(0,))  # nearer to a side than to the top
    hole = replace(artist.part("cube", (0.4,), (-1, 0.78, 0.75), cuts=(0,)), alternatives=(buried,))
    artist.solved_as(sketch, artist.part("cuboid", (3, 2, 1)), hole)
    cutter = artist.select(artist.parts()["Cube"])
    artist.bpy.ops.e3d.use_reading(index=0)
    low, high = artist.bounds(cutter)
    assert 1 < high[2] < 1.02 and (low + high)[:2] / 2 == pytest.approx((-1, 0.78), abs=1e-3)


def test_a_deleted_cutter_takes_its_boolean_along_but_an_emptied_one_stays(artist, base):
    hole = artist.parts()["Cube"]
    base.modifiers["Cut"].object = None
    artist.bpy.context.view_layer.update()
    base.modifiers["Cut"].object = artist.select(hole)
    artist.bpy.ops.object.delete()
    artist.bpy.context.view_layer.update()
    assert base.modifiers.keys() == ["Template"]


def test_cutters_are_hidden_until_they_are_asked_for(artist, base):
    for shown in (False, True, False):
        assert artist.parts()["Cube"].visible_get() == shown and artist.volume(base) == pytest.approx(HOLED)
        artist.bpy.ops.e3d.show_cutters()


@pytest.mark.parametrize("format", ["glb", "obj", "stl", "ply"])
def test_blenders_exporters_give_what_the_viewport_shows(artist, solve, preferences, tmp_path, format):
    from e3d.e3d_addon.library.modifiers import set_dimensions

    bpy = artist.bpy
    solve("base peg hole")
    artist.parts()["Cylinder"].name = "Erased"
    solve("base hole")
    set_dimensions(artist.parts()["Cuboid"].modifiers[0], {"depth": 4})
    artist.parts()["Cuboid"].modifiers.new("Triangulate", "TRIANGULATE")  # the reader splits faces as fans
    export = bpy.ops.export_scene.gltf if format == "glb" else getattr(bpy.ops.wm, f"{format}_export")
    export(filepath=str(path := tmp_path / f"scene.{format}"))
    assert trimesh.load_mesh(path).volume == pytest.approx(12 - 0.0625, rel=1e-4)


def test_the_gltf_hook_leaves_the_modifiers_of_other_objects_unapplied(artist, base, preferences, tmp_path):
    bpy = artist.bpy
    bpy.ops.mesh.primitive_cube_add(size=1, location=(9, 0, 0))
    bpy.context.object.modifiers.new("Twice", "ARRAY")
    bpy.context.object.parent = base
    bpy.ops.export_scene.gltf(filepath=str(path := tmp_path / "scene.glb"))
    assert trimesh.load_mesh(path).volume == pytest.approx(HOLED + 1, rel=1e-4)
