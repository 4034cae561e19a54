"""What is known of the one camera that all of a drawing's objects are seen through, before any is read."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats
from ..core.clues import Arcs, Segments
from ..core.drawing import Drawing
from ..core.view import Loose, View, orbit, turned
from ..sketch import KnownCamera
from .lenses import FRONT, MANY_LINES, guess_views
from .vote import AZIMUTHS, STEP, shares_of, vote

AGREEING = 0.8  # a known view agrees with a drawing if it wins this share of the best view's votes
EDGE_ON = np.radians(4)  # a parallel view this near to level, or to straight down, shows no solid
QUARTER = np.pi / 2
VOTERS = 8  # the largest objects vote on the tilt
ALIKE = 0.3  # the worth of their votes if all are turned alike, beside that of each by itself
ELEVATIONS, FINE_STEP = np.arange(-10, 25) * STEP, STEP / 4


@dataclass(frozen=True, eq=False)
class Outlook:
    drawing: Drawing  # the whole, whose page the lens belongs to
    lens: View | None
    in_known_world: bool = False
    is_shared: bool = False  # every object has to agree with it
    keeps_height: bool = False  # objects stay as high as they were drawn, since no ray leads to the ground

    @classmethod
    def of(cls, drawing: Drawing, known: KnownCamera | None) -> Outlook:
        """What the sketch says of its camera, unless the drawing speaks against it."""
        lens = None if known is None or known.projection == "oblique" else _lens(known, drawing)
        if known and lens and known.view_from_world is not None:
            given = replace(lens, rotation=known.view_from_world[:3, :3], loose=Loose.AZIMUTH)
            is_kept = known.binding or _agrees(given, drawing)
            return cls(drawing, given if is_kept else None, in_known_world=is_kept, is_shared=is_kept)
        return cls(drawing, lens)

    def voted(self, objects: list[Drawing]) -> Outlook:
        """With the lens that all the lines suggest, and the tilt that suits most objects however each is turned."""
        votes = guess_views(Segments.of(self.drawing), Arcs.of(self.drawing), self.lens)
        lens = votes[0].view
        outlook = replace(self, lens=replace(lens, loose=lens.loose & Loose.ROTATION), is_shared=True)
        if Loose.TILT not in lens.loose or Loose.LENS in lens.loose or not objects:
            return outlook
        voters = [(Segments.of(part), Arcs.of(part), outlook.within(part) or lens) for part in objects[:VOTERS]]
        elevations = ELEVATIONS[(ELEVATIONS > 0) | bool(lens.convergence)]
        rough = [elevations[_support(voters, elevations, 1).argmax()]]
        rough += [np.arcsin(option.view.rotation[2, 2]) for option in votes[:2]]
        fine = np.unique(np.round(np.array(rough) / FINE_STEP)[:, None] + np.arange(-2, 3)) * FINE_STEP
        return replace(outlook, lens=replace(lens, rotation=orbit(0.0, fine[_support(voters, fine, 3).argmax()])))

    def within(self, part: Drawing, loose: Loose = Loose.ROTATION) -> View | None:
        """The lens as that of a part of the drawing, with no more than this left loose."""
        if self.lens is None:
            return None
        lens, whole = self.lens, self.drawing
        centre = (whole.origin + whole.size * lens.centre - part.origin) / part.size * bool(lens.convergence)
        convergence = lens.convergence * part.size / whole.size
        # A vote on the azimuth goes a quarter turn on from here, and so finds the object's own front.
        rotation = turned(lens.rotation, -(azimuth_of(lens.rotation) % QUARTER) * (Loose.AZIMUTH in lens.loose))
        return View(rotation, convergence, lens.shear, centre, lens.loose & loose)


def azimuth_of(rotation: Floats) -> float:
    return float(np.arctan2(rotation[0, 1], rotation[0, 0]))


def _support(voters: list[tuple[Segments, Arcs, View]], elevations: Floats, fineness: int) -> Floats:
    """For each elevation, the objects' votes if each is turned as suits it, and if all are turned alike."""
    azimuths = np.linspace(0, QUARTER, fineness * len(AZIMUTHS), endpoint=False)
    rotations, blur = orbit(azimuths[:, None], elevations), STEP / 2 / fineness
    shares = np.array(
        [shares_of(lines.longest(MANY_LINES), arcs, lens, rotations, blur) for lines, arcs, lens in voters]
    )
    return shares.max(1).sum(0) + ALIKE * shares.sum(0).max(0)


def _lens(known: KnownCamera, drawing: Drawing) -> View | None:
    if not known.focal:
        return View(FRONT) if known.projection == "orthographic" else None
    centre = (np.array(known.centre) - drawing.origin) / drawing.size
    return View(FRONT, drawing.size / (known.focal * known.scale), centre=centre)


def _agrees(given: View, drawing: Drawing) -> bool:
    if not given.convergence and abs(np.sin(2 * np.arcsin(np.clip(given.rotation[2, 2], -1, 1)))) < 2 * EDGE_ON:
        return False
    segments, arcs = Segments.of(drawing).longest(MANY_LINES), Arcs.of(drawing)
    rivals = (replace(given, loose=Loose.ROTATION), View(FRONT))  # the same lens turned, and any parallel view
    best = max(vote(segments, arcs, rival, most=1)[0].share for rival in rivals)
    return vote(segments, arcs, given, most=1)[0].share > AGREEING * best
