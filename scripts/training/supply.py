"""An endless supply of drawings, made by several processes. A lot's drawings follow from the seed and its number."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from .drawing import NO_SOLID, PROP, RECORD, SEVERAL, draw
from .kinds import HELD_OUT, WEIGHTS
from .props import read_props
from .thing import Thing

LOT = 256  # drawings
AHEAD = 8  # lots that each worker may make before they are taken
HELD_OUT_LOTS = 2  # the first so many have the kinds that are held out
PROP_SHARE, SEVERAL_SHARE, NO_SOLID_SHARE = 0.25, 0.025, 0.05

Draw = Callable[[int, Sequence[Thing], np.random.Generator, bool], Any]  # as `drawings`


def kinds_of(count: int, held_out: bool, rng: np.random.Generator, others: dict[str, float] | None = None) -> list[str]:
    """Some of the kinds that are trained on, or of those that are not, or `others` with their weights."""
    weights = {kind: weight for kind, weight in WEIGHTS.items() if (kind in HELD_OUT) == held_out} | (others or {})
    shares = np.array(list(weights.values()))
    return rng.choice(list(weights), count, p=shares / shares.sum()).tolist()


def drawings(count: int, props: Sequence[Thing], rng: np.random.Generator, held_out: bool = False) -> np.ndarray:
    """So many of `RECORD`."""
    others = {PROP: PROP_SHARE * bool(props), SEVERAL: SEVERAL_SHARE, NO_SOLID: NO_SOLID_SHARE}
    kinds = kinds_of(count, held_out, rng, None if held_out else others)
    return np.array([draw(kind, props, rng) for kind in kinds], RECORD)


@cache
def _props(path: Path | None) -> list[Thing]:
    return read_props(path) if path else []


def lot(draw: Draw, number: int, seed: int, props: Path | None) -> Any:
    return draw(LOT, _props(props), np.random.default_rng([seed, number]), number < HELD_OUT_LOTS)


class Supply:
    """Gives the lots in their order, from number `first`."""

    def __init__(self, draw: Draw, first: int, seed: int, props: Path | None, workers: int) -> None:
        self.draw, self.seed, self.props, self.given = draw, seed, props, first
        self.pool = ProcessPoolExecutor(workers, get_context("spawn"))
        self.held_out = [self._order(number) for number in range(HELD_OUT_LOTS)]
        self.ordered = deque(self._order(first + i) for i in range(AHEAD * workers))

    def _order(self, number: int) -> Future[Any]:
        return self.pool.submit(lot, self.draw, number, self.seed, self.props)

    @property
    def ready(self) -> bool:
        return self.ordered[0].done()

    def take(self) -> Any:
        self.ordered.append(self._order(self.given + len(self.ordered)))
        self.given += 1
        return self.ordered.popleft().result()
