"""Tell the lines from the paper, whatever the light, the grain and the width of the pen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image, ImageFilter, ImageOps
from scipy import ndimage
from skimage.filters import threshold_otsu

from ...solver.core.arrays import Bools, Floats
from ...solver.errors import E3DError
from . import pixels

# Sizes are in pixels, on the longer side.
SURVEY_SIZE = 700  # enough to find the drawing, and to measure a pen that is wider than ours
WORKING_SIZES = (900, 2048)  # a drawing in fine lines is traced within these
LINE_WIDTH = 4.0  # wider lines are scaled down to this, where they thin cleanly
SMALLEST_SIZE = 300  # but no drawing is traced at less than this
BROADEST_PEN = 1 / 7  # as a share of the picture: an icon's lines are a twelfth of it
MARGIN_SHARE, MARGIN_PIXELS = 0.15, 10  # paper that is kept round the drawing, for faint ends that the survey misses
SURVEYED_WIDE = 1.3 * LINE_WIDTH  # the survey's blur makes even the finest line three pixels wide
WIDEST_INK = 5  # in widths of the pen: room for lines that meet. What is wider is a shadow.
THINNEST = 1.5  # the least width that a line is taken to have, since none is traced finer
SLANT = 1.15  # a row crosses the usual line in this many times its width

FAINTEST = 0.035  # darkness that counts as ink even on paper with no grain
GRAIN_SURE, GRAIN_POSSIBLE = 7.0, 3.5  # how far above the grain, in its standard deviations
INK_SURE, INK_POSSIBLE = 0.4, 0.25  # as shares of the usual darkness of the lines
EVEN = 0.9  # lines that are less even are pencil, which skips over the paper's tooth,
CRUMB = 40  # if they also fall into pieces shorter than this many widths
CROSSINGS = 1000  # of lines by rows: enough to tell that by
SMUDGE = 1.0  # in widths of the line: a blur that closes its gaps
PENCIL = 0.25  # its pressure varies, so its lines are looked for at this share of the usual darkness
RIDGE = 0.4  # a line ends sideways where it has faded to this share of its middle
VALLEY = 0.9  # and two even lines are apart where the ink between them has faded to this share of the paler one
TABLE = 0.4  # what is darker than this share of the paper is no shadow, but what the sheet lies on
MOST_INK = 0.45  # a picture with more ink than this share of it is no line drawing
RIDGE_REACH = 5  # pixels across which a line's middle is looked for: just over its width
SHEET_EDGE = 9  # pixels across the blurred edge of the sheet, which would pass for a line
LIT_PAPER = 90  # the percentile of the paper's shades that is in full light, short of glare
DEEPEST_SHADOW = 0.7  # grain is no weaker in a shadow, so paper counts as at least this share of its lit shade
PLAINLY_PAPER = 170  # a median shade above this is light paper, even where a broad pen leaves little of it
THUMBNAIL, THUMBNAIL_MEDIAN = 64, 11  # at this size, a median this wide wipes out the lines of a usual pen


@dataclass(frozen=True, eq=False)
class Ink:
    mask: Bools  # (rows, columns), top row first
    darkness: Floats  # 0 on paper, 1 on black

    @cached_property
    def width(self) -> float:
        """Of the usual line: twice the area over the outline, which crosses 4 / pi pixel borders in each pixel."""
        return max(8 / np.pi * np.count_nonzero(self.mask) / max(borders(self.mask), 1), THINNEST)

    def darkness_at(self, points: Floats) -> Floats:
        return ndimage.map_coordinates(self.darkness, [points[..., 1] - 0.5, points[..., 0] - 0.5], order=1)

    def evenness(self) -> float:
        """The darkness of a line's middle over that of the darkest place near it: 1 for a pen, less for a pencil."""
        starts, lengths = (values[:: len(values) // CROSSINGS + 1] for values in pixels.runs(self.mask))
        reach, flat = round(self.width), self.darkness.ravel()
        sideways = np.arange(-reach, reach + 1)
        crossing = (starts + lengths // 2)[:, None] + sideways
        nearby = flat.take(crossing[..., None] + sideways * self.mask.shape[1], mode="clip")
        return float(np.median(flat.take(crossing, mode="clip").max(axis=1) / nearby.max(axis=(1, 2))))

    def parted(self, share: float) -> Ink:
        """Without the narrow valleys between lines, where the ink fades to a share of that on both sides."""
        levels, inked = (self.darkness.clip(0, 1) * 255).astype(np.uint8), np.flatnonzero(self.mask)
        mask = self.mask.copy()
        mask.flat[inked] = levels.take(inked) >= share * pixels.closed(levels, RIDGE_REACH).take(inked)
        return replace(self, mask=mask)

    def darker_than(self, floor: float) -> Ink:
        return replace(self, mask=self.mask & (self.darkness > floor))


def borders(mask: Bools) -> int:
    """How many sides of pixels the outline of a mask runs along."""
    return int(np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(mask[:, 1:] != mask[:, :-1]))


def find_ink(grey: Image.Image) -> tuple[Ink, Floats]:
    """The ink, and the part of the picture that it covers: [[left, top], [right, bottom]], as shares."""
    small = _resized(grey, SURVEY_SIZE)
    if _is_light_on_dark(small):
        grey, small = ImageOps.invert(grey), ImageOps.invert(small)
    survey = _ink(small, BROADEST_PEN * SURVEY_SIZE).mask
    places = np.array([np.flatnonzero(survey.any(axis))[[0, -1]] for axis in (0, 1)]).T
    margin = MARGIN_SHARE * np.ptp(places, axis=0).max() + MARGIN_PIXELS
    box = np.clip(np.array([places.min(axis=0) - margin, places.max(axis=0) + margin]) / small.size, 0, 1)
    box = np.array([np.floor(box[0] * grey.size), np.ceil(box[1] * grey.size)], int)
    part = grey.crop(tuple(box.ravel().tolist()))
    surveyed_pen = np.median(np.concatenate([pixels.runs(way)[1] for way in (survey, survey.T)])) / SLANT
    pen = surveyed_pen * max(grey.size) / SURVEY_SIZE / max(part.size)
    size = float(np.clip(max(part.size), *WORKING_SIZES))
    if surveyed_pen > SURVEYED_WIDE:
        size = float(np.clip(LINE_WIDTH / pen, SMALLEST_SIZE, size))
    part, widest = _resized(part, size), WIDEST_INK * max(pen * size, LINE_WIDTH)
    ink = _ink(part, widest)
    if (evenness := ink.evenness()) < EVEN and pixels.usual_patch(ink.mask) < CRUMB * ink.width**2:
        smudged = part.filter(ImageFilter.GaussianBlur(float(SMUDGE * ink.width)))
        ink = _ink(_resized(smudged, max(size / 2, SMALLEST_SIZE)), widest, PENCIL)
    else:
        ink = ink.parted(VALLEY * evenness**2)
    if ink.mask.mean() > MOST_INK:
        raise E3DError("the picture is not a line drawing: it has as much ink as paper")
    return ink, box / grey.size


def _resized(grey: Image.Image, size: float) -> Image.Image:
    width, height = (max(round(side * size / max(grey.size)), 3) for side in grey.size)
    return grey.resize((width, height), Image.Resampling.BILINEAR)


def _is_light_on_dark(grey: Image.Image) -> bool:
    """Whether more stands out as lighter than as darker. A median keeps the edges of shadows and of the sheet."""
    shades = np.asarray(grey, np.float32)
    if np.median(shades[::3, ::3]) > PLAINLY_PAPER:
        return False
    paper = ndimage.median_filter(np.asarray(_resized(grey, THUMBNAIL)), THUMBNAIL_MEDIAN, mode="nearest")
    lightest, darkest = (
        np.asarray(Image.fromarray(extreme(paper, 3)).resize(grey.size, Image.Resampling.NEAREST))
        for extreme in (ndimage.maximum_filter, ndimage.minimum_filter)
    )
    middle = tuple(slice(side // 8, side - side // 8) for side in shades.shape)  # clear of the corners of the sheet
    lighter, darker = (np.maximum(step[middle], 0) ** 2 for step in (shades - lightest, darkest - shades))
    return bool(lighter.sum() > darker.sum())


def _ink(grey: Image.Image, widest: float, pressure: float = 1.0) -> Ink:
    darkness, grain = _darkness(grey, int(min(widest, max(grey.size) / 4)) | 1)
    clear = darkness[darkness > max(GRAIN_SURE * grain, FAINTEST)]
    if not clear.size:
        raise E3DError("no lines were found in the picture")
    usual = pressure * np.median(clear[clear >= threshold_otsu(clear)])
    floor = max(GRAIN_POSSIBLE * grain, INK_POSSIBLE * usual)
    possible = darkness > np.maximum(RIDGE * pixels.around(darkness, RIDGE_REACH, np.maximum), floor)
    return Ink(pixels.joined_to(possible, darkness > max(GRAIN_SURE * grain, INK_SURE * usual)), darkness)


def _darkness(grey: Image.Image, widest: int) -> tuple[Floats, float]:
    """How much darker each pixel is than the paper round it, and the standard deviation of that on bare paper."""
    shades = pixels.blurred(np.asarray(grey))
    paper = pixels.closed(shades, widest)  # which keeps the edges of shadows and of the sheet
    white = float(np.percentile(paper[::7, ::7], LIT_PAPER)) + pixels.BLURRED
    darkness = np.divide(paper - shades, np.maximum(paper, round(DEEPEST_SHADOW * white)), dtype=np.float32)
    on_sheet = paper > int(TABLE * white)
    if not on_sheet.all():
        on_sheet = pixels.around(on_sheet, SHEET_EDGE, np.minimum)
    low, middle = np.percentile(np.append(darkness[::5, ::5][on_sheet[::5, ::5]], np.float32(0)), [16, 50])
    darkness -= np.float32(middle)
    darkness[~on_sheet] = 0
    return darkness, float(middle - low)
