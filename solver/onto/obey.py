"""Make what some strokes were read as into what the artist says that they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import CATALOGUE, Template
from ..catalogue.nearest import DIRECTIONS
from ..core.arrays import norm
from ..detail.kinds import switched
from ..edits.numbering import recut
from ..edits.refit import other_role, refit
from ..model import Part
from ..sketch import Hint
from .board import Board


def obey(board: Board, hint: Hint, numbers: Sequence[int], templates: Sequence[Template]) -> list[int]:
    """Turn these parts into the one part or cutter of a hint. Returns the numbers of what is left of them."""
    solids = [i for i in numbers if not board.parts[i].cuts and not board.parts[i].opening]
    is_cutter = hint.meaning == "cutter"
    if not solids and (not is_cutter or not numbers):
        return list(numbers)
    known = CATALOGUE | {template.id: template for template in templates}
    chosen = known.get(hint.template or "")
    if not solids:
        for i in numbers:
            part = board.parts[i]
            if part.opening:  # it leaves its series, whose other openings stay as they are
                part = switched(replace(part, opening=replace(part.opening, series=board.new_series())), "through")
            board.parts[i] = _as(part, chosen)
        return list(numbers)
    own = [board.parts[i] for i in solids]
    part = _as(own[0], chosen) if len(own) == 1 else _fused(own, chosen, known)
    first, *others = solids
    every = {i: i for i in board.parts} | dict.fromkeys(others, first)
    board.parts = {i: recut(one, every) for i, one in board.parts.items() if i not in others}
    edges = (stroke for one in own for stroke in one.strokes if stroke not in board.marked)
    marks = (stroke for one in own for stroke in one.strokes if stroke in board.marked)
    board.parts[first] = replace(part, strokes=(*dict.fromkeys(edges), *marks), confidence=1.0)
    if is_cutter:
        order = list(board.parts)
        if cutter := other_role([replace(one, alternatives=()) for one in board.parts.values()], order.index(first)):
            board.parts[first] = recut(cutter, dict(enumerate(order)))
    return [i for i in numbers if i in board.parts]


def _as(part: Part, template: Template | None) -> Part:
    return part if template is None or template.id == part.template else refit(part, template)


def _fused(parts: Sequence[Part], chosen: Template | None, known: dict[str, Template]) -> Part:
    """The one solid that takes their room best: of the chosen template, or else a box or one of their own."""
    vertices, marks = np.concatenate([part.vertices for part in parts]), sum((part.marks for part in parts), ())
    whole, reach = replace(parts[0], vertices=vertices, marks=marks), (vertices @ DIRECTIONS.T).max(0)
    names = dict.fromkeys(("cuboid", *(part.template or "" for part in parts)))
    fits = [refit(whole, one) for one in ([chosen] if chosen else [known[name] for name in names if name in known])]
    return min(fits, key=lambda fit: float(norm((fit.vertices @ DIRECTIONS.T).max(0) - reach)))
