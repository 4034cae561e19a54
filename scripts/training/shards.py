"""Drawings by the thousand, in files that are made once. A file's drawings follow from the seed and its number."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .drawing import NO_SOLID, PROP, RECORD, draw
from .kinds import HELD_OUT, WEIGHTS
from .thing import Thing

SIZE = 1000  # drawings in a file
PROP_SHARE, NO_SOLID_SHARE = 0.15, 0.02


def drawings(count: int, props: Sequence[Thing], rng: np.random.Generator, held_out: bool = False) -> np.ndarray:
    """Records of the kinds that are trained on, or of those that are not."""
    weights = {kind: weight for kind, weight in WEIGHTS.items() if (kind in HELD_OUT) == held_out}
    if not held_out:
        weights |= {PROP: PROP_SHARE * bool(props), NO_SOLID: NO_SOLID_SHARE}
    shares = np.array(list(weights.values()))
    return np.array([draw(kind, props, rng) for kind in rng.choice(list(weights), count, p=shares / shares.sum())], RECORD)


def shard(folder: Path, number: int, seed: int, props: Sequence[Thing]) -> np.ndarray:
    """The records of a file, which is made if it is not there. Number 0 has the kinds that are held out."""
    path = folder / f"drawings-{seed}-{number:04}.npy"
    if not path.exists():
        np.save(draft := path.with_suffix(".draft.npy"), drawings(SIZE, props, np.random.default_rng([seed, number]), number == 0))
        draft.replace(path)
    return np.load(path, mmap_mode="r")
