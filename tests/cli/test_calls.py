"""Which files a call reads and writes, and what it says."""

import io
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import e3d
import pytest
from e3d.cli import main
from e3d.cli.damage import is_cut_off
from e3d.solver.catalogue import CATALOGUE


def report():
    return [json.loads(line) for line in Path("report.jsonl").read_text().splitlines()]


def test_a_folder_is_mirrored_and_a_bad_file_costs_only_itself(box, run, files):
    box("in/a.svg", "in/deep/a.SVG", "in/b.svg", "in/b.json", "in/.draft.svg")
    Path("in/bad.json").write_text('{"strokes": [')
    Path("in/notes.txt").write_text("not a sketch")
    status, said = run("in missing.svg --out-dir out --format json --jobs 1 --report report.jsonl")
    assert status == 1
    assert files("out") == ["a.json", "b.json.json", "b.svg.json", "deep/a.json"]
    assert "in/bad.json: not valid JSON: the file is cut off" in said
    assert "6 sketches: 4 ok, 2 failed, 0 skipped" in said.splitlines()[-1]
    lines = {line["sketch"]: line for line in report()}
    assert lines["in/a.svg"] | {"seconds": 0} == {
        "sketch": "in/a.svg",
        "status": "ok",
        "output": "out/a.json",
        "parts": 1,
        "unexplained": 0,
        "seconds": 0,
        "error": None,
        "confidence": 0.95,
    }
    assert (len(lines), lines["missing.svg"]["status"]) == (6, "failed")


def test_a_sketch_below_the_least_confidence_fails_and_gets_no_output(box, run, files):
    box("a.svg", "b.svg")
    status, said = run("a.svg b.svg --out-dir out --format json --jobs 1 --min-confidence 0.99 --report report.jsonl")
    assert status == 1 and files("out") == []
    assert "a.svg: its confidence is 0.95, and --min-confidence asks for 0.99" in said
    assert [(line["status"], line["confidence"]) for line in report()] == [("failed", 0.95)] * 2
    status, said = run("a.svg b.svg --out-dir out --format json --jobs 1 --min-confidence 0.95")
    result = json.loads(Path("out/a.json").read_text())
    assert status == 0 and "mean confidence 0.95" in said
    assert result["confidence"] == result["parts"][0]["confidence"] == 0.95
    assert run("a.svg --min-confidence 50")[0] == 2


def test_nothing_is_replaced_without_force(box, run):
    box("a.svg")
    earlier = '{\n  "e3d_result": 1\n}'
    Path("a.json").write_text(earlier)
    status, said = run("a.svg --format json")
    assert (status, Path("a.json").read_text()) == (1, earlier)
    assert "--force" in said
    assert run("a.svg --format json --force")[0] == 0
    assert json.loads(Path("a.json").read_text())["parts"][0]["template"] == "cuboid"


@pytest.mark.parametrize("option", ["", "--force", "--skip-existing"])
@pytest.mark.parametrize("format", ["json", "png"])
def test_a_drawing_with_the_name_of_an_output_is_no_result(box, run, format, option):
    box("a.svg")
    Path(f"a.{format}").write_text("mine")
    status, said = run(f"a.svg --format {format} {option}")
    assert (status, Path(f"a.{format}").read_text()) == (1, "mine")
    assert f"a.{format} is not a result of E3D" in said


def test_a_drawing_is_replaced_when_it_is_named(box, run):
    box("a.svg", "a.json")
    assert run("a.svg -o a.json --force")[0] == 0
    assert "parts" in json.loads(Path("a.json").read_text())


@pytest.mark.parametrize("name", ["drawngs", "nope.blend", "nope.svg"])
def test_a_mistyped_name_is_told_as_one(run, name):
    assert run(f"{name} --format json") == (1, f"{name}: cannot be read: no such file or folder\n")


@pytest.mark.parametrize("place", ["--out-dir b.svg/deep", "-o b.svg/a.json", "-o folder.json --force"])
def test_an_output_that_cannot_be_written_is_found_before_the_solve(box, run, files, place):
    box("b.svg")
    Path("folder.json").mkdir()
    Path("a.svg").write_text("<svg")
    status, said = run(f"a.svg --format json {place}")
    assert (status, files()) == (1, ["a.svg", "b.svg"])
    assert said.startswith("a.svg: cannot write")


@pytest.mark.parametrize("line", ["a.json --format json", "a.json -o link.json", "a.json --out-dir same --format json"])
def test_an_input_is_never_replaced(box, run, line):
    box("a.json")
    os.link("a.json", "link.json")
    os.symlink(".", "same")
    before = Path("a.json").read_bytes()
    status, said = run(f"{line} --force")
    assert (status, Path("a.json").read_bytes()) == (1, before)
    assert "is an input" in said


def test_two_inputs_never_share_an_output(box, run, files):
    box("one/a.json", "two/A.json")
    status, said = run("one/a.json two/A.json --out-dir out --format json --force")
    assert (status, files("out")) == (1, ["a.json.json"])
    assert "is also that of one/a.json" in said


def test_a_resumed_run_does_only_what_is_left(box, run, files):
    box("in/a.svg")
    Path("in/b.svg").write_text("<svg")
    line = "in --format json --jobs 1 --report report.jsonl --skip-existing"
    assert run(line)[0] == 1
    first = Path("in/a.json").stat().st_mtime_ns
    box("in/b.svg")
    status, said = run(line)
    assert (status, files("in")) == (0, ["a.json", "a.svg", "b.json", "b.svg"])
    assert "2 sketches: 1 ok, 0 failed, 1 skipped" in said
    assert Path("in/a.json").stat().st_mtime_ns == first
    assert [(line["sketch"], line["status"]) for line in report()] == [("in/a.svg", "ok"), ("in/b.svg", "ok")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "required"),
        ("a.svg b.svg -o a.json", "-o takes one sketch"),
        ("a.svg -o a.fbx", "must end in"),
        ("a.svg -o a.json --format glb", "disagrees"),
        ("a.svg --out-dir b.svg", "is a file"),
        ("a.svg --jobs 0", "1 or more"),
        ("a.svg --force --skip-existing", "not allowed"),
        ("a.svg --report a.svg --force", "also an input"),
        ("a.svg --report b.svg", "--force"),
        ("a.svg --report b.svg --skip-existing", "not a report"),
    ],
)
def test_wrong_calls_change_nothing(box, run, files, line, cause):
    box("a.svg", "b.svg")
    status, said = run(f"--format json {line}")
    assert (status, files()) == (2, ["a.svg", "b.svg"])
    assert cause in said
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_a_terminal_gets_a_bar(box, run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    said = run("a.svg b.svg --format json")[1]
    assert "\r[############            ] 1/2, 1 failed" in said


def test_templates_are_listed_with_their_dimensions(capsys):
    assert main(["templates"]) == 0
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines()}
    assert set(lines) == {*CATALOGUE, "extrusion", "revolution", "sweep"}
    assert all(f"{name}=" in lines["cuboid"] for name in ("width", "depth", "height"))


def test_json_needs_no_bpy_and_the_command_itself_no_numpy(box, here):
    box("a.svg")
    Path("blocked").mkdir()
    Path("blocked/bpy.py").write_text("raise ImportError")
    code = "import sys, e3d.cli; sys.exit(e3d.cli.main() or 'numpy' in sys.modules)"
    line = [sys.executable, "-c", code, "reconstruct", "a.svg", "-o", "a.json"]
    subprocess.run(line, env=os.environ | {"PYTHONPATH": str(here / "blocked")}, check=True, timeout=120)


def test_a_report_among_the_sketches_is_no_input(box, run):
    box("a.json")
    assert run(". --out-dir out --format json --report night.json")[0] == 0
    assert run(". --out-dir out --format json --report night.json --skip-existing")[0] == 0
    assert run(". --out-dir other --format json")[0] == 0


def test_a_sketch_that_is_named_in_two_ways_is_one_job(box, run, files):
    box("in/a.svg")
    assert run("in/a.svg in/../in/a.svg --format json")[0] == 0
    assert files("in") == ["a.json", "a.svg"]


@pytest.mark.parametrize("format", ["png", pytest.param("blend", marks=pytest.mark.needs("bpy"))])
def test_a_stroke_with_no_points_is_passed_over(box, run, format):
    box("a.svg")
    lines = [[], *(stroke.points.tolist() for stroke in e3d.read_sketch("a.svg").strokes)]
    Path("b.json").write_text(json.dumps({"strokes": [{"points": line} for line in lines]}))
    assert run(f"b.json --format {format}")[0] == 0


def test_without_bpy_the_command_names_the_python_to_use(box, run, files, without_libraries):
    box("in/a.svg", "in/b.blend")
    status, said = run("in")
    assert (status, said.count("\n")) == (2, 1) and "Python 3.13" in said
    status, said = run("in --out-dir out --format json")
    assert (status, files("out")) == (1, ["a.json"])
    assert "b.blend: this file needs Blender's bpy module: install E3D with Python 3.13" in said


def test_what_a_folder_holds_and_is_not_read_is_told(box, run):
    box("in/a.svg", "in/scan.pdf", "in/deep/photo.HEIC", "in/a.glb", "in/Thumbs.db", "other/b.svg")
    os.symlink("../other", "in/link")
    status, said = run("in --format json")
    assert status == 0 and said.splitlines()[:2] == [
        "in/link: left out, as a link to a folder: name it to have it searched",
        "in: left out, as E3D does not read their kind: scan.pdf, deep/photo.HEIC",
    ]
    box(*(f"in/{number}.heic" for number in range(5)))
    assert "their kind: 6 .heic, 1 .pdf\n" in run("in --format json --skip-existing")[1]


def test_a_pattern_that_the_shell_left_is_spelt_out(box, run, files):
    box("[1]/a.svg", "[1]/b.json", "1/c.svg")
    assert run("[1]/*.svg --out-dir out --format json")[0] == 0
    assert files("out") == ["a.json"]


def needing_bpy(*formats):
    return [pytest.param(format, marks=pytest.mark.needs("bpy")) for format in formats]


@pytest.mark.parametrize("format", ["json", "png", *needing_bpy("glb", "obj", "stl", "usd", "blend")])
def test_an_empty_or_cut_off_output_is_no_result(box, run, format):
    box("whole.svg", "empty.svg", "cut.svg")
    assert run(f"whole.svg --format {format}")[0] == 0
    whole, cut = Path(f"whole.{format}").read_bytes(), Path(f"cut.{format}")
    for size in (3, 70, len(whole) // 3, len(whole) - 3):
        cut.write_bytes(whole[:size])
        assert is_cut_off(cut, format)
    Path(f"empty.{format}").touch()
    said = run(f"whole.svg empty.svg cut.svg --format {format} --jobs 1 --skip-existing")[1]
    assert not is_cut_off(Path(f"empty.{format}"), format)
    if format == "blend":
        assert "cut.blend is cut off" in said and "1 ok, 1 failed, 1 skipped" in said
        assert cut.read_bytes() == whole[:-3]
    else:
        assert "2 ok, 0 failed, 1 skipped" in said and not is_cut_off(cut, format)


@pytest.mark.parametrize("format", needing_bpy("glb", "obj", "stl", "usd", "blend"))
def test_a_resumed_run_keeps_what_another_program_wrote(box, run, format):
    box("a.svg")
    Path(f"a.{format}").write_text("solid mine")
    assert run(f"a.svg --format {format} --skip-existing") == (0, f"a.svg -> a.{format}: exists, skipped\n")


def test_templates_are_listed_in_a_pipe_that_lacks_their_letters(monkeypatch):
    monkeypatch.setitem(CATALOGUE, "mine", replace(CATALOGUE["cuboid"], id="椅子"))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert main(["templates"]) == 0
    assert rb"\u6905\u5b50" in sys.stdout.buffer.getvalue()


def test_a_resumed_run_keeps_a_drawing_that_is_cut_off(box, run):
    box("a.svg")
    Path("mine.json").write_text('{"strokes": [')
    run("a.svg -o mine.json --skip-existing")
    assert Path("mine.json").read_text() == '{"strokes": ['
