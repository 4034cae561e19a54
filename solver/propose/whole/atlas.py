"""Thumbnails of every kind of solid, in many proportions and views. Those most like the ink are the first guesses."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...core.arrays import Floats, Ints, unit
from ...core.view import View
from .guesses import Guesses, Traces, traces_of
from .kinds import Kind

SAMPLES = 56  # on each thumbnail's lines
CELLS, BLUR = 7, 0.9  # cells across a thumbnail, and the squared distance in cells over which a line fades
ANY_WAY = 0.6  # the weight of there being a line at all, beside that of its direction
ENTRIES, TURNED_ENTRIES = (50, 75, 110), 32  # thumbnails of a kind with one, two or more dimensions; of a turned one
BASIC_TIMES = 4  # a basic kind has this many times as many
POSE_SHARES = (0.66, 0.12, 0.08, 0.14)  # of the thumbnails, for each of POSES
ELEVATIONS = np.radians(8), np.radians(48)
OBLIQUE_SHARE = 0.3  # of the thumbnails of a basic prism
SHEAR = 0.6  # how long a unit of depth is drawn in an oblique view
PAGE = View(np.eye(3))


@dataclass(frozen=True, eq=False)
class Atlas:
    guesses: Guesses
    traces: Traces
    bounds: Floats  # (entries, 2, 2): the corners of the box around each on the page
    thumbnails: Floats  # (entries, m)


def thumbnails(points: Floats, tangents: Floats, lengths: Floats) -> tuple[Floats, Floats]:
    """For samples (b, n): how much line runs which way in each cell of the box around them (b, m), and that box."""
    places, ways = (np.ascontiguousarray(array.swapaxes(1, 2), np.float32) for array in (points, tangents))
    places = np.where(lengths[:, None] > 0, places, places.mean(2, keepdims=True))
    low, high = places.min(2), places.max(2)
    size = np.maximum(high - low, 1e-9)[..., None]
    blur = ((places - low[..., None]) / size * (CELLS - 1))[:, :, None] - np.arange(CELLS, dtype=np.float32)[:, None]
    blur = np.exp(blur * blur / np.float32(-BLUR))
    x, y = (ways / size).swapaxes(0, 1)
    squares = x * x + y * y + 1e-30
    cos, sin = (x * x - y * y) / squares, 2 * x * y / squares  # of twice the angle: a line has no way round
    harmonics = np.stack([np.full_like(cos, ANY_WAY), cos, sin, cos * cos - 0.5, cos * sin], axis=1)
    rows = harmonics[:, :, None] * ((lengths.astype(np.float32) * np.sqrt(squares))[:, None] * blur[:, 0])[:, None]
    picture = rows.reshape(len(points), -1, points.shape[1]) @ blur[:, 1].swapaxes(1, 2)
    return unit(picture.reshape(len(points), -1)), np.stack([low, high], axis=1)


@lru_cache(maxsize=16)
def atlas_of(kinds: tuple[Kind, ...], see_through: bool) -> Atlas:
    """Its guesses' kinds are numbers in `kinds`."""
    width = max(kind.coarse.size for kind in kinds)
    guesses = [_entries(kind, number, width, see_through) for number, kind in enumerate(kinds)]
    drawn = [traces_of(kind, kind.coarse, some, PAGE, SAMPLES) for kind, some in zip(kinds, guesses, strict=True)]
    pictures, bounds = zip(*(thumbnails(s.points, s.tangents, s.lengths) for _, s in drawn), strict=True)
    traces = Traces.joined([traces for traces, _ in drawn])
    return Atlas(Guesses.joined(guesses), traces, np.concatenate(bounds), np.concatenate(pictures))


def _entries(kind: Kind, number: int, width: int, see_through: bool) -> Guesses:
    rng = np.random.default_rng(0)
    count = TURNED_ENTRIES if kind.turned else ENTRIES[min(kind.coarse.size, len(ENTRIES)) - 1]
    if kind.basic or kind.fine.curve is not None:
        count *= BASIC_TIMES
    poses = rng.choice(len(POSE_SHARES), count, p=POSE_SHARES)
    cameras = np.zeros((count, 5))
    # Steps of the golden angle spread the azimuths evenly, whatever the solid's symmetry.
    cameras[:, 0] = np.arange(count) * np.pi * (3 - 5**0.5) * (poses % 3 != 0 if kind.turned else 1)
    cameras[:, 1] = rng.uniform(*ELEVATIONS, count)
    if kind.prism:
        oblique = rng.random(count) < OBLIQUE_SHARE / (1 + kind.rarity)
        receding = np.pi / 2 + rng.choice([-1, 1], count) * rng.uniform(0.4, 1.2, count)
        square_on = np.round(cameras[:, 0] / (np.pi / 2)) * np.pi / 2
        shear = -SHEAR * np.c_[np.cos(receding), np.sin(receding)]
        cameras[oblique] = np.c_[square_on, np.zeros((count, 2)), shear][oblique]
    parameters = np.pad(kind.random(rng, count), ((0, 0), (0, width - kind.coarse.size)))
    return Guesses(
        np.full(count, number),
        poses,
        np.full(count, see_through),
        np.zeros(count, bool),
        parameters,
        np.zeros((count, 3)),
        cameras,
    )


def places_in_kind(kinds: Ints, order: Ints) -> Ints:
    """For rows taken in `order`: how many of the same kind come before each."""
    by_kind = np.argsort(kinds[order], kind="stable")
    grouped = kinds[order][by_kind]
    places = np.empty(len(order), int)
    places[by_kind] = np.arange(len(order)) - np.searchsorted(grouped, grouped)
    return places


def laid_over(guesses: Guesses, bounds: Floats, target: Floats) -> tuple[Guesses, Floats]:
    """Guesses scaled and moved so that their boxes lie on the box `target`, and the stretch (b, 2) still wanted."""
    stretch = (target[1] - target[0]) / np.maximum(bounds[:, 1] - bounds[:, 0], 1e-9)
    scale = np.sqrt(stretch.prod(1, keepdims=True))
    positions = np.pad(target.mean(0) - scale * bounds.mean(1), ((0, 0), (0, 1)))
    return replace(guesses, parameters=scale * guesses.parameters, positions=positions), stretch / scale
