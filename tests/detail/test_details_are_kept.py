"""One plain solid may fit the main mass well. What is drawn on it, or stands on it, is not lost for that."""

from pathlib import Path

import pytest
from e3d import read_sketch, reconstruct


@pytest.mark.parametrize(("name", "solids", "openings"), [("house.json", 2, 3), ("windows03.json", 1, 9)])
def test_a_building_keeps_its_chimney_and_its_openings(name, solids, openings):
    model = reconstruct(read_sketch(Path(__file__).parent / name))
    assert sum(not part.cuts for part in model.parts) == solids and not model.unexplained
    assert sum(part.opening is not None for part in model.parts) == openings
