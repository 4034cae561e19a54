"""The result file and the preview picture."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from e3d import Model, Sketch, Stroke, to_json
from e3d.formats import preview
from e3d.solver.catalogue import make_part
from e3d.solver.model import Camera
from PIL import Image

FROM_ABOVE = Camera("orthographic", np.eye(4))
SQUARE = Sketch((Stroke(np.array([[-1.0, -1], [1, -1], [1, 1]])), Stroke(np.array([[1.0, 1], [-1, 1], [-1, -1]]))))


def block(width, height, z=0.0, **fields):
    matrix = np.eye(4)
    matrix[2, 3] = z
    return make_part("post", {"width": width, "height": height}, matrix, **fields)


def test_a_result_has_the_documented_keys():
    profile = np.array([[0.0, 0], [1, 0], [0, 1]])
    prism = make_part("extrusion", {"depth": 2.0}, np.eye(4), profile, cuts=(0,))
    first = block(2, 1, strokes=(0,), alternatives=(block(2, 3), replace(block(1, 1), template=None, parameters={})))
    camera = Camera("oblique", np.eye(4), 2.0, (3, 4), shear=(0.5, 0.25))
    result = json.loads(to_json(Model(camera, (first, prism), (1,))))
    assert (result["e3d_result"], result["unexplained"]) == (1, [1])
    page = {"scale": 2, "centre": [3, 4], "shear": [0.5, 0.25]}
    assert result["camera"] == {"type": "oblique", "view_from_world": np.eye(4).tolist()} | page
    solid, cutter = result["parts"]
    assert (solid["template"], solid["parameters"], solid["cuts"]) == ("post", {"width": 2, "height": 1}, [])
    assert (solid["vertices"], len(solid["faces"]), solid["strokes"]) == (first.vertices.tolist(), 6, [0])
    assert ["vertices" in other for other in solid["alternatives"]] == [False, True]
    assert (cutter["parameters"], cutter["cuts"]) == ({"depth": 2, "profile": profile.tolist()}, [0])


def panels(*parts, unexplained=()):
    content = preview.png(SQUARE, Model(FROM_ABOVE, parts, unexplained))
    return np.split(np.asarray(Image.open(io.BytesIO(content))).astype(int), 3, axis=1)


def covered(panel):
    return (panel < 250).any(axis=2).mean() / (1 - 2 * preview.MARGIN) ** 2


def test_a_cutter_opens_a_hole_in_its_own_solid_only():
    cutter = block(1, 3, z=-0.5, cuts=(0,))
    assert covered(panels(block(2, 1), cutter)[1]) == pytest.approx(0.75, abs=0.02)
    assert covered(panels(block(2, 1), cutter, block(0.5, 1))[1]) == pytest.approx(0.75 + 1 / 16, abs=0.02)


def test_the_nearer_part_shows_and_unexplained_lines_are_red():
    sketch, model, _ = panels(block(2, 1), block(1, 2), block(0.5, 0.5), unexplained=(1,))
    assert (model[256, 256] == model[256, 330]).all() and (model[256, 256] != model[256, 430]).any()
    rows, columns = np.nonzero(sketch[..., 0] - sketch[..., 1] > 80)
    assert len(rows) and (np.minimum(rows, columns) < 40).all()


@pytest.mark.parametrize("source", ["/home/ann/secret/mine.blend", "C:\\Users\\ann\\mine.blend"])
def test_a_result_names_a_users_template_file_without_its_folder(source):
    part = replace(make_part("cuboid", {"width": 1, "depth": 1, "height": 1}, np.eye(4)), source=source)
    text = to_json(Model(Camera("orthographic", np.eye(4)), (replace(part, alternatives=(part,)),), ()))
    assert text.count('"source":"mine.blend"') == 2 and "ann" not in text
