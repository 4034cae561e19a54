"""Where the parts go, with the real solver."""

import numpy as np
import pytest

SIZE = (3, 2, 1)


@pytest.mark.parametrize("projection", ["oblique", "perspective"])
def test_the_added_camera_lines_up_in_any_projection(artist, projection):
    from e3d.e3d_addon import rebuild

    sketch, model = artist.drawn_box(projection)
    pencil = artist.pencil([np.insert(stroke.points, 1, 0, axis=1) for stroke in sketch.strokes])
    rebuild.apply(artist.scene, [pencil], rebuild.prepare(artist.scene, [pencil]), model)
    copy = artist.scene.objects["Drawing Lined Up"]
    assert artist.off_the_lines(artist.scene.camera, copy, artist.parts()["Cuboid"]) < 1e-3


@pytest.mark.parametrize("scale", [1e-2, 1, 300])
def test_a_page_gives_a_part_beside_it_at_the_size_drawn_and_a_camera_that_lines_up(artist, scale):
    lines = scale * artist.on_front(artist.box_edges(SIZE, (0, 0, 2)))
    sketch = artist.pencil(lines)
    assert artist.bpy.ops.e3d.reconstruct() == {"FINISHED"}
    box = artist.parts()["Cuboid"]
    low, high = artist.bounds(box) / scale
    assert sorted(high - low) == pytest.approx([1, 2, 3], rel=0.01) and high[2] == pytest.approx(1, rel=0.01)
    assert low[2] == pytest.approx(0, abs=1e-4) and low[0] > lines[..., 0].max() / scale
    copy = artist.bpy.data.objects["Drawing Lined Up"]
    assert copy.data == sketch.data and artist.off_the_lines(artist.scene.camera, copy, box) < 1e-3
    assert sketch.matrix_world.is_identity and not sketch.keys() and artist.bpy.context.object == sketch


@pytest.mark.parametrize(
    "settings", [{"type": "ORTHO"}, {"lens": 28}, {"lens": 60, "sensor_fit": "VERTICAL", "shift_x": 0.2}]
)
def test_a_drawing_through_the_scene_camera_stands_behind_its_strokes_at_real_size(artist, settings):
    camera = artist.camera(**settings)
    artist.pencil(artist.through(camera, artist.box_edges(SIZE, (1, 0.5, 0))))
    artist.bpy.ops.e3d.reconstruct()
    assert np.allclose(artist.bounds(artist.parts()["Cuboid"]), [[-0.5, -0.5, 0], [2.5, 1.5, 1]], atol=0.02)
    assert len(artist.bpy.data.cameras) == 1


@pytest.mark.parametrize("kind", ["ORTHO", "PERSP"])
def test_it_stands_on_the_table_that_is_under_it(artist, kind):
    artist.bpy.ops.mesh.primitive_plane_add(size=50, location=(0, 0, -0.5))
    artist.bpy.ops.mesh.primitive_cube_add(location=(0, 0, 0.7), scale=(2, 2, 0.05))
    camera = artist.camera(type=kind)
    artist.pencil(artist.through(camera, artist.box_edges((1.5, 1, 0.5), (0, 0, 0.75))))
    for _ in range(2):  # the second time, its own part is in the way
        artist.bpy.ops.e3d.reconstruct(afresh=True)
        assert np.allclose(artist.bounds(artist.parts()["Cuboid"]), [[-0.75, -0.5, 0.75], [0.75, 0.5, 1.25]], atol=0.01)


def test_the_underside_of_something_in_the_way_is_no_floor(artist):
    artist.bpy.ops.mesh.primitive_cube_add(location=(-0.6, 0.8, 1), scale=(3, 3, 1.5))
    artist.pencil(artist.through(artist.camera(type="ORTHO"), artist.box_edges((1.5, 1, 0.5))))
    artist.bpy.ops.e3d.reconstruct()
    assert artist.bounds(artist.parts()["Cuboid"])[0, 2] == pytest.approx(0, abs=1e-4)


def test_a_new_sketch_keeps_its_view_and_works_from_draw_mode(artist):
    camera = artist.camera()
    artist.bpy.ops.e3d.new_sketch()
    sketch = artist.bpy.context.object
    assert {layer.name for layer in sketch.data.layers} == {"Lines", "Hidden", "Links", "Guides"}
    assert sketch.data.layers.active.name == "Lines"
    artist.draw(sketch, artist.through(camera, artist.box_edges(SIZE), depth=10))
    camera.location.x += 5
    artist.bpy.ops.e3d.reconstruct()
    assert np.allclose(artist.bounds(artist.parts()["Cuboid"]), [[-1.5, -1, 0], [1.5, 1, 1]], atol=0.02)
    assert sketch.mode == "PAINT_GREASE_PENCIL"


def test_a_drawing_that_disagrees_with_the_camera_is_a_page(artist):
    camera = artist.camera((0, -12, 0), (0, 0, 0))
    artist.pencil(artist.on_front(artist.box_edges(SIZE)))
    artist.bpy.ops.e3d.reconstruct()
    assert artist.volume(artist.parts()["Cuboid"]) == pytest.approx(6, rel=0.05)
    added, copy = artist.scene.objects["Sketch Camera"], artist.scene.objects["Drawing Lined Up"]
    assert artist.scene.camera == camera and artist.off_the_lines(added, copy, artist.parts()["Cuboid"]) < 1e-3


def test_selected_curves_are_one_sketch_from_then_on(artist):
    curves = []
    for lines in np.split(artist.on_front(artist.box_edges(SIZE)), 3):
        data = artist.bpy.data.curves.new("Curve", "CURVE")
        data.dimensions = "3D"
        for line in lines:
            points = data.splines.new("POLY").points
            points.add(1)
            points.foreach_set("co", np.insert(line, 3, 1, axis=1).ravel())
        curves.append(artist.add("Curve", data))
    for curve in curves:
        curve.select_set(True)
    artist.bpy.ops.object.mode_set(mode="EDIT")
    artist.bpy.ops.e3d.reconstruct()
    before = artist.bounds(artist.parts()["Cuboid"])
    for active in (curves[1], artist.parts()["Cuboid"]):
        artist.select(active)
        artist.bpy.ops.e3d.reconstruct(afresh=True)
        assert list(artist.parts()) == ["Cuboid"]
        assert np.allclose(artist.bounds(artist.parts()["Cuboid"]), before, atol=1e-4)


def test_changes_alone_are_solved_and_the_rest_stays_put(artist, monkeypatch):
    from e3d.solver import pipeline

    sketch = artist.pencil(artist.on_front(artist.box_edges(SIZE)))
    artist.reconstruct(sketch)
    first = artist.parts()["Cuboid"]
    first.data.materials.append(artist.bpy.data.materials.new("Stone"))
    before, solve, sizes = artist.bounds(first), pipeline.reconstruct, []
    monkeypatch.setattr(pipeline, "reconstruct", lambda s, *more: sizes.append(len(s.strokes)) or solve(s, *more))

    second = artist.on_front(artist.box_edges((1, 2, 3), (-8, 0, 0)))
    artist.draw(sketch, second[:1])
    assert artist.reconstruct(sketch, live=True).state.model.unexplained == (12,)
    artist.draw(sketch, second[1:])
    assert not artist.reconstruct(sketch, live=True).state.model.unexplained
    assert sizes == [1, 12] and np.array_equal(artist.bounds(first), before)
    added = artist.parts()["Cuboid.001"]
    assert np.linalg.norm(artist.bounds(added)[:, :2].mean(0) - before[:, :2].mean(0)) == pytest.approx(8, rel=0.02)
    assert artist.volume(added) == pytest.approx(6, rel=0.03) and added.parent != first.parent

    artist.erase(sketch, range(12))
    artist.reconstruct(sketch, live=True)
    assert list(artist.parts().values()) == [added] and sizes == [1, 12]


def test_a_drawing_that_grows_pushes_untouched_parts_aside(artist):

    sketch = artist.pencil(artist.on_front(artist.box_edges(SIZE)))
    artist.reconstruct(sketch)
    artist.draw(sketch, lines := artist.on_front(artist.box_edges(SIZE, (8, 0, 0))))
    artist.reconstruct(sketch, live=True)
    assert artist.bounds(*artist.parts().values())[0, 0] > lines[..., 0].max()


def test_erasing_everything_clears_the_parts_and_drawing_again_brings_them_back(artist):
    from e3d.e3d_addon.rebuild import clear

    sketch = artist.pencil(lines := artist.on_front(artist.box_edges(SIZE)))
    record = artist.reconstruct(sketch)
    artist.erase(sketch, range(12))
    clear(record)
    assert artist.scene.objects.keys() == ["Drawing"]
    artist.draw(sketch, lines)
    artist.reconstruct(sketch, live=True)
    assert artist.volume(artist.parts()["Cuboid"]) == pytest.approx(6, rel=0.02)


def test_a_sketch_that_is_switched_off_is_read_in_its_place_after_a_reload(artist, tmp_path):
    camera = artist.camera()
    artist.bpy.ops.e3d.new_sketch()
    artist.draw(sketch := artist.bpy.context.object, artist.through(camera, artist.box_edges(SIZE), depth=10))
    artist.bpy.ops.e3d.reconstruct()
    artist.select(artist.parts()["Cuboid"])
    sketch.hide_viewport = True
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hidden.blend"))
    artist.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "hidden.blend"))
    artist.bpy.ops.e3d.reconstruct(afresh=True)
    assert np.allclose(artist.bounds(*artist.parts().values()), [[-1.5, -1, 0], [1.5, 1, 1]], atol=0.02)
