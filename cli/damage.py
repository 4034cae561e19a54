"""Telling a result from what a crash or a copy that was stopped has left of one."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import BinaryIO

from ..formats import SIGNED_WITHIN, made_by_e3d

EDGE = 1024  # bytes that are looked at, at each end
ZSTD, SEEK_TABLE = b"\x28\xb5\x2f\xfd", b"\xb1\xea\x92\x8f"  # how Blender starts and ends a compressed file
STL_HEADER, STL_TRIANGLE, USD_SECTION = 84, 50, 32  # bytes


def is_cut_off(path: Path, format: str) -> bool:
    """Whether a file is empty, or starts as E3D writes that format and does not end so. Other files may be anything."""
    try:
        with path.open("rb") as file:
            return _is_cut_off(path, file, format)
    except OSError:
        return False


def _is_cut_off(path: Path, file: BinaryIO, format: str) -> bool:
    head, size = file.read(EDGE), file.seek(0, os.SEEK_END)

    def at(start: int, count: int) -> bytes:
        file.seek(min(max(start, 0), size))
        return file.read(count)

    def number(start: int, count: int) -> int:
        return int.from_bytes(at(start, count), "little")

    def starts(signature: bytes) -> bool:
        return signature.startswith(head[: len(signature)])

    tail = at(size - EDGE, EDGE)
    match format:
        case "glb":
            return starts(b"glTF") and size < max(number(8, 4), 12)
        case "stl":
            return starts(bytes(4)) and size < STL_HEADER + STL_TRIANGLE * number(STL_HEADER - 4, 4)
        case "usd":  # its table of sections comes last
            table = number(16, 8)
            return starts(b"PXR-USDC") and (not table or size < table + 8 + USD_SECTION * number(table, 8))
        case "obj":  # these come before faces. A cut at the end of another line may leave a sound file.
            last = tail[:-1].rpartition(b"\n")[2]
            return starts(b"# Blender") and (not tail.endswith(b"\n") or last.startswith((b"vn ", b"vt ", b"s ")))
        case "png":
            return starts(b"\x89PNG") and (size < SIGNED_WITHIN or made_by_e3d(path)) and b"IEND" not in tail[:-4]
        case "blend":
            return (starts(ZSTD) and not tail.endswith(SEEK_TABLE)) or (starts(b"BLENDER") and b"ENDB" not in tail)
    return starts(b'{"e3d_result"') and not _is_json(at(0, size))


def _is_json(content: bytes) -> bool:
    try:
        json.loads(content)
    except (ValueError, RecursionError):
        return False
    return True
