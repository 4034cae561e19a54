"""What the artist says that strokes are is kept to, and the rest is read around it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from draw_scenes import Scene, box, eye_at, sketch_of
from e3d import E3DError, Hint, Sketch, Stroke, read_sketch, reconstruct
from e3d.solver.sketch import GraphEdge
from wireframes import solid

VIEW = eye_at((3.2, -4.6, 3.1), 35, 25, None)
BASE = box((-0.8, 0.8), (-0.5, 0.5), (0, 0.5))


def drawn(*solids, lines=()):
    sketch = sketch_of(Scene(VIEW, solids), 0, 0.001)
    return Sketch((*sketch.strokes, *(Stroke(VIEW.project(np.array(line, float))) for line in lines)))


def hinted(sketch, *hints):
    return reconstruct(replace(sketch, hints=hints))


def strokes_of(sketch, body):
    """Those within the box round a body on the page."""
    low, high = np.sort(VIEW.project(body.vertices), axis=0)[[0, -1]] + [[-8], [8]]
    return tuple(i for i, one in enumerate(sketch.strokes) if ((one.points > low) & (one.points < high)).all())


def size(part):
    return np.ptp(part.vertices, axis=0)


def test_strokes_that_are_nothing_make_no_part_and_are_not_unexplained():
    post = box((-0.2, 0.2), (-0.2, 0.2), (0.5, 1.3))
    sketch = drawn(BASE)
    extra = sketch_of(Scene(VIEW, [replace(post, position=post.position + (2, 1.5, 0))])).strokes
    both = Sketch(sketch.strokes + extra)
    assert len(reconstruct(both).parts) == 2
    model = hinted(both, Hint(tuple(range(len(sketch.strokes), len(both.strokes))), "nothing"))
    assert [part.template for part in model.parts] == ["cuboid"] and not model.unexplained


def test_an_outline_that_is_a_mark_lies_on_its_face_and_is_no_opening():
    outline = [(-0.4, -0.5, 0.1), (0.3, -0.5, 0.1), (0.3, -0.5, 0.4), (-0.4, -0.5, 0.4), (-0.4, -0.5, 0.1)]
    sketch = drawn(BASE, lines=[outline])
    last = len(sketch.strokes) - 1
    (part,) = hinted(sketch, Hint((last,), "mark")).parts
    (mark,) = part.marks
    assert last in part.strokes
    assert np.ptp(mark, axis=0) / size(part) == pytest.approx([0.7 / 1.6, 0, 0.6], abs=0.03)


def test_two_solids_become_the_one_part_that_is_asked_for():
    sketch = drawn(BASE, box((-0.8, 0.8), (-0.5, 0.5), (0.5, 0.9)))
    (part,) = hinted(sketch, Hint(tuple(range(len(sketch.strokes))), "part", "cuboid")).parts
    assert part.template == "cuboid"
    assert np.sort(size(part)) / size(part).max() == pytest.approx(np.array([0.9, 1, 1.6]) / 1.6, abs=0.05)


def test_a_part_gets_the_template_that_is_named_and_the_rest_stays():
    drum = solid("cylinder", (0, 0, 0.5), radius=0.25, height=0.7)
    sketch = drawn(BASE, drum)
    base, top = sorted(
        hinted(sketch, Hint(strokes_of(sketch, drum), "part", "octagonal_prism")).parts,
        key=lambda part: part.vertices[:, 2].max(),
    )
    assert (base.template, top.template) == ("cuboid", "octagonal_prism")
    assert size(top) / size(base).max() == pytest.approx(np.array([0.5, 0.5, 0.7]) / 1.6, abs=0.05)


def test_an_outline_that_is_called_a_cutter_cuts():
    angles = np.linspace(0, 2 * np.pi, 60)
    sketch = drawn(BASE, lines=[np.c_[0.3 * np.cos(angles), 0.3 * np.sin(angles), np.full(60, 0.5)]])
    base, cutter = hinted(sketch, Hint((len(sketch.strokes) - 1,), "cutter", "cylinder")).parts
    assert cutter.cuts == (0,) and cutter.template == "cylinder"
    assert size(cutter)[0] / size(base).max() == pytest.approx(0.6 / 1.6, abs=0.05)


@pytest.mark.parametrize("seed", range(4))
def test_any_hints_give_a_model_or_an_error_of_ours(seed):
    rng, sketch = np.random.default_rng(seed), drawn(BASE, box((-0.2, 0.2), (-0.2, 0.2), (0.5, 1.3)))
    meanings = rng.choice(["part", "part", "cutter", "mark", "nothing"], 3)
    templates = [None, "extrusion", "revolution", "sweep", "torus", "stairs_3"]
    some = (rng.choice(len(sketch.strokes), rng.integers(1, 6)) for _ in meanings)
    hints = (Hint(tuple(own), meaning, rng.choice(templates)) for own, meaning in zip(some, meanings, strict=True))
    try:
        assert all(np.isfinite(part.vertices).all() for part in hinted(sketch, *hints).parts)
    except E3DError as fault:
        assert "do not show a solid" in str(fault)


def test_a_sketch_file_has_hints(tmp_path):
    hints = [{"strokes": [1, 0], "is": "part", "template": "cylinder"}, {"strokes": [1], "is": "mark"}]
    (path := tmp_path / "a.json").write_text(
        json.dumps({"strokes": [{"points": [[0, 0], [1, 1]]}] * 2, "hints": hints})
    )
    assert read_sketch(path).hints == (Hint((1, 0), "part", "cylinder"), Hint((1,), "mark"))


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        ({"strokes": [0], "is": "leg"}, '"is" is "leg"'),
        ({"strokes": [0]}, "one of part, cutter, mark, nothing"),
        ({"strokes": [], "is": "part"}, "a list of stroke numbers"),
        ({"strokes": [0.5], "is": "part"}, "a list of stroke numbers"),
        ({"strokes": [1], "is": "part"}, "hint 0 names a stroke that does not exist"),
        ({"strokes": [0], "is": "part", "template": "leg"}, "the template 'leg'"),
        ({"strokes": [0], "is": "part", "template": 3}, "the id of a template"),
    ],
)
def test_a_wrong_hint_is_named(tmp_path, hint, message):
    (path := tmp_path / "a.json").write_text(json.dumps({"strokes": [{"points": [[0, 0], [1, 1]]}], "hints": [hint]}))
    with pytest.raises(E3DError, match=message):
        reconstruct(read_sketch(path))


def test_a_graph_takes_no_hints():
    with pytest.raises(E3DError, match="hints are for strokes"):
        hinted(Sketch(vertices=np.eye(2), edges=(GraphEdge((0, 1)),)), Hint((0,), "part"))
