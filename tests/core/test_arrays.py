"""The array helpers, against slow and obvious ways to the same values."""

import numpy as np
import pytest
from e3d.solver.core.arrays import arc_length, components, largest, resample_all
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


@pytest.mark.parametrize("joins", [0, 10, 30, 80])
def test_components_are_numbered_as_scipy_numbers_them(joins, rng):
    pairs = rng.integers(40, size=(joins, 2))
    graph = coo_array((np.ones(joins), tuple(pairs.T)), shape=(40, 40))
    assert components(40, pairs).tolist() == connected_components(graph, directed=False)[1].tolist()


def test_the_largest_of_an_empty_group_is_zero(rng):
    values, groups = rng.random((12, 3)), rng.integers(3, size=12)
    assert largest(values, groups, 4).tolist() == [values[groups == i].max(0, initial=0).tolist() for i in range(4)]


def test_lines_are_cut_into_even_steps_from_end_to_end(rng):
    lines = [np.outer(np.sort(rng.random(n)), rng.normal(size=2)) for n in (2, 5, 9)]
    starts, stops, owners = resample_all(lines, 0.05)
    for i, line in enumerate(lines):
        steps = np.linalg.norm(stops - starts, axis=1)[owners == i]
        assert steps == pytest.approx(arc_length(line)[-1] / len(steps)) and steps[0] <= 0.05
        assert np.r_[starts[owners == i][0], stops[owners == i][-1]] == pytest.approx(line[[0, -1]].ravel())
