"""What kind of solid each component of a drawing can be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from ...catalogue import FREE_FORMS, Template
from ...catalogue.skin import Faces
from ...core.arrays import Floats, norm
from ...core.drawing import Drawing
from ...core.view import View
from .balls import Ball, ball_of
from .belief import Belief, Piece
from .crossings import uncrossed
from .faces import face_sets, likeliest, skews
from .graph import Component, connected
from .labels import Hull
from .lift import best_polyhedron
from .mend import mended
from .stacks import Stack, stack_of
from .templates import best_example
from .turned import turned_piece
from .wholes import SURE_COST, WORST_COST, Other, whole_of

LEAST_CLOSED = 0.1  # with less than this share of its lines in hulls and stacks, a drawing is no wireframe...
LEAST_READ = 0.75  # ...nor with less than this share in solids of any kind...
LEAST_OF_A_GRAPH = 0.45  # ...or this share, if it was given as a graph
USUAL_NOISE = 0.015  # of a good hand: what is expected where too few lines show it
LEAST_NOISE_IN_SHAKES = 6.0
FEW_PAIRS = 3  # too few to judge the noise by
MOST_LINES, MOST_PIECES = 900, 80  # in one object: the joint fit grows as the cube of these
MOST_OTHERS = 6  # components whose ink is matched against all templates
FORKED = 0.75  # the share of its lines' ends at which others meet in twos
RING = 0.2  # a loop at least this share of the size of another that it is inside is the hole in a ring
# About two in three pairs of opposite sides are parallel, so the lower two fifths are a normal spread's lower three.
PARALLEL_SHARE, ITS_SPREADS = 0.4, 0.7


@dataclass(frozen=True, eq=False)
class Faceted:
    """A component that faces close, in one way or several."""

    part: Component
    hulls: list[Hull]

    def example(self, templates: Sequence[Template], belief: Belief) -> Piece | None:
        return None if self.part.curves.any() else best_example(self.part, self.hulls[0].faces, templates, belief)

    def piece(self, templates: Sequence[Template], belief: Belief) -> Piece:
        plain, example = best_polyhedron(self.hulls, belief, belief.slack), self.example(templates, belief)
        return example if example and example.cost < plain.cost else plain


@dataclass(eq=False)
class Solids:
    """A wireframe's components, sorted by the kind of solid that each can be."""

    belief: Belief  # with a first guess at the noise
    faceted: list[Faceted] = field(default_factory=list)
    stacks: list[Stack] = field(default_factory=list)
    rounded: list[Ball | Other] = field(default_factory=list)
    bars: list[Stack] = field(default_factory=list)  # bent or leaning, so that they have no pose without a host

    seams: list[Component] = field(default_factory=list)  # level circles, as where two balls meet
    touches: list[Floats] = field(default_factory=list)  # places on the page where a rim lies on an edge

    def pieces(self, templates: Sequence[Template], belief: Belief) -> list[Piece]:
        """Each solid but the bars, read by itself."""
        return [
            *(solid.piece(templates, belief) for solid in self.faceted),
            *(turned_piece(stack, belief) for stack in self.stacks),
            *(solid.piece(belief) for solid in self.rounded),
        ]


def solids_of(drawing: Drawing, lens: View, templates: Sequence[Template]) -> Solids | None:
    """The solids of a wireframe, or None if the drawing is no wireframe."""
    parts = mended(drawing)
    if len(parts) > MOST_PIECES or sum(len(part.lines) for part in parts) > MOST_LINES:
        return None
    freed = [uncrossed(part) for part in parts]
    parts = [piece for pieces, _ in freed for piece in pieces]
    sets = {part: faces for part in parts if (faces := face_sets(part))}
    stacks = [stack for part in parts if part not in sets and (stack := stack_of(part))]
    total = sum(len(part.edges) for part in parts)
    loops = [part for part in parts if len(part.lines) == len(part.points) == 1]
    if sum(len(part.edges) for part in (*sets, *loops, *(stack.part for stack in stacks))) <= LEAST_CLOSED * total:
        return None
    solids = Solids(_first_belief(sets, stacks, drawing, lens))
    solids.touches = [point for _, touches in freed for point in touches]
    for part, options in sets.items():
        hulls = [Hull(part, faces) for faces in likeliest(part, options, solids.belief.noise)]
        solids.faceted.append(Faceted(part, hulls))
    rest = [left for part in _with_rings([p for p in parts if p not in sets]) for left in _sort(part, solids)]
    # Ovals alone show no depth, unless a seam joins two of them, or they lie among rims.
    are_joined = (len(solids.rounded) > 1 and bool(solids.seams)) or any(map(stack_of, rest))
    if not (solids.faceted or solids.stacks or (solids.rounded and are_joined)):
        return None
    for part in [part for part in rest if _may_be_whole(part)][:MOST_OTHERS]:
        stack = stack_of(part)
        turned = stack and not stack.dome
        reading = whole_of(part.edges, drawing, lens, templates, SURE_COST if turned else WORST_COST)
        if reading and not (turned and reading.bodies[0].shape.template in FREE_FORMS):
            solids.rounded.append(Other(part, reading))
        elif stack and turned:
            solids.stacks.append(stack)
    read = [solid.part for kind in (solids.faceted, solids.stacks, solids.rounded, solids.bars) for solid in kind]
    share = sum(len(part.edges) for part in read + solids.seams) / total
    return solids if share >= (LEAST_OF_A_GRAPH if drawing.trusted else LEAST_READ) else None


def _may_be_whole(part: Component) -> bool:
    """Whether a component that does not close may still be all of one see-through solid, and not a few loose faces."""
    if part.trusted or len(part.lines) == 1:
        return len(part.lines) > 1
    return bool(part.curves.mean() > 0.5 or np.mean(part.degrees[part.ends] > 2) > FORKED)


def _first_belief(sets: dict[Component, list[Faces]], stacks: list[Stack], drawing: Drawing, lens: View) -> Belief:
    """A guess at the noise, from lines that are likely to be parallel or square."""
    quads = {part: tuple(face for face in faces[0] if len(face) == 4) for part, faces in sets.items()}
    off = np.concatenate([[], *map(skews, quads, quads.values()), *(stack.skews for stack in stacks)])
    least = 0.0 if drawing.trusted else min(LEAST_NOISE_IN_SHAKES * drawing.shake, drawing.tolerance)
    noise = max(float(np.quantile(off, PARALLEL_SHARE)) / ITS_SPREADS if len(off) else 0, least, 1e-3)
    return Belief.at_first(lens, max(noise, USUAL_NOISE) if len(off) <= FEW_PAIRS else noise, least)


def _sort(part: Component, solids: Solids) -> list[Component]:
    """Add a component with no faces to the solids as stacks and a ball. What is left over comes back."""
    noise, stack = solids.belief.noise, stack_of(part)
    if stack and stack.plain(noise):
        solids.stacks.append(stack)
        return []
    ball = ball_of(part, noise)
    if stack and stack.bent(noise) and not ball:
        solids.bars.append(stack)
        return []
    if ball is None and len(part.lines) == len(part.points) == 1:
        solids.seams.append(part)
        return []
    if ball is None or len(part.lines) == 2:
        return [part]
    # Where other parts cross a ball's outline, they cut short pieces off it.
    lines = sorted((line for line in part.lines if line.edges != ball.part.edges), key=ball.off)
    for dropped in (pick for count in range(3) for pick in combinations(lines[:4], count)):
        left = connected(part.points, [line for line in lines if line not in dropped], part.trusted)
        if all(stack_of(piece) or len(piece.points) == 1 for piece in left):
            outline = replace(ball.part.lines[0], edges=ball.part.edges.union(*(line.edges for line in dropped)))
            solids.rounded.append(replace(ball, part=replace(ball.part, lines=(outline,))))
            return [rest for piece in left for rest in _sort(piece, solids)]
    return [part]


def _with_rings(parts: list[Component]) -> list[Component]:
    """The components, with each pair of loops that is one inside the other made one."""
    loops = [part for part in parts if len(part.lines) == 1]
    for outer, inner in combinations(loops, 2):
        size, hole = np.ptp(outer.ink, axis=0), np.ptp(inner.ink, axis=0)
        around = (np.abs(outer.ink.mean(0) - inner.ink.mean(0)) < size / 6).all() and norm(hole) > RING * norm(size)
        if around and outer in parts and inner in parts:
            lines = (*outer.lines, replace(inner.lines[0], ends=(1, 1)))
            ring = Component(np.r_[outer.points[:1], inner.points[:1]], lines, outer.trusted)
            parts = [ring if part is outer else part for part in parts if part is not inner]
    return parts
