import tracemalloc

import numpy as np
from e3d.formats import raster


def test_a_large_fill_is_painted_without_a_list_of_its_pixels():
    canvas = np.zeros((1500, 1500), bool)
    tracemalloc.start()
    raster.paint(canvas, [np.array([[-9, 100], [1400, 100], [1400, 2000], [-9, 2000]])], False, True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert canvas[100:, :1400].all() and canvas.sum() == 1400 * 1400
    assert peak < canvas.nbytes
