from dataclasses import replace
from itertools import product, takewhile

import doodles
import numpy as np
import pytest
from e3d.solver.catalogue import CATALOGUE
from e3d.solver.core.arrays import norm
from e3d.solver.core.lines import facing_faces
from e3d.solver.core.view import View, orbit
from e3d.solver.errors import E3DError
from e3d.solver.pipeline import reconstruct
from e3d.solver.propose.whole import match_drawing
from e3d.solver.propose.whole.kinds import families_of
from e3d.solver.propose.whole.match import match_edges
from e3d.solver.sketch import GraphEdge, Sketch, Stroke
from e3d.solver.trace import trace

TEMPLATES = tuple(CATALOGUE.values())
VIEW = View(orbit(0.55, 0.5))
TURN = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.c_[np.cos(TURN), np.sin(TURN)]


def read_whole(drawing, lens, templates):
    matches = takewhile(lambda match: match.plausible, match_drawing(drawing, lens, templates))
    return [match.reading for match in matches]


def drawn(name, parameters, view=VIEW, see_through=False):
    """A convex solid's lines, as a graph with a straight edge for each facet's side."""
    shape = CATALOGUE[name].shape(64)
    flat = view.project(shape.basis @ parameters)
    front = facing_faces(shape, flat[None])[0][shape.sides]
    edges = shape.edges[shape.creases & (front.any(1) | see_through) | (front[:, 0] != front[:, 1])]
    return trace(Sketch(vertices=flat, edges=tuple(GraphEdge((a, b)) for a, b in edges)))


def read(*lines):
    return read_whole(trace(Sketch(tuple(Stroke(np.array(line, float)) for line in lines))), None, TEMPLATES)


def turned(*rims, tilt=0.4):
    """See-through lines for rims (radius, height), with the sides of a cylinder or a gentle cone between them."""
    sides = [[(side * r, z * np.sqrt(1 - tilt**2)) for r, z in rims] for side in (-1, 1)]
    return [*sides, *(CIRCLE * (r, r * tilt) + (0, y) for r, y in sides[1])]


@pytest.mark.parametrize("see_through", [False, True])
@pytest.mark.parametrize("name", ["cuboid", "ramp", "gable_house", "hexagonal_prism", "square_frustum", "hip_roof"])
def test_a_planar_solid_comes_back_with_its_dimensions(name, see_through):
    parameters = CATALOGUE[name].random(np.random.default_rng(1))
    drawing = drawn(name, parameters, see_through=see_through)
    (body,) = read_whole(drawing, None, TEMPLATES)[0].bodies
    assert body.shape.template == name
    np.testing.assert_allclose(np.sort(body.parameters) * drawing.size, np.sort(parameters), rtol=0.03)
    assert body.edges == set(range(len(drawing.edges)))


def test_a_cylinder_gives_its_radius_height_and_view():
    reading = read(*turned((1, 0), (1, 3)))[0]
    radius, height = reading.bodies[0].parameters
    assert reading.bodies[0].shape.template == "cylinder"
    assert height / radius == pytest.approx(3, rel=0.01)
    assert reading.view.eye[2] == pytest.approx(0.4, abs=0.01)


def test_an_outline_that_no_template_has_is_a_revolution():
    (body,) = read(*turned((0.7, 0), (1, 1.2), (0.6, 2.6), (0.75, 3.4), tilt=0.3))[0].bodies
    radii = (body.shape.curve @ body.parameters)[:, 0]
    assert body.shape.template == "revolution"
    np.testing.assert_allclose(radii / radii.max(), [0.7, 1, 0.6, 0.75], atol=0.03)


def test_a_square_front_is_a_box_in_an_oblique_view():
    reading = read(
        [(0, 0), (3, 0), (3, 2), (0, 2), (0, 0)], [(0, 2), (1, 2.8), (4, 2.8), (4, 0.8), (3, 0)], [(3, 2), (4, 2.8)]
    )[0]
    assert reading.bodies[0].shape.template in doodles.BOXES
    assert reading.view.shear[1] / reading.view.shear[0] == pytest.approx(0.8, rel=0.03)


def test_a_lone_ellipse_hides_no_apex():
    assert read(CIRCLE * (1, 0.45))[0].bodies[0].shape.template == "spheroid"


@pytest.mark.parametrize(("inner", "name"), [(0.9, "cup"), (0.6, "tube")])
def test_thin_walls_are_a_vessel(inner, name):
    rim, sides = CIRCLE * (1, 0.4), ([(x, 0), (x, -2)] for x in (-1, 1))
    assert read(rim, inner * rim, rim[48:] - (0, 2), *sides)[0].bodies[0].shape.template == name


def test_a_known_lens_is_used():
    view = View(VIEW.rotation, 0.2)
    drawing = drawn("cuboid", np.array([1.5, 1, 0.6]), view)
    lens = View(np.eye(3), 0.2 * drawing.size, centre=-np.array(drawing.origin) / drawing.size)
    (body,) = read_whole(drawing, lens, TEMPLATES)[0].bodies
    np.testing.assert_allclose(np.sort(body.parameters) / body.parameters.max(), [0.4, 2 / 3, 1], rtol=0.03)


def test_some_edges_are_read_where_they_lie():
    lines = [*turned((1, 0), (1, 2)), 0.8 * CIRCLE + (6, 4)]
    drawing = trace(Sketch(tuple(Stroke(np.array(line, float)) for line in lines)))
    ball = [i for i, edge in enumerate(drawing.edges) if edge.sources == (4,)]
    reading = match_edges(drawing, ball, None, TEMPLATES)[0].reading
    middle = reading.view.project(reading.bodies[0].vertices.mean(0)) * drawing.size + drawing.origin
    assert reading.bodies[0].shape.template == "sphere"
    assert norm(middle - (6, 4)) < 0.02


def test_a_loop_off_the_side_is_a_handle_that_touches_the_body():
    cup, handle = read(*turned((1, 0), (1, 2.4)), np.roll(CIRCLE[:-1], 24, axis=0)[:49] * (0.9, 0.7) + (1, 1.1))[
        0
    ].bodies
    assert (cup.shape.template, handle.shape.template) == ("cylinder", "sweep")
    assert cup.contains((handle.shape.curve @ handle.parameters)[[0, -1]] + handle.position).all()


@pytest.mark.parametrize("subject", doodles.SUBJECTS)
def test_most_doodles_are_read_as_meant(subject):
    meant = doodles.SUBJECTS[subject]
    readings = [read_whole(trace(doodles.doodle(subject, seed)), None, TEMPLATES) for seed in range(8)]
    bodies = [found[0].bodies for found in readings if found]
    assert sum(some[0].shape.template in meant.templates and len(some) == meant.parts for some in bodies) >= 6


FLAT = {
    "line": [[(0, 0), (0, 1)]],
    "corner": [[(0, 1), (0, 0), (1, 0)]],
    "square": [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]],
    "triangle": [[(0, 0), (1, 0), (0.4, 1), (0, 0)]],
    "zigzag": [[(i, 2 * (i % 2)) for i in range(8)]],
    "flower": [CIRCLE * (1 + 0.5 * np.cos(5 * TURN))[:, None]],
    "sun": [CIRCLE, *([way, 2 * way] for way in CIRCLE[:-1:12])],
    "face": [CIRCLE, 0.12 * CIRCLE + (0.35, 0.3), 0.12 * CIRCLE + (-0.35, 0.3), 0.6 * CIRCLE[56:89]],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FLAT)
def test_a_flat_figure_is_no_solid(name):
    assert [reading.bodies[0].shape.template for reading in read(*FLAT[name])] == []


@pytest.mark.parametrize(
    ("subject", "seed"), [("box", 1), ("box", 5), ("box", 10), ("can", 5), ("mug", 2), ("tent", 1)]
)
def test_marks_and_wobble_make_no_parts(subject, seed):
    assert doodles.is_read_as_meant(subject, seed)


def test_flat_doodles_get_a_message():
    """Nearly all: a circle drawn twice by a rough hand can be a puck. A square or a triangle is a solid's flat view."""
    messages, names = [], FLAT.keys() - {"square", "triangle"}
    for name, seed in product(names, range(2)):
        rng = np.random.default_rng(seed)
        strokes = [stroke for line in FLAT[name] for stroke in doodles.scrawled(rng, np.array(line, float), 0.02)]
        try:
            reconstruct(Sketch(tuple(map(Stroke, strokes))))
        except E3DError as error:
            messages.append(str(error))
    assert sum("do not show a solid" in message for message in messages) >= 2 * len(names) - 2


def test_a_users_template_leaves_the_catalogues_families_as_they_were():
    own = replace(CATALOGUE["shed"], id="mine", source="mine.blend")
    *usual, users = families_of((*TEMPLATES, own), False, 20)
    assert usual == families_of(TEMPLATES, False, 20)
    assert [kind.fine.template for kind in users] == ["mine"]
