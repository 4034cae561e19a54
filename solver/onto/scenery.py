"""The surfaces that strokes are drawn on, and where a camera's rays meet them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats, Ints, cross, dot, middle_and_diagonal, norm, ranges, transformed, unit
from ..core.rays import lifted
from ..detail.segments import crossed
from ..edits.moves import GRAZING
from ..model import Camera, Part

GROUND, SKY = -1, -2  # in place of the number of the solid that a ray meets
UP = np.array([0, 0, 1.0])
IN_PLANE = 1e-4  # in diagonals of a solid: above the single precision in which Blender keeps it


@dataclass(frozen=True, eq=False)
class Mesh:
    """Polygons, which need not be closed or convex."""

    vertices: Floats  # (n, 3)
    corners: Ints  # the vertices of all faces, in one row
    counts: Ints  # (faces,): how many corners each has

    @classmethod
    def of(cls, part: Part) -> Mesh:
        return cls(part.vertices, np.concatenate(part.faces), np.array([len(face) for face in part.faces]))

    def moved(self, move: Floats) -> Mesh:
        return Mesh(transformed(move, self.vertices), self.corners, self.counts)

    def crossings(self, origins: Floats, ways: Floats) -> tuple[Ints, Floats, Floats]:
        """For each place where a line `origins + t * ways` (n, 3) passes through a face: its line, t and normal."""
        middle, size = self.extent
        ahead = unit(ways)
        near = np.flatnonzero(norm(cross(middle - origins, ahead)) <= size / 2)
        if not len(near):
            return near, np.zeros(0), np.zeros((0, 3))
        sides, starts, normals, middles, radii = self._faces
        found = [np.flatnonzero(norm(cross(middles - origins[i], ahead[i])) <= radii) for i in near]
        lines, faces = near.repeat([len(own) for own in found]), np.concatenate(found)
        numbers, pairs = ranges(starts[faces], self.counts[faces])
        first = unit(cross(ahead, np.eye(3)[np.abs(ahead).argmin(1)]))
        axes = np.stack([first, cross(ahead, first)], axis=2)[lines[pairs]]
        seen = (sides[numbers] - origins[lines[pairs], None]) @ axes  # each side, looking along its line
        slopes = dot(normals[faces], ways[lines])
        holds = (np.bincount(pairs, crossed(np.zeros(2), seen), len(faces)) % 2 == 1) & (slopes != 0)
        lines, faces = lines[holds], faces[holds]
        return lines, dot(normals[faces], middles[faces] - origins[lines]) / slopes[holds], normals[faces]

    @cached_property
    def extent(self) -> tuple[Floats, float]:
        return middle_and_diagonal(self.vertices)

    @cached_property
    def _faces(self) -> tuple[Floats, Ints, Floats, Floats, Floats]:
        """The sides (m, 2, 3) of all faces. Then each face's first side, normal, middle, and reach from there."""
        starts, points = self.counts.cumsum() - self.counts, self.vertices[self.corners]
        following = np.arange(1, len(points) + 1)
        following[starts + self.counts - 1] = starts
        middles = np.add.reduceat(points, starts) / self.counts[:, None]
        arms = points - middles.repeat(self.counts, axis=0)
        normals = unit(np.add.reduceat(cross(arms, arms[following]), starts))
        sides = np.stack([points, points[following]], axis=1)
        return sides, starts, normals, middles, np.maximum.reduceat(norm(arms), starts)


@dataclass(frozen=True, eq=False)
class Solid:
    """A part or another mesh, as it shows in the world."""

    mesh: Mesh
    owner: int | str  # the part's number, or the name of the mesh
    cutters: tuple[Mesh, ...] = ()
    to_model: Floats = field(default_factory=lambda: np.eye(4))  # takes back the artist's moves of the part
    to_built: Floats = field(default_factory=lambda: np.eye(4))  # and their changes to its dimensions too

    def first(self, origins: Floats, ways: Floats, least: float) -> tuple[Floats, Floats]:
        """The least t (n,) above `least` at which each line meets the surface, or infinity, and the normal there."""
        found = [mesh.crossings(origins, ways) for mesh in (self.mesh, *self.cutters)]
        lines, lengths, normals = map(np.concatenate, zip(*found, strict=True))
        shows = lengths > least
        if self.cutters:
            meshes = np.arange(len(found)).repeat([len(own[0]) for own in found])[:, None] == np.arange(len(found))
            within = ((lines[:, None] == lines) & (lengths[:, None] > lengths)).astype(int) @ meshes % 2 == 1
            shows &= (within | meshes)[:, 0] & ~(within & ~meshes)[:, 1:].any(1)
        order = np.flatnonzero(shows)[np.argsort(lengths[shows], kind="stable")]
        met, firsts = np.unique(lines[order], return_index=True)
        nearest, facing = np.full(len(origins), np.inf), np.zeros((len(origins), 3))
        nearest[met], facing[met] = lengths[order[firsts]], normals[order[firsts]]
        return nearest, facing * -np.sign(dot(facing, ways))[:, None]

    def in_plane(self, plane: Plane) -> Floats:
        """(n, 3): its vertices, and its cutters', that lie in a plane."""
        points = np.concatenate([mesh.vertices for mesh in (self.mesh, *self.cutters)])
        return points[np.abs((points - plane.point) @ plane.normal) < IN_PLANE * self.mesh.extent[1]]

    def thickness(self, points: Floats, normal: Floats) -> float | None:
        """The most that it goes on behind points (n, 3) of a face. None if it is only a sheet."""
        walls, _ = self.first(points, np.tile(-normal, (len(points), 1)), IN_PLANE * self.mesh.extent[1])
        return float(walls[np.isfinite(walls)].max()) if np.isfinite(walls).any() else None


@dataclass(frozen=True, eq=False)
class Plane:
    point: Floats
    normal: Floats  # toward the eye
    solid: Solid | None  # None for the ground

    def lift(self, camera: Camera, page: Floats) -> Floats:
        """(n, 3): where the rays of page points (n, 2) meet it."""
        origins, ways = rays(camera, page)
        slopes = ways @ self.normal
        return origins + ways * ((self.point - origins) @ self.normal / np.minimum(slopes, -1e-9))[:, None]


@dataclass(frozen=True, eq=False)
class Hits:
    """What n rays meet first."""

    scenery: Scenery
    which: Ints  # (n,): the number of a solid, GROUND or SKY
    depths: Floats  # (n,)
    points: Floats  # (n, 3)
    normals: Floats  # (n, 3), toward the eye

    def plane(self, ray: int) -> Plane:
        solid = self.scenery.solids[self.which[ray]] if self.which[ray] >= 0 else None
        return Plane(self.points[ray], self.normals[ray], solid)

    def planes(self, slack: float, least: float) -> Iterator[tuple[Plane, Bools]]:
        """The planes that hold the share `least` of the hits, each with those, the fullest first.

        A hit may be off the plane by the share `slack` of the size of all the hits on its solid.
        """
        same = (self.which[:, None] == self.which) & (self.which != SKY)
        arms = self.points - self.points[:, None]
        sizes = (norm(arms) * same).max(1, keepdims=True)
        holds = same & (np.abs(dot(arms, self.normals[:, None])) <= slack * sizes) & (self.normals @ self.normals.T > 0)
        left = holds.mean(1) >= least
        while left.any():
            best = int((holds.sum(1) * left).argmax())
            yield self.plane(best), holds[best]
            left &= ~holds[best]
            left[best] = False


@dataclass(frozen=True, eq=False)
class Scenery:
    solids: Sequence[Solid]
    ground: float = 0.0

    def cast(self, camera: Camera, page: Floats) -> Hits:
        """The ground is no obstacle: it counts only where a ray meets no solid."""
        origins, ways = rays(camera, page)
        least = 0 if camera.focal else -np.inf  # a parallel view has no eye
        which, depths, normals = np.full(len(page), SKY), np.full(len(page), np.inf), np.tile(UP, (len(page), 1))
        for i in self._near(origins, ways):
            lengths, facing = self.solids[i].first(origins, ways, least)
            nearer = lengths < depths
            which[nearer], depths[nearer], normals[nearer] = i, lengths[nearer], facing[nearer]
        falls = (self.ground - origins[:, 2]) / np.minimum(ways[:, 2], -1e-9)
        lands = (which == SKY) & (unit(ways)[:, 2] < -GRAZING) & (falls > least)
        which[lands], depths[lands] = GROUND, falls[lands]
        return Hits(self, which, depths, origins + ways * np.where(which == SKY, 0, depths)[:, None], normals)

    def _near(self, origins: Floats, ways: Floats) -> list[int]:
        """The solids whose spheres any of the lines pass through."""
        if not self.solids:
            return []
        middles, sizes = map(np.array, zip(*(solid.mesh.extent for solid in self.solids), strict=True))
        return np.flatnonzero(
            (norm(cross(middles[:, None] - origins, unit(ways))) <= sizes[:, None] / 2).any(1)
        ).tolist()


def rays(camera: Camera, page: Floats) -> tuple[Floats, Floats]:
    """For page points (n, 2): the world points (n, 3) at no depth, and the steps (n, 3) to a depth of one."""
    near, far = lifted(camera, page, 1.0), lifted(camera, page, 2.0)
    return 2 * near - far, far - near


def heading(camera: Camera, point: Floats, way: Floats) -> Floats:
    """(2,): how a unit vector at a world point is drawn, as a share of the length that it has when seen side on."""
    step = 1e-4 * float(norm(transformed(camera.view_from_world, point)) + 1)
    start, end, aside = camera.project(point + step * np.array([0 * way, way, camera.view_from_world[0, :3]]))
    return (end - start) / norm(aside - start)


def nearest_along(point: Floats, way: Floats, camera: Camera, page: Floats) -> float:
    """The t at which `point + t * way` comes nearest to the ray of a page point (2,)."""
    (origin,), (ray,) = rays(camera, page[None])
    return float(np.linalg.lstsq(np.stack([way, -ray], axis=1), origin - point, rcond=None)[0][0])


def frame_on(point: Floats, normal: Floats) -> Floats:
    """(4, 4): a frame at a point whose z is a normal and whose x is level."""
    across = unit(cross(UP, normal)) if norm(normal[:2]) > GRAZING else unit(cross(np.array([0, 1.0, 0]), normal))
    matrix = np.eye(4)
    matrix[:3] = np.stack([across, cross(normal, across), normal, point], axis=1)
    return matrix
