"""What holds for any input: one answer however it is asked for, and a sound model or E3D's own error."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from e3d import E3DError, Sketch, Stroke, read_sketch, reconstruct, to_json
from e3d.cli import main
from e3d.solver.catalogue import CATALOGUE
from e3d.solver.core.arrays import resample
from e3d.solver.core.view import orbit
from e3d.solver.sketch import GraphEdge, KnownCamera
from PIL import Image, ImageDraw
from scipy.spatial import KDTree

SOLIDS = ["cuboid", "ramp", "gable_house", "l_profile"]
ROLES = ["line"] * 5 + ["hidden", "link", "guide"]


def freehand(template, rng):
    shape = CATALOGUE[template].shape()
    corners = (shape.basis @ CATALOGUE[template].random(rng) @ orbit(0.55, 0.45).T)[:, :2]
    shake = 0.002 * np.ptp(corners)
    lines = [resample(corners[edge] + rng.normal(0, shake, (2, 2)), 20) for edge in shape.edges]
    return [line + rng.normal(0, shake / 5, line.shape) for line in lines]


def solved(lines):
    return reconstruct(Sketch(tuple(map(Stroke, lines))))


def saved(lines):
    return json.dumps({"e3d_sketch": 1, "strokes": [{"points": line.tolist()} for line in lines]})


def assert_sound(model, sketch):
    assert model.parts
    json.loads(to_json(model))  # refuses NaN
    assert set(model.unexplained) <= set(range(len(sketch.edges or sketch.strokes)))
    for part in model.parts:
        sides = Counter(side for face in part.faces for side in zip(face, (*face[1:], face[0]), strict=True))
        assert all(count == sides[b, a] for (a, b), count in sides.items()), "not closed"
        fans = [(face[0], face[i], face[i + 1]) for face in part.faces for i in range(1, len(face) - 1)]
        assert np.linalg.det((part.vertices - part.vertices[0])[fans]).sum() > 0, "inside out"
        assert all(not model.parts[i].cuts for i in part.cuts)


def test_the_number_of_jobs_changes_no_byte(tmp_path, rng):
    for template in SOLIDS:
        (tmp_path / f"{template}.json").write_text(saved(freehand(template, rng)))
    for jobs in "12":
        assert (
            main(["reconstruct", str(tmp_path), f"--out-dir={tmp_path / jobs}", "--format=json", "--jobs", jobs]) == 0
        )
    for name in (f"{template}.json" for template in SOLIDS):
        alone = to_json(reconstruct(read_sketch(tmp_path / name)))
        assert (tmp_path / "1" / name).read_text() == (tmp_path / "2" / name).read_text() == alone


@pytest.mark.parametrize("template", SOLIDS)
def test_the_page_and_the_order_of_strokes_do_not_matter(template, rng):
    lines = freehand(template, rng)
    first = solved(lines)
    changes = {
        "shifted": [line + (-4000, 700) for line in lines],
        "smaller": [line * 1e-5 for line in lines],
        "larger": [line * 3e5 for line in lines],
        "reordered": [lines[i] for i in rng.permutation(len(lines))],
        "reversed": [line[:: rng.choice([1, -1])] for line in lines],
    }
    for change, changed in changes.items():
        model = solved(changed)
        assert Counter(p.template for p in model.parts) == Counter(p.template for p in first.parts), change
        ours, its = (np.concatenate([part.vertices for part in one.parts]) for one in (first, model))
        assert KDTree(ours).query(its)[0].max() < 1e-3, change


def arbitrary_sketch(rng):
    """Scribbles, dots, lines on a coarse grid, or a tangle of a graph: at any size, with or without a camera."""
    kind, count, scale = rng.integers(4), rng.integers(1, 14), 10.0 ** rng.choice([-20, -3, 0, 0, 4, 20])
    camera = [None, None, KnownCamera("orthographic"), KnownCamera("perspective", 10 * scale)][rng.integers(4)]
    if kind == 3:
        edges = [
            GraphEdge(tuple(ends), scale * rng.normal(size=(2, 2)) if rng.random() < 0.2 else None, rng.choice(ROLES))
            for ends in rng.integers(count, size=(2 * count, 2)).tolist()
        ]
        return Sketch((), scale * rng.integers(-3, 4, (count, 2)), tuple(edges), camera)
    draw = [
        lambda: rng.normal(size=(rng.integers(1, 40), 2)).cumsum(axis=0).cumsum(axis=0),
        lambda: rng.normal(size=(rng.integers(1, 4), 2)).repeat(rng.integers(1, 3), axis=0),
        lambda: rng.integers(3, size=(rng.integers(2, 5), 2)),
    ][kind]
    return Sketch(tuple(Stroke(scale * draw(), rng.choice(ROLES), rng.random()) for _ in range(count)), camera=camera)


def spoilt_sketch(rng):
    """A good drawing with lines lost, doubled and added."""
    strokes = [Stroke(line) for line in freehand(rng.choice(SOLIDS), rng) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    extra = [Stroke(rng.normal(size=(3, 2)), rng.choice(ROLES)) for _ in range(rng.integers(4))]
    return Sketch(tuple(replace(stroke, strength=rng.random()) for stroke in strokes + extra))


@pytest.mark.parametrize("make", [arbitrary_sketch, spoilt_sketch])
@pytest.mark.parametrize("seed", range(12))
def test_any_strokes_give_a_sound_model_or_an_error_of_ours(make, seed):
    sketch = make(np.random.default_rng(seed))
    try:
        assert_sound(reconstruct(sketch), sketch)
    except E3DError as fault:
        assert "\n" not in str(fault)


def good_file(path, root, rng):
    lines = freehand("cuboid", rng)
    if path.suffix == ".json":
        path.write_text(saved([line[::19].round(3) for line in lines]))
    elif path.suffix == ".svg":
        path.write_bytes((root / "tests/cli/box.svg").read_bytes())
    else:
        picture = Image.new("L", (300, 300), 255)
        for line in lines:
            ImageDraw.Draw(picture).line((line * (80, -80) + (150, 200)).ravel().tolist(), 0, 5)
        picture.save(path)
    return path.read_bytes()


def damaged(data, rng):
    """Cut off, with a stretch lost or doubled, or with some bytes swapped for others of the file."""
    start = rng.integers(len(data))
    end = start + rng.integers(1, 20)
    swapped = np.frombuffer(data, np.uint8).copy()
    swapped[rng.integers(len(data), size=2)] = rng.choice(swapped, 2)
    return [data[:start], data[:start] + data[end:], data[:end] + data[start:], swapped.tobytes()][rng.integers(4)]


@pytest.mark.parametrize(
    "suffix", ["json", "svg", *(pytest.param(kind, marks=pytest.mark.needs("skimage")) for kind in ("png", "jpg"))]
)
def test_damaged_files_give_a_sound_model_or_an_error_of_ours(tmp_path, root, suffix, rng):
    path = tmp_path / f"sketch.{suffix}"
    data = good_file(path, root, rng)
    readable = []
    for _ in range(40):
        path.write_bytes(damaged(data, rng))
        try:
            readable.append(read_sketch(path))
            assert all(np.isfinite(stroke.points).all() for stroke in readable[-1].strokes)
            if len(readable) <= 2:
                assert_sound(reconstruct(readable[-1]), readable[-1])
        except E3DError as fault:
            assert "\n" not in str(fault)
    assert len(readable) < 40
