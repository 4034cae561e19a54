"""Reconstructing again loses nothing. The solver's answers are given here, so that each case is exact."""

from dataclasses import replace

import numpy as np
import pytest
from e3d.solver.catalogue import make_part


def test_parts_have_plain_names_one_collection_and_one_parent(artist, solve):
    record = solve("base peg hole")
    assert record.collection.name == "Drawing Parts"
    assert sorted(record.collection.objects.keys()) == ["Cube", "Cuboid", "Cylinder", "Object"]
    assert [artist.parts()[name].parent.name for name in ("Cuboid", "Cylinder", "Cube")] == [
        "Object",
        "Object",
        "Cuboid",
    ]
    assert np.allclose(artist.bounds(artist.parts()["Cylinder"]), [[0.7, -0.3, 1], [1.3, 0.3, 2]], atol=1e-5)


def test_a_first_run_that_fails_does_not_spoil_the_next(artist, solve, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("e3d.e3d_addon.rebuild.sync", lambda *_: 1 / 0)
        solve("base")
    solve("base")
    assert list(artist.parts()) == ["Cuboid"]


def test_a_cutter_cuts_until_it_is_erased_or_deleted(artist, solve):
    solve("base hole")
    base, hole = artist.parts()["Cuboid"], artist.parts()["Cube"]
    assert artist.volume(base) == pytest.approx(6 - 0.0625) and hole.hide_render and hole.display_type == "WIRE"
    solve("base")
    assert artist.volume(base) == pytest.approx(6) and len(base.modifiers) == 1
    solve("base hole")
    artist.select(artist.parts()["Cube"])
    artist.bpy.ops.object.delete()
    assert artist.volume(base) == pytest.approx(6)
    solve("base hole")
    assert artist.volume(base) == pytest.approx(6) and len(base.modifiers) == 1


def test_a_part_that_is_still_there_keeps_what_it_was_given(artist, solve):
    solve()
    base, rig = artist.parts()["Cuboid"], artist.add("Rig", None)
    base.name, base.parent = "Plinth", rig
    base.data.materials.append(artist.bpy.data.materials.new("Stone"))
    base.modifiers.new("Mine", "TRIANGULATE")
    base.keyframe_insert("color")
    solve("base peg hole", width=3.5)
    assert artist.width(base) == pytest.approx(3.5)
    assert (base.name, base.parent, base.active_material.name) == ("Plinth", rig, "Stone") and base.animation_data
    assert [modifier.type for modifier in base.modifiers] == ["NODES", "BOOLEAN", "TRIANGULATE"]


def move(artist, obj):
    obj.location.y += 4


def scale(artist, obj):
    obj.scale.z = 2


def resize(artist, obj):
    from e3d.e3d_addon.library import apply_template

    apply_template(obj, artist.part("cylinder", (0.1, 0.2)))


def lock(artist, obj):
    artist.select(obj)
    artist.bpy.ops.e3d.lock()


@pytest.mark.parametrize("change", [move, scale, resize, lock])
def test_a_part_that_was_changed_or_locked_stays_as_left_and_is_never_deleted(artist, solve, change):
    solve()
    peg = artist.parts()["Cylinder"]
    change(artist, peg)
    left = artist.points(peg)
    for names in ("base peg", "base", "base", "base peg"):
        solve(names, width=3.3)
        assert sorted(artist.parts()) == ["Cuboid", "Cylinder"] and np.allclose(artist.points(peg), left, atol=1e-6)


def test_unlocking_hands_a_moved_part_back(artist, solve):
    solve()
    peg = artist.parts()["Cylinder"]
    before = artist.points(peg)
    move(artist, peg)
    lock(artist, peg)
    solve()
    assert np.allclose(artist.points(peg), before, atol=1e-6)


MESH_WORK = {
    "UV map": lambda obj: obj.data.uv_layers.new(),
    "colours": lambda obj: obj.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER"),
    "weights": lambda obj: obj.vertex_groups.new().add([0], 1, "ADD"),
    "shape key": lambda obj: obj.shape_key_add(),
    "face material": lambda obj: setattr(obj.data.polygons[0], "material_index", 1),
}


@pytest.mark.parametrize("work", MESH_WORK)
def test_a_mesh_with_work_on_it_is_not_built_again(artist, solve, work):
    solve()
    base = artist.parts()["Cuboid"]
    MESH_WORK[work](base)
    solve(width=3.5)
    assert artist.width(base) == pytest.approx(3)


def test_looking_at_a_mesh_in_edit_mode_is_no_work(artist, solve):
    solve()
    base = artist.select(artist.parts()["Cuboid"])
    artist.bpy.ops.object.editmode_toggle()
    artist.bpy.ops.object.editmode_toggle()
    artist.bpy.ops.object.shade_smooth()
    solve(width=3.5)
    assert artist.width(base) == pytest.approx(3.5)


def test_edited_nodes_outlast_an_update_an_erasure_and_a_switch(artist, solve):
    solve()
    peg = artist.parts()["Cylinder"]
    group = peg.modifiers[0].node_group
    group.nodes.new("ShaderNodeMath")
    for names in ("base peg", "base", "base peg"):
        solve(names, width=3.6)
    assert peg.modifiers[0].node_group == group and np.ptp(artist.points(peg)[:, 2]) == pytest.approx(1.2)
    artist.select(peg)
    artist.bpy.ops.e3d.use_template(template="cone")
    assert group.use_fake_user


def test_parts_that_were_taken_from_their_parent_get_no_empty_one(artist, solve):
    solve("base")
    artist.parts()["Cuboid"].parent = artist.add("Rig", None)
    solve("base", width=3.5)
    assert [obj.name for obj in artist.scene.objects if obj.type == "EMPTY"] == ["Rig"]


@pytest.mark.parametrize("off", ["part", "collection", "layer", "eye"])
def test_make_mesh_never_takes_a_switched_off_part_without_its_cuts(artist, sketch, solve, off):
    record, base = solve("base hole"), artist.parts()["Cuboid"]
    base.hide_set(off == "eye")
    base.hide_viewport, record.collection.hide_viewport = off == "part", off == "collection"
    artist.bpy.context.view_layer.layer_collection.children[0].exclude = off == "layer"
    artist.select(sketch)
    if off == "eye":
        artist.bpy.ops.e3d.make_mesh()
        assert artist.volume(artist.parts()["Drawing Mesh"]) == pytest.approx(6 - 0.0625)
    else:
        with pytest.raises(RuntimeError, match='"Cuboid" or its collection is switched off'):
            artist.bpy.ops.e3d.make_mesh()


def test_an_untouched_part_goes_with_its_strokes_and_leaves_nothing(artist, solve):
    solve()
    solve("base")
    assert artist.bpy.data.meshes.keys() == ["Cuboid"] and "Cylinder" not in artist.bpy.data.objects


@pytest.mark.parametrize("work", ["material", "child", "target"])
def test_an_erased_part_with_work_on_it_is_hidden_and_comes_back(artist, solve, work):
    solve()
    peg = artist.parts()["Cylinder"]
    if work == "material":
        peg.data.materials.append(artist.bpy.data.materials.new("Brass"))
    elif work == "child":
        artist.add("Mine", None).parent = peg
    else:
        artist.add("Mine", None).constraints.new("TRACK_TO").target = peg
    solve("base")
    assert list(artist.parts()) == ["Cuboid"] and peg.hide_render
    solve()
    assert artist.parts()["Cylinder"] == peg and not peg.hide_render


def test_new_parts_join_an_object_that_was_moved(artist, solve):
    solve("base")
    artist.parts()["Cuboid"].parent.location.y += 10
    solve(width=3.5)
    assert np.allclose(artist.bounds(*artist.parts().values()), [[-1.75, 9, 0], [1.75, 11, 1 + 3.5 / 3]], atol=1e-5)


def test_a_duplicate_is_the_artists(artist, solve):
    solve()
    artist.select(artist.parts()["Cuboid"])
    artist.bpy.ops.object.duplicate()
    copy = artist.bpy.context.object
    copy.name = "A copy"
    solve("base", width=4)
    assert artist.width(copy) == pytest.approx(3) and artist.width(artist.parts()["Cuboid"]) == pytest.approx(4)


def test_two_sketches_do_not_disturb_each_other(artist, sketch, solve):
    solve()
    twin = sketch.copy()
    artist.scene.collection.objects.link(twin)
    solve("base", width=5, of=twin)
    solve("base", width=4)
    assert {name: round(artist.width(obj), 3) for name, obj in artist.parts().items()} == {
        "Cuboid": 4,
        "Cuboid.001": 5,
    }


def test_save_and_reload_in_the_middle(artist, solve, tmp_path):
    from e3d.e3d_addon.scene import record

    solve("base peg hole")
    move(artist, artist.parts()["Cylinder"])
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    record._parsed.clear()
    artist.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "work.blend"))
    solve("base hole", width=4)
    assert sorted(artist.parts()) == ["Cube", "Cuboid", "Cylinder"]
    assert artist.volume(artist.parts()["Cuboid"]) == pytest.approx(8 - 0.0625)


def test_undo_and_redo(artist):
    ed = artist.bpy.ops.ed
    artist.pencil(artist.on_front(artist.box_edges((3, 2, 1))))
    ed.undo_push(message="Draw")
    artist.bpy.ops.e3d.reconstruct()
    ed.undo_push(message="Reconstruct")
    ed.undo()
    assert artist.scene.objects.keys() == ["Drawing"]
    ed.redo()
    artist.bpy.ops.e3d.reconstruct()
    assert list(artist.parts()) == ["Cuboid"]
    assert artist.volume(artist.parts()["Cuboid"]) == pytest.approx(6, rel=0.02)


@pytest.fixture
def odd_parts(artist):
    """A free form, and a plain mesh that could also be a cube."""
    hook = make_part("sweep", {"radius": 0.1}, np.eye(4), np.array([[0, 0, 0], [0, 0.3, 1], [1, 0, 1.5]]), strokes=(0,))
    cube = artist.part("cube", (1,), (3, 0, 0))
    return hook, replace(artist.part("ramp", (1, 2, 1), (3, 0, 0)), template=None, parameters={}, alternatives=(cube,))


def test_free_forms_and_plain_meshes_go_through_everything(artist, sketch, odd_parts, tmp_path):
    from e3d.e3d_addon.scene import record

    artist.solved_as(sketch, *odd_parts)
    volumes = {name: artist.volume(obj) for name, obj in artist.parts().items()}
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    record._parsed.clear()
    artist.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "work.blend"))
    artist.select(artist.scene.objects["Sweep Path"])  # it stands for its part, and is not a sketch
    artist.bpy.ops.e3d.flip()
    artist.select(artist.parts()["Sweep"])
    artist.bpy.ops.e3d.real_size(measure="radius", length=0.2)
    assert {name: artist.volume(obj) / 8 for name, obj in artist.parts().items()} == pytest.approx(volumes, rel=1e-3)
    artist.select(artist.parts()["Mesh"])
    artist.bpy.ops.e3d.use_reading(index=0)
    assert artist.volume(artist.parts()["Cube"]) == pytest.approx(8, rel=1e-4)


def test_a_free_form_goes_with_its_curve_unless_that_was_edited(artist, sketch, odd_parts):
    for edited in (False, True):
        artist.solved_as(sketch, *odd_parts)
        artist.scene.objects["Sweep Path"].data.splines[0].points[0].co.x += edited
        artist.solved_as(sketch, odd_parts[1])
        assert ("Sweep" in artist.parts()) == bool(artist.bpy.data.curves) == edited


def test_the_face_around_a_round_hole_is_still_shaded_flat(artist, sketch):
    hole = artist.part("cylinder", (0.3, 2), (0, 0, -0.5), cuts=(0,))
    artist.solved_as(sketch, artist.part("cylinder", (1, 1)), hole)
    mesh = artist.parts()["Cylinder"].evaluated_get(artist.bpy.context.evaluated_depsgraph_get()).data
    top = [corner for face in mesh.polygons if face.normal.z > 0.99 for corner in face.loop_indices]
    assert top and np.allclose([mesh.corner_normals[corner].vector for corner in top], (0, 0, 1), atol=1e-4)
    assert sum(face.use_smooth for face in mesh.polygons) == 64


def test_a_result_that_was_appended_twice_is_two_models(artist, solve, tmp_path):
    bpy = artist.bpy
    solve("base")
    bpy.ops.wm.save_as_mainfile(filepath=str(path := tmp_path / "result.blend"), copy=True)
    with bpy.data.libraries.load(str(path)) as (_, wanted):
        wanted.collections = ["Drawing Parts"]
    artist.scene.collection.children.link(wanted.collections[0])
    artist.scene.collection.objects.link(second := bpy.data.objects["Drawing.001"])
    solve("base", width=5, of=second)
    assert [round(artist.width(artist.parts()[name])) for name in ("Cuboid", "Cuboid.001")] == [3, 5]
    artist.select(artist.parts()["Cuboid.001"])
    bpy.ops.e3d.make_mesh()
    assert [artist.volume(obj) for obj in bpy.context.selected_objects] == pytest.approx([10])


def test_a_part_that_was_made_another_kind_of_object_is_left_alone(artist, sketch, solve):
    solve()
    peg = artist.select(artist.parts()["Cylinder"])
    artist.bpy.ops.object.convert(target="GREASEPENCIL")
    solve(width=3.5)
    artist.select(sketch)
    artist.bpy.ops.e3d.real_size(measure="overall_width", length=7)
    assert peg.type == "GREASEPENCIL" and artist.width(artist.parts()["Cuboid"]) == pytest.approx(7)
