"""Make Shots, on a storyboard in Blender's own 2D Animation set-up."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from draw_panels import sketch_of
from draw_scenes import eye_at

SIZES = {1: (3, 2, 1), 20: (1, 2, 2.5), 40: (2, 2, 1)}


def panel(artist, size):
    """A box as a storyboard artist sees it, on the board: from above, which is not where the scene's camera is."""
    seen = eye_at((5, -7, 5), 35, 27, 11).project(artist.box_edges(size).reshape(-1, 3))
    return np.insert(seen, 1, 0, axis=1).reshape(-1, 2, 3)


@pytest.fixture
def board(artist):
    """Panels on 1 and 20. The first is held over a keyframe of Fills on 10, and 30 is blank."""
    templates = Path(artist.bpy.utils.system_resource("SCRIPTS"), "startup", "bl_app_templates_system")
    artist.bpy.ops.wm.open_mainfile(filepath=str(templates / "2D_Animation" / "startup.blend"), load_ui=False)
    board = artist.bpy.context.object
    for frame, lines in ((1, panel(artist, SIZES[1])), (20, panel(artist, SIZES[20])), (30, [])):
        artist.draw(board, lines, frame=frame)
    artist.draw(board, [], "Fills", frame=10)
    return board


def make_shots(artist, board):
    artist.bpy.context.view_layer.objects.active = board
    assert artist.bpy.ops.e3d.make_shots() == {"FINISHED"}


def cuts(artist):
    return sorted((marker.frame, marker.camera and marker.camera.name) for marker in artist.scene.timeline_markers)


def shown(artist, frame):
    """The objects that render on a frame, but for cameras, empties and the storyboard."""
    artist.scene.frame_set(frame)
    drawn = [obj for obj in artist.scene.objects if "e3d" in obj and obj.type in ("MESH", "GREASEPENCIL")]
    assert all(obj.visible_get() for obj in drawn if not obj.hide_render)
    return [obj for obj in drawn if not obj.hide_render]


def sets_shown(artist, *frames):
    return [sorted({obj.users_collection[0].name for obj in shown(artist, frame)}) for frame in frames]


FIRST, SECOND = ["Stroke Parts"], ["Stroke Frame 20 Parts"]


def test_each_panel_is_a_set_on_its_own_frames_whose_camera_shows_just_that_panel(artist, board):
    from e3d.e3d_addon.reading.strokes import read_strokes

    own = artist.scene.camera
    own.data.shift_x, own.data.lens, artist.scene.render.resolution_y = 0.05, 45, 1400
    artist.scene.frame_set(12)
    make_shots(artist, board)
    assert cuts(artist) == [(1, "Shot 1"), (20, "Shot 20"), (30, "Camera")] and artist.scene.frame_current == 12
    assert sets_shown(artist, 0, 1, 10, 19, 20, 29, 30, 12) == [[], FIRST, FIRST, FIRST, SECOND, SECOND, [], FIRST]
    for frame in (1, 20):
        (box,) = shown(artist, frame)
        camera, points = artist.scene.camera, artist.points(box)
        drawn = np.concatenate([stroke.points for stroke in read_strokes([board])])
        gaps = np.linalg.norm(artist.in_picture(own, drawn)[:, None] - artist.in_picture(camera, points), axis=2)
        assert gaps.min(1).max() < 0.004 and abs(points[:, 2].min()) < 1e-4 < camera.location.z
        sides = np.sort(np.ptp(points, axis=0))
        assert sides / sides[0] == pytest.approx(np.sort(SIZES[frame]), rel=0.05)
        assert artist.in_picture(own, points)[:, 0].min() > 1  # it is not in the way of the pen
        assert ((drawn - camera.location) @ np.array(camera.matrix_world)[:3, 2]).min() > 0  # nor the board of it


def test_the_shots_play_with_scripts_off_and_one_undo_takes_them_all_back(artist, board, tmp_path):
    bpy = artist.bpy
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.ed.undo_push()
    bpy.ops.e3d.make_shots("EXEC_DEFAULT", True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shots.blend"), copy=True)
    bpy.ops.ed.undo()
    assert sorted(obj.name for obj in bpy.data.objects) == ["Camera", "Stroke"] and not cuts(artist)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shots.blend"), use_scripts=False)
    assert sets_shown(artist, 25, 5, 35) == [SECOND, FIRST, []] and artist.scene.camera.name == "Camera"


def test_running_again_follows_the_keyframes_and_adds_no_twins(artist, board):
    make_shots(artist, board)
    objects, frames = set(artist.bpy.data.objects), board.data.layers["Lines"].frames
    make_shots(artist, board)
    frames.move(20, 24)
    make_shots(artist, board)
    assert set(artist.bpy.data.objects) == objects and cuts(artist) == [(1, "Shot 1"), (24, "Shot 24"), (30, "Camera")]
    assert sets_shown(artist, 23, 24) == [FIRST, SECOND]

    frames.remove(24)
    artist.draw(board, panel(artist, SIZES[40]), frame=40)
    make_shots(artist, board)
    assert cuts(artist) == [(1, "Shot 1"), (30, "Camera"), (40, "Shot 40")]
    assert sets_shown(artist, 29, 30, 250) == [FIRST, [], ["Stroke Frame 40 Parts"]]
    assert len(artist.bpy.data.objects) == len(objects) and SECOND[0] not in artist.bpy.data.collections


def test_the_artists_markers_cameras_and_keyframes_stay(artist, board):
    markers, own = artist.scene.timeline_markers, artist.scene.camera
    markers.new("Bang", frame=1)
    markers.new("Mine", frame=20).camera = own
    first = artist.reconstruct(board)
    (box,) = artist.parts().values()
    for switch in ("hide_render", "hide_viewport"):
        box.keyframe_insert(switch, frame=1)
    place = box.matrix_world.copy()
    make_shots(artist, board)
    assert first.is_shot and box.matrix_world == place and box in shown(artist, 25)
    assert [(one.name, one.frame) for one in markers] == [("Bang", 1), ("Mine", 20), ("Shot 1", 1)]

    camera = markers["Shot 1"].camera
    markers["Shot 1"].frame, camera.data.lens, camera.name = 3, 80, "Wide"
    artist.erase(board, [0])
    artist.scene.frame_set(20)
    (kept,) = (obj for obj in shown(artist, 20) if obj != box)
    kept.location.x += 1
    board.data.layers["Lines"].frames.remove(20)
    make_shots(artist, board)
    assert [(one.frame, one.camera) for one in markers][:3] == [(1, None), (20, own), (3, camera)] and len(markers) == 3
    assert (camera.data.lens, camera.name) == (80, "Wide") and kept.users_collection and kept not in shown(artist, 20)


def test_a_cut_back_to_a_shot_leaves_its_own_marker(artist, board):
    make_shots(artist, board)
    artist.scene.timeline_markers.new("Again", frame=15).camera = artist.scene.objects["Shot 1"]
    make_shots(artist, board)
    assert cuts(artist)[:3] == [(1, "Shot 1"), (15, "Shot 1"), (20, "Shot 20")]


def test_reconstruct_keeps_a_shot_up_to_date_and_makes_a_new_panel_one(artist, board):
    make_shots(artist, board)
    artist.scene.frame_set(12)
    assert artist.reconstruct(board).frame == 1
    artist.draw(board, panel(artist, (0.5, 0.5, 0.5)) + (2.8, 0, 0), "Fills", frame=10)
    assert artist.reconstruct(board).frame == 10
    assert cuts(artist)[:3] == [(1, "Shot 1"), (10, "Shot 10"), (20, "Shot 20")]
    assert sets_shown(artist, 9, 10) == [FIRST, ["Stroke Frame 10 Parts"]]


def test_a_panel_that_cannot_be_read_shows_the_board_and_costs_no_other(artist, board):
    artist.draw(board, [[(0, 0, 0), (1, 0, float("nan"))]], frame=15)
    make_shots(artist, board)
    assert cuts(artist) == [(1, "Shot 1"), (15, "Camera"), (20, "Shot 20"), (30, "Camera")]
    assert sets_shown(artist, 14, 15, 20) == [FIRST, [], SECOND]


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_a_files_frame_is_its_cameras_picture_and_lasts_through_a_new_reading(artist, projection):
    from e3d.e3d_addon.document import build_document

    sketch, model = artist.drawn_box(projection)
    corners = model.camera.project(model.parts[0].vertices)
    low, size = corners.min(0) - (500, 50), np.array([1800, 1200])
    model = replace(model, camera=replace(model.camera, frame=(*low, *(low + size))))
    (pencil,) = build_document(sketch, model).sources
    assert np.allclose(
        artist.in_picture(artist.scene.camera, model.parts[0].vertices), (corners - low) / size, atol=1e-4
    )
    artist.bpy.ops.e3d.reconstruct(afresh=True)
    make_shots(artist, pencil)
    seen = artist.in_picture(artist.scene.camera, artist.points(*artist.parts().values()))
    assert np.allclose(np.sort(seen, axis=0), np.sort((corners - low) / size, axis=0), atol=2e-3)


def test_what_is_hidden_for_another_reason_stays_hidden_on_its_own_frames(artist, sketch, solve):
    solve("base peg hole")
    make_shots(artist, sketch)
    assert artist.off_the_lines(artist.scene.camera, sketch, artist.parts()["Cuboid"]) < 1e-4
    assert artist.scene.camera.name == "Shot 1"
    artist.parts()["Cylinder"].pass_index = 3
    for names, rendered in (("base hole", ["Cuboid"]), ("base peg", ["Cuboid", "Cylinder"])):
        solve(names)
        assert not shown(artist, 0) and sorted(obj.name for obj in shown(artist, 1)) == rendered
    assert "Cube" not in artist.bpy.data.objects  # its drivers are no work of the artist's


@pytest.mark.parametrize("as_shot", [True, False])
def test_a_loose_panel_becomes_a_set_at_its_real_size(artist, board, as_shot):
    lines = [np.insert((stroke.points - (400, 225)) / 120, 1, 0, axis=1) for stroke in sketch_of("corridor").strokes]
    artist.draw(board, lines, frame=50)
    artist.scene.frame_set(50)
    make_shots(artist, board) if as_shot else artist.bpy.ops.e3d.reconstruct()
    graph = artist.bpy.context.evaluated_depsgraph_get()
    (head,) = (obj.evaluated_get(graph) for obj in shown(artist, 50) if obj.name.startswith("Spheroid"))
    assert max((head.matrix_world @ vertex.co).z for vertex in head.data.vertices) == pytest.approx(1.75, abs=0.01)
