"""Drawings that are said to be flat: seen straight from the front, the side or the top."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import box_of, largest, unit
from ..core.reading import Reading
from ..core.view import orbit
from ..core.world import moved
from ..see import outputs as o
from ..see.operations import softmax
from ..see.page import PIXELS, point_of
from ..sketch import FlatView
from .figures import Figure

VIEWS = {"front": orbit(0.0, 0.0), "side": orbit(np.pi / 2, 0.0).round(), "top": np.eye(3)}
ROUND = [o.FORMS.index(form) for form in (("ball", 2), ("revolution", 2))]
THICKNESS, SURE = 0.07, 9  # of a plate, on the network's page; and log odds


def as_flat(figure: Figure) -> Figure:
    """If the network sees depth in it, the figure as one solid with its outline: turned if that looks round."""
    maps = figure.maps
    if maps.is_flat or not maps.is_solid:
        return figure
    page = point_of(maps.pixels)
    middle, values = box_of(page).mean(0), np.zeros_like(maps.values)
    points = np.insert(page - middle, 1, -THICKNESS / 2, axis=1)
    normals, form = np.array([0.0, -1, 0]), ("extrusion", 1)
    if softmax(maps.values[:, o.FORM])[:, ROUND].sum(1).mean() > 0.5:
        rows = maps.pixels // PIXELS
        radii = largest(np.abs(points[:, 0]), rows, PIXELS) + 1e-3
        points[:, 1] = -np.sqrt(radii[rows] ** 2 - points[:, 0] ** 2)
        normals, form = unit(np.c_[points[:, :2], -(radii * np.gradient(radii) * PIXELS)[rows]]), ("revolution", 2)
    half = np.abs(points).max(0) + 1e-3
    values[:, o.POSITION], values[:, o.NEARNESS], values[:, o.NORMAL] = points, -points[:, 1], normals
    values[:, o.SIDES], values[:, o.SPREAD] = np.sqrt(np.c_[half + points, half - points]), np.r_[np.log(half), 0, 0, 0]
    values[:, o.CUTTER], values[:, o.FORM.start + o.FORMS.index(form)] = -SURE, SURE
    camera = np.array([[1, 0, 0, middle[0]], [0, 0, 1, middle[1]], [0, 0, 0, 1]])
    return replace(figure, maps=replace(maps, camera=camera, values=values))


def seen_from(side: FlatView, reading: Reading) -> Reading:
    """A flat reading in a world that the page shows from this side."""
    turn = VIEWS[side].T @ reading.view.rotation
    bodies = tuple(moved(body, 1, turn, np.zeros(3)) for body in reading.bodies)
    return replace(reading.with_view(rotation=VIEWS[side]), bodies=bodies)
