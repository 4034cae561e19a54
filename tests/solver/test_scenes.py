"""Several objects on one ground, out of doors and in rooms."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from draw_scenes import Scene, box, eye_at, room, sketch_of, street
from e3d.formats import read_sketch
from e3d.solver.core.drawing import Drawing, Edge
from e3d.solver.edits.moves import bounds, groups
from e3d.solver.pipeline import reconstruct
from e3d.solver.scene.backdrop import Backdrop
from e3d.solver.scene.clusters import clusters
from e3d.solver.scene.overlaps import Overlaps
from e3d.solver.sketch import KnownCamera
from e3d.solver.trace import trace
from wireframes import solid

CAMERA = eye_at((5, -7, 4.5), 35, 25)
OVERLAPPING = [
    box((-0.5, 0.5), (-0.5, 0.5), (0, 1)),
    solid("cuboid", (-0.4, 2, 0), (0, 0, 15), width=1.5, depth=1, height=1.3),
    solid("cylinder", (-1.7, 0.7, 0), radius=0.4, height=1.2),
]
LEGS = [box((x, x + 0.12), (y, y + 0.12), (0, 0.8)) for x, y in product((0.1, 1.5), (0.1, 0.8))]
TABLE = [box((0, 1.7), (0, 1), (0.8, 0.9)), *LEGS]


def in_its_world(scene, seed=0, ground=0.0):
    camera = scene.camera
    known = KnownCamera(camera.projection, camera.focal, view_from_world=camera.view_from_world, ground=ground)
    return reconstruct(replace(sketch_of(scene, seed), camera=known))


def boxes_of(model):
    return np.array([bounds(parts) for parts in groups(model.parts).values()])


def misplacement(found, bodies):
    """How far the box around each body is from the nearest of the found ones, at worst."""
    return np.abs(found - np.array([body.bounds for body in bodies])[:, None]).max((2, 3)).min(1).max()


def in_the_frame_of(camera, model):
    """The boxes around the objects, moved from the model's world into that of a camera at the same page."""
    eye, own_eye = (np.linalg.inv(one.view_from_world)[:3, 3] for one in (camera, model.camera))
    return eye + (boxes_of(model) - own_eye) * eye[2] / own_eye[2]


@pytest.mark.parametrize("seed", range(3))
def test_things_apart_are_a_cluster_each(seed):
    lamp = [
        solid("cylinder", (-2, -2, z), radius=r, height=h)
        for z, r, h in [(0, 0.4, 0.1), (0.1, 0.07, 0.9), (1, 0.5, 0.4)]
    ]
    drawing = trace(sketch_of(Scene(CAMERA, [*TABLE, *lamp, box((2.5, 3.2), (1.5, 2.2), (0, 0.7))]), seed))
    assert [len(Overlaps.of(cluster)) for cluster in clusters(drawing)] == [1, 1, 1]
    assert not len(Backdrop.of(drawing).lines)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("focal", [1000, None])
def test_objects_that_hide_each_other_stand_where_they_were_drawn(seed, focal):
    model = in_its_world(
        Scene(replace(CAMERA, focal=focal, projection="perspective" if focal else "orthographic"), OVERLAPPING), seed
    )
    assert model.in_known_world and len(model.parts) == len(groups(model.parts)) == 3
    assert misplacement(boxes_of(model), OVERLAPPING) < 0.1
    np.testing.assert_allclose(boxes_of(model)[:, 0, 2], 0, atol=1e-9)


def test_a_raised_ground_makes_things_nearer_and_smaller():
    (part,) = in_its_world(Scene(CAMERA, OVERLAPPING[:1]), ground=2.25).parts
    np.testing.assert_allclose(bounds([part]), [(2.25, -3.75, 2.25), (2.75, -3.25, 2.75)], atol=0.03)


def test_what_is_put_on_a_chest_is_an_object_of_its_own():
    things = [
        box((0, 2), (0, 1), (0, 0.8)),
        box((1.2, 1.6), (0.45, 0.8), (0.8, 1.1)),
        box((-1.6, -1), (-1, -0.4), (0, 0.6)),
    ]
    found = boxes_of(in_its_world(Scene(CAMERA, things)))
    assert len(found) == 3 and misplacement(found, things) < 0.08


def test_the_street_is_its_buildings_a_road_and_two_pavements(root):
    model, scene = reconstruct(read_sketch(root / "examples" / "street.json")), street()
    assert model.camera.focal == pytest.approx(1000, rel=0.1)
    assert [len(parts) for parts in groups(model.parts).values()] == [1, 1, 1, 1, 1, 2, 3]
    assert misplacement(in_the_frame_of(scene.camera, model), scene.solids[:5]) < 4  # the far end is 75 m away


def test_the_room_has_slabs_behind_its_furniture(root):
    model, scene = reconstruct(read_sketch(root / "examples" / "room.json")), room()
    *furniture, shell, window = groups(model.parts).values()
    assert model.camera.focal == pytest.approx(1000, rel=0.1)
    assert (len(furniture), len(shell), len(window)) == (5, 3, 1) and not model.unexplained
    floor, back, left = (bounds([part]) for part in shell)
    for low, high in map(bounds, furniture):
        assert low[2] == pytest.approx(floor[1, 2], abs=0.01) and floor[1, 2] == pytest.approx(0, abs=1e-9)
        assert low[0] >= left[1, 0] - 1e-9 and high[1] <= back[0, 1] + 1e-9
    assert bounds(window)[1, 1] == pytest.approx(back[0, 1])
    assert misplacement(in_the_frame_of(scene.camera, model), [scene.solids[i] for i in (2, -2, -1)]) < 0.25


BACK_WALL = [(-2, 0, 0), (2, 0, 0), (2, 0, 2.6), (-2, 0, 2.6), (-2, 0, 0)]
ONE_POINT = [BACK_WALL, *([(x, 0, z), (x, -3, z)] for x, z in product((-2, 2), (0, 2.6)))]
CORNER = [[(2, 0, 0), (-2, 0, 0), (-2, -3, 0)], [(-2, 0, 0), (-2, 0, 2.6)]]
CUT_AWAY = [*CORNER, [(2, 0, 0), (2, 0, 2.6), (-2, 0, 2.6), (-2, -3, 2.6), (-2, -3, 0), (2, -3, 0), (2, 0, 0)]]


@pytest.mark.parametrize(
    ("camera", "lines", "walls"),
    [(eye_at((-0.4, -6.5, 1.5), 0, 0), ONE_POINT, 3), (CAMERA, CORNER, 2), (CAMERA, CUT_AWAY, 2)],
    ids=["one point", "corner", "cut away"],
)
@pytest.mark.parametrize("furniture", [[], [box((0.3, 1.4), (-0.9, -0.2), (0, 0.9))]], ids=["empty", "furnished"])
def test_walls_stand_on_their_lines(camera, lines, walls, furniture):
    model = in_its_world(Scene(camera, furniture, lines))
    *objects, (floor, *slabs) = groups(model.parts).values()
    assert (len(objects), len(slabs)) == (len(furniture), walls)
    assert bounds([floor])[1, 2] == pytest.approx(0, abs=1e-9)
    np.testing.assert_allclose([bounds(slabs)[0, 0], *bounds(slabs)[1, 1:]], (-2.1, 0.1, 2.6), atol=0.15)


def test_a_cupboard_above_the_floor_hangs_on_the_wall():
    cupboard = box((0, 1.2), (-0.4, 0), (1.5, 2.1))
    assert misplacement(boxes_of(in_its_world(Scene(CAMERA, [cupboard], CORNER))), [cupboard]) < 0.15


@pytest.mark.parametrize(("gap", "count"), [(0.03, 1), (0.1, 2)])
def test_a_bar_that_was_traced_just_short_of_a_near_rim_keeps_it_in_its_cluster(gap, count):
    def arc(x, start):
        angles = np.radians(np.linspace(start, 360 - start, 80))
        return np.c_[x + 0.2 * np.cos(angles), 0.2 * np.sin(angles)]

    far, near = arc(-0.2, 10), arc(0.2 + gap, 0)
    vertices = np.array([far[0], far[-1], far[0] - (0.2, 0), far[-1] - (0.2, 0), near[0]])
    sides = (Edge((i, i + 2), vertices[[i, i + 2]], ()) for i in (0, 1))
    drawing = Drawing(vertices, (Edge((0, 1), far, ()), Edge((4, 4), near, ()), *sides), shake=0.003)
    assert len(clusters(drawing)) == count


@pytest.mark.parametrize("seed", range(12))
def test_a_box_off_the_middle_of_a_perspective_is_a_box(seed):
    rng = np.random.default_rng(seed)
    (x, y), (width, depth, height) = rng.uniform(-2, 2, 2), rng.uniform(0.4, 1.5, 3)
    crate = box((x, x + width), (y, y + depth), (0, height))
    model = in_its_world(Scene(CAMERA, [crate], wobble=0.003), seed)
    assert [part.template in ("cuboid", "post", "cube") for part in model.parts] == [True]
    assert misplacement(boxes_of(model), [crate]) < 0.1
