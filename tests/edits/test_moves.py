"""Whatever is done to a model as a whole, it still lies on its page."""

import numpy as np
import pytest
from e3d.solver.catalogue import make_part
from e3d.solver.core.rays import lifted
from e3d.solver.core.view import orbit
from e3d.solver.edits.flip import flipped
from e3d.solver.edits.moves import aligned, beside, bounds, foot, moved_model, similarity
from e3d.solver.edits.outline import outline
from e3d.solver.edits.supports import seated
from e3d.solver.model import Camera, Model


def box(size, at, group=0):
    matrix = np.eye(4)
    matrix[:3, 3] = at
    return make_part("cuboid", dict(zip(("width", "depth", "height"), size, strict=True)), matrix, group=group)


def camera(projection):
    view = np.eye(4)
    view[:3, :3], view[:3, 3] = orbit(0, 0) if projection == "oblique" else orbit(0.6, 0.4), (0.2, -0.5, -9)
    focal, shear = 4.0 if projection == "perspective" else None, (-0.4, -0.3) if projection == "oblique" else (0, 0)
    return Camera(projection, view, 30.0, (5.0, -7.0), focal, shear)


@pytest.fixture(params=["orthographic", "oblique", "perspective"])
def model(request):
    return Model(camera(request.param), (box((2, 1, 1), (0, 0, 0)), box((0.5, 0.5, 0.5), (0.5, 0.1, 1), group=1)))


def drawn(model):
    return model.camera.project(np.concatenate([part.vertices for part in model.parts]))


def test_a_moved_model_is_drawn_the_same_and_its_dimensions_scale(model):
    moved = moved_model(model, similarity(np.ones(3), np.array([4, 5, 6]), 2.5, 1.0))
    assert np.allclose(drawn(moved), drawn(model))
    part = moved.parts[0]
    assert part.parameters["width"] == pytest.approx(5)
    assert np.allclose(make_part("cuboid", part.parameters, part.matrix).vertices, part.vertices)


def test_a_lifted_point_is_drawn_where_it_came_from(model, rng):
    page = rng.normal(size=(5, 2)) * 20
    assert np.allclose(model.camera.project(lifted(model.camera, page, 3.0)), page)


def test_a_second_reading_goes_back_to_where_the_first_stands(model):
    elsewhere = moved_model(model, similarity(np.zeros(3), np.array([4, 5, 0]), 0.3, np.pi / 2))
    assert np.allclose(aligned(elsewhere, model).parts[1].vertices, model.parts[1].vertices)


def test_beside_stands_clear_of_the_page_on_the_ground(model):
    page = np.array([[0, 0, 1], [3, 0, 4.0]])
    low, high = bounds(beside(model, page, np.array([1.0, 0, 0]), 2).parts)
    assert 3 < low[0] < 5 and low[2] == pytest.approx(0) and high[0] - low[0] == pytest.approx(4)


def test_a_stack_is_seated_as_one_on_the_nearest_surface_under_all_of_its_base(model):
    calls = []

    def heights(page):
        calls.append(page)
        return [1.5, 0.75, 0] if len(calls) == 1 else [0.75, 0]  # something hides one corner

    on_table = seated(model, heights)
    assert foot(on_table.parts)[2] == pytest.approx(0.75)
    assert on_table.parts[1].vertices[:, 2].min() == pytest.approx(on_table.parts[0].vertices[:, 2].max())
    assert np.allclose(drawn(on_table), drawn(model))


def test_flipping_exchanges_near_and_far_and_twice_is_nothing(model):
    other = flipped(model)
    assert np.allclose(drawn(flipped(other)), drawn(model))
    assert np.linalg.det(other.camera.view_from_world) == pytest.approx(1)
    assert other.parts[1].matrix[1, 3] == pytest.approx(-0.1)
    if not model.camera.focal:
        assert np.allclose(np.sort(drawn(other), axis=0), np.sort(drawn(model), axis=0))
    if model.camera.projection != "oblique":
        assert other.camera.view_from_world[2, 2] < 0 < model.camera.view_from_world[2, 2]


def test_a_box_shows_nine_edges(model):
    assert len(outline(model.parts[0], model.camera)) == 9
