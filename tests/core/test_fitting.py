"""The view, the batched fit and the joint adjustment, in each kind of projection."""

from dataclasses import replace

import numpy as np
import pytest
from e3d.solver.catalogue import CATALOGUE
from e3d.solver.core.clues import Arcs, circle_forms
from e3d.solver.core.drawing import Drawing, Edge
from e3d.solver.core.fit import Candidates, fit
from e3d.solver.core.ink import Ink
from e3d.solver.core.lines import sample_lines
from e3d.solver.core.reading import Body, Correspondences, Reading
from e3d.solver.core.view import Loose, View, angles_of, orbit, rotation_of
from e3d.solver.refine.adjust import adjust
from e3d.solver.select.energy.figure import NOTHING, Figure
from e3d.solver.select.energy.page import Page

VIEWS = {
    "parallel": View(orbit(0.6, 0.45)),
    "oblique": View(orbit(0.0, 0.0), shear=np.array([-0.4, -0.3])),
    "perspective": View(orbit(0.6, 0.45), 0.5, centre=np.array([0.1, -0.2])),
}


@pytest.fixture(params=VIEWS)
def view(request):
    return VIEWS[request.param]


def cuboid(size=(0.6, 0.4, 0.3), at=(0, 0, -0.2)):
    return Body(CATALOGUE["cuboid"].shape(), np.array(size, float), np.array(at, float))


def corner_correspondences(body, view):
    """Two rows for each vertex."""
    numbers = np.arange(len(body.vertices)).repeat(2)
    normals = np.tile(np.eye(2), (len(body.vertices), 1))
    points = view.project(body.vertices)[numbers]
    return Correspondences(np.c_[numbers, numbers], np.zeros(len(numbers)), points, normals, np.ones(len(numbers)))


def drawing_of(body, view):
    flat = view.project(body.vertices)
    return Drawing(flat, tuple(Edge((a, b), flat[[a, b]], ()) for a, b in body.shape.edges))


def test_a_lifted_point_lies_in_its_plane_and_is_drawn_where_it_was(view, rng):
    page, normal, through = rng.uniform(-0.4, 0.4, (20, 2)), np.array([0.0, 1, 0]), np.array([0, 0.1, 0])
    lifted = view.lift(page, normal, through)
    assert lifted[:, 1] == pytest.approx(0.1)
    assert view.project(lifted) == pytest.approx(page)


def test_sliding_a_body_changes_only_its_nearness_and_that_evenly(view):
    before, after = view.place(cuboid().vertices), view.place(cuboid().slid(view, 0.3).vertices)
    assert after[:, :2] == pytest.approx(before[:, :2])
    gained = view.additive(after[:, 2]) - view.additive(before[:, 2])
    assert gained.min() > 0 and np.ptp(gained) < 1e-9


def test_a_batch_of_rough_boxes_settles_on_the_ink(view, rng):
    box, ink = cuboid(), Ink.of(drawing_of(cuboid(), view))
    candidates = Candidates.of([box.with_state(box.state + rng.normal(0, 0.008, 6)) for _ in range(30)])
    for _ in range(4):
        samples = sample_lines(box.shape, view.project(candidates.vertices), 48, see_through=True)
        candidates = fit(view, candidates, ink.correspondences(samples, *ink.match(samples, 0.03)))
    assert np.median(np.abs(view.project(candidates.vertices) - view.project(box.vertices))) < 1e-3


def test_the_joint_fit_finds_the_view_and_holds_its_constraints():
    view, lower, upper = VIEWS["perspective"], cuboid(), cuboid((0.2, 0.2, 0.2), (0, 0, 0.1))
    bodies = (
        replace(lower, correspondences=corner_correspondences(lower, view)),
        replace(upper.slid(view, 0.05), correspondences=corner_correspondences(upper, view)),
    )
    rests = ((0, np.array([0, 0, 1.0, 0, 0, 1])), (1, np.array([0, 0, 0, 0, 0, -1.0])))
    start = Reading(replace(view, rotation=orbit(0.65, 0.5), convergence=0.4), bodies, (rests,))
    found = adjust(start.with_view(loose=Loose.ROTATION | Loose.LENS), 8).reading
    assert found.view.convergence == pytest.approx(0.5, abs=1e-3)
    assert found.view.rotation == pytest.approx(view.rotation, abs=1e-3)
    assert found.bodies[1].bounds[0, 2] == pytest.approx(found.bodies[0].bounds[1, 2])


def test_half_a_rim_gives_its_centre():
    view, angles = VIEWS["parallel"], np.linspace(0, np.pi, 200)
    rim = view.project(np.c_[0.1 + 0.3 * np.cos(angles), 0.3 * np.sin(angles), 0 * angles])
    arcs = Arcs.of(Drawing(rim[[0, -1]], (Edge((0, 1), rim, ()),)))
    forms = circle_forms(view.drift(arcs.middles), view.rotation.T[:, None])
    assert arcs.errors(forms)[:, 0].argmin() == 2
    assert arcs.ellipses(forms)[0][2] == pytest.approx(view.project(np.array([[0.1, 0, 0]])), abs=1e-4)


@pytest.mark.parametrize("template", ["l_profile", "torus", "cone"])
def test_rays_enter_a_figure_where_it_starts_to_contain_them(view, template, rng):
    entry = CATALOGUE[template]
    body = Body(entry.shape(24), 0.4 * entry.random(rng), np.zeros(3))
    page = rng.uniform(-0.3, 0.3, (150, 2))
    near = Figure(body, Page(Ink.of(drawing_of(cuboid(), view)), view, 0.01, False)).relief.hits(
        page.astype(np.float32)
    )[0]
    start, toward = (np.broadcast_to(array, (150, 3))[near > NOTHING] for array in view.rays(page))
    near = near[near > NOTHING].astype(float)
    entered = start + (near / (1 + view.convergence * near))[:, None] * toward
    assert len(entered) > 10
    assert body.contains(entered - 1e-4 * toward).mean() > 0.95 and not body.contains(entered + 1e-4 * toward).any()


@pytest.mark.parametrize(("roll", "noise", "within"), [(0, 0.01, 0.15), (6, 0.002, 0.6)])
def test_a_page_is_level_unless_its_lines_plainly_lean(roll, noise, within, rng):
    body, rotation = cuboid(), rotation_of(np.array([0.6, 0.45, np.radians(roll)]))
    rows = np.arange(8).repeat(2)
    points = View(rotation).project(body.vertices[rows]) + noise * rng.standard_normal((16, 2))
    correspondences = Correspondences(np.c_[rows, rows], np.zeros(16), points, np.tile(np.eye(2), (8, 1)), np.ones(16))
    start = View(rotation_of(np.array([0.6, 0.45, np.radians(0.8 * roll + 0.5)])))
    fitted = adjust(Reading(start, (replace(body, correspondences=correspondences),))).reading.view
    assert np.degrees(angles_of(fitted.rotation)[2]) == pytest.approx(roll, abs=within)
