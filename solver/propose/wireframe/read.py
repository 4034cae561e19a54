"""The stages of reading a wireframe."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...catalogue import Template
from ...drawing import Drawing
from ...reading import Reading
from ...refine.adjust import Adjusted, adjust
from ...refine.hunches import coplanar_ties, face_hunches
from ...refine.limits import adjust_within_limits
from ...refine.relations import accept, reach_of
from ...view import View
from .belief import USUAL_SPREADS, Belief, Piece, angles_of
from .contacts import join_at_faces
from .examples import best_example
from .faces import face_sets, likeliest, skews
from .graph import Component, components
from .labels import GRID, GRID_SLACK, Hull, find_view
from .lift import best_polyhedron
from .parts import parts_of
from .rounds import Stack, stack_of, turned_piece

LEAST_READ = 0.7  # with less than this share of its lines in closed components, a drawing is no wireframe
USUAL_NOISE = 0.03
OUTLIER = 2.5  # times the noise
SAME_VIEW = np.radians(2)


@dataclass(frozen=True, eq=False)
class _Closed:
    """A component that is closed by faces, in one or more ways, or that is a stack of rims."""

    part: Component
    hulls: list[Hull]
    stack: Stack | None

    def read(self, templates: Sequence[Template], belief: Belief) -> Piece:
        if self.stack:
            return turned_piece(self.stack, belief)
        pieces = [self.example(templates, belief), best_polyhedron(self.hulls, belief, belief.slack)]
        return min(filter(None, pieces), key=lambda piece: piece.cost)

    def example(self, templates: Sequence[Template], belief: Belief) -> Piece | None:
        straight = self.hulls and not self.part.curves.any()
        return best_example(self.part, self.hulls[0].faces, templates, belief) if straight else None


def read_wireframe(drawing: Drawing, lens: View | None, templates: Sequence[Template]) -> list[Reading]:
    """The reading of a drawing that shows every edge, or none. `lens` is a known perspective, if there is one."""
    closed, belief = _close(components(drawing), lens or View(np.eye(3)))
    if not closed or sum(len(c.part.edges) for c in closed) < LEAST_READ * sum(e.weight == 1 for e in drawing.edges):
        return []
    belief, pieces = _first_reading(closed, templates, belief)
    if len(pieces) > 1 or pieces[0].body.shape.template in (None, "revolution", "dome"):
        belief = _learnt(belief, adjust(Reading(belief.view, tuple(piece.body for piece in _weighed(pieces, belief))), steps=2))
        pieces = [component.read(templates, belief) for component in closed]
    return [_assembled(_weighed(pieces, belief), drawing.links, belief)]


def _close(parts: list[Component], lens: View) -> tuple[list[_Closed], Belief]:
    """The components that can be solids, and a first guess at the noise from edges that should be parallel."""
    sets = [face_sets(part) for part in parts]
    stacks = [None if faces else stack_of(part) for part, faces in zip(parts, sets, strict=True)]
    quads = [tuple(face for face in faces[0] if len(face) == 4) if faces else () for faces in sets]
    between = [skews(part, faces) for part, faces in zip(parts, quads, strict=True)]
    off = np.concatenate([[], *between, *(stack.skews for stack in stacks if stack)])
    # About two in three such pairs are parallel, so their lower two fifths are a normal spread's lower three fifths.
    belief = (
        Belief(lens, max(float(np.quantile(off, 0.4)) / 0.7, 1e-3)) if len(off) > 2 else Belief(lens, USUAL_NOISE, 3.0)
    )
    closed = [
        _Closed(part, [Hull(part, faces) for faces in likeliest(part, options, belief.noise)], stack)
        for part, options, stack in zip(parts, sets, stacks, strict=True)
        if options or stack
    ]
    return closed, belief


def _first_reading(closed: list[_Closed], templates: Sequence[Template], belief: Belief) -> tuple[Belief, list[Piece]]:
    """Read all components in the view that their edges vote for, and in the one that the largest's template gives."""
    rims = sum((c.stack.costs(belief, GRID, GRID_SLACK).min(1) for c in closed if c.stack), np.zeros(len(GRID)))
    voted = find_view([c.hulls[0] for c in closed if c.hulls], belief, rims)
    example = closed[0].example(templates, belief)
    if len(closed) == 1 and example:
        plain = best_polyhedron(closed[0].hulls, replace(belief, angles=voted.angles), voted.slack)
        if plain and plain.cost + belief.surprise(plain.angles) < example.cost:
            return voted, [plain]
        return _seen_as(example, belief)
    beliefs = [voted]
    if example and (np.abs(example.angles - voted.angles) > SAME_VIEW + voted.spreads).any():
        beliefs.append(replace(voted, angles=example.angles))
    readings = [(each, [component.read(templates, each) for component in closed]) for each in beliefs]
    return min(readings, key=lambda reading: belief.surprise(reading[0].angles) + sum(p.cost for p in reading[1]))


def _seen_as(piece: Piece, belief: Belief) -> tuple[Belief, list[Piece]]:
    """A lone piece in the view that it chose."""
    chosen = replace(belief, angles=piece.angles)
    turn = chosen.view.rotation.T @ belief.view.rotation
    bodies = [replace(body, position=turn @ body.position) for body in (piece.body, *piece.body.alternatives)]
    if piece.loose:
        bodies[0] = replace(bodies[0], rotation=(turn @ bodies[0].rotation).round(12))
    return chosen, [replace(piece, body=replace(bodies[0], alternatives=tuple(bodies[1:])))]


def _weighed(pieces: list[Piece], belief: Belief) -> list[Piece]:
    """A piece that fits far worse than the others is misread, or no simple solid, and must not bend them."""
    most = OUTLIER * max(belief.noise, sorted(piece.noise for piece in pieces)[(len(pieces) - 1) // 2])
    weighed = []
    for piece in pieces:
        marks = replace(piece.body.marks, weights=piece.body.marks.weights / max(piece.noise / most, 1) ** 2)
        weighed.append(replace(piece, body=replace(piece.body, marks=marks)))
    return weighed


def _learnt(belief: Belief, adjusted: Adjusted) -> Belief:
    """What a joint fit says of the view and the noise."""
    spreads = np.minimum(np.sqrt(np.abs(adjusted.covariance.diagonal()[-6:-3])) + 1e-3, USUAL_SPREADS)
    angles = angles_of(adjusted.reading.view.rotation)
    return replace(belief, angles=angles, spreads=spreads, noise=adjusted.noise, doubt=0.3)


def _assembled(pieces: list[Piece], links: Floats, belief: Belief) -> Reading:
    """The pieces joined in depth and fitted as one, with each plain polyhedron split into parts."""
    assembly = join_at_faces(pieces, links, belief)
    adjusted = adjust_within_limits(Reading(belief.view, tuple(assembly.bodies), tuple(assembly.ties), True))
    if all(body.shape.template for body in assembly.bodies):
        return adjusted.reading
    hunches = face_hunches(adjusted.reading.bodies, reach_of(adjusted))
    reading = accept(adjusted, (h for h in hunches if h.tie[0][0] == h.tie[1][0])).reading
    bodies = [
        part
        for piece, body in zip(pieces, reading.bodies, strict=True)
        for part in ([body] if body.shape.template else parts_of(piece, body, reading.view))
    ]
    return replace(reading, bodies=tuple(bodies), ties=coplanar_ties(bodies))
