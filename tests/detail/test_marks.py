"""Marks go along with every edit of their part."""

from dataclasses import replace

import numpy as np
import pytest
from e3d.solver import pipeline
from e3d.solver.catalogue import CATALOGUE, default_part, make_part
from e3d.solver.core.arrays import norm
from e3d.solver.detail.marks import laid_on
from e3d.solver.edits.flip import flipped
from e3d.solver.edits.moves import moved_part, similarity
from e3d.solver.edits.refit import refit
from e3d.solver.edits.revise import revise
from e3d.solver.model import Camera, Model
from e3d.solver.sketch import Sketch, Stroke

CAMERA = Camera("orthographic", np.eye(4))
PLANK = np.array([[-1.0, -1, 0.5], [1, -1, 0.5]])
POST = make_part("post", {"width": 2, "height": 3}, np.eye(4), marks=(PLANK,), strokes=(0,))


def test_they_move_with_the_part_and_with_its_alternatives():
    moved = moved_part(replace(POST, alternatives=(POST,)), similarity(np.zeros(3), np.array([5, 0, 0]), 2))
    for part in (moved, *moved.alternatives):
        assert np.allclose(part.marks, [[[3, -2, 1], [7, -2, 1]]])


@pytest.mark.parametrize("template", ["cuboid", "offset_pyramid", "skew_box", "z_profile", "extrusion", "revolution"])
def test_a_flip_mirrors_them(template):
    part = laid_on(default_part(template), [PLANK])
    middle = (part.vertices[:, 1].min() + part.vertices[:, 1].max()) / 2
    (image,) = flipped(Model(CAMERA, (part,))).parts
    assert np.allclose(image.marks, np.array(part.marks) * (1, -1, 1) + (0, 2 * middle, 0))


def test_they_bend_round_another_template():
    (hoop,) = refit(POST, CATALOGUE["cylinder"]).marks
    assert np.allclose(norm(hoop[:, :2]), 1, atol=0.02) and np.allclose(hoop[:, 2], 0.5) and len(hoop) > 10
    assert hoop[[0, -1], 0] == pytest.approx([-0.707, 0.707], abs=0.02)


def test_the_nearest_place_is_on_a_face_an_edge_or_a_corner():
    points = [[0.2, -0.9, 1], [0.2, -3, 1], [2, -2, 1], [2, 2, 4]]
    marks = laid_on(POST, [np.array([point], float) for point in points]).marks
    assert np.allclose(np.concatenate(marks), [[0.2, -1, 1], [0.2, -1, 1], [1, -1, 1], [1, 1, 3]])


def test_a_live_stroke_elsewhere_keeps_them_and_is_read_in_the_same_flat_view(monkeypatch):
    asked = []

    def reconstruct(sketch, templates):
        asked.append(sketch.view)
        return Model(CAMERA, (default_part("cube"),), in_known_world=True)

    monkeypatch.setattr(pipeline, "reconstruct", reconstruct)
    sketch = Sketch(tuple(Stroke(np.array([[x, 0.0], [x + 1, 1]])) for x in (0, 9)), view="top")
    model, in_place = revise(sketch, Model(CAMERA, (POST,)), [1])
    assert in_place and asked == ["top"] and np.array_equal(model.parts[0].marks, [PLANK])
