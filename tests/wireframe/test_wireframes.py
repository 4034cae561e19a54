"""Wireframes of known solids come back as those solids."""

from dataclasses import replace

import numpy as np
import pytest
from draw_examples import EXAMPLES, Example, box, cut
from e3d.formats import read_sketch
from e3d.solver.catalogue import CATALOGUE, revolution
from e3d.solver.core.arrays import norm
from e3d.solver.core.reading import Body
from e3d.solver.core.view import Loose, View, orbit
from e3d.solver.pipeline import reconstruct
from e3d.solver.propose.wireframe import read_wireframe
from e3d.solver.propose.wireframe.graph import Component, Line
from e3d.solver.propose.wireframe.solids import solids_of
from e3d.solver.propose.wireframe.stacks import stack_of
from e3d.solver.sketch import GraphEdge, Sketch, Stroke
from e3d.solver.trace import trace
from round_trip import trial
from wireframes import distance, lines_of, solid, wireframe

TEMPLATES = tuple(CATALOGUE.values())
PARTS = {
    "lamp": "cone_frustum cylinder hexagonal_prism",
    "teapot": "cone_frustum cone_frustum handle spheroid",
    "machine_part": "-cuboid -cylinder -cylinder -cylinder l_profile",
    "desk_and_chair": "cuboid cuboid cuboid cuboid post post post post post",
}


def names(model):
    return " ".join(sorted("-" * bool(part.cuts) + str(part.template) for part in model.parts))


def read(example, *args, **options):
    model = reconstruct(example.sketch(*args, **options))
    return model, distance(model, example.bodies, example.rotation)


def fused(cells, sizes, rotation):
    """The wireframe of a union of grid cells, with no seams: the grid edges at which the surface folds."""
    filled, ticks = np.pad(np.array(cells, bool), 1), [np.r_[0, np.cumsum(steps)] for steps in sizes]
    edges = []
    for node in np.ndindex(*(len(t) for t in ticks)):
        block = filled[tuple(slice(i, i + 2) for i in node)]
        for axis in range(3):
            if np.take(block, 1, axis).sum() % 2:
                edges.append((node, tuple(node + np.eye(3, dtype=int)[axis])))
    nodes = sorted({node for edge in edges for node in edge})
    points = np.array([[t[i] for t, i in zip(ticks, node, strict=True)] for node in nodes])
    sketch = Sketch((), points @ rotation[:2].T, tuple(GraphEdge(tuple(map(nodes.index, edge))) for edge in edges))
    lows = [[t[i] for t, i in zip(ticks, cell, strict=True)] for cell in np.argwhere(cells)]
    extents = [[s[i] for s, i in zip(sizes, cell, strict=True)] for cell in np.argwhere(cells)]
    return sketch, [box(w, d, h, (x + w / 2, y + d / 2, z)) for (x, y, z), (w, d, h) in zip(lows, extents, strict=True)]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_come_out_in_one_piece(name, root):
    example, model = EXAMPLES[name](), reconstruct(read_sketch(root / "examples" / f"{name}.json"))
    assert names(model) == PARTS[name]
    assert distance(model, example.bodies, example.rotation) < 0.015
    assert {part.group for part in model.parts} == ({0, 1} if name == "desk_and_chair" else {0})
    assert not model.unexplained


@pytest.mark.parametrize("name", ["lamp", "desk_and_chair"])
def test_contacts_are_inferred_without_links(name):
    assert read(EXAMPLES[name](), linked=False)[1] < 0.015


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_survive_the_papers_worst_noise(name):
    assert np.median([read(EXAMPLES[name](), 0.08, seed)[1] for seed in range(3)]) < 0.05


@pytest.mark.parametrize("level, expected", [(0.5, "cuboid cuboid"), (0.7, "-cuboid cuboid")])
def test_links_say_whether_a_box_on_a_face_is_a_boss_or_a_pocket(level, expected):
    bodies = [box(1.6, 1.2, 0.5, (0, 0, 0)), box(0.5, 0.3, 0.2, (0.1, -0.1, 0.5))]
    links = [((x, y, level), (3 * x, 3 * y, 0.5)) for x, y in ((-0.15, -0.25), (0.35, 0.05))]
    assert names(reconstruct(Example(bodies, links).sketch(0))) == expected


def test_a_hole_that_just_goes_through_needs_no_links():
    plate = Example([box(1.6, 1.1, 0.3, (0, 0, 0)), cut(solid("cylinder", (0.3, 0.1, 0), radius=0.2, height=0.3))])
    model, error = read(plate)
    assert (names(model), error < 0.01) == ("-cylinder cuboid", True)


@pytest.mark.parametrize("turn", [(0, 0, 20), (0, 25, 0)])
def test_a_turned_or_tilted_part_is_left_as_drawn(turn):
    bodies = [box(2, 1.4, 0.3, (0, 0, 0)), solid("cuboid", (0, 0, 0.3), turn, width=0.7, depth=0.4, height=0.6)]
    model = reconstruct(Example(bodies).sketch(0.002))
    base, top = (part.matrix[:3, :3] for part in model.parts)
    assert names(model) == "cuboid cuboid"
    assert np.degrees(np.arccos(np.abs(base.T @ top).max(0).min())) == pytest.approx(max(turn), abs=1.5)


def test_a_part_that_meets_no_face_comes_to_rest_on_its_nearest_peer():
    block = box(1.6, 1.4, 1.5, (0, 0, 0))
    model, error = read(Example([block, solid("sphere", (0.4, -0.3, 1.5), radius=0.25)]), 0)
    assert (names(model), error < 0.01) == ("cuboid sphere", True)


def test_a_fused_stool_is_split_into_a_seat_and_equal_legs():
    cells = np.zeros((3, 3, 2), bool)
    cells[::2, ::2, 0] = cells[:, :, 1] = True
    sketch, truth = fused(cells, [(0.15, 0.8, 0.15), (0.15, 0.5, 0.15), (0.7, 0.12)], rotation := orbit(0.6, 0.45))
    model = reconstruct(sketch)
    assert names(model) == "cuboid post post post post"
    assert distance(model, truth, rotation) < 0.005


def test_a_solid_with_holes_through_it_has_faces_though_its_graph_is_not_planar():
    cells = np.zeros((3, 3, 4), bool)
    cells[::2, 1:] = cells[:, 2, 3] = cells[:, :2, 1] = True
    sizes, rotation = [(0.2, 0.9, 0.2), (0.2, 0.3, 0.25), (0.15, 0.2, 0.5, 0.2)], orbit(0.6, 0.45)
    sketch, truth = fused(cells, sizes, rotation)
    model = reconstruct(sketch)
    assert all(part.template for part in model.parts)
    assert distance(model, truth, rotation) < 0.005


def test_what_no_template_fits_is_a_closed_mesh_with_flat_faces():
    body, rotation = solid("cuboid"), orbit(0.6, 0.45)
    points = body.vertices + (0, 0, 1) * body.vertices[:, 2:] * (body.vertices[:, :2] @ (0.5, 0.6))[:, None]
    sketch = Sketch((), points @ rotation[:2].T, tuple(GraphEdge((a, b)) for a, b in body.shape.edges.tolist()))
    (part,) = reconstruct(sketch).parts
    darts = {(face[i - 1], b) for face in part.faces for i, b in enumerate(face)}
    assert part.template is None and darts == {(b, a) for a, b in darts}
    for corners in (part.vertices[list(face)] for face in part.faces):
        assert np.linalg.svd(corners - corners.mean(0), compute_uv=False)[2] < 1e-9


def test_strokes_with_outlines_that_stop_on_whole_ellipses_are_read():
    example = EXAMPLES["lamp"]()
    angles = np.linspace(0, 2 * np.pi, 90)
    lines = [line for body in example.bodies for line in lines_of(body, example.rotation[2]) if len(line) == 2]
    for radius, z in ((0.07, 0.14), (0.07, 1.14), (0.6, 1.14), (0.3, 1.69)):
        lines.append(np.c_[radius * np.sin(angles), radius * np.cos(angles), np.full(90, z)])
    drawing = trace(Sketch(tuple(Stroke(line @ example.rotation[:2].T) for line in lines)))
    reading = read_wireframe(drawing, None, TEMPLATES)
    assert len(reading.bodies) == 3
    assert len(frozenset().union(*(body.edges for body in reading.bodies))) == len(drawing.edges)


def test_a_wireframe_is_read_through_a_known_lens():
    body, view = solid("gable_house"), View(orbit(0.6, 0.4), 0.25)
    edges = tuple(GraphEdge((a, b)) for a, b in body.shape.edges.tolist())
    drawing = trace(Sketch((), view.project(body.vertices), edges))
    lens = View(np.eye(3), view.convergence * drawing.size, centre=-np.array(drawing.origin) / drawing.size)
    reading = read_wireframe(drawing, lens, TEMPLATES)
    (found,) = reading.bodies
    assert found.shape.template == "gable_house"
    assert found.parameters / norm(found.parameters) == pytest.approx(body.parameters / norm(body.parameters), abs=2e-3)


def test_a_known_view_from_below_is_believed():
    example = Example([solid("l_profile"), box(0.3, 0.3, 0.4, (0.2, 0, 0.3))], elevation=-25)
    lens = View(example.rotation, loose=Loose.AZIMUTH)
    reading = read_wireframe(trace(example.sketch(0.005)), lens, TEMPLATES)
    profile, post = reading.bodies
    assert reading.view.rotation[:, 2] == pytest.approx(example.rotation[:, 2])
    assert (profile.shape.template, profile.rotation[2, 2], post.cutter) == ("l_profile", 1, False)
    assert np.ptp(post.bounds[:, 2]) / np.ptp(profile.bounds[:, 2]) == pytest.approx(0.4 / 1.1, abs=0.02)


def test_a_front_view_of_a_box_is_no_wireframe():
    assert read_wireframe(trace(Example([box(1, 2, 1.5, (0, 0, 0))], [], 0, 0).sketch(0)), None, TEMPLATES) is None


def test_a_curved_side_is_turned_as_drawn():
    heights = np.linspace(0, 1, 25)
    profile = np.c_[0.3 + 0.1 * np.sin(4.5 * heights), heights]
    vase = Body(revolution(profile[..., None], np.ones(1), 64), np.ones(1), np.array([0, 0, 0.2]))
    assert read(Example([box(1.2, 1, 0.2, (0, 0, 0)), vase]), 0)[1] < 0.01


def test_a_box_with_its_hidden_corner_left_out_is_no_wireframe():
    sketch = Example([box(1, 2, 1.5, (0, 0, 0))]).sketch(0)
    hidden = int(norm(sketch.vertices - sketch.vertices.mean(0)).argmin())
    seen = replace(sketch, edges=tuple(edge for edge in sketch.edges if hidden not in edge.ends))
    assert read_wireframe(trace(seen), None, TEMPLATES) is None


def test_any_graph_gives_readings_or_none(rng):
    for count in rng.integers(4, 14, 40):
        ends = rng.permutation(np.arange(count).repeat(3)[: count * 3 // 2 * 2]).reshape(-1, 2).tolist()
        edges = tuple(GraphEdge((a, b), rng.random((2, 2)) if rng.random() < 0.15 else None) for a, b in ends)
        if reading := read_wireframe(trace(Sketch((), rng.random((count, 2)), edges)), None, TEMPLATES):
            assert all(np.isfinite(body.vertices).all() for body in reading.bodies)


@pytest.mark.parametrize("noise, wanted", [(0, 0.95), (0.02, 0.85)])
def test_a_sample_of_the_templates_comes_back(noise, wanted):
    sample = list(CATALOGUE)[int(noise > 0) * 2 :: 4]
    assert np.mean([trial(template, noise, 0)[0] for template in sample]) >= wanted


@pytest.mark.parametrize("template", ["corner_tetrahedron", "offset_pyramid"])
def test_few_vertices_are_not_all_put_down_to_noise(template):
    assert np.mean([trial(template, 0.02, seed)[0] for seed in range(30)]) > 0.6


@pytest.mark.parametrize(("template", "seed"), [("vase", 18), ("vase", 19), ("bottle", 5), ("bottle", 10)])
def test_a_smooth_solid_whose_outlines_fall_apart_stays_one(template, seed):
    assert trial(template, 0, seed) == (True, template)


def ruled(example):
    """Each body drawn whole, as exact strokes with no links."""
    lines = [line for body in example.bodies for line in lines_of(body, example.rotation[2])]
    return Sketch(tuple(Stroke(line @ example.rotation[:2].T) for line in lines))


@pytest.mark.parametrize("azimuth", [25, 35])
def test_a_spout_and_a_handle_may_be_drawn_on_into_their_pot(azimuth):
    spout = solid("cone_frustum", (0.44, 0, 0.45), (0, 50, 0), radius=0.13, top_radius=0.06, height=0.62)
    handle = solid("handle", (-0.36, 0, 0.45), (0, -90, 0), bend_radius=0.27, radius=0.05)
    pot = Example([solid("spheroid", radius=0.55, height=0.9), spout, handle], azimuth=azimuth, elevation=30)
    assert distance(reconstruct(ruled(pot)), pot.bodies, pot.rotation) < 0.04


@pytest.mark.parametrize("azimuth", [20, 33, 65])
def test_a_turned_part_that_is_known_by_its_ink_alone_keeps_its_size(azimuth):
    example = Example([box(2.4, 2, 0.3, (0, 0, 0)), solid("torus", (0, 0, 0.3))], azimuth=azimuth, elevation=35)
    slab, ring = sorted(reconstruct(example.sketch(0)).parts, key=lambda part: part.template)
    widths = [np.ptp(part.vertices[:, :2], axis=0).max() for part in (ring, slab)]
    assert widths[0] / widths[1] == pytest.approx(example.bodies[1].size[0] / 2.4, rel=0.05)


def test_a_bar_is_found_though_a_rim_of_it_is_broken_where_it_meets_an_outline():
    turns = np.linspace(np.pi / 2, 3 * np.pi / 2, 20)
    inner, outer = (radius * np.c_[np.cos(turns), np.sin(turns)] for radius in (0.3, 0.4))
    points = np.array([inner[0], outer[0], inner[-1], outer[-1], (0.02, 0.36)])
    rim = [np.array([inner[-1], (side, -0.35), outer[-1]]) for side in (-0.03, 0.03)]
    paths = {(0, 2): [inner], (1, 3): [outer], (2, 3): rim, (0, 4): [points[[0, 4]]]}
    lines = tuple(Line(ends, path, frozenset()) for ends, own in paths.items() for path in own)
    assert stack_of(Component(points, lines, trusted=True)).bent(0.01)


def test_an_outline_that_a_graph_leaves_loose_beside_its_rim_is_joined_to_it():
    example = EXAMPLES["lamp"]()
    sketch = example.sketch(0)
    lengths = [norm(np.diff(sketch.vertices[list(e.ends)], axis=0)[0]) * (e.bezier is None) for e in sketch.edges]
    stem = int(np.argmax(np.where([edge.role == "line" for edge in sketch.edges], lengths, 0)))
    start, stop = sketch.edges[stem].ends
    edges = [*sketch.edges[:stem], GraphEdge((start, len(sketch.vertices))), *sketch.edges[stem + 1 :]]
    loose = replace(sketch, vertices=np.r_[sketch.vertices, sketch.vertices[[stop]] + 0.002], edges=tuple(edges))
    assert len(solids_of(trace(loose), View(np.eye(3)), TEMPLATES).stacks) == 2
    assert distance(reconstruct(loose), example.bodies, example.rotation) < 0.015


@pytest.mark.parametrize(("template", "noise"), [("hemisphere", 0.04), ("dome", 0), ("dome", 0.02)])
def test_a_lone_dome_is_judged_by_the_noise_that_its_rim_shows(template, noise):
    assert [names(reconstruct(Example([solid(template)]).sketch(noise, seed))) for seed in range(4)] == [template] * 4


@pytest.mark.parametrize("angles", [(61, 33), (56, 35), (68, 17), (30, 25)])
def test_ruled_discs_on_an_axle_stay_square_to_it(angles):
    rotation = orbit(*np.radians(angles))
    sizes = ((-0.6, 0.3, 0.2), (-0.4, 0.07, 0.8), (0.4, 0.3, 0.2))
    bodies = [solid("cylinder", (x, 0, 0.3), (0, 90, 0), radius=radius, height=length) for x, radius, length in sizes]
    lines = (line @ rotation[:2].T for body in bodies for line in lines_of(body, rotation[2]))
    assert distance(reconstruct(Sketch(tuple(map(Stroke, lines)))), bodies, rotation) < 0.02


def test_wireframes_that_only_overlap_on_the_page_each_stand_on_the_ground():
    rotation = orbit(0.5, 0.35)
    bodies = [
        solid("cuboid", width=1, depth=0.8, height=1.3),
        solid("cuboid", (-1.9, 2.4, 0), width=0.9, depth=0.6, height=0.5),
    ]
    lines = (line @ rotation[:2].T for body in bodies for line in lines_of(body, rotation[2]))
    assert distance(reconstruct(Sketch(tuple(map(Stroke, lines)))), bodies, rotation) < 0.02


def test_a_large_exact_wireframe_does_not_take_its_noise_for_zero():
    rotation = orbit(0.5, 0.45)
    pegs = [solid("cylinder", (x, y, 0.2), radius=0.2, height=0.4) for x in range(-3, 4) for y in (-1, 0, 1)]
    bodies = [solid("cuboid", width=7.4, depth=3.4, height=0.2), *pegs]
    assert len(reconstruct(wireframe(bodies, rotation, 0, np.random.default_rng(0))).parts) == len(bodies)
