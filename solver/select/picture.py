"""Draw figures with hidden lines removed, and price the difference from the sketch.

Each function takes a slide along the rays for each figure, as an array of one or of d values, and answers for all d.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import prices
from .figure import FLUSH, NOTHING, Figure
from .page import INK_STEP

SEAM = np.cos(np.radians(25))  # two surfaces that meet more gently than this are one


@dataclass(frozen=True, eq=False)
class Picture:
    shows: Bools  # (d, samples): the samples of all figures, one figure after another
    explained: Floats  # (d, ink): from 0 to 1
    credits: tuple[Floats, ...]  # each figure's part in that, for the ink that it claims
    undrawn: Floats  # (d, figures): the price of each one's edges that should show and were not drawn
    cost: Floats  # (d,)


@dataclass(frozen=True, eq=False)
class Hits:
    """Where rays first enter a body and last leave it: the nearness (d, rays), and the face (rays,)."""

    near: Floats
    near_face: Ints
    far: Floats
    far_face: Ints


@dataclass(frozen=True, eq=False)
class Sight:
    """What the eye makes of each sample (d, samples), and of the ink (d, ink)."""

    shows: Bools
    seam: Bools  # it runs across one flat surface
    covered: Bools  # something is in front of it, on one side at least
    joins: Bools  # the ink is where one figure passes into another
    spill: Floats  # (d,): the area of blank paper outside the drawing that the figures cover


def draw(figures: Sequence[Figure], slides: Sequence[Floats], cuts: Bools) -> Picture:
    """`cuts` (d, figures, figures) says which figure is subtracted from which."""
    page = figures[0].page
    firsts = np.cumsum([0, *(len(figure.normals) for figure in figures)])
    k = page.view.convergence
    lifts = [page.view.levelled(slide / (1 - k * slide))[:, None].astype(np.float32) for slide in slides]
    hits = [_hits(figure, figures, lift, first) for figure, lift, first in zip(figures, lifts, firsts, strict=False)]
    own = [figure.nearness + lift for figure, lift in zip(figures, lifts, strict=True)]
    nearness = np.concatenate([np.broadcast_to(z, (len(cuts), z.shape[1])) for z in own], axis=1).repeat(2, axis=1)
    leeway = np.concatenate([figure.leeway for figure in figures])
    counts = [len(figure.nearness) for figure in figures]
    is_cutter = np.repeat([figure.body.cutter for figure in figures], counts)
    if page.see_through and not page.ink.hidden.any():  # nothing tells which edges are in front
        sight = Sight(
            *np.zeros((2, 1, len(is_cutter)), bool),
            np.ones((1, len(is_cutter)), bool),
            np.zeros((1, 1), bool),
            np.zeros(1),
        )
    else:
        sight = _sight(figures, hits, cuts, nearness, is_cutter, leeway)
    shows, seam, covered = sight.shows, sight.seam, sight.covered
    touching, buried, nibbled = _among_others(figures, hits, nearness, leeway)
    hidden = ~shows & covered & (~is_cutter | (touching & cuts.any(2).repeat(counts, axis=1)))
    due = prices.UNDRAWN * (shows & ~seam & ~covered) * np.where(nibbled, np.float32(0.5), np.float32(1))
    if page.see_through:
        sure = np.where(is_cutter, buried, ~touching & ~nibbled)
        due = due + prices.UNDRAWN_HIDDEN * hidden * np.where(sure, 1, np.where(is_cutter, *prices.UNDRAWN_TOUCHING))
    as_visible = shows * np.where(seam, np.float32(prices.SEAM_CREDIT), np.float32(1))
    as_hidden = hidden * np.where(buried & ~is_cutter, np.float32(prices.BURIED_CREDIT), np.float32(1))
    explained, credits = _explained(figures, as_visible, as_hidden)
    explained = np.maximum(explained, prices.JOIN_CREDIT * sight.joins)
    starts = np.cumsum([0, *counts[:-1]])
    gaps, inked = np.concatenate([figure.stakes for figure in figures], axis=1)
    by_chance = prices.COINCIDENCE * (shows & covered & ~is_cutter)
    undrawn = np.add.reduceat(due * gaps + by_chance * inked, starts, axis=1)
    # A solid that is all but wholly inside others adds nothing, however well its edges lie on their surfaces.
    seen = shows | (hidden & page.see_through)
    lengths = seen * np.concatenate([figure.samples.lengths for figure in figures])
    sunk, total = np.add.reduceat([lengths * (touching & ~nibbled & ~is_cutter), lengths], starts, axis=2)
    undrawn += np.clip(6 * sunk / (total + 1e-6) - 4.9, 0, 1) * [
        prices.SUNK * f.inked @ f.samples.lengths for f in figures
    ]
    cost = (
        (1 - explained) @ page.ink.weights
        + undrawn.sum(1)
        + prices.MOST_SPILL * np.tanh(prices.SPILL * sight.spill / prices.MOST_SPILL)
    )
    return Picture(seen, explained, credits, undrawn, cost)


def _sight(
    figures: Sequence[Figure], hits: list[Hits], cuts: Bools, nearness: Floats, is_cutter: Bools, leeway: Floats
) -> Sight:
    normals = np.concatenate([-figure.normals if figure.body.cutter else figure.normals for figure in figures])
    cosines, split = normals @ normals.T, nearness.shape[1]
    surface, face, hollowed = _first_surface(figures, hits, cuts, leeway, cosines < -SEAM)
    voids = surface.shape[1] - len(figures[0].page.voids[0])
    joins = _joins(figures, surface[:, split:voids], face[:, split:voids], leeway, cosines)
    gap, face = surface[:, :split] - nearness, face[:, :split]
    room = leeway[face]
    on_surface = (gap <= room) & (gap >= room * np.where(is_cutter, -FLUSH, np.float32(-1)).repeat(2))
    return Sight(
        _either(on_surface) & (_either(hollowed[:, :split]) | ~is_cutter),
        _both(on_surface) & (cosines > SEAM)[face[:, ::2], face[:, 1::2]],
        _either(gap > room),
        joins.repeat(INK_STEP, axis=1)[:, : len(figures[0].page.ink.points)],
        (surface[:, voids:] > NOTHING / 10).sum(1) * figures[0].page.voids[1],
    )


def _either(probes: Bools) -> Bools:
    return probes[:, ::2] | probes[:, 1::2]


def _both(probes: Bools) -> Bools:
    return probes[:, ::2] & probes[:, 1::2]


def _hits(figure: Figure, figures: Sequence[Figure], lift: Floats, first_face: int) -> Hits:
    """Where the probes of all the figures, and then the ink's, meet one of them."""
    near, far, *faces = np.concatenate([figure.probed_by(other) for other in (*figures, figure.page)], axis=1)
    near_face, far_face = (face.astype(np.intp) + first_face for face in faces)
    return Hits(near + lift, near_face, far + lift, far_face)


def _first_surface(
    figures: Sequence[Figure], hits: list[Hits], cuts: Bools, leeway: Floats, opposed: Bools
) -> tuple[Floats, Ints, Bools]:
    """The nearness and the face of what each probe sees, and whether it has passed through a cut.

    A thin skin over a cutter's face is no skin. `opposed` says which pairs of faces could be its two sides.
    """
    surface, face = np.full((1, hits[0].near.shape[1]), NOTHING), np.zeros((1, 1), int)
    hollowed = np.zeros(surface.shape, bool)
    solids = [i for i, figure in enumerate(figures) if not figure.body.cutter]
    for i in sorted(solids, key=lambda i: len(hits[i].near)):
        near, near_face = hits[i].near, hits[i].near_face
        cutters = np.flatnonzero(cuts[:, :, i].any(0)).tolist()
        for j in cutters + cutters[-2::-1]:  # there and back, since a ray may pass them in any order
            cutter = hits[j]
            skin = FLUSH * leeway[near_face] * opposed[near_face, cutter.near_face]
            opened = cuts[:, j, i, None] & (cutter.near + skin > near) & (cutter.far < near)
            through = (
                cutter.far < hits[i].far + FLUSH * leeway[hits[i].far_face] * opposed[hits[i].far_face, cutter.far_face]
            )
            near = np.where(opened, np.where(through, NOTHING, hits[j].far), near)
            near_face, hollowed = np.where(opened, hits[j].far_face, near_face), hollowed | opened
        face, surface = np.where(near > surface, near_face, face), np.maximum(near, surface)
    return surface, face, hollowed


def _joins(figures: Sequence[Figure], surface: Floats, face: Ints, leeway: Floats, cosines: Floats) -> Bools:
    """Which pairs of the ink's probes lie across a line where one figure passes into another."""
    left, right, hit = face[:, ::2], face[:, 1::2], surface > NOTHING / 10
    owners = np.repeat(np.arange(len(figures)), [len(figure.normals) for figure in figures])
    walls = np.array([figure.body.cutter for figure in figures])[owners][face] & hit
    level = np.abs(surface[:, ::2] - surface[:, 1::2]) < leeway[left] + leeway[right]
    two_solids = _both(hit) & level & (owners[left] != owners[right]) & (cosines[left, right] < SEAM)
    return two_solids | (_either(walls) & ~_both(hit))


def _among_others(figures: Sequence[Figure], hits: list[Hits], nearness: Floats, leeway: Floats) -> tuple[Bools, ...]:
    """Which samples touch a solid that is not their own, which are deep inside one, and which touch a cutter."""
    touching, buried, nibbled = np.zeros((3, len(nearness), nearness.shape[1] // 2), bool)
    stops = np.cumsum([len(figure.nearness) for figure in figures])
    for figure, hit, stop in zip(figures, hits, stops, strict=True):
        count = nearness.shape[1]
        under, over = hit.near[:, :count] - nearness, nearness - hit.far[:, :count]
        above, below = leeway[hit.near_face[:count]], leeway[hit.far_face[:count]]
        inside = _either((under > -above) & (over > -below))
        inside[:, stop - len(figure.nearness) : stop] = False
        if figure.body.cutter:
            nibbled |= inside
        else:
            touching |= inside
            buried |= inside & _both((under > above) & (over > below))
    return touching, buried, nibbled


def _explained(figures: Sequence[Figure], as_visible: Floats, as_hidden: Floats) -> tuple[Floats, tuple[Floats, ...]]:
    """How far each ink sample is accounted for, by all figures and by each."""
    page = figures[0].page
    facing = np.concatenate([figure.samples.facing & (not figure.body.cutter) for figure in figures])
    plain_hidden = (
        1.0
        if page.see_through and not page.ink.hidden.any()
        else np.where(facing & (not page.see_through), prices.OVERDRAWN_CREDIT, prices.UNSEEN_CREDIT).astype(np.float32)
    )
    worth = np.concatenate(
        [
            np.maximum(as_visible, plain_hidden * as_hidden),
            np.maximum(2 * prices.UNSEEN_CREDIT * as_visible, as_hidden),
        ],
        axis=1,
    )
    explained, credits, first = np.zeros((len(worth), len(page.ink.points)), np.float32), [], 0
    for figure in figures:
        ink, samples, quality = figure.claims
        credits.append((worth[:, first + samples + as_visible.shape[1] * page.ink.hidden[ink]] * quality).max(1))
        explained[:, ink] = np.maximum(explained[:, ink], credits[-1])
        first += len(figure.nearness)
    return explained, tuple(credits)
