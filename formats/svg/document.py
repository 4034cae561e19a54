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

from ...solver.errors import E3DError
from ...solver.sketch import Role
from .. import limits
from ..roles import named_role
from ..text import decoded
from .geometry import SHAPES, Pair, bounds, count_points, length, origin, path_data, polylines, transform
from .marks import CLEAR, Mark, Page, Veil, in_a_clip_path, in_a_mask, painted
from .style import INHERITED, OF_A_SHAPE, Sheet, Style, numbers, opacity_of, paint_of, resolved

SVG = "http://www.w3.org/2000/svg"
CONTAINERS = ("svg", "g", "a", "switch", "use")  # what is in any other, such as defs, mask or text, is not drawn
NAMES = ("{http://www.inkscape.org/namespaces/inkscape}label", "data-name", "id")
LETTERING = re.compile(r"(text|glyph)[-_\d]*")  # the ids that text keeps when programs turn it into outlines
FRAME = re.compile(r"frame_\d{4,}|blender_frame\.\d+")  # of an animation, from Freestyle and Grease Pencil
INSTRUCTION = re.compile(r"<\?[^<>]*\?>")  # none matters here, and Blender 4.2 writes illegal ones
VEIL_UNITS = {"clipPath": "clipPathUnits", "mask": "maskContentUnits"}
LOCAL_URL = re.compile(r"""url\(\s*["']?#([^"')\s]+)""")


@dataclass(frozen=True)
class _Context:
    """What an element takes from those round it."""

    matrix: Matrix
    viewport: tuple[float, float]
    style: Style
    variables: ChainMap[str, str]
    opacity: float = 1.0
    role: Role = "line"
    veils: tuple[Veil, ...] | None = ()  # None inside a clip path or a mask, whose own are not followed
    blends: bool = False
    frame: str = ""

    def behind(self, veil: Veil | None) -> _Context:
        return self if veil is None or self.veils is None else replace(self, veils=(*self.veils, veil))


def read_marks(data: bytes) -> tuple[list[Mark], Page]:
    limits.POINTS.check(count_points(data))
    limits.SVG_ELEMENTS.check(data.count(b"<") - data.count(b"</"))
    try:
        # The byte order mark decides, since an editor that saves as UTF-16 leaves the XML declaration as it was.
        root = ElementTree.fromstring(INSTRUCTION.sub("", decoded(data)))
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
        self._veils: dict[tuple[Any, ...], Veil | None] = {}
        self._boxes: dict[tuple[ElementTree.Element, bool], tuple[Pair, Pair]] = {}
        self._unseen_elements = self._unseen_points = 0  # of veils, and of shapes that are only measured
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
        _refuse_animation([context.frame for _, context in shapes])
        marks, points = [], 0
        for mark in (_mark(*shape) for shape in shapes):
            points += sum(map(len, mark.lines))
            limits.POINTS.check(points)
            marks.append(mark)
        return [mark for mark in marks if mark.lines and (mark.stroke or mark.fill)], Page(
            np.array(outside.viewport), background
        )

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
        for name in ("clip-path", "mask"):
            if name in own and context.veils is not None:
                context = context.behind(self._veil(own[name], node, context, use))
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

    def _veil(self, value: str, node: Any, context: _Context, use: Any) -> Veil | None:
        """The clip path or mask that a property of a node names."""
        element = self._by_id.get(link[1]) if (link := LOCAL_URL.match(value)) else None
        if element is None or (veil := self._nodes[element]).local_name not in VEIL_UNITS:
            return None
        matrix = context.matrix
        if element.get(VEIL_UNITS[veil.local_name]) == "objectBoundingBox":
            (x, y), (width, height) = self._box(node, context, use, shifted=False)
            matrix = Matrix(width, 0, 0, height, x, y) * matrix
        key = element, repr(matrix)
        if key not in self._veils:
            own, inside = self._entered(veil, _Context(matrix, context.viewport, {}, context.variables, veils=None))
            marks = list(self._unseen(veil, inside, None))
            if veil.local_name == "clipPath":
                self._veils[key] = Veil([in_a_clip_path(*pair) for pair in marks])
            elif self._has_effects(element):
                self._veils[key] = None  # what it lets through cannot be told from its shapes
            else:
                by_alpha = own.get("mask-type") == "alpha"
                self._veils[key] = Veil([in_a_mask(mark, by_alpha) for mark, _ in marks])
        return self._veils[key]

    def _has_effects(self, element: ElementTree.Element) -> bool:
        """Whether it holds a picture, text or a filter."""
        if element.tag.endswith(("image", "text")) or "filter" in self._sheet.style_of(self._nodes[element]):
            return True
        return any(map(self._has_effects, element if (target := self._target(element)) is None else [target]))

    def _unseen(self, node: Any, context: _Context, use: Any) -> Iterator[tuple[Mark, Style]]:
        """The mark and the style of each shape in an element that is not itself on the page."""
        self._unseen_elements += self._measure(node.etree_element, 1)[0]
        limits.SVG_ELEMENTS.check(self._unseen_elements)
        for data, its in self._contents(node, context, use):
            if (mark := _mark(data, its)).lines:
                self._unseen_points += sum(map(len, mark.lines))
                limits.POINTS.check(self._unseen_points)
                yield mark, its.style

    def _entered(self, node: Any, outer: _Context, use: Any = None) -> tuple[Style, _Context]:
        """An element's own style, and what it hands down."""
        own, variables = resolved(self._sheet.style_of(node), outer.variables)
        style = {name: value for name, value in outer.style.items() if name in INHERITED}
        style |= {name: value for name, value in own.items() if name in INHERITED or name in OF_A_SHAPE}
        opacity, role = outer.opacity * opacity_of(own, "opacity"), _named_role(node.etree_element) or outer.role
        blends = outer.blends or own.get("mix-blend-mode", "normal") != "normal"
        frame = node.id if FRAME.fullmatch(node.id or "") else outer.frame
        context = _Context(outer.matrix, outer.viewport, style, variables, opacity, role, outer.veils, blends, frame)
        if "transform" not in own or own.get("display") == "none":
            return own, context
        matrix = transform(own["transform"])
        in_own_box = own.get("transform-box", "view-box") != "view-box"
        if in_own_box or "transform-origin" in own:
            corner, size = self._box(node, context, use) if in_own_box else ((0.0, 0.0), context.viewport)
            x, y = origin(own.get("transform-origin", "0 0"), corner, size)
            matrix = Matrix.translate(-x, -y) * matrix * Matrix.translate(x, y)
        return own, replace(context, matrix=matrix * outer.matrix)

    def _box(self, node: Any, context: _Context, use: Any, shifted: bool = True) -> tuple[Pair, Pair]:
        """The corner and size of the box round an element before its transform, with or without a <use>'s shift."""
        key = node.etree_element, shifted
        if key not in self._boxes:
            inside = replace(context, matrix=Matrix(), veils=None)
            marks = self._unseen(
                node, _shifted(inside, key[0]) if shifted and node.local_name == "use" else inside, use
            )
            low, high = bounds([line for mark, _ in marks for line in mark.lines] or [np.zeros((1, 2))])
            self._boxes[key] = tuple(low.tolist()), tuple((high - low).tolist())
        return self._boxes[key]


def _refuse_animation(frames: list[str]) -> None:
    if len(named := sorted(set(frames) - {""})) > 1:
        raise E3DError(f"{len(named)} frames of an animation show at once, {named[0]} to {named[-1]}: keep only one")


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
        if width and height and context.style.get("overflow") not in ("visible", "auto"):
            context = context.behind(Veil([Mark(polylines(f"M0 0H{width}V{height}H0z", context.matrix), fill=CLEAR)]))
    box = _view_box(element)
    if box is None or not width or not height:
        return replace(context, viewport=(width, height))
    fit = Matrix(Viewbox.viewbox_transform(0, 0, width, height, *box, element.get("preserveAspectRatio")))
    return replace(context, matrix=fit * context.matrix, viewport=(box[2], box[3]))


def _mark(data: str, context: _Context) -> Mark:
    lines = polylines(data, context.matrix)
    mark = painted(lines, context.style, context.opacity, context.matrix, context.viewport)
    veils = tuple(veil for veil in context.veils or () if lines and not veil.spares(lines))
    return replace(mark, role=context.role, veils=veils, blends=context.blends)
