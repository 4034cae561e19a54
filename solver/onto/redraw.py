"""A part that is drawn again from another side: the two views together give its depth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import CATALOGUE, FREE_FORMS, make_part
from ..core.arrays import WAYS, Floats, across, box_of, middle_and_diagonal, norm, unit
from ..core.rays import depth_of
from ..detail.segments import distances
from ..edits.moves import along_rays, moved_part, similarity
from ..edits.outline import outline
from ..model import Camera, Part
from .ink import Ink
from .scenery import heading, nearest_along, rays

DIRECTIONS = WAYS[::4]
APART = np.sin(np.radians(15))  # two views that are nearer to each other say nothing of depth
# In diagonals of the ink.
IN_BAND = 0.12  # how far the ink may be from where any depth could put the part
OFF_MIDDLE = 0.3  # and its middle from where any could put the part's
SAME_OUTLINE = 0.025  # the RMS error of the fit, in both views
ON_EDGE = 0.04
TRACED = 0.9  # the share of the ink that has to be on the part's edges
STIFFNESS = 0.02  # holds a dimension that neither view shows
STEPS = 20


def traces(ink: Ink, parts: Sequence[Part], size: float) -> bool:
    """Whether the strokes keep to edges of the parts, given the size on the page by which to measure."""
    edges = np.concatenate([outline(part, ink.camera) for part in parts] or [np.zeros((0, 2, 2))])
    return bool(len(edges) and (distances(ink.probes, edges) < ON_EDGE * size).mean() >= TRACED)


def redrawn(part: Part, own: Camera, ink: Ink) -> tuple[float, Part] | None:
    """The error and the part as it has to be to look the same to its `own` camera and like the ink, if it can."""
    from scipy.optimize import least_squares

    if (start := _triangulated(part, own, ink)) is None:
        return None
    middle, size = middle_and_diagonal(start.vertices)
    names = list(start.parameters) if part.template in CATALOGUE or part.template in FREE_FORMS else []
    views = [(own, own.project(part.vertices)), (ink.camera, ink.points)]

    def built(changes: Floats) -> Part:
        sized = start
        if names and start.template:
            lengths = {name: start.parameters[name] + size * one for name, one in zip(names, changes[4:], strict=True)}
            made = make_part(start.template, lengths, start.matrix, start.curve)
            sized = replace(start, parameters=made.parameters, vertices=made.vertices, faces=made.faces)
        return moved_part(sized, similarity(middle, middle + size * changes[:3], float(np.exp(changes[3]))))

    def errors(changes: Floats) -> Floats:
        vertices = built(changes).vertices
        misses = [_outline_errors(camera.project(vertices), page) for camera, page in views]
        return np.concatenate([*misses, STIFFNESS * changes])

    fit = least_squares(errors, np.zeros(4 + len(names)), max_nfev=STEPS)
    error, fitted = float(np.sqrt((fit.fun[: 2 * len(DIRECTIONS)] ** 2).mean())), built(fit.x)
    return (error, fitted) if error < SAME_OUTLINE and traces(ink, [fitted], ink.size) else None


def _triangulated(part: Part, own: Camera, ink: Ink) -> Part | None:
    """The part, bare, slid along its own camera's rays to where the ink is. None if no depth brings it there."""
    middle, camera = middle_and_diagonal(part.vertices)[0], ink.camera
    (origin,), (way,) = rays(own, own.project(middle[None]))
    depth = nearest_along(origin, way, camera, box_of(ink.points).mean(0))
    place = origin + depth * way
    if (own.focal and depth <= 0) or (camera.focal and depth_of(camera, place) <= 0):
        return None
    if norm(camera.project(place[None])[0] - box_of(ink.points).mean(0)) > OFF_MIDDLE * ink.size:
        return None
    if norm(drift := heading(camera, place, unit(way))) < APART:
        return None
    slid = moved_part(replace(part, alternatives=(), marks=()), along_rays(own, middle, depth))
    bands = [box_of(page @ across(unit(drift))) for page in (camera.project(slid.vertices), ink.points)]
    return slid if np.abs(bands[0] - bands[1]).max() < IN_BAND * ink.size else None


def _outline_errors(points: Floats, drawn: Floats) -> Floats:
    """How much further page points reach in each direction than the drawn ones, in diagonals of those."""
    return ((points @ DIRECTIONS.T).max(0) - (drawn @ DIRECTIONS.T).max(0)) / middle_and_diagonal(drawn)[1]
