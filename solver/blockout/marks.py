"""Lay the strokes that are drawn on a surface, and are no edge of it, on their parts."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..catalogue import CATALOGUE, revolution, sweep
from ..core.arrays import resample_all
from ..core.reading import Body, Mark, Sighting
from ..see.outputs import Line
from ..see.page import PIXELS, pixel_of
from .figures import Figure
from .flaws import on_page
from .outlines import simplified
from .render import Layers

ON_SURFACE = 0.75  # the least share of a mark that lies on the object
FINEST = 0.0005  # a mark is followed to within this


def with_marks(sighting: Sighting, figure: Figure) -> Sighting:
    """With the figure's strokes that the reading does not account for, and that lie on it, as its bodies' marks."""
    from scipy.ndimage import maximum_filter

    (drawing, reading), ink, edges = sighting, figure.ink, figure.drawing.edges
    explained = drawing.strokes_of(reading.edges)
    astray = np.bincount(ink.edges, figure.maps.lines[:, [Line.CLUTTER, Line.HIDDEN]].sum(1) - 0.5, len(edges))
    loose = [edge for edge, own in zip(edges, astray, strict=True) if own < 0 and edge.sources[0] not in explained]
    if not loose:
        return sighting
    bodies, view = on_page(figure.drawing, drawing, reading)
    layers = Layers.of([_finer(body) for body in bodies], view)
    picture = layers.whole[0].reshape(PIXELS, PIXELS)
    picture = np.where(picture < 0, maximum_filter(picture, 3), picture).ravel()
    starts, stops, strokes = resample_all([edge.points for edge in loose], 0.5 / PIXELS)
    faces, mesh = picture[pixel_of((starts + stops) / 2)], layers.mesh
    corners = layers.placed[mesh.corners[mesh.starts[faces]]]
    through = view.unplace(corners[:, :2], corners[:, 2])
    ends = view.lift(np.array([starts, stops]), layers.normals[faces], through)
    kept = (np.bincount(strokes, faces >= 0) > ON_SURFACE * np.bincount(strokes))[strokes] & (faces >= 0)
    patches = np.concatenate([shape.patches for shape in mesh.shapes])[faces]
    runs = np.where(kept, [strokes, mesh.owners[faces], patches], -1)
    marks: list[list[Mark]] = [[] for _ in bodies]
    for run in np.split(np.arange(len(faces)), np.flatnonzero(np.diff(runs).any(0)) + 1):
        stroke, owner, _ = runs[:, run[0]]
        if stroke >= 0 and (len(run) > 3 or len(run) == np.sum(strokes == stroke)):
            body, line = bodies[owner], simplified(np.r_[ends[0, run], ends[1, run[-1:]]], FINEST)
            own = (line - body.position) @ body.rotation * figure.drawing.size / drawing.size
            marks[owner].append(Mark(loose[stroke].sources[0], own))
    marked = (replace(body, marked=tuple(own)) for body, own in zip(reading.bodies, marks, strict=True))
    return drawing, replace(reading, bodies=tuple(marked))


def _finer(body: Body) -> Body:
    """With as many segments as its part will have."""
    shape = body.shape
    if shape.template == "revolution" and shape.curve is not None:
        return replace(body, shape=revolution(shape.curve, body.parameters))
    if shape.template == "sweep" and shape.curve is not None:
        return replace(body, shape=sweep(shape.curve, shape.dimensions["radius"], body.parameters))
    template = CATALOGUE.get(shape.template or "")
    return replace(body, shape=template.shape()) if template and len(template.dimensions) == shape.size else body
