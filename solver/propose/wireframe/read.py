"""The stages of reading a wireframe."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...catalogue import FREE_FORMS, Template
from ...catalogue.skin import volume
from ...core.arrays import Floats
from ...core.drawing import Drawing
from ...core.planes import coplanar_constraints
from ...core.reading import Reading
from ...core.view import Loose, View, angles_of
from ...refine.adjust import Adjusted, adjust
from ...refine.candidates import face_candidates
from ...refine.relations import accept, reach_of
from ...refine.template_fits import independent
from .assembly import Assembly, join_at_faces
from .axes import share_axes
from .bars import leaning, seat_bars
from .belief import USUAL_SPREADS, Belief, Piece
from .labels import GRID_SLACK, find_view, views_to_try
from .lift import best_polyhedron
from .parts import blocks_of
from .proximity import gather
from .seats import profile_of
from .solids import Solids, solids_of
from .wholes import CLEAN_COST, SURE_COST, Other, second_opinion, whole_of

OUTLIER = 2.5  # times the noise
GUESS_WORTH = 2  # an earlier guess at the noise counts as this many spare correspondences
FLAT = 1e-8  # a body with no more volume than this was read from lines that show no depth
SHEET = 0.2  # in tolerances: a thinner body is one face of a part that tracing has broken up
SAME_VIEW = np.radians(2)
ROUNDED = 0.06  # an edge that strays from its chord by this share of it has a round stretch, not just a slight bend


def read_wireframe(drawing: Drawing, lens: View | None, templates: Sequence[Template]) -> Reading | None:
    """The reading of a drawing that shows every edge, or none. `lens` is what is known of the view."""
    solids = solids_of(drawing, lens or View(np.eye(3)), templates)
    if solids is None:
        return None
    if worst := _worst_as_one_curved_solid(solids, drawing):
        whole = whole_of(range(len(drawing.edges)), drawing, solids.belief.lens, templates, worst)
        if whole and whole.bodies[0].shape.template not in FREE_FORMS:
            return whole
    belief, pieces, assembly = _joined(solids, drawing.links, templates)
    if not drawing.trusted and any(map(_doubtful, pieces)):
        return None
    if bars := leaning(assembly, pieces, solids.stacks, belief):
        # What leans says nothing of the view, and has misled the first reading.
        solids = replace(solids, stacks=[s for s in solids.stacks if s not in bars], bars=solids.bars + bars)
        belief, pieces, assembly = _joined(solids, drawing.links, templates)
    if solids.bars:
        seat_bars(assembly, pieces, solids.bars, _learnt(belief, assembly.adjust()))
    gather(assembly)
    reading = _in_parts(assembly.adjust(), pieces)
    if not all(volume(body.vertices, body.shape.faces) > FLAT for body in reading.bodies):
        return None
    if not drawing.trusted and min(body.size.min() for body in reading.bodies) < SHEET * drawing.tolerance:
        return None
    if len(reading.bodies) == len(solids.stacks) == 1 and drawing.trusted:
        stack = solids.stacks[0]
        reading = replace(reading, least_noise=stack.roughness)
        return second_opinion(reading, stack, drawing, templates)
    return reading


def _worst_as_one_curved_solid(solids: Solids, drawing: Drawing) -> float:
    """The cost up to which a curved template is preferred to an extrusion, or to the pieces into which its outlines
    happen to fall. Zero if none need be tried. A ball is a fair reading, so it yields only to a sure one.
    """
    curved = all(any(line.bow > ROUNDED for line in solid.part.lines) for solid in solids.faceted)
    if not (drawing.trusted and curved) or len(drawing.links):
        return 0.0
    if solids.faceted or any(isinstance(solid, Other) for solid in solids.rounded):
        return CLEAN_COST
    return SURE_COST if solids.rounded else 0.0


def _doubtful(piece: Piece) -> bool:
    """Four lines at a corner of no known solid are more often a slip in tracing than an odd shape."""
    return not piece.body.shape.template and piece.part.degrees.max() > 3


def _joined(solids: Solids, links: Floats, templates: Sequence[Template]) -> tuple[Belief, list[Piece], Assembly]:
    """Read each solid, learn the view and the noise from them all, read them again, and join them in depth."""
    belief, pieces = _first_reading(solids, templates)
    square = tuple(piece.body for piece in _weighed(pieces, belief) if not piece.loose)
    if not solids.faceted and all(abs(body.rotation[2, 2]) == 1 and profile_of(body) is not None for body in square):
        # Upright turned parts look the same from all round, so a change of azimuth could only hide their errors.
        belief = replace(belief, lens=replace(belief.lens, loose=belief.lens.loose & ~Loose.AZIMUTH))
    if not square:
        belief = belief.pinned()
    elif len(pieces) > 1 or solids.stacks or not pieces[0].body.shape.template:
        belief = _learnt(belief, adjust(Reading(belief.view, square), steps=2))
        pieces = _weighed(solids.pieces(templates, belief), belief)
    assembly = join_at_faces(pieces, links, solids.touches, belief)
    share_axes(assembly, pieces, belief.noise)
    return belief, pieces, assembly


def _first_reading(solids: Solids, templates: Sequence[Template]) -> tuple[Belief, list[Piece]]:
    """Read all solids in the view that their edges vote for, and in the one that the largest's template gives."""
    usual = solids.belief
    grid = views_to_try(usual)
    rims = sum((stack.costs(usual, grid, GRID_SLACK).min(1) for stack in solids.stacks), np.zeros(len(grid)))
    voted = find_view([solid.hulls[0] for solid in solids.faceted], usual, grid, rims)
    if solids.seams and not solids.faceted and not solids.stacks and Loose.TILT in usual.lens.loose:
        width, height = np.ptp(solids.seams[0].ink, axis=0)
        voted = replace(voted, angles=np.array([voted.angles[0], np.arcsin(min(height / width, 0.95)), 0])).pinned()
    example = solids.faceted[0].example(templates, usual) if solids.faceted else None
    if example and len(solids.faceted + solids.stacks + solids.rounded) == 1:
        plain = best_polyhedron(solids.faceted[0].hulls, replace(usual, angles=voted.angles), voted.slack)
        cost = plain.cost + usual.askew(voted.angles - usual.angles, np.array(plain.noise))
        return (voted, [plain]) if cost < example.cost else _seen_as(example, usual)
    if example is None or (np.abs(example.angles - voted.angles) <= SAME_VIEW + voted.spreads).all():
        return voted, solids.pieces((), voted)  # plain polyhedra are enough to learn the view from
    readings = [(belief, solids.pieces(templates, belief)) for belief in (voted, replace(voted, angles=example.angles))]
    return min(readings, key=lambda reading: usual.surprise(reading[0].angles) + sum(p.cost for p in reading[1]))


def _seen_as(piece: Piece, belief: Belief) -> tuple[Belief, list[Piece]]:
    """A lone piece in the view that it chose."""
    chosen = replace(belief, angles=piece.angles)
    turn = chosen.view.rotation.T @ belief.view.rotation
    bodies = [replace(body, position=turn @ body.position) for body in (piece.body, *piece.body.alternatives)]
    if piece.loose:
        bodies[0] = replace(bodies[0], rotation=(turn @ bodies[0].rotation).round(12))
    return chosen, [replace(piece, loose=False, body=replace(bodies[0], alternatives=tuple(bodies[1:])))]


def _weighed(pieces: list[Piece], belief: Belief) -> list[Piece]:
    """A piece that fits far worse than the others is misread, or no simple solid, and must not bend them."""
    most = OUTLIER * max(belief.noise, sorted(piece.noise for piece in pieces)[(len(pieces) - 1) // 2])
    weighed = []
    for piece in pieces:
        correspondences = replace(
            piece.body.correspondences, weights=piece.body.correspondences.weights / max(piece.noise / most, 1) ** 2
        )
        weighed.append(replace(piece, body=replace(piece.body, correspondences=correspondences)))
    return weighed


def _learnt(belief: Belief, adjusted: Adjusted) -> Belief:
    """What a joint fit says of the view and the noise."""
    spreads = np.minimum(np.sqrt(adjusted.angle_variances) + 1e-3 + belief.least_noise, USUAL_SPREADS)
    angles = angles_of(adjusted.reading.view.rotation)
    spare = max(sum(len(body.correspondences.along) - body.shape.size - 2 for body in adjusted.reading.bodies) - 3, 0)
    noise = adjusted.noise * (belief.noise / adjusted.noise) ** (GUESS_WORTH / (spare + GUESS_WORTH))
    noise = max(noise, belief.least_noise)
    return replace(belief, angles=angles, spreads=spreads, noise=noise, doubt=min(belief.doubt, 0.2 + 2 / (spare + 1)))


def _in_parts(adjusted: Adjusted, pieces: list[Piece]) -> Reading:
    """The reading with each plain polyhedron split into parts, once its level faces have been made so."""
    if all(body.shape.template for body in adjusted.reading.bodies):
        return adjusted.reading
    candidates = face_candidates(adjusted.reading.bodies, reach_of(adjusted), see_through=True)
    reading = accept(
        adjusted, (candidate for candidate in candidates if candidate.constraint[0][0] == candidate.constraint[1][0])
    ).reading
    kept = {old: new for new, old in enumerate(i for i, body in enumerate(reading.bodies) if body.shape.template)}
    bodies = [reading.bodies[i] for i in kept]
    for i, body in enumerate(reading.bodies):
        bodies += [] if i in kept else blocks_of(pieces[i], body, reading.view)
    constraints = [
        tuple((kept[i], row) for i, row in constraint)
        for constraint in reading.constraints
        if all(i in kept for i, _ in constraint)
    ]
    return replace(
        reading, bodies=tuple(bodies), constraints=independent((*constraints, *coplanar_constraints(bodies)), bodies)
    )
