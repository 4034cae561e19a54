"""Every template and free form is a sound solid."""

import pickle
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from e3d.solver.catalogue import CATALOGUE, extrusion, make_part, revolution, sweep
from e3d.solver.catalogue.skin import volume

EACH = pytest.mark.parametrize("template", CATALOGUE.values(), ids=CATALOGUE)


def assert_sound(vertices, faces, gap=1e-3):
    halves = Counter((a, b) for face in faces for a, b in zip(face, face[1:] + face[:1], strict=True))
    assert all(count == 1 and halves[b, a] == 1 for (a, b), count in halves.items()), "not closed"
    assert {a for a, _ in halves} == set(range(len(vertices))), "loose vertices"
    assert volume(vertices, faces) > 0, "inside out"
    distances = np.linalg.norm(vertices[:, None] - vertices, axis=2) + np.eye(len(vertices))
    assert distances.min() > gap, "doubled vertices"
    for face in faces:
        corners = vertices[list(face)]
        assert np.linalg.svd(corners - corners.mean(0), compute_uv=False)[2] < 1e-9, "a face is not flat"


def solid(name, curve, **parameters):
    part = make_part(name, parameters, np.eye(4), curve)
    assert_sound(part.vertices, part.faces)
    return part


def test_there_are_72_planar_and_40_curved():
    assert Counter(template.curved for template in CATALOGUE.values()) == {False: 72, True: 40}
    assert all(template.shape().curved == template.curved for template in CATALOGUE.values())


@EACH
def test_a_template_is_a_sound_solid_on_the_ground(template):
    rng = np.random.default_rng(0)
    for segments in (7, 16):
        shape = template.shape(segments)
        for values in (template.defaults, template.random(rng)):
            vertices = shape.basis @ values
            assert (shape.limits @ values > 0).all()
            assert template.clamp(values) == pytest.approx(values)
            assert_sound(vertices, shape.faces)
            assert vertices[:, 2].min() == pytest.approx(0)
    assert np.linalg.matrix_rank(shape.basis.reshape(-1, shape.size)) == len(template.dimensions)


@EACH
def test_no_setting_turns_a_template_inside_out(template):
    rng, shape = np.random.default_rng(1), template.shape(8)
    for _ in range(30):
        values = template.clamp(10 ** rng.uniform(-2, 1, shape.size) * rng.choice([1, 1, 1, -1], shape.size))
        assert (shape.limits @ values > 0).all()
        assert volume(shape.basis @ values, shape.faces) > 0


def test_no_two_templates_are_the_same_family_of_solids():
    def contains(shape, other):
        columns, vertices = shape.basis.reshape(-1, shape.size), (other.basis @ other.nominal).ravel()
        values = np.linalg.lstsq(columns, vertices, rcond=None)[0]
        return np.allclose(columns @ values, vertices) and (shape.limits @ values > 0).all()

    for a, b in combinations([template.shape(8) for template in CATALOGUE.values()], 2):
        assert not (a.faces == b.faces and contains(a, b) and contains(b, a)), (a.template, b.template)


@pytest.mark.parametrize(
    ("name", "surfaces"),
    {"cuboid": 6, "frame": 10, "tray": 11, "cylinder": 3, "cone": 2, "sphere": 1, "torus": 1, "capsule": 1, "silo": 2,
     "bottle": 3, "vase": 3, "bell": 2, "bowl": 3, "stadium": 3, "filleted_box": 5, "archway": 8, "handle": 3}.items(),
)  # fmt: skip
def test_surfaces_that_join_smoothly_are_one_patch(name, surfaces):
    assert set(CATALOGUE[name].shape().patches) == set(range(surfaces))


def test_a_part_is_placed_by_its_matrix():
    matrix = np.array([[0, -1, 0, 5], [1, 0, 0, 0], [0, 0, 1, 2], [0, 0, 0, 1.0]])
    part = make_part("cuboid", {"width": 4, "depth": 2, "height": 1}, matrix, group=3)
    assert (part.vertices.min(0).tolist(), part.vertices.max(0).tolist()) == ([4, -2, 2], [6, 2, 3])
    assert (part.template, part.group) == ("cuboid", 3)


def test_a_template_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(CATALOGUE["vase"])).shape().faces == CATALOGUE["vase"].shape().faces


DISC = 16 * np.sin(np.pi / 16)  # the area of a 32-gon of radius 1


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("name", "curve", "parameters", "expected"),
    [
        ("extrusion", [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], {"depth": 2}, 6),
        ("revolution", [(1, 0), (1, 2)], {}, 2 * DISC),
        ("revolution", [(0, 0), (1, 0), (0, 3)], {}, DISC),
        ("revolution", [(1, 0), (2, 0), (2, 1), (1, 1), (1, 0)], {}, 3 * DISC),
        ("sweep", [(0, 0, 0), (0, 0, 4), (4, 0, 4), (4, 4, 4)], {"radius": 1}, 12 * DISC),
        ("sweep", [(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0), (0, 0, 0)], {"radius": 1}, 16 * DISC),
    ],
)
def test_a_free_form_has_the_right_volume_whichever_way_its_curve_runs(name, curve, parameters, expected, step):
    part = solid(name, curve[::step], **parameters)
    assert volume(part.vertices, part.faces) == pytest.approx(expected)


def test_a_free_form_is_smooth_where_its_curve_turns_gently():
    one = np.ones(1)
    gentle = np.array([(1, 0), (1.1, 1), (1, 2), (0.3, 2.2)])[..., None]
    shapes = extrusion(gentle, one, one), revolution(gentle, one), sweep(np.insert(gentle, 1, 0, 1), one / 9, one)
    assert [len(set(shape.patches)) for shape in shapes] == [5, 4, 4]
    assert all((shape.limits @ one > 0).all() for shape in shapes)
