"""Turn figures into a reading that can be refined: the marks of each, and ties for the contacts."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Bools
from ..reading import Marks, Reading, Tie
from .figure import Figure
from .grow import picture_of, showing_of
from .structure import Structure

# A few samples of each body, seen or not, weakly hold their place, so that no fit can fling a hidden end away.
ANCHORS, ANCHOR_WEIGHT = 10, 0.02


def reading_of(figures: list[Figure]) -> Reading:
    """Each body gets marks where it shows on ink, and the drawn edges that it does most to account for."""
    (picture, structure), page = picture_of(figures), figures[0].page
    lengths = np.bincount(page.ink.edges)
    accounted = np.bincount(page.ink.edges, picture.explained[0]) > 0.5 * lengths
    shares = np.array(
        [
            np.bincount(page.ink.edges[f.claims[0]], c[0], len(lengths))
            for f, c in zip(figures, picture.credits, strict=True)
        ]
    )
    bodies = []
    for figure, showing, share in zip(figures, showing_of(figures, picture), shares, strict=True):
        edges = np.flatnonzero(accounted & (share >= 0.5 * shares.max(0)))
        bodies.append(replace(figure.body, marks=_marks(figure, showing), edges=frozenset(edges.tolist())))
    return Reading(page.view, tuple(bodies), _contact_ties(structure), page.see_through)


def _marks(figure: Figure, showing: Bools) -> Marks:
    samples = figure.samples
    at_open_end = figure.unfixed(showing)[figure.body.shape.sides[samples.edges]].any(1)
    on_ink = np.flatnonzero(showing & (figure.inked > 0.2) & ~at_open_end)
    across = figure.page.ink.marks(samples, figure.nearest_ink, figure.inked**2)
    held = np.linspace(0, len(samples.along) - 1, ANCHORS).astype(int)
    anchors = Marks(
        samples.ends, samples.along, samples.points, samples.tangents, np.full(len(samples.along), ANCHOR_WEIGHT)
    )[held]
    rows = (across[on_ink], anchors, replace(anchors, normals=across.normals[held]))
    return Marks(*map(np.concatenate, zip(*(vars(marks).values() for marks in rows), strict=True)))


def _contact_ties(structure: Structure) -> tuple[Tie, ...]:
    frame = structure.frame

    def term(side: int, sign: int) -> tuple[int, np.ndarray]:
        body = frame.figures[frame.owners[side]].body
        corners = body.shape.basis[list(body.shape.faces[frame.sides.faces[side]])]
        return int(frame.owners[side]), sign * body.linear(corners)[:, frame.sides.axes[side]].mean(0)

    return tuple((term(a, 1), term(b, -1)) for a, b in structure.contacts())
