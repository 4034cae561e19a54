"""Each template in a small file of its own, made from the library when it is first used and kept in the user's cache.

Blender goes through all of a file to append anything from it, which for the whole library takes as long as solving a
box. An extract is only ever a short cut: the library serves wherever one cannot be written or read.
"""

from __future__ import annotations

import os
import sys
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import bpy


def extract_of(library: Path, name: str) -> Path | None:
    """Where the file with only this node group and those inside it is, or is to be. None if there is no place."""
    with suppress(OSError, RuntimeError):  # the second for a user with no home folder
        return _cache_folder() / _edition(library) / f"{name}.blend"
    return None


def write_extract(group: bpy.types.NodeTree, path: Path) -> None:
    """It appears whole or not at all, so any number of processes may do this at once."""
    with suppress(OSError, RuntimeError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            bpy.data.libraries.write(str(draft), {group}, fake_user=True, compress=True)
            draft.replace(path)


def _cache_folder() -> Path:
    if given := os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"):
        return Path(given, "e3d")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "e3d"


@cache
def _edition(library: Path) -> str:
    """Each Blender converts the nodes in its own way, and may not read what another wrote."""
    return f"{zlib.crc32(library.read_bytes()):08x}-{'.'.join(map(str, bpy.app.version))}"
