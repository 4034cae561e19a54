"""Read strokes that are drawn onto what is already there, through cameras that are known.

The parts that are there stay as they are, and hide what is behind them. Strokes that hang together are read as the
first of these that fits: openings and pulled outlines (`gestures`), a part that is drawn again (`redraw`), a prism on a
surface (`standing`), any other solid (`seat`), or marks (`flat`).
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from ..catalogue import Template
from ..core.arrays import box_of, norm, overlap
from ..edits.numbering import hosts_of, stood_for
from ..model import Camera, Model
from ..sketch import Hint
from .board import Board, Setting
from .flat import as_marks, face_under, on_face
from .found import Found
from .gestures import with_gestures
from .ink import Ink
from .obey import obey
from .pull import pulled, raised
from .redraw import ON_EDGE, redrawn, traces
from .seat import has_volume, seated
from .standing import standing

EXPLAINED = 0.7  # the share of its strokes that a solid has to account for


@dataclass(frozen=True, eq=False)
class Additions:
    """The strokes of a sketch that were drawn onto its model."""

    views: Sequence[Ink]
    order: Sequence[int]  # the numbers of all of their strokes, as they were drawn
    settled: Collection[int] = ()  # those that were read before and have not changed, though no part may have them
    marked: frozenset[int] = frozenset()  # those that are marks on the model's parts
    mirrors: Mapping[int, str] = field(default_factory=dict)  # the axes along which a stroke is mirrored
    hints: Sequence[Hint] = ()
    templates: Sequence[Template] = ()
    as_built: Collection[int] = ()  # those that were drawn before the artist moved or changed any part


def draw_on(model: Model, additions: Additions, setting: Setting) -> tuple[Model, frozenset[int]]:
    """The model with what those of the strokes draw that it lacks, and which strokes are now marks."""
    unexplained = set(model.unexplained).difference(set(additions.order).difference(additions.settled))
    reader = _Reader(Board.of(model, additions.marked, setting), model.camera, additions, unexplained)
    reader.read_all()
    model = replace(model, unexplained=tuple(sorted(reader.unexplained - reader.board.owned)))
    return reader.board.as_model(model), reader.board.marked


@dataclass(eq=False)
class _Reader:
    board: Board
    camera: Camera  # of the first drawing
    additions: Additions
    unexplained: set[int]

    def read_all(self) -> None:
        """A stroke whose part is taken away to make room for a better reading gets another turn."""
        additions = self.additions
        hinted = {stroke for hint in additions.hints for stroke in hint.strokes}
        done, retried = set(additions.settled) - self.board.owned, set[int]()
        as_left = self.board.setting
        as_built = replace(as_left, edited={}, frames=dict.fromkeys(as_left.frames, np.eye(4)))
        while waiting := self._waiting(done):
            self.board.setting = as_built if waiting[0] in additions.as_built else as_left
            view, owned = next(view for view in additions.views if waiting[0] in view.strokes), self.board.owned
            if waiting[0] in hinted:
                hints = _sharing(additions.hints, waiting[0])
                numbers = {stroke for hint in hints for stroke in hint.strokes}.intersection(additions.order)
                self.board.release(numbers)
                self.unexplained -= numbers
                for hint in hints:
                    self._read_as(hint)
            else:
                free = set(view.numbers) - hinted
                ink = next(one for one in view.clusters(free - owned) if waiting[0] in one.strokes)
                numbers = set(ink.numbers)
                self.unexplained -= numbers
                self._read(view.only(free), ink.only(waiting), ink)
            lost = owned - self.board.owned - numbers
            self.unexplained |= lost
            done, retried = (done | numbers) - (lost - retried), retried | lost

    def _waiting(self, done: set[int]) -> list[int]:
        taken = done | self.board.owned
        return [i for i in self.additions.order if i not in taken]

    def _read(self, view: Ink, new: Ink, ink: Ink) -> None:
        """Read new strokes, which with those that meet them and are no part's are `ink`."""
        mirror = self.additions.mirrors.get(new.numbers[-1], "")
        tries = list(self._regroupings(view, ink))
        for board, own in [(self.board, new)] * (len(new) < len(ink)) + tries:
            if after := with_gestures(board, own, mirror):
                self.board = after
                self.unexplained |= {
                    i for i in ink.numbers if i not in own.strokes and not self._traces(view.only([i]))
                }
                return
        if self._redraw(ink):
            return
        whole = next(one for one in view.clusters(view.numbers) if ink.numbers[0] in one.strokes)
        is_traced, cleared = self._traces(ink), self.board.copy()
        cleared.release(whole.numbers)
        is_as_drawn = is_traced and len(self.board.drawn_with(whole.numbers)) < 2
        for board, own in () if is_as_drawn else [(cleared, whole), *tries]:
            if found := standing(own, board.scenery):
                self.board = board.with_found([found], mirror)
                return
        if is_traced:
            return
        self.unexplained |= set(ink.numbers)
        for board, own in tries[::-1]:
            if has_volume(own, face_under(own, board.scenery)) and (found := self._solid(board, own)):
                self.board = board.with_found([found], mirror)
                self.unexplained |= set(own.numbers)
                return
        face = face_under(ink, self.board.scenery)
        found = on_face(ink, face) if face else None
        loose = ink.only(found.marks) if found else ink
        marks = as_marks(loose, self.board.scenery) if len(loose) else []
        self.board = self.board.with_found([replace(found, marks={}), *marks] if found else marks, mirror)

    def _regroupings(self, view: Ink, ink: Ink) -> Iterator[tuple[Board, Ink]]:
        """The strokes alone; with the marks and openings that they meet; and with the solids whose corners they do."""
        board, numbers = self.board, set(ink.numbers)
        yield board, ink
        solids = {i for i, part in board.parts.items() if not part.opening}
        of_solids = {stroke for i in solids for stroke in board.parts[i].strokes} - board.marked
        flat = next(one for one in view.clusters(set(view.numbers) - of_solids) if ink.numbers[0] in one.strokes)
        near = view.only(view.beside(flat.numbers) & of_solids)
        met = near.numbers if len(flat) == 1 else flat.at_corners(near)  # a lone line may pull an outline
        for more in (flat.numbers, (*flat.numbers, *met)):
            wider = numbers.union(more, *(board.parts[i].strokes for i in board.drawn_with(more)))
            wider = {i for i in wider if i in more or i not in board.marked}
            if wider != numbers and wider.issubset(view.strokes):
                board, numbers = board.copy(), wider
                board.release(wider)
                yield board, view.only(wider)

    def _read_as(self, hint: Hint) -> None:
        inks = [ink for view in self.additions.views if len(ink := view.only(hint.strokes))]
        if hint.meaning == "nothing":
            return
        self.unexplained |= {number for ink in inks for number in ink.numbers}
        if hint.meaning == "mark":
            self.board = self.board.with_found([one for ink in inks for one in as_marks(ink, self.board.scenery)], "")
            return
        before = set(self.board.parts)
        for ink in inks:
            self._insist(ink, hint)
        first = set(hint.strokes).difference(self.additions.order)  # a part of the first drawing may be merged too
        numbers = [
            i for i in self.board.drawn_with(hint.strokes) if i not in before or i in self.board.drawn_with(first)
        ]
        numbers = obey(self.board, hint, numbers, self.additions.templates)
        self.board.mirror(numbers, self.additions.mirrors.get(inks[-1].numbers[-1], ""))

    def _insist(self, ink: Ink, hint: Hint) -> None:
        """Read strokes of one view that are known to be a part or a cutter."""
        scenery = self.board.scenery
        found = (
            pulled(ink, scenery) or standing(ink, scenery) or (raised(ink, scenery) if hint.meaning == "part" else None)
        )
        if found and hint.meaning == "part" and found.parts[0].cuts:  # its line was taken to go into the face
            found = None
        board: Board | None = self.board
        if not found:
            for cluster in ink.clusters(ink.numbers):
                board = board and with_gestures(board, cluster, "")
            new = [part for i, part in board.parts.items() if i not in self.board.parts] if board else []
            if board and (hint.meaning == "cutter" or not all(map(hosts_of, new))):
                self.board = board
                return
            found = seated(ink, scenery, self.additions.templates, [replace(hint, meaning="part")])
        if found:
            self.board = self.board.with_found([found], "")

    def _solid(self, board: Board, ink: Ink) -> Found | None:
        found = seated(ink, board.scenery, self.additions.templates)
        explained = {stroke for part in found.parts for stroke in part.strokes} if found else set()
        return found if len(explained) >= EXPLAINED * len(ink) else None

    def _as_built(self) -> list[int]:
        """The solids that show just as the model has them."""
        board = self.board
        solids = (i for i, part in board.parts.items() if not (hosts_of(part) or stood_for(part)))
        unedited = (i for i in solids if i not in board.setting.edited)
        return [i for i in unedited if np.allclose(board.frame_of(board.parts[i].group), np.eye(4), atol=1e-5)]

    def _traces(self, ink: Ink) -> bool:
        """Whether the strokes only go over edges that are there."""
        parts = [self.board.parts[i] for i in self._as_built()]
        boxes = np.reshape([box_of(ink.camera.project(part.vertices)) for part in parts], (-1, 2, 2))
        size = min(ink.size, norm(boxes[:, 1] - boxes[:, 0]).max(initial=0))
        near = (overlap(box_of(ink.points), boxes) > -ON_EDGE * size).all(1)
        return traces(ink, list(compress(parts, near)), size)

    def _redraw(self, ink: Ink) -> bool:
        """Correct the part that the strokes draw again, if there is one."""
        fits = {}
        for i in self._as_built():
            part = self.board.parts[i]
            own = (view.camera for view in self.additions.views if part.strokes and part.strokes[0] in view.strokes)
            if fit := redrawn(part, next(own, self.camera), ink):
                fits[i] = fit
        if fits:
            best = min(fits, key=lambda i: fits[i][0])
            self.board.correct(best, fits[best][1])
        return bool(fits)


def _sharing(hints: Sequence[Hint], stroke: int) -> list[Hint]:
    """The hints on a stroke, and all that share strokes with those."""
    strokes = {stroke}
    while True:
        found = [hint for hint in hints if strokes.intersection(hint.strokes)]
        if (wider := strokes.union(*(hint.strokes for hint in found))) == strokes:
            return found
        strokes = wider
