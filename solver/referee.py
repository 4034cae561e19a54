"""For each figure of a sketch, keep the exact reading of its lines if that holds up, or else block it out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .blockout import block_out
from .blockout.evidence import Evidence
from .blockout.figures import Figure, hanging_together
from .blockout.flat import as_flat, seen_from
from .blockout.flaws import Flaws, flaws_of
from .blockout.marks import with_marks
from .cameras.outlook import Outlook
from .catalogue import Template
from .core.arrays import Ints, components, overlap
from .core.drawing import Drawing
from .core.ink import Ink
from .core.reading import Sighting
from .core.view import Loose, View
from .errors import E3DError
from .refine import refine
from .scene import Scene
from .scene.backdrop import Backdrop
from .see.outputs import Line
from .select.choose import choose
from .sketch import Sketch
from .trace import trace

SLIGHT = 0.15  # a figure with less than this share of the largest one's span is no object, unless it is read exactly
BACKDROP = 0.3  # the least share of a backdrop that the network takes for clutter
MOST_FIGURES = 200
# Doubt is a weighted sum of flaws. A blockout does not try to draw every line, so its ink counts for less.
EXACT = Flaws(area=0.25, facing=0.4, depth=0.5, unexplained=1, undrawn=1)
BLOCKOUT = Flaws(area=0.25, facing=0.4, depth=0.5, unexplained=0.5, undrawn=0.5)
INTRICATE, AN_EDGE = 24, 0.008  # each edge past so many adds this doubt to an exact reading of visible lines
LOOSE, TOUCHING = 0.3, 0.02  # the doubt in a reading with a solid that floats by more than this
PLAIN, PLAIN_DOODLE, ROUGH = 0.12, 0.45, 0.008  # the credit for one solid; for one or two by a hand with such a shake
SPOTLESS, CLEAN = 0.06, 0.15  # an exact reading with less doubt from its outline and ink, or in all, is not contested
HANDICAP, HOPELESS = 0.1, 0.8  # the doubt that any blockout has, and the most that it may have
NO_EDGE = 0.45  # a stroke with this chance of being a mark or clutter is tried as such
IN_A_SCENE = 0.1  # the credit for an object among others
HEAP = 3


def believed(backdrop: Backdrop, sketch: Sketch) -> Backdrop:
    """The backdrop, or none if the network takes the loose lines of its room for an object, such as a stick chair."""
    from scipy.spatial import KDTree

    whole = backdrop.drawing
    if not backdrop.corners or (whole.degrees[backdrop.lines] == 1).sum() < 3:  # whole walls look like boards to it
        return backdrop
    figure, ink = Figure.of(sketch.strokes, _lines(sketch), 0, closely=False), Ink.of(whole, backdrop.lines)
    places = (whole.origin + whole.size * ink.points - figure.drawing.origin) / figure.drawing.size
    clutter = figure.maps.lines[KDTree(figure.ink.points).query(places)[1], Line.CLUTTER]
    return Backdrop(whole, backdrop.lines[:0]) if figure.maps.is_solid and clutter.mean() < BACKDROP else backdrop


def refereed(
    sketch: Sketch, scene: Scene, exact: list[Sighting], given: Outlook, voted: Outlook, templates: Sequence[Template]
) -> tuple[list[Sighting], Outlook]:
    """The objects, and the outlook under which they were read. `voted` is that of the exact readings."""
    if sketch.edges:
        return exact, voted
    entries = _entries(sketch, scene, exact)
    if flat := _flat(sketch, [figure for figure, _ in entries], given, templates):
        return flat
    others = [one for one in exact if not any(one is other for _, own in entries for other in own)]
    outlook, best = voted, [own for _, own in entries]
    if len(entries) > 1 or others or scene.backdrop.corners:
        outlook = voted if voted.is_shared or not entries else given.voted(scene.objects)
        if exact and outlook.lens and not outlook.in_known_world:
            outlook = replace(outlook, lens=replace(outlook.lens, rotation=exact[0][1].view.rotation))
        best = [
            _best(figure, outlook.within(figure.drawing, Loose.AZIMUTH), own, None, templates)
            for figure, own in entries
        ]
        entries = [entry for entry, found in zip(entries, best, strict=True) if found]
        best = [found for found in best if found]
    if len(entries) == 1 and not others and not scene.backdrop.corners:  # a lone object decides on its own view
        figure, own = entries[0]
        best = [_best(figure, given.within(figure.drawing), own, sketch, templates)]
        outlook = voted if best[0] is own else given
    marked = [with_marks(one, figure) for (figure, _), found in zip(entries, best, strict=True) for one in found]
    return marked + others, outlook


def _flat(
    sketch: Sketch, figures: list[Figure], given: Outlook, templates: Sequence[Template]
) -> tuple[list[Sighting], Outlook] | None:
    """The blockouts of a sketch that names its flat view. Beside a camera that is not binding, that is only a hint."""
    side, known = sketch.view, sketch.camera
    is_hint = known is not None and not known.binding
    if side is None or (is_hint and not all(figure.maps.is_flat for figure in figures)):
        return None
    sightings = []
    for figure in (as_flat(figure) for figure in figures if figure.maps.is_solid):
        if reading := block_out(Evidence.of(figure, None), templates):
            if is_hint and side != "top" and reading.view.rotation[2, 2] > 0.5:  # a plan, drawn on a wall
                return None
            sightings.append(with_marks((figure.drawing, seen_from(side, reading)), figure))
    is_placed = known is not None and known.view_from_world is not None and not known.focal
    return (sightings, Outlook(given.drawing, None, is_placed, keeps_height=side != "top")) if sightings else None


def _best(
    figure: Figure, lens: View | None, exact: list[Sighting], lone: Sketch | None, templates: Sequence[Template]
) -> list[Sighting]:
    """The exact readings, an exact reading of the `lone` object without its marks, or a blockout."""
    if not figure.maps.is_solid:  # enough parts can follow any scribble
        return [] if lone and any(len(one.bodies) >= HEAP and not one.see_through for _, one in exact) else exact
    evidence = Evidence.of(figure, lens)
    rivals = [(_doubt(exact, evidence, lone is not None) if exact else HOPELESS, exact)]
    if rivals[0][0] > CLEAN and lone and (bare := _without_marks(lone, evidence, templates)):
        rivals.append((_doubt(bare, evidence, True), bare))
    if min(doubt for doubt, _ in rivals) > CLEAN and (reading := block_out(evidence, templates)):
        blockout = [(evidence.drawing, reading)]
        rivals.append((float(np.dot(BLOCKOUT, flaws_of(blockout, evidence))) + HANDICAP, blockout))
    return min(rivals, key=lambda rival: rival[0])[1]


def _without_marks(sketch: Sketch, evidence: Evidence, templates: Sequence[Template]) -> list[Sighting]:
    """The exact reading of the strokes that the network takes for edges, if they are few and it leaves any out."""
    ink, edges = evidence.ink, evidence.drawing.edges
    says = evidence.maps.lines[:, [Line.MARK, Line.CLUTTER]].sum(1) - NO_EDGE
    kept = {edges[i].sources[0] for i in np.flatnonzero(np.bincount(ink.edges, says) < 0)}
    if len(kept) in (0, len(edges)):
        return []
    strokes = (stroke if i in kept else replace(stroke, role="guide") for i, stroke in enumerate(sketch.strokes))
    try:
        drawing = trace(Sketch(tuple(strokes)))
    except E3DError:
        return []
    outlook = Outlook.of(drawing, sketch.camera)
    reading = choose(drawing, outlook.within(drawing), templates) if len(drawing.edges) <= INTRICATE else None
    return refine([(drawing, reading)], outlook, templates) if reading else []


def _doubt(exact: list[Sighting], evidence: Evidence, is_lone: bool) -> float:
    flaws, bodies = flaws_of(exact, evidence), sum(len(reading.bodies) for _, reading in exact)
    doubt = float(np.dot(EXACT, flaws))
    if all(reading.see_through for _, reading in exact):
        return doubt - PLAIN
    if len(exact) > 1 or not is_lone:  # the network knows little of objects that hide each other, or of a lens's edge
        return flaws.unexplained + flaws.undrawn - IN_A_SCENE
    doubt += LOOSE * (not all(map(_stands, exact)))
    if doubt - EXACT.facing * flaws.facing - EXACT.depth * flaws.depth < SPOTLESS:
        return 0.0
    doubt += AN_EDGE * max(max(len(drawing.edges) for drawing, _ in exact) - INTRICATE, 0)
    if evidence.maps.is_flat:
        return doubt + LOOSE * (bodies > 1)
    return doubt - (PLAIN_DOODLE if bodies <= 2 and evidence.drawing.shake > ROUGH else PLAIN * (bodies == 1))


def _stands(sighting: Sighting) -> bool:
    """Whether each solid is on the ground or touches its way down to it, by their boxes."""
    bounds = np.array([body.bounds for body in sighting[1].bodies if not body.cutter])
    pieces = components(len(bounds), np.argwhere(overlap(bounds[:, None], bounds).min(2) > -TOUCHING))
    return bool(np.isin(pieces, pieces[bounds[:, 0, 2] < bounds[:, 0, 2].min() + TOUCHING]).all())


def _entries(sketch: Sketch, scene: Scene, exact: list[Sighting]) -> list[tuple[Figure, list[Sighting]]]:
    """The figures that may be objects, each with its exact readings."""
    whole, strokes = scene.backdrop.drawing, sketch.strokes
    lines = _lines(sketch)
    behind = {
        source
        for i in np.concatenate([scene.backdrop.lines, *scene.backdrop.panels])
        for source in whole.edges[i].sources
    }
    clusters = [_sources(groups.cluster) for groups in scene.clusters]
    front = np.array(sorted(set(lines) - behind.difference(*clusters)), int)
    sets = hanging_together(strokes, front, clusters) if len(front) else []
    spans = [np.ptp(np.concatenate([strokes[i].points for i in numbers]), axis=0).max() for numbers in sets]
    owned = [[one for one in exact if _sources(one[0])[0] in numbers] for numbers in map(set, sets)]
    found = [(n, own) for n, own, span in zip(sets, owned, spans, strict=True) if own or span > SLIGHT * max(spans)]
    if len(found) == 1 and not scene.backdrop.corners:  # what seemed to be a backdrop may be its legs
        found = [(next(n for n in hanging_together(strokes, lines, clusters) if found[0][0][0] in n), found[0][1])]

    def seen(numbers: Ints) -> Figure:
        return Figure.of(strokes, numbers, whole.shake * whole.size)

    entries = [(seen(numbers), own) for numbers, own in found[:MOST_FIGURES]]
    solid = [(figure, own) for figure, own in entries if own or figure.maps.is_solid]
    in_depth = [(figure, own) for figure, own in solid if own or not figure.maps.is_flat]
    return in_depth or (solid if not scene.backdrop.corners else [])


def _lines(sketch: Sketch) -> Ints:
    """The numbers of the strokes that are drawn lines."""
    drawn = (one.role in ("line", "hidden") and (one.points[1:] != one.points[:1]).any() for one in sketch.strokes)
    return np.flatnonzero(list(drawn))


def _sources(drawing: Drawing) -> list[int]:
    return sorted({source for edge in drawing.edges for source in edge.sources})
