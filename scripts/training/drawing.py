"""One training drawing, with its answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from e3d.solver.core.arrays import QUARTER_TURNS, Floats, Ints, box_of, dot, norm
from e3d.solver.core.view import orbit
from e3d.solver.see import outputs as o
from e3d.solver.see.outputs import FORMS, Line
from e3d.solver.see.page import INK_PIXELS, PIXELS, framing, inked, pixel_of, point_of
from e3d.solver.see.regions import REGIONS, WAYS, extents_of, regions_of
from scipy.spatial import KDTree

from .clutter import backdrop, construction, furnishings, halved, no_solid, strays
from .hand import by_hand
from .kinds import FLAT, HELD_OUT, KINDS, TUMBLING
from .kit import Kit
from .lines import Lines, edges_of, rods_of
from .manner import Distortion, Manner, camera_for
from .marks import marks_on
from .props import varied
from .thing import UNKNOWN, Rays, Thing, built, form_numbers

ON_SURFACE, ON_INK = 672, 96  # the pixels of a drawing that have answers
RECORD = np.dtype(
    [
        ("ink", np.uint8, (INK_PIXELS, INK_PIXELS)),
        ("regions", np.uint8, (PIXELS, PIXELS)),
        ("extents", np.float16, (REGIONS, len(WAYS))),
        ("solid", np.uint8, PIXELS * PIXELS // 8),  # a bit for each pixel
        ("pixels", np.int16, ON_SURFACE + ON_INK),
        ("answers", np.float16, (ON_SURFACE, o.FORM.start)),
        ("forms", np.int8, ON_SURFACE),
        ("lines", np.int8, ON_INK),
        ("camera", np.float32, (3, 4)),
        ("frontal", bool),
    ]
)
PROP, SEVERAL, NO_SOLID = "a prop", "several", "no solid"  # what may be drawn besides the kinds
STEP = 0.01  # lines are hidden and drawn in segments of this length
ROD, SHEET = 0.035, 0.012  # in shorthand, a thinner part is one line, and lines that are nearer than this are one
MIRRORED = 0.015  # surface this near to a mirror image counts as being there
DOWN = np.array([0.0, 0, -1])


@dataclass(frozen=True, eq=False)
class Sitting:
    """A thing as it is seen."""

    thing: Thing
    camera: Floats  # (3, 4)
    eye: Floats  # (3,)
    distortion: Distortion

    def place(self, points: Floats) -> tuple[Floats, Floats]:
        """Points (n, 3) as page x, page y and nearness, and how many times smaller things look there (n,)."""
        moved = self.distortion(points)
        x, y, shrinkage = (moved @ self.camera[:, :3].T + self.camera[:, 3]).T
        shrinkage = np.maximum(shrinkage, 0.25)  # a long line may pass the eye
        return np.c_[x, y, moved @ self.eye] / shrinkage[:, None], shrinkage

    @cached_property
    def corners(self) -> tuple[Floats, Floats]:
        return self.place(self.thing.vertices)

    @cached_property
    def rays(self) -> Rays:
        return Rays(self.corners[0], self.thing.triangles)

    def seen(self, page: Floats) -> tuple[Ints, Floats, Floats]:
        """At page points (n, 2): the triangle or -1, its nearness, and the shares of its corners."""
        triangles, distances, shares = self.rays.cast(np.c_[page, np.full(len(page), 5)], DOWN)
        return triangles, 5 - distances, shares

    def drawn(self, lines: Lines, hidden_too: bool, slack: float) -> Lines:
        """Lines in space as the segments on the page that show. Marks may be `slack` under the distorted surface."""
        lines = replace(lines, ends=self.place(lines.ends.reshape(-1, 3))[0].reshape(-1, 2, 3)).divided(STEP)
        middles = (lines.ends[:, 0] + lines.ends[:, 1]) / 2
        depths = np.choose(lines.labels, [0.003, 0, 0.003 + slack, ROD, 0])
        hidden = (self.seen(middles[:, :2])[1] > middles[:, 2] + depths) & (lines.labels != Line.CLUTTER)
        flat = Lines(lines.ends[..., :2], lines.strokes, np.where(hidden, Line.HIDDEN, lines.labels))
        return flat[~hidden | (hidden_too & (lines.labels == Line.EDGE))]


def draw(kind: str, props: Sequence[Thing], rng: np.random.Generator) -> np.ndarray:
    """A `RECORD` of a kind of thing, of one of the `props`, or of something that is no solid."""
    manner, record = Manner.random(rng), np.zeros((), RECORD)
    if kind == NO_SOLID:
        manner = replace(manner, hidden=False, shake=max(rng.uniform(-0.002, 0.013), 0))
        _ink(record, by_hand(no_solid(rng).divided(STEP), manner, rng), manner, rng)
        return record
    sitting, manner, lines = seated(kind, manner, props, rng)
    lines = by_hand(lines, manner, rng)
    if not len(lines.labels):
        return draw(kind, props, rng)
    middle, side = _ink(record, lines, manner, rng)
    if not _answer(record, sitting, middle, side, rng):
        return draw(kind, props, rng)
    record["frontal"] = manner.frontal
    return record


def seated(
    kind: str, manner: Manner, props: Sequence[Thing], rng: np.random.Generator
) -> tuple[Sitting, Manner, Lines]:
    """A thing as it is seen, the manner as it suits that thing, and the lines on the page before a hand draws them."""
    if kind in FLAT and rng.random() < FLAT[kind]:
        manner = replace(manner, style="flat", frontal=True, hidden=False, marked=kind == "facade")
    if kind == PROP:
        manner = replace(manner, shorthand=False, seams=rng.random() < 0.9, marked=False)
        thing = varied(props[rng.integers(len(props))], rng)
    else:
        (_several if kind == SEVERAL else KINDS[kind])(kit := Kit(rng, manner.shorthand))
        thing = built(kit)
    if kind in TUMBLING and manner.style != "flat" and rng.random() < 0.3:
        thing = thing.moved(1, QUARTER_TURNS[rng.integers(len(QUARTER_TURNS))])
    thing = _posed(thing, manner, rng)
    turned = _is_turned(thing)
    is_level = kind in TUMBLING and not turned and rng.random() < 0.4
    camera, eye = camera_for(manner, turned, kind == "floor_plan", is_level, rng)
    sitting = Sitting(thing, camera, eye, Distortion(manner, eye, rng))
    return sitting, manner, _lines(sitting, manner, rng.random() < (0.75 if kind == SEVERAL else 0.02), rng)


def _several(kit: Kit) -> None:
    """Two to four things on one floor."""
    kinds = [kind for kind in KINDS if kind not in HELD_OUT]
    for place in kit.rng.permutation(6)[: kit.count(2, 4)]:
        first = len(kit.pieces)
        with kit.placed(turn=(0, 0, kit.pick(0, np.pi / 2)), scale=kit.u(0.6, 1)):
            KINDS[kit.pick(*kinds, *("plain_box", "table", "bed") * 15)](kit)
        lowest = min(piece.solid.bounding_box()[2] for piece in kit.pieces[first:] if not piece.cutter)
        kit.pieces[first:] = [
            piece.moved(np.eye(3), (1.4 * (place % 3), 1.4 * (place // 3), -lowest)) for piece in kit.pieces[first:]
        ]


def _posed(thing: Thing, manner: Manner, rng: np.random.Generator) -> Thing:
    """One unit across, with its front to the viewer's left or right, or now and then away."""
    width, depth, _ = np.ptp(thing.vertices, axis=0)
    quarters = int(depth > width * rng.uniform(1, 2)) if manner.frontal else rng.choice(4, p=(0.45, 0.45, 0.05, 0.05))
    turn = orbit(-quarters * np.pi / 2, np.pi / 2).round() @ np.diag([rng.choice([-1, 1]), 1, 1])
    return thing.moved(1 / float(norm(np.ptp(thing.vertices, axis=0))), turn)


def _is_turned(thing: Thing) -> bool:
    parts = thing.parts
    is_round = np.isin(form_numbers(parts), [FORMS.index(("revolution", 2)), FORMS.index(("ball", 2))])
    return bool(is_round.all() and np.abs(parts.bounds.mean(1)[:, :2]).max() < 0.02)


def _lines(sitting: Sitting, manner: Manner, staged: bool, rng: np.random.Generator) -> Lines:
    thing, sizes = sitting.thing, np.sort(sitting.thing.parts.sizes, axis=1)
    rods = manner.shorthand & (sizes[:, 1] < ROD) & (sizes[:, 2] > 3 * sizes[:, 1]) & ~thing.parts.cutters
    crease = np.radians(rng.choice([38, 38, 28, 50]))
    lines = edges = edges_of(thing, sitting.corners[0][:, :2], crease, manner.seams, rods)
    lines += rods_of(thing, rods)
    if manner.marked:
        lines += marks_on(thing, sitting.eye, rng)
    if manner.style == "working":
        lines += construction(thing, edges, rng)
    flat = sitting.drawn(lines, manner.hidden, 0.3 * manner.skew)
    if staged and not manner.frontal:
        behind = backdrop(thing, rng)
        behind = sitting.drawn(replace(behind, labels=np.full_like(behind.labels, Line.MARK)), False, 0)
        flat += replace(behind, labels=np.full_like(behind.labels, Line.CLUTTER))
    if manner.style in ("doodle", "flat"):
        flat = _without_doubles(flat, SHEET * (2 if manner.shorthand else 0.6))
    if manner.style == "flat" and _is_turned(thing) and rng.random() < 0.15:
        flat = halved(flat, rng).divided(STEP)
    if sitting.eye[2] > 0.99:
        flat += furnishings(thing, rng).divided(STEP)
    for _ in range(rng.poisson(0.7 if manner.style == "working" else 0.05)):
        flat += strays(rng).divided(STEP)
    return flat


def _without_doubles(lines: Lines, gap: float) -> Lines:
    """Without the strokes that run along longer ones."""
    lengths = np.bincount(lines.strokes, lines.lengths)
    rank = np.argsort(np.argsort(lengths))[lines.strokes]
    pairs = KDTree(lines.ends.mean(1)).query_pairs(gap, output_type="ndarray")
    covered = np.zeros(len(rank), bool)
    for a, b in (pairs.T, pairs.T[::-1]):
        covered[a[rank[a] < rank[b]]] = True
    return lines[(np.bincount(lines.strokes, lines.lengths * covered) < 0.8 * lengths)[lines.strokes]]


def _ink(record: np.ndarray, lines: Lines, manner: Manner, rng: np.random.Generator) -> tuple[Floats, float]:
    """Frame the lines and fill in the record's ink and their labels: the frame's middle and side."""
    if not len(lines.labels):
        return np.zeros(2), 1.0
    if rng.random() < 0.03:  # cut off by the edge of the paper, or by something in front
        reach = lines.ends.mean(1) @ rng.normal(0, 1, 2)
        lines = lines[reach <= np.quantile(reach, rng.uniform(0.75, 0.95))]
    middle, side = framing(lines.ends.reshape(-1, 2))
    middle, side = middle + side * rng.normal(0, 0.006, 2), side * rng.uniform(0.98, 1.04)
    ends = np.divide(lines.ends - middle, side)
    ink = inked(ends[:, 0], ends[:, 1], _strengths(lines, rng))
    regions = regions_of(ink, manner.shake * rng.uniform(0.2, 1.5))  # the solver can only estimate the shake
    record["ink"], record["regions"] = np.round(255 * ink), regions.reshape(PIXELS, PIXELS)
    record["extents"] = extents_of(regions)
    weights = np.bincount(lines.labels)[lines.labels] ** -0.5
    picked = rng.choice(len(ends), ON_INK, p=weights / weights.sum())
    record["pixels"][ON_SURFACE:], record["lines"] = pixel_of(ends[picked].mean(1)), lines.labels[picked]
    return middle, side


def _strengths(lines: Lines, rng: np.random.Generator) -> Floats:
    """(n,): mostly even. Otherwise each stroke has its own, and what is no edge tends to be fainter."""
    uneven, faint = rng.uniform(0, 0.7, 2) * (rng.random() < 0.4)
    own = 1 - uneven * rng.random(lines.strokes.max() + 1)[lines.strokes]
    own *= np.where(np.isin(lines.labels, (Line.EDGE, Line.ROD)), 1, 1 - faint)
    return np.minimum(own / np.quantile(own, 0.8), 1)


def _answer(record: np.ndarray, sitting: Sitting, middle: Floats, side: float, rng: np.random.Generator) -> bool:
    """Fill in what shows at some pixels, more of them on small parts. False if too little shows."""
    thing, page = sitting.thing, middle + side * point_of(np.arange(PIXELS**2))
    low, high = box_of(sitting.corners[0][:, :2])
    pixels = np.flatnonzero(((page > low) & (page < high)).all(1))
    triangles, _, shares = sitting.seen(page[pixels])
    pixels, triangles, shares = (values[triangles >= 0] for values in (pixels, triangles, shares))
    if len(pixels) < 50:
        return False
    record["solid"] = np.packbits(np.bincount(pixels, minlength=PIXELS**2) > 0)
    weights = (np.bincount(thing.owners[triangles])[thing.owners[triangles]] + 60.0) ** -0.4
    picked = rng.choice(len(pixels), ON_SURFACE, p=weights / weights.sum())
    triangles, corners = triangles[picked], thing.triangles[triangles[picked]]
    shares = shares[picked] / sitting.corners[1][corners]
    points = np.einsum("nc,ncd->nd", shares / shares.sum(1, keepdims=True), thing.vertices[corners])
    a, b, c = sitting.corners[0][corners.T, :2]
    normals = (
        thing.normals[triangles]
        * np.where((b - a)[:, 0] * (c - a)[:, 1] > (b - a)[:, 1] * (c - a)[:, 0], 1, -1)[:, None]
    )
    parts = thing.parts[thing.owners[triangles]]
    spread = parts.frames * np.log(np.maximum(parts.sizes / side / 2, 0.004))[:, None] @ parts.frames.swapaxes(1, 2)
    answers = record["answers"]
    answers[:, o.POSITION], answers[:, o.NEARNESS], answers[:, o.NORMAL] = (
        points / side,
        dot(points, sitting.eye) / side,
        normals,
    )
    answers[:, o.SIDES] = np.sqrt(np.abs(parts.bounds - points[:, None]).reshape(-1, 6) / side)
    answers[:, o.SPREAD], answers[:, o.CUTTER] = spread[:, o.ROWS, o.COLUMNS], parts.cutters
    for axis, mirror in enumerate(1 - 2 * np.eye(3)[:2]):
        distances = thing.rays.cast((points + MIRRORED * normals) * mirror, -normals * mirror)[1]
        answers[:, o.MIRRORED.start + axis] = distances < 2 * MIRRORED
    record["pixels"][:ON_SURFACE] = pixels[picked]
    record["forms"] = np.where(parts.forms == UNKNOWN, UNKNOWN, form_numbers(parts))
    record["camera"] = (
        np.array([[1 / side, 0, -middle[0] / side], [0, 1 / side, -middle[1] / side], [0, 0, 1]])
        @ sitting.camera
        * (side, side, side, 1)
    )
    return True
