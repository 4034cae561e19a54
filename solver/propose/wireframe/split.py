"""Split a polyhedron at its faces into a few prisms, added and cut.

A solid is taken as a sum of corners, each the three planes that meet there, in the order in which they go round. Sums
of solids are then sums of corners, and pushing a face back onto another plane takes a prism off the solid. Which
corners cancel does not depend on where the planes are, so noise cannot spoil it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np

from ...catalogue.skin import Faces, volume, without_repeats
from ...core.arrays import Floats, cross, dot, norm, unit
from ...core.reading import Body
from ...core.shape import Shape
from .graph import groups

Corner = tuple[int, int, int]  # the lowest plane first
Chain = frozenset[Corner]

# What a part costs, a box being one.
PER_CORNER = 0.14
INTRICATE, INTRICATE_COST = 16, 1.0  # an outline with more corners than this is hard to edit
CONVEX, CONCAVE = 1.0, 3.0  # more for what is no prism: a convex block is likely to be a template
MOST_WASTE = 3.0
CUTTER_BIASES = (3.0, 1.0)  # how much a cutter is shunned, in the first try and in the second
TINY = 1e-6
# Where two blocks' boxes overlap is tried at these places, which no slanted face is likely to pass through.
PROBES = np.array([(0.47, 0.52, 0.55), *product((0.11, 0.87), (0.13, 0.91), (0.09, 0.85))])


@dataclass(frozen=True, eq=False)
class Block:
    """A closed, outward mesh."""

    points: Floats
    faces: Faces
    cutter: bool

    @cached_property
    def ends(self) -> tuple[list[int], list[int]] | None:
        """If it is a right prism, the corners of one end, anticlockwise from inside, and those across from them."""
        best = None
        for face in self.faces:
            if 2 * len(face) == len(self.points):
                base, inside = list(face[::-1]), set(face)
                across = {a: b for f in self.faces for a, b in zip(f, f[1:] + f[:1], strict=True) if b not in inside}
                top = [across.get(corner, corner) for corner in base]
                steps, outline = self.points[top] - self.points[base], self.points[base] - self.points[base[0]]
                right = np.abs(steps - steps[0]).max() < TINY and np.abs(outline @ steps[0]).max() < TINY
                if right and norm(steps[0]) > TINY and (best is None or unit(steps[0])[2] > best[0]):
                    best = unit(steps[0])[2], base, top
        return best and best[1:]

    @cached_property
    def volume(self) -> float:
        return volume(self.points, self.faces)

    @cached_property
    def body(self) -> Body:
        """The mesh as a body that can only grow."""
        shape = Shape(self.points[..., None], self.faces, np.arange(len(self.faces)), np.ones(1), np.ones((1, 1)))
        return Body(shape, np.ones(1), np.zeros(3), cutter=self.cutter)

    @cached_property
    def convex(self) -> bool:
        normals = self.body.shape.normals(self.points)
        return bool(
            (self.points @ normals.T < dot(normals, self.points[[face[0] for face in self.faces]]) + TINY).all()
        )

    @cached_property
    def untangled(self) -> bool:
        """Whether each face's outline goes round once."""
        shape = self.body.shape
        corners, following, starts = shape.loops
        after = np.arange(1, len(corners) + 1)
        after[np.r_[starts[1:], 0] - 1] = starts
        steps, normals = self.points[following] - self.points[corners], shape.normals(self.points)[shape.corner_faces]
        turns = np.arctan2(dot(cross(steps, steps[after]), normals), dot(steps, steps[after]))
        return bool(np.allclose(np.add.reduceat(turns, starts), 2 * np.pi))

    def cost(self, whole: Block) -> float:
        """As a part of a whole. Nobody thinks of a stool as a block with most of it cut away."""
        count = len(self.points)
        waste = min(self.volume / whole.volume, MOST_WASTE) if self.cutter else 0
        return _cost(count) + waste + (0 if self.ends else CONVEX if self.convex else CONCAVE * count / 8)


def split(body: Body) -> list[Block]:
    """The cheapest blocks that make the body. That may be one."""
    whole = Block(body.vertices, body.shape.faces, False)
    if (whole.ends and len(whole.points) <= INTRICATE - 4) or whole.volume < TINY:
        return [whole]
    planes = _Planes(body)

    def cost(blocks: list[Block]) -> float:
        return sum(block.cost(whole) for block in blocks)

    options = [[whole]]
    for bias in CUTTER_BIASES:
        options += planes.splits(whole, bias)
        best = next(blocks for blocks in sorted(options, key=cost) if blocks[0] is whole or _add_up(blocks))
        if all(block.ends and not block.cutter for block in best):
            break
    # Odd cutters could not be made to overlap, and would leave skins between them.
    return [whole] if body.cutter and not all(block.ends for block in best) else best


def _cost(corners: int) -> float:
    return 1 + PER_CORNER * max(corners - 8, 0) + INTRICATE_COST * (corners > INTRICATE)


def _corner(a: int, b: int, c: int) -> Corner:
    return min((a, b, c), (b, c, a), (c, a, b))


def _flipped(corner: Corner) -> Corner:
    return corner[0], corner[2], corner[1]


def _chain(corners: Iterator[Corner] | list[Corner]) -> Chain:
    """The corners that are left when opposite ones have cancelled."""
    counts = Counter(_corner(*corner) for corner in corners if len(set(corner)) == 3)
    return frozenset(corner for corner, count in counts.items() if count > counts[_flipped(corner)])


def _loops(following: dict[Corner, Corner]) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """The outline of each face: its plane, and at each corner the planes along which it arrives and leaves."""
    left = dict(following)
    while left:
        corner, loop = next(iter(left)), []
        while corner in left:
            loop.append(corner[1:])
            corner = left.pop(corner)
        yield corner[0], loop


class _Planes:
    """The planes of a body's faces, each once, and the body as a chain of their corners."""

    def __init__(self, body: Body) -> None:
        faces = body.shape.faces
        self.normals = body.shape.normals(body.vertices)
        self.heights = dot(self.normals, body.vertices[[face[0] for face in faces]])
        cosines = self.normals @ self.normals.T
        same = (np.abs(cosines) > 1 - 1e-9) & (np.abs(self.heights[:, None] - cosines * self.heights) < TINY)
        plane = same.argmax(1).tolist()
        left = {(face[i - 1], b): f for f, face in enumerate(faces) for i, b in enumerate(face)}
        turning: dict[int, dict[int, int]] = defaultdict(dict)
        for (a, b), f in left.items():
            turning[b][f] = left[b, a]
        corners = []
        for after in turning.values():
            ring = [min(after)]
            while after[ring[-1]] != ring[0]:
                ring.append(after[ring[-1]])
            corners += [(plane[ring[0]], plane[b], plane[c]) for b, c in zip(ring[1:], ring[2:], strict=False)]
        self.chain = _chain(corners)
        self._points: dict[frozenset[int], Floats] = {}

    def point(self, corner: Corner) -> Floats:
        """Where three planes meet: not a number if they do not."""
        key, planes = frozenset(corner), list(corner)
        if key not in self._points:
            meet = abs(np.linalg.det(self.normals[planes])) > 1e-4
            self._points[key] = (
                np.linalg.solve(self.normals[planes], self.heights[planes]) if meet else np.full(3, np.nan)
            )
        return self._points[key]

    def splits(self, whole: Block, bias: float) -> Iterator[list[Block]]:
        """Take off the prism that removes most corners for its cost, again and again: the blocks after each step."""
        chain = self.chain
        taken: list[Block] = []
        while chain:
            if rest := self._blocks(chain):
                yield rest + taken[::-1]
            best, most = None, 0.0
            for worth, prism, left in sorted(self._moves(chain), key=lambda move: -move[0]):
                if worth <= most:
                    break
                block = self._prism(prism)
                if block and (worth := worth * _cost(len(prism)) / block.cost(whole) / bias**block.cutter) > most:
                    best, most = (block, left), worth
            if best is None or len(chain) <= 8:
                return
            taken, chain = [*taken, best[0]], best[1]

    def _moves(self, chain: Chain) -> Iterator[tuple[float, Chain, Chain]]:
        """Each face pushed to where one of its side edges ends, but past none: its worth, the prism and the rest."""
        following, seen = self._following(chain), set()
        points = np.array([self.point(corner) for corner in chain])
        for plane, loop in _loops(following):
            ends = [following.get((t, plane, s), (t, s, plane)) for s, t in loop]
            starts = np.array([self.point((plane, s, t)) for s, t in loop])
            edges = np.array([self.point(end) for end in ends]) - starts
            for target in sorted({end[2] for end in ends} - {plane}):
                with np.errstate(divide="ignore", invalid="ignore"):
                    shares = (self.heights[target] - starts @ self.normals[target]) / (edges @ self.normals[target])
                if any(share > 1 + TINY and target not in sides for share, sides in zip(shares, loop, strict=True)):
                    continue
                if self._passes(points, plane, target, loop):
                    continue
                prism = _chain([(plane, s, t) for s, t in loop] + [(target, t, s) for s, t in loop])
                added = frozenset(map(_flipped, prism - chain))
                left = chain - prism | added
                if prism not in seen and 4 <= len(left) < len(chain) and added.isdisjoint(chain):
                    seen.add(prism)
                    yield (len(chain) - len(left)) / _cost(len(prism)), prism, left

    def _passes(self, points: Floats, plane: int, target: int, loop: list[tuple[int, int]]) -> bool:
        """Whether a face would run over any of the points on its way to the target, going by the box that it sweeps."""
        start, stop = (
            np.array([self.point((end, s, t)) for s, t in loop if end not in (s, t)]) for end in (plane, target)
        )
        swept = np.concatenate([start, stop.reshape(-1, 3)])
        planes = [plane, target, *{s for s, _ in loop} - {target}]
        sides = np.sign(self.normals[planes] @ swept.mean(0) - self.heights[planes])
        depths = (points @ self.normals[planes].T - self.heights[planes]) * sides
        inside = (
            (depths[:, :2] > TINY).all(1)
            & (points > swept.min(0) - TINY).all(1)
            & (points < swept.max(0) + TINY).all(1)
        )
        return bool((inside & ((depths > -TINY).all(1) | (len(loop) > 4))).any())

    def _following(self, chain: Chain) -> dict[Corner, Corner]:
        """For each corner of each face, as its own plane and those along which it arrives and leaves, the next."""
        starts, stops = defaultdict(list), defaultdict(list)
        for a, b, c in sorted(chain):
            for corner in ((a, b, c), (b, c, a), (c, a, b)):
                starts[corner[0], corner[2]].append(corner)
                stops[corner[0], corner[1]].append(corner)
        following: dict[Corner, Corner] = {}
        for line, corners in starts.items():
            if len(corners) > 1:  # several edges on one line
                way = self.point(corners[1]) - self.point(corners[0])
                for ends in (corners, stops[line]):
                    ends[:] = [ends[i] for i in np.argsort([self.point(corner) @ way for corner in ends])]
            following.update(zip(corners, stops[line], strict=False))
        return following

    def _prism(self, chain: Chain) -> Block | None:
        blocks = self._blocks(chain)
        return blocks[0] if len(blocks) == 1 and (blocks[0].ends or blocks[0].convex) else None

    def _blocks(self, chain: Chain) -> list[Block]:
        """A chain as meshes, one for each connected piece of it. None if any is not closed."""
        corners = sorted(chain)
        points = np.array([self.point(corner) for corner in corners])
        if np.isnan(points).any():
            return []
        number = dict(zip(corners, (norm(points - points[:, None]) < TINY).argmax(1).tolist(), strict=True))
        faces = without_repeats(
            [[number[_corner(a, *sides)] for sides in loop] for a, loop in _loops(self._following(chain))]
        )
        darts = [(face[i - 1], b) for face in faces for i, b in enumerate(face)]
        if not darts or len(set(darts)) < len(darts) or set(darts) != {(b, a) for a, b in darts}:
            return []
        label, blocks = groups(len(points), darts), []
        for piece in sorted({label[face[0]] for face in faces}):
            used = sorted({v for face in faces if label[face[0]] == piece for v in face})
            own = tuple(tuple(map(used.index, face)) for face in faces if label[face[0]] == piece)
            size = volume(points[used], own)
            if abs(size) < TINY**2:
                return []
            blocks.append(Block(points[used], own if size > 0 else tuple(face[::-1] for face in own), size < 0))
        return blocks


def _add_up(blocks: list[Block]) -> bool:
    """Whether the solids less the cutters are the sum of the blocks, as tried where blocks overlap."""
    bodies = [block.body for block in blocks]
    if all(body.cutter for body in bodies) or not all(block.untangled for block in blocks):
        return False
    probes = []
    for first, second in combinations(bodies, 2):
        low, high = np.maximum(first.bounds[0], second.bounds[0]), np.minimum(first.bounds[1], second.bounds[1])
        if (high - low > TINY).all():
            probes.append(low + (high - low) * PROBES)
    if not probes:
        return True
    inside = np.array([body.contains(np.concatenate(probes)) for body in bodies])
    total = np.array([-1 if body.cutter else 1 for body in bodies]) @ inside
    built = np.zeros(len(total), bool)
    for body, own in zip(bodies, inside, strict=True):
        if not body.cutter:
            built |= own & ~inside[[other.cuts(body) for other in bodies]].any(0)
    return not ((total == 1) & ~built | (total == 0) & built).any()
