"""The faces of a wireframe: cycles that use every edge twice and every corner once, all running the same way round.

The graph need not be planar, so a solid may have holes through it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from ...catalogue.skin import Faces
from ...core.arrays import Floats, cross2, dot, norm
from .graph import Component, groups

BUDGET = 6000  # steps of the search for the larger faces
END_ON = 1e-5  # a drawing with an edge this short, or this thin, is a plan or an elevation
MOST_FOUND = 48
MOST_KEPT = 3
PER_FACE = 2.0  # nats: two faces fewer mean one more hole through the solid
MARGIN = 2.5  # nats: a set of faces this much worse than the best is dropped
NOT_PARALLEL = 3.0  # nats: the most that a pair of edges, one apart in a face, loses by not being parallel

Cycle = tuple[int, ...]


def face_sets(part: Component) -> list[Faces]:
    """The ways to close a graph with faces. There are several where two edges alone hold a piece of it on."""
    around: list[set[int]] = [set() for _ in part.points]
    for a, b in part.ends.tolist():
        around[a].add(b)
        around[b].add(a)
    if min(map(len, around)) < 3 or sum(map(len, around)) != 2 * len(part.lines):
        return []
    if (
        norm(np.diff(part.points[part.ends], axis=1)).min() < END_ON
        or np.linalg.matrix_rank(part.points - part.points[0], END_ON) < 2
    ):
        return []
    search = _Search(around)
    for cycle in short_cycles(around):
        if search.allows(cycle):
            search.change(cycle, 1)
    return list(islice(filter(None, map(_oriented, search.completions())), MOST_FOUND))


def likeliest(part: Component, sets: list[Faces], noise: float) -> list[Faces]:
    """The few sets of faces in which most edges have a parallel across their face."""
    if len(sets) < 2:
        return sets
    costs = np.array(
        [
            np.minimum((skews(part, faces) / noise) ** 2 / 2, NOT_PARALLEL).sum() - PER_FACE * len(faces)
            for faces in sets
        ]
    )
    return [sets[i] for i in np.argsort(costs, kind="stable")[:MOST_KEPT] if costs[i] < costs.min() + MARGIN]


def skews(part: Component, faces: Faces) -> Floats:
    """How far each edge is from parallel to the next but one in its face, as the noise that would do that."""
    runs = np.array([[face[i - j] for j in range(4)] for face in faces if len(face) > 3 for i in range(len(face))], int)
    runs = runs.reshape(-1, 2, 2)
    steps = part.points[runs[..., 1]] - part.points[runs[..., 0]]
    spread = np.sqrt(dot(dot(part.spans[runs], part.spans[runs]), norm(steps[:, ::-1]) ** 2))
    return np.abs(cross2(steps[:, 0], steps[:, 1])) / np.maximum(spread, 1e-12)


def short_cycles(around: list[set[int]]) -> Iterator[Cycle]:
    """Triangles, then quadrilaterals with no diagonal. These are faces unless they cut the graph in two."""
    triangles: list[Cycle] = []
    quads: list[Cycle] = []
    for a, near in enumerate(around):
        for b, d in combinations(sorted(v for v in near if v > a), 2):
            if d in around[b]:
                triangles.append((a, b, d))
            else:
                quads += [(a, b, c, d) for c in sorted(around[b] & around[d] - near) if c > a]
    for cycle in triangles + quads:
        if all(len(around[v]) == 3 for v in cycle) or not _separates(cycle, around):
            yield cycle


def _separates(cycle: Cycle, around: list[set[int]]) -> bool:
    pairs = ((a, b) for a, near in enumerate(around) for b in near if a not in cycle and b not in cycle)
    return len(set(groups(len(around), pairs))) > len(cycle) + 1


class _Search:
    """Backtracking over faces, the shortest first."""

    def __init__(self, around: list[set[int]]) -> None:
        self.around, self.steps = around, 0
        self.cycles: list[Cycle] = []
        self.uses = Counter({(a, b): 0 for a, near in enumerate(around) for b in sorted(near)})
        self.corners: Counter[tuple[int, int, int]] = Counter()

    def allows(self, cycle: Cycle) -> bool:
        return all(self._open(cycle[i - 2], cycle[i - 1], c) for i, c in enumerate(cycle))

    def change(self, cycle: Cycle, count: int) -> None:
        """Add a face, or with a count of -1 take the last away."""
        self.cycles = [*self.cycles, cycle] if count > 0 else self.cycles[:-1]
        for i, c in enumerate(cycle):
            a, b = cycle[i - 2], cycle[i - 1]
            self.uses[b, c] += count
            self.uses[c, b] += count
            self.corners[a, b, c] += count
            self.corners[c, b, a] += count

    def completions(self) -> Iterator[list[Cycle]]:
        lacking = [edge for edge, uses in self.uses.items() if uses < 2]
        if not lacking:
            yield self.cycles
            return
        for cycle in sorted(self._cycles_from(max(lacking, key=self.uses.__getitem__)), key=len):
            self.change(cycle, 1)
            yield from self.completions()
            self.change(cycle, -1)

    def _open(self, a: int, b: int, c: int) -> bool:
        return self.uses[b, c] < 2 and not self.corners[a, b, c]

    def _cycles_from(self, start: Cycle) -> Iterator[Cycle]:
        """The open cycles through an edge that have no chord, since a chord would lie in the face."""
        paths = [start]
        while paths and self.steps < BUDGET:
            self.steps += 1
            path = paths.pop()
            for step in sorted(self.around[path[-1]].difference(path)):
                if self._open(path[-2], path[-1], step) and self.around[step].isdisjoint(path[1:-1]):
                    if path[0] not in self.around[step]:
                        paths.append((*path, step))
                    elif self.allows((*path, step)):
                        yield (*path, step)


def _oriented(cycles: list[Cycle]) -> Faces | None:
    """The cycles turned so that each edge is run once each way, if that can be done."""
    darts: set[tuple[int, int]] = set()
    faces: list[Cycle] = []
    waiting = cycles
    while waiting:
        later = []
        for cycle in waiting:
            forward = set(zip(cycle, cycle[1:] + cycle[:1], strict=True))
            backward = {(b, a) for a, b in forward}
            clashes, fits = not darts.isdisjoint(forward), not darts.isdisjoint(backward)
            if clashes and fits:
                return None
            if clashes or fits or not faces:
                faces.append(cycle[::-1] if clashes else cycle)
                darts |= backward if clashes else forward
            else:
                later.append(cycle)
        if len(later) == len(waiting):
            return None
        waiting = later
    return tuple(faces)
