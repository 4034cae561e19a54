"""Split a drawing into its backdrop and its objects, so that each can be read by itself."""

from __future__ import annotations

from dataclasses import dataclass

from ..core.drawing import Drawing
from ..trace.tangles import is_tangle
from .backdrop import Backdrop
from .clusters import clusters
from .overlaps import ROUGHEST, Overlaps


@dataclass(frozen=True, eq=False)
class Scene:
    backdrop: Backdrop
    clusters: tuple[Overlaps, ...]  # the largest first, each in groups that are likely to be objects

    @classmethod
    def of(cls, drawing: Drawing) -> Scene:
        backdrop = Backdrop.of(drawing)
        found = clusters(backdrop.foreground)
        return cls(backdrop, tuple(Overlaps.of(cluster) for cluster in found if not is_tangle(cluster)))

    @property
    def objects(self) -> list[Drawing]:
        return [cluster.drawing(members) for cluster in self.clusters for members in cluster.each]

    @property
    def shows_lens(self) -> bool:
        """Lines that run into the open may tell of an unknown lens, but not those of a doodle."""
        return bool(len(self.backdrop.lines)) and self.backdrop.drawing.shake <= ROUGHEST
