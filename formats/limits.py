"""How much input E3D takes. Each limit is checked before the work that it bounds."""

from __future__ import annotations

from typing import NamedTuple

from ..solver.errors import E3DError


class Limit(NamedTuple):
    most: int
    what: str

    def check(self, count: float) -> None:
        if count > self.most:
            raise E3DError(f"over the limit of {self.most:,} {self.what}")


# A heavy day's drawing is 5,000 strokes of 1,000 points, or 200 MB of JSON at full precision.
FILE_BYTES = Limit(500_000_000, "bytes in a file")
STROKES = Limit(50_000, "strokes or edges")
POINTS = Limit(10_000_000, "points")
