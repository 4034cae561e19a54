"""Draw figures with hidden lines removed, and price the difference from the sketch.

Each function takes a slide along the rays for each figure, as an array of one or of d values, and answers for all d.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import prices
from .figure import NOTHING, Figure, Hits

SEAM = np.cos(np.radians(25))  # two surfaces that meet more gently than this are one


@dataclass(frozen=True, eq=False)
class Picture:
    shows: Bools  # (d, samples): the samples of all figures, one figure after another
    explained: Floats  # (d, ink): from 0 to 1
    credits: tuple[Floats, ...]  # each figure's part in that, for the ink that it claims
    undrawn: Floats  # (d, figures): the price of each one's edges that should show and were not drawn
    cost: Floats  # (d,)


def draw(figures: Sequence[Figure], slides: Sequence[Floats], cuts: Bools) -> Picture:
    """`cuts` (d, figures, figures) says which figure is subtracted from which."""
    page = figures[0].page
    probes = np.concatenate([figure.probes for figure in figures]).reshape(-1, 2)
    firsts = np.cumsum([0, *(len(figure.normals) for figure in figures)])
    hits = [
        _slid(f.hits(probes), s, first, page.view.convergence)
        for f, s, first in zip(figures, slides, firsts, strict=False)
    ]
    own = [
        _nearer(figure.nearness, slide, page.view.convergence) for figure, slide in zip(figures, slides, strict=True)
    ]
    nearness = np.concatenate([np.broadcast_to(z, (len(cuts), z.shape[1])) for z in own], axis=1).repeat(2, axis=1)
    leeway = np.concatenate([figure.leeway for figure in figures])
    normals = np.concatenate([-figure.normals if figure.body.cutter else figure.normals for figure in figures])

    surface, face, hollowed = _first_surface(figures, hits, cuts, leeway)
    gap, room = surface - nearness, leeway[face]
    covered, on_surface = gap > room, np.abs(gap) <= room
    counts = [len(figure.nearness) for figure in figures]
    is_cutter = np.repeat([figure.body.cutter for figure in figures], counts)
    shows = _either(on_surface) & (_either(hollowed) | ~is_cutter)
    seam = _both(on_surface) & ((normals @ normals.T) > SEAM)[face[:, ::2], face[:, 1::2]]
    touching, buried, nibbled = _among_others(figures, hits, nearness, leeway)
    hidden = ~shows & _either(covered) & (~is_cutter | (touching & cuts.any(2).repeat(counts, axis=1)))
    due = prices.UNDRAWN * (shows & ~seam & ~_either(covered)) * np.where(nibbled, np.float32(0.5), np.float32(1))
    if page.see_through:
        due = due + prices.UNDRAWN_HIDDEN * (hidden & np.where(is_cutter, buried, ~touching & ~nibbled))
    as_visible = shows * np.where(seam, np.float32(prices.SEAM_CREDIT), np.float32(1))
    as_hidden = hidden * np.where(buried & ~is_cutter, np.float32(prices.BURIED_CREDIT), np.float32(1))
    explained, credits = _explained(figures, as_visible, as_hidden)
    starts = np.cumsum([0, *counts[:-1]])
    undrawn = np.add.reduceat(due * np.concatenate([figure.owed for figure in figures]), starts, axis=1)
    # A solid that is all but wholly inside others adds nothing, however well its edges lie on their surfaces.
    seen = shows | (hidden & page.see_through)
    sunk, total = np.add.reduceat([seen & touching & ~nibbled & ~is_cutter, seen], starts, axis=2, dtype=np.float32)
    undrawn += np.clip(6 * sunk / (total + 1e-3) - 4.8, 0, 1) * [
        prices.SUNK * f.inked @ f.samples.lengths for f in figures
    ]
    cost = (1 - explained) @ page.ink.weights + undrawn.sum(1)
    return Picture(seen, explained, credits, undrawn, cost)


def _either(probes: Bools) -> Bools:
    return probes[:, ::2] | probes[:, 1::2]


def _both(probes: Bools) -> Bools:
    return probes[:, ::2] & probes[:, 1::2]


def _nearer(nearness: Floats, slide: Floats, convergence: float) -> Floats:
    slide = slide[:, None].astype(np.float32)
    return (nearness + slide) / (1 - slide * np.float32(convergence))


def _slid(hits: Hits, slide: Floats, first_face: int, convergence: float) -> Hits:
    near, far = _nearer(hits.near, slide, convergence), _nearer(hits.far, slide, convergence)
    return Hits(near, hits.near_face + first_face, far, hits.far_face + first_face)


def _first_surface(
    figures: Sequence[Figure], hits: list[Hits], cuts: Bools, leeway: Floats
) -> tuple[Floats, Ints, Bools]:
    """The nearness and the face of what each probe sees, and whether it has passed through a cut.

    Skin no thicker than the leeway is no skin.
    """
    surface, face = np.full((1, hits[0].near.shape[1]), NOTHING), np.zeros((1, 1), int)
    hollowed = np.zeros(surface.shape, bool)
    solids = [i for i, figure in enumerate(figures) if not figure.body.cutter]
    for i in sorted(solids, key=lambda i: len(hits[i].near)):
        near, near_face = hits[i].near, hits[i].near_face
        cutters = np.flatnonzero(cuts[:, :, i].any(0)).tolist()
        for j in cutters + cutters[-2::-1]:  # there and back, since a ray may pass them in any order
            opened = cuts[:, j, i, None] & (hits[j].near + leeway[near_face] > near) & (hits[j].far < near)
            through = hits[j].far < hits[i].far + leeway[hits[i].far_face]
            near = np.where(opened, np.where(through, NOTHING, hits[j].far), near)
            near_face, hollowed = np.where(opened, hits[j].far_face, near_face), hollowed | opened
        face, surface = np.where(near > surface, near_face, face), np.maximum(near, surface)
    return surface, face, hollowed


def _among_others(figures: Sequence[Figure], hits: list[Hits], nearness: Floats, leeway: Floats) -> tuple[Bools, ...]:
    """Which samples touch a solid that is not their own, which are deep inside one, and which touch a cutter."""
    touching, buried, nibbled = np.zeros((3, len(nearness), nearness.shape[1] // 2), bool)
    stops = np.cumsum([len(figure.nearness) for figure in figures])
    for figure, hit, stop in zip(figures, hits, stops, strict=True):
        under, over = hit.near - nearness, nearness - hit.far
        above, below = leeway[hit.near_face], leeway[hit.far_face]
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
    plain_hidden = 1.0 if page.see_through and not page.ink.hidden.any() else prices.UNSEEN_CREDIT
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
