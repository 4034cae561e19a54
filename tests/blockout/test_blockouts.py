"""What only a blockout reads: marks, sticks, flat views and many parts."""

from dataclasses import replace

import numpy as np
import pytest
from doodles import scrawled
from draw_scenes import Scene, box, eye_at, sketch_of
from e3d import Sketch, Stroke, reconstruct
from e3d.solver.core.arrays import components, overlap

VIEW = eye_at((3.2, -4.6, 3.1), 35, 25, None)
VASE = np.array([(0.25, 0), (0.42, 0.2), (0.5, 0.45), (0.42, 0.75), (0.2, 1), (0.17, 1.2), (0.28, 1.4)])


def drawn(solids, lines=(), seed=0):
    strokes = sketch_of(Scene(VIEW, solids), seed, 0.002).strokes if solids else ()
    return Sketch((*strokes, *(Stroke(VIEW.project(np.array(line, float))) for line in lines)))


def boxes(model):
    """(solids, 2, 3), in a model that is one unit long."""
    found = np.array([(part.vertices.min(0), part.vertices.max(0)) for part in model.parts if not part.cuts])
    return found / np.ptp(found, axis=(0, 1)).max()


def is_one_piece(model):
    found = boxes(model)
    return not components(len(found), np.argwhere(overlap(found[:, None], found).min(2) > -0.003)).any()


@pytest.mark.parametrize("count", [2, 9])
def test_planks_are_marks_and_do_not_change_a_crate(count):
    heights = np.linspace(0, 1, count + 2)[1:-1]
    lines = [[(-0.8, -0.5, z), (0.8, -0.5, z)] for z in heights]
    model = reconstruct(drawn([box((-0.8, 0.8), (-0.5, 0.5), (0, 1))], lines))
    (part,) = model.parts
    assert np.sort(np.ptp(boxes(model)[0], axis=0)) == pytest.approx([0.625, 0.625, 1], abs=0.04)
    assert len(part.marks) == count and not model.unexplained


@pytest.mark.parametrize("seed", range(2))
def test_a_rhombus_on_three_sticks_is_a_table_with_four_legs(seed):
    corners, rng = np.array([(-0.8, -0.5), (0.8, -0.5), (0.8, 0.5), (-0.8, 0.5)]), np.random.default_rng(seed)
    lines = [np.c_[corners[[0, 1, 2, 3, 0]], np.full(5, 0.9)], *([(*at, 0.9), (*at, 0)] for at in corners[:3])]
    strokes = [one for line in lines for one in scrawled(rng, VIEW.project(np.array(line)) / 1000, 0.006)]
    model = reconstruct(Sketch(tuple(map(Stroke, strokes))))
    legs = boxes(model)[boxes(model)[:, 0, 2] < 0.02]
    assert len(legs) == 4 and np.ptp(legs, axis=1)[:, :2].max() < 0.1 and is_one_piece(model)


def test_a_rack_is_one_piece_with_equal_posts():
    posts = [box((x, x + 0.07), (y, y + 0.07), (0, 1.5)) for x in (-0.6, 0.53) for y in (-0.3, 0.23)]
    shelves = [box((-0.53, 0.53), (-0.3, 0.3), (z, z + 0.05)) for z in (0.15, 0.75, 1.35)]
    model = reconstruct(drawn(posts + shelves))
    sizes = np.ptp(boxes(model), axis=1)
    assert is_one_piece(model) and (sizes[:, :2].min(1) > 0.25).sum() == 3
    assert (sizes[:, 2] > 0.85).sum() == 4 and np.ptp(sizes[sizes[:, 2] > 0.85], axis=0).max() < 0.03


def test_a_symmetric_outline_from_the_side_is_turned():
    outline = np.r_[VASE, VASE[::-1] * (-1, 1), VASE[:1]]
    model = reconstruct(replace(Sketch((Stroke(outline),)), view="front"))
    assert np.ptp(boxes(model), axis=(0, 1)) == pytest.approx([1 / 1.4, 1 / 1.4, 1], abs=0.06)
    assert all(len(part.vertices) >= 64 for part in model.parts)


def test_a_clean_box_is_sure_and_a_heap_of_boxes_is_not(rng):
    heap = [box((x, x + 0.4), (y, y + 0.3), (z, z + 0.2)) for x, y, z in rng.uniform(0, 0.7, (12, 3))]
    assert reconstruct(drawn(heap[:1])).confidence > 0.9
    assert reconstruct(drawn(heap)).confidence < 0.5
