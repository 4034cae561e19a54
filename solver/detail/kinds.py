"""Switch an opening between a mark, a recess, a hole right through and a raised panel.

Each is the same prism, whose own z points out of the face, at another length and height. Even the mark is a cutter,
which stops just short of the face.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import make_part
from ..core.arrays import Floats
from ..model import Opening, OpeningKind, Part

# In depths of the recess.
OVERSHOOT = 0.5  # how far a prism goes past a face, so that the cut or the join is clean
CLEARANCE = 0.05  # between a mark's prism and the face


def switched(part: Part, kind: OpeningKind) -> Part:
    """An opening as another kind."""
    assert part.opening and part.template
    was, opening = part.opening, replace(part.opening, kind=kind)
    (low, high), outward = span(opening), part.matrix[:3, 2]
    matrix = part.matrix.copy()
    matrix[:3, 3] += (low - span(was)[0]) * outward
    prism = make_part(part.template, part.parameters | {length_name(part.template): high - low}, matrix, part.curve)
    floor = high if kind == "raised" else low
    marks = () if kind == "through" else tuple(line + floor * outward for line in opening.inside)
    return replace(
        part,
        parameters=prism.parameters,
        matrix=matrix,
        vertices=prism.vertices,
        faces=prism.faces,
        cuts=() if kind == "raised" else part.cuts or (opening.host,),
        marks=(_rim(prism), *marks) if kind == "mark" else marks,
        opening=opening,
    )


def span(opening: Opening) -> tuple[float, float]:
    """The heights above the face at which the prism starts and ends."""
    depth, past = opening.depth, OVERSHOOT * opening.depth
    return {
        "mark": (CLEARANCE * depth, past),
        "recess": (-depth, past),
        "through": (-opening.wall - past, past),
        "raised": (-past, depth),
    }[opening.kind]


def middle_of(part: Part) -> Floats:
    """(3,): the middle of an opening, on its face."""
    assert part.opening
    return part.matrix[:3, 3] - span(part.opening)[0] * part.matrix[:3, 2]


def length_name(template: str | None) -> str:
    """The dimension of a prism that lies along its z."""
    return "depth" if template == "extrusion" else "height"


def series_of(parts: Sequence[Part]) -> dict[tuple[int, int], list[int]]:
    """The numbers of the openings that repeat each other, by their host and their series."""
    found: dict[tuple[int, int], list[int]] = {}
    for i, part in enumerate(parts):
        if part.opening:
            found.setdefault((part.opening.host, part.opening.series), []).append(i)
    return found


def as_chosen(parts: Sequence[Part], earlier: Mapping[int, Part]) -> tuple[Part, ...]:
    """The parts, with each series of the kind that any of its openings was. `earlier` has what some of them were."""
    chosen = list(parts)
    for members in series_of(parts).values():
        openings = filter(None, (earlier[i].opening for i in members if i in earlier))
        if was := next(openings, None):
            for i in members:
                chosen[i] = switched(parts[i], was.kind)
    return tuple(chosen)


def _rim(prism: Part) -> Floats:
    """The closed line round the prism's lower end."""
    heights = prism.vertices @ prism.matrix[:3, 2]
    base = min(prism.faces, key=lambda face: heights[list(face)].max())
    return prism.vertices[np.array([*base, base[0]])]
