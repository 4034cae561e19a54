"""What all tests share."""

import os
from pathlib import Path

import pytest
from e3d.libraries import is_installed

# The solver's matrices are small: more BLAS threads only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Some Pythons have no build of these libraries.
NEEDS = {"bpy": ["addon", "library", "cli/test_blender_files.py"], "skimage": ["formats/test_picture.py"]}
collect_ignore = [path for module, paths in NEEDS.items() if not is_installed(module) for path in paths]


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        if not is_installed(*mark.args):
            pytest.skip(f"this Python has no {mark.args[0]}")


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return Path(__file__).resolve().parent.parent


@pytest.fixture
def rng():
    """A random generator that gives the same numbers in every run."""
    import numpy as np

    return np.random.default_rng(0)


@pytest.fixture
def without_libraries(monkeypatch):
    """As on a Python that has neither bpy nor scikit-image."""
    monkeypatch.setattr("e3d.libraries.is_installed", lambda module: False)
