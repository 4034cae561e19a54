"""Marks in Blender: on the front of a box of 3 by 2 by 1, beside a peg."""

import json

import numpy as np
import pytest

PLANKS = tuple(np.array([[-1.5, -1, z], [1.5, -1, z]]) for z in (0.25, 0.75))
LIFT = 0.006  # a little more than the lines stand off the surface


@pytest.fixture
def crate(artist, sketch):
    def crate(marks=PLANKS, there=True, afresh=False):
        peg = artist.part("cylinder", (0.3, 1), (1, 0, 1), strokes=(4, 5))
        base = artist.part("cuboid", (3, 2, 1), strokes=(0, 1, 2, 3), marks=marks)
        return artist.solved_as(artist.scene.objects["Drawing"], *[base] * there, peg, afresh=afresh)

    return crate


def assert_lines(found, wanted):
    assert len(found) == len(wanted)
    assert np.allclose([line[[0, -1]] for line in found], wanted, atol=2 * LIFT)


def test_they_lie_on_the_part_and_follow_its_place_and_its_dimensions(artist, crate):
    crate()
    assert_lines(artist.marks(), PLANKS)
    base = artist.parts()["Cuboid"]
    base.location.z += 1
    artist.resize(base, width=6, depth=1, height=2)
    assert_lines(artist.marks(), np.array(PLANKS) * (2, 0.5, 2) + (0, 0, 1))


def test_they_follow_a_round_part_and_stand_just_off_it(artist, sketch):
    turn = np.linspace(0, np.pi, 17)
    hoop = np.c_[np.cos(turn), np.sin(turn), np.ones(17)]
    artist.solved_as(sketch, artist.part("cone_frustum", (1.5, 2, 0.5), marks=(hoop,)))
    artist.resize(artist.parts()["Cone Frustum"], top_radius=1.5)
    radii = np.linalg.norm(artist.marks()[0][:, :2], axis=1)
    assert (radii > 1.49).all() and (radii < 1.5 + LIFT).all()


def test_a_straight_line_stays_on_a_roof_that_is_lowered(artist, sketch):
    line = np.array([[0.5, -1.5, 1.5], [0.5, 1.5, 1.5]])
    artist.solved_as(sketch, artist.part("gable_house", (2, 3, 1, 1), marks=(line,)))
    artist.resize(artist.parts()["Gable House"], roof_height=0.5)
    x, _, z = artist.marks()[0][2:-2].T
    assert len(x) > 10 and np.allclose(z, 1.5 - x / 2, atol=2 * LIFT)


def test_one_switch_hides_them_and_those_that_come_later(artist, crate):
    crate()
    artist.bpy.ops.e3d.show_marks()
    assert artist.marks() == [] and artist.scene.objects["Marks"].hide_render
    crate(())
    crate(PLANKS[:1])
    assert artist.marks() == []
    artist.bpy.ops.e3d.show_marks()
    assert_lines(artist.marks(), PLANKS[:1])


def test_thousands_are_one_object(artist, crate, rng):
    marks = tuple(np.insert(rng.uniform(0, 1, (5000, 3, 2)), 1, -1, axis=2))
    record = crate(marks)
    assert len(record.objects) == 4
    assert_lines(artist.marks(), np.array(marks)[:, [0, -1]])


def test_they_stay_out_of_make_mesh(artist, crate):
    crate()
    artist.bpy.ops.e3d.make_mesh()
    with_marks = len(artist.bpy.context.object.data.vertices)
    artist.select(artist.parts()["Cuboid"])
    crate(())
    artist.bpy.ops.e3d.make_mesh()
    assert len(artist.bpy.context.object.data.vertices) == with_marks


def test_they_stay_out_of_exports(artist, crate, tmp_path):
    crate()
    artist.bpy.ops.wm.obj_export(filepath=str(tmp_path / "a.obj"))
    lines = (tmp_path / "a.obj").read_text().splitlines()
    assert sum(line.startswith("v ") for line in lines) == 8 + 64 and not any(line.startswith("l ") for line in lines)
    artist.bpy.ops.export_scene.fbx(filepath=str(tmp_path / "a.fbx"))
    assert b"Marks" not in (tmp_path / "a.fbx").read_bytes()


def test_they_are_saved_and_follow_reconstruct(artist, crate, tmp_path):
    crate()
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    artist.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert_lines(artist.marks(), PLANKS)
    record = crate(PLANKS[1:])
    assert_lines(artist.marks(), PLANKS[1:])
    crate(there=False)
    assert set(record.collection.objects.keys()) == {"Cylinder", "Object"}


def test_a_part_that_is_kept_takes_new_marks(artist, crate):
    crate(())
    artist.resize(artist.parts()["Cuboid"], width=6)
    crate()
    assert_lines(artist.marks(), np.array(PLANKS) * (2, 1, 1))


@pytest.mark.parametrize("moved", [0, 1])
def test_they_go_through_a_flip_and_a_change_of_size(artist, crate, moved):
    crate()
    artist.select(artist.parts()["Cuboid"]).location.x += moved
    artist.bpy.ops.e3d.flip()
    artist.bpy.ops.e3d.real_size(measure="height", length=2)
    assert_lines(artist.marks(), (np.array(PLANKS) + (moved, 0, 0)) * (2, -2, 2))


def test_they_go_to_another_template_and_come_back_as_they_were(artist, crate):
    crate()
    artist.select(artist.parts()["Cuboid"])
    artist.bpy.ops.e3d.use_template(template="sphere")
    low, high = artist.bounds(artist.parts()["Sphere"])
    radii = np.linalg.norm(np.concatenate(artist.marks()) - (low + high) / 2, axis=1)
    assert len(radii) > 20 and np.allclose(radii, (high - low)[0] / 2, atol=0.02)
    artist.bpy.ops.e3d.use_reading(index=0)
    assert_lines(artist.marks(), PLANKS)


def test_they_stay_with_a_moved_part_that_is_switched(artist, crate):
    crate()
    artist.select(artist.parts()["Cuboid"]).location.z += 5
    artist.bpy.ops.e3d.use_template(template="chamfer_one")
    assert np.allclose(artist.marks()[0][:, 1:], (-1, 5.25), atol=0.1)


def test_marks_that_the_artist_drew_on_are_never_changed_or_deleted(artist, crate):
    crate()
    marks = artist.scene.objects["Marks"]
    marks.data.layers[0].frames[0].drawing.remove_strokes(indices=[0])
    marks.data.update_tag()
    for now in (PLANKS[:1], ()):
        crate(now)
        assert_lines(artist.marks(), PLANKS[1:])
    crate(there=False)
    assert artist.marks() == [] and "Cuboid" in artist.scene.objects
    crate()
    assert_lines(artist.marks(), PLANKS[1:])


def test_a_deleted_part_takes_its_marks_along_until_it_is_built_again(artist, crate):
    crate()
    artist.select(artist.parts()["Cuboid"])
    artist.bpy.ops.object.delete()
    assert artist.marks() == []
    crate()
    assert artist.marks() == []
    record = crate(afresh=True)
    assert {obj.name.partition(".")[0] for obj in record.collection.objects} == {
        "Cuboid",
        "Cylinder",
        "Object",
        "Marks",
    }
    assert_lines(artist.marks(), PLANKS)


def test_a_result_from_the_blend_has_them_where_they_now_are(artist, crate):
    from e3d import to_json
    from e3d.e3d_addon.holdings import held_model

    record = crate()
    artist.resize(artist.parts()["Cuboid"], height=2)
    artist.bpy.ops.e3d.show_marks()
    marks = json.loads(to_json(held_model(record)))["parts"][0]["marks"]
    assert_lines(list(map(np.array, marks)), np.array(PLANKS) * (1, 1, 2))
