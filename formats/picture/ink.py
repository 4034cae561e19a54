"""Tell the lines from the paper, whatever the light, the grain and the width of the pen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage
from skimage.filters import apply_hysteresis_threshold, threshold_otsu
from skimage.morphology import skeletonize

from ...solver.core.arrays import Bools, Floats
from ...solver.errors import E3DError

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
BLUR = 0.8  # quiets the grain, and keeps lines apart that are three pixels apart

FAINTEST = 0.035  # darkness that counts as ink even on paper with no grain
GRAIN_SURE, GRAIN_POSSIBLE = 7.0, 3.5  # how far above the grain, in its standard deviations
INK_SURE, INK_POSSIBLE = 0.4, 0.25  # as shares of the usual darkness of the lines
RIDGE = 0.4  # a line ends sideways where it has faded to this share of its middle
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
    places = np.argwhere(survey)[:, ::-1]
    margin = MARGIN_SHARE * np.ptp(places, axis=0).max() + MARGIN_PIXELS
    box = np.clip(np.array([places.min(axis=0) - margin, places.max(axis=0) + margin]) / small.size, 0, 1)
    box = np.array([np.floor(box[0] * grey.size), np.ceil(box[1] * grey.size)], int)
    part = grey.crop(tuple(box.ravel().tolist()))
    surveyed_pen = 2 * np.median(ndimage.distance_transform_edt(survey)[skeletonize(survey)]) - 1
    pen = surveyed_pen * max(grey.size) / SURVEY_SIZE / max(part.size)
    size = float(np.clip(max(part.size), *WORKING_SIZES))
    if surveyed_pen > SURVEYED_WIDE:
        size = float(np.clip(LINE_WIDTH / pen, SMALLEST_SIZE, size))
    ink = _ink(_resized(part, size), WIDEST_INK * max(pen * size, LINE_WIDTH))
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


def _ink(grey: Image.Image, widest: float) -> Ink:
    darkness, grain = _darkness(grey, int(min(widest, max(grey.size) / 4)) | 1)
    clear = darkness[darkness > max(GRAIN_SURE * grain, FAINTEST)]
    if not clear.size:
        raise E3DError("no lines were found in the picture")
    usual = np.median(clear[clear >= threshold_otsu(clear)])
    floor = max(GRAIN_POSSIBLE * grain, INK_POSSIBLE * usual)
    possible = darkness > np.maximum(RIDGE * ndimage.maximum_filter(darkness, RIDGE_REACH), floor)
    return Ink(apply_hysteresis_threshold(darkness * possible, 0, max(GRAIN_SURE * grain, INK_SURE * usual)), darkness)


def _darkness(grey: Image.Image, widest: int) -> tuple[Floats, float]:
    """How much darker each pixel is than the paper round it, and the standard deviation of that on bare paper."""
    shades = ndimage.gaussian_filter(np.asarray(grey), BLUR, output=np.float32, truncate=3)
    # Closing wipes out what is narrower than `widest`, and keeps the edges of shadows and of the sheet.
    paper = ndimage.grey_closing(np.pad(shades, widest, mode="edge"), widest)[widest:-widest, widest:-widest]
    white = np.percentile(paper[::7, ::7], LIT_PAPER) + 1
    darkness = (paper - shades) / np.maximum(paper, DEEPEST_SHADOW * white)
    on_sheet = paper > TABLE * white
    if not on_sheet.all():
        on_sheet = ndimage.minimum_filter(on_sheet, SHEET_EDGE)
    low, middle = np.percentile(np.append(darkness[::3, ::3][on_sheet[::3, ::3]], np.float32(0)), [16, 50])
    return (darkness - np.float32(middle)) * on_sheet, float(middle - low)
