import numpy as np
import pytest
from e3d.solver.checks import checked
from e3d.solver.core.arrays import norm, resample
from e3d.solver.errors import E3DError
from e3d.solver.sketch import GraphEdge, KnownCamera, Sketch, Stroke
from e3d.solver.trace import trace

SEEDS = range(6)
X, Y, Z = np.array([[0.8, -0.25], [0.45, 0.35], [0, 0.7]])


def box(x=X, y=Y, z=Z, at=(0, 0)):
    """The nine edges that show."""
    edges = [(0 * x, x), (x, x + y), (0 * x, z), (x, x + z), (x + y, x + y + z)]
    edges += [(z, z + x), (z + x, z + x + y), (z + x + y, z + y), (z + y, z)]
    return [np.array(edge) + at for edge in edges]


def ellipse(a, b, start=0.0, end=2 * np.pi, at=(0, 0)):
    t = np.linspace(start, end, 90)
    return np.c_[a * np.cos(t), b * np.sin(t)] + at


def by_hand(lines, seed, shake=0.004):
    rng = np.random.default_rng(seed)
    t = np.linspace(0, 1, 80)[:, None]
    waves = np.hstack([1 - t, t, np.sin(np.pi * t)])
    return [
        resample(line, 80) + waves @ rng.normal(0, shake, (3, 2)) + rng.normal(0, 0.0004, (80, 2)) for line in lines
    ]


def traced(lines, *others):
    return trace(checked(Sketch((*map(Stroke, lines), *others))))


def degrees(drawing):
    return sorted(np.bincount(np.ravel([edge.ends for edge in drawing.edges])))


def assert_box(drawing):
    assert degrees(drawing) == [2, 2, 2, 3, 3, 3, 3]
    assert all(edge.straight for edge in drawing.edges)
    corners = drawing.origin + drawing.size * drawing.vertices
    assert norm(np.concatenate(box())[:, None] - corners).min(1).max() < 0.04


@pytest.mark.parametrize("seed", SEEDS)
def test_a_freehand_box_has_its_corners(seed):
    drawing = traced(by_hand(box(), seed))
    assert_box(drawing)
    assert 0.002 < drawing.shake < 0.008


def test_points_may_be_lists():
    drawing = traced([line.tolist() for line in box()], Stroke([[0, 0], [1, 1]], "link"), Stroke([]))
    assert_box(drawing)
    assert len(drawing.links) == 1


def test_ruled_lines_have_no_shake():
    drawing = traced(box())
    assert_box(drawing)
    assert drawing.shake == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_one_stroke_round_corners_and_lines_drawn_again(seed):
    first, again = by_hand(box(), seed), by_hand(box(), seed + 50)
    drawing = traced([np.concatenate(first[5:]), *first[:5], again[0], again[3][20:]])
    assert_box(drawing)
    assert sorted(len(edge.sources) for edge in drawing.edges)[-3:] == [1, 2, 2]


@pytest.mark.parametrize("seed", SEEDS)
def test_order_direction_place_and_size_do_not_matter(seed):
    rng = np.random.default_rng(seed)
    lines = by_hand([*box(), ellipse(0.2, 0.1, at=(0.6, 0.75))], seed)
    changed = [37 * lines[i][:: rng.choice([-1, 1])] + (900, -40) for i in rng.permutation(len(lines))]
    np.testing.assert_allclose(traced(changed).vertices, traced(lines).vertices, atol=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_thin_slab_keeps_both_sides(seed):
    assert degrees(traced(by_hand(box(z=0.05 * Z), seed, 0.002))) == [2, 2, 2, 3, 3, 3, 3]


def test_rounded_corners_are_corners():
    arcs = [
        ellipse(0.08, 0.08, i * np.pi / 2, (i + 1) * np.pi / 2, at)
        for i, at in enumerate([(1, 1), (0, 1), (0, 0), (1, 0)])
    ]
    drawing = traced([np.concatenate([*arcs, arcs[0][:1]])])
    corners = drawing.origin + drawing.size * drawing.vertices
    np.testing.assert_allclose(np.abs(corners - 0.5), np.full((4, 2), 0.58), atol=0.01)


def test_straight_sides_are_cut_from_the_rim_that_they_run_into():
    drawing = traced([np.concatenate([[(-0.4, 1)], ellipse(0.4, 0.18, np.pi, 2 * np.pi), [(0.4, 1)]])])
    assert sorted(edge.straight for edge in drawing.edges) == [False, True, True]


def test_an_ellipse_that_overruns_is_one_loop():
    (edge,) = traced(by_hand([ellipse(0.5, 0.2, 1, 7.6)], 0)).edges
    assert edge.ends[0] == edge.ends[1]
    assert not edge.straight


def test_crossings_and_t_junctions_do_not_split():
    drawing = traced([*box(), np.array([X / 2, X / 2 + Z]), np.array([Z / 2, Z / 2 + X])])
    assert len(drawing.edges) == 11


def pieces_of(line, count, length):
    points = resample(line, 1001)
    return [
        points[start : start + int(1000 * length) + 1]
        for start in np.linspace(0, 1000 * (1 - length), count).astype(int)
    ]


def test_dashes_are_hidden_edges():
    hidden = [np.array([Y, end]) for end in (0 * Y, X + Y, Y + Z)]
    drawing = traced([*box(), *(dash for line in hidden for dash in pieces_of(line, 9, 0.07))])
    assert degrees(drawing) == [3] * 8
    assert sorted(len(edge.sources) for edge in drawing.edges if edge.hidden) == [9] * 3


def test_a_dashed_arc_is_one_curve():
    drawing = traced(
        [
            ellipse(0.5, 0.2, np.pi),
            *pieces_of(ellipse(0.5, 0.2, 0, np.pi), 14, 0.045),
            np.array([(-0.5, 0), (0, 1), (0.5, 0)]),
        ]
    )
    assert [edge.straight for edge in drawing.edges if edge.hidden] == [False]


@pytest.mark.parametrize("seed", SEEDS)
def test_edges_built_from_short_strokes(seed):
    drawing = traced(by_hand([piece for line in box() for piece in pieces_of(line, 5, 0.28)], seed, 0.003))
    assert_box(drawing)
    assert not any(edge.hidden for edge in drawing.edges)


def carried_on(line, share):
    return line + share * (line - line[::-1])


TURNS = np.linspace(0, 30, 200)
CLUTTER = {
    "construction": [carried_on(box()[i], 0.3) for i in (0, 3, 6)],
    "centre line": [np.array([(0.62, -0.6), (0.62, 1.4)])],
    "hatched shadow": [np.array([(1.1, -0.25), (1.25, -0.1)]) + (0.04 * i, 0) for i in range(8)],
    "hatched face": [X + 0.12 * Y * (i + 1) + np.outer([0.2, 0.7], Z) for i in range(7)],
    "zigzag shadow": [np.array([(1.1 + 0.02 * i, -0.3 + 0.2 * (i % 2)) for i in range(14)])],
    "signature": [np.c_[1.3 + 0.01 * TURNS + 0.025 * np.sin(TURNS), -0.5 + 0.04 * np.cos(TURNS)]],
    "initials": [
        np.array(letter) / 12 + (1.4, -0.5) for letter in ([(0, 1), (0, 0), (0.6, 0)], [(1, 1), (1.4, 0), (1.8, 1)])
    ],
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", CLUTTER)
def test_clutter_is_dropped(name, seed):
    drawing = traced(by_hand(box() + CLUTTER[name], seed, 0.003))
    assert_box(drawing)
    assert drawing.size == pytest.approx(traced(box()).size, rel=0.03)


@pytest.mark.parametrize("seed", SEEDS)
def test_edges_that_all_run_past_their_corners(seed):
    assert_box(traced(by_hand([carried_on(line, 0.15) for line in box()], seed, 0.003)))


def test_faint_construction_is_dropped_and_a_faint_edge_is_kept():
    frame = [Stroke(line, strength=0.2) for line in box(1.3 * X, 1.3 * Y, 1.3 * Z, (-0.2, -0.1))]
    assert_box(traced(box()[1:], Stroke(box()[0], strength=0.2), *frame))


def test_a_side_with_open_corners_is_kept():
    cone = [ellipse(0.5, 0.2, np.pi), np.array([(-0.5, 0), (0, 1.3)]), np.array([(0.05, 1.33), (0.54, 0.04)])]
    assert len(traced(cone).edges) == 3


@pytest.mark.parametrize("times", [1, 2, 5, 40])
def test_straightened_strokes_that_miss_and_repeat(times):
    rng = np.random.default_rng(times)
    assert_box(traced([line + rng.normal(0, 0.004, (2, 2)) for line in box() * times]))


def test_steps_are_not_hatching():
    profile = np.cumsum([(0, 0), *[(0, 0.035), (0.04, 0.012)] * 8], axis=0)
    lines = [profile, profile + X, *(np.array([point, point + X]) for point in profile)]
    assert len(traced(lines).edges) == 16 * 2 + 17


def test_a_page_of_many_objects():
    lines = [line for i in range(36) for line in by_hand(box(at=2.5 * np.array(divmod(i, 6))), i, 0.003)]
    assert degrees(traced(lines)) == [2] * 108 + [3] * 144


def test_a_graph_passes_through():
    vertices = np.array([(0.0, 0), (3, 0), (3, 4), (50, 50)])
    edges = (
        GraphEdge((0, 1), np.array([(1, 1), (2, 1)])),
        GraphEdge((1, 2), np.array([(3, 1), (3, 2)]), "hidden"),
        GraphEdge((0, 2), role="link"),
        GraphEdge((0, 3), role="guide"),
    )
    drawing = trace(Sketch(vertices=vertices, edges=edges))
    assert (drawing.trusted, drawing.size, len(drawing.vertices)) == (True, 5, 3)
    assert [(edge.straight, edge.hidden) for edge in drawing.edges] == [(False, False), (True, True)]
    np.testing.assert_allclose(drawing.links, [[(-0.3, -0.4), (0.3, 0.4)]])


@pytest.mark.parametrize(
    ("sketch", "message"),
    [
        (Sketch(), "no lines"),
        ("chair.svg", "read_sketch"),
        (Sketch((np.eye(2),)), "wrap its points"),
        (Sketch((Stroke(np.ones((4, 3))),)), r"\(n, 2\)"),
        (Sketch((Stroke([[0, 0], [1]]),)), r"\(n, 2\)"),
        (Sketch((Stroke(np.eye(2), "Guide"),)), "role"),
        (Sketch((Stroke(np.eye(2), strength=np.nan),)), "strength"),
        (Sketch((Stroke(np.ones((5, 2))), Stroke(np.zeros((0, 2))))), "no lines"),
        (Sketch((Stroke(np.eye(2), "guide"),)), "no lines"),
        (Sketch((Stroke(np.array([(0, 0), (np.nan, 1)])),)), "NaN"),
        (Sketch(vertices=np.eye(2), edges=(GraphEdge((0, 2)),)), "does not exist"),
        (Sketch(vertices=np.ones((2, 2)), edges=(GraphEdge((0, 1)),)), "no lines"),
        (Sketch(vertices=np.eye(2), edges=(GraphEdge((0, 1), np.ones((3, 2))),)), "3n - 1"),
        (Sketch(vertices=np.eye(2), edges=(GraphEdge((0.0, 1.0)),)), "does not exist"),
        (Sketch(vertices=np.eye(2), edges=(GraphEdge((0, 1), role="Link"),)), "role"),
        (Sketch(camera=KnownCamera("Perspective")), "use one of"),
        (Sketch(camera=KnownCamera("orthographic", scale=0)), "above zero"),
        (Sketch(camera=KnownCamera("perspective", focal=-1)), "above zero"),
        (Sketch(camera=KnownCamera("orthographic", view_from_world=np.eye(3))), "4 x 4"),
    ],
)
def test_bad_input_names_its_cause(sketch, message):
    with pytest.raises(E3DError, match=message):
        trace(checked(sketch))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_any_scribble_gives_a_sound_graph(seed):
    rng = np.random.default_rng(seed)
    walks = [rng.normal(size=(rng.integers(2, 40), 2)).cumsum(0) for _ in range(rng.integers(1, 6))]
    drawing = traced([(walk.cumsum(0) if seed % 2 else 3 * walk).round() for walk in walks])
    assert {end for edge in drawing.edges for end in edge.ends} <= set(range(len(drawing.vertices)))
    assert np.isfinite(drawing.vertices).all()
    assert norm(np.ptp(np.concatenate([edge.points for edge in drawing.edges]), axis=0)) == pytest.approx(1)
