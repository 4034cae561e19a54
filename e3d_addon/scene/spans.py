"""The objects of a shot show on its own frames only.

Blender cannot animate a collection, so each has a driver on its two switches. The expression is simple enough to run
with scripts off and without E3D, and leaves the artist's keyframes alone. A muted driver holds its object hidden.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import Any

import bpy

from ..library.modifiers import OWN_CURVE, own_curve
from ..versions import fcurves_of
from .tags import tag_of

SWITCHES = VIEWPORT, RENDER = "hide_viewport", "hide_render"
NEVER = "frame == frame"


def hidden_outside(start: int, end: int | None) -> str:
    """The expression for a shot that lasts until just before `end`."""
    return f"frame < {start}" + ("" if end is None else f" or frame >= {end}")


def is_hidden(obj: bpy.types.Object, switch: str) -> bool:
    """Whether it is hidden even on its own frames."""
    driver = _own_driver(obj, switch)
    return driver.mute if driver else getattr(obj, switch)


def hide(obj: bpy.types.Object, hidden: bool, switches: Iterable[str] = SWITCHES) -> None:
    """Set its switches. What is shown again still keeps to its shot's frames."""
    for switch in switches:
        if driver := _own_driver(obj, switch):
            driver.mute = hidden
        setattr(obj, switch, hidden)


def is_animated(block: Any) -> bool:
    """By the artist."""
    if not (animation := block.animation_data):
        return False
    own = [_own_driver(block, switch) for switch in SWITCHES]
    return bool(animation.action or animation.nla_tracks or any(one not in own for one in animation.drivers))


def keep_to_span(obj: bpy.types.Object, expression: str) -> None:
    """A switch that the artist has animated stays theirs, and a driver that they deleted is not put back."""
    tag, curve = tag_of(obj), own_curve(obj) if obj.type == "MESH" else None
    if curve and (_own_driver(obj, VIEWPORT) or "span" not in tag):
        _drive(curve, VIEWPORT, expression, may_add=True)
    if tag.get("span") != expression:
        for switch in SWITCHES:
            _drive(obj, switch, expression, may_add="span" not in tag)
        tag["span"] = expression


def _drive(obj: bpy.types.Object, switch: str, expression: str, may_add: bool) -> None:
    curve = _own_driver(obj, switch)
    if curve is None and may_add and not _has_curve(obj, switch):
        curve = obj.driver_add(switch)
        curve.mute = getattr(obj, switch)
    if curve and curve.driver.expression != expression:
        curve.driver.expression = expression


def _own_driver(obj: Any, switch: str) -> Any:
    curve = obj.animation_data and obj.animation_data.drivers.find(switch)
    tag = curve and tag_of(obj.parent if OWN_CURVE in obj else obj)
    return curve if tag and curve.driver.expression == tag.get("span") else None


def _has_curve(obj: bpy.types.Object, switch: str) -> bool:
    """A driver or keyframes."""
    if not (animation := obj.animation_data):
        return False
    actions = filter(None, (animation.action, *(one.action for track in animation.nla_tracks for one in track.strips)))
    curves = chain(animation.drivers, *map(fcurves_of, actions))
    return any(curve.data_path == switch for curve in curves)
