"""The CSS cascade, and how a style paints a shape."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from svgelements import Color

from .. import limits

Style = dict[str, str]
Colour = tuple[float, float, float]

INHERITED = {"color", "visibility", "clip-rule", "fill", "fill-opacity", "fill-rule"}
INHERITED |= {"stroke", "stroke-opacity", "stroke-width", "stroke-dasharray"}
PROPERTIES = INHERITED | {"clip-path", "display", "opacity", "transform"}
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
INVISIBLE = 0.02  # an opacity that shows nothing: Illustrator and Figma give such fills to their frames


@dataclass(frozen=True)
class Paint:
    colour: Colour | None  # None for a gradient or a pattern
    opacity: float


class Sheet:
    """The rules of a document's <style> elements. @import and other at-rules are not followed."""

    def __init__(self, root: Element) -> None:
        text = "\n".join("".join(element.itertext()) for element in root.iterfind(".//{*}style"))
        limits.SVG_RULES.check(text.count("{"))
        self._matcher = cssselect2.Matcher()
        for rule in tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                with suppress(cssselect2.SelectorError):  # as a browser does
                    declared = _declared(rule.content)
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        self._matcher.add_selector(selector, declared)

    def style_of(self, node: Any) -> Style:
        """What is set on an element itself: by its attributes, by rules, and by its own `style`."""
        attributes = node.etree_element.attrib
        style = {name: value.strip() for name, value in attributes.items() if name in PROPERTIES}
        blocks = [declared for _, _, pseudo, declared in self._matcher.match(node) if not pseudo]
        if "style" in attributes:
            blocks.append(_inline(attributes["style"]))
        for importance in (0, 1):
            for block in blocks:
                style |= block[importance]
        return {name: value for name, value in style.items() if value not in ("inherit", "")}


@lru_cache(maxsize=256)
def _inline(text: str) -> tuple[Style, Style]:
    return _declared(text)


def _declared(content: Any) -> tuple[Style, Style]:
    """A block's ordinary declarations, and its !important ones."""
    blocks: tuple[Style, Style] = ({}, {})
    for entry in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if entry.type == "declaration" and entry.lower_name in PROPERTIES:
            blocks[entry.important][entry.lower_name] = tinycss2.serialize(entry.value).strip()
    return blocks


def numbers(text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text)]


def opacity_of(style: Style, name: str) -> float:
    text = style.get(name)
    if text is None or not (found := numbers(text)):
        return 1.0
    return min(max(found[0] / (100 if "%" in text else 1), 0.0), 1.0)


def paint_of(style: Style, kind: str, opacity: float) -> Paint | None:
    """The "stroke" or the "fill", if it shows."""
    value = style.get(kind, "black" if kind == "fill" else "none").lower()
    if value == "none" or (kind == "stroke" and numbers(style.get("stroke-width", ""))[:1] == [0]):
        return None
    colour, alpha = _colour(style.get("color", "black").lower() if value == "currentcolor" else value)
    opacity *= alpha * opacity_of(style, f"{kind}-opacity")
    return Paint(colour, opacity) if opacity > INVISIBLE else None


@lru_cache(maxsize=256)
def _colour(text: str) -> tuple[Colour | None, float]:
    if text.startswith(("url", "var")):
        return None, 1.0
    colour = Color(text)
    if colour.value is None:
        return None, 0.0
    return (colour.red / 255, colour.green / 255, colour.blue / 255), colour.alpha / 255
