"""Two windows with a bar each, and a porthole, on the front of a box of 3 by 2 by 1."""

from itertools import permutations

import numpy as np
import pytest
from e3d.solver.catalogue import make_part
from e3d.solver.finish.openings import with_openings
from e3d.solver.model import Model

DEPTH, AREA = 0.01 * np.sqrt(14), 0.5 * 0.4
TURN = np.linspace(0, 2 * np.pi, 33)
PORTHOLE = np.c_[1.2 + 0.1 * np.cos(TURN), -np.ones(33), 0.5 + 0.1 * np.sin(TURN)]
WINDOW = np.array([[0, -1, 0.3], [0.5, -1, 0.3], [0.5, -1, 0.7], [0, -1, 0.7], [0, -1, 0.3]])
BAR = np.array([[0.25, -1, 0.3], [0.25, -1, 0.7]])
# What each window adds to the volume, and how many lines it shows.
KINDS = {"mark": (0, 2), "recess": (-AREA * DEPTH, 1), "through": (-AREA * 2, 0), "raised": (AREA * DEPTH, 1)}
BARE = 6 - 0.031214 * DEPTH


@pytest.fixture
def house(artist, sketch):
    def house(places=(-1.2, -0.4), more=(), afresh=False):
        marks = (PORTHOLE, *more, *(line + (x, 0, 0) for x in places for line in (WINDOW, BAR)))
        parts = with_openings(Model(None, (artist.part("cuboid", (3, 2, 1), strokes=(0, 1), marks=marks),))).parts
        record = artist.solved_as(artist.scene.objects["Drawing"], *parts, afresh=afresh)
        artist.select(artist.parts()["Cuboid"])
        return record

    return house


def made_volume(artist):
    active = artist.bpy.context.object
    artist.bpy.ops.e3d.make_mesh()
    (mesh,) = artist.bpy.context.selected_objects
    volume = artist.volume(mesh)
    artist.bpy.data.objects.remove(mesh)
    artist.select(active)
    return volume


def test_a_series_switches_together_in_any_order(artist, house):
    assert not any(cutter.visible_get() for cutter in house().cutters)
    for kind in (kind for pair in permutations(KINDS, 2) for kind in pair):
        artist.bpy.ops.e3d.set_opening(kind=kind)
        assert made_volume(artist) == pytest.approx(BARE + 2 * KINDS[kind][0], abs=1e-4)
        assert len(artist.marks()) == 2 * KINDS[kind][1]
        assert sum(obj.visible_get() for obj in artist.parts().values()) == 1 + 2 * (kind == "raised")


def test_the_bars_lie_just_off_the_floor(artist, house):
    house()
    for kind, floor in (("recess", -1 + DEPTH), ("raised", -1 - DEPTH)):
        artist.bpy.ops.e3d.set_opening(kind=kind)
        assert np.concatenate(artist.marks())[:, 1] == pytest.approx(floor - DEPTH / 10, abs=1e-4)


def test_one_undo_takes_a_switch_back(artist, house):
    house()
    artist.bpy.ops.ed.undo_push()
    artist.bpy.ops.e3d.set_opening("EXEC_DEFAULT", True, kind="through")
    artist.bpy.ops.ed.undo()
    assert artist.volume(artist.parts()["Cuboid"]) == pytest.approx(BARE - 2 * AREA * DEPTH, abs=1e-4)
    artist.bpy.ops.e3d.set_opening(kind="raised")
    assert made_volume(artist) == pytest.approx(BARE + 2 * AREA * DEPTH, abs=1e-4)


@pytest.mark.parametrize("kind", ["mark", "through", "raised"])
def test_the_choice_is_saved_and_holds_for_a_window_drawn_later(artist, house, kind, tmp_path):
    house()
    artist.bpy.ops.e3d.set_opening(kind=kind)
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    artist.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    house((-1.2, -0.4, 0.4))
    assert made_volume(artist) == pytest.approx(BARE + 3 * KINDS[kind][0], abs=1e-4)
    house(())
    assert set(artist.parts()) == {"Cuboid", "Cylinder"} and artist.marks() == []


def test_raised_openings_move_with_their_host(artist, house):
    house()
    artist.bpy.ops.e3d.set_opening(kind="raised")
    artist.parts()["Cuboid"].location.z += 1
    assert artist.bounds(artist.parts()["Cuboid.001"])[:, 2] == pytest.approx([1.3, 1.7], abs=1e-5)


@pytest.mark.parametrize("kind", ["recess", "through", "raised"])
def test_openings_stretch_with_their_host_and_go_back_with_it(artist, house, kind):
    house()
    artist.bpy.ops.e3d.set_opening(kind=kind)
    host, bars = artist.parts()["Cuboid"], artist.marks()
    artist.resize(host, depth=3, height=2)
    assert made_volume(artist) == pytest.approx(3 * (BARE + 2 * KINDS[kind][0]), abs=1e-3)
    assert np.allclose(artist.marks(), np.array(bars) * (1, 1.5, 2) if bars else [], atol=1e-4)
    house((-1.2, -0.4, 0.4))
    assert made_volume(artist) == pytest.approx(3 * (BARE + 3 * KINDS[kind][0]), abs=1e-3)
    artist.bpy.ops.e3d.flip()
    assert made_volume(artist) == pytest.approx(3 * (BARE + 3 * KINDS[kind][0]), abs=1e-3)
    artist.bpy.ops.e3d.lock()
    house()
    assert made_volume(artist) == pytest.approx(BARE + 2 * KINDS[kind][0], abs=1e-4)


def test_a_recess_stays_on_an_extrusion_that_is_made_thicker(artist, sketch):
    upright = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
    gable = make_part("extrusion", {"depth": 1}, upright, np.array([[-1, 0], [2, 0], [0.5, 2]]), marks=(WINDOW,))
    artist.solved_as(sketch, *with_openings(Model(None, (gable,))).parts)
    artist.resize(host := artist.parts()["Extrusion"], depth=2)
    assert artist.volume(host) == pytest.approx(2 * (3 - AREA * DEPTH), abs=1e-4)


def test_an_opening_that_the_artist_changed_keeps_that_and_switches_its_series(artist, house):
    house()
    window = artist.select(artist.parts()["Cuboid.001"])
    window.location.z += 0.1
    artist.resize(window, width=0.25)
    artist.bpy.ops.e3d.set_opening(kind="through")
    assert artist.volume(artist.parts()["Cuboid"]) == pytest.approx(BARE - 1.5 * AREA * 2, abs=1e-4)
    assert artist.bounds(window)[:, 2] == pytest.approx([0.4, 0.8], abs=1e-5)


@pytest.mark.parametrize("own", [(), (BAR + (0.5, 0, 0),)])
def test_the_marks_go_with_a_deleted_host_and_come_back_with_an_undo(artist, house, own):
    house(more=own)
    artist.bpy.ops.ed.undo_push()
    artist.bpy.ops.object.delete("EXEC_DEFAULT", True)
    assert artist.marks() == []
    artist.bpy.ops.ed.undo()
    artist.parts()["Cuboid"].location.z += 1
    assert [line[0, 2] for line in artist.marks()] == pytest.approx([1.3] * (2 + len(own)), abs=0.01)


def test_a_deleted_opening_closes_until_it_is_undone_or_built_again(artist, house):
    def recesses():
        return round((BARE - artist.volume(artist.parts()["Cuboid"])) / (AREA * DEPTH)), len(artist.marks())

    house()
    for bring_back in (artist.bpy.ops.ed.undo, lambda: house(afresh=True)):
        artist.select(artist.parts()["Cuboid.001"])
        artist.bpy.ops.ed.undo_push()
        artist.bpy.ops.object.delete("EXEC_DEFAULT", True)
        assert recesses() == (1, 1)
        bring_back()
        assert recesses() == (2, 2)


def test_a_part_without_openings_says_so(artist, solve):
    solve("base")
    artist.select(artist.parts()["Cuboid"])
    with pytest.raises(RuntimeError, match="no such opening"):
        artist.bpy.ops.e3d.set_opening(kind="mark")
