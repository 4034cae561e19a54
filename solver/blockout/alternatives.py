"""Other solids that a part of a blockout could be."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, box_of
from ..core.reading import Body
from ..core.view import View
from .profiles import extruded, of_template, turned

THICKNESS = 0.25  # of an extruded outline, as a share of its lesser side
FINE = 1e-4


def with_alternatives(body: Body, view: View, is_flat: bool) -> Body:
    """Plain solids that fill its box. In a flat view: its outline turned, extruded and rounded."""
    if body.cutter:
        return body
    others = _of_outline(body, view) if is_flat else _of_box(body)
    kept = (other for other in others if other.valid and other.shape.template != body.shape.template)
    return replace(body, alternatives=tuple(kept))


def _of_box(body: Body) -> list[Body]:
    low, high = box_of(body.shape.basis @ body.parameters)
    logs = np.log(high - low)
    turn = np.roll(np.eye(3), 2 - int((np.abs(logs - logs.mean()) + (0, 0, FINE)).argmax()), 1)
    (width, depth, height), frame = (high - low) @ turn, body.rotation @ turn
    foot, radius = body.position + body.rotation @ (low + high) / 2 - frame[:, 2] * height / 2, (width + depth) / 4
    plain = [of_template("cuboid", width, depth, height)]
    plain += [of_template(id, radius, height) for id in ("cylinder", "spheroid")]
    return [replace(other, position=foot, rotation=frame) for other in plain]


def _of_outline(body: Body, view: View) -> list[Body]:
    seen = body.vertices @ view.rotation.T
    low, high = box_of(seen)
    foot = np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
    (width, height, _), profile = high - low, _half_widths(seen - foot, body)
    upright, foot = view.rotation.T[:, [0, 2, 1]] * (1, -1, 1), foot @ view.rotation
    round = turned(profile), of_template("spheroid", width / 2, height)
    others = [replace(other, position=foot, rotation=upright) for other in round]
    if body.shape.curved and np.ptp(seen[:, 2]) > width / 2:
        depth = THICKNESS * min(width, height)
        flat = extruded(np.r_[profile, profile[::-1] * (-1, 1)], depth, True)
        others += [replace(one, position=foot - view.rotation[2] * depth / 2, rotation=view.rotation.T) for one in flat]
    return others


def _half_widths(seen: Floats, body: Body) -> Floats:
    """(n, 2): how far a body with vertices (v, 3) reaches from x = 0, just under and over the height of each."""
    heights = np.unique(seen[:, 1].round(4))
    levels = np.clip((heights[:, None] + (-FINE, FINE)).ravel()[1:-1], FINE, seen[:, 1].max() - FINE)
    a, b = seen[body.shape.edges.T]
    shares = (levels[:, None] - a[:, 1]) / np.where(a[:, 1] == b[:, 1], 1e-12, b[:, 1] - a[:, 1])
    widths = (np.abs(a[:, 0] + shares * (b - a)[:, 0]) * ((shares >= 0) & (shares <= 1))).max(1)
    return np.c_[np.maximum(widths, 10 * FINE), np.r_[0, levels[1:-1], seen[:, 1].max()]]
