"""A set in metres, as seen from one eye: things that hide each other, and the lines that would be drawn of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from e3d.solver.core.arrays import Floats, Ints, box_of, norm, overlap, ranges, rotation_by, unit
from e3d.solver.see.outputs import Line
from e3d.solver.shot.network import Label
from manifold3d import triangulate

from ..drawing import ROD
from ..lines import Lines, edges_of, rods_of
from ..marks import marks_on
from ..thing import Rays, Thing
from .cutouts import Cutout

NEAR, STEP = 0.3, 0.008  # in metres from the eye, and on the page


def tag(label: Label | Ints, owner: int = -1) -> Ints:
    """What stands for a label and the number of its thing among the `labels` of `Lines`."""
    return np.asarray(label) + len(Label) * (owner + 2)


def untagged(tags: Ints) -> tuple[Ints, Ints]:
    return tags % len(Label), tags // len(Label) - 2


@dataclass(eq=False)
class Staging:
    rng: np.random.Generator
    eye: Floats  # (3,)
    rotation: Floats  # (3, 3): view from world
    focal: float  # the frame is one unit wide
    centre: Floats  # (2,): of the lens, on the page
    frame: Floats  # (2, 2)
    lines: list[Lines] = field(default_factory=list)
    solids: list[Floats] = field(default_factory=list)  # (t, 3, 3) each
    bounds: list[Floats] = field(default_factory=list)  # (2, 3) for each thing
    boxes: list[Floats] = field(default_factory=list)  # (2, 2) on the page, with what is hidden or out of the frame
    raised: list[bool] = field(default_factory=list)

    @property
    def horizon(self) -> float:
        return float(self.centre[1] + self.focal * self.rotation[2, 2] / self.rotation[1, 2])

    def project(self, points: Floats) -> Floats:
        seen = (points - self.eye) @ self.rotation.T
        return self.centre + self.focal * seen[..., :2] / np.maximum(-seen[..., 2:], NEAR / 2)

    def on_ground(self, page: Floats) -> Floats:
        """(3,): where the ray of a page point meets the ground. One that does not is taken as under the horizon."""
        ray = unit(np.r_[page - self.centre, -self.focal] @ self.rotation)
        return (self.eye + ray * self.eye[2] / max(-ray[2], 0.03)) * (1, 1, 0)

    def has_room(self, bounds: Floats) -> bool:
        """Whether a box (2, 3) is clear of all things, and its middle is in view."""
        page, depth = self.project(bounds.mean(0)), (self.eye - bounds.mean(0)) @ self.rotation[2]
        is_seen = (page > self.frame[0]).all() and (page < self.frame[1]).all() and depth > 1.5
        return bool(is_seen and all(overlap(bounds, other).min() < 0 for other in self.bounds))

    def draw(self, paths: Sequence[Floats], label: Label, owner: int = -1) -> None:
        lines = Lines.of(paths, Line.EDGE)
        self.lines.append(replace(lines, labels=lines.labels + tag(label, owner)))

    def own(self, points: Floats) -> int:
        """The number of a new thing with these points (n, 3)."""
        self.bounds.append(box_of(points))
        self.boxes.append(box_of(self.project(points)))
        self.raised.append(bool(points[:, 2].min() > 0.2))
        return len(self.bounds) - 1

    def put(self, thing: Thing, scale: Floats | float, turn: float, foot: Floats, marked: float = 0.2) -> int:
        """A thing that is one unit across, with this chance of having marks."""
        matrix = rotation_by(np.array([0, 0, turn])) * scale
        shift = foot - (0, 0, (thing.vertices @ matrix[2]).min())
        vertices, sizes = thing.vertices @ matrix.T + shift, np.sort(thing.parts.sizes, axis=1)
        rods = (sizes[:, 1] < ROD) & (sizes[:, 2] > 3 * sizes[:, 1]) & ~thing.parts.cutters & (self.rng.random() < 0.6)
        lines = edges_of(thing, self.project(vertices), np.radians(38), self.rng.random() < 0.6, rods)
        lines += rods_of(thing, rods)
        if self.rng.random() < marked:
            lines += marks_on(thing, unit(np.linalg.solve(matrix, self.eye - shift)), self.rng)
        owner, ends = self.own(vertices), lines.ends @ matrix.T + shift
        ends += (lines.labels == Line.ROD)[:, None, None] * unit(self.eye - ends) * ROD * np.max(scale)
        self.lines.append(Lines(ends, lines.strokes, tag((lines.labels == Line.MARK) * Label.MARK, owner)))
        self.solids.append(vertices[thing.triangles])
        return owner

    def stand(self, cutout: Cutout, label: Label, height: float, foot: Floats) -> None:
        axes = height * np.array([self.rotation[0], (0, 0, 1)])
        paths = [path @ axes + foot for path in cutout.paths]
        is_opaque = self.rng.random() < 0.7
        self.draw(paths, label, self.own(np.concatenate(paths)))
        self.solids += [one[triangulate([one])] @ axes + foot for one in cutout.covers if is_opaque]

    def drawn(self) -> Lines:
        """The lines that show in the frame, on the page, in short segments."""
        lines = sum(self.lines[1:], self.lines[0])
        if self.rng.random() < 0.25:  # the pen goes on round corners
            lines = replace(lines, strokes=lines.labels)
        lines = self._in_frame(lines.in_order())
        depths, page = (self.eye - lines.ends) @ self.rotation[2], self.project(lines.ends)
        counts = np.ceil(norm(page[:, 1] - page[:, 0]) / STEP).astype(int)
        numbers, owners = ranges(np.zeros_like(counts), counts)
        shares = (numbers[:, None] + np.arange(2)) / counts[owners, None] / depths[owners, 1:]
        shares /= shares + (1 - shares * depths[owners, 1:]) / depths[owners, :1]
        lines = lines[owners]
        ends = lines.ends[:, :1] + shares[..., None] * np.diff(lines.ends, axis=1)
        shows = np.ones(len(ends), bool)
        if self.solids:
            corners, ways = np.concatenate(self.solids).reshape(-1, 3), unit(self.eye - ends.mean(1))
            rays = Rays(corners, np.arange(len(corners)).reshape(-1, 3))
            shows = rays.cast(ends.mean(1) + 0.025 * ways, ways)[0] < 0
            shows |= (lines.labels < tag(Label.EDGE, 0)) & (self.rng.random() < 0.07)  # the stage was drawn first
        return replace(lines, ends=self.project(ends))[shows]

    def _in_frame(self, lines: Lines) -> Lines:
        seen = (lines.ends - self.eye) @ self.rotation.T
        flat, depths = self.focal * seen[..., :2], -seen[..., 2:]
        low, high = self.frame - self.centre
        a, b = np.concatenate([depths - NEAR, flat - low * depths, high * depths - flat], 2).swapaxes(0, 1)
        crossing = a / np.where(a == b, 1e-12, a - b)
        shares = np.c_[np.where(a < 0, crossing, 0).max(1), np.where(b < 0, crossing, 1).min(1)]
        ends = lines.ends[:, :1] + shares[..., None] * np.diff(lines.ends, axis=1)
        return replace(lines, ends=ends)[(shares[:, 0] < shares[:, 1]) & (np.maximum(a, b) > 0).all(1)]
