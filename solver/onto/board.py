"""A model while strokes are added to it. Its parts keep their numbers as others come and go."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from ..catalogue import make_part
from ..core.arrays import Floats, box_of, middle_and_diagonal, norm, transformed
from ..detail.kinds import middle_of
from ..detail.marks import laid_on, stretches
from ..detail.surface import Surface
from ..edits.flip import mirrored
from ..edits.moves import bounds, moved_part, similarity, touch
from ..edits.numbering import hosts_of, recut, stand_in, stood_for, without_marks
from ..model import Model, Part
from .flat import in_series
from .found import HOST, Found
from .scenery import Mesh, Scenery, Solid

ON_SURFACE = 0.01  # in diagonals of a solid: a mirrored opening or mark has to come this near to one
CENTRED = 0.25  # a part whose image is within this share of its width of it lies on the mirror


@dataclass(frozen=True, eq=False)
class Setting:
    """What the scene shows, where that is not just the model."""

    ground: float = 0.0
    meshes: Mapping[str, Mesh] = field(default_factory=dict)  # those that are no part of it, by name
    edited: Mapping[int, Solid | None] = field(default_factory=dict)  # parts as they were left; None if out of sight
    frames: Mapping[int, Floats] = field(default_factory=dict)  # (4, 4): where each object has been moved as a whole


@dataclass(eq=False)
class Board:
    parts: dict[int, Part]
    marked: frozenset[int]  # the later strokes that are marks: see `without_marks`
    setting: Setting
    made: int  # no part has had a number as high

    @classmethod
    def of(cls, model: Model, marked: Collection[int], setting: Setting) -> Board:
        owned = frozenset(stroke for part in model.parts for stroke in part.strokes)
        return cls(dict(enumerate(model.parts)), owned.intersection(marked), setting, len(model.parts))

    def as_model(self, like: Model) -> Model:
        """The parts, in a model that is otherwise as given."""
        hosts = {host for part in self.parts.values() for host in hosts_of(part)}
        kept = (i for i, part in self.parts.items() if i in hosts or not stood_for(part))
        numbers = {old: new for new, old in enumerate(kept)}
        return replace(like, parts=tuple(recut(self.parts[i], numbers) for i in numbers))

    @property
    def owned(self) -> set[int]:
        return {stroke for part in self.parts.values() for stroke in part.strokes}

    @property
    def scenery(self) -> Scenery:
        """Openings are left out: what is drawn in one is drawn on its face."""
        meshes: dict[int | str, Mesh] = {name: mesh for name, mesh in self.setting.meshes.items()}
        cutters: dict[int | str, list[Mesh]] = {}
        for i, part in self.parts.items():
            if part.opening or stood_for(part) or (edited := self.setting.edited.get(i, part)) is None:
                continue
            mesh = edited.mesh if isinstance(edited, Solid) else Mesh.of(part).moved(self.frame_of(part.group))
            for host in part.cuts:
                cutters.setdefault(stood_for(self.parts[host]) or host, []).append(mesh)
            if not part.cuts:
                meshes[i] = mesh
        return Scenery([self._solid(owner, mesh, cutters) for owner, mesh in meshes.items()], self.setting.ground)

    def copy(self) -> Board:
        return replace(self, parts=dict(self.parts))

    def new_series(self) -> int:
        return 1 + max((part.opening.series for part in self.parts.values() if part.opening), default=0)

    def frame_of(self, group: int) -> Floats:
        return self.setting.frames.get(group, np.eye(4))

    def drawn_with(self, strokes: Collection[int]) -> list[int]:
        """The parts that have any of these strokes as their own edges."""
        edges = set(strokes) - self.marked
        return [i for i, part in self.parts.items() if edges.intersection(part.strokes) and not stood_for(part)]

    def release(self, strokes: Collection[int]) -> None:
        """Take away the marks and the parts that these strokes draw, and the openings and cutters of those."""
        self.remove(self.drawn_with(strokes))
        self.parts = {i: without_marks(part, self.marked, strokes) for i, part in self.parts.items()}
        self.marked = self.marked.intersection(self.owned)

    def remove(self, numbers: Collection[int]) -> None:
        gone = {*numbers, *(i for i, part in self.parts.items() if hosts_of(part) and {*hosts_of(part)} <= {*numbers})}
        left = {i: i for i in self.parts if i not in gone}
        self.parts = {i: recut(self.parts[i], left) for i in left}

    def with_found(self, found: Iterable[Found], mirror: str = "") -> Board:
        """A board that also has what was found, and its images along the axes in `mirror`."""
        board = self.copy()
        board.mirror([number for one in found for number in board._take(one)], mirror)
        return board

    def _take(self, found: Found) -> list[int]:
        """Add what was found. Returns the numbers of its parts."""
        solid = found.host
        host = solid.owner if solid and isinstance(solid.owner, int) else None
        if host is not None:
            self._mark(host, found.marks)
        if not found.parts:
            return []
        group = self.parts[host].group if host is not None else self._group_beside(found.parts)
        if solid and host is None and any(HOST in hosts_of(part) for part in found.parts):
            host = self._stand_in(solid)
            group = self.parts[host].group
        numbers = {i: self.made + i for i in range(len(found.parts))} | ({} if host is None else {HOST: host})
        for part in found.parts:
            is_hosted = solid is not None and HOST in hosts_of(part)
            if not (is_hosted and part.opening):
                part = moved_part(part, solid.to_model if solid and is_hosted else np.linalg.inv(self.frame_of(group)))
            part = replace(recut(part, numbers), group=group)
            self.add(self._in_series(part) if is_hosted and part.opening else part)
        return [numbers[i] for i in range(len(found.parts))]

    def add(self, part: Part) -> int:
        self.parts[self.made], self.made = part, self.made + 1
        return self.made - 1

    def correct(self, number: int, part: Part) -> None:
        """Give a part another size and place. Its marks, openings and cutters go along."""
        was = self.parts[number]
        maps = (stretches(was.vertices, part, line) for line in was.marks)
        marks = [
            np.einsum("nij,nj->ni", one, np.c_[line, np.ones(len(line))])[:, :3]
            for one, line in zip(maps, was.marks, strict=True)
        ]
        self.parts[number] = laid_on(replace(part, confidence=1.0), marks)
        (low, high), (new_low, new_high) = box_of(was.vertices), box_of(part.vertices)
        for i, other in self.parts.items():
            if hosts_of(other) == (number,):
                middle = middle_of(other) if other.opening else middle_and_diagonal(other.vertices)[0]
                place = new_low + (middle - low) / (high - low) * (new_high - new_low)
                place = Surface.of(part).nearest(place[None])[0] if other.opening else place
                self.parts[i] = moved_part(
                    other, similarity(middle, place, float(np.median((new_high - new_low) / (high - low))))
                )

    def mirror(self, numbers: Collection[int], axes: str) -> None:
        """Add the images of parts across the middle of their object, along "X", "Y" or both."""
        numbers = [i for i in numbers if i in self.parts]
        for axis in axes if numbers else "":
            group = self.parts[numbers[0]].group
            others = [
                part for i, part in self.parts.items() if part.group == group and not part.cuts and i not in numbers
            ]
            if not others:
                return
            mirror, images = _mirror(others, "XY".index(axis)), dict[int, int]()
            for i in sorted(numbers, key=lambda i: bool(hosts_of(self.parts[i]))):
                if image := self._image(self.parts[i], mirror, images):
                    images[i] = self.add(image)
            numbers = [*numbers, *images.values()]

    def _image(self, part: Part, mirror: Floats, images: Mapping[int, int]) -> Part | None:
        """None if it is its own image, or if it would have nothing to cut."""
        image, way = mirrored(part, mirror), np.linalg.eigh(mirror[:3, :3])[1][:, 0]
        if abs((image.vertices.mean(0) - part.vertices.mean(0)) @ way) < CENTRED * np.ptp(part.vertices @ way):
            return None
        if not hosts_of(part):
            return image
        solids = {i: one for i, one in self.parts.items() if one.group == part.group and not hosts_of(one)}
        if part.opening:
            place = transformed(mirror, middle_of(part))[None]
            gaps = {i: norm(Surface.of(one).nearest(place) - place)[0] for i, one in solids.items()}
            hosts = [i for i in gaps if gaps[i] < ON_SURFACE * middle_and_diagonal(solids[i].vertices)[1]][:1]
        else:
            hosts = [images[i] for i in part.cuts if i in images]
            hosts = hosts or [i for i, one in solids.items() if touch(bounds([one]), bounds([image]))][:1]
        return recut(image, dict(product(hosts_of(part), hosts))) if hosts else None

    def _solid(self, owner: int | str, mesh: Mesh, cutters: Mapping[int | str, list[Mesh]]) -> Solid:
        if isinstance(owner, str):
            return Solid(mesh, owner, tuple(cutters.get(owner, ())))
        back = np.linalg.inv(self.frame_of(self.parts[owner].group))
        shown = self.setting.edited.get(owner) or Solid(mesh, owner, (), back, back)
        return replace(shown, owner=owner, cutters=tuple(cutters.get(owner, ())))

    def _mark(self, host: int, lines: Mapping[int, Floats]) -> None:
        part = self.parts[host]
        self.parts[host] = replace(part, marks=(*part.marks, *lines.values()), strokes=(*part.strokes, *lines))
        self.marked = self.marked.union(lines)

    def _in_series(self, part: Part) -> Part:
        assert part.opening
        host = part.opening.host
        others = [other for other in self.parts.values() if other.opening and other.opening.host == host]
        return in_series(part, others) or replace(part, opening=replace(part.opening, series=self.new_series()))

    def _group_beside(self, parts: Iterable[Part]) -> int:
        """That of a solid which the parts touch, or else a new one."""
        box = bounds(list(parts))
        for other in self.parts.values():
            own = box_of(transformed(self.frame_of(other.group), other.vertices))
            if not (other.cuts or stood_for(other)) and touch(box, own):
                return other.group
        return self._new_group()

    def _new_group(self) -> int:
        return 1 + max([-1, *self.setting.frames, *(part.group for part in self.parts.values())])

    def _stand_in(self, solid: Solid) -> int:
        """The number of the part that stands for a mesh of the scene's."""
        for i, part in self.parts.items():
            if stood_for(part) == solid.owner:
                return i
        (low, high), matrix = box_of(solid.mesh.vertices), np.eye(4)
        matrix[:3, 3] = *(low + high)[:2] / 2, low[2]
        box = make_part("cuboid", dict(zip(("width", "depth", "height"), high - low, strict=True)), matrix)
        return self.add(stand_in(replace(box, group=self._new_group()), str(solid.owner)))


def _mirror(parts: Collection[Part], axis: int) -> Floats:
    """(4, 4): across the middle of the largest part, along that of its own axes which is nearest to the world's."""
    largest = max(parts, key=lambda part: np.ptp(part.vertices @ part.matrix[:3, :3], axis=0).prod())
    way = largest.matrix[:3, np.abs(largest.matrix[axis, :3]).argmax()]
    mirror = np.eye(4)
    mirror[:3, :3] -= 2 * np.outer(way, way)
    mirror[:3, 3] = way * box_of(largest.vertices @ way).sum()
    return mirror
