"""What the panel says about a result, in plain words."""

from __future__ import annotations

import bpy

from ..solver.model import SURE, Part
from .scene.record import Record
from .scene.tags import tag_of


def summary(record: Record) -> str:
    """Such as "5 parts, 80% sure". What the artist has deleted does not count."""
    state, parts = record.state, [part for _, part in _present(record)]
    if not parts:
        return count(0, "part")
    objects = len({part.group for part in parts})
    where = "" if state.behind_strokes or state.under or record.is_shot else ", beside the drawing"
    sure = min(1.0 if tag_of(obj).get("locked") else part.confidence for obj, part in _present(record))
    return count(len(parts), "part") + (f" in {objects} objects" if objects > 1 else "") + f", {sure:.0%} sure{where}"


def doubtful(record: Record) -> list[tuple[bpy.types.Object, Part]]:
    """The parts that may well not be what was meant, the most doubtful first. To lock one is to accept it."""
    found = ((obj, part) for obj, part in _present(record) if part.confidence < SURE and not tag_of(obj).get("locked"))
    return sorted(found, key=lambda pair: pair[1].confidence)


def about_orphans(number: int) -> str:
    return f"The scene has {count(number, 'part')} whose collection was deleted. E3D no longer updates those."


def about_shots(made: int, failed: list[int]) -> str:
    frames = f"frame{'s' * (len(failed) > 1)} {', '.join(map(str, failed))}"
    return count(made, "shot") + (f". Not read: {frames}" if failed else "")


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def _present(record: Record) -> list[tuple[bpy.types.Object, Part]]:
    """The parts that are drawn, or that have joined the model."""
    state = record.state
    shown = enumerate(zip(map(record.objects.get, state.keys), state.model.parts, strict=True))
    return [(obj, part) for i, (obj, part) in shown if obj and (i < state.drawn_count or tag_of(obj).get("joined"))]
