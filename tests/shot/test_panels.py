"""Loose storyboard panels, and the sets that they give."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import draw_panels
import numpy as np
import pytest
from e3d import E3DError, Hint, read_sketch, reconstruct
from e3d.formats import preview, result
from e3d.solver.core.arrays import box_of
from e3d.solver.edits.moves import bounds, groups
from e3d.solver.sketch import Stroke


@cache
def panel(name):
    sketch = draw_panels.sketch_of(name) if name in draw_panels.PANELS else read_sketch(Path(__file__).parent / name)
    return sketch, reconstruct(sketch)


def thing_at(name, x, y, model=None):
    """The solids of the object that has the stroke nearest to a place on the page."""
    sketch, model = panel(name)[0], model or panel(name)[1]
    stroke = np.argmin([np.hypot(*(one.points - (x, y)).T).min() for one in sketch.strokes])
    return next([one for one in own if not one.cuts] for own in groups(model.parts).values() if has(own, stroke))


def has(parts, stroke):
    return any(stroke in part.strokes for part in parts)


def stage_of(name):
    """The floor or the road, and what is one object with it."""
    own = next(parts for parts in groups(panel(name)[1].parts).values() if parts[0].vertices[:, 2].max() < 1e-6)
    return [part for part in own if not part.cuts]


def test_an_interior_has_a_room_its_furniture_a_door_a_window_and_a_figure():
    places = (130, 150), (445, 100), (505, 375), (700, 300), (340, 350)
    bed, table, figure, door, window = (bounds(thing_at("interior.json", *place)) for place in places)
    floor, *walls = (bounds([part]) for part in stage_of("interior.json"))
    back, right = (max(walls, key=lambda wall: wall[0, axis]) for axis in (1, 0))
    assert len(walls) == 3 and bed[1, 0] < table[0, 0] and bed[1, 1] <= back[0, 1] + 1e-9
    assert [one[0, 2] for one in (bed, table, figure, door)] == pytest.approx([floor[1, 2]] * 4, abs=1e-6)
    assert (window[1, 1], door[1, 0]) == pytest.approx((back[0, 1], right[0, 0]))
    assert figure[1, 2] == pytest.approx(1.75) and table[1, 1] < figure[0, 1] < figure[1, 1] < back[0, 1]


def test_a_building_that_runs_out_of_the_picture_stands_on_the_ground_and_goes_on():
    sketch, model = panel("street2pt.json")
    (tall,), (low,) = thing_at("street2pt.json", 380, 400), thing_at("street2pt.json", 640, 345)
    assert tall.template == low.template == "cuboid"
    assert bounds([tall])[0, 2] == pytest.approx(0, abs=1e-9) == bounds([low])[0, 2]
    assert model.camera.project(tall.vertices)[:, 1].max() > max(one.points[:, 1].max() for one in sketch.strokes)
    door = min((part for part in model.parts if part.opening), key=lambda part: part.vertices[:, 2].min())
    assert bounds([door])[1, 2] == pytest.approx(2.05, abs=0.2)


@pytest.mark.parametrize("name", ["corner", "avenue", "street2pt.json"])
def test_roads_and_pavements_are_flat(name):
    road, *pavements = (bounds([part]) for part in stage_of(name))
    assert road[1, 2] == pytest.approx(0, abs=1e-9) and len(pavements) == 1 + (name == "avenue")
    assert all(0 < pavement[1, 2] < 0.15 for pavement in pavements)


@pytest.mark.parametrize(("name", "horizon"), [("corner", 190), ("park", 260), ("village", 215)])
def test_the_horizon_is_level_with_the_eye(name, horizon):
    camera = panel(name)[1].camera
    far = np.linalg.inv(camera.view_from_world)[:3, 3] - 1e6 * camera.view_from_world[2, :3] * (1, 1, 0)
    assert camera.project(far[None])[0, 1] == pytest.approx(horizon, abs=6)


def test_a_drawn_frame_is_the_cameras_and_a_given_one_comes_first():
    sketch, model = panel("corridor")
    assert result.loads(result.dumps(model)).camera.frame == pytest.approx((0, 0, 800, 450), abs=8)
    assert reconstruct(replace(sketch, frame=(-10, -10, 810, 460))).camera.frame == (-10, -10, 810, 460)


@pytest.mark.parametrize("frame", [(0, 0, 0, 1), (0, 1, 1, 0), (0, 0, 1), (0, 0, 1, np.nan)])
def test_a_frame_that_holds_nothing_is_refused(frame):
    with pytest.raises(E3DError, match="frame"):
        reconstruct(replace(draw_panels.sketch_of("corridor"), frame=frame))


def test_a_figure_is_a_mannequin_of_the_drawn_height():
    figure, camera = thing_at("park", 400, 200), panel("park")[1].camera
    assert len(figure) == 6 and bounds(figure)[:, 2] == pytest.approx((0, 1.75))
    assert box_of(camera.project(np.concatenate([part.vertices for part in figure])))[:, 1] == pytest.approx(
        (70, 255), abs=8
    )


def test_figures_side_by_side_are_two():
    assert thing_at("village", 470, 160)[0].group != thing_at("village", 560, 160)[0].group


def test_a_tree_is_a_trunk_and_a_crown():
    crown, trunk = thing_at("park", 150, 150)
    assert (crown.template, trunk.template) == ("spheroid", "cylinder")
    assert bounds([trunk])[0, 2] == pytest.approx(0) and 0 < bounds([crown])[0, 2] < bounds([trunk])[1, 2]


def test_a_thing_on_a_crate_stands_on_the_crate():
    small, crate = bounds(thing_at("warehouse", 505, 297)), bounds(thing_at("warehouse", 560, 120))
    assert small[0, 2] == pytest.approx(crate[1, 2]) and crate[0, 2] == pytest.approx(0, abs=1e-9)
    assert (crate[0] < small.mean(0))[:2].all() and (small.mean(0) < crate[1])[:2].all()


@pytest.mark.parametrize(("name", "count"), [("office", 3), ("corner", 3)])
def test_an_arrow_and_motion_lines_become_nothing(name, count):
    sketch, model = panel(name)
    notes = range(len(sketch.strokes) - count, len(sketch.strokes))
    assert not any(has(model.parts, stroke) or stroke in model.unexplained for stroke in notes)


def test_a_hint_holds_in_a_shot():
    sketch, _ = panel("park")
    own = thing_at("park", 650, 50)[0].strokes
    model = reconstruct(replace(sketch, hints=(Hint(own, "part", "bevelled_box"),)))
    assert [part.template for part in thing_at("park", 650, 50, model)] == ["bevelled_box"]


@pytest.mark.parametrize("name", ["corridor", "park"])
def test_the_set_does_not_depend_on_the_order_the_direction_or_the_unit_of_the_strokes(name, rng):
    sketch, model = panel(name)
    strokes = tuple(Stroke(sketch.strokes[i].points[::-1] / 64 + 3) for i in rng.permutation(len(sketch.strokes)))
    found = [reconstruct(replace(sketch, strokes=strokes)), model]
    ours, theirs = (np.sort([np.ptp(part.vertices, axis=0).max() for part in one.parts]) for one in found)
    assert ours == pytest.approx(theirs, rel=0.05)


def test_the_preview_of_a_set_that_passes_the_eye_shows_it():
    from io import BytesIO

    from PIL import Image

    sketch, model = panel("corner")
    picture = np.asarray(Image.open(BytesIO(preview.png(sketch, model))).convert("L"))
    ground, sky = picture[360, 768], picture[20, 768]
    assert ground < 250 and sky == 255
