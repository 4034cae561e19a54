"""The network that says what each line of a page is, and which lines are of one thing."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from ..see.operations import Array, Operations, normalised
from .graph import Graph

WIDTH, MESSAGE, ROUNDS = 64, 32, 5
ATTENDING = 1, 3, 4  # the rounds in which every segment hears from all others
IDENTITY, ALIKE = 12, 4.0  # numbers that are near for segments of one thing, and the log odds of that if they are equal


class Label(IntEnum):
    EDGE = 0  # of an object
    MARK = 1  # on an object, or a window, picture or rug
    DOOR = 2
    FIGURE = 3
    TREE = 4
    ROOM = 5  # where walls, floor and ceiling meet
    GROUND = 6  # a kerb, or a board of the floor
    HORIZON = 7
    FRAME = 8
    NOTHING = 9  # arrows, captions, motion lines, shadows and the sky


class Outputs(NamedTuple):
    """For b pages of n segments."""

    is_shot: Array  # (b,): the log odds that there is more than one lone object
    horizon: Array  # (b,): its height on the page, up to `HIGHEST`
    labels: Array  # (b, n, len(Label)): log odds
    raised: Array  # (b, n): the log odds that its thing is off the ground
    roots: Array  # (b, n, 4): signed square roots of the distances to the left, bottom, right and top of all its thing
    affinities: Array  # (b, n, n): the log odds that two are of one thing


HIGHEST = 1.5


class ShotNetwork(Operations):
    """Segments pass messages to their neighbours, and now and then attend to the whole page."""

    def read(self, graph: Graph) -> Outputs:
        count, segments = graph.nodes.shape[:2]
        neighbours = graph.neighbours + segments * self.numbers(count)[:, None, None]
        links = self.relu(self.linear("links", graph.links, MESSAGE))
        x = self.linear("nodes", graph.nodes, WIDTH)
        for i in range(ROUNDS):
            own = normalised(x)
            sent = self.rows(self.linear(f"send{i}", own, MESSAGE).reshape(-1, MESSAGE), neighbours)
            heard = self.linear(f"hear{i}", own, MESSAGE)[:, :, None] + self.linear(f"link{i}", links, MESSAGE)
            heard = (self.relu(heard) * sent + self.relu(heard + sent)).sum(2) / 3
            x = x + self.linear(
                f"mix{i}.out", self.relu(self.linear(f"mix{i}", self.joined([own, heard]), WIDTH)), WIDTH
            )
            if i in ATTENDING:
                x = self.transformer(f"attend{i}", x[:, None])[:, 0]
        x = self.relu(self.linear("head", normalised(x), 2 * WIDTH))
        page, found = self.linear("page.out", x.mean(1), 2), self.linear("line.out", x, len(Label) + 5)
        roots = found[..., -4:] / 4 + 0.3
        low, high = (
            graph.middles + way * some * abs(some) for way, some in ((-1, roots[..., :2]), (1, roots[..., 2:]))
        )
        identities = self.joined([self.linear("identity.out", x, IDENTITY), 4 * low, 4 * high])
        squares = (identities * identities).sum(-1)
        affinities = ALIKE + 2 * identities @ identities.swapaxes(1, 2) - squares[:, None] - squares[..., None]
        return Outputs(page[:, 0], page[:, 1], found[..., :-5], found[..., -5], roots, affinities)
