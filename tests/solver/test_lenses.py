"""Views that are found from the lines alone."""

from dataclasses import replace

import numpy as np
import pytest
from draw_scenes import Scene, box, eye_at, sketch_of
from e3d.solver.cameras.lenses import guess_views
from e3d.solver.core.clues import Arcs, Segments
from e3d.solver.core.view import Loose
from e3d.solver.model import Camera
from e3d.solver.pipeline import reconstruct
from e3d.solver.refine.adjust import adjust
from e3d.solver.select.choose import choose
from e3d.solver.sketch import Sketch, Stroke
from e3d.solver.trace import trace

STEPS = [box((-1, 1), (-0.7, 0.7), (0, 0.5)), box((-0.5, 0.4), (-0.3, 0.4), (0.5, 1.2))]
CAMERAS = {
    "three points": eye_at((2.6, -3.7, 2.7), 35, 26),
    "two points": eye_at((2.6, -3.7, 2.4), 35, 0),
    "off centre": eye_at((2.2, -3.0, 2.7), 12, 50),
    "one point": eye_at((2.2, -4.0, 2.4), 0, 0),
    "oblique": Camera("oblique", eye_at((0, 0, 0), 0, 0).view_from_world, shear=(-0.55, -0.43)),
}


def guessed(camera, seed=0, wobble=0.0008):
    drawing = trace(sketch_of(Scene(camera, STEPS), seed, wobble))
    return drawing, guess_views(Segments.of(drawing), Arcs.of(drawing), None)[0].view


@pytest.mark.parametrize("name", ["three points", "two points", "off centre"])
def test_vanishing_points_give_the_focal_length_and_the_way_up(name):
    drawing, view = guessed(CAMERAS[name], wobble=0.0003)
    assert drawing.size / view.convergence == pytest.approx(1000, rel=0.15)
    assert view.rotation[:, 2] @ CAMERAS[name].view_from_world[:3, 2] > np.cos(np.radians(5))


def test_one_vanishing_point_is_the_centre():
    drawing, view = guessed(CAMERAS["one point"])
    assert view.loose == Loose.SHIFT
    np.testing.assert_allclose(drawing.origin + drawing.size * view.centre, 0, atol=0.05 * drawing.size)


@pytest.mark.parametrize("seed", range(8))
def test_a_parallel_view_stays_parallel_under_a_shaky_hand(seed):
    _, view = guessed(eye_at((0, 0, 0), 15 + 8 * seed, 20 + 2 * seed, None), seed, 0.003)
    assert not view.convergence and not view.shear.any()


@pytest.mark.parametrize("name", CAMERAS)
def test_parts_come_back_as_boxes_that_lie_on_the_drawing(name):
    model = reconstruct(sketch_of(Scene(CAMERAS[name], STEPS)))
    assert model.camera.projection == CAMERAS[name].projection
    assert [part.template in ("cube", "post", "cuboid") for part in model.parts] == [True, True]
    found = model.camera.project(np.concatenate([part.vertices for part in model.parts]))
    drawn = CAMERAS[name].project(np.concatenate([body.vertices for body in STEPS]))
    assert np.abs(found[:, None] - drawn).max(2).min(0).max() < 0.02 * np.ptp(drawn, axis=0).max()


@pytest.mark.parametrize("name", ["three points", "two points", "one point", "oblique"])
def test_the_fit_mends_a_lens_that_is_off(name):
    drawing, view = guessed(CAMERAS[name], wobble=0)
    reading = choose(drawing, view, ())
    off = replace(
        reading.view,
        convergence=view.convergence * (1.2 if Loose.LENS in view.loose else 1),
        centre=reading.view.centre + (0, 0.1 * (Loose.SHIFT in view.loose)),
        shear=view.shear @ [[0.995, 0.1], [-0.1, 0.995]],
    )
    mended = adjust(replace(reading, view=replace(off, loose=view.loose)), steps=8).reading.view
    assert mended.convergence == pytest.approx(view.convergence, rel=0.04)
    np.testing.assert_allclose([*mended.centre, *mended.shear], [*view.centre, *view.shear], atol=0.025)


@pytest.mark.parametrize("seed", range(4))
def test_a_box_in_mild_and_inexact_perspective_stays_a_box(seed):
    strokes = sketch_of(Scene(eye_at((7, -10, 6), 35, 24), STEPS[:1]), seed, 0.003).strokes
    size = np.ptp(np.concatenate([stroke.points for stroke in strokes]))
    bend = np.random.default_rng(seed).normal(size=(2, 2)) * 0.03 / size
    model = reconstruct(Sketch(tuple(Stroke(stroke.points + stroke.points**2 @ bend) for stroke in strokes)))
    assert [part.template for part in model.parts] == ["cuboid"]
    assert model.camera.focal is None or model.camera.focal > size


@pytest.mark.parametrize("seed", range(6))
def test_converging_uprights_are_not_taken_for_a_far_horizon(seed):
    camera = eye_at((3.4, -4.8, 3.6), 35, 27)
    _, view = guessed(camera, seed, 0.003)
    assert view.rotation[:, 2] @ camera.view_from_world[:3, 2] > np.cos(np.radians(8))
