"""Block out one object from what the network sees: votes become parts, which are fitted to the ink and joined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import Template
from ..core.reading import Body, Reading
from ..core.view import View
from ..core.world import moved
from .alternatives import with_alternatives
from .camera import centred
from .contact import aligned, connected, in_one_piece
from .evidence import Evidence
from .fit import fit
from .hollows import hollowed
from .naming import named, rigid
from .objective import askew
from .render import Layers
from .rows import in_rows
from .search import search
from .strokes import with_strokes
from .symmetry import paired, pruned

PASSES = False, True


def block_out(evidence: Evidence, templates: Sequence[Template]) -> Reading | None:
    """The object in one piece, or none if the network sees no part."""
    reach = evidence.drawing.tolerance
    for last in PASSES:
        candidates = search(evidence) if len(evidence.surface.pixels) else []
        if not candidates:
            return None
        state = fit(paired(candidates, evidence.view), evidence, (0, 0, 2 * reach))
        state = fit(pruned(state, evidence), evidence, (2 * reach, 1.5 * reach))
        if not last:
            evidence = _corrected(evidence, state.bodies, state.view)
    state = replace(state, blocks=tuple(named(block, templates) for block in state.blocks))
    state = fit(in_rows(aligned(state)), evidence, (1.5 * reach, reach))
    solids = [rigid(body) for body in connected(state, evidence)]
    bodies = hollowed(solids, _corrected(evidence, solids, state.view))
    bodies = with_strokes(in_one_piece(bodies) if len(bodies) > len(solids) else solids, state.view, evidence)
    bodies = tuple(with_alternatives(body, state.view, evidence.maps.is_flat) for body in bodies)
    view, shift = centred(state.view)
    return Reading(view, tuple(moved(body, 1, np.eye(3), shift) for body in bodies))


def _corrected(evidence: Evidence, bodies: list[Body], view: View) -> Evidence:
    """The evidence with the view of a first model, whose symmetry has fixed depths that the network only guessed."""
    layers, surface = Layers.of(bodies, view), evidence.surface
    faces, nearness = (picture[surface.pixels] for picture in layers.whole)
    owners = layers.mesh.owners[faces]
    weights = (
        (faces >= 0)
        * (1 - askew(layers.normals[faces], surface.normals))
        * (np.bincount(owners)[owners] / 100 + 1) ** -0.5
    )
    return evidence.corrected(view, nearness, weights * (1 - surface.cutter))
