"""Draw the chair, the room and the street in examples/: the visible lines of a few solids, by a light hand.

uv run scripts/draw_scenes.py
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from e3d.solver.core.arrays import Floats, across, arc_length, dot, norm, resample, unit
from e3d.solver.core.lines import facing_faces
from e3d.solver.core.reading import Body
from e3d.solver.core.view import orbit
from e3d.solver.model import Camera
from e3d.solver.sketch import Sketch, Stroke
from wireframes import solid

STEP = 0.01  # metres between the points of a line that are tested for being hidden
WOBBLE = 0.0008  # in diagonals of the drawing


@dataclass(frozen=True)
class Scene:
    camera: Camera
    solids: Sequence[Body]  # convex
    lines: Sequence[Sequence[tuple[float, float, float]]] = ()  # drawn on the walls and the ground
    wobble: float = WOBBLE


def box(x: tuple[float, float], y: tuple[float, float], z: tuple[float, float]) -> Body:
    width, depth, height = np.ptp([x, y, z], axis=1)
    return solid("cuboid", (sum(x) / 2, sum(y) / 2, z[0]), width=width, depth=depth, height=height)


def eye_at(place: Sequence[float], azimuth: float, elevation: float, focal: float | None = 1000) -> Camera:
    matrix = np.eye(4)
    matrix[:3, :3] = orbit(*np.radians([azimuth, elevation]))
    matrix[:3, 3] = -matrix[:3, :3] @ place
    return Camera("perspective" if focal else "orthographic", matrix, 1 if focal else 500, focal=focal)


def chair() -> Scene:
    legs = [box((x, x + 0.06), (y, y + 0.06), (0, 0.4)) for x in (-0.2, 0.14) for y in (-0.2, 0.14)]
    seat, back = box((-0.24, 0.24), (-0.24, 0.24), (0.4, 0.46)), box((-0.24, 0.24), (0.18, 0.24), (0.46, 0.92))
    return Scene(eye_at((1.5, -2.2, 1.6), 34, 23, None), [seat, back, *legs], wobble=0.003)


def room() -> Scene:
    bed = [box((1.7, 3.1), (-2.1, -0.15), (0, 0.5)), box((1.7, 3.1), (-0.15, -0.05), (0, 1.05))]
    wardrobe = box((0.05, 0.65), (-2.15, -1.15), (0, 1.8))
    legs = [box((x, x + 0.09), (y, y + 0.09), (0, 0.66)) for x in (0.2, 0.81) for y in (-3.85, -2.74)]
    desk = [box((0.15, 0.95), (-3.9, -2.6), (0.66, 0.74)), *legs]
    others = [
        solid("cylinder", (1.9, -3.3, 0), radius=0.24, height=0.42),
        solid("cuboid", (3.75, -0.5, 0), (0, 0, -16), width=0.55, depth=0.5, height=0.55),
    ]
    walls = [[(4.6, 0, 0), (0, 0, 0), (0, -4.5, 0)], [(0, 0, 0), (0, 0, 2.6)]]
    window = [(1.6, 0, 1.4), (3.2, 0, 1.4), (3.2, 0, 2.3), (1.6, 0, 2.3), (1.6, 0, 1.4)]
    return Scene(eye_at((5.6, -7.2, 3.6), 35, 22), [*bed, wardrobe, *desk, *others], [*walls, window])


def street() -> Scene:
    houses = [
        solid("gable_house", (0, 7.5, 0), width=7, depth=9, wall_height=5.5, roof_height=3),
        box((-15, -7), (3, 12), (0, 13)),
        solid("gable_house", (-22, 7.5, 0), width=7, depth=9, wall_height=6, roof_height=3),
        box((-37, -29), (3, 12), (0, 9)),
    ]
    van = box((-17, -12.5), (-5.5, -3.5), (0, 2.2))
    tree = [solid("cylinder", (9.5, 4, 0), radius=0.4, height=2.5), solid("cone", (9.5, 4, 2.5), radius=1.9, height=5)]
    kerbs = [[(13, y, 0), (-55, y, 0)] for y in (0, -8)]
    return Scene(eye_at((22, -34, 15), 38, 15), [*houses, van, *tree], kerbs)


def sketch_of(scene: Scene, seed: int = 0, wobble: float | None = None) -> Sketch:
    wobble = scene.wobble if wobble is None else wobble
    lines = [line for body in scene.solids for line in _lines(body, scene.camera)]
    lines += [np.array(line[i : i + 2], float) for line in scene.lines for i in range(len(line) - 1)]
    seen = [scene.camera.project(run) for line in lines for run in _visible(line, scene)]
    size, rng = float(norm(np.ptp(np.concatenate(seen), axis=0))), np.random.default_rng(seed)
    return Sketch(tuple(Stroke(by_hand(line, size, wobble, rng)) for line in seen if arc_length(line)[-1] > size / 300))


def _lines(body: Body, camera: Camera) -> Iterator[Floats]:
    """Each crease and outline as a line, and a rim as one too."""
    shape = body.shape
    front = facing_faces(shape, camera.project(body.vertices)[None])[0][shape.sides]
    for line in np.unique(shape.lines[shape.creases]):
        points = body.vertices[np.unique(shape.edges[shape.lines == line])]
        x, y, _ = ((points - points.mean(0)) @ body.rotation).T
        yield points if len(points) == 2 else points[np.argsort(np.arctan2(y, x))[np.arange(-1, len(x))]]
    yield from body.vertices[shape.edges[~shape.creases & (front[:, 0] != front[:, 1])]]


def _visible(line: Floats, scene: Scene) -> list[Floats]:
    """The stretches of a line whose rays to the eye pass through no solid."""
    points = resample(line, 2 + min(int(arc_length(line)[-1] / STEP), 600))
    world_from_view = np.linalg.inv(scene.camera.view_from_world)
    turn, eye = world_from_view[:3, :3], world_from_view[:3, 3]
    rays = unit(eye - points) if scene.camera.focal else (turn @ (*np.negative(scene.camera.shear), 1))[None]
    shows = np.ones(len(points), bool)
    for body in scene.solids:
        normals, (corners, _, starts) = body.shape.normals(body.vertices), body.shape.loops
        slopes = rays @ normals.T + 1e-12
        crossings = (dot(normals, body.vertices[corners[starts]]) - STEP / 10 - points @ normals.T) / slopes
        shows &= np.where(slopes < 0, crossings, 0).max(1).clip(0) > np.where(slopes > 0, crossings, np.inf).min(1)
    runs = np.split(np.arange(len(points)), 1 + np.flatnonzero(np.diff(shows)))
    return [points[run] for run in runs if shows[run[0]] and len(run) > 1]


def by_hand(line: Floats, size: float, wobble: float, rng: np.random.Generator) -> Floats:
    """The line with a bow, a ripple, and ends that miss a little."""
    length = arc_length(line)[-1]
    points = resample(line, 6 + int(120 * length / size))
    along = np.linspace(0, 1, len(points))[:, None]
    waves = np.sin(np.pi * along * np.arange(1, 5)) @ (rng.normal(size=4) / np.arange(1, 5))
    aside = waves[:, None] * across(unit(np.gradient(points, axis=0))) * min(1, 8 * length / size)
    return points + wobble * size * (aside + 0.7 * ((1 - along) * rng.normal(size=2) + along * rng.normal(size=2)))


def main() -> None:
    for name, scene in (("chair", chair()), ("room", room()), ("street", street())):
        strokes = ",\n".join(json.dumps({"points": s.points.round(1).tolist()}) for s in sketch_of(scene).strokes)
        path = Path(__file__).parents[1] / "examples" / f"{name}.json"
        path.write_text(f'{{"e3d_sketch": 1, "strokes": [\n{strokes}\n]}}\n')


if __name__ == "__main__":
    main()
