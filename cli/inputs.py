"""The files that an argument names: itself, those in its folder, or those that match it."""

from __future__ import annotations

import glob
import os
import stat
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..formats import READERS, made_by_e3d
from .arguments import FORMATS
from .progress import tell
from .report import is_report

# What is left out without a word: models, what Blender and reports leave beside them, and what Windows adds to folders.
NO_DRAWINGS = (*(f".{format}" for format in FORMATS), ".mtl", ".blend1", ".jsonl", ".db", ".ini")
NAMED = 5  # of the files that are left out: more are counted by their kind


@dataclass(frozen=True)
class Job:
    path: Path
    folder: Path = Path()  # where it lies inside the folder that was named
    named: bool = True  # False when it was found in a folder
    name: str | None = None  # of a sketch in a .blend
    frame: int | None = None  # of that sketch's keyframe, if it has several
    output: Path | None = None
    error: str | None = None  # why it cannot be run

    @property
    def label(self) -> str:
        return ":".join(str(word) for word in (self.path, self.name, self.frame) if word is not None)


def jobs_in(path: Path) -> list[Job]:
    """Windows' shells leave it to the program to spell out `*.svg`."""
    matches = [] if os.path.lexists(path) else sorted(glob.glob(str(path).replace("[", "[[]")))
    return [job for match in matches or [str(path)] for job in _file_or_folder(Path(match))]


def _file_or_folder(path: Path) -> list[Job]:
    try:
        return _folder(path) if stat.S_ISDIR(path.stat().st_mode) else [Job(path)]
    except OSError as fault:
        cause = "no such file or folder" if isinstance(fault, FileNotFoundError) else fault.strerror
        return [Job(path, error=f"cannot be read: {cause}")]


def _folder(path: Path) -> list[Job]:
    jobs, others = [], []

    def unreadable(fault: OSError) -> None:
        jobs.append(Job(Path(fault.filename), error=f"cannot read the folder: {fault.strerror}"))

    for folder, folders, names in os.walk(path, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for link in filter(os.path.islink, (Path(folder, name) for name in folders)):
            tell(f"{link}: left out, as a link to a folder: name it to have it searched")
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if file.suffix.lower() in (*READERS, ".blend"):
                jobs += [] if _is_ours(file) else [Job(file, file.parent.relative_to(path), named=False)]
            elif file.suffix.lower() not in NO_DRAWINGS:
                others.append(file.relative_to(path))
    if others:
        tell(f"{path}: left out, as E3D does not read their kind: {_listed(others)}")
    return jobs or [Job(path, error="there are no sketches in the folder")]


def _is_ours(path: Path) -> bool:
    return os.path.isfile(path) and (made_by_e3d(path) or is_report(path))


def _listed(files: list[Path]) -> str:
    if len(files) <= NAMED:
        return ", ".join(map(str, files))
    kinds = Counter(file.suffix.lower() or "with no extension" for file in files)
    return ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
