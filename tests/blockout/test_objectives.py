"""The true model beats its likely misreadings: in the energy of exact readings, and in the referee's confidence."""

from functools import cache

import numpy as np
import pytest
from draw_scenes import Scene, box, eye_at, sketch_of
from e3d.solver.blockout.evidence import Evidence
from e3d.solver.blockout.figures import Figure
from e3d.solver.core.ink import Ink
from e3d.solver.core.reading import Reading
from e3d.solver.core.view import View
from e3d.solver.core.world import moved
from e3d.solver.referee.rivals import Rival
from e3d.solver.select.energy import energy
from e3d.solver.trace import trace
from wireframes import solid

CAMERA = eye_at((3.2, -4.6, 3.1), 35, 25, None)
ROTATION = CAMERA.view_from_world[:3, :3]
BASE, TOWER = box((-0.8, 0.8), (-0.5, 0.5), (0, 0.5)), box((-0.3, 0.3), (-0.3, 0.3), (0.5, 1.3))
MISREADINGS = {
    "a part is missing": [BASE],
    "a part is short": [BASE, box((-0.3, 0.3), (-0.3, 0.3), (0.5, 0.9))],
    "a part is round": [BASE, solid("cylinder", (0, 0, 0.5), radius=0.4, height=0.8)],
    "a part floats on its rays": [BASE, moved(TOWER, 1, np.eye(3), 0.6 * ROTATION[2])],
    "a part is in pieces": [BASE, *(box((-0.3, 0.3), (-0.3, 0.3), (z, z + 0.2)) for z in (0.5, 0.7, 0.9, 1.1))],
    "a part is added": [BASE, TOWER, box((0.45, 0.75), (-0.4, 0), (0.5, 0.9))],
    "all is one block": [box((-0.8, 0.8), (-0.5, 0.5), (0, 1.3))],
}


@cache
def seen():
    sketch = sketch_of(Scene(CAMERA, [BASE, TOWER]), 0, 0.002)
    drawing = trace(sketch)
    figure = Figure.of(sketch.strokes, np.arange(len(sketch.strokes)), drawing.shake * drawing.size)
    return drawing, Evidence.of(figure, None)


def reading_of(bodies):
    """Bodies in the scene's world, as a reading of its traced lines."""
    drawing, _ = seen()
    centre = (CAMERA.project(np.zeros((1, 3)))[0] - drawing.origin) / drawing.size
    scaled = (moved(body, CAMERA.scale / drawing.size, np.eye(3), np.zeros(3)) for body in bodies)
    return Reading(View(ROTATION, centre=centre), tuple(scaled))


@pytest.mark.parametrize("fault", MISREADINGS)
def test_the_true_model_has_the_least_energy(fault):
    drawing, _ = seen()
    true, false = (energy(reading_of(one), drawing, Ink.of(drawing)) for one in ([BASE, TOWER], MISREADINGS[fault]))
    assert true.total < false.total


@pytest.mark.parametrize("fault", MISREADINGS)
@pytest.mark.parametrize("is_exact", [True, False])
def test_the_true_model_has_the_most_confidence(fault, is_exact):
    drawing, evidence = seen()
    both = [BASE, TOWER], MISREADINGS[fault]
    true, false = (Rival.of([(drawing, reading_of(one))], evidence, is_exact) for one in both)
    assert true.confidence > max(false.confidence, 0.5)
