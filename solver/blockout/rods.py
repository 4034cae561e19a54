"""A straight stroke that the network takes for a whole thin part is a rod, however few pixels it has."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.arrays import Bools, Floats, cross, norm, rotation_by, unit
from ..core.reading import Body
from ..core.world import moved
from ..see.outputs import Line
from ..see.page import pixel_of
from .evidence import Evidence
from .profiles import of_template
from .search import Candidate
from .votes import Vote

LIKELY, SHORTEST, STRAIGHT = 0.4, 0.1, 0.9  # a rod's chance; its length; and its chord, as a share of that
RADIUS = 0.011
UPRIGHT = 0.93  # a stroke with this cosine to the upright stands
UP = np.array([0.0, 0, 1])


def rods_in(evidence: Evidence) -> list[int]:
    """The edges of the evidence's drawing that are rods, but for those that the artist has said something of."""
    ink, said = evidence.ink, {stroke for hint in evidence.hints for stroke in hint.strokes}
    lengths = np.bincount(ink.edges, ink.weights)
    likely = np.bincount(ink.edges, ink.weights * evidence.maps.lines[:, Line.ROD]) > LIKELY * lengths
    edges = {int(i): evidence.drawing.edges[i] for i in np.flatnonzero(likely & (lengths > SHORTEST))}
    chords = {i: norm(edge.points[-1] - edge.points[0]) for i, edge in edges.items() if said.isdisjoint(edge.sources)}
    return [i for i, chord in chords.items() if chord > STRAIGHT * lengths[i]]


def as_rods(evidence: Evidence) -> Iterator[Candidate]:
    for edge in rods_in(evidence):
        own = evidence.ink.edges == edge
        surface = evidence.surface[np.unique(evidence.nearest[1][pixel_of(evidence.ink.points[own])])]
        body = _along(own, evidence)
        axis = np.linspace(body.position, 2 * body.bounds.mean(0) - body.position, len(surface.pixels))
        yield Candidate(Vote.on(body, replace(surface, points=axis)), body, 0, is_rod=True)


def _along(own: Bools, evidence: Evidence) -> Body:
    """A rod on some of the ink (n,): upright if it nearly is, and otherwise at the maps' depths."""
    view, points = evidence.view, evidence.ink.points[own]
    along = np.linspace(0, 1, len(points))
    nearness = np.polyval(np.polyfit(along, evidence.nearness[evidence.nearest[1][pixel_of(points)]], 1), [0, 1])
    ends: Floats = view.unplace(points[[0, -1]], nearness)
    if abs(unit(points[-1] - points[0]) @ unit(view.heading(points.mean(0), UP))) > UPRIGHT:
        ends = view.lift(points[[0, -1]], unit(view.eye * (1, 1, 0)), ends.mean(0))
        ends[:, :2] = ends[:, :2].mean(0)
    start, stop = ends[np.argsort(ends[:, 2])]
    turn = rotation_by(unit(cross(UP, stop - start)) * np.arccos(min(unit(stop - start)[2], 1)))
    return moved(of_template("cylinder", RADIUS, max(float(norm(stop - start)), RADIUS)), 1, turn, start)
