"""Say which strokes are the edges of a finished blockout."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import cross2
from ..core.reading import Body
from ..core.view import View
from ..see.outputs import Line
from .edges import Edges
from .evidence import Evidence
from .render import Layers

REACH, ASKEW = 2.0, 0.5  # ink is an edge if it is within so many tolerances of it, at a lesser sine
SHARE = 0.2  # a part has each stroke of which it has this share


def with_strokes(bodies: list[Body], view: View, evidence: Evidence) -> tuple[Body, ...]:
    """Each body with the strokes that run along its edges, or that it hides."""
    from scipy.spatial import KDTree

    layers, ink, chances = Layers.of(bodies, view), evidence.ink, evidence.maps.lines
    owners, is_mark = np.full(len(ink.points), -1), chances[:, Line.MARK] > 0.5
    for wanted, hidden_too in ((chances[:, Line.HIDDEN] > 0.3) | ink.hidden, True), (True, False):
        if np.any(wanted) and len((edges := Edges.of(layers, hidden_too)).points):
            reach = np.hypot(REACH * evidence.drawing.tolerance * np.where(is_mark, 0.3, 1), ink.spacing)
            gaps, nearest = KDTree(edges.points).query(ink.points, 4)
            nearest = nearest.clip(max=len(edges.points) - 1)
            along = (gaps < reach[:, None]) & (np.abs(cross2(edges.tangents[nearest], ink.tangents[:, None])) < ASKEW)
            found = edges.owners[nearest[np.arange(len(gaps)), along.argmax(1)]]
            owners = np.where(wanted & along.any(1), found, owners)
    lengths = np.zeros((len(bodies) + 1, len(evidence.drawing.edges)))
    np.add.at(lengths, (owners, ink.edges), ink.weights)
    own = (lengths >= np.minimum(SHARE * lengths.sum(0), lengths[:-1].max(0))) & (lengths[-1] < lengths.sum(0) / 2)
    for hint in evidence.hints:  # the body that has most of its strokes has them all
        strokes = np.unique(ink.edges[evidence.ink_of(hint)])
        shares = lengths[:-1, strokes].sum(1) * [body.cutter == (hint.meaning == "cutter") for body in bodies]
        own[shares.argmax(), strokes] |= shares.any()
    rows = zip(bodies, own, strict=False)
    return tuple(replace(body, edges=frozenset(np.flatnonzero(row).tolist())) for body, row in rows)
