"""SVG's shapes and paths as polylines, with their corners exact and their curves sampled finely."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from svgelements import Arc, Length, Matrix, SVGLexicalParser

from ...solver.checks import LARGEST
from ...solver.core.arrays import Floats, ranges
from ...solver.errors import E3DError
from .. import limits

SHAPES = ("path", "line", "polyline", "polygon", "rect", "circle", "ellipse")
SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
FLATNESS = 1e-4  # how far a chord may stray from its curve, as a share of the subpath's size
DOT = 1e-9  # a subpath this small beside its own coordinates is lost in their rounding
DIGITS = bytes(ord("0") if chr(code) in "0123456789." else ord(" ") for code in range(256))

Pair = tuple[float, float]


def count_points(text: bytes) -> int:
    """About half the count of the numbers in some text, without parsing it. Zero bytes are UTF-16's padding."""
    return text.translate(DIGITS, b"\0").count(b" 0") // 2


def length(text: str | None, whole: float) -> float:
    """In user units. `whole` is what 100% stands for. What cannot be read is zero, as in a browser."""
    try:
        return float(text or 0)
    except ValueError:
        value = Length(text).value(ppi=96, relative_length=whole, font_size=16, font_height=8)
        return float(value) if isinstance(value, int | float) else 0.0


def transform(text: str) -> Matrix:
    """A browser passes over one that it cannot read."""
    try:
        return Matrix(text).render(ppi=96)
    except (ValueError, TypeError, IndexError):
        return Matrix()


def origin(text: str, corner: Pair, size: Pair) -> Pair:
    """The point that a `transform-origin` names in a box."""
    across, down = [*text.lower().split(), "center"][:2]
    if across in ("top", "bottom") or down in ("left", "right"):
        across, down = down, across
    x, y = (length(SIDES.get(word, word), whole) for word, whole in zip((across, down), size, strict=True))
    return corner[0] + x, corner[1] + y


def bounds(lines: Sequence[Floats]) -> tuple[Floats, Floats]:
    points = np.concatenate(lines)
    return points.min(axis=0), points.max(axis=0)


def box_share(loop: Floats) -> float:
    """How much of the box round it a loop encloses: all, for an upright rectangle."""
    x, y = (loop - loop[0]).T
    return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 / (np.ptp(x) * np.ptp(y) or 1))


def path_data(tag: str, element: Element, viewport: Pair) -> str:
    """Any shape as a path's `d`."""

    def pair(across: str, down: str) -> Pair:
        return length(element.get(across), viewport[0]), length(element.get(down), viewport[1])

    if tag == "path":
        return element.get("d", "")
    if tag == "line":
        return "M{} {} {} {}".format(*pair("x1", "y1"), *pair("x2", "y2"))
    if tag in ("polyline", "polygon"):
        points = element.get("points", "").strip()
        return points and f"M{points}{'z' * (tag == 'polygon')}"
    rx, ry = (pair("r", "r")[0],) * 2 if tag == "circle" else pair("rx", "ry")
    rx, ry = rx or ry, ry or rx
    if tag != "rect":
        x, y = pair("cx", "cy")
        return f"M{x + rx} {y}A{rx} {ry} 0 0 1 {x - rx} {y}A{rx} {ry} 0 0 1 {x + rx} {y}z"
    (x, y), (width, height) = pair("x", "y"), pair("width", "height")
    if min(width, height) <= 0:
        return ""
    rx, ry, right, bottom = min(rx, width / 2), min(ry, height / 2), x + width, y + height
    arc = f"A{rx} {ry} 0 0 1"
    return (
        f"M{x + rx} {y}H{right - rx}{arc} {right} {y + ry}V{bottom - ry}{arc} {right - rx} {bottom}"
        f"H{x + rx}{arc} {x} {bottom - ry}V{y + ry}{arc} {x + rx} {y}z"
    )


def polylines(data: str, matrix: Matrix) -> list[Floats]:
    """(n, 2) for each subpath that has any length. A path is drawn up to its first error."""
    pen = _Pen()
    with suppress(ValueError, TypeError, IndexError, ArithmeticError):
        SVGLexicalParser().parse(pen, data)
    lines = []
    for controls in (controls for controls in pen.subpaths if len(controls) > 1):
        with np.errstate(all="ignore"):
            points = np.array(controls).view(float).reshape(-1, 2) @ [[matrix.a, matrix.b], [matrix.c, matrix.d]]
            points += float(matrix.e), float(matrix.f)
        if not (np.abs(points) < LARGEST).all():
            raise E3DError(f"a shape holds NaN, or a number past the limit of {LARGEST:g}")
        if np.abs(points - points[0]).max() > DOT * np.abs(points[0]).max() + 1 / LARGEST:
            lines.append(_sampled(points.view(complex).ravel()).view(float).reshape(-1, 2))
    return lines


def _sampled(controls: Floats) -> Floats:
    """Points along a chain of cubics, all as complex numbers."""
    a, b, c, d = controls[:-1:3], controls[1::3], controls[2::3], controls[3::3]
    bend = np.maximum(np.abs(a - 2 * b + c), np.abs(b - 2 * c + d)) * ((a != b) | (c != d))
    size = np.hypot(np.ptp(controls.real), np.ptp(controls.imag))
    steps = np.maximum(np.ceil(np.sqrt(0.75 * bend / size / FLATNESS)), 1).astype(int)
    limits.POINTS.check(steps.sum())
    step, i = ranges(np.zeros_like(steps), steps)
    t = step / steps[i]
    points = (1 - t) ** 3 * a[i] + 3 * t * (1 - t) * ((1 - t) * b[i] + t * c[i]) + t**3 * d[i]
    return np.append(points, controls[-1])


class _Place(NamedTuple):
    x: float
    y: float


class _Pen:
    """Takes the calls of svgelements' path parser, in absolute terms, and keeps each subpath as a chain of cubics.

    The library's own Path takes several times as long, with an object for every point.
    """

    def __init__(self) -> None:
        self.subpaths: list[list[complex]] = []
        self.current_point = _Place(0, 0)
        self._mirrored: dict[str, complex] = {}  # the control point that a smooth "cubic" or "quad" would start with

    def start(self) -> None:
        pass

    def move(self, to: Pair, relative: bool) -> None:
        self.subpaths.append([complex(*to)])
        self.current_point, self._mirrored = _Place(*to), {}

    def line(self, to: Pair, relative: bool = False) -> None:
        if to != self.current_point:
            self._add(self.subpaths[-1][-1], complex(*to), to)

    def horizontal(self, x: float, relative: bool) -> None:
        self.line((x + relative * self.current_point.x, self.current_point.y))

    def vertical(self, y: float, relative: bool) -> None:
        self.line((self.current_point.x, y + relative * self.current_point.y))

    def closed(self, relative: bool) -> None:
        start = self.subpaths[-1][0]
        self.line((start.real, start.imag))
        self.move(self.current_point, False)

    def cubic(self, first: Pair, second: Pair, to: Pair, relative: bool = False) -> None:
        self._add(complex(*first), complex(*second), to)
        self._mirrored = {"cubic": 2 * complex(*to) - complex(*second)}

    def quad(self, control: Pair, to: Pair, relative: bool = False) -> None:
        middle = complex(*control)
        self._add((self.subpaths[-1][-1] + 2 * middle) / 3, (complex(*to) + 2 * middle) / 3, to)
        self._mirrored = {"quad": 2 * complex(*to) - middle}

    def smooth_cubic(self, second: Pair, to: Pair, relative: bool) -> None:
        self.cubic(self._smooth("cubic"), second, to)

    def smooth_quad(self, to: Pair, relative: bool) -> None:
        self.quad(self._smooth("quad"), to)

    def arc(self, rx: float, ry: float, turn: float, large: bool, sweep: bool, to: Pair, relative: bool) -> None:
        if rx and ry and to != self.current_point:
            arc: Any = Arc(tuple(self.current_point), abs(rx), abs(ry), turn, large, sweep, to)
            for curve in arc.as_cubic_curves():
                self._add(complex(curve.control1), complex(curve.control2), tuple(curve.end))
        self.line(to)

    def _smooth(self, kind: str) -> Pair:
        control = self._mirrored.get(kind, self.subpaths[-1][-1])
        return control.real, control.imag

    def _add(self, first: complex, second: complex, to: Pair) -> None:
        self.subpaths[-1] += first, second, complex(*to)
        self.current_point, self._mirrored = _Place(*to), {}
