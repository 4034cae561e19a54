"""Turn a layout into a reading that can be refined: each body's correspondences, and constraints for contacts."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.reading import Correspondences, Reading
from ..energy.figure import Figure
from ..energy.frame import Frame
from ..energy.layout import Layout
from .grow import other_reading

# A few samples of each body, seen or not, weakly hold their place, so that no fit can fling a hidden end away.
ANCHORS, ANCHOR_WEIGHT = 10, 0.02
ON_INK = 0.2  # a sample that agrees with the ink less than this is no correspondence


def reading_of(layout: Layout, leeway: float) -> Reading:
    """Each body gets correspondences where it shows on ink, and the drawn edges that it does most to account for.

    Faces that rest on each other within `leeway` tolerances are constrained.
    """
    page, picture, ground = layout.figures[0].page, layout.picture, layout.structure.ground[0]
    edges, lengths = page.ink.edges, np.bincount(page.ink.edges)
    accounted = np.bincount(edges, layout.explained) > lengths / 2
    claims = zip(layout.figures, picture.credits, strict=True)
    shares = np.array([np.bincount(edges[figure.claims[0]], credit[0], len(lengths)) for figure, credit in claims])
    bodies = tuple(
        replace(
            figure.body,
            correspondences=_correspondences(figure, seen),
            edges=frozenset(np.flatnonzero(accounted & (share >= shares.max(0) / 2)).tolist()),
            alternatives=other_reading(figure, seen, ground),
        )
        for figure, seen, share in zip(layout.figures, picture.seen_of_each(), shares, strict=True)
    )
    constraints = tuple(
        (_level(layout.frame, a, 1), _level(layout.frame, b, -1)) for a, b in layout.structure.contacts(leeway)
    )
    return Reading(page.view, bodies, constraints, page.see_through)


def _correspondences(figure: Figure, seen: Bools) -> Correspondences:
    samples = figure.samples
    at_open_end = figure.unfixed(seen)[figure.body.shape.sides[samples.edges]].any(1)
    across = figure.page.ink.correspondences(samples, figure.nearest_ink, figure.inked**2)
    held = np.linspace(0, len(samples.along) - 1, ANCHORS).astype(int)
    anchors = replace(across[held], points=samples.points[held], weights=np.full(ANCHORS, ANCHOR_WEIGHT))
    rows = (
        across[seen & (figure.inked > ON_INK) & ~at_open_end],
        anchors,
        replace(anchors, normals=samples.tangents[held]),
    )
    return Correspondences.joined(rows)


def _level(frame: Frame, side: int, sign: int) -> tuple[int, Floats]:
    """A side's height along its axis, as a term of a constraint."""
    body = frame.figures[frame.owners[side]].body
    corners = body.shape.basis[list(body.shape.faces[frame.sides.faces[side]])]
    return int(frame.owners[side]), sign * body.linear(corners)[:, frame.sides.axes[side]].mean(0)
