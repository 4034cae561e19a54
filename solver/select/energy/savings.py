"""Numbers that need not be stated, since a body is flush with an earlier one, centred on it, or repeats or mirrors it.

This, and how bodies hold together, is all that tells one depth from another where the picture is the same.
"""

from __future__ import annotations

import numpy as np

from ...core.arrays import Floats, largest
from .structure import OFF_CENTRE, OFF_GROUND, Structure

# What each relation is worth, in numbers saved.
CONTACT, IN_PLANE, LEVEL, ON_GROUND = np.array([1.0, 0.7, 0.25, 1.0], np.float32)
CENTRED = np.array([[1.5], [1.5], [0.4]], np.float32)
REPEATED, MIRRORED = 1.2, 1.5
THROUGH = 4.5  # a cutter that is flush at both ends
SEVERING = 2  # it loses that this many times if it is so on a second axis
NEED, BEYOND_NEED = 1.5, 0.25  # a body has only so many numbers on an axis: more relations there are worth this share
UNLIKE, AFAR = 1.5, 1.6  # in tolerances: how far a hand misses a size, and the line of a thing that does not touch


def savings(structure: Structure) -> Floats:
    """(d,)"""
    centred = (structure.centred * structure.frame.after[..., None, None]).max(1)
    repeated, mirrored = _copies(structure)
    saved = _planes(structure) + CENTRED * centred + REPEATED * repeated
    saved -= (1 - BEYOND_NEED) * np.maximum(saved - NEED, 0)
    return saved.sum((0, 1)) + MIRRORED * mirrored + THROUGH * _through(structure)


def _planes(structure: Structure) -> Floats:
    """(figures, 3, d): numbers saved by sides that lie in the plane of an earlier one."""
    frame, sides = structure.frame, structure.frame.sides
    f, g, real = frame.later, frame.earlier, sides.faces >= 0
    same_way = (sides.signs[f] == sides.signs[g])[:, None]
    flush = structure.touches[frame.owners[f], frame.owners[g]] & (real[f] & real[g])[:, None]
    low = (structure.levels < structure.ground + OFF_GROUND * frame.tolerance) & (sides.axes == 2)[:, None]
    alike = np.where(low[f], ON_GROUND, np.where(flush, IN_PLANE, LEVEL)) * same_way
    saved = largest(structure.level * np.maximum(CONTACT * structure.rests, alike), f, len(real))
    slots = np.arange(3 * len(frame.figures))[:, None] == 3 * frame.owners + sides.axes
    return (slots.astype(np.float32) @ saved).reshape(len(frame.figures), 3, -1)


def _copies(structure: Structure) -> tuple[Floats | float, Floats | float]:
    """Along which axes each body repeats an earlier one (figures, 3, d), and how many mirror one about a third (d,)."""
    frame, same, middles = structure.frame, structure.same, structure.middles
    i, j = frame.of_a_kind
    if not len(i):
        return 0.0, 0.0
    fixed = (frame.fixed[i] & frame.fixed[j])[..., None]
    alike = same((structure.sizes[i] - structure.sizes[j]) * fixed, UNLIKE).prod(1)
    in_line = same(structure.bounds[i] - structure.bounds[j], AFAR).max(1)
    twins = alike[:, None] * in_line[:, [1, 2, 0]] * in_line[:, [2, 0, 1]] * (1 - in_line)
    between = (middles[i, None, :2] + middles[j, None, :2]) / 2
    about = same(between - middles[:, :2], OFF_CENTRE) * frame.fixed[:, :2, None]
    opposite = alike * in_line[:, 2] * about.prod(2).max(1) * (1 - in_line[:, 0] * in_line[:, 1])
    mirrored = np.maximum(twins[:, :2] * about.max(1), opposite[:, None])
    copies = largest(np.concatenate([twins, mirrored], axis=1), i, len(middles))
    return copies[:, :3], copies[:, 3:].sum((0, 1))


def _through(structure: Structure) -> Floats | float:
    """(d,): how many cutters are drawn just as long as what they pass through. Only hidden edges can show that.

    One that is just as wide too makes no hole: it takes away a whole piece, which need not have been there.
    """
    frame, sides = structure.frame, structure.frame.sides
    if not (frame.figures[0].page.see_through and frame.cutters.any()):
        return 0.0
    own = np.where(frame.cutters[frame.owners[frame.later]], frame.later, frame.earlier)
    slots = 6 * frame.owners[own] + 2 * sides.axes[own] + (sides.signs[own] > 0)
    flush = largest(structure.rests * frame.cutters[frame.owners[own], None], slots, 6 * len(frame.figures))
    _, also, most = np.sort(np.minimum(flush[::2], flush[1::2]).reshape(len(frame.figures), 3, -1), axis=1).sum(0)
    return most - SEVERING * also
