"""Writing a file so that it appears whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..solver.errors import E3DError


def refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise E3DError(f"{path} exists: pass --force to replace it, or --skip-existing")


def check_writable(path: Path) -> None:
    """Try the folder that `save` would write in, or make others in, and leave nothing there."""
    if os.path.isdir(path):
        raise E3DError(f"cannot write {path}: it is a folder")
    with _draft(path, next(filter(os.path.lexists, path.parents), path.parent)) as draft:
        draft.touch()


def save(content: bytes, path: Path, replace: bool) -> None:
    with _draft(path, path.parent) as draft:
        draft.write_bytes(content)
        if not replace:
            refuse_to_replace(path)  # it may have appeared while the sketch was being solved
        draft.replace(path)


@contextmanager
def _draft(path: Path, folder: Path) -> Iterator[Path]:
    """A hidden name in a folder, for the length of the block. A failure is told as one to write `path`."""
    draft = folder / f".e3d-{os.urandom(16).hex()}.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield draft
    except FileExistsError as fault:
        raise E3DError(f"cannot write {path}: {fault.filename} is a file, and not a folder") from fault
    except OSError as fault:
        raise E3DError(f"cannot write {path}: {fault.strerror}") from fault
    finally:
        with suppress(OSError):
            draft.unlink()
