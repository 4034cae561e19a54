"""All that is known of one object's drawing: its ink, its view, and the network's maps lifted into that view."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats, Ints, Rows, dot, unit
from ..core.drawing import Drawing
from ..core.ink import Ink
from ..core.view import View
from ..see import Maps, chance_of
from ..see import outputs as o
from ..see.operations import softmax
from ..see.outputs import Line
from ..see.page import PIXELS, point_of
from ..sketch import Hint
from .camera import best_view
from .figures import Figure

USUAL_PIXELS, ROUGH = 3000, 0.011
THIN = 0.05
STIFF = 2.0  # in pixels: how hard the maps' depths are to bend
NEAR_SIDE, FAR_SIDE = (
    0.005,
    2.5,
)  # the error of a vote for a side: at no distance, and in the network's own likely errors


@dataclass(frozen=True, eq=False)
class Surface(Rows):
    """What shows at n pixels, and each one's vote for its part."""

    pixels: Ints  # (n,)
    points: Floats  # (n, 3), each on its pixel's ray
    errors: Floats  # (n,), along the ray
    normals: Floats  # (n, 3)
    boxes: Floats  # (n, 2, 3): the low and the high corner of the box round the part
    box_errors: Floats  # (n, 2, 3)
    spreads: Floats  # (n, 6): as `outputs.SPREAD`
    mirrored: Floats  # (n, 2): chances
    cutter: Floats  # (n,): a chance
    forms: Floats  # (n, forms): chances
    hinted: Bools  # (n,): the artist has said what is there


@dataclass(frozen=True, eq=False)
class Evidence:
    figure: Figure
    view: View
    surface: Surface
    hints: tuple[Hint, ...] = ()  # of parts and cutters

    @classmethod
    def of(cls, figure: Figure, lens: View | None, hints: tuple[Hint, ...] = ()) -> Evidence:
        maps = figure.maps
        view, scale = best_view(maps.camera, figure.ink, 1 - 0.7 * maps.lines[:, Line.CLUTTER], lens)
        return cls(figure, view, _lifted(maps, view, scale), hints)

    @property
    def drawing(self) -> Drawing:
        return self.figure.drawing

    @property
    def ink(self) -> Ink:
        return self.figure.ink

    @property
    def maps(self) -> Maps:
        return self.figure.maps

    def ink_of(self, hint: Hint) -> Bools:
        """(n,): which samples of the ink are of a hint's strokes."""
        return np.isin(self.figure.strokes, hint.strokes)

    def corrected(self, view: View, nearness: Floats, weights: Floats) -> Evidence:
        """Under a better view, and with the maps' depths bent smoothly toward a better nearness (n,) of each point."""
        surface, (x, y, z) = self.surface, self.surface.points.T
        terms = np.c_[np.ones(len(x)), x, y, z, 2 * np.c_[x * x, y * y, z * z, x * y, x * z, y * z]]
        gaps, trust = nearness - view.place(surface.points)[:, 2], weights
        for _ in range(3):
            shifts = terms @ np.linalg.solve(terms.T * trust @ terms + STIFF * np.eye(10), trust * gaps @ terms)
            trust = weights / (1 + ((gaps - shifts) / 0.03) ** 2)
        points = view.unplace(point_of(surface.pixels), nearness - gaps + shifts)
        moved = replace(surface, points=points, boxes=surface.boxes + (points - surface.points)[:, None])
        return replace(self, view=view, surface=moved)

    @cached_property
    def coarseness(self) -> float:
        """How many times more than usual the maps stray from a true solid: more for a large one, or a rough hand."""
        return float(max(len(self.surface.pixels) / USUAL_PIXELS, 1) ** 0.7 * (1 + (self.drawing.shake / ROUGH) ** 2))

    @cached_property
    def worth(self) -> Floats:
        """(n,): what each pixel of the surface counts for. A thin bar has few, and matters no less."""
        widths = 2 * np.exp(np.sort(self.surface.spreads[:, :3], axis=1)[:, 1])
        return 1 + np.clip(THIN / widths - 1, 0, 1) * self.coarseness

    @cached_property
    def nearest(self) -> tuple[Floats, Ints]:
        """For each pixel, how many pixels away the object is, and the row of `surface` that is nearest."""
        from scipy.ndimage import distance_transform_edt

        rows = np.full(PIXELS**2, -1)
        rows[self.surface.pixels] = np.arange(len(self.surface.pixels))
        gaps, (row, column) = distance_transform_edt(rows.reshape(PIXELS, PIXELS) < 0, return_indices=True)
        return gaps.ravel(), rows[(row * PIXELS + column).ravel()]

    @cached_property
    def nearness(self) -> Floats:
        """(n,): of the surface's points."""
        return self.view.place(self.surface.points)[:, 2]

    @cached_property
    def frontier(self) -> Floats:
        """(PIXELS * PIXELS,): the nearness past which a point is in the air. No point is, over a hollow."""
        gaps, rows = self.nearest
        return np.where(gaps > 0, -np.inf, np.where(self.surface.cutter < 0.5, self.nearness, np.inf)[rows])


def _lifted(maps: Maps, view: View, scale: float) -> Surface:
    """Each pixel's point is the one on its ray that best agrees with the four coordinates that the network gives."""
    values = maps.values.astype(float)
    errors = scale * np.exp(values[:, o.ERRORS] + o.USUAL_ERROR)
    starts, ways = view.rays(point_of(maps.pixels))
    measures = np.c_[np.eye(3), unit(view.eye)]
    slopes, gaps = ways @ measures / errors[:, :4], (scale * values[:, :4] - starts @ measures) / errors[:, :4]
    points = starts + (dot(slopes, gaps) / dot(slopes, slopes))[:, None] * ways
    roots = np.maximum(values[:, o.SIDES].reshape(-1, 2, 3), 0)
    box_errors = NEAR_SIDE + FAR_SIDE * errors[:, 4, None, None] * roots
    spreads = values[:, o.SPREAD] + np.log(scale) * (o.ROWS == o.COLUMNS)
    boxes = points[:, None] + scale * roots**2 * [[-1], [1]]
    chances = chance_of(values[:, o.MIRRORED]), chance_of(values[:, o.CUTTER]), softmax(values[:, o.FORM])
    normals, hinted = unit(values[:, o.NORMAL]), np.zeros(len(points), bool)
    return Surface(maps.pixels, points, errors[:, 3], normals, boxes, box_errors, spreads, *chances, hinted)
