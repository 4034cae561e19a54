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
from .hints import with_hints
from .hollows import hollowed
from .naming import named, rigid
from .objective import askew, misfit, price, undrawn_of
from .render import Layers
from .rods import as_rods
from .rows import in_rows
from .search import MANY, SETTLED, Candidate, search
from .state import State
from .strokes import with_strokes
from .symmetry import paired, pruned
from .votes import FEWEST, Vote

PASSES = 3  # the last is for a model of many parts, if the one before has gained
SETTLED_GAIN = 0.03  # as a share of the cost
HOPELESS = 0.8  # no pass follows one that costs this much for each pixel


def block_out(evidence: Evidence, templates: Sequence[Template]) -> Reading | None:
    """The object in one piece, or none if the network sees no part."""
    reach = evidence.drawing.tolerance
    tried, (evidence, start) = list[tuple[float, State, Evidence]](), with_hints(evidence, templates)
    start += as_rods(evidence)
    for _ in range(PASSES):
        if not (candidates := search(evidence, start)):
            break
        state = _settled(paired(candidates, evidence), evidence)
        evidence = _corrected(evidence, state.bodies, state.view)
        start = _as_candidates(state, evidence)
        tried.append((_cost(state, evidence), state, evidence))
        cost = tried[-1][0]
        is_settled = len(tried) > 1 and (len(start) < MANY or cost > (1 - SETTLED_GAIN) * tried[-2][0])
        if is_settled or cost > HOPELESS * evidence.worth.sum():
            break
    if not tried:
        return None
    _, state, evidence = min(tried, key=lambda one: one[0])
    state = replace(state, blocks=tuple(named(block, templates) for block in state.blocks))
    state = fit(in_rows(aligned(state)), evidence, (1.5 * reach, reach))
    solids = [rigid(body) for body in connected(state, evidence)]
    bodies = hollowed(solids, _corrected(evidence, solids, state.view))
    bodies = in_one_piece(bodies) if len(bodies) > len(solids) else solids
    bodies = [
        with_alternatives(body, state.view, evidence.maps.is_flat)
        for body in with_strokes(bodies, state.view, evidence)
    ]
    view, shift = centred(state.view)
    return Reading(view, tuple(moved(body, 1, np.eye(3), shift) for body in bodies))


def _settled(state: State, evidence: Evidence) -> State:
    """Fitted to its votes, rid of what earns nothing, and fitted to the ink."""
    reach = evidence.drawing.tolerance
    state = pruned(fit(state, evidence, (0, 0, 2 * reach, 1.5 * reach)), evidence)
    return fit(state, evidence, (1.5 * reach,))


def _as_candidates(state: State, evidence: Evidence) -> list[Candidate]:
    """The bodies that show, each with the votes of the pixels at which it does."""
    layers, surface = Layers.of(state.bodies, state.view, state.mesh), evidence.surface
    faces = layers.whole[0][surface.pixels]
    owners, found = np.where((faces >= 0) & (surface.cutter < 0.5), layers.mesh.owners[faces], -1), []
    for i, (body, seen) in enumerate(zip(map(rigid, state.bodies), state.seen, strict=True)):
        if seen and seen.is_given:
            found.append(replace(seen, vote=Vote.on(body, seen.vote.surface), body=body))
        elif (own := owners == i).sum() >= FEWEST:
            found.append(Candidate(Vote.on(body, surface[own]), body, price(body, evidence)))
    return found


def _cost(state: State, evidence: Evidence) -> float:
    layers = Layers.of(state.bodies, state.view, state.mesh)
    prices = sum(price(block.body, evidence) * len(block.mirrors) ** 0.5 for block in state.blocks)
    return misfit(evidence, layers, layers.keys(), leeway=SETTLED).sum() + undrawn_of(layers, evidence).sum() + prices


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
