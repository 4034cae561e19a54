"""Draw the wireframes in examples/ from the solids below, with a slightly unsteady hand.

python scripts/draw_examples.py
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

import numpy as np
from e3d.solver.core.arrays import Floats
from e3d.solver.core.reading import Body
from e3d.solver.core.view import orbit
from e3d.solver.sketch import Sketch
from wireframes import Point, solid, wireframe

NOISE = 0.01  # as a share of an edge


@dataclass(frozen=True)
class Example:
    bodies: list[Body]
    links: list[tuple[Point, Point]] = field(default_factory=list)
    azimuth: float = 33
    elevation: float = 24

    @property
    def rotation(self) -> Floats:
        return orbit(np.radians(self.azimuth), np.radians(self.elevation))

    def sketch(self, noise: float = NOISE, seed: int = 0, linked: bool = True) -> Sketch:
        return wireframe(self.bodies, self.rotation, noise, np.random.default_rng(seed), self.links * linked)


def box(width: float, depth: float, height: float, at: Point) -> Body:
    return solid("cuboid", at, width=width, depth=depth, height=height)


def cut(body: Body) -> Body:
    return replace(body, cutter=True)


def lamp() -> Example:
    """A six-sided foot, a stem and a shade, linked at both ends of the stem."""
    bodies = [
        solid("hexagonal_prism", radius=0.42, height=0.14),
        solid("cylinder", (0, 0, 0.14), radius=0.07, height=1.0),
        solid("cone_frustum", (0, 0, 1.14), radius=0.6, top_radius=0.3, height=0.55),
    ]
    joints = product(((0.14, 0.42), (1.14, 0.6)), (-1, 1))
    return Example(bodies, [((0.06 * side, 0.03 * side, z), (reach * side, 0, z)) for (z, reach), side in joints])


def teapot() -> Example:
    """No links: the lid shares the pot's axis, and the spout and the handle sit on its curved side."""
    bodies = [
        solid("spheroid", radius=0.7, height=1.05),
        solid("cone_frustum", (0, 0, 1.01), radius=0.26, top_radius=0.12, height=0.2),
        solid("cone_frustum", (0.67, 0, 0.55), (0, 55, 0), radius=0.15, top_radius=0.07, height=0.6),
        solid("handle", (-0.6, 0, 0.525), (0, -90, 0), bend_radius=0.27, radius=0.05),
    ]
    return Example(bodies, azimuth=25)


def machine_part() -> Example:
    """An angle bracket with a bore through its upright, two bolt holes and a pocket in its foot."""
    bodies = [
        solid("l_profile", width=1.6, depth=1.3, height=1.2, upright=0.3, base=0.3),
        cut(solid("cylinder", (-0.8, 0, 0.8), (0, 90, 0), radius=0.22, height=0.3)),
        *(cut(solid("cylinder", (0.52, y, 0), radius=0.11, height=0.3)) for y in (-0.38, 0.38)),
        cut(box(0.45, 0.6, 0.14, (-0.08, 0, 0.16))),
    ]
    links: list[tuple[Point, Point]] = [((-0.3, y, 0.3), (-0.5, 2.2 * y, 0.3)) for y in (-0.3, 0.3)]
    for z, y, side in product((0, 0.3), (-0.38, 0.38), (-1, 1)):
        links.append(((0.52 + 0.1 * side, y + 0.05 * side, z), (0.8, 0.65 * np.sign(y), z)))
    for x, side in product((-0.8, -0.5), (-1, 1)):
        links.append(((x, 0.1 * side, 0.8 + 0.2 * side), (x, 0.65 * side, 1.2)))
    return Example(bodies, links, azimuth=56, elevation=28)


def desk_and_chair() -> Example:
    """Two pieces of furniture that do not touch. A pair of links across the floor says that both stand on it."""
    desk = [box(1.6, 0.8, 0.07, (0, 0, 0.7)), box(0.45, 0.66, 0.7, (-0.5, 0, 0)), box(0.08, 0.66, 0.7, (0.69, 0, 0))]
    legs = [box(0.06, 0.06, 0.42, (0.25 + x, -1.15 + y, 0)) for x, y in product((-0.18, 0.18), repeat=2)]
    chair = [box(0.5, 0.5, 0.06, (0.25, -1.15, 0.42)), box(0.42, 0.05, 0.45, (0.25, -1.34, 0.48)), *legs]
    return Example(desk + chair, [((x, -0.94, 0), (x + 0.25, -0.33, 0)) for x in (0.4, 0.46)], azimuth=52)


EXAMPLES: dict[str, Callable[[], Example]] = {f.__name__: f for f in (lamp, teapot, machine_part, desk_and_chair)}


def dumps(sketch: Sketch) -> str:
    """A graph as a sketch file, with one edge on a line."""
    assert sketch.vertices is not None
    edges = [
        {"ends": edge.ends}
        | ({} if edge.bezier is None else {"bezier": edge.bezier.round(4).tolist()})
        | ({} if edge.role == "line" else {"role": edge.role})
        for edge in sketch.edges
    ]
    head = {"e3d_sketch": 1, "camera": {"type": "orthographic"}, "vertices": sketch.vertices.round(4).tolist()}
    return json.dumps(head)[:-1] + ',\n "edges": [\n  ' + ",\n  ".join(map(json.dumps, edges)) + "\n]}\n"


if __name__ == "__main__":
    for name, example in EXAMPLES.items():
        (Path(__file__).parents[1] / "examples" / f"{name}.json").write_text(dumps(example().sketch()))
