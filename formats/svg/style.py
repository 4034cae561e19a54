"""The CSS cascade, and how a style paints a shape."""

from __future__ import annotations

import re
from collections import ChainMap
from contextlib import suppress
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from .. import limits
from .colours import Paint, parse_paint

Style = dict[str, str]
Declarations = list[tuple[str, str]]

INHERITED = {"color", "visibility", "clip-rule", "fill", "fill-opacity", "fill-rule"}
INHERITED |= {"stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linecap"}
OF_A_SHAPE = {"overflow", "pathLength", "vector-effect"}  # these shape an element, and are not handed down
PROPERTIES = INHERITED | OF_A_SHAPE | {"background-color", "clip-path", "display", "mask", "mask-type", "opacity"}
PROPERTIES |= {"filter", "mix-blend-mode", "transform", "transform-box", "transform-origin"}
SHORTHANDS = {"background": "background-color", "mask-image": "mask"}
PAINTED = {"background-color", "color", "fill", "stroke"}
AS_THE_PARENT = ("inherit", "unset", "revert", "")
PAINT_WORDS = ("none", "currentcolor", "initial", *AS_THE_PARENT)
CHOICES = ("var(", "light-dark(")  # functions that stand for another value
MOST_CHOICES = 16  # in a chain of them: more is a loop of variables
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
INVISIBLE = 0.02  # an opacity that shows nothing: Illustrator and Figma give such fills to their frames


class Sheet:
    """The rules of a document's <style> elements. @import is not followed."""

    def __init__(self, root: Element) -> None:
        text = "\n".join("".join(element.itertext()) for element in root.iterfind(".//{*}style"))
        limits.SVG_RULES.check(text.count("{"))
        self._matcher = cssselect2.Matcher()
        self._add(text)

    def _add(self, rules: Any) -> None:
        for rule in tinycss2.parse_stylesheet(rules, skip_comments=True, skip_whitespace=True):
            if rule.type == "at-rule" and rule.content and _applies(rule):
                self._add(rule.content)
            elif rule.type == "qualified-rule":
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
            for name, value in (declaration for block in blocks for declaration in block[importance]):
                # Programs put a plain colour first, for the viewers that do not know the one that follows.
                if name not in PAINTED or name not in style or _is_known_paint(value):
                    style[name] = value
        return style


def _applies(rule: Any) -> bool:
    """Whether the rules inside an at-rule hold on any screen."""
    media = {medium.strip().removeprefix("only ") for medium in tinycss2.serialize(rule.prelude).lower().split(",")}
    return rule.lower_at_keyword == "layer" or (rule.lower_at_keyword == "media" and bool(media & {"all", "screen"}))


def _is_known_paint(value: str) -> bool:
    value = value.lower()
    return value in PAINT_WORDS or value.startswith(("url", *CHOICES)) or parse_paint(value).colour is not None


@lru_cache(maxsize=256)
def _inline(text: str) -> tuple[Declarations, Declarations]:
    return _declared(text)


def _declared(content: Any) -> tuple[Declarations, Declarations]:
    """A block's ordinary declarations, and its !important ones."""
    blocks: tuple[Declarations, Declarations] = ([], [])
    for entry in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if entry.type == "declaration":
            name = entry.name if entry.name.startswith("--") else SHORTHANDS.get(entry.lower_name, entry.lower_name)
            if name in PROPERTIES or name.startswith("--"):
                blocks[entry.important].append((name, tinycss2.serialize(entry.value).strip()))
    return blocks


def resolved(own: Style, variables: ChainMap[str, str]) -> tuple[Style, ChainMap[str, str]]:
    """An element's own style with its choices made, and the variables that it hands down."""
    if defined := {name: value for name, value in own.items() if name.startswith("--")}:
        variables = variables.new_child(defined)
    style = {name: _chosen(value, variables) for name, value in own.items() if name not in defined}
    return {name: value for name, value in style.items() if value not in AS_THE_PARENT}, variables


def _chosen(value: str, variables: ChainMap[str, str]) -> str:
    """The value in a light theme. A variable that only the web page round the file could give stays as it is."""
    for _ in range(MOST_CHOICES):
        if not value.lower().startswith(CHOICES):
            break
        function, first, rest = _call(value)
        value = variables.get(first, rest or value) if function == "var" else first
    return value


@lru_cache(maxsize=256)
def _call(text: str) -> tuple[str, str, str]:
    """A function's name, its first argument, and the others."""
    function = tinycss2.parse_component_value_list(text, skip_comments=True)[0]
    tokens = function.arguments
    comma = tokens.index(",") if "," in tokens else len(tokens)
    first, rest = (tinycss2.serialize(part).strip() for part in (tokens[:comma], tokens[comma + 1 :]))
    return function.lower_name, first, rest


def numbers(text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text)]


def opacity_of(style: Style, name: str) -> float:
    text = style.get(name)
    if text is None or not (found := numbers(text)):
        return 1.0
    return min(max(found[0] / (100 if "%" in text else 1), 0.0), 1.0)


def paint_of(style: Style, kind: str, opacity: float) -> Paint | None:
    """The "stroke", the "fill" or the "background-color", if it shows."""
    value = style.get(kind, "initial").lower()
    if value == "initial":
        value = "black" if kind == "fill" else "none"
    if value == "none" or (kind == "stroke" and numbers(style.get("stroke-width", ""))[:1] == [0]):
        return None
    paint = parse_paint(style.get("color", "black") if value == "currentcolor" else value)
    opacity *= paint.opacity * opacity_of(style, f"{kind}-opacity")
    return Paint(paint.colour, opacity) if opacity > INVISIBLE else None
