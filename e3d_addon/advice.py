"""What the panel says about a result, in plain words."""

from __future__ import annotations

from .scene.state import State


def summary(state: State) -> str:
    parts = state.model.parts[: state.drawn_count]
    objects = len({part.group for part in parts})
    where = "" if state.behind_strokes or not parts else ", beside the drawing"
    return _count(len(parts), "part") + (f" in {objects} objects" if objects > 1 else "") + where


def hints(state: State) -> list[str]:
    """What to draw to get a better result. The overlay shows where."""
    model, lines = state.model, []
    if model.unexplained:
        lines.append(
            f"No part explains {_count(len(model.unexplained), 'red stroke')}. Draw the rest of the solid, so that "
            "two or three of its sides show, or move what is not an edge to the Guides layer."
        )
    if model.open_ends:
        lines.append(
            f"A line stops short at {_count(len(model.open_ends), 'red ring')}. "
            "Draw it on to the corner or the edge that it should meet."
        )
    if left := len(model.parts) - state.drawn_count:
        lines.append(f"Kept for your work on them, though no longer drawn: {_count(left, 'part')}.")
    return lines


def about_orphans(count: int) -> str:
    return f"The scene has {_count(count, 'part')} whose collection was deleted. E3D no longer updates those."


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
