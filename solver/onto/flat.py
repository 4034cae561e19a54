"""Strokes that lie on a surface: outlines become openings, and the rest marks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import make_part
from ..core.arrays import Floats, norm, transformed, unit
from ..detail.kinds import middle_of, switched
from ..detail.series import IN_LINE, SAME_SIZE
from ..edits.moves import moved_part
from ..edits.numbering import recut
from ..finish.openings import with_openings
from ..model import Camera, Model, Part
from .found import HOST, Found
from .ink import Ink, is_straight
from .scenery import IN_PLANE, Plane, Scenery, frame_on

ON_FACE = 0.7  # the share of the ink that has to be on one face: a door's sill may be drawn just off it
ON_SOLID = 0.7  # and of a mark on one solid
SHEET = 0.05  # the thickness that an open mesh is taken to have, in diagonals of the face
STEP = 0.25  # a mark keeps to hits that are no further apart than this share of its solid's diagonal


def face_under(ink: Ink, scenery: Scenery) -> Plane | None:
    """The one flat face that holds the strokes, if there is one."""
    planes = scenery.cast(ink.camera, ink.probes).planes(IN_PLANE, ON_FACE)
    return next((plane for plane, _ in planes if plane.solid), None)


def on_face(ink: Ink, face: Plane) -> Found:
    """The openings that the strokes draw on a face, and the marks that are left."""
    from scipy.spatial import ConvexHull

    assert face.solid
    solid, to_built = face.solid, face.solid.to_built
    lines = transformed(to_built, face.lift(ink.camera, ink.points)).reshape(len(ink), -1, 3)
    frame = frame_on(transformed(to_built, face.point), unit(face.normal @ np.linalg.inv(to_built[:3, :3])))
    corners = transformed(np.linalg.inv(frame) @ to_built, solid.in_plane(face))[:, :2]
    openings: list[Part] = []
    left = list(range(len(ink)))
    if len(corners) > 2 and np.linalg.matrix_rank(corners - corners[0]) == 2:  # a warped face has no such corners
        behind = solid.thickness(face.lift(ink.camera, ink.probes), face.normal)
        wall = behind * norm(to_built[:3, :3] @ face.normal) if behind else SHEET * norm(np.ptp(corners, axis=0))
        openings, left = outlines(ink.camera, list(lines), frame, corners[ConvexHull(corners).vertices], float(wall))
    drawn: dict[int, list[int]] = {}
    for i in (i for i in range(len(ink)) if i not in left):
        drawn.setdefault(int(np.argmin([norm(middle_of(part) - lines[i].mean(0)) for part in openings])), []).append(i)
    parts = []
    for n, own in sorted(drawn.items()):
        if len(own) == 1 and is_straight(lines[own[0]]):  # a line beside the face's border is no door
            left += own
        else:
            parts.append(replace(openings[n], strokes=tuple(ink.numbers[i] for i in own)))
    return Found(solid, tuple(parts), {ink.numbers[i]: lines[i] for i in left})


def outlines(
    camera: Camera, lines: list[Floats], frame: Floats, border: Floats, wall: float
) -> tuple[list[Part], list[int]]:
    """The recesses that lines (n, 3) draw within a border (m, 2) in a frame's plane, and the lines that are left."""
    behind = frame.copy()
    behind[:3, 3] -= wall * frame[:3, 2]
    slab = make_part("extrusion", {"depth": wall}, behind, border, marks=tuple(lines))
    slab, *openings = with_openings(Model(camera, (slab,))).parts
    left = [i for i, line in enumerate(lines) if any(line is mark for mark in slab.marks)]
    return [recut(part, {0: HOST}) for part in openings], left


def as_marks(ink: Ink, scenery: Scenery) -> list[Found]:
    """Each stroke that keeps to one solid, as a line on its surface."""
    found = []
    for number, line in zip(ink.numbers, ink.lines, strict=True):
        hits = scenery.cast(ink.camera, line)
        usual = int(np.median(hits.which))
        if usual >= 0 and (hits.which == usual).mean() >= ON_SOLID:
            solid, points = scenery.solids[usual], hits.points[hits.which == usual]
            jumps = np.flatnonzero(norm(np.diff(points, axis=0)) > STEP * solid.mesh.extent[1]) + 1
            found.append(
                Found(solid, marks={number: transformed(solid.to_built, max(np.split(points, jumps), key=len))})
            )
    return found


def in_series(part: Part, others: Sequence[Part]) -> Part | None:
    """An opening made equal to one of its host's others that it resembles, if any, and lined up with those."""
    assert part.opening
    size = _size(part)
    alike = [
        other
        for other in others
        if other.template == part.template
        and other.curve is None
        and np.abs(np.log(_size(other) / size)).max() < SAME_SIZE
    ]
    if not alike:
        return None
    middle, axes = middle_of(part), part.matrix[:3, :2]
    offsets = (np.array([middle_of(other) for other in alike]) - middle) @ axes
    nearest = offsets[np.abs(offsets).argmin(0), [0, 1]]
    middle = middle + axes @ np.where(np.abs(nearest) < IN_LINE * size, nearest, 0)
    like, move = alike[0], np.eye(4)
    assert like.opening
    move[:3, :3] = part.matrix[:3, :3] @ like.matrix[:3, :3].T
    move[:3, 3] = middle - move[:3, :3] @ middle_of(like)
    inside = tuple(line + middle - middle_of(part) for line in part.opening.inside)
    copy = moved_part(switched(like, "recess"), move)
    opening = replace(like.opening, kind="recess", inside=inside, wall=part.opening.wall)
    return switched(replace(copy, opening=opening, strokes=part.strokes), like.opening.kind)


def _size(opening: Part) -> Floats:
    """(2,): its width and height on its face."""
    return np.ptp(opening.vertices @ opening.matrix[:3, :2], axis=0)
