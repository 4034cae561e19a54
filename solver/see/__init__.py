"""Sight: what a small network makes of a drawing. It is rough, and `blockout/` makes it exact."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..core.arrays import Floats, Ints
from . import outputs as o
from .network import Network, Pages
from .operations import softmax
from .page import PIXELS, inked, pixel_of
from .regions import MIRRORED_WAYS, extents_of, flattened, regions_of, whole

WEIGHTS = Path(__file__).with_name("weights.npz")
OBJECT = 0.4  # a pixel with this chance of being object counts as such, so that thin parts stay whole
ROD = 0.35  # and so does one under ink with this chance of being a whole thin part
FEWEST = 300  # pixels of object: a line or two are no solid
FRONTAL = 0.1  # the Y axis of a frontal view moves no more than this across the page, for each unit of the X axis


@dataclass(frozen=True, eq=False)
class Maps:
    """All is on the page of `page.py`, and in the frame of `outputs.py`."""

    chance: float  # that the drawing shows a solid at all
    camera: Floats  # (3, 4)
    solid: Floats  # (PIXELS * PIXELS,): the chance that each pixel is object
    regions: Ints  # (PIXELS * PIXELS,): see `regions_of`
    pixels: Ints  # (n,): those that count as object
    values: Floats  # (n, PER_PIXEL): the outputs there
    lines: Floats  # (segments, 5): the chance that each segment of the drawing is each kind of `Line`

    @property
    def is_solid(self) -> bool:
        return self.chance > 0.5 and len(self.pixels) > FEWEST

    @property
    def is_flat(self) -> bool:
        """Whether the view is straight along an axis."""
        return bool(np.abs(self.camera[:2, :3]).max(0).min() < FRONTAL / 2)


@cache
def network() -> Network:
    return Network.load(WEIGHTS)


def see(starts: Floats, stops: Floats, strengths: Floats, shake: float) -> Maps:
    """The maps of short segments from `starts` (n, 2) to `stops` (n, 2), drawn with `strengths` (n,) up to one.

    They are the mean of a look at the drawing and a look at its mirror image, so both give the same object.
    The more the hand shakes, the wider are the gaps between lines that are meant to meet.
    """
    ink, everywhere = inked(starts, stops, strengths), np.arange(PIXELS**2)
    extents = extents_of(regions := regions_of(ink, shake)).astype(np.float32)
    pairs = (ink, ink[:, ::-1]), (regions, regions[everywhere ^ (PIXELS - 1)]), (extents, extents[:, MIRRORED_WAYS])
    features = network().look(Pages(*map(np.array, pairs)))
    cameras = features.page[:, o.CAMERA].reshape(2, 3, 4).astype(float)
    frontal = np.abs(cameras[:, 0, 1]) < FRONTAL * cameras[:, 0, 0]
    solid = whole(chance_of((features.solid[0] + features.solid[1, everywhere ^ (PIXELS - 1)]) / 2), regions)
    on_ink = pixel_of((starts + stops) / 2)
    asked = np.union1d(np.flatnonzero(solid > OBJECT), on_ink)
    values = network().at(features, np.arange(2)[:, None], np.array([asked, asked ^ (PIXELS - 1)]))
    values[1], cameras[1] = o.mirrored_pixels(values[1], frontal[1]), o.mirrored_camera(cameras[1], frontal[1])
    # Looks that disagree on which side is the front cannot be mixed, and the surer is taken.
    looks = [0, 1] if frontal[0] == frontal[1] else [int(values[..., o.ERRORS].sum((1, 2)).argmin())]
    values = values[looks].mean(0)
    lines = softmax(values[:, o.LINE])
    is_object = (solid[asked] > OBJECT) | (np.isin(asked, on_ink) & (lines[:, o.Line.ROD] > ROD))
    pixels, shown = asked[is_object], values[is_object]
    shown[:, o.NORMAL] = flattened(shown[:, o.NORMAL], regions[pixels])
    chance = float(chance_of(features.page[:, o.SOLID].mean()))
    return Maps(chance, cameras[looks].mean(0), solid, regions, pixels, shown, lines[np.searchsorted(asked, on_ink)])


def chance_of(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2
