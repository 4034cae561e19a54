"""What comes out of the solver: parts in a world whose Z is up, and the camera that lays them on the page."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .core.arrays import Floats, transformed
from .sketch import Frame, Projection

SURE = 0.5  # a part with less confidence is doubtful

OpeningKind = Literal["mark", "recess", "through", "raised"]


@dataclass(frozen=True, eq=False)
class Camera:
    """Looks down its own -z. A view point lands on the page at `centre + scale * p`.

    p is (x, y) when orthographic, (x, y) + z * shear when oblique, and focal * (x, y) / -z in perspective.
    """

    projection: Projection
    view_from_world: Floats  # (4, 4), rigid
    scale: float = 1.0
    centre: tuple[float, float] = (0.0, 0.0)
    focal: float | None = None
    shear: tuple[float, float] = (0.0, 0.0)
    frame: Frame | None = None  # what its picture shows, if the sketch says or draws that

    def project(self, points: Floats) -> Floats:
        """World points (n, 3) on the page (n, 2)."""
        seen = transformed(self.view_from_world, points)
        flat, z = seen[:, :2], seen[:, 2:]
        flat = self.focal * flat / -z if self.focal else flat + z * np.array(self.shear)
        return flat * self.scale + self.centre


@dataclass(frozen=True, eq=False)
class Opening:
    """What makes a part stand for a closed outline on a face. The part is a prism whose z points out of that face."""

    kind: OpeningKind
    host: int  # the part whose face it is on
    series: int  # the host's openings that repeat each other share a number
    depth: float  # of the recess, and the height when raised
    wall: float  # how far the host goes on behind the face
    inside: tuple[Floats, ...] = ()  # the lines (n, 3) that are drawn within the outline, on the face


@dataclass(frozen=True, eq=False)
class Part:
    """One editable solid or cutter."""

    template: str | None  # a catalogue id, a free form, or None for a plain mesh
    parameters: dict[str, float]  # the template's dimensions, by name
    matrix: Floats  # (4, 4), rigid: world from the template's own frame
    vertices: Floats  # (n, 3), in the world
    faces: tuple[tuple[int, ...], ...]  # closed, outward and flat
    curve: Floats | None = None  # a free form's profile (n, 2) or path (n, 3), in its own frame
    cuts: tuple[int, ...] = ()  # the parts that this one is subtracted from; empty for a solid
    group: int = 0  # parts of one object share a number
    strokes: tuple[int, ...] = ()  # the sketch's strokes or edges that this part accounts for
    alternatives: tuple[Part, ...] = ()  # next-best readings of the same lines, best first
    source: str | None = None  # for a user's own template, the .blend file that holds its node group
    marks: tuple[Floats, ...] = ()  # the strokes that are drawn on its surface, as lines (n, 3) in the world
    opening: Opening | None = None
    confidence: float = 1.0  # the chance that it is what was meant


@dataclass(frozen=True, eq=False)
class Model:
    camera: Camera
    parts: tuple[Part, ...]
    unexplained: tuple[int, ...] = ()  # the sketch's strokes or edges that no part accounts for
    open_ends: tuple[tuple[float, float], ...] = ()  # places on the page where a line stops and meets nothing
    in_known_world: bool = False  # the sketch's `view_from_world` was used
    has_real_size: bool = False  # a figure, a door or the like says how many metres it is

    @property
    def confidence(self) -> float:
        """The chance that the model is what was meant, which is that of its most doubtful part."""
        return min((part.confidence for part in self.parts), default=0.0)
