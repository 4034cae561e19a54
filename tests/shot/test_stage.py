"""The camera, the room and the blocks of a shot, from lines whose labels are known."""

import numpy as np
import pytest
from draw_scenes import Scene, box, eye_at, sketch_of
from e3d.solver.core.arrays import box_of
from e3d.solver.edits.moves import bounds
from e3d.solver.shot.camera import camera_of
from e3d.solver.shot.graph import Graph, neighbours_of
from e3d.solver.shot.labelling import Page, Thing, network
from e3d.solver.shot.masses import mass_of
from e3d.solver.shot.network import Label
from e3d.solver.shot.placing import placed
from e3d.solver.shot.rooms import Room


def page_of(scene, label, seed=0, horizon=0.0):
    sketch = sketch_of(scene, seed)
    ends = np.array([stroke.points[[0, -1]] for stroke in sketch.strokes])
    extent, numbers = box_of(ends.reshape(-1, 2)), np.arange(len(ends))
    things = [Thing(label, 1, numbers, extent, extent, 0)]
    side = np.ptp(extent, axis=0).max() / 0.9
    return Page(sketch, np.full(len(ends), label), things, ends, numbers, horizon, extent.mean(0), side)


@pytest.mark.parametrize("seed", range(6))
def test_a_block_is_found_from_any_side_and_from_eye_level(seed):
    rng = np.random.default_rng(seed)
    width, depth, height = rng.uniform(1, 3, 3)
    camera = eye_at((rng.uniform(5, 7), -rng.uniform(6, 9), rng.choice([1.6, 5])), 30, 0)
    solid = box((0, width), (0, depth), (0, height))
    page = page_of(Scene(camera, [solid]), Label.EDGE, seed)
    mass = mass_of(page.things[0], page, camera, [])
    assert mass.flaws < 0.15 and len(mass.part.strokes) == len(page.sketch.strokes)
    assert bounds(placed([[mass.part]], [0], camera, None)[0]) == pytest.approx(solid.bounds, abs=0.3)


@pytest.mark.parametrize("seed", range(4))
def test_the_corner_of_a_room_gives_the_lens_and_the_walls(seed):
    rng = np.random.default_rng(seed)
    azimuth, focal = rng.uniform(30, 60), rng.uniform(700, 1200)
    eye = 6 * np.sin(np.radians(azimuth)), -6 * np.cos(np.radians(azimuth)), 1.6
    lines = [[(3, 0, z), (0, 0, z), (0, -3, z)] for z in (0, 2.8)] + [[(0, 0, 0), (0, 0, 2.8)]]
    page = page_of(Scene(eye_at(eye, azimuth, 0, focal), [], lines), Label.ROOM, seed)
    camera, _ = camera_of(page)
    room = Room.of(page, camera)
    assert camera.focal == pytest.approx(focal, rel=0.15) and set(room.walls) == {0, 4}
    assert room.inside[[0, 4, 5]] == pytest.approx((-eye[0], -eye[1], 2.8), rel=0.15)


def test_the_network_says_the_same_of_segments_in_any_order_and_direction(rng):
    ends, order = rng.uniform(-0.45, 0.45, (30, 2, 2)), rng.permutation(30)
    one, other = (network().read(Graph.of(some[None], neighbours_of(some)[None])) for some in (ends, ends[order, ::-1]))
    assert other.labels[0] == pytest.approx(one.labels[0, order], abs=0.02)
    assert other.is_shot == pytest.approx(one.is_shot, abs=0.02)
