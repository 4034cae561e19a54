"""Move rough candidates onto the ink, and drop the poor and the repeated ones."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.fit import Candidates, fit
from ...core.lines import Samples, sample_lines
from ..energy.page import Page

SAMPLES = 48
# The fit's rounds: ink attracts from so many tolerances, and at least so far for round shapes, whose seeds are rougher.
PULLS = ((1.6, 0.025), (1.0, 0.012))
DAMPING = 3e-3  # keeps a side that no ink holds where the proposer put it
UNSEEN_TRUST = 0.25  # in a drawing without hidden edges, ink on a far edge is a hollow's or mere chance
LEAST_INKED = 0.2  # of a candidate's lines
APART_BEFORE, APART_AFTER = 0.5, 0.8  # in tolerances: candidates nearer than this are one, before the fit and after it
MOST_OF_A_SHAPE = 2500  # a tangle of lines suggests more, and gets a sample of them
LEAN = 4  # a body's middle moves little when its shape changes, so that counts this many times


def lines_of(candidates: Candidates, page: Page) -> Samples:
    return sample_lines(candidates.shape, page.view.project(candidates.vertices), SAMPLES, see_through=True)


def totals(groups: Ints, values: Floats) -> Floats:
    """For each of the values (b, n), the sum of those in its row that are in its group."""
    groups = groups + (groups.max() + 1) * np.arange(len(groups))[:, None]
    return np.bincount(groups.ravel(), values.ravel())[groups]


def settled(candidates: Candidates, page: Page) -> Candidates:
    candidates = candidates[_distinct(candidates, page, np.zeros(len(candidates)), APART_BEFORE)]
    for pull, least in PULLS:
        samples = lines_of(candidates, page)
        which, quality = page.ink.match(samples, max(pull * page.tolerance, least * candidates.shape.curved))
        lines = candidates.shape.lines[samples.edges]
        # A line that is on ink only in parts may be so by chance.
        whole = totals(lines, quality) / totals(lines, np.ones_like(quality))
        trust = quality * whole**2 * np.where(samples.facing | page.see_through, 1, UNSEEN_TRUST)
        inked, length = (quality * samples.lengths).sum(1), samples.lengths.sum(1)
        good = inked > LEAST_INKED * length
        candidates = fit(
            page.view, candidates[good], page.ink.correspondences(samples, which, trust)[good], damping=DAMPING
        )
        sound = candidates.valid & (np.ptp(candidates.vertices, axis=1).min(1, initial=1) > page.tolerance)
        candidates, merit = candidates[sound], (2 * inked - length)[good][sound]
        if not len(candidates):
            return candidates
    return candidates[_distinct(candidates, page, merit, APART_AFTER)]


def _distinct(candidates: Candidates, page: Page, merit: Floats, apart: float) -> Ints:
    """The candidates that have no better one drawn within `apart` tolerances of them."""
    from scipy.spatial import KDTree

    if len(candidates) < 3:
        return np.arange(len(candidates))
    vertices, project = candidates.vertices, page.view.project
    low, high = vertices.min(1), vertices.max(1)
    size, lean = (high - low) / page.view.shrinkage(low)[:, None], project(vertices.mean(1)) - project((low + high) / 2)
    signature = np.c_[project(low), project(high), size, LEAN * lean] / (apart * page.tolerance)
    order = np.argsort(-merit, kind="stable")
    order = order[np.sort(np.unique(np.round(signature[order]), axis=0, return_index=True)[1])]
    order = order[:: 1 + len(order) // MOST_OF_A_SHAPE]
    kept = np.ones(len(order), bool)
    for better, worse in sorted(KDTree(signature[order]).query_pairs(1, p=np.inf)):
        kept[worse] &= not kept[better]
    return order[kept]
