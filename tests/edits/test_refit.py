"""Reading a part another way."""

import numpy as np
import pytest
from e3d.solver.catalogue import CATALOGUE, make_part
from e3d.solver.edits.flip import flip_of, flipped
from e3d.solver.edits.moves import bounds
from e3d.solver.edits.refit import other_role, refit
from e3d.solver.model import Camera, Model


def part_of(template, values, at=(0, 0, 0), turn=None, **fields):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = np.eye(3) if turn is None else turn, at
    names = [dimension.name for dimension in CATALOGUE[template].dimensions]
    return make_part(template, dict(zip(names, values, strict=True)), matrix, **fields)


def volume(part):
    corners = [part.vertices[[f[0], f[i], f[i + 1]]] for f in part.faces for i in range(1, len(f) - 1)]
    return np.linalg.det(corners).sum() / 6


@pytest.mark.parametrize("size", [(0.2, 0.2, 3), (3, 0.2, 0.2), (1, 1, 0.1)])
def test_a_cylinder_takes_the_room_of_a_square_box_whichever_way_it_lies(size):
    box = part_of("cuboid", size, (1, 2, 3))
    assert np.allclose(bounds([refit(box, CATALOGUE["cylinder"])]), bounds([box]), atol=0.02)


def test_every_template_can_take_the_place_of_a_box():
    box = part_of("cuboid", (1, 0.9, 1.2), (1, 2, 3), cuts=(4,), strokes=(1, 2))
    for template in CATALOGUE.values():
        part = refit(box, template)
        assert (part.template, part.cuts, part.strokes) == (template.id, (4,), (1, 2))
        assert volume(part) > 0
        assert np.abs(bounds([part]) - bounds([box])).max() < 0.35, template.id


def test_the_mirror_image_of_every_template_is_exact_and_nearly_always_still_a_template(rng):
    parts = [part_of(template.id, template.random(rng), rng.normal(size=3)) for template in CATALOGUE.values()]
    hook = np.array([[0, 0, 0], [1, 0.2, 0], [1, 1, 0.3], [0.4, 1.2, 1]])
    parts += [
        make_part("extrusion", {"depth": 0.5}, np.eye(4), hook[:, :2]),
        make_part("revolution", {}, np.eye(4), hook[1:, :2]),
        make_part("sweep", {"radius": 0.05}, np.eye(4), hook),
    ]
    model = Model(Camera("orthographic", np.eye(4)), tuple(parts))
    mirror, images = flip_of(model), flipped(model).parts
    assert sum(image.template is None for image in images) <= 2
    for part, image in zip(parts, images, strict=True):
        built = make_part(image.template, image.parameters, image.matrix, image.curve) if image.template else image
        expected = part.vertices @ mirror[:3, :3].T + mirror[:3, 3]
        assert np.linalg.det(image.matrix) == pytest.approx(1)
        assert np.allclose(np.sort(built.vertices, axis=0), np.sort(expected, axis=0), atol=1e-3), part.template
        assert volume(built) == pytest.approx(volume(part), rel=1e-3)


def test_a_peg_becomes_a_hole_in_the_face_that_it_stood_on():
    parts = [part_of("cuboid", (2, 2, 1)), part_of("cylinder", (0.3, 0.5), (0, 0, 1))]
    hole = other_role(parts, 1)
    low, high = bounds([hole])[:, 2]
    assert hole.cuts == (0,) and low == pytest.approx(0.5, abs=0.02) and 1 < high < 1.02


def test_a_part_that_touches_nothing_cannot_cut():
    assert other_role([part_of("cube", (1,)), part_of("cube", (1,), (5, 0, 0))], 1) is None
