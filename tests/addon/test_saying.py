"""Say what strokes are, and the other ways to put a model right by hand."""

import numpy as np
import pytest

X, Y, Z = np.eye(3)


@pytest.fixture
def blocks(artist, pen):
    """Two blocks side by side, as the keys of each one's strokes."""
    keys = [pen.draw(*pen.block((x, 0, 0), X, Y, Z)) for x in (-1.6, 0.6)]
    pen.reconstruct()
    return keys


def say(artist, keys, **what):
    from e3d.e3d_addon.ui.pick import pick

    pick(keys)
    assert artist.bpy.ops.e3d.say(**what) == {"FINISHED"}


def test_a_hint_is_one_undo_step_and_outlasts_a_reload_and_a_fresh_reading(artist, blocks, tmp_path):
    ops = artist.bpy.ops
    ops.ed.undo_push(message="Reconstruct")
    say(artist, blocks[1], meaning="part", template="cylinder")
    ops.ed.undo_push(message="Say")
    ops.ed.undo()
    assert sorted(artist.parts()) == ["Cuboid", "Cuboid.001"] and "e3d_hints" not in artist.scene.objects["Sketch"]
    ops.ed.redo()
    ops.wm.save_as_mainfile(filepath=str(tmp_path / "said.blend"))
    ops.wm.open_mainfile(filepath=str(tmp_path / "said.blend"))
    ops.e3d.reconstruct(afresh=True)
    assert sorted(artist.parts()) == ["Cuboid", "Cylinder"]
    artist.select(artist.parts()["Cylinder"])
    ops.e3d.say(meaning="unsaid")
    assert sorted(artist.parts()) == ["Cuboid", "Cuboid.001"]


def test_the_solver_gets_the_hints_of_a_first_drawing_also_when_one_object_is_read_again(artist, pen, monkeypatch):
    from e3d.solver import pipeline
    from e3d.solver.sketch import Hint

    pen.draw(*artist.box_edges((1, 1, 2), (-3, 0, 0)))
    keys = pen.draw(*artist.box_edges((2, 1, 1), (3, 0, 0)))
    pen.reconstruct()
    hints, solve = [], pipeline.reconstruct
    monkeypatch.setattr(pipeline, "reconstruct", lambda *given: hints.append(given[0].hints) or solve(*given))
    say(artist, keys, meaning="part", template="cuboid")
    pen.reconstruct(afresh=True)
    assert hints == [(Hint(tuple(range(start, start + 12)), "part", "cuboid"),) for start in (0, 12)]
    say(artist, keys, meaning="nothing")
    assert len(artist.parts()) == 1 and not pen.reconstruct().state.model.unexplained


def test_parts_are_merged_and_split_again(artist, blocks):
    from e3d.e3d_addon.ui.pick import pick, picked

    for obj in artist.parts().values():
        obj.select_set(True)
    artist.bpy.ops.e3d.merge()
    (whole,) = artist.parts().values()
    assert np.allclose(artist.bounds(whole), [[-1.6, 0, 0], [1.6, 1, 1]], atol=0.03)
    artist.select(whole)
    artist.bpy.ops.e3d.pick_strokes()
    assert picked == blocks[0] | blocks[1]
    pick(blocks[0])
    artist.bpy.ops.e3d.split()
    assert [artist.width(obj) for obj in artist.parts().values()] == pytest.approx([1, 1], abs=0.03)


def test_a_recess_that_is_said_to_be_a_cutter_goes_through_and_its_like_does_not(artist, pen):
    pen.draw(*pen.block((-2, -1, 0), 4 * X, 2 * Y, Z))
    pen.reconstruct()
    pen.orbit(10, 50)
    keys = [pen.draw(*pen.outline((x, -0.5, 1), X, Y)) for x in (-1.5, 0.5)]
    pen.reconstruct()
    say(artist, keys[1], meaning="cutter")
    assert 6.9 < artist.volume(artist.parts()["Cuboid"]) < 7


def test_there_must_be_strokes_to_speak_of(artist, blocks):
    for call, message in ((artist.bpy.ops.e3d.say, "Lasso some"), (artist.bpy.ops.e3d.merge, "two or more")):
        with pytest.raises(RuntimeError, match=message):
            call()


def test_strokes_that_are_selected_in_edit_mode_are_the_ones_meant(artist, pen, blocks):
    artist.bpy.ops.object.mode_set(mode="EDIT")
    artist.bpy.ops.grease_pencil.select_all(action="DESELECT")
    for i in range(5):
        pen.sketch.data.layers.active.current_frame().drawing.strokes[i].select = True
    artist.bpy.ops.e3d.say(meaning="nothing")
    assert [artist.bounds(obj)[0, 0] for obj in artist.parts().values()] == pytest.approx([0.6], abs=0.02)


def test_a_lasso_takes_the_strokes_that_it_holds_and_a_click_the_nearest(artist, pen, blocks):
    from e3d.e3d_addon.sheets import in_sight, lassoed, sheets_of

    lens = np.array([[1000, 0, 0, 0], [0, 1000, 0, 0], [0, 0, 1, 0], [0, 0, -1, 0.0]]) @ np.array(pen.view.view_matrix)
    shown = in_sight(sheets_of([pen.sketch], None), None)
    assert lassoed(shown, lens, np.array([[25, -200], [300, -200], [300, 200], [25, 200.0]])) == blocks[1]
    x, y, _, w = lens @ (-1.6, 0, 0.8, 1)
    assert len(one := lassoed(shown, lens, np.array([[x / w + 3, y / w]]))) == 1 and one < blocks[0]
    assert not lassoed(shown, lens, np.array([[900.0, 900]]))


def test_a_deleted_part_stays_deleted_and_is_not_drawn_on_until_it_is_asked_for(artist, pen, blocks):
    artist.bpy.data.objects.remove(artist.parts()["Cuboid"])
    pen.orbit(20, 50)
    pen.draw(*pen.block((-1.5, 0.7, 0), X / 2, Y / 2, Z / 2))
    pen.reconstruct()
    assert [artist.bounds(obj)[0, 2] for obj in artist.parts().values()] == pytest.approx([0, 0], abs=1e-5)
    say(artist, blocks[0], meaning="part")
    assert len(artist.parts()) == 3


def test_a_part_slides_along_its_line_of_sight_onto_another(artist, pen):
    pen.draw(*pen.block((-2, -2, 0), 4 * X, 4 * Y, Z))
    pen.reconstruct()
    pen.orbit(120, 35)
    pen.draw(*pen.block((0, 0, 1), X / 2, Y / 2, Z / 2))
    camera = pen.reconstruct().state.viewpoint.at(pen.view.view_matrix.inverted(), True).camera
    top = artist.select(artist.parts()["Cuboid.001"])
    drawn = camera.project(artist.points(top))
    artist.bpy.ops.e3d.slide(distance=-2)
    assert artist.bounds(top)[0, 2] > 1.5 and np.allclose(camera.project(artist.points(top)), drawn, atol=1e-5)
    artist.bpy.ops.e3d.slide(distance=1.9)
    assert artist.bounds(top)[0, 2] == pytest.approx(1, abs=0.02)


def test_a_template_and_a_duplicate_of_a_cutter_join_the_model_and_stay_in_it(artist, solve):
    from e3d.e3d_addon.ui.active import active_part

    ops, record = artist.bpy.ops, solve("base hole")
    artist.select(artist.parts()["Cube"])
    ops.object.duplicate()
    artist.bpy.context.object.location.y += 0.6
    ops.e3d.join()
    ops.e3d.add_template(template="cube", location=(1, 0, 1))
    added = artist.bpy.context.object
    artist.resize(added, **{artist.part("cube", (1,)).parameters.popitem()[0]: 0.5})
    assert active_part(artist.bpy.context) is None
    ops.e3d.join()
    assert active_part(artist.bpy.context)[0].collection == record.collection and not ops.e3d.join.poll()
    solve("base hole", width=4)
    ops.e3d.make_mesh()
    assert artist.volume(artist.bpy.context.object) == pytest.approx(8 - 2 * 0.0625 + 0.125)
    artist.select(added)
    ops.e3d.use_template(template="cylinder")
    solve("base")
    assert np.allclose(artist.bounds(added), [[0.75, -0.25, 1], [1.25, 0.25, 1.5]], atol=0.01)


def test_a_free_form_joins_with_its_curve_and_cannot_be_handed_back(artist, solve):
    record = solve("base")
    artist.bpy.ops.e3d.add_template(template="revolution", location=(0, 0, 1))
    artist.bpy.ops.e3d.join()
    part = record.state.model.parts[-1]
    assert part.template == "revolution" and np.allclose(part.vertices.max(0), [0.52, 0.52, 2.3], atol=1e-5)
    with pytest.raises(RuntimeError, match="never drawn"):
        artist.bpy.ops.e3d.lock()


@pytest.mark.parametrize("link", [False, True])
@pytest.mark.parametrize("name", ["Gable House", "Revolution"])
def test_an_asset_that_is_dropped_on_a_mesh_joins_and_can_be_corrected(artist, solve, name, link):
    from e3d.e3d_addon.library.groups import LIBRARY

    ops, record = artist.bpy.ops, solve("base")
    with artist.bpy.data.libraries.load(str(LIBRARY), link=link, assets_only=True) as (_, wanted):
        wanted.node_groups = [name]
    ops.mesh.primitive_cube_add(location=(0, 0, 1))
    added = artist.bpy.context.object
    added.modifiers.new(name, "NODES").node_group = wanted.node_groups[0]
    volume, bounds = artist.volume(added), artist.bounds(added)
    ops.e3d.join()
    assert np.allclose(record.state.model.parts[-1].vertices.max(0), bounds[1], atol=1e-5)
    ops.e3d.make_mesh()
    assert artist.volume(artist.bpy.context.object) == pytest.approx(6 + volume, rel=1e-3)
    artist.select(added)
    ops.e3d.use_template(template="cuboid")
    assert np.allclose(artist.bounds(added), bounds, atol=0.03)
