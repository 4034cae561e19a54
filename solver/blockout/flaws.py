"""How a finished reading, from any proposer, differs from the drawing and from what the network sees in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, cross, unit
from ..core.drawing import Drawing
from ..core.reading import Body, Reading, Sighting
from ..core.view import View
from ..core.world import moved
from ..see.page import PIXELS, pixel_of, point_of
from ..see.regions import WAYS
from .edges import Edges
from .evidence import Evidence
from .objective import askew
from .render import Layers

DEEP = 0.2  # a pixel that is off by so much is wholly at another depth
DROPPED = 0.3  # what ink counts for if tracing took it for clutter
MISSED = 0.08
GUESSED = 0.1  # every body counts as having so much more edge, half of it undrawn
REACH = 1.3  # in tolerances: where ink half agrees with an edge


class Flaws(NamedTuple):
    """Each is a share: of the object's pixels, of the ink that is no mark or clutter, or of the edges that show."""

    area: float  # pixels that are object in one and air in the other
    facing: float  # pixels that face another way
    depth: float  # pixels that are at another depth, though each object may slide as a whole
    unexplained: float
    undrawn: float
    short: float  # of the page: how far the object reaches past the model, beyond what a hand may miss by


def flaws_of(sightings: Sequence[Sighting], evidence: Evidence) -> tuple[Flaws, list[Floats]]:
    """Of one or more objects, each on the page of its own drawing, and how far each one's bodies (b,) are to blame.

    A body's blame grows with the share of its visible edges that is not drawn. A hidden one is a guess.
    """
    from scipy.spatial import KDTree

    surface, ink, reach = evidence.surface, evidence.figure.outlines, REACH * evidence.drawing.tolerance
    covered, facing, lines = np.zeros(PIXELS**2, bool), np.ones(len(surface.pixels)), []
    depth, covers = np.zeros(len(facing)), []
    for drawing, reading in sightings:
        bodies, view = on_page(evidence.drawing, drawing, reading)
        layers = Layers.of(bodies, view)
        faces = layers.whole[0][surface.pixels]
        normals = layers.normals[faces] @ _viewers_axes(view).T @ _viewers_axes(evidence.view)
        facing = np.where(faces < 0, facing, np.minimum(askew(normals, surface.normals), facing))
        if (shown := faces >= 0).any():
            gaps = (layers.whole[1][surface.pixels] - evidence.nearness)[shown]
            depth[shown] = np.minimum(((gaps - np.median(gaps)) / DEEP) ** 2, 1)
        covered |= layers.whole[0] >= 0
        lines.append(Edges.of(layers, reading.see_through))
        covers.append(layers.whole[0] >= 0)
    if not len((edges := Edges.joined(lines)).points) or not len(facing):
        return Flaws(1, 1, 1, 1, 1, 1), [np.ones(len(reading.bodies)) for _, reading in sightings]
    is_plain = len(sightings) == len(bodies) == 1  # ink on a hidden edge of one solid is no accident
    gaps = KDTree((Edges.of(layers, True) if is_plain else edges).points).query(ink.points)[0] / np.hypot(reach, 0.005)
    drawn = evidence.ink.agreement(
        evidence.ink.nearest(edges.points, edges.tangents), edges.points, edges.tangents, reach
    )
    behind = [(np.sum(covers, 0) > own)[pixel_of(some.points)] for own, some in zip(covers, lines, strict=True)]
    drawn[np.concatenate(behind)] = 1  # another object may hide these
    traced = set().union(*(drawing.strokes_of() for drawing, _ in sightings))
    is_traced = np.array([edge.sources[0] in traced for edge in evidence.drawing.edges])[ink.edges]
    blames, missing = [], np.split(1 - drawn, np.cumsum([len(some.points) for some in lines]))
    for (_, reading), some, lost in zip(sightings, lines, missing, strict=False):
        undrawn, length = (np.bincount(some.owners, some.lengths * part, len(reading.bodies)) for part in (lost, 1))
        blames.append((undrawn + GUESSED / 2) / (length + GUESSED))
    return Flaws(
        float((covered & (evidence.nearest[0] > 1)).sum() / len(facing) + np.mean(~covered[surface.pixels])),
        float(np.mean(facing * covered[surface.pixels])),
        float(depth.mean()),
        float(np.average(gaps**4 / (1 + gaps**4) * np.where(is_traced, 1, DROPPED), weights=ink.weights)),
        float(np.average(1 - drawn, weights=edges.lengths)),
        max(float(((point_of(surface.pixels) @ WAYS.T).max(0) - (edges.points @ WAYS.T).max(0)).max()) - MISSED, 0),
    ), blames


def on_page(page: Drawing, drawing: Drawing, reading: Reading) -> tuple[list[Body], View]:
    """A reading of one drawing, scaled and viewed so that it lies on another of the same sketch."""
    scale, view = drawing.size / page.size, reading.view
    centre = (np.subtract(drawing.origin, page.origin) + drawing.size * view.centre) / page.size
    view = replace(view, centre=centre, convergence=view.convergence / scale)
    return [moved(body, scale, np.eye(3), np.zeros(3)) for body in reading.bodies], view


def _viewers_axes(view: View) -> Floats:
    """(3, 3): right, up and toward the eye, as rows."""
    eye = unit(view.eye)
    right = unit(cross(view.rotation[1], eye))
    return np.array([right, cross(eye, right), eye])
