"""The camera of a shot: its lines run along the axes of the set, and the level ones meet on the horizon."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from ..cameras.outlook import QUARTER
from ..cameras.vanishing import sines_of
from ..core.arrays import Floats, norm, rotation_by, unit
from ..core.clues import Segments
from ..core.fit import descend
from ..core.view import angles_of, rotation_of
from ..model import Camera
from ..sketch import KnownCamera
from .labelling import Page
from .network import HIGHEST, Label

# While it is fitted, a camera is these numbers, on the network's page. The convergence is one over the focal length.
AZIMUTH, ELEVATION, ROLL, CONVERGENCE, CENTRE_X, CENTRE_Y = range(6)
# Each sort of camera: which numbers are free, and its price in nats.
ONE_POINT, TWO_POINT = ((0, 0, 0, 1, 1, 1), 0.0), ((1, 0, 0, 1, 1, 1), 1.5)
TILTED, PARALLEL = ((1, 1, 0, 1, 1, 1), 3.5), ((1, 1, 0, 0, 0, 0), 2.0)
GIVEN = (1, 0, 0, 0, 0, 0), -8.0  # but for how the set is turned before it
USUAL, LENSES = 1.4, 0.45  # a convergence, and the spread of its logarithm
OFF_CENTRE = 0.15  # the spread of the lens's centre about the middle of the frame
WORTH = {Label.ROOM: 3, Label.GROUND: 2, Label.EDGE: 1, Label.DOOR: 1, Label.MARK: 1}  # of a line
CLUE, MOST_LINES = 0.15, 120  # the length that counts as one measurement, and how many lines are asked
FINEST, ROUGHEST, END_MISS = np.radians(0.4), np.radians(8), 0.002  # how far lines stray from their axes
STEPS = 12
SQUARE = np.radians(3)  # a set that is turned less than this in a known world is square to it
EYE_HEIGHT, ACROSS = (
    1.6,
    8.0,
)  # in metres, until the set says better: of a perspective camera, and of a parallel one's page

Start = tuple[tuple[float, ...], tuple[int, ...], float]  # a camera, which of its numbers are free, and its price


def camera_of(page: Page) -> tuple[Camera, Floats | None]:
    """The camera in a world whose axes are the set's and whose ground is z = 0.

    If that is the sketch's own camera, a move (4, 4) to the sketch's world comes with it.
    """
    known, (numbers, is_known) = page.sketch.camera, _fitted(page)
    if is_known and known and (view := known.view_from_world) is not None:
        turn = (numbers[AZIMUTH] - angles_of(view[:3, :3])[0] + QUARTER / 2) % QUARTER - QUARTER / 2
        move, eye = np.eye(4), np.linalg.inv(view)[2, 3]
        move[:3, :3] = rotation_by(np.array([0, 0, -turn * (abs(turn) > SQUARE)]))
        move[2, 3] = eye - EYE_HEIGHT if known.focal and eye <= known.ground else known.ground  # or no ray leads there
        return Camera(known.projection, view @ move, known.scale, known.centre, known.focal), move
    numbers[AZIMUTH] = (numbers[AZIMUTH] + QUARTER / 6) % QUARTER - QUARTER / 6  # the front faces the eye
    matrix, (x, y) = np.eye(4), page.middle + page.side * numbers[CENTRE_X:]
    matrix[:3, :3] = rotation_of(numbers[:3])
    if not numbers[CONVERGENCE]:
        matrix[2, 3] = -3 * ACROSS
        return Camera("orthographic", matrix, page.side / ACROSS, (x, y)), None
    matrix[:3, 3] = -EYE_HEIGHT * matrix[:3, 2]
    return Camera("perspective", matrix, 1.0, (x, y), page.side / numbers[CONVERGENCE]), None


def _fitted(page: Page) -> tuple[Floats, bool]:
    """The likeliest camera (6,), and whether it is the one that the sketch gives."""
    known = page.sketch.camera
    ends, labels = (page.segments - page.middle) / page.side, page.labels[page.strokes]
    lengths = norm(ends[:, 1] - ends[:, 0])
    worth = np.minimum(lengths / CLUE, 2) * [WORTH.get(label, 0) for label in labels]
    kept = np.argsort(-worth, kind="stable")[:MOST_LINES]
    lines, worth, lengths = Segments(ends[kept], 0, 0), worth[kept], lengths[kept]
    horizon, doubt = _horizon(page)
    middle = (page.bounds.mean(0) - page.middle) / page.side
    cameras, free, prices = _starts(horizon, middle, known and _on_page(known, page))
    spread = ROUGHEST
    for step in range(STEPS + 1):
        nudged = cameras[:, None] + 1e-6 * np.eye(7, 6, -1)
        sines = sines_of(lines, np.concatenate([nudged[..., :4], -nudged[..., 3:4] * nudged[..., 4:]], 2))
        sines = np.take_along_axis(sines, np.abs(sines[:, :1]).argmin(2)[:, :, None], 2)[:, :, 0]
        strays = sines / np.hypot(spread, END_MISS / lengths)
        doubts = _doubts(nudged, horizon, doubt, middle)
        doubts[..., 1:] *= free[:, None, CONVERGENCE:]  # a lens that is not fitted is never unusual
        costs = (2 * strays[:, 0] ** 2 / (4 + strays[:, 0] ** 2)) @ worth + (doubts[:, 0] ** 2).sum(1) / 2 + prices
        if step < STEPS:
            errors = np.concatenate([doubts, strays * np.sqrt(worth) / (1 + strays[:, :1] ** 2 / 4)], 2)
            jacobian = 1e6 * (errors[:, 1:] - errors[:, :1]).swapaxes(1, 2) * free[:, None]
            moved = cameras + descend(errors[:, 0], jacobian, 1e-4).clip(-0.2, 0.2)
            moved[:, CONVERGENCE] = np.maximum(moved[:, CONVERGENCE], cameras[:, CONVERGENCE] / 2)
            usual = np.quantile(
                np.abs(sines[costs.argmin(), 0]).repeat(np.ceil(4 * worth).astype(int)).tolist() + [0], 0.6
            )
            cameras, spread = moved, np.clip(2 * usual, max(FINEST, 0.7 * spread), ROUGHEST)
    return cameras[costs.argmin()], bool(prices[costs.argmin()] == GIVEN[1])


def _horizon(page: Page) -> tuple[float, float]:
    """Its height on the network's page and the likely error of that: where it is drawn, or else a guess."""
    ends = (page.segments[page.labels[page.strokes] == Label.HORIZON] - page.middle) / page.side
    steps, guess = ends[:, 1] - ends[:, 0], (page.horizon - page.middle[1]) / page.side
    weights = np.abs(steps[:, 0]) * (np.abs(unit(steps)[:, 1]) < 0.15)
    if weights.sum() > CLUE:
        return float(np.average(ends[..., 1].mean(1), weights=weights)), 0.003
    return guess, 0.06 + 0.3 * max(guess, 0)


def _doubts(cameras: Floats, horizon: float, doubt: float, middle: Floats) -> Floats:
    """(..., 4): how unusual the lenses and the horizons of cameras (..., 6) are, in spreads."""
    convergence, usual = (
        cameras[..., CONVERGENCE:CENTRE_X] + 1e-9,
        USUAL / (1 + max(horizon, 0)),
    )  # from high up is far off
    heights = np.minimum(cameras[..., CENTRE_Y:] + np.tan(cameras[..., ELEVATION:ROLL]) / convergence, HIGHEST)
    lens = np.log(convergence / usual) / LENSES, (cameras[..., CENTRE_X:] - middle) / OFF_CENTRE
    return np.concatenate([(heights - horizon) / doubt, *lens], -1)


def _on_page(known: KnownCamera, page: Page) -> KnownCamera:
    """With its lens on the network's page."""
    x, y = (known.centre - page.middle) / page.side
    return replace(known, centre=(x, y), focal=known.focal and known.focal * known.scale / page.side)


def _starts(horizon: float, middle: Floats, known: KnownCamera | None) -> tuple[Floats, Floats, Floats]:
    """Cameras (b, 6) to start from, which of their numbers (b, 6) are free, and their prices (b,)."""
    azimuths, rise = np.radians(np.arange(0, 90, 13)), max(horizon - middle[1], 0)
    level: list[Start] = [((0, 0, 0, USUAL, middle[0] + x, horizon), *ONE_POINT) for x in (-0.25, 0, 0.25)]
    level += [((azimuth, 0, 0, USUAL, middle[0], horizon), *TWO_POINT) for azimuth in azimuths]
    tilted: list[Start] = [
        ((a, np.arctan(k * rise), 0, k, *middle), *TILTED) for a, k in product(azimuths, (0.35, 0.9))
    ]
    parallel: list[Start] = [((a, e, 0, 0, 0, 0), *PARALLEL) for a, e in product(azimuths, (0.35, 0.6))]
    starts = level + tilted + parallel
    if known and known.view_from_world is not None:
        _, *tilt = angles_of(known.view_from_world[:3, :3])
        lens = 1 / known.focal if known.focal else 0, *known.centre
        starts = [((azimuth, *tilt, *lens), *GIVEN) for azimuth in azimuths] + starts * (not known.binding)
    elif known and known.focal:
        lens = 1 / known.focal, *known.centre
        starts = [((*start[0][:3], *lens), PARALLEL[0], 0) for start in tilted]
    elif known and known.projection != "oblique":
        starts = parallel if known.projection == "orthographic" else level + tilted
    cameras, free, prices = (np.array(column, float) for column in zip(*starts, strict=True))
    return cameras, free, prices
