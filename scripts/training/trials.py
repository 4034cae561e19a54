"""Generated drawings as sketches for the whole solver, and whether the model that it makes is right."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from e3d.solver.core.arrays import Bools, Floats, Ints, Rows, across, box_of, components, cross, norm, rotation_by, unit
from e3d.solver.core.view import orbit
from e3d.solver.model import Model
from e3d.solver.see.outputs import Line
from e3d.solver.sketch import Hint, Meaning, Sketch, Stroke
from manifold3d import Manifold, OpType
from scipy.spatial import KDTree

from .drawing import Sitting, seated
from .hand import by_hand
from .kit import fans_of, solid_of
from .lines import Lines
from .manner import Manner
from .thing import Rays, Thing

# For each style: how near a right model's surface is to the true one, and how much longer one axis may be than another.
LEEWAY = {"ruled": (0.03, 1.2), "hand": (0.035, 1.3), "working": (0.045, 1.35), "doodle": (0.05, 1.6)}
LEEWAY["flat"] = LEEWAY["doodle"]
RIGHT, ASTRAY = 0.92, 3.5  # the least F-score of the two surfaces, and how many times too far any of them may be
POINTS, CELL = 8000, 0.025  # a surface is so many points, and those in a cell share one weight
FRONT = np.radians(61)  # only what shows from within this angle of the drawn view has to be right
GAP = 0.004  # pieces of a model that are nearer than this are joined
NO_EDGES: dict[Meaning, list[Line]] = {"mark": [Line.MARK], "nothing": [Line.CLUTTER, Line.HIDDEN]}


@dataclass(frozen=True, eq=False)
class Trial:
    sketch: Sketch
    hints: tuple[Hint, ...]  # true ones, for each part that has strokes, and for the other strokes
    sitting: Sitting
    style: str

    @classmethod
    def of(cls, kind: str, rng: np.random.Generator, props: Sequence[Thing] = ()) -> Trial:
        sitting, manner, lines = seated(kind, Manner.random(rng), props, rng)
        drawn = by_hand(lines.in_order(), manner, rng)
        runs = drawn.runs()
        strokes = tuple(Stroke(np.r_[drawn.ends[run, 0], drawn.ends[run[-1:], 1]]) for run in runs)
        owners = _owners(sitting, lines)[KDTree(lines.ends.mean(1)).query(drawn.ends.mean(1))[1]]
        hints = []
        for part in np.unique(owners[owners >= 0]):
            if own := tuple(i for i, run in enumerate(runs) if (owners[run] == part).any(1).mean() > 0.4):
                hints.append(Hint(own, "cutter" if sitting.thing.parts.cutters[part] else "part"))
        for meaning, labels in NO_EDGES.items():
            if own := tuple(i for i, run in enumerate(runs) if np.isin(drawn.labels[run], labels).mean() > 0.5):
                hints.append(Hint(own, meaning))
        return cls(Sketch(strokes), tuple(hints), sitting, manner.style)

    @cached_property
    def truth(self) -> Skin:
        return Skin.of(self.sitting.thing.vertices, self.sitting.thing.triangles, self.sitting.eye)

    def judge(self, model: Model) -> tuple[bool, float]:
        """Whether a model is right, and the F-score of its surface and the true one."""
        (near, stretch), solid, camera = LEEWAY[self.style], _solid_of(model), model.camera
        if solid.is_empty():
            return False, 0
        mesh, eye = solid.to_mesh(), np.array([*np.negative(camera.shear), 1]) @ camera.view_from_world[:3, :3]
        found = Skin.of(np.array(mesh.vert_properties[:, :3], float), np.array(mesh.tri_verts, int), eye)
        by_view, verdicts = _azimuth(self.sitting.eye) - _azimuth(eye), []
        square = [turn for turn in np.arange(-4, 5) * np.pi / 2 if abs(turn - by_view) < FRONT]
        for turn in [*square, by_view][: 1 if abs(square[0] - by_view) < 0.1 else None]:
            laid = found.laid_over(self.truth, rotation_by(np.array([0, 0, turn])), stretch)
            shares, strays = np.transpose([laid.match(self.truth, near), self.truth.match(laid, near)])
            likeness = float(2 * shares.prod() / (shares.sum() + 1e-9))
            verdicts.append((likeness > RIGHT and bool(strays.max() < ASTRAY * near), likeness))
        right, likeness = max(verdicts)
        return right and _is_one_piece(solid), likeness


@dataclass(frozen=True, eq=False)
class Skin(Rows):
    """Points on the outside of a solid that is one unit across."""

    points: Floats  # (n, 3)
    front: Bools  # (n,): whether each shows from near the drawn view

    @classmethod
    def of(cls, vertices: Floats, triangles: Ints, eye: Floats) -> Skin:
        vertices, rng = vertices / norm(np.ptp(vertices, axis=0)), np.random.default_rng(0)
        corners = vertices[triangles]
        areas = norm(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        picked = corners[rng.choice(len(areas), POINTS, p=areas / areas.sum())]
        points, rays = np.einsum("nc,ncd->nd", rng.dirichlet((1, 1, 1), POINTS), picked), Rays(vertices, triangles)
        seen_from = np.full(POINTS, np.inf)
        for turn in np.radians(sorted(range(-150, 181, 30), key=abs)):
            for way in orbit(_azimuth(eye) + turn + 0.02, np.radians([35, 5, 70]))[:, 2]:
                if len(unseen := np.flatnonzero(np.isinf(seen_from))):
                    seen_from[unseen[rays.cast(points[unseen] + 1e-3 * way, way)[0] < 0]] = abs(turn)
        return cls(points, seen_from < FRONT)[np.flatnonzero(np.isfinite(seen_from))]

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points)

    def laid_over(self, other: Skin, turn: Floats, stretch: float) -> Skin:
        """Turned (3, 3), and then moved and stretched along the axes onto another."""
        points = self.points @ turn.T
        some, targets = points[self.front][:500], other.points[other.front][:500]
        ours, theirs = box_of(points), box_of(other.points)
        for _ in range(8):
            logs = np.log((theirs.std(0) + 1e-3) / (ours.std(0) + 1e-3))
            middle, reach = np.median(logs), np.log(stretch)
            low = np.clip((logs.min() + logs.max() - reach) / 2, middle - reach, middle)
            scales = np.exp(logs.clip(low, low + reach))
            shift = theirs.mean(0) - scales * ours.mean(0)
            ours = np.r_[some, points[KDTree(points[:2000] * scales + shift).query(targets)[1]]]
            theirs = np.r_[other.points[other.tree.query(some * scales + shift)[1]], targets]
        return Skin(points * scales + shift, self.front)

    def match(self, other: Skin, near: float) -> tuple[float, float]:
        """The share of its front that is near another, and how far the farthest half percent is."""
        points = self.points[self.front]
        _, cells, counts = np.unique(points // CELL @ (1, 1e3, 1e6), return_inverse=True, return_counts=True)
        gaps, weights = other.tree.query(points)[0], 1 / counts[cells] / len(counts)
        order = np.argsort(gaps)
        return float(weights @ (gaps < near)), float(gaps[order[np.searchsorted(weights[order].cumsum(), 0.995)]])


def _azimuth(eye: Floats) -> float:
    return float(np.arctan2(eye[0], 1e-6 - eye[1]))


def _owners(sitting: Sitting, lines: Lines) -> Ints:
    """(n, 2): the parts to either side of each segment that it is an edge of, or -1."""
    side = 0.002 * across(unit(lines.ends[:, 1] - lines.ends[:, 0]))
    triangles, nearness, _ = sitting.seen((lines.ends.mean(1) + np.array([side, -side])).reshape(-1, 2))
    triangles, nearness = triangles.reshape(2, -1), nearness.reshape(2, -1)
    own = (triangles >= 0) & (nearness > nearness.max(0) - 0.02) & np.isin(lines.labels, (Line.EDGE, Line.ROD))
    return np.where(own, sitting.thing.owners[triangles], -1).T


def _solid_of(model: Model) -> Manifold:
    solids = [solid_of(part.vertices, fans_of(part.faces)) for part in model.parts]
    for part, cutter in zip(model.parts, solids, strict=True):
        for i in part.cuts:
            solids[i] -= cutter
    kept = [solid for part, solid in zip(model.parts, solids, strict=True) if not part.cuts]
    return Manifold.batch_boolean(kept, OpType.Add)


def _is_one_piece(solid: Manifold) -> bool:
    pieces = [piece for piece in solid.decompose() if piece.volume() > 0]
    gap = GAP * float(norm(np.ptp(np.reshape(solid.bounding_box(), (2, 3)), axis=0)))
    near = [(i, k) for i, a in enumerate(pieces) for k, b in enumerate(pieces[:i]) if a.min_gap(b, 2 * gap) < gap]
    return not components(len(pieces), np.array(near, int).reshape(-1, 2)).any()
