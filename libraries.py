"""The libraries that some Pythons have no build of. What needs one says which Python to use."""

from __future__ import annotations

import sys
from importlib.util import find_spec

from .solver.errors import E3DError

OLDEST_NUMPY = "1.26.4"
ADVICE = {
    "bpy": "Blender's bpy module: install E3D with Python 3.13 (JSON and PNG results do without it)",
    "skimage": "scikit-image: install E3D with Python 3.13 or 3.14",
}


def is_installed(module: str) -> bool:
    return module in sys.modules or find_spec(module) is not None


def require(module: str, feature: str) -> None:
    if not is_installed(module):
        raise E3DError(f"{feature} needs {ADVICE[module]}")


def require_blender() -> None:
    """One whose numpy the extension's scipy runs on. Debian's 4.3 has that, and Blender's own has not."""
    require("bpy", "the add-on")
    import bpy

    if bpy.app.version < (4, 5):  # later ones need no look, which would slow their start
        import numpy as np

        if np.lib.NumpyVersion(np.__version__) < OLDEST_NUMPY:
            raise E3DError(f"this Blender has numpy {np.__version__}, and E3D needs {OLDEST_NUMPY}: use 4.5 or later")
