"""Cylinders and cones: a rim with another rim or an outline, or two outlines side by side."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Floats, Ints, cross2, dot, norm, unit
from ...core.fit import Candidates
from .evidence import AXES, Evidence, pointing, seeds

UNSEEN_DEPTH = 0.08  # plus its width, for a lone rim, which is most often a hole's
NEARLY_STRAIGHT = 0.25  # radii that differ by less than this share may be a cylinder's
POINTED = 0.15  # a smaller share than this may be an apex
WIDEST_BAR = 0.3  # that is taken for round on its two outlines alone
TAPERED = 0.08  # radii that differ by less than this share are no frustum's
AT_TIP, BESIDE_TIP = (0.7, 1.05), 0.4  # in radii: how far out from the axis an outline starts, and how far along it
ALONG = 0.4  # the least cosine between an outline and its axis
LOW_CONE = 0.3  # in radii: the least distance of its outlines' feet from its axis
ABREAST = 0.35  # of their length: how far one outline of a bar may be ahead of the other
OFF_AXIS = 0.1  # in radii, beyond the reach: how far a rim may be from another's axis


def propose(evidence: Evidence) -> Iterator[Candidates]:
    rims = evidence.rims
    lone = (
        np.arange(len(rims.radii)),
        -np.sign(evidence.view.eye[rims.axes]) * (UNSEEN_DEPTH + 2 * rims.radii),
        rims.radii,
    )
    which, heights, far_radii = map(np.concatenate, zip(_to_rims(evidence), _to_outlines(evidence), lone, strict=True))
    centres, radii, rotations = rims.centres[which], rims.radii[which], pointing(rims.axes[which], heights)
    sizes, ratio = np.c_[radii, np.abs(heights), far_radii], far_radii / radii
    for template, count, fitting in (
        ("cylinder", 2, np.abs(ratio - 1) < NEARLY_STRAIGHT),
        ("cone", 2, ratio < POINTED),
        ("cone_frustum", 3, (ratio > POINTED / 2) & (np.abs(ratio - 1) > TAPERED)),
    ):
        yield seeds(template, sizes[fitting, :count], centres[fitting], rotations[fitting])
    if len(evidence.arcs.weights):  # where nothing is drawn round, two lines side by side are a board
        yield _bars(evidence)


def _to_rims(evidence: Evidence) -> tuple[Ints, Floats, Floats]:
    """For rims on one axis: the first, the distance to the second, and its radius."""
    view, rims = evidence.view, evidence.rims
    page = view.project(rims.centres)
    aside = cross2(unit(view.heading(page, AXES[rims.axes]))[:, None], page - page[:, None])
    leeway = evidence.reach + OFF_AXIS * np.maximum(rims.radii[:, None], rims.radii)
    i, j = np.nonzero(np.triu(rims.axes[:, None] == rims.axes, 1) & (np.abs(aside) < leeway))
    heights = evidence.distance(rims.centres[i], AXES[rims.axes[i]], page[j])
    return i, heights, rims.radii[j] * view.shrinkage(rims.centres[i] + heights[:, None] * AXES[rims.axes[i]])


def _to_outlines(evidence: Evidence) -> tuple[Ints, Floats, Floats]:
    """For lines that leave a rim near its tips: the rim, and the height and radius at the line's other end."""
    view, rims = evidence.view, evidence.rims
    chords = np.concatenate([evidence.segments.ends, evidence.arcs.points[:, [0, -1]]])
    lines, axes = np.concatenate([chords, chords[:, ::-1]]), AXES[rims.axes]
    page = view.project(rims.centres)
    heading = unit(view.heading(page, axes))[:, None]
    start, stop = lines[:, 0] - page[:, None], lines[:, 1] - page[:, None]
    side, radii = cross2(heading, start), rims.radii[:, None]
    at_tip = (np.abs(side) > AT_TIP[0] * radii - evidence.reach) & (np.abs(side) < AT_TIP[1] * radii + evidence.reach)
    at_tip &= np.abs(dot(heading, start)) < BESIDE_TIP * radii + evidence.reach
    far_radii = cross2(heading, stop) * np.sign(side)
    at_tip &= (far_radii > -evidence.reach) & (np.abs(dot(heading, unit(stop - start))) > ALONG)
    # The outlines of a low cone leave its rim far from the tips, and meet on its axis.
    to_apex = (
        (np.abs(far_radii) < evidence.reach)
        & (np.abs(side) > LOW_CONE * radii)
        & (norm(start) < radii + evidence.reach)
    )
    i, j = np.nonzero(at_tip | (to_apex & (dot(heading, stop - start) > 0)))
    heights = evidence.distance(rims.centres[i], axes[i], lines[j, 1])
    return i, heights, np.maximum(far_radii[i, j], 0) * view.shrinkage(rims.centres[i] + heights[:, None] * axes[i])


def _bars(evidence: Evidence) -> Candidates:
    """Cylinders between pairs of lines that run along one axis, with no third line between them."""
    view, segments = evidence.view, evidence.segments
    offset = segments.middles - segments.middles[:, None]
    apart, longer = cross2(segments.tangents[:, None], offset), np.maximum(segments.lengths[:, None], segments.lengths)
    beside = (np.abs(dot(segments.tangents[:, None], offset)) < ABREAST * longer) & (norm(offset) > 0)
    beside = beside[..., None] & evidence.runs[:, None] & evidence.runs
    ways = np.stack(
        [
            np.where(beside & (way * apart > evidence.reach / 2)[..., None], np.abs(apart)[..., None], np.inf)
            for way in (1, -1)
        ]
    )
    way, i, axes = np.nonzero(ways.min(2, initial=np.inf) < WIDEST_BAR)
    j = ways[way, i, :, axes].argmin(1) if len(i) else i
    centres = view.rays((segments.middles[i] + segments.middles[j]) / 2)[0]
    ends = np.concatenate([segments.ends[i], segments.ends[j]], axis=1)
    heights = evidence.distance(centres[:, None], AXES[axes][:, None], ends)
    sizes = np.c_[np.abs(apart[i, j]) / 2, np.ptp(heights, axis=1)]
    return seeds("cylinder", sizes, centres + heights.min(1)[:, None] * AXES[axes], pointing(axes, sizes[:, 1]))
