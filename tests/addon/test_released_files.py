"""A .blend that E3D 0.1.0 saved in Blender 4.5 goes on working.

Its model was set to twice its size. Then Post was moved, Cone's nodes were edited, Ramp was moved and unlocked, and
Cuboid, which Cube cuts, was given a Boolean of the artist's own.
"""

from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def record(artist):
    from e3d.e3d_addon.scene.record import record_of

    artist.bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name("release_0_1_0.blend")), load_ui=False)
    return record_of(artist.scene, artist.scene.objects["Drawing"])


def test_it_opens_whole_with_its_edits_and_its_booleans_known(artist, record):
    from e3d.e3d_addon.scene import cuts, work

    assert len(record.objects) == 10 and record.state.drawn_count == 7 and record.state.resized
    assert [obj.name for obj in record.objects.values() if work.is_kept(obj)] == ["Post"]
    assert [obj.name for obj in record.objects.values() if work.has_additions(obj)] == ["Cuboid"]
    assert [cut.object.name for cut in cuts.cut_modifiers(artist.parts()["Cuboid"]).values()] == ["Cube"]


def test_its_untouched_parts_follow_and_the_others_stay(artist, record):
    parts = artist.parts()
    artist.select(parts["Cuboid"])
    artist.bpy.ops.e3d.real_size(measure="width", length=3)
    assert artist.volume(parts["Cuboid"]) == pytest.approx(6 - 0.0625, rel=1e-4)
    assert [parts[name].location.y for name in ("Ramp", "Post")] == pytest.approx([0.7, 2.7], abs=1e-4)


def test_its_untouched_objects_go_with_the_strokes(artist, record):
    from e3d.e3d_addon.rebuild import clear

    clear(record)
    left = set(record.collection.objects.keys())
    if artist.bpy.app.version >= (5, 0):  # it converts the nodes, which counts as an edit: such parts are only hidden
        left -= {"Cube", "Cylinder", "Ramp", "Sweep", "Sweep Path"}
    assert left == {"Cone", "Cuboid", "Object", "Post"} and list(artist.parts()) == ["Post"]
    assert artist.scene.objects["Cuboid"].modifiers.keys() == ["Template", "Cutout"]


def test_reconstruct_changes_nothing_but_the_part_that_was_handed_back(artist, record):
    before = {name: artist.points(obj) for name, obj in artist.parts().items()}
    artist.reconstruct(artist.scene.objects["Drawing"])
    assert artist.parts().keys() == before.keys()
    assert [name for name, obj in artist.parts().items() if not np.array_equal(artist.points(obj), before[name])] == [
        "Ramp"
    ]


def test_its_model_stays_with_its_drawing_when_a_later_one_is_reconstructed(artist, record):
    drawing, names = artist.scene.objects["Drawing"], set(artist.parts())
    artist.draw(drawing, artist.through(artist.scene.objects["Camera"], artist.box_edges((1, 2, 3))), frame=10)
    artist.scene.frame_set(10)
    assert artist.reconstruct(drawing).frame == 10 and record.frame == 1 and names < set(artist.parts())


def test_its_cutter_joins_its_solid_at_the_first_change_and_stays_put(artist, record):
    base, hole = artist.select(artist.parts()["Cuboid"]), artist.parts()["Cube"]
    base.location.x += 0.1
    before = artist.points(hole)
    artist.select(artist.parts()["Cylinder"])
    artist.bpy.ops.e3d.use_template(template="cone")
    assert hole.parent == base and np.allclose(artist.points(hole), before, atol=1e-5)
