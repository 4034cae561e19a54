"""What the artist says that strokes are: each hinted part is settled first, and the maps are made to agree with it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import FREE_FORMS, Template
from ..catalogue.nearest import nearest_solid
from ..core.arrays import Bools, Floats, Ints, dot
from ..core.reading import Body
from ..see import outputs as o
from ..see.page import PIXELS, pixel_of, point_of
from ..see.regions import WAYS
from ..sketch import Hint
from .edges import Edges
from .evidence import Evidence, Surface
from .forms import bodies_for
from .objective import UNDRAWN, misfit, price
from .profiles import SEGMENTS
from .render import Layers
from .search import Candidate
from .votes import Vote

BORDER = 2  # pixels: ink this near to a region is its border
OWN = 0.3  # the least share of a region's border that the strokes of its part have
INSIDE = 0.8  # and the least share of the region that is within their reach
HIDDEN = 0.15  # how much less a part is held to its strokes' reach where something else may hide it
GIVE, STEPS = 0.4, 3  # how far a dimension may be from its vote, as a share of itself; and the steps that fit it
OFF = 0.006  # the error of a stroke's reach
MAPS = 0.5  # what the maps count for against the strokes: they are what the artist is correcting


def with_hints(evidence: Evidence, templates: Sequence[Template]) -> tuple[Evidence, list[Candidate]]:
    """The evidence as the hints correct it, and a candidate for each hinted part."""
    hints, parts = evidence.hints, list[Candidate]()
    if not hints:
        return evidence, parts
    inks = [evidence.ink_of(hint) for hint in hints]
    owners = _owners(evidence, inks)
    solid = [i for i, hint in enumerate(hints) if hint.meaning == "part"]
    evidence = _covering(evidence, np.flatnonzero(np.isin(owners, solid) & (evidence.maps.regions == 0)))
    own = owners[evidence.surface.pixels]
    cutter = np.where(own < 0, evidence.surface.cutter, ~np.isin(own, solid))
    evidence = replace(evidence, surface=replace(evidence.surface, cutter=cutter, hinted=own >= 0))
    for i in solid:
        rows = np.flatnonzero(own == i)
        if not len(rows):  # other parts have all its pixels, but for those under its lines
            rows = np.unique(evidence.nearest[1][pixel_of(evidence.ink.points[inks[i]])])
        options = list(_options(hints[i], evidence.surface[rows], evidence, templates))
        parts += sorted(options, key=lambda one: _cost(one, inks[i], evidence))[:1]
    return (_showing(evidence, parts) if parts else evidence), parts


def _owners(evidence: Evidence, inks: list[Bools]) -> Ints:
    """(PIXELS * PIXELS,): the hint whose strokes (n,) enclose each pixel, or -1."""
    from scipy.ndimage import maximum_filter

    def near(points: Floats, pixels: int) -> Bools:
        inked = np.bincount(pixel_of(points), minlength=PIXELS**2).reshape(PIXELS, PIXELS) > 0
        return maximum_filter(inked, 2 * pixels + 1).ravel()

    regions, points, reach = evidence.maps.regions, evidence.ink.points, point_of(np.arange(PIXELS**2)) @ WAYS.T
    borders, areas = np.bincount(regions, near(points, BORDER)) + 1e-9, np.bincount(regions) + 1e-9
    is_object, claims = evidence.nearest[0] == 0, [np.full(PIXELS**2, OWN)]
    for ink in inks:
        inside = (reach <= (points[ink] @ WAYS.T).max(0) + 1 / PIXELS).all(1)
        shares = np.bincount(regions, near(points[ink], BORDER)) / borders
        shares *= np.bincount(regions, inside) / areas > INSIDE
        shares *= 1 - inside.mean() / 4  # what two hints enclose is the smaller one's, such as the mouth of a vessel
        claims.append(np.where(regions > 0, shares[regions] * is_object, near(points[ink], 0)))
    return np.argmax(claims, axis=0) - 1


def _covering(evidence: Evidence, pixels: Ints) -> Evidence:
    """With these pixels object too, each like the nearest that is."""
    pixels = pixels[evidence.nearest[0][pixels] > 0]
    rows = evidence.nearest[1][pixels]
    like, points = evidence.surface[rows], evidence.view.unplace(point_of(pixels), evidence.nearness[rows])
    added = replace(like, pixels=pixels, points=points, boxes=like.boxes + (points - like.points)[:, None])
    return replace(evidence, surface=Surface.joined([evidence.surface, added]))


def _options(hint: Hint, surface: Surface, evidence: Evidence, templates: Sequence[Template]) -> Iterator[Candidate]:
    """The solids that the pixels vote for, as the hinted template, and stretched over the strokes."""
    if hint.template in FREE_FORMS:
        forms = np.array([form == hint.template for form, _ in o.FORMS], float)
        surface = replace(surface, forms=np.tile(forms, (len(surface.pixels), 1)))
    named, vote = next((one for one in templates if one.id == hint.template), None), Vote.of(surface)
    for body, share in bodies_for(vote, evidence):
        body = _as_template(body, named) if named and body.valid else body
        if body.valid:
            body = _stretched(body, evidence.ink.points[evidence.ink_of(hint)], evidence)
            cost = price(body, evidence, share, len(surface.pixels))
            cost += PIXELS**2 * (hint.template not in (None, body.shape.template))
            yield Candidate(Vote.on(body, surface), body, cost, hint)


def _as_template(body: Body, template: Template) -> Body:
    dimensions, turn, position = nearest_solid(template, body.shape.basis @ body.parameters)
    return Body(template.shape(SEGMENTS), dimensions, body.position + body.rotation @ position, body.rotation @ turn)


def _stretched(body: Body, points: Floats, evidence: Evidence) -> Body:
    """Changed as little as will let it reach as far as some points (n, 2), every way on the page."""
    view, first, wanted = evidence.view, body.state, (points @ WAYS.T).max(0)
    give = np.r_[GIVE * np.abs(body.parameters) + OFF, np.full(3, GIVE)]
    for _ in range(STEPS):
        page = view.project(body.vertices)
        ends = (page @ WAYS.T).argmax(0)
        over = dot(page[ends], WAYS) - wanted
        weights = np.where((over > 3 * OFF) & (evidence.nearest[0][pixel_of(page[ends])] == 0), HIDDEN, 1) / OFF
        gradients = view.gradient(body.vertices[ends], WAYS)
        jacobian = weights[:, None] * np.einsum("ni,nik->nk", gradients, body.linear(body.shape.basis[ends]))
        pull = jacobian.T @ (weights * over) + (body.state - first) / give**2
        step = -np.linalg.solve(jacobian.T @ jacobian + np.diag(give**-2), pull)
        body = body.with_state(body.state + step * body.allowed(step[:-3]))
    return body


def _cost(candidate: Candidate, ink: Bools, evidence: Evidence) -> float:
    """For its price, its pixels, and its strokes that are no edge of it."""
    from scipy.spatial import KDTree

    layers = Layers.of([candidate.body], evidence.view)
    pixels = np.union1d(candidate.vote.surface.pixels, np.flatnonzero(layers.front[0] * evidence.nearest[0]))
    gaps = KDTree(Edges.of(layers).points).query(evidence.ink.points[ink])[0] / evidence.drawing.tolerance
    unexplained = np.minimum(gaps**2, 1) @ evidence.ink.weights[ink]
    wrong = misfit(evidence, layers, layers.keys(pixels=pixels), pixels).sum()
    return candidate.price + MAPS * wrong + 3 * UNDRAWN * unexplained


def _showing(evidence: Evidence, parts: list[Candidate]) -> Evidence:
    """With the depths and normals of these parts at their pixels, and no vote there for anything else."""
    surface, layers = evidence.surface, Layers.of([one.body for one in parts], evidence.view)
    points, normals, boxes = surface.points.copy(), surface.normals.copy(), surface.boxes.copy()
    for one, shown in zip(parts, np.eye(len(parts), dtype=bool), strict=True):
        pixels = one.vote.surface.pixels
        faces, nearness = layers.picture(shown, pixels)
        rows = evidence.nearest[1][pixels]
        boxes[rows], rows, met = one.body.bounds, rows[faces >= 0], faces >= 0
        points[rows] = evidence.view.unplace(point_of(pixels[met]), nearness[met])
        normals[rows] = layers.normals[faces[met]]
    return replace(evidence, surface=replace(surface, points=points, normals=normals, boxes=boxes))
