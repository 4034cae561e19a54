"""Balls, domes, rings and handles: shapes whose outlines are arcs."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.arrays import cross2, dot, norm, unit
from ...core.fit import Candidates
from .evidence import AXES, LARGEST_RADIUS, Evidence, pointing, seeds

AT_TIP = 0.3, 0.5  # in radii: how far across and along its axis an outline may start from a rim's tip
TUBE_SHARES = (0.12, 0.22, 0.35)  # of a bend's radius: the thicknesses that a handle is tried with
ASPECTS = np.geomspace(0.3, 2.2, 34)[:, None]  # of an oval: its height over its width
BULGES, LEAST_BULGE = 0.4, 0.3  # the cosine to an axis that an arc may bulge along, and how far it has to, in radii


def propose(evidence: Evidence) -> Iterator[Candidates]:
    yield from _from_ovals(evidence)
    yield from _domes(evidence)
    yield _handles(evidence)


def _from_ovals(evidence: Evidence) -> Iterator[Candidates]:
    """An arc of a level oval is the outline of a ball, squashed or not, of a dome, or of a ring that lies flat."""
    arcs, view = evidence.arcs, evidence.view
    forms = np.broadcast_to(
        np.stack([ASPECTS**2, 0 * ASPECTS, 1 + 0 * ASPECTS], axis=2), (len(ASPECTS), len(arcs.weights), 3)
    )
    errors = arcs.errors(forms) * (1 + np.abs(np.log(ASPECTS)))
    best = errors.argmin(0), np.arange(len(arcs.weights))
    centres, levels = arcs.ellipses(forms[best])
    tall = np.sqrt(np.abs(levels))
    wide = tall / ASPECTS[best[0], 0]
    fits = (errors[best] < evidence.drawing.tolerance) & (arcs.weights > wide) & (wide < LARGEST_RADIUS)
    centres, wide, tall = view.rays(centres[fits])[0], wide[fits], tall[fits]
    sine, up = np.abs(unit(view.eye - view.convergence * centres)[:, 2]), AXES[2]

    radii = (wide + tall) / 2
    yield seeds("sphere", radii[:, None], centres - radii[:, None] * up)
    half = np.sqrt(np.maximum(tall**2 - (wide * sine) ** 2, 0) / (1 - sine**2 + 1e-9))
    yield seeds("spheroid", np.c_[wide, 2 * half], centres - half[:, None] * up)
    # A dome's outline and the near half of its rim are much like one oval, with the same top.
    sunk = ((tall - wide) / np.sqrt(1 - sine**2 + 1e-9))[:, None] * up
    yield seeds("hemisphere", wide[:, None], centres + sunk)[tall < wide]
    ring = (wide - tall) / (1 - sine + 1e-9)
    yield seeds("torus", np.c_[ring, wide - ring], centres - (wide - ring)[:, None] * up)


def _domes(evidence: Evidence) -> Iterator[Candidates]:
    """An arc that spans a rim from tip to tip."""
    view, rims, arcs = evidence.view, evidence.rims, evidence.arcs
    page = view.project(rims.centres)
    heading = view.heading(page, AXES[rims.axes])
    offsets = arcs.points - page[:, None, None]
    aside = cross2(unit(heading)[:, None, None], offsets) / rims.radii[:, None, None]
    ahead = dot(unit(heading)[:, None, None], offsets)
    at_tip = (np.abs(np.abs(aside) - 1) < AT_TIP[0]) & (np.abs(ahead) < AT_TIP[1] * rims.radii[:, None, None])
    over = (np.abs(aside).max(2) < 1 + AT_TIP[0]) & (np.abs(aside).min(2) < 1 - AT_TIP[0])
    i, j = np.nonzero(at_tip[..., [0, -1]].any(2) & over & (rims.arcs[:, None] != np.arange(len(arcs.weights))))
    innermost = np.abs(aside[i, j]).argmin(1)
    rise = ahead[i, j, innermost] / np.sqrt(1 - aside[i, j, innermost] ** 2)
    shortening = np.minimum(norm(heading[i]), 1)
    heights = np.sqrt(np.maximum(rise**2 - rims.radii[i] ** 2 * (1 - shortening**2), 0)) / shortening
    rotations = pointing(rims.axes[i], rise)
    yield seeds("dome", np.c_[rims.radii[i], heights], rims.centres[i], rotations)
    yield seeds("hemisphere", rims.radii[i, None], rims.centres[i], rotations)


def _handles(evidence: Evidence) -> Candidates:
    """An arc about an axis is the inner or the outer outline of half a ring, which bulges the way that the arc does."""
    rims = evidence.rims
    normals = AXES[rims.axes]
    bulge = evidence.view.lift(evidence.arcs.middles[rims.arcs], normals, rims.centres) - rims.centres
    which, axes = np.nonzero((np.abs(unit(bulge)) > BULGES) & (norm(bulge) > LEAST_BULGE * rims.radii)[:, None])
    outward = AXES[axes] * np.sign(bulge[which])
    rotations = np.stack([np.cross(normals[which], outward), normals[which], outward], axis=2)
    shares = np.array([*TUBE_SHARES, *np.negative(TUBE_SHARES)])
    bends = rims.radii[which, None] / (1 + shares)
    sizes = np.stack([bends, bends * np.abs(shares)], axis=2).reshape(-1, 2)
    return seeds(
        "handle", sizes, rims.centres[which].repeat(len(shares), axis=0), rotations.repeat(len(shares), axis=0)
    )
