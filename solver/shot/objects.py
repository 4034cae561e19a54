"""Read one object of a shot as a lone one is read, or else as a plain block."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, box_of, components, overlap, unit
from ..core.drawing import Drawing, outlines_of
from ..core.rays import depth_of
from ..core.view import orbit
from ..edits.moves import bounds, groups, touch
from ..edits.numbering import mapped_hints, only, renumbered
from ..errors import E3DError
from ..model import Camera, Model, Part
from ..sketch import KnownCamera, Sketch
from ..trace import trace
from .labelling import Page, Thing
from .masses import mass_of
from .network import Label
from .rays import at_depths, rays_of

Reader = Callable[[Sketch, Drawing], Model]  # from a lone object, and its lines as traced

PLAIN = 0.15  # where a block has fewer flaws, nothing else is tried
HOPELESS = 0.01  # a block with less confidence is no better than nothing


def objects_of(things: list[Thing], page: Page, camera: Camera, read: Reader) -> dict[Thing, list[Part]]:
    """The parts of each object that has any, at no particular depth. The nearest are read first, and hide the rest."""
    shapes = {thing: np.concatenate(page.lines(thing.strokes)) for thing in things}
    found: dict[Thing, list[Part]] = {}
    for thing in sorted((one for one in things if one.label == Label.EDGE), key=lambda one: one.box[0, 1]):
        near = (one for one in things if one.may_hide(thing) and overlap(box_of(shapes[one]), thing.whole).min() > 0)
        if parts := _object(thing, page, camera, [shapes[one] for one in near], read):
            corners = np.concatenate([part.vertices for part in parts])
            found |= {replace(thing): piece for piece in _pieces(Model(camera, tuple(parts)))}
            shapes[thing] = np.r_[shapes[thing], camera.project(corners[depth_of(camera, corners) > 0])]
    return found


def _pieces(model: Model) -> list[list[Part]]:
    """The parts in sets that touch. What was taken for one thing may be read as several, which are placed apart."""
    boxes = {group: bounds(parts) for group, parts in groups(model.parts).items()}
    meet = np.argwhere([[touch(a, b) for a in boxes.values()] for b in boxes.values()])
    pieces = dict(zip(boxes, components(len(boxes), meet), strict=True))
    own = np.array([pieces[part.group] for part in model.parts])
    return [list(only(model, np.flatnonzero(own == piece).tolist()).parts) for piece in np.unique(own)]


def _object(thing: Thing, page: Page, camera: Camera, covers: list[Floats], read: Reader) -> list[Part]:
    """The surer of its reading and its block. Off a stage, only what is hidden and unreadable is a block."""
    is_hinted = any(np.isin(hint.strokes, thing.strokes).any() for hint in page.sketch.hints)
    mass = mass_of(thing, page, camera, covers) if page.is_staged and not is_hinted else None
    parts = [] if mass and mass.flaws < PLAIN else _alone(thing, page, camera, covers, read)
    if not parts and not mass and covers:
        mass = mass_of(thing, page, camera, covers)
    if mass is None or mass.part.confidence < min((part.confidence for part in parts), default=HOPELESS):
        return parts
    rest = np.setdiff1d(thing.strokes, mass.part.strokes)
    return list(page.laid_on(Model(camera, (mass.part,)), rest).parts)


def _alone(thing: Thing, page: Page, camera: Camera, covers: list[Floats], read: Reader) -> list[Part]:
    """What `read` makes of its strokes, when the camera has turned to look straight at it."""
    aimed, numbers = _aimed_at(thing, camera), dict(enumerate(thing.strokes.tolist()))

    def redrawn(points: Floats) -> Floats:
        return aimed.project(at_depths(camera, points, 1))

    strokes = (page.sketch.strokes[i] for i in thing.strokes)
    strokes = (replace(one, points=redrawn(one.points)) for one in strokes)
    hints = mapped_hints(page.sketch.hints, {stroke: i for i, stroke in numbers.items()})
    known = KnownCamera(aimed.projection, aimed.focal, aimed.centre, aimed.scale, aimed.view_from_world)
    sketch = Sketch(tuple(strokes), camera=known, hints=hints)
    try:
        drawing = trace(sketch)
        drawing = replace(
            drawing, covers=outlines_of([(redrawn(ink) - drawing.origin) / drawing.size for ink in covers])
        )
        return list(renumbered(read(sketch, drawing), numbers).parts)
    except E3DError:
        return []


def _aimed_at(thing: Thing, camera: Camera) -> Camera:
    if not camera.focal:
        return camera
    eye, way = rays_of(camera, thing.box.mean(0))
    matrix = np.eye(4)
    matrix[:3, :3] = orbit(np.arctan2(-way[0], way[1]), np.arcsin(-unit(way)[2]))
    matrix[:3, 3] = -matrix[:3, :3] @ eye
    return replace(camera, view_from_world=matrix, centre=(0, 0))
