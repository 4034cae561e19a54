"""Mirror images of parts already found, for a leg or a hole that shows too little to be found by itself."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from ...core.arrays import Floats, norm
from ...core.reading import Body
from ..energy import prices
from ..energy.layout import Layout

EVIDENCE = 0.03  # a copy has to lower the picture's cost by this much, or with a reason to be there, raise it by less
LOPSIDED = 0.03  # a body whose vertices lie this share of it off its middle is not its own mirror image
OFF_CENTRE = 0.6  # a body nearer to the middle than this share of its size would run into its copy
SWALLOWED = 0.5  # the share of a solid that is inside a copy
SAME_PLACE = 0.35  # of a body's size
SAME_GAP = 0.05  # of its size: a thin body that is this far from another is not in its place


def with_copies(layout: Layout) -> Layout:
    """Adds each mirror image that the ink speaks for, or that it allows and a pattern or the balance calls for."""
    solids = [figure.body for figure in layout.figures if not figure.body.cutter]
    middle = max(solids, key=lambda body: body.size[:2].prod()).bounds.mean(0)
    for figure, axis in product(layout.figures, (0, 1)):
        bodies, copy = [f.body for f in layout.figures], _mirrored(figure.body, axis, middle)
        if not copy or _is_taken(copy, bodies) or min(map(copy.gap_to, solids)) > figure.page.tolerance:
            continue
        completes_four = _completes_four(figure.body, axis, middle, bodies)
        is_called_for = completes_four or _steadies(copy, axis, middle, bodies, 2 * figure.page.tolerance)
        allowance = EVIDENCE + prices.unseen(copy) if is_called_for else -EVIDENCE
        tried = Layout.of([*layout.figures, replace(figure, body=copy)])
        # Its lines may have been misread as another part's, which is then needless.
        if completes_four and tried.figures[-1] in (pruned := tried.pruned()).figures:
            tried = pruned
        layout = tried if tried.misfit < layout.misfit + allowance else layout
    return layout


def _mirrored(body: Body, axis: int, middle: Floats) -> Body | None:
    """The body moved to its mirror image's place, if it is its own mirror image and lies to one side."""
    own, size = body.bounds.mean(0), np.ptp(body.bounds[:, axis])
    if abs(body.vertices[:, axis].mean() - own[axis]) > LOPSIDED * size or abs(own - middle)[axis] < OFF_CENTRE * size:
        return None
    return replace(body, position=body.position + 2 * (middle - own) * (np.arange(3) == axis))


def _is_taken(copy: Body, bodies: list[Body]) -> bool:
    """Whether a body of about its size is already about there, or a smaller solid is inside it."""
    size = norm(copy.size)
    return any(
        (norm(body.bounds - copy.bounds).max() < SAME_PLACE * size and body.gap_to(copy) < SAME_GAP * size)
        or (not (copy.cutter or body.cutter) and body.share_in(copy) > SWALLOWED)
        for body in bodies
    )


def _completes_four(body: Body, axis: int, middle: Floats, bodies: list[Body]) -> bool:
    """The other two corners of the rectangle have such a body."""
    beside = _mirrored(body, 1 - axis, middle)
    opposite = beside and _mirrored(beside, axis, middle)
    return bool(beside and opposite and _is_taken(beside, bodies) and _is_taken(opposite, bodies))


def _steadies(copy: Body, axis: int, middle: Floats, bodies: list[Body], leeway: float) -> bool:
    """The object stands on bodies like this alone, and most of them are on the other side."""
    solids = [body for body in bodies if not body.cutter]
    ground = min(body.bounds[0, 2] for body in solids) + leeway
    feet = np.array([body.bounds for body in solids if body.bounds[0, 2] < ground])
    all_alike = np.abs(np.ptp(feet, axis=1) - copy.size).max() < leeway
    this_side = ((feet[:, :, axis] - middle[axis]) * (copy.position - middle)[axis] > 0).any(1)
    return bool(not copy.cutter and copy.bounds[0, 2] < ground and all_alike and this_side.mean() < 0.5)
