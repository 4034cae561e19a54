"""Drawings that are made in Blender's views along an axis."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from e3d.solver.catalogue import make_part
from e3d.solver.core.view import orbit

OUTLINE = np.array([[-0.5, 0], [0.5, 0], [0.2, 2], [-0.2, 2], [-0.5, 0]])


def window(azimuth, elevation, perspective=False):
    """A stand-in for a 3D view's region data."""
    from mathutils import Matrix, Vector

    matrix = Matrix.Translation((0, 0, -9)) @ Matrix(orbit(*np.radians([azimuth, elevation]))).to_4x4()
    return SimpleNamespace(view_matrix=matrix, is_perspective=perspective, view_location=Vector(), view_distance=9)


def drawn_in(view):
    return [OUTLINE @ np.array(view.view_matrix)[:2, :3]]


def read(artist, source, view=None):
    from e3d.e3d_addon.rebuild import prepare

    return prepare(artist.scene, [source], view).page.sketch


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize(
    ("angles", "flat"),
    [
        ((0, 0), "front"),
        ((180, 0), "front"),
        ((90, 0), "side"),
        ((270, 0), "side"),
        ((0, 90), "top"),
        ((90, 90), "top"),
    ],
)
def test_the_view_is_passed_on_with_a_camera_that_may_be_overruled(artist, angles, flat, is_new):
    from e3d.e3d_addon.sketching import new_sketch

    view = window(*angles)
    pencil = new_sketch(artist.bpy.context, view) if is_new else artist.pencil()
    artist.draw(pencil, drawn_in(view))
    sketch = read(artist, pencil, window(30, 20) if is_new else view)
    assert sketch.view == flat and not sketch.camera.binding
    assert np.allclose(sketch.camera.view_from_world, view.view_matrix, atol=1e-5)


@pytest.mark.parametrize("view", [(35, 25), (45, 0), (0, -90), (0, 0, True)])
def test_other_views_are_not_flat(artist, view):
    assert read(artist, artist.pencil(drawn_in(window(*view))), window(*view)).view is None


def test_a_drawing_on_the_front_plane_is_still_that_after_the_artist_orbits(artist):
    assert read(artist, artist.pencil(drawn_in(window(0, 0))), window(35, 25)).view == "front"


@pytest.mark.parametrize("flat", [None, "top"])
def test_a_file_has_only_the_view_that_it_names(artist, tmp_path, flat):
    from e3d.e3d_addon.importing import import_sketch

    (tmp_path / "a.json").write_text(json.dumps({"strokes": [{"points": OUTLINE.tolist()}], "view": flat}))
    sketch = read(artist, import_sketch(tmp_path / "a.json", artist.scene), window(0, 0))
    assert (sketch.view, sketch.camera) == (flat, None)


def test_one_click_turns_extrudes_or_rounds_a_part_where_it_was_drawn(artist, tmp_path):
    pencil = artist.pencil([drawn_in(window(0, 0))[0] + (0, 3, 0)])
    upright = np.array([[1, 0, 0, 0], [0, 0, -1, 0.1], [0, 1, 0, 0], [0, 0, 0, 1]])
    others = make_part("extrusion", {"depth": 0.2}, upright, OUTLINE[:4]), artist.part("spheroid", (0.5, 2))
    artist.solved_as(pencil, replace(make_part("revolution", {}, np.eye(4), OUTLINE[1:3]), alternatives=others))
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    artist.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    obj = artist.select(artist.parts()["Revolution"])
    for form, name, half in [
        ("Turned", "Revolution", 0.5),
        ("Extruded", "Extrusion", 0.1),
        ("Rounded", "Spheroid", 0.5),
    ] * 2:
        artist.bpy.ops.e3d.use_form(form=form)
        assert obj.name == name
        assert np.allclose(artist.bounds(obj), [[-0.5, 3 - half, 0], [0.5, 3 + half, 2]], atol=1e-5)
