"""A .blend that E3D 0.1.0 saved in Blender 4.5 goes on working.

Its model was set to twice its size. Then Post was moved, Cone's nodes were edited, Ramp was moved and unlocked, and
Cuboid, which Cube cuts, was given a Boolean of the artist's own.
"""

from pathlib import Path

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
