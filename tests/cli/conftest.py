import json
import shutil
from pathlib import Path

import pytest
from e3d import read_sketch
from e3d.cli import main


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def box(here):
    """Put a drawing of a 3 : 2 : 1 box under each of the names given, as SVG or as JSON."""
    drawing = Path(__file__).with_name("box.svg")

    def write(*names):
        for path in map(Path, names):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".json":
                strokes = [{"points": one.points.tolist(), "role": one.role} for one in read_sketch(drawing).strokes]
                path.write_text(json.dumps({"e3d_sketch": 1, "strokes": strokes}))
            else:
                shutil.copy(drawing, path)

    return write


@pytest.fixture
def run(here, capfd):
    """Call `e3d reconstruct`: its exit status, and what it said."""

    def reconstruct(line):
        status = main(["reconstruct", *line.split()])
        said = capfd.readouterr().err
        assert "Traceback" not in said and "internal error" not in said
        return status, said

    return reconstruct


@pytest.fixture
def files(here):
    """The names of all files in a folder, hidden ones too."""
    return lambda folder=".": sorted(
        p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if not p.is_dir()
    )
