"""Straight lines and ellipses through batches of points (n, count, 2), and the hand that strays from them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, dot

THINNEST = 0.1  # an ellipse thinner than this share of its length is two lines, or a sharp corner
USUAL_WOBBLE = 0.004  # assumed until the hand has been measured
OVERLOOKED = 0.001, 0.0055  # the least and the most wobble


@dataclass(frozen=True)
class Hand:
    """How exact the drawing is. Lengths are in the page's units."""

    span: float  # the size of one object
    tremor: float  # point-to-point jitter
    wobble: float = USUAL_WOBBLE  # RMS stray of a line as long as the span from its best fit, as a share of the span

    @property
    def shake(self) -> float:
        """The RMS stray from the line that was meant: a best fit hides the part that shifts or turns a line."""
        return self.wobble * self.span

    @property
    def allowance(self) -> float:
        """The wobble that is overlooked. Ruled curves are not quite ellipses, and rough corners are still corners."""
        return min(max(self.wobble, OVERLOOKED[0]), OVERLOOKED[1])

    def reach(self, lengths: Floats) -> Floats:
        """The scale of the wobble on lines of these lengths: short ones wobble more for their size."""
        return np.minimum(lengths, self.span) ** 0.75 * self.span**0.25

    def stray(self, lengths: Floats) -> Floats:
        """The RMS distance to expect between ink and its best fit."""
        return np.hypot(self.allowance * self.reach(lengths), self.tremor)


def fit_lines(points: Floats) -> tuple[Floats, Floats]:
    """The ends (n, 2, 2) of the best lines, level with the first and last points, and the RMS distances."""
    centre = points.mean(1, keepdims=True)
    offsets = points - centre
    x, y = offsets[..., 0], offsets[..., 1]
    angle = np.arctan2(2 * dot(x, y), dot(x, x) - dot(y, y))[:, None] / 2
    cos, sin = np.cos(angle), np.sin(angle)
    along, stray = x * cos + y * sin, y * cos - x * sin
    return centre + along[:, [0, -1], None] * np.stack([cos, sin], axis=-1), np.sqrt(dot(stray, stray) / x.shape[1])


def ellipse_errors(points: Floats) -> Floats:
    """RMS distances to the best ellipses, or to the best circles where the best conic is no plump ellipse."""
    offsets = points - points.mean(1, keepdims=True)
    scale = np.sqrt(dot(offsets, offsets).mean(1)) + 1e-300
    x, y = offsets[..., 0] / scale[:, None], offsets[..., 1] / scale[:, None]
    # x² + y² = terms @ c, which is the same fit however the page is turned.
    terms, target = np.stack([x * x - y * y, 2 * x * y, x, y, np.ones_like(x)], axis=1), x * x + y * y
    normal, right = terms @ terms.transpose(0, 2, 1) + 1e-9 * np.eye(5), terms @ target[..., None]
    c = np.linalg.solve(normal, right)
    thin = np.hypot(c[:, 0, 0], c[:, 1, 0]) > (1 - THINNEST**2) / (1 + THINNEST**2)
    c[thin, :2], c[thin, 2:] = 0, np.linalg.solve(normal[thin, 2:, 2:], right[thin, 2:])
    error = target - (c.transpose(0, 2, 1) @ terms)[:, 0]
    slope = (2 * (x - c[:, 0] * x - c[:, 1] * y) - c[:, 2]) ** 2 + (2 * (y + c[:, 0] * y - c[:, 1] * x) - c[:, 3]) ** 2
    return scale * np.sqrt((error**2 / (slope + 0.05 * slope.mean(1, keepdims=True) + 1e-12)).mean(1))
