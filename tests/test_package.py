"""The Python API, and what packaging relies on."""

import subprocess
import sys
import tomllib
from types import SimpleNamespace

import e3d
import numpy as np
import pytest
from e3d import libraries

API = """
import os, sys, e3d
assert not {"bpy", "numpy"} & set(sys.modules)
model = e3d.reconstruct(e3d.read_sketch(sys.argv[1]))
assert isinstance(model, e3d.Model) and "bpy" not in sys.modules
import bpy
(part,) = e3d.build(model)
print([round(size, 2) for size in sorted(part.evaluated_get(bpy.context.evaluated_depsgraph_get()).dimensions)])
print("Cube" in bpy.data.objects, flush=True)
os._exit(0)
"""


@pytest.mark.needs("bpy")
def test_the_api_loads_little_and_builds_in_the_open_scene(root):
    line = [sys.executable, "-c", API, root / "tests/cli/box.svg"]
    printed = subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True, timeout=120).stdout
    assert "[0.67, 1.33, 2.0]\nTrue" in printed


def test_every_package_goes_into_the_wheel(root):
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {file.parent for top in ("cli", "e3d_addon", "formats", "solver") for file in (root / top).rglob("*.py")}
    assert set(listed) == {"e3d", *(".".join(("e3d", *folder.relative_to(root).parts)) for folder in folders)}


def test_the_wheel_and_the_extension_have_one_version(root):
    project, manifest = (tomllib.loads((root / f).read_text()) for f in ("pyproject.toml", "blender_manifest.toml"))
    assert project["project"]["version"] == manifest["version"]


def test_a_blender_with_an_old_numpy_is_told_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "bpy", SimpleNamespace(app=SimpleNamespace(version=(4, 3, 2))))
    libraries.require_blender()
    monkeypatch.setattr(np, "__version__", "1.24.3")
    with pytest.raises(e3d.E3DError, match="numpy 1.24.3, .* use 4.5 or later"):
        e3d.register()


def test_the_api_names_the_python_for_a_missing_library(without_libraries, tmp_path):
    outlined = tmp_path / "outlined.svg"
    outlined.write_text('<svg><path d="M10 9.5H90.5V60H89.5V10.5H10z"/></svg>')
    for call, *args in (e3d.register,), (e3d.build, None), (e3d.read_sketch, "a.png"), (e3d.read_sketch, outlined):
        with pytest.raises(e3d.E3DError, match="needs .* Python 3.13"):
            call(*args)
