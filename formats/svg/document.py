"""From SVG text to the shapes that it shows, in the order in which they are painted.

Only the bytes given are read: the XML parser loads no entity or DTD, and only links within the document are followed.
"""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from xml.etree import ElementTree

import numpy as np
from cssselect2 import ElementWrapper
from svgelements import Matrix, Viewbox

from ...solver.core.arrays import Floats
from ...solver.errors import E3DError
from ...solver.sketch import Role
from .. import limits
from ..roles import named_role
from ..text import decoded
from .colours import Paint
from .geometry import SHAPES, Pair, bounds, count_points, length, origin, path_data, polylines
from .style import INHERITED, Sheet, Style, numbers, opacity_of, paint_of, resolved

SVG = "http://www.w3.org/2000/svg"
CONTAINERS = ("svg", "g", "a", "switch", "use")  # what is in any other, such as defs, mask or text, is not drawn
NAMES = ("{http://www.inkscape.org/namespaces/inkscape}label", "data-name", "id")
LETTERING = re.compile(r"(text|glyph)[-_\d]*")  # the ids that text keeps when programs turn it into outlines
LOCAL_URL = re.compile(r"""url\(\s*["']?#([^"')\s]+)""")


@dataclass(frozen=True, eq=False)
class Clip:
    """What is outside all of its shapes does not show."""

    shapes: list[tuple[list[Floats], bool]]  # the loops of each, and whether its rule is even-odd


@dataclass(frozen=True, eq=False)
class Mark:
    """One shape, in CSS pixels with y down."""

    lines: list[Floats]  # one for each subpath
    stroke: Paint | None
    fill: Paint | None
    role: Role
    dashes: list[float]
    even_odd: bool
    clips: tuple[Clip, ...]


@dataclass(frozen=True, eq=False)
class Page:
    size: Floats  # width and height: zeros where the file gives none
    background: Paint | None


@dataclass(frozen=True)
class _Context:
    """What an element takes from those round it."""

    matrix: Matrix
    viewport: tuple[float, float]
    style: Style
    variables: ChainMap[str, str]
    opacity: float = 1.0
    role: Role = "line"
    clips: tuple[Clip, ...] | None = ()  # None inside a clip path, whose own clips are not followed


def read_marks(data: bytes) -> tuple[list[Mark], Page]:
    limits.POINTS.check(count_points(data))
    limits.SVG_ELEMENTS.check(data.count(b"<") - data.count(b"</"))
    try:
        # The byte order mark decides, since an editor that saves as UTF-16 leaves the XML declaration as it was.
        root = ElementTree.fromstring(decoded(data).lstrip())
    except ElementTree.ParseError as fault:
        raise E3DError(f"not valid SVG, or cut off: {fault}") from fault
    if root.tag not in ("svg", f"{{{SVG}}}svg"):
        raise E3DError("not an SVG file: its first element is not <svg>")
    try:
        return _Document(root).read()
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError, RecursionError) as fault:
        raise E3DError("not valid SVG: a length, colour, style or transform cannot be read") from fault


class _Document:
    def __init__(self, root: ElementTree.Element) -> None:
        self._by_id = {element.get("id"): element for element in reversed(list(root.iter()))}
        self._sizes: dict[ElementTree.Element, tuple[int, int]] = {}
        limits.SVG_ELEMENTS.check(self._measure(root, 1)[0])
        self._clips: dict[tuple[Any, ...], Clip] = {}
        self._boxes: dict[ElementTree.Element, tuple[Pair, Pair]] = {}
        self._unseen_elements = self._unseen_points = 0  # of clip paths, and of shapes that are only measured
        self._sheet = Sheet(root)
        self._root = ElementWrapper.from_xml_root(root)
        self._nodes = {node.etree_element: node for node in self._root.iter_subtree()}

    def read(self) -> tuple[list[Mark], Page]:
        outside = _Context(Matrix(), _page_size(self._root.etree_element), {}, ChainMap())
        background = paint_of(self._entered(self._root, outside)[0], "background-color", 1.0)
        shapes, strokes, points = [], 0, 0
        for data, context in self._shapes(self._root, outside):
            strokes, points = strokes + data.count("M") + data.count("m"), points + count_points(data.encode())
            limits.STROKES.check(strokes)
            limits.POINTS.check(points)
            shapes.append((data, context))
        marks, points = [], 0
        for mark in (_mark(*shape) for shape in shapes):
            points += sum(map(len, mark.lines))
            limits.POINTS.check(points)
            marks.append(mark)
        return [mark for mark in marks if mark.lines], Page(np.array(outside.viewport), background)

    def _target(self, use: ElementTree.Element) -> ElementTree.Element | None:
        link = (use.get("href") or use.get("{http://www.w3.org/1999/xlink}href") or "").strip()
        return self._by_id.get(link[1:]) if link.startswith("#") and use.tag.endswith("use") else None

    def _measure(self, element: ElementTree.Element, depth: int) -> tuple[int, int]:
        """How many elements and levels it stands for, with each <use> spelt out. A loop of them is too deep."""
        limits.SVG_NESTING.check(depth + self._sizes.get(element, (0, 1))[1] - 1)
        if element not in self._sizes:
            target = self._target(element)
            inner = [self._measure(child, depth + 1) for child in (element if target is None else [target])]
            self._sizes[element] = 1 + sum(n for n, _ in inner), 1 + max((levels for _, levels in inner), default=0)
        return self._sizes[element]

    def _shapes(self, node: Any, outer: _Context, use: Any = None) -> Iterator[tuple[str, _Context]]:
        """The path data of each shape that shows."""
        tag = node.local_name
        is_drawn = tag in CONTAINERS or tag in SHAPES or (tag == "symbol" and use is not None)
        if not is_drawn or node.namespace_url not in (SVG, "") or LETTERING.fullmatch(node.id or ""):
            return
        own, context = self._entered(node, outer, use)
        if own.get("display") == "none":
            return
        if tag == "use":
            context = _shifted(context, node.etree_element)
        if context.clips is not None and (clip := self._clip(own.get("clip-path", ""), context)):
            context = replace(context, clips=(*context.clips, clip))
        yield from self._contents(node, context, use)

    def _contents(self, node: Any, context: _Context, use: Any) -> Iterator[tuple[str, _Context]]:
        element, tag = node.etree_element, node.local_name
        if tag in SHAPES:
            if context.style.get("visibility") not in ("hidden", "collapse"):
                yield path_data(tag, element, context.viewport), context
        elif tag == "use":
            if (target := self._target(element)) is not None:
                yield from self._shapes(self._nodes[target], context, element)
        else:
            if tag in ("svg", "symbol"):
                context = _in_viewport(context, element, use, is_root=node is self._root)
            children = [self._nodes[child] for child in element]
            if tag == "switch":  # Illustrator puts its private data first
                children = [child for child in children if "requiredExtensions" not in child.etree_element.attrib][:1]
            for child in children:
                yield from self._shapes(child, context)

    def _clip(self, value: str, context: _Context) -> Clip | None:
        """The clip path that a property names, unless it is measured in its object's own box."""
        element = self._by_id.get(link[1]) if (link := LOCAL_URL.match(value)) else None
        if element is None or not element.tag.endswith("clipPath") or "Box" in element.get("clipPathUnits", ""):
            return None
        key = element, repr(context.matrix)
        if key not in self._clips:
            node = self._nodes[element]
            inside = self._entered(node, replace(context, style={}, clips=None))[1]
            outlines = self._outlines(node, inside, None)
            self._clips[key] = Clip([(loops, style.get("clip-rule") == "evenodd") for loops, style in outlines])
        return self._clips[key]

    def _outlines(self, node: Any, context: _Context, use: Any) -> Iterator[tuple[list[Floats], Style]]:
        """The lines and the style of each shape in an element, whether or not it is painted."""
        self._unseen_elements += self._measure(node.etree_element, 1)[0]
        limits.SVG_ELEMENTS.check(self._unseen_elements)
        for data, its in self._contents(node, context, use):
            if lines := polylines(data, its.matrix):
                self._unseen_points += sum(map(len, lines))
                limits.POINTS.check(self._unseen_points)
                yield lines, its.style

    def _entered(self, node: Any, outer: _Context, use: Any = None) -> tuple[Style, _Context]:
        """An element's own style, and what it hands down."""
        own, variables = resolved(self._sheet.style_of(node), outer.variables)
        style = outer.style | {name: value for name, value in own.items() if name in INHERITED}
        opacity, role = outer.opacity * opacity_of(own, "opacity"), _named_role(node.etree_element) or outer.role
        context = _Context(outer.matrix, outer.viewport, style, variables, opacity, role, outer.clips)
        if "transform" not in own or own.get("display") == "none":
            return own, context
        matrix = Matrix(own["transform"]).render(ppi=96)
        in_own_box = own.get("transform-box", "view-box") != "view-box"
        if in_own_box or "transform-origin" in own:
            corner, size = self._box(node, context, use) if in_own_box else ((0.0, 0.0), context.viewport)
            x, y = origin(own.get("transform-origin", "0 0"), corner, size)
            matrix = Matrix.translate(-x, -y) * matrix * Matrix.translate(x, y)
        return own, replace(context, matrix=matrix * outer.matrix)

    def _box(self, node: Any, context: _Context, use: Any) -> tuple[Pair, Pair]:
        """The corner and the size of the box round an element, before its own transform."""
        element = node.etree_element
        if element not in self._boxes:
            inside = replace(context, matrix=Matrix(), clips=None)
            outlines = self._outlines(node, _shifted(inside, element) if node.local_name == "use" else inside, use)
            low, high = bounds([line for lines, _ in outlines for line in lines] or [np.zeros((1, 2))])
            self._boxes[element] = tuple(low.tolist()), tuple((high - low).tolist())
        return self._boxes[element]


def _named_role(element: ElementTree.Element) -> Role | None:
    return named_role(next((element.attrib[key] for key in NAMES if key in element.attrib), ""))


def _shifted(context: _Context, element: ElementTree.Element) -> _Context:
    x, y = (length(element.get(name), whole) for name, whole in zip("xy", context.viewport, strict=True))
    return replace(context, matrix=Matrix.translate(x, y) * context.matrix)


def _view_box(element: ElementTree.Element) -> list[float] | None:
    box = numbers(element.get("viewBox", ""))
    return box if len(box) == 4 and min(box[2:]) > 0 else None


def _page_size(root: ElementTree.Element) -> tuple[float, float]:
    box = (_view_box(root) or [0.0] * 4)[2:]
    sizes = [root.get(name, "auto").strip() for name in ("width", "height")]
    width, height = (0.0 if size == "auto" or "%" in size else length(size, 0) for size in sizes)
    if not box[0]:
        return width, height
    scale = width / box[0] or height / box[1] or 1.0
    return width or scale * box[0], height or scale * box[1]


def _in_viewport(context: _Context, element: ElementTree.Element, use: Any, is_root: bool) -> _Context:
    width, height = context.viewport
    if not is_root:
        given = element.attrib | ({} if use is None else use.attrib)
        width, height = length(given.get("width", "100%"), width), length(given.get("height", "100%"), height)
        context = _shifted(context, element)
    box = _view_box(element)
    if box is None or not width or not height:
        return replace(context, viewport=(width, height))
    fit = Matrix(Viewbox.viewbox_transform(0, 0, width, height, *box, element.get("preserveAspectRatio")))
    return replace(context, matrix=fit * context.matrix, viewport=(box[2], box[3]))


def _mark(data: str, context: _Context) -> Mark:
    style, matrix = context.style, context.matrix
    stroke, fill = (paint_of(style, kind, context.opacity) for kind in ("stroke", "fill"))
    if stroke and "fill" not in style:  # black by default, but its author never thought of one
        fill = None
    lines = polylines(data, matrix) if stroke or fill else []
    dashes = [size * abs(matrix.determinant) ** 0.5 for size in numbers(style.get("stroke-dasharray", ""))]
    return Mark(lines, stroke, fill, context.role, dashes, style.get("fill-rule") == "evenodd", context.clips or ())
