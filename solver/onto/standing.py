"""A prism that is drawn in full on a surface: its foot, the edges that rise from that, and its top.

The surface cuts such a prism off, so on a slope its lines are those of no template. Its top gives its shape.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, norm, unit
from ..core.rays import depth_of
from ..detail.segments import distances, evenly, sides_of
from ..model import Part
from ..sketch import Stroke
from .found import Found
from .ink import Ink
from .pull import ALONG, CURVED, END_ON, axes_of, prism, section
from .scenery import Plane, Scenery, heading, nearest_along

MOST_EDGES = 32  # an octagonal prism's, and some to spare
UNDER = 0.1  # the share of the ink that has to be over the surface
FEET = 0.6  # and of the feet
# In diagonals of the prism.
LEVEL = 0.1  # its rising edges end at one height, to within this
AT_FOOT = 0.05  # and the lines of its foot keep this near to it


def standing(ink: Ink, scenery: Scenery) -> Found | None:
    """If there is more than one surface that it could stand on, it is on the nearest."""
    if (drawing := ink.drawing) is None or not 3 < len(drawing.edges) <= MOST_EDGES:
        return None
    edges = [drawing.origin + drawing.size * edge.points for edge in drawing.edges]
    planes = [plane for plane, _ in scenery.cast(ink.camera, ink.probes).planes(CURVED, UNDER)]
    tried = ((plane, _on(plane, axis, edges, ink, scenery)) for plane in planes for axis in axes_of(plane))
    found = [Found(plane.solid, (replace(part, strokes=ink.numbers),)) for plane, part in tried if part]
    return min(found, key=lambda one: depth_of(ink.camera, one.parts[0].vertices).mean(), default=None)


def _on(plane: Plane, axis: Floats, edges: list[Floats], ink: Ink, scenery: Scenery) -> Part | None:
    camera, rising, others = ink.camera, [], []
    for edge in edges:
        drawn = heading(camera, plane.lift(camera, edge.mean(0, keepdims=True))[0], axis)
        cosine = float(unit(edge[-1] - edge[0]) @ unit(drawn)) if len(edge) == 2 and norm(drawn) > END_ON else 0
        if abs(cosine) > np.cos(ALONG):
            rising.append(edge if cosine > 0 else edge[::-1])
        else:
            others.append(edge)
    if len(rising) < 2:
        return None
    starts, tips = np.array(rising).swapaxes(0, 1)
    is_foot = [norm(edge[[0, -1], None] - starts).min() < norm(edge[[0, -1], None] - tips).min() for edge in others]
    if all(is_foot) or not any(is_foot):
        return None
    feet, hits = plane.lift(camera, starts), scenery.cast(camera, starts)
    lengths = [nearest_along(foot, axis, camera, tip) for foot, tip in zip(feet, tips, strict=True)]
    heights = (feet - feet[0]) @ axis + lengths
    size = float(norm(np.ptp([*feet, feet[0] + heights[0] * axis], axis=0)))
    if (norm(hits.points - feet) < LEVEL * size).mean() < FEET or np.ptp(heights) > 2 * LEVEL * size:
        return None
    top = Ink(camera, {i: Stroke(edge) for i, edge in enumerate(others) if not is_foot[i]})
    length = float(np.median(heights))
    part = prism(top, hits, plane, feet[0], axis, length, Plane(feet[0] + length * axis, axis, None))
    if part is None or part.cuts:
        return None
    base = evenly([edge for edge, is_so in zip(others, is_foot, strict=True) if is_so], 5).reshape(-1, 2)
    gaps = distances(base, sides_of(camera.project(section(part, plane))))
    return part if np.median(gaps) < AT_FOOT * ink.size else None
