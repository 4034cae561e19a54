"""Say what each stroke is to a finished blockout: the edge of a part, a mark on one, or neither."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.reading import Body
from ..core.view import View
from ..see.outputs import Line
from ..see.page import pixel_of
from .edges import Edges
from .evidence import Evidence
from .render import Layers

REACH = 2.5  # in tolerances: ink this near to an edge is that edge
SHARE = 0.2  # a part has each stroke of which it has this share


def with_strokes(bodies: list[Body], view: View, evidence: Evidence) -> tuple[Body, ...]:
    """Each body with the strokes that run along its edges or lie on it."""
    from scipy.spatial import KDTree

    layers, ink = Layers.of(bodies, view), evidence.ink
    edges, faces = Edges.of(layers), layers.whole[0][pixel_of(ink.points)]
    gaps, nearest = KDTree(edges.points).query(ink.points)
    under = np.where((faces >= 0) & (evidence.maps.lines[:, Line.CLUTTER] < 0.5), layers.mesh.owners[faces], -1)
    owners = np.where(gaps < REACH * evidence.drawing.tolerance, edges.owners[nearest], under)
    lengths = np.zeros((len(bodies) + 1, len(evidence.drawing.edges)))
    np.add.at(lengths, (owners, ink.edges), ink.weights)
    own = (lengths >= np.minimum(SHARE * lengths.sum(0), lengths[:-1].max(0))) & (lengths[-1] < lengths.sum(0) / 2)
    return tuple(
        replace(body, edges=frozenset(np.flatnonzero(row).tolist())) for body, row in zip(bodies, own, strict=False)
    )
