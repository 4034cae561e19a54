"""Objects drawn as an artist draws them: only what shows, by a hand that is not quite steady."""

from dataclasses import replace

import numpy as np
import pytest
from draw_scenes import Scene, box, eye_at, sketch_of
from e3d.formats import read_sketch
from e3d.solver.pipeline import reconstruct
from e3d.solver.sketch import KnownCamera, Sketch, Stroke
from wireframes import distance, solid

HAND = 0.003
BOXES = {"cube", "post", "cuboid"}


def camera(azimuth=35, elevation=25, focal=None):
    a, e = np.radians([azimuth, elevation])
    return eye_at(
        6 * np.array([np.sin(a) * np.cos(e), -np.cos(a) * np.cos(e), np.sin(e) + 0.1]), azimuth, elevation, focal
    )


def read(solids, view, seed=0, wobble=HAND, more=()):
    """`more` are further lines, in the world."""
    sketch = sketch_of(Scene(view, solids), seed, wobble)
    known = view.focal and KnownCamera("perspective", view.focal)
    return reconstruct(Sketch((*sketch.strokes, *(Stroke(view.project(line)) for line in more)), camera=known))


def error(model, solids, view):
    return distance(model, solids, view.view_from_world[:3, :3])


def bounds(parts):
    return np.array([[part.vertices.min(0), part.vertices.max(0)] for part in parts])


def circle(x, y, z, radius):
    angles = np.linspace(0, 2 * np.pi, 60)
    return np.c_[x + radius * np.cos(angles), y + radius * np.sin(angles), z + 0 * angles]


def table(height=0.8):
    legs = [box((x - 0.07, x + 0.07), (y - 0.07, y + 0.07), (0, height)) for x in (-0.62, 0.62) for y in (-0.33, 0.33)]
    return [box((-0.8, 0.8), (-0.5, 0.5), (height, height + 0.11)), *legs]


OBJECTS = {
    "table": table(),
    "lamp": [
        solid("cylinder", radius=0.35, height=0.12),
        solid("cylinder", (0, 0, 0.12), radius=0.06, height=0.9),
        solid("cone_frustum", (0, 0, 1.02), radius=0.5, height=0.45, top_radius=0.28),
    ],
    "chapel": [
        solid("gable_house", width=1, depth=1.6, wall_height=0.7, roof_height=0.5),
        box((0.5, 1), (-0.4, 0.4), (0, 0.45)),
    ],
    "pillar": [
        box((-0.6, 0.6), (-0.6, 0.6), (0, 0.2)),
        solid("hexagonal_prism", (0, 0, 0.2), radius=0.35, height=1),
        box((-0.45, 0.45), (-0.45, 0.45), (1.2, 1.35)),
    ],
    "mallet": [solid("cylinder", radius=0.08, height=1.2), box((-0.4, 0.4), (-0.15, 0.15), (1.2, 1.5))],
}


@pytest.mark.parametrize("name", OBJECTS)
@pytest.mark.parametrize("view", [camera(), camera(62, 30), camera(focal=1000)], ids=["left", "right", "perspective"])
def test_an_object_comes_back_from_its_visible_lines(name, view):
    model = read(OBJECTS[name], view)
    assert len(model.parts) == len(OBJECTS[name])
    assert error(model, OBJECTS[name], view) < 0.04


def test_a_table_in_isometric_view_where_unrelated_lines_coincide():
    view = camera(45, np.degrees(np.arctan(0.5**0.5)))
    assert error(read(table(1.2), view, wobble=0), table(1.2), view) < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_legs_that_vanish_under_a_top_reach_it_and_stand_on_the_ground(seed):
    top, *legs = sorted(read(table(), camera(), seed).parts, key=lambda part: -part.vertices[:, 2].max())
    assert {part.template for part in (top, *legs)} <= BOXES and len(legs) == 4
    assert bounds(legs)[:, :, 2] == pytest.approx(np.tile([0, top.vertices[:, 2].min()], (4, 1)), abs=1e-6)
    assert bounds(legs).mean((0, 1))[:2] == pytest.approx(top.vertices.mean(0)[:2], abs=0.03)


def test_a_fourth_leg_that_is_wholly_hidden_is_put_where_the_other_three_say():
    view = camera(35, 42)
    model = read(table(0.55), view)
    assert len(model.parts) == 5
    assert error(model, table(0.55), view) < 0.04


def test_a_rim_on_a_face_is_a_hole_that_goes_through_and_may_have_a_floor():
    plate = [box((-0.8, 0.8), (-0.5, 0.5), (0, 0.5))]
    model = read(plate, camera(), more=[circle(0.3, 0, 0.5, 0.17)])
    block, hole = sorted(model.parts, key=lambda part: part.cuts)
    (low, high), (hole_low, hole_high) = bounds([block, hole])[:, :, 2]
    assert hole.template == "cylinder" and hole.cuts == (model.parts.index(block),)
    assert hole_low < low and hole_high > high
    assert any(other.cuts and other.vertices[:, 2].min() > low for other in hole.alternatives)


def test_a_line_on_a_part_is_its_mark_and_a_line_in_the_air_is_reported():
    view = camera()
    sketch = sketch_of(Scene(view, table()), 0, HAND)
    scratch = np.array([[-0.3, -0.1, 0.91], [-0.1, 0.25, 0.91]])
    more = (Stroke(view.project(line)) for line in (scratch, scratch + (0, 0, 0.8)))
    model = reconstruct(replace(sketch, strokes=(*sketch.strokes, *more)))
    assert model.unexplained == (len(sketch.strokes) + 1,) and len(model.parts) == 5
    ((top, mark),) = [(part, mark) for part in model.parts for mark in part.marks]
    assert mark[:, 2] == pytest.approx(top.vertices[:, 2].max())
    assert model.camera.project(mark[[0, -1]]) == pytest.approx(view.project(scratch), abs=1)


def test_a_box_drawn_over_an_edge_that_was_not_erased_stands_on_the_table():
    view, parcel = camera(), box((-0.3, 0.2), (-0.1, 0.3), (0.91, 1.3))
    back_edge = np.array([[-0.8, 0.5, 0.91], [0.8, 0.5, 0.91]])
    model = read([*table(), parcel], view, more=[back_edge])
    assert len(model.parts) == 6
    assert error(model, [*table(), parcel], view) < 0.04


def test_the_example_chair_stands_on_four_equal_legs_and_has_its_back_on_its_seat(root):
    parts = reconstruct(read_sketch(root / "examples" / "chair.json")).parts
    *legs, seat, back = bounds(sorted(parts, key=lambda part: part.vertices[:, 2].max()))
    assert len(legs) == 4 and back[0, 2] == pytest.approx(seat[1, 2])
    assert np.array(legs)[:, 0, 2] == pytest.approx(0, abs=1e-6)
    assert np.ptp(np.ptp(legs, axis=1), axis=0) == pytest.approx(0, abs=1e-6)
    assert (back[0, :2] > seat[0, :2] - 0.02).all() and (back[1, :2] < seat[1, :2] + 0.02).all()


def wheel(x, y):
    return solid("cylinder", (x, y - 0.06, 0.25), (-90, 0, 0), radius=0.25, height=0.12)


def test_a_cart_gets_the_wheels_of_its_far_side():
    cart = [box((-0.8, 0.8), (-0.4, 0.4), (0.2, 0.65)), *(wheel(x, y) for x in (-0.48, 0.48) for y in (-0.46, 0.46))]
    model = read(cart, camera(30, 25), wobble=0)
    assert sorted(part.template for part in model.parts) == ["cuboid", *["cylinder"] * 4]
    assert error(model, cart, camera(30, 25)) < 0.02


def test_a_chimney_stands_on_the_flat_roof_and_not_on_the_ridge_in_front_of_it():
    chimney = solid("square_frustum", (-0.5, 0, 0.6), width=0.34, top_width=0.2, height=0.9)
    works = [
        box((-0.85, 0.85), (-0.5, 0.5), (0, 0.6)),
        solid("ramp", (0.55, 0, 0.6), width=0.6, depth=1, height=0.35),
        chimney,
    ]
    assert error(read(works, camera(65, 27), wobble=0), works, camera(65, 27)) < 0.02


@pytest.mark.parametrize("azimuth", [21, 26])
def test_an_arm_that_its_post_partly_hides_is_no_object_of_its_own(azimuth):
    arms = [box(x, (-0.12, 0.12), (1.1, 1.34)) for x in ((-0.47, -0.12), (0.12, 0.47))]
    signpost = [box((-0.4, 0.4), (-0.35, 0.35), (0, 0.2)), box((-0.12, 0.12), (-0.12, 0.12), (0.2, 1.65)), *arms]
    model = read(signpost, camera(azimuth, 28), wobble=HAND / 2)
    assert {part.group for part in model.parts} == {0}
    assert error(model, signpost, camera(azimuth, 28)) < 0.04


def test_a_house_behind_its_porch_stands_on_its_floor():
    house = [
        solid("gable_house", width=1.2, depth=1.6, wall_height=0.8, roof_height=0.5),
        box((-0.3, 0.3), (-1.3, -0.8), (0, 0.55)),
    ]
    assert error(read(house, camera()), house, camera()) < 0.04


def test_an_object_of_many_hundred_lines_is_blocked_out():
    blocks = [box((i, i + 0.7), (j, j + 0.7), (0, 0.5 + 0.4 * (i * j % 3))) for i in range(9) for j in range(9)]
    width, depth, height = np.ptp(
        bounds(read([*blocks, box((-1, 10), (-1, 10), (-0.3, 0))], camera(), wobble=0).parts), axis=(0, 1)
    )
    assert width == pytest.approx(depth, rel=0.2) and height < width / 4
