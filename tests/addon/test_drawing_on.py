"""Orbit and keep drawing: each stroke keeps its view, and is read against what is there."""

import numpy as np
import pytest

SHED = [[-2, -1.5, 0], [2, 1.5, 2]]
ACROSS, UP = (0.8, 0, 0), (0, 0, 0.6)


@pytest.fixture
def shed(artist, pen):
    """A box that is the sketch's first drawing, after which the view goes round to its back."""
    pen.draw(*artist.box_edges((4, 3, 2)))
    artist.solved_as(pen.sketch, artist.part("cuboid", (4, 3, 2), strokes=tuple(range(12))))
    pen.orbit(215)
    return artist.parts()["Cuboid"]


@pytest.fixture
def solves(monkeypatch):
    """The sketches that the solver is given from here on."""
    from e3d.solver import pipeline

    sketches, solve = [], pipeline.reconstruct
    monkeypatch.setattr(pipeline, "reconstruct", lambda *given: sketches.append(given[0]) or solve(*given))
    return sketches


def opacities(pen):
    return {layer.name: layer.opacity for layer in pen.sketch.data.layers if "Lines" in layer.name}


def test_each_view_that_is_drawn_in_gets_a_layer_and_the_others_fade(artist, pen, shed, tmp_path):
    pen.orbit(200)
    pen.draw(*pen.outline((0, 1.5, 1), ACROSS, UP))
    pen.orbit(120, perspective=False)
    assert opacities(pen) == {"Lines": 1 / 16, "Lines 2": 1 / 16, "Lines 3": 1}
    pen.reconstruct()
    pen.orbit(200)
    assert pen.sketch.data.layers.active.name == "Lines 2" and opacities(pen)["Lines 2"] == 1
    pen.orbit(35)
    assert pen.sketch.data.layers.active.name == "Lines"
    revision = pen.reconstruct().revision
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shed.blend"))
    assert set(opacities(pen).values()) == {1} and pen.reconstruct().revision == revision


def test_a_blank_sketch_turns_with_the_view(artist, pen):
    pen.orbit(130, 30)
    pen.draw(*artist.box_edges((4, 3, 2)))
    assert not pen.reconstruct().state.added
    assert np.allclose(artist.bounds(artist.parts()["Cuboid"]), SHED, atol=0.03)


@pytest.mark.parametrize("live", [False, True])
def test_what_is_drawn_from_behind_comes_and_goes_while_the_rest_stays(artist, pen, shed, solves, live):
    before = artist.points(shed)
    pen.draw(*pen.block((-1, 0, 2), ACROSS, (0, 0.8, 0), UP), [(0, 1.5, 0.3), (1.5, 1.5, 0.3)])
    pen.reconstruct(live=live)
    chimney = artist.parts()["Cuboid.001"]
    assert np.allclose(artist.bounds(chimney), [[-1, 0, 2], [-0.2, 0.8, 2.6]], atol=0.03)
    assert chimney.parent == shed.parent and np.allclose(np.concatenate(artist.marks())[:, 1], 1.5, atol=0.03)
    pen.draw(*pen.outline((0.5, 1.5, 1), ACROSS, UP))
    assert not pen.reconstruct(live=live).state.model.unexplained and artist.volume(shed) < 23.99
    pen.erase(*range(5, 10))
    pen.reconstruct(live=live)
    assert list(artist.parts().values()) == [shed, chimney] and not artist.marks() and not solves
    assert np.array_equal(artist.points(shed), before)


def test_views_outlast_a_reload_a_change_of_size_and_a_fresh_reading(artist, pen, shed, tmp_path):
    from e3d.e3d_addon.scene import record

    pen.draw(*pen.block((0, 1.5, 0.5), ACROSS, UP, (0, 0.7, 0)))
    pen.reconstruct()
    artist.select(shed)
    artist.bpy.ops.e3d.real_size(measure="height", length=4)
    expected = artist.bounds(artist.parts()["Cuboid.001"])
    assert np.ptp(expected, axis=0) == pytest.approx([1.6, 1.4, 1.2], abs=0.05)
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shed.blend"))
    record._parsed.clear()
    artist.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shed.blend"))
    artist.bpy.ops.e3d.reconstruct(afresh=True)
    assert len(artist.parts()) == 2 and np.allclose(artist.bounds(artist.parts()["Cuboid.001"]), expected, atol=0.02)


def test_a_part_is_drawn_on_where_the_artist_has_left_it(artist, pen, shed):
    shed.parent.location.x += 1
    shed.location.z += 0.5
    artist.resize(shed, height=3)
    pen.draw(*pen.outline((1, 1.5, 2.5), ACROSS, UP), *pen.block((0, 0, 3.5), ACROSS, (0, 0.8, 0), UP))
    record = pen.reconstruct()
    (window,) = record.cutters
    assert np.allclose(artist.bounds(window)[:, [0, 2]], [[1, 2.5], [1.8, 3.1]], atol=0.03)
    assert np.allclose(artist.bounds(artist.parts()["Cuboid.002"]), [[0, 0, 3.5], [0.8, 0.8, 4.1]], atol=0.04)


def test_what_was_drawn_on_an_object_is_still_on_it_when_it_is_moved_and_read_afresh(artist, pen, shed):
    pen.draw(*pen.outline((0.5, 1.5, 1), ACROSS, UP), *pen.block((-1, 0, 2), ACROSS, (0, 0.8, 0), UP))
    pen.reconstruct()
    shed.parent.location.x += 10
    before = {name: artist.bounds(obj) for name, obj in artist.parts().items()}
    pen.reconstruct(afresh=True)
    assert artist.parts().keys() == before.keys() and len(before) == 3
    assert all(np.allclose(artist.bounds(obj), before[name], atol=1e-3) for name, obj in artist.parts().items())


def test_a_file_with_later_views_is_converted_whole_and_a_dot_does_no_harm(artist, pen, tmp_path):
    from e3d.cli.tasks import convert

    pen.draw(*artist.box_edges((4, 3, 2)))
    pen.orbit(215)
    pen.draw(*pen.block((-1, 0, 2), ACROSS, (0, 0.8, 0), UP), [(1, 1.5, 1)], [(9, 0, 0)])
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shed.blend"))
    assert convert(tmp_path / "shed.blend", "Sketch", "png", ()).parts == 2


def test_any_mesh_can_be_drawn_on_and_is_as_it_was_when_the_strokes_go(artist, pen):
    artist.select(pen.sketch)
    artist.bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1))
    cube = artist.bpy.context.object
    pen.draw(*pen.outline((-0.5, -1, 1), ACROSS, UP), *pen.block((1, -0.4, 0.4), (0, 0.8, 0), UP, (0.9, 0, 0)))
    (window,) = pen.reconstruct().cutters
    assert 7.9 < artist.volume(cube) < 7.99 and window.parent == cube
    assert np.allclose(artist.bounds(artist.parts()["Cuboid.001"]), [[1, -0.4, 0.4], [1.9, 0.4, 1]], atol=0.02)
    artist.select(window)
    artist.bpy.ops.e3d.set_opening(kind="through")
    pen.reconstruct(afresh=True)
    assert artist.volume(cube) == pytest.approx(8 - 2 * 0.48, abs=0.03)
    pen.erase(*range(4))
    pen.reconstruct()
    assert not cube.modifiers and not cube.keys() and sorted(artist.parts()) == ["Cube", "Cuboid.001"]


def test_a_block_that_is_drawn_live_in_the_first_view_takes_another_on_top(artist, pen):
    for line in (
        *pen.block((-1, -1, 0), (2, 0, 0), (0, 2, 0), (0, 0, 1)),
        *pen.block((0, 0, 1), ACROSS, (0, 0.8, 0), UP),
    ):
        pen.draw(line)
        artist.select(pen.sketch)
        try:
            artist.bpy.ops.e3d.reconstruct(live=True)
        except RuntimeError:  # a line or two show no solid
            assert not artist.parts()
    boxes = sorted(artist.bounds(obj).tolist() for obj in artist.parts().values())
    assert np.allclose(boxes, [[[-1, -1, 0], [1, 1, 1]], [[0, 0, 1], [0.8, 0.8, 1.6]]], atol=0.02)


def test_what_stands_on_a_part_in_the_first_view_leaves_the_first_drawing_alone(artist, pen, shed, solves):
    pen.orbit(35)
    pen.draw(*artist.box_edges((1, 0.8, 0.9), (0, 0, 2)))
    assert len(pen.reconstruct().state.added) == 12 and all(len(sketch.strokes) == 12 for sketch in solves)
    assert np.allclose(artist.bounds(artist.parts()["Cuboid.001"]), [[-0.5, -0.4, 2], [0.5, 0.4, 2.9]], atol=0.04)


def test_the_mirror_holds_for_what_was_drawn_while_it_was_on(artist, pen, shed):
    settings = artist.bpy.context.window_manager.e3d
    settings.mirror_y = True
    pen.draw(*pen.outline((0.5, 1.5, 1), ACROSS, UP))
    pen.reconstruct()
    settings.mirror_y = False
    pen.draw(*pen.outline((-1.5, 1.5, 1), ACROSS, UP))
    sides = [artist.bounds(obj)[:, 1].mean() for obj in pen.reconstruct(afresh=True).cutters]
    assert sorted(sides) == pytest.approx([-1.5, 1.5, 1.5], abs=0.05)


def test_a_drawing_with_a_viewpoint_of_its_own_stands_under_its_strokes(artist, pen):
    from e3d.e3d_addon.sheets import in_sight, own_viewpoint, sheets_of

    pen.orbit(0, 65, perspective=False)
    pen.draw(*artist.box_edges((4, 3, 2), (3, 1, 0)), seen_from=pen.view_from(35, 20))
    state = pen.reconstruct().state
    box = artist.parts()["Cuboid"]
    (low, _), camera = artist.bounds(box), state.viewpoint.camera
    assert state.under and low[2] == pytest.approx(0, abs=1e-5) and artist.volume(box) == pytest.approx(24, rel=0.05)
    drawn = np.concatenate(list(sheets_of([pen.sketch], None)[0].lines.values()))
    assert np.allclose(camera.project(artist.points(box)).mean(0), camera.project(drawn).mean(0), atol=0.6)
    eased = own_viewpoint(state.model)
    ((sheet, is_faced),) = in_sight(sheets_of([pen.sketch], state), eased)
    ends, corners = (
        eased.camera.project(np.concatenate(one)) for one in ([*sheet.lines.values()], [artist.points(box)])
    )
    assert is_faced and np.linalg.norm(ends[:, None] - corners, axis=2).min(1).max() < 0.02


def test_the_overlay_stays_on_the_strokes_of_another_view_but_faint(artist, pen, shed):
    pen.draw(*pen.outline((0.5, 1.5, 1), ACROSS, UP))
    lines = artist.overlay(pen.reconstruct(), pen.view)
    assert [colour[3] == 1 for _, colour, _ in lines] == [False] * 12 + [True] * 4
