"""Sight: what a small network makes of a drawing. It is rough, and `blockout/` makes it exact."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..core.arrays import Floats, Ints
from . import outputs as o
from .network import Network, softmax
from .page import PIXELS, inked, pixel_of
from .regions import flattened, regions_of, whole

GAP, SNAP, FLATTEN = 3, 1, 1
WEIGHTS = Path(__file__).with_name("weights.npz")
OBJECT = 0.4  # a pixel with this chance of being object counts as such, so that thin parts stay whole
FRONTAL = 0.1  # the Y axis of a frontal view moves no more than this across the page, for each unit of the X axis


@dataclass(frozen=True, eq=False)
class Maps:
    """All is on the page of `page.py`, and in the frame of `outputs.py`."""

    chance: float  # that the drawing shows a solid at all
    camera: Floats  # (3, 4)
    solid: Floats  # (PIXELS * PIXELS,): the chance that each pixel is object
    pixels: Ints  # (n,): those that count as object
    values: Floats  # (n, PER_PIXEL): the outputs there
    lines: Floats  # (segments, 5): the chance that each segment of the drawing is each kind of `Line`

    @property
    def is_solid(self) -> bool:
        return self.chance > 0.5 and len(self.pixels) > 0

    @property
    def is_flat(self) -> bool:
        """Whether the view is straight along an axis."""
        return bool(np.abs(self.camera[:2, :3]).max(0).min() < FRONTAL / 2)


@cache
def network() -> Network:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return Network({name: stored[name].astype(np.float32) for name in stored})


def see(starts: Floats, stops: Floats, strengths: Floats) -> Maps:
    """The maps of short segments from `starts` (n, 2) to `stops` (n, 2), drawn with `strengths` (n,) up to one.

    The network sees the drawing or its mirror image, whichever leans to the right, so both give the same object.
    """
    ink = inked(starts, stops, strengths)
    across = np.arange(len(ink)) - np.average(np.arange(len(ink)), weights=ink.sum(0) + 1e-9)
    flip = (PIXELS - 1) * bool(np.linspace(1, -0.5, len(ink)) @ ink @ across**3 < 0)
    features = network().look(ink[None, :, :: -1 if flip else 1])
    camera = features.page[0, o.CAMERA].reshape(3, 4).astype(float)
    solid = chance_of(features.solid[0, np.arange(PIXELS**2) ^ flip])
    regions = regions_of(ink, GAP) * SNAP
    solid = whole(solid, regions)
    pixels = np.flatnonzero(solid > OBJECT)
    asked, where = np.unique(np.r_[pixels, pixel_of((starts + stops) / 2)], return_inverse=True)
    values = network().at(features, np.zeros(1, int), asked ^ flip)[where]
    if flip:
        frontal = abs(camera[0, 1]) < FRONTAL * camera[0, 0]
        values, camera = o.mirrored_pixels(values, frontal), o.mirrored_camera(camera, frontal)
    values[: len(pixels), o.NORMAL] = flattened(values[: len(pixels), o.NORMAL], regions[pixels] * FLATTEN)
    chance = float(chance_of(features.page[0, o.SOLID]))
    return Maps(chance, camera, solid, pixels, values[: len(pixels)], softmax(values[len(pixels) :, o.LINE]))


def chance_of(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2
