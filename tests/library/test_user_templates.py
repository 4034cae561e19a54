"""Node groups in a user's file become templates, or are refused with the reason."""

import json
import pickle

import bpy
import numpy as np
import pytest
from e3d.e3d_addon.library import dimensions
from e3d.e3d_addon.library.groups import template_group
from e3d.e3d_addon.library.probe import user_templates
from e3d.formats import read_sketch
from e3d.solver.catalogue import make_part
from e3d.solver.core.arrays import rotation_by
from e3d.solver.errors import E3DError
from e3d.solver.pipeline import reconstruct
from template_nodes.tree import Tree


def group(name, mesh):
    """A group with the inputs Width and Height, as `mesh(tree, width, height)` builds it."""
    tree = Tree(name, "")
    width = tree.input("width", "Float", default_value=1.0, max_value=1.0)
    height = tree.input("height", "Float", default_value=2.0)
    return tree.finish(geometry=mesh(tree, width, height))


def box(tree, *size):
    return tree.node("MeshCube", tree.node("CombineXYZ", *size))


def heptagon(tree, width, height):
    return tree.node("MeshCone", 7, radius_top=width / 4, radius_bottom=width / 2, depth=height)


def crate(tree, width, height):
    tree.input("turn", "Float", subtype="ANGLE")
    return tree.node("MeshCube", tree.input("size", "Vector", default_value=(1, 2, 3)))


def driven(tree, width, height):
    mesh = box(tree, width, width, height)
    mesh.socket.node.inputs["Vertices X"].driver_add("default_value").driver.expression = "2"
    return mesh


REFUSED = {
    "Squared": (lambda t, w, h: box(t, w, w, h * h), "not linear in height"),
    "Product": (lambda t, w, h: box(t, w, w * h, h), "depends on another"),
    "Fixed": (lambda t, w, h: box(t, w, 0.1, h), "some length in it is fixed"),
    "Divided": (lambda t, w, h: t.node("MeshCylinder", h * 10, radius=w, depth=h), "faces change with height"),
    "Open": (lambda t, w, h: t.node("MeshCylinder", radius=w, depth=h, fill_type="NONE"), "not closed: 64 edges"),
    "Flipped": (lambda t, w, h: t.node("FlipFaces", box(t, w, w, h)), "point inward"),
    "Instanced": (lambda t, w, h: t.node("GeometryToInstance", box(t, w, w, h)), "Realize Instances"),
    "Dense": (lambda t, w, h: t.node("MeshUVSphere", 200, 100, w), "limit is 5000"),
    "Empty": (lambda t, w, h: t.node("MeshLine"), "no mesh faces"),
    "Driven": (driven, "has a driver"),
    "cuboid": (heptagon, "built-in template has that name"),
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    helper = group("Helper", heptagon)
    groups = {
        group("Lamp Shade", lambda t, w, h: t.call(helper, w, h)),
        group("Crate", crate),
        group("Pipe", lambda t, w, h: t.node("MeshCylinder", radius=w, depth=h)),
        template_group("cone"),
        bpy.data.node_groups.new("Shading", "ShaderNodeTree"),
        *(group(name, mesh) for name, (mesh, _) in REFUSED.items()),
    }
    path = tmp_path_factory.mktemp("templates") / "mine.blend"
    bpy.data.libraries.write(str(path), groups, fake_user=True)
    return path


@pytest.fixture(scope="module")
def probed(path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    templates, refused = pickle.loads(pickle.dumps(user_templates(path)))
    return {template.id: template for template in templates}, refused


def test_linear_closed_groups_become_templates(probed):
    templates, refused = probed
    assert {id: [d.name for d in template.dimensions] for id, template in templates.items()} == {
        "Crate": ["size_x", "size_y", "size_z"],
        "Lamp Shade": ["width", "height"],
        "Pipe": ["width", "height"],
    }
    assert [id for id, template in templates.items() if template.curved] == ["Pipe"]
    assert len(set(templates["Pipe"].shape().patches)) == 3
    assert len(refused) == len(REFUSED)


@pytest.mark.parametrize("name", REFUSED)
def test_other_groups_are_refused_with_the_reason(name, probed):
    assert REFUSED[name][1] in next(line for line in probed[1] if f'"{name}"' in line)


@pytest.mark.parametrize("id", ["Crate", "Lamp Shade", "Pipe"])
def test_a_part_is_built_by_the_users_own_group(id, probed, empty_file, build, evaluate, rng):
    template = probed[0][id]
    values = {d.name: value for d, value in zip(template.dimensions, 3 * template.random(rng), strict=True)}
    part = make_part(template, values, np.eye(4))
    obj = build(part)
    assert obj.modifiers[0].node_group.name == id
    assert evaluate(obj).vertices == pytest.approx(part.vertices, abs=1e-4)
    assert {name: dimensions(obj)[name] for name in values} == pytest.approx(values)


def test_a_drawing_of_a_users_shape_comes_back_as_their_group(probed, tmp_path, empty_file, build, evaluate):
    shape = probed[0]["Lamp Shade"].shape()
    seen = shape.basis @ (1, 1.25) @ rotation_by(np.array([0, 0, 0.5])) @ rotation_by(np.array([1.1, 0, 0]))
    graph = {"e3d_sketch": 1, "vertices": seen[:, :2].tolist(), "edges": [{"ends": e} for e in shape.edges.tolist()]}
    (tmp_path / "shade.json").write_text(json.dumps(graph))
    (part,) = reconstruct(read_sketch(tmp_path / "shade.json"), list(probed[0].values())).parts
    assert part.template == "Lamp Shade"
    assert part.parameters["height"] / part.parameters["width"] == pytest.approx(1.25, abs=0.01)
    assert np.ptp(evaluate(build(part)).vertices[:, 2]) == pytest.approx(part.parameters["height"])


def test_probing_leaves_the_open_file_as_it_was_even_if_it_is_the_one_probed(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    before = {block.name for block in bpy.data.user_map()}
    assert len(user_templates(path)[0]) == 3
    assert {block.name for block in bpy.data.user_map()} == before


def test_a_file_with_nothing_to_offer_says_why(path, tmp_path, empty_file):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "bare.blend"), copy=True)
    (tmp_path / "text.blend").write_text("not a blend")
    (tmp_path / "cut.blend").write_bytes(path.read_bytes()[:5000])
    reasons = {"bare": "no geometry node groups", "text": "not a .blend", "cut": "not a .blend", "none": "not a file"}
    for name, reason in reasons.items():
        with pytest.raises(E3DError, match=reason):
            user_templates(tmp_path / f"{name}.blend")
