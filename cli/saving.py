"""Writing a file so that it appears whole or not at all."""

from __future__ import annotations

import os
import uuid
from contextlib import suppress
from pathlib import Path

from ..solver.errors import E3DError


def refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise E3DError(f"{path} exists: pass --force to replace it, or --skip-existing")


def save(content: bytes, path: Path, replace: bool) -> None:
    draft = path.with_name(f".e3d-{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        if not replace:
            refuse_to_replace(path)  # it may have appeared while the sketch was being solved
        draft.replace(path)
    except FileExistsError as fault:
        raise E3DError(f"cannot write {path}: {fault.filename} is a file, and not a folder") from fault
    except OSError as fault:
        raise E3DError(f"cannot write {path}: {fault.strerror}") from fault
    finally:
        with suppress(OSError):
            draft.unlink()
