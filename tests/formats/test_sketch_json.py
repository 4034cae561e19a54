import json
from dataclasses import replace

import numpy as np
import pytest
from e3d import E3DError, read_sketch
from e3d.formats import sketch_json
from e3d.solver.checks import checked

STROKES = {"e3d_sketch": 1, "strokes": [{"points": [[0, 0], [1, 0.3]]}, {"points": [[2, 1]], "role": "guide"}]}
CORNERS = [[0, 0], [1, 0], [1, 1]]


def read(body):
    return sketch_json.read(json.dumps(body).encode())


def test_strokes():
    first, second = read(STROKES).strokes
    assert (first.points.tolist(), first.role, first.strength) == ([[0, 0], [1, 0.3]], "line", 1)
    assert second.role == "guide"


def test_graph_and_camera():
    edges = [{"ends": [0, 1]}, {"ends": [2, 2], "bezier": [[2, 1], [1, 2]], "role": "hidden"}]
    camera = {"type": "perspective", "focal": 3.1, "centre": [4, 5], "view_from_world": np.eye(4).tolist(), "ground": 2}
    sketch = read({"vertices": CORNERS, "edges": edges, "camera": camera})
    assert [(edge.ends, edge.role) for edge in sketch.edges] == [((0, 1), "line"), ((2, 2), "hidden")]
    assert sketch.edges[1].bezier.tolist() == [[2, 1], [1, 2]]
    assert (sketch.camera.focal, sketch.camera.centre, sketch.camera.ground) == (3.1, (4, 5), 2)


@pytest.mark.parametrize("body", [STROKES, {"vertices": CORNERS, "edges": [{"ends": [0, 1]}]}])
def test_a_flat_view_is_read_and_reaches_the_solver(body):
    assert read(body).view is None and checked(read(body | {"view": "top"})).view == "top"
    with pytest.raises(E3DError, match="view is 'Top': use one of front, side, top"):
        checked(replace(read(body), view="Top"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_as_editors_save_it(tmp_path, encoding):
    path = tmp_path / "chaise à dos.JSON"
    text = json.dumps(STROKES | {"title": "chaise à dos"}, indent=1, ensure_ascii=False)
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_sketch(path).strokes[0].points.tolist() == [[0, 0], [1, 0.3]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{"strokes": [{"points": [[0, 0], [1,', "cut off"),
        ('{"strokes": []}', "no strokes"),
        ("[1, 2]", "not a sketch file"),
        ('{"e3d_sketch": 2, "strokes": []}', "version 1"),
        ('{"e3d_sketch": "1", "strokes": []}', '"e3d_sketch" must be a number'),
        ('{"strokes": [{"points": [[0, NaN]]}]}', "stroke 0.*NaN"),
        ('{"strokes": [{"points": [[0, 1e200]]}]}', "stroke 0.*limit"),
        ('{"strokes": [{"points": [[0, 0, 0]]}]}', "stroke 0.*list of points"),
        ('{"strokes": [{"points": [[0, "1"]]}]}', "stroke 0.*list of points"),
        ('{"strokes": [{"points": [[0, 0]], "role": "dashed"}]}', '"role" is "dashed"'),
        (
            '{"strokes": [{"points": [[0, 0]]}], "view": "back"}',
            '"view" is "back", and must be one of front, side, top',
        ),
        ('{"strokes": [{"points": [[0, 0]]}], "view": ["top"]}', '"view" is .*, and must be one of'),
        ('{"vertices": [[0, 0]], "edges": [{"ends": [0, 1]}]}', "edge 0 ends at vertex 1"),
        ('{"vertices": [[0, 0]], "edges": [{"ends": [0, 0], "bezier": [[1, 1]]}]}', "3 n - 1"),
        ('{"strokes": [{"points": [[0, 0]]}], "camera": {"type": "perspective", "focal": 0}}', "above zero"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        pytest.param('{"strokes": [' + '{"points": []},' * 50_001, "limit of 50,000 strokes", id="strokes"),
        pytest.param('{"strokes": [{"points": [' + "[" * 20_000_001, "limit of 20,000,000 points", id="points"),
    ],
)
def test_bad_files_name_their_fault(tmp_path, text, cause):
    path = tmp_path / "bad.json"
    path.write_text(text)
    with pytest.raises(E3DError, match=cause):
        read_sketch(path)


def test_objects_under_other_keys_are_no_strokes():
    stroke = {"points": [[0, 0], [1, 1]], "samples": [{"time": 0}] * 600}
    assert len(read({"strokes": [stroke] * 100}).strokes) == 100


def test_too_large_a_file_is_not_read(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(400_000_001)
    with pytest.raises(E3DError, match="limit of 400,000,000 bytes"):
        read_sketch(tmp_path / "huge.json")
