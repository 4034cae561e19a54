"""Lines that are plainly scribble or handwriting. A search for solids in them would be long, and find only junk."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..core.arrays import arc_length, norm
from ..core.clues import Arcs
from ..core.drawing import Drawing, Edge
from ..core.ink import Ink
from ..errors import E3DError
from .pieces import Piece

ALIKE = 5  # degrees: lines this near to one direction are parallel
# The edges of solids come in parallel families. So many lines are aimless if they are parallel no more than so many
# times as often as by chance: the more lines there are, the less chance can do.
SOME_LINES, MANY_LINES = 30, 100
AIMLESS = 1.6, 1.2
MOST_AIMLESS_LINES = 5_000  # on a page: joining more would take longer than anyone waits for a refusal
MOST_INK = 1_000  # in diagonals of the page: even a fine pen turns it black with that
ROUND, FLAT_SIDED = 0.25, 0.8  # the share of straight ink below which a figure is the one, and above which the other
MOSTLY_CURVED = 0.6  # one stroke with less of its ink straight is not a box that was drawn without lifting the pen
LEAST_RIM = 0.4  # as a share of the figure's diagonal: a smaller closed curve may be the bowl of a letter
LEAST_OVAL = 0.7  # and a smaller open one its loop
MOST_OF_AN_OVAL = 1.7  # an arc's length over its diagonal: three quarters of a circle
FEW_FORKS = 0.24  # lines cross only in a see-through drawing, whose edges fork at more of their ends than this
LEAST_CROSSINGS = 3  # two rims may cross by chance
ROUND_CROSSINGS, MIXED_CROSSINGS, STRAIGHT_CROSSINGS = 0.45, 0.15, 1.0  # for each edge, in a tangle of each sort


def refuse_black_page(pieces: Sequence[Piece]) -> None:
    ends = np.reshape([piece.points[[0, -1]] for piece in pieces], (-1, 2, 2))
    if len(ends) > MOST_INK and norm(ends[:, 1] - ends[:, 0]).sum() > MOST_INK * norm(np.ptp(ends, axis=(0, 1))):
        raise E3DError(f"the sketch's lines would cross its page over {MOST_INK:,} times: remove its scribbles")


def refuse_scribbled_page(pieces: Sequence[Piece]) -> None:
    if len(pieces) > MOST_AIMLESS_LINES and ROUND < _straight_share(pieces) < FLAT_SIDED and _is_aimless(pieces):
        raise E3DError(f"the sketch has over {MOST_AIMLESS_LINES:,} lines that run every way: remove its scribbles")


def is_tangle(figure: Drawing) -> bool:
    """Whether one cluster of traced lines is no drawing of solids, by signs that take no search."""
    if figure.trusted:
        return False
    ends, straight = figure.ends, _straight_share(figure.edges)
    seldom_forks = bool((figure.degrees > 2).mean() < FEW_FORKS)

    def crosses(times_an_edge: float) -> bool:
        return Ink.of(figure).crossings >= max(LEAST_CROSSINGS, times_an_edge * len(ends))

    strokes = {source for edge in figure.edges for source in edge.sources}
    if len(strokes) == 1 and straight < MOSTLY_CURVED and not _has_rim(figure) and crosses(MIXED_CROSSINGS):
        return True  # a word, or one wandering line
    if straight < ROUND:  # joined-up writing loops over itself
        return seldom_forks and not _has_rim(figure) and crosses(ROUND_CROSSINGS)
    if straight > FLAT_SIDED:  # a gem, or a street in perspective, is aimless too, but its lines meet at their ends
        return seldom_forks and _is_aimless(figure.edges) and crosses(STRAIGHT_CROSSINGS)
    return _is_aimless(figure.edges) and (len(ends) > MANY_LINES or crosses(MIXED_CROSSINGS))


def _has_rim(figure: Drawing) -> bool:
    """Whether a large curve is closed, or is most of an ellipse."""
    arcs = Arcs.of(figure)
    sizes, (first, last) = norm(np.ptp(arcs.points, axis=1)), figure.ends[arcs.edges].T
    is_oval = (arcs.weights > MOST_OF_AN_OVAL * sizes) & (arcs.errors(arcs.own_forms) < figure.tolerance / 2)
    return bool((((sizes > LEAST_RIM) & (first == last)) | ((sizes > LEAST_OVAL) & is_oval)).any())


def _straight_share(lines: Sequence[Edge | Piece]) -> float:
    lengths = np.array([arc_length(line.points)[-1] for line in lines])
    return float(lengths @ [line.straight for line in lines] / (lengths.sum() + 1e-300))


def _is_aimless(lines: Sequence[Edge | Piece]) -> bool:
    """Whether the straight ones are hardly more parallel than by chance. Long lines count for more."""
    if len(lines) < SOME_LINES:
        return False
    x, y = np.transpose([line.points[1] - line.points[0] for line in lines if line.straight])
    lengths = np.hypot(x, y)
    by_degree = np.bincount(np.floor(np.degrees(np.arctan2(y, x))).astype(int) % 180, lengths, 180)
    turns, with_itself = range(-ALIKE, ALIKE + 1), lengths @ lengths
    parallel = by_degree @ sum(np.roll(by_degree, turn) for turn in turns) - with_itself
    by_chance = (lengths.sum() ** 2 - with_itself) * len(turns) / 180
    return bool(parallel < np.interp(len(lines), (SOME_LINES, MANY_LINES), AIMLESS) * by_chance)
