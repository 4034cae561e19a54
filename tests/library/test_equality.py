"""What each asset's nodes build is the solver's mesh, fit to keep."""

import bpy
import numpy as np
import pytest
from e3d.e3d_addon.library import curve_object, template_modifier
from e3d.e3d_addon.library.modifiers import inputs, set_input
from e3d.solver.catalogue import CATALOGUE, FREE_FORMS, default_part, extrusion, make_part, revolution, sweep
from e3d.solver.catalogue.skin import volume
from e3d.solver.core.arrays import cross2

pytestmark = pytest.mark.usefixtures("empty_file")
ONE = np.ones(1)


def cycles(faces):
    return sorted(min(face[i:] + face[:i] for i in range(len(face))) for face in faces)


def assert_equal(result, shape, values):
    """The same vertices, the same faces the same way round, and sharp edges at the creases."""
    expected = shape.basis @ values
    assert len(result.vertices) == len(expected)
    distances = np.linalg.norm(result.vertices[:, None] - expected, axis=2)
    assert distances.min(axis=1).max() < 1e-5 * np.ptp(expected)
    number = distances.argmin(axis=1).tolist()
    assert cycles([tuple(number[v] for v in face) for face in result.faces]) == cycles(shape.faces)
    assert len(result.mesh.edges) == len(shape.edges)
    if any(face.use_smooth for face in result.mesh.polygons):
        sharp = {tuple(sorted(number[v] for v in edge.vertices)) for edge in result.mesh.edges if edge.use_edge_sharp}
        assert sharp == set(map(tuple, shape.edges[shape.creases].tolist()))
    else:
        assert shape.creases.all() or not CATALOGUE[shape.template].curved


def assert_unwrapped(mesh):
    """Every face has room on the UV map, and is not mirrored there."""
    uv = np.array([corner.vector for corner in mesh.uv_layers["UVMap"].uv])
    assert uv.min() > -1e-4 and uv.max() < 1 + 1e-4
    faces = [uv[face.loop_start : face.loop_start + face.loop_total] for face in mesh.polygons]
    areas = np.array([cross2(face, np.roll(face, -1, axis=0)).sum() / 2 for face in faces])
    assert areas.min() > 0 and 0.1 < areas.sum() <= 1


def set_inputs(obj, **values):
    modifier = template_modifier(obj)
    for name, socket in (inputs(modifier.node_group, "Float") | inputs(modifier.node_group, "Int")).items():
        set_input(modifier, socket, values.get(name, socket.default_value))


@pytest.mark.parametrize("template", CATALOGUE.values(), ids=CATALOGUE)
def test_a_template_equals_the_solvers_mesh(template, build, evaluate, rng):
    obj, names = build(default_part(template.id)), [dimension.name for dimension in template.dimensions]
    for segments, scale in ((32, 1), (14, 1e-3), (3, 100)):
        values = template.random(rng) * scale
        set_inputs(obj, segments=segments, **dict(zip(names, values.tolist(), strict=True)))
        assert_equal(evaluate(obj), template.shape(segments), values)
        assert_unwrapped(evaluate(obj).mesh)
    for _ in range(4):  # any settings, valid together or not
        values = 10 ** rng.uniform(-1, 0.5, len(names))
        set_inputs(obj, segments=8, **dict(zip(names, values.tolist(), strict=True)))
        assert_equal(result := evaluate(obj), template.shape(8), template.clamp(values))
        assert volume(result.vertices, result.faces) > 0


CURVES = [
    *((id, form.example) for id, form in FREE_FORMS.items()),
    ("extrusion", [(np.cos(a), np.sin(a)) for a in np.linspace(0, 4, 15)]),
    ("revolution", [(0, 0), (1, 0), (1.1, 1), (1, 2), (0, 3)]),
    ("revolution", [(1, 0), (2, 0), (2, 1), (1.5, 1.1), (1, 1), (1, 0)]),
    ("sweep", [(np.cos(a), np.sin(a), a / 4) for a in np.linspace(0, 8, 30)]),
    ("sweep", [(0, 0, 2), (0, 0, 1), (0, 0, 0), (1, 0, 0)]),
    ("sweep", [(0, 0, 0), (2, 0, 0), (2, 0, 2), (0, 0, 1), (0, 0, 0)]),
]


def free_shape(id, curve, length):
    curve = np.array(curve, float)[..., None]
    if id == "revolution":
        return revolution(curve, ONE)
    return (extrusion if id == "extrusion" else sweep)(curve, length * ONE, ONE)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("id", "curve"), CURVES)
def test_a_free_form_equals_the_solvers_mesh(id, curve, step, build, evaluate, rng):
    curve, length = np.array(curve[::step]) * rng.uniform(0.8, 1.5, len(curve[0])), rng.uniform(0.05, 0.15)
    obj = build(make_part(id, {"depth": length, "radius": length}, np.eye(4), curve))
    assert_equal(evaluate(obj), free_shape(id, curve, length), ONE)
    assert_unwrapped(evaluate(obj).mesh)


@pytest.mark.parametrize("id", FREE_FORMS)
def test_a_free_form_follows_its_curve_and_has_an_example_without_one(id, build, evaluate):
    part = default_part(id)
    obj, length = build(part), sum(part.parameters.values())
    curve_object(obj).data.splines[0].points[1].co.x += 0.25
    edited = part.curve.copy()
    edited[1, 0] += 0.25
    assert_equal(evaluate(obj), free_shape(id, edited, length), ONE)
    bpy.data.objects.remove(curve_object(obj))
    assert_equal(evaluate(obj), free_shape(id, part.curve, length), ONE)
