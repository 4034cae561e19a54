"""What became of each sketch, and the file that holds one line of JSON for each."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from ..solver.errors import E3DError
from .saving import save

START = b'{"sketch": '


@dataclass(frozen=True)
class Entry:
    sketch: str
    status: Literal["ok", "failed", "skipped"]
    output: str | None = None
    parts: int | None = None
    unexplained: float | None = None
    seconds: float = 0.0
    error: str | None = None
    confidence: float | None = None


class Report:
    """Lines are added as sketches finish, so a run that is stopped leaves a true record."""

    def __init__(self, path: Path, replace: bool, resume: bool, running: Collection[str]) -> None:
        """A resumed run keeps the earlier lines, except for the sketches that it is `running` again."""
        self._path = path
        earlier = _lines(path) if resume and os.path.lexists(path) else {}
        self._kept = {sketch: line for sketch, line in earlier.items() if sketch not in running}
        save(b"".join(self._kept.values()), path, replace or resume)

    def add(self, entry: Entry) -> None:
        if entry.sketch in self._kept:
            return
        try:
            with self._path.open("ab") as file:
                file.write(json.dumps(asdict(entry)).encode() + b"\n")
        except OSError as fault:
            raise E3DError(f"cannot write {self._path}: {fault.strerror}") from fault


def is_report(path: Path) -> bool:
    """An earlier run may have left its report among the sketches."""
    try:
        with path.open("rb") as file:
            return file.read(len(START)) == START and bool(_lines(path))
    except (OSError, E3DError):
        return False


def _lines(path: Path) -> dict[str, bytes]:
    """An earlier report's lines, by sketch. A full disk may have cut the last one short."""
    try:
        *lines, rest = path.read_bytes().split(b"\n")
        if not START.startswith(rest[: len(START)]):
            raise ValueError(rest)
        return {Entry(**json.loads(line)).sketch: line + b"\n" for line in lines}
    except (OSError, ValueError, TypeError) as fault:
        raise E3DError(f"{path} exists, and is not a report that can be carried on") from fault
