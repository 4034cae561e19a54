"""A solid that is drawn in full: the solver reads its shape, and the surface under it gives its depth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import Template
from ..core.arrays import Floats, norm, unit
from ..core.rays import depth_of
from ..edits.moves import along_rays, bounds, moved_part, similarity
from ..edits.numbering import mapped_hints, renumbered
from ..errors import E3DError
from ..model import Part
from ..sketch import Hint, KnownCamera, Sketch
from .found import Found
from .ink import Ink
from .pull import ALONG, END_ON, axes_of
from .scenery import SKY, Hits, Mesh, Plane, Scenery, Solid, heading

DRAWN = 0.06  # a vertex this near to the ink, in diagonals of the ink, was drawn
SHOWS = 0.02  # and shows unless its own solid is this far in front of it, in diagonals of the solid
GAP = 0.08  # in those too: a second surface that is this near was meant to touch
ACROSS = 0.1  # the cosine between the normals of two surfaces that are square to each other
UNSEATED = 0.3  # the confidence that is left to what is drawn against the sky


def has_volume(ink: Ink, face: Plane | None) -> bool:
    """Whether the strokes may draw a solid: more than a path or a ring, and on a face, with two edges that leave it."""
    drawing = ink.drawing
    if drawing is None or len(drawing.edges) < 3:
        return False
    if face is None:
        return ink.forks or drawing.webs.max() > 0
    ways = unit(np.reshape([np.diff(edge.points, axis=0) for edge in drawing.edges if edge.straight], (-1, 2)))
    middle = face.lift(ink.camera, ink.points.mean(0, keepdims=True))[0]
    axes = [drawn for axis in axes_of(face) if norm(drawn := heading(ink.camera, middle, axis)) > END_ON]
    return any((np.abs(ways @ unit(axis)) > np.cos(ALONG)).sum() >= 2 for axis in axes)


def seated(ink: Ink, scenery: Scenery, templates: Sequence[Template], hints: Sequence[Hint] = ()) -> Found | None:
    """The parts that the strokes draw, slid along the rays until they touch what is behind them."""
    from ..pipeline import reconstruct

    camera, numbers = ink.camera, {number: i for i, number in enumerate(ink.numbers)}
    known = KnownCamera(camera.projection, camera.focal, camera.centre, camera.scale, camera.view_from_world)
    own = mapped_hints(hints, numbers)
    sketch = Sketch(tuple(ink.strokes.values()), camera=replace(known, ground=scenery.ground), hints=own)
    try:
        model = renumbered(reconstruct(sketch, templates), dict(enumerate(ink.numbers)))
    except E3DError:
        return None
    parts = [part if part.strokes else replace(part, strokes=ink.numbers) for part in model.parts]
    if not model.in_known_world or not len(probes := _drawn_vertices(parts, ink)):
        return None
    hits, depths = scenery.cast(camera, camera.project(probes)), depth_of(camera, probes)
    if (hits.which == SKY).all():
        return Found(None, tuple(replace(part, confidence=UNSEATED * part.confidence) for part in parts))
    first = int(np.argmin(hits.depths / depths if camera.focal else hits.depths - depths))
    parts = [moved_part(part, along_rays(camera, probes[first], float(hits.depths[first]))) for part in parts]
    shift = _closing(parts, hits, first)
    return Found(hits.plane(first).solid, tuple(moved_part(part, similarity(np.zeros(3), shift)) for part in parts))


def _drawn_vertices(parts: Sequence[Part], ink: Ink) -> Floats:
    """(n, 3). The others may lie within what the parts stand on, or behind what hides them."""
    solids = [part for part in parts if not part.cuts]
    if not solids:
        return np.zeros((0, 3))
    vertices = np.concatenate([part.vertices for part in solids])
    page, size = ink.camera.project(vertices), float(norm(np.ptp(vertices, axis=0)))
    inked = np.array([norm(ink.points - point).min() for point in page]) < DRAWN * ink.size
    hits = Scenery([Solid(Mesh.of(part), i) for i, part in enumerate(solids)], -np.inf).cast(ink.camera, page[inked])
    return vertices[inked][hits.depths > depth_of(ink.camera, vertices[inked]) - SHOWS * size]


def _closing(parts: Sequence[Part], hits: Hits, first: int) -> Floats:
    """(3,): the shift along the surface that the parts touch which brings them up to others that they nearly do."""
    vertices = np.concatenate([part.vertices for part in parts if not part.cuts])
    near, shift, taken = GAP * float(norm(np.ptp(bounds(parts), axis=0))), np.zeros(3), [hits.normals[first]]
    for point, normal in zip(hits.points[hits.which != SKY], hits.normals[hits.which != SKY], strict=True):
        gap = ((vertices - point) @ normal).min()
        if (
            abs(gap) < near
            and norm(vertices - point).min() < 3 * near
            and np.abs(np.array(taken) @ normal).max() < ACROSS
        ):
            shift, taken = shift - gap * normal, [*taken, normal]
    return shift
