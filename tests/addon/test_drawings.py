"""The same strokes keep their parts, and each keyframe's drawing keeps its own."""

from dataclasses import replace

import numpy as np
import pytest


def is_solved_again(artist, sketch, **options):
    """The solver finds one box, and so never the peg that `solve` gives."""
    artist.select(sketch)
    artist.bpy.ops.e3d.reconstruct(**options)
    return "Cylinder" not in artist.parts()


def test_with_the_same_strokes_nothing_changes_until_a_fresh_reading_is_asked_for(artist, sketch, solve, tmp_path):
    from e3d.e3d_addon.scene import record

    solve("base peg hole")
    artist.bpy.data.objects.remove(artist.parts()["Cuboid"])
    artist.scene.camera.location.x += 1
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    record._parsed.clear()
    artist.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "work.blend"))
    sketch = artist.scene.objects["Drawing"]
    assert not is_solved_again(artist, sketch) and sorted(artist.parts()) == ["Cube", "Cylinder"]
    assert is_solved_again(artist, sketch, afresh=True)


def nudge(artist, sketch):
    sketch.data.layers[0].frames[0].drawing.strokes[0].points[0].position.x += 1e-3


def fade(artist, sketch):
    opacity = sketch.data.layers[0].frames[0].drawing.attributes.new("opacity", "FLOAT", "POINT")
    opacity.data.foreach_set("value", [0.9] * 2 + [1] * 22)


CHANGES = {
    "a point": nudge,
    "opacity": fade,
    "the object": lambda artist, sketch: setattr(sketch, "location", (0.01, 0, 0)),
    "a stroke less": lambda artist, sketch: artist.erase(sketch, [4]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_to_the_strokes_is_solved(artist, sketch, solve, change):
    solve()
    CHANGES[change](artist, sketch)
    assert is_solved_again(artist, sketch)


def test_a_curve_that_another_blender_samples_otherwise_is_the_same_stroke(addon):
    from e3d.e3d_addon.reading.likeness import is_like, likeness
    from e3d.e3d_addon.reading.strokes import WorldStroke

    turns = (np.linspace(0, 2 * np.pi, count + 1) for count in (96, 48))
    fine, coarse = (WorldStroke(np.c_[np.cos(turn), np.sin(turn), 0 * turn], "line", len(turn)) for turn in turns)
    assert is_like([coarse], likeness([fine]))
    assert not is_like([replace(coarse, points=1.02 * coarse.points)], likeness([fine]))
    assert not is_like([replace(fine, role="hidden")], likeness([fine]))


def test_a_part_that_was_handed_back_goes_back_though_no_stroke_changed(artist, sketch, solve):
    solve()
    peg = artist.select(artist.parts()["Cylinder"])
    peg.location.y += 4
    artist.bpy.ops.e3d.lock()
    assert not is_solved_again(artist, sketch) and peg.location.y == 0


@pytest.fixture
def two_drawings(artist, sketch):
    """A box on frame 1, and a smaller one inside its outline on frame 10, which is the current frame."""
    first = artist.reconstruct(sketch)
    artist.draw(sketch, artist.through(artist.scene.camera, artist.box_edges((1, 0.5, 1.5), (-0.8, 0.7, 0))), frame=10)
    artist.scene.frame_set(12)
    return first, artist.reconstruct(sketch)


def volumes(artist):
    return {obj.users_collection[0].name: round(artist.volume(obj), 1) for obj in artist.parts().values()}


BOTH = {"Drawing Parts": 6.0, "Drawing Frame 10 Parts": 0.8}


def test_each_drawing_keeps_its_own_model_and_none_stands_on_another(artist, sketch, two_drawings):
    from e3d.e3d_addon.reading.sources import all_sources

    for frame in (1, 12, 5):
        artist.scene.frame_set(frame)
        artist.bpy.ops.e3d.reconstruct(afresh=True)
        assert volumes(artist) == pytest.approx(BOTH, abs=0.11)
    assert all_sources(artist.scene) == [[sketch]]


def test_models_follow_their_keyframes(artist, sketch, two_drawings):
    frames = sketch.data.layers[0].frames
    frames.move(10, 19)
    frames.move(1, 10)
    for frame, record in zip((10, 19), two_drawings, strict=True):
        artist.scene.frame_set(frame)
        assert artist.reconstruct(sketch).collection == record.collection
    assert volumes(artist) == pytest.approx(BOTH, abs=0.11)


def test_a_copied_keyframe_gets_a_model_and_a_keyframe_of_guides_none(artist, sketch):
    first = artist.reconstruct(sketch)
    artist.draw(sketch, [[(0, 0, 0), (1, 1, 1)]], "Guides", frame=5)
    sketch.data.layers["Lines"].frames.copy(1, 10)
    for frame, is_same in ((5, True), (10, False), (1, True)):
        artist.scene.frame_set(frame)
        assert (artist.reconstruct(sketch).collection == first.collection) == is_same


@pytest.mark.parametrize("frame", [0, 20])
def test_live_mode_clears_nothing_on_a_frame_with_no_strokes(artist, sketch, solve, frame):
    from e3d.e3d_addon.ui import live

    solve()
    sketch.data.layers[0].frames.new(20)
    artist.scene.frame_set(frame)
    live.switch(False)
    live._follow(artist.bpy.context)
    assert len(artist.parts()) == 2


def test_a_model_is_corrected_by_its_own_drawing_on_any_frame(artist, sketch, two_drawings):
    box = artist.select(artist.parts()["Cuboid"])
    assert not artist.overlay(two_drawings[0])
    artist.bpy.ops.e3d.real_size(measure="overall_height", length=2)
    corners = artist.in_picture(artist.scene.objects["Sketch Camera"], artist.points(box))
    assert corners.min() > 0 and corners.max() < 1
