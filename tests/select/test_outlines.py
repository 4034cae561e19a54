"""The outlines that the extrusion proposer tries."""

import numpy as np
import pytest
from e3d.solver.propose.partial.outlines import Outlines

ELL = [(0, 0), (0.6, 0), (0.6, 0.2), (0.2, 0.2), (0.2, 0.5), (0, 0.5)]


def outlines(corners, closed=True):
    corners = np.array([*corners, corners[0]] if closed else corners, float)
    paths = [corners[[i, i + 1]][::way] for i in range(len(corners) - 1) for way in (1, -1)]
    chains = [tuple(range(0, len(paths), 2))]
    found = Outlines.of(paths, chains if closed else [], [] if closed else chains)
    return [sorted(map(tuple, found.points[found.owners == i].round(6).tolist())) for i in range(len(found))]


def test_kinks_and_stubs_are_dropped():
    assert outlines([ELL[0], (0.3, 0.005), *ELL[1:3], (0.2, 0.195), *ELL[3:]]) == [sorted(ELL)]


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (0.5, 0), (0.5, 0.3), (0, 0.3)],
        [(0, 0), (0.6, 0), (0.1, 0.3), (0.3, 0.3)],
        [(0, 0), (0.5, 0), (0.25, 0.005)],
    ],
    ids=["rectangle", "crossed", "sliver"],
)
def test_what_is_no_new_solid_is_not_tried(corners):
    assert outlines(corners) == []


def test_an_open_chain_is_closed_round_its_hidden_corner_and_by_its_mirror_image():
    assert sorted(ELL) in outlines(ELL[1:], closed=False)
    assert [(-0.3, 0), (-0.3, 0.3), (0, 0.5), (0.3, 0), (0.3, 0.3)] in outlines([(0.3, 0), (0.3, 0.3), (0, 0.5)], False)
