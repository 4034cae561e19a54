"""Lines on the page as a hand draws them: astray, short or overshot, with gaps, and more than once."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from e3d.solver.core.arrays import Floats, largest, unit
from e3d.solver.see.outputs import Line

from .lines import Lines
from .manner import Manner


def by_hand(lines: Lines, manner: Manner, rng: np.random.Generator) -> Lines:
    """`lines` are in short segments, and about one unit across."""
    lines = replace(lines, strokes=np.unique(lines.strokes, return_inverse=True)[1])
    lengths = np.bincount(lines.strokes, lines.lengths)
    shortest = rng.uniform(0, 0.02 + 2 * manner.shake)
    lines = lines[
        ((lengths > shortest) & (rng.random(len(lengths)) > rng.uniform(-0.03, 0.02 + 3 * manner.shake)))[lines.strokes]
    ]
    if rng.random() < 0.5:  # hidden lines are dashed
        lines = lines[(lines.labels != Line.HIDDEN) | (np.arange(len(lines.labels)) // rng.integers(2, 5) % 2 == 0)]
    if not manner.shake or not len(lines.labels):
        return lines
    drawn = _pass(lines, manner.shake, rng)
    again = rng.uniform(0.3, 0.9) if manner.style == "working" else rng.uniform(-0.1, 0.2)
    for _ in range(rng.integers(1, 5) if manner.style == "working" else 1):
        chosen = (rng.random(len(lengths)) < again)[lines.strokes] & (lines.labels == Line.EDGE)
        if chosen.any():
            drawn += _pass(lines[chosen], manner.shake, rng)
    waves, phases = rng.normal(0, rng.uniform(10, 40), (2, 2)), rng.uniform(0, 7, 2)
    return replace(drawn, ends=drawn.ends + manner.shake * rng.uniform(0, 0.5) * np.sin(drawn.ends @ waves + phases))


def _pass(lines: Lines, shake: float, rng: np.random.Generator) -> Lines:
    """Each stroke drawn once. Short ones stray less."""
    count, strokes = lines.strokes.max() + 1, lines.strokes
    lengths = np.bincount(strokes, lines.lengths, count) + 1e-9
    middles = (
        np.stack([np.bincount(strokes, lines.lengths * axis, count) for axis in lines.ends.mean(1).T], 1)
        / lengths[:, None]
    )
    arms = lines.ends - middles[strokes, None]
    reach = largest(np.abs(arms).max((1, 2)), strokes, count) + 1e-9
    stray = shake * np.clip(lengths / 0.25, 0.25, 1.3) ** 0.7

    def each(*shape: int) -> Floats:
        return rng.standard_normal((count, *shape))[strokes]

    shares = arms / reach[strokes, None, None]
    is_open = (lengths < 3.5 * reach)[strokes, None, None]  # it overshoots, or stops short, at either end
    ways = unit(lines.ends[:, 1:] - lines.ends[:, :1])
    along = (shares * ways).sum(2, keepdims=True)
    moves = 0.6 * each(1, 2) + 0.7 * shares @ each(2, 2) + 0.7 * np.sin(1.8 * shares @ each(2, 2) + 3 * each(1, 2))
    moves += is_open * ways * (along * (0.3 + 1.3 * each(1, 1)) + along**2 * each(1, 1))
    return replace(lines, ends=lines.ends + stray[strokes, None, None] * moves)
