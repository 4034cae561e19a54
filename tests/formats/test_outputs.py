"""The result file and the preview picture."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from e3d import Model, Sketch, Stroke, to_json
from e3d.formats import preview, result
from e3d.solver.catalogue import make_part
from e3d.solver.model import Camera, Opening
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
    body = json.loads(to_json(Model(camera, (first, prism), (1,))))
    assert (body["e3d_result"], body["unexplained"]) == (1, [1])
    page = {"scale": 2, "centre": [3, 4], "shear": [0.5, 0.25]}
    assert body["camera"] == {"type": "oblique", "view_from_world": np.eye(4).tolist()} | page
    solid, cutter = body["parts"]
    assert (solid["template"], solid["parameters"], solid["cuts"]) == ("post", {"width": 2, "height": 1}, [])
    assert (solid["vertices"], len(solid["faces"]), solid["strokes"]) == (first.vertices.tolist(), 6, [0])
    assert ["vertices" in other for other in solid["alternatives"]] == [False, True]
    assert (cutter["parameters"], cutter["cuts"]) == ({"depth": 2, "profile": profile.tolist()}, [0])


def test_marks_and_openings_are_written_and_read_back():
    line = np.array([[0.0, 0, 1], [0.5, 0.25, 1]])
    recess = block(1, 0.2, 0.9, cuts=(0,), opening=Opening("recess", 0, 3, 0.1, 1.0, (line,)))
    text = to_json(Model(FROM_ABOVE, (block(2, 1, marks=(line, line[:1])), recess, block(1, 1))))
    solid, cutter, plain = json.loads(text)["parts"]
    assert solid["marks"] == [line.tolist(), [[0, 0, 1]]] and not plain.keys() & {"marks", "opening"}
    sizes = {"depth": 0.1, "wall": 1, "inside": [line.tolist()]}
    assert cutter["opening"] == {"kind": "recess", "host": 0, "series": 3} | sizes
    assert to_json(result.loads(text)) == text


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


def test_marks_show_where_nothing_hides_them():
    lines = [np.array([[-0.9, y, z], [0.9, y, z]]) for y, z in ((0, 1), (0.6, 1), (-0.6, 0))]
    bare, marked = (panels(block(2, 1, marks=marks), block(0.5, 2))[1] for marks in ((), tuple(lines)))
    rows, columns = np.nonzero((bare != marked).any(axis=2))
    assert set(rows // 8) == {15, 32} and np.abs(columns[rows > 200] - 256).min() > 50


@pytest.mark.parametrize("source", ["/home/ann/secret/mine.blend", "C:\\Users\\ann\\mine.blend"])
def test_a_result_names_a_users_template_file_without_its_folder(source):
    part = replace(make_part("cuboid", {"width": 1, "depth": 1, "height": 1}, np.eye(4)), source=source)
    text = to_json(Model(Camera("orthographic", np.eye(4)), (replace(part, alternatives=(part,)),), ()))
    assert text.count('"source":"mine.blend"') == 2 and "ann" not in text
