"""Pull guesses onto the ink, and the ink's nearest lines onto the guesses, and measure what is left between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Floats, Ints, Rows, across, cross2, dot, norm
from ...core.fit import descend, linearise
from ...core.ink import Ink
from ...core.reading import Correspondences
from ...core.shape import Shape
from ...core.view import ELEVATION, View
from .guesses import Guesses, Traces

ALONG = 0.15  # in finding the nearest line, a distance along it counts this much, squared
TURN = 0.12  # and lines at right angles are this far apart
ELEVATION_SPREAD, ROLL_SPREAD = np.radians(15), np.radians(2.5)  # doodles stray further than drawings
LEAN = 1.5  # and this many radians more for each unit of noise: rough drawings lean
FREEDOM = 14  # about how many independent errors a drawing of one solid has
STRIDE = 0.25  # a usual step of a dimension, or of an angle in radians: it holds still what no line sees
PULL = 4.0  # a pair that is this many times the usual distance apart is half trusted
ASKEW, ASKEW_WHEN_ROUGH = 0.3, 5.0  # the sine at which lines half agree, and more for each unit of tolerance
HELD = 1e4  # in the normal matrix, for what may not move
INK_REACH, OWN_REACH = 0.6, 0.3  # the share of its length that a sample reaches to ink, and of that to find its own
MOST_ROOM_USED = 0.7  # by one step, of what is left before a limit
NOISE_IN_SPREADS = 1.5
SINE_DISTANCE, LEAST_DISTANCE = 0.03, 0.001  # how far apart a pair at right angles counts as, and any pair at least


@dataclass(frozen=True, eq=False)
class Batch(Rows):
    """What fitting needs of each guess's shape, padded to one size."""

    points: Floats  # (b, n, 3, k): the samples, linear in the parameters
    steps: Floats  # (b, n, 3, k): a short step along the line from each, as long as the line that it stands for
    limits: Floats  # (b, m, k)

    @classmethod
    def of(cls, shapes: Sequence[Shape], guesses: Guesses, traces: Traces) -> Batch:
        """`shapes` has the shape of each kind."""
        used, width = np.unique(guesses.kinds), guesses.parameters.shape[1]
        ends = np.zeros((*traces.ends.shape, 3, width))
        limits = np.zeros((len(guesses), max(len(shapes[kind].limits) for kind in used), width))
        for kind in used:
            shape, rows = shapes[kind], guesses.kinds == kind
            ends[rows, ..., : shape.size] = shape.basis[traces.ends[rows]]
            limits[rows, : len(shape.limits), : shape.size] = shape.limits
        edges = ends[:, :, 1] - ends[:, :, 0]
        return cls(
            ends[:, :, 0] + traces.along[..., None, None] * edges, traces.shares[..., None, None] * edges, limits
        )

    def drawn(self, guesses: Guesses, lens: View) -> tuple[Floats, Floats, Floats]:
        """The samples' places (b, n, 2), tangents and lengths on the page."""
        points = guesses.placed(self.points)
        steps = guesses.placed(self.steps) - guesses.positions[:, None]
        flat = lens.project(points)
        steps = lens.project(points + steps) - flat if lens.convergence else steps[..., :2]
        lengths = norm(steps)
        return flat, steps / np.maximum(lengths, 1e-12)[..., None], lengths


@dataclass(frozen=True, eq=False)
class Gaps(Rows):
    """From each of n samples to its nearest ink, and then from each of m samples of ink to its nearest line."""

    points: Floats  # (b, n, 2)
    normals: Floats  # (b, n, 2)
    samples: Ints  # (b, n + m): the sample of each pair
    lengths: Floats  # (b, n + m): how much line or ink each pair stands for
    offsets: Floats  # (b, n + m): from the line to the ink, along the line's normal
    distances: Floats  # (b, n + m): that, and how far one lies past the end of the other
    sines: Floats  # (b, n + m): of the angle between them

    @classmethod
    def between(cls, ink: Ink, points: Floats, tangents: Floats, lengths: Floats) -> Gaps:
        count, n = lengths.shape
        ours, theirs = _sample_terms(points, tangents, lengths), _ink_terms(ink)
        samples = np.hstack([np.broadcast_to(np.arange(n), (count, n)), (theirs.T @ ours.swapaxes(1, 2)).argmin(2)])
        inks = np.hstack([(ours @ theirs).argmin(2), np.broadcast_to(np.arange(len(theirs.T)), (count, len(theirs.T)))])
        flat = samples + n * np.arange(count)[:, None]
        own, drawn = tangents.reshape(-1, 2).take(flat, 0), ink.tangents.take(inks, 0)
        offset = ink.points.take(inks, 0) - points.reshape(-1, 2).take(flat, 0)
        # Each sample slides along its line as far as it stands for, and the ink's sample likewise.
        offset -= drawn * np.clip(dot(drawn, offset), -ink.spacing / 2, ink.spacing / 2)[..., None]
        reach = lengths.take(flat) * INK_REACH
        reach[:, :n] *= OWN_REACH
        offsets, beyond = cross2(own, offset), np.maximum(np.abs(dot(own, offset)) - reach, 0)
        weights = np.hstack([lengths, np.broadcast_to(ink.weights, (count, len(ink.weights)))])
        return cls(
            points, across(tangents), samples, weights, offsets, np.sqrt(offsets**2 + beyond**2), cross2(own, drawn)
        )

    def misses(self, tolerance: Floats | float) -> Floats:
        """(b, n + m): from 0 for a pair that agrees to 1 for one that is unrelated. It is a half at `tolerance`."""
        apart = (self.distances / tolerance) ** 2 + ((self.sines / (ASKEW + ASKEW_WHEN_ROUGH * tolerance)) ** 2) ** 2
        return apart / (1 + apart)

    def spread(self) -> Floats:
        """(b,): the usual distance in a pair, little moved by those that are unrelated."""
        logs = np.log(
            np.sqrt(self.distances**2 + (SINE_DISTANCE * self.sines**2) ** 2) + LEAST_DISTANCE, dtype=np.float32
        )
        return np.exp(dot(logs, self.lengths) / self.lengths.sum(1))

    def pulls(self, tolerance: Floats | float) -> tuple[Floats, Floats]:
        """For each sample, where its pairs would have it (b, n, 2), and how much they are trusted in all."""
        count, n, _ = self.points.shape
        trust = self.lengths * (1 - self.misses(tolerance)) ** 2
        flat = (self.samples + n * np.arange(count)[:, None]).ravel()
        total = np.bincount(flat, trust.ravel()).reshape(count, n)
        offsets = np.bincount(flat, (trust * self.offsets).ravel()).reshape(count, n) / (total + 1e-12)
        return self.points + offsets[..., None] * self.normals, total


def _sample_terms(points: Floats, tangents: Floats, lengths: Floats) -> Floats:
    """With `_ink_terms`, the two factors of the squared distance by place and direction, so that it is one product."""
    x, y, u, v = points[..., 0], points[..., 1], tangents[..., 0], tangents[..., 1]
    terms = [x * x, x * y, y * y, x, y, np.ones_like(x), u * u - v * v, u * v, lengths == 0]
    return np.stack(terms, axis=-1, dtype=np.float32)


def _ink_terms(ink: Ink) -> Floats:
    (x, y), (u, v) = ink.points.T, ink.tangents.T
    xx, xy, yy = 1 - (1 - ALONG) * u * u, -(1 - ALONG) * u * v, 1 - (1 - ALONG) * v * v
    ax, ay = xx * x + xy * y, xy * x + yy * y
    turn = [-(TURN**2) / 2 * (u * u - v * v), -2 * TURN**2 * u * v]
    return np.array([xx, 2 * xy, yy, -2 * ax, -2 * ay, ax * x + ay * y, *turn, np.ones_like(x)], np.float32)


def stepped(
    guesses: Guesses, batch: Batch, lens: View, targets: Floats, normals: Floats, trust: Floats, noise: Floats
) -> Guesses:
    """One Gauss-Newton step of the solids and their cameras, toward lines through `targets` with errors of `noise`."""
    count, k = guesses.parameters.shape
    weights = np.sqrt(FREEDOM * trust / (trust.sum(1, keepdims=True) + 1e-12)) / noise[:, None]
    correspondences = Correspondences(np.zeros(0), np.zeros(0), targets, normals, weights)
    errors, by_size, by_position, by_turn = linearise(
        lens, batch.points, correspondences, guesses.parameters, guesses.positions, guesses.maps
    )
    views, roll = guesses.views, guesses.cameras[:, 2]
    axes = np.stack([-views[:, :, 2], np.c_[np.cos(roll), np.sin(roll), 0 * roll], np.tile([0, 0, 1], (count, 1))], 2)
    by_shear = by_position[..., :2] * guesses.placed(batch.points)[..., 2:] if guesses.oblique.any() else 0 * normals
    jacobian = np.concatenate([by_size, by_position[..., :2], by_turn @ axes, by_shear], axis=2)
    normal_matrix, expected = _expectations(guesses, noise)
    step = descend(
        np.hstack([errors, expected]), np.concatenate([jacobian, normal_matrix[:, None] * np.eye(k + 7)], 1), 1e-12
    )
    step[:, -5:] *= normal_matrix[:, -5:] < HELD
    room, used = batch.limits @ guesses.parameters[..., None], -batch.limits @ step[:, :k, None]
    step /= np.maximum((used / (MOST_ROOM_USED * room + 1e-12)).max(1), 1)
    positions = guesses.positions + step[:, [k, k + 1, k]] * (1, 1, 0)
    return replace(
        guesses,
        parameters=guesses.parameters + step[:, :k],
        positions=positions,
        cameras=guesses.cameras + step[:, -5:],
    )


def _expectations(guesses: Guesses, noise: Floats) -> tuple[Floats, Floats]:
    """For each unknown, one over its spread, and how many spreads it is from where it is expected."""
    oblique = guesses.oblique[:, None]
    normal_matrix = np.full((len(guesses), guesses.parameters.shape[1] + 7), 1 / STRIDE)
    normal_matrix[:, -5:] = np.where(
        oblique,
        [HELD, HELD, 1 / ROLL_SPREAD, 2 / STRIDE, 2 / STRIDE],
        [1 / STRIDE, 1 / ELEVATION_SPREAD, 1 / ROLL_SPREAD, HELD, HELD],
    )
    normal_matrix[:, -3] = 1 / (ROLL_SPREAD + LEAN * noise)
    expected = np.zeros_like(normal_matrix)
    expected[:, -4:-2] = (guesses.cameras[:, 1:3] - ~oblique * [ELEVATION, 0]) * normal_matrix[:, -4:-2]
    normal_matrix[guesses.level, -4:-2], expected[guesses.level] = HELD, 0
    return normal_matrix, expected


def aligned(guesses: Guesses, batch: Batch, gaps: Gaps, ink: Ink, lens: View, least: float) -> tuple[Guesses, Gaps]:
    """One step toward the ink, with a tolerance that follows each guess's own distance from it, down to `least`."""
    noise = np.maximum(NOISE_IN_SPREADS * gaps.spread(), least)
    targets, trust = gaps.pulls(PULL * noise[:, None])
    guesses = stepped(guesses, batch, lens, targets, gaps.normals, trust, noise)
    return guesses, Gaps.between(ink, *batch.drawn(guesses, lens))
