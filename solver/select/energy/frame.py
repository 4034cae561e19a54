"""What is known of some figures before their depths are: their sides, and which could relate to which."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats
from ...core.view import Loose
from .figure import Figure
from .sides import Sides


class Frame:
    def __init__(self, figures: Sequence[Figure]) -> None:
        self.figures, self.view, self.tolerance = figures, figures[0].page.view, figures[0].page.tolerance
        numbers = np.arange(len(figures))
        self.sides = sides = Sides.joined([figure.sides for figure in figures])
        self.owners = numbers.repeat([len(figure.sides.axes) for figure in figures])
        self.bounds = np.array([figure.body.bounds for figure in figures])
        self.cutters = np.array([figure.body.cutter for figure in figures])
        self.solids, self.curved = ~self.cutters, np.array([figure.body.shape.curved for figure in figures])
        self.after = numbers[:, None] > numbers  # (figures, figures): the first is later than the second
        # Pairs of parallel sides, the first of a later figure than the second.
        self.later, self.earlier = np.nonzero(
            (sides.axes[:, None] == sides.axes) & (self.owners[:, None] > self.owners)
        )
        self.openings = np.zeros((len(figures), 2, 3), np.float32)  # how far each side of each box can grow
        signs = sides.signs[sides.open]
        self.openings[self.owners[sides.open], (signs + 1) // 2, sides.axes[sides.open]] = signs
        self.fixed = ~self.openings.any(1)  # (figures, 3): both ends on that axis are drawn
        # Under a scene's camera, what has a drawn base may stand on the ground by itself.
        self.footed = np.zeros(len(figures), bool)
        if Loose.TILT not in self.view.loose:
            bases = self.owners[(sides.axes == 2) & (sides.signs < 0) & (sides.faces >= 0) & ~sides.open]
            self.footed[bases] = self.solids[bases]
        domed = np.array([figure.domed for figure in figures])
        self.blending = (domed[:, None] | domed) & self.solids[:, None] & self.solids & (self.after | self.after.T)
        kinds = np.array([figure.kind for figure in figures])
        self.of_a_kind = np.nonzero((kinds[:, None] == kinds) & self.after)  # pairs of figures

    def slide(self, boxes: Floats, slides: Floats) -> Floats:
        """(n, 2, 3, d): boxes (n, 2, 3) slid by (n, d)."""
        rates = (self.view.eye - self.view.convergence * boxes).astype(np.float32)
        return boxes.astype(np.float32)[..., None] + rates[..., None] * slides.astype(np.float32)[:, None, None]
