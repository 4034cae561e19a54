"""Strokes that say what they are by themselves: openings and pulled outlines, one after the other."""

from __future__ import annotations

from collections.abc import Iterator

from .board import Board
from .flat import face_under, on_face
from .found import Found
from .ink import Ink
from .pull import MOST_STROKES, pulled
from .scenery import Scenery
from .seat import has_volume

MOST_IN_A_ROW = 6  # gestures that hang together on the page. Each multiplies the ways to split the strokes.


def with_gestures(board: Board, ink: Ink, mirror: str = "", most: int = MOST_IN_A_ROW) -> Board | None:
    """The board with what the strokes draw, if they are all gestures."""
    for found, rest in _beginnings(ink, board.scenery) if most else ():
        after: Board | None = board.with_found([found], mirror)
        for cluster in rest.clusters(rest.numbers):
            after = after and with_gestures(after, cluster, mirror, most - 1)
        if after:
            return after
    return None


def _beginnings(ink: Ink, scenery: Scenery) -> Iterator[tuple[Found, Ink]]:
    """Each gesture that the strokes may begin with, the longest first, and the strokes after it."""
    for count in dict.fromkeys([len(ink), *range(min(len(ink), MOST_STROKES), 0, -1)]):
        first, rest = ink.only(ink.numbers[:count]), ink.only(ink.numbers[count:])
        if found := pulled(first, scenery) or _openings(first, scenery, is_all=not len(rest)):
            yield found, rest


def _openings(ink: Ink, scenery: Scenery, is_all: bool) -> Found | None:
    """If the strokes are all openings, and what is drawn within those could be no solid's edges."""
    if (not is_all and ink.plainly_forks) or (face := face_under(ink, scenery)) is None:
        return None
    found = on_face(ink, face)
    if found.marks:
        return None
    is_plain = not any(part.marks for part in found.parts) and not ink.forks
    return found if is_plain or (is_all and not has_volume(ink, face)) else None
