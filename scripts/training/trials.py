"""Generated drawings as sketches for the whole solver, and whether the model that it makes is right."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from e3d.solver.core.arrays import Floats, Ints, across, box_of, cross, norm, rotation_by, unit
from e3d.solver.core.view import orbit
from e3d.solver.model import Model
from e3d.solver.see.outputs import Line
from e3d.solver.sketch import Hint, Sketch, Stroke
from manifold3d import Manifold, OpType
from scipy.spatial import KDTree

from .drawing import Sitting, seated
from .hand import by_hand
from .kit import fans_of, solid_of
from .lines import Lines
from .manner import Manner
from .thing import Rays

# For each style: how near a right model's surface is to the true one, and how much longer one axis may be than another.
LEEWAY = {"ruled": (0.03, 1.2), "hand": (0.035, 1.3), "working": (0.045, 1.35), "doodle": (0.05, 1.6)}
LEEWAY["flat"] = LEEWAY["doodle"]
RIGHT, ASTRAY = 0.92, 3.5  # the least share of the two surfaces that is so near, and the most that any is off
POINTS, CELL = 12_000, 0.025  # a surface is one point from each cell that it passes through
JOINED = 0.006  # a hand's segments that end this near to each other are one stroke


@dataclass(frozen=True, eq=False)
class Trial:
    sketch: Sketch
    hints: tuple[Hint, ...]  # true ones, for each part that has strokes
    sitting: Sitting
    style: str

    @classmethod
    def of(cls, kind: str, rng: np.random.Generator) -> Trial:
        sitting, manner, lines = seated(kind, Manner.random(rng), (), rng)
        drawn = by_hand(_in_order(lines), manner, rng)
        breaks = (np.diff(drawn.strokes) != 0) | (norm(drawn.ends[1:, 0] - drawn.ends[:-1, 1]) > JOINED)
        runs = np.split(np.arange(len(drawn.labels)), np.flatnonzero(breaks) + 1)
        strokes = tuple(Stroke(np.r_[drawn.ends[run, 0], drawn.ends[run[-1:], 1]]) for run in runs)
        owners = _owners(sitting, lines)[KDTree(lines.ends.mean(1)).query(drawn.ends.mean(1))[1]]
        hints = []
        for part in np.unique(owners[owners >= 0]):
            if own := tuple(i for i, run in enumerate(runs) if (owners[run] == part).any(1).mean() > 0.4):
                hints.append(Hint(own, "cutter" if sitting.thing.parts.cutters[part] else "part"))
        return cls(Sketch(strokes), tuple(hints), sitting, manner.style)

    def judge(self, model: Model) -> tuple[bool, float]:
        """Whether a model is right, and the share of its surface and the true one that are near each other."""
        (near, stretch), thing = LEEWAY[self.style], self.sitting.thing
        truth, found = _outside(thing.vertices, thing.triangles), _outside(*_mesh_of(model))
        verdicts = [(False, 0.0)]
        for turn in rotation_by(np.outer(np.arange(4), (0, 0, np.pi / 2))):
            eye = turn @ model.camera.view_from_world[2, :3]
            if unit(eye[:2]) @ unit(self.sitting.eye[:2]) > 0.5 or self.sitting.eye[2] > 0.99:
                gaps = _gaps(found @ turn.T, truth, stretch) / near
                likeness = float(np.mean(gaps < 1))
                verdicts.append((likeness > RIGHT and bool(np.quantile(gaps, 0.997) < ASTRAY), likeness))
        return max(verdicts)


def _in_order(lines: Lines) -> Lines:
    """With each stroke's segments end to end. A stroke that is interrupted becomes several."""
    keys = np.c_[lines.strokes.repeat(2), lines.ends.reshape(-1, 2).round(6)]
    nodes = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    waiting: dict[int, set[int]] = {}
    for end, node in enumerate(nodes):
        waiting.setdefault(node, set()).add(end)
    order = []
    for number, node in enumerate(sorted(waiting, key=lambda node: len(waiting[node]) % 2, reverse=True)):
        while waiting[node]:
            order.append((end := waiting[node].pop(), number))
            waiting[node := nodes[end ^ 1]].remove(end ^ 1)
    ends, strokes = np.array(order).T
    return Lines(lines.ends.reshape(-1, 2)[np.c_[ends, ends ^ 1]], strokes, lines.labels[ends // 2])


def _owners(sitting: Sitting, lines: Lines) -> Ints:
    """(n, 2): the parts to either side of each segment that it is an edge of, or -1."""
    side = 0.002 * across(unit(lines.ends[:, 1] - lines.ends[:, 0]))
    triangles, nearness, _ = sitting.seen((lines.ends.mean(1) + np.array([side, -side])).reshape(-1, 2))
    triangles, nearness = triangles.reshape(2, -1), nearness.reshape(2, -1)
    own = (triangles >= 0) & (nearness > nearness.max(0) - 0.02) & np.isin(lines.labels, (Line.EDGE, Line.ROD))
    return np.where(own, sitting.thing.owners[triangles], -1).T


def _mesh_of(model: Model) -> tuple[Floats, Ints]:
    solids = [solid_of(part.vertices, fans_of(part.faces)) for part in model.parts]
    for part, cutter in zip(model.parts, solids, strict=True):
        for i in part.cuts:
            solids[i] -= cutter
    kept = [solid for part, solid in zip(model.parts, solids, strict=True) if not part.cuts]
    mesh = Manifold.batch_boolean(kept, OpType.Add).to_mesh()
    return np.array(mesh.vert_properties[:, :3], float), np.array(mesh.tri_verts, int)


def _outside(vertices: Floats, triangles: Ints) -> Floats:
    """(n, 3): points of a mesh that can be seen from some side, when it is one unit across."""
    vertices, rng = vertices / norm(np.ptp(vertices, axis=0)), np.random.default_rng(0)
    corners = vertices[triangles]
    areas = norm(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    picked = corners[rng.choice(len(areas), POINTS, p=areas / areas.sum())]
    points, rays = np.einsum("nc,ncd->nd", rng.dirichlet((1, 1, 1), POINTS), picked), Rays(vertices, triangles)
    ways = orbit(np.arange(16) * np.pi / 8 + 0.1, np.tile([0.1, 0.9], 8))[:, 2]
    points = points[np.any([rays.cast(points + 1e-3 * way, way)[0] < 0 for way in ways], axis=0)]
    return points[np.unique(points // (CELL / 2), axis=0, return_index=True)[1]]


def _gaps(found: Floats, truth: Floats, stretch: float) -> Floats:
    """From the points of each to the nearest of the other, once `found` is moved and stretched onto `truth`."""
    ours, theirs, tree = box_of(found), box_of(truth), KDTree(truth)
    for _ in range(6):
        logs = np.log((theirs.std(0) + 1e-3) / (ours.std(0) + 1e-3))
        middle, half = np.median(logs), np.log(stretch) / 2
        moved = theirs.mean(0) + (found - ours.mean(0)) * np.exp(logs.clip(middle - half, middle + half))
        (there, nearest), (back, closest) = tree.query(moved), KDTree(moved).query(truth)
        ours, theirs = np.r_[found, found[closest]], np.r_[truth[nearest], truth]
    return np.r_[there, back]
