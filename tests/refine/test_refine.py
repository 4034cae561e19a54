"""Relations and names: what nearly holds is made exact, and what clearly does not is left alone."""

from dataclasses import replace

import numpy as np
import pytest
from draw_examples import box, cut
from e3d.solver.catalogue import CATALOGUE, extrusion
from e3d.solver.core.reading import Body, Correspondences, Reading
from e3d.solver.core.view import View, orbit
from e3d.solver.refine.hollows import hollowed
from e3d.solver.refine.naming import name
from e3d.solver.refine.relations import relate
from e3d.solver.refine.template_fits import independent
from wireframes import solid

TEMPLATES = tuple(CATALOGUE.values())
VIEW = View(orbit(0.6, 0.45))


def drawn(bodies, rng, noise=0.002, seen=lambda body: np.arange(len(body.vertices))):
    """A reading whose bodies each have correspondences at their vertices, a little off."""
    marked = []
    for body in bodies:
        rows = seen(body).repeat(2)
        points = VIEW.project(body.vertices[rows]) + noise * rng.standard_normal((len(rows), 2))
        normals = np.tile(np.eye(2), (len(rows) // 2, 1))
        correspondences = Correspondences(np.c_[rows, rows], np.zeros(len(rows)), points, normals, np.ones(len(rows)))
        marked.append(replace(body, correspondences=correspondences))
    return Reading(VIEW, tuple(marked))


def table(last_leg=0.05):
    places = [(x, y, 0) for x in (-0.25, 0.25) for y in (-0.14, 0.14)]
    legs = [box(width, 0.05, 0.35, at) for width, at in zip((0.05, 0.05, 0.05, last_leg), places, strict=True)]
    return [box(0.7, 0.45, 0.05, (0, 0, 0.35)), *legs]


def test_like_legs_become_equal_touching_and_symmetric(rng):
    top, *legs = (body.bounds for body in relate(drawn(table(), rng)).bodies)
    legs = np.array(legs)
    assert np.ptp(legs[:, 1] - legs[:, 0], axis=0).max() < 1e-9
    assert np.abs(legs[:, 1, 2] - top[0, 2]).max() < 1e-9
    assert legs.mean((0, 1))[:2] == pytest.approx(top.mean(0)[:2], abs=1e-9)


def test_a_leg_that_is_clearly_thicker_stays_so(rng):
    widths = [body.parameters[0] for body in relate(drawn(table(0.08), rng)).bodies[1:]]
    assert widths == pytest.approx([0.05, 0.05, 0.05, 0.08], abs=0.005)


@pytest.mark.parametrize("offset", [0, 0.04])
def test_stacked_round_parts_share_an_axis_unless_drawn_otherwise(rng, offset):
    bodies = [solid("cylinder", radius=0.3, height=0.2), solid("cylinder", (offset, 0, 0.2), radius=0.1, height=0.4)]
    lower, upper = relate(drawn(bodies, rng, 0.005, lambda body: np.arange(0, 128, 16))).bodies
    assert np.hypot(*(upper.position - lower.position)[:2]) == pytest.approx(offset, abs=offset / 4 + 1e-9)


@pytest.mark.parametrize(
    "sizes, expected", [((0.4, 0.4, 0.4), "cube"), ((0.2, 0.2, 0.7), "post"), ((0.7, 0.4, 0.2), "cuboid")]
)
def test_a_box_gets_the_simplest_name_that_fits(rng, sizes, expected):
    (body,) = name(drawn([box(*sizes, (0, 0, 0))], rng), TEMPLATES).bodies
    assert body.shape.template == expected
    assert np.ptp(body.bounds, axis=0) == pytest.approx(sizes, abs=0.01)
    assert expected == "cuboid" or "cuboid" in [other.shape.template for other in body.alternatives]


@pytest.mark.parametrize("ridge, expected", [((0, 0.5), "gable_house"), ((0.1, 0.1), "extrusion")])
def test_an_extrusion_becomes_a_template_standing_on_its_base(rng, ridge, expected):
    values = np.array([-0.25, 0, 0.25, 0, 0.25, 0.3, *ridge, -0.25, 0.3 if ridge[0] == 0 else 0.45, 0.6])
    shape = extrusion(np.eye(11)[:10].reshape(5, 2, 11), np.eye(11)[10], values)
    lying = Body(shape, values, np.zeros(3), np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]))
    (body,) = name(drawn([lying], rng), TEMPLATES).bodies
    assert body.shape.template == expected
    assert expected == "extrusion" or body.rotation[2, 2] == pytest.approx(1)


def test_an_end_that_no_correspondence_sees_stays_where_it_was_put(rng):
    leg = box(0.06, 0.06, 0.5, (0, 0, 0))
    (body,) = name(drawn([leg], rng, seen=lambda body: np.flatnonzero(body.vertices[:, 2] < 0.1)), TEMPLATES).bodies
    assert (body.shape.template, body.parameters[-1]) == ("post", pytest.approx(0.5, abs=0.02))


def test_naming_keeps_the_constraints(rng):
    top, *legs = name(relate(drawn(table(), rng)), TEMPLATES).bodies
    assert [leg.shape.template for leg in legs] == ["post"] * 4
    assert [leg.bounds[1, 2] for leg in legs] == pytest.approx([top.bounds[0, 2]] * 4, abs=1e-9)


@pytest.mark.parametrize("floor, offset, expected", [(0, 0, ["tube"]), (0.1, 0, ["cup"]), (0, 0.07, ["cylinder"] * 2)])
def test_a_cylinder_with_a_coaxial_cutter_is_one_part(rng, floor, offset, expected):
    inner = cut(solid("cylinder", (offset, 0, floor), radius=0.2, height=0.6 - floor))
    reading = drawn([solid("cylinder", radius=0.3, height=0.6), inner], rng, seen=lambda body: np.arange(0, 128, 8))
    assert [body.shape.template for body in hollowed(relate(reading), TEMPLATES).bodies] == expected


@pytest.mark.parametrize("seed", range(4))
def test_a_block_with_a_tunnel_along_the_ground_is_no_tray(seed):
    bodies = [box(0.7, 0.4, 0.36, (0, 0, 0)), cut(box(0.48, 0.4, 0.33, (-0.09, 0, 0)))]
    reading = hollowed(relate(drawn(bodies, np.random.default_rng(seed))), TEMPLATES)
    assert [body.cutter for body in reading.bodies] == [False, True]


def test_a_constraint_that_differs_from_another_by_rounding_is_dropped():
    bodies = table()[:2]
    touching = ((0, np.array([0, 0, 0, 0, 0, 1.0])), (1, np.array([0, 0, -1.0, 0, 0, -1])))
    again = (touching[0], (1, touching[1][1] + (1e-5, 0, 0, 0, 0, 0)))
    centred = ((0, np.eye(6)[3]), (1, -np.eye(6)[3]))
    assert [id(constraint) for constraint in independent((touching, again, centred), bodies)] == [
        id(touching),
        id(centred),
    ]


@pytest.mark.parametrize("rounding", [0, 3e-6, -3e-6])
def test_a_pocket_that_is_constrained_flush_to_within_rounding_gets_no_lid(rng, rounding):
    bodies = [box(0.7, 0.5, 0.3, (0, 0, 0)), cut(box(0.2, 0.15, 0.1, (0.1, 0.05, 0.2)))]
    flush = ((0, np.array([0, 0, 1, 0, 0, 1.0])), (1, np.array([rounding, 0, -1, 0, 0, -1.0])))
    block, pocket = relate(replace(drawn(bodies, rng, 0.004), constraints=(flush,), see_through=True)).bodies
    assert block.size == pytest.approx(bodies[0].size, abs=0.03)
    assert pocket.bounds[1, 2] == pytest.approx(block.bounds[1, 2], abs=1e-5)


def test_the_thin_wall_between_two_pockets_of_a_wireframe_is_kept(rng):
    pockets = [cut(box(0.25, 0.3, 0.2, (x, 0, 0.1))) for x in (-0.13, 0.13)]
    reading = replace(drawn([box(0.7, 0.5, 0.3, (0, 0, 0)), *pockets], rng, 0.015), see_through=True)
    _, left, right = relate(reading).bodies
    assert 0.002 < right.bounds[0, 0] - left.bounds[1, 0] < 0.05
