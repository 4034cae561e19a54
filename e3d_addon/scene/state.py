"""What is remembered of a sketch between one Reconstruct and the next, and the text in which a .blend holds it."""

from __future__ import annotations

import json
from dataclasses import asdict, astuple, dataclass, replace
from functools import cached_property

import numpy as np

from ...formats import result
from ...solver.core.arrays import Floats
from ...solver.edits.numbering import only
from ...solver.errors import E3DError
from ...solver.model import Model
from ...solver.sketch import Hint
from ..reading.hints import from_lists
from ..reading.likeness import is_like
from ..reading.strokes import WorldStroke
from ..reading.viewpoint import Viewpoint

VERSION = 3  # 2 has no hints or added strokes, and 1 also has a list of the templates' files, which its parts repeat


@dataclass(frozen=True)
class Added:
    """A stroke that was drawn onto the model."""

    key: int
    mirror: str = ""  # the axes along which it is mirrored
    as_built: bool = False  # the artist had changed no part yet, so whatever they do later is not what it was drawn on
    is_mark: bool = False
    move: int | None = None  # the number, in `State.moves`, of what has been done to the whole model since


@dataclass(frozen=True, eq=False)
class State:
    """The model's first `drawn_count` parts are in the sketch. The rest no longer are, but hold the artist's work."""

    viewpoint: Viewpoint
    model: Model
    strokes: tuple[int, ...] = ()  # the key of each stroke that the model's numbers refer to
    keys: tuple[str, ...] = ()  # the tag of each part's object
    drawn_count: int = 0
    flipped: bool = False
    resized: bool = False
    likeness: str = ""  # of the strokes. An older file has none.
    hints: tuple[Hint, ...] = ()  # those that the model was made with, on keys
    added: tuple[Added, ...] = ()  # in the order in which they were drawn
    moves: tuple[Floats, ...] = ()  # (4, 4): flips and changes of size
    under: bool = False  # it was stood under its strokes, though they were drawn from a viewpoint of their own

    @cached_property
    def in_sketch(self) -> Model:
        return only(self.model, range(self.drawn_count))

    @property
    def behind_strokes(self) -> bool:
        """The parts line up with the sketch itself, so they need no camera of their own."""
        return self.model.in_known_world and not (self.flipped or self.resized)

    @property
    def marked(self) -> frozenset[int]:
        """The numbers of the added strokes that are marks."""
        keys = {added.key for added in self.added if added.is_mark}
        return frozenset(i for i, key in enumerate(self.strokes) if key in keys)

    def after(self, move: Floats) -> State:
        """With a note that the added strokes now belong where a move of the whole model has taken their parts."""
        added = tuple(replace(one, move=len(self.moves)) if one.move is None else one for one in self.added)
        return replace(self, added=added, moves=(*(move @ old for old in self.moves), move)) if added else self

    def is_made_from(self, strokes: list[WorldStroke]) -> bool:
        if self.likeness:
            return is_like(strokes, self.likeness)
        return self.strokes == tuple(stroke.key for stroke in strokes)


def dumps(state: State) -> str:
    """A line of settings, then the model as a result file."""
    model = state.model
    settings = {name: getattr(state, name) for name in ("strokes", "keys", "flipped", "resized", "likeness")}
    settings |= {"drawn": state.drawn_count, "viewpoint": asdict(state.viewpoint)}
    settings |= {"open_ends": model.open_ends, "known": model.in_known_world}
    settings |= {name: list(map(astuple, getattr(state, name))) for name in ("hints", "added")}
    settings |= {"moves": state.moves, "under": state.under}
    line = json.dumps({"version": VERSION, **settings}, default=lambda array: array.tolist())
    return f"{line}\n{result.dumps(model)}"


def loads(text: str) -> State:
    line, body = text.splitlines()
    settings = json.loads(line)
    if settings["version"] > VERSION:
        raise E3DError("these parts were made by a later version of E3D: update the add-on")
    open_ends, seen = tuple(map(tuple, settings["open_ends"])), settings["viewpoint"]
    model = replace(result.loads(body), open_ends=open_ends, in_known_world=settings["known"])
    seen["frame"] = tuple(seen.get("frame") or ()) or None
    viewpoint = Viewpoint(np.array(seen.pop("view_from_world")), **seen)
    strokes, keys = tuple(settings["strokes"]), tuple(settings["keys"])
    rest = settings["drawn"], settings["flipped"], settings["resized"], settings.get("likeness", "")
    hints, added = from_lists(settings.get("hints", ())), tuple(Added(*one) for one in settings.get("added", ()))
    moves = tuple(map(np.array, settings.get("moves", ())))
    return State(viewpoint, model, strokes, keys, *rest, hints, added, moves, settings.get("under", False))
