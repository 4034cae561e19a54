"""Closed outlines among the marks of a box of 4 by 2 by 3, most of them on its front."""

from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np
import pytest
from e3d.solver.catalogue import make_part
from e3d.solver.core.arrays import box_of, norm, resample, rotation_by
from e3d.solver.detail.kinds import series_of, switched
from e3d.solver.edits.flip import flipped
from e3d.solver.edits.moves import moved_model, similarity
from e3d.solver.edits.numbering import carried_over, counterparts, only
from e3d.solver.finish.openings import with_openings
from e3d.solver.model import Camera, Model

CAMERA = Camera("orthographic", np.block([[rotation_by(np.array([-1.1, 0.3, 0.5])), np.zeros((3, 1))], [0, 0, 0, 1]]))
DEPTH = 0.01 * np.sqrt(4**2 + 2**2 + 3**2)
WINDOW = np.array([[0, 1], [0.6, 1], [0.6, 1.8], [0, 1.8], [0, 1]])
CROSS = [np.array([[0.3, 1], [0.3, 1.8]]), np.array([[0, 1.4], [0.6, 1.4]])]


def rectangle(x, y, width, height):
    return (WINDOW - (0, 1)) / (0.6, 0.8) * (width, height) + (x, y)


def ring(corners, radii=(0.4, 0.4), turn=2 * np.pi):
    angles = np.linspace(0, turn, corners + 1)
    return np.c_[np.cos(angles), np.sin(angles)] * radii + (0, 1.5)


def sides(corners):
    return [np.array(pair) for pair in pairwise(corners)]


def wall(lines, depth=2.0, **fields):
    marks = tuple(np.insert(np.array(line, float), 1, -depth / 2, axis=1) for line in lines)
    return make_part("cuboid", {"width": 4, "depth": depth, "height": 3}, np.eye(4), marks=marks, **fields)


def opened(lines, **more):
    return with_openings(Model(CAMERA, (wall(lines, **more),))).parts


def on_front(part):
    """Its left, bottom, right and top."""
    return box_of(part.vertices)[:, [0, 2]].ravel()


@pytest.fixture
def by_hand(rng):
    """Lines that wobble, fall short of their ends or run past them, and go either way."""

    def shaken(line):
        points, along = resample(np.array(line, float), 40), np.linspace(0, 1, 40)[:, None]
        points += (points[-1] - points[0]) * np.interp(along, (0, 1), rng.uniform(-0.04, 0.04, 2))
        waves = sum(rng.normal(size=2) * np.sin(3 * k * along + rng.uniform(0, 7)) / k for k in (1, 2, 3))
        return (points + 0.008 * norm(np.ptp(points, axis=0)) * waves)[:: rng.choice([1, -1])]

    return lambda lines: [shaken(line) for line in lines]


def test_a_closed_outline_becomes_a_recess_and_is_no_longer_a_mark():
    host, recess = opened([WINDOW], group=7)
    assert (host.marks, recess.template, recess.cuts, recess.group) == ((), "cuboid", (0,), 7)
    assert on_front(recess) == pytest.approx([0, 1, 0.6, 1.8], abs=1e-4)
    assert box_of(recess.vertices)[:, 1] == pytest.approx([-1 - DEPTH / 2, -1 + DEPTH])


@pytest.mark.parametrize("lines", [[WINDOW], sides(WINDOW), sides(WINDOW) * 2, [WINDOW[:3], WINDOW[2:]], [WINDOW] * 2])
def test_a_rectangle_by_hand_comes_out_square_to_the_face(by_hand, lines):
    host, recess = opened(by_hand(lines))
    assert (host.marks, recess.marks, recess.template) == ((), (), "cuboid")
    assert np.allclose(recess.matrix[:3, :3], [[1, 0, 0], [0, 0, -1], [0, 1, 0]])
    assert on_front(recess) == pytest.approx([0, 1, 0.6, 1.8], abs=0.03)


@pytest.mark.parametrize("inner", [CROSS, [WINDOW[[0, 2]], WINDOW[[1, 3]]], [rectangle(0.15, 1.2, 0.3, 0.4)]])
@pytest.mark.parametrize("frame", [[WINDOW], sides(WINDOW)])
def test_what_is_drawn_inside_lies_on_the_floor(by_hand, frame, inner):
    host, recess = opened(by_hand([*frame, *inner]))
    points = np.concatenate(recess.marks)
    assert (host.marks, len(recess.marks)) == ((), len(inner)) and np.allclose(points[:, 1], -1 + DEPTH)
    assert np.allclose(points, points.clip(*box_of(recess.vertices)))


@pytest.mark.parametrize(
    ("lines", "template", "corners", "box"),
    [
        ([ring(40, turn=7)], "cylinder", None, [-0.4, 1.1, 0.4, 1.9]),
        ([ring(40, (0.7, 0.3))], "elliptic_cylinder", None, [-0.7, 1.2, 0.7, 1.8]),
        ([[[0.4, 1], *ring(20, turn=np.pi), [-0.4, 1]], [[-0.4, 1], [0.4, 1]]], "extrusion", 19, [-0.4, 1, 0.4, 1.9]),
        (sides(ring(3)), "extrusion", 3, [-0.2, 1.15, 0.4, 1.85]),
        ([ring(6)], "extrusion", 6, [-0.4, 1.15, 0.4, 1.85]),
        (sides([[0, 1], [1, 1], [1, 1.5], [0.5, 1.5], [0.5, 2], [0, 2], [0, 1]]), "extrusion", 6, [0, 1, 1, 2]),
    ],
)
def test_other_shapes(by_hand, lines, template, corners, box):
    _, recess = opened(by_hand(lines))
    assert (recess.template, None if recess.curve is None else len(recess.curve)) == (template, corners)
    assert on_front(recess) == pytest.approx(box, abs=0.05)


@pytest.mark.parametrize("split", [sides, lambda line: [line]])
def test_three_sides_on_the_border_are_a_door_that_is_open_below(by_hand, split):
    _, door = opened(by_hand(split(rectangle(0, 0, 0.7, 1.6)[1:])))
    assert on_front(door) == pytest.approx([0, -DEPTH / 10, 0.7, 1.6], abs=0.04)
    assert on_front(door)[1] == pytest.approx(-DEPTH / 10)


BRICKS = [rectangle(0.5 * x + y % 2 / 4 - 1, 1 + y / 4, 0.5, 0.25) for x in range(3) for y in range(3)]
PATTERNS = {
    "bricks": BRICKS,
    "bricks, side by side": [side for brick in BRICKS for side in sides(brick)],
    "bricks in mortar": [0.94 * brick + 0.06 * brick[:4].mean(0) for brick in BRICKS],
    "planks": [side for y in range(4) for side in sides(rectangle(-1, 0.5 + 0.3 * y, 2, 0.3))],
    "lines across": [[[-2, y], [2, y]] for y in (1, 2)],
    "a band": [rectangle(-2, 1, 4, 0.6)],
    "a grid": [[[x, 0.5], [x, 2.5]] for x in np.linspace(-1.5, 1.5, 7)]
    + [[[-1.5, y], [1.5, y]] for y in (0.5, 1.5, 2.5)],
    "hatching": [[[x, 1], [x + 0.3, 1.6]] for x in np.arange(0, 1, 0.04)],
    "three sides in the middle": sides(WINDOW[1:]),
    "a bow tie": [WINDOW[[0, 2, 1, 3, 0]]],
    "the face's own edges": sides(rectangle(-2, 0, 4, 3)),
    "dots": [[[0, 1]], [[1, 1], [1, 1]], ring(9, (0.01, 0.01))],
}


@pytest.mark.parametrize("name", PATTERNS)
def test_patterns_and_open_lines_stay_marks(by_hand, name):
    for lines in (PATTERNS[name], by_hand(PATTERNS[name])):
        (host,) = opened(lines)
        assert len(host.marks) == len(lines)


def test_a_window_is_found_among_planks():
    planks = [[[-2, y], [0, y]] for y in (1.2, 1.6)] + [[[-2, 0.5], [2, 0.5]]]
    host, recess = opened([*planks, *sides(WINDOW)])
    assert len(host.marks) == 3 and on_front(recess) == pytest.approx([0, 1, 0.6, 1.8], abs=1e-3)


def test_repeated_windows_are_equal_aligned_and_evenly_spaced_round_a_door(by_hand, rng):
    places = [(x, y) for x in (-1.7, -0.75, 0.2, 1.15) for y in (0.5, 1.9) if (x, y) != (0.2, 0.5)]
    windows = [rectangle(*rng.normal((x, y, 0.55, 0.7), 0.025)) for x, y in places]
    parts = opened(by_hand([*windows, *sides(rectangle(0.15, 0, 0.65, 1.3)[1:])]))
    (door,), series = series_of(parts).values()
    boxes = np.array([on_front(parts[i]) for i in series]).round(9)
    assert len(series) == 7 and np.allclose(boxes[:, 2:] - boxes[:, :2], boxes[0, 2:] - boxes[0, :2])
    assert np.unique(boxes[:, 1]) == pytest.approx([0.5, 1.9], abs=0.04)
    assert np.diff(np.unique(boxes[:, 0]), 2) == pytest.approx([0, 0], abs=1e-8) and on_front(parts[door])[1] < 0


def test_windows_that_are_plainly_uneven_stay_so():
    _, *recesses = opened([rectangle(x, 1, 0.4, 0.6) for x in (-1.7, -1.0, 0.05)])
    assert [on_front(part)[0] for part in recesses] == pytest.approx([-1.7, -1.0, 0.05], abs=1e-6)


def test_a_series_of_too_many_stays_marks_and_the_door_is_still_found():
    windows = [rectangle(x, y, 0.02, 0.02) for x in np.linspace(-1.9, 1.9, 60) for y in np.linspace(2, 2.9, 20)]
    host, door = opened([*windows, rectangle(0, 0, 0.7, 1.6)])
    assert len(host.marks) == 1200 and on_front(door)[3] == pytest.approx(1.6, abs=1e-4)


def test_the_limit_is_for_each_object():
    windows = [rectangle(x, y, 0.2, 0.2) for x in np.linspace(-1.8, 1.5, 10) for y in np.linspace(0.2, 2.5, 6)]
    parts = with_openings(Model(CAMERA, (wall(windows), wall(windows), wall(windows, group=1)))).parts
    assert [len(part.marks) for part in parts[:3]] == [0, 60, 0] and len(parts) == 3 + 120


def test_a_recess_takes_a_third_of_a_thin_or_hollow_wall_and_none_of_a_hole():
    assert opened([WINDOW], depth=0.06)[1].opening.depth == pytest.approx(0.02)
    hollow = make_part("cuboid", {"width": 3.8, "depth": 1.82, "height": 4}, np.eye(4), cuts=(0,))
    opening = with_openings(Model(CAMERA, (wall([WINDOW]), hollow))).parts[2].opening
    assert (opening.depth, opening.wall) == pytest.approx((0.03, 0.09))
    hole = make_part("cuboid", {"width": 1.5, "depth": 3, "height": 2}, np.eye(4), cuts=(0,))
    assert len(with_openings(Model(CAMERA, (wall([WINDOW]), hole))).parts) == 2


def test_a_tilted_part_has_its_opening_square_to_its_own_edges(by_hand):
    move = similarity(np.zeros(3), np.ones(3))
    move[:3, :3] = 100 * rotation_by(np.array([0.2, 0.4, 0.9]))
    host, recess = with_openings(moved_model(Model(CAMERA, (wall(by_hand(sides(WINDOW))),)), move)).parts
    assert np.allclose(np.abs(host.matrix[:3, :3].T @ recess.matrix[:3, :3]).max(0), 1)
    assert recess.opening.depth == pytest.approx(100 * DEPTH, rel=0.5)


def test_a_loop_on_a_round_side_stays_a_mark_and_one_on_its_lid_is_a_recess():
    loop = resample(WINDOW, 50)
    label = np.c_[np.cos(loop[:, 0]), np.sin(loop[:, 0]), loop[:, 1]]
    lid = np.c_[ring(30) - (0, 1.5), np.full(31, 3)]
    drum = make_part("cylinder", {"radius": 1, "height": 3}, np.eye(4), marks=(label, lid))
    host, recess = with_openings(Model(CAMERA, (drum,))).parts
    assert host.marks == (label,) and recess.parameters["radius"] == pytest.approx(0.4, abs=0.01)


def test_the_kinds_are_the_same_in_any_order():
    _, recess = opened([WINDOW, *CROSS])
    # From where to where in y, what it cuts, and the y of each mark.
    wanted = {
        "mark": ([-1 - DEPTH / 2, -1 - DEPTH / 20], (0,), [-1 - DEPTH / 20] * 3),
        "recess": ([-1 - DEPTH / 2, -1 + DEPTH], (0,), [-1 + DEPTH] * 2),
        "through": ([-1 - DEPTH / 2, 1 + DEPTH / 2], (0,), []),
        "raised": ([-1 - DEPTH, -1 + DEPTH / 2], (), [-1 - DEPTH] * 2),
    }
    for first, second in permutations(wanted, 2):
        part, (span, cuts, levels) = switched(switched(recess, first), second), wanted[second]
        assert box_of(part.vertices)[:, 1] == pytest.approx(span) and part.cuts == cuts
        assert [mark[0, 1] for mark in part.marks] == pytest.approx(levels)
        assert on_front(part) == pytest.approx(on_front(recess))


@pytest.mark.parametrize("outline", [WINDOW, ring(3), ring(40)])
def test_an_opening_can_be_switched_after_a_flip_and_a_change_of_size(outline):
    model = Model(CAMERA, opened([outline, [[0.05, 1.45], [0.1, 1.55]]]))
    _, recess = flipped(moved_model(model, similarity(np.zeros(3), np.zeros(3), 2))).parts
    assert box_of(switched(recess, "through").vertices)[:, 1] == pytest.approx([-2 - DEPTH, 2 + DEPTH])
    assert switched(recess, "raised").marks[0][0] == pytest.approx([0.1, 2 + 2 * DEPTH, 2.9], abs=0.01)


def test_an_opening_follows_its_hosts_number_and_goes_with_it():
    host, recess = opened([WINDOW], strokes=(0,))
    model = Model(CAMERA, (host, switched(recess, "raised")))
    assert only(model, [1, 0]).parts[0].opening.host == 1 and carried_over(model, {}, 0)[0].parts == ()
    through = replace(model, parts=(host, switched(recess, "through")))
    assert counterparts(replace(model, parts=(host, recess)), through) == {0: 0, 1: 1}
