"""Turn the closed outlines among a model's marks into shallow recesses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..catalogue import make_part
from ..core.arrays import Floats, norm
from ..detail.faces import Face, marked_faces
from ..detail.kinds import length_name, span, switched
from ..detail.outlines import POINTS
from ..detail.segments import evenly
from ..detail.sifting import MOST_OPENINGS, Outline, opening_series
from ..detail.surface import Surface
from ..edits.moves import bounds, groups
from ..model import Model, Opening, Part

# In diagonals of the object.
DEPTH = 0.01
PAST_BORDER = 0.001  # how far a door reaches past the edge that it stands on, so that no sliver is left
SMALLEST = 0.01  # an outline that is narrower than this is a dot or a line
WALL_SHARE = 1 / 3  # the most of a wall that a recess takes
PROBES = 4  # points round an outline at which the wall is measured


@dataclass(frozen=True, eq=False)
class _Series:
    host: int
    face: Face
    outlines: list[Outline]


def with_openings(model: Model) -> Model:
    """The model with a cutter for each opening, after all its other parts. The outlines are no longer marks.

    An object's largest openings come first. A series that would take it past `MOST_OPENINGS` stays marks, all of it.
    """
    parts = list(model.parts)
    taken: dict[int, set[int]] = {}
    for group, members in groups(model.parts).items():
        size, room = float(norm(np.ptp(bounds(members), axis=0))), MOST_OPENINGS
        found = sorted(_series(model.parts, group, size), key=lambda one: -one.outlines[0].profile.size.prod())
        for series in found:
            if len(series.outlines) <= room and (recesses := _recesses(series, model.parts, len(parts), size)):
                parts, room = parts + recesses, room - len(recesses)
                numbers = np.concatenate([np.r_[one.strokes, one.within] for one in series.outlines])
                taken.setdefault(series.host, set()).update(series.face.marks[numbers].tolist())
    for host, gone in taken.items():
        parts[host] = replace(parts[host], marks=tuple(m for i, m in enumerate(parts[host].marks) if i not in gone))
    return replace(model, parts=tuple(parts))


def _series(parts: Sequence[Part], group: int, size: float) -> Iterator[_Series]:
    for host, part in enumerate(parts):
        if part.group == group and part.marks and not (part.cuts or part.opening):
            for face in marked_faces(part):
                strokes = face.flat(evenly([part.marks[i] for i in face.marks], POINTS))
                for outlines in opening_series(strokes, face.border, PAST_BORDER * size):
                    if outlines[0].profile.size.min() > SMALLEST * size:
                        yield _Series(host, face, outlines)


def _recesses(series: _Series, parts: Sequence[Part], number: int, size: float) -> list[Part]:
    """The cutters of a series, all of one depth. None where the face is already cut away."""
    face, host = series.face, parts[series.host]
    thinnest, thickest = _wall(series, parts, PAST_BORDER * size / 10)
    if not 0 < thinnest <= thickest < np.inf:
        return []
    opening = Opening("recess", series.host, number, min(DEPTH * size, WALL_SHARE * thinnest), thickest)
    recesses = []
    for outline in series.outlines:
        inside = tuple(face.lifted(outline.holding(face.flat(host.marks[i]))) for i in face.marks[outline.within])
        prism = replace(_prism(outline, face, span(opening)[0]), group=host.group)
        recesses.append(switched(replace(prism, opening=replace(opening, inside=inside)), "recess"))
    return recesses


def _wall(series: _Series, parts: Sequence[Part], skin: float) -> tuple[float, float]:
    """The least and the most that the host goes on behind the outlines, up to the air or a cutter."""
    probes = []
    for points in (outline.profile.points for outline in series.outlines):
        some = points[:: max(len(points) // PROBES, 1)]
        probes.append(some + 0.05 * (points.mean(0) - some))
    starts, inward = series.face.lifted(np.concatenate(probes)), -series.face.matrix[:3, 2]
    walls = _first(Surface.of(parts[series.host]).hits(starts, inward), skin)
    for cutter in (part for part in parts if series.host in part.cuts):
        hits = Surface.of(cutter).hits(starts, inward)
        is_in_it = (np.isfinite(hits) & (hits > skin)).sum(1) % 2 == 1
        walls = np.where(is_in_it, 0, np.minimum(walls, _first(hits, skin)))
    walls = walls[np.isfinite(walls)]  # a probe may lie just off the face
    return (float(walls.min()), float(walls.max())) if len(walls) else (0.0, 0.0)


def _first(hits: Floats, skin: float) -> Floats:
    return np.where(hits > skin, hits, np.inf).min(1)


def _prism(outline: Outline, face: Face, base: float) -> Part:
    """Of any length, from the height `base` above the face."""
    profile, matrix = outline.profile, face.matrix.copy()
    (width, depth), middle = profile.size, profile.box.mean(0)
    matrix[:3, 3] = face.lifted(middle) + base * matrix[:3, 2]
    template = {"rectangle": "cuboid", "ellipse": "elliptic_cylinder"}.get(profile.name, "extrusion")
    if profile.name == "ellipse" and np.isclose(width / depth, 1):
        template = "cylinder"
    dimensions = {"width": width, "depth": depth, "radius": width / 2, length_name(template): width}
    return make_part(template, dimensions, matrix, profile.points - middle if template == "extrusion" else None)
