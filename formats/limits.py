"""How much input E3D takes. Each limit is checked before the work that it bounds."""

from __future__ import annotations

from typing import NamedTuple

from ..solver.errors import E3DError


class Limit(NamedTuple):
    most: int
    what: str

    def check(self, count: float) -> None:
        if count > self.most:
            raise self.refusal()

    def refusal(self) -> E3DError:
        return E3DError(f"over the limit of {self.most:,} {self.what}")


# A heavy day's drawing is 5,000 strokes of 1,000 points: 200 MB of JSON at full precision, and three times the
# points if they are Bézier curves.
FILE_BYTES = Limit(400_000_000, "bytes in a file")
STROKES = Limit(50_000, "strokes or edges")
POINTS = Limit(20_000_000, "points")
PIXELS = Limit(150_000_000, "pixels")  # an A3 sheet at 600 dpi has 70 million
BRANCHES = Limit(50_000, "pieces of line in a picture")
SVG_ELEMENTS = Limit(100_000, "SVG elements")
SVG_NESTING = Limit(100, "levels of SVG nesting")
SVG_CLIPS = Limit(2_000, "clip paths and masks that cut into shapes")
SVG_RULES = Limit(20_000, "CSS rules")
