"""A made mesh, and the meshes in an export, are ready for the next person."""

import json

import numpy as np
import pytest
from e3d.solver.catalogue import make_part
from e3d.solver.core.arrays import cross2, norm
from e3d.solver.detail.kinds import switched
from e3d.solver.finish.openings import with_openings
from e3d.solver.model import Model

WINDOW = np.array([[0, -1, 0.3], [0.5, -1, 0.3], [0.5, -1, 0.7], [0, -1, 0.7], [0, -1, 0.3]])
TURNS = np.linspace(0, 6 * np.pi, 60)
COIL = np.c_[np.cos(TURNS), np.sin(TURNS), TURNS / 20]


def assert_good_uvs(triangles, uvs):
    """For triangles (n, 3, 3) and their UVs (n, 3, 2): in the square, at one scale, and no place is covered twice."""
    areas = norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))
    flat = cross2(uvs[:, 1] - uvs[:, 0], uvs[:, 2] - uvs[:, 0])
    real = areas > 1e-4
    scales = flat[real] / areas[real]
    assert uvs.min() >= 0 and uvs.max() <= 1 and scales.min() > 0.88 * scales.max() and flat.sum() / 2 > 0.1
    uvs = uvs[real]
    for some in np.array_split(uvs.mean(1), len(uvs) // 200 + 1):
        holds = (cross2(np.roll(uvs, -1, axis=1) - uvs, some[:, None, None] - uvs) > 0).all(2)
        assert (holds.sum(1) == 1).all()


def assert_unwrapped(mesh):
    corners = np.array([triangle.loops for triangle in mesh.loop_triangles])
    points = np.array([mesh.vertices[loop.vertex_index].co for loop in mesh.loops])
    assert_good_uvs(points[corners], np.array([place.vector for place in mesh.uv_layers[-1].uv])[corners])


def made(artist):
    artist.bpy.ops.e3d.make_mesh()
    return sorted(artist.bpy.context.selected_objects, key=lambda obj: obj.name)


def test_a_made_mesh_has_one_good_uv_map_merged_flats_and_smooth_rounds(artist, solve):
    solve("base peg hole")
    (obj,) = made(artist)
    assert obj.data.uv_layers.keys() == ["UVMap"] and not obj.data.materials
    assert_unwrapped(obj.data)
    upright = [face for face in obj.data.polygons if abs(face.normal.z) < 0.01]
    assert len(upright) == 4 + 4 + 32
    normals = obj.data.corner_normals
    assert sum(normals[face.loop_start].vector.dot(face.normal) < 0.999 for face in obj.data.polygons) == 32


@pytest.mark.parametrize("size", [1, 1000])
def test_round_and_coiled_parts_are_unwrapped_too(artist, sketch, size):
    coil = make_part("sweep", {"radius": 0.1 * size}, np.eye(4), size * COIL)
    artist.solved_as(sketch, coil, artist.part("torus", (0.5 * size, 0.2 * size), group=1))
    for obj in made(artist):
        assert_unwrapped(obj.data)


def test_it_has_one_slot_for_each_material_that_shows(artist, solve):
    solve("base peg hole")
    wood, brass, unused = map(artist.bpy.data.materials.new, ("Wood", "Brass", "Unused"))
    for name, materials in (("Cuboid", (wood, unused)), ("Cube", (wood,)), ("Cylinder", (brass, wood))):
        for material in materials:
            artist.parts()[name].data.materials.append(material)
    (obj,) = made(artist)
    assert sorted(obj.data.materials.keys()) == ["Brass", "Wood"] and len(obj.material_slots) == 2
    assert all(
        (obj.data.materials[face.material_index] == brass) == (face.center.z > 1.1) for face in obj.data.polygons
    )


def test_each_has_a_name_of_its_own(artist, sketch):
    shapes = ("cube", (1,)), ("cone", (1, 1)), ("sphere", (1,))
    artist.solved_as(sketch, *(artist.part(*shape, (3 * i, 0, 0), group=i) for i, shape in enumerate(shapes)))
    artist.parts()["Sphere"].parent.name = "Moon"
    names = ["Drawing Cone Mesh", "Drawing Cube Mesh", "Moon Mesh"]
    assert [(obj.name, obj.data.name) for obj in made(artist)] == [(name, name) for name in names]


@pytest.fixture
def export(artist, tmp_path):
    """A box with a raised panel, a hole and a peg; and a cone beside it."""
    from e3d.e3d_addon.export import save

    def export(format):
        sketch, model = artist.drawn_box()
        box, panel = with_openings(
            Model(None, (artist.part("cuboid", (3, 2, 1), marks=(WINDOW, WINDOW[:2] - (1, 0, 0))),))
        ).parts
        peg, hole = artist.part("cylinder", (0.3, 1), (1, 0, 1)), artist.part("cube", (0.5,), (-1, 0, 0.75), cuts=(0,))
        parts = box, switched(panel, "raised"), peg, hole, artist.part("cone", (1, 1), (5, 0, 0), group=1)
        save(sketch, Model(model.camera, parts), path := tmp_path / f"out.{format}", format, "yard.svg")
        return path

    return export


def test_an_export_has_each_objects_parts_under_one_parent(export):
    data = export("glb").read_bytes()
    body = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    nodes = body["nodes"]
    parents = {node["name"]: {nodes[i]["name"] for i in node["children"]} for node in nodes if "children" in node}
    assert parents == {"yard Cuboid": {"Cuboid", "Cuboid.001", "Cylinder"}, "yard Cone": {"Cone"}} and len(nodes) == 6
    assert all(body["meshes"][node["mesh"]]["name"] == node["name"] for node in nodes if "mesh" in node)


@pytest.mark.parametrize("format", ["glb", "obj"])
def test_the_parts_of_an_exported_object_share_a_good_uv_map(artist, export, format):
    from e3d.e3d_addon.export import empty_file

    path = export(format)
    empty_file()
    (artist.bpy.ops.import_scene.gltf if format == "glb" else artist.bpy.ops.wm.obj_import)(filepath=str(path))
    artist.bpy.data.objects.remove(artist.parts()["Cone"])
    artist.select(artist.parts()["Cuboid"])
    for obj in artist.parts().values():
        obj.select_set(True)
    artist.bpy.ops.object.join()
    assert_unwrapped(artist.parts()["Cuboid"].data)


def test_a_part_that_the_artist_unwrapped_keeps_its_map(artist, solve, tmp_path):
    from e3d.e3d_addon.export import save_held

    record = solve("base")
    box = artist.select(artist.parts()["Cuboid"])
    box.modifiers.clear()
    box.data.uv_layers.new(name="Mine").uv.foreach_set("vector", np.full(48, 0.25, np.float32))
    (obj,) = made(artist)
    assert obj.data.uv_layers.keys() == ["Mine", "UVMap"] and obj.data.uv_layers[0].uv[0].vector[:] == (0.25, 0.25)
    artist.bpy.data.objects.remove(obj)
    save_held(record, tmp_path / "a.obj", "obj", "a.blend")
    assert [line for line in (tmp_path / "a.obj").read_text().splitlines() if line[:2] == "vt"] == [
        "vt 0.250000 0.250000"
    ]


def test_an_export_keeps_convex_faces_whole(export):
    faces = [line.split()[1:] for line in export("obj").read_text().splitlines() if line.startswith("f ")]
    assert sum(len(face) == 32 for face in faces) == 3
