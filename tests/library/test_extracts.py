"""The small files that make appending quick are made on first use, and nothing depends on them."""

import subprocess
import sys

import bpy
import pytest
from e3d.e3d_addon.export import empty_file
from e3d.e3d_addon.library.groups import LIBRARY, append, fingerprint, nested, template_group

USE = "import bpy, os; from e3d.e3d_addon.library.groups import *; os._exit(not template_group('cone').nodes)"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    for name in ("XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path / "e3d"


def is_the_librarys_cone():
    empty_file()
    group = template_group("cone")
    is_clean = set(bpy.data.node_groups) == set(nested(group)) and not (bpy.data.libraries or group.asset_data)
    found = fingerprint(group)
    empty_file()
    return is_clean and found == fingerprint(append(LIBRARY, "Cone"))


def files(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


def test_processes_that_start_at_once_leave_one_extract_which_is_then_used(cache):
    runs = [subprocess.Popen([sys.executable, "-c", USE]) for _ in range(2)]
    assert [run.wait(120) for run in runs] == [0, 0]
    (extract,) = files(cache)
    written = extract.stat()
    assert written.st_size < LIBRARY.stat().st_size / 20
    assert is_the_librarys_cone() and extract.stat().st_ino == written.st_ino


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_damaged_extract_is_made_again(cache, share):
    assert is_the_librarys_cone()
    (extract,) = files(cache)
    left = extract.read_bytes()[: int(share * extract.stat().st_size)]
    extract.write_bytes(left)
    assert is_the_librarys_cone() and extract.stat().st_size > len(left)


def test_the_library_serves_where_no_cache_can_be_written(cache):
    cache.write_text("not a folder")
    assert is_the_librarys_cone() and cache.read_text() == "not a folder"
