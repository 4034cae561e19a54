"""The shipped weights, and what holds of the maps for any ink."""

import numpy as np
import pytest
from e3d.solver.core.arrays import resample_all, unit
from e3d.solver.core.view import orbit
from e3d.solver.see import WEIGHTS, see
from e3d.solver.see import outputs as o
from e3d.solver.see.page import PIXELS, inked, pixel_of, point_of
from e3d.solver.see.regions import WAYS, extents_of, regions_of

VIEW = orbit(np.radians(35), np.radians(25))
HALF = np.array([0.35, 0.25, 0.2])


def on_page(signs):
    return (np.array(signs) * HALF @ VIEW.T)[..., :2]


def segments(lines):
    starts, stops, _ = resample_all(lines, 0.01)
    return starts, stops, np.ones(len(starts))


TOP = on_page([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1), (-1, -1, 1)])
FOOT = on_page([(-1, -1, -1), (1, -1, -1), (1, 1, -1)])
BOX = [TOP, FOOT, *np.stack([TOP[:3], FOOT], axis=1)]
FACES = np.array([(0, 0, 1), (0, -1, 0), (1, 0, 0)])


def test_the_weights_are_small_and_need_no_pickle():
    assert WEIGHTS.stat().st_size < 12e6
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        assert all(np.isfinite(stored[name]).all() for name in stored)


def test_a_box_is_seen_as_one():
    maps = see(*segments(BOX), 0)
    values = maps.values[np.searchsorted(maps.pixels, pixel_of(on_page(FACES)))]
    assert maps.is_solid and not maps.is_flat
    assert len(maps.pixels) / PIXELS**2 == pytest.approx(4 * np.abs(VIEW[2]) @ (HALF.prod() / HALF), rel=0.05)
    assert maps.camera[:2, :3] == pytest.approx(VIEW[:2], abs=0.15)
    assert (unit(values[:, o.NORMAL]) * FACES).sum(1).min() > 0.97
    assert values[:, o.POSITION] == pytest.approx(FACES * HALF, abs=0.08)
    assert (maps.lines.argmax(1) == o.Line.EDGE).mean() > 0.95


def test_the_shipped_weights_give_known_outputs():
    """New weights change these figures: the test above says whether they are right."""
    maps = see(*segments(BOX), 0)
    middle = maps.values[np.searchsorted(maps.pixels, pixel_of(on_page(FACES[0])))]
    assert maps.camera[0] == pytest.approx([0.817, 0.578, -0.0, 0.001], abs=2e-3)
    assert middle[o.SIDES] == pytest.approx([0.588, 0.508, 0.62, 0.591, 0.498, -0.015], abs=2e-3)


@pytest.mark.parametrize("seed", range(3))
def test_a_mirrored_drawing_gives_mirrored_maps(seed):
    rng = np.random.default_rng(seed)
    lines = [line + rng.normal(0, 0.006, line.shape) for line in BOX]
    one, other = (see(*segments([line * (way, 1) for line in lines]), 0.004) for way in (1, -1))
    both, ours, theirs = np.intersect1d(one.pixels, other.pixels ^ (PIXELS - 1), return_indices=True)
    assert len(both) > 0.995 * max(len(one.pixels), len(other.pixels))  # a pixel on a line may go to either region
    assert one.camera == pytest.approx(o.mirrored_camera(other.camera, False), abs=0.01)
    assert np.abs(one.values[ours] - o.mirrored_pixels(other.values[theirs], False)).mean() < 0.02


def test_each_face_of_a_box_is_a_region_that_reaches_to_its_corners():
    regions = regions_of(inked(*segments(BOX)), 0)
    own = regions[pixel_of(on_page(FACES))]
    assert sorted(own) == [2, 3, 4] and regions[0] == 1
    assert extents_of(regions)[own[0]] == pytest.approx((TOP @ WAYS.T).max(0), abs=4 / PIXELS)
    assert (point_of(np.flatnonzero(regions == own[0])) @ WAYS.T).max(0) == pytest.approx(extents_of(regions)[own[0]])
