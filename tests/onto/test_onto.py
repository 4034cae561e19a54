"""Strokes that are drawn onto what is there, through a known camera."""

import numpy as np
import pytest
from draw_scenes import Scene, box, eye_at, sketch_of
from e3d.solver.catalogue import make_part
from e3d.solver.core.arrays import box_of, resample
from e3d.solver.detail.kinds import middle_of
from e3d.solver.edits.moves import along_rays, moved_part
from e3d.solver.edits.numbering import stood_for
from e3d.solver.model import Model
from e3d.solver.onto import Additions, draw_on
from e3d.solver.onto.board import Setting
from e3d.solver.onto.ink import Ink
from e3d.solver.onto.scenery import Mesh, Scenery, Solid
from e3d.solver.onto.slide import slid, stops
from e3d.solver.sketch import Hint, Stroke

FIRST, BEHIND = eye_at((8, -11, 7), 36, 24), eye_at((-8, 11, 7), 216, 24)
PARALLEL = eye_at((8, 11, 7), 144, 25, None)
SHED = make_part("cuboid", {"width": 4, "depth": 3, "height": 2}, np.eye(4), strokes=(0,))
TURN = np.linspace(0, 2 * np.pi, 41)


def rectangle(corner, first, second):
    return np.array(corner) + np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) @ np.array([first, second])


def window(x, y=1.5, z=0.9, width=0.7):
    return rectangle((x, y, z), (width, 0, 0), (0, 0, 0.6))


def rod(start, step):
    return np.array([start, np.add(start, step)], float)


class Hand:
    """Draws lines in the world onto a model, in as many goes as it likes. Stroke 0 is the first drawing."""

    def __init__(self, *parts, setting=None, shake=0.0):
        self.model, self.marked, self.setting = Model(FIRST, parts), frozenset(), setting or Setting()
        self.views, self.count, self.shake, self.rng = {}, 1, shake, np.random.default_rng(1)

    def draw(self, camera, *lines, mirror="", hints=()):
        settled = set(range(1, self.count))
        for line in lines:
            page = line if line.shape[1] == 2 else camera.project(line)
            if self.shake:
                page = resample(page + self.rng.normal(size=page.shape) * self.shake * np.ptp(page, axis=0).max(), 60)
            self.views.setdefault(camera, {})[self.count] = Stroke(page)
            self.count += 1
        order, inks = range(1, self.count), [Ink(view, strokes) for view, strokes in self.views.items()]
        additions = Additions(inks, order, settled, self.marked, dict.fromkeys(order, mirror), hints)
        self.model, self.marked = draw_on(self.model, additions, self.setting)
        return self.model.parts


def extent(part):
    return box_of(part.vertices)


def visible(camera, body):
    return [stroke.points for stroke in sketch_of(Scene(camera, [body], wobble=0)).strokes]


@pytest.mark.parametrize("camera", [BEHIND, PARALLEL])
def test_an_outline_is_an_opening_in_the_face_that_shows(camera):
    shed, opening = Hand(SHED).draw(camera, window(0.5))
    assert np.array_equal(shed.vertices, SHED.vertices)
    assert (opening.template, opening.cuts, opening.strokes) == ("cuboid", (0,), (1,))
    assert middle_of(opening) == pytest.approx([0.85, 1.5, 1.2], abs=0.02) and opening.opening.wall == pytest.approx(3)


def test_a_later_window_takes_the_size_and_the_row_of_one_that_it_resembles():
    hand = Hand(SHED)
    _, first = hand.draw(BEHIND, window(0.5))
    _, same, second = hand.draw(FIRST, window(-1.4, -1.5, 0.96, 0.78))
    assert np.array_equal(same.vertices, first.vertices) and second.opening.series == first.opening.series
    assert second.parameters == pytest.approx(first.parameters)
    assert middle_of(second)[1:] == pytest.approx([-1.5, middle_of(first)[2]])


def test_lines_are_marks_until_they_close_and_an_opening_until_it_is_pulled():
    hand, corners = Hand(SHED), window(0.5)
    for side in range(3):
        (shed,) = hand.draw(BEHIND, corners[side : side + 2])
    assert len(shed.marks) == 3 and np.allclose(np.concatenate(shed.marks)[:, 1], 1.5)
    shed, opening = hand.draw(BEHIND, corners[3:])
    assert opening.opening and not shed.marks and shed.strokes == (0,)
    _, porch = hand.draw(BEHIND, rod(corners[0], (0, 0.5, 0)))
    assert np.allclose(extent(porch), [[0.5, 1.5, 0.9], [1.2, 2, 1.5]], atol=0.02) and not porch.cuts
    assert not hand.model.unexplained


@pytest.mark.parametrize("shake", [0, 0.012])
def test_an_outline_on_the_ground_and_an_upright_are_a_block(shake):
    outline = rectangle((3, -3, 0), (1.5, 0, 0), (0, 1, 0))
    _, block = Hand(SHED, shake=shake).draw(FIRST, outline, rod(outline[0], (0, 0, 1.2)))
    assert block.template == "cuboid" and block.group == 1 and extent(block)[0, 2] == pytest.approx(0, abs=1e-9)
    assert np.allclose(extent(block), [[3, -3, 0], [4.5, -2, 1.2]], atol=0.02 + 10 * shake)


def test_a_block_that_is_drawn_askew_is_still_a_box():
    outline = rectangle((0, 0, 0), (1.6, 1.2, 0), (-0.6, 0.8, 0))
    (block,) = Hand().draw(FIRST, outline, rod(outline[0], (0, 0, 1.5)))
    assert block.template == "cuboid" and sorted(block.parameters.values()) == pytest.approx([1, 1.5, 2], abs=0.04)


def test_an_outline_on_a_slope_is_pulled_upright_and_leaves_no_gap():
    house = make_part("gable_house", {"width": 4, "depth": 5, "wall_height": 2, "roof_height": 1}, np.eye(4))
    outline = rectangle((0.6, 0, 2.7), (0.6, 0, -0.3), (0, 0.6, 0))
    _, chimney = Hand(house).draw(FIRST, outline, rod(outline[1], (0, 0, 1.2)))
    assert np.allclose(extent(chimney), [[0.6, 0, 2.4], [1.2, 0.6, 3.6]], atol=0.02)


def test_a_chimney_that_is_drawn_in_full_on_a_slope_is_a_box_that_reaches_the_roof():
    house = make_part("gable_house", {"width": 4, "depth": 5, "wall_height": 2, "roof_height": 1}, np.eye(4))
    foot = rectangle((0.6, 0, 2.7), (0.6, 0, -0.3), (0, 0.6, 0))
    top = foot * (1, 1, 0) + (0, 0, 3.6)
    _, chimney = Hand(house).draw(FIRST, foot[:3], top, *np.stack([foot, top], axis=1)[:3])
    assert chimney.template == "cuboid" and np.allclose(extent(chimney), [[0.6, 0, 2.4], [1.2, 0.6, 3.6]], atol=0.03)


def test_a_solid_that_is_no_prism_is_seated_too():
    corners = rectangle((-0.8, -0.8, 2), (1.6, 0, 0), (0, 1.6, 0))
    lines = [*(corners[i : i + 2] for i in range(4)), *(np.array([corner, (0, 0, 3.4)]) for corner in corners[:4])]
    _, spire = Hand(SHED).draw(FIRST, *lines)
    assert np.allclose(extent(spire), [[-0.8, -0.8, 2], [0.8, 0.8, 3.4]], atol=0.04)


def test_a_line_into_the_face_makes_a_pocket_whose_floor_can_be_drawn_on():
    hand, outline = Hand(SHED), rectangle((-1.5, -1, 2), (3, 0, 0), (0, 2, 0))
    _, pocket = hand.draw(FIRST, outline, rod(outline[3], (0, 0, -0.3)))
    assert pocket.cuts == (0,) and extent(pocket)[0, 2] == pytest.approx(1.7, abs=0.02) and extent(pocket)[1, 2] > 2
    outline = rectangle((-0.3, -0.3, 1.7), (0.6, 0, 0), (0, 0.6, 0))
    *_, post = hand.draw(BEHIND, outline, rod(outline[0], (0, 0, 1)))
    assert extent(post)[0, 2] == pytest.approx(extent(pocket)[0, 2])


def test_a_wheel_hangs_below_its_body_and_has_an_image_across_each_mirror():
    body = moved_part(SHED, np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0.5], [0, 0, 0, 1.0]]))
    rim = np.c_[1.2 + 0.5 * np.cos(TURN), -1.5 + 0 * TURN, 0.5 + 0.5 * np.sin(TURN)]
    _, *wheels = Hand(body).draw(FIRST, rim, rod(rim[25], (0, -0.3, 0)), mirror="XY")
    assert [wheel.template for wheel in wheels] == ["cylinder"] * 4
    middles = sorted(extent(wheel).mean(0).round(4).tolist() for wheel in wheels)
    assert np.allclose(middles, [[x, y, 0.5] for x in (-1.2, 1.2) for y in (-1.65, 1.65)], atol=0.02)


def test_a_mirrored_opening_is_in_the_far_face_and_one_on_the_mirror_has_no_image():
    _, near, far = Hand(SHED).draw(BEHIND, window(-0.35), mirror="XY")
    assert middle_of(far) == pytest.approx(middle_of(near) * (1, -1, 1)) and far.cuts == (0,)


@pytest.mark.parametrize("camera", [BEHIND, PARALLEL])
@pytest.mark.parametrize(
    "sides", [((-0.5, 0.5), (-0.4, 0.4), (2, 3)), ((-0.6, 0.6), (1.5, 2.1), (0.8, 1.6))], ids=["on top", "on a wall"]
)
def test_a_solid_is_seated_on_the_face_that_it_is_drawn_on(camera, sides):
    _, part = Hand(SHED).draw(camera, *visible(camera, box(*sides)))
    assert np.allclose(extent(part), np.transpose(sides), atol=0.04) and part.group == 0


def test_a_mesh_that_is_no_part_gets_a_stand_in_for_its_openings():
    hand = Hand(setting=Setting(meshes={"Wall/1": Mesh.of(SHED)}))
    host, opening = hand.draw(BEHIND, window(0.5))
    assert stood_for(host) == "Wall/1" and opening.cuts == (0,)
    (block,) = hand.draw(BEHIND, rod(window(0.5)[0], (0, 0.5, 0)))
    assert extent(block)[:, 1] == pytest.approx([1.5, 2], abs=0.02)


def test_drawing_a_part_again_corrects_its_depth_and_adds_no_twin():
    crate = make_part("cuboid", {"width": 1, "depth": 2, "height": 1}, np.eye(4), strokes=(0,))
    astray = moved_part(crate, along_rays(FIRST, np.zeros(3), 11))
    side = eye_at((11, 8, 7), 126, 24)
    (part,) = Hand(astray).draw(side, *visible(side, box((-0.5, 0.5), (-1, 1), (0, 1))))
    assert np.allclose(extent(part), extent(crate), atol=0.03)


def test_going_over_an_edge_changes_nothing_and_a_stroke_in_the_sky_is_unexplained():
    hand = Hand(SHED)
    (shed,) = hand.draw(FIRST, rod((2, -1.5, 0), (0, 0, 2)), rod((0, 0, 9), (1, 0, 0)))
    assert not shed.marks and hand.model.unexplained == (2,)


@pytest.mark.parametrize(
    "hint, templates, kinds",
    [
        (Hint((1,), "nothing"), [], []),
        (Hint((1,), "mark"), [], []),
        (Hint((1,), "cutter"), ["cuboid"], ["through"]),
        (Hint((1,), "part"), ["cuboid"], [None]),
        (Hint((1,), "part", "pyramid"), ["pyramid"], [None]),
    ],
)
def test_a_hint_says_what_an_outline_is(hint, templates, kinds):
    hand = Hand(SHED)
    shed, *parts = hand.draw(BEHIND, window(0.5), hints=[hint])
    assert [part.template for part in parts] == templates and len(shed.marks) == (hint.meaning == "mark")
    assert [part.opening and part.opening.kind for part in parts] == kinds and not hand.model.unexplained


def test_one_hint_on_two_blocks_makes_them_one():
    first, second = (rectangle((x, 0, 0), (1, 0, 0), (0, 1, 0)) for x in (0, 1.6))
    lines = first, rod(first[0], (0, 0, 1)), second, rod(second[1], (0, 0, 1))
    assert len(Hand().draw(FIRST, *lines)) == 2
    (part,) = Hand().draw(FIRST, *lines, hints=[Hint((1, 2, 3, 4), "part")])
    assert np.allclose(extent(part), [[0, 0, 0], [2.6, 1, 1]], atol=0.04) and set(part.strokes) == {1, 2, 3, 4}


@pytest.mark.parametrize("camera", [FIRST, PARALLEL])
def test_a_slid_part_stays_on_its_strokes_and_snaps_to_a_top(camera):
    vertices = SHED.vertices / 4 + (0, 0, 2.6)
    depths = stops(vertices, camera, Scenery([Solid(Mesh.of(SHED), 0)]))
    move = slid(vertices, camera, 1.7, depths)
    moved = vertices @ move[:3, :3].T + move[:3, 3]
    assert moved[:, 2].min() == pytest.approx(2) and np.allclose(camera.project(moved), camera.project(vertices))
