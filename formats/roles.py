"""The role that a name gives to lines: of an SVG's layer or group, and of a layer, curve or collection in Blender."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..solver.sketch import Role

NAMED_ROLES: dict[str, Role] = {"hidden": "hidden", "link": "link", "guide": "guide", "construction": "guide"}
FILLER_WORDS = {"layer", "line", "edge", "curve", "stroke"}
NAME_NOISE = re.compile(r"_x[0-9A-F]{2}_|\.uuid_\w+")  # Illustrator's escapes, and what Blender adds to a name


def named_role(name: str) -> Role | None:
    """The role of a layer called "Guide" or "hidden lines 2", but not of an object called "Hidden door"."""
    words = re.findall("[A-Z]?[a-z]+|[A-Z]{2,}", NAME_NOISE.sub(" ", name))
    return NAMED_ROLES.get(" ".join({word.lower().removesuffix("s") for word in words} - FILLER_WORDS))
