"""The lines that run out into the open, and so are no edge of an object: a horizon, or the edge of a table."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.drawing import OUTLINE, Drawing
from .junctions import Junctions

# In diagonals of the drawing.
LONG = 0.07  # a backdrop is found from lines at least this long...
FREE = 0.025  # ...that end this far from any other ink, one of them this far outside all the objects
MOST_LINES = 60  # more loose lines than this are shading or a scribble


@dataclass(frozen=True, eq=False)
class Backdrop:
    drawing: Drawing  # the whole, which the edges here belong to
    lines: Ints  # edges

    @classmethod
    def of(cls, drawing: Drawing) -> Backdrop:
        """There is none unless a corner of some solid is left without it, or where a line may stop behind a cover."""
        junctions, nothing = Junctions(drawing), cls(drawing, np.zeros(0, int))
        if drawing.trusted or len(drawing.covers) or not 0 < (seeds := _running_out(junctions)).sum() < MOST_LINES:
            return nothing
        lines = _grown(junctions, seeds)
        has_corner = np.bincount(junctions.ends[~lines].ravel(), minlength=1).max() > 2
        return cls(drawing, np.flatnonzero(lines)) if has_corner else nothing

    @property
    def foreground(self) -> Drawing:
        """The rest of the drawing."""
        rest = np.setdiff1d(np.arange(len(self.drawing.edges)), self.lines)
        return self.drawing.part(rest.tolist()) if len(self.lines) else self.drawing


def _running_out(junctions: Junctions) -> Bools:
    """Long lines that end in the open, if any does so clear of everything else."""
    long = junctions.straight & (junctions.lengths > LONG)
    if not (long[:, None] & (junctions.degrees == 1)).any():
        return long & False
    free = junctions.straight[:, None] & (junctions.stops[1] > FREE + junctions.reach)
    outline = (junctions.ink.points[~free.any(1)[junctions.ink.edges]] @ OUTLINE.T).max(0, initial=-np.inf)
    clear = free & (junctions.places @ OUTLINE.T > outline + FREE).any(2)
    return (clear.any(1) | (free.any(1) & long)) & clear[long].any()


def _grown(junctions: Junctions, lines: Bools) -> Bools:
    """With the lines that go on from these behind an object."""
    stretches = np.flatnonzero(junctions.straight & (junctions.degrees == 1).all(1))
    while len(more := stretches[junctions.in_line(np.flatnonzero(lines), stretches).any(0) & ~lines[stretches]]):
        lines = lines | np.isin(np.arange(len(lines)), more)
    return lines | _between_objects(junctions)


def _between_objects(junctions: Junctions) -> Bools:
    """Long lines that join nothing, and pass from behind one web of straight lines to behind another."""
    stops = junctions.stops[0]
    lone = junctions.straight & (junctions.degrees == 1).all(1) & (junctions.lengths > LONG) & ~junctions.upright
    return lone & junctions.straight[stops].all(1) & (junctions.webs[stops[:, 0]] != junctions.webs[stops[:, 1]])
