"""E3D deletes, replaces or takes over only what is its own, and only as it left it."""

import numpy as np
import pytest
from e3d.solver.catalogue import make_part


@pytest.fixture
def objects(artist):
    return artist.bpy.data.objects


def duplicate(artist, *originals):
    artist.select(originals[0])
    for obj in originals:
        obj.select_set(True)
    artist.bpy.ops.object.duplicate()


def flip(artist):
    artist.select(artist.scene.objects["Drawing"])
    artist.bpy.ops.e3d.flip()


def point_at(artist, target):
    artist.add("Mine", None).constraints.new("TRACK_TO").target = target


def set_segments(artist, obj):
    from e3d.e3d_addon.library.modifiers import inputs, set_input

    set_input(obj.modifiers[0], inputs(obj.modifiers[0].node_group, "Int")["segments"], 8)


def clamp_a_node(artist, obj):
    from e3d.e3d_addon.library.groups import nested

    nodes = (node for group in nested(obj.modifiers[0].node_group) for node in group.nodes)
    next(node for node in nodes if node.type == "MATH").use_clamp = True


def test_duplicates_are_not_taken_over_when_their_originals_are_deleted(artist, solve, objects):
    solve()
    originals = [objects[name] for name in ("Object", "Cuboid", "Cylinder")]
    duplicate(artist, *originals)
    objects["Object.001"].location.y += 9
    artist.bpy.data.batch_remove(originals)
    solve("base", width=4, afresh=True)
    widths = {name: round(artist.width(obj), 3) for name, obj in artist.parts().items()}
    assert widths == {"Cuboid": 4, "Cuboid.001": 3, "Cylinder.001": 0.6}


@pytest.mark.parametrize("name", ["Cylinder.001", "Spare"])
def test_a_deleted_part_is_built_again_on_request_though_it_has_a_duplicate(artist, solve, objects, name):
    solve()
    duplicate(artist, objects["Cylinder"])
    artist.bpy.context.object.location.y += 9
    if name == "Spare":
        artist.bpy.context.object.name = name
        solve()
    objects.remove(objects["Cylinder"])
    solve()
    assert sorted(artist.parts()) == ["Cuboid", name]
    solve(afresh=True)
    assert sorted(artist.parts()) == ["Cuboid", "Cylinder", name]


ON_ANY = {
    "name": lambda artist, obj: setattr(obj, "name", "Hero"),
    "target": point_at,
    "child": lambda artist, obj: setattr(artist.add("Mine", None), "parent", obj),
    "property": lambda artist, obj: obj.__setitem__("note", "mine"),
    "pass index": lambda artist, obj: setattr(obj, "pass_index", 3),
    "other scene": lambda artist, obj: artist.bpy.data.scenes.new("Shot").collection.objects.link(obj),
}
ON_A_PART = {
    "segments": set_segments,
    "node option": clamp_a_node,
    "delta": lambda artist, obj: setattr(obj, "delta_location", (0, 4, 0)),
    "mesh property": lambda artist, obj: obj.data.__setitem__("note", "mine"),
    "Boolean": lambda artist, obj: obj.modifiers.new("Cut", "BOOLEAN"),
    "part's target": lambda artist, obj: setattr(artist.parts()["Cuboid"].constraints.new("TRACK_TO"), "target", obj),
    "part's mirror": lambda artist, obj: setattr(
        artist.parts()["Cuboid"].modifiers.new("Mirror", "MIRROR"), "mirror_object", obj
    ),
}
ON_A_CAMERA = {
    "depth of field": lambda artist, obj: setattr(obj.data.dof, "use_dof", True),
    "background": lambda artist, obj: obj.data.background_images.new(),
    "clipping": lambda artist, obj: setattr(obj.data, "clip_end", 5000),
    "marker": lambda artist, obj: setattr(artist.scene.timeline_markers.new("Shot"), "camera", obj),
    "chosen": lambda artist, obj: setattr(artist.scene, "camera", obj),
}
ON_A_CURVE = {"modifier": lambda artist, obj: obj.modifiers.new("Smooth", "SMOOTH")}
WORK = ON_ANY | ON_A_PART | ON_A_CAMERA | ON_A_CURVE
CASES = {"Cylinder": ON_A_PART, "Object": {}, "Sweep Path": ON_A_CURVE, "Sketch Camera": ON_A_CAMERA}
CASES["Drawing Lined Up"] = {}


@pytest.fixture
def everything(artist, sketch):
    """The record of a model with each kind of object that E3D makes."""
    from e3d.e3d_addon.scene.record import record_of

    hook = make_part("sweep", {"radius": 0.1}, np.eye(4), np.array([[0, 0, 1], [0, 0.3, 2], [1, 0, 2.5]]), strokes=(2,))
    base, peg = artist.part("cuboid", (3, 2, 1), strokes=(0,)), artist.part("cylinder", (0.3, 1), (1, 0, 1))
    artist.solved_as(sketch, base, peg, hook, artist.part("cube", (0.5,), (-1, 0, 0.75), cuts=(0,)))
    flip(artist)
    return lambda: record_of(artist.scene, sketch)


def test_all_that_is_untouched_goes_with_the_strokes(artist, everything):
    from e3d.e3d_addon.rebuild import clear

    clear(everything())
    data = artist.bpy.data
    assert (data.objects.keys(), data.cameras.keys()) == (["Camera", "Drawing"], ["Camera"])
    assert not data.meshes and not data.curves


@pytest.mark.parametrize("name, work", [(name, work) for name, more in CASES.items() for work in (*ON_ANY, *more)])
def test_nothing_with_work_on_it_or_depending_on_it_is_deleted(artist, everything, objects, name, work):
    from e3d.e3d_addon.rebuild import clear

    obj = objects[name]
    number = obj.session_uid
    WORK[work](artist, obj)
    for _ in range(2):
        clear(everything())
    assert number in [obj.session_uid for obj in objects]


def test_the_cameras_clipping_and_sensor_are_not_set_back(artist, solve, objects):
    solve()
    flip(artist)
    camera = objects["Sketch Camera"].data
    camera.clip_end, camera.sensor_fit = 5000, "VERTICAL"
    solve(width=4)
    assert (camera.clip_end, camera.sensor_fit) == (5000, "VERTICAL")


def test_a_copy_of_the_sketch_that_was_drawn_on_keeps_its_strokes(artist, solve, objects):
    solve()
    flip(artist)
    copy = objects["Drawing Lined Up"]
    copy.data = copy.data.copy()
    artist.draw(copy, [[(0, 0, 0), (1, 1, 1)]])
    solve()
    flip(artist)
    assert len(objects["Drawing Lined Up"].data.layers[0].frames[0].drawing.strokes) == 13


def test_a_boolean_is_known_by_its_cutter_whatever_its_name(artist, solve, objects):
    solve("base hole")
    base = objects["Cuboid"]
    base.modifiers[1].name = "Keyhole"
    base.modifiers.new("Cutout", "BOOLEAN")
    solve("base")
    assert base.modifiers.keys() == ["Template", "Cutout"] and "Cube" not in objects


def test_a_locked_solid_keeps_its_hole_until_it_is_unlocked(artist, solve, objects):
    solve("base hole")
    base = artist.select(objects["Cuboid"])
    for volume in (6 - 0.0625, 6):
        artist.bpy.ops.e3d.lock()
        solve("base")
        solve("base")
        assert artist.volume(base) == pytest.approx(volume)
    assert "Cube" not in objects


def test_locking_a_solid_brings_back_no_hole_that_was_erased(artist, solve, objects):
    solve("base hole")
    objects["Cube"].name = "Slot"
    solve("base")
    artist.select(objects["Cuboid"])
    artist.bpy.ops.e3d.lock()
    solve("base")
    assert artist.volume(objects["Cuboid"]) == pytest.approx(6)


def test_a_hidden_part_comes_back_as_it_was_in_renders(artist, solve, objects):
    solve()
    peg = objects["Cylinder"]
    peg.name, peg.hide_render = "Peg", True
    solve("base")
    solve()
    assert peg.hide_render and not peg.hide_viewport


def test_opening_the_padlock_and_shutting_it_again_hands_nothing_back(artist, solve, objects):
    solve()
    base = artist.select(objects["Cuboid"])
    base.data.uv_layers.new()
    base.location.y += 5
    artist.bpy.ops.e3d.lock()
    artist.bpy.ops.e3d.lock()
    artist.bpy.ops.e3d.real_size(measure="width", length=6)
    assert len(base.data.uv_layers) == 1 and base.location.y > 5


def test_a_switch_sets_a_mesh_with_work_on_it_aside_and_says_so(artist, solve, objects, capfd):
    solve()
    base = artist.select(objects["Cuboid"])
    base.data.materials.append(artist.bpy.data.materials.new("Stone"))
    base.shape_key_add()
    base.vertex_groups.new().add([0], 1, "ADD")
    base.data.uv_layers.new()
    artist.bpy.ops.e3d.use_template(template="cylinder")
    old = artist.bpy.data.meshes["Edited Cuboid"]
    assert old.use_fake_user and old.shape_keys and old.uv_layers and old.vertices[0].groups
    assert not base.data.shape_keys and base.active_material.name == "Stone"
    assert '"Edited Cuboid"' in "".join(capfd.readouterr())
    artist.bpy.ops.e3d.use_template(template="cone")
    assert len(artist.bpy.data.meshes) == 3


@pytest.mark.parametrize("work", [None, "target", "points"])
def test_a_switch_takes_a_free_forms_curve_only_if_it_is_untouched(artist, everything, objects, work):
    if work == "target":
        point_at(artist, objects["Sweep Path"])
    objects["Sweep Path"].data.splines[0].points[0].co.x += work == "points"
    artist.select(objects["Sweep"])
    artist.bpy.ops.e3d.use_template(template="cylinder")
    assert ("Sweep Path" in objects) == (work == "target")
    assert artist.bpy.data.curves.keys() == {None: [], "target": ["Sweep Path"], "points": ["Edited Sweep"]}[work]


def test_parts_whose_collection_was_deleted_are_left_and_the_artist_is_told(artist, objects, capfd):
    sketch = artist.pencil(artist.on_front(artist.box_edges((3, 2, 1))))
    collection = artist.reconstruct(sketch).collection
    artist.scene.collection.objects.link(objects["Cuboid"])
    artist.bpy.data.collections.remove(collection)
    artist.select(objects["Cuboid"])
    with pytest.raises(RuntimeError, match="collection of these parts was deleted"):
        artist.bpy.ops.e3d.reconstruct()
    artist.reconstruct(sketch)
    assert "1 part whose collection was deleted" in "".join(capfd.readouterr()) and len(artist.parts()) == 2


def test_a_part_whose_sketch_was_deleted_stands_for_no_other(artist, sketch, solve, objects):
    solve()
    objects.remove(sketch)
    artist.pencil(artist.on_front(artist.box_edges((1, 1, 1))), "Other")
    artist.select(objects["Cuboid"])
    with pytest.raises(RuntimeError, match="sketch of these parts was deleted"):
        artist.bpy.ops.e3d.reconstruct()


def test_parts_can_still_be_corrected_when_their_sketch_has_become_a_mesh(artist, objects):
    sketch = artist.curves(artist.on_front(artist.box_edges((3, 2, 1))))
    record = artist.reconstruct(sketch)
    artist.bpy.ops.object.convert(target="MESH")
    artist.select(objects["Cuboid"])
    artist.bpy.ops.e3d.flip()
    assert record.state.flipped
    with pytest.raises(RuntimeError, match="another kind of object"):
        artist.bpy.ops.e3d.reconstruct()
