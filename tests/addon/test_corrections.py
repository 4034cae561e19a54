"""Switching a part, flipping, the real size, and Make Mesh."""

from dataclasses import replace

import numpy as np
import pytest


@pytest.fixture
def solve(artist):
    """A table whose legs are flush with its top, with a hole through it. The first leg could be round."""
    sketch = artist.pencil(artist.through(artist.camera(), artist.box_edges((3, 2, 1))))
    corners = [(x, y, 0) for x in (-0.9, 0.9) for y in (-0.4, 0.4)]
    legs = [artist.part("post", (0.2, 0.9), at, strokes=(i + 1,)) for i, at in enumerate(corners)]
    legs[0] = replace(legs[0], alternatives=(artist.part("cylinder", (0.1, 0.9), corners[0]),))
    top = artist.part("cuboid", (2, 1, 0.1), (0, 0, 0.9), strokes=(0,))
    hole = artist.part("cube", (0.3,), (0.2, 0.1, 0.8), cuts=(0,), strokes=(5,))
    artist.solved_as(sketch, top, *legs, hole)
    return lambda: artist.solved_as(artist.scene.objects["Drawing"], top, *legs, hole)


VOLUME = 0.2 + 4 * 0.036 - 0.009


def test_a_chosen_reading_lasts_and_the_first_can_be_had_back(artist, solve):
    leg = artist.select(artist.parts()["Post"])
    artist.bpy.ops.e3d.use_reading(index=0)
    solve()
    assert leg.name == "Cylinder" and artist.volume(leg) == pytest.approx(np.pi * 0.009, rel=0.01)
    artist.bpy.ops.e3d.use_reading(index=0)
    assert artist.volume(leg) == pytest.approx(0.036, rel=1e-4)


def test_any_template_takes_the_room_where_the_artist_left_the_part(artist, solve):
    leg = artist.select(artist.parts()["Post.001"])
    leg.location.y += 2
    before = artist.bounds(leg)
    artist.bpy.ops.e3d.use_template(template="octagonal_prism")
    assert len(artist.points(leg)) == 16 and np.allclose(artist.bounds(leg), before, atol=0.01)


def test_solid_or_cutter(artist, solve):
    top, hole = artist.parts()["Cuboid"], artist.select(artist.parts()["Cube"])
    artist.bpy.ops.e3d.set_role(cutter=False)
    solve()
    assert artist.volume(top) == pytest.approx(0.2, rel=1e-4) and not hole.hide_render
    artist.bpy.ops.e3d.set_role(cutter=True)
    assert artist.volume(top) == pytest.approx(0.191, rel=1e-4) and hole.hide_render


def test_the_real_size_scales_everything_and_lasts(artist, solve):
    artist.parts()["Post"].scale.x = 0.5
    artist.select(artist.parts()["Cuboid"])
    artist.bpy.ops.e3d.real_size(measure="overall_height", length=0.75)
    for _ in range(2):
        solids = [obj for obj in artist.parts().values() if not obj.hide_render]
        assert np.allclose(artist.bounds(*solids), [[-0.75, -0.375, 0], [0.75, 0.375, 0.75]], atol=1e-4)
        assert sum(map(artist.volume, solids)) == pytest.approx((VOLUME - 0.018) * 0.75**3, rel=1e-3)
        solve()
    artist.select(artist.scene.objects["Drawing"])
    artist.bpy.ops.e3d.real_size(measure="overall_width", length=2)
    assert np.ptp(artist.points(artist.select(artist.parts()["Cuboid"]))[:, 0]) == pytest.approx(2)
    artist.bpy.ops.e3d.real_size(measure="width", length=3)
    assert np.ptp(artist.points(artist.parts()["Cuboid"])[:, 0]) == pytest.approx(3)


def test_a_flip_lasts_and_a_second_takes_it_back(artist, solve):
    hole = artist.parts()["Cube"]
    artist.bpy.ops.e3d.flip()
    solve()
    assert artist.points(hole).mean(0)[1] == pytest.approx(-0.1, abs=1e-4)
    assert artist.scene.objects["Sketch Camera"].location.z < 0
    artist.bpy.ops.e3d.flip()
    assert artist.points(hole).mean(0)[1] == pytest.approx(0.1, abs=1e-4)
    assert "Sketch Camera" not in artist.scene.objects


@pytest.mark.parametrize("turn", [0, 0.4])
def test_make_mesh_gives_one_closed_mesh_beside_the_parts(artist, solve, turn):
    parts = list(artist.parts().values())
    parts[0].parent.rotation_euler.z = turn
    artist.parts()["Post"].data.materials.append(artist.bpy.data.materials.new("Oak"))
    artist.bpy.ops.e3d.make_mesh()
    (mesh,) = artist.bpy.context.selected_objects
    assert artist.volume(mesh) == pytest.approx(VOLUME, rel=1e-4) and not mesh.modifiers
    assert len(mesh.data.vertices) - len(mesh.data.edges) + len(mesh.data.polygons) == 0  # one piece, one hole
    assert len(mesh.data.vertices) <= 44  # 40 corners, and a few for seams
    assert sum(bool(mesh.data.materials[face.material_index]) for face in mesh.data.polygons) == 5
    assert artist.bounds(mesh)[0, 0] > artist.bounds(*parts)[1, 0]
    solve()
    assert len(artist.parts()) == len(parts) + 1 and len(artist.bpy.data.scenes) == 1


def test_parts_that_touch_only_along_a_line_still_give_a_closed_mesh(artist):
    sketch = artist.pencil(artist.through(artist.camera(), artist.box_edges((3, 2, 1))))
    cubes = [artist.part("cube", (1,), at) for at in ((0, 0, 0), (1, 1, 0))]
    artist.solved_as(sketch, *cubes, artist.part("cylinder", (0.5, 1), (-1, 0, 0)))
    artist.bpy.ops.e3d.make_mesh()
    assert artist.volume(artist.bpy.context.object) == pytest.approx(2 + np.pi / 4, rel=0.01)


@pytest.mark.parametrize("reloaded", [False, True])
def test_a_template_from_the_users_file_outlasts_that_file_and_hides_its_place(
    artist, solve, preferences, tmp_path, reloaded
):
    from e3d.e3d_addon.library.groups import template_group
    from e3d.e3d_addon.scene import record

    bpy = artist.bpy
    group = template_group("ramp").copy()
    group.name = "Doorstop"
    bpy.data.libraries.write(str(tmp_path / "mine.blend"), {group}, fake_user=True)
    bpy.data.node_groups.remove(group)
    preferences.templates = str(tmp_path / "mine.blend")
    artist.select(artist.parts()["Post"])
    bpy.ops.e3d.use_template(template="Doorstop")
    preferences.templates = ""
    volume, solids = (
        artist.volume(artist.parts()["Doorstop"]),
        [o for o in artist.parts().values() if not o.hide_render],
    )
    (tmp_path / "mine.blend").unlink()
    bpy.ops.wm.save_as_mainfile(filepath=str(sent := tmp_path.parent / "sent.blend"), compress=False, copy=True)
    assert tmp_path.name.encode() not in sent.read_bytes()
    if reloaded:
        record._parsed.clear()
    bpy.ops.e3d.real_size(measure="overall_height", length=2 * np.ptp(artist.bounds(*solids)[:, 2]))
    assert artist.volume(artist.parts()["Doorstop"]) == pytest.approx(8 * volume, rel=1e-4)
    bpy.ops.e3d.use_template(template="cube")
    bpy.ops.e3d.use_reading(index=0)
    assert artist.volume(artist.parts()["Doorstop"]) == pytest.approx(8 * volume, rel=1e-4)
