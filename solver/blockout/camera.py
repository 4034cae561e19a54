"""The view of a drawing: the network's guess, made exact on the directions of the lines."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Bools, Floats, cross2, norm, unit
from ..core.fit import descend
from ..core.ink import Ink
from ..core.view import Loose, View, angles_of, rotation_of

# A camera is a vector of these.
AZIMUTH, ELEVATION, ROLL, CONVERGENCE, SHEAR_X, SHEAR_Y, CENTRE_X, CENTRE_Y, SCALE = range(9)
FREED = {
    Loose.AZIMUTH: [AZIMUTH],
    Loose.TILT: [ELEVATION, ROLL],
    Loose.LENS: [CONVERGENCE],
    Loose.SHIFT: [SHEAR_Y],
    Loose.SLANT: [SHEAR_X, SHEAR_Y],
}
GUESS = np.array([[0.04, 0.04, 0.02, 0.02], [0.03, 0.03, 0.03, 0.02], [0.12, 0.12, 0.08, 1]])  # the network's errors
CHORD, STRAIGHT = 4, 0.99  # ink is straight where chords over so many samples to either side have this cosine
CLUE = 0.12  # the length of line that counts as one measurement of a direction
FINEST, ROUGHEST = np.radians([0.4, 4])  # the spread of the lines' directions about the axes
PRICES = {Loose.AZIMUTH: 2.0, Loose.LENS: 1.5, Loose.SHIFT: 0.5, Loose.SLANT: 5.0}  # nats
LEAST_CONVERGENCE, FLAT = 0.06, np.radians(4)
STEPS = 6


def matrices_of(cameras: Floats) -> Floats:
    """(..., 3, 4): homogeneous page points from the world's, for cameras (..., 9)."""
    rotations = rotation_of(cameras[..., :3]) * cameras[..., SCALE, None, None]
    shrinkage = -cameras[..., CONVERGENCE, None] * rotations[..., 2, :]
    centre, matrices = cameras[..., CENTRE_X:SCALE], np.ones((*cameras.shape[:-1], 3, 4))
    sheared = rotations[..., :2, :] + cameras[..., SHEAR_X:CENTRE_X, None] * rotations[..., 2:, :]
    matrices[..., :2, :3] = sheared + centre[..., None] * shrinkage[..., None, :]
    matrices[..., :2, 3], matrices[..., 2, :3] = centre, shrinkage
    return matrices


def camera_of(view: View) -> Floats:
    return np.r_[angles_of(view.rotation), view.convergence, view.shear, view.centre, 1]


def view_of(camera: Floats, loose: Loose) -> View:
    return View(rotation_of(camera[:3]), camera[CONVERGENCE], camera[SHEAR_X:CENTRE_X], camera[CENTRE_X:SCALE], loose)


def freed(loose: Loose) -> Bools:
    """(9,): the numbers of a camera that may change, but for its centre and its scale."""
    return np.isin(np.arange(9), [number for flag in loose for number in FREED[flag]])


def best_view(guess: Floats, ink: Ink, trust: Floats, lens: View | None) -> tuple[View, float]:
    """The likeliest view, and the scale from the network's world to the view's.

    `guess` is the network's camera (3, 4), and `trust` (n,) the chance that each sample of ink is no clutter.
    """
    starts, kinds = zip(*_hypotheses(guess, lens), strict=True)
    cameras, free = np.array(starts), np.array([freed(loose) | (np.arange(9) >= CENTRE_X) for loose in kinds])
    points, tangents, weights = _straight(ink, trust)
    spread = ROUGHEST
    for step in range(STEPS + 1):
        nudged = cameras[:, None] + 1e-6 * np.eye(10, 9, -1)
        if lens and lens.convergence:  # what is off the middle of a known lens is seen at a slant
            nudged[..., SHEAR_X:CENTRE_X] = lens.convergence * (nudged[..., CENTRE_X:SCALE] - lens.centre)
        matrices = matrices_of(nudged)
        axes = matrices[:, :, None, :2, :3] - points[..., None] * matrices[:, :, None, 2:, :3]
        sines = cross2(tangents[:, None], unit(axes.swapaxes(3, 4)))
        sines = np.take_along_axis(sines, np.abs(sines[:, :1]).argmin(3)[..., None], 3)[..., 0] / spread
        doubts = ((matrices - guess) / GUESS).reshape(len(cameras), 10, 12)
        errors = np.concatenate([doubts, sines * np.sqrt(weights) / (1 + sines[:, :1] ** 2 / 4)], axis=2)
        costs = (doubts[:, 0] ** 2).sum(1) / 2 + (2 * sines[:, 0] ** 2 / (4 + sines[:, 0] ** 2)) @ weights
        cameras = nudged[:, 0]
        if step < STEPS:
            cameras = cameras + descend(
                errors[:, 0], 1e6 * (errors[:, 1:] - errors[:, :1]).swapaxes(1, 2) * free[:, None]
            )
        if step > 1 and len(points):
            spread = np.clip(
                3 * spread * np.quantile(np.abs(sines[:, 0]), 0.3, axis=1).min(), max(FINEST, spread / 2), ROUGHEST
            )
    costs += [sum(PRICES.get(flag, 0) for flag in loose) for loose in kinds]
    costs[np.array([Loose.LENS in loose for loose in kinds]) & (cameras[:, CONVERGENCE] < LEAST_CONVERGENCE)] = np.inf
    best = costs.argmin()
    return view_of(cameras[best], kinds[best]), float(cameras[best, SCALE])


def _hypotheses(guess: Floats, lens: View | None) -> list[tuple[Floats, Loose]]:
    """A first camera of each sort that the drawing may have."""
    across, up = guess[:2, :3] - np.outer(guess[:2, 3], guess[2, :3])
    azimuth, elevation, _ = angles_of(np.array([across, up, unit(np.cross(across, up))]) / [[1], [norm(up)], [1]])
    elevation = np.arctan2(norm(up[:2]), up[2]) * np.sign(elevation)
    parallel = np.array([azimuth, elevation, 0, 0, 0, 0, *guess[:2, 3], 1])

    def changed(numbers: list[int], *values: float) -> Floats:
        camera = parallel.copy()
        camera[numbers] = values
        return camera

    may_be_flat = not lens or (not lens.convergence and Loose.TILT in lens.loose)
    if may_be_flat and norm(up[:2]) > 4 * abs(up[2]) and abs(across[1]) < 2 * FLAT:  # a plan
        return [(changed([AZIMUTH, ELEVATION], 0, np.pi / 2), Loose.NOTHING)]
    if may_be_flat and max(abs(elevation), abs(azimuth)) < FLAT:
        return [(changed([AZIMUTH, ELEVATION], 0, 0), Loose.NOTHING)]
    if lens and Loose.TILT in lens.loose:
        return [(changed([CONVERGENCE], lens.convergence), Loose.ROTATION)]
    if lens:  # the object is square to the world, or turned about the upright
        world, *tilt = angles_of(lens.rotation)
        square = world + np.pi / 2 * np.round((azimuth - world) / (np.pi / 2))
        numbers, rest = [AZIMUTH, ELEVATION, ROLL, CONVERGENCE], (*tilt, lens.convergence)
        return [(changed(numbers, square, *rest), Loose.NOTHING), (changed(numbers, azimuth, *rest), Loose.AZIMUTH)]
    front = np.pi / 2 * (azimuth > np.pi / 4)
    slant = np.array([across, up]) @ rotation_of(np.array([front, 0, 0]))[2]
    return [
        (parallel, Loose.ROTATION),
        (changed([CONVERGENCE], 0.3), Loose.ROTATION | Loose.LENS),
        (
            changed([ELEVATION, CONVERGENCE, SHEAR_Y], 0, 0.3, -np.tan(elevation)),
            Loose.AZIMUTH | Loose.LENS | Loose.SHIFT,
        ),
        (changed([AZIMUTH, ELEVATION, SHEAR_X, SHEAR_Y], front, 0, *slant), Loose.SLANT),
    ]


def _straight(ink: Ink, trust: Floats) -> tuple[Floats, Floats, Floats]:
    """Some points (n, 2) where the ink is straight, its direction there, and how many measurements each is worth."""
    stride = max(CHORD, len(trust) // 300)
    middles = np.arange(CHORD, len(trust) - CHORD, stride)
    before, at, after = (ink.points[middles + step] for step in (-CHORD, 0, CHORD))
    straight = (ink.edges[middles - CHORD] == ink.edges[middles + CHORD]) & (
        (unit(at - before) * unit(after - at)).sum(1) > STRAIGHT
    )
    return at[straight], unit(after - before)[straight], (trust * ink.weights)[middles[straight]] * stride / CLUE


def centred(view: View) -> tuple[View, Floats]:
    """A sheared perspective view as a plain one about another centre, and the shift (3,) that the world needs."""
    if not view.convergence:
        return view, np.zeros(3)
    shift = view.shear / view.convergence
    return replace(view, shear=np.zeros(2), centre=view.centre - shift), shift @ view.rotation[:2]
