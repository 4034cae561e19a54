"""What all tests share."""

import os
from pathlib import Path

import pytest

# The solver's matrices are small: more BLAS threads only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return Path(__file__).resolve().parent.parent


@pytest.fixture
def rng():
    """A random generator that gives the same numbers in every run."""
    import numpy as np

    return np.random.default_rng(0)
