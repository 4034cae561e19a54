"""What the network says of a page, gathered into strokes and things."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..core.arrays import Floats, Ints, box_of, components, norm, overlap
from ..finish.hints import marked
from ..model import Model
from ..see import chance_of
from ..see.operations import softmax
from ..see.page import framing
from ..sketch import Sketch
from .graph import Graph, neighbours_of, segments_of
from .network import Label, ShotNetwork

WEIGHTS = Path(__file__).with_name("weights.npz")
FEWEST_SEGMENTS, MOST_SEGMENTS = 3, 400
MOST_STROKES, MOST_THINGS = 1500, 8  # a page with more strokes is no one panel, nor one with more objects and no stage
SHOT = 0.9  # the least chance of being a shot, for a page to be read as one
KNOWN = 0.83  # and the least mean chance of its lines' labels
APART = 0.5  # groups of lines are two things if their lines have more chance of that, on average
FEW, FAR_APART = 3, 0.9  # and so few lines are a thing by themselves only if they have this chance
GAP = 0.08  # between two figures, at least, of the width of both
SOLID = 0.25, 0.6  # a thing with a lesser share of edges in its ink is drawn flat on something: outdoors, and in a room
OF_THINGS = [Label.EDGE, Label.MARK, Label.DOOR, Label.FIGURE, Label.TREE]


@dataclass(frozen=True, eq=False)
class Thing:
    """An object, a figure, a tree, or what is drawn flat on a wall or a floor."""

    label: Label  # `EDGE` for an object
    chance: float  # of that
    strokes: Ints
    box: Floats  # (2, 2): round its ink, on the sketch's page
    whole: Floats  # (2, 2): a guess at the box round all of it, with what is hidden or out of the frame
    raised: float  # the chance that it is off the ground

    @property
    def is_flat(self) -> bool:
        return self.label in (Label.MARK, Label.DOOR)

    def may_hide(self, other: Thing) -> bool:
        """Whether it is solid, and stands lower on the page or on something."""
        return self is not other and not self.is_flat and (self.box[0, 1] < other.box[0, 1] or self.raised > 0.5)


@dataclass(frozen=True, eq=False)
class Page:
    """All is on the sketch's page."""

    sketch: Sketch
    labels: Ints  # (strokes,): each a `Label`
    things: list[Thing]
    segments: Floats  # (n, 2, 2)
    strokes: Ints  # (n,): of the segments
    horizon: float  # a guess at its height
    middle: Floats  # (2,): of the square that the network looks at
    side: float

    @classmethod
    def of(cls, sketch: Sketch) -> Page | None:
        """None unless the page shows more than one lone object, and the network knows most of its lines."""
        drawn = sketch.drawn
        if not 0 < len(drawn) <= MOST_STROKES or any(stroke.role == "link" for stroke in sketch.strokes):
            return None
        lines = [sketch.strokes[i].points for i in drawn]
        middle, side = framing(np.concatenate(lines))
        lines = [(line - middle) / side for line in lines]
        ends, owners = segments_of(lines, MOST_SEGMENTS)
        if len(ends) < FEWEST_SEGMENTS:
            return None
        found = network().read(Graph.of(np.array([ends, ends * (-1, 1)]), np.array([neighbours_of(ends)] * 2)))
        if chance_of(found.is_shot.mean()) < SHOT:
            return None
        shares, lengths = _shares(lines, ends, owners)
        chances = shares @ softmax(found.labels.mean(0))
        if np.average(chances.max(1), weights=lengths) < KNOWN:
            return None
        hinted = [np.flatnonzero(np.isin(drawn, hint.strokes)) for hint in sketch.hints]
        for own in hinted:
            chances[own] = np.eye(len(Label))[Label.EDGE]
        groups = _groups(shares @ chance_of(found.affinities.mean(0)) @ shares.T, chances, hinted)
        roots = (found.roots[0] + found.roots[1][:, [2, 1, 0, 3]]) / 2
        boxes = ends.mean(1)[:, None] + (roots * np.abs(roots)).reshape(-1, 2, 2) * [[-1], [1]]
        boxes, raised = middle + side * np.tensordot(shares, boxes, 1), shares @ chance_of(found.raised.mean(0))
        labels, things = np.full(len(sketch.strokes), Label.NOTHING), []
        labels[drawn] = chances.argmax(1)
        for own in (some for group in groups for some in _side_by_side(group, lines, lengths[group] @ chances[group])):
            weights, box = (
                lengths[own] / lengths[own].sum(),
                middle + side * box_of(np.concatenate([lines[i] for i in own])),
            )
            whole = box_of(np.r_[box, np.tensordot(weights, boxes[own], 1)])
            things.append(
                Thing(
                    *_kind(weights @ chances[own], Label.ROOM in labels),
                    drawn[own],
                    box,
                    whole,
                    float(weights @ raised[own]),
                )
            )
        horizon = float(middle[1] + side * found.horizon.mean())
        page = cls(sketch, labels, things, middle + side * ends, drawn[owners], horizon, middle, side)
        return page if page.is_staged or len(things) <= MOST_THINGS else None

    def strokes_of(self, *labels: Label) -> Ints:
        return np.flatnonzero(np.isin(self.labels, labels))

    def lines(self, strokes: Ints) -> list[Floats]:
        return [self.sketch.strokes[i].points for i in strokes]

    def laid_on(self, model: Model, strokes: Ints) -> Model:
        """The model with these strokes as marks on the solids that show under them."""
        return marked(model, dict(zip(strokes.tolist(), self.lines(strokes), strict=True)))

    @property
    def is_staged(self) -> bool:
        """Whether it shows more than objects."""
        has_stage = len(self.strokes_of(Label.ROOM, Label.GROUND, Label.HORIZON)) > 0
        return has_stage or any(thing.label in (Label.FIGURE, Label.TREE) for thing in self.things)

    @property
    def frame(self) -> Floats | None:
        """(2, 2): the panel that the sketch gives, or the one that is drawn round nearly all else."""
        if self.sketch.frame:
            return np.reshape(self.sketch.frame, (2, 2))
        points = np.concatenate([np.zeros((0, 2)), *self.lines(self.strokes_of(Label.FRAME))])
        if not len(points) or np.ptp(points, axis=0).min() < self.side / 5:
            return None
        return box_of(points)

    @property
    def bounds(self) -> Floats:
        """(2, 2): the frame, or else the box round the set."""
        frame = self.frame
        return box_of(self.segments.reshape(-1, 2)) if frame is None else frame


@cache
def network() -> ShotNetwork:
    return ShotNetwork.load(WEIGHTS)


def _shares(lines: list[Floats], ends: Floats, owners: Ints) -> tuple[Floats, Floats]:
    """What share (lines, n) of each line is each of the segments (n, 2, 2), and the length (lines,) of its segments.

    A line that is too short to have one goes with the nearest.
    """
    from scipy.spatial import KDTree

    shares = (np.arange(len(lines))[:, None] == owners) * norm(ends[:, 1] - ends[:, 0])
    nearest = KDTree(ends.mean(1)).query([line.mean(0) for line in lines])[1]
    shares[np.arange(len(lines)), nearest] += 1e-6 * ~shares.any(1)
    return shares / shares.sum(1, keepdims=True), shares.sum(1)


def _groups(together: Floats, chances: Floats, hinted: list[Ints]) -> list[Ints]:
    """The strokes of each thing, from the chance (n, n) that two are of one, and the chances (n, labels) of each."""
    from scipy.cluster.hierarchy import fcluster, linkage

    own = np.flatnonzero(np.isin(chances.argmax(1), OF_THINGS))
    if len(own) < 2:
        return [own] * len(own)
    groups = np.zeros(len(chances), int)
    apart = (1 - together[own[:, None], own]).clip(0)[np.triu_indices(len(own), 1)]
    merges = linkage(apart, "average")
    sizes = np.r_[np.ones(len(own)), merges[:, 3]][merges[:, :2].astype(int)].min(1)
    merges[(sizes <= FEW) & (merges[:, 2] < FAR_APART), 2] = 0
    groups[own] = fcluster(merges, APART, "distance")
    pairs = np.array([(groups[some[0]], group) for some in hinted for group in groups[some]], int).reshape(-1, 2)
    groups = components(groups.max() + 1, pairs)[groups]
    return [np.flatnonzero(groups == group) for group in np.unique(groups[own])]


def _side_by_side(group: Ints, lines: list[Floats], chances: Floats) -> list[Ints]:
    """Figures or trees that were grouped but have a gap between them, each alone. `chances` (labels,) are of all."""
    if _kind(chances)[0] not in (Label.FIGURE, Label.TREE):
        return [group]
    spans = np.array([box_of(lines[i][:, :1]) for i in group])
    labels = components(len(group), np.argwhere(overlap(spans[:, None], spans)[..., 0] > -GAP * np.ptp(spans)))
    return [group[labels == label] for label in np.unique(labels)]


def _kind(chances: Floats, indoors: bool = False) -> tuple[Label, float]:
    """The label of a thing whose ink has these mean chances (labels,), and its chance."""
    flat, edges = chances[[Label.MARK, Label.DOOR]].sum(), chances[Label.EDGE]
    built = (
        Label.EDGE if edges > SOLID[indoors] * (edges + flat) else max(Label.MARK, Label.DOOR, key=chances.__getitem__)
    )
    options = {built: edges + flat, Label.FIGURE: chances[Label.FIGURE], Label.TREE: chances[Label.TREE]}
    best = max(options, key=options.__getitem__)
    return best, float(options[best])
