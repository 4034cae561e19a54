"""Tell the strokes of a sketch's first view that are drawn onto something from those of its first drawing."""

from __future__ import annotations

import numpy as np

from ..core.arrays import box_of, overlap
from .board import Board
from .gestures import with_gestures
from .ink import Ink
from .pull import MOST_STROKES

LOWEST = 0.25  # the share of a drawing's ink that is its foot
ON_SOLID = 0.7  # the share of that which has to be on something
LEVEL = 0.95  # the least upward part of the normal of a floor, on which any drawing may stand


def drawn_onto(board: Board, ink: Ink, new: set[int], before: set[int]) -> set[int]:
    """Of all the strokes of the view, given those that are new, and those that were drawn onto something before."""
    onto, apart = set(before), []
    first, later = ink.only(set(ink.numbers) - new - before), ink.only(new | before)
    clusters = [cluster for cluster in later.clusters(later.numbers) if new.intersection(cluster.numbers)]
    for cluster in clusters:
        is_begun = any(not board.parts[i].opening for i in board.drawn_with(cluster.numbers))
        is_on_something = (is_begun or _stands_on_a_solid(board, cluster)) and not cluster.at_corners(first)
        if is_on_something or _is_gesture(board, cluster):
            onto.update(cluster.numbers)
        elif len(cluster) < len(whole := ink.hanging_on(cluster, MOST_STROKES)) <= MOST_STROKES and _is_gesture(
            board, whole
        ):
            onto.update(whole.numbers)
        else:
            onto.difference_update(cluster.numbers)
            apart.append(box_of(cluster.points))
    for cluster in clusters:  # a window in a drawing of a house is not on what is behind the house
        box = box_of(cluster.points)
        if any((overlap(box, other) >= np.ptp(box, axis=0)).all() for other in apart):
            onto -= set(cluster.numbers) - before
    return onto


def _is_gesture(board: Board, ink: Ink) -> bool:
    board = board.copy()
    board.release(ink.numbers)
    return with_gestures(board, ink) is not None


def _stands_on_a_solid(board: Board, ink: Ink) -> bool:
    """Its foot is on a part, or on a wall or a slope of another mesh."""
    scenery, probes = board.scenery, ink.probes
    hits = scenery.cast(ink.camera, probes[probes[:, 1] <= np.quantile(probes[:, 1], LOWEST)])
    parts = [i for i, solid in enumerate(scenery.solids) if isinstance(solid.owner, int)]
    return bool((np.isin(hits.which, parts) | ((hits.which >= 0) & (hits.normals[:, 2] < LEVEL))).mean() >= ON_SOLID)
