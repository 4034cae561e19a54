"""One training page: strokes as a hand draws them, with what each is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from e3d.solver.core.arrays import Bools, Floats, Ints, box_of, dot, unit
from e3d.solver.see.outputs import Line
from e3d.solver.see.page import framing
from e3d.solver.shot.network import HIGHEST, Label

from ..clutter import no_solid
from ..drawing import PROP, STEP, seated
from ..hand import by_hand
from ..lines import Lines
from ..manner import Manner
from ..marks import SQUARE
from ..supply import kinds_of
from ..thing import Thing
from .notes import note
from .sets import SHARES
from .staging import Staging, tag, untagged

LONE = 0.22  # the share of pages that show one object, or none
AS_LABEL = np.array([Label.EDGE, Label.EDGE, Label.MARK, Label.EDGE, Label.NOTHING])  # each `Line` of those


@dataclass(frozen=True, eq=False)
class Panel:
    """It is framed as the network sees it."""

    strokes: list[Floats]
    labels: Ints  # (strokes,)
    owners: Ints  # (strokes,): things, or -1
    boxes: Floats  # (things, 2, 2)
    raised: Bools  # (things,)
    horizon: float  # or NaN

    @classmethod
    def random(cls, props: Sequence[Thing], rng: np.random.Generator) -> Panel:
        if rng.random() < LONE:
            lines, staging = _lone(props, rng), None
        else:
            staging = list(SHARES)[rng.choice(len(SHARES), p=list(SHARES.values()))](rng, props)
            lines = _composed(staging) if staging.lines else Lines.of([], Line.EDGE, 2)
        if len(runs := lines.runs()) < 3:
            return cls.random(props, rng)
        middle, side = framing(lines.ends.reshape(-1, 2))
        strokes = [(np.r_[lines.ends[run, 0], lines.ends[run[-1:], 1]] - middle) / side for run in runs]
        labels, owners = untagged(lines.labels[[run[0] for run in runs]])
        if staging is None:
            own = [stroke for stroke, owner in zip(strokes, owners, strict=True) if owner == 0] or strokes
            return cls(strokes, labels, owners, box_of(np.concatenate(own))[None], np.zeros(1, bool), np.nan)
        boxes, horizon = np.reshape(staging.boxes, (-1, 2, 2)), min((staging.horizon - middle[1]) / side, HIGHEST)
        return cls(strokes, labels, owners, ((boxes - middle) / side).clip(-1, 1), np.array(staging.raised), horizon)

    @property
    def is_shot(self) -> bool:
        staged = np.isin(self.labels, (Label.ROOM, Label.GROUND, Label.FIGURE)).any()
        return bool(staged or len(np.unique(self.owners[self.owners >= 0])) > 1)


def _lone(props: Sequence[Thing], rng: np.random.Generator) -> Lines:
    manner = max(Manner.random(rng), Manner.random(rng), key=lambda one: one.style == "working")  # most like a stage
    if rng.random() < 0.08:
        lines = no_solid(rng).divided(STEP)
    else:
        _, manner, lines = seated(kinds_of(1, False, rng, {PROP: 0.25 * bool(props)})[0], manner, props, rng)
    lines = by_hand(_lifted_at_corners(lines.in_order(), rng), manner, rng)
    return replace(lines, labels=tag(AS_LABEL[lines.labels], 0) - len(Label) * (lines.labels == Line.CLUTTER))


def _lifted_at_corners(lines: Lines, rng: np.random.Generator) -> Lines:
    """On some pages, strokes that are in order end at most of their corners."""
    ways = unit(lines.ends[:, 1] - lines.ends[:, 0])
    lifted = (dot(ways[1:], ways[:-1]) < 0.6) & (rng.random(len(ways[1:])) < rng.choice([0, 0.6, 1, 1]))
    return replace(lines, strokes=np.r_[0, (lifted | (np.diff(lines.strokes) != 0)).cumsum()][: len(ways)])


def _composed(staging: Staging) -> Lines:
    """What shows of a set, with each thing a little out of true, and maybe a frame and some notes."""
    rng, lines = staging.rng, staging.drawn()
    is_staged, owners = staging.frame[1, 0] < 1, untagged(lines.labels)[1]
    shake = rng.uniform(0.0007, 0.005 if is_staged else 0.003) * (rng.random() < 0.9)
    middles = np.reshape([*staging.boxes, np.zeros((2, 2))], (-1, 2, 2)).clip(-0.5, 0.5).mean(1)[owners, None]
    skews = rng.normal(0, 5 * shake, (len(staging.boxes) + 1, 2, 2))[owners]
    lines = replace(lines, ends=lines.ends + (lines.ends - middles) @ skews)
    added = []
    if is_staged and rng.random() < 0.5:
        added.append((Label.FRAME, [SQUARE * staging.frame[1]]))
    for _ in range(rng.choice(5, p=(0.45, 0.25, 0.15, 0.1, 0.05)) * (is_staged or rng.random() < 0.3)):
        near, is_indoors = rng.choice([*staging.boxes, staging.frame / 4]), (lines.labels == tag(Label.ROOM)).any()
        frame = staging.frame.clip(-0.5, 0.5)
        added.append((Label.NOTHING, note(frame, near.clip(-0.5, 0.5), 9 if is_indoors else staging.horizon, rng)))
    for label, paths in added:
        more = Lines.of(paths, Line.EDGE, 2).divided(STEP)
        lines += replace(more, labels=more.labels + tag(label))
    if not len(lines.labels):
        return lines
    lines, waves = _lifted_at_corners(lines, rng), rng.normal(0, 3.5, (2, 2))
    warp = rng.uniform(0, 5 * shake) * is_staged * np.sin(lines.ends @ waves + rng.uniform(0, 7, 2))
    lines = replace(lines, ends=lines.ends + warp)  # no two lines have quite the same vanishing point
    manner = replace(Manner.random(rng), style="hand", shake=shake)
    again = lines[(rng.random(lines.strokes.max() + 1) < rng.uniform(-0.6, 0.4) * bool(shake))[lines.strokes]]
    return by_hand(lines + again, manner, rng)
