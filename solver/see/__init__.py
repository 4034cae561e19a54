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


@cache
def network() -> Network:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return Network({name: stored[name].astype(np.float32) for name in stored})


def see(starts: Floats, stops: Floats) -> Maps:
    """The maps of short segments from `starts` (n, 2) to `stops` (n, 2).

    They are the mean of a look at the drawing and a look at its mirror image, so mirroring it changes nothing else.
    """
    ink = inked(starts, stops)
    features = network().look(np.array([ink, ink[:, ::-1]]))
    everywhere = np.arange(PIXELS**2)
    cameras = features.page[:, o.CAMERA].reshape(2, 3, 4).astype(float)
    frontal = np.abs(cameras[:, 0, 1]) < FRONTAL * cameras[:, 0, 0]
    solid = chance_of((features.solid[0] + features.solid[1, everywhere ^ (PIXELS - 1)]) / 2)
    pixels, inked_pixels = np.flatnonzero(solid > OBJECT), pixel_of((starts + stops) / 2)
    asked, where = np.unique(np.r_[pixels, inked_pixels], return_inverse=True)
    values = network().at(features, np.arange(2)[:, None], np.array([asked, asked ^ (PIXELS - 1)]))
    values[1], cameras[1] = o.mirrored_pixels(values[1], frontal[1]), o.mirrored_camera(cameras[1], frontal[1])
    # Looks that disagree on which side is the front cannot be mixed, and the surer is taken.
    looks = slice(None) if frontal[0] == frontal[1] else [int(values[..., o.ERRORS].sum((1, 2)).argmin())]
    mean = values[looks].mean(0)[where]
    chance = float(chance_of(features.page[:, o.SOLID].mean()))
    return Maps(chance, cameras[looks].mean(0), solid, pixels, mean[: len(pixels)], softmax(mean[len(pixels) :, o.LINE]))


def chance_of(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2
