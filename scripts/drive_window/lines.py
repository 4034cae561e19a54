"""The lines that a person would draw of some boxes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

SAMPLES = 60  # along each edge
SHORTEST = 0.08  # nobody draws a shorter piece


def visible_lines(boxes: Sequence[Any], view: Any) -> Iterator[Any]:
    """The pieces of the boxes' edges that a 3D view shows. A box is its low and its high corner."""
    camera = np.array(view.view_matrix.inverted())
    eye = camera[:3, 3] + (0 if view.is_perspective else 1000 * camera[:3, 2])
    inner = np.array(boxes) + np.array([[1e-3], [-1e-3]])
    for box in boxes:
        for start, end in combinations(np.array(list(product(*zip(*box, strict=True)))), 2):
            if np.count_nonzero(start != end) == 1:
                points = np.linspace(start, end, SAMPLES)[:, None, None]
                crossings = (inner - points) / (eye - points)
                enters, leaves = crossings.min(2).max(2), crossings.max(2).min(2)
                shown = ~((enters < leaves) & (leaves > 0)).any(1)
                for first, last in np.flatnonzero(np.diff(shown, prepend=False, append=False)).reshape(-1, 2):
                    piece = points[[first, last - 1], 0, 0]
                    if np.linalg.norm(piece[1] - piece[0]) > SHORTEST:
                        yield piece
