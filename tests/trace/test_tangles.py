import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from e3d import E3DError, Sketch, Stroke, reconstruct
from e3d.solver.core.view import orbit
from e3d.solver.trace import trace
from e3d.solver.trace.tangles import is_tangle
from scipy.spatial import ConvexHull


def sticks(rng):
    return list(rng.random((60, 2, 2)))


def zigzag(rng):
    return [rng.random((300, 2))]


def wandering(rng):
    headings = rng.normal(0, 0.3, (40, 200)).cumsum(1)
    return list(0.3 * rng.random((40, 1, 2)) + 0.004 * np.stack([np.cos(headings), np.sin(headings)], 2).cumsum(1))


def word(rng):
    t = np.linspace(0, 10 * np.pi, 125)
    heights = np.interp(t, np.linspace(0, t[-1], 6), rng.uniform(0.8, 1.6, 6))
    return [np.c_[0.22 * t + 0.6 * np.sin(t), heights * np.cos(t)]]


def sketch_of(lines):
    return Sketch(tuple(map(Stroke, lines)))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("lines", [sticks, zigzag, wandering, word])
def test_scribble_and_writing_are_tangles(lines, seed):
    assert is_tangle(trace(sketch_of(lines(np.random.default_rng(seed)))))


def test_a_page_of_scribble_is_refused_before_it_is_joined():
    rng = np.random.default_rng(0)
    with pytest.raises(E3DError, match="run every way"):
        trace(sketch_of(rng.random((200, 1, 2)) + rng.normal(0, 0.01, (200, 200, 2)).cumsum(1)))


def test_a_page_of_zigzags_is_refused_before_its_pieces_are_made(rng):
    sketch = sketch_of(rng.random((500, 380, 2)))
    tracemalloc.start()
    with pytest.raises(E3DError, match="over 30,000 corners"):
        trace(sketch)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


def test_a_page_that_is_black_with_lines_is_refused_before_it_is_joined(rng):
    with pytest.raises(E3DError, match="over 1,000 times"):
        trace(sketch_of(rng.random((200, 40, 2))))


def test_a_box_beside_a_tangle_is_still_read():
    corners = np.array(list(np.ndindex(2, 2, 2)))
    edges = np.array([pair for pair in combinations(corners, 2) if np.abs(pair[0] - pair[1]).sum() == 1])
    box = edges * (0.9, 0.6, 0.4) @ orbit(0.6, 0.4)[:2].T + (3, 0)
    model = reconstruct(sketch_of([*box, *zigzag(np.random.default_rng(0))]))
    assert [part.template for part in model.parts] == ["cuboid"] and model.unexplained == (12,)


@pytest.mark.parametrize("seed", range(3))
def test_a_see_through_gem_with_no_parallel_edges_is_no_tangle(seed):
    corners = np.random.default_rng(seed).normal(size=(24, 3))
    corners /= np.linalg.norm(corners, axis=1, keepdims=True)
    edges = {pair for face in np.sort(ConvexHull(corners).simplices) for pair in combinations(face, 2)}
    assert not is_tangle(trace(sketch_of(corners[sorted(edges), :2])))


def test_a_see_through_can_in_one_stroke_is_no_tangle():
    t = np.linspace(0, 3 * np.pi, 150)
    rim = np.c_[np.cos(t), 0.4 * np.sin(t)]
    assert not is_tangle(trace(sketch_of([np.concatenate([rim, rim * (-1, 1) - (0, 2), rim[:1]])])))
