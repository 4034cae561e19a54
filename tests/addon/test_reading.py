"""Grease Pencil, curves and annotations as sketches."""

from itertools import pairwise

import numpy as np
import pytest
from e3d.solver.core.arrays import resample
from e3d.solver.errors import E3DError

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1.0]])


def strokes_of(artist, *sources):
    from e3d.e3d_addon.reading.strokes import read_strokes

    artist.bpy.context.view_layer.update()
    return read_strokes(sources)


def sketch_of(artist, source):
    from e3d.e3d_addon.rebuild import prepare

    return prepare(artist.scene, [source]).page.sketch


def test_layers_give_roles_and_what_does_not_show_is_left_out(artist):
    obj = artist.pencil([SQUARE])
    for name in ("hidden lines", "Links.001", "Guides", "Off", "In group", "Blinking"):
        artist.draw(obj, [SQUARE + 1], name)
    layers = obj.data.layers
    layers["Off"].hide = True
    group = obj.data.layer_groups.new("Group")
    layers.move_to_layer_group(layers["In group"], group)
    group.hide = True
    assert sorted(stroke.role for stroke in strokes_of(artist, obj)) == ["hidden", "line", "line", "link"]


@pytest.mark.parametrize(
    "name, role",
    [
        *((name, "guide") for name in ("Guide", "guide lines.001", "Construction")),
        *((name, "hidden") for name in ("HiddenLines", "hidden_curves")),
        *((name, "line") for name in ("Construction Site", "Chain link", "Hidden door")),
        ("Link", "link"),
    ],
)
def test_a_name_gives_the_same_role_here_as_in_an_svg(artist, name, role):
    from e3d.formats import svg

    paths = f'<path d="M0 9H9"/><path id="{name}" d="M0 0H9"/>'
    page = f'<svg xmlns="http://www.w3.org/2000/svg" stroke="black">{paths}</svg>'
    obj = artist.curves([SQUARE])
    obj.name = name
    expected = [] if role == "guide" else [role]
    assert [stroke.role for stroke in strokes_of(artist, obj)] == expected
    assert sorted(s.role for s in svg.read(page.encode()).strokes if s.role != "guide") == sorted(["line", *expected])


def test_a_sketch_that_is_all_guides_says_so(artist):
    artist.curves([SQUARE]).name = "Guides"
    with pytest.raises(RuntimeError, match='strokes of "Guides" are guides'):
        artist.bpy.ops.e3d.reconstruct()


@pytest.mark.parametrize("modified", [False, True])
def test_object_and_layer_transforms_apply_and_a_stroke_keeps_its_key(artist, modified):
    obj = artist.pencil([SQUARE])
    if modified:
        obj.modifiers.new("Tint", "GREASE_PENCIL_TINT")
    (before,) = strokes_of(artist, obj)
    obj.scale, obj.location, obj.data.layers[0].translation = (2, 2, 2), (5, 0, 0), (0, 0, 1)
    (after,) = strokes_of(artist, obj)
    assert np.allclose(after.points, 2 * SQUARE + (5, 0, 2))
    assert modified or after.key == before.key


def test_the_current_frame_is_read(artist):
    obj = artist.pencil([SQUARE])
    artist.draw(obj, [SQUARE, SQUARE + 1], frame=10)
    assert len(strokes_of(artist, obj)) == 1
    artist.scene.frame_set(12)
    assert len(strokes_of(artist, obj)) == 2


def test_a_cyclic_bezier_stroke_is_sampled_and_closed(artist):
    obj, corners = artist.pencil(), np.array([[1, 0, 0], [0, 0, 1], [-1, 0, 0], [0, 0, -1.0]])
    drawing = artist.draw(obj, [corners])
    drawing.set_types(type="BEZIER")
    drawing.strokes[0].cyclic = True
    for name, sign in (("handle_left", -1), ("handle_right", 1)):
        handles = drawing.attributes.get(name) or drawing.attributes.new(name, "FLOAT_VECTOR", "POINT")
        handles.data.foreach_set("vector", (corners + sign * 0.5523 * np.roll(corners, -1, axis=0)).ravel())
    (stroke,) = strokes_of(artist, obj)
    assert len(stroke.points) > 30 and np.allclose(stroke.points[0], stroke.points[-1])
    assert np.allclose(np.linalg.norm(stroke.points, axis=1), 1, atol=1e-3)


def as_blender_samples(artist, obj):
    """The points of a Grease Pencil object's strokes, by way of geometry nodes."""
    group = artist.bpy.data.node_groups.new("Sample", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("ObjectInfo", "GreasePencilToCurves", "RealizeInstances", "CurveToMesh")
    nodes = [*(group.nodes.new(f"GeometryNode{kind}") for kind in kinds), group.nodes.new("NodeGroupOutput")]
    nodes[0].inputs[0].default_value = obj
    for first, second in pairwise(nodes):
        group.links.new(first.outputs.get("Geometry") or first.outputs[0], second.inputs[0])
    holder = artist.add("Samples", artist.bpy.data.meshes.new("Samples"))
    holder.modifiers.new("Sample", "NODES").node_group = group
    return artist.points(holder)


@pytest.mark.parametrize("cyclic", [False, True])
@pytest.mark.parametrize(
    "kind, settings",
    [("CATMULL_ROM", {}), ("NURBS", {}), ("NURBS", {"knots_mode": 1, "nurbs_order": 3}), ("NURBS", {"knots_mode": 3})],
)
def test_a_smooth_stroke_is_read_as_blender_shows_it_and_keeps_its_key(artist, kind, settings, cyclic):
    obj = artist.pencil()
    drawing = artist.draw(obj, [[*SQUARE, (-1, 0, 2), (-2, 0, 0), (-1, 0, -1)][: 7 - cyclic]])
    drawing.strokes[0].cyclic = cyclic
    (straight,) = strokes_of(artist, obj)
    drawing.set_types(type=kind)
    for name, value in settings.items():
        (drawing.attributes.get(name) or drawing.attributes.new(name, "INT8", "CURVE")).data[0].value = value
    obj.data.update_tag()
    (stroke,) = strokes_of(artist, obj)
    apart = np.linalg.norm(resample(stroke.points, 2000)[:, None] - as_blender_samples(artist, obj), axis=2)
    assert apart.min(0).max() < 0.01 and apart.min(1).max() < 0.25 and stroke.key == straight.key
    assert np.allclose(stroke.points[0], stroke.points[-1]) == cyclic


@pytest.mark.parametrize("thickness, hidden", [(0, False), (0.1, False), (0, True)])
def test_a_curves_modifiers_apply_whatever_its_thickness(artist, thickness, hidden):
    obj, pivot = artist.curves([SQUARE + (2, 0, 0), SQUARE[:2] + (2, 0, 5)]), artist.add("Pivot", None)
    obj.data.splines[0].use_cyclic_u, obj.data.bevel_depth, obj.hide_viewport = True, thickness, hidden
    obj.modifiers.new("Mirror", "MIRROR").mirror_object = pivot
    blocks = len(artist.bpy.data.user_map())
    for x in (0, 1):
        pivot.location.x = x
        found = sorted((len(s.points), s.points[:, 0].min()) for s in strokes_of(artist, obj))
        assert np.allclose(found, [(2, 2 * x - 3), (2, 2), (5, 2 * x - 3), (5, 2)], atol=1e-5)
    assert len(artist.bpy.data.user_map()) == blocks


def test_a_modifier_that_makes_a_surface_of_a_curve_is_passed_over(artist):
    obj = artist.curves([SQUARE + (2, 0, 0)])
    obj.modifiers.new("Screw", "SCREW")
    assert np.allclose([stroke.points for stroke in strokes_of(artist, obj)], [SQUARE + (2, 0, 0)])


@pytest.mark.parametrize("modified", [False, True])
def test_a_layer_goes_with_its_parent_bone(artist, modified):
    artist.bpy.ops.object.armature_add(location=(1, 0, 0))
    rig, obj = artist.bpy.context.object, artist.pencil([SQUARE])
    if modified:
        obj.modifiers.new("Tint", "GREASE_PENCIL_TINT")
    obj.data.layers[0].parent, obj.data.layers[0].parent_bone = rig, "Bone"
    (before,) = strokes_of(artist, obj)
    rig.pose.bones["Bone"].location.y = 2  # along the bone, which is up
    (after,) = strokes_of(artist, obj)
    assert np.allclose(after.points, before.points + (0, 0, 2), atol=1e-5)


def test_strength_is_relative_to_the_artists_firm_lines(artist):
    obj = artist.pencil()
    drawing = artist.draw(obj, [SQUARE + i for i in range(5)])
    drawing.attributes.new("opacity", "FLOAT", "POINT").data.foreach_set("value", [0.6] * 16 + [0.15] * 4)
    assert [stroke.strength for stroke in strokes_of(artist, obj)] == pytest.approx([1, 1, 1, 1, 0.25])


@pytest.mark.parametrize("kind", ["bezier", "nurbs"])
@pytest.mark.parametrize("editing", [False, True])
def test_a_thick_filled_circle_is_one_closed_line(artist, kind, editing):
    getattr(artist.bpy.ops.curve, f"primitive_{kind}_circle_add")(location=(0, 0, 2), enter_editmode=editing)
    obj = artist.bpy.context.object
    obj.data.bevel_depth, obj.data.dimensions = 0.2, "2D"
    (stroke,) = strokes_of(artist, obj)
    assert np.allclose(np.linalg.norm(stroke.points - (0, 0, 2), axis=1), 1, atol=0.01)
    assert np.allclose(stroke.points[0], stroke.points[-1]) and np.ptp(stroke.points, axis=0)[:2].min() > 1.95
    assert len(artist.bpy.data.curves) == 1


def test_annotations_are_the_sketch_when_nothing_else_is(artist):
    from e3d.e3d_addon.reading.sources import active_sources

    if artist.bpy.app.version < (5, 0):
        pytest.skip("before Blender 5, only the mouse can make an annotation")
    artist.scene.annotation = notes = artist.bpy.data.annotations.new("Notes")
    frame = notes.layers.new("Note").frames.new(1, active=True)
    for line in artist.on_front(artist.box_edges((3, 2, 1))):
        stroke = frame.strokes.new()
        stroke.points.add(2)
        stroke.points.foreach_set("co", line.ravel())
    assert active_sources(artist.bpy.context) == [notes]
    artist.bpy.ops.e3d.reconstruct()
    assert artist.volume(artist.parts()["Cuboid"]) == pytest.approx(6, rel=0.02)


@pytest.mark.parametrize(
    ("turn", "flat"),
    [((0, 0, 0), "front"), ((0, 0, np.pi / 2), "side"), ((-np.pi / 2, 0, 0), "top"), ((0.3, 0, 0.5), None)],
)
def test_a_flat_sketch_is_read_upright_in_its_own_plane(artist, turn, flat):
    artist.camera()
    obj = artist.pencil([SQUARE * (2, 1, 1)])
    obj.rotation_euler = turn
    sketch = sketch_of(artist, obj)
    assert sketch.view == flat and (sketch.camera is None) == (flat is None)
    assert np.allclose(sketch.strokes[0].points, SQUARE[:, ::2] * (2, 1), atol=1e-5)


def test_strokes_that_face_the_camera_or_are_not_flat_are_read_through_it(artist):
    camera, edges = artist.camera(), artist.box_edges((3, 2, 1))
    flat, solid = (sketch_of(artist, artist.pencil(lines)) for lines in (artist.through(camera, edges), edges))
    assert np.allclose([s.points for s in flat.strokes], [s.points for s in solid.strokes], atol=1e-5)
    assert np.allclose(flat.camera.view_from_world, camera.matrix_world.inverted(), atol=1e-5)
    assert not flat.camera.binding


@pytest.mark.parametrize(
    "lines, cause", [([], "no strokes"), ([SQUARE * np.nan], "NaN"), ([SQUARE, SQUARE + 1], "no camera")]
)
def test_a_sketch_that_cannot_be_read_says_why_and_adds_nothing(artist, lines, cause):
    artist.pencil(lines)
    with pytest.raises(RuntimeError, match=cause):
        artist.bpy.ops.e3d.reconstruct()
    assert len(artist.bpy.data.objects) == 1 and not artist.bpy.data.collections


def test_the_sketches_in_a_blend_file(artist, tmp_path):
    from e3d.e3d_addon.reading import sketches_in_blend

    artist.pencil(name="Empty")
    artist.pencil([SQUARE], "Square")
    artist.pencil(artist.on_front(artist.box_edges((3, 2, 1))), "Box")
    artist.bpy.ops.e3d.reconstruct()
    artist.bpy.ops.wm.save_as_mainfile(filepath=str(path := tmp_path / "two.blend"))
    assert sorted(name for name, found in sketches_in_blend(path).items() if found.frames(False)) == ["Box", "Square"]
    with pytest.raises(E3DError, match="does not exist"):
        sketches_in_blend(tmp_path / "missing.blend")
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(E3DError, match="damaged"):
        sketches_in_blend(path)
